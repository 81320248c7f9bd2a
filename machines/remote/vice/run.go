package vice

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

const (
	longestLeg = 6000 // instructions, which is about a frame
	// An instruction takes up to 8 cycles, and the VIC-II up to 62 at once and two fifths
	// in the long run.
	slowestInstruction, longestStall = 14, 64
)

// A run is one call of Run.
type run struct {
	machines.Limit
	cycles, frames int64 // the counts at which it ends
}

func (m *Machine) plan(limit machines.Limit) run {
	const never = math.MaxInt64 / 4
	r := run{limit, never, never}
	if limit.Cycles > 0 {
		r.cycles = m.clock.Cycles + min(limit.Cycles, never)
	}
	if limit.Frames > 0 {
		r.frames = m.clock.Frames + min(limit.Frames, never)
	}
	return r
}

// Run implements [machines.Machine]. One of VICE's own checkpoints ends it with the reason
// [machines.Breakpoint].
func (m *Machine) Run(ctx context.Context, limit machines.Limit) (stop machines.Stop, err error) {
	if err := spaces.Reach('$', 0xFFFF, limit.Addresses...); err != nil {
		return stop, err
	}
	err = m.do(ctx, func() (err error) {
		if limit.Cycles > 0 && !m.hasHistory {
			return lacks("counting cycles needs the CPU history of VICE 3.10, and this is " + m.version)
		}
		stop, err = m.runAndReport(ctx, limit)
		return err
	})
	return stop, err
}

func (m *Machine) runAndReport(ctx context.Context, limit machines.Limit) (machines.Stop, error) {
	reason, err := m.run(ctx, m.plan(limit))
	stop := m.watcher.Stop(reason)
	if !m.live {
		stop = m.console.report(reason)
	}
	switch reason {
	case machines.Halted:
		stop.Error = crash("a JAM opcode", m.cpu.pc)
	case machines.Exit:
		stop.ExitCode, m.news.exitCode, m.exited = *m.news.exitCode, nil, true
	case machines.Breakpoint:
		stop.Warnings = []string{fmt.Sprintf("VICE's checkpoint %d stopped the machine", m.news.checkpoint)}
		m.news.checkpoint = 0
	case machines.Address, machines.Observed:
	default:
		return stop, err
	}
	return stop, m.setLive(ctx, false)
}

func (m *Machine) run(ctx context.Context, r run) (machines.Reason, error) {
	if err := m.copyWatched(ctx); err != nil {
		return "", err
	}
	for m.arrived = false; ; {
		if reason, err := m.verdict(ctx, r); reason != "" || err != nil {
			return reason, err
		}
		if err := ctx.Err(); err != nil {
			return "", err
		}
		if err := m.runLeg(ctx, r); err != nil {
			return "", err
		}
	}
}

// verdict says why the run is over, or returns "".
func (m *Machine) verdict(ctx context.Context, r run) (machines.Reason, error) {
	steps, observed := m.news.steps, false
	m.news.steps = nil
	for i := range steps {
		observed = r.Observe != nil && r.Observe(&steps[i]) || observed
	}
	switch {
	case m.news.exitCode != nil:
		return machines.Exit, nil
	case observed:
		return machines.Observed, nil
	case m.news.checkpoint != 0:
		return machines.Breakpoint, nil
	case m.arrived && slices.Contains(r.Addresses, uint32(m.cpu.pc)):
		return machines.Address, nil
	case m.jammed:
		return machines.Halted, nil
	}
	var waits machines.Reason
	var err error
	if m.live || m.Untyped() != "" {
		waits, err = m.watcher.Poll(ctx)
	} else if r.Idle {
		waits, err = m.waiting(ctx)
	}
	switch {
	case err != nil:
		return "", err
	case r.Idle && waits != "":
		return waits, nil
	case m.clock.Frames >= r.frames:
		return machines.Frames, nil
	case m.clock.Cycles >= r.cycles:
		return machines.Cycles, nil
	}
	return "", nil
}

// runLeg runs as far as is sure not to pass the run's end.
func (m *Machine) runLeg(ctx context.Context, r run) error {
	marks, frame := m.watchMarks(), m.video.frameCycles()
	for _, a := range r.Addresses {
		marks = append(marks, markAt(uint16(a)))
	}
	// Without a history, only a single step tells which instruction made an access.
	single := r.EveryStep || !m.hasHistory && m.shadow.watchesData
	if m.live && !single {
		return m.watchLeg(ctx, marks, time.Duration(min(r.frames-m.clock.Frames, 5)*frame)*time.Second/time.Duration(m.video.clockRate))
	}
	if !m.live {
		marks = append(marks, landmarks()...)
		if r.Idle && m.Untyped() == "" {
			marks = append(marks, markAt(c64os.Commodore.WaitKey))
		}
	}
	room := r.cycles - m.clock.Cycles
	if left := r.frames - m.clock.Frames; left == 1 && m.clock.place >= int64(m.video.lineCycles) && !single {
		frameEnd := anywhere
		frameEnd.condition = fmt.Sprintf("RL == $%x", m.video.firstLine)
		marks = append(marks, frameEnd)
	} else {
		room = min(room, min(left, 100)*frame-m.clock.place)
	}
	if !m.hasHistory {
		room = min(room, frame) // the beam alone cannot count more
	}
	count := min(max((room-longestStall)/slowestInstruction, 1), longestLeg)
	if single || m.hasHistory && !m.clock.following && !m.jammed {
		count = 1
	}
	if err := m.arm(ctx, marks); err != nil {
		return err
	}
	return m.step(ctx, int(count), r.EveryStep)
}

// watchLeg lets the machine run at its own pace for a while.
func (m *Machine) watchLeg(ctx context.Context, marks []mark, while time.Duration) error {
	if err := m.arm(ctx, marks); err != nil {
		return err
	}
	if err := m.letGo(ctx); err != nil || m.leg == nil {
		return err
	}
	// VICE looks at the socket only as a frame ends, which makes up the rest.
	if _, err := m.conn.Wait(ctx, while-10*time.Millisecond); err != nil {
		return err
	}
	return m.catchUp(ctx)
}

// advance runs for the adapter's own ends, where no watch, checkpoint or halt matters.
func (m *Machine) advance(ctx context.Context, frames int64) error {
	live, quiet := m.live, m.quiet
	m.live, m.quiet = false, true
	defer func() { m.live, m.quiet = live, quiet }()
	for r := m.plan(machines.Limit{Frames: frames}); m.clock.Frames < r.frames; m.news = (news{}) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := m.runLeg(ctx, r); err != nil || m.jammed && !m.arrived {
			return err
		}
	}
	return nil
}

// SetRunning implements [machines.Live]. While the machine runs by itself, what it prints is
// read from the screen.
func (m *Machine) SetRunning(ctx context.Context, on bool) error {
	return m.do(ctx, func() error { return m.setLive(ctx, on) })
}

// Running implements [machines.Live].
func (m *Machine) Running() bool { return m.live }

func (m *Machine) setLive(ctx context.Context, on bool) error {
	if m.live == on {
		return nil
	}
	if m.live = on; on {
		if _, err := m.watcher.Poll(ctx); err != nil {
			return err
		}
		m.watcher.Stop("") // what is on the screen has been reported
	} else {
		m.console.Muted = false
	}
	return m.setPace(ctx)
}

// setPace lets a launched VICE that nobody watches or hears run as fast as it can. Unlike
// warp, this can be undone.
func (m *Machine) setPace(ctx context.Context) error {
	switch {
	case !m.hurries:
		return nil
	case m.live || m.recording != nil:
		return m.conn.SetResource(ctx, "Speed", "100")
	}
	return m.conn.SetResource(ctx, "Speed", "10000")
}

// Reset implements [machines.Machine]. It drops what was still to be typed.
func (m *Machine) Reset(ctx context.Context) error {
	return m.do(ctx, func() error { return m.reset(ctx, true) })
}

func (m *Machine) reset(ctx context.Context, power bool) error {
	if err := m.watcher.Resetting(ctx); err != nil {
		return err
	}
	m.forget() // a cartridge may never come to the prompt that the watcher now awaits
	return m.restartBy(ctx, func() error { return m.conn.Reset(ctx, power) })
}

// forget drops all that belongs to the program that was running.
func (m *Machine) forget() {
	m.watcher.Forget()
	m.console, m.news, m.exited = console{}, news{}, false
}
