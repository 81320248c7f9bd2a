package tools

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/machines/session"
)

type runFreelyArgs struct {
	onArgs
	Op    string   `json:"op,omitempty" jsonschema:"run (default), pause or status"`
	Speed *float64 `json:"speed,omitempty" jsonschema:"default 1"`
	lookArgs
}

func runFreely(c *call, a runFreelyArgs) (stop session.Stop, err error) {
	op := cmp.Or(a.Op, "run")
	switch {
	case op != "run" && op != "pause" && op != "status":
		return stop, fmt.Errorf("there is no op %q: choose run, pause or status", excerpt(op))
	case a.Speed != nil && op != "run":
		return stop, errors.New(`speed goes only with op "run"`)
	case a.Speed != nil && *a.Speed == 0:
		return stop, errors.New(`speed must be more than 0: to stop the machine, give op "pause"`)
	}
	err = c.with(a.SessionID, func(m *pooled) (err error) {
		stop, err = c.operateFreeRun(m, op, a)
		return err
	})
	return stop, err
}

func (c *call) operateFreeRun(m *pooled, op string, a runFreelyArgs) (stop session.Stop, err error) {
	// The record is made once the machine has started, too late to refuse.
	err = m.runner.Do(c.ctx, func(s *session.Session) error {
		for _, watch := range a.Watch {
			if _, err := s.Eval(c.ctx, string(watch)); err != nil {
				return fmt.Errorf("watch %w", err)
			}
		}
		return a.check(s)
	})
	if err == nil && op == "run" {
		pool := c.machines // the run outlasts the call, and must not keep it
		pace := session.Pace{Frame: func(s *session.Session) { pool.ration(m, s) }}
		if a.Speed != nil {
			pace.Speed = *a.Speed
		}
		if err = m.runner.Start(c.ctx, pace); err == nil {
			m.loan.Paced(pace)
		}
	}
	if err != nil {
		return stop, err
	}
	report := m.runner.Status
	if op == "pause" {
		report = m.runner.Pause
	}
	stop, err = report(c.ctx, a.watches()...)
	stop.Untyped = excerpt(stop.Untyped)
	if err == nil && a.Screenshot {
		err = m.runner.Do(c.ctx, func(s *session.Session) error {
			_, err := screenshot(c, s, a.onArgs)
			return err
		})
	}
	return stop, err
}
