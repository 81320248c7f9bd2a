package jsbeeb

import (
	"image"
	"image/color"
	"testing"
)

// A VideoNuLA can put more colours in a picture than a palette holds.
func TestPicturesWithAndWithoutAPaletteAreFramedAlike(t *testing.T) {
	bounds, red := image.Rect(0, 0, 320, 240), color.RGBA{R: 0xFF, A: 0xFF}
	indexed, direct := image.NewPaletted(bounds, color.Palette{color.Black, red}), image.NewRGBA(bounds)
	indexed.Set(1, 1, red)
	direct.Set(1, 1, red)
	for _, picture := range []image.Image{indexed, direct} {
		framed := wholeField.frame(picture)
		for p, want := range map[image.Point]uint32{{0, 0}: 0, {201, 82}: 0, {202, 82}: 0xFFFF, {203, 83}: 0xFFFF, {203, 84}: 0} {
			if got, _, _, _ := framed.At(p.X, p.Y).RGBA(); got != want {
				t.Errorf("%T has red %#x at %v, want %#x", picture, got, p, want)
			}
		}
	}
}
