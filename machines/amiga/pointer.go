package amiga

import (
	"context"
	"image"
	"math/bits"

	"github.com/vblank-emu/vblank/internal/chips/agnus"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/exec"
)

// Pointer implements [machines.Pointing]. Intuition is asked where its pointer is. Any
// other program's is taken to be sprite 0.
func (m *Machine) Pointer(context.Context) (p machines.Pointer, err error) {
	b := m.board
	if i, ok := b.intuition(); ok && i.Shown() {
		p = machines.Pointer{At: i.Pointer(), Scene: i.Scene(), Busy: i.Busy()}
	} else if at, ok := b.spritePointer(); ok {
		p.At = image.Rect(0, 0, 2, 2).Add(at.Mul(2))
	}
	line, slot, slotPixels, lineRows := b.denise.Geometry(b.agnus.NTSC())
	p.At = p.At.Sub(image.Pt(slot*slotPixels, line*lineRows))
	return p, nil
}

// intuition fails if there is no system, or a program has taken the display from it.
func (b *board) intuition() (exec.Intuition, bool) {
	sys, ok := b.findExec()
	if !ok || b.firmware.name == builtinName {
		return exec.Intuition{}, false
	}
	lists, _ := b.agnus.CopperLists()
	return sys.Intuition(lists[0])
}

// spritePointer returns where sprite 0 points, in the units of DIWSTRT.
func (b *board) spritePointer() (at image.Point, ok bool) {
	const spriteDMA, firstRegisters = 0x20, agnus.SPR0POS / 2
	words, tip := b.written[firstRegisters:], image.Point{}
	if b.agnus.DMA()&spriteDMA != 0 { // which leaves other words in the registers by the frame's end
		start := uint32(b.written[agnus.SPR0PTH/2])<<16 | uint32(b.written[agnus.SPR0PTH/2+1]&^1)
		words = []uint16{b.chip.Peek(start), b.chip.Peek(start + 2)}
		top, bottom := spriteLines(words[0], words[1])
		rows := make([]uint16, max(bottom-top, 0))
		for y := range rows {
			row := start + 4 + 4*uint32(y)
			rows[y] = b.chip.Peek(row) | b.chip.Peek(row+2)
		}
		tip, ok = hotSpot(rows)
	} else {
		ok = words[2]|words[3] != 0
	}
	top, _ := spriteLines(words[0], words[1])
	return tip.Add(image.Pt(int(words[0]&0xFF<<1|words[1]&1)+1, top)), ok
}

func spriteLines(pos, ctl uint16) (top, bottom int) {
	return int(pos>>8 | ctl&4<<6), int(ctl>>8 | ctl&2<<7)
}

// hotSpot guesses which pixel of a shape points: the middle of one that is the same upside
// down and back to front, as cross-hairs are, or else the first, as an arrow's tip is.
func hotSpot(rows []uint16) (at image.Point, ok bool) {
	for len(rows) > 0 && rows[0] == 0 {
		rows, at.Y = rows[1:], at.Y+1
	}
	for len(rows) > 0 && rows[len(rows)-1] == 0 {
		rows = rows[:len(rows)-1]
	}
	var columns uint16
	for _, row := range rows {
		columns |= row
	}
	left, right := bits.LeadingZeros16(columns), bits.TrailingZeros16(columns)
	for y, row := range rows {
		if row>>right != bits.Reverse16(rows[len(rows)-1-y])>>left {
			return image.Pt(bits.LeadingZeros16(rows[0]), at.Y), true
		}
	}
	return image.Pt((left+15-right)/2, at.Y+(len(rows)-1)/2), columns != 0
}
