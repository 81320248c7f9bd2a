package c64

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/vblank-emu/vblank/internal/petscii"
)

// A console turns what programs print into plain text.
type console struct {
	text    []byte
	muted   bool // the system is talking, not the program
	midLine bool
	spaces  int      // held back, so that no line ends in them
	recent  [48]byte // the last codes, as they were printed
}

// indent starts a line of text where the cursor is, however it got there.
func (c *console) indent(column int) {
	if !c.midLine && !c.muted && c.spaces == 0 {
		c.spaces = column % 40
	}
}

func (c *console) print(char byte, lowerCase bool) {
	copy(c.recent[:], c.recent[1:])
	c.recent[len(c.recent)-1] = char
	switch {
	case c.muted:
	case char == petscii.Return, char == petscii.ShiftedReturn, char == petscii.Down:
		c.newLine()
	case char == petscii.Clear, char == petscii.Home:
		c.endLine()
	case char == petscii.Right: // as BASIC prints after a number
		c.spaces++
	case char == petscii.Delete && c.spaces > 0:
		c.spaces--
	case char == petscii.Delete && c.midLine:
		if r, size := utf8.DecodeLastRune(c.text); r != '\n' {
			c.text = c.text[:len(c.text)-size]
		}
	case !petscii.IsControl(char):
		c.put(petscii.Rune(char, lowerCase))
	}
}

func (c *console) put(r rune) {
	if r == ' ' {
		c.spaces++
		return
	}
	for ; c.spaces > 0; c.spaces-- {
		c.text = append(c.text, ' ')
	}
	c.text, c.midLine = utf8.AppendRune(c.text, r), true
}

func (c *console) newLine() { c.text, c.midLine, c.spaces = append(c.text, '\n'), false, 0 }

func (c *console) endLine() {
	if c.spaces = 0; c.midLine {
		c.newLine()
	}
}

func (c *console) mute() {
	c.endLine()
	c.muted = true
}

func (c *console) take() string {
	text := string(c.text)
	c.text = c.text[:0]
	return text
}

// The VIC-II registers that say what is displayed.
const (
	vicControl  = 0x11
	vicPointers = 0x18
)

// lowerCase reports whether the screen shows the ROM's second character set. A set in
// RAM is taken to follow the first.
func (m *Machine) lowerCase() bool {
	v := m.board.vic
	glyphs := v.Peek(vicPointers) & 0x0E
	return glyphs&0x02 != 0 && v.Memory.ROM[glyphs>>2]
}

// ScreenText implements [machines.TextScreen]. A bitmap or a blanked screen has no text.
func (m *Machine) ScreenText(context.Context) (string, error) {
	const (
		rows, columns    = 25, 40
		enabled          = 0x10
		bitmap, extended = 0x20, 0x40
	)
	v := m.board.vic
	control, lower := v.Peek(vicControl), m.lowerCase()
	if control&(enabled|bitmap) != enabled {
		return "", nil
	}
	base := int(v.Peek(vicPointers)&0xF0) << 6
	screen := v.Memory.Blocks[base>>12][base&0xFFF:]
	var out console
	for i, code := range screen[:rows*columns] {
		if control&extended != 0 {
			code &= 0x3F
		}
		out.put(petscii.ScreenRune(code, lower))
		if i%columns == columns-1 {
			out.newLine()
		}
	}
	return strings.TrimRight(out.take(), "\n"), nil
}
