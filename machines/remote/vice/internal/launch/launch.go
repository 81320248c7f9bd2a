// Package launch finds VICE's C64 emulator, and runs it with its binary monitor on loopback.
// The user's own VICE settings are neither read nor saved.
package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/internal/c64bridge"
	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

// Options say what to launch. The zero value finds VICE, and gives it a free port.
type Options struct {
	// VICE is the user's settings. Its host must be loopback. A port of zero, or an empty
	// display, is any that is free.
	c64bridge.VICE
	// Window, if set, overrules those settings.
	Window Window
	NTSC   bool
	// XvfbBinary is looked for on PATH if it is empty.
	XvfbBinary string
	// Timeout is how long the monitor may take to answer: 20 seconds unless it is set.
	Timeout time.Duration
}

// An Emulator is a VICE that was launched. It is not safe for concurrent use.
type Emulator struct {
	// Process is the latest, which may have ended.
	*child.Process
	Binary, Directory string
	Address           string // of the monitor
	Window            Window
	Warp              bool
	Display           string // Xvfb's

	options Options
	xvfb    *child.Process
	// VICE holds back what it prints to a pipe, but not what goes to its log file.
	logFile, lastLog string
	emptied          int64    // the log's length when it was last emptied
	unknown          []string // flags that this build has refused
}

// Start launches VICE and waits for its monitor. It leaves the machine running, and the
// monitor free for a client.
func Start(ctx context.Context, o Options) (_ *Emulator, err error) {
	e := &Emulator{options: o}
	if e.Binary, err = FindBinary(o.Binary); err != nil {
		return nil, err
	}
	if e.Directory, err = FindROMs(e.Binary, o.Directory); err != nil {
		return nil, err
	}
	if e.Window, err = o.window(runtime.GOOS); err != nil {
		return nil, err
	}
	if e.Warp = e.Window != Visible; o.Warp != nil {
		e.Warp = *o.Warp
	}
	if err := e.Restart(ctx); err != nil {
		return nil, err
	}
	return e, nil
}

// Restart stops VICE if it is running, and launches it as the fields now say. A free port
// is chosen afresh.
func (e *Emulator) Restart(ctx context.Context) (err error) {
	e.Stop(0)
	timeout := cmp.Or(e.options.Timeout, 20*time.Second)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer came in %v", timeout))
	defer cancel()
	defer func() {
		if err != nil {
			e.Stop(0)
		}
	}()
	if e.Address, err = freeAddress(e.options.Host, e.options.Port); err != nil {
		return err
	}
	log, err := os.CreateTemp("", "vblank-vice-*.log")
	if err != nil {
		return err
	}
	e.logFile, e.emptied = log.Name(), 0
	log.Close()
	makeStateFolder()
	if e.Window == Xvfb {
		if e.xvfb, e.Display, err = startXvfb(ctx, e.options, e.options.XvfbDisplay); err != nil {
			return err
		}
	}
	for {
		if err = e.run(ctx); err == nil || !e.learnsFlag() {
			return err
		}
	}
}

// Stop gives VICE so long to end by itself, as after the monitor's quit, and then kills it.
// It ends any Xvfb too.
func (e *Emulator) Stop(grace time.Duration) {
	if e.Process != nil {
		e.Process.Stop(grace)
	}
	if e.xvfb != nil {
		stopXvfb(e.xvfb)
	}
	if e.logFile != "" {
		e.lastLog = e.log()
		_ = os.Remove(e.logFile) // nothing more can be done
	}
	e.xvfb, e.Display, e.logFile = nil, "", ""
}

// makeStateFolder makes the folder of VICE's usual log, without which 3.10 writes no other.
func makeStateFolder() {
	state := os.Getenv("XDG_STATE_HOME")
	if home, err := os.UserHomeDir(); state == "" && err == nil {
		state = filepath.Join(home, ".local", "state")
	}
	if state != "" && runtime.GOOS != "windows" {
		_ = os.MkdirAll(filepath.Join(state, "vice"), 0o700) // or the log is what VICE prints
	}
}

// LogIsLong reports whether it is time for [Emulator.EmptyLog]. VICE logs each stop.
func (e *Emulator) LogIsLong() bool {
	const most = 4 << 20
	info, err := os.Stat(e.logFile)
	return err == nil && info.Size() > e.emptied+most
}

// EmptyLog gives the log's space back. VICE goes on writing where it was, after a hole.
func (e *Emulator) EmptyLog() {
	if info, err := os.Stat(e.logFile); err == nil {
		e.emptied = info.Size()
		_ = os.Truncate(e.logFile, 0) // or it only stays long
	}
}

// log is the end of the log file, or else of what VICE has printed.
func (e *Emulator) log() string {
	const kept = 32 << 10
	f, err := os.Open(e.logFile)
	if err != nil {
		return e.lastLog
	}
	defer f.Close()
	_, _ = f.Seek(-kept, io.SeekEnd) // a shorter file stays at its start
	if text, _ := io.ReadAll(io.LimitReader(f, kept)); len(text) > 0 || e.Process == nil {
		return strings.TrimLeft(string(text), "\x00")
	}
	return e.Output()
}

// Log returns up to so many of the last lines that VICE has logged, even after Stop.
func (e *Emulator) Log(lines int) []string {
	all := strings.FieldsFunc(e.log(), func(r rune) bool { return r == '\n' || r == '\r' })
	return all[len(all)-min(len(all), max(lines, 0)):]
}

// freeAddress tries the port first. VICE runs on without a monitor if it is taken, and
// whatever has it would then answer in VICE's place.
func freeAddress(host string, port int) (string, error) {
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return "", fmt.Errorf("VICE is launched only on this computer, and %s is not its loopback address: start VICE there with -binarymonitor, or change VICE_HOST", host)
	}
	l, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return "", fmt.Errorf("VICE's monitor cannot have its port (%w): end whatever uses it, or change VICE_PORT", err)
	}
	return l.Addr().String(), l.Close()
}

// optional are the flags that some builds and versions lack. With a coloured log, 3.10
// crashes if its output is not a terminal.
var optional = []string{"+logcolorize", "+saveres", "+confirmonexit", "+autostart-delay-random", "-minimized", "-console"}

// arguments is the command line, after the program's name.
func (e *Emulator) arguments() []string {
	scheme, standard, warp := "ip4://", "-pal", "+warp"
	if strings.HasPrefix(e.Address, "[") {
		scheme = "ip6://"
	}
	if e.options.NTSC {
		standard = "-ntsc"
	}
	if e.Warp {
		warp = "-warp"
	}
	args := []string{"-default"} // first, as it undoes whatever is before it
	switch e.Window {
	case Minimised:
		args = append(args, "-minimized")
	case Headless:
		args = append(args, "-console")
	}
	args = append(args, "+logcolorize", "-logfile", e.logFile, "+saveres", "+confirmonexit", "+autostart-delay-random", "-jamaction", "0", standard, warp)
	if e.Window == Headless || e.Window == Xvfb {
		args = append(args, "-sounddev", "dummy")
	}
	if e.Directory != "" {
		args = append(args, "-directory", e.Directory)
	}
	args = slices.DeleteFunc(args, func(arg string) bool { return slices.Contains(e.unknown, arg) })
	return slices.Concat(args, []string{"-binarymonitor", "-binarymonitoraddress", scheme + e.Address}, e.options.Args)
}

var unknownOption = regexp.MustCompile(`(?:Unknown option|Option) '([^']*)'`)

// learnsFlag reports whether VICE has ended over a flag that it can do without.
func (e *Emulator) learnsFlag() bool {
	if e.Process == nil || e.Ended() == nil {
		return false
	}
	m := unknownOption.FindStringSubmatch(e.Output())
	if m == nil || !slices.Contains(optional, m[1]) || slices.Contains(e.unknown, m[1]) {
		return false
	}
	e.unknown = append(e.unknown, m[1])
	return true
}

func (e *Emulator) run(ctx context.Context) error {
	cmd := exec.Command(e.Binary, e.arguments()...)
	if e.Window == Xvfb {
		cmd.Env = append(os.Environ(), "DISPLAY="+e.Display, "WAYLAND_DISPLAY=", "GDK_BACKEND=x11", "SDL_VIDEODRIVER=x11")
	}
	process, err := child.Start(cmd)
	if err != nil {
		return fmt.Errorf("starting VICE: %w: check VICE_BINARY", err)
	}
	e.Process = process
	for {
		err := greet(ctx, e.Address)
		if err == nil || errors.Is(err, monitor.ErrOld) {
			return err
		}
		select {
		case <-e.Done():
			return e.Obituary()
		case <-ctx.Done():
			return fmt.Errorf("waiting for VICE's monitor at %s: %w%s", e.Address, context.Cause(ctx), cmp.Or(e.diagnosis(), ": check VICE_BINARY and VICE_ARGS"))
		case <-time.After(5 * time.Millisecond):
		}
		if strings.Contains(e.log(), portTaken) {
			return fmt.Errorf("VICE has no monitor at %s%s", e.Address, e.diagnosis())
		}
	}
}

func greet(ctx context.Context, address string) error {
	c, err := monitor.Dial(ctx, address, time.Hour) // ctx ends it
	if err != nil {
		return err
	}
	defer c.Close()
	if _, err := c.Version(ctx); err != nil {
		return err
	}
	return c.Resume(ctx)
}

// Obituary says how VICE ended and what may be done, or is nil while it runs.
func (e *Emulator) Obituary() error {
	if err := e.Process.Obituary(); err != nil {
		return fmt.Errorf("%w%s", err, e.diagnosis())
	}
	return nil
}

const portTaken = "could not initialize listening socket"

// diagnosis is the cause and the remedy that the log points to, if any, after a colon.
func (e *Emulator) diagnosis() string {
	log := strings.ToLower(e.log() + e.Output())
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(log, p) })
	}
	switch m := unknownOption.FindStringSubmatch(e.Output()); {
	case m != nil && strings.HasPrefix(m[1], "-binarymonitor"):
		return ": this VICE has no binary monitor: install 3.6 or later"
	case m != nil:
		return fmt.Sprintf(": it does not take %s: check VICE_ARGS", m[1])
	case says("couldn't load kernal", "couldn't load basic", "couldn't load character"):
		return ": its ROMs are missing: set VICE_DIRECTORY to the folder that holds VICE's C64 folder"
	case says(portTaken):
		return ": the port is in use: end whatever uses it, or change VICE_PORT"
	case says("open display", "no available video device"):
		return ": it has no display: set DISPLAY, or install Xvfb and set FORCE_XVFB=1"
	}
	return ""
}
