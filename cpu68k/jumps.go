package cpu68k

// branchTarget is where a branch leads. A displacement of zero in the opcode
// means that it is in the next word.
func (c *CPU) branchTarget(op uint16) uint32 {
	if byte(op) == 0 {
		return c.pc + signed(c.irc)
	}
	return c.pc + uint32(int8(op))
}

func bcc(c *CPU, op uint16) {
	if c.holds(op) {
		c.Cycle += 2
		c.jump(c.branchTarget(op), c.pc)
		return
	}
	c.Cycle += 4
	if byte(op) == 0 {
		c.extension()
	}
	c.prefetch()
}

func bsr(c *CPU, op uint16) {
	target := c.branchTarget(op)
	c.Cycle += 2
	c.push(c.pc + 2*bit(byte(op) == 0))
	c.jump(target, target)
}

func dbcc(c *CPU, op uint16) {
	if !c.holds(op) {
		dbf(c, op)
		return
	}
	c.Cycle += 4
	c.extension()
	c.prefetch()
}

func dbf(c *CPU, op uint16) {
	c.Cycle += 2
	target := c.pc + signed(c.irc)
	c.align(target, programRead, 2)
	d := &c.D[op&7]
	count := int16(*d) - 1
	set(d, count)
	if count != -1 {
		c.jump(target, 0)
		return
	}
	c.fetch(target) // begun before the count is known
	c.extension()
	c.prefetch()
}

// jumpTarget works out where JMP or JSR leads, and where the next instruction is.
// Their last word is used where it lies in the queue, and is not replaced.
func (c *CPU) jumpTarget(op uint16) (target, next uint32) {
	base := c.A[op&7]
	switch modeOf(op) {
	case modeIndirect:
		return base, c.pc
	case modeLong:
		high := c.extension()
		return uint32(high)<<16 | uint32(c.irc), c.pc + 2
	case modeShort:
		base = 0
	case modePCDisplaced:
		base = c.pc
	case modePCIndexed:
		base = c.pc
		fallthrough
	case modeIndexed:
		c.Cycle += 6
		return base + c.index(c.irc), c.pc + 2
	}
	c.Cycle += 2
	return base + signed(c.irc), c.pc + 2
}

func jmp(c *CPU, op uint16) {
	target, _ := c.jumpTarget(op)
	c.jump(target, c.current+2)
}

func jsr(c *CPU, op uint16) {
	target, next := c.jumpTarget(op)
	if target&1 != 0 {
		c.abort(target, programRead, next)
	}
	c.irc, c.pc = c.fetch(target), next
	c.push(next)
	c.pc = target
	c.prefetch()
}

func rts(c *CPU, _ uint16) {
	sp := c.A[7]
	c.align(sp, dataRead, 0)
	c.A[7] += 4
	c.jump(c.read32(sp), c.pc)
}

func (c *CPU) popFrame() (sr uint16, pc uint32) {
	sp := c.A[7]
	c.align(sp, dataRead, 0)
	c.A[7] += 6
	sr = c.read16(sp)
	return sr, c.read32(sp + 2)
}

func rtr(c *CPU, _ uint16) {
	ccr, pc := c.popFrame()
	c.setCCR(ccr)
	c.jump(pc, c.pc)
}

func rte(c *CPU, _ uint16) {
	if c.privileged() {
		sr, pc := c.popFrame()
		c.loadSR(sr)
		c.jump(pc, c.pc)
	}
}
