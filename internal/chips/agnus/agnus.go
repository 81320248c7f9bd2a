// Package agnus models Agnus, which counts the Amiga's beam and shares out the bus to chip
// RAM. Time is in colour clocks, and each is one slot on that bus. It goes to the first of
// these that wants it:
//
//	bitplanes   in units of eight slots, from DDFSTRT to DDFSTOP
//	fixed       odd slots at the start of a line: refresh, disk, audio, sprites
//	copper      even slots
//	blitter     any, but without BLTPRI not the fourth that the CPU has asked for
//	CPU         what is left
//
// Slots are numbered as in the Hardware Reference Manual's figure 6-9. The chip drives
// the register bus, and knows nothing else of Denise and Paula.
//
// Step is the plain model. Advance and Acquire reach the same state sooner, but leave some of
// the work for Settle.
//
// The ECS version has longer blits, more chip RAM, DIWHIGH and the choice of PAL or NTSC.
// Its programmable beam and super-hires fetches are not modelled, and nor is genlock. Its
// longest blit would hold the CPU for over a minute, in which no run could end, so here the
// CPU gets a slot after 1.2 seconds even with BLTPRI.
package agnus

import (
	"github.com/vblank-emu/vblank/internal/chipram"
	"github.com/vblank-emu/vblank/internal/chips/agnus/blitter"
)

// A Bus is the rest of the chip set. During a call, the chip is at the slot in question.
type Bus interface {
	// Write is a move by the copper, or a word for a sprite.
	Write(register, value uint16)
	// Planes says that BPL1DAT has been fetched in a slot of this line, which may be past.
	// It is called only with [Chip.Showing].
	Planes(slot int, data *[6]uint16)
	// DiskSlot is offered while the disk has DMA. The bus moves the pointer on if it takes it.
	DiskSlot(pointer *uint32) (taken bool)
	// AudioSlot is offered while a channel has DMA. If it wants a word, AudioWord follows.
	AudioSlot(channel int) (wanted, restart bool)
	AudioWord(channel int, value uint16)
	// NewLine comes before a line's first slot, and the chip is at the old line's last.
	NewLine(line int)
	BlitDone()
	// Alarm says that the time given to [Chip.SetAlarm] has come, before anything else in that slot.
	Alarm()
}

// A Model is a version of the chip.
type Model struct{ ECS, NTSC bool }

// A Chip is one Agnus.
type Chip struct {
	State
	// Showing says that somebody needs the bitplanes' data as it comes.
	Showing bool
	// Reference makes every slot a plain Step, with no arrears.
	Reference bool

	plan
	alarm    int64
	diskIdle bool
	model    Model
	memory   *chipram.Memory
	bus      Bus
}

// State is all that the chip remembers. It holds no pointers.
type State struct {
	cycle int64 // the last slot that has run
	beam
	dmacon  uint16
	planes  planes
	sprites [8]sprite
	audio   [4]struct{ start, pointer uint32 }
	disk    uint32
	copper  copper
	blitter blitter.Chip
	// blitting says that the blitter is busy and has DMA.
	blitting bool
}

// The bits of DMACON, above the four audio channels.
const (
	diskDMA = 0x10 << iota
	spriteDMA
	blitterDMA
	copperDMA
	planeDMA
	masterDMA
	blitterFirst
)

// New returns a chip that is yet to be reset or restored.
func New(model Model, memory *chipram.Memory, bus Bus) *Chip {
	return &Chip{model: model, memory: memory, bus: bus, alarm: never}
}

// Reset clears the registers. The beam goes on, or starts in the first frame.
func (c *Chip) Reset() {
	c.State = State{cycle: c.cycle, beam: c.beam}
	if c.ntsc = c.model.NTSC; c.cycle == 0 {
		c.lineLength, c.longFrame = shortLine, true
	}
	c.copper.wake = asleep
	c.blitter.Reset(c.model.ECS)
	c.Forget()
}

// SetAlarm says when to call the bus, which must then set another time.
func (c *Chip) SetAlarm(cycle int64) {
	c.alarm = cycle
	c.disturb()
}

// SetDiskIdle says whether the bus would pass up the disk's slots, so that it need not be asked.
func (c *Chip) SetDiskIdle(idle bool) {
	if idle != c.diskIdle {
		c.diskIdle = idle
		c.fixed = c.fixedSlots()
		c.disturb()
	}
}

// Cycle returns the last slot that has run.
func (s *State) Cycle() int64 { return s.cycle }

// DMA returns the channels of DMACON that are on, which is none without its master bit.
func (s *State) DMA() uint16 {
	if s.dmacon&masterDMA == 0 {
		return 0
	}
	return s.dmacon
}

// Step runs one slot plainly, and reports whether it was left free.
func (c *Chip) Step() bool {
	c.Settle()
	c.plan = plan{fixed: anyFixed}
	return c.step(0)
}

func (c *Chip) step(waited int64) (free bool) {
	if c.h+1 >= c.lineLength {
		c.newLine()
	}
	c.nextSlot()
	if c.planes.fetching && c.fetchPlane(c.h) || c.claimed() {
		return false
	}
	return !c.blitterMay(waited) || c.blitterSlot()
}

func (c *Chip) nextSlot() {
	c.h++
	if c.cycle++; c.cycle >= c.alarm {
		c.bus.Alarm()
	}
	if c.h == c.planes.edge {
		c.passEdge()
	}
}

// claimed offers the slot to the fixed channels or the copper.
func (c *Chip) claimed() bool {
	if c.h&1 != 0 {
		return c.h <= lastSpriteSlot && c.fixedSlot()
	}
	return c.h >= c.copper.wake && c.copperSlot() || c.h == firstRefresh
}

// How many slots the CPU waits for the blitter, without BLTPRI and with it. The real chip has
// no second limit. This one is the time that four channels take over 2 MiB, the most chip RAM.
const patience, longestWait = 3, 1 << 22

// blitterMay reports whether the blitter is offered a slot when the CPU has waited for so many.
func (c *Chip) blitterMay(waited int64) bool {
	return c.blitting && (waited < patience || c.dmacon&blitterFirst != 0 && waited < longestWait)
}

func (c *Chip) blitterSlot() (free bool) {
	if a, due := c.blitter.Destination(); due {
		c.fetchBefore(a)
	}
	taken, done := c.blitter.Step(c.memory)
	if done {
		c.blitting = false
		c.disturb()
		c.bus.BlitDone()
	}
	return !taken
}
