package bizhawk

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/bizhawk"
)

func TestNobodyIsThereYet(t *testing.T) {
	r := listening(t, freePort(t))
	same(t, r.Running(), false)
	same(t, r.Spaces(), nil)
	_, port, _ := net.SplitHostPort(r.address.String())
	refused(t, r.Reset(t.Context()), "not connected", "EmuHawk --socket_ip=127.0.0.1 --socket_port="+port+" --lua=", `"bridge"`)

	second, err := New(r.options)
	must(t, err)
	refused(t, second.Connect(t.Context()), "cannot listen", "BIZHAWK_PORT")
	if given := (&rig{Machine: second, t: t}).op("bridge", ""); !strings.Contains(given, "socketServerSend") || !strings.Contains(given, "create a bizhawk machine first") {
		t.Errorf("bridge gives %.200s", given)
	}
}

func TestWhatDialsIsNamed(t *testing.T) {
	for sent, saying := range map[string]string{
		"":                                  "script is not running",
		"6 READY\n":                         "mcp-bizhawk",
		"READY\n":                           "before 2.6.2",
		"99999999 x":                        "garbled",
		`15 {"kind":"poll"}`:                "garbled",
		`30 {"kind":"hello","protocol":99}`: "another release",
	} {
		r := listening(t, freePort(t))
		conn, err := net.Dial("tcp4", r.address.String())
		must(t, err)
		defer conn.Close()
		_, err = io.WriteString(conn, sent)
		must(t, err)
		for began := time.Now(); time.Since(began) < 5*time.Second && !strings.Contains(r.Reset(t.Context()).Error(), saying); {
		}
		refused(t, r.Reset(t.Context()), saying)
	}
}

func TestTheScriptRedialsWhenWeComeBack(t *testing.T) {
	r := playing(t, "game.nes")
	must(t, r.SetPad(t.Context(), 1, []string{"a"}))
	must(t, r.SetRunning(t.Context(), true))
	must(t, r.Close())
	refused(t, r.Reset(t.Context()), "closed")
	r.hawk.Await("(hawk.calls.socketServerSetPort or 0) > 1 and not hawk.paused and not hawk.down['P1 A']")

	next := waiting(t, r.options.Port, 10*time.Second)
	must(t, next.Connect(t.Context()))
	same(t, next.Running(), true)
	next.run(2)
}

func TestACutWriteIsNotRepeated(t *testing.T) {
	for name, fault := range map[string]string{
		"cut":     "comm.socketServerSetPort(comm.socketServerGetPort()) hawk.oldLink:close()",
		"garbled": "comm.socketServerSendBytes({120})",
		"slow":    "require('socket').sleep(0.9)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := waiting(t, freePort(t), map[bool]time.Duration{true: 600 * time.Millisecond, false: 10 * time.Second}[name == "slow"]).with("game.nes")
			must(t, r.SetPad(t.Context(), 1, []string{"a"}))
			r.hawk.Do("hawk.after.write_bytes_as_array = function() " + fault + " end")
			refused(t, r.WriteMemory(t.Context(), "", 99, []byte{7}), `lost during "write"`, "not sent again")
			r.hawk.Await("hawk.calls.socketServerSetPort ~= nil")
			same(t, r.read("", 99, 1), []byte{7})
			same(t, r.hawk.Do("hawk.calls.write_bytes_as_array"), "1")
			r.run(2)
			same(t, r.read("", 0, 2), []byte{2, 2}) // it stood still, and the button is still held
		})
	}
}

func TestAStoppedScriptAndANewGame(t *testing.T) {
	t.Parallel()
	r := waiting(t, freePort(t), 600*time.Millisecond).with("game.nes")
	r.run(3)
	before := r.Now()
	r.hawk.Do("hawk.stopScript()")
	refused(t, r.Reset(t.Context()), "silent", "was not sent", "Lua console")

	path, _ := json.Marshal(standin.ROM(t, "game.gb"))
	r.hawk.Do("client.openrom(" + string(path) + ") client.pause() hawk.restartScript()")
	r.hawk.Do("nil") // a turn later it has said hello
	same(t, r.Spaces()[0].Name, "WRAM")
	same(t, r.Now(), before)
}

func TestASecondEmuHawkIsTurnedAway(t *testing.T) {
	r := playing(t, "game.nes")
	r.startEmuHawk(standin.ROM(t, "game.gb")).Await("hawk.calls.socketServerSetPort ~= nil")
	same(t, r.Spaces()[0].Name, "RAM")
}

func TestCancellingStopsARun(t *testing.T) {
	r := playing(t, "game.nes")
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := r.Run(ctx, machines.Limit{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	r.hawk.Await("hawk.paused")
	before := r.read("", 0, 1)[0]
	r.run(2)
	same(t, r.read("", 0, 1), []byte{before + 2})
}

func TestLaunching(t *testing.T) {
	m, err := New(Options{Binary: standin.Binary(t)})
	must(t, err)
	defer m.Close()
	ctx := t.Context()
	must(t, m.Connect(ctx))
	same(t, m.Running(), false)
	first := m.process
	first.Stop(0)
	for m.present() {
		time.Sleep(time.Millisecond)
	}
	refused(t, m.Reset(ctx), "killed", "launches it afresh")
	_, err = m.Load(ctx, machines.Program{Path: standin.ROM(t, "game.nes")})
	must(t, err)

	second := m.process
	must(t, m.Close())
	if _, err := os.Stat(m.folder); err == nil || second == first || !second.Ended().Success() {
		t.Errorf("after Close, the folder gives %v and EmuHawk %v", err, second.Ended())
	}

	m, err = New(Options{Binary: filepath.Join(t.TempDir(), "EmuHawk")})
	must(t, err)
	defer m.Close()
	refused(t, m.Connect(ctx), "cannot launch", "BIZHAWK_BINARY")
}
