// Package reu is the 8726, the DMA controller of Commodore's RAM Expansion Units.
//
//	$DF00     status: interrupt, end of block, fault, large chips. Reading clears the first three
//	$DF01     command: 7 execute, 5 autoload, 4 do not wait for a write to $FF00, 1-0 the transfer
//	$DF02-03  the computer's address
//	$DF04-06  the unit's address
//	$DF07-08  length, where 0 is 65536
//	$DF09     interrupts: 7 on, 6 at the end of the block, 5 on a fault
//	$DF0A     7 fixes the computer's address, 6 the unit's
//
// They repeat every 32 bytes. Quirks are from the programs under REU in VICE's test programs.
package reu

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines/c64/internal/slotmem"
)

// The bits of the status, and of the interrupt mask.
const (
	interrupt  = 0x80
	endOfBlock = 0x40
	fault      = 0x20
	largeChips = 0x10
)

// The bits of the command, and of the address control.
const (
	execute  = 0x80
	autoload = 0x20
	atOnce   = 0x10

	fixHost = 0x80
	fixOwn  = 0x40
)

// The transfers.
const (
	stash = iota
	fetch
	swap
	verify
)

const (
	smallest = 128 << 10 // the 1700
	reach    = 512 << 10 // of the counter; a larger unit keeps the bits above in a latch
)

// A phase is what the controller does with its next cycle.
type phase uint8

const (
	idle phase = iota
	moving
	swapping // the second cycle of a byte
	starting // the first cycle of all
	waiting  // for BA to rise, before that
	stopping // the cycle after a fault
)

// A Bus is the computer, as DMA meets it.
type Bus interface {
	Read(a uint16) byte
	Write(a uint16, v byte)
}

type counters struct {
	host, own, length uint16
	bank              byte
}

// A Controller is the chip. Its memory is kept apart, and is a power of two in size.
type Controller struct {
	status, command, mask, control byte
	counters
	written counters // what autoload brings back
	phase   phase
	latch   byte // the last byte on the RAM's data lines
	held    byte // the computer's byte, in the middle of a swap
}

// Reset is power-on.
func (c *Controller) Reset() {
	start := counters{length: 0xFFFF}
	*c = Controller{command: atOnce, counters: start, written: start}
}

// IRQ reports whether it asks for an interrupt.
func (c *Controller) IRQ() bool { return c.status&interrupt != 0 }

// Busy reports whether it has taken the bus from the CPU.
func (c *Controller) Busy() bool { return c.phase != idle }

// Swapping reports whether the transfer is a swap.
func (c *Controller) Swapping() bool { return c.command&3 == swap }

// Armed reports whether a write to $FF00 would start a transfer.
func (c *Controller) Armed() bool { return c.command&(execute|atOnce) == execute && !c.Busy() }

// Trigger is that write.
func (c *Controller) Trigger() {
	if c.Armed() {
		c.phase = starting
	}
}

// Defer follows a write to it or to $FF00 while BA is low. A transfer that the write starts
// does not use the cycles that are still free (badoublewrite).
func (c *Controller) Defer() {
	if c.phase == starting {
		c.phase = waiting
	}
}

// Peek is Read without side effects.
func (c *Controller) Peek(m *slotmem.Memory, reg byte) byte {
	status := c.status
	if len(m.Bytes()) > smallest {
		status |= largeChips
	}
	registers := [...]byte{
		status, c.command, byte(c.host), byte(c.host >> 8), byte(c.own), byte(c.own >> 8), c.bank | 0xF8,
		byte(c.length), byte(c.length >> 8), c.mask | 0x1F, c.control | 0x3F,
	}
	if reg &= 0x1F; int(reg) < len(registers) {
		return registers[reg]
	}
	return 0xFF
}

// Read reads a register.
func (c *Controller) Read(m *slotmem.Memory, reg byte) byte {
	v := c.Peek(m, reg)
	if reg&0x1F == 0 {
		c.status = 0
	}
	return v
}

// Write writes a register. Writing half of a counter reloads all of it (QuickReuTest 2).
func (c *Controller) Write(reg, v byte) {
	half := func(word *uint16, high bool) uint16 {
		if high {
			*word = *word&0x00FF | uint16(v)<<8
		} else {
			*word = *word&0xFF00 | uint16(v)
		}
		return *word
	}
	switch reg &= 0x1F; reg {
	case 1:
		if c.command = v; v&(execute|atOnce) == execute|atOnce {
			c.phase = starting
		}
	case 2, 3:
		c.host = half(&c.written.host, reg == 3)
	case 4, 5:
		c.own = half(&c.written.own, reg == 5)
	case 6:
		c.bank, c.written.bank = v, v
	case 7, 8:
		c.length = half(&c.written.length, reg == 8)
	case 9:
		c.mask = v & 0xE0
		c.raise()
	case 10:
		c.control = v & 0xC0
	}
}

func (c *Controller) raise() {
	if c.mask&interrupt != 0 && c.mask&c.status&(endOfBlock|fault) != 0 {
		c.status |= interrupt
	}
}

// Step is one cycle of a transfer. low counts the cycles for which BA has been low, with
// this one. The bus is still free in the first three, and the controller is slow to leave it.
func (c *Controller) Step(m *slotmem.Memory, bus Bus, low int) {
	switch transfer, begun := c.command&3, c.phase != starting && c.phase != waiting; {
	case low == 0:
		if !begun {
			c.phase = moving
		}
		c.move(m, bus)
	case !begun:
		if c.phase == starting && transfer == fetch { // and again when the bus is back (badoublewrite)
			bus.Write(c.host, c.load(m))
		}
		c.phase = waiting
	case transfer == swap:
		c.swapInVain(m, bus, low)
	case transfer == fetch && low == 1 && c.length != 1: // the last byte waits (reutiming2/c, d)
		c.move(m, bus)
	}
}

// swapInVain is a swap while BA is low. Its two cycles go on taking turns, but it only reads,
// so the length of the wait decides whether the byte is read again (reutiming2/e4 to e6).
func (c *Controller) swapInVain(m *slotmem.Memory, bus Bus, low int) {
	const lastFree = 3
	switch {
	case c.phase == moving && low <= lastFree, low == 2 && c.length == 1: // the last byte goes through (f3)
		c.move(m, bus)
	case c.phase == moving:
		c.phase = swapping
	default:
		c.phase = moving
	}
}

func (c *Controller) move(m *slotmem.Memory, bus Bus) {
	switch {
	case c.phase == stopping:
		// The next byte is still compared, and if it is the last it can end the block.
		if same := bus.Read(c.host) == c.load(m); same && c.length == 1 {
			c.status |= endOfBlock
		}
		c.finish()
		return
	case c.phase == swapping:
		bus.Write(c.host, c.load(m))
		c.store(m, c.held)
		c.phase = moving
	case c.command&3 == stash:
		c.store(m, bus.Read(c.host))
	case c.command&3 == fetch:
		bus.Write(c.host, c.load(m))
	case c.command&3 == swap:
		c.held, c.phase = bus.Read(c.host), swapping
		return
	case bus.Read(c.host) != c.load(m):
		c.status |= fault
		c.phase = stopping
	}
	if c.advance(m); c.length != 1 {
		c.length--
		return
	}
	if c.command&3 == fetch {
		c.load(m) // it reads ahead (floatingbus)
	}
	c.status |= endOfBlock
	c.finish()
}

func (c *Controller) advance(m *slotmem.Memory) {
	if c.control&fixHost == 0 {
		c.host++
	}
	if c.control&fixOwn != 0 {
		return
	}
	if c.own++; c.own == 0 {
		c.bank = c.bank&0xF8 | (c.bank+1)&7
		if len(m.Bytes()) == smallest && c.bank&7 == smallest>>16 {
			c.bank = 0
		}
	}
}

func (c *Controller) finish() {
	c.phase, c.command = idle, c.command&^execute|atOnce
	if c.command&autoload != 0 {
		c.counters = c.written
	}
	c.raise()
}

// cell returns the address in RAM. The 1764 has empty sockets for half of its reach.
func (c *Controller) cell(m *slotmem.Memory) (a int, fitted bool) {
	size := len(m.Bytes())
	if a = int(c.bank)<<16 | int(c.own); size == reach/2 {
		return a % reach, a%reach < size
	}
	return a & (size - 1), true
}

// stripes is what the RAM wakes up with (raminitpattern). Memory holds the difference from
// it, so that RAM that was never written costs nothing to keep.
func stripes(a int) byte { return byte(((a+1)>>1^a>>17)&1) - 1 }

// Get returns a byte of the RAM.
func Get(m *slotmem.Memory, a int) byte { return m.Bytes()[a] ^ stripes(a) }

// Set writes one.
func Set(m *slotmem.Memory, a int, v byte) { m.Set(a, v^stripes(a)) }

func (c *Controller) load(m *slotmem.Memory) byte {
	if a, fitted := c.cell(m); fitted {
		c.latch = Get(m, a)
	}
	return c.latch
}

func (c *Controller) store(m *slotmem.Memory, v byte) {
	c.latch = v
	if a, fitted := c.cell(m); fitted {
		Set(m, a, v)
	}
}

// Fields lists the state.
func (c *Controller) Fields(s *state.Codec) {
	state.Int(s, &c.status, &c.command, &c.mask, &c.control, &c.latch, &c.held)
	for _, n := range [...]*counters{&c.counters, &c.written} {
		state.Int(s, &n.host, &n.own, &n.length)
		state.Int(s, &n.bank)
	}
	state.Int(s, &c.phase)
	s.Check(c.phase <= stopping, "the REU's phase")
}

// Describe tells its state in words.
func (c *Controller) Describe(m *slotmem.Memory, fact func(name, value string)) {
	doing := "idle"
	if c.Busy() {
		doing = "starting"
	} else if c.Armed() {
		doing = "waiting for a write to $FF00"
	}
	fact("size", fmt.Sprintf("%d KiB", len(m.Bytes())>>10))
	fact("command", fmt.Sprintf("$%02X: %s, %s", c.command, [...]string{"stash", "fetch", "swap", "verify"}[c.command&3], doing))
	fact("counters", fmt.Sprintf("C64 $%04X, REU $%02X%04X, length $%04X, address control $%02X", c.host, c.bank, c.own, c.length, c.control))
	fact("status", fmt.Sprintf("$%02X, interrupt mask $%02X", c.Peek(m, 0), c.mask))
}
