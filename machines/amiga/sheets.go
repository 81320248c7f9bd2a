package amiga

import (
	"context"
	"fmt"
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/machines"
)

// CopperLists implements [machines.CopperHost].
func (m *Machine) CopperLists() (lists [2]uint32, next uint32) {
	m.board.syncAll()
	return m.board.agnus.CopperLists()
}

// displaySetup returns the registers as the copper has them when it first waits with bitplanes on.
func (m *Machine) displaySetup() (r [256]uint16) {
	const cop2lc, copjmp2, bplcon0, most = 0x84 / 2, 0x8A / 2, 0x100 / 2, 2048
	lists, _ := m.CopperLists()
	for i := range min(len(r), len(m.board.written)) {
		r[i] = m.board.written[i]
	}
	r[cop2lc], r[cop2lc+1] = uint16(lists[1]>>16), uint16(lists[1])
	a, on, pointed := lists[0], false, false
	for range most {
		first, second := m.board.chip.Peek(a), m.board.chip.Peek(a+2)
		a += 4
		switch i := first >> 1 & 0xFF; {
		case first == 0xFFFF && second == 0xFFFE, first&1 != 0 && on && pointed:
			return r
		case first&1 != 0:
		case i == copjmp2:
			a = uint32(r[cop2lc])<<16 | uint32(r[cop2lc+1])
		default:
			r[i], pointed = second, pointed || i == 0xE2/2
			if i == bplcon0 {
				on = second&0x7000 != 0
			}
		}
	}
	return r
}

// Sheets implements [machines.Illustrator].
func (m *Machine) Sheets(context.Context) (sheets []machines.Sheet) {
	r, word := m.displaySetup(), m.board.chip.Peek
	pointer := func(offset int) uint32 { return uint32(r[offset/2]&0x1F)<<16 | uint32(r[offset/2+1]&^1) }
	control, stop := r[0x100/2], int(r[0x90/2]>>8)
	words := max(int(r[0x94/2]&0xFC)-int(r[0x92/2]&0xFC)+7, 0)/8 + 1
	if control&0x8000 != 0 {
		words *= 2
	}
	lines := max(stop+(^stop&0x80)<<1-int(r[0x8E/2]>>8), 1)
	for p := range min(int(control>>12&7), 6) {
		start, stride := pointer(0xE0+4*p), 2*words+int(int16(r[0x108/2+p&1]&^1))
		address := func(n int) uint32 { return start + uint32(n/words*stride+n%words*2) }
		sheets = append(sheets, machines.Sheet{Name: fmt.Sprint("Plane ", p+1), Cell: image.Pt(16, 1), Columns: words, Cells: words * lines,
			Palette: color.Palette{color.Black, color.White}, Address: address,
			Pixel: func(n, x, _ int) uint8 { return uint8(word(address(n)) >> (15 - x) & 1) }})
	}
	var palette color.Palette
	for _, c := range r[0x180/2:][:32] {
		palette = append(palette, color.RGBA{uint8(c>>8&15) * 17, uint8(c>>4&15) * 17, uint8(c&15) * 17, 0xFF})
	}
	sprite := func(n int) uint32 { return pointer(0x120 + 4*n) }
	height := func(n int) int {
		pos, ctl := word(sprite(n)), word(sprite(n)+2)
		return int(ctl>>8|ctl&2<<7) - int(pos>>8|ctl&4<<6)
	}
	tallest := 16
	for n := range 8 {
		tallest = max(tallest, height(n))
	}
	return append(sheets,
		machines.Sheet{Name: "Sprites", Cell: image.Pt(16, tallest), Columns: 8, Cells: 8, Palette: palette, Address: sprite,
			Pixel: func(n, x, y int) uint8 {
				a := sprite(n) + uint32(4+4*y)
				if c := word(a)>>(15-x)&1 | word(a+2)>>(15-x)&1<<1; c != 0 && y < height(n) {
					return uint8(16+n/2*4) + uint8(c)
				}
				return 0
			}},
		machines.Sheet{Name: "Palette", Cell: image.Pt(8, 8), Columns: 8, Cells: 32, Palette: palette,
			Address: func(n int) uint32 { return customBase + 0x180 + 2*uint32(n) },
			Pixel:   func(n, _, _ int) uint8 { return uint8(n) }})
}
