package panels

import (
	"cmp"
	"fmt"
	"image/color"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

// state is what the machine is doing, in a word or two.
func (s *Screen) state() (string, color.RGBA) {
	switch st := &s.scene; {
	case st.Busy:
		return "In the agent's call", ui.Violet
	case st.Now != st.Latest:
		return "In the past", ui.Blue
	case st.Reason == machines.Running && st.Warp:
		return "Warp", ui.Green
	case st.Reason == machines.Running:
		return "Running", ui.Green
	case st.Reason == machines.Halted:
		return "Halted", ui.Red
	case st.Why != "":
		return "Stopped", ui.Amber
	}
	return "Paused", ui.Amber
}

// figures are in the order in which a narrow window keeps them.
func (s *Screen) figures() []string {
	st := &s.scene
	list := []string{"frame " + thousands(st.Now.Frames)}
	if st.Reason == machines.Running && st.Speed > 0 {
		list = append(list, fmt.Sprintf("speed %3.0f%%", 100*st.Speed))
	} else if st.Reason != machines.Running && st.Beam != nil {
		list = append(list, fmt.Sprintf("beam %d:%d", st.Beam.Line, st.Beam.Cycle))
	}
	if st.Info.Can(machines.CanClock) {
		list = append(list, "cycle "+thousands(st.Now.Cycles))
	}
	return list
}

func thousands(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// dot cuts a light off the left of a bar.
func (s *Screen) dot(a *ui.Area, ink color.RGBA) {
	light := a.CutLeft(s.Px(8))
	light.CutTop((light.Rect.Dy() - s.Px(8)) / 2)
	light.CutTop(s.Px(8)).Round(4, ink)
	a.CutLeft(s.Px(6))
}

// drawStatus comes last, when the tip is known.
func (s *Screen) drawStatus(a ui.Area) {
	st := &s.scene
	a.Fill(ui.Surface)
	if a = a.Inset(8, 0); st.ID == "" {
		a.Label(ui.Dim, s.Tip)
		return
	}
	state, ink := s.state()
	s.dot(&a, ink)
	a.Write(ui.Strong, ink, state+"   ")
	text, ink := cmp.Or(s.Tip, st.Why), ui.Ink
	switch {
	case s.Grabbed && st.Why == "":
		text = "The machine has the mouse: " + ActGrab.Keys() + " releases it"
	case text == "":
		text, ink = strings.TrimSuffix(st.Model+" · "+st.Program, " · "), ui.Dim
	}
	for _, figure := range s.figures() {
		width := s.Width(ui.Fixed, figure) + s.Px(16)
		if a.Rect.Dx()-width < s.Width(ui.Plain, text) {
			break
		}
		place := a.CutRight(width)
		place.CutLeft(s.Px(16))
		place.Text(ui.Dim, figure)
	}
	a.Label(ink, text)
}
