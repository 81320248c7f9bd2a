package desk

import (
	"context"
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func (c Run) do(ctx context.Context, s *seat) error {
	if c.On {
		return s.run(ctx)
	}
	if s.past != nil {
		s.past.resume = false
	}
	return s.pause(ctx)
}

func (c Warp) do(ctx context.Context, s *seat) error {
	if c.On == s.warp {
		return nil
	}
	if c.On && s.status.Info.Can(machines.CanLive) {
		return fmt.Errorf("model %s keeps its own pace, so it cannot warp", s.Model)
	}
	running, err := s.running(ctx)
	if err != nil {
		return err
	}
	if s.warp = c.On; running {
		return s.run(ctx)
	}
	return nil
}

func (Reset) do(ctx context.Context, s *seat) error {
	err := s.change(ctx, func(m *session.Session) error { return errors.Join(s.letGo(ctx, m), m.Reset(ctx)) })
	if err != nil {
		return err
	}
	return s.run(ctx)
}

func (c Take) do(ctx context.Context, s *seat) error {
	owed := s.owed
	switch s.owed = nil; {
	case !c.On:
		return s.handBack(ctx)
	case s.taken && owed == nil:
		return nil
	}
	if err := s.run(ctx); !errors.Is(err, errBusy) {
		return err
	}
	s.owed = c
	return nil
}

// stepSeconds bounds a step over or out of a routine that may never return.
const stepSeconds = 2

func (c Step) do(ctx context.Context, s *seat) error {
	if err := s.pause(ctx); err != nil {
		return err
	}
	s.dropPast()
	return s.change(ctx, func(m *session.Session) error {
		if c.Mode == "back" {
			back := session.Back{Steps: 1}
			if !m.Info().Can(machines.CanDebug) {
				back = session.Back{Frames: 1}
			}
			_, err := m.Rewind(ctx, back)
			return err
		}
		until := session.Until{Steps: 1, StepMode: session.StepMode(c.Mode), Timeout: stepSeconds}
		if c.Mode == "frame" {
			until = session.Until{Frames: 1}
		}
		if m.Stopped() { // the first run only tells of that
			if _, err := m.Run(ctx, until); err != nil {
				return err
			}
		}
		stop, err := m.Run(ctx, until)
		if stop.Reason == machines.Timeout {
			s.desk.tell(fmt.Sprintf("The routine had not returned after %d seconds", stepSeconds))
		}
		s.feed.press(ctx, m, int(stop.FramesRun))
		return err
	})
}
