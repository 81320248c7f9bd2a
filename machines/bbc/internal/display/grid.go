package display

import (
	"image"
	"image/color"

	"github.com/vblank-emu/vblank/video/saa5050"
)

// A Grid is the screen that the registers describe now, in the 6845's characters. It
// leaves out the cursor, and a NuLA's attributes and scrolling.
type Grid struct {
	Columns, Rows int
	Cell          image.Point
	Aspect        float64 // a pixel's width over its height

	display  *Display
	ulas     []ula          // for each row
	teletext []saa5050.Cell // for each line of each character, in the rows that have any
}

const teletextDots, teletextLines = 12, 10

// Grid is good until the display or its RAM next changes.
func (d *Display) Grid() *Grid {
	g := &Grid{Columns: d.register(1), Rows: d.register(6), Cell: image.Pt(1, d.rowLines()), display: d}
	g.teletext = make([]saa5050.Cell, g.Columns*g.Rows*teletextLines)
	var chip saa5050.Chip
	chip.StartField(int(d.vsyncs))
	for row := range g.Rows {
		u := d.ulaFor(row)
		if g.ulas = append(g.ulas, u); !u.teletext() {
			g.Cell.X = max(g.Cell.X, u.pixelsPerByte())
			continue
		}
		g.Cell = image.Pt(teletextDots, 2*teletextLines)
		for line := range teletextLines {
			for n := row * g.Columns; n < (row+1)*g.Columns; n++ {
				g.teletext[n*teletextLines+line] = chip.Character(g.byteAt(n, 0))
			}
			chip.EndLine()
		}
	}
	width := 8 // in lines' heights
	if d.ula.fast() {
		width = 4
	}
	g.Aspect = float64(width*g.Cell.Y) / float64(g.Cell.X*d.rowLines())
	return g
}

func (g *Grid) address(n, line int) uint16 {
	return g.display.translate((g.display.registerPair(12)+uint16(n))&0x3FFF, byte(line))
}

func (g *Grid) byteAt(n, line int) byte { return g.display.RAM[g.address(n, line)&0x7FFF] }

// Address returns where the first byte of the nth character is.
func (g *Grid) Address(n int) uint32 { return uint32(g.address(n, 0)) }

// Pixel returns the colour of a place in the nth character.
func (g *Grid) Pixel(n, x, y int) color.RGBA {
	u, rgb := &g.ulas[n/g.Columns], uint16(0)
	if u.teletext() {
		y = y * 2 * teletextLines / g.Cell.Y
		cell := g.teletext[n*teletextLines+y/2]
		dot := [2]uint16{cell.Upper, cell.Lower}[y&1] >> (teletextDots - 1 - x*teletextDots/g.Cell.X) & 1
		rgb = u.colors[[2]byte{cell.Back, cell.Fore}[dot]&7]
	} else if line := y * g.display.rowLines() / g.Cell.Y; line&8 == 0 {
		rgb = u.colors[u.physical(u.entry(^(^g.byteAt(n, line) << (x * u.pixelsPerByte() / g.Cell.X))))]
	}
	return color.RGBA{uint8(rgb>>8&15) * 17, uint8(rgb>>4&15) * 17, uint8(rgb&15) * 17, 0xFF}
}
