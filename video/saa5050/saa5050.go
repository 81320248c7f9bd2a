// Package saa5050 models the Mullard SAA5050 teletext character generator. Given a
// scan line's codes one by one, it makes each cell's dots and colours.
//
// It has the chip's rounding, flashing, double height, held and separated mosaics
// and concealment, and like the chip it ignores the two codes for black and the box
// codes. Which codes act in their own cell and which in the next follows the
// photographs of a BBC Master described in jsbeeb's tests/hardware/teletext.
//
// The letters are this project's own design, on the chip's grid of 5 by 9. The
// delay from a code to its dots is left to whoever wires the chip up.
package saa5050

// The control codes. A colour code is alphaColor or mosaicColor plus 1 to 7.
const (
	alphaColor      = 0x00
	flash           = 0x08
	steady          = 0x09
	normalHeight    = 0x0C
	doubleHeight    = 0x0D
	mosaicColor     = 0x10
	conceal         = 0x18
	contiguous      = 0x19
	separated       = 0x1A
	blackBackground = 0x1C
	newBackground   = 0x1D
	hold            = 0x1E
	release         = 0x1F
)

const (
	rowLines = 10
	white    = 7
)

// A Chip is one SAA5050. The zero value is at the top of a field. It holds no
// pointers, so assigning it saves or restores the chip.
type Chip struct {
	line      byte // in the row
	lowerRow  bool // of a double-height pair
	sawDouble bool // in this row
	flashOff  bool
	attributes
}

// attributes are what the codes so far in a line have set.
type attributes struct {
	notFore, back      byte // so that zero is white on black
	mosaics, separated bool
	flashing, conceal  bool
	double, holding    bool
	held               shape
}

// A Cell is one scan line of a character.
type Cell struct {
	// Upper and Lower are the two lines of an interlaced pair, between which the
	// rounding input CRS chooses. Each has twelve dots, the leftmost in bit 11.
	Upper, Lower uint16
	// Fore and Back have red in bit 0, green in bit 1 and blue in bit 2.
	Fore, Back byte
}

// StartField is the pulse on DEW that comes before each field. field counts those
// pulses: flashing characters are off for 16 of every 64.
func (c *Chip) StartField(field int) { *c = Chip{flashOff: field&63 < 16} }

// EndLine is the fall of LOSE after a scan line's last character. The chip counts
// its own ten lines to a row.
func (c *Chip) EndLine() {
	c.attributes = attributes{}
	if c.line++; c.line == rowLines {
		c.line, c.lowerRow, c.sawDouble = 0, c.sawDouble && !c.lowerRow, false
	}
}

// Character takes the line's next code, of which bit 7 is ignored.
func (c *Chip) Character(code byte) Cell {
	if code &= 0x7F; code < ' ' {
		return c.control(code)
	}
	return c.cell(c.shape(code))
}

// Characters is Character for each of the codes. cells must have room for as many.
func (c *Chip) Characters(cells []Cell, codes []byte) {
	cells = cells[:len(codes)]
	for i := 0; i < len(codes); i++ {
		table, fore, back := c.table(), c.notFore^white, c.back
		for ; codes[i]&0x7F >= ' '; i++ {
			dots := table[c.shape(codes[i]&0x7F)]
			if cells[i] = (Cell{dots[0], dots[1], fore, back}); i+1 == len(codes) {
				return
			}
		}
		cells[i] = c.control(codes[i] & 0x7F)
	}
}

// Text is like Character, but returns what the cell reads as, in the English
// teletext set. Control codes, mosaics and the lower halves of double-height rows
// are spaces. Flashing and concealed text is read as if it showed.
func (c *Chip) Text(code byte) rune {
	c.Character(code)
	if code &= 0x7F; code < ' ' || c.isMosaic(code) || c.lowerRow {
		return ' '
	}
	return repertoire[code-' ']
}

// Capitals show even among mosaics.
func (c *Chip) isMosaic(code byte) bool { return c.mosaics && code&0x20 != 0 }

// shape takes a code that is not a control code.
func (c *Chip) shape(code byte) shape {
	if !c.isMosaic(code) {
		return shape(code)
	}
	c.held = mosaic(code, c.separated)
	return c.held
}

func (c *Chip) cell(s shape) Cell {
	dots := c.table()[s]
	return Cell{dots[0], dots[1], c.notFore ^ white, c.back}
}

// table returns the dots that shapes have at this place in the line.
func (c *Chip) table() *dotTable {
	switch {
	case c.conceal || c.flashing && c.flashOff || c.lowerRow && !c.double:
		return &noShapes
	case c.lowerRow:
		return &tallShapes[rowLines+c.line]
	case c.double:
		return &tallShapes[c.line]
	}
	return &shapes[c.line]
}

// control obeys a code, whose own cell shows the held mosaic or nothing.
func (c *Chip) control(code byte) Cell {
	// Unlike the teletext standard, the chip forgets the mosaic at any code that
	// comes before the hold (page T1, row CTL).
	if !c.holding && code != hold {
		c.held = 0
	}
	switch code {
	case steady:
		c.flashing = false
	case normalHeight:
		if c.double {
			c.double, c.held = false, 0
		}
	case doubleHeight:
		if !c.double {
			c.held = 0
		}
	case conceal:
		c.conceal = true
	case contiguous, separated:
		c.separated = code == separated
	case blackBackground:
		c.back = 0
	case newBackground:
		c.back = c.notFore ^ white
	case hold:
		c.holding = true
	}

	cell := c.cell(c.held)

	switch color := code & 7; {
	case code == flash:
		c.flashing = true
	case code == doubleHeight:
		c.double, c.sawDouble = true, true
	case code == release:
		c.holding = false
	case color != 0 && code-color == alphaColor:
		c.notFore, c.mosaics, c.conceal, c.held = color^white, false, false, 0
	case color != 0 && code-color == mosaicColor:
		c.notFore, c.mosaics, c.conceal = color^white, true, false
	}
	return cell
}
