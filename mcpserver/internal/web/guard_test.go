package web_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/vblank-emu/vblank/mcpserver"
)

func TestTokens(t *testing.T) {
	s := serve(t, loopback(t), mcpserver.Options{}, mcpserver.HTTPOptions{Tokens: []string{"first", "second"}})
	for _, request := range []string{"POST /mcp", "GET /mcp", "POST /tools/list_models", "GET /tools", "GET /openapi.json", "GET /machines", "GET /machines/m1/picture.png"} {
		if r := s.want(401, "needs its token", request+"?access_token=first", ""); !strings.HasPrefix(r.header.Get("WWW-Authenticate"), "Bearer") {
			t.Errorf("%s names no scheme", request)
		}
		for _, wrong := range []string{"Bearer", "Bearer firs", "Bearer first1", "Bearer FIRST"} {
			s.with("Authorization", wrong).want(401, "token is wrong", request, "{}")
		}
	}
	s.with("Authorization", "bearer first").want(200, "run_basic", "GET /tools", "")
	s.with("Authorization", "Bearer second").want(200, `"security":[{"token":[]}]`, "GET /openapi.json", "")
	s.want(200, `"status":"ok"`, "GET /health", "")
	s.want(200, "<title>", "GET /docs", "")
}

func TestHostsAndOrigins(t *testing.T) {
	s := serve(t, loopback(t), mcpserver.Options{}, mcpserver.HTTPOptions{AllowHosts: []string{"Retro.test"}, AllowOrigins: []string{"https://Friend.test:443/"}})
	for _, request := range []string{"POST /mcp", "POST /tools/create_machine", "GET /machines", "GET /docs", "GET /health", "OPTIONS /mcp"} {
		for _, host := range []string{"foe.test", "localhost.foe.test", "127.0.0.1.foe.test:80", "192.0.2.1"} {
			s.with("Host", host, "Origin", "http://"+host).want(403, "--allow-host", request, "")
		}
		for _, origin := range []string{"http://foe.test", "null", "http://127.0.0.1:1", "http://friend.test", s.url + ".foe.test"} {
			s.with("Origin", origin).want(403, "--allow-origin", request, "")
		}
	}
	for _, where := range []string{"cross-site", "same-site"} {
		s.with("Sec-Fetch-Site", where).want(403, "another site", "POST /tools/create_machine", "")
		s.with("Sec-Fetch-Site", where).want(403, "another site", "GET /machines", "")
		s.with("Sec-Fetch-Site", where).want(200, "<title>", "GET /docs", "")
	}
	s.with("Origin", s.url, "Content-Type", "text/plain").want(415, "application/json", "POST /tools/create_machine", "{}")
	for _, host := range []string{"localhost:1", "LOCALHOST.", "[::1]:80", "retro.test"} {
		s.with("Host", host, "Origin", "http://"+host).want(200, `{"machines":[]}`, "GET /machines", "")
	}
	s.raw().with("Host", "retro.test").want(200, "serverInfo", "POST /mcp", initialize)

	friend := s.with("Origin", "https://friend.test", "Sec-Fetch-Site", "cross-site")
	asked := friend.with("Access-Control-Request-Headers", "authorization").want(204, "", "OPTIONS /mcp", "").header
	answered := friend.raw().want(200, "serverInfo", "POST /mcp", initialize).header
	if asked.Get("Access-Control-Allow-Headers") != "authorization" || answered.Get("Access-Control-Allow-Origin") != "https://friend.test" {
		t.Errorf("an allowed page is told %v, then %v", asked, answered)
	}
}

func TestBadOptions(t *testing.T) {
	for phrase, access := range map[string]mcpserver.HTTPOptions{
		"needs a token":   {},
		"token 2 cannot":  {Tokens: []string{"a", "top secret"}},
		"token 1 cannot":  {Tokens: []string{""}},
		"not a host":      {Tokens: []string{"a"}, AllowHosts: []string{"http://retro.test"}},
		"not an origin":   {Tokens: []string{"a"}, AllowOrigins: []string{"*"}},
		"positive number": {MaxClients: -1},
	} {
		listener := inMemory("192.0.2.1")
		err := mcpserver.ServeHTTP(t.Context(), listener, mcpserver.Options{}, access)
		if err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, phrase)
		}
		<-listener.closed
	}
	s := serve(t, inMemory("192.0.2.1"), mcpserver.Options{}, mcpserver.HTTPOptions{Tokens: []string{"a"}}).with("Authorization", "Bearer a")
	s.want(200, "machines", "GET /machines", "")
	s.with("Host", "foe.test").want(403, "--allow-host", "GET /machines", "")
}

func TestBodyLimit(t *testing.T) {
	const maxSource, maxBody = 1 << 14, 1<<20 + 6<<14
	listener := loopback(t)
	s := serve(t, listener, mcpserver.Options{MaxSource: maxSource}, mcpserver.HTTPOptions{})
	longest := fmt.Sprintf(`{"model":"6502","source":" rts;%s"}`, strings.Repeat(`\u003c`, maxSource-5))
	s.want(200, `"hex":"60"`, "POST /tools/assemble", longest)

	over := strings.Repeat(" ", maxBody+1)
	for _, path := range []string{"/mcp", "/tools/assemble"} {
		if r, err := s.send(t.Context(), "POST "+path, io.MultiReader(strings.NewReader(over))); r.status != 413 { // of no stated length
			t.Errorf("%s in chunks: %d %s (%v)", path, r.status, r.body, err)
		}
		// One client waits for leave to send, and another reads only when it has sent everything.
		for _, sent := range []string{"", over} {
			conn, err := net.Dial("tcp", listener.Addr().String())
			if err == nil {
				_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", path, len(over), sent)
			}
			if err != nil {
				t.Fatal(err)
			}
			if r, err := http.ReadResponse(bufio.NewReader(conn), nil); err != nil || r.StatusCode != 413 {
				t.Errorf("%s after %d bytes: %v (%v)", path, len(sent), r, err)
			}
			conn.Close()
		}
	}
}

func TestSlowClientsAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := inMemory("127.0.0.1")
		serve(t, listener, mcpserver.Options{}, mcpserver.HTTPOptions{})
		const head = "POST /tools/list_models HTTP/1.1\r\nHost: localhost\r\n"
		for _, c := range []struct {
			sent, phrase string
			pause, took  time.Duration
		}{
			{sent: head, took: 10 * time.Second},
			{sent: head + "Content-Length: 2\r\n\r\n{", phrase: "did not all arrive in time", took: time.Minute},
			{sent: head + "\r\n", phrase: `"models"`, took: 2 * time.Minute},
			{sent: head + "\r\n", pause: 61 * time.Second, took: 61 * time.Second},
		} {
			conn, _ := listener.dial(t.Context(), "", "")
			began := time.Now()
			io.WriteString(conn, c.sent)
			time.Sleep(c.pause)
			got, _ := io.ReadAll(conn)
			if took := time.Since(began); took < c.took || took > c.took+3*time.Second || !strings.Contains(string(got), c.phrase) || c.pause > 0 && len(got) > 0 {
				t.Errorf("%q: closed after %v with %.200q", c.sent, took, got)
			}
		}
	})
}
