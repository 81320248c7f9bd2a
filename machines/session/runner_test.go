package session_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// These tests run on synctest's clock, which also fails them if a goroutine is left.

// ticking prints a letter and then counts for ever, on a C64.
const ticking = `
start   lda #65
        jsr $ffd2
loop    inc count
        bne loop
        inc count+1
        bne loop
wrapped jmp loop
count   !word 0
`

type freeRig struct {
	*session.Runner
	t *testing.T
}

func runningFreely(t *testing.T, model, source string, test func(t *testing.T, r freeRig)) {
	synctest.Test(t, func(t *testing.T) {
		r := freeRig{session.NewRunner(start(t, model, source)), t}
		defer r.Close()
		check(t, r.Start(t.Context(), session.Pace{}))
		test(t, r)
	})
}

func (r freeRig) do(f func(*session.Session)) {
	r.t.Helper()
	check(r.t, r.Do(r.t.Context(), func(s *session.Session) error { f(s); return nil }))
}

// after lets time pass, and checks the status.
func (r freeRig) after(d time.Duration, reason machines.Reason) session.Stop {
	r.t.Helper()
	time.Sleep(d)
	synctest.Wait()
	stop, err := r.Status(r.t.Context())
	if err != nil || stop.Reason != reason {
		r.t.Fatalf("the status is %+v, %v; want %s", stop, err, reason)
	}
	return stop
}

func TestAFreeRunKeepsRealTime(t *testing.T) {
	runningFreely(t, "c64", ticking, func(t *testing.T, r freeRig) {
		if stop := r.after(time.Second, machines.Running); stop.FramesRun != 50 || stop.Output != "A" {
			t.Errorf("a second gave %d frames and %q", stop.FramesRun, stop.Output)
		}
		shown := 0
		check(t, r.Start(t.Context(), session.Pace{Speed: 4, Frame: func(*session.Session) { shown++ }}))
		if stop := r.after(100*time.Millisecond, machines.Running); stop.FramesRun != 20 || shown != 20 || stop.Output != "" {
			t.Errorf("a tenth at four times the speed gave %d frames, %d shown, and %q", stop.FramesRun, shown, stop.Output)
		}
		r.do(func(*session.Session) { time.Sleep(time.Minute) })
		if stop := r.after(0, machines.Running); stop.FramesRun != 2 {
			t.Errorf("after a long turn it ran %d frames at once", stop.FramesRun)
		}
		paused, err := r.Pause(t.Context(), "frames")
		check(t, err)
		if stop := r.after(time.Hour, machines.Paused); stop.ElapsedCycles != paused.ElapsedCycles || paused.Watch["frames"] != stop.FrameCount {
			t.Errorf("paused at %+v, it is now at %+v", paused, stop)
		}
	})
}

func TestAFreeRunIsAnOrdinaryRun(t *testing.T) {
	runningFreely(t, "c64", ticking, func(t *testing.T, r freeRig) {
		var twin *session.Session
		var began string
		r.do(func(s *session.Session) {
			check(t, s.KeepHistory(session.DefaultHistory))
			began, _ = s.StateHash()
			twin, _ = s.Fork()
		})
		defer twin.Close()
		stop := r.after(time.Second, machines.Running)
		runOK(t, twin, session.Until{Frames: stop.FramesRun})
		r.do(func(s *session.Session) {
			got, _ := s.StateHash()
			if want, _ := twin.StateHash(); got != want {
				t.Errorf("the hash is %s, and after one run %s", got, want)
			}
			_, err := s.Rewind(t.Context(), session.Back{Cycles: stop.CyclesRun})
			if got, _ = s.StateHash(); got != began || err != nil {
				t.Errorf("going back gave %s, %v; want %s", got, err, began)
			}
		})
		r.after(0, machines.Running)
	})
}

func TestABreakpointEndsAFreeRun(t *testing.T) {
	runningFreely(t, "c64", ticking, func(t *testing.T, r freeRig) {
		r.do(func(s *session.Session) { setBreakpoint(t, s, "wrapped", session.Breakpoint{Temporary: true}) })
		check(t, r.Wait(t.Context()))
		check(t, r.Start(t.Context(), session.Pace{})) // nobody has been told yet
		first := r.after(time.Second, machines.Breakpoint)
		if first.Output != "A" || first.Breakpoint.Symbol != "wrapped" || first.Registers["pc"] != first.Breakpoint.PC {
			t.Errorf("the first look is %+v", first)
		}
		if again := r.after(time.Second, machines.Breakpoint); again.Output != "" || again.CyclesRun != 0 || again.Breakpoint == nil {
			t.Errorf("the second look is %+v", again)
		}
		check(t, r.Start(t.Context(), session.Pace{}))
		r.after(time.Second, machines.Running)
	})
}

func TestTheNextRunTellsWhatEndedAFreeRun(t *testing.T) {
	runningFreely(t, "c64", ticking, func(t *testing.T, r freeRig) {
		r.do(func(s *session.Session) { setBreakpoint(t, s, "loop", session.Breakpoint{}) })
		check(t, r.Wait(t.Context()))
		r.do(func(s *session.Session) {
			if stop := run(t, s, session.Until{Frames: 1}, machines.Breakpoint); stop.CyclesRun != 0 || stop.Output != "A" {
				t.Errorf("got %+v", stop)
			}
		})

		// A call is not taken for the run that the breakpoint ended.
		check(t, r.Start(t.Context(), session.Pace{}))
		check(t, r.Wait(t.Context()))
		r.do(func(s *session.Session) {
			if stop, err := s.Call(t.Context(), 0xFFE4, nil, session.Until{}); stop.Reason != machines.Returned || len(stop.Warnings) != 1 {
				t.Errorf("the call gave %+v, %v", stop, err)
			}
		})
	})
}

func TestTheGuestEndsAFreeRun(t *testing.T) {
	runningFreely(t, "c64", " lda #7\n sta $d7ff\n jmp *", func(t *testing.T, r freeRig) {
		for range 2 {
			if stop := r.after(time.Second, machines.Exit); *stop.ExitCode != 7 {
				t.Errorf("the exit code is %d", *stop.ExitCode)
			}
		}
	})
	runningFreely(t, "6502", " nop\n !byte 2", func(t *testing.T, r freeRig) {
		for range 2 {
			if stop := r.after(time.Second, machines.Halted); stop.Error == nil {
				t.Errorf("no error in %+v", stop)
			}
		}
	})
}

func TestRunsWithinAFreeRun(t *testing.T) {
	runningFreely(t, "6502", "loop inx\n jmp loop", func(t *testing.T, r freeRig) {
		r.do(func(s *session.Session) { runOK(t, s, session.Until{Frames: 3}) })
		r.after(0, machines.Running)
		r.do(func(s *session.Session) { runOK(t, s, session.Until{Steps: 1}) })
		if stop := r.after(time.Second, machines.Stepped); stop.FrameCount != 3 {
			t.Errorf("it ran on to frame %d after a step", stop.FrameCount)
		}
		r.do(func(s *session.Session) { runOK(t, s, session.Until{Frames: 1}) })
		r.after(0, machines.Paused)
	})
}

func TestRunnerRefusals(t *testing.T) {
	runningFreely(t, "6502", "loop inx\n jmp loop", func(t *testing.T, r freeRig) {
		for _, speed := range []float64{-1, 1e-9, math.NaN()} {
			if err := r.Start(t.Context(), session.Pace{Speed: speed}); err == nil {
				t.Errorf("the speed %v was taken", speed)
			}
		}
		if _, err := r.Pause(t.Context(), "nonsense"); err == nil {
			t.Error("a bad watch was taken")
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := r.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Wait: %v", err)
		}

		check(t, r.Start(t.Context(), session.Pace{Frame: func(*session.Session) { panic("boom") }}))
		check(t, r.Wait(t.Context()))
		if _, err := r.Status(t.Context()); err == nil || !strings.Contains(err.Error(), "boom") {
			t.Errorf("after a panic: %v", err)
		}
		r.after(0, machines.Paused)

		check(t, r.Close())
		if err := r.Start(t.Context(), session.Pace{}); err == nil {
			t.Error("a closed machine started")
		}
	})
}

func TestManyGoroutinesShareARunner(t *testing.T) {
	r := session.NewRunner(start(t, "6502", "loop inx\n jmp loop"))
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			for range 10 {
				err := r.Start(t.Context(), session.Pace{Speed: math.Inf(1)})
				err = errors.Join(err, r.Do(t.Context(), func(s *session.Session) error {
					data, err := s.Read(t.Context(), 2, 1)
					return errors.Join(err, s.Write(t.Context(), 2, data[0]+1))
				}))
				if _, pauseErr := r.Pause(t.Context()); err != nil || pauseErr != nil {
					t.Error(err, pauseErr)
				}
			}
		})
	}
	all.Wait()
	if stop, err := r.Status(t.Context(), "peek(2)"); stop.Watch["peek(2)"] != 40 || err != nil {
		t.Errorf("got %+v, %v", stop, err)
	}
	check(t, r.Close())
}
