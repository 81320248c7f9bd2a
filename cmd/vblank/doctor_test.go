package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/clients"
)

func doctorFindings(t *testing.T, status int) map[string]finding {
	t.Helper()
	r := vblank(t.Context(), "doctor --json")
	var c checkup
	if err := json.Unmarshal([]byte(r.stdout), &c); err != nil || r.status != status || strings.Contains(r.stdout+r.stderr, "hunter2") {
		t.Fatalf("%+v: %v", r, err)
	}
	found := map[string]finding{}
	for _, f := range c.Findings {
		if found[f.Section+"/"+f.Name] = f; f.Status != inOrder && f.Advice == "" {
			t.Errorf("there is no advice in %+v", f)
		}
	}
	return found
}

func TestDoctorInAnEmptyHome(t *testing.T) {
	home, _ := inEmptyHome(t)
	found := doctorFindings(t, statusOK)
	for name, want := range map[string]condition{
		"vblank/self-test": inOrder, "vblank/vblank-view": absent, "roms/acorn": absent, "firmware/a500": inOrder,
		"firmware/bbc-b": absent, "cores/nestopia": absent, "emulators/bizhawk": absent, "emulators/c64u": absent, "clients/codex": absent,
	} {
		if found[name].Status != want {
			t.Errorf("%s is %+v; want %s", name, found[name], want)
		}
	}
	if text := succeed(t, "doctor").stdout; !strings.Contains(text, "a500 a500plus") || !strings.Contains(text, "run: vblank roms install bbc\n") {
		t.Errorf("it printed:\n%s", text)
	}
	if got := everythingIn(home); len(got) != 1 {
		t.Errorf("it made %v", got)
	}
}

func TestDoctorFindsWhatIsThereAndWhatIsBroken(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the files have the names of Linux's")
	}
	home, self := inEmptyHome(t)
	succeed(t, "install codex")
	for name, text := range map[string]string{
		"x64sc": "", "amiberry": "", "mgba_libretro.so": "",
		".c64bridge.json":   `{"u2": {"host": "127.0.0.1", "networkPassword": "hunter2"}}`,
		".claude.json":      "{\n\"token\": hunter2}",
		"project/.mcp.json": `{"mcpServers": {"other": {"command": "hunter2"}}}`,
	} {
		os.WriteFile(filepath.Join(home, name), []byte(text), 0o777)
	}
	ownPath = func() (string, error) { return filepath.Join(home, "vblank"), nil }
	succeed(t, "install cursor --project --name c64")
	t.Setenv("BIZHAWK_BINARY", filepath.Join(home, "gone"))

	found := doctorFindings(t, statusGuestFailed)
	for name, want := range map[string]string{
		"emulators/vice":      "ok  " + home + "/x64sc",
		"emulators/amiberry":  "ok  " + home + "/amiberry",
		"emulators/bizhawk":   "broken   BIZHAWK_BINARY names no program",
		"emulators/u2":        "ok set to 127.0.0.1:80, with a password",
		"cores/mgba":          "ok Game Boy Advance, Game Boy, Game Boy Color " + home + "/mgba_libretro.so",
		"clients/codex":       "ok vblank runs " + self,
		"clients/claude-code": "broken  " + home + "/.claude.json line 2 ",
		"clients/cursor":      "broken c64 runs " + home + "/vblank, which is not there " + home + "/project/.cursor/mcp.json run: vblank install --project cursor --name c64",
	} {
		f := found[name]
		if got := strings.Join([]string{string(f.Status), f.Detail, f.Path, f.Advice}, " "); !strings.HasPrefix(got, want) {
			t.Errorf("%s is %q; want %q", name, got, want)
		}
	}
	if f, ok := found["cores/gambatte"]; ok {
		t.Errorf("mgba runs the Game Boy, and yet: %+v", f)
	}
}

func TestDoctorChecksAnEntrysArguments(t *testing.T) {
	home, _ := inEmptyHome(t)
	program, file := filepath.Join(home, "vblank.exe"), filepath.Join(home, "mcp.json")
	os.WriteFile(program, nil, 0o777)
	cursor, _ := clients.Lookup("cursor")
	for want, lists := range map[condition][][]string{
		broken: {{}, {"mcp", "--root", filepath.Join(home, "gone")}, {"mcp", "--root", program}, {"mcp", "--windw"}, {"mcp", "--diagnostics", ""}},
		inOrder: {{"mcp"}, {"mcp", "--root", home}, {"mcp", "--root", "src"}, {"mcp", "--compat", "${MODE}"}, {"mcp", "--docs", program},
			{"mcp", "--log-level", "DEBUG", "--toolsets="}},
	} {
		for _, args := range lists {
			entry, _ := json.Marshal(map[string]any{"command": program, "args": args})
			os.WriteFile(file, []byte(`{"mcpServers": {"vblank": `+string(entry)+`}}`), 0o666)
			if got := examineSettings(cursor, file, "vblank install cursor"); len(got) != 1 || got[0].Status != want {
				t.Errorf("%q: %+v; want %s", args, got, want)
			}
		}
	}
}
