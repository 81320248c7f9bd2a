package ultimate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/internal/media/psid"
	"github.com/vblank-emu/vblank/machines"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/ultimate"
)

// answers looks for text in an operation's result, or after "error: " in its error.
func (r rig) answers(op, arguments, want string) {
	r.t.Helper()
	outcome, err := r.Operate(r.ctx, op, json.RawMessage(arguments), nil)
	got := string(outcome.JSON)
	want, fails := strings.CutPrefix(want, "error: ")
	if err != nil {
		got = err.Error()
	}
	if fails != (err != nil) || !strings.Contains(got, want) || strings.Contains(got, password) {
		r.t.Errorf("%s %s gives %s, want %s", op, arguments, got, want)
	}
}

func TestOperations(t *testing.T) {
	t.Chdir(t.TempDir())
	tune := (&psid.Tune{Address: 0x1000, Data: []byte{0x60}, Init: 0x1000, Play: 0x1000, Songs: 3, DefaultSong: 1}).Bytes()
	r := newRig(t, standin.Options{Files: map[string][]byte{"/Usb0/a+b & c.sid": tune}})
	r.must(errors.Join(os.WriteFile("tune.sid", tune, 0o600), os.WriteFile("fast.rom", make([]byte, 16<<10), 0o600)))
	for _, step := range [][3]string{
		{"health", ``, `"healthy":true`},
		{"file_info", `{"file":"/Usb0/a+b & c.sid"}`, fmt.Sprint(`"size":`, len(tune))},
		{"file_info", `{"file":"/Usb0/none"}`, "error: doesn't exist"},
		{"run", `{"file":"/Usb0/a+b & c.sid","song":4}`, "error: song number"},
		{"run", `{"file":"/Usb0/a+b & c.sid","song":3}`, "done"},
		{"reboot", ``, "done"},
		{"create_image", `{"file":"/Usb0/new.d64","tracks":40,"title":"my disk"}`, `"size":196608`},
		{"create_image", `{"file":"/Usb0/new.d64"}`, "error: set overwrite"},
		{"create_image", `{"file":"/Usb0/new.dnp"}`, "error: 1 to 255"},
		{"mount", `{"file":"/Usb0/new.d64","drive":9}`, `"medium":"new.d64"`},
		{"unlink", `{"drive":"b"}`, "done"},
		{"drive_mode", `{"mode":1571}`, "done"},
		{"drive_rom", `{"path":"tune.sid"}`, "error: 16384"},
		{"drive_rom", `{"path":"fast.rom"}`, "done"},
		{"drives", ``, `"type":"1571","rom":"fast.rom"`},
		{"debug_register", `{"value":"$AB"}`, `171`},
		{"read_bus", `{"address":"$FFFC","length":2}`, `"hex":"`},
		{"measure", `{"path":"bus.vcd"}`, "error: cannot measure"},
		{"menu_screen", ``, `{"open":false}`},
		{"menu_button", ``, "done"},
		{"menu_screen", ``, `Network Password ********","selected":["Usb0    Ready"]`},
		{"menu_button", ``, "done"},
		{"frames", `{"count":2}`, `"count":2`},
		{"stream_start", `{"stream":"video"}`, `"127.0.0.1"`},
		{"stream_stop", `{"stream":"video"}`, "done"},
		{"stream_save", `{"stream":"debug","secs":0.05,"path":"debug.bin"}`, `debug.bin`},

		{"config_list", ``, `"Audio Mixer"`},
		{"config_list", `{"category":"*"}`, `"Network Password":"********"`},
		{"config_get", `{"category":"drive a*","item":"*bus*"}`, `{"Drive A Settings":{"Drive Bus ID":{"current":8,"default":8,"min":8,"max":11}}}`},
		{"config_snapshot", `{"path":"before.json"}`, "before.json"},
		{"config_set", `{"category":"audio*","item":"vol*","value":"+6 db"}`, `"from":" 0 dB","to":"+6 dB"`},
		{"config_set", `{"category":"drive*","item":"drive","value":"Enabled"}`, "error: not one category"},
		{"config_set", `{"category":"net*","item":"*word","value":"********"}`, "error: device's menu"},
		{"config_set", `{"category":"data*","item":"*","value":"127.0.0.1"}`, "error: device's menu"},
		{"config_batch", `{"settings":{"drive a*":{"Drive Type":1581},"drive b*":{"*ID":12}}}`, "error: from 8 to 11"},
		{"config_diff", `{"path":"before.json"}`, `{"changes":[{"category":"Audio Mixer","item":"Vol UltiSid 1","from":"+6 dB","to":" 0 dB"}]}`},
		{"config_save_flash", ``, "Audio Mixer"},
		{"config_restore", `{"path":"before.json"}`, `" 0 dB"`},
		{"config_diff", `{"path":"before.json"}`, `{"changes":[]}`},
		{"config_load_flash", `{"category":"audio*"}`, "Audio Mixer"},
		{"config_list", `{"category":"audio*"}`, "+6 dB"},
		{"config_defaults", ``, "Audio Mixer"},
		{"config_diff", `{"path":"before.json"}`, `{"changes":[]}`},

		{"run", `{"path":"tune.sid","song":2}`, "done"},
		{"power_off", ``, "done"},
	} {
		r.answers(step[0], step[1], step[2])
	}
	snapshot, _ := os.ReadFile("before.json")
	if s := r.device.State(); !s.Off || s.Playing != "song 2" || s.Password != password || len(s.Streams) > 0 || strings.Contains(string(snapshot), password) {
		t.Errorf("the device is left as %+v, with the snapshot %s", s, snapshot)
	}
}

func TestFaults(t *testing.T) {
	r := newRig(t, standin.Options{})
	reply := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/v1/machine:reset")
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	stall := func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }
	for want, fault := range map[string]http.HandlerFunc{
		"did not answer":     stall,
		"cut the connection": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"garbled":            reply(200, `{"err`),
		"never redirects":    reply(307, ""),
		"it is busy":         reply(423, `{"errors":["Locked"]}`),
		"C64U_PASSWORD":      reply(403, `{"errors":["Forbidden."]}`),
		"not ********":       reply(200, `{"errors":["not `+password+`"]}`),
	} {
		if r.device.Requests(); want == "did not answer" {
			r.client.Timeout = 200 * time.Millisecond
		}
		r.device.Fail("writemem", fault)
		err := r.WriteMemory(r.ctx, "", 0xC000, []byte{1})
		if sent := r.device.Requests(); err == nil || !strings.Contains(err.Error(), want) || len(sent) != 1 {
			t.Errorf("want %q, but got %v after %q", want, err, sent)
		}
		r.client.Timeout = r.options.Timeout
		r.must(r.WriteMemory(r.ctx, "", 0xC000, []byte{1}))
	}

	ctx, cancel := context.WithCancel(r.ctx)
	r.device.Fail("readmem", func(w http.ResponseWriter, request *http.Request) { cancel(); stall(w, request) })
	if _, err := r.Run(ctx, machines.Limit{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
	r.device.Unplug()
	if err := r.Reset(r.ctx); err == nil || !strings.Contains(err.Error(), "C64U_HOST") {
		t.Errorf("a refused connection gives %v", err)
	}
}

func TestAStreamThatNeverComes(t *testing.T) {
	r := newRig(t, standin.Options{Network: func(string, [][]byte) [][]byte { return nil }})
	r.options.Timeout = 20 * time.Millisecond
	_, err := r.Frame(r.ctx)
	for _, err := range []error{err, r.StartRecording(r.ctx, 8000)} {
		if err == nil || !strings.Contains(err.Error(), "firewall") || len(r.device.State().Streams) > 0 {
			t.Errorf("got %v, and the streams %v", err, r.device.State().Streams)
		}
	}
}
