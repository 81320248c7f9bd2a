// Package crtc models the Hitachi HD6845S CRT controller: the counters that make
// a raster's sync pulses, its display window, its memory addresses and a cursor.
// It fetches nothing and knows nothing of pixels.
//
// Every comparison is for equality and uses the registers as they are at that
// character, so a counter that has passed its register runs on until it wraps, and
// a program can chain several frames, or lines, inside one of the monitor's. Both
// interlace modes, the skews, the sync widths and the light pen are modelled. The
// Motorola and UMC parts differ in such corners, and are not.
//
// Time is counted in character clocks. [Chip.Step] runs one, [Chip.Span] runs as
// many as have the same outputs, [Chip.Line] runs an ordinary line, and [Chip.Skip]
// runs whole rows by arithmetic.
package crtc

import "github.com/vblank-emu/vblank/internal/state"

const (
	regTotal = iota
	regDisplayed
	regHSync
	regWidths
	regRows
	regAdjust
	regRowsDisplayed
	regVSync
	regMode
	regLastRaster
	regCursorStart
	regCursorEnd
	regStartHigh
	regStartLow
	regCursorHigh
	regCursorLow
	regPenHigh
	regPenLow
	registerCount
)

// widths has the bits that exist in each register.
var widths = [registerCount]byte{
	0xFF, 0xFF, 0xFF, 0xFF, 0x7F, 0x1F, 0x7F, 0x7F, 0xF3, 0x1F, 0x7F, 0x1F, 0x3F, 0xFF, 0x3F, 0xFF, 0x3F, 0xFF,
}

const (
	addressMask = 0x3FFF
	rowMask     = 0x7F
	rasterMask  = 0x1F
)

// A Chip is one HD6845S, between two characters. The zero value has just been
// switched on. It holds no pointers, so assigning it saves or restores the chip.
type Chip struct {
	regs     [registerCount]byte
	selected byte

	// The counters, for the character that comes next.
	column, line, row byte
	address           uint16
	rowAddress        uint16 // where the next line starts

	pastRight, pastBottom bool // R1 has been met in this line, R6 in this frame
	pastTop               bool // this is not the frame's first line
	ending                ending
	checkAdjust           bool // the next character compares the adjust with R5
	frameEnds             bool // with this line

	odd, nextOdd bool // the field
	fields       byte // for the cursor's blink

	hsync       bool
	hsyncCount  byte
	vsync       bool // which reaches the pin with the next character, or in mid-line
	vsyncCount  byte
	vsyncMet    bool // the row has equalled R7 since the last pulse began
	vsyncPin    bool
	delaysVSync bool

	// The last three characters' outputs before the skews, the latest in bit 0.
	displays, cursors byte
}

// ending says how near the frame is to its end.
type ending byte

const (
	inRows ending = iota
	inLastLine
	inAdjust
	inExtraLine // which interlace adds to the even field
)

// Pins are the chip's outputs during one character.
type Pins struct {
	Address uint16 // MA0-13
	Raster  byte   // RA0-4
	Display bool   // DISPTMG
	Cursor  bool   // CUDISP
	HSync   bool
}

// VSync returns the vertical sync output, as it was during the last character.
func (c *Chip) VSync() bool { return c.vsyncPin }

// Display returns DISPTMG as it is at the end of the last character. A write to R8
// since then counts, for the skew only chooses among delayed copies, and a skew of 3
// chooses none.
func (c *Chip) Display() bool { return c.displays>>(c.regs[regMode]>>4&3)&1 != 0 }

// Select writes the address register.
func (c *Chip) Select(register byte) { c.selected = register & 0x1F }

// Write writes the selected register, in time for the next character.
func (c *Chip) Write(v byte) {
	if c.selected < regPenHigh {
		c.regs[c.selected] = v & widths[c.selected]
	}
}

// Read reads the selected register, which has no side effect. All but R12 to R17
// read as zero.
func (c *Chip) Read() byte {
	if c.selected < regStartHigh {
		return 0
	}
	return c.Register(int(c.selected))
}

// Register returns what register n holds, even if a program cannot read it, or
// zero if there is none.
func (c *Chip) Register(n int) byte {
	if n < 0 || n >= registerCount {
		return 0
	}
	return c.regs[n]
}

// StrobePen latches the address into R16 and R17.
func (c *Chip) StrobePen() {
	c.regs[regPenHigh], c.regs[regPenLow] = byte(c.address>>8), byte(c.address)
}

// Position returns the counters for the next character: its column, its scan line
// in the row, and the row.
func (c *Chip) Position() (column, line, row int) { return int(c.column), int(c.line), int(c.row) }

func (c *Chip) pair(high int) uint16 { return uint16(c.regs[high])<<8 | uint16(c.regs[high+1]) }

// AppendBinary appends an encoding of the state to b.
func (c *Chip) AppendBinary(b []byte) ([]byte, error) { return state.Append(b, c.fieldList), nil }

// UnmarshalBinary restores what AppendBinary encoded, or changes nothing.
func (c *Chip) UnmarshalBinary(b []byte) error {
	var loaded Chip
	err := state.Load(b, loaded.fieldList)
	if err == nil {
		*c = loaded
	}
	return err
}

func (c *Chip) fieldList(f *state.Codec) {
	f.Bytes(c.regs[:])
	state.Int(f, &c.selected, &c.column, &c.line, &c.row, &c.fields, &c.hsyncCount, &c.vsyncCount, &c.displays, &c.cursors)
	state.Int(f, &c.address, &c.rowAddress)
	state.Int(f, &c.ending)
	f.Bool(&c.pastRight, &c.pastBottom, &c.pastTop, &c.checkAdjust, &c.frameEnds, &c.odd, &c.nextOdd)
	f.Bool(&c.hsync, &c.vsync, &c.vsyncMet, &c.vsyncPin, &c.delaysVSync)
}
