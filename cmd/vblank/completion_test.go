package main

import (
	"os"
	"strings"
	"testing"
)

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"run x --model bbc-b":                     "bbc-b bbc-b-1770 :4",
		"library run x --model ambi":              ":4",
		"library run x --model amib":              "amiberry :4",
		"run x --set si":                          "sid= sideways_ram= :6",
		"run x --set sid=":                        "sid=6581 sid=8580 :4",
		"run x --model a500 --set drives=":        "drives=1 drives=2 drives=3 drives=4 :4",
		"run x --model 6502 --set ''":             "exit_port= :6",
		"device vice --set video=n":               "video=ntsc :4",
		"device v":                                "vice :4",
		"compare ''":                              ":0",
		"compare x c64 c64c":                      "c64c :4",
		"asm x --dialect k":                       "kickassembler :4",
		"asm x -I ''":                             ":16",
		"roms install ''":                         "bbc aros :4",
		"mcp --compat b":                          "bizhawk :4",
		"mcp --toolsets debug,i":                  "debug,input :4",
		"install codex c":                         "claude-code claude-desktop cursor :4",
		"uninstall --project v":                   "vscode :4",
		"install codex -- --comp":                 "--compat :4",
		"install codex -- --window --compat c64b": "c64bridge :4",
	} {
		if got := strings.Join(strings.Fields(succeed(t, "__completeNoDesc "+line).stdout), " "); got != want {
			t.Errorf("%s: %s; want %s", line, got, want)
		}
	}
}

// Each list of choices is held to the message that refuses another.
func TestChoicesAreThoseOfTheCommands(t *testing.T) {
	inEmptyHome(t)
	os.WriteFile("a.asm", []byte("rts"), 0o666)
	for flag, command := range map[string]string{"compat": "mcp", "toolsets": "mcp", "log-level": "mcp", "dialect": "asm a.asm -o a.prg"} {
		r := vblank(t.Context(), command+" --"+flag+" junk")
		for _, choice := range flagChoices[flag] {
			if !strings.Contains(r.stderr, choice) && choice != "vasm" {
				t.Errorf("%s is not a choice in: %s", choice, r.stderr)
			}
		}
	}
}

func TestCompletionNeedsAShellThatItKnows(t *testing.T) {
	for _, line := range []string{"completion", "completion tcsh"} {
		if r := vblank(t.Context(), line); r.status != statusBadInput || r.stdout != "" || !strings.Contains(r.stderr, "choose from bash") {
			t.Errorf("%s: %+v", line, r)
		}
	}
	if script := succeed(t, "completion zsh").stdout; !strings.HasPrefix(script, "#compdef vblank") {
		t.Errorf("the script for zsh is %.40q", script)
	}
}
