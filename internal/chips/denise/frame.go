package denise

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/video"
)

// The picture is all that lies between the blankings, but for a long frame's last line.
const (
	width               = 752
	firstPAL, endPAL    = 26, 312
	firstNTSC, endNTSC  = 21, 262
	topLine, fieldLines = firstNTSC, endPAL - firstNTSC
)

// A field is a frame's pixels, as 12-bit colours.
type field struct {
	rows       [fieldLines][width]uint16
	number     int64
	long, ntsc bool
	whole      bool
	second     bool // of a long and a short one in a row
}

// A canvas is what only drawing needs.
type canvas struct {
	mode
	palette [256]uint16 // the registers, then their halves; a byte indexes it unchecked
	held    uint16      // by hold-and-modify

	line, x int // the first place not painted
	lastEnd int // the x at which the line before ended
	hidden  [2 * endX]uint16

	current, last, previous *field
}

// Geometry gives the line and slot of the picture's top left corner, the pixels
// in a slot and the rows in a line.
func (*Chip) Geometry(ntsc bool) (firstLine, firstSlot, slotPixels, lineRows int) {
	first, _ := lines(ntsc)
	return first, blankEnd / 2, 4, 2
}

func lines(ntsc bool) (first, end int) {
	if ntsc {
		return firstNTSC, endNTSC
	}
	return firstPAL, endPAL
}

// SetDrawing says whether frames are drawn, from the next that begins.
func (c *Chip) SetDrawing(on bool) { c.wanted = on }

// Forget drops what has been drawn. It must follow any assignment to State.
func (c *Chip) Forget() {
	c.drawing = false
	c.line.clearSprites()
	if p := c.canvas; p != nil {
		p.last.whole, p.previous.whole = false, false
	}
}

func (c *Chip) beginFrame() {
	if c.wanted && !c.NeedsPlanes() {
		c.restart()
	}
	if c.drawing = c.wanted; !c.drawing {
		return
	}
	if c.canvas == nil {
		c.canvas = &canvas{current: new(field), last: new(field), previous: new(field)}
	}
	for n, v := range c.colours {
		c.canvas.setColour(uint16(n), v)
	}
	c.chooseMode()
}

func (p *canvas) beginLine(line, lastEnd int) {
	p.line, p.x, p.lastEnd = line, firstX, lastEnd
	if row := line - 1 - topLine; row >= 0 && row < fieldLines { // a programmed line may be short
		clear(p.current.rows[row][min(max(2*(lastEnd-blankEnd), 0), width):])
	}
}

// place returns where the pixels from p.x go, and the x up to which they go there.
func (p *canvas) place(to int) (out []uint16, end int) {
	line, x := p.line, p.x
	if x < blankStart {
		line, x, to = line-1, x-firstX+p.lastEnd, min(to, blankStart)
	}
	switch row, column := line-topLine, 2*(x-blankEnd); {
	case row < 0 || row >= fieldLines || column >= width:
		return p.hidden[:], to
	case column < 0:
		return p.hidden[:], min(to, p.x-column/2)
	default:
		return p.current.rows[row][column:], min(to, p.x+(width-column)/2)
	}
}

// EndFrame finishes the frame with the given number. NewLine must follow, for line 0.
func (c *Chip) EndFrame(number int64, long, ntsc bool) {
	second := long != c.wasLong
	if c.NTSC, c.wasLong = ntsc, long; !c.drawing {
		return
	}
	// The last line's right-hand end lies in the next frame. A twin runs on to draw it,
	// and is thrown away, so that drawing moves no register.
	p, twin := c.canvas, *c
	twin.NewLine(227, p.line+1)
	twin.catchUp(blankStart)
	f := p.current
	clear(f.rows[min(max(p.line-topLine, 0), fieldLines):])
	f.number, f.long, f.ntsc, f.whole, f.second = number, long, ntsc, true, second
	p.current, p.last, p.previous = p.previous, f, p.last
	p.x = endX
}

// HasDrawn reports whether [Chip.Frame] would return a frame with all its fields.
func (c *Chip) HasDrawn(number int64) bool {
	p := c.canvas
	return p != nil && p.last.is(number) && (!p.last.second || p.previous.is(number-1))
}

func (f *field) is(number int64) bool { return f.whole && f.number == number }

// Frame returns a copy of the last frame that was drawn whole, or a black one numbered -1.
// A long and a short frame in a row are the fields of an interlaced picture, and are woven.
func (c *Chip) Frame() *video.Frame {
	if c.canvas == nil || !c.canvas.last.whole {
		black := image.NewPaletted(bounds(c.NTSC), color.Palette{rgba(0)})
		return &video.Frame{Image: black, Number: -1, PixelAspect: pixelAspect(c.NTSC)}
	}
	last, previous := c.canvas.last, c.canvas.previous
	w := weave{last, last}
	if previous.is(last.number-1) && previous.long != last.long && previous.ntsc == last.ntsc {
		if w[0] = previous; last.long {
			w = weave{last, previous}
		}
	}
	frame := &video.Frame{Number: last.number, PixelAspect: pixelAspect(last.ntsc)}
	if paletted, ok := w.paletted(); ok {
		frame.Image = paletted
	} else {
		frame.Image = w.trueColour()
	}
	return frame
}

func bounds(ntsc bool) image.Rectangle {
	first, end := lines(ntsc)
	return image.Rect(0, 0, width, 2*(end-first))
}

// pixelAspect is the rate of square pixels over that of high resolution, in MHz.
func pixelAspect(ntsc bool) float64 {
	if ntsc {
		return 12.272727 / 14.318182
	}
	return 14.75 / 14.18758
}

func rgba(colour uint16) color.RGBA {
	return color.RGBA{R: uint8(colour>>8) * 17, G: uint8(colour>>4&15) * 17, B: uint8(colour&15) * 17, A: 255}
}

// A weave is the fields of the even and the odd rows.
type weave [2]*field

// convert fills an image's rows in turn, until row returns false.
func (w weave) convert(pix []uint8, stride int, row func(out []uint8, in *[width]uint16) bool) bool {
	first, _ := lines(w[0].ntsc)
	for y := range len(pix) / stride {
		out := pix[y*stride:][:stride]
		if y&1 != 0 && w[0] == w[1] {
			copy(out, pix[(y-1)*stride:])
		} else if !row(out, &w[y&1].rows[first-topLine+y/2]) {
			return false
		}
	}
	return true
}

// paletted fails if the picture has more than 256 colours.
func (w weave) paletted() (*image.Paletted, bool) {
	img := image.NewPaletted(bounds(w[0].ntsc), nil)
	var entries [4096]uint16 // from 1
	return img, w.convert(img.Pix, img.Stride, func(out []uint8, in *[width]uint16) bool {
		out = out[:width]
		for x, colour := range in {
			entry := &entries[colour&0xFFF]
			if *entry == 0 {
				if len(img.Palette) == 256 {
					return false
				}
				img.Palette = append(img.Palette, rgba(colour))
				*entry = uint16(len(img.Palette))
			}
			out[x] = uint8(*entry - 1)
		}
		return true
	})
}

func (w weave) trueColour() *image.RGBA {
	img := image.NewRGBA(bounds(w[0].ntsc))
	w.convert(img.Pix, img.Stride, func(out []uint8, in *[width]uint16) bool {
		for x, colour := range in {
			v := uint32(colour)
			binary.LittleEndian.PutUint32(out[4*x:], (v>>8|v&0xF0<<4|v&15<<16)*17|0xFF<<24)
		}
		return true
	})
	return img
}
