package bbc

import (
	"context"
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/machines"
)

// Sheets implements [machines.Illustrator]. The screen is main RAM, bit by bit.
func (m *Machine) Sheets(ctx context.Context) []machines.Sheet {
	b := m.board
	b.syncAll()
	ram := make([]byte, 1<<15)
	if _, err := m.ReadMemory(ctx, ramBank.String(), 0, ram); err != nil {
		return nil
	}
	font, fontAt := b.firmware.os[:], 0xC000
	if b.model == Master {
		font, fontAt = b.firmware.banks[masterFontBank][masterFont:], 0x8000+masterFont
	}
	glyph := func(n, x, y int) uint8 { return font[8*n+y] >> (7 - x) & 1 }
	columns, rows, lines, teletext := b.display.Grid()
	palette := color.Palette{color.Black, color.White}
	return []machines.Sheet{
		{Name: "Screen", Cell: image.Pt(8, 8), Columns: columns, Cells: columns * rows, Palette: palette, Address: b.display.CellAddress,
			Pixel: func(n, x, y int) uint8 {
				a := int(b.display.CellAddress(n))
				switch {
				case teletext:
					return glyph(max(int(ram[a&0x7FFF]&0x7F)-' ', 0), x, y)
				case y >= lines:
					return 0
				}
				return ram[(a+y)&0x7FFF] >> (7 - x) & 1
			}},
		{Name: "Characters", Cell: image.Pt(8, 8), Columns: 16, Cells: 96, Palette: palette, Pixel: glyph,
			Address: func(n int) uint32 { return uint32(fontAt + 8*n) }},
	}
}
