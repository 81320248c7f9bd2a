package c64

import "github.com/vblank-emu/vblank/machines/c64/internal/cart"

// The expansion port's side of the bus: its two I/O pages, writes to ROM, and DMA.

// triggerAddress starts a transfer that is waiting, so that I/O can be banked out first.
const triggerAddress = 0xFF00

func (b *board) slotMapping() cart.Mapping {
	switch c := b.cartridge; {
	case c != nil:
		return c.mapping()
	case b.slot.cart.Present():
		return b.slot.cart.Mapping(&b.slotRoom.cart)
	}
	return cart.Mapping{}
}

// slotLines are true when a cartridge pulls them low.
func (b *board) slotLines() (exrom, game bool) {
	return b.slotRoom.mapping.Exrom, b.slotRoom.mapping.Game
}

func (b *board) ultimax() bool { return b.slotRoom.mapping.Game && !b.slotRoom.mapping.Exrom }

// cartridgeChanged follows whatever may have moved the cartridge's latch in a cycle.
func (b *board) cartridgeChanged(cycle int64) {
	b.setInterrupts()
	mapping, seen := b.slotMapping(), b.ultimax()
	if mapping == b.slotRoom.mapping {
		return
	}
	snoops := mapping.Snoops || b.slotRoom.mapping.Snoops
	b.slotRoom.mapping = mapping
	for block, k := range b.banks {
		if k == cartLowBank || k == cartHighBank || snoops {
			b.banks[block] = unwired
		}
	}
	if b.mapMemory(); seen || b.ultimax() {
		b.syncVIC(cycle)
		b.mapVideo()
	}
}

// reuAnswers is false during a transfer: the controller cannot address itself.
func (b *board) reuAnswers(a uint16) bool {
	return a>>8 == reuPage && b.slot.hasREU() && !b.slot.reu.Busy()
}

// readSlot reads $DE00-$DFFF. Where both would answer, the cartridge wins.
func (b *board) readSlot(a uint16, cycle int64) byte {
	b.syncVIC(cycle)
	v, driven := b.slot.cart.Read(&b.slotRoom.cart, a, b.vic.LastFetch())
	if !driven && b.reuAnswers(a) {
		v = b.slot.reu.Read(&b.slotRoom.reu, byte(a))
	}
	b.cartridgeChanged(cycle)
	return v
}

func (b *board) peekSlot(a uint16) byte {
	v, driven := b.slot.cart.Peek(&b.slotRoom.cart, a, b.vic.LastFetch())
	if !driven && a>>8 == reuPage && b.slot.hasREU() {
		return b.slot.reu.Peek(&b.slotRoom.reu, byte(a))
	}
	return v
}

func (b *board) writeSlot(a uint16, v byte, cycle int64) {
	if b.slot.cart.Present() {
		b.slot.cart.Write(&b.slotRoom.cart, a, v)
		b.cartridgeChanged(cycle)
	}
	if b.reuAnswers(a) {
		b.slot.reu.Write(byte(a), v)
		b.reuWritten(cycle)
	}
}

func (b *board) reuWritten(cycle int64) {
	if cycle >= b.stealFrom {
		b.slot.reu.Defer()
	}
	b.reuChanged()
}

func (b *board) reuChanged() {
	b.mapWrites(triggerAddress >> 8)
	b.peripheralsChanged()
}

// slotWatches reports whether the port must see writes to a page that RAM takes.
func (b *board) slotWatches(page int) bool {
	socket, ok := b.socketAt(page >> 4)
	return ok && b.slotRoom.mapping.RAM[socket] || page == triggerAddress>>8 && b.slot.reu.Armed()
}

// socketAt returns which of ROML (0) and ROMH (1) a write to a block may reach.
func (b *board) socketAt(block int) (socket int, ok bool) {
	if k := b.banks[block]; k == cartLowBank || k == cartHighBank {
		return int(k - cartLowBank), true
	}
	return block >> 1 & 1, b.slotRoom.mapping.Snoops && block>>2 == 2
}

// showSlot shows the port a write outside the I/O area.
func (b *board) showSlot(a uint16, v byte, cycle int64) {
	if socket, ok := b.socketAt(int(a >> 12)); ok && b.slot.cart.Present() {
		b.syncVIC(cycle)
		b.slot.cart.WriteROM(&b.slotRoom.cart, socket, a, v, b.ultimax())
		b.cartridgeChanged(cycle)
	}
	if a == triggerAddress && b.slot.reu.Armed() {
		b.slot.reu.Trigger()
		b.reuWritten(cycle)
	}
}

// slotTakesWrite shows the port a write cycle of the CPU, and reports whether it is lost.
// The REU takes the bus at once, so the second write of INC $FF00 goes nowhere (VICE's
// test programs, REU/rmw-trigger).
func (b *board) slotTakesWrite() bool {
	if b.slot.reu.Busy() {
		if b.cpu.Cycle < b.stealFrom {
			b.slot.reu.Step(&b.slotRoom.reu, (*dmaBus)(b), 0)
			b.reuChanged()
		}
		return true
	}
	if b.slot.cart.Pressed() {
		b.slot.cart.SeeWrite(b.cpu.Cycle)
		b.cartridgeChanged(b.cpu.Cycle)
	}
	return false
}

// runDMA holds the CPU for the whole of a transfer, which itself gives way to the VIC-II.
func (b *board) runDMA() {
	from := b.cpu.Cycle
	b.slotRoom.transferring = true
	b.peripheralsChanged()
	for low := 0; b.slot.reu.Busy(); b.cpu.Cycle++ {
		if b.cpu.Cycle >= b.cpu.Deadline {
			b.catchUp()
		}
		if b.cpu.Cycle < b.stealFrom || low == 0 && !b.slot.reu.Swapping() && b.lateBA() {
			low = 0
		} else {
			low++
		}
		b.slot.reu.Step(&b.slotRoom.reu, (*dmaBus)(b), low)
	}
	b.slotRoom.transferring = false
	b.reuChanged()
	b.probe.Stall(from, b.cpu.Cycle)
	b.stalled += b.cpu.Cycle - from
}

// lateBA reports whether BA is low because sprite 0's DMA has begun in this very cycle. It
// then falls too late for the REU to see (VICE's test programs, REU/reutiming2).
func (b *board) lateBA() bool {
	const sprite0Y, raster, enabled = 0x01, 0x12, 0x15
	now := b.cpu.Cycle
	b.syncVIC(now)
	_, cycle := b.vic.Beam(now)
	_, lineCycles, _, _ := b.vic.Geometry()
	check := 55
	if lineCycles > 63 {
		check++ // NTSC
	}
	return cycle == check && b.vic.Peek(enabled)&1 != 0 && b.vic.Peek(sprite0Y) == b.vic.Peek(raster)
}

// A dmaBus is the board as the REU meets it: through the PLA, but without the CPU's port.
type dmaBus board

func (d *dmaBus) Read(a uint16) byte {
	b := (*board)(d)
	switch page := b.readable[a>>8]; {
	case a < portSize:
		return b.underPort[a]
	case page != nil:
		return page[byte(a)]
	}
	return b.readIO(a, b.cpu.Cycle)
}

func (d *dmaBus) Write(a uint16, v byte) {
	if b := (*board)(d); a < portSize {
		b.syncVIC(b.cpu.Cycle)
		b.underPort[a] = v
	} else {
		b.store(a, v, b.cpu.Cycle)
	}
}
