package vic

import "sync"

// A Model is a version of the chip.
type Model uint8

const (
	MOS6569     Model = iota // PAL
	MOS6567                  // NTSC, revision 8
	MOS8565                  // PAL, in the C64C
	MOS6567R56A              // NTSC, in the first C64s, with a line and a cycle a line fewer
)

// Cycles of a line that are the same on every model.
const (
	lastSpriteLoad   = 11 // sprite 7's data reaches its shift register
	firstStolen      = 12 // BA falls on a bad line
	counterLoad      = 14 // VC is loaded from VCBASE
	firstMatrixFetch = 15
	lastMatrixFetch  = 54
	firstCellFetch   = 16
	lastCellFetch    = 55
	spriteAdvance    = 16 // MCBASE is loaded from MC
	expansionToggle  = 56
	rowAdvance       = 58 // RC counts
	leftEdge         = 17 // with 40 columns; with 38 each edge is one cycle further in
	rightEdge        = 57
	xOrigin          = 15 // draws X = 0

	maxLineCycles = 65
)

// The lines that can be bad.
const (
	firstBadLine = 0x30
	lastBadLine  = 0xF7
)

// timing is what differs between models.
type timing struct {
	lines, lineCycles int
	frameStart        int // the line that begins a frame
	firstRow, rows    int // the lines in the picture
	pixelAspect       float64
	// hmos chips latch mode and colour changes at other pixels than NMOS ones.
	hmos bool
	// lateRow chips begin a fetch before they have seen BMM rise.
	lateRow bool

	// spriteCheck is the first of the two cycles that can start a sprite's DMA, and
	// the one in which BA falls for sprite 0. Its pointer is read three cycles on.
	spriteCheck int
	// A sprite's three cycles: two of fetching, of which the second also freezes its
	// shift register, and one in which that is loaded.
	pointerAt, dataAt, loadAt spriteTimes
	// xAt is the X coordinate that each cycle begins to draw, and cycleAt the first
	// cycle to draw each group of eight coordinates, or 0 for none.
	xAt     [maxLineCycles + 2]uint16
	cycleAt [64]uint8
}

// spriteTimes is the cycle of a line in which something happens to each sprite.
type spriteTimes struct {
	of   [8]int
	upTo [128]byte // the sprites whose cycle is at or before each
}

func (t *spriteTimes) set(sprite, x int) {
	t.of[sprite] = x
	for ; x < len(t.upTo); x++ {
		t.upTo[x] |= 1 << sprite
	}
}

// between returns the sprites whose cycle is from first to last.
func (t *spriteTimes) between(first, last int) byte {
	return t.upTo[last&127] &^ t.upTo[(first-1)&127]
}

var (
	pal = sync.OnceValue(func() *timing {
		return fill(timing{lines: 312, lineCycles: 63, firstRow: 16, rows: 272, spriteCheck: 55, pixelAspect: 0.9365})
	})
	ntsc = sync.OnceValue(func() *timing {
		return fill(timing{lines: 263, lineCycles: 65, frameStart: 12, firstRow: 28, rows: 247, spriteCheck: 56, pixelAspect: 0.75, lateRow: true})
	})
	oldNTSC = sync.OnceValue(func() *timing {
		return fill(timing{lines: 262, lineCycles: 64, frameStart: 13, firstRow: 28, rows: 247, spriteCheck: 56, pixelAspect: 0.75, lateRow: true})
	})
)

func timingOf(m Model) *timing {
	switch m {
	case MOS6567:
		return ntsc()
	case MOS6567R56A:
		return oldNTSC()
	case MOS8565:
		t := *pal()
		t.hmos = true
		return &t
	}
	return pal()
}

func fill(t timing) *timing {
	for i := range 8 {
		x := t.spriteCheck + 3 + 2*i
		t.pointerAt.set(i, t.wrap(x))
		t.dataAt.set(i, t.wrap(x+1))
		t.loadAt.set(i, t.wrap(x+2))
	}
	// X has nine bits, so a 65-cycle line goes over $180 to $187 twice.
	const repeated = 0x180
	x := 0
	for n := range t.lineCycles {
		cycle := t.wrap(xOrigin + n)
		t.xAt[cycle] = uint16(x)
		first := t.cycleAt[x/8] == 0
		if first {
			t.cycleAt[x/8] = uint8(cycle)
		}
		if !(first && x == repeated && t.lineCycles > 64) {
			x += 8
		}
	}
	t.xAt[t.lineCycles+1] = t.xAt[1]
	return &t
}

// wrap folds a cycle past the end of a line into the next line.
func (t *timing) wrap(x int) int {
	if x > t.lineCycles {
		return x - t.lineCycles
	}
	return x
}

// since counts the cycles from one place in a line to the next time at another.
func (t *timing) since(from, x int) int {
	if x < from {
		return x + t.lineCycles - from
	}
	return x - from
}

// spriteSlot numbers the cycles from the one in which BA can fall for sprite 0.
func (t *timing) spriteSlot(x int) uint { return uint(t.since(t.spriteCheck, x)) }

// displayCheck is the cycle that turns sprites' display on and off.
func (t *timing) displayCheck() int { return t.spriteCheck + 3 }

// spriteSteals gives, for each set of sprites with DMA, the slots in which BA is
// low: three of warning and two of fetching for each sprite.
var spriteSteals = func() (steals [256]uint32) {
	for set := range steals {
		for i := range 8 {
			steals[set] |= uint32(set>>i&1) * 0b11111 << (2 * i)
		}
	}
	return steals
}()
