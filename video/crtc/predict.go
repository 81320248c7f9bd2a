package crtc

// What is said here holds until a register is written.

// UntilVSync returns a number of characters, at least one, before the last of
// which VSync will not change. It may be too few.
func (c *Chip) UntilVSync() int {
	r := &c.regs
	switch rest := int(r[regTotal]-c.column) + 1; {
	case c.vsyncMet != (c.row == r[regVSync]), c.vsyncPin != c.vsync && !c.delaysVSync:
		return 1
	case c.vsyncPin != c.vsync:
		return min(rest, int(c.midLine()-c.column)) + 1
	default:
		return rest + c.safeLines()*(int(r[regTotal])+1) + 1
	}
}

// safeLines returns how many whole lines must follow this one before the vertical
// sync starts or ends.
func (c *Chip) safeLines() int {
	r := &c.regs
	if c.vsync {
		return int((r[regWidths]>>4 - c.vsyncCount - 1) & 15)
	}
	row := c.shortestRow()
	nextFrame := min(int(r[regVSync]), int(r[regRows])+1) * row
	toSync, toLast := int((r[regVSync]-c.row-1)&rowMask), int((r[regRows]-c.row)&rowMask)
	switch {
	case c.ending == inLastLine && toSync == 0:
		return 0
	case c.ending != inRows:
		return nextFrame
	case toSync <= toLast:
		return c.restOfRow() + toSync*row
	}
	// If the last line has been missed, the rows run on.
	return c.restOfRow() + min(toSync*row, toLast*row+int(r[regAdjust])+nextFrame)
}

// shortestRow returns the lines in a row. Split rows of an odd number of rasters may
// have one more.
func (c *Chip) shortestRow() int {
	switch last := int(c.regs[regLastRaster]); {
	case !c.splitsRows():
		return last + 1
	case last == rasterMask: // the raster after it is 0
		return 1
	default:
		return last/2 + 1
	}
}

// restOfRow returns how many lines of the row must follow this one.
func (c *Chip) restOfRow() int { return max(c.shortestRow()-1-int(c.line), 0) }

// Reach says where the address output can go: for some characters, 256 or more, it is
// less than width past one of three addresses.
func (c *Chip) Reach() (from [3]uint16, width, characters int) {
	const fewest = 256
	from = [...]uint16{c.address, c.rowAddress, c.pair(regStartHigh)}
	rest, length := int(c.regs[regTotal]-c.column)+1, int(c.regs[regTotal])+1
	if characters = rest + c.restOfRow()*length; characters < fewest {
		return from, fewest, fewest // it gains at most one a character
	}
	return from, max(rest, length), characters
}
