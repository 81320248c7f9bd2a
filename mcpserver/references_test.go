package mcpserver_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vblank-emu/vblank/mcpserver"
)

func TestReferences(t *testing.T) {
	t.Setenv("VBLANK_OFFLINE", "")
	site := t.TempDir()
	outside := write(t, site, "hello.asm", hello)
	write(t, site, "nosy.asm", "* = $c000\n!binary \"local.asm\"")
	write(t, site, "code.prg", "\x00\xc0\xa9\x00\x60")
	var down atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		http.FileServer(http.Dir(site)).ServeHTTP(w, r)
	}))
	defer server.Close()
	url := strings.Replace(server.URL, "//", "//me:secret@", 1)

	connect(t).refuse("run_program", args{"path": url + "/hello.asm"}, "--allow-private")

	c := connectWith(t, mcpserver.Options{AllowPrivate: true}, "", t.TempDir())
	write(t, c.dir, "local.asm", hello)
	for _, path := range []string{url + "/hello.asm", "file:local.asm"} {
		if got := c.call("run_program", args{"path": path}); !strings.Contains(got.json, "HELLO") {
			t.Errorf("%s gave %s", path, got.json)
		}
	}
	m := c.create("c64")
	m.do("load_program", args{"path": url + "/code.prg"})
	m.refuseUnchanged("load_program", args{"path": "file:" + filepath.ToSlash(outside)}, "outside the allowed folders")
	for _, tool := range []string{"run_program", "load_program", "assemble"} {
		m.refuseUnchanged(tool, args{"path": url + "/nosy.asm"}, "may not include")
	}
	for tool, phrase := range map[string]string{"assemble": "not text", "restore_state": "local file", "save_state": "local file"} {
		if got := m.refuseUnchanged(tool, args{"path": url + "/code.prg"}, phrase); strings.Contains(got.json, "secret") {
			t.Errorf("%s gave %s", tool, got.json)
		}
	}
	down.Store(true)
	if got := c.call("run_program", args{"path": url + "/hello.asm"}); !strings.Contains(got.json, "out of date") {
		t.Errorf("an old copy gave no warning: %s", got.json)
	}

	list, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var open []string
	for _, tool := range list.Tools {
		if *tool.Annotations.OpenWorldHint {
			open = append(open, tool.Name)
		}
	}
	slices.Sort(open)
	equal(t, "open-world tools", open, []string{"assemble", "batch", "compare", "device", "graphics", "load_program", "media", "music", "run_program", "server"})
}
