// Package cart is the C64's cartridges that switch banks. Each has a latch in the pages
// $DE00 (I/O 1) or $DF00 (I/O 2), which picks a bank and drives the EXROM and GAME lines.
// docs/c64-cartridges.md lists their registers.
package cart

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines/c64/internal/slotmem"
)

const io1, io2 = 0xDE00, 0xDF00

// A Cartridge is the circuit. Its memory is kept apart. The zero value is an empty port.
type Cartridge struct {
	wiring
	bank        byte
	exrom, game bool // true if pulled low
	nmi         bool
	locked      bool // the latch takes no more writes
	ramOn       bool // RAM is in place of ROM
	setup       byte // a Retro Replay's second register, or a GeoRAM's page

	pressed   bool // FREEZE, and the CPU has yet to take the interrupt
	frozen    bool
	writes    byte // in a row since it was pressed
	lastWrite int64

	ram    [256]byte // EasyFlash's
	flash  [2]flash
	eeprom eeprom
}

// Present is false for an empty port.
func (c *Cartridge) Present() bool { return c.kind != 0 }

// File is the name that it was loaded by.
func (c *Cartridge) File() string { return c.file }

// Changed reports whether its flash or EEPROM differs from the file.
func (c *Cartridge) Changed(m *slotmem.Memory) bool {
	return (c.kind == easyFlash || c.kind == gmod2) && m.Sum() != c.pristine
}

// Reset is power-on. Flash and EEPROM keep their contents.
func (c *Cartridge) Reset(m *slotmem.Memory) {
	*c = Cartridge{wiring: c.wiring}
	c.start()
	from, to := c.extra(), c.extra()+c.ramSize()
	if c.IsRAM() {
		from = 0
	}
	for a := from; a < to; a++ {
		m.Set(a, 0)
	}
}

func (c *Cartridge) start() {
	c.exrom = c.Present() && c.kind != easyFlash && !c.IsRAM()
	c.game = c.wide || c.sockets == 2
}

// A Mapping is what a cartridge puts in the computer's memory.
type Mapping struct {
	Exrom, Game bool // true if pulled low
	Low, High   *[romSize]byte
	// RAM says which of Low and High take writes, as well as the computer's RAM beneath.
	RAM [2]bool
	// Snoops says that they take those to $8000-$BFFF even when the computer has banked them out.
	Snoops bool
	// Shields says that the RAM beneath High takes none.
	Shields bool
	// Fights says that Low answers at $8000 together with the computer's RAM.
	Fights bool
	// CPUOnly says that it lets go of its lines in the VIC-II's half of each cycle.
	CPUOnly bool
}

// Mapping changes only in Reset, Read, Write, WriteROM and SeeWrite.
func (c *Cartridge) Mapping(m *slotmem.Memory) Mapping {
	socket := func(i int) *[romSize]byte {
		if c.flash[i].identifying {
			return &identity
		}
		return page(m, c.rom(int(c.bank), i))
	}
	mapping := Mapping{Exrom: c.exrom && !c.frozen, Game: c.game || c.frozen, Low: socket(0), High: socket(1)}
	mapping.CPUOnly = c.kind == retroReplay && !c.nordic // (VICE's test programs, C64/carts/ultimax)
	switch {
	case !c.ramOn:
	case c.kind == pagefox:
		mapping.Low, mapping.High = page(m, c.ramAt(0)), page(m, c.ramAt(1))
		mapping.RAM, mapping.Snoops = [2]bool{true, true}, true
	default:
		c.mapReplayRAM(m, &mapping)
	}
	return mapping
}

func page(m *slotmem.Memory, at int) *[romSize]byte { return (*[romSize]byte)(m.Bytes()[at:]) }

// ramAt returns where the RAM that a socket shows is in memory.
func (c *Cartridge) ramAt(socket int) int {
	switch c.kind {
	case pagefox:
		return c.extra() + (int(c.bank&1)*2+socket)*romSize
	case retroReplay:
		return c.extra() + int(c.bank&3)*romSize
	}
	return c.extra()
}

// Peek is Read without side effects.
func (c *Cartridge) Peek(m *slotmem.Memory, a uint16, floating byte) (v byte, driven bool) {
	switch {
	case c.isReplay():
		return c.peekReplay(m, a, floating)
	case c.kind == finalIII:
		return c.Mapping(m).Low[a%romSize], true
	case c.kind == geoRAM && a < io2:
		return m.Bytes()[c.geoAt(a)], true
	case c.kind == easyFlash && a >= io2:
		return c.ram[byte(a)], true
	case c.kind == gmod2 && a < io2 && c.eeprom.selected:
		if floating &= 0x7F; c.eeprom.out {
			floating |= 0x80
		}
		return floating, true
	}
	return floating, false
}

// Read reads the I/O pages. floating is what the bus holds if nothing drives it.
func (c *Cartridge) Read(m *slotmem.Memory, a uint16, floating byte) (v byte, driven bool) {
	switch {
	case a >= io2:
	case c.kind == system3, c.kind == dinamic:
		c.bank = byte(a)
	case c.kind == simonsBasic:
		c.game = false
	case c.kind == actionReplay, c.kind == nordicPower: // its latch does not look at R/W (VICE's test programs, C64/carts/nordicpower)
		c.Write(m, a, floating)
	}
	return c.Peek(m, a, floating)
}

// Write writes to the I/O pages.
func (c *Cartridge) Write(m *slotmem.Memory, a uint16, v byte) {
	switch {
	case c.locked:
	case c.isReplay():
		c.writeReplay(m, a, v)
	case c.kind == geoRAM:
		c.writeGeo(m, a, v)
	case a < io2:
		c.writeIO1(m, byte(a), v)
	case c.kind == easyFlash:
		c.ram[byte(a)] = v
	case c.kind == superGames:
		c.bank, c.exrom, c.game, c.locked = v&3, v&4 == 0, v&4 == 0, v&8 != 0
	case c.kind == finalIII && a == 0xDFFF:
		c.bank, c.exrom, c.game = v&0x0F, v&0x10 == 0, v&0x20 == 0
		c.nmi, c.locked, c.frozen = v&0x40 == 0, v&0x80 != 0, false
	}
}

func (c *Cartridge) writeIO1(m *slotmem.Memory, reg, v byte) {
	switch c.kind {
	case ocean:
		c.bank = v
	case magicDesk:
		c.bank, c.exrom = v, v&0x80 == 0
	case system3:
		c.bank = reg
	case funPlay:
		c.bank, c.exrom = byte(funPlayBank(v)), v&0xC6 != 0x86
	case simonsBasic:
		c.game = true
	case gmod2:
		c.bank, c.exrom = v, v&0x40 == 0
		c.eeprom.drive(m, c.extra(), v&0x40 != 0, v&0x20 != 0, v&0x10 != 0)
	case easyFlash:
		if reg&2 == 0 {
			c.bank = v
		} else { // without bit 2, the boot jumper holds GAME low
			c.exrom, c.game = v&2 != 0, v&1 != 0 || v&4 == 0
		}
	case pagefox:
		if reg >= 0x80 {
			c.bank, c.exrom, c.game, c.ramOn = v>>1&3, v&0x10 == 0, v&0x10 == 0, v&0x1C == 0x08
		}
	}
}

func funPlayBank(v byte) int { return int(v>>3&7 | v&1<<3) }

// WriteROM is a write to ROML (socket 0) or ROMH (1). The computer selects them for writes
// only in Ultimax mode; RAM takes them as the [Mapping] says.
func (c *Cartridge) WriteROM(m *slotmem.Memory, socket int, a uint16, v byte, selected bool) {
	switch a %= romSize; {
	case c.Mapping(m).RAM[socket]:
		m.Set(c.ramAt(socket)+int(a), v)
	case c.kind == easyFlash && selected:
		c.writeFlash(m, socket, int(a), v)
	}
}

// CanFreeze reports whether it has the button.
func (c *Cartridge) CanFreeze() bool { return c.isReplay() || c.kind == finalIII }

// Press presses it. The cartridge interrupts, and must then be shown the CPU's writes.
func (c *Cartridge) Press() { c.pressed, c.writes = c.CanFreeze() && c.setup&noFreeze == 0, 0 }

// Pressed reports whether it is waiting for the CPU to take that interrupt.
func (c *Cartridge) Pressed() bool { return c.pressed }

// SeeWrite follows a write by the CPU. Only an interrupt makes three in a row, and then the
// cartridge takes over in time to supply the vector.
func (c *Cartridge) SeeWrite(cycle int64) {
	if cycle != c.lastWrite+1 {
		c.writes = 0
	}
	c.lastWrite = cycle
	if c.writes++; c.writes < 3 {
		return
	}
	c.pressed, c.frozen, c.locked = false, true, false
	if c.isReplay() {
		c.bank, c.ramOn = 0, false
	}
}

// NMI reports whether it pulls that line.
func (c *Cartridge) NMI() bool { return c.nmi || c.pressed || c.frozen }

// IRQ is how an Action Replay stops a program that holds NMI low.
func (c *Cartridge) IRQ() bool { return c.pressed && c.isReplay() }

// Fields lists the state.
func (c *Cartridge) Fields(s *state.Codec) {
	state.Int(s, &c.bank, &c.writes)
	s.Bool(&c.exrom, &c.game, &c.nmi, &c.locked, &c.ramOn, &c.pressed, &c.frozen)
	state.Int(s, &c.lastWrite)
	s.Bytes(c.ram[:])
	for i := range c.flash {
		state.Int(s, &c.flash[i].step)
		s.Bool(&c.flash[i].identifying)
	}
	c.eeprom.fields(s)
	if c.kind == retroReplay || c.kind == geoRAM {
		state.Int(s, &c.setup)
	}
	s.Check(!c.ramOn || c.ramSize() > 0, "the cartridge's RAM")
}

// AppendWiring appends what of its wiring a program could notice.
func (c *Cartridge) AppendWiring(b []byte) []byte {
	if b = append(b, byte(c.kind), byte(c.banks)); c.wide || c.nordic {
		b = append(b, 1)
	}
	return b
}

// String names the type and the bank.
func (c *Cartridge) String() string {
	if c.kind == geoRAM {
		return fmt.Sprintf("GeoRAM of %d KiB, showing $%06X", c.extra()>>10, c.geoAt(0))
	}
	s := fmt.Sprintf("%s, bank %d of %d", crt.TypeName(int(c.kind)), int(c.bank)&(c.banks-1), c.banks)
	switch {
	case c.frozen:
		s += ", frozen"
	case c.locked:
		s += ", register locked"
	}
	if c.ramOn {
		s += ", RAM on"
	}
	return s
}
