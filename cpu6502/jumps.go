package cpu6502

func (c *CPU) branch(taken bool) {
	pc := c.PC + 1
	offset := c.fetch(pc - 1)
	c.PC = pc
	if !taken {
		return
	}
	pollCycle := c.Cycle - 2
	c.idle()
	c.PC = pc + uint16(int8(offset))
	switch {
	case c.PC^pc > 0xFF:
		c.touch(pc&0xFF00 | c.PC&0xFF)
	case c.horizon == 0:
		// A taken branch that stays in its page does not poll again in its extra
		// cycle (VICE's test programs, interrupts/branchquirk).
		c.pollAt(pollCycle)
	}
}

func (c *CPU) jsr() {
	pc := c.PC + 1
	lo := c.fetch(pc - 1)
	c.touch(c.stack())
	c.write(c.stack(), byte(pc>>8))
	c.S--
	c.write(c.stack(), byte(pc))
	c.S--
	c.PC = word(lo, c.fetch(pc))
}

func (c *CPU) rts() {
	lo := c.firstPull()
	c.S++
	pc := word(lo, c.read(c.stack()))
	c.touch(pc)
	c.PC = pc + 1
}

// jmpIndirect on NMOS does not carry into the pointer's high byte. CMOS spends a
// cycle putting that right.
func (c *CPU) jmpIndirect() {
	p := c.abs()
	lo := c.read(p)
	hi := c.read(p&0xFF00 | (p+1)&0xFF)
	if c.cmos {
		hi = c.read(p + 1)
	}
	c.PC = word(lo, hi)
}

func (c *CPU) jmpIndexed() {
	p := c.abs() + uint16(c.X)
	c.touch(c.PC - 2)
	lo := c.read(p)
	c.PC = word(lo, c.read(p+1))
}

// branchOnBit is BBR and BBS.
func (c *CPU) branchOnBit(mask, want byte) {
	a := c.zp()
	v := c.read(a)
	c.touch(a)
	offset := c.imm()
	if v&mask != want {
		return
	}
	pc := c.PC
	c.touch(pc)
	c.PC += uint16(int8(offset))
	if c.PC^pc > 0xFF {
		c.touch(pc)
	}
}
