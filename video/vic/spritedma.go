package vic

import "math/bits"

// This file is how sprites get their data; sprites.go is how they show it.

// lowest returns the first sprite in a set. Loops clear it with set &= set - 1.
func lowest(set byte) int { return bits.TrailingZeros8(set) & 7 }

func (c *Chip) usingSprites() bool {
	return c.regs[regEnabled]|c.dma|c.displayed|c.armed|c.shifting != 0
}

// spritesAt returns those of a set that are enabled and have their top at line.
func (c *Chip) spritesAt(line int, set byte) (found byte) {
	for set &= c.regs[regEnabled]; set != 0; set &= set - 1 {
		if i := lowest(set); c.regs[2*i+1] == byte(line) {
			found |= 1 << i
		}
	}
	return found
}

// finishedSprites returns those whose DMA ends at the next spriteAdvance.
func (c *Chip) finishedSprites() (found byte) {
	for set := c.dma & c.yFlops; set != 0; set &= set - 1 {
		if i := lowest(set); c.sprites[i].mc == 63 {
			found |= 1 << i
		}
	}
	return found
}

// controlSprites does what falls to the DMA counters between two cycles of a line.
func (c *Chip) controlSprites(first, last int) {
	if within(spriteAdvance, first, last) {
		for set := c.dma & c.yFlops; set != 0; set &= set - 1 {
			i := lowest(set)
			s := &c.sprites[i]
			if s.mcBase = s.mc; s.mc == 63 {
				c.dma &^= 1 << i
			}
		}
	}
	if last < c.spriteCheck {
		return
	}
	for x := max(first, c.spriteCheck); x <= min(last, c.spriteCheck+1); x++ {
		starting := c.spritesAt(c.line, ^c.dma)
		c.dma |= starting
		c.yFlops |= starting
		for set := starting; set != 0; set &= set - 1 {
			c.sprites[lowest(set)].mcBase = 0
		}
		if starting&1 != 0 && x > c.spriteCheck {
			c.late = 3
		}
		if x == expansionToggle {
			c.yFlops ^= c.dma & c.regs[regTall]
		}
	}
	if within(c.displayCheck(), first, last) {
		c.checkDisplay()
	}
}

func (c *Chip) checkDisplay() {
	for set := c.dma; set != 0; set &= set - 1 {
		s := &c.sprites[lowest(set)]
		s.mc = s.mcBase
	}
	appearing := c.spritesAt(c.line, c.dma&^c.displayed)
	c.displayed = c.displayed&c.dma | appearing
	// A sprite far enough to the right now shows what its last idle fetch left.
	for set := appearing; set != 0; set &= set - 1 {
		c.sprites[lowest(set)].load()
	}
}

// setTall sets the Y expansion flip-flop of every sprite that is no longer expanded.
// Doing so just as MCBASE is about to be loaded mixes the two counters, which is
// known as sprite crunch.
func (c *Chip) setTall(tall byte) {
	if c.x == spriteAdvance-1 {
		for set := c.dma &^ tall &^ c.yFlops; set != 0; set &= set - 1 {
			s := &c.sprites[lowest(set)]
			s.mc = s.mcBase&s.mc&0b101010 | (s.mcBase|s.mc)&0b010101
		}
	}
	c.yFlops |= ^tall
}

func (c *Chip) pointerAddress(i int) uint16 { return c.matrixBase() | 0x3F8 | uint16(i) }

// fetchSprites makes the p- and s-accesses between two cycles of a line. Each sprite
// has two cycles: the pointer and a byte, then two bytes. Without DMA the chip gets
// only the middle one, from the idle address.
func (c *Chip) fetchSprites(first, last int) {
	if first > lastSpriteLoad && last < c.pointerAt[0] {
		return
	}
	for set := c.dma | c.regs[regEnabled]; set != 0; set &= set - 1 {
		i := lowest(set)
		s, dma := &c.sprites[i], c.dma>>i&1 != 0
		if within(c.pointerAt[i], first, last) {
			s.data[0] = 0xFF
			if dma {
				s.pointer = c.Memory.read(c.pointerAddress(i))
				s.data[0] = choose(c.late > 0, 0xFF, s.fetch(&c.Memory))
			}
		}
		switch {
		case !within(c.wrap(c.pointerAt[i]+1), first, last):
		case dma:
			s.data[1] = s.fetch(&c.Memory)
			s.data[2] = s.fetch(&c.Memory)
		default:
			s.data[1], s.data[2] = c.Memory.read(0x3FFF), 0xFF
		}
	}
}

func (s *sprite) fetch(m *Memory) byte {
	v := m.read(uint16(s.pointer)<<6 | uint16(s.mc))
	s.mc = (s.mc + 1) & 63
	return v
}

// fetchingSprite tells whose fetch cycle this is, and which of its two.
func (c *Chip) fetchingSprite() (i int, second, ok bool) {
	n := c.since(c.pointerAt[0], c.x)
	return n / 2, n%2 == 1, n < 16
}

// overhear gives a sprite the byte of a register access, when the CPU has the bus in
// a half cycle that would be the sprite's (VICE's test programs, VICII/sb_sprite_fetch).
func (c *Chip) overhear(v byte) {
	if i, second, ok := c.fetchingSprite(); ok {
		c.sprites[i].data[choose(second, 2, 0)] = v
	}
}
