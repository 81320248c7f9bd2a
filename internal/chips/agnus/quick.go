package agnus

import "math/bits"

// Most slots are calm: only refresh, the bitplanes and the blitter can want them, and they
// do so in patterns that are known ahead. The beam crosses those by counting bits, and
// moves no data (arrears.go). Any other slot takes a quickStep.

// A plan is what is known of the slots to come. It follows from the state.
type plan struct {
	calm   int    // the first slot of the line that is not calm, or less
	steady int    // the same, but for the fixed channels
	fixed  uint64 // the slots that the disk, audio or a sprite may want

	fetches fetchPlan
	blit    blitPlan
}

// patience is how many slots the CPU waits for a blitter without priority.
const patience = 3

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

// coast crosses so many calm slots.
func (c *Chip) coast(slots int) {
	if c.blitting && slots > 0 {
		slots = min(slots, 64)
		c.blit.offered += bits.OnesCount64(c.open() << (-slots & 63))
	}
	c.skip(slots)
}

// Sync runs through a slot, to the same state as Step would.
func (c *Chip) Sync(cycle int64) {
	c.Advance(cycle)
	c.Settle()
}

// Advance is Sync, but may leave the chip in arrears.
func (c *Chip) Advance(cycle int64) {
	for c.cycle < cycle {
		if calm := c.calm - 1 - c.h; calm > 0 {
			c.coast(int(min(cycle-c.cycle, int64(calm))))
		} else {
			c.quickStep(false)
		}
	}
}

// Acquire advances to the first slot from a cycle on that the CPU can have, and returns it.
func (c *Chip) Acquire(cycle int64) int64 {
	for {
		// The CPU has a chance in the first open slot after these.
		before, calm := cycle-1+c.blit.delay-c.cycle, c.calm-1-c.h
		if before < int64(calm) {
			before := uint(max(before, 0))
			open := c.open()
			later := open >> before
			if n := int(before) + bits.TrailingZeros64(later); later != 0 && n < calm {
				c.skip(n + 1)
				if !c.blitting {
					return c.cycle
				}
				c.blit.offered += bits.OnesCount64(open ^ later<<(before&63))
				if !c.blitterMay(c.cycle >= cycle+patience) || c.blit.offer() {
					return c.cycle
				}
				continue
			}
			calm = min(calm, 64)
		}
		if calm > 0 {
			if c.coast(calm); c.h+1 < c.calm {
				continue
			}
		}
		if c.quickStep(c.cycle+1 >= cycle+patience) && c.cycle >= cycle {
			return c.cycle
		}
	}
}

// quickStep is step, with the bitplanes' and the blitter's work put off.
func (c *Chip) quickStep(cpuFirst bool) (free bool) {
	if c.h+1 < c.steady { // only a fixed channel disturbs the calm
		c.skip(1)
		free = !c.fetchDue() && !c.fixedSlot() && (!c.blitterMay(cpuFirst) || c.blit.offer())
		c.findCalm()
		return free
	}
	if c.Reference {
		return c.step(cpuFirst)
	}
	if c.h+1 >= c.lineLength {
		c.quickNewLine()
	}
	if c.h+1 < c.fetches.end {
		c.nextSlot()
	} else {
		c.dropFetchPlan()
		c.nextSlot()
		c.planFetches()
	}
	switch {
	case c.fetchDue(), c.claimed():
	case !c.blitterMay(cpuFirst):
		free = true
	case c.blit.offered < c.blit.Steps:
		free = c.blit.offer()
	default:
		c.dropBlitPlan()
		c.BeforeWrite(c.blitter.Destination())
		free = c.blitterSlot()
	}
	c.findSteady()
	c.findCalm()
	return free
}

func (c *Chip) fetchDue() bool { return c.fetches.slots>>(c.h&63)&1 != 0 }

func (c *Chip) quickNewLine() {
	c.dropFetchPlan()
	if c.blit.Steps-c.blit.offered < shortLine { // sooner than creep up on its end
		c.dropBlitPlan()
	}
	c.newLine()
	c.fixed = c.fixedSlots()
}

func (c *Chip) findSteady() {
	next := c.h + 1
	steady := min(c.lineLength, c.fetches.end, (max(c.copperWake(), next)+1)&^1)
	if b := &c.blit; c.blitting {
		if b.offered >= b.Steps {
			c.planBlit()
		}
		steady = min(steady, next+b.Steps-b.offered)
	}
	c.steady = c.h + int(min(int64(steady-c.h), c.alarm-c.cycle))
}

func (c *Chip) findCalm() {
	c.calm = c.steady
	if next := c.h + 1; next <= lastSpriteSlot && c.fixed>>(next&63) != 0 {
		c.calm = min(c.steady, next+bits.TrailingZeros64(c.fixed>>(next&63)))
	}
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
