package web_test

//lint:file-ignore SA1019 The protocol deprecates roots, but clients still offer them.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

// environment is the one that TestMain clears.
var environment = os.Environ()

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "vblank-web")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	os.Clearenv()
	os.Setenv("HOME", home)
	os.Setenv("VBLANK_HOME", home)
	os.Setenv("VBLANK_OFFLINE", "1")
	m.Run()
}

// pipes is a listener in memory, for servers whose clock is synctest's.
type pipes struct {
	address net.Addr
	conns   chan net.Conn
	closed  chan struct{}
	closing sync.Once
}

// inMemory only claims to listen at ip.
func inMemory(ip string) *pipes {
	return &pipes{address: &net.TCPAddr{IP: net.ParseIP(ip), Port: 80}, conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (p *pipes) Addr() net.Addr { return p.address }

func (p *pipes) Close() error {
	p.closing.Do(func() { close(p.closed) })
	return nil
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) dial(context.Context, string, string) (net.Conn, error) {
	ours, theirs := net.Pipe()
	select {
	case p.conns <- theirs:
		return ours, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func loopback(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

// A site is a server, and the headers with which a test speaks to it.
type site struct {
	t         *testing.T
	url       string
	transport *http.Transport
	headers   []string
	stop      func()
}

func serve(t *testing.T, listener net.Listener, options mcpserver.Options, access mcpserver.HTTPOptions) site {
	return start(t, listener, func(ctx context.Context) error { return mcpserver.ServeHTTP(ctx, listener, options, access) })
}

func start(t *testing.T, listener net.Listener, serve func(context.Context) error) site {
	s := site{t: t, url: "http://" + listener.Addr().String(), transport: &http.Transport{}}
	if p, ok := listener.(*pipes); ok {
		s.transport.DialContext = p.dial
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan struct{})
	go func() {
		defer close(served)
		if err := serve(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("serving ended with %v", err)
		}
	}()
	s.stop = func() {
		cancel()
		<-served
	}
	t.Cleanup(func() {
		s.transport.CloseIdleConnections()
		s.stop()
	})
	return s
}

// with adds headers, as names and values in turn.
func (s site) with(headers ...string) site {
	s.headers = append(headers, s.headers...)
	return s
}

func (s site) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for i := len(s.headers) - 2; i >= 0; i -= 2 {
		r.Header.Set(s.headers[i], s.headers[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	return s.transport.RoundTrip(r)
}

// A reply has the fields of every answer that the tests read.
type reply struct {
	status      int
	header      http.Header
	body        string
	SessionID   string `json:"session_id"`
	StateID     string `json:"state_id"`
	WatchURL    string `json:"watch_url"`
	Attachments []struct {
		Type string `json:"mime_type"`
		Data []byte `json:"base64"`
	}
}

func (s site) send(ctx context.Context, request string, body io.Reader) (r reply, err error) {
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(ctx, method, s.url+strings.TrimPrefix(path, s.url), body)
	if err != nil {
		return r, err
	}
	answer, err := s.RoundTrip(req)
	if err != nil {
		return r, err
	}
	defer answer.Body.Close()
	data, err := io.ReadAll(answer.Body)
	r = reply{status: answer.StatusCode, header: answer.Header, body: string(data)}
	if err == nil && r.header.Get("Content-Type") == "application/json" {
		err = json.Unmarshal(data, &r)
	}
	return r, err
}

// want makes a request, such as "GET /health", whose reply must have a status and a phrase.
func (s site) want(status int, phrase, request, body string) reply {
	s.t.Helper()
	r, err := s.send(s.t.Context(), request, strings.NewReader(body))
	if err != nil || r.status != status || !strings.Contains(r.body, phrase) {
		s.t.Fatalf("%s %v: got %d %.300s (%v), want %d with %q", request, s.headers, r.status, r.body, err, status, phrase)
	}
	return r
}

// A caller calls tools, over MCP or as a script.
type caller struct {
	t    *testing.T
	call func(ctx context.Context, tool, arguments string) (r reply, refused bool, err error)
	*mcp.ClientSession
}

func (s site) script() caller {
	return caller{t: s.t, call: func(ctx context.Context, tool, arguments string) (reply, bool, error) {
		r, err := s.send(ctx, "POST /tools/"+tool, strings.NewReader(arguments))
		return r, r.status != http.StatusOK, err
	}}
}

func (s site) connect(query, version string, roots ...*mcp.Root) caller {
	s.t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	client.AddRoots(roots...)
	transport := &mcp.StreamableClientTransport{Endpoint: s.url + "/mcp" + query, HTTPClient: &http.Client{Transport: s}, MaxRetries: -1}
	session, err := client.Connect(s.t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { session.Close() })
	return caller{s.t, func(ctx context.Context, tool, arguments string) (r reply, refused bool, err error) {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			return r, true, err
		}
		r.body = result.Content[0].(*mcp.TextContent).Text
		return r, result.IsError, json.Unmarshal([]byte(r.body), &r)
	}, session}
}

func (c caller) do(tool, format string, values ...any) reply {
	c.t.Helper()
	r, refused, err := c.call(c.t.Context(), tool, fmt.Sprintf(format, values...))
	if refused || err != nil {
		c.t.Fatalf("%s: %s (%v)", tool, r.body, err)
	}
	return r
}

func (c caller) refused(phrase, tool, format string, values ...any) reply {
	c.t.Helper()
	r, refused, err := c.call(c.t.Context(), tool, fmt.Sprintf(format, values...))
	if !refused || err != nil || !strings.Contains(r.body, phrase) {
		c.t.Fatalf("%s: got %s (%v), want a refusal with %q", tool, r.body, err, phrase)
	}
	return r
}

const (
	bare = `{"model":"6502"}`
	on   = `{"session_id":%q}`

	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	ping       = `{"jsonrpc":"2.0","id":2,"method":"ping"}`
)

// raw speaks MCP without the SDK.
func (s site) raw() site {
	return s.with("Content-Type", "application/json", "Accept", "application/json, text/event-stream")
}

func (s site) session() site {
	s.t.Helper()
	return s.raw().with("Mcp-Session-Id", s.raw().want(200, "serverInfo", "POST /mcp", initialize).header.Get("Mcp-Session-Id"))
}

func rawCall(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
}
