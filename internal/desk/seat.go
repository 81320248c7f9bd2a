package desk

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A seat is a person's place at one machine.
type seat struct {
	Tab
	desk   *Desk
	runner *session.Runner
	lookers
	feed feed

	busy, taken bool
	lentPaused  bool    // the agent had it paused when it was taken
	owed        Command // a Take that has to wait for the end of an agent's call
	warp        bool
	program     string
	source      *source // nil unless the program is text in a file
	past        *past   // nil unless history is being shown

	// What the last view had.
	status   Status
	picture  *Picture
	pictured time.Time
	stale    bool // a command may have changed it
	warned   []string
	meter    meter
}

// patience is how long the window waits for a machine that an agent has.
const patience = 100 * time.Millisecond

var errBusy = errors.New("the agent's call has the machine: try again when it has ended")

// turn limits the wait for a server's machine.
func (s *seat) turn(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.desk.own != nil {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, patience)
}

// glance gives f the machine's turn, without taking the controls.
func (s *seat) glance(ctx context.Context, f func(*session.Session, session.Stop) error) error {
	waiting, cancel := s.turn(ctx)
	defer cancel()
	began := false
	err := s.runner.Glance(waiting, func(m *session.Session, stop session.Stop) error {
		began = true
		return f(m, stop)
	})
	if !began && errors.Is(err, context.DeadlineExceeded) {
		return errBusy
	}
	return err
}

// change gives a command the machine's turn. On a server's machine it takes the controls first.
func (s *seat) change(ctx context.Context, f func(*session.Session) error) error {
	s.take()
	return s.glance(ctx, func(m *session.Session, _ session.Stop) error { return f(m) })
}

func (s *seat) take() {
	if !s.taken {
		s.taken, s.lentPaused = true, s.status.Reason != machines.Running
		s.desk.machines.Take(s.ID, true)
	}
}

// handBack leaves the machine with nothing held, and paused if the agent had it so.
func (s *seat) handBack(ctx context.Context) error {
	if !s.taken || s.desk.own != nil {
		return nil
	}
	s.dropPast()
	err := s.release(ctx)
	if errors.Is(err, errBusy) {
		s.owed = Take{}
		return nil
	}
	if s.lentPaused && err == nil {
		err = s.pause(ctx)
	} else if err == nil {
		err = Warp{}.do(ctx, s)
	}
	s.taken, s.warp, s.source = false, false, nil
	s.desk.machines.Take(s.ID, false)
	return err
}

// leave is for when the window or the machine has gone, so there is nobody to tell of errors.
func (s *seat) leave() {
	if _ = s.handBack(context.Background()); s.taken && s.desk.own == nil {
		s.desk.machines.Take(s.ID, false)
	}
	s.dropPast()
	s.runner.Watch(nil)
}

// run runs the machine freely from the present, past whatever stopped it.
func (s *seat) run(ctx context.Context) error {
	s.dropPast()
	stopped := false
	if err := s.change(ctx, func(m *session.Session) error { stopped = m.Stopped(); return nil }); err != nil {
		return err
	}
	if stopped {
		if _, err := s.runner.Status(ctx); err != nil {
			return err
		}
	}
	var pace session.Pace
	if s.warp {
		pace.Speed = math.Inf(1)
	}
	return s.runner.Start(ctx, pace)
}

func (s *seat) pause(ctx context.Context) error {
	if err := s.change(ctx, func(*session.Session) error { return nil }); err != nil {
		return err
	}
	return s.runner.Suspend(ctx)
}

func (s *seat) running(ctx context.Context) (is bool, err error) {
	err = s.glance(ctx, func(_ *session.Session, stop session.Stop) error {
		is = stop.Reason == machines.Running
		return nil
	})
	return is, err
}
