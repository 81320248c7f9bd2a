package desk

import (
	"context"
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A GraphicsWish names a sheet. The first stands in for one that is not there.
type GraphicsWish struct{ Sheet string }

// Graphics is one of a machine's sheets, and the names of all.
type Graphics struct {
	Names     []string
	Chosen    int
	Cell      image.Point
	Columns   int
	Addresses []uint32 // of each cell
	Picture   Picture
}

type graphicsLooker struct{}

func (*graphicsLooker) look(ctx context.Context, s *session.Session, w GraphicsWish) *Graphics {
	const mostPixels = 1 << 19
	g := new(Graphics)
	m, ok := s.Machine().(machines.Illustrator)
	if !ok {
		return g
	}
	sheets := m.Sheets(ctx)
	for i, sheet := range sheets {
		if g.Names = append(g.Names, sheet.Name); sheet.Name == w.Sheet {
			g.Chosen = i
		}
	}
	if len(sheets) == 0 || sheets[g.Chosen].Cells == 0 {
		return g
	}
	sheet, p := sheets[g.Chosen], &g.Picture
	g.Cell, g.Columns = sheet.Cell, sheet.Columns
	cells := min(sheet.Cells, mostPixels/(g.Cell.X*g.Cell.Y))
	p.Size = image.Pt(g.Columns*g.Cell.X, (cells+g.Columns-1)/g.Columns*g.Cell.Y)
	p.Pix = make([]byte, p.Size.X*p.Size.Y)
	for _, c := range sheet.Palette {
		c := color.RGBAModel.Convert(c).(color.RGBA)
		p.Palette = append(p.Palette, [4]byte{c.R, c.G, c.B, c.A})
	}
	for n := range cells {
		g.Addresses = append(g.Addresses, sheet.Address(n))
		for y := range g.Cell.Y {
			row := p.Pix[(n/g.Columns*g.Cell.Y+y)*p.Size.X+n%g.Columns*g.Cell.X:]
			for x := range g.Cell.X {
				row[x] = sheet.Pixel(n, x, y)
			}
		}
	}
	return g
}
