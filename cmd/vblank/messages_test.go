package main

import (
	"strings"
	"testing"
)

func TestAsmRefusesTheNamesOfOtherFormats(t *testing.T) {
	inFolder(t, "a.asm", "rts")
	for _, name := range []string{"a.crt", "a.D64", "a.p00"} {
		if got := vblank(t.Context(), "asm a.asm -o "+name); got.status != statusBadInput || !strings.Contains(got.stderr, "name it .prg or .bin") {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestBenchAtThePrompt(t *testing.T) {
	t.Parallel()
	if got := succeed(t, "bench --prompt --seconds 5 --warm-up 1 --windows 1").stdout; !strings.HasPrefix(got, "The prompt on c64") {
		t.Errorf("bench printed:\n%s", got)
	}
}

func TestBenchCountsOneWindow(t *testing.T) {
	inFolder(t)
	if got := succeed(t, "bench --seconds 1 --warm-up 1 --windows 1").stdout; !strings.Contains(got, "in 1 window of") {
		t.Error(got)
	}
}
