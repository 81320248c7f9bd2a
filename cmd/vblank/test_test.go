package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/testlist"
)

func TestTestCommand(t *testing.T) {
	inFolder(t, "a.vbtest.yaml", `
- {name: greets, path: c64/hello.bas, tags: basic, expect: {output: HELLO}}
- {name: exits, model: 6502, source: "lda #3 : sta $fff0"}
- {name: later, source: rts, skip: not today}
`, "bad.yaml", "- {name: a, source: rts, frame: 1}")
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{". --junit out.xml", statusGuestFailed, "a.vbtest.yaml\nok    greets (c64, builtin)\nFAIL  exits (6502)\n      a.vbtest.yaml:3:3: the program exited with code 3\n      see vblank-failures"},
		{". --run greets --jobs 1", statusOK, "vblank: 0 of 1 tests done"},
		{". --tag basic --set sid=8580", statusOK, "1 passed, 0 failed, 0 skipped"},
		{". --skip-tag basic --list", statusOK, "a.vbtest.yaml:3: exits\na.vbtest.yaml:4: later\n"},
		{". --shard 1/1000", statusOK, "0 passed, 0 failed, 0 skipped"},
		{". bad.yaml", statusBadInput, `bad.yaml:1:26: a test has no field "frame": did you mean "frames"?`},
		{". --shard 0/2", statusBadInput, "add 1 to an index that counts from 0"},
		{". --tag basik", statusBadInput, `did you mean "basic"?`},
		{". --run nothing", statusBadInput, "no test has such a name"},
		{". --jobs 0", statusBadInput, "--jobs must be at least 1"},
		{". --junit a.vbtest.yaml", statusBadInput, "would destroy it"},
		{"gone.yaml", statusBadInput, "gone.yaml: no such file"},
		{"", statusBadInput, "an argument is missing"},
	} {
		r := vblank(t.Context(), "test "+c.line)
		if r.status != c.status || !strings.Contains(r.stdout+r.stderr, c.want) || c.status == statusBadInput && r.stdout != "" {
			t.Errorf("vblank test %s: %+v", c.line, r)
		}
	}
	if junit := contents(t, "out.xml"); !strings.Contains(junit, `tests="3" failures="1"`) {
		t.Error(junit)
	}
	var report testlist.Report
	err := json.Unmarshal([]byte(vblank(t.Context(), "test . --json").stdout), &report)
	if err != nil || report.Summary() != "1 passed, 1 failed, 1 skipped" || report.Tests[0].Firmware != "builtin" {
		t.Fatal(report, err)
	}
	if _, err := os.Stat(report.Tests[1].Bundle + "/trace.txt"); err != nil {
		t.Error(err)
	}
}
