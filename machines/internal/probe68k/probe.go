// Package probe68k is the part of [machines.Debugger] that every machine with a 68000
// shares: it matches accesses against watches, and describes instructions.
package probe68k

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/cpu68k"
	"github.com/vblank-emu/vblank/machines"
)

const addressMask = 0xFFFFFF

// mostHits is how many a step keeps, and after those only each watch's latest. DMA can make
// millions while one instruction waits for a blit.
const mostHits = 1 << 18

// A Probe holds a machine's watches. The zero value has none.
type Probe struct {
	watches                 []machines.Watch
	reads, writes, executes [256]bool // by page of 64 KiB
	// reaches reports whether a bank belongs to a watch's space.
	reaches func(space, bank string) bool
	step    machines.Step
	half    machines.Hit // the CPU's latest access, which may be half of a long
	begun   bool         // step is being described in full
}

func (p *Probe) pagesFor(access machines.Access) *[256]bool {
	switch access {
	case machines.Read:
		return &p.reads
	case machines.Write:
		return &p.writes
	case machines.Execute:
		return &p.executes
	}
	return nil
}

// Set replaces the watches, and the CPU's breakpoints for them. The machine must then
// take the pages that WatchesReads and WatchesWrites name out of the CPU's tables.
func (p *Probe) Set(cpu *cpu68k.CPU, watches []machines.Watch, reaches func(space, bank string) bool) error {
	for _, w := range watches {
		if err := checkEvent(w); err != nil {
			return err
		}
		if p.pagesFor(w.Access) == nil && !isEvent(w) {
			return fmt.Errorf("%q is not an access: choose execute, read, write, exception or entry", w.Access)
		}
		if w.First > w.Last || w.Last > addressMask {
			return fmt.Errorf("$%X to $%X is not a range of addresses up to $FFFFFF", w.First, w.Last)
		}
	}
	p.setBreakpoints(cpu, false)
	*p = Probe{watches: append(p.watches[:0], watches...), reaches: reaches}
	p.setBreakpoints(cpu, true)
	for _, w := range watches {
		for page := w.First >> 16; page <= w.Last>>16 && !isEvent(w); page++ {
			p.pagesFor(w.Access)[page] = true
		}
	}
	return nil
}

func (p *Probe) setBreakpoints(cpu *cpu68k.CPU, on bool) {
	p.stopOnExceptions(cpu, on)
	for _, w := range p.watches {
		for a := (w.First + 1) &^ 1; w.Access == machines.Execute && a <= w.Last; a += 2 {
			cpu.SetBreakpoint(a, on)
		}
	}
}

// WatchesReads reports whether reads of a page must be passed to Read.
func (p *Probe) WatchesReads(page uint8) bool { return p.reads[page] }

// WatchesWrites reports whether writes to a page must be passed to Write.
func (p *Probe) WatchesWrites(page uint8) bool { return p.writes[page] }

// Executes reports whether a watch needs the CPU's breakpoint at an address.
func (p *Probe) Executes(a uint32) bool {
	a &= addressMask
	for _, w := range p.watches {
		if w.Access == machines.Execute && w.First <= a && a <= w.Last {
			return true
		}
	}
	return false
}

// Read notes a read of one or two bytes in the CPU's current cycle.
func (p *Probe) Read(cpu *cpu68k.CPU, a uint32, size int, bank string, v uint32) {
	if !cpu.Fetching() && !cpu.Discarding() {
		p.access(cpu, machines.Read, machines.Hit{Address: a & addressMask, Size: size, Bank: bank, Cycle: cpu.Cycle, Value: v, Previous: v})
	}
}

// Write notes a write of one or two bytes in the CPU's current cycle.
func (p *Probe) Write(cpu *cpu68k.CPU, a uint32, size int, bank string, v, previous uint32) {
	p.access(cpu, machines.Write, machines.Hit{Address: a & addressMask, Size: size, Bank: bank, Cycle: cpu.Cycle, Value: v, Previous: previous})
}

// access makes one hit of the two halves of a long, even if a watch covers only one.
func (p *Probe) access(cpu *cpu68k.CPU, access machines.Access, hit machines.Hit) {
	first := p.half
	p.half = hit
	high, low := first, hit
	if hit.Address < first.Address {
		high, low = hit, first
	}
	if cpu.Continuing() && first.Size == 2 && high.Address+2 == low.Address {
		p.step.Hits = slices.DeleteFunc(p.step.Hits, func(h machines.Hit) bool { return h.Cycle == first.Cycle && h.Source == "" })
		hit.Address, hit.Size, hit.Bank = high.Address, 4, high.Bank
		hit.Value, hit.Previous = high.Value<<16|low.Value, high.Previous<<16|low.Previous
	}
	p.match(cpu, access, hit.Size, hit)
}

// DMA notes an access to a word by something other than the CPU.
func (p *Probe) DMA(cpu *cpu68k.CPU, access machines.Access, hit machines.Hit) {
	p.match(cpu, access, 2, hit)
}

func (p *Probe) match(cpu *cpu68k.CPU, access machines.Access, size int, hit machines.Hit) {
	for i := range p.watches {
		if w := &p.watches[i]; w.Access == access && hit.Address <= w.Last && hit.Address+uint32(size) > w.First && p.reaches(w.Space, hit.Bank) {
			hit.Watch, hit.Size = i, size
			if hits := p.step.Hits; len(hits) > mostHits {
				p.step.Hits = hits[:mostHits+len(slices.DeleteFunc(hits[mostHits:], func(h machines.Hit) bool { return h.Watch == i }))]
			}
			p.step.Hits = append(p.step.Hits, hit)
			cpu.Stop()
		}
	}
}

// Arrived notes that the CPU has come to a breakpoint, in the given bank.
func (p *Probe) Arrived(cpu *cpu68k.CPU, bank string) {
	if pc := cpu.PC() & addressMask; p.executes[pc>>16] {
		p.match(cpu, machines.Execute, 1, machines.Hit{Address: pc, Bank: bank, Cycle: cpu.Cycle})
	}
}

// Stall notes that the CPU is held from one cycle until another.
func (p *Probe) Stall(from, until int64) {
	if p.begun && until > from {
		p.step.Stalls = append(p.step.Stalls, machines.Stall{Cycle: from, Cycles: int(until - from)})
	}
}

// A View is what a board tells about its CPU's memory.
type View interface {
	// Code returns the word at an address and the name of its bank, with no side effect.
	Code(a uint32) (opcode uint16, bank string)
	// TakeStalled returns the cycles in which the CPU was held since the last call.
	TakeStalled() int64
}

func flowOf(opcode uint16) machines.Flow {
	switch {
	case opcode&0xFFC0 == 0x4E80, opcode>>8 == 0x61: // JSR, BSR
		return machines.Calls
	case opcode == 0x4E75, opcode == 0x4E77: // RTS, RTR
		return machines.Returns
	case opcode == 0x4E73: // RTE
		return machines.ResumesFromTrap
	}
	return machines.Straight
}

// Depth is how many bytes are on the stack, give or take a constant. It counts both
// stacks, so that it goes on rising into an exception.
func Depth(s *cpu68k.State) int { return -int(s.USP()) - int(s.SSP()) }

// RunStep runs one step and describes it in full, for Report. It returns whether the
// CPU has come to a breakpoint.
func (p *Probe) RunStep(cpu *cpu68k.CPU, view View) (atBreakpoint bool) {
	s := &p.step
	opcode, bank := view.Code(cpu.PC())
	view.TakeStalled()
	p.begun, s.Stalls = true, s.Stalls[:0]
	s.Bank, s.Start, s.Flow, s.StartDepth = bank, cpu.Cycle, flowOf(opcode), Depth(&cpu.State)
	if cpu.Interrupting() {
		s.Flow = machines.Interrupted
	} else if cpu.Stopped() || cpu.Halted() {
		s.Flow = machines.Straight
	}
	atBreakpoint = cpu.Run(cpu.Cycle + 1)
	if cpu.Entered() && s.Flow != machines.Interrupted {
		s.Flow = machines.Traps // TRAP, or any instruction that went wrong
	}
	_, s.NextBank = view.Code(cpu.PC())
	p.begun, s.Cycles, s.Stalled, s.Depth = false, int(cpu.Cycle-s.Start), int(view.TakeStalled()), Depth(&cpu.State)
	return atBreakpoint
}

// Report gives the step that has just run to the observer, if that wants it, and
// returns whether the run should end.
func (p *Probe) Report(cpu *cpu68k.CPU, limit *machines.Limit) (stop bool) {
	s := &p.step
	p.noteException(cpu)
	if limit.Observe != nil && (limit.EveryStep || len(s.Hits) > 0) {
		s.PC, s.Next = cpu.Current()&addressMask, cpu.PC()&addressMask
		stop = limit.Observe(s)
	}
	s.Hits = s.Hits[:0]
	return stop
}

// Call returns the CPU's state on entering a subroutine, and the bytes that must be put
// on the stack for it, at their address.
func Call(s cpu68k.State, address uint32) (entered cpu68k.State, at uint32, pushed [4]byte, err error) {
	if address > addressMask || address&1 != 0 {
		return s, 0, pushed, fmt.Errorf("no routine can be at $%X: instructions are at even addresses up to $FFFFFE", address)
	}
	binary.BigEndian.PutUint32(pushed[:], s.PC())
	s.A[7] -= 4
	s.Jump(address)
	return s, s.A[7] & addressMask, pushed, nil
}
