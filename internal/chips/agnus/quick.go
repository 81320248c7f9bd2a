package agnus

import "math/bits"

// Most slots are calm: only refresh, the bitplanes and the blitter can want them, and they
// do so in patterns that are known ahead. The beam crosses those by counting bits, and
// moves no data (arrears.go). Any other slot takes a quickStep.

// A plan is what is known of the slots to come. It follows from the state.
type plan struct {
	calm  int    // the first slot of the line that is not calm, or less
	fixed uint64 // the slots that the disk, audio or a sprite may want
	// delay is how long the blitter keeps the CPU waiting in calm slots, or irregular.
	delay uint64

	fetches fetchPlan
	blit    blitPlan
}

const (
	patience  = 3  // how many slots the CPU waits for a blitter without priority
	irregular = 64 // more slots than one mask shows
)

// refreshes has, for each slot, a mask of refresh from there on.
var refreshes = func() (masks [256]uint64) {
	for _, slot := range [...]int{1, 3, 5, firstRefresh} {
		for h := range slot + 1 {
			masks[h] |= 1 << (slot - h)
		}
	}
	return masks
}()

// open is a mask of the next 64 slots, as far as they are calm: those that are left to the
// blitter and the CPU.
func (c *Chip) open() uint64 {
	return ^(bits.RotateLeft64(c.fetches.slots, -(c.h+1)) | refreshes[uint8(c.h+1)])
}

func (c *Chip) skip(slots int) { c.h, c.cycle = c.h+slots, c.cycle+int64(slots) }

// Sync runs through a slot, to the same state as Step would.
func (c *Chip) Sync(cycle int64) {
	c.Advance(cycle)
	c.Settle()
}

// Advance is Sync, but may leave the chip in arrears.
func (c *Chip) Advance(cycle int64) {
	for c.cycle < cycle {
		n := int(min(cycle-c.cycle, int64(c.calm-1-c.h)))
		switch {
		case n <= 0:
			c.quickStep(false)
		case c.blitting:
			n = min(n, 64)
			c.blit.offered += bits.OnesCount64(c.open() << (-n & 63))
			fallthrough
		default:
			c.skip(n)
		}
	}
}

// Acquire advances to the first slot from a cycle on that the CPU can have, and returns it.
func (c *Chip) Acquire(cycle int64) int64 {
	if before := uint64(cycle-1-c.cycle) + c.delay; before < 64 && cycle > c.cycle {
		open := c.open()
		later := open >> before
		if n := int(before) + bits.TrailingZeros64(later) + 1; later != 0 && c.h+n < c.calm {
			if c.blitting {
				c.blit.offered += bits.OnesCount64(open ^ later<<before)
			}
			c.skip(n)
			return c.cycle
		}
	}
	return c.contend(cycle)
}

// contend is Acquire, for one open slot at a time.
func (c *Chip) contend(cycle int64) int64 {
	c.Advance(cycle - 1)
	for free := false; !free; {
		room := min(max(c.calm-1-c.h, 0), 64)
		taken := min(bits.TrailingZeros64(c.open()), room)
		c.skip(taken)
		if cpuFirst := c.cycle+1 >= cycle+patience; taken == room {
			free = c.quickStep(cpuFirst)
		} else {
			c.skip(1)
			free = !c.blitterMay(cpuFirst) || c.blit.offer()
		}
	}
	return c.cycle
}

// quickStep is step, with the bitplanes' and the blitter's work put off.
func (c *Chip) quickStep(cpuFirst bool) (free bool) {
	if c.Reference {
		return c.step(cpuFirst)
	}
	if c.h+1 >= c.lineLength {
		c.dropFetchPlan()
		c.dropBlitPlan()
		c.newLine()
		c.fixed = c.fixedSlots()
	}
	if c.h+1 < c.fetches.end {
		c.nextSlot()
	} else {
		c.dropFetchPlan()
		c.nextSlot()
		c.planFetches()
	}
	switch {
	case c.fetches.slots>>(c.h&63)&1 != 0, c.claimed():
	case !c.blitterMay(cpuFirst):
		free = true
	case c.blit.offered < c.blit.Steps:
		free = c.blit.offer()
	default:
		c.dropBlitPlan()
		c.BeforeWrite(c.blitter.Destination())
		free = c.blitterSlot()
	}
	c.findCalm()
	return free
}

func (c *Chip) findCalm() {
	next := c.h + 1
	calm := min(c.lineLength, c.fetches.end, (max(c.copperWake(), next)+1)&^1)
	if fixed := c.fixed >> min(uint(next), 63); fixed != 0 {
		calm = min(calm, next+bits.TrailingZeros64(fixed))
	}
	if c.delay = 0; c.blitting {
		b := &c.blit
		if b.offered >= b.Steps {
			c.planBlit()
		}
		calm = min(calm, next+b.Steps-b.offered)
		if c.delay = patience; b.Idle != 0 || c.dmacon&blitterFirst != 0 {
			c.delay = irregular
		}
	}
	c.calm = c.h + int(min(int64(calm-c.h), c.alarm-c.cycle))
}

// NextEvent returns the first slot in which the chip may start a line, or do something
// that interrupts the CPU.
func (c *Chip) NextEvent() int64 {
	next := min(c.lineLength, c.copperWake())
	if c.h < lastAudioSlot && c.DMA()&(diskDMA|audioDMA) != 0 {
		next = min(next, firstDiskSlot)
	}
	slots := max(next-c.h, 1)
	if b := &c.blit; c.blitting {
		slots = min(slots, max(c.blitter.Soonest()-(b.offered-b.run), b.Steps-b.offered, 1))
	}
	return min(c.cycle+int64(slots), c.alarm)
}
