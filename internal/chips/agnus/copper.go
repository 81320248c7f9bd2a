package agnus

import "github.com/vblank-emu/vblank/internal/chipram"

// asleep is a slot that no line has.
const asleep = 0x1000

// The copper takes one step in each even slot that is free. A MOVE has two, and a WAIT or
// SKIP at least four, of which only the first two use the bus.
type copper struct {
	lists     [2]uint32
	pc        uint32
	first     uint16 // of the instruction's words
	second    uint16
	step      copperStep
	list      uint8 // to jump to
	skipping  bool  // the next MOVE
	dangerous bool  // COPCON: it may write to the blitter
	wake      int   // the first slot of this line in which it may take a step
}

type copperStep uint8

const (
	stopped copperStep = iota // until the next jump
	jumping
	loading
	fetchingFirst
	fetchingSecond
	pausing
	comparing
)

func (p *copper) jump(list uint8) { p.step, p.list, p.skipping = jumping, list, false }

func (p *copper) waiting() bool { return p.step == comparing && p.second&1 == 0 }

// The comparison runs one step ahead of the bus, as the counters do, and their line ends
// a step sooner. That leaves the copper without its slot there.
const copperGap = 0xE0

// reached compares the beam with the instruction's place, under its masks.
func (c *Chip) reached() bool {
	p, h := &c.copper, c.h+2
	if c.h >= copperGap {
		h = c.h - copperGap
	}
	mask := p.second&0x7FFE | 0x8000
	return uint16(c.v<<8|h)&mask >= p.first&mask && (p.second&0x8000 != 0 || !c.blitter.Busy())
}

// wakeCopper follows anything that changes what the copper is doing, or waiting for.
func (c *Chip) wakeCopper() {
	p := &c.copper
	mask := p.second>>8 | 0x80
	switch line, awaited := uint16(c.v)&mask, p.first>>8&mask; {
	case p.step == stopped || c.DMA()&copperDMA == 0, p.waiting() && line < awaited:
		p.wake = asleep
	case p.waiting() && line == awaited:
		p.wake = int(p.first&p.second&0xFE) - 2
	default:
		p.wake = 0
	}
}

// copperWake is the first slot of the line in which the copper may do more than go on waiting.
func (c *Chip) copperWake() int {
	if p := &c.copper; p.second&0x8000 == 0 && p.waiting() && c.blitter.Busy() {
		return asleep
	}
	return c.copper.wake
}

// copperSlot reports whether the copper took the bus.
func (c *Chip) copperSlot() bool {
	p := &c.copper
	if c.h == copperGap {
		return false
	}
	switch p.step {
	case jumping:
		p.step = loading
		return false
	case loading:
		p.pc, p.step = p.lists[p.list&1], fetchingFirst
	case fetchingFirst:
		p.skipping = p.skipping && c.reached() // a SKIP compares a step later than a WAIT
		p.first, p.step = c.copperWord(), fetchingSecond
	case fetchingSecond:
		if p.second, p.step = c.copperWord(), pausing; p.first&1 == 0 {
			c.move()
		} else {
			p.skipping = false
		}
	case pausing:
		p.step = comparing
		c.wakeCopper()
		return false
	case comparing:
		if !p.waiting() || c.reached() {
			p.skipping, p.step, p.wake = !p.waiting(), fetchingFirst, 0
		}
		return false
	}
	return true
}

func (c *Chip) copperWord() uint16 {
	c.copper.pc += 2
	return c.read(chipram.Copper, c.copper.pc-2)
}

func (c *Chip) move() {
	p := &c.copper
	lowest, register := uint16(0x80), p.first&0x1FE
	if p.dangerous {
		if lowest = 0x40; c.model.ECS {
			lowest = 0
		}
	}
	switch p.step = fetchingFirst; {
	case register < lowest: // even if it is skipped
		p.step, p.wake = stopped, asleep
	case p.skipping:
		p.skipping = false
	default:
		c.bus.Write(register, p.second)
	}
}
