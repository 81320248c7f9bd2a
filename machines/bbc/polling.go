package bbc

import (
	"github.com/vblank-emu/vblank/cpu6502"
	ula "github.com/vblank-emu/vblank/internal/chips/tube"
)

// Most of the time one processor works, and the other goes round a loop that only looks at
// the Tube's status. Then the worker runs alone. The poller catches up by arithmetic when
// the worker stops, or is about to change the Tube.

// A poller finds such loops for one processor. It is no part of the state.
type poller struct {
	seen cpu6502.State // at the start of a lap
	// lap is the loop's length in the processor's own cycles, while it is left behind.
	lap int64
}

const (
	bitOpcode  = 0x2C // BIT of an absolute address
	longestLap = 32
	// margin is the most cycles in an instruction that does not reach the bus.
	margin = 8
)

// polls reports whether a CPU with its code in memory is at the start of a lap, and sets lap.
// That it came through the last unchanged shows that no interrupt is on its way.
func (w *poller) polls(cpu *cpu6502.State, memory []byte, tube *ula.ULA, side ula.Side) bool {
	if int(cpu.PC) >= len(memory) || memory[cpu.PC] != bitOpcode {
		return false
	}
	took := cpu.Cycle - w.seen.Cycle
	if cpu.PC != w.seen.PC && took > 0 && took < longestLap {
		return false
	}
	w.seen.Cycle = cpu.Cycle
	if w.seen == *cpu && took > 0 && took == lapLength(cpu, memory, tube, side) {
		w.lap = took
		return true
	}
	w.seen = *cpu
	return false
}

// lapLength follows pairs of a BIT of a status and a branch on it. It returns their cycles
// if they lead back to the CPU as it is, or else 0.
func lapLength(cpu *cpu6502.State, memory []byte, tube *ula.ULA, side ula.Side) (cycles int64) {
	const pair, zero = 5, 0x02
	first := [...]uint16{ula.Host: 0xFEE0, ula.Parasite: ulaStart}[side]
	for pc := int(cpu.PC); cycles < longestLap && pc >= 0 && pc+pair < len(memory); {
		code := memory[pc : pc+pair]
		a, branch := uint16(code[1])|uint16(code[2])<<8, code[3]
		if code[0] != bitOpcode || a&^6 != first || branch&0x9F != 0x10 { // BPL, BMI, BVC or BVS
			return 0
		}
		status := tube.Peek(side, byte(a))
		pc, cycles = pc+pair, cycles+6
		if set := status&(0x80>>(branch>>6)) != 0; set == (branch&0x20 != 0) {
			to := pc + int(int8(code[4]))
			if cycles++; to>>8 != pc>>8 {
				cycles++
			}
			pc = to
		}
		if flags := cpu.P(); pc == int(cpu.PC) && (flags^status)&0xC0 == 0 && (flags&zero != 0) == (cpu.A&status == 0) {
			return cycles
		}
	}
	return 0
}

// strideParasite runs one of the parasite's instructions or, if the host polls, those that
// begin by a cycle. It stops at anything that a run must look at.
func (b *board) strideParasite(until int64) (arrived bool) {
	p, w := b.parasite, &b.parasite.hostPoller
	until = min(until, b.nextEvent-margin) // the host's last instruction must end before its next event
	if until < p.next()+longestLap || !b.mayStride() || !b.tubeAnswers() || b.cpu.Cycle == w.seen.Cycle ||
		!w.polls(&b.cpu.State, b.ram[:screenPage<<8], &p.ula, ula.Host) {
		return p.step()
	}
	for exitCode, end := b.exitCode, until*hostTicks/p.ticks; ; {
		if arrived = p.cpu.RunDirect(end - margin); arrived {
			p.began = p.next() - 1 // or before, which the Tube cannot tell
		} else {
			arrived = p.step()
		}
		if arrived || w.lap == 0 || p.cpu.Cycle > end || p.probe.HasHits() || b.exitCode != exitCode || p.cpu.Halted() {
			b.wakeHost()
			return arrived
		}
	}
}

// strideHost is strideParasite for the host.
func (b *board) strideHost(until int64) (arrived bool) {
	p, w := b.parasite, &b.parasite.poller
	if until < b.cpu.Cycle+longestLap || !b.mayStride() || p.booting || p.cpu.Cycle == w.seen.Cycle ||
		!w.polls(&p.cpu.State, p.ram[:ulaStart], &p.ula, ula.Parasite) {
		return b.stepHost()
	}
	for exitCode, frames := b.exitCode, b.display.Frames(); ; {
		if arrived = b.cpu.RunDirect(until - margin); arrived {
			p.began = b.Now()
		} else {
			arrived = b.stepHost()
		}
		if arrived || w.lap == 0 || b.cpu.Cycle > until || b.probe.HasHits() ||
			b.exitCode != exitCode || b.cpu.Halted() || b.display.Frames() != frames {
			p.wake()
			return arrived
		}
	}
}

func (b *board) mayStride() bool {
	return !b.reference && !b.parasite.loan.wanted && !b.parasite.ula.ParasiteReset()
}

// wakeHost brings a host that was left behind up to the parasite's instruction.
func (b *board) wakeHost() {
	if w := &b.parasite.hostPoller; w.lap != 0 {
		b.cpu.Cycle += max(b.parasite.began-b.cpu.Cycle, 0) / w.lap * w.lap
		for w.lap = 0; b.cpu.Cycle <= b.parasite.began; {
			b.cpu.Step()
		}
		b.probe.DropHits() // nobody is watching it
	}
}

// wake is wakeHost for the parasite.
func (p *parasite) wake() {
	if w := &p.poller; w.lap != 0 {
		p.cpu.Cycle += max(p.began*hostTicks/p.ticks-p.cpu.Cycle, 0) / w.lap * w.lap
		for w.lap = 0; p.next() < p.began; {
			p.cpu.Step()
		}
		p.probe.DropHits()
	}
}
