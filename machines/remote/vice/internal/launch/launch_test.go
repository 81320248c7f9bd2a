package launch

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/internal/c64bridge"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/vice"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

func TestMain(m *testing.M) {
	standin.Main()
	m.Run()
}

// alone hides the user's home, display and programs, and returns the folder of temporary files.
func alone(t *testing.T) string {
	home, temporary := t.TempDir(), t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "PATH"} {
		t.Setenv(name, home)
	}
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("TMPDIR", temporary)
	return temporary
}

func fake(t *testing.T, o standin.Options) Options {
	return Options{VICE: c64bridge.VICE{Binary: standin.Binary(t, o), Directory: standin.ROMs(t)}, Window: Headless}
}

func start(t *testing.T, o Options) *Emulator {
	t.Helper()
	e, err := Start(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Stop(0) })
	return e
}

func resource(t *testing.T, e *Emulator, name string) int {
	t.Helper()
	c, err := monitor.Dial(t.Context(), e.Address, 10*time.Second)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	value, err := c.Resource(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return value.Number
}

func lives(t *testing.T, o Options, temporary string) {
	o.NTSC, o.Args = true, []string{"-drive8type", "0"}
	e := start(t, o)
	first := e.Process
	if err := e.Restart(t.Context()); err != nil || first.Ended() == nil || e.Obituary() != nil {
		t.Fatalf("restarting gave %v; the first is %v, and the second %v", err, first.Ended(), e.Obituary())
	}
	if standard, jam := resource(t, e, "MachineVideoStandard"), resource(t, e, "JAMAction"); standard != 2 || jam != 0 {
		t.Errorf("the standard is %d, and JAMAction %d", standard, jam)
	}
	logged := func() bool { return strings.Contains(strings.Join(e.Log(100), "\n"), e.Address+" -drive8type 0") }
	if file, _ := os.ReadFile(e.logFile); len(file) == 0 {
		t.Error("the log file is empty")
	}
	if !logged() || len(e.Log(1)) != 1 {
		t.Errorf("the log is %q", e.Log(100))
	}
	e.Stop(0)
	if left, _ := os.ReadDir(temporary); e.Obituary() == nil || len(left) > 0 || !logged() {
		t.Errorf("after Stop the process is %v, these are left: %v, and the log is %q", e.Ended(), left, e.Log(100))
	}
}

func TestLaunchesBuildsWithAndWithoutWindows(t *testing.T) {
	for _, headless := range []bool{false, true} {
		o := fake(t, standin.Options{Headless: headless})
		lives(t, o, alone(t))
	}
}

func TestKeepsTheLogShort(t *testing.T) {
	o := fake(t, standin.Options{Headless: true})
	alone(t)
	e := start(t, o)
	if e.LogIsLong() || os.Truncate(e.logFile, 5<<20) != nil || !e.LogIsLong() {
		t.Fatal("a long log is not told from a short one")
	}
	e.EmptyLog()
	if info, err := os.Stat(e.logFile); err != nil || info.Size() > 0 {
		t.Errorf("the log is %v, %v", info, err)
	}
	if os.Truncate(e.logFile, 6<<20) != nil || e.LogIsLong() || len(e.Log(9)) > 0 {
		t.Error("the hole in the log counts as text")
	}
}

func TestLaunchesVICE(t *testing.T) {
	binary := os.Getenv("VICE_BINARY")
	if binary == "" {
		t.Skip("VICE_BINARY is not set")
	}
	o := Options{VICE: c64bridge.VICE{Binary: binary, Directory: os.Getenv("VICE_DIRECTORY")}, Window: Headless}
	empty := t.TempDir()
	lives(t, o, alone(t))
	o.Directory = empty
	if _, err := Start(t.Context(), o); err == nil || !strings.Contains(err.Error(), "ROMs are missing") {
		t.Errorf("without ROMs the error is %v", err)
	}
}

func TestHidesInXvfb(t *testing.T) {
	xvfb, err := exec.LookPath("/usr/bin/Xvfb")
	if err != nil {
		t.Skip(err)
	}
	o := fake(t, standin.Options{})
	o.Window, o.XvfbBinary = "", xvfb
	alone(t)
	first := start(t, o)
	o.XvfbDisplay = first.Display
	second := start(t, o)
	if first.Window != Xvfb || second.Display == first.Display || !slices.Contains(second.Log(9), "Main: display: "+second.Display) {
		t.Errorf("the displays are %q and %q, and the log is %q", first.Display, second.Display, second.Log(9))
	}
	server := second.xvfb
	if second.Stop(0); server.Ended() == nil || !server.Ended().Success() {
		t.Errorf("Xvfb is %v", server.Ended())
	}
}

func TestExplainsFailures(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for want, spoil := range map[string]func(*Options){
		"ROMs are missing":  func(o *Options) { o.Directory = filepath.Join(o.Directory, "C64", "..", "..") },
		"is no folder":      func(o *Options) { o.Directory = filepath.Join(o.Directory, "a", "b") },
		"change VICE_PORT":  func(o *Options) { o.Port = taken.Addr().(*net.TCPAddr).Port },
		"has no display":    func(o *Options) { o.Window = Visible },
		"not take -bogus":   func(o *Options) { o.Args = []string{"-bogus"} },
		"set VICE_BINARY":   func(o *Options) { o.Binary = filepath.Join(o.Directory, "x64sc") },
		"not its loopback":  func(o *Options) { o.Host = "elsewhere.invalid" },
		"DISABLE_XVFB":      func(o *Options) { o.Window, o.ForceXvfb = "", true },
		"choose visible":    func(o *Options) { o.Window = "huge" },
		"install 3.6":       func(*Options) { standin.Binary(t, standin.Options{Version: "3.5"}) },
		"no answer came in": func(o *Options) { o.Args, o.Timeout = []string{"+binarymonitor"}, 50*time.Millisecond },
	} {
		o := fake(t, standin.Options{})
		temporary := alone(t)
		spoil(&o)
		e, err := Start(t.Context(), o)
		if err == nil {
			e.Stop(0)
		}
		if left, _ := os.ReadDir(temporary); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("want %q, but the error is %v, and these are left: %v", want, err, left)
		}
	}
}

func TestCancels(t *testing.T) {
	o := fake(t, standin.Options{Deaf: true})
	alone(t)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if _, err := Start(ctx, o); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
}

func TestChoosesWindow(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	alone(t)
	type settings = c64bridge.VICE
	for _, c := range []struct {
		system, display, xvfb string
		settings
		want Window
	}{
		{"linux", ":5", self, settings{}, Visible},
		{"linux", ":5", self, settings{ForceXvfb: true}, Xvfb},
		{"linux", ":5", self, settings{ForceXvfb: true, DisableXvfb: true}, Visible},
		{"linux", ":5", self, settings{Visible: new(false)}, Xvfb},
		{"linux", ":5", "", settings{Visible: new(false)}, Minimised},
		{"linux", "", self, settings{}, Xvfb},
		{"linux", "", self, settings{DisableXvfb: true}, Headless},
		{"linux", "", "", settings{}, Headless},
		{"darwin", "", self, settings{Visible: new(false)}, Minimised},
		{"windows", "", "", settings{}, Visible},
	} {
		t.Setenv("DISPLAY", c.display)
		if got, err := (Options{VICE: c.settings, XvfbBinary: c.xvfb}).window(c.system); got != c.want {
			t.Errorf("%+v gives %q, %v", c, got, err)
		}
	}
}

func TestFindsInstallations(t *testing.T) {
	alone(t)
	suffix := map[string]string{"windows": ".exe"}[runtime.GOOS]
	for _, c := range []struct{ chosen, binary, roms string }{
		{"bin/x64sc", "bin/x64sc", "share/vice"},
		{"GTK3VICE-3.9-win64", "GTK3VICE-3.9-win64/bin/x64sc", "GTK3VICE-3.9-win64"},
		{"VICE.app", "VICE.app/Contents/Resources/bin/x64sc", "VICE.app/Contents/Resources/share/vice"},
		{"", "old/x64", "old"},
	} {
		root := t.TempDir()
		binary, roms := filepath.Join(root, c.binary)+suffix, filepath.Join(root, c.roms)
		for _, file := range []string{binary, filepath.Join(roms, "C64", "kernal")} {
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, nil, 0o777)); err != nil {
				t.Fatal(err)
			}
		}
		if t.Setenv("PATH", roms); c.chosen != "" {
			c.chosen = filepath.Join(root, c.chosen)
		} else if runtime.GOOS != "linux" {
			continue // where an x64sc that is installed would come first
		}
		if got, err := FindBinary(c.chosen); got != binary {
			t.Errorf("%+v: found %q, %v", c, got, err)
		}
		for _, chosen := range []string{"", roms, filepath.Join(roms, "C64")} {
			if got, err := FindROMs(binary, chosen); !strings.HasSuffix(got, roms) {
				t.Errorf("%+v: from %q found the ROMs in %q, %v", c, chosen, got, err)
			}
		}
	}
}
