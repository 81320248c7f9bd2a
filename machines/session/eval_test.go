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
