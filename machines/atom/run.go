package atom

import (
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
	b.setDrawing(limit.EveryFrame)
	m.seen = runloop.Seen{}

	loop := runloop.Loop{
		Now: b.Now, Over: m.over, Due: &m.past.Due, Mark: m.mark, Typist: &m.typist, TypeNext: m.typeNext,
		Execute: func(until int64) machines.Reason { return m.execute(until, &limit) },
	}
	reason, err := loop.Run(ctx, &limit, runloop.ByTime(&limit, m.Now(), frameEnd))

	b.sync(b.Now())
	b.probe.StopAt(b.cpu, limit.Addresses, false)
	stop := m.seen.Stop(reason, &m.console, b.exitCode)
	switch m.exited = reason == machines.Exit; reason {
	case machines.Prompt:
		m.console.MidLine = false
	case machines.Halted:
		stop.Error = crash("a JAM opcode", b.cpu.PC)
	}
	return stop, err
}

func (m *Machine) over(idle bool) machines.Reason {
	if m.board.cpu.Halted() {
		return machines.Halted
	}
	if reason, ok := m.board.waiting(); ok && idle {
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
	b := m.board
	b.exitCode = noExit
	for {
		var s runloop.Stretch
		if limit.EveryStep {
			s.Arrived = b.probe.RunStep(b.cpu, b)
		} else {
			s.Arrived = b.cpu.Run(until + 1)
		}
		if s.Arrived {
			m.passLandmark()
			b.probe.Arrived(b.cpu, b.banks[b.cpu.PC>>8].String())
		}
		s.Observed, s.Exited = b.probe.Report(b.cpu, limit), m.exitPort && b.exitCode != noExit
		if s.Arrived || s.Observed || b.cpu.Cycle > until || b.exitCode != noExit || b.cpu.Halted() {
			return s.Reason(limit, b.cpu.PC)
		}
	}
}
