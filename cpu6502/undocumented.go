package cpu6502

// The undocumented NMOS instructions, under the names that "No More Secrets" uses.

// unstableBits is what A is ORed with in ANE and LXA. It varies between chips.
const unstableBits = 0xEE

func (c *CPU) slo(v byte) byte { v = c.asl(v); c.ora(v); return v }
func (c *CPU) rla(v byte) byte { v = c.rol(v); c.and(v); return v }
func (c *CPU) sre(v byte) byte { v = c.lsr(v); c.eor(v); return v }
func (c *CPU) rra(v byte) byte { v = c.ror(v); c.adc(v); return v }
func (c *CPU) dcp(v byte) byte { c.cmp(v - 1); return v - 1 }
func (c *CPU) isc(v byte) byte { c.sbc(v + 1); return v + 1 }

func (c *CPU) lax(v byte) { c.lda(v); c.X = v }
func (c *CPU) las(v byte) { c.S &= v; c.lax(c.S) }
func (c *CPU) anc(v byte) { c.and(v); c.carry = c.A >> 7 }
func (c *CPU) alr(v byte) { c.A = c.lsr(c.A & v) }
func (c *CPU) lxa(v byte) { c.lax((c.A | unstableBits) & v) }

// ane loses bits 0 and 4 of its constant when RDY holds it
// (VICE's test programs, CPU/ane).
func (c *CPU) ane() {
	bits, start := c.ANEBits, c.Cycle
	v := c.imm()
	if c.Cycle > start+1 {
		bits &= unstableBits
	}
	c.lda((c.A | bits) & c.X & v)
}

func (c *CPU) sbx(v byte) {
	c.compare(c.A&c.X, v)
	c.X = c.A&c.X - v
}

// arr is AND and ROR with the adder half involved: it supplies C and V, and in
// decimal mode corrects each digit by the value before the rotation.
func (c *CPU) arr(v byte) {
	v &= c.A
	c.lda(v>>1 | c.carry<<7)
	c.carry, c.overflow = v>>7, (v>>7^v>>6)&1
	if !c.decimal {
		return
	}
	if v&0x0F >= 5 {
		c.A = c.A&0xF0 | (c.A+6)&0x0F
	}
	c.carry = bit(v >= 0x50)
	c.A += c.carry * 0x60
}

// storeHigh is SHA, SHX, SHY and TAS. The value meets the address's high byte plus
// one on an internal bus, and replaces that byte if the index carries. When RDY
// holds the cycle before the write, the value is stored whole.
func (c *CPU) storeHigh(base uint16, index, v byte) {
	a := base + uint16(index)
	start := c.Cycle
	c.read(c.uncarried(base, a))
	mixed := v & (byte(base>>8) + 1)
	if a^base > 0xFF {
		a = word(byte(a), mixed)
	}
	if c.Cycle == start+1 {
		v = mixed
	}
	c.write(a, v)
}
