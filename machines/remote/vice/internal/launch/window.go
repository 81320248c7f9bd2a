package launch

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
)

// A Window is how VICE is shown.
type Window string

// The ways.
const (
	Visible   Window = "visible"
	Minimised Window = "minimised"
	Headless  Window = "headless" // VICE's console mode, or a build without windows
	Xvfb      Window = "xvfb"     // on a display that nobody sees
)

func (o Options) xvfbBinary() (string, bool) { return program(cmp.Or(o.XvfbBinary, "Xvfb")) }

// window comes as near to the user's wish as the system allows.
func (o Options) window(system string) (Window, error) {
	switch o.Window {
	case Visible, Minimised, Headless, Xvfb:
		return o.Window, nil
	case "":
	default:
		return "", fmt.Errorf("VICE cannot be shown as %.20q: choose visible, minimised, headless or xvfb", o.Window)
	}
	desktop := system == "darwin" || system == "windows"
	display := desktop || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	_, installed := o.xvfbBinary()
	switch {
	case o.ForceXvfb && !o.DisableXvfb:
		return Xvfb, nil
	case display && (o.Visible == nil || *o.Visible):
		return Visible, nil
	case installed && !desktop && !o.DisableXvfb:
		return Xvfb, nil
	case display:
		return Minimised, nil
	}
	return Headless, nil
}

// startXvfb starts a server on the wanted display or, if that is empty or taken, on a free one.
func startXvfb(ctx context.Context, o Options, wanted string) (server *child.Process, display string, err error) {
	binary, found := o.xvfbBinary()
	if !found {
		return nil, "", fmt.Errorf("there is no program %s to hide VICE's window: install it, or set DISABLE_XVFB=1", cmp.Or(o.XvfbBinary, "Xvfb"))
	}
	args := []string{"-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp"}
	if wanted != "" {
		args = append([]string{":" + strings.TrimPrefix(wanted, ":")}, args...)
	}
	numbers, w, err := os.Pipe()
	if err != nil {
		return nil, "", err
	}
	defer numbers.Close()
	cmd := exec.Command(binary, args...)
	cmd.Stdout = w
	server, err = child.Start(cmd)
	w.Close()
	if err != nil {
		return nil, "", fmt.Errorf("starting Xvfb: %w", err)
	}
	defer context.AfterFunc(ctx, func() { numbers.Close() })()
	number, err := bufio.NewReader(numbers).ReadString('\n') // which comes when it is ready
	if err == nil {
		return server, ":" + strings.TrimSpace(number), nil
	}
	stopXvfb(server)
	switch {
	case ctx.Err() != nil:
		return nil, "", fmt.Errorf("waiting for Xvfb: %w", context.Cause(ctx))
	case wanted != "" && strings.Contains(server.Output(), "already"):
		return startXvfb(ctx, o, "")
	}
	return nil, "", fmt.Errorf("%w: check VICE_XVFB_DISPLAY, or set DISABLE_XVFB=1", server.Obituary())
}

// stopXvfb asks first, since a server that is killed leaves its socket behind.
func stopXvfb(server *child.Process) {
	if server.Ended() != nil {
		return
	}
	if p, err := os.FindProcess(server.PID()); err == nil {
		_ = p.Signal(syscall.SIGTERM) // if that fails it is killed
		_ = p.Release()
	}
	server.Stop(time.Second)
}
