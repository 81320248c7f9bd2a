package vic

import (
	"math"
	"math/bits"
)

// This file tells a machine how long the chip can be left alone. NextEvent holds
// until a register is next accessed, and the others until Write says otherwise.

// Watched returns the 256-byte pages, as bits, that the chip reads while the CPU is
// running. It must be in sync before any of them changes. The video matrix, the
// colours and sprite data are not among them: those are read in stolen cycles.
func (c *Chip) Watched() uint64 {
	control := c.regs[regControl]
	pages := choose[uint64](control&bmm != 0, 1<<32-1, 1<<8-1) << (c.cellAddress(control, 0, 0) >> 8)
	return pages | 1<<(idleAddress(control)>>8) | 1<<(idleAddress(0)>>8)
}

// NextEvent returns a cycle before which IRQ will not change by itself.
func (c *Chip) NextEvent() int64 {
	if c.regs[regControl] != c.lastControl || c.penFell {
		return c.cycle + 1 // the next fetch may be from a page that is not watched
	}
	enabled, next := c.regs[regIRQMask], int64(math.MaxInt64)
	if c.IRQ() {
		return next
	}
	if line := c.rasterCompare(); enabled&irqRaster != 0 && line < c.lines {
		next = c.cycleOf(line, choose(line == 0, 2, 1))
		if line == c.raster() && !c.matched {
			next = c.cycle + 1
		}
	}
	if enabled&irqPen != 0 && c.penLow {
		next = min(next, c.cycleOf(0, 2))
	}
	if c.awaitsHit(regSpriteHits, irqSpriteHit) || c.awaitsHit(regGraphicsHits, irqGraphicsHit) {
		next = min(next, c.nextSpritePixel())
	}
	return next
}

// cycleOf returns the next time that the beam is at cycle x of a line.
func (c *Chip) cycleOf(line, x int) int64 {
	n := int64((line-c.line)*c.lineCycles + x - c.x)
	return c.cycle + choose(n > 0, n, n+c.FrameCycles())
}

func (c *Chip) awaitsHit(reg, irq byte) bool {
	return c.regs[regIRQMask]&irq != 0 && (c.regs[reg] == 0 || c.clearing != 0) && c.usingSprites()
}

// nextSpritePixel returns a cycle before which no sprite shows a pixel.
func (c *Chip) nextSpritePixel() int64 {
	if c.shifting != 0 || c.settling != 0 {
		return c.cycle + 1
	}
	wait := c.since(c.x+1, c.displayCheck()+1)
	for set := c.displayed | c.armed; set != 0; set &= set - 1 {
		x := c.sprites[lowest(set)].x
		if c.xAt[c.x+1] == x&^7 {
			return c.cycle + 1
		}
		wait = min(wait, c.since(c.x+1, int(c.cycleAt[x>>3])))
	}
	return c.cycle + 1 + int64(max(wait, 0))
}

// NextSteal returns the next stretch of cycles, the current one included, in which
// BA is low: from the first up to but not including the second. The chip must be in
// sync at its end. Another stretch may follow without a gap, and where none is in
// sight the stretch is empty.
func (c *Chip) NextSteal() (from, to int64) {
	x, line, dma := c.x, c.line, c.dma
	lineStart := c.cycle - int64(x) // so that cycle x of the line is lineStart+x
	if x < lastSpriteLoad {
		if slots := spriteSteals[dma] >> c.spriteSlot(x); slots != 0 {
			return stretch(c.cycle, slots)
		}
	}
	if x < spriteAdvance {
		dma &^= c.finishedSprites()
	}
	badLinesOn := c.badLinesOn || line <= firstBadLine && c.regs[regControl]&den != 0
	badRow := int(c.regs[regControl] & scrollBits)
	for line < c.lines {
		if badLinesOn && x <= lastMatrixFetch && line&7 == badRow && within(line, firstBadLine, lastBadLine) {
			return lineStart + int64(max(x, firstStolen)), lineStart + lastMatrixFetch + 1
		}
		if x <= c.spriteCheck {
			dma |= c.spritesAt(line, ^dma)
		}
		x = max(x, c.spriteCheck)
		if slots := spriteSteals[dma] >> c.spriteSlot(x); slots != 0 {
			return stretch(lineStart+int64(x), slots)
		}
		skip := 1
		if dma != 0 {
			dma &^= c.finishedSprites()
		} else {
			skip = c.quietLines(line, badLinesOn)
		}
		x, line, lineStart = 1, line+skip, lineStart+int64(skip*c.lineCycles)
	}
	return lineStart + 1, lineStart + 1
}

// stretch finds the first run of ones in slots, whose lowest bit is the given cycle.
func stretch(cycle int64, slots uint32) (from, to int64) {
	wait := bits.TrailingZeros32(slots)
	from = cycle + int64(wait)
	return from, from + int64(bits.TrailingZeros32(^(slots >> wait)))
}

// quietLines counts from line to the next that is bad, starts a sprite or is line 0.
func (c *Chip) quietLines(line int, badLinesOn bool) int {
	next := c.lines
	if from := max(line+1, firstBadLine); badLinesOn && from <= lastBadLine {
		next = from + (int(c.regs[regControl])-from)&7
	}
	for set := c.regs[regEnabled]; set != 0; set &= set - 1 {
		next = min(next, line+1+int(c.regs[2*lowest(set)+1]-byte(line+1)))
	}
	return next - line
}
