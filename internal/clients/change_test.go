package clients

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func write(t fataler, path, text string) Place {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o640); err != nil {
		t.Fatalf("%v", err)
	}
	return Place{Config: path}
}

func content(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func apply(t fataler, plan func(Place, Server) (Change, error), at Place, s Server) (backup string) {
	t.Helper()
	change, err := plan(at, s)
	if err == nil {
		backup, err = change.Apply()
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	return backup
}

func TestPlaces(t *testing.T) {
	local := t.TempDir()
	packaged := filepath.Join(local, "Packages/Claude_abc/LocalCache/Roaming/Claude")
	os.MkdirAll(packaged, 0o777)
	for _, c := range []struct{ client, os, variable, value, config, skills string }{
		{"claude-code", "linux", "", "", "/h/.claude.json", "/h/.claude/skills"},
		{"claude-code", "darwin", "CLAUDE_CONFIG_DIR", "/c", "/c/.claude.json", "/c/skills"},
		{"claude-desktop", "darwin", "XDG_CONFIG_HOME", "/x", "/h/Library/Application Support/Claude/claude_desktop_config.json", ""},
		{"claude-desktop", "windows", "APPDATA", "/a", "/a/Claude/claude_desktop_config.json", ""},
		{"claude-desktop", "windows", "LOCALAPPDATA", local, packaged + "/claude_desktop_config.json", ""},
		{"codex", "windows", "", "", "/h/.codex/config.toml", "/h/.codex/skills"},
		{"codex", "linux", "CODEX_HOME", "/c", "/c/config.toml", "/c/skills"},
		{"cursor", "linux", "XDG_CONFIG_HOME", "/x", "/h/.cursor/mcp.json", "/h/.cursor/skills"},
		{"vscode", "linux", "XDG_CONFIG_HOME", local, local + "/Code/User/mcp.json", "/h/.copilot/skills"},
		{"vscode", "linux", "XDG_CONFIG_HOME", "relative", "/h/.config/Code/User/mcp.json", "/h/.copilot/skills"},
		{"vscode", "windows", "", "", "/h/AppData/Roaming/Code/User/mcp.json", "/h/.copilot/skills"},
		{"gemini", "linux", "GEMINI_CLI_HOME", "/g", "/g/.gemini/settings.json", "/g/.gemini/skills"},
	} {
		got := client(c.client).user(system{c.os, "/h", func(name string) string { return map[string]string{c.variable: c.value}[name] }})
		if want := (Place{Config: filepath.FromSlash(c.config), Skills: filepath.FromSlash(c.skills)}); got != want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestRemovingGivesTheOriginalBack(t *testing.T) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "60")
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		c, before, _ := draw(t, false)
		s := drawServer(t)
		at := write(t, filepath.Join(dir, c.Name), before) // among the backups of earlier rounds
		backup := apply(t, c.Register, at, s)
		if again := apply(t, c.Register, at, s); again != "" || content(backup) != before {
			t.Fatalf("backed up %q as %q, and then to %q", before, content(backup), again)
		}
		if apply(t, c.Unregister, at, s); content(at.Config) != before {
			t.Fatalf("%q came back as %q", before, content(at.Config))
		}
	})
}

func TestLaterEditsOutliveTheEntry(t *testing.T) {
	c, at := client("gemini"), write(t, filepath.Join(t.TempDir(), "s.json"), `{"theme": "dark"}`)
	first := apply(t, c.Register, at, ours)
	edited := strings.Replace(content(at.Config), "dark", "light", 1)
	write(t, at.Config, edited)
	second := apply(t, c.Unregister, at, ours)
	want := []string{`{"theme": "dark"}`, edited, `{"theme": "light", "mcpServers": {}}`}
	if diff := cmp.Diff(want, []string{content(first), content(second), content(at.Config)}); diff != "" {
		t.Error(diff)
	}
}

func TestArgumentsStayUnlessGiven(t *testing.T) {
	c, at := client("codex"), Place{Config: filepath.Join(t.TempDir(), "new/config.toml")}
	apply(t, c.Register, at, Server{"c64", "/old/vblank", []string{"mcp", "--window"}})
	apply(t, c.Register, at, Server{"c64", "/new/vblank", nil})
	got, err := c.Servers(at.Config)
	if want := []Server{{"c64", "/new/vblank", []string{"mcp", "--window"}}}; err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	apply(t, c.Unregister, at, Server{Name: "c64"})
	if _, err := os.Stat(at.Config); err == nil {
		t.Errorf("the file that was made is left as %q", content(at.Config))
	}
}

func TestLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes, and few users may make links")
	}
	c, dir := client("cursor"), t.TempDir()
	target, link, fresh := write(t, filepath.Join(dir, "dotfile"), "{}").Config, filepath.Join(dir, "link"), filepath.Join(dir, "fresh")
	os.Chmod(target, 0o640)
	os.Symlink("dotfile", link)
	backup := apply(t, c.Register, Place{Config: link}, ours)
	apply(t, c.Register, Place{Config: fresh}, ours)
	if to, _ := os.Readlink(link); to != "dotfile" || !strings.Contains(content(target), "vblank") {
		t.Errorf("the link leads to %q, and its file holds %q", to, content(target))
	}
	for path, want := range map[string]os.FileMode{target: 0o640, backup: 0o600, fresh: 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode() != want {
			t.Errorf("%s: %v, %v; want %v", path, info, err, want)
		}
	}

	os.Chmod(target, 0o440)
	change, _ := c.Unregister(Place{Config: link}, ours)
	if _, err := change.Apply(); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file: %v", err)
	}
	os.Remove(target)
	if _, err := c.Register(Place{Config: link}, ours); err == nil || !strings.Contains(err.Error(), "is a link to dotfile") {
		t.Errorf("a broken link: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings")
	for _, c := range []struct{ client, text, want string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", `settings: line 3: invalid character '"' after object value`},
		{"cursor", "{\n\"a\": {\n", "line 2: it ends too soon"},
		{"cursor", "\n[]", "line 2: it does not hold an object"},
		{"cursor", "{\n\"mcpServers\": []}", "line 2: mcpServers does not hold servers by name"},
		{"cursor", "\xFF\xFE{\x00}\x00", "UTF-16"},
		{"cursor", `{"mcpServers": {"vblank": {"url": "http://x"}}}`, "another --name"},
		{"codex", "a = 1\nb = \n", "line 2: "},
		{"codex", "[a]\n\n[a]\n", "line 3: "},
		{"codex", "[[mcp_servers]]\n", "line 1: mcp_servers does not hold"},
		{"codex", "[mcp_servers.vblank.args]\n", "by hand"},
	} {
		if _, err := client(c.client).Register(write(t, path, c.text), ours); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v; want %s", c.text, err, c.want)
		}
	}

	at := write(t, path, `{"mcpServers": {"git": {"command": "npx"}}}`)
	if _, err := client("cursor").Unregister(at, Server{Name: "git"}); err == nil || !strings.Contains(err.Error(), "runs npx, not vblank") {
		t.Errorf("removing another server: %v", err)
	}
	change, _ := client("cursor").Register(at, ours)
	write(t, path, "{}")
	if _, err := change.Apply(); err == nil || content(path) != "{}" {
		t.Errorf("a file that changed meanwhile became %q: %v", content(path), err)
	}
}

func TestDiffShowsOnlyWhatChanges(t *testing.T) {
	at := write(t, filepath.Join(t.TempDir(), "c"), "[mcp_servers.vblank]\ncommand = 'x'\nenv.KEY = 'secret'\nargs = []\n[b]\n")
	change, _ := client("codex").Register(at, ours)
	if diff := cmp.Diff("@@ line 2\n-command = 'x'\n-args = []\n+command = \"/bin/vblank\"\n+args = [\"mcp\"]\n", change.Diff()); diff != "" {
		t.Error(diff)
	}
}

func TestDiffHidesOtherValues(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c")
	for _, c := range []struct {
		plan func(Place, Server) (Change, error)
		text string
	}{
		{client("claude-code").Register, "{\n  \"key\": \"hunter2\"\n}"},
		{client("cursor").Register, `{"mcpServers": {"git": {"args": ["a\"", "hunter2"]}}}`},
		{client("codex").Unregister, "[mcp_servers.vblank]\ncommand = '/bin/vblank'\nenv.KEY = 'hunter2'\n"},
	} {
		change, err := c.plan(write(t, path, c.text), ours)
		if diff := change.Diff(); err != nil || strings.Contains(diff, "hunter2") || !strings.Contains(diff, "/bin/vblank") || !strings.Contains(diff, "command") {
			t.Errorf("%q: %v, and it shows:\n%s", c.text, err, diff)
		}
	}
}

func TestEntriesThatAreNotOverwrittenByAccident(t *testing.T) {
	c, path := client("cursor"), filepath.Join(t.TempDir(), "c")
	for _, row := range []struct {
		name, entry, want string
		meant             []string
	}{
		{"git", `{"command": "npx"}`, "runs npx, not vblank", []string{"mcp", "--compat", "jsbeeb"}},
		{"vblank", `{"command": "wsl", "args": ["vblank", "mcp", "--window"]}`, "through wsl", []string{"mcp"}},
		{"vblank", `{"type": "http", "serverUrl": "x"}`, "another --name", nil},
	} {
		at := write(t, path, `{"mcpServers": {"`+row.name+`": `+row.entry+`}}`)
		if _, err := c.Register(at, Server{Name: row.name, Command: ours.Command}); err == nil || !strings.Contains(err.Error(), row.want) {
			t.Errorf("%s: %v; want %s", row.entry, err, row.want)
		}
		if s := (Server{row.name, ours.Command, row.meant}); row.meant != nil {
			apply(t, c.Register, at, s)
			if got, err := c.Servers(path); !cmp.Equal(got, []Server{s}) {
				t.Errorf("%s became %v, %v", row.entry, got, err)
			}
		}
	}
}

func TestTwoClientsWithOneFolderOfSkills(t *testing.T) {
	at := Place{Skills: t.TempDir()}
	for _, remove := range []bool{false, true} {
		first, _ := Skill(at, "vblank", "text", remove)
		second, _ := Skill(at, "vblank", "text", remove)
		for _, change := range []Change{first, second} {
			if _, err := change.Apply(); err != nil || (content(change.Path) == "text") == remove {
				t.Errorf("remove=%t: %v, and the skill is %q", remove, err, content(change.Path))
			}
		}
	}
}
