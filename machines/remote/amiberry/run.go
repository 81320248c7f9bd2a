package amiberry

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// A motion has the two ways in which Amiberry stands still.
type motion struct {
	paused  bool
	stopped bool // in the debugger
	reason  string
}

func (s motion) running() bool { return !s.paused && !s.stopped }

func (m *Machine) motion(ctx context.Context) (s motion, err error) {
	replies, err := m.askAll(ctx, ipc.Command("GET_STATUS"), ipc.Command("DEBUG_STATUS"))
	if _, refused := errors.AsType[*ipc.Refusal](err); refused && len(replies) == 1 { // a build without the debugger
		replies, err = append(replies, nil), nil
	}
	if err != nil {
		return s, err
	}
	s = motion{replies[0].Flag("Paused"), replies[1].Flag("stopped"), replies[1].Get("reason")}
	m.running, m.unreported = s.running(), s.stopped && (m.running || m.unreported)
	return s, nil
}

func (m *Machine) resume(ctx context.Context, from motion) (err error) {
	if from.stopped {
		err = m.leaveDebugger(ctx)
	}
	if from.paused && err == nil {
		err = m.tell(ctx, "RESUME")
	}
	m.running, m.unreported = err == nil, false
	return err
}

// SetRunning implements [machines.Live].
func (m *Machine) SetRunning(ctx context.Context, on bool) error {
	now, err := m.motion(ctx)
	switch {
	case err != nil || now.running() == on:
		return err
	case on:
		return m.resume(ctx, now)
	}
	err = m.tell(ctx, "PAUSE")
	m.running = err != nil
	return err
}

// Running implements [machines.Live]. It is as Amiberry was last seen.
func (m *Machine) Running() bool { return m.running }

// while does something with the emulation running or still, and then puts that back.
func (m *Machine) while(ctx context.Context, running bool, do func() error) error {
	found, err := m.motion(ctx)
	if err != nil || found.running() == running {
		return errOr(err, do)
	}
	err = errOr(m.SetRunning(ctx, running), do)
	if !m.connected {
		return err
	}
	return cmp.Or(err, tidy(ctx, func(ctx context.Context) error { return m.SetRunning(ctx, !running) }))
}

func errOr(err error, do func() error) error {
	if err != nil {
		return err
	}
	return do()
}

// settle lets the emulation run for long enough to take up a change that was queued.
func (m *Machine) settle(ctx context.Context, command string, arguments ...any) error {
	const frames = 5
	return m.while(ctx, true, func() error {
		if err := m.tell(ctx, command, arguments...); err != nil {
			return err
		}
		m.connected = false // the hardware may be another now
		return errors.Join(m.wait(ctx, frames), tidy(ctx, m.Connect))
	})
}

// Reset implements [machines.Machine]. Amiberry resets only as it runs, so even a paused
// machine is some frames past its first instruction.
func (m *Machine) Reset(ctx context.Context) error {
	return errOr(m.letGo(ctx), func() error { return m.settle(ctx, "RESET", "HARD") })
}

// Run implements [machines.Machine]. A machine that was running is left so, unless it stops
// in the debugger. One that was not is paused again.
func (m *Machine) Run(ctx context.Context, limit machines.Limit) (stop machines.Stop, err error) {
	switch {
	case limit.Cycles != 0:
		return stop, unsupported("Amiberry counts no cycles")
	case limit.Idle:
		return stop, unsupported("Amiberry cannot tell when the guest is at a prompt")
	}
	if err := m.Connect(ctx); err != nil {
		return stop, err
	}
	length := time.Duration(math.MaxInt64)
	if frames := float64(min(limit.Frames, math.MaxInt32)); frames > 0 {
		length = time.Duration(frames * 50 / m.Info().FrameRate * float64(m.tick))
	}
	if limit.EveryStep && limit.Observe != nil {
		return m.runInSteps(ctx, limit, length)
	}
	found, err := m.motion(ctx)
	if err != nil {
		return stop, err
	}
	unreported := m.unreported
	defer func() {
		if !m.connected {
			return
		}
		err = cmp.Or(err, tidy(ctx, func(ctx context.Context) error {
			var err error
			if !found.running() && !unreported {
				err = m.SetRunning(ctx, false)
			}
			return errors.Join(err, m.arm(ctx, m.debugger.watches, nil))
		}))
	}()
	if err := m.arm(ctx, m.debugger.watches, limit.Addresses); err != nil {
		return stop, err
	}
	if !unreported {
		if err := m.resume(ctx, found); err != nil {
			return stop, err
		}
	}
	return m.follow(ctx, limit, time.Now().Add(length))
}

// follow types, and looks once a frame for a stop, until the time is up.
func (m *Machine) follow(ctx context.Context, limit machines.Limit, end time.Time) (machines.Stop, error) {
	for {
		var err error
		if m.input.untyped != "" && m.running {
			err = m.typeNext(ctx)
		} else if m.running {
			err = sleep(ctx, min(m.tick, time.Until(end)))
		}
		if err != nil {
			return machines.Stop{}, err
		}
		now, err := m.motion(ctx)
		if err != nil {
			return machines.Stop{}, err
		}
		switch {
		case now.stopped:
			m.unreported = false
			reason, err := m.explainStop(ctx, limit, now.reason)
			if reason != "" || err != nil {
				return machines.Stop{Reason: reason}, err
			}
			if err := m.resume(ctx, now); err != nil {
				return machines.Stop{}, err
			}
		case now.paused: // at Amiberry's own window
			return machines.Stop{Reason: machines.Paused}, nil
		}
		if !time.Now().Before(end) {
			return machines.Stop{Reason: machines.Frames}, nil
		}
	}
}

var controlOps = ops.Table[*Machine]{
	ops.Changes("pause", func(m *Machine, c *ops.Call, _ ops.None) (ops.Done, error) {
		return ops.Done{}, m.SetRunning(c, false)
	}, "Pause the emulation."),
	ops.Changes("resume", func(m *Machine, c *ops.Call, _ ops.None) (ops.Done, error) {
		return ops.Done{}, m.SetRunning(c, true)
	}, "Let it run, from a pause or the debugger."),
	ops.Changes("reset", (*Machine).resetOp, "Reset the Amiga."),
	ops.Changes("frame_advance", (*Machine).frameAdvance, "Run a paused machine for about so many frames."),
}

type resetArguments struct {
	Kind string `json:"kind,omitempty" help:"soft (the default), hard or keyboard"`
}

func (m *Machine) resetOp(c *ops.Call, a resetArguments) (ops.Done, error) {
	kinds := []string{"SOFT", "HARD", "KEYBOARD"}
	i, err := choose("kind", cmp.Or(a.Kind, "soft"), kinds)
	return ops.Done{}, errOr(err, func() error { return m.settle(c, "RESET", kinds[i]) })
}

type advanceArguments struct {
	Frames int  `json:"frames,omitempty" help:"1 to 100"`
	Native bool `json:"native,omitempty" help:"use Amiberry's own command, which in the known builds advances nothing"`
}

type stopResult struct {
	Reason machines.Reason `json:"reason"`
}

func (m *Machine) frameAdvance(c *ops.Call, a advanceArguments) (stopResult, error) {
	a.Frames = cmp.Or(a.Frames, 1)
	if err := errOr(within("frames", a.Frames, 1, 100), func() error { return m.SetRunning(c, false) }); err != nil {
		return stopResult{}, err
	}
	if a.Native {
		return stopResult{machines.Paused}, m.tell(c, "FRAME_ADVANCE", a.Frames)
	}
	stop, err := m.Run(c, machines.Limit{Frames: int64(a.Frames)})
	return stopResult{stop.Reason}, err
}
