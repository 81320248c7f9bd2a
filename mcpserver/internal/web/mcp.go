package web

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	sessionHeader = "Mcp-Session-Id"
	// postHeader leads from a call to the POST that brought it. The SDK passes on only headers.
	postHeader = "Vblank-Post"
	// sessionless is the first version of the protocol that has no sessions.
	sessionless = "2026-07-28"
)

// A speaker speaks MCP for one client.
type speaker struct {
	server              *mcp.Server
	stateful, stateless http.Handler
}

// speakerFor returns nil if the client has ended without one.
func (s *server) speakerFor(c *client) *speaker {
	c.speaking.Do(func() {
		options := &mcp.ServerOptions{}
		if c.session != "" {
			options.GetSessionID = func() string { return c.session }
		}
		server := s.MCP(c.ctx, c.Client, options)
		server.AddReceivingMiddleware(s.tieToPost)
		handler := func(options mcp.StreamableHTTPOptions) http.Handler {
			options.DisableLocalhostProtection, options.MaxRequestBodyBytes = true, -1 // the guard has seen to both
			return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &options)
		}
		c.speaker = &speaker{
			server:    server,
			stateful:  handler(mcp.StreamableHTTPOptions{SessionTimeout: s.Idle}),
			stateless: handler(mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}),
		}
	})
	return c.speaker
}

func (sp *speaker) sessions() []*mcp.ServerSession {
	return slices.DeleteFunc(slices.Collect(sp.server.Sessions()), func(s *mcp.ServerSession) bool { return s.ID() == "" })
}

func (sp *speaker) close() {
	for session := range sp.server.Sessions() {
		_ = session.Close() // its client has gone
	}
}

// A message is what must be known of a POST's body to find its client, and the call that it cancels.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Cancelled json.RawMessage `json:"requestId"`
	} `json:"params"`
}

func (s *server) serveMCP(w http.ResponseWriter, r *http.Request) {
	p, session := passOf(r), r.Header.Get(sessionHeader)
	var m message
	_ = json.Unmarshal(p.body, &m) // the SDK says what is wrong with it
	id, opening := identity{user: p.user, name: p.name}, session == "" && m.Method == "initialize"
	version := r.Header.Get("Mcp-Protocol-Version")
	stateless := session == "" && !opening && version >= sessionless
	switch {
	case stateless && p.name == "" && m.Method == "server/discover":
		offerSession(w, m.ID, version)
		return
	case stateless:
	case session == "" && !opening && r.Method == http.MethodGet:
		w.Header().Set("Allow", "POST")
		refuse(w, r, http.StatusMethodNotAllowed, "this is for MCP clients, which begin with a POST of initialize: people can open /docs")
		return
	case session == "" && !opening:
		refuse(w, r, http.StatusBadRequest, "there is no %s: begin with a JSON-RPC initialize, or POST to /tools/NAME, which needs no session", sessionHeader)
		return
	case p.name == "" && opening:
		id.session = rand.Text()
	case p.name == "":
		id.session = session
	}

	c, err := s.clients.enter(id, session == "")
	if err != nil {
		refuseClient(w, r, err)
		return
	}
	if r.Method == http.MethodGet {
		defer s.clients.listen(c)()
		s.clients.leave(c)
	} else {
		defer s.clients.leave(c)
	}
	if r.Method == http.MethodDelete && c.session != "" {
		s.clients.end(c)
		w.WriteHeader(http.StatusNoContent)
		return
	}
	switch {
	case stateless:
	case m.Method == "tools/call":
		id, reply := callID{c, session, string(m.ID)}, &cancellable{ResponseWriter: w}
		if _, taken := s.replies.LoadOrStore(id, reply); !taken {
			defer s.replies.Delete(id)
			w = reply
		}
	case m.Method == "notifications/cancelled":
		if reply, ok := s.replies.Load(callID{c, session, string(m.Params.Cancelled)}); ok {
			reply.(*cancellable).cancelled.Store(true)
		}
	}
	s.converse(w, r, c, stateless, opening)
}

type callID struct {
	client           *client
	session, request string
}

// A cancellable reply says no more once its call is cancelled. The SDK would answer, and the
// TypeScript client reports that as an error.
type cancellable struct {
	http.ResponseWriter
	cancelled atomic.Bool
}

func (w *cancellable) Write(data []byte) (int, error) {
	if w.cancelled.Load() {
		return len(data), nil
	}
	return w.ResponseWriter.Write(data)
}

func (w *cancellable) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// converse has the SDK answer a request.
func (s *server) converse(w http.ResponseWriter, r *http.Request, c *client, stateless, opening bool) {
	speaker := s.speakerFor(c)
	if speaker == nil {
		refuseClient(w, r, errGone)
		return
	}
	if opening && len(speaker.sessions()) >= s.MaxClients {
		refuse(w, r, http.StatusTooManyRequests, "client %q has %d MCP sessions already, which is the limit: end one, or start the server with a higher --max-clients", c.name, s.MaxClients)
		return
	}
	post := rand.Text()
	s.posts.Store(post, r)
	defer s.posts.Delete(post)
	r.Header.Set(postHeader, post)
	if stateless {
		speaker.stateless.ServeHTTP(w, r)
		return
	}
	speaker.stateful.ServeHTTP(w, r)
	switch {
	case !opening:
	case c.ctx.Err() != nil: // the client was dropped meanwhile
		speaker.close()
	case c.session != "" && len(speaker.sessions()) == 0: // the SDK refused it
		s.clients.end(c)
	}
}

// offerSession steers a client that could do without a session to a version that has them:
// nothing else would keep its machines apart from those of other nameless clients.
func offerSession(w http.ResponseWriter, id json.RawMessage, requested string) {
	versions := slices.DeleteFunc(mcp.SupportedProtocolVersions(), func(v string) bool { return v >= sessionless })
	data, _ := json.Marshal(mcp.UnsupportedProtocolVersionData{Supported: versions, Requested: requested}) // strings can be encoded
	sendJSON(w, http.StatusBadRequest, struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{
		Code: mcp.CodeUnsupportedProtocolVersion, Data: data,
		Message: "without a session, a client needs a name to keep its machines apart: add ?client=NAME to the URL, or use an earlier version",
	}})
}

func refuseClient(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, errStopping):
		refuse(w, r, http.StatusServiceUnavailable, "%v", err)
	case errors.Is(err, errGone):
		refuse(w, r, http.StatusNotFound, "there is no such session: it was ended, or was idle for too long, and its machines are gone: initialize again")
	default:
		w.Header().Set("Retry-After", "60")
		refuse(w, r, http.StatusTooManyRequests, "%v", err)
	}
}

// tieToPost stops a call when its connection drops, as no stream is resumed and nobody could
// read the answer.
func (s *server) tieToPost(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method != "tools/call" && method != "resources/read" {
			return next(ctx, method, req)
		}
		post, open := s.posts.Load(req.GetExtra().Header.Get(postHeader))
		if !open {
			return nil, context.Canceled
		}
		r := post.(*http.Request)
		ctx, cancel := context.WithCancel(context.WithValue(ctx, watchKey{}, watchAt(r)))
		defer cancel()
		defer context.AfterFunc(r.Context(), cancel)()
		return next(ctx, method, req)
	}
}

type watchKey struct{}

// WatchAt returns the [tools.Caller]'s field of that name for an MCP call, or "" if the call
// did not come over HTTP.
func WatchAt(ctx context.Context) string {
	at, _ := ctx.Value(watchKey{}).(string)
	return at
}
