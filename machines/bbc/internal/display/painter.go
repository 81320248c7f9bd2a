package display

import (
	"github.com/vblank-emu/vblank/video/crtc"
	"github.com/vblank-emu/vblank/video/saa5050"
)

// A painter has all that is needed only for pictures.
type painter struct {
	canvas, finished *canvas
	rows             *rows // of canvas, under the beam
	beam
	pipeline

	// octets has what a cycle shows of each value of the shift register. Some
	// programs write the palette many times a line, so entries are blank until needed.
	octets [256]octet
	// cellRoom is for a run of teletext, after the three cells that were on their way.
	cellRoom [3 + longestLine/2]saa5050.Cell
}

// pipeline is what is on its way from RAM to the monitor.
type pipeline struct {
	// One field gives the whole picture, so in the mode where each has every other
	// raster there is a shift register for both. Otherwise the two are the same.
	shift    [2]byte
	display  bool // the 6845's pin
	raster   byte
	cursor   byte // the 6845's pin for the last four characters
	reshaper [2]reshaper

	teletext saa5050.Chip
	latch    byte // the teletext chip's next code, with bit 7 set, or zero for none
	inLine   bool // its LOSE
	// cells[0] is showing. A code shows three microseconds after it is fetched.
	cells [3]saa5050.Cell
}

// mostRecolorings is how often a 6502 can write a NuLA's colour in a picture.
const mostRecolorings = pictureLines * longestLine / 6

// startPainting begins a picture if one is wanted and the frame has just begun, and
// otherwise abandons any that is under way.
func (d *Display) startPainting() {
	if d.painting = d.drawing && d.cycle == d.frameStart; !d.painting {
		return
	}
	if d.painter == nil {
		d.painter = &painter{canvas: d.newCanvas(), finished: d.newCanvas()}
	}
	p := d.painter
	p.beam, p.pipeline = startOfFrame(), pipeline{}
	clear(p.octets[:])
	p.teletext.StartField(int(d.vsyncs))
	p.canvas.colors, p.canvas.recolored = d.ula.colors, p.canvas.recolored[:0]
	p.rows = p.canvas.startLine(-1)
}

func (d *Display) newCanvas() *canvas {
	c := &canvas{number: -1}
	if d.nula {
		c.recolored = make([]recoloring, 0, mostRecolorings)
	}
	return c
}

func (p *painter) finish(number int64) {
	for y := p.line + 1 - pictureTop; y < pictureLines; y++ {
		p.canvas.startLine(y)
	}
	p.canvas.number = number
	p.canvas, p.finished = p.finished, p.canvas
}

// splitsRows reports the 6845's "interlace sync and video" mode.
func (s *State) splitsRows() bool { return s.crtc.Register(8)&3 == 3 }

// load takes a character from the 6845, in the cycle in which it is clocked.
func (d *Display) load(pins crtc.Pins) {
	p := d.painter
	p.follow(pins.HSync)
	if p.cursor = p.cursor << 1 & 15; pins.Cursor {
		p.cursor |= 1
	}
	p.display, p.raster = pins.Display, pins.Raster
	b := d.loadShift(pins.Address, d.cycle)
	if d.ula.reshapes() {
		p.reshaper[0].load(p.shift[0], p.shown())
		p.reshaper[1].load(p.shift[1], p.shown())
	}
	if d.cycle&1 == secondHalf {
		d.clockTeletext(pins, b)
	}
}

// loadShift fetches a character's byte into the ULA, and returns it.
func (d *Display) loadShift(address uint16, cycle int64) byte {
	p := d.painter
	b := d.fetch(address, p.raster, cycle)
	p.shift[0], p.shift[1] = b, b
	if d.splitsRows() {
		p.shift[^p.raster&1] = d.fetch(address, p.raster^1, cycle)
	}
	return b
}

// clockTeletext runs the teletext chip for a microsecond. It runs whatever the ULA
// shows. Its bytes and its LOSE come through the latch IC15, which is held clear
// without teletext addressing, so it does not count a split screen's bitmap lines
// (beebjit's mode1+7 disc). It takes a byte a microsecond after LOSE, which is why
// MODE 7 has the 6845 delay the display.
func (d *Display) clockTeletext(pins crtc.Pins, b byte) {
	p := d.painter
	var cell saa5050.Cell
	if pins.Display && p.latch != 0 {
		cell = p.teletext.Character(p.latch)
		if !d.splitsRows() {
			cell = oneField(cell, pins.Raster)
		}
	}
	p.cells = [3]saa5050.Cell{p.cells[1], p.cells[2], cell}
	fed := pins.Address&teletextAddressing != 0
	p.setInLine(pins.Display && fed)
	if p.latch = 0; fed {
		p.latch = b | 0x80
	}
}

// oneField returns a cell with the same dots in both rows. RA0 is the chip's rounding
// input.
func oneField(cell saa5050.Cell, raster byte) saa5050.Cell {
	if raster&1 == 0 {
		cell.Lower = cell.Upper
	}
	cell.Upper = cell.Lower
	return cell
}

func (p *painter) setInLine(on bool) {
	if p.inLine && !on {
		p.teletext.EndLine()
	}
	p.inLine = on
}

// shown is the ULA's DISEN. RA3 makes the gaps between the rows of MODE 3 and MODE 6.
func (p *pipeline) shown() bool { return p.display && p.raster&8 == 0 }

// paint draws the current cycle.
func (d *Display) paint() {
	p, u := d.painter, &d.ula
	if !d.clocked(d.cycle) {
		p.shift = [2]byte{u.shifted(p.shift[0]), u.shifted(p.shift[1])}
	}
	p.rows.put(p.x(), d.output(0), d.output(1))
	p.sweep(1)
}

// repaint draws the last cycle again after a write. A byte's pixels leave the ULA in
// the cycle after its fetch, so a write in that fetch's cycle is in time for them:
// hence the stray byte that starts each line of beebjit's rvi-working disc.
func (d *Display) repaint() {
	if p := d.painter; !d.ula.reshapes() {
		p.rows.put(p.x()-8, d.output(0), d.output(1))
	}
}

// output returns the current cycle's pixels for the upper row or the lower.
func (d *Display) output(row int) (out octet) {
	p, u := d.painter, &d.ula
	half := int(d.cycle&1 ^ secondHalf)
	if p.shown() && !u.teletext() {
		out = p.lookUp(u, p.shift[row])
	}
	if u.reshapes() {
		out = p.reshaper[row].pixels(u, out, half)
	}
	if u.teletext() {
		cell := &p.cells[0]
		dots := [2]uint16{cell.Upper, cell.Lower}[row]
		out = teletextOctets[cell.Fore&7][cell.Back&7][dots>>(6-6*half)&63]
	}
	if u.showsCursor(p.cursor) {
		out = out.inverted()
	}
	return out
}

func (p *painter) lookUp(u *ula, shift byte) octet {
	if p.octets[shift] == blank {
		p.octets[shift] = u.pixels(shift)
	}
	return p.octets[shift]
}

// teletextOctets spreads six dots over eight pixels, for each foreground and
// background. A pixel that lies across two dots mixes their colours.
var teletextOctets = func() (all [8][8][64]octet) {
	major, minor := [8]int{5, 4, 4, 3, 2, 1, 1, 0}, [8]int{5, 5, 3, 3, 2, 2, 0, 0}
	for i := range 8 * 8 * 64 {
		fore, back, dots := i>>9, i>>6&7, i&63
		pair := [2]int{back, fore}
		for x := range 8 {
			all[fore][back][dots] |= octet(pair[dots>>major[x]&1]<<3|pair[dots>>minor[x]&1]) << (8 * x)
		}
	}
	return all
}()
