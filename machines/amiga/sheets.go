package amiga

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

// CopperLists implements [machines.CopperHost].
func (m *Machine) CopperLists() (lists [2]uint32, next uint32) {
	m.board.syncAll()
	return m.board.agnus.CopperLists()
}

// A sheetLine is how the copper list sets up one line of the frame.
type sheetLine struct {
	number        int
	planes, words int // none outside the display window
	hires         bool
	pointers      [6]uint32
	colors        [32]uint16
}

// followFrame returns every line, and the sprites' pointers as their DMA begins.
func (b *board) followFrame() (lines []sheetLine, sprites [8]uint32) {
	const dmaconr, copperOn, beforeFetch, lineEnd, spriteLine = 0x002, 0x280, 0x40, 0xE2, 25
	const spr0pt, color00 = 0x120 >> 1, 0x180 >> 1
	r, copper := listReader{board: b, registers: b.written}, b.peekRegister(dmaconr)&copperOn == copperOn
	r.next = r.pointer(listCOP1LC)
	mask := uint32(len(b.chip.Bytes) - 1)
	lines = make([]sheetLine, b.longFrameLines())
	for n := range lines {
		if copper {
			r.runTo(n-1, lineEnd)
			r.runTo(n, beforeFetch)
		}
		for i := 0; i < len(sprites) && n == spriteLine; i++ {
			sprites[i] = r.pointer(spr0pt+2*i) & mask
		}
		l, control, bottom := &lines[n], r.registers[listBPLCON0], r.registers[listDIWSTOP]
		l.number, l.colors = n, [32]uint16(r.registers[color00:])
		start, stop := int(r.registers[listDDFSTRT]&0xFC), int(r.registers[listDDFSTOP]&0xFC)
		if n < int(r.registers[listDIWSTRT]>>8) || n >= int(bottom>>8|^bottom>>15<<8) || stop < start {
			continue
		}
		l.planes, l.words, l.hires = min(int(control>>12&7), 6), (stop-start+7)/8+1, control&0x8000 != 0
		if l.hires {
			l.words *= 2
		}
		for p := range l.planes {
			i := listBPL1PT + 2*p
			l.pointers[p] = r.pointer(i) & mask
			next := l.pointers[p] + uint32(2*l.words+int(int16(r.registers[listBPL1MOD+p&1]&^1)))
			r.registers[i], r.registers[i+1] = uint16(next>>16), uint16(next)
		}
	}
	return lines, sprites
}

func rgb(c uint16) color.RGBA {
	return color.RGBA{uint8(c>>8&15) * 17, uint8(c>>4&15) * 17, uint8(c&15) * 17, 0xFF}
}

// Sheets implements [machines.Illustrator]. They follow the copper list down the frame, to
// the line and not to the slot.
func (m *Machine) Sheets(context.Context) (sheets []machines.Sheet) {
	b := m.board
	b.syncAll()
	lines, sprites := b.followFrame()
	shown := slices.DeleteFunc(slices.Clone(lines), func(l sheetLine) bool { return l.planes == 0 })
	for p := 0; slices.ContainsFunc(shown, func(l sheetLine) bool { return l.planes > p }); p++ {
		sheets = append(sheets, b.planeSheet(p, lines[shown[0].number:shown[len(shown)-1].number+1]))
	}
	top := &lines[len(lines)/2]
	if len(shown) > 0 {
		top = &shown[0]
	}
	register := func(n int) uint32 { return customBase + 0x180 + 2*uint32(n%32) }
	return append(sheets, b.spriteSheet(sprites, lines),
		machines.Sheet{Name: "Palette", Cell: image.Pt(8, 8), Cells: 32, Address: register,
			Label: func(n int) string {
				return fmt.Sprintf("COLOR%02d $%03X on line %d", n, top.colors[n]&0xFFF, top.number)
			},
			Pixel: func(n, _, _ int) color.RGBA { return rgb(top.colors[n]) }},
		machines.Sheet{Name: "By line", Cell: image.Pt(1, 1), Aspect: 12, Columns: 32, Cells: 32 * len(lines), Address: register,
			Label: func(n int) string {
				return fmt.Sprintf("COLOR%02d $%03X on line %d", n%32, lines[n/32].colors[n%32]&0xFFF, n/32)
			},
			Pixel: func(n, _, _ int) color.RGBA { return rgb(lines[n/32].colors[n%32]) }})
}

func (b *board) planeSheet(p int, lines []sheetLine) machines.Sheet {
	widest := slices.MaxFunc(lines, func(a, b sheetLine) int { return a.words - b.words })
	words, aspect := widest.words, 1.
	if widest.hires {
		aspect = .5
	}
	address := func(n int) uint32 { return lines[n/words].pointers[p] + uint32(2*(n%words)) }
	fetched := func(n int) bool { return p < lines[n/words].planes && n%words < lines[n/words].words }
	return machines.Sheet{Name: fmt.Sprint("Plane ", p+1), Cell: image.Pt(16, 1), Aspect: aspect, Columns: words, Cells: words * len(lines), Address: address,
		Label: func(n int) string {
			if !fetched(n) {
				return "Not fetched"
			}
			return fmt.Sprintf("Line %d, word %d", lines[n/words].number, n%words)
		},
		Pixel: func(n, x, _ int) color.RGBA {
			if !fetched(n) {
				return color.RGBA{}
			}
			return rgb(b.chip.Peek(address(n)) >> (15 - x) & 1 * 0xFFF)
		}}
}

// A spriteUse is one of the pictures that a sprite's channel shows down the frame.
type spriteUse struct {
	channel, x, top, height int
	address                 uint32
	attached                bool
}

// spriteUses has at least one for each channel, which has no height if the channel is idle.
func (b *board) spriteUses(pointers [8]uint32, lines int) (uses []spriteUse) {
	const most = 16 // to a channel
	for channel, a := range pointers {
		for n, free := 0, 0; n < most; n++ {
			pos, ctl := b.chip.Peek(a), b.chip.Peek(a+2)
			u := spriteUse{channel: channel, x: int(pos&0xFF<<1 | ctl&1), top: int(pos>>8 | ctl&4<<6), address: a, attached: channel&1 != 0 && ctl&0x80 != 0}
			if u.height = min(int(ctl>>8|ctl&2<<7), lines) - u.top; u.height <= 0 || u.top <= free {
				if n == 0 {
					uses = append(uses, spriteUse{channel: channel, address: a})
				}
				break
			}
			uses, free, a = append(uses, u), u.top+u.height, a+uint32(4+4*u.height)
		}
	}
	return uses
}

func (b *board) spriteSheet(pointers [8]uint32, lines []sheetLine) machines.Sheet {
	uses, tallest := b.spriteUses(pointers, len(lines)), 16
	partners := make([]spriteUse, len(uses)) // which give attached ones their low bits
	for n, u := range uses {
		tallest = max(tallest, u.height)
		if i := slices.IndexFunc(uses, func(v spriteUse) bool { return v.channel == u.channel-1 && v.top == u.top }); i >= 0 {
			partners[n] = uses[i]
		}
	}
	bits := func(u spriteUse, x, y int) uint16 {
		if y >= u.height {
			return 0
		}
		a := u.address + uint32(4+4*y)
		return b.chip.Peek(a)>>(15-x)&1 | b.chip.Peek(a+2)>>(15-x)&1<<1
	}
	return machines.Sheet{Name: "Sprites", Cell: image.Pt(16, tallest), Cells: len(uses),
		Address: func(n int) uint32 { return uses[n].address },
		Label: func(n int) string {
			u, kind := uses[n], "Sprite"
			if u.height == 0 {
				return fmt.Sprintf("Sprite %d, idle", u.channel)
			}
			if u.attached {
				kind = "Attached sprite"
			}
			return fmt.Sprintf("%s %d, x %d, y %d", kind, u.channel, u.x, u.top)
		},
		Pixel: func(n, x, y int) color.RGBA {
			u := uses[n]
			c, base := bits(u, x, y), 16+u.channel/2*4
			if u.attached {
				c, base = c<<2|bits(partners[n], x, y), 16
			}
			if c == 0 {
				return color.RGBA{}
			}
			return rgb(lines[u.top+y].colors[base+int(c)])
		}}
}
