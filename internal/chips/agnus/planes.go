package agnus

import "github.com/vblank-emu/vblank/internal/chipram"

// planes is the bitplanes' DMA.
type planes struct {
	pointers [6]uint32
	data     [6]uint16
	modulos  [2]int16 // of the odd and the even planes
	control  uint16   // BPLCON0

	top, bottom int // the display window's lines
	inWindow    bool
	start, stop int // DDFSTRT and DDFSTOP
	edge        int // the next slot in which fetching may begin or end

	enabled bool // by DMACON
	late    lateWrite

	fetching bool
	stopping bool // the end has been seen, so the next unit is the last
	lastUnit bool
	fetched  bool  // in this line
	phase    uint8 // within the unit

	// These follow from control.
	order        [8]uint8
	slots, count uint8 // a mask of the unit's slots that fetch, and how many planes do
}

// The sequencer decides four slots before the bus acts, so a write to DDFSTRT, DDFSTOP or
// DMACON first bears on the fifth slot after it, and one to BPLCON0 on the fourth.
type lateWrite struct {
	register, value uint16 // register 0 for none
	due             int
}

func (c *Chip) writeLate(register, value uint16) {
	c.finishLateWrite()
	c.planes.late = lateWrite{register, value, c.h + 5}
	if register == BPLCON0 {
		c.planes.late.due--
	}
	c.findEdge()
}

func (c *Chip) finishLateWrite() {
	p := &c.planes
	switch v := p.late.value; p.late.register {
	case BPLCON0:
		p.setControl(v)
	case DDFSTRT:
		p.start = int(v)
	case DDFSTOP:
		p.stop = int(v)
	case DMACON:
		p.enabled = v&planeDMA != 0
		c.stopUnlessFetchable()
	}
	p.late = lateWrite{}
}

// The bits of BPLCON0 that Agnus has too.
const (
	hires     = 0x8000
	interlace = 0x0004
)

// Whatever the registers say, a line's fetching begins and ends between these.
const earliestFetch, latestFetch = 0x18, 0xD8

// setControl works out which plane, from 1, each slot of a unit fetches.
func (p *planes) setControl(v uint16) {
	order, count := [8]uint8{0, 4, 6, 2, 0, 3, 5, 1}, uint8(v>>12&7)
	switch {
	case v&hires != 0 && count > 4:
		count = 0
	case v&hires != 0:
		order = [8]uint8{4, 2, 3, 1, 4, 2, 3, 1}
	case count == 7: // Denise then shows six, two of them from whatever their registers hold
		count = 4
	}
	p.slots = 0
	for i, plane := range order {
		if plane > count {
			order[i] = 0
		}
		p.slots |= min(order[i], 1) << i
	}
	p.control, p.order, p.count = v, order, count
}

// unitBytes is how much of each plane a unit fetches.
func (p *planes) unitBytes() uint32 { return 2 << (p.control / hires) }

func (c *Chip) startPlanes() {
	c.planes.fetched = false
	c.finishLateWrite()
	c.compareWindow()
	c.findEdge()
}

func (c *Chip) compareWindow() {
	switch p := &c.planes; {
	case c.v == p.bottom, c.v == c.Lines()-1, c.v == 0 && p.top != 0:
		p.inWindow = false
	case c.v == p.top:
		p.inWindow = true
	}
	c.stopUnlessFetchable()
}

func (c *Chip) fetchable() bool { return c.planes.inWindow && c.planes.enabled }

func (c *Chip) stopUnlessFetchable() {
	if p := &c.planes; p.fetching && !c.fetchable() {
		p.fetching, p.stopping, p.lastUnit = false, false, false
	}
}

func (c *Chip) findEdge() {
	p := &c.planes
	ahead := func(h int) uint { return uint(h - c.h - 1) } // which is huge for one that is past
	p.edge = c.h + 1 + int(min(ahead(p.start), ahead(p.stop), ahead(latestFetch), ahead(p.late.due), ahead(asleep)))
	// The old chip misses an early start, and the new one puts it off.
	if c.model.ECS && p.start < earliestFetch && c.h < earliestFetch {
		p.edge = min(p.edge, earliestFetch)
	}
}

func (c *Chip) passEdge() {
	p, h := &c.planes, c.h
	if h == p.late.due {
		c.finishLateWrite()
	}
	starts := h == p.start && h >= earliestFetch || h == earliestFetch && p.start < h && c.model.ECS
	switch {
	case p.fetching:
		p.stopping = p.stopping || h == p.stop || h == latestFetch
	case starts && c.fetchable() && h <= latestFetch && (!p.fetched || c.model.ECS):
		p.fetching, p.fetched, p.phase, p.stopping = true, true, 0, h == latestFetch
	}
	c.findEdge()
}

// fetchPlane runs one slot of a unit, and reports whether that took the bus.
func (c *Chip) fetchPlane(slot int) bool {
	p := &c.planes
	phase := p.phase & 7
	if p.phase = (phase + 1) & 7; phase == 0 {
		p.lastUnit = p.stopping
	}
	plane := p.order[phase]
	if plane == 0 && !p.lastUnit {
		return false
	}
	if plane != 0 {
		n := plane - 1
		p.data[n] = c.memory.Read(chipram.Bitplane, p.pointers[n])
		if p.pointers[n] += 2; p.lastUnit && (phase >= 4 || p.control&hires == 0) {
			p.pointers[n] += uint32(p.modulos[n&1])
		}
		if n == 0 && c.Showing {
			c.bus.Planes(slot, &p.data)
		}
	}
	if phase == 7 && p.lastUnit {
		p.fetching, p.stopping, p.lastUnit = false, false, false
	}
	return plane != 0
}
