package atombasic

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRead(t *testing.T) {
	for listing, want := range map[string]string{
		"20 END\n10aPRINT 1":                       "10aPRINT 1\n20 END\n",
		"10 A\n20 B\n10 C\n20":                     "10 C\n",
		"\uFEFF```\r\n>  10 P.“A”\t \r\n\r\n```\r": "10 P.\"A\"\n",
		"  aPRINT 1\nGOTO a":                       "10aPRINT 1\n20GOTO a\n",
		"0 P.\"{$80}{x}\"":                         "0 P.\"{$80}{x}\"\n",
	} {
		if lines, warnings, mistakes := Read(listing, 100); List(lines) != want || warnings != nil || mistakes != nil {
			t.Errorf("%q gives %q, %v, %v", listing, List(lines), warnings, mistakes)
		}
	}
	lines, _, _ := Read("269 END", 100)
	if got := string(Join(lines)); got != "\r\x01\r END\r\xff" {
		t.Errorf("the program is %q", got)
	}
	if _, warnings, _ := Read("10 print 1", 100); len(warnings) != 1 {
		t.Errorf("small keywords give the warnings %q", warnings)
	}
}

func TestMistakes(t *testing.T) {
	for listing, want := range map[string]struct {
		Line, Column int
		Message      string
	}{
		"10 A\n  B":                         {2, 3, "no number"},
		"32768 A":                           {1, 1, "over 32767"},
		"99999999999999999999999 A":         {1, 1, "over 32767"},
		"10 P.\"£\"":                        {1, 7, "no character '£'"},
		"10 {$0D}":                          {1, 4, "would end the line"},
		"10" + strings.Repeat("A", 251):     {1, 1, "split it"},
		"10 A\n5" + strings.Repeat("A", 94): {1, 1, "runs out at line 10"},
		`10 A\n20 B`:                        {1, 1, "real newlines"},
	} {
		_, _, got := Read(listing, 100)
		if len(got) != 1 || got[0].Line != want.Line || got[0].Column != want.Column || !strings.Contains(got[0].Message, want.Message) {
			t.Errorf("%.30q gives %v, want %v", listing, got, want)
		}
	}
}

func TestAnyLineListsAndReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{" ", "1", "A", "{", "{$41}", "\x00", "\n", "\x80", "\xff", "\t", `"`}
	for range 500 {
		want := []Line{{Number: random.IntN(MaxLine + 1)}}
		for range 1 + random.IntN(6) {
			want[0].Text = append(want[0].Text, pieces[random.IntN(len(pieces))]...)
		}
		read, _, mistakes := Read(List(want), 100)
		got, size, damage := Split(append(Join(read), 1, 2))
		if diff := cmp.Diff(want, got); diff != "" || mistakes != nil || damage != nil || size != len(Join(want)) {
			t.Fatalf("%q: %v, %v, size %d\n%s", List(want), mistakes, damage, size, diff)
		}
	}
}

func TestJunkInMemoryIsSurvived(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for range 50 {
		var m Memory
		_, _ = random.Read(m[:])
		m[int(m[TextPage])<<8] = endOfLine
		m.Place()
		m.Arrays(true, 10)
		if _, err := m.Number("%ZZ(9999)"); err != nil || len(m.Variables(true)) == 0 {
			t.Fatal("the variables cannot be read:", err)
		}
	}
	if _, _, damage := Split([]byte("\r\x00\x0aEND")); damage == nil {
		t.Error("a cut program passed for whole")
	}
}
