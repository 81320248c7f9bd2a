package cart

import "github.com/vblank-emu/vblank/machines/c64/internal/slotmem"

// A GeoRAM has RAM in place of banks, and shows one page of it in I/O 1. Two latches in the upper
// half of I/O 2, which cannot be read, choose a block of 16 KiB and a page in it.

var geoShape = shape{kind: geoRAM, fewest: 64, most: 512, sockets: 1}

// NewGeoRAM returns one of a size in bytes, and its memory, if it comes in that size.
func NewGeoRAM(size int) (_ Cartridge, _ slotmem.Contents, ok bool) {
	w := wiring{kind: geoRAM, banks: size / romSize, sockets: 1}
	if size&(size-1) != 0 || w.banks < geoShape.fewest || w.banks > geoShape.most {
		return Cartridge{}, slotmem.Contents{}, false
	}
	return Cartridge{wiring: w}, slotmem.Zeros(w.size()), true
}

// IsRAM reports whether it holds no program of its own.
func (c *Cartridge) IsRAM() bool { return c.kind == geoRAM }

func (c *Cartridge) geoAt(a uint16) int {
	return (int(c.bank)<<14 | int(c.setup&0x3F)<<8 | int(byte(a))) & (c.extra() - 1)
}

func (c *Cartridge) writeGeo(m *slotmem.Memory, a uint16, v byte) {
	switch {
	case a < io2:
		m.Set(c.geoAt(a), v)
	case a < io2+0x80:
	case a&1 == 0:
		c.setup = v
	default:
		c.bank = v
	}
}
