package bbc

import (
	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/probe6502"
)

// This file runs two processors.
//
// Their instructions run whole, in the order of the host's cycles in which they begin,
// and the host's first within a cycle. So the machine at a cycle is one thing, however it
// got there: all that begins by then has run, and nothing else. Each instruction of either
// processor has such a moment just before it, and so can be stopped at and gone back to
// by its cycle alone.

// moment is the last cycle in which all that begins has run. It is the machine's time,
// and may be a little before the host's own.
func (b *board) moment() int64 {
	if b.parasite == nil {
		return b.Now()
	}
	return min(b.cpu.Cycle, b.parasite.next()) - 1
}

func (k *checkpoint) moment(f *fitting) int64 {
	if k.parasite == nil {
		return k.cpu.Cycle - 1
	}
	return min(k.cpu.Cycle, k.parasite.cpu.Cycle*f.parasiteTicks()/hostTicks) - 1
}

// inStep checks a state from a file: neither processor is far behind the other.
func (k *checkpoint) inStep(f *fitting) bool {
	const longest = 100
	if k.parasite == nil {
		return true
	}
	own := k.parasite.cpu.Cycle
	lead := own*f.parasiteTicks()/hostTicks - k.cpu.Cycle
	return own >= 0 && own < never/(2*hostTicks) && max(lead, -lead) < longest
}

// frameIsAhead reports whether the host has seen a frame end at a time that the machine
// has yet to reach.
func (b *board) frameIsAhead() bool { return b.parasite != nil && b.moment() < b.display.FrameStart() }

// A timeline is a board that tells the machine's time, for package past.
type timeline struct{ *board }

func (t timeline) Now() int64 { return t.moment() }

// stepHost runs one of the host's instructions, and reports whether it has come to a breakpoint.
func (b *board) stepHost() (arrived bool) {
	b.parasite.began = b.cpu.Cycle
	arrived = b.cpu.Run(b.cpu.Cycle + 1)
	if b.parasite.loan.wanted {
		b.tendLoan()
	}
	return arrived
}

// runPair runs the bare board towards a cycle.
func (b *board) runPair(until int64) {
	switch p := b.parasite; {
	case b.input.breakHeld:
		if b.Now() < until {
			b.run(until)
		}
		p.waitFor(min(b.cpu.Cycle, until+1))
	case b.cpu.Cycle <= p.next():
		b.strideHost(until)
	default:
		b.strideParasite(until)
	}
}

// A turn is a step of the addressed processor, or the end of a frame, that the run has yet
// to hear of. It hears just before that processor's next instruction.
type turn struct {
	open             bool
	stepped, arrived bool
}

// addressedNext is the cycle in which the addressed processor's next instruction begins.
func (m *Machine) addressedNext() int64 {
	if m.onParasite {
		return m.board.parasite.next()
	}
	return m.board.cpu.Cycle
}

// stretchPair is [Machine.stretch] for two processors. The run ends at end.
func (m *Machine) stretchPair(until, end int64, limit *machines.Limit) (arrived, stop bool) {
	b, p := m.board, m.board.parasite
	if b.input.breakHeld {
		b.runPair(until)
		return false, false
	}
	over, frames := false, b.display.Frames()
	m.turn.open = m.turn.open || b.frameIsAhead()
	for {
		host, second := b.cpu.Cycle, p.next()
		now := min(host, second)
		if now > until || m.turn.open && now == m.addressedNext() && now > p.began && (m.turn.stepped || !b.frameIsAhead()) {
			break
		}
		var last bool
		if host == now {
			last = m.hostTurn(m.strideLimit(until, limit, m.onParasite), limit)
			m.turn.open = m.turn.open || b.display.Frames() != frames
		} else {
			last = m.parasiteTurn(m.strideLimit(until, limit, !m.onParasite), limit)
		}
		if last || m.exitPort && b.exitCode != noExit {
			over, until = true, p.began // the rest of this cycle still runs
		}
	}
	if now := b.moment(); !over && now < end && now+1 < m.addressedNext() {
		return false, false
	}
	t := m.turn
	m.turn = turn{}
	cpu, probe := m.addressed()
	return t.arrived, t.stepped && probe.Report(cpu, limit)
}

// strideLimit says how far one processor may run alone: not at all if the other, which
// would be left behind, is being watched.
func (m *Machine) strideLimit(until int64, limit *machines.Limit, otherIsAddressed bool) int64 {
	if m.turn.open || limit.EveryStep || otherIsAddressed && (limit.Observe != nil || len(limit.Addresses) > 0) {
		return 0
	}
	return until
}

// hostTurn runs the host, and reports whether the run must end at once.
func (m *Machine) hostTurn(until int64, limit *machines.Limit) (over bool) {
	b := m.board
	describe := limit.EveryStep && !m.onParasite
	if describe {
		opcode, bank := b.Code(b.cpu.PC)
		b.TakeStalled()
		b.probe.Begin(b.cpu, opcode, bank, b.Now())
	}
	arrived := b.strideHost(until)
	if describe {
		_, bank := b.Code(b.cpu.PC)
		b.probe.End(b.cpu, bank, b.Now(), b.TakeStalled())
	}
	if arrived {
		m.passLandmark()
		b.probe.Arrived(b.cpu, b.banks[b.cpu.PC>>8].String())
		_, waiting := b.waiting()
		if over = waiting && limit.Idle && m.typist.Next == 0; over {
			b.parasite.began = b.Now() // the run ends here whether or not that was in a stride
		}
	}
	if describe || arrived || b.probe.HasHits() {
		m.noteTurn(b.cpu, &b.probe, arrived)
	}
	return over || b.cpu.Halted()
}

func (m *Machine) parasiteTurn(until int64, limit *machines.Limit) (over bool) {
	p := m.board.parasite
	describe := limit.EveryStep && m.onParasite && !p.ula.ParasiteReset()
	if describe {
		p.probe.Begin(p.cpu, p.peek(p.cpu.PC), parasiteBank(p.cpu.PC), p.next()-1)
	}
	arrived := m.board.strideParasite(until)
	if describe {
		p.probe.End(p.cpu, parasiteBank(p.cpu.PC), p.next()-1, 0)
	}
	if arrived {
		m.passParasiteLandmark()
		p.probe.Arrived(p.cpu, parasiteBank(p.cpu.PC))
	}
	if p.probe.HasHits() {
		p.retime(p.probe.Step(p.cpu).Hits)
	}
	if describe || arrived || p.probe.HasHits() {
		m.noteTurn(p.cpu, &p.probe, arrived)
	}
	return p.cpu.Halted()
}

// retime turns the cycles of the last step's hits into the host's.
func (p *parasite) retime(hits []machines.Hit) {
	for i := range hits {
		if at := &hits[i].Cycle; *at == p.cpu.Cycle { // an arrival
			*at = p.next()
		} else {
			*at = min(*at*p.ticks/hostTicks, p.next()-1)
		}
	}
}

// noteTurn follows a step that may be of interest.
func (m *Machine) noteTurn(cpu *cpu6502.CPU, probe *probe6502.Probe, arrived bool) {
	if addressed, _ := m.addressed(); cpu == addressed {
		m.turn = turn{open: true, stepped: true, arrived: arrived}
	} else {
		probe.DropHits()
	}
}
