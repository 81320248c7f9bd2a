package panels

import (
	"fmt"
	"time"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

// A callsPanel lists an agent's calls, newest first, or shows one at length.
type callsPanel struct {
	first  int
	opened *desk.Call
}

func (*callsPanel) title() string { return "Agent" }

func (*callsPanel) fits(s desk.Status) bool { return s.Shared || s.ID == "" }

func (p *callsPanel) draw(a ui.Area, s *scene) {
	if p.opened != nil {
		p.drawOpened(a, s)
		return
	}
	if len(s.calls) == 0 {
		a.Paragraph(ui.Dim, "The agent has called no tool yet.")
		return
	}
	width := 0
	for _, c := range s.calls {
		width = max(width, len(c.Tool)+1)
	}
	a.Scroll(&p.first, len(s.calls))
	for i := p.first; i < len(s.calls) && a.Rows() > 0; i++ {
		c, row := s.calls[len(s.calls)-1-i], a.Row()
		if row.Hovered() {
			row.Fill(ui.Raised)
		}
		if row.Clicked(fmt.Sprint("call ", i), "Show this call and its result") {
			p.opened, p.first = &c, 0
			return
		}
		drawCall(&row, c, width)
		row.Label(ui.Dim, c.Arguments)
	}
}

// drawCall cuts a call's time, tool and length off a row.
func drawCall(row *ui.Area, c desk.Call, width int) {
	ink, took := ui.Blue, fmt.Sprintf("%d ms", c.Took.Milliseconds())
	switch {
	case c.Failed:
		ink, took = ui.Red, "failed"
	case c.Took == 0:
		ink, took = ui.Amber, "running"
	case c.Took >= time.Second:
		took = fmt.Sprintf("%.1f s", c.Took.Seconds())
	}
	row.Chars(9).Text(ui.Dim, c.Began.Local().Format(time.TimeOnly))
	row.Chars(width).Text(ink, c.Tool)
	row.CutRight(8*row.Cell.X).Text(ui.Dim, fmt.Sprintf("%8s", took))
}

func (p *callsPanel) drawOpened(a ui.Area, s *scene) {
	for _, c := range s.calls { // it may have ended since
		if c.Began.Equal(p.opened.Began) && c.Tool == p.opened.Tool {
			*p.opened = c
		}
	}
	c, bar := *p.opened, a.Bar()
	back := bar.Button("All calls", "Go back to the list")
	bar.Chars(1)
	drawCall(&bar, c, len(c.Tool)+1)
	bar.Label(ui.Dim, c.Machine)
	columns := max(a.Columns()-2, 1)
	lines := chopped(c.Arguments, columns)
	arguments := len(lines)
	lines = append(lines, chopped(c.Result, columns)...)
	a.Scroll(&p.first, len(lines))
	for i := p.first; i < len(lines) && a.Rows() > 0; i++ {
		if i < arguments {
			a.Row().Text(ui.Ink, lines[i])
		} else if c.Failed {
			a.Row().Text(ui.Red, lines[i])
		} else {
			a.Row().Text(ui.Green, lines[i])
		}
	}
	if back {
		*p = callsPanel{}
	}
}

// chopped breaks text into rows of a width, as JSON has few spaces to break at.
func chopped(text string, columns int) (rows []string) {
	for rest := []rune(text); len(rest) > 0; rest = rest[min(columns, len(rest)):] {
		rows = append(rows, string(rest[:min(columns, len(rest))]))
	}
	return rows
}
