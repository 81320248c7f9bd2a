package amiga

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/chips/cia"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines/internal/keyboard"
)

const (
	eSlots = 5 // to a cycle of the E clock

	// An address with one of these bits low selects that chip.
	notCIAA, notCIAB = 0x1000, 0x2000

	// CIA A's port A.
	overlayPin, ledPin, firePin = 0x01, 0x02, 0x40

	serialOutput = 0x40 // in CRA
	syncEndLine  = 5    // CIA A counts the end of the vertical sync
)

// cias is the two 8520s and the keyboard:
//
//	A  PA0 -> overlay   PA1 -> LED, filter   PA2-5 <- drives   PA6-7 <- fire buttons
//	   SP, CNT <-> keyboard   TOD <- vertical sync, or the mains in an A1000 and A2000
//	B  PB -> drives   FLAG <- index   TOD <- horizontal sync
//
// Nothing is on the parallel port, nor on the serial port's handshake lines.
type cias struct {
	a, b     cia.Chip8520
	keyboard keyboard.Keyboard
	mains    int64 // its pulses so far
}

func (d *cias) reset(b *board, cold bool) {
	d.a.Reset(b.slot() / eSlots)
	d.b.Reset(b.slot() / eSlots)
	if cold {
		d.keyboard = keyboard.Keyboard{}
		d.startKeyboard(b)
	}
	d.keyboard.Pull(b.slot(), false)
	d.a.SetSerial(d.keyboard.Lines())
	b.sound.setFilter(b, false)
	b.disks.control(b, 0xFF)
}

// The built-in firmware is ready long before a keyboard would be.
func (d *cias) startKeyboard(b *board) {
	if b.firmware.name == builtinName {
		d.keyboard.StartInSync()
	} else {
		d.keyboard.Start(b.slot())
	}
}

func (d *cias) sync(b *board, slot int64) {
	for d.keyboard.NextEvent() <= slot {
		d.a.Sync(d.keyboard.NextEvent() / eSlots)
		d.keyboard.Step()
		d.a.SetSerial(d.keyboard.Lines())
	}
	d.a.Sync(slot / eSlots)
	d.b.Sync(slot / eSlots)
	d.interrupt(b)
}

func (d *cias) interrupt(b *board) {
	if on := d.a.IRQ(); on != (b.held&portsInterrupt != 0) {
		b.holdRequest(portsInterrupt, on)
	}
	if on := d.b.IRQ(); on != (b.held&externalInterrupt != 0) {
		b.holdRequest(externalInterrupt, on)
	}
}

func (d *cias) nextEvent(*board) int64 {
	return min(min(d.a.NextEvent(), d.b.NextEvent(), never/eSlots)*eSlots, d.keyboard.NextEvent())
}

// They have no custom registers.
func (d *cias) read(*board, uint16) uint16   { return 0 }
func (d *cias) peek(*board, uint16) uint16   { return 0 }
func (d *cias) write(*board, uint16, uint16) {}

// pinsA is the levels on CIA A's ports, if a register shows them.
func (d *cias) pinsA(b *board, register byte) cia.Pins {
	pins := d.a.Ports()
	if register&15 != cia.PRA {
		return pins
	}
	pins.A &= b.disks.status(b)
	for n := range 2 {
		if b.ports.Fire(n) {
			pins.A &^= firePin << n
		}
	}
	return pins
}

// readBus is the CPU's read at $A00000 to $BFFFFF, from chips that are in sync. CIA A is on
// the low half of the bus and CIA B on the high.
func (d *cias) readBus(b *board, a uint32) uint16 {
	v := d.peekBus(b, a)
	if a&notCIAA == 0 {
		d.a.Read(byte(a>>8), cia.Pins{})
	}
	if a&notCIAB == 0 {
		d.b.Read(byte(a>>8), cia.Pins{})
	}
	d.interrupt(b)
	return v
}

func (d *cias) peekBus(b *board, a uint32) uint16 {
	register, high, low := byte(a>>8), byte(0xFF), byte(0xFF)
	if a&notCIAA == 0 {
		low = d.a.Peek(register, d.pinsA(b, register))
	}
	if a&notCIAB == 0 {
		high = d.b.Peek(register, d.b.Ports())
	}
	return uint16(high)<<8 | uint16(low)
}

func (d *cias) writeBus(b *board, a uint32, v uint16) {
	if a&notCIAA == 0 {
		was := d.a.Ports().A
		d.a.Write(byte(a>>8), byte(v))
		pins := d.a.Ports().A
		if (pins^was)&overlayPin != 0 {
			b.setOverlay(pins&overlayPin != 0)
		}
		if (pins^was)&ledPin != 0 {
			b.sound.setFilter(b, pins&ledPin == 0)
		}
		// Making SP an output pulls it low, which is how programs answer the keyboard.
		d.keyboard.Pull(b.slot(), d.a.Peek(cia.CRA, cia.Pins{})&serialOutput != 0)
	}
	if a&notCIAB == 0 {
		was := d.b.Ports().B
		if d.b.Write(byte(a>>8), byte(v>>8)); d.b.Ports().B != was {
			b.disks.control(b, d.b.Ports().B)
		}
	}
}

// newLine is the horizontal sync. The chips have not been synced.
func (d *cias) newLine(b *board, line int) {
	tick := line == syncEndLine
	if b.model == A1000 || b.model == A2000 {
		was, hz := d.mains, int64(50)
		if b.ntsc {
			hz = 60
		}
		d.mains = b.slot() / (b.clockRate() / 2 / hz)
		tick = d.mains != was
	}
	rangA := tick && d.a.Tick(b.slot()/eSlots)
	if d.b.Tick(b.slot()/eSlots) || rangA {
		b.changed(ciaDevice)
	}
}

// index is a pulse on CIA B's FLAG.
func (d *cias) index(b *board) {
	d.sync(b, b.slot())
	d.b.Flag()
	b.changed(ciaDevice)
}

func (d *cias) fields(c *state.Codec) {
	d.a.Fields(c)
	d.b.Fields(c)
	d.keyboard.Fields(c, d.a.Cycle()*eSlots)
	state.Int(c, &d.mains)
}

func (d *cias) describe(b *board, add chipAdder) {
	fact := add("cia_a", 0xBFE001, 0xBFEF01)
	d.a.Describe(d.pinsA(b, cia.PRA), fact)
	fact("lines", fmt.Sprintf("overlay %t, power LED %t", b.overlay, d.a.Ports().A&ledPin == 0))
	fact("keyboard", d.keyboard.String())
	d.b.Describe(d.b.Ports(), add("cia_b", 0xBFD000, 0xBFDF00))
}
