package web_test

//lint:file-ignore SA1019 The protocol deprecates roots, but clients still offer them.

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

func TestClientsAreApart(t *testing.T) {
	s := serve(t, loopback(t), mcpserver.Options{}, mcpserver.HTTPOptions{Tokens: []string{"ann", "bob"}})
	ann, bob := s.with("Authorization", "Bearer ann"), s.with("Authorization", "Bearer bob")
	session, sessionless := ann.connect("", ""), ann.connect("?client=agent", "")
	if a, b := session.InitializeResult().ProtocolVersion, sessionless.InitializeResult().ProtocolVersion; a != "2025-11-25" || b != "2026-07-28" {
		t.Errorf("without a name the protocol is %s, and with one %s", a, b)
	}
	callers := []caller{session, sessionless, ann.connect("", ""), ann.script(), bob.script(), ann.with("Vblank-Client", "job").script(), bob.with("Vblank-Client", "job").script()}
	var machines, states []string
	for _, c := range callers {
		id := c.do("create_machine", bare).SessionID
		machines, states = append(machines, id), append(states, c.do("save_state", on, id).StateID)
	}
	for i, c := range callers {
		seen := c.do("states", "{}").body
		for j := range callers {
			if j != i {
				seen += strings.Replace(c.refused("use one of "+machines[i]+`"`, "read_registers", on, machines[j]).body, machines[j], "", 1)
				c.refused("no state", "restore_state", `{"session_id":%q,"state_id":%q}`, machines[i], states[j])
			}
		}
		for j := range callers {
			if strings.Contains(seen, machines[j]) != (i == j) || strings.Contains(seen, states[j]) != (i == j) {
				t.Errorf("client %d, of client %d, sees %s", i, j, seen)
			}
		}
		c.do("memory", `{"session_id":%q,"op":"diff","state":%q}`, machines[i], states[i])
	}
	for i, id := range machines {
		if i != 3 {
			ann.want(404, "no such machine", "GET /machines/"+id+"/picture.png", "")
		}
		s.want(404, "no such machine", "GET /watch/"+id+"/picture.png", "")
	}
	ann.want(200, fmt.Sprintf(`[{"session_id":%q,"model":"6502"}]`, machines[3]), "GET /machines", "")
	bob.raw().with("Mcp-Session-Id", session.ID()).want(404, "no such session", "POST /mcp", ping)
	bob.with("Mcp-Session-Id", session.ID()).want(404, "no such session", "DELETE /mcp", "")
	ann.want(200, `[]`, "GET /machines?client="+session.ID(), "")

	// A name is one client, however it is spoken to, and outlasts its sessions.
	old := ann.connect("?client=agent", "2025-06-18")
	old.do("read_registers", on, machines[1])
	old.Close()
	ann.want(200, machines[1], "GET /machines?client=agent", "")
	ann.raw().with("Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", "states").want(200, states[3], "POST /mcp",
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"states","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`)

	link := session.do("create_machine", "{}").WatchURL + "/picture.png"
	s.want(200, "PNG", "GET "+link, "")
	session.Close()
	s.want(404, "a link ends", "GET "+link, "")
}

func TestClientsRootsAreNotUsed(t *testing.T) {
	s, dir := serve(t, loopback(t), mcpserver.Options{}, mcpserver.HTTPOptions{}), t.TempDir()
	path := filepath.Join(dir, "private.asm")
	if err := os.WriteFile(path, []byte(" rts"), 0o600); err != nil {
		t.Fatal(err)
	}
	root := &mcp.Root{URI: (&url.URL{Scheme: "file", Path: filepath.ToSlash(dir)}).String()}
	for _, query := range []string{"", "?client=sessionless"} {
		s.connect(query, "", root).refused("outside", "assemble", `{"path":%q}`, path)
	}
}

func TestLimitsHoldAcrossClients(t *testing.T) {
	s := serve(t, loopback(t), mcpserver.Options{MaxMachines: 3, MaxStates: 2}, mcpserver.HTTPOptions{MaxClientMachines: 2, MaxClients: 2})
	s.raw().want(400, "", "POST /mcp", `{"jsonrpc":"2.0","method":"initialize"}`) // which must take up no place
	a, b := s.connect("", ""), s.script()
	first := a.do("create_machine", bare).SessionID
	a.do("fork_machine", on, first)
	a.refused("--max-client-machines", "create_machine", bare)
	other := b.do("create_machine", bare).SessionID
	b.refused("--max-machines", "fork_machine", on, other)
	a.do("save_state", on, first)
	b.do("save_state", on, other)
	b.refused("--max-states", "save_state", on, other)
	s.raw().want(429, "--max-clients", "POST /mcp", initialize)
	s.want(429, "--max-clients", "POST /tools/list_models?client=third", "")
	s.want(200, "[]", "GET /machines?client=third", "")

	a.Close()
	b.do("fork_machine", on, other)
	b.do("save_state", on, other)
	s.raw().want(200, "serverInfo", "POST /mcp?client=third", initialize)
	s.raw().want(200, "serverInfo", "POST /mcp?client=third", initialize)
	s.raw().want(429, "MCP sessions already", "POST /mcp?client=third", initialize)
}

// Like any test under synctest, it also fails if a goroutine outlives the server.
func TestIdleClientsAreDiscarded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, inMemory("127.0.0.1"), mcpserver.Options{MaxMachines: 2}, mcpserver.HTTPOptions{MaxClients: 3})
		session, abandoned, script := s.session(), s.session(), s.script()
		session.want(200, "session_id", "POST /mcp", rawCall("create_machine", bare))
		go session.send(t.Context(), "GET /mcp", nil)
		id := script.do("create_machine", bare).SessionID
		script.do("server", `{"op":"start_task","name":"t","tool":"read_registers","arguments":`+on+`,"every_ms":600000}`, id)

		// Only a client with nothing to lose gives way to another.
		time.Sleep(29 * time.Minute)
		late := s.with("Vblank-Client", "late").script()
		late.refused("--max-machines", "create_machine", bare)
		abandoned.want(404, "initialize again", "POST /mcp", ping)
		s.raw().want(429, "--max-clients", "POST /mcp", initialize)
		script.do("read_registers", on, id)

		time.Sleep(2 * time.Minute)
		session.want(404, "idle for too long", "POST /mcp", ping)
		late.do("create_machine", bare)
		script.do("read_registers", on, id)

		time.Sleep(31 * time.Minute)
		script.refused(`call create_machine"`, "read_registers", on, id)
		script.refused("no task", "server", `{"op":"list_tasks","name":"t"}`)
		script.do("run_freely", on, script.do("create_machine", bare).SessionID)
		go s.session().send(t.Context(), "GET /mcp", nil)
		synctest.Wait()
	})
}

// endless begins a run that would take minutes, and returns once its picture has moved.
func endless(s site, made reply, run func(arguments string)) (ended func()) {
	s.t.Helper()
	picture := func() string { return s.want(200, "PNG", "GET "+made.WatchURL+"/picture.png", "").body }
	before := picture()
	var running sync.WaitGroup
	running.Go(func() {
		run(fmt.Sprintf(`{"session_id":%q,"source":"loop inc $d020\n inc $400\n jmp loop","timeout_secs":36000}`, made.SessionID))
	})
	for picture() == before {
	}
	return running.Wait
}

func TestRunsStop(t *testing.T) {
	s := serve(t, loopback(t), mcpserver.Options{MaxSeconds: 36000}, mcpserver.HTTPOptions{})
	named := s.with("Vblank-Client", "a")
	script, session := named.script(), named.session()
	made := script.do("create_machine", "{}")
	dropped := caller{call: func(ctx context.Context, tool, arguments string) (reply, bool, error) {
		r, err := session.send(ctx, "POST /mcp", strings.NewReader(rawCall(tool, arguments)))
		return r, false, err
	}}
	for name, c := range map[string]caller{"script": script, "dropped": dropped, "session": named.connect("", "2025-11-25"), "sessionless": named.connect("", "")} {
		ctx, cancel := context.WithCancel(t.Context())
		ended := endless(s, made, func(arguments string) {
			if r, _, err := c.call(ctx, "run_asm", arguments); err == nil {
				t.Errorf("%s: the run ended by itself: %s", name, r.body)
			}
		})
		cancel()
		ended()
		script.do("reset", on, made.SessionID) // which waits for the machine
	}

	session = named.session()
	ended := endless(s, made, func(arguments string) {
		session.send(t.Context(), "POST /mcp", strings.NewReader(rawCall("run_asm", arguments)))
	})
	session.want(202, "", "POST /mcp", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}`)
	ended()
	script.do("reset", on, made.SessionID)

	own := s.connect("", "")
	ended = endless(s, own.do("create_machine", "{}"), func(arguments string) { own.call(t.Context(), "run_asm", arguments) })
	s.with("Mcp-Session-Id", own.ID()).want(204, "", "DELETE /mcp", "")
	ended()

	ended = endless(s, made, func(arguments string) { script.call(t.Context(), "run_asm", arguments) })
	s.stop()
	ended()
}
