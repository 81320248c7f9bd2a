package display

// teletextAddressing is MA13, which selects a byte for each character rather than
// one for each scan line of it.
const teletextAddressing = 0x2000

// screenSizes is indexed by the latch's two bits (Advanced User Guide, 23.2).
var screenSizes = [4]uint16{0x4000, 0x2000, 0x5000, 0x2800}

// translate turns the 6845's address and raster into an address in RAM.
func (s *State) translate(address uint16, raster byte) uint16 {
	if address&teletextAddressing != 0 {
		return 0x3C00 | address&0x800<<3 | address&0x3FF
	}
	a := address<<3 | uint16(raster&7)
	if a >= 0x8000 {
		a -= screenSizes[s.screenSize&3]
	}
	return a & 0x7FFF
}

// Pages is a set of pages of RAM.
type Pages [2]uint64

// Has reports whether a page of the CPU's is in the set.
func (p *Pages) Has(page int) bool { return page < 128 && p[page>>6&1]>>(page&63)&1 != 0 }

// Fetching returns the pages that may be fetched from now through a cycle, unless the
// 6845, its clock or the screen's size is changed first.
func (s *State) Fetching() (pages Pages, through int64) {
	const perPage = 256 / 8
	from, width, characters := s.crtc.Reach()
	for _, first := range from {
		for a := int(first) &^ (perPage - 1); a < int(first)+width; a += perPage {
			page := s.translate(uint16(a)&0x3FFF, 0) >> 8
			pages[page>>6&1] |= 1 << (page & 63)
		}
	}
	return pages, s.cycleOf(characters+1) - 1
}

// fetch reads the byte for a character that is clocked in a cycle. With teletext
// addressing, half of each microsecond inverts MA6 so that all of the DRAM is
// refreshed, and a 2 MHz clock shows those bytes too (beebjit's LinearTTX disc).
func (d *Display) fetch(address uint16, raster byte, cycle int64) byte {
	if address&teletextAddressing != 0 && cycle&1 != secondHalf {
		address ^= 0x40
	}
	return d.RAM[d.translate(address, raster)&0x7FFF]
}
