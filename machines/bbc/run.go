package bbc

import (
	"context"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/regs6502"
)

// Run implements [machines.Machine].
func (m *Machine) Run(ctx context.Context, limit machines.Limit) (machines.Stop, error) {
	b := m.board
	for _, a := range limit.Addresses {
		if a > 0xFFFF {
			return machines.Stop{}, fmt.Errorf("&%X is past the end of memory at &FFFF", a)
		}
	}
	m.watchLandmarks(&limit)
	cpu, probe := m.addressed()
	for _, a := range limit.Addresses {
		cpu.SetBreakpoint(uint16(a), true)
	}
	b.setDrawing(limit.EveryFrame)
	m.failure, m.returned, m.commanded = nil, cpu6502.State{}, false

	reason, err := m.run(ctx, &limit)

	b.syncAll()
	for _, a := range limit.Addresses {
		cpu.SetBreakpoint(uint16(a), probe.Executes(uint16(a)))
	}
	stop := machines.Stop{Reason: reason, Output: m.console.Take(), Error: m.failure, Commanded: m.commanded}
	if b.parasite != nil && (reason == machines.Exit || reason == machines.Halted || m.onParasite && (reason == machines.Observed || reason == machines.Address)) {
		stop.Output += m.outputInTransit()
	}
	switch m.exited = reason == machines.Exit; reason {
	case machines.Prompt:
		m.console.Muted = true // even if a call or a new PC has let a program speak
		if m.returned.Cycle != 0 {
			stop.Returned = regs6502.Get(&m.returned)[1:] // the PC is BASIC's
		}
	case machines.Halted:
		stop.Error = b.halted()
	case machines.Exit:
		stop.ExitCode = b.exitCode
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

func (m *Machine) run(ctx context.Context, limit *machines.Limit) (machines.Reason, error) {
	const longest = never / 2 // which keeps sums in range
	b := m.board
	cpu, _ := m.addressed()
	end, firstFrame := int64(longest), b.display.Frames()
	if limit.Cycles > 0 {
		end = b.moment() + min(limit.Cycles, longest)
	}
	for {
		if b.halted() != nil && !b.input.breakHeld {
			return machines.Halted, nil
		}
		if limit.Idle && m.typist.Next == 0 && !m.turn.open {
			if reason, ok := b.waiting(); ok {
				return reason, nil
			}
		}
		now := b.moment()
		switch {
		case m.turn.open:
		case limit.Frames > 0 && b.display.Frames()-firstFrame >= limit.Frames && !b.frameIsAhead():
			return machines.Frames, nil
		case now >= end:
			return machines.Cycles, nil
		case now >= m.past.Due:
			if err := ctx.Err(); err != nil {
				return "", err
			}
			m.past.Mark(timeline{b})
		}
		// An instruction follows every move, so the state at a cycle is the same whatever ends a run there.
		if m.typist.Next != 0 && now >= m.typist.Next {
			m.typeNext()
		}
		until := min(end, max(m.past.Due, now+1))
		if m.typist.Next != 0 {
			until = min(until, m.typist.Next)
		}

		m.watchWait()
		b.exitCode = noExit
		switch arrived, observed := m.execute(until, end, limit); {
		case m.exitPort && b.exitCode != noExit:
			return machines.Exit, nil
		case observed:
			return machines.Observed, nil
		case arrived && slices.Contains(limit.Addresses, uint32(cpu.PC)):
			return machines.Address, nil
		}
	}
}

// execute runs the CPU up to a cycle, or to something that the run must look at. It
// reports whether that is a breakpoint, and whether the observer wants to stop.
func (m *Machine) execute(until, end int64, limit *machines.Limit) (arrived, stop bool) {
	b := m.board
	if b.parasite != nil {
		return m.executePair(until, end, limit)
	}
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
