// Package glyphs finds text in a picture, given the fixed-width font that it is in.
//
// A glyph must match to the pixel, in any two colours and at any place. Punctuation
// matches parts of many other things, so it counts only on the grid of some letter or digit.
package glyphs

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// MaxSize is the greatest width and height of a font.
const MaxSize = 16

// A Shape has a row of pixels in each word, the leftmost in bit 0.
type Shape [MaxSize]uint16

// A Glyph is how a character looks.
type Glyph struct {
	Rune  rune
	Shape Shape
}

// A Font is a set of glyphs. Of those that look alike, the first is read.
type Font struct {
	Width, Height int
	Glyphs        []Glyph
}

// A Picture is rows of pixels, of which only equality matters.
type Picture [][]byte

type match struct {
	x, y int
	r    rune
}

// Read returns the text in a picture, a row to a line.
func (f Font) Read(p Picture) string { return f.layOut(f.choose(f.matches(p))) }

func (f Font) matches(p Picture) (found []match) {
	// Shapes are compared with their top left pixel clear, so that colours do not matter.
	runes := map[Shape]rune{}
	for _, g := range slices.Backward(f.Glyphs) {
		if g.Shape[0]&1 != 0 {
			for y := range f.Height {
				g.Shape[y] ^= 1<<f.Width - 1
			}
		}
		runes[g.Shape] = g.Rune
	}
	runs := runLengths(p)
	for y := 0; y+f.Height <= len(p); y++ {
		rows := p[y : y+f.Height]
		width := len(slices.MinFunc(rows, func(a, b []byte) int { return len(a) - len(b) }))
		for x := 0; x+f.Width <= width; x++ {
			blank := width
			for i := 0; i < f.Height && blank >= f.Width; i++ {
				if blank = min(blank, int(runs[y+i][x])); rows[i][x] != rows[0][x] {
					blank = 0
				}
			}
			if blank >= f.Width {
				x += blank - f.Width
			} else if shape, ok := f.shapeAt(rows, x); ok && runes[shape] != 0 {
				found = append(found, match{x, y, runes[shape]})
			}
		}
	}
	return found
}

// runLengths says how far each pixel's colour goes on to the right, up to 255.
func runLengths(p Picture) Picture {
	runs := make(Picture, len(p))
	for y, row := range p {
		run := make([]byte, len(row))
		for x := len(row) - 1; x >= 0; x-- {
			if run[x] = 1; x+1 < len(row) && row[x] == row[x+1] {
				run[x] += min(run[x+1], 254)
			}
		}
		runs[y] = run
	}
	return runs
}

// shapeAt returns the shape in a cell, if that has just two colours.
func (f Font) shapeAt(rows Picture, left int) (shape Shape, ok bool) {
	paper := rows[0][left]
	ink := paper
	for y, row := range rows {
		for x, c := range row[left : left+f.Width] {
			if c == paper {
				continue
			}
			if ink != paper && c != ink {
				return shape, false
			}
			ink = c
			shape[y] |= 1 << x
		}
	}
	return shape, ink != paper
}

// choose keeps the matches that are text: those on the fullest grids that do not overlap.
func (f Font) choose(found []match) (chosen []match) {
	type point struct{ x, y int }
	grid := func(m match) point { return point{m.x % f.Width, m.y % f.Height} }
	letters := map[point]int{}
	for _, m := range found {
		if m.r < unicode.MaxASCII && (unicode.IsLetter(m.r) || unicode.IsDigit(m.r)) {
			letters[grid(m)]++
		}
	}
	slices.SortStableFunc(found, func(a, b match) int { return letters[grid(b)] - letters[grid(a)] })
	found = slices.DeleteFunc(found, func(m match) bool { return letters[grid(m)] == 0 })
	taken := map[point]match{} // by the cell that each begins in
	for _, m := range found {
		cell, free := point{m.x / f.Width, m.y / f.Height}, true
		for i := range 9 {
			other, ok := taken[point{cell.x + i%3 - 1, cell.y + i/3 - 1}]
			free = free && !(ok && max(m.x-other.x, other.x-m.x) < f.Width && max(m.y-other.y, other.y-m.y) < f.Height)
		}
		if free {
			taken[cell], chosen = m, append(chosen, m)
		}
	}
	return chosen
}

func (f Font) layOut(found []match) string {
	if len(found) == 0 {
		return ""
	}
	slices.SortFunc(found, func(a, b match) int { return cmp.Or(a.y-b.y, a.x-b.x) })
	left := slices.MinFunc(found, func(a, b match) int { return a.x - b.x }).x
	var text strings.Builder
	y, column := found[0].y, 0
	for _, m := range found {
		if m.y != y {
			text.WriteString(strings.Repeat("\n", max(1, (m.y-y)/f.Height)))
			y, column = m.y, 0
		}
		for ; column < (m.x-left)/f.Width; column++ {
			text.WriteByte(' ')
		}
		text.WriteRune(m.r)
		column++
	}
	return text.String()
}
