package bbcbasic

import "testing"

func FuzzTokenise(f *testing.F) {
	f.Add(everyKind, false)
	f.Add("10 P.\"{$81}A\":G.20:REM x\n20 IF A THEN 10 ELSE *CAT\n30 DATA 1,TO", true)
	f.Add("DEF PROCa\n[OPT 2:.l LDA #&FF:]\nENDPROC", false)
	f.Fuzz(func(t *testing.T, listing string, master bool) {
		version := map[bool]Version{false: Basic2, true: Basic4}[master]
		program, _, mistakes := Tokenise(listing, version)
		if len(mistakes) > 0 {
			return
		}
		lines, size, err := Split(program)
		if err != nil || size != len(program) {
			t.Fatalf("%q has %d bytes of program: %v", program, size, err)
		}
		roundTrip(t, lines, version)
	})
}

// FuzzMemory takes its bytes for a program, and repeats them to fill the memory.
func FuzzMemory(f *testing.F) {
	program, _, _ := Tokenise(everyKind, Basic2)
	f.Add(program)
	f.Add([]byte("\x00\x00x\x00\x81\x40\x00\x00\x00$(\x00\x03\x02\x00%\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		Is(data)
		lines, size, _ := Split(data)
		if Tokenise(List(lines, Basic4), Basic4); size > len(data) {
			t.Errorf("a program of %d bytes came of %d", size, len(data))
		}
		if len(data) == 0 {
			return
		}
		m := Memory(func(address uint16) byte { return data[int(address)%len(data)] })
		m.Lines()
		m.Line()
		m.Entering()
		m.Message(0x100)
		m.Variables(8)
		m.Number("x(1)")
	})
}
