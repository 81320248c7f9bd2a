package atombasic

import (
	"bytes"
	"testing"
)

// FuzzText takes its bytes for a listing, for a stored program, and for all of memory.
func FuzzText(f *testing.F) {
	f.Add([]byte("20 END\n10aPRINT \"{$80}\"';G.a"))
	f.Add([]byte("\uFEFF```\r\n>  aP.“A”\t \r\nGOTO a\r\n```\r"))
	f.Add([]byte("\r\x00\x0aaDIM AA(3)\r\x01\x00 END\r\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		const room = 1 << 15
		if lines, _, mistakes := Read(string(data), room); len(mistakes) == 0 && len(lines) > 0 {
			if again, _, mistakes := Read(List(lines), room); !bytes.Equal(Join(again), Join(lines)) {
				t.Errorf("%q is listed as %q, which gives %q %v", Join(lines), List(lines), Join(again), mistakes)
			}
		}
		Resembles(data)
		lines, size, _ := Split(data)
		if List(lines); size > len(data) {
			t.Errorf("a program of %d bytes came of %d", size, len(data))
		}
		m := new(Memory)
		copy(m[:], bytes.Repeat(data, len(m)/(len(data)+1)+1))
		m.Place()
		m.Variables(true)
		m.Arrays(true, 4)
		m.Number("%ZZ(9)")
	})
}
