package vic

// Step runs one cycle.
func (c *Chip) Step() {
	c.cycle++
	if c.x++; c.x > c.lineCycles {
		c.x = 1
		c.startLine()
	}
	if c.line == 0 && c.x == 2 {
		c.startField()
	}

	// The first half of the cycle: a fetch, and eight pixels.
	fetched, fetching := c.fetchCell()
	wasBorder := c.border
	c.checkSideBorder()
	c.drawCycle(wasBorder)
	c.graphics.advance(fetched, fetching && !c.vertical, c.regs[regControl2]&scrollBits)
	c.lastControl = c.regs[regControl]

	// The second half: the counters, and fetches in the CPU's place.
	c.late -= min(c.late, 1)
	c.compareRaster()
	c.checkVerticalBorder()
	c.checkBadLine()
	c.countRows(c.x, c.x)
	c.fetchMatrix()
	c.controlSprites(c.x, c.x)
	c.fetchSprites(c.x, c.x)

	if c.penFell {
		c.penFell = false
		c.catchPen()
	}
	c.settling = max(c.settling-min(c.settling, 1), c.late)
}

func (c *Chip) startLine() {
	c.checkDisplayEnable() // a write in the last cycle still counts
	if c.line++; c.line == c.lines {
		c.line = 0
	}
	if c.line == lastBadLine+1 {
		c.badLinesOn = false
	}
	if c.line == c.frameStart {
		c.turnPage(c.cycle)
	}
}

// startField is the cycle in which the raster counter goes back to 0.
func (c *Chip) startField() {
	c.vc, c.vcBase = 0, 0
	c.penCaught = false
	if c.penLow {
		c.catchPen()
		c.regs[regPenX] = byte(c.xAt[3]/2 + 5) // VICE's test programs, VICII/lp-trigger
	}
}

// edges returns the cycles in which the side border opens and closes.
func (c *Chip) edges() (left, right int) {
	if c.regs[regControl2]&csel != 0 {
		return leftEdge, rightEdge
	}
	return leftEdge + 1, rightEdge - 1
}

func (c *Chip) checkSideBorder() {
	switch left, right := c.edges(); c.x {
	case left:
		_, bottom := c.displayLines()
		c.nextVertical = c.nextVertical || c.line == bottom
		c.vertical = c.nextVertical
		c.border = c.border && c.vertical
	case right:
		c.border = true
	}
}

// displayLines returns the first lines of the display window and of the lower border.
func (c *Chip) displayLines() (top, bottom int) {
	if c.regs[regControl]&rsel != 0 {
		return 51, 251
	}
	return 55, 247
}

// checkVerticalBorder opens the border at once, but closes it only at the start of
// a line or at the left edge.
func (c *Chip) checkVerticalBorder() {
	top, bottom := c.displayLines()
	switch {
	case c.line == top && c.regs[regControl]&den != 0:
		c.vertical, c.nextVertical = false, false
	case c.line == bottom:
		c.nextVertical = true
	}
	if c.x == 1 {
		c.vertical = c.nextVertical
	}
}
