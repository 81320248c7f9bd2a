//go:build !windows

package amiberry_test

import (
	"bufio"
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A script stands in for an Amiberry that is running already. It says back what was set.
type script struct {
	mu       sync.Mutex
	replies  map[string]string
	requests []string
}

func listen(t *testing.T, path, config string) *script {
	s := &script{replies: map[string]string{
		"HELP": "MONITOR", "GET_STATUS": "Paused=false\tConfig=" + config + "\tFloppy0=/a.adf", "DEBUG_STATUS": "active=0\tstopped=0", "GET_NTSC": "0", "GET_CPU_MODEL": "model=68020",
		"GET_MEMORY_CONFIG": "chip=2048KB\tfast=0KB\tbogo=0KB\tz3=0KB", "GET_CHIPSET": "7\tAGA", "TOGGLE_RTG": "RTG", "TOGGLE_STATUS_LINE": "3\tboth",
		"GET_CPU_REGS": "D0=00000010\tA0=00C00000\tPC=00F80010\tZ=1", "LIST_FLOPPIES": "DF0=<empty>", "GET_WHDLOAD": "loaded=1\tfilename=Turrican.lha", "LIST_HARDDRIVES": "unit0=hdf:/w.hdf",
		"MONITOR": `{"process":16,"name":"Game","segments":[{"index":0,"address":4096,"size":8}],"truncated":true}`,
	}}
	listener, err := net.Listen("unix", path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				for lines := bufio.NewScanner(conn); lines.Scan(); {
					fmt.Fprintln(conn, strings.TrimSpace("OK\t"+s.answer(strings.Split(lines.Text(), "\t"))))
				}
			}()
		}
	}()
	return s
}

func (s *script) answer(fields []string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, strings.Join(fields, " "))
	name, isSet := strings.CutPrefix(fields[0], "SET_")
	if isSet {
		value := fields[len(fields)-1]
		s.replies["GET_"+name] = cmp.Or(map[string]string{"SCALING": "method=" + value, "LINE_MODE": "mode=" + value, "WINDOW_SIZE": "width=" + fields[1] + "\theight=" + value}[name], value)
	}
	return s.replies[fields[0]]
}

func (s *script) got(request string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.requests, request)
}

func TestThroughTheAdapter(t *testing.T) {
	sockets, err := os.MkdirTemp("", "ab") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(sockets) })
	u := connect(t, "XDG_RUNTIME_DIR="+sockets, "AMIBERRY_BINARY="+filepath.Join(sockets, "none"))
	u.Refused("runtime_ping", nil, "no Amiberry listens", "launch_amiberry")
	u.Refused("launch_amiberry", args{"model": "A1200"}, "AMIBERRY_BINARY names no program")
	u.Call("check_ipc_connection", nil).Has("Connection: Not available")

	first := listen(t, filepath.Join(sockets, "amiberry.sock"), "first")
	listen(t, filepath.Join(sockets, "amiberry_1.sock"), "second")
	u.Call("get_runtime_status", nil).Is("Amiberry Runtime Status:\n\n  Paused: False\n  Config: first\n  DF0: /a.adf\n")
	for _, c := range []struct {
		tool          string
		args          args
		request, text string
	}{
		{"set_volume", args{"volume": 30}, "SET_VOLUME 30", "Volume set to 30%"},
		{"get_volume", nil, "GET_VOLUME", "Current volume: 30%"},
		{"mute", nil, "MUTE", "Audio muted."},
		{"unmute", nil, "UNMUTE", "Audio unmuted."},
		{"set_sound_mode", args{"mode": 2}, "SET_SOUND_MODE 2", "Sound mode set to stereo."},
		{"get_sound_mode", nil, "GET_SOUND_MODE", "Sound mode: 2 (stereo)"},
		{"set_display_mode", args{"mode": 2}, "SET_DISPLAY_MODE 2", "Display mode set to fullwindow."},
		{"get_display_mode", nil, "GET_DISPLAY_MODE", "Display mode: 2 (fullwindow)"},
		{"set_scaling", args{"mode": -1}, "SET_SCALING -1", "Scaling mode set to auto."},
		{"get_scaling", nil, "GET_SCALING", "Scaling:\n  method: -1\n  method_name: auto\n"},
		{"set_line_mode", args{"mode": 2}, "SET_LINE_MODE 2", "Line mode set to scanlines."},
		{"get_line_mode", nil, "GET_LINE_MODE", "Line mode:\n  mode: 2\n  name: scanlines\n"},
		{"set_resolution", args{"mode": 1}, "SET_RESOLUTION 1", "Resolution set to hires."},
		{"get_resolution", nil, "GET_RESOLUTION", "Resolution: hires (1)"},
		{"set_autocrop", args{"enabled": true}, "SET_AUTOCROP 1", "Autocrop enabled."},
		{"get_autocrop", nil, "GET_AUTOCROP", "Autocrop: enabled"},
		{"set_window_size", args{"width": 800, "height": 600}, "SET_WINDOW_SIZE 800 600", "Window size set to 800x600."},
		{"get_window_size", nil, "GET_WINDOW_SIZE", "Window size: 800x600"},
		{"set_mouse_speed", args{"speed": 150}, "SET_MOUSE_SPEED 150", "Mouse speed set to 150."},
		{"get_mouse_speed", nil, "GET_MOUSE_SPEED", "Mouse speed: 150"},
		{"set_autofire", args{"port": 1, "mode": 2}, "SET_AUTOFIRE 1 2", "Port 1 autofire set to 2."},
		{"get_autofire", args{"port": 1}, "GET_AUTOFIRE 1", "Port 1 autofire: 2 (toggle)"},
		{"set_cpu_speed", args{"speed": -1}, "SET_CPU_SPEED -1", "CPU speed set to -1."},
		{"get_cpu_speed", nil, "GET_CPU_SPEED", "CPU speed: -1 (max)"},
		{"get_chipset", nil, "GET_CHIPSET", "Chipset: AGA (mask=7)"},
		{"toggle_fullscreen", nil, "TOGGLE_FULLSCREEN", "Fullscreen mode toggled."},
		{"toggle_mouse_grab", nil, "TOGGLE_MOUSE_GRAB", "Mouse grab toggled."},
		{"toggle_rtg", args{"monid": 1}, "TOGGLE_RTG 1", "Display mode: RTG"},
		{"toggle_status_line", nil, "TOGGLE_STATUS_LINE", "Status line: both"},
		{"insert_cd", args{"image_path": "Game.iso"}, "INSERTCD " + u.path("CDROMs/Game.iso"), "Inserted CD: Game.iso"},
		{"eject_cd", nil, "EJECT_CD", "CD ejected."},
		{"insert_whdload", args{"path": "Turrican.lha"}, "INSERT_WHDLOAD " + u.path("LHA/Turrican.lha"), "WHDLoad game loaded: Turrican.lha\nNote: reset to start it."},
		{"get_whdload", nil, "GET_WHDLOAD", "WHDLoad game:\n  filename: Turrican.lha\n  loaded: 1\n"},
		{"list_harddrives", nil, "LIST_HARDDRIVES", "Mounted Hard Drives:\n\n  unit0: hdf:/w.hdf\n"},
		{"get_cpu_regs", nil, "GET_CPU_REGS", "CPU Registers:\nData registers:\n  D0: 00000010\nAddress registers:\n  A0: 00C00000\nOther:\n  PC: 00F80010\n  Z: 1\n"},
		{"send_key", args{"key": "lamiga", "state": "press"}, "SEND_KEY 102 1", "Key 'lamiga' (scancode 0x66) pressed."},
		{"write_memory", args{"address": "0x400", "width": 2, "value": 258}, "WRITE_MEM 0x00000400 2 0x00000102", "Wrote 0x0102 (258) to 0x00000400 (2 bytes)."},
		{"segments", args{"process": 16}, "MONITOR segments 10", "Process $00000010 Game\n- 0: $00001000 size 8\ntruncated: true"},
	} {
		if u.run(c.tool, c.args).Is(c.text); !first.got(c.request) {
			t.Errorf("%s did not send %q", c.tool, c.request)
		}
	}

	u.Call("set_active_instance", args{"instance": 2})
	u.Refused("runtime_ping", nil, "amiberry_2.sock", "set_active_instance")
	u.Call("set_active_instance", args{"instance": 1})
	u.Call("get_runtime_status", nil).Has("Config: second")
}
