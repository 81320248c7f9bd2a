package desk

import (
	"cmp"
	"context"
	"image"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A GraphicsWish names a sheet. The first stands in for one that is not there.
type GraphicsWish struct {
	Sheet string
	// Pointed is the cell under the mouse.
	Pointed int
}

// Graphics is one of a machine's sheets, and the names of all.
type Graphics struct {
	Names  []string
	Chosen int
	// These are as in [machines.Sheet].
	Cell           image.Point
	Columns, Cells int
	Space          string
	Addresses      []uint32 // of each cell, or of none
	// Picture is in RGBA. Cells that do not join up are in one column.
	Picture Picture
	// Label describes the cell that was Pointed.
	Pointed int
	Label   string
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
	g.Cell, g.Columns, g.Space = sheet.Cell, sheet.Columns, sheet.Space
	g.Cells = min(sheet.Cells, mostPixels/(g.Cell.X*g.Cell.Y))
	if sheet.Label != nil && 0 <= w.Pointed && w.Pointed < g.Cells {
		g.Pointed, g.Label = w.Pointed, sheet.Label(w.Pointed)
	}
	columns := max(g.Columns, 1)
	p.Size, p.Aspect = image.Pt(columns*g.Cell.X, (g.Cells+columns-1)/columns*g.Cell.Y), cmp.Or(sheet.Aspect, 1)
	picture := image.NewRGBA(image.Rectangle{Max: p.Size})
	for n := range g.Cells {
		if sheet.Address != nil {
			g.Addresses = append(g.Addresses, sheet.Address(n))
		}
		left, top := n%columns*g.Cell.X, n/columns*g.Cell.Y
		for y := range g.Cell.Y {
			for x := range g.Cell.X {
				picture.SetRGBA(left+x, top+y, sheet.Pixel(n, x, y))
			}
		}
	}
	p.Pix = picture.Pix
	return g
}
