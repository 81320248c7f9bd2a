package agnus

import (
	"math"
	"math/bits"
)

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

const never = math.MaxInt64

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

// coast crosses so many calm slots, or only some of them.
func (c *Chip) coast(slots int) {
	if c.blitting {
		slots = min(slots, 64)
		c.blit.offered += bits.OnesCount64(c.open() << (-slots & 63))
	}
	c.skip(slots)
}

// plod is coast for a blitter that is prompt. It stops early at the blit's end, or at a slot
// for a CPU that has been asking since a cycle, which is what it reports.
func (c *Chip) plod(slots int, cpuSince int64) (free bool) {
	slots = min(slots, 63)
	h, cycle := c.h, c.cycle
	for open := c.open() & (1<<(slots&63) - 1); open != 0; open &= open - 1 {
		n := bits.TrailingZeros64(open) + 1
		c.h, c.cycle = h+n, cycle+int64(n)
		free = !c.blitterMay(c.cycle-cpuSince) || c.blitterSlot()
		if free = free && c.cycle >= cpuSince; free || !c.blitting {
			return free
		}
	}
	c.h, c.cycle = h+slots, cycle+int64(slots)
	return false
}

// Sync runs through a slot, to the same state as Step would.
func (c *Chip) Sync(cycle int64) {
	c.Advance(cycle)
	c.Settle()
}

// Advance is Sync, but may leave the chip in arrears.
func (c *Chip) Advance(cycle int64) {
	for c.cycle < cycle {
		switch calm := int(min(cycle-c.cycle, int64(c.calm-1-c.h))); {
		case calm <= 0:
			c.quickStep(0)
		case c.blit.prompt:
			c.plod(calm, never)
		default:
			c.coast(calm)
		}
	}
}

// Acquire advances to the first slot from a cycle on that the CPU can have, and returns it.
func (c *Chip) Acquire(cycle int64) int64 {
	for {
		// The CPU has its chance in the first open slot after so many.
		switch before, calm := max(cycle-1+c.blit.delay-c.cycle, 0), c.calm-1-c.h; {
		case calm <= 0:
			if c.quickStep(c.cycle+1-cycle) && c.cycle >= cycle {
				return c.cycle
			}
		case c.blit.prompt:
			if c.plod(calm, cycle) {
				return c.cycle
			}
		case before >= int64(calm):
			c.coast(calm)
		default:
			open := c.open()
			later := open >> uint(before)
			n := int(before) + bits.TrailingZeros64(later)
			if later == 0 || n >= calm {
				c.coast(min(calm, 64))
				continue
			}
			if c.skip(n + 1); !c.blitting {
				return c.cycle
			}
			c.blit.offered += bits.OnesCount64(open ^ later<<(before&63))
			if !c.blitterMay(c.cycle-cycle) || c.blit.offer() {
				return c.cycle
			}
		}
	}
}

// quickStep is step, with the bitplanes' and the blitter's work put off.
func (c *Chip) quickStep(waited int64) (free bool) {
	if c.h+1 < c.steady { // only a fixed channel disturbs the calm
		c.skip(1)
		free = !c.fetchDue() && !c.fixedSlot() && (!c.blitterMay(waited) || c.blitterTurn())
		c.findCalm()
		return free
	}
	if c.Reference {
		return c.step(waited)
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
	if c.fetches.watched {
		c.runFetches()
	}
	free = !c.fetchDue() && !c.claimed() && (!c.blitterMay(waited) || c.blitterTurn())
	c.findSteady()
	c.findCalm()
	return free
}

func (c *Chip) fetchDue() bool { return c.fetches.slots>>(c.h&63)&1 != 0 }

func (c *Chip) blitterTurn() (free bool) {
	if c.blit.offered < c.blit.Steps {
		return c.blit.offer()
	}
	c.dropBlitPlan()
	return c.blitterSlot()
}

func (c *Chip) quickNewLine() {
	c.dropFetchPlan()
	if c.blit.Steps-c.blit.offered < shortLine { // sooner than creep up on its end
		c.dropBlitPlan()
	}
	c.newLine()
	c.fixed = c.fixedSlots()
}

// disturb follows any change that may end the calm.
func (c *Chip) disturb() { c.calm, c.steady = 0, 0 }

func (c *Chip) findSteady() {
	next := c.h + 1
	steady := min(c.lineLength, c.fetches.end, (max(c.copperWake(), next)+1)&^1)
	if b := &c.blit; c.blitting {
		if b.offered >= b.Steps {
			c.planBlit()
		}
		if !b.prompt {
			steady = min(steady, next+b.Steps-b.offered)
		}
	} else {
		b.prompt = false
	}
	if c.fetches.watched {
		steady = next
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
	if ahead := c.fixed & (2<<lastAudioSlot - 1) >> uint(c.h+1); ahead != 0 {
		next = min(next, c.h+1+bits.TrailingZeros64(ahead))
	}
	slots := max(next-c.h, 1)
	if b := &c.blit; c.blitting {
		slots = min(slots, max(c.blitter.Soonest()-(b.offered-b.run), b.Steps-b.offered, 1))
	}
	return min(c.cycle+int64(slots), c.alarm)
}
