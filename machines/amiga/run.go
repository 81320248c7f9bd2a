package amiga

import (
	"context"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/runloop"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// A system is what the Machine must know of a firmware. What it remembers is in the
// Machine's software. It learns by breakpoints and by looking, and changes the board
// only through [Machine.change], outside a run.
type system interface {
	// poweredOn follows New and Reset.
	poweredOn(m *Machine) error
	// watch sets its breakpoints before each run. It must not clear one that
	// m.board.probe.Executes.
	watch(m *Machine, idle bool)
	// arrive is told of every breakpoint, its own or not. It prints to m.console, fills in
	// m.outcome, and ends the run by returning a reason.
	arrive(m *Machine) machines.Reason
	// waiting says whether the firmware is at its prompt or waits for input. It is asked at
	// the start of a run, at each breakpoint and in each frame.
	waiting(m *Machine) (machines.Reason, bool)
}

// Run implements [machines.Machine].
func (m *Machine) Run(ctx context.Context, limit machines.Limit) (machines.Stop, error) {
	b := m.board
	if err := spaces.Reach('$', addressMask, limit.Addresses...); err != nil {
		return machines.Stop{}, err
	}
	b.firmware.system.watch(m, limit.Idle)
	for _, a := range limit.Addresses {
		b.cpu.SetBreakpoint(a, true)
	}
	b.denise.SetDrawing(limit.EveryFrame)
	m.outcome = machines.Stop{}

	firstFrame := b.agnus.Frames()
	loop := runloop.Loop{
		Now: b.Now, Due: &m.past.Due, Mark: m.mark, Typist: &m.typist, TypeNext: m.typeNext,
		Over: func(idle bool) machines.Reason {
			return m.over(idle, limit.Frames > 0 && b.agnus.Frames()-firstFrame >= limit.Frames)
		},
		Execute: func(until int64) machines.Reason { return m.execute(until, &limit) },
	}
	reason, err := loop.Run(ctx, &limit, runloop.ByCycles(&limit, b.Now()))

	b.syncAll()
	for _, a := range limit.Addresses {
		b.cpu.SetBreakpoint(a, b.probe.Executes(a))
	}
	stop := m.outcome
	stop.Reason, stop.Output, m.exited = reason, m.console.Take(), reason == machines.Exit
	if b.cpu.Halted() && stop.Error == nil {
		stop.Error = &machines.GuestError{Message: fmt.Sprintf("a double fault at $%06X", b.cpu.Current()), Address: new(b.cpu.Current())}
	}
	return stop, err
}

// over is [runloop.Loop.Over]. A program can change a frame's length, so frames are counted as they end.
func (m *Machine) over(idle, lastFrame bool) machines.Reason {
	if m.board.cpu.Halted() {
		return machines.Halted
	}
	if reason := m.survey(); reason != "" {
		return reason
	}
	if idle {
		if reason, ok := m.board.firmware.system.waiting(m); ok {
			return reason
		}
	}
	if lastFrame {
		return machines.Frames
	}
	return ""
}

func (m *Machine) mark(bool) machines.Reason {
	m.past.Mark(m.board)
	return ""
}

// execute is [runloop.Loop.Execute]. It goes no further than the end of the frame.
func (m *Machine) execute(until int64, limit *machines.Limit) (reason machines.Reason) {
	b, arrived, frame := m.board, false, m.board.agnus.Frames()
	until = max(until, b.Now()+1)
	for b.exitCode = noExit; !arrived && reason == "" && b.Now() < until && b.agnus.Frames() == frame && !b.cpu.Halted(); {
		switch {
		case limit.EveryStep:
			arrived = b.probe.RunStep(b.cpu, b)
		case b.chip.Watcher != nil: // so that DMA's hits come with the step that they fall in
			arrived = b.cpu.Run(b.Now() + 1)
		default:
			arrived = b.cpu.Run(max(min(until, 2*b.agnus.NextFrame()), b.Now()+1))
		}
		b.catchUp()
		if b.agnus.Settle(); arrived {
			reason = b.firmware.system.arrive(m)
			b.probe.Arrived(b.cpu, b.banks[byte(b.cpu.PC()>>16)].String())
		}
		switch observed := b.probe.Report(b.cpu, limit); {
		case m.exitPort && b.exitCode != noExit:
			reason, m.outcome.ExitCode = machines.Exit, b.exitCode
		case reason != "":
		case observed:
			reason = machines.Observed
		case arrived && slices.Contains(limit.Addresses, b.cpu.PC()):
			reason = machines.Address
		}
	}
	return reason
}
