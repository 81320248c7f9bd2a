package main

import (
	"context"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/panels"
	"github.com/vblank-emu/vblank/machines"
)

func TestCommandLineEndsBeforeAWindow(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Chdir(t.TempDir())
	if err := os.WriteFile("bad.asm", []byte("* = $c000\n lda nowhere\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"--version", 0, "vblank-view "},
		{"--size 12x900", 2, "from 320x240 to 8192x8192"},
		{"--size big", 2, `not "big"`},
		{"--scale NaN", 2, "--scale takes"},
		{"--keyboard qwerty", 2, "symbol, position, joystick"},
		{"--set sid", 2, "option=value"},
		{"--model pet", 2, "pet"},
		{"-D a=( bad.asm", 2, "--define a"},
		{"--song -1", 2, "from 1"},
		{"--drive 9=", 2, "names no file"},
		{"--drive 9=missing.d64", 2, "missing.d64"},
		{"--symbols a.lbl", 2, "FILE too"},
		{"--symbols a.lbl bad.asm", 2, "a.lbl"},
		{"--fast", 2, "--help"},
		{"a.prg b.prg", 2, "one FILE"},
		{"--linked a.prg", 2, "no FILE"},
		{"missing.prg", 2, "missing.prg"},
		{"bad.asm", 2, "bad.asm:2"},
		{"-D nowhere=1 bad.asm", 1, "`vblank run`"},
	} {
		if c.status == statusFailed && runtime.GOOS != "linux" {
			continue // there is always a display
		}
		var out strings.Builder
		status := execute(t.Context(), strings.Fields(c.args), &out, &out)
		if status != c.status || !strings.Contains(out.String(), c.says) || c.status == statusFailed && strings.Count(out.String(), "\n") != 1 {
			t.Errorf("%s: status %d and %q, want %d and %q", c.args, status, out.String(), c.status, c.says)
		}
	}
}

// A scriptedLink gives its views in turn, and then hangs up.
type scriptedLink []desk.View

func (l *scriptedLink) Exchange(context.Context, desk.Request) (v desk.View, err error) {
	if len(*l) == 0 {
		return v, desk.ErrHungUp
	}
	v, *l = (*l)[0], (*l)[1:]
	return v, nil
}

func TestCourierLosesNothingThatIsNew(t *testing.T) {
	picture, other := new(desk.Picture), desk.Status{Tab: desk.Tab{ID: "other"}}
	c := newCourier(&scriptedLink{
		{Picture: picture, Notices: []desk.Notice{{Text: "a"}}}, {Notices: []desk.Notice{{Text: "b"}}}, {Status: other},
	})
	c.run(t.Context())
	got, err := c.take()
	want := []desk.View{{Picture: picture, Notices: []desk.Notice{{Text: "a"}, {Text: "b"}}}, {Status: other}}
	if diff := cmp.Diff(want, got); diff != "" || err != desk.ErrHungUp {
		t.Error(diff, err)
	}
}

func TestCourierKeepsOneLatePicture(t *testing.T) {
	pictures := []*desk.Picture{{Aspect: 1}, {Aspect: 2}, {Aspect: 3}}
	c := newCourier(&scriptedLink{{Picture: pictures[0]}, {Picture: pictures[1]}, {Picture: pictures[2]}})
	c.run(t.Context())
	for _, want := range pictures[1:] {
		if views, _ := c.take(); len(views) != 1 || views[0].Picture != want {
			t.Errorf("got %+v, want picture %v", views, want.Aspect)
		}
	}
}

func TestCourierWishesSeldomAndAfterCommands(t *testing.T) {
	c, wishes := newCourier(nil), 0
	c.ask(desk.Request{Machine: "new", Wish: new(desk.Wish)}, false)
	now := time.Now()
	for range 50 {
		c.send("new", desk.Key{Name: "A"})
		if now = now.Add(20 * time.Millisecond); c.request(now).Wish != nil {
			wishes++
		}
	}
	if wishes != 13 {
		t.Errorf("%d wishes in a second", wishes)
	}
	c.send("old", desk.Step{})
	if r := c.request(now); r.Machine != "old" || r.Wish == nil || len(r.Commands) != 1 {
		t.Errorf("a step went as %+v", r)
	}
	if r := c.request(now); r.Machine != "new" || r.Wish != nil || r.Commands != nil {
		t.Errorf("then came %+v", r)
	}
}

func TestDifferencesCoverEachChangeClosely(t *testing.T) {
	img := image.NewRGBA(image.Rect(0, 0, 301, 70))
	before := make([]byte, len(img.Pix))
	for _, at := range []image.Point{{0, 0}, {300, 69}, {150, 31}, {31, 32}} {
		clear(img.Pix)
		img.Set(at.X, at.Y, color.White)
		boxes := differences(img, img.Rect, func(offset, n int) []byte { return before[offset:][:n] })
		if len(boxes) != 1 || !at.In(boxes[0]) || boxes[0].Dx() > 64 || !boxes[0].In(img.Rect) {
			t.Errorf("%v gave %v", at, boxes)
		}
	}
}

func TestScreenshotHasTheMachinesPixels(t *testing.T) {
	t.Setenv("VBLANK_HOME", t.TempDir())
	p := &desk.Picture{Size: image.Pt(2, 1), Pix: []byte{0, 1}, Palette: [][4]byte{{0, 0, 0, 255}, {1, 2, 3, 255}}}
	path, err := savePicture(p, "game.d64", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC))
	if err != nil || filepath.Base(path) != "game-20260102-030405.000.png" {
		t.Fatal(path, err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if img, err := png.Decode(file); err != nil || img.At(1, 0) != (color.RGBA{1, 2, 3, 255}) {
		t.Error(img, err)
	}
}

func TestTitleTellsTheState(t *testing.T) {
	c64 := desk.Tab{ID: "m1", Model: "c64"}
	for want, s := range map[string]desk.Status{
		"vblank":                           {},
		"c64 (warp) - vblank":              {Tab: c64, Reason: machines.Running, Warp: true},
		"game.d64 - c64 (paused) - vblank": {Tab: c64, Program: "game.d64", Reason: machines.Paused},
		"m1 c64 (the agent's) - vblank":    {Tab: c64, Shared: true},
	} {
		if got := title(s); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestManualListsEachShortcut(t *testing.T) {
	manual, err := os.ReadFile("../../docs/window.md")
	if err != nil {
		t.Fatal(err)
	}
	taken := map[rune]bool{}
	for _, s := range panels.Shortcuts {
		if row := "| " + string(s.Letter) + " | " + s.Does + " |"; !strings.Contains(string(manual), row) || taken[s.Letter] {
			t.Errorf("the manual lacks %q, or its letter is used twice", row)
		}
		taken[s.Letter] = true
	}
}
