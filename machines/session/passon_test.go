package session_test

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A receiver is an adapter that keeps what it is given.
type receiver struct {
	machines.Machine
	machines.Loader
	program machines.Program
	medium  machines.Medium
}

func (*receiver) Connect(context.Context) error       { return nil }
func (*receiver) Close() error                        { return nil }
func (*receiver) Drives() []machines.Drive            { return nil }
func (*receiver) Eject(context.Context, string) error { return nil }

func (*receiver) Export(context.Context, string, string) ([]byte, error) { return nil, nil }

func (*receiver) Info() machines.Info {
	return machines.Info{Model: "receiver", FrameRate: 60, Abilities: []machines.Ability{machines.CanLoad, machines.CanDrives}}
}

func (r *receiver) Load(_ context.Context, p machines.Program) (machines.Loaded, error) {
	r.program = p
	return machines.Loaded{}, nil
}

func (r *receiver) Insert(_ context.Context, _ string, m machines.Medium) (machines.Drive, []string, error) {
	r.medium = m
	return machines.Drive{}, nil, nil
}

// passOnRoot makes a folder of files, given as names and contents in turn, and returns
// what names a program that is confined to it.
func passOnRoot(t *testing.T, files ...string) func(name string) session.Program {
	dir := filepath.Join(t.TempDir(), "root")
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		os.MkdirAll(filepath.Dir(path), 0o777)
		if err := os.WriteFile(path, []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	roots := confine.Roots{}.With(dir)
	return func(name string) session.Program {
		return session.Program{Path: filepath.Join(dir, name), MaxSize: 4096, Open: func(path string) (io.ReadCloser, error) { return roots.Open(path) }}
	}
}

func passOnZip(files ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(files); i += 2 {
		f, _ := w.Create(files[i])
		io.WriteString(f, files[i+1])
	}
	w.Close()
	return b.String()
}

const passOnROM = "NES\x1a\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

func TestWhatIsPassedOn(t *testing.T) {
	big, cd32 := strings.Repeat("\x00", 100_000), strings.Repeat("\x00", 0x8000)+"\x01CD001\x01\x00CDTV"
	file := passOnRoot(t,
		"game.nes", passOnROM, "game.zip", passOnZip("README.md", "# Game", "game.nes", passOnROM, "game.asm", "nop"),
		"work.hdf", "DOS\x01"+big, "work.hdz", "\x1f\x8b\x08"+big, "Game.LHA", big, "a.uae", "cpu_type=68020\n",
		"a.uss", "ASF \x00", "whd.zip", passOnZip("game.lha", "\x00lh5"),
		"one.cue", "file \"one 1.bin\" binary\r\n", "one 1.bin", big, "all.m3u", "one.cue\n",
		"cd32.cue", "FILE cd32.bin BINARY", "cd32.bin", cd32, "one.ccd", "[CloneCD]", "one.img", big,
	)
	for _, c := range []struct {
		name, model string
		path, data  bool
	}{
		{"game.nes", "libretro", true, true},
		{"game.zip", "libretro", false, true},
		{"whd.zip", "amiberry", false, true},
		{"work.hdf", "amiberry", true, false},
		{"work.hdz", "amiberry", true, false},
		{"Game.LHA", "amiberry", true, false},
		{"a.uae", "amiberry", true, false},
		{"a.uss", "amiberry", true, true},
		{"one.cue", "libretro", true, false},
		{"all.m3u", "libretro", true, false},
		{"one.ccd", "libretro", true, false},
		{"cd32.cue", "amiberry", true, false},
	} {
		p, r, want := file(c.name), &receiver{}, ""
		if model, err := p.Model(); model != c.model {
			t.Errorf("%s is for %q, %v", c.name, model, err)
		}
		if c.path {
			want = p.Path
		}
		s := session.Attach(r)
		if _, err := s.Load(t.Context(), p); err != nil || r.program.Path != want || len(r.program.File) > 0 != c.data {
			t.Errorf("%s is loaded as %q with %d bytes: %v", c.name, r.program.Path, len(r.program.File), err)
		}
		if _, _, err := s.Insert(t.Context(), p, session.Slot{}); err != nil || r.medium.Path != want || len(r.medium.File) > 0 != c.data {
			t.Errorf("%s is inserted as %q with %d bytes: %v", c.name, r.medium.Path, len(r.medium.File), err)
		}
	}

	// Bytes that are not the file's have no path, whatever they are called.
	changed, _ := file("game.nes").Read()
	changed.Data = []byte(passOnROM + "\x00")
	for _, p := range []session.Program{changed, {Path: changed.Path, Data: []byte(passOnROM)}} {
		r := &receiver{}
		if _, err := session.Attach(r).Load(t.Context(), p); err != nil || r.program.Path != "" {
			t.Errorf("the path is %q: %v", r.program.Path, err)
		}
	}
}

func TestWhatIsNotPassedOn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need privileges")
	}
	file := passOnRoot(t,
		"../outside.bin", "\x00", "../deep/file", "", "outside.bin", "\x00",
		"up.cue", "\ufeffFILE \"outside.bin\" BINARY\r\n  file ../outside.bin binary\r\n", "back.cue", `FILE "..\outside.bin" BINARY`,
		"up.m3u", "up.cue", "link.cue", "FILE LINK.IMG BINARY", "link.ccd", "[CloneCD]", "through.cue", "FILE deep/../outside.bin BINARY",
		"lost.cue", "FILE lost.bin BINARY", "none.cue", "<html>", "self.m3u", "self.m3u", "empty.iso", "",
		"cd.zip", passOnZip("a.cue", "FILE a.bin BINARY", "a.bin", "\x00"),
		"page.nes", "<html>Not found</html>", "a.asm", "nop", "a.bas", "10 PRINT",
	)
	os.Symlink("../outside.bin", file("link.img").Path)
	os.Symlink("../deep", file("deep").Path)
	const outside = "outside the allowed folders"
	for name, want := range map[string]string{
		"up.cue": outside, "back.cue": outside, "up.m3u": outside, "link.cue": outside, "link.ccd": outside,
		"through.cue": "through a link", "lost.cue": "lost.bin: file does not exist", "none.cue": "names 0 files",
		"self.m3u": "another list", "empty.iso": "is empty", "cd.zip": "unpack", "page.nes": "is text, not a nes file",
		"a.asm": "has no CPU", "a.bas": "is a BASIC listing, but",
	} {
		r := &receiver{}
		if _, err := session.Attach(r).Load(t.Context(), file(name)); err == nil || !strings.Contains(err.Error(), want) || r.program.Name != "" {
			t.Errorf("%s: %v; want %q", name, err, want)
		}
	}
}

func TestSheetFromWindowsIsMended(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("names may be in any case here")
	}
	t.Setenv("TMPDIR", t.TempDir())
	const cue = "FILE \"GAME.BIN\" BINARY\r\nFILE \"C:\\Rips\\two.bin\" BINARY\r\nFILE \"Audio\\3.wav\" WAVE\r\n"
	file := passOnRoot(t, "all.m3u", "\ufeffGame.cue\r\n", "game.cue", "\ufeff"+cue, "game.bin", "one", "two.bin", "two", "audio/3.wav", "three")
	r := &receiver{}
	s := session.Attach(r)
	if _, err := s.Load(t.Context(), file("all.m3u")); err != nil {
		t.Fatal(err)
	}
	dir := filepath.Dir(r.program.Path)
	for name, want := range map[string]string{"all.m3u": "Game.cue\r\n", "Game.cue": cue, "GAME.BIN": "one", `C:\Rips\two.bin`: "two", "Audio/3.wav": "three"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s holds %q: %v", name, got, err)
		}
	}
	s.Close()
	if _, err := os.Stat(dir); err == nil {
		t.Errorf("%s outlives the session", dir)
	}
	if got, _ := os.ReadFile(file("game.cue").Path); string(got) != "\ufeff"+cue {
		t.Errorf("the user's sheet now holds %q", got)
	}
}

func TestNativeModelsNameTheAdapter(t *testing.T) {
	file := passOnRoot(t, "game.nes", passOnROM, "game.iso", "\xa9\x2a", "game.lha", "\x00")
	for _, model := range []string{"c64", "a500", "6502"} {
		s, err := session.New(t.Context(), model, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		for name, want := range map[string]string{"game.nes": "use model libretro", "game.iso": "use model libretro", "game.lha": "use model amiberry"} {
			_, err := s.Start(t.Context(), file(name))
			_, _, insertErr := s.Insert(t.Context(), file(name), session.Slot{})
			for _, err := range []error{err, insertErr} {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("%s on %s: %v", name, model, err)
				}
			}
		}
		raw, _ := file("game.iso").Read()
		raw.Address = "$2000"
		if loaded, err := s.Load(t.Context(), raw); err != nil || loaded.End != 0x2002 {
			t.Errorf("as raw bytes on %s: %+v, %v", model, loaded, err)
		}
	}
}
