package mcpserver_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/mcpserver"
)

// The page is the script: each line "> tool {arguments}" is called, and each field of
// the "< {reply}" under it must be in the real reply.
func TestWalkthrough(t *testing.T) {
	lines := func(path string) []string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(string(text), "\n")
	}
	object := func(text string) (a args) {
		if err := json.Unmarshal([]byte(text), &a); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return a
	}
	page, source := lines("../docs/debugging.md"), lines("../examples/c64/starfall.asm")
	c := connectWith(t, mcpserver.Options{}, "", "../examples/c64")

	var calls, size int
	var reply, before args
	for _, line := range page {
		if call, ok := strings.CutPrefix(line, "> "); ok {
			if strings.Contains(call, "lives") {
				t.Errorf("%s uses the symbol that it should find", call)
			}
			tool, arguments, _ := strings.Cut(call, " ")
			got := c.call(tool, object(arguments))
			t.Log(tool, got.json)
			calls, size, before, reply = calls+1, size+len(got.json), reply, object(got.json)
		} else if shown, ok := strings.CutPrefix(line, "< "); ok {
			for name, want := range object(shown) {
				equal(t, name+" in "+shown, reply[name], want)
			}
		}
	}
	t.Logf("%d calls, %d bytes of replies", calls, size)
	if calls != 6 || size > 1400 {
		t.Errorf("the page promises six calls and about 1 KB")
	}
	equal(t, "what the search found", before["addresses"], any([]any{reply["address"]}))
	if line, _ := reply["line"].(float64); line < 1 || strings.TrimSpace(source[int(line)-1]) != "dec lives" {
		t.Errorf("the last reply does not name the line that takes a life: %v", reply)
	}
}
