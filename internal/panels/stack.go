package panels

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type stackPanel struct{ first int }

func (*stackPanel) title() string { return "Stack" }

func (*stackPanel) fits(s desk.Status) bool { return s.Info.Can(machines.CanDebug) }

func nameOf(p session.Place) string {
	if p.Symbol != "" {
		return p.Symbol
	}
	return hexOf(p.PC)
}

func (p *stackPanel) draw(a ui.Area, s *scene) {
	if !s.stopped() {
		a.Paragraph(ui.Dim, "Pause to see the calls that led here.")
		return
	}
	if s.wish.Stack = true; len(s.Stack) == 0 {
		a.Paragraph(ui.Dim, "No call is under way.")
	}
	a.Scroll(&p.first, len(s.Stack))
	for i := p.first; i < len(s.Stack) && a.Rows() > 0; i++ {
		row, frame := a.Row(), s.Stack[i]
		ink, link, tip := ui.Ink, " from ", "Called from "
		if frame.Interrupt {
			ink, link, tip = ui.Violet, " during ", "An interrupt, before "
		}
		if frame.Guessed {
			ink, tip = ui.Dim, "Perhaps called from "
		}
		if row.Clicked(fmt.Sprint("frame ", i), tip+frame.From.String()) {
			s.showCode = new(frame.From.PC)
		}
		if row.Hovered() {
			row.Fill(ui.Raised)
		}
		row.Write(ui.Fixed, ink, nameOf(frame.Routine))
		row.Label(ui.Dim, link+nameOf(frame.From))
	}
}
