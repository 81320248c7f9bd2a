package confine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// contents maps all that is under a folder to its text, if it is a file.
func contents(t *testing.T, base string) map[string]string {
	all := map[string]string{}
	err := filepath.WalkDir(base, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		all[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestWritesWithinTheRoots(t *testing.T) {
	base, roots := tree(t)
	base = resolve(base)
	w := Writer{Roots: roots.With(filepath.Join(base, "work/.data")), ReadOnly: Roots{base}}
	for name, want := range map[string]string{
		"new.bin":                               "work/new.bin",
		"out/deep/new.bin":                      "work/out/deep/new.bin",
		"saved.prg":                             "home/saved.prg",
		"to-home/linked.bin":                    "home/linked.bin",
		filepath.Join(base, "not-made/one.bin"): "not-made/one.bin",
		filepath.Join(base, "work/.data/a.bin"): "work/.data/a.bin",
	} {
		path, err := w.Write(name, name == "saved.prg", text(name))
		if want = filepath.Join(base, want); path != want || err != nil {
			t.Errorf("%s went to %q, %v; want %s", name, path, err, want)
		}
		if data, err := read(w.Roots, name); string(data) != name {
			t.Errorf("%s reads back as %q, %v", name, data, err)
		}
	}
	for path := range contents(t, base) {
		if strings.Contains(path, ".vblank-") {
			t.Errorf("%s was left behind", path)
		}
	}
}

func TestRefusedWritesChangeNothing(t *testing.T) {
	base, roots := tree(t)
	w := Writer{roots, Roots{}.With(filepath.Join(base, "work/lib"))}
	if err := errors.Join(
		os.WriteFile(filepath.Join(base, "work/.rc"), nil, 0o644),
		os.WriteFile(filepath.Join(base, "work/locked"), nil, 0o444),
		os.Symlink(".rc", filepath.Join(base, "work/to-rc")),
	); err != nil {
		t.Fatal(err)
	}
	before := contents(t, base)
	for name, want := range map[string]string{
		"":                                  "not the name of a file",
		"out/":                              "not the name of a file",
		".":                                 "is a folder",
		"../workshop/new.txt":               "outside",
		"to-shop/own.txt":                   "outside",
		filepath.Join(base, "workshop/new"): "outside",
		"dangling":                          "broken link",
		".profile":                          "dot-files",
		".git/hooks/x":                      "dot-files",
		"to-rc":                             "dot-files",
		"MCP.json":                          "configure vblank",
		"bin/vblank":                        "configure vblank",
		"lib/kernal.bin":                    "only read",
		"locked":                            "read-only",
		"main.asm/x":                        "main.asm/x",
	} {
		_, err := w.Write(name, true, func(io.Writer) error { return errors.New("write was called") })
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "was called") {
			t.Errorf("%q: got %v, want %q", name, err, want)
		}
	}
	if _, err := w.Write("main.asm", false, text("new")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("without overwrite: %v", err)
	}
	broken := errors.New("broken")
	for _, name := range []string{"main.asm", "new/folder/file"} {
		_, err := w.Write(name, true, func(w io.Writer) error { return errors.Join(text(strings.Repeat("x", 1<<17))(w), broken) })
		if !errors.Is(err, broken) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if diff := cmp.Diff(before, contents(t, base)); diff != "" {
		t.Error(diff)
	}
}

func TestAFileThatAppearsMeanwhileIsKept(t *testing.T) {
	_, roots := tree(t)
	_, err := Writer{Roots: roots}.Write("late", false, func(io.Writer) error {
		return os.WriteFile(filepath.Join(roots[0], "late"), []byte("theirs"), 0o644)
	})
	if data, _ := read(roots, "late"); !errors.Is(err, fs.ErrExist) || string(data) != "theirs" {
		t.Errorf("got %v, and the file holds %q", err, data)
	}
}
