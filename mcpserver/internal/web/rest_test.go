package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vblank-emu/vblank/mcpserver"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
	"github.com/vblank-emu/vblank/mcpserver/internal/web"
)

func TestScripts(t *testing.T) {
	s := serve(t, loopback(t), mcpserver.Options{}, mcpserver.HTTPOptions{}).with("Content-Type", "application/x-www-form-urlencoded")
	made := s.want(200, `"c64"`, "POST /tools/create_machine", "")
	machine := fmt.Sprintf(on, made.SessionID)
	ran := s.want(200, `"output":"<B>\n"`, "POST /tools/run_basic", fmt.Sprintf("\uFEFF"+`{"session_id":%q,"source":"10 PRINT \"<B>\"","screenshot":true}`+"\r\n", made.SessionID))
	if len(ran.Attachments) != 1 || ran.Attachments[0].Type != "image/png" {
		t.Fatalf("attached: %v", ran.Attachments)
	}
	picture := ran.Attachments[0].Data
	if _, err := png.Decode(bytes.NewReader(picture)); err != nil {
		t.Fatal(err)
	}
	before := s.want(200, "state_hash", "POST /tools/read_registers", machine)
	for _, r := range []reply{
		s.with("Accept", "image/png").want(200, "", "POST /tools/screenshot", machine),
		s.with("Accept", "audio/wav, image/*;q=0.9").want(200, "", "POST /tools/screenshot", machine),
		s.want(200, "", "GET /machines/"+made.SessionID+"/picture.png", ""),
		s.want(200, "", "GET "+made.WatchURL+"/picture.png", ""),
	} {
		if r.body != string(picture) || r.header.Get("Content-Type") != "image/png" {
			t.Errorf("got %v, want the same picture", r.header)
		}
	}
	s.with("Accept", "image/png").want(200, before.body, "POST /tools/read_registers", machine)
	s.with("Accept", "application/json, image/png").want(200, "attachments", "POST /tools/screenshot", machine)
	s.with("Accept", "*/*").want(200, "attachments", "POST /tools/screenshot", machine)
	s.want(200, fmt.Sprintf(`{"machines":[{"session_id":%q,"model":"c64"}]}`, made.SessionID), "GET /machines", "")
	if policy := s.want(200, "<img", "GET "+made.WatchURL, "").header.Get("Content-Security-Policy"); !strings.Contains(policy, "script-src 'sha256-") {
		t.Errorf("the policy is %s", policy)
	}

	s.want(404, "GET /tools lists", "POST /tools/nonsense", "{}")
	s.want(404, "/docs lists", "GET /nonsense", "")
	s.want(405, "takes POST", "GET /tools/create_machine", "")
	s.want(400, "must be a JSON object", "POST /tools/create_machine", "model=c64")
	s.want(400, "not JSON", "POST /tools/create_machine", "{model:c64}")
	s.want(400, "cannot name a client", "POST /tools/create_machine?client=a/b", "")
	s.want(400, "begin with a JSON-RPC initialize", "POST /mcp", ping)
	s.want(405, "people can open /docs", "GET /mcp", "")
	s.want(422, "unknown argument", "POST /tools/create_machine", `{"modle":"c64"}`)
	s.want(422, "picture", "GET /machines/"+s.script().do("create_machine", bare).SessionID+"/picture.png", "")

	s.want(200, "destroyed", "POST /tools/destroy_machine", machine)
	s.want(404, "no such machine", "GET /machines/"+made.SessionID+"/picture.png", "")
	s.want(404, "a link ends", "GET "+made.WatchURL+"/picture.png", "")
}

// A talker is a client of a face whose tools answer in words, and count their calls.
type talker struct{ calls int }

func (c *talker) Call(ctx context.Context, _ tools.Caller, name string, _ json.RawMessage) tools.Result {
	c.calls++
	switch name {
	case "sulk":
		return tools.Result{Text: "no", Failed: true}
	case "list":
		return tools.Result{JSON: []byte("[1]"), Metadata: []byte(`{"a":2}`)}
	case "hum":
		return tools.Result{JSON: []byte("{}"), WAVs: [][]byte{[]byte("RIFF")}}
	case "ponder":
		select {
		case <-time.After(time.Hour):
		case <-ctx.Done():
			return tools.Result{Text: "cut short", Failed: true}
		}
	}
	return tools.Result{Text: fmt.Sprint("call ", c.calls)}
}

func serveTalker(t *testing.T) site {
	echo := func(c face.Client, w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, "theirs ", r.PathValue("name"), string(body), " ", c.(*talker).calls)
	}
	f := face.Face{Name: "talker", Open: func(*tools.Service) face.Client { return &talker{} }, Routes: []face.Route{
		{Method: "GET", Path: "/", Serve: echo}, {Method: "GET", Path: "/health", Serve: echo}, {Method: "POST", Path: "/stop/{name...}", Summary: "Stop it.", Serve: echo},
	}}
	for _, name := range []string{"say", "sulk", "list", "hum", "ponder"} {
		f.Tools = append(f.Tools, tools.Tool{Name: name, Arguments: &jsonschema.Schema{Type: "object"}})
	}
	listener := inMemory("127.0.0.1")
	config := web.Config{Face: f, Tokens: []string{"t"}, MaxClients: 2, MaxBody: 10, Idle: time.Minute, Patience: time.Second}
	config.Tools.Commons = tools.NewCommons(config.Tools)
	return start(t, listener, func(ctx context.Context) error { return web.Serve(ctx, listener, config) }).with("Authorization", "Bearer t")
}

func TestAnotherFace(t *testing.T) {
	s := serveTalker(t)
	s.want(200, `{"text":"call 1"}`, "POST /tools/say", "")
	s.want(422, `{"error":"no"}`, "POST /tools/sulk", "")
	s.want(200, `{"result":[1],"metadata":{"a":2}}`, "POST /tools/list", "")
	s.want(200, `{"attachments":[{"mime_type":"audio/wav","base64":"UklGRg=="}]}`, "POST /tools/hum", "")
	s.with("Accept", "audio/wav").want(200, "RIFF", "POST /tools/hum", "")

	s.want(200, "theirs  5", "GET /", "")
	s.want(200, "theirs  0", "GET /health?client=other", "")
	s.want(200, "theirs a/b! 5", "POST /stop/a/b", "!")
	s.want(404, "nothing at", "GET /nonsense", "")
	s.want(413, "over the limit", "POST /stop/a", "12345678901")
	s.with("Origin", "http://foe.test").want(403, "Origin", "POST /stop/a", "")
	s.with("Authorization", "").want(401, "token", "POST /stop/a", "")
	s.want(200, `"/stop/{name}":{"post":{"tags":["routes"],"description":"Stop it.","parameters":[{"name":"name","in":"path"`, "GET /openapi.json", "")
}

func TestACallUnderWayIsNotIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveTalker(t)
		s.want(200, "call 1", "POST /tools/ponder", "{}")
		time.Sleep(59 * time.Second)
		s.want(200, "call 2", "POST /tools/say", "")
		time.Sleep(61 * time.Second)
		s.want(200, "call 1", "POST /tools/say", "")

		time.AfterFunc(time.Minute, s.stop)
		s.want(503, "shutting down", "POST /tools/ponder", "")
	})
}
