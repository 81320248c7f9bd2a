package vic

import "encoding/binary"

// This file paints a span eight pixels at a time, one to each byte of a uint64.

// spread turns each bit of a byte into a byte of ones, the top bit first in memory.
var spread = func() (table [256]uint64) {
	for bits := range table {
		for p := range 8 {
			table[bits] |= uint64(bits>>(7-p)&1) * 0xFF << (8 * p)
		}
	}
	return table
}()

func solid(color byte) uint64 { return uint64(color) * 0x0101010101010101 }

// blend takes pixels from one where bits has a one, and otherwise from zero.
func blend(bits byte, zero, one uint64) uint64 { return zero ^ (zero^one)&spread[bits] }

// blendPairs picks among four colours by each pair of bits.
func blendPairs(bits byte, c0, c1, c2, c3 uint64) uint64 {
	high, low := bits&0xAA, bits&0x55
	high, low = high|high>>1, low|low<<1
	return blend(high, blend(low, c0, c1), blend(low, c2, c3))
}

// paintGraphics paints the cells that are loaded from cycle first to last.
func (c *Chip) paintGraphics(first, last, scroll int) {
	cells, out := c.cells[first+1:last+2], c.pixels[8*first+scroll:]
	put := func(i int, pixels uint64) { binary.LittleEndian.PutUint64(out[8*i:], pixels) }
	background := c.regs[regBackground:][:4]
	b0, b1, b2 := solid(background[0]), solid(background[1]), solid(background[2])
	switch c.graphics.mode {
	case text:
		for i, cell := range cells {
			put(i, blend(cell.bits(), b0, solid(cell.color())))
		}
	case multiText:
		for i, cell := range cells {
			if color := solid(cell.color() & 7); multiText.allowsPairs(cell) {
				put(i, blendPairs(cell.bits(), b0, b1, b2, color))
			} else {
				put(i, blend(cell.bits(), b0, color))
			}
		}
	case bitmap:
		for i, cell := range cells {
			put(i, blend(cell.bits(), solid(cell.code()&0x0F), solid(cell.code()>>4)))
		}
	case multiBitmap:
		for i, cell := range cells {
			put(i, blendPairs(cell.bits(), b0, solid(cell.code()>>4), solid(cell.code()&0x0F), solid(cell.color())))
		}
	case ecmText:
		for i, cell := range cells {
			put(i, blend(cell.bits(), solid(background[cell.code()>>6]), solid(cell.color())))
		}
	default:
		clear(out[:8*len(cells)])
	}
}

func (c *Chip) paintSprites(scroll int) {
	var taken lineMask
	m0, m1 := solid(c.regs[regSpriteMulti]), solid(c.regs[regSpriteMulti+1])
	for _, r := range c.runs {
		show := (r.high | r.low) &^ taken.at(r.start)
		taken.set(r.start, r.high|r.low)
		if c.behind>>r.sprite&1 != 0 {
			show &^= c.foregroundAt(r.start - scroll)
		}
		own := solid(c.regs[regSpriteColor+r.sprite])
		for p := r.start; show != 0; p += 8 {
			out := c.pixels[p:][:8]
			colors := blend(byte(r.high>>56), m0, blend(byte(r.low>>56), own, m1))
			binary.LittleEndian.PutUint64(out, blend(byte(show>>56), binary.LittleEndian.Uint64(out), colors))
			show, r.high, r.low = show<<8, r.high<<8, r.low<<8
		}
	}
}

// finishRow puts a span into the picture: what was painted between the pixels open
// and closed, and border around it.
func (c *Chip) finishRow(row []byte, first, last, open, closed int) {
	const origin = 8 * firstColumn
	from, to := 8*max(first, firstColumn), 8*(min(last, lastColumn)+1)
	open, closed = min(max(open, from), to), min(max(closed, from), to)
	border := solid(c.regs[regBorder])
	for p := from; p < open; p += 8 {
		binary.LittleEndian.PutUint64(row[p-origin:], border)
	}
	for p := closed &^ 7; p < to; p += 8 {
		binary.LittleEndian.PutUint64(row[p-origin:], border)
	}
	copy(row[open-origin:], c.pixels[open:closed])
}
