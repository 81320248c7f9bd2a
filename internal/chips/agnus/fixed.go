package agnus

import "github.com/vblank-emu/vblank/internal/chipram"

// The slots that are set aside. Refresh has the line's last and 1, 3 and 5.
const (
	firstRefresh    = 0xE2
	firstDiskSlot   = 0x07
	firstAudioSlot  = 0x0D
	lastAudioSlot   = 0x13
	firstSpriteSlot = 0x15
	lastSpriteSlot  = 0x33
)

// Masks of slots.
const (
	anyFixed    = 0xAAAA_AAAA_AAAA_AAAA & (2<<lastSpriteSlot - 1)
	diskSlots   = 0b10101 << firstDiskSlot
	spriteSlots = 0b101 << firstSpriteSlot // of the first
)

// fixedSlots returns a mask of the slots in this line that the disk, audio and sprites may want.
func (c *Chip) fixedSlots() uint64 {
	dma := uint64(c.DMA())
	slots := (dma&1 | dma&2<<1 | dma&4<<2 | dma&8<<3) << firstAudioSlot
	if dma&diskDMA != 0 && !c.diskIdle {
		slots |= diskSlots
	}
	for n := 0; n < len(c.sprites) && dma&spriteDMA != 0; n++ {
		if c.sprites[n].wantsWords(c.v) {
			slots |= spriteSlots << (4 * n)
		}
	}
	return slots
}

func (c *Chip) fixedSlot() (taken bool) {
	switch h, dma := c.h, c.DMA(); {
	case h >= firstSpriteSlot:
		return dma&spriteDMA != 0 && !c.planesShutOutSprites() && c.spriteSlot((h-firstSpriteSlot)>>2, uint16(h-firstSpriteSlot)&2)
	case h >= firstAudioSlot:
		channel := (h - firstAudioSlot) >> 1
		return dma>>channel&1 != 0 && c.audioSlot(channel)
	case h >= firstDiskSlot:
		return dma&diskDMA != 0 && c.diskSlot()
	}
	return true
}

func (c *Chip) diskSlot() bool {
	c.Settle() // the bus may reach any memory
	return c.bus.DiskSlot(&c.disk)
}

// An early DDFSTRT costs the sprites even the slots that it has no plane for, and with
// the old chip the slot before it too.
func (c *Chip) planesShutOutSprites() bool {
	c.SettlePlanes()
	p := &c.planes
	return p.fetching || c.h+1 == p.start && !c.model.ECS && p.start >= earliestFetch && c.fetchable()
}

func (c *Chip) audioSlot(channel int) bool {
	wanted, restart := c.bus.AudioSlot(channel)
	if !wanted {
		return false
	}
	a := &c.audio[channel]
	v := c.read(chipram.Audio, a.pointer)
	if a.pointer += 2; restart {
		a.pointer = a.start
	}
	c.bus.AudioWord(channel, v)
	return true
}

// A sprite fetches two words on each of its lines, and the next control words after its last.
type sprite struct {
	pointer     uint32
	top, bottom int
	shown       bool
}

func (s *sprite) wantsWords(line int) bool { return s.shown || s.bottom == line }

func (s *sprite) compare(line int) {
	if line == s.top || line == s.bottom {
		s.shown = line != s.bottom
	}
}

func (c *Chip) startSprites() {
	line, first, last := c.v, c.firstLine(), c.Lines()-1
	for n := range c.sprites {
		switch s := &c.sprites[n]; {
		case line > first && line < last:
			s.compare(line)
		case line == first:
			s.shown, s.bottom = false, line
		default:
			s.shown = false
		}
	}
}

func (c *Chip) spriteSlot(n int, word uint16) bool {
	s := &c.sprites[n&7]
	if c.v < c.firstLine() || c.v == c.Lines()-1 || !s.wantsWords(c.v) {
		return false
	}
	register := SPR0POS + uint16(n)*8 + word
	if s.bottom != c.v {
		register += 4
	}
	v := c.read(chipram.Sprite, s.pointer)
	s.pointer += 2
	c.bus.Write(register, v)
	return true
}

// placeSprite takes the vertical half of SPRxPOS and SPRxCTL.
func (c *Chip) placeSprite(register, v uint16) {
	s := &c.sprites[register>>3&7]
	switch register & 6 {
	case 0:
		s.top = s.top&^0xFF | int(v>>8)
	case 2:
		s.top, s.bottom = s.top&0xFF|int(v&4)<<6, int(v>>8)|int(v&2)<<7
	default:
		return
	}
	if c.v >= c.firstLine() {
		s.compare(c.v)
	}
	c.fixed |= spriteSlots << (register >> 3 & 7 * 4)
}
