package amiga

import (
	"context"

	"github.com/vblank-emu/vblank/machines/internal/glyphs"
)

// ScreenText implements [machines.TextScreen]. It finds the system's default font in the
// bitplanes that the copper list displays. The built-in firmware has no font.
func (m *Machine) ScreenText(context.Context) (string, error) {
	if sys, ok := m.board.findExec(); ok {
		if font, ok := sys.DefaultFont(); ok {
			return font.Read(m.board.playfield()), nil
		}
	}
	return "", nil
}

// A listReader follows the copper list through a frame, to the line and not to the slot.
// That costs far less than drawing, and leaves out the pointer.
type listReader struct {
	board     *board
	registers [256]uint16
	next      uint32 // instruction
}

// The registers that it looks at, as indices.
const (
	listCOP1LC, listCOP2LC   = 0x080 >> 1, 0x084 >> 1
	listCOPJMP1, listCOPJMP2 = 0x088 >> 1, 0x08A >> 1
	listDIWSTRT, listDIWSTOP = 0x08E >> 1, 0x090 >> 1
	listDDFSTRT, listDDFSTOP = 0x092 >> 1, 0x094 >> 1
	listBPL1PT               = 0x0E0 >> 1
	listBPLCON0, listBPL1MOD = 0x100 >> 1, 0x108 >> 1
)

// playfield returns the colour numbers of the lines that have bitplanes.
func (b *board) playfield() (picture glyphs.Picture) {
	const dmaconr, planesOn, copperOn, beforeFetch, lineEnd = 0x002, 0x300, 0x280, 0x40, 0xE2
	dma := b.peekRegister(dmaconr)
	if dma&planesOn != planesOn {
		return nil
	}
	r := listReader{board: b, registers: b.written}
	r.next = r.pointer(listCOP1LC)
	for line := range b.longFrameLines() {
		if dma&copperOn == copperOn {
			r.runTo(line-1, lineEnd)
			r.runTo(line, beforeFetch)
		}
		stop := r.registers[listDIWSTOP]
		if int(r.registers[listDIWSTRT]>>8) <= line && line < int(stop>>8|^stop>>15<<8) {
			picture = r.fetch(picture)
		}
	}
	return picture
}

func (r *listReader) pointer(i int) uint32 {
	return uint32(r.registers[i])<<16 | uint32(r.registers[i+1]&^1)
}

func (r *listReader) byteAt(a uint32) byte {
	return r.board.chip.Bytes[a&uint32(len(r.board.chip.Bytes)-1)]
}

func (r *listReader) word(a uint32) uint16 { return uint16(r.byteAt(a))<<8 | uint16(r.byteAt(a+1)) }

// runTo carries out the list as far as a place of the beam.
func (r *listReader) runTo(line, slot int) {
	const most, lastSlots = 56, 0xDC
	for n := 0; n < most && line >= 0; n++ {
		first, second := r.word(r.next), r.word(r.next+2)
		mask := second&^1 | 0x8000
		isWait := first&1 != 0 && second&1 == 0
		if isWait && uint16(line<<8|slot)&mask < first&mask {
			return
		}
		r.next += 4
		switch register := byte(first >> 1); {
		case isWait && first&mask&0xFE >= lastSlots: // the usual way past line 255
			return
		case first&1 != 0:
		case register == listCOPJMP1:
			r.next = r.pointer(listCOP1LC)
		case register == listCOPJMP2:
			r.next = r.pointer(listCOP2LC)
		default:
			r.registers[register] = second
		}
	}
}

// fetch adds a line, and if it is interlaced the other field's too.
func (r *listReader) fetch(picture glyphs.Picture) glyphs.Picture {
	const hires, lace = 0x8000, 4
	control := r.registers[listBPLCON0]
	start, stop := int(r.registers[listDDFSTRT]&0xFC), int(r.registers[listDDFSTOP]&0xFC)
	planes, size := min(int(control>>12&7), 6), 2*((stop-start+7)/8+1)
	if control&hires != 0 {
		size *= 2
	}
	if planes == 0 || stop < start {
		return picture
	}
	rows := glyphs.Picture{make([]byte, 8*size)}
	if control&lace != 0 {
		rows = append(rows, make([]byte, 8*size))
	}
	for plane := range planes {
		i := listBPL1PT + 2*plane
		at, stride := r.pointer(i), size+int(int16(r.registers[listBPL1MOD+plane&1]))
		for field, row := range rows {
			for n := range size {
				for x, bits := 8*n, r.byteAt(at+uint32(field*stride/2+n)); bits != 0; x, bits = x+1, bits<<1 {
					row[x] |= bits >> 7 << plane
				}
			}
		}
		at += uint32(stride)
		r.registers[i], r.registers[i+1] = uint16(at>>16), uint16(at)
	}
	return append(picture, rows...)
}
