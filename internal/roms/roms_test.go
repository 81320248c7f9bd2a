package roms

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	kernal3 = bytes.Repeat([]byte{3}, 8192)
	kernal2 = bytes.Repeat([]byte{2}, 8192)
	basic   = bytes.Repeat([]byte{1}, 8192)
)

// isolate swaps in a table of made-up ROMs, and returns an empty VBLANK_ROM_DIR.
func isolate(t *testing.T) string {
	oldKnown, oldInstalled := known, installed
	t.Cleanup(func() { known, installed = oldKnown, oldInstalled })
	known = []Revision{
		{C64Kernal, "3", 8192, sum(kernal3)},
		{C64Kernal, "2 (early)", 8192, sum(kernal2)},
		{C64Basic, "1", 8192, sum(basic)},
	}
	installed = func() []string { return nil }
	dir := t.TempDir()
	t.Setenv("VBLANK_HOME", t.TempDir())
	t.Setenv("VBLANK_ROM_DIR", dir)
	return dir
}

func put(t *testing.T, dir, name string, data ...[]byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, slices.Concat(data...), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

func zipped(t *testing.T, files ...[]byte) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i, data := range files {
		f, err := w.Create("set/" + string(rune('a'+i)))
		if err != nil {
			t.Fatal(err)
		}
		f.Write(data)
	}
	w.Close()
	return b.Bytes()
}

func TestFindGoesByContentAndPreference(t *testing.T) {
	dir := isolate(t)
	put(t, dir, "basic", kernal2)
	if rom, err := Find(C64Kernal); !bytes.Equal(rom.Data, kernal2) {
		t.Errorf("found %q, error %v, want revision 2", rom.Name, err)
	}
	want := put(t, dir, "deep/down/x.prg", []byte{0, 0xE0}, kernal3)
	if rom, err := Find(C64Kernal); rom.Path != want || !bytes.Equal(rom.Data, kernal3) {
		t.Errorf("found %q, error %v, want %s", rom.Path, err, want)
	}
	if list := List(); len(list) != 3 || list[0].Path != want || list[1].Path == "" || list[2].Path != "" {
		t.Errorf("List does not show two KERNALs and no BASIC")
	}
}

func TestMissing(t *testing.T) {
	t.Setenv("VBLANK_ROM_DIR", filepath.Join(isolate(t), "typo"))
	_, err := Find(C64Basic)
	if !errors.Is(err, ErrMissing) || !strings.Contains(err.Error(), "vblank roms import") || !strings.Contains(err.Error(), "typo") {
		t.Errorf("error = %v", err)
	}
}

func TestSearchSurvivesLinksAndLockedFolders(t *testing.T) {
	dir, other := isolate(t), t.TempDir()
	put(t, other, "rom", basic)
	for name, target := range map[string]string{"a-loop": dir, "b-self": "b-self", "c-broken": "nowhere", "e-roms": other} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
	}
	if err := os.Mkdir(filepath.Join(dir, "d-locked"), 0); err != nil {
		t.Fatal(err)
	}
	if rom, err := Find(C64Basic); rom.Path != filepath.Join(dir, "e-roms", "rom") {
		t.Errorf("found %q, error %v", rom.Path, err)
	}
}

func TestImport(t *testing.T) {
	for name, data := range map[string][]byte{
		"251913.bin": slices.Concat(basic, kernal3),
		"251913.prg": slices.Concat([]byte{0, 0xA0}, basic, kernal3),
		"set.ZIP":    zipped(t, []byte("read me"), basic, kernal3, basic, make([]byte, 8192)),
	} {
		for _, folder := range []bool{false, true} {
			isolate(t)
			path := put(t, t.TempDir(), name, data)
			if folder {
				path = filepath.Dir(path)
			}
			got, err := Import(path)
			if err != nil || len(got) != 2 {
				t.Fatalf("%s: imported %d ROMs, error %v", path, len(got), err)
			}
			for i, want := range [][]byte{kernal3, basic} {
				if rom, err := Find(got[i].ID); rom.Path != got[i].Path || !bytes.Equal(rom.Data, want) {
					t.Errorf("%s: then found %q, error %v", path, rom.Path, err)
				}
			}
		}
	}
}

func TestImportRefuses(t *testing.T) {
	dir := isolate(t)
	for path, says := range map[string]string{
		put(t, dir, "cut", basic[:8000]):                 "8000 bytes",
		put(t, dir, "empty"):                             "0 bytes",
		put(t, dir, "patched", basic[1:], []byte{0}):     "SHA-256",
		put(t, dir, "cut.zip", zipped(t, basic)[:40]):    "cut short",
		put(t, dir, "other.zip", zipped(t, []byte("x"))): "no known ROM",
		filepath.Join(dir, "absent"):                     "cannot read",
		dir:                                              "no known ROM",
	} {
		if _, err := Import(path); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: error %v, want it to say %q", path, err, says)
		}
	}
	if left, _ := os.ReadDir(os.Getenv("VBLANK_HOME")); len(left) > 0 {
		t.Errorf("refused imports left %v", left)
	}
}

func TestDebianOpenROMs(t *testing.T) {
	if _, err := os.Stat("/usr/share/open-roms/C64"); err != nil {
		t.Skip("Debian's open-roms is not installed")
	}
	for _, id := range []ID{OpenKernal, OpenBasic, OpenChargen} {
		if _, err := Find(id); err != nil {
			t.Error(err)
		}
	}
}

func TestRejectedFilesAreNamed(t *testing.T) {
	dir := isolate(t)
	patched, cut := put(t, dir, "KERNAL.bin", kernal3[1:], []byte{0}), put(t, dir, "basic.bin", basic[:4000])
	put(t, dir, "notes.txt", []byte("x"))
	put(t, dir, "kernal-sound.bin", basic)
	_, err := Find(C64Kernal)
	want := "(" + patched + " has the checksum of no known ROM: it may be patched or damaged; " + cut + " has 4000 bytes, not 8192: it may be cut short)"
	if !errors.Is(err, ErrMissing) || !strings.Contains(err.Error(), want) {
		t.Errorf("error = %v", err)
	}
	if got := Missing(C64Basic); !slices.Equal(got, []ID{C64Kernal, C64Chargen}) {
		t.Errorf("missing: %v", got)
	}
}
