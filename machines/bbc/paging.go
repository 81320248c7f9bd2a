package bbc

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/state"
)

const bankSize = 0x4000

// memory is the RAM, apart from the sideways banks. Only a Master uses shadow.
type memory struct {
	ram [0x8000]byte
	// shadow has ANDY and HAZEL below the screen's 20 KiB, as the Master's chips do.
	shadow [0x8000]byte
}

// A bank is something that can answer the CPU. The sideways ones have their numbers.
type bank uint8

const (
	ramBank bank = 16 + iota
	shadowBank
	andyBank
	hazelBank
	osBank
	ioBank
)

var bankNames = func() (names [ioBank + 1]string) {
	for n := range ramBank {
		names[n] = fmt.Sprint("bank", int(n))
	}
	copy(names[ramBank:], []string{"ram", "shadow", "andy", "hazel", "os", "io"})
	return names
}()

func (k bank) String() string { return bankNames[k] }

// The pages at which things begin.
const (
	screenPage   = 0x30
	sidewaysPage = 0x80
	andyEnd      = 0x90
	osPage       = 0xC0
	hazelEnd     = 0xE0 // and of the VDU driver, which it covers
)

// A pager is ROMSEL and the Master's ACCCON.
type pager struct{ romsel, acccon byte }

const andyIn = 0x80 // in ROMSEL

// The bits of ACCCON.
const (
	showShadow   = 1 << iota // D
	vduShadow                // E: for code at &C000 to &DFFF
	userShadow               // X
	hazelIn                  // Y
	internalTube             // ITU
	cartridgeIO              // IFJ
	romUnderIO               // TST
	forceIRQ                 // IRR
)

// bankAt returns what code in or outside the VDU driver reads at a page.
func (p pager) bankAt(page int, vduCode bool) bank {
	shadow := p.acccon&userShadow != 0
	if vduCode && p.acccon&hazelIn == 0 {
		shadow = p.acccon&vduShadow != 0
	}
	switch {
	case page >= screenPage && page < sidewaysPage && shadow:
		return shadowBank
	case page < sidewaysPage:
		return ramBank
	case page < andyEnd && p.romsel&andyIn != 0:
		return andyBank
	case page < osPage:
		return bank(p.romsel & 0x0F)
	case page < hazelEnd && p.acccon&hazelIn != 0:
		return hazelBank
	case isIO(uint16(page<<8)) && p.acccon&romUnderIO == 0:
		return ioBank
	}
	return osBank
}

func inVDUDriver(pc uint16) bool { return pc>>13 == osPage>>5 }

func (p *pager) reset(*board, bool)           { *p = pager{} }
func (p *pager) sync(*board, int64)           {}
func (p *pager) nextEvent(*board) int64       { return never }
func (p *pager) lines(*board) (irq, nmi bool) { return p.acccon&forceIRQ != 0, false }
func (p *pager) read(b *board, a uint16) byte { return p.peek(b, a) }
func (p *pager) fields(c *state.Codec)        { state.Int(c, &p.romsel, &p.acccon) }

func (p *pager) peek(b *board, a uint16) byte {
	switch {
	case b.model != Master:
		return b.floating(a)
	case a&4 != 0:
		return p.acccon
	}
	return p.romsel
}

func (p *pager) write(b *board, a uint16, v byte) {
	if b.model == Master && a&4 != 0 {
		changed := p.acccon ^ v
		if changed&showShadow != 0 {
			b.syncVideo(b.accessCycle)
		}
		p.acccon = v
		b.mapACCCON(changed)
		return
	}
	if v &= andyIn | 0x0F; b.model != Master {
		v &^= andyIn
	}
	if v != p.romsel {
		p.romsel = v
		b.mapPages(sidewaysPage, osPage)
	}
}

// A memoryMap is the pager's choices, ready for use.
type memoryMap struct {
	banks    [256]bank       // for code outside the VDU driver
	readable [256]*[256]byte // the CPU's read table, with the pages that are watched

	// With a split, the VDU driver sees another screen than the rest do. Then either the
	// screen's pages or the driver's must go through the bus, whichever is used less.
	split, screenTrapped bool
	userAccesses         int
	accessCycle          int64 // of the latest write to I/O
}

func (b *board) mapMemory() {
	b.mapACCCON(0)
	b.mapPages(0, 256)
}

func (b *board) mapACCCON(changed byte) {
	p, wasSplit := b.pager, b.split
	b.split = p.bankAt(screenPage, true) != p.bankAt(screenPage, false)
	if b.display.RAM = &b.ram; p.acccon&showShadow != 0 {
		b.display.RAM = &b.shadow
	}
	if b.split != wasSplit {
		b.screenTrapped = true // the driver itself may be running
	}
	if changed&userShadow != 0 || b.split != wasSplit {
		b.mapPages(screenPage, sidewaysPage)
	}
	if changed&(hazelIn|romUnderIO) != 0 || b.split != wasSplit {
		b.mapPages(osPage, 256)
	}
}

func (b *board) mapPages(first, end int) {
	for page := first; page < end; page++ {
		k := b.pager.bankAt(page, false)
		memory := b.pageOf(k, page)
		if b.split && (b.screenTrapped && page >= screenPage && page < sidewaysPage || !b.screenTrapped && inVDUDriver(uint16(page<<8))) {
			memory = nil
		}
		read, write := memory, memory
		if b.probe.WatchesReads(uint8(page)) {
			read = nil
		}
		if b.probe.WatchesWrites(uint8(page)) || !b.isRAM(k) || b.fetching.Has(ramPage(k, page)) {
			write = nil
		}
		b.banks[page], b.readable[page], b.cpu.ReadPages[page], b.cpu.WritePages[page] = k, memory, read, write
	}
}

// reach returns the bank that the running instruction finds at an address.
func (b *board) reach(a uint16) bank {
	page := int(a >> 8)
	if !b.split {
		return b.banks[page]
	}
	const patience = 100
	switch vduCode := inVDUDriver(b.cpu.Current()); {
	case vduCode:
		b.trapScreen(true)
		return b.pager.bankAt(page, true)
	case b.userAccesses < patience:
		b.userAccesses++
	default:
		b.trapScreen(false)
	}
	return b.banks[page]
}

func (b *board) trapScreen(on bool) {
	if b.userAccesses = 0; on != b.screenTrapped {
		b.screenTrapped = on
		b.mapPages(screenPage, sidewaysPage)
		b.mapPages(osPage, hazelEnd)
	}
}

func (f *fitting) isRAM(k bank) bool {
	return k >= ramBank && k < osBank || k < 8 && int(k) >= 8-f.ramBanks
}

// How far ANDY and HAZEL are, for the CPU, above their pages of the shadow RAM.
const andyOffset, hazelOffset = sidewaysPage, osPage - (andyEnd - sidewaysPage)

// ramPage turns one of the CPU's pages into the one at which the video finds the same RAM.
func ramPage(k bank, page int) int {
	switch k {
	case andyBank:
		return page - andyOffset
	case hazelBank:
		return page - hazelOffset
	}
	return page
}

// pageOf returns a bank's memory at one of the CPU's pages, or nil for I/O.
func (b *board) pageOf(k bank, page int) *[256]byte {
	var memory []byte
	switch a := page << 8; {
	case k == ramBank:
		memory = b.ram[a:]
	case k == shadowBank, k == andyBank, k == hazelBank:
		memory = b.shadow[ramPage(k, page)<<8:]
	case k == osBank:
		memory = b.firmware.os[a%bankSize:]
	case k == ioBank:
		return nil
	case b.isRAM(k):
		memory = b.sideways[(7-int(k))*bankSize+a%bankSize:]
	default:
		memory = b.firmware.banks[k][a%bankSize:]
	}
	return (*[256]byte)(memory)
}

// store is a write, wherever it lands.
func (b *board) store(k bank, a uint16, v byte, cycle int64) {
	switch {
	case k == ioBank:
		b.accessCycle = cycle
		b.writeIO(a, v, cycle)
	case b.isRAM(k):
		if b.fetching.Has(ramPage(k, int(a>>8))) || b.reference {
			b.display.Sync(cycle)
		}
		b.pageOf(k, int(a>>8))[byte(a)] = v
	}
}

func (b *board) romBanks() []string {
	names := []string{osBank.String()}
	for k := range ramBank {
		if b.firmware.banks[k] != emptyBank() {
			names = append(names, k.String())
		}
	}
	return names
}
