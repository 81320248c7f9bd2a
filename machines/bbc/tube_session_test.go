package bbc_test

import (
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

const tubeSource = `
start:	ldx #0
loop:	inx
store:	stx $70
	stz $71
	jsr leaf
	cpx #50
	bne loop
	rts
leaf:	rts
shout:	ldy #40
more:	lda #'!'
	jsr $ffee
	dey
	bne more
	lda #135
	jmp $fff4
`

// A tubeSession fails the test on an error.
type tubeSession struct {
	*session.Session
	beeb beeb
}

func onTubeSessions(t *testing.T, test func(t *testing.T, s tubeSession)) {
	onBothTubes(t, func(t *testing.T, b beeb) {
		s := tubeSession{session.Attach(b.Machine), b}
		b.must(s.KeepHistory(session.DefaultHistory))
		_, err := s.Start(t.Context(), session.Program{Path: "tube.asm", Data: []byte(tubeSource)})
		b.must(err)
		test(t, s)
	})
}

func (s tubeSession) stop(stop session.Stop, err error) session.Stop {
	s.beeb.t.Helper()
	s.beeb.must(err)
	return stop
}

func (s tubeSession) stopAt(b session.Breakpoint) session.Stop {
	b.Temporary = true
	_, err := s.SetBreakpoint(b)
	s.beeb.must(err)
	return s.stop(s.Run(s.beeb.t.Context(), session.Until{}))
}

func TestTubeStepsBothWays(t *testing.T) {
	onTubeSessions(t, func(t *testing.T, s tubeSession) {
		ctx := t.Context()
		if stop := s.stopAt(session.Breakpoint{At: "store", Condition: "x == 9"}); stop.Registers["x"] != 9 || stop.Place.Symbol != "store" {
			t.Fatalf("stopped with %+v", stop)
		}
		for _, processor := range []string{"tube", "host"} {
			s.beeb.must(s.AddressProcessor(processor))
			s.stop(s.Run(ctx, session.Until{Steps: 1}))
			var hashes []string
			for range 8 {
				hashes = append(hashes, s.beeb.StateHash())
				s.stop(s.Run(ctx, session.Until{Steps: 1}))
			}
			for i := 7; i >= 0; i-- {
				if s.stop(s.Rewind(ctx, session.Back{Steps: 1})); s.beeb.StateHash() != hashes[i] {
					t.Fatalf("on the %s, going back did not reach step %d", processor, i)
				}
			}
		}
	})
}

func TestTubeLooksBack(t *testing.T) {
	onTubeSessions(t, func(t *testing.T, s tubeSession) {
		ctx := t.Context()
		s.beeb.must(s.StartCoverage())
		watch := session.Breakpoint{Type: machines.Write, Address: 0x70, Condition: "hit.value == 20"}
		s.stopAt(watch)
		then := s.beeb.StateHash()
		trace, err := s.Trace(ctx, 2)
		if s.beeb.must(err); trace[0].Text != "inx" || trace[1].Symbol != "store" {
			t.Errorf("the trace is %v", trace)
		}
		s.stopAt(session.Breakpoint{At: "leaf"})
		if stack, _ := s.CallStack(ctx); len(stack) == 0 || stack[0].Routine.Symbol != "leaf" || stack[0].Guessed {
			t.Errorf("the call stack is %v", stack)
		}
		s.stop(s.Run(ctx, session.Until{}))
		if w, _ := s.LastWrite(ctx, "", 0x70); w == nil || w.Value != 50 || w.Place.Symbol != "store" {
			t.Errorf("the last write is %+v", w)
		}
		if c, _ := s.Coverage(0); c.Lines[3].Count != 50 {
			t.Errorf("the lines ran so often: %v", c.Lines)
		}
		_, err = s.SetBreakpoint(watch)
		s.beeb.must(err)
		if s.stop(s.Rewind(ctx, session.Back{ToBreakpoint: true})); s.beeb.StateHash() != then {
			t.Error("going back to the watch gave another state")
		}
		if _, err := s.Timeline(ctx, 0); err != nil {
			t.Error(err)
		}
	})
}

func TestTubeCallsReachTheSystemFromThePrompt(t *testing.T) {
	onTubeSessions(t, func(t *testing.T, s tubeSession) {
		ctx := t.Context()
		s.stop(s.Run(ctx, session.Until{}))
		s.beeb.must(s.beeb.Type(ctx, "PRINT ;6*"))
		s.stop(s.Run(ctx, session.Until{}))
		shout, _ := s.Address(ctx, "shout")
		stop := s.stop(s.Call(ctx, shout, nil, session.Until{}))
		if stop.Reason != machines.Returned || strings.TrimSpace(stop.Output) != strings.Repeat("!", 40) || stop.Registers["y"] != 7 {
			t.Errorf("the call gave %+v", stop)
		}
		s.beeb.finish(machines.Prompt)
		if got := s.beeb.command("7").Output; strings.TrimSpace(got) != "42" {
			t.Errorf("the line that was being typed gave %q", got)
		}
	})
}

func TestTubeChoiceLeavesHistoryAndBreakpoints(t *testing.T) {
	onTubeSessions(t, func(t *testing.T, s tubeSession) {
		ctx := t.Context()
		s.stopAt(session.Breakpoint{At: "store"})
		s.beeb.must(s.StartInputRecording())
		s.beeb.must(s.SetRegisters(ctx, session.Registers{"x": 40}))
		s.beeb.must(s.Write(ctx, 0x3000, 99))
		_, err := s.SetBreakpoint(session.Breakpoint{At: "leaf"})
		s.beeb.must(err)

		s.beeb.must(s.AddressProcessor("HOST"))
		if stop := s.stop(s.Run(ctx, session.Until{Cycles: 50})); stop.Reason != machines.Cycles || len(s.Breakpoints()) != 0 || s.Info().CPU == "65c02" {
			t.Errorf("the host has the breakpoints %v, and stopped with %+v", s.Breakpoints(), stop)
		}
		s.stop(s.Run(ctx, session.Until{Steps: 1}))
		then := s.beeb.StateHash()
		s.stop(s.Run(ctx, session.Until{Steps: 3}))
		if s.stop(s.Rewind(ctx, session.Back{Steps: 3})); s.beeb.StateHash() != then {
			t.Error("history ran otherwise with the host addressed")
		}
		recording, err := s.InputRecording()
		s.beeb.must(err)
		if replayed, err := s.Replay(ctx, recording); err != nil || !replayed.Matches {
			t.Errorf("the replay gave %+v, %v", replayed, err)
		}

		if _, err := s.SetBreakpoint(session.Breakpoint{Space: "tube"}); err == nil || s.AddressProcessor("z80") == nil {
			t.Error("the other processor's space, or an unknown processor, was accepted")
		}
		s.beeb.must(s.AddressProcessor("tube"))
		if stop := s.stop(s.Run(ctx, session.Until{})); stop.Reason != machines.Breakpoint || stop.Registers["x"] < 40 {
			t.Errorf("back on the second processor, the run gave %+v", stop)
		}
	})
}
