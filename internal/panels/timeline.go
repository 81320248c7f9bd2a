package panels

import (
	"fmt"
	"image"
	"math"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

// present is later than any frame. The latest that a view has told of may have passed.
const present = 1 << 52

// drawTimeLine spans the history that the machine has kept.
func (s *Screen) drawTimeLine(a ui.Area) {
	st := &s.scene
	a.Fill(ui.Surface)
	a.CutTop(s.Px(1)).Fill(ui.Backdrop)
	a = a.Inset(8, 0)
	span := st.Latest.Frames - st.Oldest.Frames
	if span <= 0 || st.Info.FrameRate <= 0 {
		if st.ID != "" {
			a.Label(ui.Dim, "No history to go back through")
		}
		return
	}
	ago := func(frame int64) string { return seconds(float64(st.Latest.Frames-frame)/st.Info.FrameRate) + " ago" }
	ends := s.Width(ui.Plain, "00.00 s ago") + s.Px(6)
	a.CutLeft(ends).Label(ui.Dim, ago(st.Oldest.Frames))
	where, ink := "now", ui.Dim
	if st.Now.Frames < st.Latest.Frames {
		where, ink = ago(st.Now.Frames), ui.Blue
	}
	end := a.CutRight(ends)
	end.CutRight(s.Width(ui.Plain, where)).Label(ink, where)

	knob := s.Px(12)
	left, travel := a.Rect.Min.X+knob/2, max(a.Rect.Dx()-knob, 1)
	frameAt := func(mouse image.Point) int64 {
		part := max(0, float64(mouse.X-left)/float64(travel))
		if part >= 1 {
			return present
		}
		return st.Oldest.Frames + int64(math.Round(part*float64(st.Latest.Frames-st.Oldest.Frames)))
	}
	pointed := min(frameAt(s.Input.Mouse), st.Latest.Frames)
	if a.Clicked("time line", fmt.Sprintf("Drag to look back: frame %s, %s", thousands(pointed), ago(pointed))) {
		s.seek(frameAt)
	}
	x, y := left+int(int64(travel)*(st.Now.Frames-st.Oldest.Frames)/span), a.Rect.Min.Y+a.Rect.Dy()/2
	track := a.Within(image.Rect(a.Rect.Min.X, y-s.Px(2), a.Rect.Max.X, y+s.Px(2)))
	track.Round(2, ui.Raised)
	track.CutLeft(x-a.Rect.Min.X).Round(2, ui.Mix(ui.Selected, ui.Blue, .25))
	if ink = ui.Blue; a.Hovered() || s.dragging("time line") {
		ink = ui.Ink
	}
	a.Within(image.Rect(0, 0, knob, knob).Add(image.Pt(x-knob/2, y-knob/2))).Round(6, ink)
}

// seek shows the frames that the mouse passes, and goes to the one where it lets go.
func (s *Screen) seek(frameAt func(image.Point) int64) {
	shown := int64(-1)
	s.begin(drag{
		name: "time line", tip: "Let go to go on from here, or press Escape to stay in the present",
		move: func(mouse image.Point) {
			if frame := frameAt(mouse); frame != shown {
				shown = frame
				s.scene.send(desk.Seek{Frame: frame})
			}
		},
		end: func(cancelled bool) {
			if cancelled {
				shown = present
			}
			s.scene.send(desk.Seek{Frame: shown, Done: true})
		},
	})
}

func seconds(n float64) string {
	if n >= 60 {
		return fmt.Sprintf("%d:%02d", int(n)/60, int(n)%60)
	}
	return fmt.Sprintf("%.2f s", n)
}
