// Package denise models the Amiga's video chip: the 8362 (OCS) and the 8373 (ECS).
//
// Denise reads no memory and knows no lines. She is handed words on the register bus, and
// compares their places with a counter of low-resolution pixels, which runs from 2 to $1C7.
// Positions here ("x") are that counter's, as in DIWSTRT.
//
// A line goes through three stages, each of which catches up only when something that it
// depends on is about to change: the bitplanes' shifters (planes.go), the sprites' shifters
// (sprites.go), and priorities and colours (paint.go). None runs unless a frame is being
// drawn or a program has shown an interest in collisions.
//
// Super-high resolution and the genlock are not modelled.
package denise

// The registers, by their offset from $DFF000.
const (
	diwstrt = 0x08E
	diwstop = 0x090
	clxcon  = 0x098
	bplcon0 = 0x100
	bplcon1 = 0x102
	bplcon2 = 0x104
	bplcon3 = 0x106
	spr0pos = 0x140
	color00 = 0x180
	color31 = 0x1BE
	diwhigh = 0x1E4
)

// Their bits.
const (
	hires         = 0x8000 // BPLCON0
	holdAndModify = 0x0800
	dualPlayfield = 0x0400
	enableECS     = 0x0001
	secondInFront = 0x0040 // BPLCON2
	killHalfBrite = 0x0200
	blankBorder   = 0x0020 // BPLCON3
)

// A write in slot s first shows at x = 2s + delay. The figures are those that give vAmiga's
// pictures for copper lists that sweep each register along the line.
const (
	colourDelay   = 0 // and BPLCON0's modes, and BPLCON3
	windowDelay   = 2
	dataDelay     = 2 // SPRxDATA and SPRxDATB
	shiftDelay    = 3 // all else that bears on a shifter
	priorityDelay = 4 // BPLCON2
)

const (
	firstX   = 2
	maxSlots = 256
	endX     = firstX + 2*maxSlots // no line reaches beyond it
	never    = 0x1000
)

// A Chip is one Denise.
type Chip struct {
	State
	// Reference makes every stage go pixel by pixel.
	Reference bool
	// NTSC is the standard of the last frame to end. It sizes the picture while none is drawn.
	NTSC bool

	ecs     bool
	wanted  bool // frames are to be drawn
	drawing bool // this one is
	wasLong bool // the last to end, drawn or not
	line    lineBuffers
	canvas  *canvas
}

// lineBuffers hold what the shifters have put out, until it is painted.
type lineBuffers struct {
	planes      [2*endX + 32]uint8 // a bit for each plane, two pixels for each x
	sprites     [2*endX + 32]uint8 // a word for each x, with two bits for each sprite
	left, right int                // sprites is zero outside these
}

// New returns a chip as it is at power-on.
func New(ecs bool) *Chip {
	c := &Chip{ecs: ecs}
	c.Reset()
	return c
}

// Reset clears the registers, and gives up the frame that is being drawn.
func (c *Chip) Reset() {
	c.State = State{}
	c.window = window{stop: 0x100, at: firstX}
	c.restart()
	c.drawing = false
}

// ID reads DENISEID. The old chip has none, and leaves the bus as it was.
func (c *Chip) ID() uint16 {
	if c.ecs {
		return 0xFFFC
	}
	return 0xFFFF
}

// NeedsPlanes reports whether [Chip.Planes] must be called in this line.
func (c *Chip) NeedsPlanes() bool { return c.drawing || c.detecting }

func position(slot, delay int) int { return min(2*slot+delay, endX) }

// Write sets a register, whose value is on the bus in the given slot of this line.
// BPLxDAT is the exception: see [Chip.Planes].
func (c *Chip) Write(slot int, register, value uint16) {
	if c.NeedsPlanes() {
		c.prepare(slot, register, value)
	}
	switch {
	case register > color31:
		if register == diwhigh && c.ecs {
			c.window.move(position(slot, windowDelay), c.window.start&0xFF|int(value&0x20)<<3, c.window.stop&0xFF|int(value&0x2000)>>5)
		}
	case register >= color00:
		n := register >> 1 & 31
		if c.colours[n] = value & 0xFFF; c.drawing {
			c.canvas.setColour(n, value)
		}
	case register >= spr0pos:
		c.sprites[register>>3&7].write(register, value)
	case register >= bplcon0 && register <= bplcon2, register == bplcon3 && c.ecs:
		if c.control[register>>1&3] = value; c.drawing {
			c.chooseMode()
		}
	case register == diwstrt:
		c.window.move(position(slot, windowDelay), int(value&0xFF), c.window.stop&0xFF|0x100)
	case register == diwstop:
		c.window.move(position(slot, windowDelay), c.window.start&0xFF, int(value&0xFF)|0x100)
	case register == clxcon:
		c.matching, c.asked = value, c.asked || value != 0
	}
}

// prepare brings the stages that a write bears on up to the place where it shows.
func (c *Chip) prepare(slot int, register, value uint16) {
	x := position(slot, shiftDelay)
	switch {
	case register >= color00 && register <= color31, register == bplcon3:
		c.catchUp(position(slot, colourDelay))
	case register >= spr0pos && register < color00:
		n := int(register >> 3 & 7)
		if register&6 >= sprdata {
			x = position(slot, dataDelay)
		} else if register&6 == sprctl && c.sprites[n].attached != (value&attach != 0) {
			c.catchUp(x)
		}
		c.detect(x)
		c.shiftSprite(n, x)
	case register == bplcon0:
		c.catchUp(position(slot, colourDelay))
		fallthrough
	case register == bplcon1, register == clxcon:
		c.detect(x)
		c.shiftPlanes(x)
	case register == bplcon2:
		c.catchUp(position(slot, priorityDelay))
	case register == diwstrt, register == diwstop, register == diwhigh:
		c.catchUp(position(slot, windowDelay))
	}
}

// catchUp runs every stage up to x.
func (c *Chip) catchUp(x int) {
	if c.detect(x); c.drawing && x > c.canvas.x {
		c.shift(x)
		c.paint(x)
	}
}

func (c *Chip) shift(x int) {
	c.shiftPlanes(x)
	for n := range c.sprites {
		c.shiftSprite(n, x)
	}
}

// NewLine ends a line that had so many slots, and begins the given one. Line 0 begins a frame.
func (c *Chip) NewLine(slots, line int) {
	end := position(slots, firstX)
	if c.NeedsPlanes() {
		c.catchUp(end)
		c.rewind()
	}
	c.window.open, c.window.at = c.window.openAt(end-1), firstX
	// What the pipeline holds now depends on whether frames were drawn, and collisions must not.
	if c.asked && !c.detecting {
		c.detecting = true
		c.restart()
	}
	if line == 0 {
		c.beginFrame()
	}
	if c.drawing {
		c.canvas.beginLine(line, end)
	}
}

// rewind takes the stages back to the start of a line.
func (c *Chip) rewind() {
	c.shifted, c.detected = firstX, firstX
	c.fetchedBefore, c.fetchedAt = c.fetchedAt != never, never
	for n := range c.shifters {
		c.shifters[n].x = firstX
	}
	c.line.clearSprites()
}

// restart empties the pipeline.
func (c *Chip) restart() {
	c.pipeline = pipeline{fetchedAt: never}
	c.rewind()
}

func (l *lineBuffers) clearSprites() {
	if l.left < l.right {
		clear(l.sprites[2*l.left : 2*l.right])
	}
	l.left, l.right = endX, 0
}
