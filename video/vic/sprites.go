package vic

// A sprite is one sprite's counters and shift register.
type sprite struct {
	data                [3]byte
	pointer, mc, mcBase byte

	x     uint16 // its X a cycle ago, which is what the beam is compared with
	shift uint32 // 24 bits, at the top
	pixel byte   // two bits; 0 is transparent
	// moves is false on every other pixel of a wide sprite, and pairStarts on every
	// other bit of a multicolour one.
	moves, pairStarts bool
}

func (s *sprite) load() {
	s.shift = uint32(s.data[0])<<24 | uint32(s.data[1])<<16 | uint32(s.data[2])<<8
}

func (s *sprite) stop() { s.pixel, s.moves, s.pairStarts = 0, false, false }

func (s *sprite) empty() bool { return s.shift == 0 && s.pixel == 0 }

// next shifts out one pixel.
func (s *sprite) next(wide, multi bool) {
	if s.moves {
		switch {
		case !multi:
			s.pixel = byte(s.shift>>31) << 1
		case s.pairStarts:
			s.pixel = byte(s.shift >> 30)
		}
		s.pairStarts = s.pairStarts != multi
		s.shift <<= 1
	}
	s.moves = !s.moves || !wide
}

// changeMulti is what a change to the sprite's bit in $D01C does to its pairs
// (VICE's test programs, VICII/spritesplit).
func (s *sprite) changeMulti(multi, hmos bool) {
	switch {
	case !hmos:
		s.pairStarts = false
	case !s.moves:
		s.pairStarts = !s.pairStarts || !multi
	}
}

// Pixels, counted from the start of the cycle after a sprite's pointer fetch, at
// which its fetch gets in the way of its display. In between, the shift register
// stands still and repeats its pixel (VICE's test programs, VICII/spritex).
const (
	freezePixel = 3
	stopPixel   = 8 + 2
	loadPixel   = 8 + 4
	thawPixel   = 8 + 7
)

// Pixels of a cycle before which the shift registers see a change.
const (
	armPixel  = 4
	widePixel = 6 // priority too
)

// shiftSprite runs sprite i for the eight pixels of cycle x, and returns them as two
// bit planes.
func (c *Chip) shiftSprite(i, x int) (high, low byte) {
	s, bit := &c.sprites[i], byte(1)<<i
	armed, shifting := c.armed&bit != 0, c.shifting&bit != 0
	wide, multi := c.wide&bit != 0, c.multi&bit != 0
	fetchPixel := 8 * (c.since(c.pointerAt.of[i], x) - 1)
	arming := x == c.displayCheck()+1
	start := int(s.x) - int(c.xAt[x])
	if !shifting && !within(start, 0, 7) && !arming && fetchPixel != loadPixel&^7 {
		return 0, 0
	}
	multiPixel := choose(c.hmos, 6, 7)
	for p := range 8 {
		if p == armPixel && arming {
			armed = c.displayed&bit != 0
		}
		if p == widePixel {
			wide = c.regs[regWide]&bit != 0
		}
		if p == multiPixel && multi != (c.regs[regMulti]&bit != 0) {
			if multi = !multi; shifting {
				s.changeMulti(multi, c.hmos)
			}
		}
		if fetchPixel+p == loadPixel && armed {
			s.load()
		}
		frozen := within(fetchPixel+p, freezePixel, thawPixel-1)
		if p == start && armed && !shifting && !frozen {
			shifting, s.moves, s.pairStarts = true, true, true
		}
		if shifting && !frozen {
			if c.hmos && fetchPixel+p == freezePixel-1 && s.moves {
				// A pair that begins here gets only its first bit (VICII/spritefetchbug).
				s.shift &^= 1 << 30
			}
			s.next(wide, multi)
		}
		if shifting && (s.empty() || fetchPixel+p == stopPixel) {
			shifting = false
			s.stop()
		}
		high, low = high<<1|s.pixel>>1, low<<1|s.pixel&1
	}
	c.armed = c.armed&^bit | choose(armed, bit, 0)
	c.shifting = c.shifting&^bit | choose(shifting, bit, 0)
	return high, low
}

// latchSprites ends a cycle by taking in the registers.
func (c *Chip) latchSprites() {
	for i := range c.sprites {
		c.sprites[i].x = uint16(c.regs[regXHigh]>>i&1)<<8 | uint16(c.regs[2*i])
	}
	c.behind, c.wide, c.multi = c.regs[regBehind], c.regs[regWide], c.regs[regMulti]
}

func spriteInk(i int, pixel byte) ink {
	return choose(pixel == 2, regSpriteColor+byte(i), regSpriteMulti+pixel>>1)
}
