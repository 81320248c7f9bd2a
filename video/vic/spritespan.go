package vic

import "encoding/binary"

// A run is up to maxRun pixels of one sprite, as bit planes with the first pixel in
// the top bit.
type run struct {
	sprite, start int
	high, low     uint64
}

// maxRun is more than is left of any sprite, and no more than foregroundAt returns.
const maxRun = 56

const (
	longestSprite = 49 // pixels until it has stopped
	// lastClearX is the last X from which a sprite ends before any is frozen.
	lastClearX = 8*(59-xOrigin) - longestSprite
)

// shiftSprites moves every shift register through a span and lists the runs that
// come out, by sprite. Runs that can neither be seen nor set a new collision bit
// may be left out.
func (c *Chip) shiftSprites(first, last int, visible bool) {
	busy := c.displayed | c.armed | c.shifting
	wanted := busy &^ c.regs[regGraphicsHits]
	if visible || busy&^c.regs[regSpriteHits] != 0 {
		wanted = busy
	}
	usual := c.armed & c.displayed &^ c.shifting
	loads := c.loadAt.between(first, last)
	for set := busy; set != 0; set &= set - 1 {
		i := lowest(set)
		s, bit := &c.sprites[i], byte(1)<<i
		// Most sprites lie between their own fetches, and wholly in or out of the span.
		start := 8*xOrigin + int(s.x)
		switch {
		case usual&bit == 0 || s.x > lastClearX:
			c.shiftSpan(i, first, last, wanted&bit != 0)
			continue
		case start < 8*first || start >= 8*(last+1):
		case start+longestSprite > 8*(last+1):
			c.shiftSpan(i, first, last, wanted&bit != 0)
			continue
		default:
			if wanted&bit != 0 && s.shift != 0 {
				high, low := planes(s.shift, c.wide&bit != 0, c.multi&bit != 0)
				c.runs = append(c.runs, run{i, start, high, low})
			}
			s.shift = 0
		}
		if loads&bit != 0 {
			s.load()
		}
	}
}

// shiftSpan moves any sprite through a span: by stretches between the few cycles in
// which its fetch or its display bit gets in the way, and through those pixel by pixel.
func (c *Chip) shiftSpan(i, first, last int, wanted bool) {
	s, bit := &c.sprites[i], byte(1)<<i
	freeze, load := c.dataAt.of[i], c.loadAt.of[i]
	arm := choose((c.armed^c.displayed)&bit != 0, c.displayCheck()+1, 0)
	for x := first; x <= last; x++ {
		end := min(ahead(arm, x), ahead(freeze, x), ahead(load, x), last+1)
		start := ahead(choose(c.xAt[x] == s.x&^7, x, int(c.cycleAt[s.x>>3&63])), x)
		pixel := 8 * x
		if start < end && c.armed&^c.shifting&bit != 0 {
			c.shifting |= bit
			s.moves, s.pairStarts, pixel = true, true, 8*start+int(s.x&7)
		}
		if c.shifting&bit != 0 && x < end {
			high, low := s.advance(min(8*end-pixel, maxRun), c.wide&bit != 0, c.multi&bit != 0)
			c.addRun(run{i, pixel, high, low}, wanted)
			if s.empty() {
				c.shifting &^= bit
				s.stop()
			}
		}
		switch x = end; {
		case x > last:
		case c.shifting&bit != 0 || x == arm || c.xAt[x] == s.x&^7:
			high, low := c.shiftSprite(i, x)
			c.addRun(run{i, 8 * x, uint64(high) << 56, uint64(low) << 56}, wanted)
		case x == load && c.armed&bit != 0:
			s.load()
		}
	}
}

func (c *Chip) addRun(r run, wanted bool) {
	if wanted && r.high|r.low != 0 {
		c.runs = append(c.runs, r)
	}
}

// ahead returns the cycle of an event, or one beyond the line if it is before x.
func ahead(event, x int) int { return choose(event >= x, event, maxLineCycles+1) }

// advance shifts out n pixels. All that lie between the first whole dot and the last
// go in one move.
func (s *sprite) advance(n int, wide, multi bool) (high, low uint64) {
	dot := 0 // log2 of its width
	if wide {
		dot++
	}
	if multi {
		dot++
	}
	for p := 0; p < n; p++ {
		if pixels := (n - p - 1) >> dot << dot; pixels > 0 && s.moves && (s.pairStarts || !multi) {
			h, l := planes(s.shift, wide, multi)
			keep := ^(^uint64(0) >> pixels)
			high, low = high|h&keep>>p, low|l&keep>>p
			s.shift <<= choose(wide, pixels/2, pixels)
			p += pixels
		}
		s.next(wide, multi)
		high, low = high|uint64(s.pixel>>1)<<63>>p, low|uint64(s.pixel&1)<<63>>p
	}
	return high, low
}

// planes returns the pixels that a shift register's bits make.
func planes(bits uint32, wide, multi bool) (high, low uint64) {
	h, l := bits, uint32(0)
	if multi {
		h, l = bits&0xAAAAAAAA, bits&0x55555555
		h, l = h|h>>1, l|l<<1
	}
	if wide {
		return doubled(h), doubled(l)
	}
	return uint64(h) << 32, uint64(l) << 32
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
