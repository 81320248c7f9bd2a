package saa5050

import (
	_ "embed"
	"strings"
)

// A shape is a letter's code, or 128 plus a mosaic's six blocks, plus 64 if they
// are separated. Those below a space are blank.
type shape byte

func mosaic(code byte, separated bool) shape {
	s := shape(0x80 | code&0x1F | code>>1&0x20)
	if separated {
		s |= 0x40
	}
	return s
}

// repertoire has the characters from code 32 up.
var repertoire = []rune(` !"£$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ←½→↑#―abcdefghijklmnopqrstuvwxyz¼‖¾÷■`)

// glyphs draws the repertoire, in bands of sixteen letters and nine lines.
//
//go:embed glyphs.txt
var glyphs string

// A dotTable has one line of every shape, upper and lower as in a Cell.
type dotTable [256][2]uint16

var (
	shapes     = makeShapes()
	tallShapes = stretch(&shapes)
	noShapes   dotTable
)

// stretch gives each half of a line a whole one.
func stretch(shapes *[rowLines]dotTable) (tall [2 * rowLines]dotTable) {
	for y := range tall {
		for s, dots := range &shapes[y/2] {
			tall[y][s] = [2]uint16{dots[y&1], dots[y&1]}
		}
	}
	return tall
}

func makeShapes() (all [rowLines]dotTable) {
	const perBand, height = 16, rowLines - 1
	art := strings.Fields(glyphs)
	for i := range repertoire {
		// A cell's first line and first column are blank.
		var rows [rowLines + 2]uint16
		for y := range height {
			for _, dot := range art[(i/perBand*height+y)*perBand+i%perBand] {
				if rows[y+2] <<= 1; dot == '#' {
					rows[y+2] |= 1
				}
			}
		}
		for y := range rowLines {
			all[y][' '+i] = [2]uint16{rounded(rows[y+1], rows[y]), rounded(rows[y+1], rows[y+2])}
		}
	}
	for blocks := range 128 {
		for y := range rowLines {
			dots := mosaicLine(blocks, y)
			all[y][0x80+blocks] = [2]uint16{dots, dots}
		}
	}
	return all
}

// rounded doubles a row's six dots, and adds half a dot wherever one of them meets
// a dot of the neighbouring row only at a corner.
func rounded(row, neighbor uint16) (dots uint16) {
	for x := range 6 {
		dots |= row >> x & 1 * 3 << (2 * x)
		switch here, there := row>>x&3, neighbor>>x&3; {
		case here == 1 && there == 2:
			dots |= 4 << (2 * x)
		case here == 2 && there == 1:
			dots |= 2 << (2 * x)
		}
	}
	return dots
}

// mosaicLine draws a line of blocks that are three, four and three lines high.
// Separated ones lose their left column and their last line.
func mosaicLine(blocks, y int) uint16 {
	pair := blocks >> [rowLines]int{0, 0, 0, 2, 2, 2, 2, 4, 4, 4}[y]
	dots := uint16(pair&1*0xFC0 | pair>>1&1*0x03F)
	switch {
	case blocks&0x40 == 0:
		return dots
	case y == 2 || y == 6 || y == 9:
		return 0
	}
	return dots & 0x3CF
}
