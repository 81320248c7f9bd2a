//go:build e2e

package main_test

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// patience bounds every wait. Only a failure takes so long.
const patience = 90 * time.Second

// program is the vblank-view that TestMain built.
var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "vblank-view")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "vblank-view")
	build := exec.Command("go", "build", "-o", program, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// isolated is an environment with no display, no sound device and none of the user's files.
func isolated(t testing.TB) []string {
	home := t.TempDir()
	nothing := filepath.Join(home, "nothing")
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "VBLANK_HOME=" + home, "VBLANK_OFFLINE=1", "XDG_RUNTIME_DIR=" + home,
		"ALSA_CONFIG_PATH=" + nothing, "PULSE_SERVER=unix:" + nothing, "LC_ALL=C.UTF-8",
	}
}

// A display is an Xvfb with the window on it, which fills it.
type display struct {
	testing.TB
	env    []string
	pixels *os.File // Xvfb's own memory, in the format of xwd
	start  int64    // of the first pixel
	log    string   // the file of the window's output
	ended  <-chan struct{}
	wanted image.Image // what was last waited for
}

var displaySize = image.Pt(1440, 900)

// launch starts a command that lasts until the end of the test.
func launch(t testing.TB, cmd *exec.Cmd) (ended <-chan struct{}) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	go func() { _ = cmd.Wait(); close(done) }()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt) // so that Xvfb removes its socket
		select {
		case <-done:
		case <-time.After(5 * time.Second):
			_ = cmd.Process.Kill()
			<-done
		}
	})
	return done
}

func startXvfb(t testing.TB) *display {
	t.Helper()
	dir := t.TempDir()
	// With no key repeat, a key that is slow to come up is still typed once.
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", displaySize.X, displaySize.Y),
		"-fbdir", dir, "-nolisten", "tcp", "-nocursor", "-noreset", "-r")
	out, err := xvfb.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	launch(t, xvfb)
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start:", err)
	}
	d := &display{TB: t, env: append(isolated(t), "DISPLAY=:"+strings.TrimSpace(number)), log: filepath.Join(dir, "log")}
	if d.pixels, err = os.Open(filepath.Join(dir, "Xvfb_screen0")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.pixels.Close() })
	var header [25]uint32
	if err := binary.Read(d.pixels, binary.BigEndian, &header); err != nil {
		t.Fatal(err)
	}
	const size, byteOrder, bytesPerLine, colours = 0, 7, 12, 19
	if header[byteOrder] != 0 || int(header[bytesPerLine]) != 4*displaySize.X {
		t.Fatalf("Xvfb's pixels are not BGRX: %v", header)
	}
	d.start = int64(header[size] + 12*header[colours])
	return d
}

func openWindow(t testing.TB, arguments ...string) *display {
	t.Helper()
	d := startXvfb(t)
	log, err := os.Create(d.log)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command(program, append(arguments, "--size", fmt.Sprintf("%dx%d", displaySize.X, displaySize.Y))...)
	cmd.Env, cmd.Stdout, cmd.Stderr = d.env, log, log
	d.ended = launch(t, cmd)
	var id string
	d.until("the window", func() bool {
		out, _ := d.command("search", "--onlyvisible", "--name", "vblank").Output()
		id = strings.TrimSpace(string(out))
		return id != ""
	})
	// Until it draws, it may still be placing itself.
	d.until("its first drawing", func() bool {
		return slices.ContainsFunc(d.screenshot().Pix, func(b byte) bool { return b != 0 && b != 0xFF })
	})
	d.xdotool("windowsize", id, displaySize.X, displaySize.Y, "windowmove", id, 0, 0, "windowfocus", "--sync", id)
	return d
}

func (d *display) command(arguments ...any) *exec.Cmd {
	cmd := exec.CommandContext(d.Context(), "xdotool")
	for _, a := range arguments {
		cmd.Args = append(cmd.Args, fmt.Sprint(a))
	}
	cmd.Env = d.env
	return cmd
}

func (d *display) xdotool(arguments ...any) {
	d.Helper()
	if out, err := d.command(arguments...).CombinedOutput(); err != nil {
		d.Fatalf("xdotool %v: %v\n%s", arguments, err, out)
	}
}

func (d *display) output() string {
	text, _ := os.ReadFile(d.log)
	return string(text)
}

// read returns the pixels from a point on.
func (d *display) read(at image.Point, pix []byte) {
	if _, err := d.pixels.ReadAt(pix, d.start+4*int64(at.Y*displaySize.X+at.X)); err != nil {
		d.Fatal(err)
	}
	for ; len(pix) > 0; pix = pix[4:] {
		pix[0], pix[2], pix[3] = pix[2], pix[0], 0xFF
	}
}

func (d *display) screenshot() *image.RGBA {
	shot := image.NewRGBA(image.Rectangle{Max: displaySize})
	d.read(image.Point{}, shot.Pix)
	return shot
}

func (d *display) until(what string, done func() bool) {
	d.Helper()
	for limit := time.After(patience); !done(); {
		select {
		case <-d.ended:
			d.Fatalf("the window ended before %s:\n%s", what, d.output())
		case <-limit:
			d.keep("failure", d.screenshot())
			d.keep("wanted", d.wanted)
			d.Fatalf("waited in vain for %s (set PANELS_PNG to a folder to see why)\n%s", what, d.output())
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// keep writes a picture, if PANELS_PNG names a folder for it.
func (d *display) keep(name string, picture image.Image) {
	dir := os.Getenv("PANELS_PNG")
	if dir == "" || picture == nil {
		return
	}
	f, err := os.Create(filepath.Join(dir, name+".png"))
	if err != nil {
		d.Fatal(err)
	}
	defer f.Close()
	if err := png.Encode(f, picture); err != nil {
		d.Fatal(err)
	}
}
