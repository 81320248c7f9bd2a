package cpu6502

// Each addressing mode makes its bus cycles and returns the operand's address.
// Indexed modes come in two kinds: reads skip the cycle that carries into the high
// byte when there is no carry, and writes never do.

func word(lo, hi byte) uint16 { return uint16(hi)<<8 | uint16(lo) }

// idle is a cycle in which the CPU has no use for the bus.
func (c *CPU) idle() { c.touch(c.PC) }

func (c *CPU) imm() byte {
	c.PC++
	return c.fetch(c.PC - 1)
}

func (c *CPU) zp() uint16 { return uint16(c.imm()) }

func (c *CPU) zpIndexed(i byte) uint16 {
	base := c.fetch(c.PC)
	c.PC++
	c.touch(uint16(base))
	return uint16(base + i)
}

func (c *CPU) abs() uint16 {
	pc := c.PC
	c.PC = pc + 2
	lo := c.fetch(pc)
	return word(lo, c.fetch(pc+1))
}

func (c *CPU) absRead(i byte) uint16 {
	pc := c.PC
	c.PC = pc + 2
	lo := c.fetch(pc)
	base := word(lo, c.fetch(pc+1))
	a := base + uint16(i)
	if a^base > 0xFF {
		c.touch(c.uncarried(base, a))
	}
	return a
}

func (c *CPU) absWrite(i byte) uint16 {
	pc := c.PC
	c.PC = pc + 2
	lo := c.fetch(pc)
	base := word(lo, c.fetch(pc+1))
	a := base + uint16(i)
	if c.c12 && a^base <= 0xFF { // as on NMOS (Tom Seddon's timing tests, &21 and &31)
		c.touch(a)
	} else {
		c.touch(c.uncarried(base, a))
	}
	return a
}

// uncarried is the address on the bus while the carry is added: on NMOS the right
// offset in the wrong page, on CMOS the instruction's last byte.
func (c *CPU) uncarried(base, a uint16) uint16 {
	if c.cmos {
		return c.PC - 1
	}
	return base&0xFF00 | a&0xFF
}

// indirect is (zp), and the first part of (zp),Y.
func (c *CPU) indirect() uint16 {
	p := c.fetch(c.PC)
	c.PC++
	lo := c.read(uint16(p))
	return word(lo, c.read(uint16(p+1)))
}

func (c *CPU) indirectX() uint16 {
	p := c.zpIndexed(c.X)
	lo := c.read(p)
	return word(lo, c.read((p+1)&0xFF))
}

func (c *CPU) indirectYRead() uint16 {
	base := c.indirect()
	a := base + uint16(c.Y)
	if a^base > 0xFF {
		c.touch(c.uncarried(base, a))
	}
	return a
}

func (c *CPU) indirectYWrite() uint16 {
	base := c.indirect()
	a := base + uint16(c.Y)
	c.touch(c.uncarried(base, a))
	return a
}

// modify is a read-modify-write. While the ALU works, NMOS writes the old value
// back and CMOS reads it again.
func (c *CPU) modify(a uint16, op func(*CPU, byte) byte) {
	c.write(a, op(c, c.hold(a, c.read(a))))
}

// hold is the middle cycle of a read-modify-write. In plain memory it only takes time.
// The zero page's instructions, of which arithmetic is made, spell out modify so that
// all of it inlines.
func (c *CPU) hold(a uint16, v byte) byte { return c.holdOr(a, v, (*CPU).holdOnBus) }

func (c *CPU) holdOr(a uint16, v byte, slow func(*CPU, uint16, byte)) byte {
	if c.WritePages[a>>8] != nil && c.Cycle+1 < c.Deadline && a > 1 {
		c.Cycle++
	} else {
		slow(c, a, v)
	}
	return v
}

//go:noinline
func (c *CPU) holdOnBus(a uint16, v byte) {
	if c.cmos {
		c.touch(a)
	} else {
		c.write(a, v)
	}
}

func (c *CPU) stack() uint16 { return 0x100 | uint16(c.S) }

func (c *CPU) push(v byte) {
	c.write(c.stack(), v)
	c.S--
}

func (c *CPU) pull() byte {
	c.S++
	return c.read(c.stack())
}

// firstPull is a pull with the two cycles that come before an instruction's first.
func (c *CPU) firstPull() byte {
	c.idle()
	c.touch(c.stack())
	c.S++
	return c.read(c.stack())
}
