package crtc

// Span runs from one to limit characters, and returns how many. They all have the
// outputs returned, except that the address goes up by one with each, and never
// past a multiple of 1024. A character that changes VSync runs alone.
func (c *Chip) Span(limit int) (Pins, int) {
	vsync := c.VSync()
	pins := c.Step()
	if limit <= 1 || c.column == 0 || c.checkAdjust || c.cursors != 0 || c.VSync() != vsync {
		return pins, 1
	}
	r := &c.regs
	// What has gone into the skew's delay must have come out.
	displaying := -(c.displays & 1)
	if (c.displays^displaying)&(2<<(r[regMode]>>4&3)-1) != 0 {
		return pins, 1
	}
	quiet := min(r[regTotal]-c.column, r[regDisplayed]-c.column, -c.column)
	if c.hsync {
		quiet = min(quiet, (c.hsyncWidth()-c.hsyncCount-1)&15)
	} else {
		quiet = min(quiet, r[regHSync]-c.column)
	}
	if c.vsyncPin != c.vsync {
		quiet = min(quiet, c.midLine()-c.column)
	}
	n := min(int(quiet), limit-1, int(-c.address&1023))
	if cursor := int((c.pair(regCursorHigh) - c.address) & addressMask); cursor < n && displaying != 0 {
		n = cursor
	}
	if c.column == 1 && n > 0 {
		if c.compareLastLine(); n > 1 {
			c.compareAdjust()
		}
	}
	c.column += byte(n)
	c.displays = (c.displays<<n | displaying&^(0xFF<<n)) & 7
	c.address = (c.address + uint16(n)) & addressMask
	if c.hsync {
		c.hsyncCount = (c.hsyncCount + byte(n)) & 15
	}
	return pins, 1 + n
}

// Line runs a whole line, if one starts here that is ordinary: it has no cursor, leaves
// VSync alone, and has nothing under way at either end. Its outputs follow from the
// registers and from those returned: the first character's, before the display's skew.
func (c *Chip) Line() (first Pins, ok bool) {
	if c.column != 0 || c.displays&3 != 0 || c.cursors != 0 || c.pastRight || !c.plainLine() {
		return first, false
	}
	if (c.pair(regCursorHigh)-c.address)&addressMask < uint16(c.regs[regDisplayed]) && c.cursorLine() {
		return first, false
	}
	c.compareBottom()
	first = Pins{Address: c.address, Raster: c.raster(), Display: !c.pastBottom}
	c.skipLine()
	return first, true
}

// Skip runs limit characters, or stops early after one that changes VSync, and
// returns how many it ran.
func (c *Chip) Skip(limit int) int {
	vsync, length, left := c.VSync(), int(c.regs[regTotal])+1, limit
	for left > 0 && c.VSync() == vsync {
		if c.column == 0 && left >= length && c.plainLine() {
			left -= length * c.skipLines(left/length)
		} else {
			_, n := c.Span(left)
			left -= n
		}
	}
	return limit - left
}

// plainLine reports whether the line that starts here leaves nothing under way at
// its end, and leaves VSync alone until then.
func (c *Chip) plainLine() bool {
	r := &c.regs
	total := int(r[regTotal])
	return int(r[regDisplayed])+2 <= total && (int(r[regHSync])+int(c.hsyncWidth()) <= total || int(r[regHSync]) > total) &&
		!c.hsync && !c.checkAdjust && c.vsyncPin == c.vsync && c.vsyncMet == (c.row == r[regVSync])
}

// skipLines runs from one to limit plain lines, and returns how many. Rows that meet no
// register only move the address on.
func (c *Chip) skipLines(limit int) int {
	r, lines := &c.regs, c.shortestRow()
	uneven := c.splitsRows() && r[regLastRaster]&1 != 0
	if c.line == 0 && limit >= lines && c.ending == inRows && !c.vsync && c.address == c.rowAddress && !uneven {
		rows := min((r[regRows]-c.row)&rowMask, (r[regRowsDisplayed]-c.row)&rowMask, (r[regVSync]-c.row)&rowMask)
		if n := min(int(rows), limit/lines); n > 0 {
			c.row = (c.row + byte(n)) & rowMask
			c.address = (c.address + uint16(n)*uint16(r[regDisplayed])) & addressMask
			c.rowAddress, c.displays, c.cursors, c.pastRight, c.pastTop = c.address, 0, 0, false, true
			return n * lines
		}
	}
	c.skipLine()
	return 1
}

func (c *Chip) skipLine() {
	c.endDisplay((c.address + uint16(c.regs[regDisplayed])) & addressMask)
	c.compareBottom()
	c.compareLastLine()
	c.column = 2
	c.compareAdjust()
	c.displays, c.cursors = 0, 0
	c.endLine()
}
