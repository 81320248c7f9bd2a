package retrowire

import (
	"encoding/binary"
	"fmt"
	"image"
)

// A Format is how a pixel is stored, by libretro's number.
type Format uint8

// The formats.
const (
	RGB555 Format = iota
	XRGB8888
	RGB565
)

// Bytes is the size of a pixel.
func (f Format) Bytes() int {
	if f == XRGB8888 {
		return 4
	}
	return 2
}

type pictureHead struct {
	Width, Height uint16
	Format        Format
	Turns         uint8
}

// A Picture is a frame as its core drew it, with no gaps between the rows. An empty one is
// no picture.
type Picture []byte

// Begin empties a picture, for its rows to be appended. It is to be shown after so many
// quarter turns to the left.
func (p Picture) Begin(width, height int, format Format, turns int) Picture {
	return append(p[:0], Encode(pictureHead{uint16(width), uint16(height), format, uint8(turns % 4)})...)
}

func (p Picture) parts() (pictureHead, []byte, error) {
	h, pixels, err := Decode[pictureHead](p)
	if err != nil || h.Format > RGB565 || h.Turns > 3 || len(pixels) == 0 || int64(len(pixels)) != int64(h.Width)*int64(h.Height)*int64(h.Format.Bytes()) {
		return h, nil, fmt.Errorf("%w: %d bytes are no picture of %d by %d", ErrGarbled, len(pixels), h.Width, h.Height)
	}
	return h, pixels, nil
}

// Check returns the error that Image would.
func (p Picture) Check() error {
	_, _, err := p.parts()
	return err
}

// Image converts the picture.
func (p Picture) Image() (*image.RGBA, error) {
	h, pixels, err := p.parts()
	if err != nil {
		return nil, err
	}
	width, height := int(h.Width), int(h.Height)
	out := image.NewRGBA(image.Rect(0, 0, width, height))
	if h.Turns%2 == 1 {
		out.Rect, out.Stride = image.Rect(0, 0, height, width), 4*height
	}
	// Where the first pixel goes, and the steps to the next column and row.
	last := width*height - 1
	walk := [4][3]int{{0, 1, width}, {last - height + 1, -height, 1}, {last, -1, -width}, {height - 1, height, -1}}[h.Turns]
	for y := range height {
		for x := range width {
			to := out.Pix[4*(walk[0]+x*walk[1]+y*walk[2]):][:4]
			to[0], to[1], to[2] = h.Format.colour(pixels)
			to[3], pixels = 0xFF, pixels[h.Format.Bytes():]
		}
	}
	return out, nil
}

func (f Format) colour(pixel []byte) (r, g, b uint8) {
	five := func(v uint16) uint8 { return uint8(v&31<<3 | v&31>>2) }
	v := binary.LittleEndian.Uint16(pixel)
	switch f {
	case XRGB8888:
		return pixel[2], pixel[1], pixel[0]
	case RGB565:
		return five(v >> 11), uint8(v>>5&63<<2 | v>>9&3), five(v)
	}
	return five(v >> 10), five(v >> 5), five(v)
}
