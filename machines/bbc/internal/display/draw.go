package display

import "github.com/vblank-emu/vblank/video/saa5050"

// drawBitmap draws n characters from an address of the 6845's. They must not cross a
// multiple of 1024, where the screen may wrap.
func (d *Display) drawBitmap(x int, address uint16, n int) {
	p, size := d.painter, 8*n<<d.slowness()
	upper, lower := p.raster, p.raster
	if d.splitsRows() {
		upper, lower = upper&^1, lower|1
		p.rows.part()
	}
	if d.drawBytes(p.rows.upper[x:][:size], d.translate(address, upper)); p.rows.parted {
		d.drawBytes(p.rows.lower[x:][:size], d.translate(address, lower))
	}
}

// drawBytes fills out from every eighth byte of RAM.
func (d *Display) drawBytes(out []byte, address uint16) {
	p, u, ram := d.painter, &d.ula, d.RAM
	if !u.fast() {
		for ; len(out) >= 16; out, address = out[16:], address+8 {
			b := ram[address&0x7FFF]
			p.lookUp(u, b).put(out)
			p.lookUp(u, u.shifted(b)).put(out[8:])
		}
		return
	}
	for i := 0; i < len(out); {
		// A loop without a call keeps all in registers.
		for octets := &p.octets; i < len(out); i += 8 {
			o := octets[ram[(int(address)+i)&0x7FFF]]
			if o == blank {
				break
			}
			o.put(out[i : i+8])
		}
		p.lookUp(u, ram[(int(address)+i)&0x7FFF])
	}
}

// decodeTeletext gives the teletext chip n displayed characters, which must not cross a
// multiple of 1024. It returns the three cells that were on their way, and then theirs.
func (d *Display) decodeTeletext(address uint16, n int) []saa5050.Cell {
	p := d.painter
	cells, codes := p.cellRoom[:3+n], d.RAM[d.translate(address, 0):][:n]
	*(*[3]saa5050.Cell)(cells), cells[3] = p.cells, saa5050.Cell{}
	if p.latch != 0 {
		cells[3] = p.teletext.Character(p.latch)
	}
	p.teletext.Characters(cells[4:], codes[:n-1])
	if p.latch = codes[n-1] | 0x80; !d.splitsRows() {
		for i := 3; i < len(cells); i++ {
			cells[i] = oneField(cells[i], p.raster)
		}
	}
	return cells
}

func (p *painter) drawCells(x int, cells []saa5050.Cell) {
	p.rows.part()
	upper, lower := p.rows.upper[x:], p.rows.lower[x:]
	for i := range cells {
		// The canvas is blank already.
		if c := &cells[i]; c.Upper|c.Lower|uint16(c.Back) != 0 {
			octets := &teletextOctets[c.Fore&7][c.Back&7]
			upper, lower := (*[16]byte)(upper[16*i:]), (*[16]byte)(lower[16*i:])
			octets[c.Upper>>6&63].put(upper[:])
			octets[c.Upper&63].put(upper[8:])
			octets[c.Lower>>6&63].put(lower[:])
			octets[c.Lower&63].put(lower[8:])
		}
	}
}
