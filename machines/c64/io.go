package c64

import "github.com/vblank-emu/vblank/internal/chips/cia"

// The pages of the I/O area. Each chip repeats through its own.
const (
	sidPage   = 0xD4
	colorPage = 0xD8
	cia1Page  = 0xDC
	slotPage  = 0xDE // for the cartridge

	exitAddress = 0xD7FF
)

// readIO is a read where there is no plain memory.
func (b *board) readIO(a uint16, cycle int64) byte {
	switch page := a >> 8; {
	case b.banks[a>>12] == fightBank:
		return b.peekIO(a)
	case b.banks[a>>12] != ioBank:
	case page >= slotPage:
		if b.slot.inUse() {
			return b.readSlot(a, cycle)
		}
	case page < sidPage:
		if v, ok := b.vic.ReadAhead(byte(a), cycle); ok {
			return v
		}
		b.syncVIC(cycle)
		v := b.vic.Read(byte(a))
		b.schedule(vicEvent, b.vic.NextEvent())
		return v
	case page < colorPage:
		b.sid.Sync(cycle, b.sound)
		b.syncPots(cycle)
		return b.sid.Read(byte(a) & 0x1F)
	case page >= cia1Page:
		i := int(page - cia1Page)
		if b.cia[i].Sync(cycle); i == 1 && a&0x0F == cia.PRA {
			b.syncSerial(cycle)
		}
		v := b.cia[i].Read(byte(a)&0x0F, b.pins(i))
		b.ciaChanged(i)
		return v
	}
	if b.cpu.Discarding() && !b.slotRoom.transferring { // as every STA $D800,X does
		return 0
	}
	b.syncVIC(cycle)
	return b.floating(a)
}

// peekIO is readIO without side effects, for a board that is in sync.
func (b *board) peekIO(a uint16) byte {
	switch page := a >> 8; {
	case b.banks[a>>12] == fightBank:
		return b.ram[a] | b.slotRoom.mapping.Low[a%romSize]
	case a>>12 != 0xD:
	case page >= slotPage:
		return b.peekSlot(a)
	case page < sidPage:
		return b.vic.Peek(byte(a))
	case page < colorPage:
		return b.sid.Peek(byte(a) & 0x1F)
	case page >= cia1Page:
		i := int(page - cia1Page)
		return b.cia[i].Peek(byte(a)&0x0F, b.pins(i))
	}
	return b.floating(a)
}

// floating is a read that leaves data lines undriven, so that they still hold what
// the VIC-II fetched. Colour RAM drives only the low four.
func (b *board) floating(a uint16) byte {
	v := b.vic.LastFetch()
	if a>>10 == colorPage>>2 {
		return v&0xF0 | b.color[a&0x3FF]&0x0F
	}
	return v
}

// store is a write, wherever it lands.
func (b *board) store(a uint16, v byte, cycle int64) {
	switch page := b.cpu.WritePages[a>>8]; {
	case a < portSize:
		b.writePort(a, v, cycle)
	case page != nil:
		page[byte(a)] = v
	case b.banks[a>>12] == ioBank:
		b.writeIO(a, v, cycle)
	case b.ramTakesWrites(int(a >> 12)):
		b.syncVIC(cycle)
		b.ram[a] = v
		fallthrough
	default:
		b.showSlot(a, v, cycle)
	}
}

func (b *board) writeIO(a uint16, v byte, cycle int64) {
	switch page := a >> 8; {
	case page < sidPage:
		b.writeVIC(byte(a), v, cycle)
	case page < colorPage:
		b.writeSID(byte(a)&0x1F, v, cycle)
		if a == exitAddress {
			b.exitCode = int(v)
			b.cpu.Stop()
		}
	case page < cia1Page:
		b.color[a&0x3FF] = v
	case page < slotPage:
		b.writeCIA(int(page-cia1Page), byte(a)&0x0F, v, cycle)
	default:
		b.writeSlot(a, v, cycle)
	}
}

func (b *board) writeVIC(reg, v byte, cycle int64) {
	var nextOpcode byte
	if page := b.readable[b.cpu.PC>>8]; page != nil {
		nextOpcode = page[byte(b.cpu.PC)]
	}
	b.syncVIC(cycle)
	if b.vic.Write(reg, v, nextOpcode) {
		b.watchVideo()
		b.stealFrom, b.stealTo = b.vic.NextSteal()
	}
	b.schedule(vicEvent, b.vic.NextEvent())
}

func (b *board) writeCIA(i int, reg, v byte, cycle int64) {
	b.cia[i].Sync(cycle)
	if i == 1 && reg <= cia.DDRB {
		b.syncSerial(cycle)
	}
	bank, pulled := b.videoBank(), b.computerPulls()
	b.cia[i].Write(reg, v)
	if b.ciaChanged(i); b.computerPulls() != pulled {
		b.serialChanged(cycle)
	}
	switch {
	case i == 0 && reg <= cia.DDRB:
		b.selectPots(cycle)
		b.penChanged(cycle)
	case b.videoBank() != bank:
		b.syncVIC(cycle)
		b.mapVideo()
	}
}
