package vic

import (
	"encoding/binary"
	"math/bits"
)

// This file is how sprites get their data; sprites.go is how they show it.

// lowest returns the first sprite in a set. Loops clear it with set &= set - 1.
func lowest(set byte) int { return bits.TrailingZeros8(set) & 7 }

func (c *Chip) usingSprites() bool {
	return c.regs[regEnabled]|c.dma|c.displayed|c.armed|c.shifting != 0
}

// spritesAt returns those of a set that are enabled and have their top at line.
func (c *Chip) spritesAt(line int, set byte) byte {
	if set &= c.regs[regEnabled]; set == 0 {
		return 0
	}
	return set & (equalYs(c.regs[:8], byte(line)) | equalYs(c.regs[8:16], byte(line))<<4)
}

// equalYs compares four sprites' Y registers with y at once, each in 16 bits.
func equalYs(positions []byte, y byte) byte {
	const ones = 0x0001_0001_0001_0001
	differences := binary.LittleEndian.Uint64(positions)>>8&(0xFF*ones) ^ uint64(y)*ones
	equal := ^(differences + 0xFF*ones) >> 8 & ones
	return byte(equal * 0x0001_0002_0004_0008 >> 48)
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
	if first <= c.spriteCheck+1 { // the second check finds nothing that the first did not
		starting := c.spritesAt(c.line, ^c.dma)
		c.dma |= starting
		c.yFlops |= starting
		for set := starting; set != 0; set &= set - 1 {
			c.sprites[lowest(set)].mcBase = 0
		}
		if starting&1 != 0 && first > c.spriteCheck {
			c.late = 3
		}
	}
	if within(expansionToggle, first, last) {
		c.yFlops ^= c.dma & c.regs[regTall]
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
	pointers, rest := c.pointerAt.between(first, last), c.dataAt.between(first, last)
	if pointers|rest == 0 {
		return
	}
	base := c.pointerAddress(0)
	table := (*[8]byte)(c.Memory.Blocks[base>>12&3][base&0xFFF:])
	for set := (pointers | rest) & c.dma; set != 0; set &= set - 1 {
		i := lowest(set)
		s := &c.sprites[i]
		mc, first := s.mc, pointers>>i&1 != 0
		if first {
			s.pointer = table[i]
		}
		shape := (*[64]byte)(c.Memory.Blocks[s.pointer>>6][int(s.pointer&63)<<6:])
		if first {
			s.data[0] = choose(c.late > 0, 0xFF, shape[mc&63])
			mc++
		}
		if rest>>i&1 != 0 {
			s.data[1], s.data[2] = shape[mc&63], shape[(mc+1)&63]
			mc += 2
		}
		s.mc = mc & 63
	}
	idle := c.regs[regEnabled] &^ c.dma
	for set := pointers & idle; set != 0; set &= set - 1 {
		c.sprites[lowest(set)].data[0] = 0xFF
	}
	for set := rest & idle; set != 0; set &= set - 1 {
		s := &c.sprites[lowest(set)]
		s.data[1], s.data[2] = c.Memory.read(0x3FFF), 0xFF
	}
}

// fetchingSprite tells whose fetch cycle this is, and which of its two.
func (c *Chip) fetchingSprite() (i int, second, ok bool) {
	n := c.since(c.pointerAt.of[0], c.x)
	return n / 2, n%2 == 1, n < 16
}

// overhear gives a sprite the byte of a register access, when the CPU has the bus in
// a half cycle that would be the sprite's (VICE's test programs, VICII/sb_sprite_fetch).
func (c *Chip) overhear(v byte) {
	if i, second, ok := c.fetchingSprite(); ok {
		c.sprites[i].data[choose(second, 2, 0)] = v
	}
}
