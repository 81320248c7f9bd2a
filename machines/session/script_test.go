package session_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// steered moves by port 2 once a frame, and counts presses of fire.
const steered = `
place = $fb
shots = $fc
was = $fd
start   sei
        lda #0
        sta place
        sta shots
        sta was
frame   lda #100
-       cmp $d012
        bne -
-       cmp $d012
        beq -
        lda $dc00
        eor #$ff
        tax
        and #8
        beq +
        inc place
+       txa
        and #16
        cmp was
        sta was
        beq +
        bcc +
shoot   inc shots
+       lda place
        sta $d020
        jmp frame
`

func startSteered(t *testing.T) *session.Session {
	s := start(t, "c64", steered)
	runOK(t, s, session.Until{Frames: 10})
	return s
}

func playOK(t *testing.T, s *session.Session, until session.Until, script session.Script) session.Played {
	t.Helper()
	played, err := s.Play(t.Context(), script, until)
	check(t, err)
	wantNothingHeld(t, s)
	return played
}

func wantNothingHeld(t *testing.T, s *session.Session) {
	t.Helper()
	held, err := s.Held()
	check(t, err)
	buttons := held.Joysticks[0]|held.Joysticks[1] != 0
	for _, p := range held.Paddles {
		buttons = buttons || p.Fire
	}
	for _, m := range held.Mice {
		buttons = buttons || m.Left || m.Right
	}
	if buttons || held.Keys != nil || s.Untyped() != "" {
		t.Errorf("%+v is still held, and %q untyped", held, s.Untyped())
	}
}

func ExampleSession_Play() {
	ctx := context.Background()
	s, _ := session.New(ctx, "c64", nil)
	played, _ := s.Play(ctx, session.Script{
		Steps:  []session.Hold{{Frames: 5, Joy2: machines.Left | machines.Fire}, {Frames: 5}},
		Sample: []string{"peek($DC00) & 31"},
	}, session.Until{})
	fmt.Println(played.Reason, played.Samples)
	// Output: frames [{0 [31]} {1 [11]} {6 [31]}]
}

func TestScriptHoldsSamplesAndLooks(t *testing.T) {
	s := startSteered(t)
	played := playOK(t, s, session.Until{Watch: []string{"peek(shots)"}}, session.Script{
		Steps: []session.Hold{
			{Frames: 4, Joy2: machines.Right, Screenshot: true},
			{Frames: 6},
			{Frames: 10, Joy2: machines.Right | machines.Fire, Autofire: 2, Keys: []string{"ArrowUp"}, Screenshot: true},
			{Paddles: []machines.Paddle{{Number: 1, Fire: true}}},
			{Mouse: &machines.Mouse{Left: true}},
		},
		Sample: []string{"peek(place)", "peek(shots)"}, SampleEvery: 4,
	})
	want := []session.Sample{
		{Frame: 0, Values: []int64{0, 0}}, {Frame: 4, Values: []int64{4, 0}}, {Frame: 12, Values: []int64{6, 1}},
		{Frame: 16, Values: []int64{10, 2}}, {Frame: 20, Values: []int64{14, 3}},
	}
	if diff := cmp.Diff(want, played.Samples); diff != "" {
		t.Error(diff)
	}
	if played.Reason != machines.Frames || played.FramesRun != 22 || played.StepsDone != 5 || played.Watch["peek(shots)"] != 3 {
		t.Errorf("%+v", played)
	}
	if p := played.Pictures; len(p) != 2 || p[1].Number-p[0].Number != 16 || p[0].At(0, 200) == p[1].At(0, 200) {
		t.Errorf("the pictures are %v", p)
	}
}

func TestScriptStopsEarlyAndLetsGo(t *testing.T) {
	script := session.Script{
		Steps:  []session.Hold{{Frames: 2}, {Frames: 50, Joy2: machines.Right | machines.Fire, Keys: []string{"Z"}, Text: "A LONG LINE"}},
		Sample: []string{"peek(place)"}, SampleEvery: 100,
	}
	s := startSteered(t)
	played := playOK(t, s, session.Until{Condition: "peek(place) == 7"}, script)
	wantStop(t, s, played.Stop, machines.Condition, "peek(place) == 7")
	if played.StepsDone != 1 || !cmp.Equal(played.Samples[1], session.Sample{Frame: 8, Values: []int64{7}}) || !strings.Contains(played.Warnings[0], "dropped") {
		t.Errorf("%+v", played)
	}

	setBreakpoint(t, s, "shoot", session.Breakpoint{})
	wantStop(t, s, playOK(t, s, session.Until{}, script).Stop, machines.Breakpoint, "pc == shoot")

	s = startSteered(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.Progress = func(done, total float64) {
		if done > total/4 {
			cancel()
		}
	}
	if _, err := s.Play(ctx, script, session.Until{}); !errors.Is(err, context.Canceled) || eval(t, s, "peek(place)") == 0 {
		t.Errorf("a cancelled script gave %v", err)
	}
	wantNothingHeld(t, s)
}

func TestDoubtfulSamplesAreWarnedOf(t *testing.T) {
	onEachBasic(t, func(t *testing.T, r basicRig) {
		sample := func(want string, texts ...string) {
			t.Helper()
			played := playOK(t, r.Session, session.Until{}, session.Script{Steps: []session.Hold{{}}, Sample: texts})
			if len(played.Warnings) != 1 || !strings.Contains(played.Warnings[0], want) {
				t.Errorf("%q gave the warnings %q, want one with %s", texts, played.Warnings, want)
			}
		}
		r.start(session.Listing("10 X=X+1:GOTO 10"))
		run(t, r.Session, session.Until{Condition: `basic.var("X") == 2`}, machines.Condition)
		sample(`basic.var("X")`, "X", "reg.x", "pc", "7", `basic.var("X")`)

		if _, err := r.Load(t.Context(), session.Source("* = $c000\n rts\nscore .byte 0")); err != nil {
			t.Fatal(err)
		}
		sample("peek(score)", "score", "peek(score)")
	})
}

func TestScriptTypesAndTaps(t *testing.T) {
	s := open(t, "c64", nil)
	played := playOK(t, s, session.Until{}, session.Script{Steps: []session.Hold{{Text: "PRINT 6*"}, {Frames: 3, Keys: []string{"Digit7"}}, {Frames: 3}}})
	stop, err := s.Tap(t.Context(), "Enter")
	check(t, err)
	if stop.Output != " 42\n" || played.Warnings != nil {
		t.Errorf("printed %q, with the warnings %q", stop.Output, played.Warnings)
	}
}

func TestScriptEqualsSingleCalls(t *testing.T) {
	s, single := start(t, "c64", restless), start(t, "c64", restless)
	playOK(t, s, session.Until{}, session.Script{Steps: []session.Hold{{Frames: 9, Joy2: machines.Up}}, Sample: []string{"peek($DC0D)", "peek($D01E)"}})
	check(t, single.SetJoystick(t.Context(), 2, machines.Up))
	runOK(t, single, session.Until{Frames: 9})
	check(t, single.ReleaseAll(t.Context()))
	if hashOf(t, s) != hashOf(t, single) || !bytes.Equal(pictureOf(t, s), pictureOf(t, single)) {
		t.Error("the machines differ")
	}
}

func TestBadScriptsAreRefusedWhole(t *testing.T) {
	s, good := startSteered(t), session.Hold{Frames: 2, Joy2: machines.Right}
	refusesScript := func(s *session.Session, want string, script session.Script, until session.Until) {
		t.Helper()
		refuses(t, s, want, func() error { _, err := s.Play(t.Context(), script, until); return err })
	}
	for want, bad := range map[string]session.Hold{
		`step 2: a C64 has no key "F9"`: {Keys: []string{"F9"}},
		"step 2: a C64 has no key for":  {Text: "é"},
		"step 2: a C64 has no paddle 5": {Paddles: []machines.Paddle{{Number: 5}}},
		"step 2: a C64 has no mouse":    {Mouse: &machines.Mouse{Port: 3}},
		"step 2: frames must be more":   {Frames: -1},
		"step 2: frames may be at most": {Frames: 1<<63 - 1},
		"step 2: autofire needs":        {Autofire: 2},
	} {
		refusesScript(s, want, session.Script{Steps: []session.Hold{good, bad}}, session.Until{})
	}
	steps := []session.Hold{good}
	refusesScript(s, "no steps", session.Script{}, session.Until{})
	refusesScript(s, "may be at most", session.Script{Steps: []session.Hold{{Frames: 100_000}, {Frames: 100_000}}}, session.Until{})
	refusesScript(s, "sample", session.Script{Steps: steps, Sample: []string{"nowhere"}}, session.Until{})
	refusesScript(s, "condition", session.Script{Steps: steps}, session.Until{Condition: "1 +"})
	refusesScript(s, "no other length", session.Script{Steps: steps}, session.Until{Frames: 1})
	refusesScript(open(t, "6502", nil), "joystick", session.Script{Steps: steps}, session.Until{})
}
