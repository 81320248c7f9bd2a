package display

// Grid returns the 6845's displayed characters across and down, the lines in each, and
// whether they are teletext.
func (d *Display) Grid() (columns, rows, lines int, teletext bool) {
	return d.register(1), d.register(6), d.rowLines(), d.registerPair(12)&0x2000 != 0
}

// CellAddress returns where the first byte of the nth displayed character is.
func (d *Display) CellAddress(n int) uint32 {
	return uint32(d.translate(d.registerPair(12)+uint16(n), 0))
}
