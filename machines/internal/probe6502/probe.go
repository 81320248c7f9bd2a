// Package probe6502 is the part of [machines.Debugger] that every machine with a 6502
// shares: it matches accesses against watches, and describes instructions.
package probe6502

import (
	"fmt"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// A Probe holds a machine's watches. The zero value has none.
type Probe struct {
	// Register, if set, returns the register that an address in the bank "io" is a
	// mirror of, or else the same address. A watch on a register sees its mirrors.
	Register func(a uint16) uint16

	watches []machines.Watch
	pages   [256]uint8 // the kinds of watch that touch each
	// reaches reports whether a bank belongs to a watch's space.
	reaches func(space, bank string) bool
	step    machines.Step
	begun   bool // step is being described in full
}

const (
	executed = 1 << iota
	read
	written
)

func kindOf(a machines.Access) uint8 {
	switch a {
	case machines.Execute:
		return executed
	case machines.Read:
		return read
	case machines.Write:
		return written
	}
	return 0
}

// Set replaces the watches, and the CPU's breakpoints for them. The machine must then
// take the pages that WatchesReads and WatchesWrites name out of the CPU's tables.
func (p *Probe) Set(cpu *cpu6502.CPU, watches []machines.Watch, reaches func(space, bank string) bool) error {
	for _, w := range watches {
		if kindOf(w.Access) == 0 {
			return fmt.Errorf("%q is not an access: choose execute, read or write", w.Access)
		}
		if w.First > w.Last || w.Last > 0xFFFF {
			return fmt.Errorf("$%04X to $%04X is not a range of addresses up to $FFFF", w.First, w.Last)
		}
	}
	p.setBreakpoints(cpu, false)
	p.watches, p.reaches, p.pages = append(p.watches[:0], watches...), reaches, [256]uint8{}
	p.setBreakpoints(cpu, true)
	for _, w := range watches {
		for page := w.First >> 8; page <= w.Last>>8; page++ {
			p.pages[page] |= kindOf(w.Access)
		}
	}
	for page := range p.pages {
		p.pages[page] |= p.pages[p.register(uint32(page<<8), ioBank)>>8] &^ executed
	}
	return nil
}

const ioBank = "io"

func (p *Probe) register(a uint32, bank string) uint32 {
	if p.Register == nil || bank != ioBank {
		return a
	}
	return uint32(p.Register(uint16(a)))
}

func covers(w *machines.Watch, a uint32) bool { return w.First <= a && a <= w.Last }

// WatchesWrite reports whether a write to an address in a bank may be a hit.
func (p *Probe) WatchesWrite(a uint16, bank string) bool {
	register := p.register(uint32(a), bank)
	for i := range p.watches {
		if w := &p.watches[i]; w.Access == machines.Write && (covers(w, register) || covers(w, uint32(a))) {
			return true
		}
	}
	return false
}

func (p *Probe) setBreakpoints(cpu *cpu6502.CPU, on bool) {
	for _, w := range p.watches {
		for a := w.First; w.Access == machines.Execute && a <= w.Last; a++ {
			cpu.SetBreakpoint(uint16(a), on)
		}
	}
}

// WatchesReads reports whether reads of a page must be passed to Read.
func (p *Probe) WatchesReads(page uint8) bool { return p.pages[page]&read != 0 }

// WatchesWrites reports whether writes to a page must be passed to Write.
func (p *Probe) WatchesWrites(page uint8) bool { return p.pages[page]&written != 0 }

// StopAt sets the CPU's breakpoints at a run's addresses, or afterwards clears those that no watch needs.
func (p *Probe) StopAt(cpu *cpu6502.CPU, addresses []uint32, on bool) {
	for _, a := range addresses {
		cpu.SetBreakpoint(uint16(a), on || p.Executes(uint16(a)))
	}
}

// Executes reports whether a watch needs the CPU's breakpoint at an address.
func (p *Probe) Executes(a uint16) bool {
	for i := 0; p.pages[a>>8]&executed != 0 && i < len(p.watches); i++ {
		if w := &p.watches[i]; w.Access == machines.Execute && covers(w, uint32(a)) {
			return true
		}
	}
	return false
}

// Read notes a read in the CPU's current cycle.
func (p *Probe) Read(cpu *cpu6502.CPU, a uint16, bank string, v byte) {
	const longestInstruction = 3
	if !cpu.Discarding() && a-cpu.Current() >= longestInstruction {
		p.match(cpu, machines.Read, machines.Hit{Address: uint32(a), Bank: bank, Cycle: cpu.Cycle, Value: uint32(v), Previous: uint32(v)})
	}
}

// Write notes a write in the CPU's current cycle. The two that a read-modify-write
// makes count as one.
func (p *Probe) Write(cpu *cpu6502.CPU, a uint16, bank string, v, previous byte) {
	again, register := false, p.register(uint32(a), bank)
	for i := range p.step.Hits {
		if hit := &p.step.Hits[i]; (hit.Address == uint32(a) || hit.Address == register) && p.watches[hit.Watch].Access == machines.Write {
			hit.Value, hit.Cycle, again = uint32(v), cpu.Cycle, true
		}
	}
	if !again {
		p.match(cpu, machines.Write, machines.Hit{Address: uint32(a), Bank: bank, Cycle: cpu.Cycle, Value: uint32(v), Previous: uint32(previous)})
	}
}

func (p *Probe) match(cpu *cpu6502.CPU, access machines.Access, hit machines.Hit) {
	named, register := hit.Address, hit.Address
	if access != machines.Execute {
		register = p.register(named, hit.Bank)
	}
	for i := range p.watches {
		w := &p.watches[i]
		if hit.Address = named; covers(w, register) {
			hit.Address = register
		}
		if w.Access == access && covers(w, hit.Address) && p.reaches(w.Space, hit.Bank) {
			hit.Watch = i
			p.step.Hits = append(p.step.Hits, hit)
			cpu.Stop()
		}
	}
}

// Arrived notes that the CPU has come to a breakpoint, in the given bank.
func (p *Probe) Arrived(cpu *cpu6502.CPU, bank string) {
	if p.pages[cpu.PC>>8]&executed != 0 {
		p.match(cpu, machines.Execute, machines.Hit{Address: uint32(cpu.PC), Bank: bank, Cycle: cpu.Cycle})
	}
}

var flows = [256]machines.Flow{0x20: machines.Calls, 0x60: machines.Returns, 0x00: machines.Traps, 0x40: machines.ResumesFromTrap}

// Begin starts to describe a step in full. now is the machine's cycle count.
func (p *Probe) Begin(cpu *cpu6502.CPU, opcode byte, bank string, now int64) {
	s := &p.step
	p.begun, s.Stalls = true, s.Stalls[:0]
	s.Bank, s.Start, s.Flow, s.StartDepth = bank, now, flows[opcode], 0xFF-int(cpu.S)
	if cpu.Interrupting() {
		s.Flow = machines.Interrupted
	}
}

// Stall notes that the CPU is held from one cycle until another.
func (p *Probe) Stall(from, until int64) {
	if !p.begun {
		return
	}
	s := &p.step
	if n := len(s.Stalls); n == 0 || s.Stalls[n-1].Cycle+int64(s.Stalls[n-1].Cycles) != from {
		s.Stalls = append(s.Stalls, machines.Stall{Cycle: from})
	}
	s.Stalls[len(s.Stalls)-1].Cycles += int(until - from)
}

// End finishes what Begin started.
func (p *Probe) End(cpu *cpu6502.CPU, bank string, now, stalled int64) {
	s := &p.step
	p.begun = false
	s.NextBank, s.Cycles, s.Stalled = bank, int(now-s.Start), int(stalled)
	s.Depth = s.StartDepth + int(int8(0xFF-byte(s.StartDepth)-cpu.S)) // even if S wraps
}

// HasHits reports whether a watch has been hit since the last Report.
func (p *Probe) HasHits() bool { return len(p.step.Hits) > 0 }

// DropHits forgets those hits.
func (p *Probe) DropHits() { p.step.Hits = p.step.Hits[:0] }

// Step returns the step that has just run, for a loop that cannot afford Report. That
// must then empty its Hits.
func (p *Probe) Step(cpu *cpu6502.CPU) *machines.Step {
	p.step.PC, p.step.Next = uint32(cpu.Current()), uint32(cpu.PC)
	return &p.step
}

// Report gives the step that has just run to the observer, if that wants it, and
// returns whether the run should end.
func (p *Probe) Report(cpu *cpu6502.CPU, limit *machines.Limit) (stop bool) {
	s := &p.step
	if limit.Observe != nil && (limit.EveryStep || len(s.Hits) > 0) {
		stop = limit.Observe(p.Step(cpu))
	}
	s.Hits = s.Hits[:0]
	return stop
}

// A View is what a board tells about its CPU's memory.
type View interface {
	// Code returns the byte at an address and the name of its bank, with no side effect.
	Code(a uint16) (opcode byte, bank string)
	// TakeStalled returns the cycles in which the CPU was held since the last call.
	TakeStalled() int64
}

// RunStep runs one step and describes it in full, for Report. It returns whether the
// CPU has come to a breakpoint.
func (p *Probe) RunStep(cpu *cpu6502.CPU, view View) (atBreakpoint bool) {
	opcode, bank := view.Code(cpu.PC)
	view.TakeStalled()
	p.Begin(cpu, opcode, bank, cpu.Cycle-1)
	atBreakpoint = cpu.Run(cpu.Cycle + 1)
	_, bank = view.Code(cpu.PC)
	p.End(cpu, bank, cpu.Cycle-1, view.TakeStalled())
	return atBreakpoint
}

// Call returns the CPU's state on entering a subroutine, and the two bytes that must
// be put on the stack for it, at their addresses.
func Call(s cpu6502.State, address uint32) (entered cpu6502.State, at [2]uint16, pushed [2]byte, err error) {
	if err := spaces.Reach('$', 0xFFFF, address); err != nil {
		return s, at, pushed, err
	}
	back := s.PC - 1
	at, pushed = [2]uint16{0x100 | uint16(s.S), 0x100 | uint16(s.S-1)}, [2]byte{byte(back >> 8), byte(back)}
	s.S -= 2
	s.Jump(uint16(address))
	return s, at, pushed, nil
}
