package confine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestSettingsWithPasswordsAreNeitherReadNorWritten(t *testing.T) {
	roots := Roots{}.With(t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("C64BRIDGE_CONFIG", filepath.Join(roots[0], "sub", "bridge.json"))
	write := func(name string) error {
		_, err := Writer{Roots: roots}.Write(name, true, func(io.Writer) error { return nil })
		return err
	}
	if err := write("sub/other.json"); err != nil {
		t.Fatal(err)
	}
	if err := write("sub/bridge.json"); !errors.Is(err, errPrivate) {
		t.Errorf("writing gives %v", err)
	}
	folder, err := roots.OpenFolder("sub")
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	for name, want := range map[string]error{"bridge.json": errPrivate, ".c64bridge.json": errPrivate, "other.json": nil} {
		if err := os.WriteFile(filepath.Join(roots[0], "sub", name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		_, direct := roots.Find("sub/" + name)
		_, inFolder := fs.ReadFile(Public(folder), name)
		if !errors.Is(direct, want) || !errors.Is(inFolder, want) {
			t.Errorf("%s gives %v and %v, want %v", name, direct, inFolder, want)
		}
	}
}

func TestTasksAreNeitherReadNorWritten(t *testing.T) {
	roots := Roots{}.With(t.TempDir())
	t.Setenv("VBLANK_HOME", roots[0])
	t.Setenv("C64_TASK_STATE_FILE", filepath.Join(roots[0], "theirs.json"))
	for _, name := range []string{"tasks.json", "theirs.json"} {
		if err := os.WriteFile(filepath.Join(roots[0], name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		_, read := roots.Find(name)
		_, written := Writer{Roots: roots}.Write(name, true, func(io.Writer) error { return nil })
		if !errors.Is(read, errPrivate) || !errors.Is(written, errPrivate) {
			t.Errorf("%s gives %v and %v", name, read, written)
		}
	}
}
