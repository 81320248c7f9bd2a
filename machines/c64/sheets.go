package c64

import (
	"context"
	"image"

	"github.com/vblank-emu/vblank/machines"
)

// Sheets implements [machines.Illustrator].
func (m *Machine) Sheets(ctx context.Context) []machines.Sheet {
	b := m.board
	b.syncAll()
	seen := make([]byte, 1<<14)
	if _, err := m.ReadMemory(ctx, vicSpace, 0, seen); err != nil {
		return nil
	}
	reg, bank := b.vic.Peek, b.videoBank()<<14
	palette := b.vic.Frame().Image.(*image.Paletted).Palette
	matrix, shapes := int(reg(0x18)>>4)<<10, int(reg(0x18)&0x0E)<<10
	bitmap, extended, multi := reg(0x11)&0x20 != 0, reg(0x11)&0x40 != 0, reg(0x16)&0x10 != 0
	paper := [4]byte{reg(0x21), reg(0x22), reg(0x23), reg(0x24)}
	pick := func(bits byte, x int, pairs bool, colors [4]byte) uint8 {
		if pairs {
			return colors[bits>>(6-x&6)&3] & 15
		}
		return colors[(bits>>(7-x&7)&1)*2] & 15
	}
	character := func(code, ink, ground byte, x, y int) uint8 {
		bits := seen[shapes+8*int(code)+y]
		if multi && ink&8 != 0 {
			return pick(bits, x, true, [4]byte{ground, paper[1], paper[2], ink & 7})
		}
		return pick(bits, x, false, [4]byte{ground, 2: ink})
	}
	sprite := func(n int) int { return int(seen[matrix+0x3F8+n]) << 6 }
	screen := machines.Sheet{Name: "Screen", Cell: image.Pt(8, 8), Columns: 40, Cells: 1000, Palette: palette,
		Address: func(n int) uint32 { return uint32(bank + matrix + n) },
		Pixel: func(n, x, y int) uint8 {
			code := seen[matrix+n]
			if extended {
				return character(code&63, b.color[n], paper[code>>6], x, y)
			}
			return character(code, b.color[n], paper[0], x, y)
		}}
	if bitmap {
		screen.Name = "Bitmap"
		screen.Address = func(n int) uint32 { return uint32(bank + shapes&0x2000 + 8*n) }
		screen.Pixel = func(n, x, y int) uint8 {
			bits, c := seen[shapes&0x2000+8*n+y], seen[matrix+n]
			if multi {
				return pick(bits, x, true, [4]byte{paper[0], c >> 4, c, b.color[n]})
			}
			return pick(bits, x, false, [4]byte{c, 2: c >> 4})
		}
	}
	ink := b.color[0] // a character has no colour of its own
	if (ink^paper[0])&15 == 0 {
		ink ^= 1
	}
	return []machines.Sheet{screen,
		{Name: "Characters", Cell: image.Pt(8, 8), Columns: 32, Cells: 256, Palette: palette,
			Address: func(n int) uint32 { return uint32(bank + shapes + 8*n) },
			Pixel:   func(n, x, y int) uint8 { return character(byte(n), ink, paper[0], x, y) }},
		{Name: "Sprites", Cell: image.Pt(24, 21), Columns: 4, Cells: 8, Palette: palette,
			Address: func(n int) uint32 { return uint32(bank + sprite(n)) },
			Pixel: func(n, x, y int) uint8 {
				return pick(seen[sprite(n)+3*y+x/8], x, reg(0x1C)>>n&1 != 0, [4]byte{paper[0], reg(0x25), reg(0x27 + byte(n)), reg(0x26)})
			}},
	}
}
