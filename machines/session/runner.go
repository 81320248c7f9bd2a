package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/vblank-emu/vblank/machines"
)

// A Runner lets goroutines take turns with a session, and between their turns can run
// its machine freely, in real time. It is safe for concurrent use.
//
// A free run ends at [Runner.Pause], a breakpoint, a halt or an exit. It also ends when
// a run within [Runner.Do] stops for one of those, or steps, or comes to the address,
// condition or new code that it waited for: the machine is then where the caller wants it.
// A [machines.Live] machine runs by itself, and is only watched.
type Runner struct {
	watcher atomic.Pointer[Watcher]

	turn chan struct{} // holds a token while anyone uses the fields below

	session *Session      // nil once closed
	stop    func()        // ends the free run; nil if there is none
	done    chan struct{} // closed when the last free run's goroutine has ended

	// What free runs have come to since the last status.
	ran      machines.Time
	seen     machines.Time // up to which a machine that runs by itself is counted
	warnings []string
	err      error
}

// Pace says how a machine runs freely.
type Pace struct {
	// Speed is emulated seconds to a real one. Zero means 1, and +Inf is as fast as it can.
	Speed float64
	// Frame, if set, is given the session after each frame, to show the picture or pass
	// on the controls. It has the turn, so it must not call the Runner.
	Frame func(*Session)
}

// An ending is how and when a session's last run ended.
type ending struct {
	machines.Stop
	hit *Hit
	at  machines.Time
}

// pauses reports whether a free run should not go on from here.
func (e ending) pauses() bool {
	return slices.Contains([]machines.Reason{
		machines.Breakpoint, machines.Halted, machines.Exit,
		machines.Stepped, machines.Address, machines.Condition, machines.NewCode, machines.HistoryStart,
	}, e.Reason)
}

var errClosed = errors.New("the machine has been closed")

// NewRunner takes over a session, which must from then on be used only within
// [Runner.Do]. The machine is paused.
func NewRunner(s *Session) *Runner {
	r := &Runner{turn: make(chan struct{}, 1), session: s, done: make(chan struct{})}
	close(r.done)
	return r
}

// Do gives f sole use of the session, between two frames of a free run. If ctx ends
// while it waits for its turn, it returns ctx's error.
func (r *Runner) Do(ctx context.Context, f func(*Session) error) error {
	select {
	case r.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-r.turn }()
	s := r.session
	if s == nil {
		return errClosed
	}
	defer func() {
		if s.ended.pauses() {
			r.end()
		}
	}()
	return f(s)
}

// Start makes the machine run freely, or changes the pace at which it does. The run
// outlasts ctx. A breakpoint or an exit that no record has told of yet keeps the machine
// paused, and [Runner.Status] tells of it.
func (r *Runner) Start(ctx context.Context, pace Pace) error {
	const slowest = 0.001
	if pace.Speed = cmp.Or(pace.Speed, 1); pace.Speed < slowest || math.IsNaN(pace.Speed) {
		return fmt.Errorf("the speed must be at least %v, not %v", slowest, pace.Speed)
	}
	return r.Do(ctx, func(s *Session) error {
		if r.end(); s.pending != nil || s.exit != nil {
			return nil
		}
		period := time.Duration(float64(time.Second) / s.info.FrameRate / pace.Speed)
		if live, err := ability[machines.Live](s, machines.CanLive); err == nil {
			if pace.Speed != 1 {
				return fmt.Errorf("model %s keeps its own pace (%w): leave the speed out", s.info.Model, errors.ErrUnsupported)
			}
			if err := live.SetRunning(ctx, true); err != nil {
				return err
			}
			period = livePeriod
		}
		<-r.done
		r.seen = s.Now()
		running, stop := context.WithCancel(context.Background())
		s.ended, r.stop, r.done = ending{}, stop, make(chan struct{})
		go r.run(running, pace, period, r.done)
		return nil
	})
}

// livePeriod is how often a machine that runs by itself is watched for a frame.
const livePeriod = 100 * time.Millisecond

// end ends any free run. Its goroutine then needs no turn to finish.
func (r *Runner) end() {
	if r.stop != nil {
		r.stop()
		r.stop = nil
	}
}

func (r *Runner) run(ctx context.Context, pace Pace, period time.Duration, done chan<- struct{}) {
	// More time than this, lost to a slow host or a long turn, is not made up for.
	const mostLag = 100 * time.Millisecond
	defer close(done)
	timer := time.NewTimer(period)
	defer timer.Stop()
	for due := time.Now().Add(period); ctx.Err() == nil; timer.Reset(time.Until(due)) {
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
		// Do fails only when the run has ended.
		_ = r.Do(ctx, func(s *Session) error {
			if ctx.Err() != nil {
				return nil
			}
			if err := r.frame(ctx, s, pace); err != nil {
				r.err = err
				r.end()
			}
			return nil
		})
		if due = due.Add(period); time.Since(due) > mostLag {
			due = time.Now()
		}
	}
}

// frame runs one frame, and leaves what happens with the session for its next record.
func (r *Runner) frame(ctx context.Context, s *Session, pace Pace) (err error) {
	defer func() { // no caller could recover on this goroutine
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	if !s.info.Can(machines.CanLive) {
		r.seen = s.Now()
	} else if !s.runsByItself() { // one of its operations has paused it
		r.end()
		return nil
	}
	one := &run{session: s, frames: 1, start: s.Now(), free: true}
	var watcher Watcher
	if w := r.watcher.Load(); w != nil {
		watcher = *w
	}
	stop, sound, err := one.watched(ctx, watcher)
	now := s.Now()
	r.ran, r.seen = machines.Time{Cycles: r.ran.Cycles + now.Cycles - r.seen.Cycles, Frames: r.ran.Frames + now.Frames - r.seen.Frames}, now
	if len(r.warnings) == 0 {
		r.warnings = one.warnings
	}
	if err != nil {
		return err
	}
	s.pending, s.ended = one.hit, ending{stop, one.hit, s.Now()}
	if pace.Frame != nil {
		pace.Frame(s)
	}
	if watcher != nil {
		watcher.Frame(s, sound)
	}
	return nil
}

// Status returns a record of what has happened since the last, with the values of any
// expressions. Its reason is [machines.Running], or why the machine stopped where it is,
// or [machines.Paused]. Its counts are of free running alone. If an error ended the free
// run, it returns that instead, once.
func (r *Runner) Status(ctx context.Context, watch ...string) (Stop, error) {
	return r.report(ctx, false, watch)
}

// Pause is [Runner.Status] after ending any free run.
func (r *Runner) Pause(ctx context.Context, watch ...string) (Stop, error) {
	return r.report(ctx, true, watch)
}

func (r *Runner) report(ctx context.Context, pause bool, watch []string) (stop Stop, err error) {
	err = r.Do(ctx, func(s *Session) error {
		look, err := s.plan(ctx, Until{Frames: 1, Watch: watch})
		if err != nil {
			return err
		}
		if pause {
			if err := r.halt(ctx, s); err != nil {
				return err
			}
		}
		if err, r.err = r.err, nil; err != nil {
			return fmt.Errorf("the free run ended: %w", err)
		}
		last, hit := r.standing(s)
		look.hit, s.guestError = hit, cmp.Or(s.guestError, last.Error)
		look.warnings = r.warnings
		if stop, err = look.record(context.WithoutCancel(ctx), last); err != nil {
			return err
		}
		stop.CyclesRun, stop.FramesRun = r.ran.Cycles, r.ran.Frames
		r.ran, r.warnings = machines.Time{}, nil
		return nil
	})
	return stop, err
}

func (r *Runner) halt(ctx context.Context, s *Session) error {
	r.end()
	if live, err := ability[machines.Live](s, machines.CanLive); err == nil {
		return live.SetRunning(ctx, false)
	}
	return nil
}

// standing returns why the machine is where it is.
func (r *Runner) standing(s *Session) (machines.Stop, *Hit) {
	switch {
	case s.exit != nil:
		return *s.exit, nil
	case s.pending != nil:
		return machines.Stop{Reason: machines.Breakpoint}, s.pending
	case r.stop != nil, s.runsByItself():
		return machines.Stop{Reason: machines.Running}, nil
	case s.ended.pauses() && s.ended.at == s.Now():
		return s.ended.Stop, s.ended.hit
	}
	return machines.Stop{Reason: machines.Paused}, nil
}

// Wait waits until the machine is not running freely.
func (r *Runner) Wait(ctx context.Context) error {
	for {
		var done <-chan struct{}
		err := r.Do(ctx, func(*Session) error {
			if r.stop != nil {
				done = r.done
			}
			return nil
		})
		if done == nil {
			return err
		}
		select {
		case <-done: // but that may only be a change of pace
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Close waits for its turn, ends any free run, and closes the session.
func (r *Runner) Close() error {
	return r.Do(context.Background(), func(s *Session) error {
		r.end()
		<-r.done
		r.session = nil
		return s.Close()
	})
}
