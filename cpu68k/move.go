package cpu68k

import "math/bits"

func moveq(c *CPU, op uint16) {
	*c.upperD(op) = uint32(test(c, int8(op)))
	c.prefetch()
}

func movea[T size](c *CPU, op uint16) {
	v, _ := operand[T](c, op)
	*c.upperA(op) = uint32(v)
	c.prefetch()
}

func moveToD[T size](c *CPU, op uint16) {
	v, _ := operand[T](c, op)
	set(c.upperD(op), test(c, v))
	c.prefetch()
}

// destination is MOVE's second effective address, in the usual order of bits.
func destination(op uint16) uint16 { return op>>3&0o70 | op>>9&7 }

func moveToMemory[T size](c *CPU, op uint16) {
	v, _ := operand[T](c, op)
	an := c.upperA(op)
	a, ahead := *an, int32(2)
	mode := op >> 6 & 7
	if mode > modeDecrement {
		a, ahead = c.controlAddress(destination(op)), 0
	}
	if !isByte[T]() && a&1 != 0 {
		abortMove(c, op, a, v, ahead)
	}
	test(c, v)
	store(c, a, v)
	if mode == modeIncrement {
		*an += stride[T](op >> 9)
	}
	c.prefetch()
}

// moveToLong writes as soon as the address is in the queue, if the operand came
// from memory.
func moveToLong[T size](c *CPU, op uint16) {
	if !inMemory(op) {
		moveToMemory[T](c, op)
		return
	}
	v, _ := operand[T](c, op)
	high := c.extension()
	a := uint32(high)<<16 | uint32(c.irc)
	if !isByte[T]() && a&1 != 0 {
		abortMove(c, op, a, v, 0)
	}
	test(c, v)
	store(c, a, v)
	c.extension()
	c.prefetch()
}

// moveDown is MOVE to -(An), which prefetches first.
func moveDown[T size](c *CPU, op uint16) {
	v, _ := operand[T](c, op)
	test(c, v)
	c.prefetch()
	an := c.upperA(op)
	if isLong[T]() {
		c.align(*an-2, dataWrite, 0)
		*an -= 4
		c.write16(*an+2, uint16(v))
		c.writeRest(*an, uint16(uint32(v)>>16))
		return
	}
	*an -= stride[T](op >> 9)
	if !isByte[T]() && *an&1 != 0 {
		c.opcode = c.ir // the write is the instruction's last act, so the next is already decoded
		c.align(*an, dataWrite, 0)
	}
	store(c, *an, v)
}

// abortMove raises the address error of MOVE's write. A long is tested a word at
// a time, and how far that has got depends on the modes.
func abortMove[T size](c *CPU, op uint16, a uint32, v T, ahead int32) {
	switch to := modeOf(destination(op)); {
	case !isLong[T]():
		test(c, v)
	case inMemory(op) && (to <= modeIncrement || to == modeLong):
		test(c, int16(v))
	case inMemory(op) || to >= modeShort:
		test(c, v)
	case to >= modeDisplaced:
		c.setNZ(v < 0, c.zero() && int32(v)>>16 == 0) // the high word alone, which can only clear Z (cputester)
	}
	c.align(a, dataWrite, ahead)
}

// register numbers D0 to D7 and then A0 to A7.
func (c *CPU) register(n int) *uint32 {
	if n&8 != 0 {
		return &c.A[n&7]
	}
	return &c.D[n&7]
}

func movemLoad[T size](c *CPU, op uint16) {
	list := c.extension()
	a, kind := c.controlAddress(op), dataRead
	if modeOf(op) >= modePCDisplaced {
		kind = programRead
	}
	c.align(a, kind, 2)
	for ; list != 0; list &= list - 1 {
		word := c.read16(a)
		v := signed(word)
		if isLong[T]() {
			v = uint32(word)<<16 | uint32(c.readRest(a+2))
		}
		*c.register(bits.TrailingZeros16(list)) = v
		a += bytesOf[T]()
	}
	c.discarding = true
	c.read16(a) // the reads run a word ahead
	c.discarding = false
	if modeOf(op) == modeIncrement {
		c.A[op&7] = a
	}
	c.prefetch()
}

func movemStore[T size](c *CPU, op uint16) {
	list := c.extension()
	for a := c.controlAddress(op); list != 0; list &= list - 1 {
		c.align(a, dataWrite, 2)
		store(c, a, T(*c.register(bits.TrailingZeros16(list))))
		a += bytesOf[T]()
	}
	c.prefetch()
}

// movemDown is MOVEM to -(An), whose list runs from A7 to D0.
func movemDown[T size](c *CPU, op uint16) {
	a := c.A[op&7]
	for list := c.extension(); list != 0; list &= list - 1 {
		v := *c.register(15 - bits.TrailingZeros16(list))
		a -= 2
		c.align(a, dataWrite, 2)
		c.write16(a, uint16(v))
		if isLong[T]() {
			a -= 2
			c.writeRest(a, uint16(v>>16))
		}
	}
	c.A[op&7] = a
	c.prefetch()
}

func movepLoad[T size](c *CPU, op uint16) {
	a := c.A[op&7] + signed(c.extension())
	var v uint32
	for i := range bytesOf[T]() {
		v = v<<8 | uint32(c.read8(a+2*i))
	}
	set(c.upperD(op), T(v))
	c.prefetch()
}

func movepStore[T size](c *CPU, op uint16) {
	a := c.A[op&7] + signed(c.extension())
	for i := range bytesOf[T]() {
		c.write8(a+2*i, byte(*c.upperD(op)>>(8*(bytesOf[T]()-1-i))))
	}
	c.prefetch()
}

// loadAddress works out the address for LEA and PEA, which index more slowly.
func (c *CPU) loadAddress(op uint16) uint32 {
	a := c.controlAddress(op)
	if m := modeOf(op); m == modeIndexed || m == modePCIndexed {
		c.Cycle += 2
	}
	return a
}

func lea(c *CPU, op uint16) {
	*c.upperA(op) = c.loadAddress(op)
	c.prefetch()
}

func pea(c *CPU, op uint16) {
	a := c.loadAddress(op)
	if m := modeOf(op); m == modeShort || m == modeLong {
		c.push(a)
		c.prefetch()
		return
	}
	c.prefetch()
	c.push(a)
}

// link loads An before it writes, and A7 after, as an odd stack shows (cputester).
func link(c *CPU, op uint16) {
	displacement := signed(c.extension())
	frame, old := c.A[7]-4, c.A[op&7]
	c.A[op&7] = frame
	c.align(frame, dataWrite, 2)
	store(c, frame, int32(old))
	c.A[7] = frame + displacement
	c.prefetch()
}

func unlk(c *CPU, op uint16) {
	frame := c.A[op&7]
	c.align(frame, dataRead, 2)
	c.A[7] = frame + 4
	c.A[op&7] = c.read32(frame)
	c.prefetch()
}

func exgD(c *CPU, op uint16)  { c.exchange(c.upperD(op), &c.D[op&7]) }
func exgA(c *CPU, op uint16)  { c.exchange(c.upperA(op), &c.A[op&7]) }
func exgDA(c *CPU, op uint16) { c.exchange(c.upperD(op), &c.A[op&7]) }

func (c *CPU) exchange(x, y *uint32) {
	*x, *y = *y, *x
	c.prefetch()
	c.Cycle += 2
}

func swap(c *CPU, op uint16) {
	d := &c.D[op&7]
	*d = uint32(test(c, int32(bits.RotateLeft32(*d, 16))))
	c.prefetch()
}

func extWord(c *CPU, op uint16) {
	d := &c.D[op&7]
	set(d, test(c, int16(int8(*d))))
	c.prefetch()
}

func extLong(c *CPU, op uint16) {
	d := &c.D[op&7]
	*d = uint32(test(c, int16(*d)))
	c.prefetch()
}
