// Package archtest holds the module to the layout in docs/architecture.md.
package archtest

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/vblank-emu/vblank/"

// floors gives each package the floor of the first pattern that matches it or a
// folder above it. A package imports from its own floor and those below.
var floors = []struct {
	floor    int
	patterns []string
}{
	{7, []string{"cmd", "examples", "machines/remote/libretro/internal/testrom"}},
	{6, []string{"mcpserver", "machines/machinetest", "internal/library", "internal/compare", "internal/testlist", "internal/desk", "internal/panels"}},
	{5, []string{"machines/session", "machines/catalog"}},
	{4, []string{"machines/*"}},
	{3, []string{"machines"}},
	{2, append([]string{"internal/media/*", "internal/music/player", "testroms"}, chips...)},
	{1, []string{"video", "audio", "internal"}},
}

// chips know nothing of each other: only a machine wires them together.
var chips = []string{"cpu6502", "cpu68k", "video/*", "audio/*", "internal/chips/*"}

// reserved says who alone may import each heavy dependency, so that users of the
// library link none of them and vblank stays one static binary.
var reserved = map[string][]string{
	"C":                                      nil,
	"net/http":                               {"mcpserver", "internal/reference", "testroms", "machines/remote/ultimate", "machines/remote/internal/standin"},
	"github.com/ebitengine/purego":           {"cmd/vblank-libretro"},
	"github.com/hajimehoshi/ebiten":          {"cmd/vblank-view"},
	"github.com/modelcontextprotocol/go-sdk": {"mcpserver", "cmd/vblank"},
	"github.com/spf13/cobra":                 {"cmd"},
}

// within returns the folder, pkg or one above it, that matches a pattern, or "".
func within(pkg string, patterns ...string) string {
	for dir := pkg; dir != "."; dir = path.Dir(dir) {
		for _, pattern := range patterns {
			if ok, _ := path.Match(pattern, dir); ok {
				return dir
			}
		}
	}
	return ""
}

func floorOf(pkg string) int {
	for _, f := range floors {
		if within(pkg, f.patterns...) != "" {
			return f.floor
		}
	}
	return 0
}

// check says what is wrong with pkg importing imported, if anything.
func check(pkg, imported string) error {
	target, ours := strings.CutPrefix(imported, module)
	if target == "internal/reference" && within(pkg, "cmd", "mcpserver", "internal/desk") == "" {
		return fmt.Errorf("imports %s, and so net/http", target)
	}
	if !ours {
		for dependency, owners := range reserved {
			if within(imported, dependency) != "" && within(pkg, owners...) == "" {
				return fmt.Errorf("imports %s, which is only for %v", imported, owners)
			}
		}
		return nil
	}
	if from, to := floorOf(pkg), floorOf(target); to > from {
		return fmt.Errorf("on floor %d imports %s on floor %d", from, target, to)
	}
	if from, to := within(pkg, chips...), within(target, chips...); from != "" && to != "" && from != to {
		return fmt.Errorf("is a chip and imports another, %s", target)
	}
	return nil
}

// Files are parsed, not built, so that those for other systems count too. Tests
// and generators may import from any floor.
func TestImportsPointDown(t *testing.T) {
	tree, checked := os.DirFS("../.."), 0
	err := fs.WalkDir(tree, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && name != "." && (d.Name()[0] == '.' || d.Name() == "testdata"):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(tree, name)
		if err != nil || slices.Contains(strings.Split(string(source), "\n"), "//go:build ignore") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		checked++
		pkg := path.Dir(name)
		if floorOf(pkg) == 0 {
			t.Errorf("%s is on no floor", name)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if err := check(pkg, imported); err != nil {
				t.Errorf("%s %v", name, err)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		pkg, imported string
		allowed       bool
	}{
		{"machines/c64", module + "video/vicii", true},
		{"machines/session", module + "machines/catalog", true},
		{"cpu6502/asm", module + "cpu6502", true},
		{"video/vicii", module + "video", true},
		{"mcpserver/internal/tools", "github.com/modelcontextprotocol/go-sdk/mcp", true},
		{"machines", module + "machines/c64", false},
		{"machines/remote/vice", module + "machines/session", false},
		{"internal/state", module + "internal/chips/cia", false},
		{"video/vicii", module + "cpu6502", false},
		{"internal/chips/cia", module + "internal/chips/via", false},
		{"machines/machinetest", "github.com/modelcontextprotocol/go-sdk/mcp", false},
		{"cmd/vblank", "github.com/hajimehoshi/ebiten/v2", false},
		{"audio/sid", "C", false},
		{"machines/session", "net/http", false},
		{"machines/session", module + "internal/reference", false},
	} {
		if err := check(c.pkg, c.imported); (err == nil) != c.allowed {
			t.Errorf("%s importing %s: %v; want allowed = %t", c.pkg, c.imported, err, c.allowed)
		}
	}
}
