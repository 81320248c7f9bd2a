package vic

import "encoding/binary"

// This file is the video matrix: bad lines, the counters VC and RC, and the
// addresses of the c- and g-accesses.

func (c *Chip) checkDisplayEnable() {
	if c.line == firstBadLine && c.regs[regControl]&den != 0 {
		c.badLinesOn = true
	}
}

func (c *Chip) badNow() bool {
	return c.badLinesOn && byte(c.line)&7 == c.regs[regControl]&scrollBits
}

func (c *Chip) checkBadLine() {
	c.checkDisplayEnable()
	bad := c.badNow()
	if bad && !c.bad && c.x > firstStolen && c.x <= lastMatrixFetch {
		c.late = 3
	}
	c.bad = bad
	c.idle = c.idle && !bad
}

// countRows does what falls to the counters between two cycles of a line, which
// must not lie on both sides of the fetches.
func (c *Chip) countRows(first, last int) {
	if within(counterLoad, first, last) {
		c.vc, c.vmli = c.vcBase, 0
		if c.bad {
			c.rc = 0
		}
	}
	if within(rowAdvance, first, last) {
		if c.rc == 7 {
			c.vcBase, c.idle = c.vc, !c.bad
		}
		if !c.idle {
			c.rc = (c.rc + 1) & 7
		}
	}
}

func within(x, first, last int) bool { return first <= x && x <= last }

func (c *Chip) matrixBase() uint16 { return uint16(c.regs[regPointers]&0xF0) << 6 }

// fetchMatrix is the c-access.
func (c *Chip) fetchMatrix() {
	switch {
	case !c.bad || !within(c.x, firstMatrixFetch, lastMatrixFetch):
	case c.late > 0:
		c.codes[c.vmli], c.colors[c.vmli] = 0xFF, c.nextOpcode&0x0F
	default:
		c.readMatrix(c.vc, int(c.vmli), 1)
	}
}

// readMatrix reads n entries from vc on into the line buffer.
func (c *Chip) readMatrix(vc uint16, column, n int) {
	base := c.matrixBase()
	matrix := (*[1024]byte)(c.Memory.Blocks[base>>12&3][base&0xFFF:])
	codes, colors := c.codes[column:][:n], c.colors[column:][:n]
	i := 0
	for at := int(vc); i+8 <= n && at+8 <= len(matrix); i, at = i+8, at+8 {
		*(*[8]byte)(codes[i:]) = [8]byte(matrix[at:])
		binary.LittleEndian.PutUint64(colors[i:], binary.LittleEndian.Uint64(c.Memory.Color[at:])&0x0F0F0F0F0F0F0F0F)
	}
	for ; i < n; i++ {
		at := (int(vc) + i) & 0x3FF
		codes[i], colors[i] = matrix[at], c.Memory.Color[at]&0x0F
	}
}

// fetchCell is the g-access, if this cycle has one.
func (c *Chip) fetchCell() (fetched cell, ok bool) {
	if !within(c.x, firstCellFetch, lastCellFetch) {
		return 0, false
	}
	control := c.regs[regControl]
	if c.hmos {
		control = c.lastControl
	}
	switch {
	case c.idle && c.badNow():
		// A bad line that begins in this cycle garbles the address (VICE's test
		// programs, VICII/vsp-tester).
		return cell(c.Memory.read(choose[uint16](c.hmos, 0x3807, 0x38FF))), true
	case c.idle:
		return cell(c.Memory.read(idleAddress(control))), true
	}
	code := c.codes[c.vmli]
	a := c.cellAddress(control, c.vc, code)
	if (control^c.lastControl)&bmm != 0 {
		a = c.switchingAddress(code)
	}
	fetched = makeCell(c.Memory.read(a), code, c.colors[c.vmli])
	c.countColumns(1)
	return fetched, true
}

// switchingAddress is where an NMOS chip fetches in the cycle after BMM changed.
// The bit falls a cycle late. And if the address moves from DRAM to ROM, the ROM
// gets the low byte that was latched for the DRAM (VICE's test programs,
// VICII/split-tests/modesplit). A 6567 has latched the old low byte when the bit rises,
// too (the captures of real ones in VICII/videomode, videomode2).
func (c *Chip) switchingAddress(code byte) uint16 {
	control := c.regs[regControl]
	from, to := c.cellAddress(c.lastControl, c.vc, code), c.cellAddress(control, c.vc, code)
	if !c.Memory.ROM[from>>12] && c.Memory.ROM[to>>12] || c.lateRow && control&bmm != 0 {
		return to&0xFF00 | from&0xFF
	}
	return c.cellAddress(control|bmm, c.vc, code)
}

// ecmLines are the address lines that ECM holds low.
const ecmLines = 0x0600

func (c *Chip) cellAddress(control byte, vc uint16, code byte) uint16 {
	base := uint16(c.regs[regPointers]&0x0E) << 10
	a := base | uint16(code)<<3 | uint16(c.rc)
	if control&bmm != 0 {
		a = base&0x2000 | vc&0x3FF<<3 | uint16(c.rc)
	}
	if control&ecm != 0 {
		a &^= ecmLines
	}
	return a
}

func idleAddress(control byte) uint16 {
	if control&ecm != 0 {
		return 0x3FFF &^ ecmLines
	}
	return 0x3FFF
}

// LastFetch returns the byte that the chip read in the first half of the current
// cycle. It lingers on the bus, and the CPU sees it where nothing else answers.
func (c *Chip) LastFetch() byte {
	const firstRefresh, refreshes = 11, 5
	control := c.regs[regControl]
	a := uint16(0x3FFF)
	switch i, second, ok := c.fetchingSprite(); {
	case ok && !second:
		a = c.pointerAddress(i)
	case ok && c.dma>>i&1 != 0:
		return c.sprites[i].data[1]
	case within(c.x, firstRefresh, firstRefresh+refreshes-1):
		a -= uint16(byte(c.line*refreshes + c.x - firstRefresh))
	case !within(c.x, firstCellFetch, lastCellFetch):
	case c.idle || c.vmli == 0:
		a = idleAddress(control)
	default:
		a = c.cellAddress(control, c.vc-1, c.codes[c.vmli-1])
	}
	return c.Memory.read(a)
}
