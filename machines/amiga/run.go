package amiga

import (
	"context"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/machines"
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
	for _, a := range limit.Addresses {
		if a > 0xFFFFFF {
			return machines.Stop{}, fmt.Errorf("$%X is past the end of memory at $FFFFFF", a)
		}
	}
	b.firmware.system.watch(m, limit.Idle)
	for _, a := range limit.Addresses {
		b.cpu.SetBreakpoint(a, true)
	}
	b.denise.SetDrawing(limit.EveryFrame)
	m.outcome = machines.Stop{}

	reason, err := m.run(ctx, &limit)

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

func (m *Machine) run(ctx context.Context, limit *machines.Limit) (machines.Reason, error) {
	const longest = never / 4 // which keeps sums in range
	b := m.board
	end, firstFrame := int64(longest), b.agnus.Frames()
	if limit.Cycles > 0 {
		end = b.Now() + min(limit.Cycles, longest)
	}
	for {
		if b.cpu.Halted() {
			return machines.Halted, nil
		}
		if reason := m.survey(); reason != "" {
			return reason, nil
		}
		if limit.Idle && m.typist.Next == 0 {
			if reason, ok := b.firmware.system.waiting(m); ok {
				return reason, nil
			}
		}
		now := b.Now()
		switch {
		case limit.Frames > 0 && b.agnus.Frames()-firstFrame >= limit.Frames:
			return machines.Frames, nil
		case now >= end:
			return machines.Cycles, nil
		case now >= m.past.Due:
			if err := ctx.Err(); err != nil {
				return "", err
			}
			m.past.Mark(b)
		}
		// An instruction follows every move, so the state at a cycle is the same whatever ends a run there.
		if m.typist.Next != 0 && now >= m.typist.Next {
			m.typeNext()
		}
		until := min(end, m.past.Due, 2*b.agnus.NextFrame())
		if m.typist.Next != 0 {
			until = min(until, m.typist.Next)
		}
		if reason := m.execute(max(until, b.Now()+1), limit); reason != "" {
			return reason, nil
		}
	}
}

// execute runs the CPU up to a cycle, or to something that the run must look at.
func (m *Machine) execute(until int64, limit *machines.Limit) (reason machines.Reason) {
	b, arrived := m.board, false
	for b.exitCode = noExit; !arrived && reason == "" && b.Now() < until && !b.cpu.Halted(); {
		switch {
		case limit.EveryStep:
			arrived = b.probe.RunStep(b.cpu, b)
		case b.chip.Watcher != nil: // so that DMA's hits come with the step that they fall in
			arrived = b.cpu.Run(b.Now() + 1)
		default:
			arrived = b.cpu.Run(until)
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
