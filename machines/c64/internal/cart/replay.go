package cart

import "github.com/vblank-emu/vblank/machines/c64/internal/slotmem"

// The Action Replay and its descendants: Nordic Power (also sold as Atomic Power), Retro Replay
// and Nordic Replay. Evidence in brackets names a folder under C64/carts in VICE's test programs.

// The bits of a Retro Replay's $DE01 that only the first write sets (retroreplay).
const (
	bankedIO  = 0x02 // the window shows RAM of the bank in use, and not always of the first
	noFreeze  = 0x04
	windowIO1 = 0x40 // the window is at $DE00, out of an REU's way

	setUp = 0x80 // that write has been made
)

func (c *Cartridge) isReplay() bool {
	return c.kind == actionReplay || c.kind == nordicPower || c.kind == retroReplay
}

// mapReplayRAM puts RAM in place of ROML. They differ most when it is on and both lines are
// high, which is the value $22 (nordicpower).
func (c *Cartridge) mapReplayRAM(m *slotmem.Memory, mapping *Mapping) {
	ram, neither := page(m, c.ramAt(0)), !mapping.Exrom && !mapping.Game
	switch {
	case neither && c.nordic:
		mapping.Exrom, mapping.Game, mapping.High, mapping.RAM[1], mapping.Shields = true, true, ram, true, true
	case c.kind == retroReplay && !c.nordic: // it is written only where the computer selects it (aracidtest)
		mapping.Low, mapping.RAM[0] = ram, mapping.Game && !mapping.Exrom
	default:
		mapping.Low, mapping.RAM[0], mapping.Snoops, mapping.Fights = ram, true, neither, neither
	}
}

// window returns where in memory an address in the I/O pages is, if it shows any.
func (c *Cartridge) window(a uint16) (at int, ok bool) {
	switch {
	case !c.ramOn:
		at = c.rom(int(c.bank), 0)
	case c.setup&bankedIO != 0:
		at = c.ramAt(0)
	default:
		at = c.extra()
	}
	return at + int(a%romSize), (a < io2) == (c.setup&windowIO1 != 0)
}

func (c *Cartridge) peekReplay(m *slotmem.Memory, a uint16, floating byte) (v byte, driven bool) {
	switch at, shown := c.window(a); {
	case c.locked:
	case c.kind == retroReplay && a <= io1+1:
		return c.setup&(bankedIO|windowIO1) | c.bank&3<<3 | c.bank&4<<5, true
	case shown:
		return m.Bytes()[at], true
	}
	return floating, false
}

func (c *Cartridge) writeReplay(m *slotmem.Memory, a uint16, v byte) {
	retro, bank := c.kind == retroReplay, v>>3&3
	if retro {
		bank |= v >> 5 & 4
	}
	switch at, shown := c.window(a); {
	case a == io1, a < io2 && !retro:
		c.bank, c.exrom, c.game, c.ramOn = bank, v&2 == 0, v&1 != 0, v&0x20 != 0
		if c.locked = v&4 != 0; c.locked {
			c.exrom, c.game, c.ramOn = false, false, false
		}
		c.frozen = c.frozen && v&0x44 == 0
	case a == io1+1:
		if c.bank = bank; c.setup == 0 {
			c.setup = v&(bankedIO|noFreeze|windowIO1) | setUp
		}
	case shown && c.ramOn:
		m.Set(at, v)
	}
}
