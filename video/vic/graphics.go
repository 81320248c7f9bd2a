package vic

// A cell is one g-access with the matrix entry that goes with it.
type cell uint32

func makeCell(bits, code, color byte) cell { return cell(bits) | cell(code)<<8 | cell(color)<<16 }

func (c cell) bits() byte  { return byte(c) }
func (c cell) code() byte  { return byte(c >> 8) }
func (c cell) color() byte { return byte(c >> 16) }
func (c cell) blank() cell { return c &^ 0xFF }

// A mode is the ECM and BMM bits of $D011 with the MCM bit of $D016.
type mode byte

const (
	text        mode = 0
	multiText   mode = mcm
	bitmap      mode = bmm
	multiBitmap mode = bmm | mcm
	ecmText     mode = ecm
	// The other three draw black, but still collide.
)

func (c *Chip) selectedMode() mode {
	return mode(c.regs[regControl]&(ecm|bmm) | c.regs[regControl2]&mcm)
}

// A sequencer turns cells into pixels.
type sequencer struct {
	fetched, waiting, shown cell // a cell spends a cycle as each

	shift  byte
	pixel  byte // two bits, of which the upper is foreground
	scroll byte
	mode   mode
	// pairs is MCM as the shift register sees it, later than the colours do.
	pairs, pairStarts bool
}

// advance ends a cycle. Without new data the last matrix entry stays, and colours
// the background of an opened side border.
func (g *sequencer) advance(fetched cell, ok bool, scroll byte) {
	g.waiting, g.fetched = g.fetched, g.fetched.blank()
	if ok {
		g.fetched, g.scroll = fetched, scroll
	}
}

func (g *sequencer) load() { g.shown, g.shift, g.pairStarts = g.waiting, g.waiting.bits(), true }

// next shifts out one pixel.
func (g *sequencer) next() {
	switch {
	case !g.mode.allowsPairs(g.shown):
		g.pixel = g.shift >> 7 * 3
	case !g.pairs:
		g.pixel = g.shift >> 7 * 2
	case g.pairStarts:
		g.pixel = g.shift >> 6
	}
	g.shift <<= 1
	g.pairStarts = !g.pairStarts
}

// allowsPairs reports whether MCM makes the cell multicolour.
func (m mode) allowsPairs(c cell) bool { return m&bmm != 0 || c.color()&8 != 0 }

// changeMode lets a new mode in, a bit at a time, before the given pixel of a cycle.
// A bit rises sooner than it falls (VICE's test programs, VICII/videomode). before has
// ECM and BMM as they were a cycle ago.
func (g *sequencer) changeMode(before, to mode, pixel int, hmos bool) {
	const both = ecm | bmm
	switch {
	case pixel == 7:
		pairs := to&mcm != 0
		g.pairStarts = g.pairStarts && (g.pairs || !pairs)
		g.pairs = pairs
	case hmos:
		g.changeHMOSMode(before, to, pixel)
	case pixel == 4:
		g.mode = g.mode&^mcm | to
	case pixel == 5 && g.mode&^to&both == both, pixel == 6:
		// ECM and BMM fall a pixel sooner together than alone (VICII/vicii_timing).
		g.mode = to
	}
}

// changeHMOSMode follows the 8565's pictures in VICII/videomode. ECM and BMM are so
// late that they fall in the next cycle.
func (g *sequencer) changeHMOSMode(before, to mode, pixel int) {
	switch pixel {
	case 1:
		g.mode &= before | mcm
	case 4:
		g.mode |= to & mcm
	case 5:
		g.mode &= to | ecm | bmm
	case 8:
		g.mode |= to
	}
}

// An ink is a colour, or from regBorder up the register that holds one.
type ink = byte

func (m mode) ink(c cell, pixel byte) ink {
	foreground := pixel >= 2
	switch m {
	case text:
		return choose(foreground, c.color(), regBackground)
	case multiText:
		return choose(pixel == 3, c.color()&7, regBackground+pixel)
	case bitmap:
		return choose(foreground, c.code()>>4, c.code()&0x0F)
	case multiBitmap:
		return [4]ink{regBackground, c.code() >> 4, c.code() & 0x0F, c.color()}[pixel&3]
	case ecmText:
		return choose(foreground, c.color(), regBackground+c.code()>>6)
	}
	return 0
}

func choose[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
