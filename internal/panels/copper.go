package panels

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type copperPanel struct {
	list, first int
	followed    uint32 // the address that was last brought into sight
}

func (*copperPanel) title() string { return "Copper" }

func (*copperPanel) fits(s desk.Status) bool { return s.HasCopper }

func (p *copperPanel) draw(a ui.Area, s *scene) {
	bar := a.Bar()
	if list := bar.Tabs(p.list, "List 1", "List 2"); list != p.list {
		p.list, p.first = list, 0
	}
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
	last := slices.IndexFunc(c.Lines, func(l desk.CopperLine) bool { return c.Next-l.Address-1 < 4 }) // that it read from
	if !s.stopped() {
		p.followed = 0
	} else if last >= 0 && c.Next != p.followed {
		if p.followed = c.Next; last < p.first || last >= p.first+a.Rows()-1 {
			p.first = last - a.Rows()/3
		}
	}
	a.Scroll(&p.first, len(c.Lines))
	for i := p.first; i < len(c.Lines) && a.Rows() > 0; i++ {
		l, row, ink := c.Lines[i], a.Row(), ui.Ink
		if i == last {
			row.Fill(ui.Selected)
		} else if row.Hovered() {
			row.Fill(ui.Raised)
		}
		if rule := row; l.Landed {
			rule.CutTop(a.Px(1)).Fill(ui.Dim)
		}
		if row.Clicked(fmt.Sprintf("copper %06X", l.Address), fmt.Sprintf("$%04X,$%04X. Show this in Memory", l.First, l.Second)) {
			s.showIn("", l.Address)
		}
		row.Chars(7).Text(ui.Dim, fmt.Sprintf("%06X", l.Address))
		if swatch := row.Chars(3).Inset(5, 2); l.SetsColor {
			swatch.Fill(color.RGBA{uint8(l.Second>>8&15) * 17, uint8(l.Second>>4&15) * 17, uint8(l.Second&15) * 17, 0xFF})
			swatch.Outline(ui.Hover)
		}
		if l.First&1 != 0 {
			ink = ui.Violet
		}
		row.Text(ink, l.Text)
	}
}
