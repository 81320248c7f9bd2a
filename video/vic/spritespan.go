package vic

import "encoding/binary"

// A run is up to maxRun pixels of one sprite, as bit planes with the first pixel in
// the top bit.
type run struct {
	sprite, start int
	high, low     uint64
}

const maxRun = 48

// shiftSprites moves every shift register through a span and lists the runs that
// come out, by sprite. Runs that can neither be seen nor set a new collision bit
// may be left out.
func (c *Chip) shiftSprites(first, last int, visible bool) {
	busy := c.displayed | c.armed | c.shifting
	wanted := busy &^ c.regs[regGraphicsHits]
	if visible || busy&^c.regs[regSpriteHits] != 0 {
		wanted = busy
	}
	for set := busy; set != 0; set &= set - 1 {
		i := lowest(set)
		c.shiftSpan(i, first, last, wanted>>i&1 != 0)
	}
}

// shiftSpan skips from one thing that happens to a sprite to the next. A row that
// starts and ends with nothing in its way comes out whole; any other goes by cycles.
func (c *Chip) shiftSpan(i, first, last int, wanted bool) {
	s, bit := &c.sprites[i], byte(1)<<i
	freeze := c.wrap(c.pointerAt[i] + 1)
	load := c.wrap(freeze + 1)
	for x := first; x <= last; x++ {
		if c.shifting&bit == 0 {
			start := choose(c.xAt[x] == s.x&^7, x, int(c.cycleAt[s.x>>3&63]))
			start = ahead(start, x)
			arm := choose((c.armed^c.displayed)&bit != 0, ahead(c.displayCheck()+1, x), never)
			clear := min(arm, ahead(freeze, x), ahead(load, x), last+1)
			pixel := 8*start + int(s.x&7)
			if x = min(start, arm, ahead(load, x)); x > last {
				return
			}
			switch {
			case x == arm || x == start && x == load:
			case c.armed&bit == 0:
				continue
			case x == load:
				s.load()
				continue
			case pixel+choose(c.wide&bit != 0, 48, 24)+2 <= 8*clear: // it stops two pixels after its last
				if wanted && s.shift != 0 {
					c.runs = append(c.runs, wholeRun(i, pixel, s.shift, c.wide&bit != 0, c.multi&bit != 0))
				}
				s.shift = 0
				continue
			}
		}
		if high, low := c.shiftSprite(i, x); high|low != 0 && wanted {
			c.extendRun(i, 8*x, high, low)
		}
	}
}

// never is a cycle beyond every line.
const never = 2 * maxLineCycles

// ahead returns the cycle of an event, or never if it is before x.
func ahead(event, x int) int { return choose(event >= x, event, never) }

func wholeRun(sprite, start int, bits uint32, wide, multi bool) run {
	high, low := bits, uint32(0)
	if multi {
		high, low = bits&0xAAAAAAAA, bits&0x55555555
		high, low = high|high>>1, low|low<<1
	}
	if wide {
		return run{sprite, start, doubled(high), doubled(low)}
	}
	return run{sprite, start, uint64(high) << 32, uint64(low) << 32}
}

// doubled repeats each bit.
func doubled(bits uint32) uint64 {
	v := uint64(bits)
	v = (v | v<<16) & 0x0000FFFF0000FFFF
	v = (v | v<<8) & 0x00FF00FF00FF00FF
	v = (v | v<<4) & 0x0F0F0F0F0F0F0F0F
	v = (v | v<<2) & 0x3333333333333333
	v = (v | v<<1) & 0x5555555555555555
	return v | v<<1
}

// extendRun adds eight pixels to the sprite's last run, or to a new one.
func (c *Chip) extendRun(sprite, pixel int, high, low byte) {
	n := len(c.runs) - 1
	if n < 0 || c.runs[n].sprite != sprite || pixel+8 > c.runs[n].start+maxRun {
		c.runs = append(c.runs, run{sprite: sprite, start: pixel})
		n++
	}
	r := &c.runs[n]
	shift := 56 - (pixel - r.start)
	r.high |= uint64(high) << shift
	r.low |= uint64(low) << shift
}

// A lineMask has a bit for each pixel of a line.
type lineMask [maxLineCycles/8 + 2]uint64

func (m *lineMask) at(pixel int) uint64 {
	word, bit := pixel>>6, uint(pixel&63)
	return m[word]<<bit | m[word+1]>>1>>(63-bit)
}

func (m *lineMask) set(pixel int, bits uint64) {
	word, bit := pixel>>6, uint(pixel&63)
	m[word] |= bits >> bit
	m[word+1] |= bits << 1 << (63 - bit)
}

// collideSprites records the runs that overlap each other, and reports whether any
// could newly hit the graphics.
func (c *Chip) collideSprites() (mayHitGraphics bool) {
	var present byte
	for i := range c.runs {
		present |= 1 << c.runs[i].sprite
	}
	if present&(present-1) != 0 && present&^c.regs[regSpriteHits] != 0 {
		var once, twice lineMask
		for _, r := range c.runs {
			twice.set(r.start, once.at(r.start)&(r.high|r.low))
			once.set(r.start, r.high|r.low)
		}
		var hits byte
		for _, r := range c.runs {
			if twice.at(r.start)&(r.high|r.low) != 0 {
				hits |= 1 << r.sprite
			}
		}
		c.hit(regSpriteHits, irqSpriteHit, hits)
	}
	return present&^c.regs[regGraphicsHits] != 0
}

func (c *Chip) collideGraphics(scroll int) {
	var hits byte
	for _, r := range c.runs {
		if c.foregroundAt(r.start-scroll)&(r.high|r.low) != 0 {
			hits |= 1 << r.sprite
		}
	}
	c.hit(regGraphicsHits, irqGraphicsHit, hits)
}

// foregroundAt returns at least maxRun pixels of what findForeground marked.
func (c *Chip) foregroundAt(pixel int) uint64 {
	return binary.BigEndian.Uint64(c.foreground[pixel>>3:]) << (pixel & 7)
}
