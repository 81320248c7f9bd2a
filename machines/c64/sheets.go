package c64

import (
	"context"
	"fmt"
	"image"
	"image/color"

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
	var palette [16]color.RGBA
	for i := range palette {
		palette[i] = color.RGBAModel.Convert(b.vic.Frame().Image.(*image.Paletted).Palette[i]).(color.RGBA)
	}
	matrix, shapes := int(reg(0x18)>>4)<<10, int(reg(0x18)&0x0E)<<10
	bitmap, extended, multi := reg(0x11)&0x20 != 0, reg(0x11)&0x40 != 0, reg(0x16)&0x10 != 0
	paper := [4]byte{reg(0x21), reg(0x22), reg(0x23), reg(0x24)}
	index := func(bits byte, x int, pairs bool) byte {
		if pairs {
			return bits >> (6 - x&6) & 3
		}
		return bits >> (7 - x&7) & 1 * 2
	}
	pick := func(bits byte, x int, pairs bool, colors [4]byte) color.RGBA {
		return palette[colors[index(bits, x, pairs)]&15]
	}
	character := func(code, ink, ground byte, x, y int) color.RGBA {
		bits := seen[shapes+8*int(code)+y]
		if multi && ink&8 != 0 {
			return pick(bits, x, true, [4]byte{ground, paper[1], paper[2], ink & 7})
		}
		return pick(bits, x, false, [4]byte{ground, 2: ink})
	}
	sprite := func(n int) int { return int(seen[matrix+0x3F8+n]) << 6 }
	screen := machines.Sheet{Name: "Screen", Cell: image.Pt(8, 8), Columns: 40, Cells: 1000, Space: ramSpace,
		Address: func(n int) uint32 { return uint32(bank + matrix + n) },
		Pixel: func(n, x, y int) color.RGBA {
			code := seen[matrix+n]
			if extended {
				return character(code&63, b.color[n], paper[code>>6], x, y)
			}
			return character(code, b.color[n], paper[0], x, y)
		}}
	if bitmap {
		screen.Name = "Bitmap"
		screen.Address = func(n int) uint32 { return uint32(bank + shapes&0x2000 + 8*n) }
		screen.Pixel = func(n, x, y int) color.RGBA {
			bits, c := seen[shapes&0x2000+8*n+y], seen[matrix+n]
			if multi {
				return pick(bits, x, true, [4]byte{paper[0], c >> 4, c, b.color[n]})
			}
			return pick(bits, x, false, [4]byte{c, 2: c >> 4})
		}
	}
	// A character has no colour of its own, and in multicolour mode that decides how its bits
	// are read. There it borrows the colour of its first place on the screen.
	var inks [256]byte
	for n := range inks {
		inks[n] = b.color[0]
	}
	for n := screen.Cells - 1; n >= 0 && multi && !bitmap; n-- {
		inks[seen[matrix+n]] = b.color[n]
	}
	for n, ink := range inks {
		if (ink^paper[0])&15 == 0 {
			inks[n] ^= 1
		}
	}
	characters := machines.Sheet{Name: "Characters", Cell: image.Pt(8, 8), Cells: 256, Space: ramSpace,
		Address: func(n int) uint32 { return uint32(bank + shapes + 8*n) },
		Label:   func(n int) string { return fmt.Sprintf("Screen code %d ($%02X)", n, n) },
		Pixel:   func(n, x, y int) color.RGBA { return character(byte(n), inks[n], paper[0], x, y) }}
	if b.videoSees((bank+shapes)>>12) != ramBank {
		characters.Space, characters.Address = vicSpace, func(n int) uint32 { return uint32(shapes + 8*n) }
	}
	return []machines.Sheet{screen, characters,
		{Name: "Sprites", Cell: image.Pt(24, 21), Cells: 8, Space: ramSpace,
			Address: func(n int) uint32 { return uint32(bank + sprite(n)) },
			Label: func(n int) string {
				if reg(0x15)>>n&1 == 0 {
					return fmt.Sprintf("Sprite %d, off", n)
				}
				return fmt.Sprintf("Sprite %d, x %d, y %d", n, int(reg(byte(2*n)))|int(reg(0x10)>>n&1)<<8, reg(byte(2*n+1)))
			},
			Pixel: func(n, x, y int) color.RGBA {
				bits, pairs := seen[sprite(n)+3*y+x/8], reg(0x1C)>>n&1 != 0
				if index(bits, x, pairs) == 0 {
					return color.RGBA{}
				}
				c := pick(bits, x, pairs, [4]byte{1: reg(0x25), reg(0x27 + byte(n)), reg(0x26)})
				if reg(0x15)>>n&1 == 0 {
					return color.RGBA{c.R / 3, c.G / 3, c.B / 3, c.A / 3}
				}
				return c
			}},
	}
}
