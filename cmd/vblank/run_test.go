package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/roms/romstest"
)

func TestRunSuggestsABBCForItsListings(t *testing.T) {
	inFolder(t, "beeb.bas", "10 MODE 7\n20 PROCa\n", "own.bas", "10 PRINT \":VDU\";1/0:REM :MODE\n", "fine.bas", "10 MODE=7\n")
	for command, hinted := range map[string]bool{"run beeb.bas": true, "run beeb.bas --model c64": false, "run own.bas": false, "run fine.bas": false} {
		if got := vblank(t.Context(), command); strings.Contains(got.stderr, "MODE is a word of BBC BASIC: try --model bbc-b") != hinted || !hinted && strings.Contains(got.stderr, "BBC") {
			t.Errorf("vblank %s: %+v", command, got)
		}
	}
}

func TestRunExplainsEmptyDrivesAndJunk(t *testing.T) {
	inFolder(t, "open.bas", "10 X=OPENOUT\"A\"\n", "junk.ssd", strings.Repeat("\xff\x01\x97\xfe", 50<<10))
	romstest.Need(t, roms.BBCOS, roms.MasterMOS)
	got := vblank(t.Context(), "run open.bas --model bbc-master --timeout 2")
	if got.status != 3 || !strings.Contains(got.stderr, "--drive 0=blank:ssd") || strings.Contains(got.stderr, "--timeout") {
		t.Errorf("with an empty drive: %+v", got)
	}
	if got = vblank(t.Context(), "run junk.ssd"); got.status != 2 || strings.Count(got.stderr, "no DFS catalogue") != 1 {
		t.Errorf("with junk: %+v", got)
	}
}

func TestRunGoesOnFromAState(t *testing.T) {
	inFolder(t, "list.yaml", `[{name: slow, source: "10 FOR I=1 TO 2000:NEXT:PRINT I", model: c64-ntsc, timeout_secs: 0.1}]`)
	vblank(t.Context(), "test list.yaml")
	states, _ := filepath.Glob("vblank-failures/*/state.vbstate")
	if len(states) != 1 {
		t.Fatalf("the failure left %v", states)
	}
	if got := succeed(t, "run "+filepath.ToSlash(states[0])); strings.TrimSpace(got.stdout) != "2001" {
		t.Errorf("got %+v", got)
	}
}
