package bbc

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

// Sheets implements [machines.Illustrator].
func (m *Machine) Sheets(context.Context) []machines.Sheet {
	b := m.board
	b.syncAll()
	grid, shown := b.display.Grid(), ramBank
	if b.display.RAM == &b.shadow {
		shown = shadowBank
	}
	screen := machines.Sheet{Name: "Screen", Cell: grid.Cell, Aspect: grid.Aspect, Columns: grid.Columns, Cells: grid.Columns * grid.Rows,
		Space: shown.String(), Address: grid.Address, Pixel: grid.Pixel}
	if b.model == Master { // whose system draws from a copy of the font in its private RAM
		var zones []fontZone
		for n := range fontZones {
			zones = append(zones, fontZone{' ' + zoneSize*n, 0x89 + n})
		}
		return []machines.Sheet{screen, b.fontSheet("Characters", andyBank, zones)}
	}
	return []machines.Sheet{screen,
		b.fontSheet("Characters", osBank, []fontZone{{' ', 0xC0}, {'@', 0xC1}, {'`', 0xC2}}),
		b.fontSheet("User characters", ramBank, b.userZones())}
}

// A fontZone is a page of characters.
type fontZone struct{ first, page int }

const fontZones, zoneSize = 7, 32

// userZones are those that OS 1.20 has in RAM, by its VDU variables. Until the font is
// exploded several share a page, which goes by the last one's numbers.
func (b *board) userZones() (zones []fontZone) {
	const flags, pages = 0x367, 0x368
	for n := range fontZones {
		if page := b.ram[pages+n]; b.ram[flags]<<n&0x40 != 0 && page < sidewaysPage && !slices.Contains(b.ram[pages+n+1:pages+fontZones], page) {
			zones = append(zones, fontZone{' ' + zoneSize*n, int(page)})
		}
	}
	return zones
}

func (b *board) fontSheet(name string, k bank, zones []fontZone) machines.Sheet {
	address := func(n int) uint32 { return uint32(zones[n/zoneSize].page<<8 + n%zoneSize*8) }
	return machines.Sheet{Name: name, Cell: image.Pt(8, 8), Cells: zoneSize * len(zones), Space: k.String(), Address: address,
		Label: func(n int) string { return fmt.Sprint("Character ", zones[n/zoneSize].first+n%zoneSize) },
		Pixel: func(n, x, y int) color.RGBA {
			level := b.peekBank(k, uint16(address(n))+uint16(y)) >> (7 - x) & 1 * 0xFF
			return color.RGBA{level, level, level, 0xFF}
		}}
}
