package panels

import (
	"fmt"
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

type graphicsPanel struct{ sheet string }

func (*graphicsPanel) title() string { return "Graphics" }

func (*graphicsPanel) fits(s desk.Status) bool { return s.Info.Can(machines.CanBeam) }

func (p *graphicsPanel) draw(a ui.Area, s *scene) {
	s.wish.Graphics = &desk.GraphicsWish{Sheet: p.sheet}
	g := s.Graphics
	if g == nil {
		return
	}
	if i := wrappedChoice(&a, g.Chosen, g.Names); i != g.Chosen {
		p.sheet, s.wish.Graphics.Sheet = g.Names[i], g.Names[i]
	}
	if len(g.Addresses) == 0 {
		a.Paragraph(ui.Dim, "The video chip is showing nothing.")
		return
	}
	caption, size := a.Row(), g.Picture.Size
	zoom := min(float64(a.Rect.Dx())/float64(size.X), float64(a.Rect.Dy())/float64(size.Y))
	if zoom >= 1 {
		zoom = float64(int(zoom))
	}
	place := func(x, y int) image.Point {
		return a.Rect.Min.Add(image.Pt(int(float64(x)*zoom), int(float64(y)*zoom)))
	}
	picture := &image.Paletted{Pix: g.Picture.Pix, Stride: size.X, Rect: image.Rectangle{Max: size}}
	for _, c := range g.Picture.Palette {
		picture.Palette = append(picture.Palette, color.RGBA{c[0], c[1], c[2], c[3]})
	}
	sheet := a.Within(image.Rectangle{a.Rect.Min, place(size.X, size.Y)})
	if sheet.Rect.Empty() {
		return
	}
	sheet.Picture(sheet.Rect, picture)
	clicked := sheet.Clicked("sheet", "Show this in Memory")
	mouse := a.Input.Mouse.Sub(a.Rect.Min)
	x, y := int(float64(mouse.X)/zoom)/g.Cell.X, int(float64(mouse.Y)/zoom)/g.Cell.Y
	n := y*g.Columns + x
	if !sheet.Hovered() || n >= len(g.Addresses) {
		caption.Text(ui.Dim, fmt.Sprintf("%d of %d×%d, from $%04X", len(g.Addresses), g.Cell.X, g.Cell.Y, g.Addresses[0]))
		return
	}
	sheet.Within(image.Rectangle{place(x*g.Cell.X, y*g.Cell.Y), place((x+1)*g.Cell.X, (y+1)*g.Cell.Y)}).Outline(ui.Amber)
	caption.Text(ui.Ink, fmt.Sprintf("Number %d, at $%04X", n, g.Addresses[n]))
	if clicked {
		s.showMemory = &g.Addresses[n]
	}
}
