package animation

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	scaling "golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

const (
	mostStills = 12
	// A sheet is no larger than this each way, as clients shrink one that is.
	sheetSize             = 1600
	margin, captionHeight = 4, 18
	captionWidth          = 200
)

var paper = color.RGBA{0x30, 0x30, 0x30, 0xFF}

// WriteSheet writes a PNG of up to twelve of the pictures, spread evenly from the first to
// the last. Under each is its number on the sheet, its frame and its time.
func (r *Reel) WriteSheet(w io.Writer) error {
	count := min(len(r.shots), mostStills)
	if count == 0 {
		return errEmpty
	}
	columns := int(math.Ceil(math.Sqrt(float64(count))))
	rows := (count + columns - 1) / columns
	size := r.screen()
	scale := min(1, float64((sheetSize-margin)/columns-margin)/float64(size.X), float64((sheetSize-margin)/rows-margin-captionHeight)/float64(size.Y))
	size = image.Pt(max(int(scale*float64(size.X)), 1), max(int(scale*float64(size.Y)), 1))
	cell := image.Pt(max(size.X, captionWidth)+margin, size.Y+captionHeight+margin)
	page := image.NewRGBA(image.Rect(0, 0, margin+columns*cell.X, margin+rows*cell.Y))
	draw.Draw(page, page.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
	for i := range count {
		s := &r.shots[i*(len(r.shots)-1)/max(count-1, 1)]
		place := image.Rectangle{Max: size}.Add(image.Pt(margin+i%columns*cell.X, margin+i/columns*cell.Y))
		draw.Draw(page, place, image.Black, image.Point{}, draw.Src)
		var scaler scaling.Scaler = scaling.BiLinear
		if scale == 1 {
			scaler = scaling.NearestNeighbor
		}
		scaler.Scale(page, s.within(place), s.image(), image.Rectangle{Max: s.size}, draw.Src, nil)
		pen := font.Drawer{Dst: page, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(place.Min.X, place.Max.Y+captionHeight-4)}
		pen.DrawString(fmt.Sprintf("%d: frame %d, %.2f s", i+1, s.number, s.seconds))
	}
	return png.Encode(w, page)
}

func (s *shot) image() *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: s.size})
	for i, c := range s.unpack(nil) {
		parts := c.parts()
		copy(picture.Pix[4*i:], []byte{parts[0], parts[1], parts[2], 0xFF})
	}
	return picture
}
