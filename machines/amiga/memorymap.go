package amiga

import "encoding/binary"

const pageSize = 1 << 16

// A bank is something that can answer the CPU.
type bank uint8

const (
	chipBank bank = iota
	slowBank
	fastBank
	romBank
	customBank
	ciaBank
	configBank
	openBank
)

func (k bank) String() string {
	return [...]string{"chip", "slow", "fast", "rom", "custom", "cia", "autoconfig", "open"}[k&7]
}

// The pages at which things begin.
const (
	overlayEnd   = 0x08
	chipEnd      = 0x20
	ciaPage      = 0xA0
	slowPage     = 0xC0
	clockPage    = 0xD8 // nothing is fitted here
	customPage   = 0xDE
	extendedPage = 0xE0
	configPage   = 0xE8
	romPage      = 0xF8

	exitAddress = 0xF0FF00
)

// decode returns what answers at a page, and for memory the page's offset in it.
func (b *board) decode(page int) (k bank, memory []byte, offset int) {
	w, fast := b.firmware, page-int(b.expansion.page)
	switch {
	case page >= romPage, page < overlayEnd && b.overlay:
		return romBank, w.rom, page * pageSize % len(w.rom)
	case page < chipEnd:
		return chipBank, b.chip.Bytes, page * pageSize % len(b.chip.Bytes)
	case page < ciaPage && b.expansion.page != 0 && fast >= 0 && fast*pageSize < b.fastKiB<<10:
		return fastBank, b.rams[fastBank].Bytes, fast * pageSize
	case page < ciaPage:
	case page < slowPage:
		return ciaBank, nil, 0
	case (page-slowPage)*pageSize < b.slowKiB<<10:
		return slowBank, b.rams[slowBank].Bytes, (page - slowPage) * pageSize
	case page < clockPage, page >= customPage && page < extendedPage:
		return customBank, nil, 0
	case page >= extendedPage && page < configPage && w.extended != nil:
		return romBank, w.extended, page * pageSize % len(w.extended)
	case page >= extendedPage && page < configPage:
		return romBank, w.rom, page * pageSize % len(w.rom)
	case page == configPage && b.fastKiB != 0 && !b.expansion.done:
		return configBank, nil, 0
	}
	return openBank, nil, 0
}

func (b *board) mapMemory() {
	for page := range b.banks {
		k, memory, offset := b.decode(page)
		b.banks[page], b.readable[page], b.shared[page], b.cpu.ReadPages[page] = k, nil, nil, nil
		if memory != nil {
			b.readable[page] = (*[pageSize]byte)(memory[offset:])
		}
		switch {
		case b.probe.WatchesReads(uint8(page)):
		case k == chipBank, k == slowBank:
			b.shared[page] = b.readable[page]
		default:
			b.cpu.ReadPages[page] = b.readable[page]
		}
	}
	b.trapWrites()
}

// trapWrites sends the next write to each page of fast RAM through the bus, which notes
// that the page has changed.
func (b *board) trapWrites() { clear(b.cpu.WritePages[:]) }

// setOverlay follows CIA A's PA0.
func (b *board) setOverlay(on bool) {
	if on != b.overlay {
		b.overlay = on
		b.mapMemory()
	}
}

// arrange waits until the CPU may make an access, and returns what it reaches.
func (b *board) arrange(a uint32) bank {
	k := b.banks[byte(a>>16)]
	switch k {
	case chipBank, slowBank, customBank:
		b.hold(b.slotStart())
		return k // with the chips up to date. The deadline can wait until it matters
	case ciaBank:
		b.waitForE()
	}
	if b.cpu.Cycle >= b.cpu.Deadline {
		b.catchUp()
	}
	return k
}

// Read16 implements [cpu68k.Bus].
func (b *board) Read16(a uint32) uint16 {
	if page := b.shared[byte(a>>16)]; page != nil { // the commonest call by far
		b.hold(b.slotStart())
		b.agnus.BeforeRead(a)
		return binary.BigEndian.Uint16(page[a&0xFFFE:])
	}
	k := b.arrange(a)
	var v uint16
	if page := b.readable[byte(a>>16)]; page != nil {
		b.agnus.BeforeRead(a)
		v = binary.BigEndian.Uint16(page[a&0xFFFE:])
	} else {
		v = b.readIO(k, a)
	}
	if b.probe.WatchesReads(uint8(a >> 16)) {
		b.probe.Read(b.cpu, a, 2, k.String(), uint32(v))
	}
	return v
}

// Read8 implements [cpu68k.Bus].
func (b *board) Read8(a uint32) byte {
	k := b.arrange(a)
	var v byte
	if page := b.readable[byte(a>>16)]; page != nil {
		b.agnus.BeforeRead(a)
		v = page[uint16(a)]
	} else {
		v = half(b.readIO(k, a), a)
	}
	if b.probe.WatchesReads(uint8(a >> 16)) {
		b.probe.Read(b.cpu, a, 1, k.String(), uint32(v))
	}
	return v
}

func half(word uint16, a uint32) byte { return byte(word >> (8 * (^a & 1))) }

// Write16 implements [cpu68k.Bus].
func (b *board) Write16(a uint32, v uint16) {
	k := b.arrange(a)
	if b.probe.WatchesWrites(uint8(a >> 16)) {
		b.probe.Write(b.cpu, a, 2, k.String(), uint32(v), uint32(b.replaced(a)))
	}
	if memory := b.writable(k, a); memory != nil {
		binary.BigEndian.PutUint16(memory[a&0xFFFE:], v)
	} else {
		b.writeIO(k, a, v)
	}
}

// Write8 implements [cpu68k.Bus]. The CPU puts a byte on both halves of the bus.
func (b *board) Write8(a uint32, v byte) {
	k := b.arrange(a)
	if b.probe.WatchesWrites(uint8(a >> 16)) {
		b.probe.Write(b.cpu, a, 1, k.String(), uint32(v), uint32(half(b.replaced(a&^1), a)))
	}
	b.store(a, v)
}

func (b *board) store(a uint32, v byte) {
	k := b.banks[byte(a>>16)]
	if memory := b.writable(k, a); memory != nil {
		memory[uint16(a)] = v
	} else {
		b.writeIO(k, a, uint16(v)*0x101)
	}
}

// writable returns the page of RAM that a write is about to change, or nil.
func (b *board) writable(k bank, a uint32) *[pageSize]byte {
	page := byte(a >> 16)
	switch k {
	case chipBank:
		b.agnus.BeforeWrite(a)
		b.chip.Touch(a & uint32(len(b.chip.Bytes)-1))
	case slowBank:
		b.rams[k].Touch(a&0xFFFFFF - slowPage<<16)
	case fastBank:
		if b.rams[k].TouchRange(int(page-b.expansion.page)*pageSize, pageSize); !b.probe.WatchesWrites(page) {
			b.cpu.WritePages[page] = b.readable[page]
		}
	default:
		return nil
	}
	return b.readable[page]
}

// readIO reads a word. What nothing answers is zero.
func (b *board) readIO(k bank, a uint32) uint16 {
	switch k {
	case customBank:
		return b.readRegister(uint16(a) & 0x1FE)
	case ciaBank:
		b.cias.sync(b, b.slot())
		defer b.changed(ciaDevice)
		return b.cias.readBus(b, a)
	}
	return b.peekWord(a &^ 1)
}

func (b *board) writeIO(k bank, a uint32, v uint16) {
	switch {
	case k == customBank:
		b.writeRegister(uint16(a)&0x1FE, v)
		b.cpu.Deadline = 0
	case k == ciaBank:
		b.cias.sync(b, b.slot())
		b.cias.writeBus(b, a, v)
		b.changed(ciaDevice)
	case k == configBank && a&1 == 0:
		b.configure(uint16(a), byte(v>>8))
	case a&0xFFFFFC == exitAddress: // of a long word's halves, the low one comes last
		b.exitCode = int(byte(v))
		b.cpu.Stop()
	}
}

// peekWord is a read with no side effect, from an even address.
func (b *board) peekWord(a uint32) uint16 {
	if page := b.readable[byte(a>>16)]; page != nil {
		b.agnus.BeforeRead(a)
		return binary.BigEndian.Uint16(page[a&0xFFFE:])
	}
	switch b.banks[byte(a>>16)] {
	case customBank:
		return b.peekRegister(uint16(a) & 0x1FE)
	case ciaBank:
		b.cias.sync(b, b.slot())
		return b.cias.peekBus(b, a)
	case configBank:
		return uint16(b.configROM(uint16(a))) << 12
	}
	return 0
}

// Peek16 implements [cpu68k.Peeker].
func (b *board) Peek16(a uint32) uint16 { return b.peekWord(a) }

// peekLong is peekWord for two.
func (b *board) peekLong(a uint32) uint32 { return uint32(b.peekWord(a))<<16 | uint32(b.peekWord(a+2)) }

// replaced returns what a write replaces: in a custom register, what was last written.
func (b *board) replaced(a uint32) uint16 {
	if b.banks[byte(a>>16)] == customBank {
		return b.written[a>>1&0xFF]
	}
	return b.peekWord(a)
}
