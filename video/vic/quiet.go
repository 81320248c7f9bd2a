package vic

// This file passes over whole lines at once. With no picture and no sprites, most lines
// leave no trace but in the counters.

// skipLines runs as many of the lines that end by a cycle as are like that, from the
// end of a line, and reports whether there were any.
func (c *Chip) skipLines(cycle int64) bool {
	g := &c.graphics
	if c.drawing || c.usingSprites() || !c.border || c.vertical != c.nextVertical || !g.drained() {
		return false
	}
	n := c.plainLines()
	if left := cycle - c.cycle; left < int64(n*c.lineCycles) {
		n = int(left) / c.lineCycles
	}
	if n == 0 {
		return false
	}
	c.cycle += int64(n * c.lineCycles)
	c.line += n
	c.matched, c.bad = false, false

	var last cell
	if !c.idle {
		c.rc += uint8(n - 1)
		last = makeCell(0, c.codes[columns-1], c.colors[columns-1])
	}
	if !c.vertical {
		g.fetched, g.waiting, g.shown, g.shift = last, last, last, 0
		g.scroll = c.regs[regControl2] & scrollBits
		g.pairStarts = g.scroll&1 == 0
	}
	c.countRows(counterLoad, counterLoad)
	c.countColumns(columns)
	c.countRows(rowAdvance, rowAdvance)
	return true
}

// plainLines counts those after this one that meet no comparison, up to the end of a row
// of characters.
func (c *Chip) plainLines() int {
	next := c.lines - 1
	top, bottom := c.displayLines()
	for _, line := range [...]int{c.rasterCompare(), top, bottom, firstBadLine, firstBadLine + 1, lastBadLine + 1} {
		if line > c.line {
			next = min(next, line)
		}
	}
	n := next - c.line - 1
	if c.badLinesOn {
		n = min(n, (int(c.regs[regControl])-c.line-1)&7)
	}
	if !c.idle {
		n = min(n, 8-int(c.rc&7))
	}
	return n
}
