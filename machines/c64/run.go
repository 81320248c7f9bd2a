package c64

import (
	"cmp"
	"context"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/runloop"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// Run implements [machines.Machine].
func (m *Machine) Run(ctx context.Context, limit machines.Limit) (machines.Stop, error) {
	b := m.board
	if err := spaces.Reach('$', 0xFFFF, limit.Addresses...); err != nil {
		return machines.Stop{}, err
	}
	m.watchLandmarks(limit.Idle)
	b.probe.StopAt(b.cpu, limit.Addresses, true)
	b.vic.SetDrawing(limit.EveryFrame)
	m.seen = runloop.Seen{}

	began := m.Now()
	loop := runloop.Loop{
		Now: b.Now, Over: m.over, Due: &m.past.Due, Mark: m.mark, Typist: &m.typist, TypeNext: m.typeNext,
		Execute: func(until int64) machines.Reason { return m.execute(until, &limit) },
	}
	reason, err := loop.Run(ctx, &limit, runloop.ByTime(&limit, began, b.frameEnd))

	b.syncAll()
	if m.startedByLoadError() {
		m.seen.Failure = nil
	}
	b.probe.StopAt(b.cpu, limit.Addresses, false)
	warning := cmp.Or(m.driveWarning(began.Cycles), m.absentDevice())
	stop := m.seen.Stop(reason, &m.console.Text, b.exitCode)
	if warning != "" {
		stop.Warnings = []string{warning}
	}
	if m.exited = reason == machines.Exit; reason == machines.Halted {
		stop.Error = m.crash("a JAM opcode", b.cpu.PC)
	}
	return stop, err
}

func (b *board) frameEnd(number int64) int64 { return number * b.vic.FrameCycles() }

func (m *Machine) over(idle bool) machines.Reason {
	if m.board.cpu.Halted() {
		return machines.Halted
	}
	if reason, ok := m.firmware.waiting(m.board); ok && idle {
		return reason
	}
	return ""
}

func (m *Machine) mark(idle bool) machines.Reason {
	if m.past.Mark(m.board); idle && m.waitsForKey() {
		return machines.Input
	}
	return ""
}

// execute is [runloop.Loop.Execute].
func (m *Machine) execute(until int64, limit *machines.Limit) machines.Reason {
	m.board.exitCode = noExit
	arrived, observed := m.stretch(until, limit)
	return runloop.Stretch{Exited: m.exiting(), Observed: observed, Arrived: arrived}.Reason(limit, m.board.cpu.PC)
}

func (m *Machine) exiting() bool { return m.exitPort && m.board.exitCode != noExit }

// stretch runs the CPU up to a cycle, or to something that the run must look at. It
// reports whether that is a breakpoint, and whether the observer wants to stop.
func (m *Machine) stretch(until int64, limit *machines.Limit) (arrived, stop bool) {
	b, cpu, probe := m.board, m.board.cpu, &m.board.probe
	if !limit.EveryStep {
		if arrived = cpu.Run(until + 1); arrived {
			m.arrive()
		}
		return arrived, probe.Report(cpu, limit)
	}
	// This loop sets the speed of coverage, and all that it asks of the probe inlines.
	for {
		opcode := byte(0xEA) // code in I/O is taken to run straight on
		if page := b.readable[cpu.PC>>8]; page != nil {
			opcode = page[byte(cpu.PC)]
		}
		probe.Begin(cpu, opcode, b.banks[cpu.PC>>12].String(), cpu.Cycle-1)
		b.stalled = 0
		arrived = cpu.Run(cpu.Cycle + 1)
		probe.End(cpu, b.banks[cpu.PC>>12].String(), cpu.Cycle-1, b.stalled)
		if arrived {
			m.arrive()
		}
		step := probe.Step(cpu)
		stop = limit.Observe != nil && limit.Observe(step)
		step.Hits = step.Hits[:0]
		if arrived || stop || cpu.Cycle > until || b.exitCode != noExit || cpu.Halted() {
			return arrived, stop
		}
	}
}

func (m *Machine) arrive() {
	b := m.board
	m.passLandmark()
	b.probe.Arrived(b.cpu, b.banks[b.cpu.PC>>12].String())
}

// RunTo runs the bare board, with nobody watching, until a cycle has run.
func (b *board) RunTo(cycle int64) {
	for b.Now() < cycle {
		b.cpu.Run(cycle + 1)
	}
	b.syncAll()
}
