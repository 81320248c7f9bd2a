package panels

import (
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type breakpointsPanel struct {
	first, access int
	text          string
}

func (*breakpointsPanel) title() string { return "Breakpoints" }

func (*breakpointsPanel) fits(s desk.Status) bool { return s.Info.Can(machines.CanDebug) }

var accesses = []machines.Access{machines.Execute, machines.Write, machines.Read}

func (p *breakpointsPanel) draw(a ui.Area, s *scene) {
	s.wish.Breakpoints = true
	bar := a.Bar()
	if bar.Button(string(accesses[p.access]), "What a new breakpoint stops at: execute, write or read") {
		p.access = (p.access + 1) % len(accesses)
	}
	if bar.Field("Add a breakpoint", "An address in hex or a label, and perhaps a condition: loop if x == 3", &p.text) && p.text != "" {
		at, condition, _ := strings.Cut(p.text, " if ")
		s.send(desk.Break{Breakpoint: session.Breakpoint{Type: accesses[p.access], At: at, Condition: condition}})
		p.text = ""
	}
	if len(s.Breakpoints) == 0 {
		a.Paragraph(ui.Dim, "Or click an address in Code.")
	}
	a.Scroll(&p.first, len(s.Breakpoints))
	for i := p.first; i < len(s.Breakpoints) && a.Rows() > 0; i++ {
		drawBreakpoint(a.Row(), s.Breakpoints[i], s)
	}
}

func drawBreakpoint(row ui.Area, b session.Breakpoint, s *scene) {
	dot, remove, ink, mark := row.Chars(2), row.CutRight(2*row.Cell.X), ui.Ink, ui.Red
	if b.Disabled {
		ink, mark = ui.Dim, ui.Hover
	}
	if dot.Clicked(fmt.Sprint("enable ", b.ID), "Turn this breakpoint on or off") {
		s.send(desk.Enable{ID: b.ID, On: b.Disabled})
	}
	dot.CutLeft(dot.Px(14)).Inset(2, 4).Round(5, mark)
	if remove.Centre(ui.Plain, ui.Dim, "×"); remove.Clicked(fmt.Sprint("clear ", b.ID), "Remove this breakpoint") {
		s.send(desk.Unbreak{ID: b.ID})
	}
	hits := fmt.Sprint(" ", b.Hits, " ")
	row.CutRight(row.Width(ui.Plain, hits)).Label(ui.Dim, hits)

	where, more := b.At, ""
	if line, isBasic := strings.CutPrefix(b.Condition, "basic.entering == "); isBasic {
		where = "line " + line
	} else if b.Condition == anyLine {
		where = "next line"
	} else if b.Condition != "" {
		more = " if " + b.Condition
	}
	if where == "" {
		where = hexOf(b.Address)
	}
	clicked := row.Clicked(fmt.Sprint("breakpoint ", b.ID), fmt.Sprintf("On %s of %s%s. Hits: %d", b.Type, hexOf(b.Address), more, b.Hits))
	if b.Temporary {
		more += " once"
	}
	if b.Space != "" {
		more = " in " + b.Space + more
	}
	if b.Type != machines.Execute {
		more = " " + string(b.Type) + more
	}
	if clicked && b.Type == machines.Execute {
		s.showCode = &b.Address
	} else if clicked {
		s.showIn(b.Space, b.Address)
	}
	row.Write(ui.Fixed, ink, where)
	row.Label(ui.Dim, more)
}
