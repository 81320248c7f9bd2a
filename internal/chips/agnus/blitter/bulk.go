package blitter

import (
	"math/bits"

	"github.com/vblank-emu/vblank/internal/chipram"
)

// Period is a number of cycles that any area's words fill exactly.
const Period = 12

// An Outlook is what the next Steps will do, unless a register is written. They end before
// the blit's last word does, so Busy and BusyFlag hold throughout.
type Outlook struct {
	Steps   int
	Idle    uint32 // the cycles that leave their slot free, modulo Period
	Read    [3]chipram.Span
	Written chipram.Span
}

func (q cycles) length() int { return (bits.Len64(uint64(q)) + 3) / 4 }

// Look fills in an empty outlook, of so many steps at most. It has none for a line, nor
// until an area's words have settled into their rhythm.
func (c *Chip) Look(o *Outlook, most int) {
	if c.con1&lineMode != 0 || c.rows == 0 || c.columns-1 >= c.width || c.pending != (c.con0&useD != 0) {
		return
	}
	period := c.word.length()
	past := period - c.cycles.length()
	if past < 0 || past == period || c.word>>(4*past) != c.cycles {
		return
	}
	left := int64(c.rows-1)*int64(c.width) + int64(c.columns)
	if o.Steps = int(min(left*int64(period)-int64(past)-1, int64(most))); o.Steps == 0 {
		return
	}
	for i := range period {
		if cycle(c.word>>(4*i)&15) == idle {
			o.Idle |= [...]uint32{2: 0x5555_5555, 3: 0x4924_9249, 4: 0x1111_1111}[period] << i >> past
		}
	}
	words := uint32(o.Steps)/uint32(period) + 2
	rows := words/uint32(c.width) + 1
	for channel, use := range [...]uint16{chC: useC, chB: useB, chA: useA} {
		if c.con0&use != 0 {
			o.Read[channel] = c.reach(channel, words, rows)
		}
	}
	if c.pending {
		o.Written = c.reach(chD, words, rows)
	}
}

// reach holds a channel's next words, among which so many rows may end.
func (c *Chip) reach(channel int, words, rows uint32) chipram.Span {
	jumps := int32(rows) * int32(c.modulo[channel]&^1)
	back, on := uint32(max(-jumps, 0)), uint32(max(jumps, 0))+2*words
	if c.stride < 0 {
		back, on = on, back
	}
	return chipram.Span{First: c.pointer[channel] - back, Size: back + on + 2}
}

// Destination is the address that the next write goes to.
func (c *Chip) Destination() uint32 { return c.pointer[chD] }

// Run is so many Steps of an outlook, which no Watcher sees.
func (c *Chip) Run(m *chipram.Memory, steps int) {
	for ; steps > 0 && c.cycles != c.word; steps-- {
		c.Step(m)
	}
	for period := c.word.length(); steps >= period; {
		words := 1
		if c.columns == 1 || c.columns == c.width || c.endsRow || steps < 2*period {
			c.wholeWord(m)
		} else {
			words = min(int(uint32(steps)/uint32(period)), int(c.columns-1))
			c.innerWords(m, words)
		}
		steps -= words * period
	}
	for range steps {
		c.Step(m)
	}
}

func (c *Chip) wholeWord(m *chipram.Memory) {
	last := c.columns == 1
	if c.con0&useA != 0 {
		c.data[chA] = m.Peek(c.advance(chA, last))
	}
	if c.con0&useB != 0 {
		c.loadB(m.Peek(c.advance(chB, last)))
	}
	if c.con0&useC != 0 {
		c.data[chC] = m.Peek(c.advance(chC, last))
	}
	if c.pending {
		if a := c.advance(chD, c.endsRow); c.outputs() {
			m.Poke(a, c.data[chD])
		}
	}
	c.combine()
}

// innerWords runs words that are at neither end of their row, and so meet no mask or modulo.
func (c *Chip) innerWords(m *chipram.Memory, words int) {
	writes, size := c.pending && c.outputs(), uint32(int32(words)*c.stride)
	for at := uint32(0); at != size; at += uint32(c.stride) {
		if c.con0&useA != 0 {
			c.data[chA] = m.Peek(c.pointer[chA] + at)
		}
		if c.con0&useB != 0 {
			c.loadB(m.Peek(c.pointer[chB] + at))
		}
		if c.con0&useC != 0 {
			c.data[chC] = m.Peek(c.pointer[chC] + at)
		}
		if writes {
			m.Poke(c.pointer[chD]+at, c.data[chD])
		}
		d := c.function.apply(c.shiftA.shift(c.oldA, c.data[chA]), c.shiftedB, c.data[chC])
		if c.con1&anyFill != 0 {
			d = c.fill(d)
		}
		c.oldA, c.data[chD] = c.data[chA], d
		c.ones |= d
	}
	for channel, use := range [...]uint16{chC: useC, chB: useB, chA: useA, chD: useD} {
		if c.con0&use != 0 {
			c.pointer[channel] += size
		}
	}
	c.columns -= uint16(words)
}
