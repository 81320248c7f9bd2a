package vice_test

import (
	"encoding/json"
	"net"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/vice"
	"github.com/vblank-emu/vblank/machines/remote/vice"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestMain(m *testing.M) {
	standin.Main()
	os.Exit(m.Run())
}

// With VICE_BINARY set, the tests that need no special stand-in run on that.
var realBinary, realROMs = os.Getenv("VICE_BINARY"), os.Getenv("VICE_DIRECTORY")

// options are for a new VICE, real or not.
func options(t *testing.T) vice.Options {
	if realBinary != "" {
		return launching(t)
	}
	t.Parallel()
	return attaching(standin.Start(t, standin.Options{}).Address())
}

func needsReal(t *testing.T, which string) {
	if realBinary == "" {
		t.Skipf("only a real VICE %s: set VICE_BINARY", which)
	}
}

// launching has a free port to attach to, so that it never tries VICE's usual one.
func launching(t *testing.T) vice.Options {
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	l.Close()
	o := attaching(l.Addr().String())
	o.Launch, o.Window, o.Binary, o.Directory = "auto", "headless", realBinary, realROMs
	if realBinary == "" {
		o.Binary, o.Directory = standin.Binary(t, standin.Options{}), standin.ROMs(t)
	}
	return o
}

func attaching(address string) vice.Options {
	return vice.Options{Launch: "never", Port: int(netip.MustParseAddrPort(address).Port())}
}

// A rig is a session on a machine at its prompt.
type rig struct {
	*testing.T
	*session.Session
	machine *vice.Machine
}

func newRig(t *testing.T, o vice.Options) rig {
	t.Helper()
	m := must(vice.New(o))
	t.Cleanup(func() { m.Close() })
	r := rig{T: t, machine: m}
	r.check(m.Connect(t.Context()))
	r.Session = session.Attach(m)
	r.run(session.Until{}, machines.Prompt)
	return r
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (r rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) run(until session.Until, want machines.Reason) session.Stop {
	r.Helper()
	stop, err := r.Session.Run(r.Context(), until)
	if r.check(err); stop.Reason != want {
		r.Fatalf("want %s, got %+v, with the screen:\n%s", want, stop, must(r.ScreenText(r.Context())))
	}
	return stop
}

func (r rig) start(p session.Program) machines.Loaded {
	r.Helper()
	loaded, err := r.Start(r.Context(), p)
	r.check(err)
	return loaded
}

// command types at the prompt, and returns what is printed.
func (r rig) command(text string) string {
	r.Helper()
	r.check(r.Queue(r.Context(), text))
	return r.run(session.Until{}, machines.Prompt).Output
}

func (r rig) try(op, arguments string) (string, error) {
	outcome, err := r.Operate(r.Context(), op, json.RawMessage(arguments), nil)
	return string(outcome.JSON), err
}

// op does an operation whose answer must hold each of some texts.
func (r rig) op(op, arguments string, want ...string) string {
	r.Helper()
	got, err := r.try(op, arguments)
	r.check(err)
	r.holds(got, want...)
	return got
}

func (r rig) holds(got string, want ...string) {
	r.Helper()
	for _, w := range want {
		if !strings.Contains(got, w) {
			r.Errorf("%q is not in %q", w, got)
		}
	}
}

func (r rig) refused(err error, want ...string) {
	r.Helper()
	if err == nil {
		r.Fatalf("there is no error, want one with %q", want)
	}
	r.holds(err.Error(), want...)
}

func failure[T any](_ T, err error) error { return err }

func (r rig) decode(text string, into any) {
	r.Helper()
	r.check(json.Unmarshal([]byte(text), into))
}
