//go:build e2e

// These tests open the real window, and need Xvfb and xdotool:
//
//	go test -tags e2e -run RealWindow -bench RealWindow ./cmd/vblank-view
package main_test

import (
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/panels"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// listing prints a sum, and stays in this code:
//
//	C000 sei
//	C001 ldx #1
//	C003 ldy #2
//	C005 ldx #3
//	C007 ldy #4
//	C009 jmp $C001
var listing = []string{
	`1 print "sum:";6*7`,
	`2 fori=0to11:readb:poke49152+i,b:next:sys49152`,
	`3 data120,162,1,160,2,162,3,160,4,76,1,192`,
}

// A twin is the same window without a display, to say where controls are and what should show.
type twin struct {
	testing.TB
	panels.Screen
	link  desk.Link
	mouse image.Point
	drawn panels.Drawn
	view  desk.View
}

func newTwin(t testing.TB, o desk.Options) *twin {
	t.Helper()
	t.Setenv("VBLANK_HOME", t.TempDir())
	t.Setenv("VBLANK_ROM_DIR", "") // as the window has none
	o.Paused = true
	d, err := desk.Start(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	w := &twin{TB: t, link: d}
	w.Panels = true
	w.input(ui.Input{})
	return w
}

// input draws with it, and then until the panels have what they wish for.
func (w *twin) input(in ui.Input, commands ...desk.Command) {
	w.Helper()
	for range 4 {
		in.Mouse = w.mouse
		w.drawn = w.Draw(displaySize, 1, in)
		var err error
		if w.view, err = w.link.Exchange(w.Context(), desk.Request{Commands: append(commands, w.drawn.Commands...), Wish: w.drawn.Wish}); err != nil {
			w.Fatal(err)
		}
		w.Show(w.view)
		in, commands = ui.Input{}, nil
	}
}

func (w *twin) mark(name string) image.Rectangle {
	w.Helper()
	if w.Marks[name].Empty() {
		w.Fatalf("the window has no %q", name)
	}
	return w.Marks[name]
}

func (w *twin) expect(pc, x uint32) {
	w.Helper()
	if r := w.view.Panels.Registers; r.Get("pc") != pc || r.Get("x") != x {
		w.Fatalf("the registers are %v, where pc should be $%04X and x %d", r, pc, x)
	}
}

func near(a color.RGBA, b color.Color, within int) bool {
	c := color.RGBAModel.Convert(b).(color.RGBA)
	off := func(x, y uint8) int { return max(int(x)-int(y), int(y)-int(x)) }
	return max(off(a.R, c.R), off(a.G, c.G), off(a.B, c.B)) <= within
}

// pictured reports whether the middle of each of a frame's pixels has its colour.
func pictured(shot *image.RGBA, place image.Rectangle, frame image.Image) bool {
	const edge = 24 // as a pixel's width is no whole number, a little of its neighbour may be mixed in
	size := frame.Bounds().Size()
	for y := range size.Y {
		for x := range size.X {
			at := place.Min.Add(image.Pt((2*x+1)*place.Dx()/(2*size.X), (2*y+1)*place.Dy()/(2*size.Y)))
			if !near(shot.RGBAAt(at.X, at.Y), frame.At(x, y), edge) {
				return false
			}
		}
	}
	return true
}

// showsPicture waits for the picture that a machine comes to, with its cursor lit or not.
func (d *display) showsPicture(stage string, place image.Rectangle, m *session.Session) {
	d.Helper()
	const blink = 17 // frames
	var frames [2]image.Image
	for i := range frames {
		if _, err := m.Run(d.Context(), session.Until{Frames: blink}); err != nil {
			d.Fatal(err)
		}
		frame, err := m.Screenshot(d.Context())
		if err != nil {
			d.Fatal(err)
		}
		frames[i] = frame
	}
	d.wanted = frames[0]
	d.until("the picture of "+stage, func() bool {
		shot := d.screenshot()
		return pictured(shot, place, frames[0]) || pictured(shot, place, frames[1])
	})
}

// shows waits until some parts of the window are as the twin has them, pixel for pixel.
func (d *display) shows(stage string, w *twin, marks ...string) {
	d.Helper()
	d.wanted = w.Image
	d.until(stage+" in "+strings.Join(marks, ", "), func() bool {
		shot := d.screenshot()
		for _, name := range marks {
			r := w.mark(name)
			for y := r.Min.Y; y < r.Max.Y; y++ {
				for x := r.Min.X; x < r.Max.X; x++ {
					if shot.RGBAAt(x, y) != w.Image.RGBAAt(x, y) {
						return false
					}
				}
			}
		}
		return true
	})
	d.keep(stage, d.screenshot())
}

// click clicks a control in both windows.
func (d *display) click(w *twin, name string) {
	d.Helper()
	r := w.mark(name)
	w.mouse = r.Min.Add(r.Max).Div(2)
	w.input(ui.Input{})
	d.xdotool("mousemove", w.mouse.X, w.mouse.Y)
	d.shows("pointing", w, name)
	d.xdotool("click", 1)
	w.input(ui.Input{Pressed: true, Released: true})
}

func TestRealWindowDebugsATypedProgram(t *testing.T) {
	ctx := t.Context()
	w := newTwin(t, desk.Options{Model: "c64", File: "sum.bas", Data: []byte(strings.Join(listing, "\n"))})
	m, err := session.New(ctx, "c64", catalog.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	d := openWindow(t, "--model", "c64", "--panels")
	d.showsPicture("the prompt", w.drawn.Picture, m)
	// Each key waits for its echo, as nothing tells of the order of those in one of the window's frames.
	for _, r := range strings.Join(listing, "\n") + "\nrun\n" {
		if r == '\n' {
			d.xdotool("key", "Return")
		} else {
			d.xdotool("type", string(r))
		}
		if err := m.Type(ctx, string(r)); err != nil {
			t.Fatal(err)
		}
		d.showsPicture("typing "+strconv.QuoteRune(r), w.drawn.Picture, m)
	}
	d.showsPicture("the program's output", w.drawn.Picture, m)
	if text, _ := m.ScreenText(ctx); !strings.Contains(text, "SUM: 42") {
		t.Fatalf("the picture lacks the program's output:\n%s", text)
	}

	// The twin has the same program, and comes to the same loop.
	for range 10 {
		w.input(ui.Input{}, desk.Step{Mode: "frame"}, desk.Step{Mode: "frame"}, desk.Step{Mode: "frame"})
	}
	w.input(ui.Input{}, desk.Run{On: true})
	for _, address := range []string{"$8000", "$c000"} { // from afar, so that both have it in the same row
		d.click(w, "Go to code")
		d.shows("the focus", w, "Go to code")
		d.xdotool("type", address)
		w.input(ui.Input{Text: address})
		d.shows("an address", w, "Go to code")
		d.xdotool("key", "Return")
		w.input(ui.Input{Keys: []ui.Key{ui.Enter}})
		d.shows("an entry", w, "Go to code")
	}
	d.shows("the loop", w, "Code panel", "Pause")

	d.click(w, "break $C007")
	d.until("the twin's breakpoint", func() bool {
		w.input(ui.Input{})
		return w.view.Status.Reason == machines.Breakpoint
	})
	w.input(ui.Input{})
	w.expect(0xC007, 3)
	d.shows("the breakpoint", w, "Code panel", "Breakpoints panel", "Run")

	d.click(w, "Back")
	w.expect(0xC005, 1)
	d.shows("a step back", w, "Code panel", "Registers panel")

	d.xdotool("key", "ctrl+shift+"+strings.ToLower(string(panels.Shortcuts[panels.ActStepInto].Letter)))
	w.input(ui.Input{}, desk.Step{Mode: "into"})
	w.expect(0xC007, 3)
	d.shows("a step forward", w, "Code panel", "Registers panel")
	d.showsPicture("the stopped program", w.drawn.Picture, m)

	const silence = "no sound device"
	d.until("the notice of silence", func() bool { return strings.Contains(d.output(), silence) })
	if out := d.output(); strings.Count(out, silence) != 1 || strings.Count(out, "vblank-view:") != 1 {
		t.Errorf("it should have said one thing, once:\n%s", out)
	}
}

func TestRealWindowNeedsADisplay(t *testing.T) {
	for name, env := range map[string][]string{"none is named": nil, "it is not there": {"DISPLAY=nonsense"}} {
		cmd := exec.CommandContext(t.Context(), program, "--mute")
		cmd.Env = append(isolated(t), env...)
		out, err := cmd.CombinedOutput()
		if text := string(out); cmd.ProcessState.ExitCode() != 1 || strings.Count(text, "\n") != 1 || !strings.Contains(text, "vblank run") {
			t.Errorf("%s: %v: %s", name, err, out)
		}
	}
}

// flasher gives the border another colour in each frame.
const flasher = `
	* = $c000
	sei
low	bit $d011
	bpl low
high	bit $d011
	bmi high
	inc $d020
	jmp low
`

// BenchmarkRealWindow counts the machine's frames that reach the X display, with the panels
// open at 1440×900. An op is a second, and a PAL C64 makes 50.12 frames in one.
func BenchmarkRealWindow(b *testing.B) {
	file := filepath.Join(b.TempDir(), "flasher.asm")
	if err := os.WriteFile(file, []byte(flasher), 0o600); err != nil {
		b.Fatal(err)
	}
	w := newTwin(b, desk.Options{File: file})
	d := openWindow(b, file, "--panels", "--mute")
	d.shows("the panels", w, "Panels", "Chips")
	border, seen := w.drawn.Picture.Min.Add(image.Pt(8, w.drawn.Picture.Dy()/2)), [4]byte{}
	second := func() (frames int) {
		for end := time.Now().Add(time.Second); time.Now().Before(end); time.Sleep(time.Millisecond) {
			was := seen
			if d.read(border, seen[:]); seen != was {
				frames++
			}
		}
		return frames
	}
	d.until("the program", func() bool { return second() > 2 })
	frames := 0
	for b.Loop() {
		frames += second()
	}
	b.ReportMetric(float64(frames)/b.Elapsed().Seconds(), "frames/s")
	b.ReportMetric(0, "ns/op")
}
