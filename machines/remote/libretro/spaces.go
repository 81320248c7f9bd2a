package libretro

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines"
)

// A space is made of pieces, in rising order.
type space struct {
	machines.Space
	pieces []piece
}

// A piece is a part of a core's region, at an address in a space.
type piece struct {
	retrowire.Span
	address  uint32
	bank     string
	constant bool
	// swapped says that the core keeps words of 16 bits in the host's order, not the console's.
	swapped bool
}

func (p piece) end() uint32 { return p.address + p.Length }

// A landmark names the region that starts at an address.
type landmark struct {
	name  string
	isRAM bool // it is part of the system's work RAM
}

var (
	// These are from GBATEK's memory map and Pan Docs'.
	gameBoy = map[uint64]landmark{
		0x0000: {name: "rom"}, 0x4000: {name: "rom"}, 0x8000: {name: "vram"}, 0xA000: {name: "save"},
		0xC000: {"wram", true}, 0xD000: {"wram", true}, 0x10000: {"wram", true},
		0xFE00: {name: "oam"}, 0xFF00: {name: "io"}, 0xFF80: {name: "hram"}, 0xFFFF: {name: "ie"},
	}
	landmarks = map[console.System]map[uint64]landmark{
		console.GameBoy: gameBoy, console.GameBoyColor: gameBoy,
		console.GameBoyAdvance: {
			0x00000000: {name: "bios"}, 0x02000000: {"ewram", true}, 0x03000000: {"iwram", true}, 0x04000000: {name: "io"},
			0x05000000: {name: "palette"}, 0x06000000: {name: "vram"}, 0x07000000: {name: "oam"},
			0x08000000: {name: "rom"}, 0x0A000000: {name: "rom"}, 0x0C000000: {name: "rom"}, 0x0E000000: {name: "save"},
		},
	}
)

func landmarkOf(r retrowire.Region, system console.System) landmark {
	if l, ok := landmarks[system][r.Start]; ok {
		return l
	}
	switch {
	case r.Flags&retrowire.IsSystemRAM != 0:
		return landmark{"ram", true}
	case r.Flags&retrowire.IsSaveRAM != 0:
		return landmark{name: "save"}
	case r.Flags&retrowire.IsVideoRAM != 0:
		return landmark{name: "vram"}
	case r.Flags&retrowire.IsConstant != 0:
		return landmark{name: "rom"}
	}
	return landmark{name: "bus"}
}

// spacesOf lists the work RAM first, then the other memories that have names, then the bus.
func spacesOf(regions []retrowire.Region, system console.System) (spaces []space) {
	// add joins pieces end to end, unless the name is taken.
	add := func(name, description string, pieces ...piece) {
		s := space{Space: machines.Space{Name: name, Description: description}}
		for _, p := range pieces {
			if p.address, p.bank = s.Size, name; p.Length > 0 && p.end() > s.Size {
				s.pieces, s.Size = append(s.pieces, p), p.end()
			}
		}
		if s.Size > 0 && !slices.ContainsFunc(spaces, func(s space) bool { return s.Name == name }) {
			spaces = append(spaces, s)
		}
	}
	whole := func(region int, bank string) piece {
		r := regions[region]
		return piece{
			Span: retrowire.Span{Region: uint32(region), Length: r.Size}, bank: bank,
			constant: r.Flags&retrowire.IsConstant != 0 || bank == "rom",
			swapped:  bank == "ram" && r.Size%2 == 0 && (system == console.MegaDrive || system == console.MegaCD),
		}
	}
	var mapped, ram []piece
	for i := retrowire.FirstMapped; i < len(regions); i++ {
		if regions[i].Space != "" { // it is some other processor's
			continue
		}
		l := landmarkOf(regions[i], system)
		if mapped = append(mapped, whole(i, l.name)); l.isRAM {
			ram = append(ram, whole(i, l.name))
		}
	}
	slices.SortStableFunc(ram, func(a, b piece) int { return cmp.Compare(regions[a.Region].Start, regions[b.Region].Start) })
	if system == console.GameBoyAdvance { // libretro's one pointer cannot give both its RAMs
		add("ram", "work RAM: ewram, and then iwram from $40000", ram...)
	}
	add("ram", "work RAM, from 0", whole(retrowire.SystemRAM, "ram"))
	add("ram", "work RAM, from 0", ram...)
	add("save", "the cartridge's save RAM, or the memory card", whole(retrowire.SaveRAM, "save"))
	add("vram", "video RAM", whole(retrowire.VideoRAM, "vram"))
	add("rtc", "the cartridge's clock", whole(retrowire.Clock, "rtc"))
	for _, p := range mapped {
		if !slices.Contains([]string{"bus", "rom", "wram", "ie"}, p.bank) {
			add(p.bank, fmt.Sprintf("at $%X on the bus", regions[p.Region].Start), p)
		}
	}
	if bus := busOf(mapped, regions); bus.Size > 0 {
		spaces = append(spaces, bus)
	}
	return spaces
}

// busOf puts each mapped region at its first address, and leaves out its mirrors. Where two
// overlap, the earlier has it.
func busOf(mapped []piece, regions []retrowire.Region) space {
	const mostPieces = 1 << 12
	bus := space{Space: machines.Space{Name: "bus", Description: "the processor's addresses, as far as the core maps them, without mirrors"}}
	tries := 0
	for _, p := range mapped {
		r := regions[p.Region]
		// A region is in one piece up to the lowest address line that does not reach it.
		lines := r.Select | r.Disconnect | 1<<32
		step := lines & -lines
		for offset := uint64(0); offset < uint64(r.Size) && tries < mostPieces; offset, tries = offset+step, tries+1 {
			address, length := r.Start+spread(offset, r.Disconnect), min(step, uint64(r.Size)-offset)
			if (address^r.Start)&r.Select != 0 || address >= math.MaxUint32 || address+length > math.MaxUint32 {
				continue
			}
			p.address, p.Offset, p.Length = uint32(address), uint32(offset), uint32(length)
			if !slices.ContainsFunc(bus.pieces, func(q piece) bool { return q.address < p.end() && p.address < q.end() }) {
				bus.pieces = append(bus.pieces, p)
			}
		}
	}
	slices.SortFunc(bus.pieces, func(a, b piece) int { return cmp.Compare(a.address, b.address) })
	for _, p := range bus.pieces {
		if last := len(bus.Filled) - 1; last >= 0 && bus.Size == p.address {
			bus.Filled[last].Size = p.end() - bus.Filled[last].Address
		} else {
			bus.Filled = append(bus.Filled, machines.Extent{Address: p.address, Size: p.end() - p.address})
		}
		bus.Size = p.end()
	}
	return bus
}

// spread makes room in an offset for the address lines that are not connected.
func spread(offset, gaps uint64) uint64 {
	for ; gaps != 0; gaps &= gaps - 1 {
		below := gaps&-gaps - 1
		offset = offset&^below<<1 | offset&below
	}
	return offset
}
