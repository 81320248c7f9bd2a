package display

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/video"
)

// A pixel is an ink. Those below bitmapInk are teletext's: two parts of the colour
// in bits 3 to 5 and one of that in bits 0 to 2. The rest are physical colours.
const (
	blank     = 0
	bitmapInk = 64
	inks      = bitmapInk + 16
)

// An octet is the eight pixels of a cycle, the leftmost in the low byte.
type octet uint64

func solid(ink byte) octet { return octet(ink) * 0x0101010101010101 }

func (o octet) put(to []byte) { binary.LittleEndian.PutUint64(to, uint64(o)) }

// inverted returns the pixels as they are under the cursor.
func (o octet) inverted() octet { return o ^ solid(7) ^ (^o>>6&solid(1))*0x38 }

// A row has room for the longest line, so that drawing needs no clipping.
type row [(firstSync+lineCycles)*8 + longestHalfSync]byte

// visible returns the part that is in the picture.
func (r *row) visible() []byte { return r[canvasLeft : canvasLeft+pictureWidth] }

const canvasLeft = longestHalfSync + pictureLeft

// rows are the two that a scan line fills. Mostly they are alike, and the lower is not kept.
type rows struct {
	upper, lower row
	parted       bool
}

// part lets the lower row differ from here on.
func (r *rows) part() {
	if !r.parted {
		r.parted = true
		copy(r.lower.visible(), r.upper.visible())
	}
}

func (r *rows) put(x int, upper, lower octet) {
	if r.parted || upper != lower {
		r.part()
		lower.put(r.lower[x : x+8])
	}
	upper.put(r.upper[x : x+8])
}

func (r *rows) visible() (upper, lower []byte) {
	if r.parted {
		return r.upper.visible(), r.lower.visible()
	}
	return r.upper.visible(), r.upper.visible()
}

// A canvas is one frame's inks, and the colours that they had.
type canvas struct {
	lines     [pictureLines + 1]rows // the last takes what is outside the picture
	number    int64
	colors    colors // at the picture's top left
	recolored []recoloring
}

// A recoloring is a change to a NuLA's colour, before the pixel at x and y.
type recoloring struct {
	x, y  int16
	rgb   uint16
	index byte
}

// startLine blanks a line of the picture and returns it.
func (c *canvas) startLine(y int) *rows {
	if y < 0 || y >= pictureLines {
		return &c.lines[pictureLines]
	}
	r := &c.lines[y]
	clear(r.upper.visible())
	r.parted = false
	return r
}

// recolor notes the colours that a write has changed, from the last cycle's pixels on.
func (p *painter) recolor(old, now *colors) {
	c, y := p.canvas, p.line-pictureTop
	if y < 0 {
		c.colors = *now
		return
	}
	for i, rgb := range now {
		if rgb != old[i] && y < pictureLines {
			x := min(max(p.x()-8-canvasLeft, 0), pictureWidth)
			c.recolored = append(c.recolored, recoloring{int16(x), int16(y), rgb, byte(i)})
		}
	}
}

// inkColor returns an ink's colour. Teletext's black cannot be redefined.
func (c *colors) inkColor(ink int) color.RGBA {
	var major, minor uint16
	if ink >= bitmapInk {
		major, minor = c[ink-bitmapInk], c[ink-bitmapInk]
	} else {
		teletext := [8]uint16(c[:8])
		teletext[0] = 0
		major, minor = teletext[ink>>3], teletext[ink&7]
	}
	gun := func(shift int) byte { return byte((major>>shift&15*2 + minor>>shift&15) * 17 / 3) }
	return color.RGBA{gun(8), gun(4), gun(0), 0xFF}
}

var pictureBounds = image.Rect(0, 0, pictureWidth, 2*pictureLines)

func (c *colors) newPicture() *image.Paletted {
	palette := make(color.Palette, inks)
	for ink := range palette {
		palette[ink] = c.inkColor(ink)
	}
	return image.NewPaletted(pictureBounds, palette)
}

func (c *canvas) picture() image.Image {
	if len(c.recolored) > 0 {
		return c.truePicture()
	}
	picture := c.colors.newPicture()
	for y := range pictureLines {
		upper, lower := c.lines[y].visible()
		copy(picture.Pix[2*y*picture.Stride:], upper)
		copy(picture.Pix[(2*y+1)*picture.Stride:], lower)
	}
	return picture
}

// truePicture is for a frame whose colours changed as it was drawn.
func (c *canvas) truePicture() image.Image {
	picture, colors, changes := image.NewRGBA(pictureBounds), c.colors, c.recolored
	var palette [inks]color.RGBA // transparent until worked out
	for y := range pictureLines {
		upper, lower := c.lines[y].visible()
		for x := range pictureWidth {
			for len(changes) > 0 && (int(changes[0].y) < y || int(changes[0].y) == y && int(changes[0].x) <= x) {
				colors[changes[0].index] = changes[0].rgb
				changes, palette = changes[1:], [inks]color.RGBA{}
			}
			for half, ink := range [2]byte{upper[x], lower[x]} {
				if palette[ink].A == 0 {
					palette[ink] = colors.inkColor(int(ink))
				}
				picture.SetRGBA(x, 2*y+half, palette[ink])
			}
		}
	}
	return picture
}

// pixelAspect is for 16 MHz; PAL's pixels are square at 14.75.
const pixelAspect = 14.75 / 16

// Frame returns a copy of the last frame that was drawn whole, or if there is none
// a black picture numbered -1.
func (d *Display) Frame() *video.Frame {
	if d.painter == nil || d.painter.finished.number < 0 {
		return &video.Frame{Image: nulaDefaults.colors.newPicture(), Number: -1, PixelAspect: pixelAspect}
	}
	c := d.painter.finished
	return &video.Frame{Image: c.picture(), Number: c.number, PixelAspect: pixelAspect}
}

// SetDrawing turns drawing on or off. Only whole frames are drawn, so it begins with
// the next, or with this one if none of it has been run.
func (d *Display) SetDrawing(on bool) {
	if on != d.drawing {
		d.drawing = on
		d.startPainting()
	}
}

// Forget drops the last picture and the one under way. Call it after assigning State.
func (d *Display) Forget() {
	if d.painter != nil {
		d.painter.finished.number = -1
	}
	d.startPainting()
}
