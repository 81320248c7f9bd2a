package panels

import (
	"fmt"
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// drawOverlay marks the beam and the frame's events on the area that the picture fills, and
// wishes for them.
func drawOverlay(picture ui.Area, s *scene) {
	s.wish.Events = s.Info.Can(machines.CanBeam)
	if s.Events == nil || s.Events.Size.X == 0 || picture.Rect.Empty() {
		return
	}
	l, size, r := s.Events.Layout, s.Events.Size, picture.Rect
	whole, rows := l.Lines*l.LineCycles, max(l.LineRows, 1)
	// Times are cycles since the beam was at the picture's top left.
	since := func(b machines.Beam) int {
		return ((b.Line-l.Picture.Line)*l.LineCycles + b.Cycle - l.Picture.Cycle + whole) % whole
	}
	cells := func(at, n int) image.Rectangle {
		x, y := at%l.LineCycles*l.CyclePixels, at%whole/l.LineCycles*rows
		return image.Rect(x*r.Dx()/size.X, y*r.Dy()/size.Y, (x+n*l.CyclePixels)*r.Dx()/size.X, (y+rows)*r.Dy()/size.Y).Add(r.Min)
	}
	// inside moves a time in blanking to the nearest edge of the picture.
	inside := func(at int) (_ int, blanked bool) {
		across, down := size.X/max(l.CyclePixels, 1), size.Y/rows
		x, y := at%l.LineCycles, at/l.LineCycles
		blanked = x >= across || y >= down
		if x >= across {
			if x-across >= l.LineCycles-x {
				x, y = 0, y+1
			} else {
				x = across - 1
			}
		}
		if y >= down && y-down >= l.Lines-y {
			y = 0
		}
		return min(y, down-1)*l.LineCycles + x, blanked
	}
	mark := func(e session.Event, at image.Rectangle, alpha uint8) {
		part, c := picture.Within(at), eventInks[e.Kind]
		if part.Fill(color.NRGBA{c.R, c.G, c.B, alpha}); part.Hovered() {
			picture.Tip = fmt.Sprintf("Line %d, cycle %d: %s", e.Beam.Line, e.Beam.Cycle, eventText(e))
		}
	}
	writeAlpha := uint8(0xC0)
	if s.Events.Counts[session.RegisterWrite] > l.Lines { // a crowd of them would hide the picture
		writeAlpha = 0x50
	}
	for _, e := range s.Events.List {
		at := since(e.Beam)
		switch edge, blanked := inside(at); {
		case blanked && e.Kind != session.Stolen:
			mark(e, cells(edge, 1).Inset(-picture.Px(2)), 0xC0)
		case e.Kind == session.RegisterWrite:
			mark(e, cells(at, 1).Inset(-picture.Px(1)), writeAlpha)
		}
		if e.Kind == session.RegisterWrite {
			continue
		}
		for end := at + min(e.Cycles, whole); at < end; {
			n := min(end-at, l.LineCycles-at%l.LineCycles)
			mark(e, cells(at, n), 0x50)
			at += n
		}
	}
	if s.Beam == nil || s.Reason == machines.Running {
		return
	}
	// In blanking the cross keeps to the picture's edge, in another colour.
	beam, blanked := inside(since(*s.Beam))
	at, ink, w := cells(beam, 1).Min, ui.Ink, picture.Px(1)
	if blanked {
		ink = ui.Violet
	}
	at = image.Pt(min(at.X, r.Max.X-2*w), min(at.Y, r.Max.Y-2*w))
	for i, c := range []color.RGBA{ui.Backdrop, ink} {
		picture.Within(image.Rect(r.Min.X, at.Y, r.Max.X, at.Y+w).Inset((i - 1) * w)).Fill(c)
		picture.Within(image.Rect(at.X, r.Min.Y, at.X+w, r.Max.Y).Inset((i - 1) * w)).Fill(c)
	}
}
