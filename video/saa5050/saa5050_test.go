package saa5050

import (
	"math/rand/v2"
	"testing"
)

// summary gives a letter for each cell: its foreground if it has dots, in capitals if
// they are separated blocks, or else its background's number.
func summary(c *Chip, codes string) (s string) {
	for _, code := range []byte(codes) {
		switch cell := c.Character(code); cell.Upper {
		case 0:
			s += string('0' + rune(cell.Back))
		case 0x3CF:
			s += string("KRGYBMCW"[cell.Fore])
		default:
			s += string("krgybmcw"[cell.Fore])
		}
	}
	return s
}

// The cases follow pages T1, T2 and T4 of jsbeeb's tests/hardware/teletext, whose
// results were photographed on a Master.
func TestControlCodes(t *testing.T) {
	for _, c := range []struct{ name, codes, want string }{
		{"release keeps the mosaic", "\x17\x7F\x1E\x1F\x1E\x1E", "0wwwww"},
		{"release acts after", "\x17\x7F\x1E\x1F\x09", "0www0"},
		{"colour acts after", "\x17\x7F\x1E\x13\x1E", "0wwwy"},
		{"a held mosaic keeps its style", "\x17\x7F\x1E\x1A\x1E\x7F\x19", "0wwwwWW"},
		{"a code before the hold forgets", "\x17\x7F\x13\x1E\x1E", "0w000"},
		{"text colour forgets", "\x17\x7F\x1E\x07\x17\x1E", "0www00"},
		{"a capital does not", "\x17\x7FA\x1E", "0www"},
		{"a space is held", "\x17\x7F \x1E", "0w00"},
		{"the same height keeps", "\x17\x7F\x1E\x0C\x1E", "0wwww"},
		{"another height forgets", "\x17\x7F\x1E\x0D\x1E", "0ww00"},
		{"flash acts after, steady at", "\x17\x7F\x1E\x08\x1E\x09", "0www0w"},
		{"conceal acts at, until a colour", "\x17\x7F\x1E\x18\x7F\x12\x7F", "0ww000g"},
		{"backgrounds act at", "\x03\x1D \x1C ", "03300"},
		{"there is no black", "\x00A\x17\x10\x7F", "0w00w"},
		{"bit 7 is ignored", "\x81\xC1", "0r"},
	} {
		var chip Chip
		chip.StartField(0)
		chip.EndLine()
		if got := summary(&chip, c.codes); got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestFlashIsOffFor16FieldsIn64(t *testing.T) {
	off := 0
	for field := range 128 {
		var c Chip
		if c.StartField(field); summary(&c, "\x17\x08\x7F") == "000" {
			off++
		}
	}
	if off != 32 {
		t.Errorf("off for %d fields of 128", off)
	}
}

func TestDoubleHeightRowsPairUp(t *testing.T) {
	var c Chip
	for line := range 4 * rowLines {
		normal := c.Character('g')
		c.Character(doubleHeight)
		half := line % (2 * rowLines)
		if got, want := c.Character('g'), shapes[half/2]['g'][half%2]; got.Upper != want || got.Lower != want {
			t.Errorf("line %d: %+v, want dots %#x", line, got, want)
		}
		if half >= rowLines && normal.Upper != 0 {
			t.Errorf("line %d: normal height shows in a lower row", line)
		}
		c.EndLine()
	}
}

func TestCharactersEqualsCharacter(t *testing.T) {
	var one, many Chip
	random := rand.New(rand.NewPCG(1, 2))
	for line := range 500 {
		codes, cells := make([]byte, random.IntN(40)), make([]Cell, 40)
		for i := range codes {
			codes[i] = byte(random.Uint32())
		}
		many.Characters(cells, codes)
		for i, code := range codes {
			if want := one.Character(code); cells[i] != want {
				t.Fatalf("line %d, cell %d: %+v, want %+v", line, i, cells[i], want)
			}
		}
		one.EndLine()
		many.EndLine()
	}
}

func TestRounding(t *testing.T) {
	for _, c := range []struct{ row, neighbor, want uint16 }{
		{0b00100, 0b01000, 0b00_01_11_00_00},
		{0b00100, 0b00010, 0b00_00_11_10_00},
		{0b00100, 0b01010, 0b00_01_11_10_00},
		{0b00100, 0b01110, 0b00_00_11_00_00},
	} {
		if got := rounded(c.row, c.neighbor); got != c.want {
			t.Errorf("%05b beside %05b: %010b, want %010b", c.row, c.neighbor, got, c.want)
		}
	}
}

func TestEveryLetterIsDistinct(t *testing.T) {
	seen := map[[rowLines][2]uint16]rune{}
	for i, r := range repertoire {
		var dots [rowLines][2]uint16
		for y := range dots {
			dots[y] = shapes[y][' '+i]
		}
		if other, ok := seen[dots]; ok {
			t.Errorf("%c looks like %c", r, other)
		}
		seen[dots] = r
	}
	if len(seen) != 96 {
		t.Errorf("%d letters", len(seen))
	}
}

func TestText(t *testing.T) {
	var c Chip
	var got []rune
	for _, code := range []byte("#_a\\\x11aB\x01~") {
		got = append(got, c.Text(code))
	}
	if want := "£#a½  B ÷"; string(got) != want {
		t.Errorf("read %q, want %q", string(got), want)
	}
}
