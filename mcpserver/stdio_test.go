package mcpserver

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const handshake = "\uFEFF" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

// exchange pipes lines into a server after the handshake. It returns the id of each
// answer, or the code of one that is an error.
func exchange(t *testing.T, lines ...string) []int {
	var out strings.Builder
	in := strings.NewReader(handshake + strings.Join(lines, "\r\n"))
	if err := Serve(t.Context(), newStdio(in, &out, 1000), Options{MaxSeconds: 1e9}); err != nil {
		t.Fatal(err)
	}
	var answers []int
	for line := range strings.Lines(out.String()) {
		var answer struct {
			ID    int
			Error *struct{ Code int }
		}
		if err := json.Unmarshal([]byte(line), &answer); err != nil {
			t.Fatalf("the server wrote %q: %v", line, err)
		}
		if answer.Error != nil {
			answer.ID = answer.Error.Code
		}
		answers = append(answers, answer.ID)
	}
	return answers
}

func runAsm(id int, source string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"run_asm","arguments":{"model":"6502","timeout_secs":1e9,"source":%q}}}`, id, source)
}

const endless = "spin inc 2\n jmp spin"

var anyOrder = cmpopts.SortSlices(func(a, b int) bool { return a < b })

func TestBadLinesDoNotEndTheConnection(t *testing.T) {
	got := exchange(t, "hello", "", `{"jsonrpc":"2.0","id":2,`, "[]", runAsm(3, strings.Repeat(" nop\n", 30000)), runAsm(4, " rts"))
	if diff := cmp.Diff([]int{1, -32700, -32700, -32600, -32600, 4}, got, anyOrder); diff != "" {
		t.Errorf("answers (-want +got):\n%s", diff)
	}
}

func TestACancelledCallIsNotAnswered(t *testing.T) {
	got := exchange(t, runAsm(2, endless), `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`, runAsm(3, " rts"))
	if diff := cmp.Diff([]int{1, 3}, got, anyOrder); diff != "" {
		t.Errorf("answers (-want +got):\n%s", diff)
	}
}

func TestTheEndOfInputEndsARun(t *testing.T) {
	if got := exchange(t, runAsm(2, endless)); len(got) == 0 || got[0] != 1 {
		t.Errorf("the answers are %v", got)
	}
}
