package bizhawk_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

// onEmuHawk starts the server and then, with no call between, the stand-in for EmuHawk with
// the real bridge. Its game counts frames in byte 0, and those with A down in byte 1.
func onEmuHawk(t *testing.T) console {
	lua, err := exec.LookPath("lua5.4")
	if err != nil {
		t.Skip("this needs lua5.4, with lua-socket")
	}
	remote, err := filepath.Abs("../../../../../machines/remote")
	must(t, err)
	free, err := net.Listen("tcp4", "127.0.0.1:0")
	must(t, err)
	port := free.Addr().(*net.TCPAddr).Port
	must(t, free.Close())

	c := console{compattest.Connect(t, "bizhawk", fmt.Sprint("BIZHAWK_PORT=", port)), t}
	for began := time.Now(); ; time.Sleep(time.Millisecond) {
		if probe, err := net.Dial("tcp4", free.Addr().String()); err == nil {
			must(t, probe.Close())
			break
		} else if time.Since(began) > 20*time.Second {
			t.Fatalf("the server does not listen until it is called: %v", err)
		}
	}
	process, err := child.Start(exec.Command(lua, filepath.Join(remote, "internal/standin/bizhawk/emuhawk.lua"),
		"--socket_ip=127.0.0.1", fmt.Sprint("--socket_port=", port), "--lua="+filepath.Join(remote, "bizhawk/internal/bridge/bridge.lua")))
	must(t, err)
	t.Cleanup(func() {
		if process.Stop(0); t.Failed() {
			t.Log(process.Output())
		}
	})
	return c
}

func TestOnEmuHawk(t *testing.T) {
	c := onEmuHawk(t)
	c.do("ping", nil).Is("pong")
	c.refuses("get_info", nil, "bizhawk_load_rom", "EmuHawk's window")
	c.do("load_rom", args{"path": c.Write("game.nes", []byte("ROM"))})
	c.awaitFrames()
	c.do("press_buttons", args{"buttons": args{"A": true}})
	c.awaitFrames()
	c.do("pause", nil)
	c.do("get_info", nil).Has("Memory domains: RAM, WRAM, PRG ROM, System Bus", "omitted): System Bus")
	c.do("press_buttons_multi", args{"players": []args{{"buttons": args{"A": true, "Reset": false}}, {"player": 2, "buttons": args{"A": true}}}})
	want := c.framecount() + 3
	c.do("frame_advance", args{"count": 3}).Is(fmt.Sprint("Advanced 3 frame(s). Framecount: ", want))
	c.do("read8", args{"address": 1, "domain": "RAM"}).Is("0x0001: 2 (0x2)")

	none, a := args{"buttons": args{}}, args{"buttons": args{"A": true}}
	presses := args{"name": "a", "address": 1, "width": "u8", "domain": "RAM"}
	got := c.do("play_input_sequence", args{"frames": []args{none, none, a, a}, "screenshot_every": 2, "observe_memory": []args{presses}, "stop_on_memory_change": presses}).
		Has("Played 3 frames.", "memory_changed", "obs[0] frame_offset=2 memory={a=2} (image 1)\n  obs[1] frame_offset=3 memory={a=3} (image 2)")
	if len(got.Images) != 2 {
		t.Errorf("there are %d pictures", len(got.Images))
	}

	// A Mega Drive keeps the high byte first.
	c.do("load_rom", args{"path": c.Write("game.gen", []byte("ROM"))})
	c.do("write_range", args{"address": 0x100, "bytes": []int{0x34, 0x12}})
	c.do("save_state", args{"path": "a.State"})
	c.do("write16", args{"address": 0x100, "value": 0})
	c.do("load_state", args{"path": "a.State"})
	c.do("read16", args{"address": 0x100, "domain": "68K RAM"}).Is("0x0100: 4660 (0x1234)")
	c.do("search_memory", args{"value": 0x1234}).Has("[scanned 65536 bytes]. Showing all 1.\n0x0100")
	c.do("play_input_sequence", args{"frames": []args{none}, "observe_memory": []args{{"name": "v", "address": 0x100, "width": "u16"}}}).Has("v=4660")
	c.do("screenshot", args{"path": "shot.png"})
	if data, err := os.ReadFile("shot.png"); err != nil || !strings.HasPrefix(string(data), "\x89PNG") {
		t.Errorf("the screenshot is %q (%v)", data, err)
	}
	c.do("reset", nil)
	c.do("read16", args{"address": 0x100}).Is("0x0100: 0 (0x0)")
	c.do("unpause", nil)
	c.awaitFrames()
}
