package session_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestSteppingByBasicLines(t *testing.T) {
	onEachBasic(t, func(t *testing.T, r basicRig) {
		// The high byte of 14900 is a colon.
		r.start(session.Listing("0 FOR I=1 TO 2:A=1\n20 GOSUB 14900:B=2\n30 IF I THEN NEXT\n40 END\n14900 C=3:RETURN"))
		var lines []int64
		for range 8 {
			run(t, r.Session, session.Until{Condition: "basic.entering>=0"}, machines.Condition)
			lines = append(lines, eval(t, r.Session, "basic.entering"))
		}
		if want := []int64{0, 20, 14900, 30, 20, 14900, 30, 40}; !slices.Equal(lines, want) {
			t.Errorf("entered %v, want %v", lines, want)
		}
		run(t, r.Session, session.Until{Prompt: true, Condition: "basic.entering>=0"}, machines.Prompt)
	})
}

func TestALineIsEnteredOnceDespiteInterrupts(t *testing.T) {
	onEachBasic(t, func(t *testing.T, r basicRig) {
		const visits = 600
		r.start(session.Listing("10 POKE 56325,3:FOR I=1 TO 600\n20 NEXT"))
		_, err := r.SetBreakpoint(session.Breakpoint{Address: uint32(eval(t, r.Session, "basic.statement")), Condition: "basic.entering==20", LogOnly: true})
		r.check(err)
		for range visits {
			run(t, r.Session, session.Until{Condition: "basic.entering==20"}, machines.Condition)
		}
		run(t, r.Session, session.Until{Prompt: true, Condition: "basic.entering==20"}, machines.Prompt)
		if hits := r.Breakpoints()[0].Hits; hits != visits {
			t.Errorf("%d hits, want %d", hits, visits)
		}
	})
}

func TestNoBasicRunsInARoutineCalledFromThePrompt(t *testing.T) {
	onEachBasic(t, func(t *testing.T, r basicRig) {
		for range 2 { // fresh, and after a program
			r.check(r.Write(t.Context(), 0xC000, 0xEA, 0xEA, 0x60))
			stop, err := r.Call(t.Context(), 0xC000, nil, session.Until{})
			r.check(err)
			if line := eval(t, r.Session, "basic.line"); line != -1 || stop.Place != nil && stop.Place.BasicLine != nil {
				t.Errorf("basic.line is %d, in %+v", line, stop)
			}
			r.start(session.Listing("10 FOR I=1 TO 2:END")).finish(5)
		}
	})
}

func TestNamesThatAModelLacksSaySo(t *testing.T) {
	s := open(t, "6502", nil)
	for _, name := range []string{"beam.line", "beam.cycle", "basic.entering"} {
		if _, err := s.Eval(t.Context(), name); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFlagsAndSourceLinesInExpressions(t *testing.T) {
	s := open(t, "6502", nil)
	const source = "V = 77\nstart sec\n\n; why\nnext lda #$80\nhere jmp here\n!byte 1"
	if _, err := s.Start(t.Context(), session.Program{Path: "src/1-up.asm", Data: []byte(source)}); err != nil {
		t.Fatal(err)
	}
	run(t, s, session.Until{Condition: "pc==1-up.asm:6"}, machines.Condition)
	for _, truth := range []string{
		"flag.c == 1 && flag.n == 1 && !flag.z && !flag.v && !flag.d", "c && N && !z", "v == 77", "flag.i == p>>2&1",
		"1-up.asm:3 == next", "src/1-up.asm:1 == start", "next-1-up.asm:2 == 1",
	} {
		if eval(t, s, truth) != 1 {
			t.Errorf("%s is false", truth)
		}
	}
	for expression, want := range map[string]string{
		"other.asm:1": "choose from src/1-up.asm", "src/1-up.asm:7": "no instruction at or after line 7", "flag.q": "no symbol",
	} {
		refuses(t, s, want, func() error { _, err := s.Eval(t.Context(), expression); return err })
	}
}

func TestBasicVariablesInExpressions(t *testing.T) {
	onEachBasic(t, func(t *testing.T, r basicRig) {
		r.start(session.Listing("10 A$=\"X\":A%=-300:A=-2.9:LIVES=7:H=1E38\n20 FOR I=1 TO 9:NEXT"))
		run(t, r.Session, session.Until{Condition: `basic.var("I") == 1 && pc == basic.statement`}, machines.Condition)
		for name, want := range map[string]int64{"A": -2, "a%": -300, "LI": 7, "LIVES": 7, "Q": 0, "H": 1 << 62} {
			if got := eval(t, r.Session, `basic.var("`+name+`")`); got != want {
				t.Errorf("%s is %d, want %d", name, got, want)
			}
		}
		for expression, want := range map[string]string{`basic.var("A$")`: "numeric", `basic.var("")`: "numeric", `basic.var("TI")`: "$A0", `basic.var("A`: "must end", `basic.var(A)`: `basic.var("A")`, "LIVES": "basic.var("} {
			refuses(t, r.Session, want, func() error { _, err := r.Eval(t.Context(), expression); return err })
		}
	})
}
