package session_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

func open(t *testing.T, model string, options catalog.Options) *session.Session {
	t.Helper()
	s, err := session.New(t.Context(), model, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func start(t *testing.T, model, source string) *session.Session {
	t.Helper()
	s := open(t, model, nil)
	if _, err := s.Start(t.Context(), session.Source(source)); err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t *testing.T, s *session.Session, until session.Until, want machines.Reason) session.Stop {
	t.Helper()
	stop, err := s.Run(t.Context(), until)
	if err != nil || stop.Reason != want {
		t.Fatalf("Run(%+v) = %+v, %v; want %s", until, stop, err, want)
	}
	return stop
}

func eval(t *testing.T, s *session.Session, expression string) int64 {
	t.Helper()
	n, err := s.Eval(t.Context(), expression)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// refuses checks that a call fails, says why, and changes nothing.
func refuses(t *testing.T, s *session.Session, want string, call func() error) {
	t.Helper()
	hash, _ := s.StateHash()
	now, code := s.Now(), s.Code()
	if err := call(); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
	if after, _ := s.StateHash(); after != hash || s.Now() != now || s.Code() != code {
		t.Errorf("the refusal %q changed the session", want)
	}
}

const (
	spin = "loop inx\nagain jmp loop"
	// chatter prints the alphabet for ever, a line every 365 cycles.
	chatter = `
line    ldx #'a'
-       stx $fff1
        inx
        cpx #'z' + 1
        bne -
        lda #10
        sta $fff1
        jmp line`
	alphabet = "abcdefghijklmnopqrstuvwxyz\n"
)

func TestRecordJSON(t *testing.T) {
	s := start(t, "6502", "lda #'A'\nsta $fff1\nlda #0\nsta $fff0\nrts")
	got, _ := json.Marshal(run(t, s, session.Until{Watch: []string{"peek($fff1)"}}, machines.Exit))
	want := `{"stopped_reason":"exit","cycles_run":12,"frames_run":0,"elapsed_cycles":12,"frame_count":0,"output":"A",` +
		`"registers":{"a":0,"p":38,"pc":4106,"s":255,"x":0,"y":0},"exit_code":0,"watch":{"peek($fff1)":65}}`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestLengthsAndTimeouts(t *testing.T) {
	for _, c := range []struct {
		until  session.Until
		reason machines.Reason
		cycles int64
	}{
		{session.Until{Cycles: 1000}, machines.Cycles, 1000},
		{session.Until{Frames: 60}, machines.Frames, 1_200_000},
		{session.Until{Seconds: 1.5}, machines.Cycles, 1_500_000},
		{session.Until{Seconds: 1, Cycles: 500}, machines.Cycles, 500},
		{session.Until{Timeout: 0.1}, machines.Timeout, 100_000},
		{session.Until{Text: "never", Timeout: 0.25}, machines.Timeout, 250_000},
		{session.Until{Frames: 100, Timeout: 1}, machines.Timeout, 1_000_000},
		{session.Until{Frames: 50, Timeout: 1}, machines.Frames, 1_000_000},
		{session.Until{Seconds: 1, Timeout: 1}, machines.Cycles, 1_000_000},
	} {
		if stop := run(t, start(t, "6502", spin), c.until, c.reason); stop.CyclesRun != c.cycles {
			t.Errorf("%+v ran %d cycles, want %d", c.until, stop.CyclesRun, c.cycles)
		}
	}
}

func TestAnAddressIsAwaitedPastThePromptFor30Seconds(t *testing.T) {
	if stop := run(t, start(t, "6502", "rts"), session.Until{Addresses: []uint32{0}}, machines.Timeout); stop.CyclesRun != 30_000_000 {
		t.Errorf("%+v", stop)
	}
}

func TestLengthRunsPastThePrompt(t *testing.T) {
	s := start(t, "6502", "rts")
	run(t, s, session.Until{Frames: 3}, machines.Frames)
	if stop := run(t, s, session.Until{}, machines.Prompt); stop.CyclesRun != 0 || stop.FrameCount != 3 {
		t.Errorf("%+v", stop)
	}
}

func TestNoBudgetIsCarried(t *testing.T) {
	s := start(t, "6502", spin)
	run(t, s, session.Until{Cycles: 75_000, Addresses: []uint32{uint32(eval(t, s, "again"))}}, machines.Address)
	if stop := run(t, s, session.Until{Cycles: 1000}, machines.Cycles); stop.CyclesRun != 1000 {
		t.Errorf("ran %d cycles of 1000", stop.CyclesRun)
	}
}

func TestTextAcrossFrames(t *testing.T) {
	s := start(t, "6502", `
        lda #'a'
        sta $fff1
-       dex
        bne -
        dey
        bne -
        lda #'b'
        sta $fff1
`+spin)
	if stop := run(t, s, session.Until{Text: "^a.$"}, machines.Text); stop.Output != "ab" || !stop.TextSeen {
		t.Errorf("%+v", stop)
	}
	run(t, s, session.Until{Text: "ab", Timeout: 0.1}, machines.Timeout) // it was printed in another run
}

func TestTextDoesNotHideAnExit(t *testing.T) {
	s := start(t, "6502", "lda #'!'\nsta $fff1\nsta $fff0")
	if stop := run(t, s, session.Until{Text: "!"}, machines.Exit); !stop.TextSeen || *stop.ExitCode != '!' {
		t.Errorf("%+v", stop)
	}
}

func TestLongOutputIsCutInTheMiddle(t *testing.T) {
	s := start(t, "6502", chatter)
	var all strings.Builder
	s.Output = &all
	got := run(t, s, session.Until{Seconds: 2}, machines.Cycles).Output
	head, rest, _ := strings.Cut(got, "\n[... ")
	count, tail, _ := strings.Cut(rest, " bytes left out ...]\n")
	missing, _ := json.Number(count).Int64()
	if len(got) > 16000 || len(head) < 7000 || len(tail) < 7000 || len(head)+int(missing)+len(tail) != all.Len() ||
		!strings.HasPrefix(all.String(), head) || !strings.HasSuffix(all.String(), tail) {
		t.Errorf("of %d bytes, the record has %d, then %q left out, then %d", all.Len(), len(head), count, len(tail))
	}
	if !strings.HasPrefix(strings.Repeat(alphabet, 10000), all.String()) {
		t.Error("the stream is not whole")
	}
}

func TestCancellingKeepsOutput(t *testing.T) {
	s := start(t, "6502", "lda #'A'\nsta $fff1\n"+spin)
	ctx, cancel := context.WithCancel(t.Context())
	var reports [][2]float64
	s.Progress = func(done, total float64) {
		if reports = append(reports, [2]float64{done, total}); done >= 1 {
			cancel()
		}
	}
	if _, err := s.Run(ctx, session.Until{Seconds: 3600}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if diff := cmp.Diff([][2]float64{{0.5, 3600}, {1, 3600}}, reports); diff != "" {
		t.Error(diff)
	}
	if stop := run(t, s, session.Until{Cycles: 5}, machines.Cycles); stop.Output != "A" || stop.ElapsedCycles > 1_000_010 {
		t.Errorf("%+v", stop)
	}
}

func TestBadRunsAreRefused(t *testing.T) {
	s := start(t, "6502", spin)
	for want, until := range map[string]session.Until{
		"cycles must be more than zero":       {Cycles: -1},
		"not NaN":                             {Seconds: math.NaN()},
		"frames may be at most 180000":        {Frames: math.MaxInt64},
		"the timeout may be at most 3600":     {Timeout: math.Inf(1)},
		"regular expression":                  {Text: "(oops"},
		"$10000 is outside":                   {Addresses: []uint32{0x10000}},
		`watch "lop": there is no symbol lop`: {Watch: []string{"a", "lop"}},
	} {
		refuses(t, s, want, func() error { _, err := s.Run(t.Context(), until); return err })
	}
}

func TestAWatchThatFailsLosesNothing(t *testing.T) {
	stop := run(t, start(t, "6502", "ldy #3\nrts"), session.Until{Watch: []string{"1/x", "y"}}, machines.Prompt)
	if !cmp.Equal(stop.Watch, map[string]int64{"y": 3}) || len(stop.Warnings) != 1 {
		t.Errorf("%+v", stop)
	}
}

func TestExpressions(t *testing.T) {
	s := start(t, "6502", "s = 9\nldx #2\nrts\nTable !word $1234, $5678")
	run(t, s, session.Until{}, machines.Prompt)
	for expression, want := range map[string]int64{"Table": 0x1003, "peek16(table+X)": 0x5678, "s": 9, "reg.s": 255, "&FE40": 0xFE40} {
		if got := eval(t, s, expression); got != want {
			t.Errorf("%s = %d, want %d", expression, got, want)
		}
	}
	for expression, want := range map[string]string{"d020": "write $d020", "tab": "the nearest are Table", "-1": "not an address", "peek16($ffff)": "past the end"} {
		refuses(t, s, want, func() error { _, err := s.Address(t.Context(), expression); return err })
	}
}

func TestMemoryAndRegisters(t *testing.T) {
	ctx, s := t.Context(), open(t, "6502", nil)
	if err := errors.Join(s.Write(ctx, 0x300, 0x0A, 0x60), s.SetRegisters(ctx, session.Registers{"PC": 0x300, "a": 21})); err != nil {
		t.Fatal(err)
	}
	if stop := run(t, s, session.Until{}, machines.Prompt); stop.Registers["a"] != 42 {
		t.Errorf("%+v", stop)
	}
	if data, bank, err := s.ReadSpace(ctx, "RAM", 0x300, 2); string(data) != "\x0a\x60" || bank != "ram" {
		t.Errorf("read % x from %q: %v", data, bank, err)
	}
	refuses(t, s, "at most 1 fit", func() error { return s.Write(ctx, 0xFFFF, 1, 2) })
	refuses(t, s, "choose from ram", func() error { return s.WriteSpace(ctx, "rom", 0, []byte{1}) })
	refuses(t, s, "past the end", func() error { _, err := s.Read(ctx, 1, math.MaxInt); return err })
	refuses(t, s, "negative", func() error { _, err := s.Read(ctx, 1, -1); return err })
	refuses(t, s, "cannot hold 256", func() error { return s.SetRegisters(ctx, session.Registers{"a": 1, "x": 256}) })
}

func TestDisassemble(t *testing.T) {
	s := start(t, "65c02", "port = $fff1\ngo stz port\nbra go")
	list, err := s.Disassemble(t.Context(), "", 0x1000, 2)
	if err != nil || len(list) != 2 {
		t.Fatal(list, err)
	}
	if got, want := list[0].String()+"\n"+list[1].String(), "go:\n1000  9C F1 FF  stz port         ; source:2  go stz port\n1003  80 FB     bra go           ; source:3  bra go"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if list, err = s.Disassemble(t.Context(), "", 0xFFFE, math.MaxInt); len(list) != 2 {
		t.Errorf("at the end of memory: %v, %v", list, err)
	}
}

func TestMissingAbilities(t *testing.T) {
	ctx, s := t.Context(), open(t, "6502", nil)
	_, noPicture := s.Screenshot(ctx)
	_, noText := s.ScreenText(ctx)
	_, noSound := s.StopSoundRecording(ctx)
	for i, err := range []error{noPicture, noText, noSound, s.StartSoundRecording(ctx, 0), s.Type(ctx, "a"), s.SetKey(ctx, "a", true), s.SetJoystick(ctx, 1, 0)} {
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

// plain has only what every machine has, as an adapter may.
type plain struct{ machines.Machine }

func (p plain) Info() machines.Info {
	info := p.Machine.Info()
	info.Abilities = []machines.Ability{machines.CanPrompt}
	return info
}

func TestMachineWithoutAClock(t *testing.T) {
	inner := start(t, "6502", spin)
	s := session.Attach(plain{inner.Machine()})
	if stop := run(t, s, session.Until{Timeout: 0.7}, machines.Timeout); stop.CyclesRun != 0 || stop.Registers != nil || inner.Now().Frames != 35 {
		t.Errorf("%+v after %v", stop, inner.Now())
	}
	if _, err := s.Run(t.Context(), session.Until{Cycles: 1}); !errors.Is(err, errors.ErrUnsupported) {
		t.Error(err)
	}
}
