package asm

// ca65PETSCII is what ca65 -t c64 makes of each byte of a string.
var ca65PETSCII = func() *encoding {
	e := recode([3]byte{'A', 'Z', 0xc1}, [3]byte{'a', 'z', 'A'}, [3]byte{0xc0, 0xdf, 0x60})
	for from, to := range map[byte]byte{
		'\b': 0x14, '\n': 0x0d, '\v': 0x11, '\f': 0x93, '\r': 0x0a, 0x11: 0x0b, 0x14: 0x08, 0x93: 0x0c,
		'\\': 0xbf, '_': 0xa4, '`': 0xad, '{': 0xb3, '|': 0xdd, '}': 0xab, '~': 0xb1, 0x7f: 0xdf,
	} {
		e[from] = to
	}
	return e
}()

// petsciiToScreen gives the screen code that shows each PETSCII code. Control
// codes show reversed.
var petsciiToScreen = recode(
	[3]byte{0x00, 0x1f, 0x80}, [3]byte{0x40, 0x5f, 0x00}, [3]byte{0x60, 0x7f, 0x40},
	[3]byte{0x80, 0x9f, 0xc0}, [3]byte{0xa0, 0xbf, 0x60}, [3]byte{0xc0, 0xff, 0x40},
)

// ca65ScreenCodes is scrcode. It takes strings, once they are translated, and
// numbers for PETSCII.
func ca65ScreenCodes(a *assembler) {
	a.each(func() {
		at := a.mark()
		codes := []value{a.expr()}
		if codes[0].kind == text {
			codes = a.elements(at, codes[0])
		}
		for _, code := range codes {
			a.emit(petsciiToScreen[byte(a.fit(at, code, 1))])
		}
	})
}
