package blitter

// advance returns a channel's address, and moves its pointer on.
func (c *Chip) advance(channel int, endsRow bool) uint32 {
	a := c.pointer[channel]
	if c.pointer[channel] = a + uint32(c.stride); endsRow {
		c.pointer[channel] += uint32(int32(c.modulo[channel]>>1) * c.stride)
	}
	return a
}

// A shifter is a barrel shifter. It multiplies, so as to be the same in either direction.
type shifter struct{ old, word uint32 }

func newShifter(by uint16, left bool) shifter {
	if left {
		return shifter{1 << by, 1 << (16 + by)}
	}
	return shifter{1 << (32 - by), 1 << (16 - by)}
}

// shift shifts a word, and brings in the bits of the one before.
func (s *shifter) shift(old, word uint16) uint16 {
	return uint16((uint32(old)*s.old + uint32(word)*s.word) >> 16)
}

// loadB shifts B as it is loaded, even by the CPU, so a later change of shift misses it.
func (c *Chip) loadB(word uint16) {
	c.shiftedB = c.shiftB.shift(c.oldB, word)
	c.data[chB], c.oldB = word, word
}

// combine makes a word for D from the sources, and goes on to the next.
func (c *Chip) combine() {
	a := c.data[chA]
	if c.columns == c.width {
		a &= c.firstMask
	}
	if c.endsRow = c.columns == 1; c.endsRow {
		a &= c.lastMask
	}
	d := uint16(c.function.apply(uint64(c.shiftA.shift(c.oldA, a)), uint64(c.shiftedB), uint64(c.data[chC])))
	if c.con1&anyFill != 0 {
		d = uint16(c.fill(uint64(d), 16))
	}
	c.oldA, c.data[chD], c.pending, c.cycles = a, d, c.con0&useD != 0, c.word
	c.ones |= d
	if c.columns--; !c.endsRow {
		return
	}
	c.columns, c.carry = c.width, c.carryIn()
	if c.rows--; c.rows == 0 {
		c.cycles = ending
	}
}

func (c *Chip) carryIn() uint8 { return uint8(c.con1 / fillCarryIn & 1) }

// fill works from right to left through so many bits, and each set bit flips the carry.
func (c *Chip) fill(edges uint64, width uint) uint64 {
	inside := edges ^ edges<<1
	inside ^= inside << 2
	inside ^= inside << 4
	inside ^= inside << 8
	inside ^= inside << 16
	inside ^= inside<<32 ^ -uint64(c.carry)
	c.carry = uint8(inside >> (width - 1) & 1)
	if c.con1&inclusiveFill != 0 {
		return inside | edges
	}
	return inside
}

// A function of A, B and C is kept as an exclusive-or of their products, which takes fewer
// operations than a sum of minterms. Element 4a+2b+c is -1 if that product is in it.
type function [8]int8

func newFunction(minterms uint8) (f function) {
	terms := minterms ^ minterms&0x55<<1
	terms ^= terms & 0x33 << 2
	terms ^= terms & 0x0F << 4
	for i := range f {
		f[i] = -int8(terms >> i & 1)
	}
	return f
}

func (f *function) apply(a, b, c uint64) uint64 {
	return uint64(f[0]) ^ uint64(f[1])&c ^ b&(uint64(f[2])^uint64(f[3])&c) ^
		a&(uint64(f[4])^uint64(f[5])&c^b&(uint64(f[6])^uint64(f[7])&c))
}
