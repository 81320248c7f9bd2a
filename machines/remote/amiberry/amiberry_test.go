package amiberry_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/amiga"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
	"github.com/vblank-emu/vblank/machines/remote/amiberry"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/amiberry"
	"github.com/vblank-emu/vblank/machines/remote/internal/standin/faults"
	"github.com/vblank-emu/vblank/machines/session"
)

// TestMain keeps every test from the user's own Amiberry, folders and sockets.
func TestMain(m *testing.M) {
	standin.Main()
	folder, err := os.MkdirTemp("", "ab")
	if err != nil {
		panic(err)
	}
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "VBLANK_HOME", "PATH"} {
		os.Setenv(name, folder)
	}
	os.Unsetenv("AMIBERRY_HOME_DIR")
	os.Unsetenv("AMIBERRY_CONFIG_DIR")
	os.Setenv("AMIBERRY_BINARY", filepath.Join(folder, "none"))
	defer os.RemoveAll(folder)
	m.Run()
}

// A rig is a machine, with shorthands that fail the test.
type rig struct {
	*testing.T
	*amiberry.Machine
	server *standin.Server
	files  machines.Files
}

func newRig(t *testing.T, o amiberry.Options) rig {
	if o.Binary == "" {
		o.Binary = os.Getenv("AMIBERRY_BINARY")
	}
	m, err := amiberry.New(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	return rig{T: t, Machine: m.Hurry()}
}

func attached(t *testing.T, o standin.Options) rig {
	server := standin.Start(t, o)
	r := newRig(t, amiberry.Options{SocketDir: server.Folder, Launch: "never", LogDir: t.TempDir()})
	r.server = server
	r.must(r.Connect(t.Context()))
	return r
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// gives runs an operation, whose answer must have the phrases.
func (r rig) gives(op, arguments string, phrases ...string) string {
	r.Helper()
	outcome, err := r.Operate(r.Context(), op, json.RawMessage(arguments), r.files)
	if err != nil {
		r.Fatalf("%s %s: %v", op, arguments, err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(string(outcome.JSON), phrase) {
			r.Errorf("%s %s gives %s, without %s", op, arguments, outcome.JSON, phrase)
		}
	}
	return string(outcome.JSON)
}

func (r rig) refuses(op, arguments, phrase string) {
	r.Helper()
	_, err := r.Operate(r.Context(), op, json.RawMessage(arguments), r.files)
	r.says(err, phrase)
}

func (r rig) says(err error, phrase string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		r.Errorf("the error is %v, want one with %q", err, phrase)
	}
}

func (r rig) sent(prefix string, want ...string) {
	r.Helper()
	if got := r.server.Requests(prefix); !slices.Equal(got, want) {
		r.Errorf("the requests were %q, want %q", got, want)
	}
}

func bothBuilds(t *testing.T, test func(t *testing.T, later bool)) {
	t.Parallel()
	t.Run("base", func(t *testing.T) { t.Parallel(); test(t, false) })
	t.Run("later", func(t *testing.T) { t.Parallel(); test(t, true) })
}

func TestConformance(t *testing.T) {
	bothBuilds(t, func(t *testing.T, later bool) {
		var servers []*standin.Server
		conformance.Run(t, func() (machines.Machine, error) {
			if servers = append(servers, standin.Start(t, standin.Options{Later: later, Paused: later})); len(servers) > 2 {
				servers[len(servers)-3].Stop()
			}
			m, err := amiberry.New(amiberry.Options{SocketDir: servers[len(servers)-1].Folder, Launch: "never", LogDir: t.TempDir()})
			return hasty{m.Hurry()}, err
		})
	})
}

// hasty does not wait for an Amiberry to end.
type hasty struct{ *amiberry.Machine }

func (h hasty) Operate(ctx context.Context, name string, arguments json.RawMessage, files machines.Files) (machines.Outcome, error) {
	if name == "wait_exit" && len(arguments) == 0 {
		arguments = json.RawMessage(`{"seconds":0.001}`)
	}
	return h.Machine.Operate(ctx, name, arguments, files)
}

const counting = `
	org $50000
start:	moveq #0,d0
loop:	addq.l #1,d0
	bsr.s store
back:	bra.s loop
store:	move.w d0,count
	rts
count:	dc.w 0
	org $58001
	dc.b "far"
`

func TestSourceIsStartedAndDebugged(t *testing.T) {
	bothBuilds(t, func(t *testing.T, later bool) {
		r, ctx := attached(t, standin.Options{Later: later}), t.Context()
		s := session.Attach(r.Machine)
		_, err := s.Start(ctx, session.Program{Path: "count.s", Data: []byte(counting)})
		r.must(err)
		run := func(until session.Until, want machines.Reason, pc uint32) session.Stop {
			t.Helper()
			stop, err := s.Run(ctx, until)
			if r.must(err); stop.Reason != want || stop.Registers["pc"] != pc {
				t.Fatalf("%+v stopped with %s at $%X, want %s at $%X", until, stop.Reason, stop.Registers["pc"], want, pc)
			}
			return stop
		}
		run(session.Until{Addresses: []uint32{0x50004}}, machines.Address, 0x50004)
		if far, _, err := s.ReadSpace(ctx, "", 0x58001, 3); string(far) != "far" || r.Running() {
			t.Errorf("the second segment is %q (%v), and Running is %t", far, err, r.Running())
		}
		run(session.Until{Steps: 1}, machines.Stepped, 0x50008)
		run(session.Until{Steps: 1, StepMode: session.Out}, machines.Stepped, 0x50006)
		run(session.Until{Steps: 3, StepMode: session.Over}, machines.Stepped, 0x50006)

		b, err := s.SetBreakpoint(session.Breakpoint{Type: machines.Execute, At: "loop", Skip: 2})
		r.must(err)
		before := run(session.Until{Frames: 500}, machines.Breakpoint, 0x50002).Registers["d0"]
		if after := run(session.Until{Frames: 500}, machines.Breakpoint, 0x50002).Registers["d0"]; after != before+1 {
			t.Errorf("from one stop to the next d0 went from %d to %d", before, after)
		}
		// One that is reached between runs is not lost by looking.
		r.must(r.SetRunning(ctx, true))
		for r.Running() {
			_, err := r.Tasks(ctx)
			r.must(err)
		}
		if after := run(session.Until{Frames: 500}, machines.Breakpoint, 0x50002).Registers["d0"]; after != before+2 {
			t.Errorf("in two stops d0 went from %d to %d", before, after)
		}
		r.must(s.ClearBreakpoint(b))
		r.gives("breakpoint", `{"action":"list"}`, `[]`)

		_, err = s.SetBreakpoint(session.Breakpoint{Type: machines.Write, Address: 0x50010, End: 0x50011})
		if !later {
			if !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("a watch without MONITOR gives %v", err)
			}
			return
		}
		r.must(err)
		stop := run(session.Until{Frames: 500}, machines.Breakpoint, 0x5000E)
		if hit, want := stop.Breakpoint, stop.Registers["d0"]&0xFFFF; *hit.Value != want || *hit.Previous != (want-1)&0xFFFF {
			t.Errorf("writing %d was seen as %d over %d", want, *hit.Value, *hit.Previous)
		}
		r.must(s.Close())
		r.sent("MONITOR watch remove", "MONITOR watch remove 1")
	})
}

func TestStepsWaitForABusyHost(t *testing.T) {
	r, ctx := attached(t, standin.Options{Later: true, Lag: 150 * time.Millisecond}), t.Context()
	s := session.Attach(r.Machine)
	_, err := s.Start(ctx, session.Program{Path: "stay.s", Data: []byte(" org $50000\n nop\n nop\nstay: bra.s stay\n")})
	r.must(err)
	_, err = s.Run(ctx, session.Until{Steps: 1})
	r.must(err)
	r.server.With(func(a *amiga.Machine) {
		r.must(a.SetRegisters(ctx, machines.Registers{{Name: "pc", Value: 0x50000}, {Name: "sr", Value: 0x2700}}))
	})
	for _, want := range []uint32{0x50002, 0x50004, 0x50004} {
		stop, err := s.Run(ctx, session.Until{Steps: 1})
		if r.must(err); stop.Registers["pc"] != want {
			t.Fatalf("a step went to $%X, want $%X", stop.Registers["pc"], want)
		}
	}
}

func TestARunKeepsTheStateThatItFound(t *testing.T) {
	bothBuilds(t, func(t *testing.T, paused bool) {
		r := attached(t, standin.Options{Paused: paused})
		frames := func() (n int64) { r.server.With(func(a *amiga.Machine) { n = a.Now().Frames }); return n }
		for before := frames(); frames() == before; {
			_, err := r.Machine.Run(t.Context(), machines.Limit{Frames: 3})
			r.must(err)
		}
		r.must(r.Reset(t.Context()))
		r.gives("get", `{"name":"status"}`, map[bool]string{true: `"paused":true`, false: `"paused":false`}[paused])
		r.sent("FRAME_ADVANCE")
	})
}

func TestInputReachesTheAmigaAndIsLetGo(t *testing.T) {
	t.Parallel()
	r, ctx := attached(t, standin.Options{Later: true}), t.Context()
	r.must(session.Attach(r.Machine).Type(ctx, "a?{ramiga+q}\r\n"))
	var want []string
	for _, change := range strings.Split("32 1,32 0,96 1,58 1,58 0,96 0,103 1,16 1,16 0,103 0,68 1,68 0", ",") {
		want = append(want, "SEND_KEY "+change)
	}
	r.sent("SEND_KEY", want...)
	held := func() (h machines.Held) { r.server.With(func(a *amiga.Machine) { h = a.Held() }); return h }
	r.must(errors.Join(r.SetKey(ctx, "help", true), r.SetJoystick(ctx, 2, machines.Up|machines.Fire), r.MoveMouse(ctx, machines.Mouse{Right: true})))
	if h := held(); !slices.Equal(h.Keys, []string{"HELP"}) || h.Joysticks[1] != machines.Up|machines.Fire || !h.Mice[0].Right {
		t.Errorf("the Amiga has %+v held", h)
	}
	r.must(r.Close())
	if h := held(); len(h.Keys) > 0 || h.Joysticks[1] != 0 || h.Mice[0].Right {
		t.Errorf("after Close the Amiga has %+v held", h)
	}
}

func TestMemoryGoesInAlignedPiecesAndSparesTheChips(t *testing.T) {
	t.Parallel()
	r, ctx := attached(t, standin.Options{}), t.Context()
	r.must(r.WriteMemory(ctx, "", 0x40001, []byte("12345678")))
	r.sent("WRITE_MEM", "WRITE_MEM 0x00040001 1 0x00000031", "WRITE_MEM 0x00040002 2 0x00003233", "WRITE_MEM 0x00040004 4 0x34353637", "WRITE_MEM 0x00040008 1 0x00000038")
	if bank, err := r.ReadMemory(ctx, "", 0xDFF000, make([]byte, 32)); bank != "io_not_read" || err != nil {
		t.Errorf("the custom chips are in %q (%v)", bank, err)
	}
	r.sent("READ_MEM")
	r.says(r.WriteMemory(ctx, "", 0xF80000, []byte{1}), "no RAM")
	libraries, err := r.Libraries(ctx)
	r.server.With(func(a *amiga.Machine) {
		if want, _ := a.Libraries(ctx); !slices.Equal(libraries, want) || len(want) == 0 {
			t.Errorf("the libraries are %v (%v), want %v", libraries, err, want)
		}
	})
}

func TestFloppiesAreCopies(t *testing.T) {
	t.Parallel()
	r, ctx := attached(t, standin.Options{Paused: true}), t.Context()
	in, _, err := r.Insert(ctx, "DF1:", machines.Medium{Name: "a, b.adf", ReadOnly: true})
	if r.must(err); in.Name != "df1" || in.Medium != "a, b.adf" || !in.ReadOnly || in.Changed || r.Running() {
		t.Errorf("the drive is %+v, and Running is %t", in, r.Running())
	}
	path := strings.TrimSuffix(strings.TrimPrefix(r.server.Requests("INSERTFLOPPY")[0], "INSERTFLOPPY "), " 1")
	written, err := r.Export(ctx, "1", "")
	r.must(err)
	written[5000]++ // as the guest would
	r.must(os.WriteFile(path, written, 0o600))
	if now, err := r.Export(ctx, "df1", "adf"); !bytes.Equal(now, written) || !r.Drives()[1].Changed {
		t.Errorf("what the guest wrote is lost (%v): %+v", err, r.Drives()[1])
	}
	_, _, err = r.Insert(ctx, "df3", machines.Medium{Name: "blank.adf"})
	r.says(err, "df3 is not fitted")
	_, _, err = r.Insert(ctx, "", machines.Medium{Name: "junk.adf", File: []byte("junk")})
	r.says(err, "junk.adf")
	r.must(r.Close())
	if r.sent("EJECT_FLOPPY", "EJECT_FLOPPY 1"); !errors.Is(os.Remove(path), os.ErrNotExist) {
		t.Error("the copy outlived Close")
	}
}

func TestFaults(t *testing.T) {
	t.Parallel()
	for fault, phrase := range map[faults.Fault]string{faults.Refuse: "no Amiberry listens", faults.Stall: "did not answer WRITE_MEM", faults.Cut: "hung up", faults.Garble: "garbled"} {
		t.Run(phrase, func(t *testing.T) {
			t.Parallel()
			server, folder, ctx := standin.Start(t, standin.Options{Later: true, Paused: true}), standin.Folder(t), t.Context()
			proxy := faults.StartAt(t, "unix", filepath.Join(folder, "amiberry.sock"), server.Address)
			r := newRig(t, amiberry.Options{SocketDir: folder, Timeout: 500 * time.Millisecond})
			r.must(r.Connect(ctx))
			proxy.Set(fault)
			r.says(r.WriteMemory(ctx, "", 0x40000, []byte{1}), phrase)
			if fault == faults.Stall {
				brief, cancel := context.WithTimeout(ctx, time.Millisecond)
				defer cancel()
				if _, err := r.Registers(brief); !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("a call that was cancelled gives %v", err)
				}
			}
			proxy.Set(faults.None)
			_, err := r.Registers(ctx)
			if r.must(err); len(server.Requests("WRITE_MEM")) > 1 {
				t.Error("the write was repeated")
			}
		})
	}
}

func TestTheCatalogsModel(t *testing.T) {
	server := standin.Start(t, standin.Options{})
	t.Setenv("XDG_RUNTIME_DIR", server.Folder)
	s, err := session.New(t.Context(), "amiberry", catalog.Options{"instance": "0"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if s.Info().Can(machines.CanJoystick) || len(server.Requests("HELP")) != 1 {
		t.Errorf("an older build has %v", s.Info().Abilities)
	}
	for phrase, options := range map[string]catalog.Options{
		"amiberry_3.sock": {"instance": "3"}, "AMIBERRY_BINARY": {"quickstart": "a1200"},
		"launch=never": {"launch": "never", "config": "x"}, "cannot be a path": {"config": "/etc/passwd"},
	} {
		_, err := session.New(t.Context(), "amiberry", options)
		rig{T: t}.says(err, phrase)
	}
}
