package glyphs

import "testing"

func TestRead(t *testing.T) {
	shapes := map[rune]Shape{'L': {1, 1, 7}, 'T': {7, 2, 2}, '-': {0, 7}}
	font := Font{Width: 4, Height: 4}
	for _, r := range "LT-" {
		font.Glyphs = append(font.Glyphs, Glyph{r, shapes[r]})
	}
	p := make(Picture, 30)
	for y := range p {
		p[y] = make([]byte, 400)
	}
	write := func(left, top int, text string, paper, ink byte) {
		for i, r := range text {
			for n := range 16 {
				p[top+n/4][left+4*i+n%4] = [2]byte{paper, ink}[shapes[r][n/4]>>(n%4)&1]
			}
		}
	}
	if got := font.Read(p); got != "" {
		t.Errorf("read %q from nothing", got)
	}
	write(301, 3, "LT -L", 0, 1)
	write(305, 11, "TL", 3, 0)
	write(310, 20, "-", 0, 1) // off the grid
	if got, want := font.Read(p), "LT -L\n\n TL"; got != want {
		t.Errorf("read %q, want %q", got, want)
	}
}
