package confine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tree makes two roots and a folder beside them whose name begins as a root's does.
func tree(t *testing.T) (base string, roots Roots) {
	base = t.TempDir()
	for name, text := range map[string]string{
		"work/main.asm":    "main",
		"work/lib/a.asm":   "a",
		"home/main.asm":    "shadowed",
		"home/saved.prg":   "saved",
		"workshop/own.txt": "private",
	} {
		path := filepath.Join(base, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{
		"alias":         "work",
		"work/to-home":  filepath.Join(base, "home"),
		"work/to-shop":  "../workshop",
		"work/dangling": "../workshop/absent.txt",
	} {
		if err := os.Symlink(target, filepath.Join(base, link)); err != nil {
			t.Skipf("cannot make links here: %v", err)
		}
	}
	return base, Roots{}.With(filepath.Join(base, "alias"), "", filepath.Join(base, "home"), filepath.Join(base, "not-made"))
}

func read(roots Roots, name string) ([]byte, error) {
	f, err := roots.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

func TestReadsWithinTheRoots(t *testing.T) {
	base, roots := tree(t)
	for name, want := range map[string]string{
		"main.asm":                             "main",
		"saved.prg":                            "saved",
		"lib/../lib/a.asm":                     "a",
		"to-home/saved.prg":                    "saved",
		filepath.Join(base, "work/lib/a.asm"):  "a",
		filepath.Join(base, "alias/lib/a.asm"): "a",
		filepath.Join(base, "home/main.asm"):   "shadowed",
	} {
		if got, err := read(roots, name); err != nil || string(got) != want {
			t.Errorf("Open(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestRefusesWhatLiesOutside(t *testing.T) {
	base, roots := tree(t)
	for _, name := range []string{
		"../workshop/own.txt",
		"../workshop/absent.txt",
		"to-shop/own.txt",
		filepath.Join(base, "workshop/own.txt"),
		filepath.Join(base, "work/to-shop/own.txt"),
		filepath.Join(base, "work/to-shop/absent.txt"),
	} {
		if _, err := read(roots, name); !errors.Is(err, ErrOutside) {
			t.Errorf("Open(%q): %v; want ErrOutside", name, err)
		}
	}
	if got, err := read(roots, "dangling"); err == nil {
		t.Errorf("a link to nothing gave %q", got)
	}
	if _, err := read(nil, "confine.go"); !errors.Is(err, ErrOutside) {
		t.Errorf("with no roots: %v; want ErrOutside", err)
	}
}

func TestNamesTheCause(t *testing.T) {
	_, roots := tree(t)
	if _, err := read(roots, "absent.asm"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v; want fs.ErrNotExist", err)
	}
	for name, want := range map[string]string{
		"absent.asm": "absent.asm: file does not exist in " + roots[0],
		"lib":        "lib: it is a folder",
	} {
		if _, err := read(roots, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%q): %v; want %q", name, err, want)
		}
	}
}
