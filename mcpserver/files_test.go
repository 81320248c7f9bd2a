package mcpserver_test

//lint:file-ignore SA1019 The protocol deprecates roots, but clients still name their folders so.

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

const outside = "outside the allowed folders"

func include(path string) string { return " nop\n !binary \"" + filepath.ToSlash(path) + "\"\n" }

func TestFilesInEachKindOfRoot(t *testing.T) {
	flagged := t.TempDir()
	c := connectWith(t, mcpserver.Options{Roots: []string{flagged}}, "", t.TempDir())
	m := c.create("c64")
	for name, dir := range map[string]string{"flag.prg": flagged, "cwd.prg": c.dir, "home.prg": os.Getenv("VBLANK_HOME")} {
		for _, path := range []string{name, write(t, dir, name, "\x00\xc0\xa9\x01\x60")} {
			got := m.do("load_program", args{"path": path})
			equal(t, path, []any{got.Format, got.Address, got.Length}, []any{"prg", 0xC000, 3})
		}
	}
	m.do("load_program", args{"path": "cwd.prg", "address": "$2000"})
	equal(t, "a raw file", m.do("read_memory", args{"address": "$2000", "length": 5}).Hex, "00c0a90160")
}

func TestIncludesAreFoundBesideTheirFile(t *testing.T) {
	c := connect(t)
	write(t, c.dir, "game/main.asm", ` !source "../lib/hello.asm"`)
	write(t, c.dir, "lib/hello.asm", hello)
	got := c.call("run_program", args{"path": "game/main.asm"})
	equal(t, "the run", []string{got.Output, got.Model, got.Dialect}, []string{"HELLO\n", "c64", "acme"})
	equal(t, "an include in source text", c.call("run_asm", args{"source": ` !source "lib/hello.asm"`}).Output, "HELLO\n")
}

func TestFilesOutsideTheRootsAreRefused(t *testing.T) {
	base := t.TempDir()
	private := write(t, base, "private/own.asm", hello)
	write(t, base, "work/main.asm", ` !source "../private/own.asm"`)
	m := connectWith(t, mcpserver.Options{}, "", filepath.Join(base, "work")).create("c64")

	paths := []string{private, "../private/own.asm", "main.asm"}
	if os.Symlink(private, filepath.Join(m.dir, "link.asm")) == nil {
		paths = append(paths, "link.asm")
	}
	for _, path := range paths {
		for _, tool := range []string{"run_program", "load_program", "assemble"} {
			m.refuseUnchanged(tool, args{"path": path}, outside, "--root")
		}
	}
	m.refuseUnchanged("run_asm", args{"source": include(private)}, outside)
	m.refuse("assemble", args{"source": include(private)}, outside)
}

func TestTheTopFolderIsNotARoot(t *testing.T) {
	path := write(t, t.TempDir(), "hello.asm", hello)
	top := filepath.VolumeName(path) + string(filepath.Separator)
	connectWith(t, mcpserver.Options{}, "", top).refuse("assemble", args{"path": path}, outside)
}

func TestClientRoots(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			project := filepath.Join(t.TempDir(), "my project")
			path := write(t, project, "data.bin", "\x01\x02")
			uri := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(project), "/")}).String()
			m := connectWith(t, mcpserver.Options{}, version, t.TempDir()).create("6502")
			load := args{"path": path, "address": 0}

			m.refuseUnchanged("load_program", load, outside)
			m.sdk.AddRoots(&mcp.Root{URI: uri})
			equal(t, "an absolute path", m.do("load_program", load).Length, 2)
			equal(t, "an include", m.do("assemble", args{"source": include("data.bin")}).Hex, "ea0102")

			// The calls before the one that needs the roots are made once.
			got := m.call("batch", args{"calls": []args{
				{"tool": "run_frames", "arguments": m.with(nil)},
				{"tool": "load_program", "arguments": m.with(load)},
			}})
			equal(t, "the frame count", got.Results[0].FrameCount, 1)

			m.sdk.RemoveRoots(uri)
			m.refuseUnchanged("load_program", load, outside)
		})
	}
}

func TestAWrongROMIsNotUsed(t *testing.T) {
	c := connect(t)
	write(t, os.Getenv("VBLANK_HOME"), "roms/kernal.bin", strings.Repeat("\xea", 8192))
	if !strings.Contains(c.call("list_models", nil).json, "c64-kernal") {
		t.Skip("the original ROMs are installed on this system")
	}
	c.refuse("create_machine", args{"options": args{"firmware": "original"}}, "c64-kernal", "vblank roms import")
	equal(t, "the firmware that auto picks", c.call("create_machine", nil).Firmware, "builtin")
}
