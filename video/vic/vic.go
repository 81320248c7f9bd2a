// Package vic models the VIC-II, the C64's video chip: every display mode,
// changes in the middle of a line, bad lines, sprites with their DMA, priorities
// and collisions, the borders, and the light pen. It follows Christian Bauer's
// article on the chip and uses his cycle numbers, which start at 1 in each line.
// Analogue effects and the DRAM corruption that VSP can cause are not modelled.
//
// [Chip.Step] runs one cycle, pixel by pixel. [Chip.Sync] reaches the same state
// and picture a stretch of line at a time, so a machine need call it only before
// it touches a register, before it writes to a page in [Chip.Watched], and at the
// cycles that [Chip.NextEvent] and [Chip.NextSteal] name. A CPU access in cycle n
// comes after the chip has run cycle n.
//
// The pixels that the chip works on in cycle n are those at X = 8(n-15) and the
// seven after, so the first character, fetched in cycle 16, is drawn in cycle 18.
package vic

// A Chip is a VIC-II.
type Chip struct {
	State
	Memory Memory

	*timing
	canvas
	scratch
}

// Memory is what the chip's fourteen address lines reach.
type Memory struct {
	Blocks [4]*[4096]byte
	// ROM tells which of the blocks are not DRAM.
	ROM   [4]bool
	Color *[1024]byte
}

func (m *Memory) read(a uint16) byte { return m.Blocks[a>>12&3][a&0xFFF] }

// New returns a chip that is reset as of cycle 0. Set Memory before running it.
func New(model Model) *Chip {
	c := &Chip{timing: timingOf(model)}
	c.line, c.x = c.frameStart, 1
	c.Reset()
	return c
}

// Reset clears the chip as switching on does, but leaves the beam where it is.
func (c *Chip) Reset() {
	c.State = State{
		cycle: c.cycle, line: c.line, x: c.x,
		idle: true, border: true, vertical: true, nextVertical: true,
		yFlops: 0xFF, settling: maxSettling,
	}
}

// Cycle returns the last cycle that the chip has run.
func (c *Chip) Cycle() int64 { return c.cycle }

// FrameCycles returns the length of a frame. Frames begin at multiples of it, at
// the top of the picture's vertical blank.
func (c *Chip) FrameCycles() int64 { return int64(c.lines * c.lineCycles) }

// Beam returns the raster line, and the cycle within it, at the given cycle.
func (c *Chip) Beam(cycle int64) (line, lineCycle int) {
	n := int(cycle % c.FrameCycles())
	return (n/c.lineCycles + c.frameStart) % c.lines, n%c.lineCycles + 1
}

// IRQ reports whether the chip asks for an interrupt.
func (c *Chip) IRQ() bool { return c.regs[regIRQ]&c.regs[regIRQMask] != 0 }

// Stealing reports whether BA is low, which holds the CPU at its next read.
func (c *Chip) Stealing() bool {
	return c.bad && c.x >= firstStolen && c.x <= lastMatrixFetch ||
		spriteSteals[c.dma]>>c.spriteSlot(c.x)&1 != 0
}

// Sync runs the chip up to and including the given cycle.
func (c *Chip) Sync(cycle int64) {
	for c.cycle < cycle {
		if c.needsStep() {
			c.Step()
			continue
		}
		first := c.x + 1
		if first > c.lineCycles {
			if c.skipLines(cycle) {
				continue
			}
			first = 1
		}
		last := int(min(int64(c.lineCycles), int64(first)+cycle-c.cycle-1))
		if first <= lastSpriteLoad && c.usingSprites() {
			last = min(last, lastSpriteLoad)
		}
		c.span(first, last)
	}
}

// needsStep reports whether the next cycle is one that span cannot run.
func (c *Chip) needsStep() bool {
	return c.settling != 0 ||
		c.line == 0 && c.x == 1 || c.line == c.lines-1 && c.x == c.lineCycles ||
		c.vertical != c.nextVertical && c.x <= leftEdge ||
		c.drawing && c.recolored.cycle == c.cycle
}
