// Package picdiff compares a picture with a golden one.
package picdiff

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
)

// Compare says how a picture differs, as in "differs in size", or returns "" if the two look
// the same. It goes by colour, so a file may be saved again with another palette or none.
// The picture that it returns is a pale copy of got, with the differences in red.
func Compare(want, got image.Image) (how string, marked image.Image) {
	size, wanted := got.Bounds().Sub(got.Bounds().Min), want.Bounds().Size()
	a, b := image.NewRGBA(size), image.NewRGBA(size)
	draw.Draw(a, size, want, want.Bounds().Min, draw.Src)
	draw.Draw(b, size, got, got.Bounds().Min, draw.Src)
	if wanted == size.Max && bytes.Equal(a.Pix, b.Pix) {
		return "", nil
	}
	count, box := 0, image.Rectangle{}
	pale := func(v uint8) uint8 { return 0xC0 + v/4 }
	for y := range size.Dy() {
		for x := range size.Dx() {
			c := b.RGBAAt(x, y)
			if b.SetRGBA(x, y, color.RGBA{pale(c.R), pale(c.G), pale(c.B), 0xFF}); c != a.RGBAAt(x, y) {
				b.SetRGBA(x, y, color.RGBA{R: 0xFF, A: 0xFF})
				count, box = count+1, box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if wanted != size.Max {
		return fmt.Sprintf("in size, being %d x %d pixels and not %d x %d", size.Dx(), size.Dy(), wanted.X, wanted.Y), b
	}
	return fmt.Sprintf("in %d of its pixels, from (%d,%d) to (%d,%d)", count, box.Min.X, box.Min.Y, box.Max.X-1, box.Max.Y-1), b
}
