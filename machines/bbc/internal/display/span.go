package display

import (
	"github.com/vblank-emu/vblank/video/crtc"
	"github.com/vblank-emu/vblank/video/saa5050"
)

// paintSpan draws some characters that have the same outputs from the 6845, ending
// no later than a cycle. It returns false if there is not a whole one to draw.
func (d *Display) paintSpan(end int64) bool {
	p, slow := d.painter, d.slowness()
	room := min(int(end-d.cycle), p.latest-p.age, longestLine) >> slow
	if room == 0 || !d.clocked(d.cycle+1) {
		return false
	}
	vsync := d.crtc.VSync()
	pins, n := d.crtc.Span(room)
	if d.crtc.VSync() != vsync {
		// The frame may end in this character's first cycle.
		d.cycle++
		d.load(pins)
		d.paint()
		return true
	}
	p.follow(pins.HSync)
	for ; n > 0 && !d.paintBulk(&pins, n); n-- {
		d.cycle++
		d.load(pins)
		if d.paint(); slow != 0 {
			d.cycle++
			d.paint()
		}
		pins.Address++
	}
	d.cycle += int64(n << slow)
	p.sweep(n << slow)
	return true
}

// paintBulk draws n whole characters if they are of a common kind, and leaves the
// pipeline as load and paint would.
func (d *Display) paintBulk(pins *crtc.Pins, n int) bool {
	p, u := d.painter, &d.ula
	if pins.Cursor || p.cursor != 0 || u.reshapes() {
		return false
	}
	characters := pins.Address&teletextAddressing != 0
	teletext := characters && u.teletext() && !u.fast()
	if !teletext && (characters || p.latch != 0 || p.cells != [3]saa5050.Cell{}) {
		return false
	}
	// A write may follow, and repaint the last character.
	p.display, p.raster = pins.Display, pins.Raster
	if d.loadShift(pins.Address+uint16(n-1), secondHalf); !u.fast() {
		p.shift[0], p.shift[1] = u.shifted(p.shift[0]), u.shifted(p.shift[1])
	}
	if n > 1 || d.cycle&1 != secondHalf {
		p.setInLine(pins.Display && characters)
	}
	switch {
	case teletext && !pins.Display:
		p.drawCells(p.x(), p.cells[1:][:min(n, 2)])
		clear(p.cells[copy(p.cells[:], p.cells[min(n, 3):]):])
		p.latch = d.fetch(pins.Address+uint16(n-1), 0, secondHalf) | 0x80
	case teletext:
		cells := d.decodeTeletext(pins.Address, n)
		p.drawCells(p.x(), cells[1:][:n])
		p.cells = [3]saa5050.Cell(cells[n:])
	case p.shown() && !u.teletext():
		d.drawBitmap(p.x(), pins.Address, n)
	}
	return true
}

// paintLine draws a whole line, ending no later than a cycle, if it is of a common kind:
// its picture is over before its sync, to which the monitor locks.
func (d *Display) paintLine(end int64) bool {
	if column, _, _ := d.crtc.Position(); column != 0 {
		return false
	}
	p, u, slow := d.painter, &d.ula, d.slowness()
	length, shown, sync, width := d.register(0)+1, d.register(1), d.register(2), d.register(3)&15
	skew, age := d.register(8)>>4&3, p.age+sync<<slow
	if d.cycle+int64(length<<slow) > end || !d.clocked(d.cycle+1) || length<<slow > longestLine ||
		shown+skew+len(p.cells) > sync || sync >= length || width == 0 || age < p.earliest || age >= p.latest ||
		p.inSync || p.inLine || p.cursor != 0 || p.cells != [3]saa5050.Cell{} || u.reshapes() {
		return false
	}
	before := d.crtc
	pins, ok := d.crtc.Line()
	last := pins.Address + uint16(length-1)
	characters := pins.Address&teletextAddressing != 0
	if !ok || (pins.Address^last)&^1023 != 0 && (characters || last&teletextAddressing != 0) ||
		characters && (!u.teletext() || u.fast()) || !characters && (u.teletext() || p.latch != 0) {
		d.crtc = before
		return false
	}
	p.display, p.raster = false, pins.Raster
	switch x, address := p.x()+8*skew<<slow, pins.Address+uint16(skew); {
	case !pins.Display || skew == 3 || shown == 0:
	case characters:
		if skew > 0 {
			p.latch = d.fetch(address-1, 0, secondHalf) | 0x80
		}
		p.drawCells(x+2*16, d.decodeTeletext(address, shown)[3:])
		p.teletext.EndLine()
	case pins.Raster&8 == 0:
		first := min(shown, int(-address&1023))
		d.drawBitmap(x, address, first)
		d.drawBitmap(x+8*first<<slow, address+uint16(first), shown-first)
	}
	if characters {
		p.latch = d.fetch(last, 0, secondHalf) | 0x80
	}
	p.nextLine((length - sync) << slow)
	p.halfSync = min(4*width<<slow, longestHalfSync)
	d.cycle += int64(length << slow)
	return true
}
