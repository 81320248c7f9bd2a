// Package blitter models the part of Agnus that combines three sources, A, B and C, into a
// destination D, fills outlines and draws lines.
//
// It runs a cycle for each bus slot that it is offered. A blit starts with three idle
// cycles, and then each word takes these, where - is idle:
//
//	A or -      always
//	B           if used
//	C           if used
//	D           if used; it writes the word before, and is idle in the first
//	-           without C, if there is no D or there is a fill
//
// A dot of a line takes - C - D, or - B C - - D. Every blit ends with - D, which writes the
// last word of an area and is otherwise idle.
//
// A change of BLTCON in mid-blit alters the cycles from the next word on, and never hangs
// the chip. Lines are drawn as if their width were 2, as it should be.
package blitter

import "github.com/vblank-emu/vblank/internal/chipram"

// The registers, by their offset from $DFF000.
const (
	bltcon0  = 0x40
	bltcon1  = 0x42
	bltafwm  = 0x44
	bltalwm  = 0x46
	bltcpth  = 0x48
	bltdptl  = 0x56
	bltsize  = 0x58
	bltcon0l = 0x5A
	bltsizv  = 0x5C
	bltsizh  = 0x5E
	bltcmod  = 0x60
	bltdmod  = 0x66
	bltcdat  = 0x70
	bltbdat  = 0x72
	bltadat  = 0x74
)

// The bits of BLTCON0, between the minterms and A's shift.
const (
	useD = 0x100 << iota
	useC
	useB
	useA
)

// The bits of BLTCON1, below B's shift.
const (
	lineMode = 1 << iota
	descending
	fillCarryIn
	inclusiveFill
	exclusiveFill
	_
	_
	outputOff // ECS

	anyFill = inclusiveFill | exclusiveFill
)

// The channels, in the order of their registers.
const (
	chC = iota
	chB
	chA
	chD
)

// A Chip is one blitter. It holds no pointers.
type Chip struct {
	ecs                 bool
	con0, con1          uint16
	firstMask, lastMask uint16
	pointer             [4]uint32
	modulo              [4]int16
	data                [4]uint16 // D's is the word on its way out
	oldA, oldB          uint16    // the words before, whose bits are shifted in
	shiftedB            uint16
	width, height       uint16 // as last written
	columns, rows       uint16 // still to do, with the one in hand
	cycles              cycles // what is left of this word; none when idle
	carry               uint8  // of the fill
	pending, endsRow    bool   // of D's word
	dotted              bool   // this row of a line has its dot
	ones                uint16 // the bits that have been set in any word

	// These follow from BLTCON0 and BLTCON1.
	word           cycles
	stride         int32
	shiftA, shiftB shifter
	function       function
}

// Reset stops the chip and clears its registers.
func (c *Chip) Reset(ecs bool) {
	*c = Chip{ecs: ecs}
	c.decode()
}

// Busy reports whether a blit is under way.
func (c *Chip) Busy() bool { return c.cycles != 0 }

// BusyFlag is BBUSY in DMACONR, which drops before the two cycles that end a blit.
func (c *Chip) BusyFlag() bool { return c.Busy() && c.rows != 0 }

// Zero reports whether every word of the blit has been zero, written or not.
func (c *Chip) Zero() bool { return c.ones == 0 }

// Write sets a register.
func (c *Chip) Write(register, value uint16) {
	switch register {
	case bltcon0:
		c.con0 = value
		c.decode()
	case bltcon1:
		c.con1 = value
		c.decode()
	case bltafwm:
		c.firstMask = value
	case bltalwm:
		c.lastMask = value
	case bltsize:
		c.height = size(value>>6, 1<<10)
		c.start(size(value, 1<<6))
	case bltcon0l:
		if c.ecs {
			c.con0 = c.con0&0xFF00 | value&0xFF
			c.decode()
		}
	case bltsizv:
		if c.ecs {
			c.height = size(value, 1<<15)
		}
	case bltsizh:
		if c.ecs {
			c.start(size(value, 1<<11))
		}
	case bltcdat:
		c.data[chC] = value
	case bltbdat:
		c.loadB(value)
	case bltadat:
		c.data[chA] = value
	default:
		c.writeChannel(register, value)
	}
}

func (c *Chip) writeChannel(register, value uint16) {
	switch {
	case register >= bltcpth && register <= bltdptl:
		if p := &c.pointer[(register-bltcpth)/4]; register&2 == 0 {
			*p = *p&0xFFFF | uint32(value)<<16
		} else {
			*p = *p&^0xFFFF | uint32(value&^1)
		}
	case register >= bltcmod && register <= bltdmod:
		c.modulo[(register-bltcmod)/2] = int16(value &^ 1)
	}
}

// size reads a field in which zero stands for the limit.
func size(field, limit uint16) uint16 { return (field-1)&(limit-1) + 1 }

func (c *Chip) start(width uint16) {
	c.width, c.columns, c.rows = width, width, size(c.height, 1<<15)
	c.oldA, c.oldB = 0, 0
	c.carry = c.carryIn()
	c.pending, c.dotted, c.ones = false, false, 0
	c.cycles = c.word.after(idle).after(idle).after(idle)
}

// A cycle is what the chip does with one slot.
type cycle uint8

const (
	idle cycle = iota + 1
	readA
	readB
	readC
	writeD
	lastWrite
	lineB
	lineC
	lineD
)

// cycles is a queue of up to sixteen, with the first in the lowest four bits.
type cycles uint64

const ending = cycles(idle) | cycles(lastWrite)<<4

func (q cycles) after(first cycle) cycles { return q<<4 | cycles(first) }

// with is after, if wanted.
func (q cycles) with(first cycle, wanted bool) cycles {
	if wanted {
		return q.after(first)
	}
	return q
}

// decode works out what follows from the control registers. A queue is built from its end.
func (c *Chip) decode() {
	c.decodeShifts()
	c.function = newFunction(uint8(c.con0))
	hasA, hasB, hasC, hasD := c.con0&useA != 0, c.con0&useB != 0, c.con0&useC != 0, c.con0&useD != 0
	var q cycles
	if c.con1&lineMode != 0 {
		c.word = q.after(lineD).after(idle).with(idle, hasB).after(lineC).with(lineB, hasB).after(idle)
		return
	}
	q = q.with(idle, !hasC && (!hasD || c.con1&anyFill != 0))
	c.word = q.with(writeD, hasD).with(readC, hasC).with(readB, hasB).with(readA, hasA).with(idle, !hasA)
}

func (c *Chip) decodeShifts() {
	down := c.con1&descending != 0
	if c.stride = 2; down {
		c.stride = -2
	}
	c.shiftA, c.shiftB = newShifter(c.con0>>12, down), newShifter(c.con1>>12, down)
}

// Step runs one cycle in a slot that is free. An idle cycle does not take the slot, and
// leaves it to the CPU. Done comes once, with the blit's last cycle.
func (c *Chip) Step(m *chipram.Memory) (taken, done bool) {
	now := cycle(c.cycles & 15)
	c.cycles >>= 4
	switch now {
	case idle:
	case readA:
		c.data[chA], taken = m.Read(chipram.Blitter, c.advance(chA, c.columns == 1)), true
	case readB:
		c.loadB(m.Read(chipram.Blitter, c.advance(chB, c.columns == 1)))
		taken = true
	case readC:
		c.data[chC], taken = m.Read(chipram.Blitter, c.advance(chC, c.columns == 1)), true
	case writeD, lastWrite:
		if taken = c.pending; taken {
			if a := c.advance(chD, c.endsRow); c.outputs() {
				m.Write(chipram.Blitter, a, c.data[chD])
			}
		}
		if now == lastWrite {
			return taken, true
		}
	case lineB, lineC:
		taken = c.readForLine(m, now)
	case lineD:
		return c.drawDot(m), false
	default:
		return false, false
	}
	if c.cycles == 0 {
		c.combine()
	}
	return taken, false
}

func (c *Chip) outputs() bool { return c.con1&outputOff == 0 || !c.ecs }

// Soonest returns a number of Steps in fewer than which done cannot come, unless a
// register is written.
func (c *Chip) Soonest() int {
	if c.con1&lineMode != 0 || c.rows <= 2 {
		return max(int(c.rows), 1)
	}
	// A word takes two cycles at least. A dot from before a change of mode can end one more row.
	return 2 * int(c.rows-2) * int(c.width)
}
