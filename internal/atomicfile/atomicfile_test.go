package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestCreatesThenReplaces(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out.prg")
	for _, want := range []string{"the first, longer", "second"} {
		if err := Write(path, []byte(want)); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("the file holds %q, want %q", got, want)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("the folder holds %v, want only out.prg", files)
	}
}

func TestFollowsLinksAndKeepsPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix permissions")
	}
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(file, nil, 0o600), os.Symlink(file, link), Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(file); info.Size() != 3 || info.Mode().Perm() != 0o600 {
		t.Errorf("the target has %d bytes and mode %v, want 3 and 0600", info.Size(), info.Mode())
	}
}

func TestErrorsNameTheTarget(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "absent", "out.prg")
	err := Write(path, nil)
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), ".vblank-") {
		t.Errorf("writing into a missing folder: %v", err)
	}
	if Write(dir, nil) == nil {
		t.Error("a folder was overwritten")
	}
}

func TestNewSparesAFileAndPrivateHidesOne(t *testing.T) {
	path, o := filepath.Join(t.TempDir(), "copy"), Options{New: true, Private: true}
	if err := o.Write(path, []byte("first")); err != nil {
		t.Fatal(err)
	}
	err := o.Write(path, []byte("second"))
	if got, _ := os.ReadFile(path); !errors.Is(err, fs.ErrExist) || string(got) != "first" {
		t.Errorf("got %v, and the file holds %q", err, got)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
}

func TestOnlyAbandonedDraftsAreSwept(t *testing.T) {
	dir := t.TempDir()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	abandoned, users, longAgo := draftPrefix+rand.Text(), draftPrefix+"notes", time.Unix(1e9, 0)
	err = Options{}.WriteIn(root, "slow", func(io.Writer) error {
		for _, name := range []string{abandoned, users} {
			if err := errors.Join(root.WriteFile(name, nil, 0o666), root.Chtimes(name, longAgo, longAgo)); err != nil {
				return err
			}
		}
		swept.Clear() // as in another process
		return Write(filepath.Join(dir, "quick"), nil)
	})
	if left, _ := fs.Glob(root.FS(), "*"); err != nil || !slices.Equal(left, []string{users, "quick", "slow"}) {
		t.Errorf("got %v, and the folder holds %q", err, left)
	}
}
