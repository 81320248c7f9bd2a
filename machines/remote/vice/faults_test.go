package vice_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/remote/internal/standin/faults"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/vice"
	"github.com/vblank-emu/vblank/machines/remote/vice"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestFaults(t *testing.T) {
	t.Parallel()
	proxy := faults.Start(t, "tcp", standin.Start(t, standin.Options{}).Address())
	o := attaching(proxy.Address())
	o.Timeout = time.Second
	r, ctx := newRig(t, o), t.Context()
	for fault, want := range map[faults.Fault]string{faults.Stall: "in time", faults.Cut: "was cut", faults.Garble: "VICE_PORT", faults.Refuse: "was cut"} {
		text := []byte("once " + strconv.Itoa(int(fault)))
		proxy.Set(fault)
		r.refused(r.Write(ctx, 0xC000, text...), want, proxy.Address())
		if fault == faults.Refuse {
			r.refused(r.machine.Connect(ctx), "-binarymonitor")
		}
		proxy.Set(faults.None)
		r.holds(r.command("print 6*7\n"), "42")
		if n := bytes.Count(proxy.Sent(), text); n > 1 {
			t.Errorf("a write was sent %d times", n)
		}
		r.op("checkpoint_list", "", `{"checkpoints":[]}`)
	}
}

func TestCancellingAStalledRun(t *testing.T) {
	t.Parallel()
	proxy := faults.Start(t, "tcp", standin.Start(t, standin.Options{}).Address())
	o := attaching(proxy.Address())
	o.Timeout = time.Hour
	r := newRig(t, o)
	for _, passed := range []int{0, 30, 70, 200} {
		proxy.SetAfter(faults.Stall, passed)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		_, err := r.machine.Run(ctx, machines.Limit{Addresses: []uint32{0xE5CF}, Frames: 1})
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("after %d bytes the error is %v", passed, err)
		}
		proxy.Set(faults.None)
		r.holds(r.command("print 6*7\n"), "42")
		r.op("checkpoint_list", "", `{"checkpoints":[]}`)
	}
}

func TestAFoundVICEIsHandedBack(t *testing.T) {
	t.Parallel()
	server := standin.Start(t, standin.Options{})
	r := newRig(t, attaching(server.Address()))
	r.check(r.SetJoystick(t.Context(), 1, machines.Fire))
	r.checkpoint(`{"address":4096}`)
	r.refused(failure(r.try("restart", "")), "launch=always")

	o := attaching(server.Address())
	o.Timeout = 50 * time.Millisecond
	second := must(vice.New(o))
	r.refused(second.Connect(t.Context()), "another client")
	r.check(second.Close())

	r.check(r.machine.Close())
	r.refused(r.machine.Connect(t.Context()), "closed")
	c := must(monitor.Dial(t.Context(), server.Address(), 5*time.Second))
	defer c.Close()
	if left, device := must(c.Checkpoints(t.Context())), must(c.Resource(t.Context(), "JoyPort1Device")); len(left) > 0 || device.Number == 37 {
		t.Errorf("it left the checkpoints %+v and the device %d", left, device.Number)
	}
	if lines := must(c.Resource(t.Context(), "MonitorChisLines")).Number; lines != 8192 {
		t.Errorf("it left a history of %d lines", lines)
	}
}

func TestOlderVersions(t *testing.T) {
	t.Parallel()
	old := must(vice.New(attaching(standin.Start(t, standin.Options{Version: "3.5"}).Address())))
	defer old.Close()
	rig{T: t}.refused(old.Connect(t.Context()), "VICE 3.5", "3.6 or later")

	r := newRig(t, attaching(standin.Start(t, standin.Options{Version: "3.6", IgnoresJams: true}).Address()))
	if _, err := r.try("cpu_history", ""); !errors.Is(err, errors.ErrUnsupported) || r.Info().Can(machines.CanClock) || r.Now() != (machines.Time{}) {
		t.Errorf("without a history it gives %v, %v and %v", err, r.Info().Abilities, r.Now())
	}
	r.machine.SetExitPort(true)
	r.start(session.Source(" lda #65\n jsr $ffd2\n lda #3\n sta $d7ff\nnext sta $c100\n !byte 2"))
	if stop := r.run(session.Until{}, machines.Exit); *stop.ExitCode != 3 || stop.Output != "A" {
		t.Errorf("the exit gave %+v", stop)
	}
	must(r.SetBreakpoint(session.Breakpoint{Type: machines.Write, Address: 0xC100}))
	if hit := r.run(session.Until{}, machines.Breakpoint).Breakpoint; *hit.Value != 3 || hit.PC != must(r.Address(t.Context(), "next")) {
		t.Errorf("the hit is %+v", hit)
	}
	r.run(session.Until{}, machines.Halted)
}

func TestAnotherComputerGetsNoFiles(t *testing.T) {
	m := must(vice.New(vice.Options{Host: "elsewhere.invalid"})) // which is never dialled
	if info := m.Info(); info.Can(machines.CanSave) || info.Can(machines.CanDrives) {
		t.Errorf("it claims %v", info.Abilities)
	}
	rig{T: t}.refused(failure(vice.New(vice.Options{Launch: "maybe"})), "maybe", "never")
}

func (r rig) pid() int {
	var status struct{ PID int }
	r.decode(r.op("process", "", `"alive":true`), &status)
	return status.PID
}

func TestALaunchedVICEIsManaged(t *testing.T) {
	o, temporary := launching(t), t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, temporary)
	}
	r, other := newRig(t, o), newRig(t, o)
	if r.op("info", "", `"launched":true`) == other.op("info", "") {
		t.Error("two machines share an address")
	}
	r.op("log", "", `"lines"`)
	killed := r.pid()
	r.check(must(os.FindProcess(killed)).Kill())
	r.refused(failure(r.ScreenText(t.Context())), "VICE")
	r.op("restart", "")
	if r.holds(r.command("print 6*7\n"), "42"); r.pid() == killed {
		t.Error("it was not launched afresh")
	}
	other.op("quit", "")
	other.op("process", "", `"ended"`)

	var info struct{ Address string }
	r.decode(r.op("info", ""), &info)
	must(r.machine.SaveState(t.Context()))
	r.check(errors.Join(r.machine.Close(), other.machine.Close()))
	if left := must(filepath.Glob(filepath.Join(temporary, "vblank-vice*"))); left != nil {
		t.Errorf("it left %q", left)
	}
	if _, err := monitor.Dial(t.Context(), info.Address, time.Second); err == nil {
		t.Error("VICE outlives Close")
	}
}

func TestPrewarm(t *testing.T) {
	o := launching(t)
	t.Chdir(t.TempDir())
	for name, value := range map[string]string{
		"VICE_PREWARM": "1", "VICE_HOST": "127.0.0.1", "VICE_PORT": strconv.Itoa(o.Port), "VICE_BINARY": o.Binary, "VICE_DIRECTORY": o.Directory,
		"C64BRIDGE_CONFIG": "", "VICE_ARGS": "", "DISABLE_XVFB": "1", "DISPLAY": "", "WAYLAND_DISPLAY": "",
	} {
		t.Setenv(name, value)
	}
	defer catalog.Prewarm()()
	m := must(catalog.New("vice", nil))
	defer m.Close()
	rig{T: t, Session: session.Attach(m)}.pid() // which does not connect
}
