package panels

import (
	"fmt"
	"image/color"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

type copperPanel struct{ list, first int }

func (*copperPanel) title() string { return "Copper" }

func (*copperPanel) fits(s desk.Status) bool { return s.Info.Can(machines.CanBeam) && s.Info.BigEndian }

func (p *copperPanel) draw(a ui.Area, s *scene) {
	bar := a.Bar()
	p.list = bar.Tabs(p.list, "List 1", "List 2")
	s.wish.Copper = &desk.CopperWish{List: p.list}
	c := s.Copper
	if c == nil {
		return
	}
	bar.Label(ui.Dim, fmt.Sprintf("  Reads $%06X next", c.Next))
	if len(c.Lines) == 0 {
		a.Paragraph(ui.Dim, "The copper has no such list.")
		return
	}
	a.Scroll(&p.first, len(c.Lines))
	for i := p.first; i < len(c.Lines) && a.Rows() > 0; i++ {
		l, row, ink := c.Lines[i], a.Row(), ui.Ink
		if c.Next-l.Address-1 < 4 {
			row.Fill(ui.Selected)
		} // the one that it last read from
		if row.Clicked(fmt.Sprintf("copper %06X", l.Address), "Show this in Memory") {
			s.showMemory = &l.Address
		}
		row.Chars(7).Text(ui.Dim, fmt.Sprintf("%06X", l.Address))
		if swatch := row.Chars(3).Inset(3, 2); l.SetsColor {
			swatch.Fill(color.RGBA{uint8(l.Second>>8&15) * 17, uint8(l.Second>>4&15) * 17, uint8(l.Second&15) * 17, 0xFF})
			swatch.Outline(ui.Hover)
		}
		if l.First&1 != 0 {
			ink = ui.Violet
		}
		row.Text(ink, l.Text)
	}
}
