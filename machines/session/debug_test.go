package session_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// counting runs on every model.
const counting = `
start   ldx #0
loop    jsr bump
back    lda total
        sta copy
        inx
        cpx #200
        bne loop
late    rts
bump    pha
        jsr inner
        pla
        rts
inner   inc total
        rts
total   !byte 0
copy    !byte 0
same    !byte 0
`

func forDebuggers(t *testing.T, test func(t *testing.T, s *session.Session)) {
	for _, model := range []string{"c64", "6502"} {
		t.Run(model, func(t *testing.T) {
			s := start(t, model, counting)
			if model == "c64" {
				runOK(t, s, session.Until{Addresses: []uint32{addressOf(t, s, "start")}})
			}
			check(t, s.KeepHistory(session.DefaultHistory))
			test(t, s)
		})
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runOK(t testing.TB, s *session.Session, until session.Until) session.Stop {
	t.Helper()
	stop, err := s.Run(t.Context(), until)
	check(t, err)
	return stop
}

func addressOf(t testing.TB, s *session.Session, expression string) uint32 {
	t.Helper()
	address, err := s.Address(t.Context(), expression)
	check(t, err)
	return address
}

func setBreakpoint(t testing.TB, s *session.Session, at string, b session.Breakpoint) int {
	t.Helper()
	b.Address = addressOf(t, s, at)
	id, err := s.SetBreakpoint(b)
	check(t, err)
	return id
}

// wantStop checks the reason, and that an expression is true.
func wantStop(t *testing.T, s *session.Session, stop session.Stop, reason machines.Reason, truth string) {
	t.Helper()
	if value, err := s.Eval(t.Context(), truth); stop.Reason != reason || value == 0 {
		t.Fatalf("stopped for %s at %v with %v (%v), want %s with %s", stop.Reason, stop.Place, stop.Registers, err, reason, truth)
	}
}

func TestBreakpoints(t *testing.T) {
	for _, test := range []struct {
		name, at string
		b        session.Breakpoint
		truth    string
	}{
		{"execute", "inner", session.Breakpoint{}, "pc == inner && x == 0"},
		{"condition", "inner", session.Breakpoint{Condition: "peek(total) == 7"}, "pc == inner && x == 7"},
		{"skip", "back", session.Breakpoint{Skip: 4}, "pc == back && x == 4"},
		{"read", "total", session.Breakpoint{Type: machines.Read, Skip: 1}, "pc == back+3"},
		{"write", "total", session.Breakpoint{Type: machines.Write, Skip: 1}, "pc == inner+3 && peek(total) == 2"},
		{"value", "copy", session.Breakpoint{Type: machines.Write, Condition: "hit.value == 9 && previous == 8"}, "x == 8"},
		{"by", "copy", session.Breakpoint{Type: machines.Write, Condition: "hit.by_cpu && !hit.by_blitter && hit.value == 9"}, "x == 8"},
		{"bank", "copy", session.Breakpoint{Type: machines.Write, Space: "ram"}, "pc == back+6"},
	} {
		t.Run(test.name, func(t *testing.T) {
			forDebuggers(t, func(t *testing.T, s *session.Session) {
				id := setBreakpoint(t, s, test.at, test.b)
				stop := runOK(t, s, session.Until{})
				wantStop(t, s, stop, machines.Breakpoint, test.truth)
				if stop.Breakpoint.ID != id || stop.Breakpoint.Line == 0 {
					t.Errorf("the hit is %+v", stop.Breakpoint)
				}
				check(t, s.EnableBreakpoint(id, false))
				wantStop(t, s, runOK(t, s, session.Until{}), machines.Prompt, "peek(total) == 200")
			})
		})
	}
}

func TestQuietBreakpoints(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		check(t, s.Write(t.Context(), addressOf(t, s, "back+1"), byte(addressOf(t, s, "same")))) // copy stays 0
		setBreakpoint(t, s, "copy", session.Breakpoint{Type: machines.Write, ChangeOnly: true})
		setBreakpoint(t, s, "start", session.Breakpoint{Type: machines.Read, End: addressOf(t, s, "late")})
		setBreakpoint(t, s, "total", session.Breakpoint{Type: machines.Write, LogOnly: true})
		setBreakpoint(t, s, "loop", session.Breakpoint{Temporary: true})
		wantStop(t, s, runOK(t, s, session.Until{}), machines.Breakpoint, "pc == loop")
		stop := runOK(t, s, session.Until{})
		if stop.Reason != machines.Prompt || len(stop.Log) != 100 || *stop.Log[99].Value != 100 || len(stop.Warnings) != 1 {
			t.Errorf("stopped for %s %+v with %d hits logged and the warnings %q", stop.Reason, stop.Breakpoint, len(stop.Log), stop.Warnings)
		}
		if list := s.Breakpoints(); len(list) != 3 || list[2].Hits != 200 {
			t.Errorf("the breakpoints are %+v", list)
		}
	})
}

func TestBadBreakpoints(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		for want, b := range map[string]session.Breakpoint{
			"not an access":    {Type: "poke"},
			"before its start": {Address: 9, End: 8},
			"outside":          {Address: 1 << 16},
			"no memory space":  {Space: "attic"},
			"nowhere":          {Condition: "nowhere"},
			"only a write":     {ChangeOnly: true},
		} {
			if _, err := s.SetBreakpoint(b); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%+v gave %v, want %s", b, err, want)
			}
		}
		if len(s.Breakpoints()) > 0 || s.ClearBreakpoint(1) == nil {
			t.Error("a refused breakpoint was kept")
		}
	})
}

func TestStepping(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		for _, step := range []struct {
			mode  session.StepMode
			count int
			truth string
		}{
			{session.Into, 2, "pc == bump"},
			{session.Over, 2, "pc == bump+4 && peek(total) == 1"},
			{session.Out, 1, "pc == back"},
			{session.Over, 6 * 150, "pc == back && x == 150"}, // past several interrupts
			{session.Into, 8, "pc == inner"},
			{session.Out, 2, "pc == back && x == 151"},
		} {
			wantStop(t, s, runOK(t, s, session.Until{Steps: step.count, StepMode: step.mode}), machines.Stepped, step.truth)
		}
		wantStop(t, s, runOK(t, s, session.Until{Condition: "peek(copy) == 170"}), machines.Condition, "pc == back+6")
	})
}

func TestNewCode(t *testing.T) {
	s := start(t, "6502", counting)
	check(t, s.KeepHistory(session.DefaultHistory))
	runOK(t, s, session.Until{Cycles: 500})
	wantStop(t, s, runOK(t, s, session.Until{NewCode: true}), machines.NewCode, "pc == late")
}

func TestStablePicture(t *testing.T) {
	s := start(t, "c64", "ldy #0\nflash inc $d020\n ldx #0\n- dex\n bne -\n dey\n bne flash\ndone jmp done")
	wantStop(t, s, runOK(t, s, session.Until{StableFrames: 3}), machines.Stable, "frames < 40 && y == 0")
}

func TestCallCountsItsOwnCycles(t *testing.T) {
	const delay = "start rts\ndelay dex\n bne delay\n dey\n bne delay\n lda #7\n rts"
	for _, model := range []string{"c64", "6502"} {
		s := start(t, model, delay)
		runOK(t, s, session.Until{})
		stop, err := s.Call(t.Context(), addressOf(t, s, "delay"), session.Registers{"x": 0, "y": 50}, session.Until{})
		check(t, err)
		const want = 50*(256*5-1) + 50*5 - 1 + 2 + 6
		if stop.Reason != machines.Returned || stop.Registers["a"] != 7 || stop.Timing.Cycles != want ||
			stop.Timing.Cycles+stop.Timing.Stalled+stop.Timing.Interrupts != stop.CyclesRun || (stop.Timing.Stalled > 0 && stop.Timing.Interrupts > 0) != (model == "c64") {
			t.Errorf("%s: %s after %d cycles, %+v; want %d of its own", model, stop.Reason, stop.CyclesRun, stop.Timing, want)
		}
		wantStop(t, s, runOK(t, s, session.Until{}), machines.Prompt, "1")
	}
}

func TestRewindToBreakpoint(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		runOK(t, s, session.Until{Frames: 100})
		setBreakpoint(t, s, "total", session.Breakpoint{Type: machines.Write, Condition: "hit.value % 90 == 0"})
		for _, want := range []struct {
			reason machines.Reason
			truth  string
		}{
			{machines.Breakpoint, "peek(total) == 180 && pc == inner+3"},
			{machines.Breakpoint, "peek(total) == 90"},
			{machines.HistoryStart, "pc == start"},
		} {
			stop, err := s.Rewind(t.Context(), session.Back{ToBreakpoint: true})
			check(t, err)
			wantStop(t, s, stop, want.reason, want.truth)
		}
		wantStop(t, s, runOK(t, s, session.Until{}), machines.Breakpoint, "peek(total) == 90")
	})
}

func TestLastWrite(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		total, same := addressOf(t, s, "total"), addressOf(t, s, "same")
		runOK(t, s, session.Until{Frames: 100})
		check(t, s.Write(t.Context(), same, 5))
		_, err := s.Load(t.Context(), session.Program{Data: []byte{0xFE, 0xFF}, Address: "$3000", Path: "data.bin"})
		check(t, err)
		runOK(t, s, session.Until{Frames: 50})
		hash, _ := s.StateHash()

		inner := s.Place(addressOf(t, s, "inner"))
		for address, want := range map[uint32]*session.Write{
			total:    {By: "cpu", Value: 200, Previous: 199, Place: &inner},
			same:     {By: "poke", Value: 5},
			0x3000:   {By: "load", Value: 0xFE},
			same + 9: nil,
		} {
			got, err := s.LastWrite(t.Context(), "", address)
			check(t, err)
			if got != nil {
				got.Cycle, got.Frame = 0, 0
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("$%04X (-want +got):\n%s", address, diff)
			}
		}
		if after, _ := s.StateHash(); after != hash {
			t.Error("looking back changed the machine")
		}
	})
}

func TestBreakpointCutsTypingShort(t *testing.T) {
	s := start(t, "c64", "start jsr $ffe4\n beq start\ngot jmp start")
	setBreakpoint(t, s, "got", session.Breakpoint{Temporary: true})
	runOK(t, s, session.Until{Frames: 2})
	check(t, s.Type(t.Context(), "!bc\n"))
	stop := runOK(t, s, session.Until{Cycles: 1000})
	if wantStop(t, s, stop, machines.Breakpoint, "pc == got && a == '!'"); stop.Untyped != "bc\n" || stop.CyclesRun != 0 {
		t.Errorf("%q is left to type after %d more cycles", stop.Untyped, stop.CyclesRun)
	}
	if stop = runOK(t, s, session.Until{Cycles: 1000}); stop.CyclesRun < 1000 || stop.CyclesRun > 1060 {
		t.Errorf("1000 cycles after a breakpoint ran %d", stop.CyclesRun)
	}
}

func TestCalledRoutineCanWaitForInput(t *testing.T) {
	s := open(t, "c64", nil)
	_, err := s.Load(t.Context(), session.Source("ask jsr $ffcf\n rts"))
	check(t, err)
	stop, err := s.Call(t.Context(), addressOf(t, s, "ask"), nil, session.Until{Prompt: true})
	if check(t, err); stop.Reason != machines.Input {
		t.Errorf("stopped for %s", stop.Reason)
	}
}

func TestCallNoticesAnUnbalancedStack(t *testing.T) {
	for _, model := range []string{"c64", "6502"} {
		s := open(t, model, nil)
		_, err := s.Load(t.Context(), session.Source("careless pha\n rts"))
		check(t, err)
		stop, err := s.Call(t.Context(), addressOf(t, s, "careless"), nil, session.Until{})
		if check(t, err); stop.Reason != machines.Unbalanced || !strings.Contains(stop.Error.Message, "careless+1") {
			t.Errorf("%s: stopped for %s with %v", model, stop.Reason, stop.Error)
		}
	}
}

func TestBreakpointOnTheFirstInstruction(t *testing.T) {
	for _, model := range []string{"c64", "6502"} {
		s := start(t, model, counting)
		runOK(t, s, session.Until{})
		setBreakpoint(t, s, "inner", session.Breakpoint{Temporary: true})
		stop, err := s.Call(t.Context(), addressOf(t, s, "inner"), nil, session.Until{})
		check(t, err)
		wantStop(t, s, stop, machines.Breakpoint, "pc == inner && peek(total) == 200")
		wantStop(t, s, runOK(t, s, session.Until{}), machines.Prompt, "peek(total) == 201")

		setBreakpoint(t, s, "start", session.Breakpoint{})
		_, err = s.Start(t.Context(), session.Source(counting))
		check(t, err)
		wantStop(t, s, runOK(t, s, session.Until{}), machines.Breakpoint, "pc == start")
	}
}

func TestSteppingStopsWhenNothingIsLeftToRun(t *testing.T) {
	s := start(t, "6502", "nop\n rts")
	wantStop(t, s, runOK(t, s, session.Until{Steps: 10}), machines.Prompt, "cycles == 8")
}

func TestSymbolsBelongToTheirProgram(t *testing.T) {
	forDebuggers(t, func(t *testing.T, s *session.Session) {
		_, err := s.SetBreakpoint(session.Breakpoint{At: "late"})
		check(t, err)
		wantStop(t, s, runOK(t, s, session.Until{}), machines.Breakpoint, "pc == late")
		total, late := addressOf(t, s, "total"), addressOf(t, s, "late")
		runOK(t, s, session.Until{})

		_, err = s.Start(t.Context(), session.Source("*=$3000\nstart nop\nlate rts"))
		check(t, err)
		wantStop(t, s, runOK(t, s, session.Until{}), machines.Breakpoint, "pc == $3001")
		if write, err := s.LastWrite(t.Context(), "", total); err != nil || write.Place.Symbol != "inner" {
			t.Errorf("the first program's write is %+v (%v)", write, err)
		}

		setBreakpoint(t, s, fmt.Sprint(total), session.Breakpoint{Type: machines.Write})
		stop, err := s.Rewind(t.Context(), session.Back{ToBreakpoint: true})
		check(t, err)
		wantStop(t, s, stop, machines.Breakpoint, "pc == inner+3")
		if got := s.Breakpoints()[0].Address; got != late {
			t.Errorf("the breakpoint on late is at $%04X, want $%04X", got, late)
		}
	})
}
