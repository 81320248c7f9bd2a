// Package web serves a face over HTTP: MCP at /mcp, the same tools as plain requests, an
// OpenAPI document, pages for people, and pictures. docs/http.md is its manual.
//
// A request passes the guards (guard.go), is given to its client (clients.go), and is
// answered by the SDK (mcp.go), by a route of ours (rest.go) or by one of the face's.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// Config is what a server offers, and to whom. No field has a default here.
type Config struct {
	Face    face.Face
	Version string
	// Tools is each client's. It must have Commons.
	Tools tools.Config
	// MCP makes a server for one client, whose calls end with ctx.
	MCP func(ctx context.Context, client face.Client, options *mcp.ServerOptions) *mcp.Server

	Tokens, Hosts, Origins []string
	MaxClients             int
	MaxBody                int64
	// Idle is how long a client outlasts its requests.
	Idle time.Duration
	// Patience is the time to send a request or take a reply. The headers get a sixth of it.
	Patience time.Duration
}

type server struct {
	Config
	guard   *guard
	clients *clients
	mux     *http.ServeMux
	routes  []route
	// posts has each request to /mcp that is under way, by its postHeader.
	posts sync.Map
	// replies has the reply to each call in a session that is under way, by its callID.
	replies sync.Map
}

// A route is an endpoint. Its operation, if it has one, is in the OpenAPI document.
type route struct {
	method, path string
	// public routes need no token. They tell nothing of any client, or have a key in their path.
	public    bool
	serve     func(http.ResponseWriter, *http.Request)
	operation *operation
}

// Serve serves until ctx ends, then discards every client's machines. It closes the listener.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	defer listener.Close()
	guard, err := newGuard(config, listener.Addr())
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{Config: config, guard: guard, clients: newClients(ctx, config), mux: http.NewServeMux()}
	s.mount()
	httpServer := &http.Server{
		Handler:           s,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: config.Patience / 6,
		ReadTimeout:       config.Patience,
		IdleTimeout:       2 * config.Patience,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() {
		defer cancel()
		failed <- httpServer.Serve(listener)
	}()
	<-ctx.Done()

	// Every call has been cancelled, and has a moment in which to say so.
	grace, end := context.WithTimeout(context.Background(), time.Second/4)
	defer end()
	if httpServer.Shutdown(grace) != nil {
		httpServer.Close()
	}
	s.clients.close()
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return ctx.Err()
}

var wildcard = regexp.MustCompile(`\{(\w+)(\.\.\.)?\}`)

// mount gives the face's routes the places that ours would have too.
func (s *server) mount() {
	for _, r := range s.Face.Routes {
		s.routes = append(s.routes, s.faceRoute(r))
	}
	shape := func(r route) string { return r.method + wildcard.ReplaceAllString(r.path, "{}") }
	for _, ours := range s.ownRoutes() {
		if !slices.ContainsFunc(s.routes, func(r route) bool { return shape(r) == shape(ours) }) {
			s.routes = append(s.routes, ours)
		}
	}
	for _, r := range s.routes {
		pattern := r.method + " " + r.path
		if r.path == "/" {
			pattern += "{$}"
		}
		s.mux.HandleFunc(pattern, func(w http.ResponseWriter, req *http.Request) {
			if !r.public {
				if req = s.guard.admit(w, req); req == nil {
					return
				}
			}
			r.serve(w, req)
		})
	}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	hasty := impatient{w, s.Patience}
	defer hasty.extend() // for what net/http has yet to send
	w = hasty
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	if !s.guard.checkSite(w, r) {
		return
	}
	// People join a URL that ends in a slash to a path that begins with one, and write /mcp/.
	// A redirection would not do: curl prints nothing, and reports success.
	r.URL.Path, r.URL.RawPath = "/"+strings.Trim(r.URL.Path, "/"), "/"+strings.Trim(r.URL.EscapedPath(), "/")
	if _, pattern := s.mux.Handler(r); pattern == "" {
		s.noRoute(w, r)
		return
	}
	s.mux.ServeHTTP(w, r)
}

func (s *server) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
		if _, pattern := s.mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		refuse(w, r, http.StatusNotFound, "there is nothing at %.80q: MCP is at /mcp, and /docs lists the rest", r.URL.Path)
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	refuse(w, r, http.StatusMethodNotAllowed, "%.80q takes %s, not %.10s: MCP is at /mcp, and /docs lists the rest", r.URL.Path, strings.Join(allowed, " or "), r.Method)
}

// impatient gives up on a client that does not take what is written. The server's own
// WriteTimeout would count the time that a call takes.
type impatient struct {
	http.ResponseWriter
	patience time.Duration
}

func (w impatient) extend() {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.patience)) // or the write fails too
}

func (w impatient) Write(data []byte) (int, error) {
	w.extend()
	return w.ResponseWriter.Write(data)
}

func (w impatient) Unwrap() http.ResponseWriter { return w.ResponseWriter }
