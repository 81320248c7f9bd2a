package vice

import (
	"context"
	"errors"
	"slices"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/probe6502"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

const exitPort = 0xD7FF

// An instruction is the last that ran, with the registers as it began.
type instruction struct {
	registers
	code  [3]byte
	known bool
}

// A shadow runs the last instruction again on a CPU of our own, because VICE says which
// checkpoint was hit but not at what address, nor with what value.
type shadow struct {
	cpu         *cpu6502.CPU
	probe       probe6502.Probe
	watches     []machines.Watch
	watchesData bool
	// ram and io hold the watched addresses as they were before the instruction.
	ram, io [1 << 16]byte

	// These are for the instruction in hand.
	instruction
	machine *Machine
	peek    func(a uint16) byte
}

func newShadow(m *Machine) *shadow {
	s := &shadow{machine: m}
	s.cpu = cpu6502.New(cpu6502.NMOS, s)
	return s
}

func (s *shadow) watched(a uint16) bool {
	return slices.ContainsFunc(s.watches, func(w machines.Watch) bool {
		return w.Access != machines.Execute && w.First <= uint32(a) && uint32(a) <= w.Last
	})
}

// Read implements [cpu6502.Bus].
func (s *shadow) Read(a uint16) (v byte) {
	modifies := s.code[0]&0x02 != 0 && s.code[0]&0xC0 != 0x80
	bank := s.machine.bankAt(cpuSpace, a)
	switch fetched := a - s.pc; {
	case int(fetched) < len(s.code):
		return s.code[fetched]
	case s.cpu.Discarding(), !s.watched(a) && a >= 0x100: // only pointers decide the rest
	case s.watched(a) && bank == ramSpace && a > 1:
		v = s.ram[a]
	case s.watched(a) && bank == ioSpace && modifies:
		v = s.io[a]
	default:
		v = s.peek(a)
	}
	s.probe.Read(s.cpu, a, bank, v)
	return v
}

// Write implements [cpu6502.Bus].
func (s *shadow) Write(a uint16, v byte) {
	m, bank, before := s.machine, ramSpace, &s.ram
	if m.bankAt(cpuSpace, a) == ioSpace {
		bank, before = ioSpace, &s.io
	}
	if a == exitPort && bank == ioSpace && m.exitPort {
		m.news.exitCode = new(int(v))
	}
	s.probe.Write(s.cpu, a, bank, v, before[a])
	before[a] = v
}

// SetWatches implements [machines.Debugger]. A watch on a chip's register does not see its
// mirrors.
func (m *Machine) SetWatches(watches []machines.Watch) error {
	watches, err := spaces.OfWatches(watches, func(name string) (string, error) {
		space, err := m.view(name, 0, 0)
		if err == nil && !slices.Contains([]string{cpuSpace, ramSpace, romSpace, ioSpace}, space) {
			err = errors.New("only the computer's CPU can be watched: choose the space cpu, ram, rom or io, or for a drive use the op checkpoint_create")
		}
		return space, err
	})
	if err != nil {
		return err
	}
	s := m.shadow
	reaches := func(space, bank string) bool {
		return space == cpuSpace || space == bank || space == romSpace && bank != ramSpace && bank != ioSpace
	}
	if err := s.probe.Set(s.cpu, watches, reaches); err != nil {
		return err
	}
	s.watches, m.news.steps = watches, nil
	s.watchesData = slices.ContainsFunc(watches, func(w machines.Watch) bool { return w.Access != machines.Execute })
	if !m.live || m.conn == nil {
		return nil
	}
	return m.do(context.Background(), func() error { return nil }) // which arms them
}

// watchMarks returns the checkpoints for the watches and the exit port.
func (m *Machine) watchMarks() (marks []mark) {
	if m.quiet {
		return nil
	}
	for _, w := range m.shadow.watches {
		// The shadow must see every store to know what a read found.
		k := mark{accesses: monitor.Store, first: uint16(w.First), last: uint16(w.Last)}
		switch w.Access {
		case machines.Execute:
			k.accesses = monitor.Execute
		case machines.Read:
			k.accesses |= monitor.Load
		}
		marks = append(marks, k)
	}
	if m.exitPort {
		marks = append(marks, exitMark)
	}
	return marks
}

// copyWatched tells the shadow what the watched addresses hold.
func (m *Machine) copyWatched(ctx context.Context) error {
	s := m.shadow
	for _, w := range s.watches {
		if w.Access == machines.Execute {
			continue
		}
		if err := m.peek(ctx, ramSpace, uint16(w.First), s.ram[w.First:w.Last+1]); err != nil {
			return err
		}
		if first, last := max(w.First, 0xD000), min(w.Last, 0xDFFF); first <= last {
			if err := m.peek(ctx, ioSpace, uint16(first), s.io[first:last+1]); err != nil {
				return err
			}
		}
	}
	s.ram[0], s.ram[1] = m.cpu.direction, m.cpu.port
	return nil
}

// describe adds the step that has just run to the news, if it hit a watch or is followed.
// It took so many cycles, or 0 if that is not known. VICE does not stop between an
// instruction and the entry into an interrupt, so there may be two steps.
func (m *Machine) describe(ctx context.Context, done instruction, cycles int, follow bool) (err error) {
	const entryCycles, entryBytes = 7, 3
	s, cpu, now := m.shadow, m.shadow.cpu, m.clock.Cycles
	if m.quiet || m.jammed || !follow && len(s.watches) == 0 && !m.exitPort {
		return nil
	}
	s.instruction = done
	s.peek = func(a uint16) byte {
		var v [1]byte
		if err == nil {
			err = m.peek(ctx, cpuSpace, a, v[:])
		}
		return v[0]
	}
	step := machines.Step{PC: uint32(m.cpu.pc), Next: uint32(m.cpu.pc)}
	interrupted := false
	if done.known {
		cpu.State = done.state()
		s.probe.Begin(cpu, done.code[0], m.bankAt(cpuSpace, done.pc), 0)
		cpu.Run(1)
		s.probe.End(cpu, m.bankAt(cpuSpace, m.cpu.pc), cpu.Cycle, 0)
		step, interrupted = *s.probe.Step(cpu), cpu.S-m.cpu.s == entryBytes
		step.Next, step.Hits = uint32(m.cpu.pc), slices.Clone(step.Hits)
		s.probe.DropHits()
	}
	if interrupted {
		now, cycles = now-entryCycles, cycles-entryCycles
	}
	step.Stalled = max(0, cycles-step.Cycles)
	step.Cycles += step.Stalled
	step.Start = now - int64(step.Cycles)
	for i := range step.Hits {
		step.Hits[i].Cycle += step.Start + int64(step.Stalled) + 1
	}
	steps := []machines.Step{step}
	if interrupted {
		back := uint16(s.peek(0x100|uint16(m.cpu.s+2))) | uint16(s.peek(0x100|uint16(m.cpu.s+3)))<<8
		steps[0].Next, steps[0].NextBank = uint32(back), m.bankAt(cpuSpace, back)
		steps = append(steps, machines.Step{
			PC: uint32(back), Next: step.Next, Bank: steps[0].NextBank, NextBank: step.NextBank, Flow: machines.Interrupted,
			Start: now, Cycles: entryCycles, StartDepth: step.Depth, Depth: step.Depth + entryBytes,
		})
	}
	cpu.State = m.cpu.state()
	cpu.Cycle = m.clock.Cycles + 1
	s.probe.Arrived(cpu, m.bankAt(cpuSpace, m.cpu.pc))
	last := &steps[len(steps)-1]
	last.Hits = append(last.Hits, s.probe.Step(cpu).Hits...)
	s.probe.DropHits()
	for _, step := range steps {
		if follow || len(step.Hits) > 0 {
			m.news.steps = append(m.news.steps, step)
		}
	}
	return err
}

// Call implements [machines.Debugger].
func (m *Machine) Call(ctx context.Context, address uint32) error {
	return m.do(ctx, func() error {
		state, at, pushed, err := probe6502.Call(m.cpu.state(), address)
		if err == nil {
			err = m.setState(ctx, state, true)
		}
		for i := 0; i < len(at) && err == nil; i++ {
			err = m.poke(ctx, ramSpace, at[i], pushed[i:i+1])
		}
		return err
	})
}

// SetExitPort implements [machines.ExitPort]. The port is $D7FF.
func (m *Machine) SetExitPort(on bool) { m.exitPort = on }
