package vic

const (
	regXHigh        = 0x10
	regControl      = 0x11
	regRaster       = 0x12
	regPenX         = 0x13
	regPenY         = 0x14
	regEnabled      = 0x15
	regControl2     = 0x16
	regTall         = 0x17
	regPointers     = 0x18
	regIRQ          = 0x19
	regIRQMask      = 0x1A
	regBehind       = 0x1B
	regMulti        = 0x1C
	regWide         = 0x1D
	regSpriteHits   = 0x1E
	regGraphicsHits = 0x1F
	regBorder       = 0x20
	regBackground   = 0x21 // four of them
	regSpriteMulti  = 0x25 // two
	regSpriteColor  = 0x27 // eight
	registerCount   = 0x2F
)

// Bits of $D011 and $D016.
const (
	scrollBits = 0x07
	rsel, csel = 0x08, 0x08
	den, mcm   = 0x10, 0x10
	bmm        = 0x20
	ecm        = 0x40
)

// Bits of $D019 and $D01A.
const (
	irqRaster = 1 << iota
	irqGraphicsHit
	irqSpriteHit
	irqPen
)

// maxSettling is the longest that a write takes to pass through the chip: a change
// to $D011 reaches the border flip-flop, then the scroll latch, then the pixels.
const maxSettling = 3

// Reading a collision register holds it clear for the next twelve pixels, whose hits
// are lost (VICE's test programs, VICII/spritevssprite). This counts their cycles.
const clearingStarts = 2

// Peek returns what reading a register would, without the side effects. The 64
// addresses repeat.
func (c *Chip) Peek(reg byte) byte {
	reg &= 0x3F
	switch {
	case reg == regControl:
		return c.regs[reg]&0x7F | byte(c.raster()>>8)<<7
	case reg == regRaster:
		return byte(c.raster())
	case reg == regControl2:
		return c.regs[reg] | 0xC0
	case reg == regPointers:
		return c.regs[reg] | 0x01
	case reg == regIRQ && c.IRQ():
		return c.regs[reg] | 0xF0
	case reg == regIRQ:
		return c.regs[reg] | 0x70
	case reg >= registerCount:
		return 0xFF
	case reg == regIRQMask, reg >= regBorder:
		return c.regs[reg] | 0xF0
	}
	return c.regs[reg]
}

// Read is the CPU reading a register in the current cycle.
func (c *Chip) Read(reg byte) byte {
	v := c.Peek(reg)
	if reg &= 0x3F; reg == regSpriteHits || reg == regGraphicsHits {
		c.cleared, c.clearing = reg, clearingStarts
		c.settle(clearingStarts)
	}
	c.overhear(v)
	return v
}

// ReadAhead is Read in a cycle that the chip has yet to reach, which spares a Sync. It can
// do that only for $D011 and $D012, which programs poll, and not always: otherwise it
// does nothing.
func (c *Chip) ReadAhead(reg byte, cycle int64) (v byte, ok bool) {
	if reg &= 0x3F; reg != regControl && reg != regRaster {
		return 0, false
	}
	line, x := c.line, c.x
	c.line, c.x = c.Beam(cycle)
	if _, _, overheard := c.fetchingSprite(); !overheard || !c.usingSprites() {
		v, ok = c.Read(reg), true
	}
	c.line, c.x = line, x
	return v, ok
}

// Write is the CPU writing a register in the current cycle. It reports whether the
// answers of Watched and NextSteal may have changed. nextOpcode is what it
// will read next: if the write forces a bad line, that byte is on the bus when the
// chip expects colours.
func (c *Chip) Write(reg, v, nextOpcode byte) (refetch bool) {
	c.overhear(v)
	switch reg &= 0x3F; reg {
	case regPenX, regPenY, regSpriteHits, regGraphicsHits:
		return false
	case regIRQ:
		v = c.regs[reg] &^ v
	case regIRQMask:
		v &= 0x0F
	case regRaster, regPointers:
	case regTall:
		c.setTall(v)
	case regControl:
		c.nextOpcode = nextOpcode
		c.settle(maxSettling)
	case regControl2:
		c.settle(2)
	default:
		if reg >= regBorder {
			c.setColor(reg, v&0x0F)
			return false
		}
		c.settle(1)
	}
	c.regs[reg] = v
	return fetchRegisters>>reg&1 != 0
}

// fetchRegisters has a bit for each that decides what is fetched and when. The odd
// ones below $10 are the sprites' Y.
const fetchRegisters uint32 = 0xAAAA | 1<<regControl | 1<<regEnabled | 1<<regTall | 1<<regPointers

func (c *Chip) settle(cycles uint8) { c.settling = max(c.settling, cycles) }

func (c *Chip) setColor(reg, color byte) {
	if reg < registerCount {
		c.recolored = recoloring{c.cycle, reg, c.regs[reg]}
		c.regs[reg] = color
	}
}

// raster is the line counter, which is a cycle late in going back to 0.
func (c *Chip) raster() int {
	if c.line == 0 && c.x == 1 {
		return c.lines - 1
	}
	return c.line
}

func (c *Chip) rasterCompare() int { return int(c.regs[regControl]>>7)<<8 | int(c.regs[regRaster]) }

// compareRaster interrupts when the counter and $D012 become equal, whichever moved.
func (c *Chip) compareRaster() {
	match := c.raster() == c.rasterCompare()
	if match && !c.matched {
		c.regs[regIRQ] |= irqRaster
	}
	c.matched = match
}

// hit records collisions. Only the first since the register was read interrupts.
func (c *Chip) hit(reg, irq, sprites byte) {
	if c.regs[reg] == 0 && sprites != 0 {
		c.regs[regIRQ] |= irq
	}
	c.regs[reg] |= sprites
}

// SetLightPen sets the LP pin in the current cycle. The first time in a frame that
// it goes low, the chip latches the beam's position.
func (c *Chip) SetLightPen(low bool) {
	if low && !c.penLow {
		c.penFell = true
		c.settle(1)
	}
	c.penLow = low
}

func (c *Chip) catchPen() {
	if c.penCaught {
		return
	}
	c.penCaught = true
	if c.line == c.lines-1 && c.x > 1 { // the latch is being reset
		return
	}
	c.regs[regPenX] = byte(c.xAt[c.x+1]/2 + 2)
	if c.hmos {
		c.regs[regPenX]--
	}
	c.regs[regPenY] = byte(c.raster())
	c.regs[regIRQ] |= irqPen
}
