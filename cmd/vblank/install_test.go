package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/clients"
	"github.com/vblank-emu/vblank/internal/skill"
)

// inEmptyHome moves the test to a project in a new home folder, where no variable leads out
// of it, and lets the test's own program stand for vblank.
func inEmptyHome(t *testing.T) (home, self string) {
	home = t.TempDir()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range strings.Fields("VBLANK_ XDG_ CLAUDE_ CODEX_ GEMINI_ APPDATA LOCALAPPDATA VICE_ AMIBERRY_ BIZHAWK_ C64 U2_") {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	for _, name := range []string{"HOME", "USERPROFILE", "PATH", "VBLANK_LIBRETRO_DIR"} {
		t.Setenv(name, home)
	}
	t.Setenv("VBLANK_HOME", filepath.Join(home, "data"))
	os.Mkdir(filepath.Join(home, "project"), 0o777)
	t.Chdir(filepath.Join(home, "project"))

	self, _ = os.Executable()
	usual := ownPath
	ownPath = func() (string, error) { return self, nil }
	t.Cleanup(func() { ownPath = usual })
	return home, self
}

// everythingIn lists files and, with a slash, folders.
func everythingIn(dir string) (names []string) {
	fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, _ error) error {
		if d.IsDir() {
			name += "/"
		}
		names = append(names, name)
		return nil
	})
	return names[1:]
}

func TestInstallAndUninstallEveryClient(t *testing.T) {
	home, self := inEmptyHome(t)
	all := strings.Join(clients.Names(), " ")
	r := succeed(t, "install --skill --dry-run "+all)
	if got := everythingIn(home); len(got) != 1 || !strings.Contains(r.stdout, "+[mcp_servers.vblank]\n") {
		t.Fatalf("the dry run made %v, and said:\n%s", got, r.stdout)
	}

	r = succeed(t, "install --skill "+all+" codex -- --root . --window --toolsets=debug,input")
	project, _ := os.Getwd()
	want := []clients.Server{{Name: "vblank", Command: self, Args: []string{"mcp", "--root", project, "--window", "--toolsets", "debug,input"}}}
	for _, client := range clients.All() {
		at, _ := client.User()
		if got, err := client.Servers(at.Config); !cmp.Equal(got, want) {
			t.Errorf("%s has %v, %v", client.Name, got, err)
		}
		if at.Skills != "" && contents(t, filepath.Join(at.Skills, "vblank", "SKILL.md")) != skill.Text {
			t.Errorf("%s has another skill", client.Name)
		}
	}
	if r.stderr != "Claude Desktop has no folder of skills.\n" {
		t.Errorf("it warned %q", r.stderr)
	}
	if r = succeed(t, "install --skill "+all); strings.Count(r.stdout, "is already in") != strings.Count(r.stdout, "\n") {
		t.Errorf("a second time:\n%s", r.stdout)
	}

	succeed(t, "uninstall --skill "+all)
	for _, name := range everythingIn(home) {
		if !strings.HasSuffix(name, "/") || strings.Contains(name, "vblank") {
			t.Errorf("%s is left", name)
		}
	}
}

func TestInstallInAProjectOrAFile(t *testing.T) {
	inEmptyHome(t)
	const mine = "// mine\n{\"servers\": {\"beeb\": {\"command\": \"npx\", \"env\": {\"A\": \"1\"}}}}\n"
	os.WriteFile("other.json", []byte(mine), 0o666)
	r := succeed(t, "install vscode --config other.json --name beeb -- --compat jsbeeb")
	if got := contents(t, "other.json"); !strings.Contains(got, `"env": {"A": "1"}, "args": ["mcp", "--compat", "jsbeeb"]`) ||
		!strings.Contains(r.stdout, "other.json.vblank-1.bak") || contents(t, "other.json.vblank-1.bak") != mine {
		t.Errorf("it wrote %s, and said %s", got, r.stdout)
	}
	succeed(t, "install vscode --config other.json --name beeb --")
	if got := contents(t, "other.json"); !strings.Contains(got, `["mcp"]`) {
		t.Errorf("with nothing after --: %s", got)
	}
	succeed(t, "install vscode --config other.json --name beeb --remove")
	if got := contents(t, "other.json"); got != "// mine\n{\"servers\": {}}\n" {
		t.Errorf("after removal: %s", got)
	}

	succeed(t, "install --project claude-code codex cursor vscode gemini")
	for _, name := range []string{".mcp.json", ".codex/config.toml", ".cursor/mcp.json", ".vscode/mcp.json", ".gemini/settings.json"} {
		if !strings.Contains(contents(t, name), `["mcp"]`) {
			t.Errorf("%s holds %s", name, contents(t, name))
		}
	}
}

func TestInstallRefusesAndWritesNothing(t *testing.T) {
	home, _ := inEmptyHome(t)
	os.WriteFile(filepath.Join(home, ".claude.json"), []byte("{\n\"a\" 1}"), 0o666)
	before := everythingIn(home)
	for command, want := range map[string]string{
		"install":                                           "choose from claude-code, ",
		"install codex emacs":                               `no client "emacs"`,
		"install codex claude-code":                         ".claude.json: line 2: invalid character '1'",
		"install codex claude-desktop --project":            "no settings for a project",
		"install codex cursor --config x":                   "give one client",
		"install codex --config .":                          "not an ordinary file",
		"install codex --name 'a b'":                        "letters, digits",
		"install codex --root .":                            "put -- before",
		"install codex --turbo":                             "see vblank install --help",
		"install codex -- --root ../.claude.json":           "is a file, not a folder",
		"install codex -- --turbo":                          "unknown flag: --turbo",
		"install codex -- cursor":                           "named before --",
		"install codex -- --compat mame":                    "choose from jsbeeb",
		"install codex -- --compat jsbeeb,bizhawk":          "choose from jsbeeb",
		"install codex -- --compat jsbeeb --toolsets debug": "cannot go with --compat",
		"install codex -- --root nowhere":                   "--root nowhere is not there",
		"install codex -- --max-machines 0":                 "more than zero",
		"install codex -- --max-seconds soon":               "invalid argument",
		"install codex -- --window --http 127.0.0.1:0":      "--http is for an HTTP server",
		"install codex -- --token secret":                   "--token is for an HTTP server",
	} {
		if r := vblank(t.Context(), command); r.status != statusBadInput || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: %+v; want %s", command, r, want)
		}
	}
	if diff := cmp.Diff(before, everythingIn(home)); diff != "" {
		t.Error(diff)
	}
}

func TestTheLinkIsRegisteredNotItsTarget(t *testing.T) {
	home, _ := inEmptyHome(t)
	versioned, link := filepath.Join(home, "vblank-1.0.exe"), filepath.Join(home, "vblank.exe")
	os.WriteFile(versioned, nil, 0o777)
	os.WriteFile(filepath.Join(home, "other.exe"), nil, 0o777)
	if err := os.Symlink(versioned, link); err != nil {
		t.Skip(err)
	}
	for called, want := range map[string]string{"vblank.exe": link, "../vblank.exe": link, "other.exe": versioned, "gone": versioned} {
		if got, err := lastingPath(called, versioned); got != want || err != nil {
			t.Errorf("called as %s: %s, %v", called, got, err)
		}
	}
	if _, err := lastingPath("", filepath.Join(home, "go-build123", "vblank")); err == nil {
		t.Error("the program of go run was taken")
	}
}
