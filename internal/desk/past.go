package desk

import (
	"context"
	"errors"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A past is a look at history. The machine waits, paused, in the present.
type past struct {
	resume bool // it was running
	frame  float64
	// rewound is when frame last went back, and zero unless it is rewinding.
	rewound time.Time

	present machines.Time
	spare   *session.Session // at the last of the stills; nil until there are some
	stills  []still          // a frame apart
	last    int64            // the frame that was asked for as the last still
}

type still struct {
	time    machines.Time
	picture *Picture
}

// rewindStills is how many pictures are made at once, as a machine only runs forwards.
const rewindStills = 18

func (p *past) index() int { return len(p.stills) - 1 - int(p.last-int64(p.frame)) }

func (p *past) shown() still { return p.stills[p.index()] }

func (s *seat) enterPast(ctx context.Context) error {
	if s.past != nil {
		return nil
	}
	p := new(past)
	err := s.glance(ctx, func(m *session.Session, stop session.Stop) error {
		if _, bytes := m.History(); bytes == 0 {
			return errors.New("this machine keeps no history to go back through")
		}
		p.resume = stop.Reason == machines.Running
		return nil
	})
	if err == nil {
		err = s.pause(ctx)
	}
	if err != nil {
		return err
	}
	return s.change(ctx, func(m *session.Session) error {
		s.past, p.present, p.frame = p, m.Now(), float64(m.Now().Frames)
		return nil
	})
}

func (s *seat) dropPast() {
	if s.past != nil && s.past.spare != nil {
		_ = s.past.spare.Close() // nothing of it is wanted
	}
	s.past = nil
}

// follow does what is due before each look: it gives keys, and makes the stills of the past.
func (s *seat) follow(ctx context.Context, m *session.Session, stop session.Stop) error {
	s.feed.press(ctx, m, 0)
	p := s.past
	if p == nil {
		return nil
	}
	if m.Now() != p.present || stop.Reason == machines.Running { // somebody else has moved it
		s.dropPast()
		return nil
	}
	before := 0
	if !p.rewound.IsZero() {
		const longest = 100 * time.Millisecond // so that a stall is not followed by a jump
		now := s.desk.now()
		p.frame -= min(now.Sub(p.rewound), longest).Seconds() * m.Info().FrameRate
		p.rewound, before = now, rewindStills
	}
	oldest, _ := m.History()
	p.frame = min(max(p.frame, float64(oldest.Frames)), float64(p.present.Frames))
	frame := int64(p.frame)
	if frame == p.last && p.spare != nil || before > 0 && p.index() >= 0 && p.index() < len(p.stills) {
		return nil
	}
	var stills []still
	spare, err := m.Past(ctx, frame, before, func(then *session.Session) {
		stills = append(stills, still{then.Now(), pictureOf(ctx, then)})
	})
	if s.dropPast(); err == nil {
		s.past, p.spare, p.stills, p.last = p, spare, stills, frame
	}
	return err
}

// arrive takes the machine to the frame that is shown.
func (s *seat) arrive(ctx context.Context) error {
	p := s.past
	s.dropPast()
	err := s.change(ctx, func(m *session.Session) error {
		frames := m.Now().Frames - int64(p.frame)
		if frames <= 0 {
			return nil
		}
		if _, err := m.Rewind(ctx, session.Back{Frames: frames}); err != nil {
			return err
		}
		return s.letGo(ctx, m)
	})
	if p.resume {
		err = errors.Join(err, s.run(ctx))
	}
	return err
}

func (c Seek) do(ctx context.Context, s *seat) error {
	if err := s.enterPast(ctx); err != nil {
		return err
	}
	if s.past.frame, s.past.rewound = float64(max(c.Frame, 0)), (time.Time{}); c.Done {
		return s.arrive(ctx)
	}
	return nil
}

func (c Rewind) do(ctx context.Context, s *seat) error {
	if !c.On {
		if s.past == nil || s.past.rewound.IsZero() {
			return nil
		}
		return s.arrive(ctx)
	}
	err := s.enterPast(ctx)
	if err == nil && s.past.rewound.IsZero() {
		s.past.rewound = s.desk.now()
	}
	return err
}
