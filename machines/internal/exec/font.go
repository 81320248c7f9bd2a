package exec

import "github.com/vblank-emu/vblank/machines/internal/glyphs"

// GfxBase and TextFont.
const (
	gbDefaultFont = 154

	tfYSize    = 20
	tfXSize    = 24
	tfLoChar   = 32
	tfHiChar   = 33
	tfCharData = 34
	tfModulo   = 38
	tfCharLoc  = 40
	tfCharKern = 48
)

// DefaultFont returns the font that consoles use, unless there is none or it is too large.
func (s System) DefaultFont() (glyphs.Font, bool) {
	graphics := s.Library("graphics.library")
	at := s.Long(graphics + gbDefaultFont)
	font := glyphs.Font{Width: int(s.Word(at + tfXSize)), Height: int(s.Word(at + tfYSize))}
	if graphics == 0 || !s.sound(at) || min(font.Width, font.Height) < 4 || max(font.Width, font.Height) > glyphs.MaxSize {
		return font, false
	}
	data, modulo, kerning := s.Long(at+tfCharData), uint32(s.Word(at+tfModulo)), s.Long(at+tfCharKern)
	first, last := uint32(s.Byte(at+tfLoChar)), uint32(s.Byte(at+tfHiChar))
	for c := max(first, '!'); c <= last; c++ {
		if 0x7F <= c && c <= 0xA0 {
			continue
		}
		// All glyphs lie side by side in one bitmap.
		place := s.Long(s.Long(at+tfCharLoc) + 4*(c-first))
		from, width, left := place>>16, min(place&0xFFFF, glyphs.MaxSize), 0
		if kerning != 0 {
			left = int(int16(s.Word(kerning + 2*(c-first))))
		}
		g := glyphs.Glyph{Rune: rune(c)}
		for y := range uint32(font.Height) {
			for i := range width {
				if x := left + int(i); 0 <= x && x < font.Width && s.Byte(data+y*modulo+(from+i)/8)<<((from+i)%8) >= 0x80 {
					g.Shape[y] |= 1 << x
				}
			}
		}
		font.Glyphs = append(font.Glyphs, g)
	}
	return font, true
}
