package panels

import (
	"image"
	"image/color"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type notice struct {
	desk.Notice
	ends time.Time
}

const (
	mostNotices, mostNoticeLines = 4, 8
	noticeFade                   = 600 * time.Millisecond
)

func (s *Screen) now() time.Time {
	if s.clock != nil {
		return s.clock()
	}
	return time.Now()
}

// Notify tells the person something for a few seconds.
func (s *Screen) Notify(n desk.Notice) {
	life := 2500*time.Millisecond + time.Duration(min(len(n.Text), 200))*40*time.Millisecond // time to read it
	if n.Failed {
		life += 3 * time.Second
	}
	s.notices = slices.DeleteFunc(s.notices, func(old notice) bool { return old.Notice == n })
	s.notices = append(s.notices[max(len(s.notices)+1-mostNotices, 0):], notice{n, s.now().Add(life)})
}

// drawNotices stacks them from the foot of the area, with the newest lowest.
func (s *Screen) drawNotices(a ui.Area) {
	now := s.now()
	s.notices = slices.DeleteFunc(s.notices, func(n notice) bool { return !n.ends.After(now) })
	a = a.Inset(10, 10)
	a = a.CutLeft(s.Px(640))
	for _, n := range slices.Backward(s.notices) {
		lines, width := a.Inset(12, 0).Wrap(n.Text), 0
		if len(lines) > mostNoticeLines {
			lines = append(lines[:mostNoticeLines-1], "…")
		}
		for _, line := range lines {
			width = max(width, s.Width(ui.Plain, line))
		}
		height := len(lines)*s.Cell.Y + 2*s.Px(6)
		if height > a.Rect.Dy() && n != s.notices[len(s.notices)-1] {
			return
		}
		row := a.CutBottom(height)
		a.CutBottom(s.Px(6))
		left := min(float64(n.ends.Sub(now))/float64(noticeFade), 1)
		faded := func(c color.RGBA) color.RGBA { return ui.Mix(color.RGBA{}, c, left) }
		box, face := row.Within(image.Rectangle{row.Rect.Min, image.Pt(row.Rect.Min.X+width+2*s.Px(12), row.Rect.Max.Y)}), ui.Raised
		if n.Failed {
			face = ui.Mix(ui.Surface, ui.Red, .3)
		}
		box.Round(6, faded(face))
		s.Marks[n.Text], box = box.Rect, box.Inset(12, 6)
		for _, line := range lines {
			box.Row().Label(faded(ui.Ink), line)
		}
	}
}
