package c64

import "math/bits"

// A bank is what answers the CPU in a 4 KiB block.
type bank uint8

const (
	unwired bank = iota // not worked out yet
	ramBank
	basicBank
	kernalBank
	chargenBank
	ioBank
	cartLowBank
	cartHighBank
	openBank  // nothing at all
	fightBank // RAM and a cartridge's RAM at once, of which the ones win
)

var bankNames = [...]string{"", "ram", "basic", "kernal", "chargen", "io", "roml", "romh", "open", "ram+roml"}

func (k bank) String() string { return bankNames[k] }

// The lines from the CPU's port to the PLA.
const (
	loram = 1 << iota
	hiram
	charen
)

// decode is the PLA. exrom and game are true when a cartridge pulls them low.
func decode(lines byte, exrom, game bool) (banks [16]bank) {
	set := func(first, last int, k bank) {
		for block := first; block <= last; block++ {
			banks[block] = k
		}
	}
	set(0x0, 0xF, ramBank)
	if game && !exrom { // Ultimax
		set(0x1, 0xC, openBank)
		set(0x8, 0x9, cartLowBank)
		set(0xD, 0xD, ioBank)
		set(0xE, 0xF, cartHighBank)
		return banks
	}
	lo, hi := lines&loram != 0, lines&hiram != 0
	if lo && hi && exrom {
		set(0x8, 0x9, cartLowBank)
	}
	switch {
	case hi && game:
		set(0xA, 0xB, cartHighBank)
	case hi && lo:
		set(0xA, 0xB, basicBank)
	}
	switch {
	case (lo || hi) && lines&charen != 0:
		set(0xD, 0xD, ioBank)
	case hi || lo && !game:
		set(0xD, 0xD, chargenBank)
	}
	if hi {
		set(0xE, 0xF, kernalBank)
	}
	return banks
}

// mapMemory brings the CPU's page tables in line with the PLA.
func (b *board) mapMemory() {
	exrom, game := b.slotLines()
	for block, k := range decode(b.port.value(), exrom, game) {
		if b.slotRoom.mapping.Fights && block>>1 == 4 {
			k = fightBank
		}
		if k == b.banks[block] {
			continue
		}
		b.banks[block] = k
		memory := b.blockOf(k, block)
		for i := range 16 {
			page := block<<4 | i
			b.readable[page], b.cpu.ReadPages[page] = nil, nil
			if memory != nil {
				b.readable[page] = (*[256]byte)(memory[i<<8:])
			}
			if !b.probe.WatchesReads(uint8(page)) {
				b.cpu.ReadPages[page] = b.readable[page]
			}
			b.mapWrites(page)
		}
	}
}

// blockOf returns the memory that a bank has in a block, or nil if it has none.
func (b *board) blockOf(k bank, block int) *[4096]byte {
	half := block & 1 << 12
	switch k {
	case ramBank:
		return (*[4096]byte)(b.ram[block<<12:])
	case basicBank:
		return (*[4096]byte)(b.roms.basic[half:])
	case kernalBank:
		return (*[4096]byte)(b.roms.kernal[half:])
	case chargenBank:
		return &b.roms.chargen
	case cartLowBank:
		return (*[4096]byte)(b.slotRoom.mapping.Low[half:])
	case cartHighBank:
		return (*[4096]byte)(b.slotRoom.mapping.High[half:])
	}
	return nil
}

// ramTakesWrites reports whether writes to a block reach RAM, as they do under ROM
// except with an Ultimax cartridge, or one that turns Ultimax for the write.
func (b *board) ramTakesWrites(block int) bool {
	k := b.banks[block]
	return k == ramBank || k != ioBank && !b.ultimax() && (k != cartHighBank || !b.slotRoom.mapping.Shields)
}

func (b *board) mapWrites(page int) {
	var memory *[256]byte
	switch {
	case b.probe.WatchesWrites(uint8(page)), b.slotWatches(page):
	case b.banks[page>>4] == ioBank && page&^3 == colorPage:
		memory = (*[256]byte)(b.color[page&3<<8:])
	case b.ramTakesWrites(page>>4) && b.watched[page>>6]>>(page&63)&1 == 0:
		memory = (*[256]byte)(b.ram[page<<8:])
	}
	b.cpu.WritePages[page] = memory
}

// videoBank is the 16 KiB that the VIC-II sees.
func (b *board) videoBank() int { return int(^b.cia[1].Ports().A & 3) }

// videoSees is the PLA as the VIC-II meets it.
func (b *board) videoSees(block int) bank {
	switch ultimax := b.ultimax() && !b.slotRoom.mapping.CPUOnly; {
	case ultimax && block&3 == 3:
		return cartHighBank
	case !ultimax && block&7 == 1:
		return chargenBank
	}
	return ramBank
}

func (b *board) mapVideo() {
	m := &b.vic.Memory
	m.Color = &b.color
	for i := range m.Blocks {
		block := b.videoBank()<<2 | i
		k := b.videoSees(block)
		m.Blocks[i], m.ROM[i] = b.blockOf(k, block), k != ramBank
	}
	b.watchVideo()
}

// watchVideo sends writes to the pages that the VIC-II reads through the bus, so
// that it can first catch up on the bytes as they were.
func (b *board) watchVideo() {
	pages := b.vic.Watched()
	for i, rom := range b.vic.Memory.ROM {
		if rom {
			pages &^= 0xFFFF << (16 * i)
		}
	}
	var watched [4]uint64
	watched[b.videoBank()] = pages
	for i := range watched {
		changed := watched[i] ^ b.watched[i]
		b.watched[i] = watched[i]
		for ; changed != 0; changed &= changed - 1 {
			b.mapWrites(i<<6 | bits.TrailingZeros64(changed))
		}
	}
}
