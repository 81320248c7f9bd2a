package cpu6502

// result sets N and Z from v and returns it.
func (c *CPU) result(v byte) byte {
	c.nz = uint16(v)
	return v
}

func (c *CPU) lda(v byte) { c.A = c.result(v) }
func (c *CPU) ldx(v byte) { c.X = c.result(v) }
func (c *CPU) ldy(v byte) { c.Y = c.result(v) }
func (c *CPU) ora(v byte) { c.lda(c.A | v) }
func (c *CPU) and(v byte) { c.lda(c.A & v) }
func (c *CPU) eor(v byte) { c.lda(c.A ^ v) }

func (c *CPU) cmp(v byte) { c.compare(c.A, v) }
func (c *CPU) cpx(v byte) { c.compare(c.X, v) }
func (c *CPU) cpy(v byte) { c.compare(c.Y, v) }

func (c *CPU) compare(r, v byte) {
	c.carry = bit(r >= v)
	c.result(r - v)
}

func (c *CPU) bit(v byte) {
	c.nz = word(c.A&v, v&flagN)
	c.overflow = v >> 6 & 1
}

// test sets Z alone, from A AND v.
func (c *CPU) test(v byte) { c.nz = word(bit(c.A&v != 0), bit(c.negative())<<7) }

func (c *CPU) tsb(v byte) byte { c.test(v); return v | c.A }
func (c *CPU) trb(v byte) byte { c.test(v); return v &^ c.A }

func (c *CPU) inc(v byte) byte { return c.result(v + 1) }
func (c *CPU) dec(v byte) byte { return c.result(v - 1) }
func (c *CPU) asl(v byte) byte { c.carry = v >> 7; return c.result(v << 1) }
func (c *CPU) lsr(v byte) byte { c.carry = v & 1; return c.result(v >> 1) }

func (c *CPU) rol(v byte) byte {
	v, c.carry = v<<1|c.carry, v>>7
	return c.result(v)
}

func (c *CPU) ror(v byte) byte {
	v, c.carry = v>>1|c.carry<<7, v&1
	return c.result(v)
}

func (c *CPU) adc(v byte) {
	if c.decimal {
		c.adcDecimal(v)
	} else {
		c.add(v)
	}
}

func (c *CPU) sbc(v byte) {
	if c.decimal {
		c.sbcDecimal(v)
	} else {
		c.add(^v)
	}
}

func (c *CPU) add(v byte) {
	sum := uint(c.A) + uint(v) + uint(c.carry)
	c.overflow = (c.A ^ byte(sum)) & (v ^ byte(sum)) >> 7
	c.carry = byte(sum >> 8)
	c.lda(byte(sum))
}

// adcDecimal on NMOS takes Z from the binary sum, and N and V from the sum with
// only its low digit corrected. CMOS sets N and Z from the result.
func (c *CPU) adcDecimal(v byte) {
	binary := c.A + v + c.carry
	lo := uint(c.A&0x0F) + uint(v&0x0F) + uint(c.carry)
	if lo > 9 {
		lo = (lo+6)&0x0F + 0x10
	}
	sum := uint(c.A&0xF0) + uint(v&0xF0) + lo
	c.overflow = (c.A ^ byte(sum)) & (v ^ byte(sum)) >> 7
	c.nz = word(bit(binary != 0), byte(sum)&flagN)
	if sum >= 0xA0 {
		sum += 0x60
	}
	c.A, c.carry = byte(sum), bit(sum > 0xFF)
	if c.cmos {
		c.result(c.A)
	}
}

// sbcDecimal on NMOS leaves the flags as a binary subtraction would. The two
// families correct the digits in a different order, which shows on invalid BCD.
func (c *CPU) sbcDecimal(v byte) {
	lowBorrow := c.A&0x0F < v&0x0F+1-c.carry
	c.add(^v)
	switch {
	case lowBorrow && c.cmos:
		c.A -= 6
	case lowBorrow:
		c.A = c.A&0xF0 | (c.A-6)&0x0F
	}
	if c.carry == 0 {
		c.A -= 0x60
	}
	if c.cmos {
		c.result(c.A)
	}
}
