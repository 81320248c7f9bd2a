package session_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// A basicRig is a C64 whose errors fail the test.
type basicRig struct {
	*session.Session
	t testing.TB
}

func bootBasic(t testing.TB, firmware string) basicRig {
	s, err := session.New(t.Context(), "c64", catalog.Options{"firmware": firmware})
	if errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	}
	r := basicRig{s, t}
	r.check(err)
	return r
}

func onEachBasic(t *testing.T, test func(*testing.T, basicRig)) {
	for _, firmware := range []string{"builtin", "original"} {
		t.Run(firmware, func(t *testing.T) { test(t, bootBasic(t, firmware)) })
	}
}

func (r basicRig) check(err error) {
	if r.t.Helper(); err != nil {
		r.t.Fatal(err)
	}
}

func (r basicRig) start(p session.Program) basicRig {
	_, err := r.Start(r.t.Context(), p)
	r.check(err)
	return r
}

func (r basicRig) enter(text string) basicRig {
	r.check(r.Type(r.t.Context(), text))
	return r
}

func (r basicRig) finish(seconds float64) session.Stop {
	stop, err := r.Run(r.t.Context(), session.Until{Timeout: seconds})
	r.check(err)
	return stop
}

func (r basicRig) peek(address uint32, n int) []byte {
	data, err := r.Read(r.t.Context(), address, n)
	r.check(err)
	return data
}

func ending(stop session.Stop) string {
	switch e := stop.Error; {
	case e == nil:
		return string(stop.Reason)
	case e.Line == nil:
		return e.Message
	default:
		return fmt.Sprint(e.Message, " IN ", *e.Line)
	}
}

func TestBasicEndings(t *testing.T) {
	onEachBasic(t, func(t *testing.T, r basicRig) {
		for _, c := range [][2]string{
			{"10 PRINT 1/0", "DIVISION BY ZERO IN 10"},
			{"0 GOTO 5", "UNDEF'D STATEMENT IN 0"},
			{"10 STOP", "prompt"},
			{"10 INPUT A", "input"},
			{`10 GET A$:IF A$="" THEN 10`, "input"},
			{"10 GET A$:IF A$=\"Y\" THEN END\n20 IF A$<>\"N\" THEN 10", "input"},
			{"10 WAIT 198,1", "input"},
			{"10 IF PEEK(197)=64 THEN 10", "input"},
			{"10 FOR I=0 TO 5:READ B:POKE 828+I,B:NEXT:SYS 828:DATA 32,228,255,240,251,96", "input"},
			{`10 POKE 53280,0:GET A$:IF A$="" THEN 10`, "input"},
			{`10 POKE 53280,0:POKE 53280,1:GET A$:GOTO 10`, "timeout"},
			{"10 GOTO 10", "timeout"},
			{"10 WAIT 160,1", "timeout"},
			{`10 GET A$:IF A$="" AND PEEK(160)=0 THEN 10`, "timeout"},
			{"10 T=TI\n20 GET A$:IF A$=\"\" AND TI<T+60 THEN 20", "prompt"},
			{`10 FOR I=1 TO 100:GET A$:IF A$="" THEN NEXT`, "prompt"},
			{"10 GET A$:IF RND(1)<2 THEN 10", "timeout"},
			{"10 GET A$:IF PEEK(56320)=127 THEN 10", "timeout"},
		} {
			if got := ending(r.start(session.Listing(c[0])).finish(3)); got != c[1] {
				t.Errorf("%s: %s, want %s", c[0], got, c[1])
			}
		}
	})
}

func TestBasicErrorsBelongToTheirCommand(t *testing.T) {
	onEachBasic(t, func(t *testing.T, r basicRig) {
		got := []string{
			ending(r.enter("?1/0\n").finish(1)),
			ending(r.finish(1)),
			ending(r.enter("1 ?1/0\nRUN\n").enter("?2\n").finish(1)),
			ending(r.start(session.Listing("1 GOTO 1")).enter("{stop}").finish(1)),
		}
		r.start(session.Listing("5 NEXT")).check(r.Queue(t.Context(), "YES\n"))
		got = append(got, ending(r.finish(2)))
		if diff := cmp.Diff([]string{"DIVISION BY ZERO", "prompt", "prompt", "prompt", "NEXT WITHOUT FOR IN 5"}, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestOpenROMsErrorsAreReadFromTheText(t *testing.T) {
	if got := ending(bootBasic(t, "open-roms").start(session.Listing("10 GOTO 5")).finish(2)); got != "UNDEF'D STATEMENT IN 10" {
		t.Error(got)
	}
}

func TestBraceCodesAreTyped(t *testing.T) {
	onEachBasic(t, func(t *testing.T, r basicRig) {
		r.start(session.Listing("1 GET A$:IF A$=\"\" THEN 1\n2 PRINT ASC(A$);:GOTO 1")).finish(1)
		stop := r.enter("{f2}{2 up}{red}{CBM-K}{SHIFT-A}{clr}{lblu}{rvon}{pi}").finish(1)
		if want := " 137  145  145  28  161  193  147  154  18  222"; stop.Output != want || stop.Reason != machines.Input {
			t.Errorf("%s with %q, want %q", stop.Reason, stop.Output, want)
		}
	})
}

func TestInspectBasicAtAMovedStart(t *testing.T) {
	onEachBasic(t, func(t *testing.T, r basicRig) {
		r.enter("POKE 44,64:POKE 16384,0:NEW\n").finish(1)
		r.start(session.Listing("10 DEF FN F(X)=X*2:A=-1.5:B%=-7:CD$=\"A{clr}\"\n20 DIM M(1,2),N$(1):M(1,0)=4:N$(1)=\"Z\"\n30 INPUT Q")).finish(1)
		hash, _ := r.StateHash()
		got, err := r.InspectBasic(t.Context(), machines.BasicQuery{From: 21, Elements: 3})
		r.check(err)
		want := machines.BasicState{
			Line: new(30), LineText: "30 INPUT Q", Listing: "30 INPUT Q\n",
			Variables: []machines.BasicVariable{
				{Name: "FN F(X)", Value: "X*2"}, {Name: "X", Value: "0"}, {Name: "A", Value: "-1.5"},
				{Name: "B%", Value: "-7"}, {Name: "CD$", Value: `"A{clr}"`},
			},
			Arrays: []machines.BasicVariable{{Name: "M(1,2)", Value: "0,4,0", Omitted: 3}, {Name: "N$(1)", Value: `"","Z"`}},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		if after, _ := r.StateHash(); after != hash || r.peek(0x4003, 1)[0] != 10 {
			t.Error("looking changed the machine, or the program is not at $4001")
		}
	})
}

func TestListingsGiveWhatTypingDoes(t *testing.T) {
	words := strings.Split(`print|?|#|go| |to|sub|data|rem|:|"|"|,|1|a|t|n|or|f|input|tab(|spc|left$|<|=|^|π|£|pO |gO |goS |leF |stR |pR |iN |tA |reS `, "|")
	onEachBasic(t, func(t *testing.T, r basicRig) {
		rng, listing := rand.New(rand.NewPCG(6, 4)), ""
		for range 60 {
			line := fmt.Sprint(rng.IntN(200), " let")
			for range rng.IntN(12) {
				word := words[rng.IntN(len(words))]
				if word == strings.ToLower(word) || !strings.Contains(line, "data") && !strings.Contains(line, "rem") {
					line += word
				}
			}
			listing += line + "\n"
		}
		keys := listing
		for c := 'A'; c <= 'Z'; c++ {
			keys = strings.ReplaceAll(keys, string(c), "{shift-"+string(c+'a'-'A')+"}")
		}
		r.enter(keys).finish(5)
		file, _, err := r.Tokenise(session.Listing(listing))
		r.check(err)
		if diff := cmp.Diff(r.peek(0x0801, len(file)-2), file[2:]); diff != "" {
			t.Error(diff)
		}
		typed := r.peek(0x2B, 10)
		r.enter("NEW\nA$=\"X\"+\"Y\"\n").finish(1)
		_, err = r.Load(t.Context(), session.Listing(listing))
		r.check(err)
		if diff := cmp.Diff(typed, r.peek(0x2B, 10)); diff != "" {
			t.Error("the pointers:", diff)
		}
	})
}
