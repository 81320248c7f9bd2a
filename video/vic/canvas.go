package vic

import (
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/video"
)

// The picture is the display window with 32 pixels of border on each side.
const (
	firstColumn = 14 // the cycle that draws its left edge
	lastColumn  = 61
	width       = 8 * (lastColumn - firstColumn + 1)
)

// canvas is where pixels go. Nothing in it affects what a program sees.
type canvas struct {
	drawing     bool
	front, back []byte // the last frame finished, and the one under the beam
	drawingFrom int64  // the first cycle drawn without a break since
	frontEnd    int64  // the cycle after front's last, or 0 if it is not whole
}

// SetDrawing turns the making of pixels on or off, from the next cycle. Everything
// that a program can see, collisions included, is the same either way.
func (c *Chip) SetDrawing(on bool) {
	if on && c.front == nil {
		c.front, c.back = make([]byte, width*c.rows), make([]byte, width*c.rows)
	}
	if on && !c.drawing {
		c.drawingFrom = c.cycle + 1
	}
	c.drawing = on
}

// Forget stops drawing and drops what has been drawn. Call it before assigning State.
func (c *Chip) Forget() { c.drawing, c.frontEnd = false, 0 }

// Frame returns a copy of the last frame that was drawn from top to bottom. Until
// there is one, it is black and has the number 0.
func (c *Chip) Frame() *video.Frame {
	picture := image.NewPaletted(image.Rect(0, 0, width, c.rows), palette())
	if c.frontEnd != 0 {
		copy(picture.Pix, c.front)
	}
	return &video.Frame{Image: picture, Number: c.frontEnd / c.FrameCycles(), PixelAspect: c.pixelAspect}
}

// turnPage is called with the first cycle of each frame.
func (c *Chip) turnPage(cycle int64) {
	firstPixel := cycle - c.FrameCycles() + int64((c.firstRow-c.frameStart)*c.lineCycles)
	if c.drawing && c.drawingFrom <= firstPixel {
		c.front, c.back, c.frontEnd = c.back, c.front, cycle
	}
}

// row returns the pixels of the current line, or nil if they are not wanted.
func (c *Chip) row() []byte {
	if !c.drawing {
		return nil
	}
	y := c.line - c.firstRow
	if y < 0 {
		y += c.lines
	}
	if y >= c.rows {
		return nil
	}
	return c.back[y*width:][:width]
}

// palette is the colours as Philip "Pepto" Timmermann measured them.
func palette() color.Palette {
	p := make(color.Palette, 16)
	for i, rgb := range [16]uint32{
		0x000000, 0xFFFFFF, 0x68372B, 0x70A4B2, 0x6F3D86, 0x588D43, 0x352879, 0xB8C76F,
		0x6F4F25, 0x433900, 0x9A6759, 0x444444, 0x6C6C6C, 0x9AD284, 0x6C5EB5, 0x959595,
	} {
		p[i] = color.RGBA{byte(rgb >> 16), byte(rgb >> 8), byte(rgb), 0xFF}
	}
	return p
}
