// Package via models the 6522 Versatile Interface Adapter: two ports with their
// control lines, two timers and a shift register. It knows nothing of what they are
// wired to.
//
// The timers are not ticked. Sync brings them to a cycle of the chip's own clock by
// arithmetic, and NextEvent says when the interrupt line can next change. An access
// comes at the end of the cycle that the chip has reached.
//
// The timing follows readings of real BBC Micros by Chris Evans, whose programs the
// comments cite by name. Reset leaves the timers counting from $FFFF.
package via

// The registers.
const (
	ORB = iota
	ORA
	DDRB
	DDRA
	T1CL
	T1CH
	T1LL
	T1LH
	T2CL
	T2CH
	SR
	ACR
	PCR
	IFR
	IER
	ORANoHandshake
)

// The interrupt flags.
const (
	ca2Flag = 1 << iota
	ca1Flag
	shiftFlag
	cb2Flag
	cb1Flag
	t2Flag
	t1Flag
	anyFlag
)

// The bits of ACR.
const (
	latchA       = 0x01
	latchB       = 0x02
	t2CountsPB6  = 0x20
	t1Continuous = 0x40
	t1DrivesPB7  = 0x80
)

// A Chip is one VIA. It holds no pointers, so assignment copies it. Call Reset before use.
type Chip struct {
	cycle              int64
	a, b               port
	t1, t2             timer
	pb7                bool // T1's output
	t2Timed            bool // ACR's choice, which takes a cycle to act (VIA.T23)
	shifter            shifter
	acr, pcr, ifr, ier byte
	// raised is the timer flags that were set in this very cycle. Nothing can clear
	// those (VIA.I2).
	raised byte
}

// Reset puts the chip in its power-on state at the given cycle.
func (c *Chip) Reset(cycle int64) {
	idle, free := timer{count: 0xFFFF, latch: 0xFFFF}, port{c1: true, c2: true}
	*c = Chip{cycle: cycle, a: free, b: free, t1: idle, t2: idle, pb7: true, t2Timed: true}
}

// Cycle returns the cycle that the chip has reached.
func (c *Chip) Cycle() int64 { return c.cycle }

// IRQ reports whether the chip asks for an interrupt.
func (c *Chip) IRQ() bool { return c.ifr&c.ier != 0 }

func (c *Chip) clear(flags byte) { c.ifr &^= flags &^ c.raised }

// Read reads a register. in is what the outside drives the ports to, high where it
// does not.
func (c *Chip) Read(reg byte, in Pins) byte {
	v := c.Peek(reg, in)
	switch reg & 0x0F {
	case ORB:
		c.clear(c.b.cleared(c.pcr>>4) << 3)
	case ORA:
		c.clear(c.a.cleared(c.pcr))
		c.a.strobe(c.cycle)
	case T1CL:
		c.clear(t1Flag)
	case T2CL:
		c.clear(t2Flag)
	case SR:
		c.startShifting()
	}
	return v
}

// Peek returns what Read would, with no side effect.
func (c *Chip) Peek(reg byte, in Pins) byte {
	switch reg & 0x0F {
	case ORB:
		if c.acr&latchB != 0 && c.ifr&cb1Flag != 0 {
			in.B = c.b.latched
		}
		// Unlike port A, it reads its outputs from the register and not from the pins.
		return c.Ports().B & (in.B | c.drivenB())
	case DDRB:
		return c.b.direction
	case DDRA:
		return c.a.direction
	case T1CL:
		return byte(c.t1.count)
	case T1CH:
		return byte(c.t1.count >> 8)
	case T1LL:
		return byte(c.t1.latch)
	case T1LH:
		return byte(c.t1.latch >> 8)
	case T2CL:
		return byte(c.t2.count)
	case T2CH:
		return byte(c.t2.count >> 8)
	case SR:
		return c.shifter.bits
	case ACR:
		return c.acr
	case PCR:
		return c.pcr
	case IFR:
		if c.IRQ() {
			return c.ifr | anyFlag
		}
		return c.ifr
	case IER:
		return c.ier | anyFlag
	}
	if c.acr&latchA != 0 && c.ifr&ca1Flag != 0 {
		return c.a.latched
	}
	return c.a.level() & in.A
}

// Written returns what a write to a register would replace.
func (c *Chip) Written(reg byte) byte {
	switch reg &= 0x0F; reg {
	case ORB:
		return c.b.output
	case ORA, ORANoHandshake:
		return c.a.output
	case T1CL, T1CH:
		reg += T1LL - T1CL
	case T2CL:
		return byte(c.t2.latch)
	}
	return c.Peek(reg, Pins{})
}

// Write writes a register.
func (c *Chip) Write(reg, v byte) {
	pb6 := c.b.level() & 0x40
	if c.WriteGrounded(reg, v); pb6 > c.b.level()&0x40 {
		c.PulsePB6()
	}
}

// WriteGrounded is Write for a chip whose PB6 is tied low, so that it cannot pulse it.
func (c *Chip) WriteGrounded(reg, v byte) {
	switch reg & 0x0F {
	case ORB:
		c.b.output = v
		c.clear(c.b.cleared(c.pcr>>4) << 3)
		c.b.strobe(c.cycle)
	case ORA:
		c.a.output = v
		c.clear(c.a.cleared(c.pcr))
		c.a.strobe(c.cycle)
	case ORANoHandshake:
		c.a.output = v
	case DDRB:
		c.b.direction = v
	case DDRA:
		c.a.direction = v
	case T1CL, T1LL:
		c.t1.latch = c.t1.latch&0xFF00 | uint16(v)
	case T1CH, T1LH:
		c.t1.latch = c.t1.latch&0xFF | uint16(v)<<8
		c.clear(t1Flag) // by either (VIA.I1)
		if reg&0x0F == T1CH {
			c.t1.start(c.t1.latch)
			c.pb7 = false
		}
	case T2CL:
		c.t2.latch = uint16(v)
	case T2CH:
		c.t2.start(uint16(v)<<8 | c.t2.latch&0xFF)
		c.clear(t2Flag)
	case SR:
		c.shifter.bits = v
		c.startShifting()
	case ACR:
		c.writeACR(v)
	case PCR:
		c.pcr = v
	case IFR:
		c.clear(v)
	case IER:
		if c.ier &^= v; v&anyFlag != 0 {
			c.ier |= v &^ anyFlag
		}
	}
}

func (c *Chip) writeACR(v byte) {
	// T1's output is held high for as long as it is kept from the pin (VIA.PB2, and on a
	// 1541, drive/viavarious/via10 in VICE's test programs).
	c.pb7 = c.pb7 || v&^c.acr&t1DrivesPB7 != 0
	c.acr = v
	// In the cycle of a timeout, one-shot mode wins whether it comes or goes (VIA.AC2, AC3).
	if c.raised&t1Flag != 0 && v&t1Continuous == 0 {
		c.t1.armed = false
	}
	if c.shiftMode() == shiftOff {
		c.shifter.edges = 0
		c.clear(shiftFlag)
	}
}
