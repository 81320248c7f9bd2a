package panels

import (
	"cmp"
	"fmt"
	"image/color"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type eventsPanel struct {
	first  int
	hidden map[session.EventKind]bool
}

func (*eventsPanel) title() string { return "Events" }

func (*eventsPanel) fits(s desk.Status) bool { return s.Info.Can(machines.CanBeam) }

var eventInks = map[session.EventKind]color.RGBA{session.Interrupt: ui.Amber, session.RegisterWrite: ui.Green, session.Stolen: ui.Red}

func eventText(e session.Event) string {
	switch e.Kind {
	case session.Interrupt:
		return fmt.Sprintf("interrupt, %d cycles, %s", e.Cycles, nameOf(e.Place))
	case session.Stolen:
		return fmt.Sprintf("stolen cycles: %d", e.Cycles)
	}
	return fmt.Sprintf("%s = $%0*X %s", cmp.Or(e.Register, fmt.Sprintf("$%04X", e.Address)), 2*e.Size, e.Value, cmp.Or(e.By, e.Chip))
}

func (p *eventsPanel) draw(a ui.Area, s *scene) {
	s.wish.Events = true
	if s.Events == nil {
		return
	}
	if len(s.Events.List) == 0 {
		a.Paragraph(ui.Dim, cmp.Or(s.Events.Problem, "This frame has no interrupts, register writes or stolen cycles."))
		return
	}
	if p.hidden == nil { // stolen cycles would bury the rest
		p.hidden = map[session.EventKind]bool{session.Stolen: true}
	}
	bar := a.Bar()
	for _, kind := range []session.EventKind{session.Interrupt, session.RegisterWrite, session.Stolen} {
		label := fmt.Sprint(kind, " ", s.Events.Counts[kind])
		button := bar.CutLeft(a.Width(ui.Plain, label)+a.Px(22)).Inset(2, 3)
		button.Face(!p.hidden[kind])
		if button.Centre(ui.Plain, eventInks[kind], label); button.Clicked("list "+string(kind), "List these, or leave them out") {
			p.hidden[kind] = !p.hidden[kind]
		}
	}
	var list []*session.Event
	for i, e := range s.Events.List {
		if !p.hidden[e.Kind] {
			list = append(list, &s.Events.List[i])
		}
	}
	a.Row().Text(ui.Dim, fmt.Sprintf("line cycle  in frame %d", s.Events.Frame))
	a.Scroll(&p.first, len(list))
	for i := p.first; i < len(list) && a.Rows() > 0; i++ {
		e, row := list[i], a.Row()
		if e.By == "" && row.Clicked(fmt.Sprint("event ", i), fmt.Sprintf("Show the code at $%04X %s", e.Place.PC, e.Place.Symbol)) {
			if c := s.Code; c != nil && len(c.Processors) > 1 && c.Addressed != c.Processors[0] {
				s.send(desk.Address{Processor: c.Processors[0]}) // which drives the chips
			}
			s.showCode = &e.Place.PC
		}
		if row.Hovered() {
			row.Fill(ui.Raised)
		}
		row.Chars(12).Text(ui.Dim, fmt.Sprintf("%4d %5d", e.Beam.Line, e.Beam.Cycle))
		row.Text(eventInks[e.Kind], eventText(*e))
	}
}
