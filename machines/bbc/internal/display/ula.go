package display

import "github.com/vblank-emu/vblank/internal/state"

// The bits of the ULA's control register.
const (
	flashBit    = 0x01
	teletextBit = 0x02
	fastBit     = 0x10
)

// ula has the registers of the video ULA, and those that a VideoNuLA adds.
type ula struct {
	control byte
	palette [16]byte
	nula
}

func (u *ula) reset() { *u = ula{nula: nulaDefaults} }

// fast reports whether the 6845's clock is 2 MHz rather than 1.
func (u *ula) fast() bool     { return u.control&fastBit != 0 }
func (u *ula) teletext() bool { return u.control&teletextBit != 0 }

// rate returns log2 of the pixels in a cycle.
func (u *ula) rate() byte { return u.control >> 2 & 3 }

// pixelsPerByte is 8, 4 or 2 in the operating system's modes, and can be 16 or 1.
func (u *ula) pixelsPerByte() int {
	if u.fast() {
		return 1 << u.rate()
	}
	return 2 << u.rate()
}

// WriteULA writes the video ULA. a is bits 0 and 1 of the address.
func (d *Display) WriteULA(a, v byte) {
	d.noteSplit()
	u := &d.ula
	if !d.nula || u.disabled {
		a &= 1
	}
	colors, reshaped := u.colors, u.reshapes()
	switch a & 3 {
	case 0:
		u.control = v
	case 1:
		u.palette[v>>4] = v & 15
	case 2:
		u.command(v>>4, v&15)
	case 3:
		u.writeColor(v)
	}
	if d.painting {
		clear(d.painter.octets[:])
		if a&2 != 0 {
			d.painter.recolor(&colors, &u.colors)
		}
		if !reshaped {
			d.repaint()
		}
	}
}

// physical returns the colour, from 0 to 15, that a palette entry shows now.
func (u *ula) physical(entry byte) byte {
	c := entry
	if !u.direct() {
		c = u.palette[entry&15] ^ 7
	}
	if u.control&flashBit != 0 && c >= 8 && u.flashes<<(c&7)&0x80 != 0 {
		c ^= 7
	}
	return c
}

// entry returns the palette entry that the shift register selects: bits 7, 5, 3 and
// 1 in every mode. Only a NuLA that bypasses the palette looks at fewer.
func (u *ula) entry(shift byte) byte {
	if u.logical {
		switch u.pixelsPerByte() {
		case 4:
			return shift>>6&2 | shift>>3&1
		case 8, 16:
			return shift >> 7
		}
	}
	return shift>>4&8 | shift>>3&4 | shift>>2&2 | shift>>1&1
}

// pixels returns what a cycle shows of the shift register.
func (u *ula) pixels(shift byte) (out octet) {
	width := 64 >> u.rate()
	for at := 0; at < 64; at += width {
		out |= solid(bitmapInk+u.physical(u.entry(shift))) >> (64 - width) << at
		shift = shift<<1 | 1
	}
	return out
}

// shifted returns the shift register a cycle later. Ones come in behind the byte.
func (u *ula) shifted(shift byte) byte { return ^(^shift << (1 << u.rate())) }

// showsCursor takes the 6845's cursor output for the last four characters, the
// latest in bit 0. Control bits 7 and 6 show a character each, and bit 5 two more.
func (u *ula) showsCursor(history byte) bool {
	return history&(u.control>>7|u.control>>5&2|u.control>>5&1*12) != 0
}

func (u *ula) fields(c *state.Codec) {
	state.Int(c, &u.control, &u.flashes, &u.scroll, &u.blanking, &u.attributes, &u.firstWrite)
	c.Bytes(u.palette[:])
	state.Ints(c, u.colors[:])
	c.Bool(&u.logical, &u.textAttributes, &u.disabled, &u.halfWritten)
	for _, entry := range u.palette {
		c.Check(entry < 16, "the palette")
	}
	c.Check(u.scroll < 8 && u.attributes <= thomsonAttributes, "the VideoNuLA's mode")
}
