package amiberry_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/mcpserver"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/amiberry"
)

func TestRoutes(t *testing.T) {
	u := connect(t) // for its folders and variables
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() {
		served <- mcpserver.ServeHTTP(ctx, listener, mcpserver.Options{Compat: "amiberry"}, mcpserver.HTTPOptions{})
	}()
	client := &http.Client{Transport: &http.Transport{}}
	defer func() {
		client.CloseIdleConnections()
		stop()
		if err := <-served; err != nil && !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	}()
	request := func(route, body string) (int, string) {
		method, path, _ := strings.Cut(route, " ")
		req, err := http.NewRequest(method, "http://"+listener.Addr().String()+path, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		response, err := client.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return response.StatusCode, string(text)
	}

	for _, c := range []struct {
		route, body string
		status      int
		has         string
	}{
		{"GET /", "", 200, `{"name":"Amiberry HTTP API",`},
		{"GET /status", "", 200, `{"success":true,"message":"Amiberry is not running","data":{"running":false}}`},
		{"GET /health", "", 200, `{"success":false,"message":"Unhealthy","data":{"ipc":{"status":"NOT_CONNECTED"},"process":{"status":"NOT_TRACKED"}}}`},
		{"GET /process/alive", "", 200, `{"success":false,"message":"No Amiberry process tracked`},
		{"GET /configs", "", 200, "[]\n"},
		{"POST /configs/create/Mine", `{"overrides": {"floppy0": "Counter.adf"}}`, 200, `"message":"Created configuration: Mine.uae","data":{"overrides":{"floppy0":"Counter.adf"},"path":`},
		{"POST /configs/create/Mine", "{}", 409, `{"detail":`},
		{"POST /configs/create/a%2Fb", "{}", 400, `without a folder`},
		{"PATCH /configs/Mine.uae", "\uFEFF" + `{"modifications": {"fastmem_size": "2"}}`, 200, `"data":{"modifications":{"fastmem_size":"2"}}`},
		{"GET /configs", "", 200, `[{"name":"Mine.uae","path":`},
		{"GET /configs/Mine.uae", "", 200, `"data":{"content":"config_description=A500\n`},
		{"GET /configs/Mine.uae/parsed?include_raw=True", "", 200, `"memory":{"chip_kb":512,"fast_kb":2048}`},
		{"GET /configs/Other.uae", "", 404, `{"detail":"there is no file like`},
		{"GET /disk-images?search=turrican2&type=lha", "", 200, `[{"name":"Turrican2.lha","path":"` + strings.ReplaceAll(u.path("LHA/Turrican2.lha"), `\`, `\\`) + `","type":"lha"}]`},
		{"GET /roms", "", 200, `"identified":false,"md5":"c99a74c555371a433d121f551d6c6398","model":null`},
		{"GET /roms/identify?rom_path=odd.rom", "", 200, `"message":"Identified ROM: odd.rom`},
		{"POST /launch-whdload?search=Turrican", "", 200, `{"success":false,"message":"Found 2 matches.`},
		{"POST /launch-whdload?search_term=Zool", "", 404, `No WHDLoad games found`},
		{"POST /launch-lha?lha_path=Turrican.lha", "", 501, `AMIBERRY_BINARY`},
		{"POST /quick-launch/A1200", "", 501, `no A1200`},
		{"POST /launch", "{}", 400, `nothing to launch`},
		{"POST /launch", "{", 422, `must be a JSON object`},
		{"POST /quick-launch/a500", "", 200, `{"success":true,"message":"Launched Amiberry with model: A500","data":null}`},
		{"POST /quick-launch/Mine", "", 200, `"Launched Amiberry with config: Mine.uae`},
		{"POST /runtime/pause", "", 200, `{"success":true,"message":"Emulation paused","data":null}`},
		{"GET /runtime/status", "", 200, `"paused":true}`},
		{"POST /runtime/frame-advance", `{"count": 3}`, 200, `"message":"Advanced 3 frame(s)","data":{"count":3}`},
		{"POST /runtime/key", `{"keycode": 1, "state": 1}`, 200, `"message":"Key 1 pressed","data":{"keycode":1,"state":1}`},
		{"POST /runtime/debug/monitor", `{"text": "input status"}`, 200, `[\"1\"]`},
		{"POST /runtime/insert-floppy", `{"drive": 1, "image_path": "Crash.adf"}`, 200, `"message":"Inserted disk into DF1:","data":{"drive":1,"image":"Crash.adf"}`},
		{"POST /runtime/insert-floppy", `{"drive": 7, "image_path": "Crash.adf"}`, 400, `maximum`},
		{"POST /runtime/insert-floppy", `{"drive": 1}`, 422, `image_path`},
		{"POST /runtime/insert-floppy", `{"drive": 1, "image_path": "none.adf"}`, 404, `none.adf`},
		{"GET /runtime/disk-write-protect/1", "", 200, `"data":{"drive":1,"protected":false,"status":"writable"}`},
		{"GET /runtime/config/fastmem_size", "", 200, `"data":{"option":"fastmem_size","value":"2097152"}`},
		{"POST /runtime/chipset", `{"chipset": "ecs"}`, 200, `"data":{"chipset":"ECS"}`},
		{"POST /runtime/memory/write", `{"address": "0x7000", "width": "2", "value": 4660}`, 200, `"message":"Wrote 0x1234 to 0x00007000"`},
		{"POST /runtime/memory/read", `{"address": "0x7000", "width": 2}`, 200, `"data":{"address":"0x00007000","hex":"0x1234","value":4660,"width":2}`},
		{"POST /runtime/breakpoints", `{"address": "0x400", "slot": 2}`, 200, `"data":{"address":"0x400"}`},
		{"GET /runtime/breakpoints", "", 200, `"message":"Found 1 breakpoint(s)","data":{"breakpoints":["slot=2 address=00000400 enabled=1"]}`},
		{"DELETE /runtime/breakpoints", `{"address": "all"}`, 200, `"All breakpoints cleared"`},
		{"GET /runtime/cpu/regs", "", 200, `"data":{"A0":"00`},
		{"POST /runtime/screenshot-view", "", 200, `"base64":"iVBORw0KGgo`},
		{"POST /runtime/gui/click", `{"capture_id": "x", "request_id": "1", "x": 1, "y": 1}`, 409, `{"action":"click",`},
		{"GET /runtime/volume", "", 501, `no loudspeaker`},
		{"POST /runtime/disk-write-protect", `{"drive": 1, "protected": true}`, 200, `"protected":true`},
		{"POST /runtime/insert-floppy", `{"drive": 3, "image_path": "Crash.adf"}`, 400, `nr_floppies=4`},
		{"POST /runtime/cpu-model", `{"model": 68000}`, 200, `CPU model set to 68000`},
		{"POST /runtime/line-mode", `{"mode": "scanlines"}`, 501, `no window`},
		{"POST /runtime/toggle-rtg", "", 501, `no window`},
		{"POST /launch-cd", `{"cd_path": "Game.iso"}`, 501, `AMIBERRY_BINARY`},
		{"POST /configs/create/Later?model=A1200", "", 200, `"template":"A1200"`},
		{"POST /configs/create/Fat", `{"overrides": {"chipset": "ecs_agnus", "chipmem_size": "2"}}`, 200, `Fat.uae`},
		{"POST /quick-launch/Fat", "", 200, `Launched`},
		{"GET /runtime/chipset", "", 200, `"name":"ECS_AGNUS"`},
		{"POST /quick-launch/Mine", "", 200, `Launched`},
		{"POST /runtime/chip-mem", `{"size_kb": 2048}`, 200, `2048 KB`},
		{"POST /runtime/reset", "", 200, `"success":true`},
		{"GET /runtime/memory-config", "", 200, `"chip":"2048KB"`},
		{"GET /openapi.json", "", 200, `{"name":"rom_path","in":"query","required":true,"schema":{"type":"string"`},
		{"GET /openapi.json", "", 200, `"required":["drive","image_path"]}}}},"responses":{"200":{"description":"The answer."`},
		{"GET /health", "", 200, `{"success":true,"message":"Healthy"`},
		{"POST /stop", "", 200, `"Amiberry stopped successfully"`},
		{"GET /runtime/ping", "", 503, `not running`},
		{"POST /stop", "", 200, `"Amiberry is not running"`},
	} {
		if status, text := request(c.route, c.body); status != c.status || !strings.Contains(text, c.has) {
			t.Errorf("%s %s gave %d %.400s, want %d with %s", c.route, c.body, status, text, c.status, c.has)
		}
	}

	// Every route reaches its row, and answers in one of the other server's forms.
	face, err := amiberry.Face()
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range face.Routes {
		path := strings.NewReplacer("{$}", "", "{port}", "0", "{drive}", "0", "{", "", "}", "").Replace(r.Path)
		status, text := request(r.Method+" "+path, "")
		forms := []string{`{"success":`, `{"detail":`, `[`, `{"name":"Amiberry`}
		if status == http.StatusInternalServerError || !slices.ContainsFunc(forms, func(form string) bool { return strings.HasPrefix(text, form) }) {
			t.Errorf("%s %s gave %d %.200s", r.Method, path, status, text)
		}
	}
}
