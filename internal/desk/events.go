package desk

import (
	"context"
	"image"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// Events are those of a frame.
type Events struct {
	Frame  int64
	Layout machines.Layout
	Size   image.Point // of the picture
	List   []session.Event
	// Counts has how many there were of each kind. List has only the first few thousand of each.
	Counts  map[session.EventKind]int
	Problem string // why there are none
}

type eventsLooker struct {
	last     *Events
	at, seen machines.Time // of the last replay, and of the last look
	due      time.Time
}

// look replays a frame as soon as the machine stands still, and for a thirtieth of the time while it runs.
func (l *eventsLooker) look(ctx context.Context, s *session.Session) *Events {
	const mostEvents, thrift = 8192, 30
	now, began := s.Now(), time.Now()
	moving := now != l.seen
	l.seen = now
	if l.last != nil && (now == l.at || moving && began.Before(l.due)) {
		return l.last
	}
	t, err := s.Timeline(ctx, 0)
	if err != nil {
		l.last = &Events{Problem: err.Error()}
	} else {
		l.last = &Events{Frame: t.Frame.Number, Layout: t.Layout, Size: t.Frame.Bounds().Size(), Counts: map[session.EventKind]int{}}
		for _, e := range t.Events {
			if l.last.Counts[e.Kind]++; l.last.Counts[e.Kind] <= mostEvents {
				l.last.List = append(l.last.List, e)
			}
		}
	}
	if ctx.Err() == nil {
		l.at = now
	}
	l.due = began.Add(max(thrift*time.Since(began), time.Second/4))
	return l.last
}
