package jsbeeb

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"golang.org/x/image/draw"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
	"github.com/vblank-emu/vblank/video"
)

// A canvas is one of jsbeeb's pictures.
type canvas struct {
	size image.Point
	// bbc is where vblank's picture goes for the bitmap modes to lie where jsbeeb has them.
	bbc image.Rectangle
}

var (
	activeArea = canvas{image.Pt(1792, 1200), image.Rect(0, 0, 2*768, 2*576).Add(image.Pt(112, 40))}
	wholeField = canvas{image.Pt(1024, 625), image.Rect(0, 0, 768, 576).Add(image.Pt(136, 32))}
)

// place centres a picture on that area, as large as a whole factor makes it.
func (c canvas) place(size image.Point) image.Rectangle {
	size = size.Mul(max(1, min(c.bbc.Dx()/size.X, c.bbc.Dy()/size.Y)))
	return image.Rectangle{Max: size}.Add(c.bbc.Min.Add(c.bbc.Size().Sub(size).Div(2)))
}

// frame surrounds a picture with black.
func (c canvas) frame(picture image.Image) image.Image {
	from, all := picture.Bounds(), image.Rectangle{Max: c.size}
	to := c.place(from.Size())
	indexed, ok := picture.(*image.Paletted)
	if !ok || len(indexed.Palette) == 256 {
		framed := image.NewRGBA(all)
		draw.Draw(framed, all, image.Black, image.Point{}, draw.Src)
		draw.NearestNeighbor.Scale(framed, to, picture, from, draw.Src, nil)
		return framed
	}
	// Keeping to a palette is several times as quick, and makes a smaller file.
	framed, scale := image.NewPaletted(all, append(color.Palette{color.Black}, indexed.Palette...)), to.Dx()/from.Dx()
	for y := range from.Dy() {
		row := framed.Pix[framed.PixOffset(to.Min.X, to.Min.Y+y*scale):][:to.Dx()]
		for x := range row {
			row[x] = indexed.Pix[y*indexed.Stride+x/scale] + 1
		}
		for again := 1; again < scale; again++ {
			copy(framed.Pix[framed.PixOffset(to.Min.X, to.Min.Y+y*scale+again):], row)
		}
	}
	return framed
}

type screenshotArgs struct {
	onArgs
	ActiveOnly bool `json:"active_only,omitempty" default:"true" jsonschema:"1792x1200; false is the whole field, 1024x625"`
}

type pictured struct {
	Frames int64 `json:"frame_count"`
}

func screenshot(t turn, a screenshotArgs) (pictured, error) {
	taken, err := ask[pictured](t, "screenshot", kit.Args{})
	if err != nil {
		return taken, err
	}
	last := &t.PNGs[len(t.PNGs)-1]
	picture, err := png.Decode(bytes.NewReader(*last))
	if err != nil {
		return taken, err
	}
	c := wholeField
	if a.ActiveOnly {
		c = activeArea
	}
	var file bytes.Buffer
	err = (&video.Frame{Image: c.frame(picture)}).WritePNG(&file)
	*last = file.Bytes()
	return pictured{taken.Frames + t.lostFrames}, err
}
