package panels

import (
	"strings"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

type chipsPanel struct {
	chosen, first int
	at            machines.Time
	now, before   map[[2]string]string // facts by chip and name, at this time and the one before
}

func (*chipsPanel) title() string { return "Chips" }

func (*chipsPanel) fits(s desk.Status) bool { return s.Info.Can(machines.CanChips) }

func (p *chipsPanel) draw(a ui.Area, s *scene) {
	s.wish.Chips = true
	if len(s.Chips) == 0 {
		return
	}
	if p.now == nil || s.Seen != p.at {
		p.at, p.before, p.now = s.Seen, p.now, map[[2]string]string{}
	}
	var names []string
	for _, chip := range s.Chips {
		names = append(names, chip.Name)
		for _, f := range chip.Facts {
			p.now[[2]string{chip.Name, f.Name}] = f.Value
		}
	}
	if chosen := wrappedChoice(&a, min(p.chosen, len(names)-1), names); chosen != p.chosen {
		p.chosen, p.first = chosen, 0
	}
	type line struct {
		name, text string
		changed    bool
	}
	var lines []line
	chip, width := s.Chips[p.chosen], 0
	for _, f := range chip.Facts {
		width = max(width, len(f.Name)+1)
	}
	room := a
	room.Chars(width + 2)
	for _, f := range chip.Facts {
		old, known := p.before[[2]string{chip.Name, f.Name}]
		name := strings.ReplaceAll(f.Name, "_", " ")
		for _, text := range room.Wrap(f.Value) {
			lines, name = append(lines, line{name, text, known && old != f.Value}), ""
		}
	}
	a.Scroll(&p.first, len(lines))
	for i := p.first; i < len(lines) && a.Rows() > 0; i++ {
		row, ink := a.Row(), ui.Ink
		if lines[i].changed {
			ink = ui.Amber
		}
		row.Chars(width).Label(ui.Dim, lines[i].name)
		row.Label(ink, lines[i].text)
	}
}

// wrappedChoice offers names on as many bars as they need, and returns the one now chosen.
func wrappedChoice(a *ui.Area, chosen int, names []string) int {
	bar, was := a.Bar(), chosen
	for i, name := range names {
		if i > 0 && bar.Rect.Dx() < a.Width(ui.Plain, name)+a.Px(24) {
			bar = a.Bar()
		}
		if bar.Toggle(name, "Show "+name, i == was) {
			chosen = i
		}
	}
	return chosen
}
