package blitter

import "github.com/vblank-emu/vblank/internal/chipram"

// The bits of BLTCON1 in line mode. A line always moves along one axis, and sometimes
// along the other.
const (
	singleDot     = 0x02 // SING: one dot to a row, as a fill needs
	alwaysBack    = 0x04 // AUL: up or left
	sometimesBack = 0x08 // SUL
	sometimesY    = 0x10 // SUD
	sign          = 0x40 // of the error term, which is in A's pointer
)

// oneShift is 1 in the shift field of either control register. In line mode A's is the
// dot's place in its word, and B's is the place in the texture.
const oneShift = 0x1000

func (c *Chip) readForLine(m *chipram.Memory, now cycle) (taken bool) {
	switch {
	case now == lineB:
		c.data[chB] = m.Read(chipram.Blitter, c.pointer[chB])
		c.pointer[chB] += uint32(c.modulo[chB])
	case c.con0&useC != 0:
		c.data[chC] = m.Read(chipram.Blitter, c.pointer[chC])
	default:
		return false
	}
	return true
}

// drawDot writes a dot and finds the next. It is C's enable that allows the write, and D's
// pointer serves only for the first dot: after that it follows C's.
func (c *Chip) drawDot(m *chipram.Memory) (taken bool) {
	dot, texture := c.data[chA]&c.firstMask>>(c.con0>>12), -(c.data[chB] >> (c.con1 >> 12) & 1)
	c.data[chD] = uint16(c.function.apply(uint64(dot), uint64(texture), uint64(c.data[chC])))
	c.ones |= c.data[chD]
	if taken = c.con0&useC != 0 && !(c.dotted && c.con1&singleDot != 0); taken {
		m.Write(chipram.Blitter, c.pointer[chD], c.data[chD])
	}
	c.dotted = true

	c.move(c.con1&sometimesY == 0, c.con1&alwaysBack != 0)
	change := c.modulo[chB]
	if c.con1&sign == 0 {
		c.move(c.con1&sometimesY != 0, c.con1&sometimesBack != 0)
		change = c.modulo[chA]
	}
	if c.con0&useA != 0 {
		c.pointer[chA] += uint32(change)
	}
	if c.con1 = c.con1&^sign - oneShift; int16(c.pointer[chA]) < 0 {
		c.con1 |= sign
	}
	c.pointer[chD] = c.pointer[chC]
	c.decodeShifts()
	c.cycles = c.word
	if c.rows--; c.rows == 0 {
		c.cycles = ending
	}
	return taken
}

func (c *Chip) move(vertical, back bool) {
	switch {
	case vertical && back:
		c.pointer[chC], c.dotted = c.pointer[chC]-uint32(c.modulo[chC]), false
	case vertical:
		c.pointer[chC], c.dotted = c.pointer[chC]+uint32(c.modulo[chC]), false
	case back:
		if c.con0 < oneShift {
			c.pointer[chC] -= 2
		}
		c.con0 -= oneShift
	default:
		if c.con0 += oneShift; c.con0 < oneShift {
			c.pointer[chC] += 2
		}
	}
}
