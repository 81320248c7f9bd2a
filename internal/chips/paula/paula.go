// Package paula models the sound of Paula: four channels of signed bytes, which come a word
// at a time from DMA or from the CPU. Time is in colour clocks.
//
// Each channel is the state machine of the Hardware Reference Manual's figure 5-8. It is
// not ticked: Sync goes from the end of one period to the next, and NextEvent says when an
// interrupt can come without a word arriving. A [Recorder] is the circuit after the chip.
//
// Volume multiplies, and at once, where the chip has a pulse 64 clocks wide.
package paula

import "math"

// The registers of a channel, from the start of its sixteen bytes. Its address is in Agnus.
const (
	audLEN = 4
	audPER = 6
	audVOL = 8
	audDAT = 10
)

// Offsets from $DFF000.
const dmacon, adkcon, firstChannel = 0x96, 0x9E, 0xA0

// The bits of ADKCON for channel 0.
const (
	attachVolume = 0x01
	attachPeriod = 0x10
)

const (
	never = math.MaxInt64
	// Requests go to Agnus once a line, about this long before the channel's slot. That is
	// why the manual's shortest period is 124 and not 114.
	requestTime = 14
)

// A Chip is the sound of one Paula. It holds no pointers, and is used after Reset.
// Whatever changes it acts at the cycle of the last Sync.
type Chip struct {
	cycle    int64
	channels [4]channel
	attach   uint8 // the low byte of ADKCON
	// These have a bit for each channel.
	dma, pending, raised uint8

	due int64 // the first end of a period
}

// Reset silences the chip at a cycle.
func (c *Chip) Reset(cycle int64) {
	*c = Chip{cycle: cycle, due: never}
	for n := range c.channels {
		c.channels[n].ends = never
	}
}

// Sync runs through a cycle. The recorder may be nil, and makes no difference to the chip.
func (c *Chip) Sync(cycle int64, r *Recorder) {
	if c.due > cycle && r == nil {
		c.cycle = max(c.cycle, cycle)
		return
	}
	c.run(cycle, r)
}

// runApart is run for channels that do not modulate each other, and are not heard.
func (c *Chip) runApart(cycle int64) {
	due := int64(never)
	for n := range c.channels {
		ch := &c.channels[n]
		for ch.ends <= cycle {
			c.cycle = ch.ends
			if c.endPeriod(n); ch.requested && c.repeats(n) {
				ch.skipWords(cycle)
			}
		}
		due = min(due, ch.ends)
	}
	c.cycle, c.due = cycle, due
}

func (c *Chip) run(cycle int64, r *Recorder) {
	if r == nil && c.attach == 0 {
		c.runApart(cycle)
		return
	}
	for c.due <= cycle {
		if r != nil {
			r.hold(c, c.due-c.cycle)
		}
		c.cycle, c.due = c.due, never
		for n := range c.channels {
			ch := &c.channels[n]
			if ch.ends == c.cycle {
				c.endPeriod(n)
				if ch.requested && c.repeats(n) && (r == nil || ch.flat()) {
					ch.skipWords(cycle)
				}
			}
			c.due = min(c.due, ch.ends)
		}
	}
	if cycle > c.cycle {
		if r != nil {
			r.hold(c, cycle-c.cycle)
		}
		c.cycle = cycle
	}
}

// NextEvent returns the first cycle in which Sync may raise an interrupt.
func (c *Chip) NextEvent() int64 {
	next := int64(never)
	for n := range c.channels {
		if ch := &c.channels[n]; ch.lastWord || c.dma>>n&1 == 0 {
			next = min(next, ch.ends)
		}
	}
	return next
}

// Interrupts returns the channels that have raised one since the last call, a bit each.
func (c *Chip) Interrupts() (raised uint8) {
	raised, c.raised = c.raised, 0
	return raised
}

// SetPending gives the channels' bits of INTREQ after a write to it. A channel without DMA
// stops if its bit is still set at the end of a word.
func (c *Chip) SetPending(channels uint8) { c.pending = channels & 15 }

// SetAttach gives the low byte of ADKCON.
func (c *Chip) SetAttach(bits uint8) { c.attach = bits }

// SetDMA gives the channels that have DMA. One that is playing finishes its word first, so
// it starts afresh only if its DMA has been off for that long.
func (c *Chip) SetDMA(channels uint8) {
	c.dma = channels & 15
	for n := range c.channels {
		switch ch, on := &c.channels[n], c.dma>>n&1 != 0; {
		case on && ch.phase == idle:
			ch.phase, ch.left, ch.lastWord, ch.requested = starting, ch.length, false, false
			ch.request(c.cycle)
		case !on && ch.phase < highByte:
			ch.phase, ch.requested = idle, false
		}
	}
}

// Write sets AUDxLEN, AUDxPER, AUDxVOL or AUDxDAT, by its offset from $DFF000.
func (c *Chip) Write(register, value uint16) {
	n := int(register-firstChannel) >> 4
	if n >= len(c.channels) {
		return
	}
	switch ch := &c.channels[n]; register & 15 {
	case audLEN:
		ch.length = value
	case audPER:
		ch.period = value
	case audVOL:
		ch.setVolume(value)
	case audDAT:
		c.load(n, value)
	}
}

// Request is a channel's DMA slot. If a word is wanted, Word must follow. With restart,
// the pointer goes back to AUDxLC after that word.
func (c *Chip) Request(channel int) (wanted, restart bool) {
	ch := &c.channels[channel&3]
	if !ch.requested || c.cycle-ch.requestedAt < requestTime {
		return false, false
	}
	return true, ch.phase == starting || ch.left == 1
}

// Word hands over the word that a channel wanted, and reports whether that may have raised
// an interrupt or moved NextEvent.
func (c *Chip) Word(channel int, value uint16) (news bool) {
	ch := &c.channels[channel&3]
	ch.requested = false
	c.load(channel&3, value)
	return ch.lastWord || c.raised != 0
}
