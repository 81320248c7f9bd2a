package mcpserver_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

func TestRunTests(t *testing.T) {
	c := connectWith(t, mcpserver.Options{MaxSeconds: 5, MaxMachines: 1}, "", t.TempDir())
	expect := func(a answer, phrases ...string) answer {
		t.Helper()
		for _, phrase := range phrases {
			if !strings.Contains(a.json, phrase) {
				t.Errorf("%s lacks %s", a.json, phrase)
			}
		}
		return a
	}
	a := c.call("run_tests", args{"list": "[{name: sum, source: 10 PRINT 6*7, expect: {output: 42}}]"})
	equal(t, "the reply", a.json, `{"passed":1,"failed":0,"skipped":0,"machines":["c64, builtin"]}`)

	write(t, c.dir, "p.bas", "10 PRINT 1")
	write(t, c.dir, "a.vbtest.yaml", "- {name: a, path: p.bas, expect: {output: 2}}\n- {name: b, path: p.bas, expect: {output: 3}}")
	a = expect(c.call("run_tests", args{"path": ".", "bundles": "out"}), `"failed":2`, `a.vbtest.yaml:1: the output lacks \"2\"`, `"picture":true,"bundle":"out`)
	traces, _ := filepath.Glob(filepath.Join(c.dir, "out/*/trace.txt"))
	if len(a.images) != 1 || len(traces) != 2 {
		t.Errorf("%d pictures, and the traces %v", len(a.images), traces)
	}
	expect(c.call("run_tests", args{"path": "a.vbtest.yaml", "run": "b", "bundles": "out"}), `"failed":1`, "set overwrite")

	const picture = "[{path: p.bas, expect: {screenshot: p.png}}]"
	expect(c.call("run_tests", args{"list": picture, "update": true}), `"updated":["p.png"]`)
	expect(c.call("run_tests", args{"list": picture}), `"passed":1`)

	outside := t.TempDir()
	secret := write(t, outside, "secret.bas", "10 PRINT 1")
	c.refuse("run_tests", args{"path": outside}, "outside")
	c.refuse("run_tests", args{"list": "[{path: '" + secret + "'}]"}, "list:1:9", "outside")
	expect(c.call("run_tests", args{"list": `[{name: a, source: '!binary "` + secret + `"'}]`}), `"failed":1`, "outside")
	expect(c.call("run_tests", args{"list": "[{path: p.bas, expect: {screenshot: '" + outside + "/p.png'}}]", "update": true, "bundles": outside}), `"failed":1`, "outside")
	if left, _ := os.ReadDir(outside); len(left) != 1 {
		t.Errorf("outside the roots there are %v", left)
	}
	c.refuse("run_tests", args{"list": "[{path: p.bas, seconds: 6}]"}, "limit of 5")
	c.refuse("run_tests", args{}, "give the tests once")
}

func TestRunTestsTellsOfProgressAndCanBeCancelled(t *testing.T) {
	c := connectWith(t, mcpserver.Options{MaxMachines: 1}, "", t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-c.progress
		cancel()
	}()
	params := &mcp.CallToolParams{Name: "run_tests", Arguments: args{"list": "[&a {name: a, source: 10 GOTO 10, seconds: 3600}, {<<: *a, name: b}]"}}
	params.SetProgressToken("tests")
	if _, err := c.CallTool(ctx, params); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	c.call("run_basic", args{"source": "10 END"}) // which needs the one place for a machine
}
