package cbmbasic

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

const room = 38911

func TestForms(t *testing.T) {
	for listing, want := range map[string]string{
		`10 PRINT "Hello, World"`:                   "\x99 \"HELLO, WORLD\"",
		`10 print "Hi"`:                             "\x99 \"\xc8I\"",
		`10 For i=1 To 2:Print "Hi"`:                "\x81 I\xb21 \xa4 2:\x99 \"HI\"",
		`10 PRINT CHR$(14)"Hi""OK{clr}"`:            "\x99 \xc7(14)\"\xc8I\"\"OK\x93\"",
		`10 pO1,2:gO5:goS7:?:sY=1:fOr=1`:            "\x971,2:\x895:\x8d7:\x99:SY\xb21:\x81R\xb21",
		`10 DATA ?,TO,":":REM ?TO`:                  "\x83 ?,TO,\":\":\x8f ?TO",
		`10 ?"{3 down}{RVS ON}{$93}{5}{left*2}`:     "\x99\"\x11\x11\x11\x12\x93\x05\x9d\x9d",
		`10 ?"{CBM--}{SHIFT-@}{2 SPACES}{up,f1}`:    "\x99\"\xdc\xba  \x91\x85",
		`10 ?π↑2^~“£\_|♥←”`:                         "\x99\xff\xae2\xae\xff\"\\\\_\xdd\xd3_\"",
		"\ufeff```basic\r\n\r\n\t10  END \r\n```":   "\x80",
		"20 STOP\n10 STOP\n;note\n10 END\n20\n\x1a": "\x80",
		"10 REM" + strings.Repeat("X", 249):         "\x8f" + strings.Repeat("X", 249),
	} {
		lines, _, mistakes := Tokenise(listing, room)
		if len(lines) != 1 || lines[0].Number != 10 || string(lines[0].Text) != want {
			t.Errorf("%q gives %x %v, want %x", listing, lines, mistakes, want)
		}
	}
}

func TestEveryMistakeHasItsPlace(t *testing.T) {
	listing := "  PRINT\n64000 END\n10 ?\"é{nope}\"♥\n20 ?\"{0}{clr\n30 REM" + strings.Repeat("X", 250)
	_, _, mistakes := Tokenise(listing, room)
	var got [][2]int
	for _, m := range mistakes {
		got = append(got, [2]int{m.Line, m.Column})
	}
	if diff := cmp.Diff([][2]int{{1, 3}, {2, 1}, {3, 6}, {3, 7}, {3, 14}, {4, 6}, {4, 9}, {5, 256}}, got); diff != "" {
		t.Error(diff, mistakes)
	}
	if _, _, m := Tokenise("3 END\n1 END\n2 END", 13); len(m) != 1 || m[0].Line != 3 {
		t.Errorf("with room for one line: %v", m)
	}
}

func TestAnyLineSurvivesListing(t *testing.T) {
	flag.Set("rapid.seed", "1")
	piece := rapid.OneOf(
		rapid.SliceOfN(rapid.ByteRange(1, 255), 1, 4),
		rapid.Map(rapid.SampledFrom(append(keywords[:], `"`, " ", ":", "\x83", "\x8f", "\xc1")), func(s string) []byte { return []byte(s) }),
	)
	rapid.Check(t, func(t *rapid.T) {
		lines := make([]Line, rapid.IntRange(1, 9).Draw(t, "lines"))
		for i := range lines {
			lines[i].Number = i
			for _, p := range rapid.SliceOfN(piece, 1, 30).Draw(t, "text") {
				lines[i].Text = append(lines[i].Text, p...)
			}
		}
		if again, _, mistakes := Tokenise(List(lines), room); !cmp.Equal(lines, again) {
			t.Fatalf("%s gives %x %v", List(lines), again, mistakes)
		}
	})
}

func FuzzTokenise(f *testing.F) {
	f.Add("10 pO1,2:?\"{2 down}Hi\":rem X\n5 data a,\"B\"")
	f.Add("1 PRINT CHR$(14)\"Hi\";π")
	f.Fuzz(func(t *testing.T, listing string) {
		lines, _, _ := Tokenise(listing, room)
		if again, _, mistakes := Tokenise(List(lines), room); !cmp.Equal(lines, again) {
			t.Errorf("%q gives %x %v, want %x", List(lines), again, mistakes, lines)
		}
	})
}

// FuzzMemory takes its bytes for the zero page, and for a program with its variables.
func FuzzMemory(f *testing.F) {
	lines, _, _ := Tokenise("10 a$=\"{red}x\":rem y\n20 data 1", room)
	pointers := make([]byte, 64)
	pointers[VariablesStart], pointers[ArraysStart], pointers[ArraysEnd] = 64, 78, 89
	f.Add(Link(lines, 0x801))
	f.Add(append(pointers, "A\x00\x81\x40\x00\x00\x00B\x80\x02\x40\x00\x00\x00\xC3\x80\x0B\x00\x01\x00\x02\x00\x01\x00\x02"...))
	f.Fuzz(func(t *testing.T, data []byte) {
		m := new(Memory)
		copy(m[:], data)
		m.Variables()
		m.Arrays(8)
		m.Number("C%(1)")
		lines, size, _ := Split(data)
		if Tokenise(List(lines), room); size > len(data) {
			t.Errorf("a program of %d bytes came of %d", size, len(data))
		}
	})
}

func TestDamagedMemoryIsReported(t *testing.T) {
	rng, m := rand.New(rand.NewPCG(1, 2)), new(Memory)
	for i := range m {
		m[i] = []byte{0, 1, 'A', 'A' | shifted, 0xFF, byte(rng.Uint32())}[rng.IntN(6)]
	}
	for range 20000 {
		start := 0xFFFF - rng.IntN(1<<rng.IntN(16))
		m[VariablesStart], m[VariablesStart+1] = byte(start), byte(start>>8)
		m[ArraysStart], m[ArraysStart+1], m[ArraysEnd], m[ArraysEnd+1] = 0xFF, 0xFF, 0xFF, 0xFF
		if _, err := m.Variables(); err == nil && (0xFFFF-start)%7 != 0 {
			t.Fatalf("variables from $%04X seem whole", start)
		}
		m[ArraysStart], m[ArraysStart+1] = byte(start), byte(start>>8)
		m.Arrays(8)
		Split(m[start:])
	}
}
