package session

import (
	"context"
	"errors"
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

// Past returns a spare session at the start of a frame of history, or the nearest that there
// is. It is for looking at, and the caller closes it. This session does not change.
// On the way, each is shown the spare at that frame and so many before it, oldest first.
func (s *Session) Past(ctx context.Context, frame int64, before int, each func(*Session)) (*Session, error) {
	const drawing = 2 // frames that it takes to have a whole picture
	p, err := s.newFramePlayer()
	if err != nil {
		return nil, err
	}
	chapters := p.past.chapters
	frame = max(min(frame, s.Now().Frames), chapters[0].began.Frames)
	first := max(frame-int64(max(before, 0)), chapters[0].began.Frames)
	i := len(chapters) - 1
	for i > 0 && (chapters[i].began.Frames > first || !chapters[i].leap && chapters[i].began.Frames > first-drawing) {
		i--
	}
	err = p.open(i)
	for f := first - drawing; f <= frame && err == nil; f++ {
		if f > p.Now().Frames {
			err = p.playTo(ctx, p.present, machines.Limit{Frames: f, EveryFrame: f > first-drawing})
		}
		if err == nil && f >= first && each != nil {
			each(p.Session)
		}
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	for _, b := range s.breakpoints { // to be listed, not armed
		if own, err := p.compile(b.Breakpoint); err == nil {
			p.breakpoints = append(p.breakpoints, own)
		}
	}
	p.history = p.past.upTo(p.cursor, p.moment().Cycles)
	return p.Session, nil
}

// upTo copies the last few chapters before a cursor.
func (h *history) upTo(at cursor, now int64) *history {
	const few = 3
	part := &history{budget: h.budget}
	for _, c := range h.chapters[max(at.chapter+1-few, 0) : at.chapter+1] {
		own := *c
		own.inputs, own.runs = slices.Clone(c.inputs), slices.Clone(c.runs)
		part.chapters, part.size = append(part.chapters, &own), part.size+c.size
	}
	part.cut(cursor{len(part.chapters) - 1, at.input}, now)
	return part
}
