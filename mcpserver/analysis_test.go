package mcpserver_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

func TestAnalysis(t *testing.T) {
	dir := t.TempDir()
	c := connectWith(t, mcpserver.Options{}, "", dir)
	m := c.create("6502")
	says := func(tool string, a args, phrases ...string) {
		t.Helper()
		result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: m.with(a)})
		if err != nil {
			t.Fatal(err)
		}
		for _, phrase := range phrases {
			if text := result.Content[0].(*mcp.TextContent).Text; result.IsError || !strings.Contains(text, phrase) {
				t.Errorf("%s %v: %s; want %s", tool, a, text, phrase)
			}
		}
	}
	m.refuseUnchanged("coverage", args{"op": "report"}, "not been started")
	m.refuseUnchanged("profile", args{"op": "begin"}, "choose start")
	m.refuseUnchanged("trace", args{"count": 501}, "give a path")
	m.do("coverage", args{"op": "start"})
	m.do("profile", args{"op": "start"})
	m.do("run_asm", args{"source": "start jsr inner\n rts\ninner nop\n brk\n rts"})

	says("trace", nil, `source:3  inner nop\n"`, `"at":"$1005 inner+1 (source:4)"`, `["$1004 inner (source:3), called from $1000 start (source:1)"]`)
	says("trace", args{"path": "t.txt", "max_bytes": 100}, `"instructions":1,`, `"truncated":true`)
	m.refuseUnchanged("trace", args{"path": "t.txt"}, "overwrite")
	says("coverage", args{"op": "stop", "path": "c.info"}, `"ranges":"$1000-$1002 $1004"`, `"missed":"2 4-5"`)
	says("coverage", args{"op": "report", "counts": true}, `:[[4096,1],[4100,1]]}`)
	says("profile", args{"op": "report", "path": "p.pb.gz"}, `{"name":"inner","calls":1,"self":2,"total":2}`)
	for name, want := range map[string]string{"t.txt": "jsr inner", "c.info": "DA:3,1\n", "p.pb.gz": "\x1f\x8b"} {
		if data, err := os.ReadFile(filepath.Join(dir, name)); !strings.Contains(string(data), want) {
			t.Errorf("%s holds %q (%v)", name, data, err)
		}
	}

	write(t, dir, "a.vs", "al C:2000 .go\n")
	write(t, dir, "a.bin", "\x60")
	m.refuseUnchanged("load_program", args{"path": "a.bin", "address": "$2000", "symbols": "t.txt"}, "not a symbol file")
	says("load_program", args{"symbols": "a.vs", "replace": true}, `"symbols":1`)
	m.refuseUnchanged("disassemble", args{"address": "inner"}, "inner")
	says("run_program", args{"path": "a.bin", "address": "go", "symbols": "a.vs", "watch": []string{"go"}}, `"go":8192`)
}
