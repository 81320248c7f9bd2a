package agnus

import (
	"math/bits"

	"github.com/vblank-emu/vblank/internal/chipram"
	"github.com/vblank-emu/vblank/internal/chips/agnus/blitter"
)

// The bitplanes and the blitter fall behind the beam, and catch up in
// bulk. Each knows the memory that it will reach, and catches up before anybody could tell
// the difference. Neither falls behind in memory that is watched, nor does the blitter in a
// line, or where it writes what the bitplanes fetch.

// A fetchPlan is for slots in which the bitplanes' registers stand.
type fetchPlan struct {
	slots   uint64 // those that they take, modulo 64
	end     int    // the first that is not planned
	run     int    // the last that has been run
	reach   uint32 // how many bytes a plane may fetch; 0 if there is nothing to run
	watched bool   // so they must not fall behind
}

// A blitPlan counts the slots that the blitter has been offered, and has run, since its outlook.
type blitPlan struct {
	blitter.Outlook
	offered, run int
	prompt       bool  // it has none, and must not fall behind for now
	delay        int64 // how long it is sure to keep the CPU waiting
}

// offer reports whether the blitter leaves a slot free.
func (b *blitPlan) offer() bool {
	b.offered++
	return b.Idle>>(uint(b.offered-1)%blitter.Period)&1 != 0
}

// Settle makes up the arrears. It must come before a look at State, or at memory other
// than by [Chip.BeforeRead] or [Chip.BeforeWrite].
func (c *Chip) Settle() {
	c.SettlePlanes()
	c.settleBlit()
}

// Forget drops all plans. It must follow any assignment to State, and a change of
// Reference or of what is watched.
func (c *Chip) Forget() { c.plan = plan{fixed: c.fixedSlots()} }

// BeforeRead must come before the CPU reads chip RAM.
func (c *Chip) BeforeRead(a uint32) { c.ifWritten(a, (*Chip).runBlit) }

// A call through a parameter is the only kind that leaves this small enough to inline.
func (c *Chip) ifWritten(a uint32, then func(*Chip)) {
	if c.memory.Holds(c.blit.Written, a) {
		then(c)
	}
}

// BeforeWrite must come before the CPU writes chip RAM.
func (c *Chip) BeforeWrite(a uint32) {
	c.fetchBefore(a)
	if b := &c.blit; b.run < b.offered {
		m := c.memory
		if m.Holds(b.Written, a) || m.Holds(b.Read[0], a) || m.Holds(b.Read[1], a) || m.Holds(b.Read[2], a) {
			c.runBlit()
		}
	}
}

// fetchBefore comes before a write.
func (c *Chip) fetchBefore(a uint32) {
	if c.fetchesFrom(chipram.Span{First: a &^ 1, Size: 2}) {
		c.runFetches()
	}
}

// read is a word of DMA for a channel that is never in arrears.
func (c *Chip) read(source chipram.Source, a uint32) uint16 {
	c.BeforeRead(a)
	return c.memory.Read(source, a)
}

// planFetches plans from the slot that has just begun.
func (c *Chip) planFetches() {
	p, f := &c.planes, &c.fetches
	if *f = (fetchPlan{end: p.edge, run: c.h - 1}); !p.fetching {
		return
	}
	phase := int(p.phase & 7)
	switch toUnit := -phase & 7; {
	case p.lastUnit && phase != 0:
		f.end = min(f.end, c.h+toUnit)
	case p.stopping:
		f.end = min(f.end, c.h+toUnit+8)
	}
	f.slots = bits.RotateLeft64(uint64(p.slots)*0x0101_0101_0101_0101, c.h-phase)
	units := max(min(f.end, c.lineLength)-c.h, 0)/8 + 1
	f.reach = uint32(units) * p.unitBytes()
	f.watched = c.fetchesFrom(c.memory.WatchedReads)
	if c.fetchesFrom(c.blit.Written) {
		c.dropBlitPlan()
	}
}

func (c *Chip) fetchesFrom(s chipram.Span) bool {
	if c.fetches.reach == 0 || s.Size == 0 {
		return false
	}
	// A plane that starts a little before the span runs into it.
	s = chipram.Span{First: s.First - c.fetches.reach + 2, Size: s.Size + c.fetches.reach - 2}
	for _, pointer := range c.planes.pointers[:c.planes.count] {
		if c.memory.Holds(s, pointer) {
			return true
		}
	}
	return false
}

// SettlePlanes is Settle for the bitplanes alone. With [Chip.Showing], it must come before
// anything else reaches Denise.
func (c *Chip) SettlePlanes() {
	if c.fetches.reach != 0 {
		c.runFetches()
	}
}

func (c *Chip) dropFetchPlan() {
	c.SettlePlanes()
	c.fetches.end, c.fetches.reach = 0, 0
}

func (c *Chip) runFetches() {
	p, f := &c.planes, &c.fetches
	for f.run < c.h && p.fetching {
		if units := (c.h - f.run) / 8; units > 0 && p.phase == 0 && !p.lastUnit {
			c.fetchUnits(f.run+1, units)
			f.run += 8 * units
		} else {
			f.run++
			c.fetchPlane(f.run)
		}
	}
}

// fetchUnits runs whole units from a slot. Unless they are shown, only the words that stay
// in the latches are read.
func (c *Chip) fetchUnits(slot, units int) {
	p, m := &c.planes, c.memory
	pointers, size := p.pointers[:p.count], uint32(units)*p.unitBytes()
	offset, period := size-2, 16/int(p.unitBytes())
	if c.Showing {
		offset = 0
	}
	for ; offset < size && len(pointers) != 0; offset += 2 {
		for n, pointer := range pointers {
			p.data[n] = m.Peek(pointer + offset)
		}
		if slot += period; c.Showing {
			c.bus.Planes(slot-1, &p.data)
		}
	}
	for n := range pointers {
		if pointers[n] += size; p.stopping { // then the plan ends with this unit
			pointers[n] += uint32(p.modulos[n&1])
		}
	}
	p.fetching, p.stopping = !p.stopping, false
}

func (c *Chip) planBlit() {
	c.dropBlitPlan()
	b := &c.blit
	if b.prompt = c.blitter.DrawsLines(); b.prompt {
		return
	}
	for _, steps := range [...]int{4 * shortLine, shortLine / 4} {
		if c.blitter.Look(&b.Outlook, steps); c.mayPutOff(&b.Outlook) {
			b.prompt = false
			break
		}
		*b = blitPlan{prompt: true}
	}
	if b.Steps != 0 && b.Idle == 0 {
		if b.delay = patience; c.dmacon&blitterFirst != 0 {
			b.delay = longestWait
		}
	}
}

func (c *Chip) mayPutOff(o *blitter.Outlook) bool {
	m := c.memory
	for _, read := range o.Read {
		if m.Overlap(m.WatchedReads, read) {
			return false
		}
	}
	return !m.Overlap(m.WatchedWrites, o.Written) && !c.fetchesFrom(o.Written)
}

func (c *Chip) settleBlit() {
	if c.blit.run < c.blit.offered {
		c.runBlit()
	}
}

func (c *Chip) dropBlitPlan() {
	if c.blit.Steps != 0 {
		c.runBlit()
		c.blit = blitPlan{}
	}
}

func (c *Chip) runBlit() {
	c.blitter.Run(c.memory, c.blit.offered-c.blit.run)
	c.blit.run = c.blit.offered
}
