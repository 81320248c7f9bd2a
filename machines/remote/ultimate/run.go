package ultimate

import (
	"cmp"
	"context"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/rest"
)

type realTime struct{}

func (realTime) Now() time.Time { return time.Now() }

func (realTime) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

func (m *Machine) frames(n int64) time.Duration {
	const longest = 1 << 32 // frames, which is years and still fits
	return time.Duration(float64(min(n, longest)) / m.Info().FrameRate * float64(time.Second))
}

func (m *Machine) command(ctx context.Context, name string) error {
	return m.client.Do(ctx, rest.Put("machine", name), nil)
}

// SetRunning implements [machines.Live]. A pause holds the CPU alone: timers, picture and
// sound go on.
func (m *Machine) SetRunning(ctx context.Context, on bool) error {
	name := "pause"
	if on {
		name = "resume"
	}
	err := m.command(ctx, name)
	if err == nil {
		m.paused = !on
		m.recording.mute(m.paused)
	}
	return err
}

// Running implements [machines.Live]. The device does not tell of a pause that someone
// else began.
func (m *Machine) Running() bool { return !m.paused }

// awake does something with the machine running, and then pauses it if it was paused.
func (m *Machine) awake(ctx context.Context, do func() error) error {
	if !m.paused {
		return do()
	}
	if err := m.SetRunning(ctx, true); err != nil {
		return err
	}
	err := do()
	tidy, cancel := tidying(ctx)
	defer cancel()
	return cmp.Or(err, m.SetRunning(tidy, false))
}

// tidying returns a context that outlasts ctx by just enough to put the device in order.
func tidying(ctx context.Context) (context.Context, context.CancelFunc) {
	const grace = 80 * time.Millisecond
	tidy, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return tidy, func() { stop(); cancel() }
}

// Run implements [machines.Machine]. Frames are so much real time.
func (m *Machine) Run(ctx context.Context, limit machines.Limit) (machines.Stop, error) {
	if limit.Cycles != 0 || len(limit.Addresses) > 0 || limit.Observe != nil {
		return machines.Stop{}, unsupported("an Ultimate cannot count cycles or stop at an instruction: use model c64")
	}
	if err := m.ready(ctx); err != nil {
		return machines.Stop{}, err
	}
	var reason machines.Reason
	err := m.awake(ctx, func() (err error) {
		reason, err = m.watch(ctx, limit)
		return err
	})
	stop := m.watcher.Stop(reason)
	stop.Warnings, m.warnings = append(stop.Warnings, m.warnings...), nil
	return stop, err
}

// watch looks often at first and while typing, and less often as a run goes on.
func (m *Machine) watch(ctx context.Context, limit machines.Limit) (machines.Reason, error) {
	clock := m.options.Clock
	end := clock.Now().Add(m.frames(limit.Frames))
	for step := m.frames(1); ; step = min(2*step, m.options.Poll) {
		waits, err := m.watcher.Poll(ctx)
		if err == nil {
			err = m.driveSticks(ctx)
		}
		left := end.Sub(clock.Now())
		switch {
		case err != nil:
			return "", err
		case limit.Idle && waits != "" && clock.Now().After(m.input.noticed):
			return waits, nil
		case limit.Frames == 0:
			left = step
		case left <= 0:
			return machines.Frames, nil
		}
		if m.Untyped() != "" || m.input.driven != [2]machines.Stick{} {
			step = m.frames(1)
		}
		if err := clock.Sleep(ctx, min(step, left)); err != nil {
			return "", err
		}
	}
}

// Reset implements [machines.Machine]. It is the reset button, so most of memory stays.
func (m *Machine) Reset(ctx context.Context) error { return m.reset(ctx, "reset") }

// reset takes the command "reset" or "reboot".
func (m *Machine) reset(ctx context.Context, command string) error {
	if err := m.watcher.Resetting(ctx); err != nil {
		return err
	}
	return m.restart(ctx, rest.Put("machine", command))
}

// restart sends a request that resets the C64.
func (m *Machine) restart(ctx context.Context, r rest.Request) error {
	if err := m.ready(ctx); err != nil {
		return err
	}
	if r.Route == "machine" {
		// A reset leaves the foot of the stack, where a tune's mark would say that it still plays.
		if err := m.client.Write(ctx, 0x0120, make([]byte, 0x20)); err != nil {
			return err
		}
	}
	return m.awake(ctx, func() error {
		if err := m.client.Do(ctx, r, nil); err != nil {
			return err
		}
		clear(m.written)
		m.module = r.Command == "modplay"
		if m.input = (input{}); r.Command != "reset" {
			m.takenOver = r.Command == "run_crt" || r.Command == "sidplay" || r.Command == "modplay"
		}
		if r.Route == "runners" { // which answer when the program is in, so its memory must be left be
			m.watcher.Forget()
		}
		return nil
	})
}

// A bus is the machine as package c64os sees it.
type bus struct{ m *Machine }

func (b bus) Peek(ctx context.Context, address uint16, buf []byte) error {
	if b.m.written.recall(uint32(address), buf) { // it may be a screen under a ROM
		_, err := b.m.ReadMemory(ctx, "ram", uint32(address), buf)
		return err
	}
	return b.m.client.Read(ctx, uint32(address), buf)
}

func (b bus) Poke(ctx context.Context, address uint16, data []byte) error {
	return b.m.write(ctx, uint32(address), data)
}

func (b bus) Reset(ctx context.Context) error {
	if b.m.takenOver {
		return b.m.restart(ctx, rest.Put("machine", "reboot"))
	}
	return b.m.restart(ctx, rest.Put("machine", "reset"))
}

func (b bus) Advance(ctx context.Context, frames int) error {
	return b.m.awake(ctx, func() error { return b.m.options.Clock.Sleep(ctx, b.m.frames(int64(frames))) })
}
