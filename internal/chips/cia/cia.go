// Package cia models the MOS 6526: two timers, a time-of-day clock, a shift
// register and two ports. It knows nothing of what the ports are wired to.
// [Chip8520] is its descendant in the Amiga.
//
// [Chip.Step] runs one cycle and is the definition of the chip. [Chip.Sync]
// reaches the same state by arithmetic, and [Chip.NextEvent] says when the
// interrupt line can next change. For an access in cycle n, call Sync(n) and
// then Read or Write. A read of the ICR releases the line at once, but the CPU
// has seen it by then: pass IRQ on before the access as well as after.
//
// Not modelled: the PC handshake output. The delays of the CNT, SP and FLAG
// inputs have not been checked against a real chip.
//
// Evidence in brackets names a program of Wolfgang Lorenz's suite, or one
// under CIA in VICE's test programs.
package cia

import "github.com/vblank-emu/vblank/internal/state"

// A Model is a generation of the chip. They differ in interrupt timing.
type Model uint8

const (
	Old Model = iota // 6526
	New              // 6526A and 8521

	model8520 // interrupts as late as Old, but loses no flag

	Old4485 // a 6526 of the batch with that date, whose shift register differs by a cycle
)

// The registers, which repeat every 16 bytes.
const (
	PRA = iota
	PRB
	DDRA
	DDRB
	TALo
	TAHi
	TBLo
	TBHi
	TODTenths
	TODSec
	TODMin
	TODHour
	SDR
	ICR
	CRA
	CRB
)

// Bits of the control registers.
const (
	crStart   = 0x01
	crPBOn    = 0x02
	crToggle  = 0x04
	crOneShot = 0x08
	crLoad    = 0x10
	crCNT     = 0x20 // count CNT edges; with crbTimerA, count only while CNT is high

	craSPOut  = 0x40
	cra50Hz   = 0x80
	crbTimerA = 0x40
	crbAlarm  = 0x80
)

// Pins is one bit for each line of the two ports.
type Pins struct{ A, B byte }

// A Chip is one CIA. It holds no pointers: assignment copies it.
type Chip struct {
	cycle    int64
	pr, ddr  Pins
	a, b     timer
	irq      interrupts
	tod      clock
	serial   shifter
	cnt      cntPin
	flagFell bool

	// Worked out from the rest by plan.
	quietUntil int64 // before this cycle nothing happens but counting down
	nextEvent  int64
}

// Reset puts the chip in its power-on state at a cycle. The time-of-day input
// pulses mainsHz times in clockRate cycles.
func (c *Chip) Reset(model Model, cycle int64, clockRate, mainsHz int) {
	idle := timer{counter: 0xFFFF, latch: 0xFFFF}
	*c = Chip{cycle: cycle, a: idle, b: idle, irq: interrupts{model: model}}
	c.tod.reset(cycle, clockRate, mainsHz)
	c.plan()
}

// Cycle returns the last cycle that has run.
func (c *Chip) Cycle() int64 { return c.cycle }

// IRQ reports whether the chip pulls the interrupt line.
func (c *Chip) IRQ() bool { return c.irq.line }

// Step runs one cycle.
func (c *Chip) Step() {
	c.step()
	c.plan()
}

func (c *Chip) step() {
	c.cycle++
	var sources byte
	cntRose := c.cnt.step(c.serial.pullsCNT())

	if c.a.step(c.aCountsCycles(), cntRose && !c.aCountsCycles()) {
		sources |= intTimerA
	}
	if c.b.step(c.bCountsCycles(), c.a.underflow && c.bCountsA() || cntRose && c.bCountsCNT()) {
		sources |= intTimerB
	}
	if c.serial.step(c.a.underflow, cntRose && c.a.control&craSPOut == 0) {
		sources |= intSerial
	}
	if c.tod.step(c.cycle, c.a.control&cra50Hz != 0) {
		sources |= intAlarm
	}
	if c.flagFell {
		c.flagFell = false
		sources |= intFlag
	}
	c.irq.step(c.cycle, sources)
}

func (c *Chip) aCountsCycles() bool { return c.a.control&crCNT == 0 }
func (c *Chip) bCountsCycles() bool { return c.b.control&(crCNT|crbTimerA) == 0 }
func (c *Chip) bCountsCNT() bool    { return c.b.control&(crCNT|crbTimerA) == crCNT }

func (c *Chip) bCountsA() bool {
	return c.b.control&crbTimerA != 0 && (c.b.control&crCNT == 0 || !c.cnt.low)
}

// Ports returns the levels that the chip puts on its ports. Inputs are high.
func (c *Chip) Ports() Pins {
	return Pins{c.pr.A | ^c.ddr.A, c.withTimers(c.pr.B | ^c.ddr.B)}
}

// Outputs returns the lines that the chip drives: those set in the data
// direction registers, and PB6 and PB7 while the timers have them.
func (c *Chip) Outputs() Pins {
	return Pins{c.ddr.A, c.ddr.B | c.a.control&crPBOn<<5 | c.b.control&crPBOn<<6}
}

func (c *Chip) withTimers(pb byte) byte {
	if (c.a.control|c.b.control)&crPBOn == 0 {
		return pb
	}
	return c.b.drive(c.a.drive(pb, 0x40), 0x80)
}

// Flag signals a falling edge on the FLAG pin.
func (c *Chip) Flag() {
	c.flagFell = true
	c.plan()
}

// SetSerial sets the levels that the outside leaves on CNT and SP. Both are
// high after a reset.
func (c *Chip) SetSerial(cnt, sp bool) {
	c.cnt.pulled, c.serial.inLow = !cnt, !sp
	c.plan()
}

// Serial returns the levels that the chip leaves on CNT and SP.
func (c *Chip) Serial() (cnt, sp bool) { return !c.serial.pullsCNT(), !c.serial.outLow }

// Peek returns what Read would, without its side effects.
func (c *Chip) Peek(reg byte, pins Pins) byte {
	switch reg &= 15; reg {
	case PRA:
		return pins.A
	case PRB:
		return c.withTimers(pins.B)
	case DDRA:
		return c.ddr.A
	case DDRB:
		return c.ddr.B
	case TALo:
		return byte(c.a.counter)
	case TAHi:
		return byte(c.a.counter >> 8)
	case TBLo:
		return byte(c.b.counter)
	case TBHi:
		return byte(c.b.counter >> 8)
	case SDR:
		return c.serial.data
	case ICR:
		return c.irq.peek(c.cycle)
	case CRA:
		return c.a.control
	case CRB:
		return c.b.control
	}
	return c.tod.peek(reg - TODTenths)
}

// Read reads a register. Pins is the levels on the port lines, which only PRA
// and PRB look at.
func (c *Chip) Read(reg byte, pins Pins) byte {
	v := c.Peek(reg, pins)
	switch reg & 15 {
	case TODTenths:
		c.tod.release()
	case TODHour:
		c.tod.hold()
	case ICR:
		if c.irq.acknowledge(c.cycle) {
			c.plan()
		}
	}
	return v
}

// Write writes a register.
func (c *Chip) Write(reg, v byte) {
	switch reg &= 15; reg {
	case PRA:
		c.pr.A = v
	case PRB:
		c.pr.B = v
	case DDRA:
		c.ddr.A = v
	case DDRB:
		c.ddr.B = v
	case TALo:
		c.a.writeLow(v)
	case TAHi:
		c.a.writeHigh(v)
	case TBLo:
		c.b.writeLow(v)
	case TBHi:
		c.b.writeHigh(v)
	case SDR:
		c.serial.write(v, c.a.control&craSPOut != 0)
	case ICR:
		c.irq.writeMask(c.cycle, v)
	case CRA:
		if (v^c.a.control)&craSPOut != 0 {
			c.serial.turn(v&craSPOut != 0, c.irq.model)
		}
		c.a.writeControl(v)
	case CRB:
		c.b.writeControl(v)
	default:
		c.tod.write(reg-TODTenths, v, c.b.control&crbAlarm != 0)
	}
	if reg > DDRB {
		c.plan()
	}
}

// Fields lists the chip's state.
func (c *Chip) Fields(s *state.Codec) {
	state.Int(s, &c.cycle)
	state.Int(s, &c.pr.A, &c.pr.B, &c.ddr.A, &c.ddr.B)
	s.Bool(&c.cnt.pulled, &c.cnt.low, &c.flagFell)
	c.a.fields(s)
	c.b.fields(s)
	c.irq.fields(s)
	c.tod.fields(s, c.cycle)
	c.serial.fields(s)
	c.plan()
}
