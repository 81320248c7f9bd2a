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
	if c.DrawsLines() || c.rows == 0 || c.columns-1 >= c.width || c.pending != (c.con0&useD != 0) {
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
	for channel := range o.Read {
		if c.con0&uses[channel] != 0 {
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

// DrawsLines reports whether the chip is in line mode.
func (c *Chip) DrawsLines() bool { return c.con1&lineMode != 0 }

// Destination returns the address of the next write, and whether the next Step may make it.
func (c *Chip) Destination() (a uint32, due bool) {
	return c.pointer[chD], (1<<writeD|1<<lastWrite|1<<lineD)>>(c.cycles&15)&1 != 0
}

// Run is so many Steps of an outlook.
func (c *Chip) Run(m *chipram.Memory, steps int) {
	for ; steps > 0 && c.cycles != c.word; steps-- {
		c.Step(m)
	}
	period := uint32(c.word.length())
	for words := uint32(steps) / period; words > 0; {
		if inner := min(words, uint32(c.columns-1)) &^ 3; inner > 0 && c.goesByFours(m, inner) {
			c.runFours(m, inner)
			words -= inner
		} else {
			c.runWord(m)
			words--
		}
	}
	for range uint32(steps) % period {
		c.Step(m)
	}
}

func (c *Chip) runWord(m *chipram.Memory) {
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

var uses = [...]uint16{chC: useC, chB: useB, chA: useA, chD: useD}

// goesByFours reports whether so many words, short of the row's last, can be run four at a
// time: they meet no mask, modulo or end of memory, and none is read just after it is written.
func (c *Chip) goesByFours(m *chipram.Memory, words uint32) bool {
	if c.columns == c.width || c.endsRow || c.con1&anyFill != 0 && c.stride > 0 {
		return false
	}
	for channel, pointer := range &c.pointer {
		if c.con0&uses[channel] == 0 {
			continue
		}
		lowest, lead := pointer, c.pointer[chD]-pointer
		if c.stride < 0 {
			lowest, lead = pointer-2*words+2, -lead
		}
		if m.Wraps(chipram.Span{First: lowest, Size: 2 * words}) || m.Holds(chipram.Span{First: 2, Size: 6}, lead) {
			return false
		}
	}
	return true
}

// runFours runs such words side by side, as they lie in memory.
func (c *Chip) runFours(m *chipram.Memory, words uint32) {
	const four = 0x0001_0001_0001_0001
	// Rotating by turn brings the word that comes last to the bottom.
	down, shiftA, shiftB, turn, at := c.stride < 0, c.con0>>12, c.con1>>12, 0, uint32(0)
	if down {
		turn, at = 16, at-6
	}
	last := func(words uint64) uint16 { return uint16(bits.RotateLeft64(words, turn)) }
	shift := func(old uint16, words uint64, by uint16) uint64 {
		if down {
			return words<<(by&63) | uint64(old)>>((16-by)&63)
		}
		return words>>(by&63) | uint64(old)<<48<<((16-by)&63)
	}
	a, b, source := uint64(c.data[chA])*four, uint64(c.shiftedB)*four, uint64(c.data[chC])*four
	var ones uint64
	for range words / 4 {
		if c.con0&useA != 0 {
			a = m.Peek4(c.pointer[chA] + at)
		}
		if c.con0&useB != 0 {
			read := m.Peek4(c.pointer[chB] + at)
			b = shift(c.oldB, read, shiftB)
			c.data[chB], c.oldB, c.shiftedB = last(read), last(read), last(b)
		}
		if c.con0&useC != 0 {
			source = m.Peek4(c.pointer[chC] + at)
		}
		d := c.function.apply(shift(c.oldA, a, shiftA), b, source)
		if c.con1&anyFill != 0 {
			d = c.fill(d, 64)
		}
		if c.pending && c.outputs() { // a word behind
			m.Poke4(c.pointer[chD]+at, shift(c.data[chD], d, 16))
		}
		c.oldA, c.data[chD] = last(a), last(d)
		ones |= d
		at += uint32(4 * c.stride)
	}
	c.data[chA], c.data[chC] = last(a), last(source)
	c.ones |= uint16(ones | ones>>16 | ones>>32 | ones>>48)
	c.columns -= uint16(words)
	for channel, use := range &uses {
		if c.con0&use != 0 {
			c.pointer[channel] += words * uint32(c.stride)
		}
	}
}
