package bbc

import (
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/runloop"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// Run implements [machines.Machine].
func (m *Machine) Run(ctx context.Context, limit machines.Limit) (machines.Stop, error) {
	b := m.board
	if err := spaces.Reach('&', 0xFFFF, limit.Addresses...); err != nil {
		return machines.Stop{}, err
	}
	m.watchLandmarks(&limit)
	cpu, probe := m.addressed()
	probe.StopAt(cpu, limit.Addresses, true)
	b.setDrawing(limit.EveryFrame)
	m.seen = runloop.Seen{}

	end, firstFrame := runloop.ByCycles(&limit, b.moment()), b.display.Frames()
	loop := runloop.Loop{
		Now: b.moment, Midway: &m.turn.open, Due: &m.past.Due, Mark: m.mark, Typist: &m.typist, TypeNext: m.typeNext,
		Over: func(idle bool) machines.Reason {
			return m.over(idle, limit.Frames > 0 && b.display.Frames()-firstFrame >= limit.Frames)
		},
		Execute: func(until int64) machines.Reason { return m.execute(until, end.Cycle, &limit) },
	}
	reason, err := loop.Run(ctx, &limit, end)

	b.syncAll()
	probe.StopAt(cpu, limit.Addresses, false)
	stop := m.seen.Stop(reason, &m.console, b.exitCode)
	if b.parasite != nil && (reason == machines.Exit || reason == machines.Halted || m.onParasite && (reason == machines.Observed || reason == machines.Address)) {
		stop.Output += m.outputInTransit()
	}
	if m.exited = reason == machines.Exit; reason == machines.Halted {
		stop.Error = b.halted()
	}
	return stop, err
}

// halted says why a CPU can never run on, or returns nil.
func (b *board) halted() *machines.GuestError {
	cpu, what := b.cpu, "a JAM opcode"
	if p := b.parasite; p != nil && p.cpu.Halted() {
		cpu, what = p.cpu, "the second processor's STP"
	}
	if !cpu.Halted() {
		return nil
	}
	return &machines.GuestError{Message: fmt.Sprintf("%s at &%04X", what, cpu.PC), Address: new(uint32(cpu.PC))}
}

// over is [runloop.Loop.Over]. The 6845 sets a frame's length, so frames are counted as they end.
func (m *Machine) over(idle, lastFrame bool) machines.Reason {
	b := m.board
	switch {
	case b.halted() != nil && !b.input.breakHeld:
		return machines.Halted
	case m.turn.open:
		return ""
	}
	if idle {
		if reason, ok := b.waiting(); ok {
			return reason
		}
	}
	if lastFrame && !b.frameIsAhead() {
		return machines.Frames
	}
	return ""
}

func (m *Machine) mark(bool) machines.Reason {
	m.past.Mark(timeline{m.board})
	return ""
}

// execute is [runloop.Loop.Execute], for a run that ends at end.
func (m *Machine) execute(until, end int64, limit *machines.Limit) machines.Reason {
	b := m.board
	m.watchWait()
	b.exitCode = noExit
	var s runloop.Stretch
	if b.parasite != nil {
		s.Arrived, s.Observed = m.stretchPair(until, end, limit)
	} else {
		s.Arrived, s.Observed = m.stretch(until, limit)
	}
	s.Exited = m.exitPort && b.exitCode != noExit
	cpu, _ := m.addressed()
	return s.Reason(limit, cpu.PC)
}

// stretch runs the CPU up to a cycle, or to something that the run must look at. It
// reports whether that is a breakpoint, and whether the observer wants to stop.
func (m *Machine) stretch(until int64, limit *machines.Limit) (arrived, stop bool) {
	b := m.board
	if b.input.breakHeld {
		return b.run(until), false
	}
	for frames := b.display.Frames(); ; {
		if limit.EveryStep {
			arrived = b.probe.RunStep(b.cpu, b)
		} else {
			arrived = b.run(until)
		}
		if arrived {
			m.passLandmark()
			b.probe.Arrived(b.cpu, b.banks[b.cpu.PC>>8].String())
		}
		stop = b.probe.Report(b.cpu, limit)
		if arrived || stop || b.Now() >= until || b.exitCode != noExit || b.cpu.Halted() || b.display.Frames() != frames {
			return arrived, stop
		}
	}
}
