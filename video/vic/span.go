package vic

// This file runs many cycles of a line at once. It relies on what needsStep
// ensures: no register is on its way through a latch, so every cycle of the span
// sees the same values.

// scratch is working space for one span. Pixels are numbered along the line, eight
// to a cycle from cycle 0.
type scratch struct {
	cells      [maxLineCycles + 4]cell // cells[x+1] is the one loaded in cycle x
	foreground [maxLineCycles + 16]byte
	pixels     [8 * (maxLineCycles + 8)]byte
	runs       []run
	runSpace   [32]run
}

// span runs the cycles from first to last of one line. With sprites in use it must
// not cross lastSpriteLoad, so that no sprite is loaded and then fetched again.
func (c *Chip) span(first, last int) {
	c.cycle++
	if c.x = first; first == 1 {
		c.startLine()
	}
	c.compareRaster()
	c.checkVerticalBorder()
	c.checkBadLine()
	c.cycle += int64(last - first)
	c.x = last

	var row []byte
	if last >= firstColumn && first <= lastColumn {
		row = c.row()
	}
	c.runs = c.runSpace[:0]
	if c.usingSprites() {
		c.controlSprites(first, last)
		c.fetchSprites(first, last)
		c.shiftSprites(first, last, row != nil)
	}
	open, closed := c.borderGap(first, last)
	painting := row != nil && open < closed
	needForeground := c.collideSprites() || painting && len(c.runs) > 0

	c.countRows(first, min(last, counterLoad))
	scroll := c.fetchCells(first, last, painting || needForeground)
	c.countRows(max(first, rowAdvance), last)

	if needForeground {
		c.findForeground(first, last)
		c.collideGraphics(scroll)
	}
	if painting {
		c.paintGraphics(open/8-1, (closed-1)/8, scroll)
		c.paintSprites(scroll)
	}
	if row != nil {
		c.finishRow(row, first, last, open, closed)
	}
}

// borderGap moves the border flip-flop through a span, and returns the pixels
// between which it is clear.
func (c *Chip) borderGap(first, last int) (open, closed int) {
	left, right := c.edges()
	delay := choose(left == leftEdge, 8, 7)
	open, closed = 8*first, 8*(last+1)
	if c.border {
		if c.vertical || !within(left, first, last) {
			return closed, closed
		}
		open = 8*left + delay
	}
	if c.border = within(right, first, last); c.border {
		closed = 8*right + delay
	}
	return open, closed
}

// fetchCells makes a span's c- and g-accesses and leaves the sequencer as they would.
// Unless all the cells are wanted it reads only the last three, which are still in
// the sequencer at the end. It returns the scroll that the cells are drawn with.
func (c *Chip) fetchCells(first, last int, all bool) (scroll int) {
	g := &c.graphics
	from, to := max(first, firstCellFetch), min(last, lastCellFetch)
	if x := max(first, firstMatrixFetch); c.bad && x <= min(last, lastMatrixFetch) {
		skip := x - from + 1
		c.readMatrix(c.vc+uint16(skip), int(c.vmli)+skip, min(last, lastMatrixFetch)-x+1)
	}
	fetching := from <= to && !c.vertical
	if !fetching && !all && g.drained() {
		c.countColumns(to - from + 1)
		return int(g.scroll)
	}

	// The cell fetched in cycle x is loaded in cycle x+2.
	c.cells[first], c.cells[first+1], c.cells[first+2] = g.shown, g.waiting, g.fetched
	cells := c.cells[3:]
	x := choose(all, first, max(first, last-2))
	blank := g.fetched.blank()
	scroll = int(g.scroll)
	if fetching {
		for ; x < from; x++ {
			cells[x] = blank
		}
		x = min(x, to)
		c.readCells(cells[x:to+1], x-from)
		x = max(to+1, choose(all, first, last-2))
		blank = cells[to].blank()
		g.scroll = c.regs[regControl2] & scrollBits
		if last > firstCellFetch {
			scroll = int(g.scroll)
		}
	}
	for ; x <= last; x++ {
		cells[x] = blank
	}
	c.countColumns(to - from + 1)

	// The last cycle loaded a cell and shifted out 8-scroll pixels of it. Only the
	// last pair of them leaves a trace.
	g.waiting = c.cells[last+1]
	g.load()
	if g.shift == 0 {
		g.pixel, g.pairStarts = 0, scroll&1 == 0
	} else {
		g.shift <<= (7 - scroll) &^ 1
		if g.next(); scroll&1 == 0 {
			g.next()
		}
	}
	g.waiting, g.fetched = c.cells[last+2], c.cells[last+3]
	return scroll
}

// drained reports whether a cycle without a fetch would leave the sequencer as it is.
func (g *sequencer) drained() bool {
	return g.shown == g.fetched.blank() && g.waiting == g.shown && g.fetched == g.shown && g.pixel == 0
}

func (c *Chip) countColumns(n int) {
	if n > 0 && !c.idle {
		c.vc, c.vmli = (c.vc+uint16(n))&0x3FF, c.vmli+uint8(n)
	}
}

// readCells makes consecutive g-accesses, starting skip columns on from VC.
func (c *Chip) readCells(cells []cell, skip int) {
	control := c.regs[regControl]
	if c.idle {
		idle := cell(c.Memory.read(idleAddress(control)))
		for i := range cells {
			cells[i] = idle
		}
		return
	}
	column := int(c.vmli) + skip
	codes, colors := c.codes[column:][:len(cells)], c.colors[column:][:len(cells)]
	if control&bmm != 0 {
		for i := range cells {
			a := c.cellAddress(control, c.vc+uint16(skip+i), 0)
			cells[i] = makeCell(c.Memory.read(a), codes[i], colors[i])
		}
		return
	}
	base := c.cellAddress(control, 0, 0)
	glyphs, mask := c.Memory.Blocks[base>>12&3], choose[byte](control&ecm != 0, 0x3F, 0xFF)
	for i := range cells {
		cells[i] = makeCell(glyphs[(base|uint16(codes[i]&mask)<<3)&0xFFF], codes[i], colors[i])
	}
}

// findForeground marks the pixels of a span that sprites collide with, before scrolling.
func (c *Chip) findForeground(first, last int) {
	mode := c.graphics.mode
	cells, out := c.cells[first:last+2], c.foreground[first-1:last+1]
	for i, cell := range cells {
		bits := cell.bits()
		if mode&mcm != 0 && mode.allowsPairs(cell) {
			bits = bits&0xAA | bits&0xAA>>1
		}
		out[i] = bits
	}
}
