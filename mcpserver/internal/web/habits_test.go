package web_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/vblank-emu/vblank/mcpserver"
)

func TestRequestsAsPeopleWriteThem(t *testing.T) {
	s := serve(t, loopback(t), mcpserver.Options{}, mcpserver.HTTPOptions{})
	s.want(400, `not \"model\"`, "POST /tools/create_machine?model=6502", "")
	s.want(400, "is empty", "POST /tools/create_machine?client=", bare)
	s.want(400, "cannot be read", "POST /tools/create_machine?client=a;b", bare)
	s.want(200, `{"machines":[]}`, "GET /machines", "")

	s.want(200, `"6502"`, "POST //tools/create_machine?client=a", bare)
	s.want(200, `"6502"`, "GET /machines/?client=a", "")
	s.want(404, `no tool \"a/b\"`, "POST //tools/a%2Fb/", "")
	s.raw().want(200, "serverInfo", "POST /mcp/", initialize)
	s.raw().want(405, "MCP is at /mcp", "POST /", initialize)

	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bare + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	s.want(200, `"6502"`, "POST /tools/create_machine", wide)
}

func TestACancelledCallIsNotAnswered(t *testing.T) {
	site := serve(t, loopback(t), mcpserver.Options{}, mcpserver.HTTPOptions{})
	s := site.session()
	request, _ := http.NewRequestWithContext(t.Context(), "POST", s.url+"/mcp", strings.NewReader(
		`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"run_basic","_meta":{"progressToken":1},"arguments":{"source":"10 GOTO 10","timeout_secs":3600}}}`))
	answer, err := s.RoundTrip(request) // which returns at the first progress
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	s.want(202, "", "POST /mcp", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
	if events, err := io.ReadAll(answer.Body); err != nil || !strings.Contains(string(events), "progress") || strings.Contains(string(events), `"id":7`) {
		t.Errorf("got %s (%v), want progress alone", events, err)
	}
	s.want(200, "session_id", "POST /mcp", rawCall("create_machine", bare))
}
