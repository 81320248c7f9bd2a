package bizhawk

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/bizhawk"
)

func TestMain(m *testing.M) {
	standin.Main()
	os.Exit(m.Run())
}

// A rig is a machine, and the stand-in that a user has started for it.
type rig struct {
	*Machine
	t    testing.TB
	hawk *standin.EmuHawk
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func refused(t testing.TB, err error, saying ...string) {
	t.Helper()
	for _, text := range saying {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("the error is %v, want one with %q", err, text)
		}
	}
}

func freePort(t testing.TB) int {
	socket, err := net.Listen("tcp4", "127.0.0.1:0")
	must(t, err)
	defer socket.Close()
	return socket.Addr().(*net.TCPAddr).Port
}

// listening is a machine that has connected, and found nobody.
func listening(t testing.TB, port int) *rig {
	m, err := New(Options{Port: port, Timeout: time.Millisecond})
	must(t, err)
	t.Cleanup(func() { must(t, m.Close()) })
	must(t, m.Connect(t.Context()))
	return &rig{Machine: m, t: t}
}

// waiting is a machine that listens, with a timeout that a busy computer will not reach.
func waiting(t testing.TB, port int, timeout time.Duration) *rig {
	m, err := New(Options{Port: port, Timeout: timeout})
	must(t, err)
	t.Cleanup(func() { must(t, m.Close()) })
	_ = m.meet(t.Context(), 0) // there is usually nobody yet
	if m.listener == nil {
		t.Fatal("it does not listen")
	}
	return &rig{Machine: m, t: t}
}

// startEmuHawk does as the operation bridge says.
func (r *rig) startEmuHawk(more ...string) *standin.EmuHawk {
	var given bridgeResult
	path, _ := json.Marshal(filepath.Join(r.t.TempDir(), "vblank.lua"))
	must(r.t, json.Unmarshal([]byte(r.op("bridge", `{"path":`+string(path)+`}`)), &given))
	return standin.Start(r.t, append(strings.Fields(strings.ReplaceAll(given.Command, `"`, ""))[1:], more...)...)
}

// playing has a ROM, paused at power-on.
func playing(t testing.TB, rom string) *rig { return waiting(t, freePort(t), 10*time.Second).with(rom) }

func (r *rig) with(rom string) *rig {
	r.hawk = r.startEmuHawk(standin.ROM(r.t, rom))
	must(r.t, r.meet(r.t.Context(), 10*time.Second))
	must(r.t, r.SetRunning(r.t.Context(), false))
	must(r.t, r.Reset(r.t.Context()))
	return r
}

func (r *rig) try(op, arguments string) (machines.Outcome, error) {
	return r.Operate(r.t.Context(), op, json.RawMessage(arguments), nil)
}

func (r *rig) op(op, arguments string) string {
	r.t.Helper()
	outcome, err := r.try(op, arguments)
	must(r.t, err)
	return string(outcome.JSON)
}

func (r *rig) refuses(op, arguments string, saying ...string) {
	r.t.Helper()
	_, err := r.try(op, arguments)
	refused(r.t, err, saying...)
}

func (r *rig) run(frames int64) {
	r.t.Helper()
	_, err := r.Run(r.t.Context(), machines.Limit{Frames: frames})
	must(r.t, err)
}

func (r *rig) read(space string, address uint32, n int) []byte {
	r.t.Helper()
	buf := make([]byte, n)
	_, err := r.ReadMemory(r.t.Context(), space, address, buf)
	must(r.t, err)
	return buf
}
