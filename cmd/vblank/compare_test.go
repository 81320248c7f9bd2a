package main

import (
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	inFolder(t, "same.bas", "10 print 1", "clock.bas", "10 print peek(678):poke 53280,peek(678)")
	if got := succeed(t, "compare same.bas c64 c64-ntsc --expect 1 --picture both.png"); !strings.Contains(got.stdout, "are the same") {
		t.Errorf("%+v", got)
	}
	if !strings.HasPrefix(contents(t, "both.png"), "\x89PNG") {
		t.Error("the picture is not a PNG")
	}
	for commandLine, want := range map[string]string{
		"compare clock.bas c64 c64-ntsc":           "  border: -1 +0\n  row 1, characters in columns 1\n    - 1\n    + 0\n",
		"compare same.bas c64 c64-ntsc --expect 2": "without the expected text",
	} {
		if got := vblank(t.Context(), commandLine); got.status != statusGuestFailed || !strings.Contains(got.stdout, want) {
			t.Errorf("vblank %s: %+v, want %q", commandLine, got, want)
		}
	}
}
