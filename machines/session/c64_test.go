package session_test

import (
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// ask reads a line into buffer.
const ask = `
        ldy #0
-       jsr $ffcf
        sta buffer,y
        iny
        cmp #13
        bne -
        jsr $ffd2
        lda #'!'
        jsr $ffd2
        rts
buffer  !fill 80`

func TestInputIsToldFromThePrompt(t *testing.T) {
	s := start(t, "c64", ask)
	run(t, s, session.Until{}, machines.Input)
	if err := s.Type(t.Context(), "hi 5\n"); err != nil || s.Untyped() != "" {
		t.Fatalf("%v, with %q untyped", err, s.Untyped())
	}
	stop := run(t, s, session.Until{}, machines.Prompt)
	line, _ := s.Read(t.Context(), uint32(eval(t, s, "buffer")), 5)
	if string(line) != "HI 5\r" || !strings.HasSuffix(strings.TrimSpace(stop.Output), "!") || stop.Firmware != "builtin" || stop.Beam == nil {
		t.Errorf("read %q, and stopped with %+v", line, stop)
	}
}

func TestAnExitWhileTypingIsInTheNextRecord(t *testing.T) {
	s := start(t, "c64", "- jsr $ffe4\nbeq -\njsr $ffd2\nsta $d7ff\nrts")
	run(t, s, session.Until{Frames: 50}, machines.Frames)
	if err := s.Type(t.Context(), "12345"); err != nil {
		t.Fatal(err)
	}
	stop := run(t, s, session.Until{}, machines.Exit)
	if *stop.ExitCode != '1' || stop.Output != "1" || !strings.HasSuffix(stop.Untyped, "345") {
		t.Errorf("%+v", stop)
	}
	s.CancelTyping()
	run(t, s, session.Until{}, machines.Prompt)
}

func TestUntypableTextIsRefused(t *testing.T) {
	s := open(t, "c64", nil)
	refuses(t, s, "{", func() error { return s.Type(t.Context(), "abc{}") })
}

func TestTextOnTheScreen(t *testing.T) {
	s := start(t, "c64", "lda #26\nsta $0400 + 20*40\nsta $0401 + 20*40\n"+spin)
	if stop := run(t, s, session.Until{Text: "^ZZ$"}, machines.Text); stop.Output != "" {
		t.Errorf("%+v", stop)
	}
}

func TestATimeoutKeepsTheOutput(t *testing.T) {
	s := start(t, "c64", "loop lda #'H'\njsr $ffd2\nlda #13\njsr $ffd2\njmp loop")
	if stop := run(t, s, session.Until{Timeout: 1}, machines.Timeout); !strings.HasPrefix(stop.Output, "H\nH\nH\n") {
		t.Errorf("%+v", stop)
	}
}

func TestResetComesBackToThePrompt(t *testing.T) {
	s := start(t, "c64", "here jam")
	run(t, s, session.Until{}, machines.Halted)
	if err := s.Reset(t.Context()); err != nil {
		t.Fatal(err)
	}
	if stop := run(t, s, session.Until{Watch: []string{"here"}}, machines.Prompt); stop.CyclesRun != 0 || stop.Output != "" {
		t.Errorf("%+v", stop)
	}
}
