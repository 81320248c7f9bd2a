package main

import (
	"strings"
	"testing"
)

func TestAnalysisFiles(t *testing.T) {
	inFolder(t, "a.asm", "start nop\n rts\n rts", "a.bin", "\xea\x60", "a.vs", "al C:2000 .go")
	succeed(t, "run a.asm --model 6502 --lcov a.info --profile a.pb.gz")
	succeed(t, "run a.bin --model 6502 --symbols a.vs --address go --trace a.txt --trace-last 1")
	for file, want := range map[string]string{"a.info": "SF:a.asm\nDA:1,1\nDA:2,1\nDA:3,0\n", "a.pb.gz": "\x1f\x8b", "a.txt": "go+1\n"} {
		if got := contents(t, file); !strings.Contains(got, want) || strings.Contains(got, "nop") {
			t.Errorf("%s holds %q; want %q", file, got, want)
		}
	}
	for command, want := range map[string]string{
		"run a.bin --address 4096 --lcov b.info": "needs lines",
		"run a.asm --symbols a.vs --trace a.vs":  "would destroy it",
		"run a.asm --symbols a.asm":              "not a symbol file",
	} {
		if got := vblank(t.Context(), command); !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %q; want %q", command, got.stderr, want)
		}
	}
}
