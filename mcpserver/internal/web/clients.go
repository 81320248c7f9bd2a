package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// An identity tells clients apart. It has a name or a session, or neither for the client
// that a user's nameless requests share.
type identity struct {
	user          int
	name, session string
}

// A client is one owner of machines and states.
type client struct {
	face.Client
	identity
	service *tools.Service
	// ctx ends with the client, and its calls with that.
	ctx    context.Context
	cancel context.CancelFunc

	speaking sync.Once
	speaker  *speaker

	// The rest is guarded by the mu of clients.
	requests, streams int
	idleSince         time.Time
	timer             *time.Timer
}

// clients are those that have been heard from lately.
type clients struct {
	serving context.Context
	config  Config
	// staying counts the clients whose machines are yet to be discarded.
	staying sync.WaitGroup

	mu  sync.Mutex
	all map[identity]*client
}

func newClients(serving context.Context, config Config) *clients {
	return &clients{serving: serving, config: config, all: map[identity]*client{}}
}

var (
	errStopping = errors.New("the server is shutting down")
	errGone     = errors.New("there is no such client")
)

// enter begins a request, which leave ends. With admit, it makes the client if there is none.
func (cs *clients) enter(id identity, admit bool) (c *client, err error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	switch c = cs.all[id]; {
	case cs.serving.Err() != nil:
		return nil, errStopping
	case c == nil && !admit:
		return nil, errGone
	case c == nil:
		if c, err = cs.admit(id); err != nil {
			return nil, err
		}
	}
	c.requests++
	return c, nil
}

func (cs *clients) leave(c *client) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c.requests--; c.requests == 0 && c.ctx.Err() == nil {
		c.idleSince = time.Now()
		c.timer.Reset(cs.config.Idle)
	}
}

// listen counts a stream on which the client only waits, until done is called. It shows that
// the client is there, but does not keep it from being idle.
func (cs *clients) listen(c *client) (done func()) {
	count := func(n int) {
		cs.mu.Lock()
		defer cs.mu.Unlock()
		c.streams += n
	}
	count(1)
	return func() { count(-1) }
}

// admit needs mu.
func (cs *clients) admit(id identity) (*client, error) {
	if len(cs.all) >= cs.config.MaxClients && !cs.makeRoom() {
		return nil, fmt.Errorf("there are %d clients already, which is the limit: end an MCP session, wait until one has been idle for %v, or start the server with a higher --max-clients",
			len(cs.all), cs.config.Idle)
	}
	service, err := tools.New(cs.config.Tools)
	if err != nil {
		return nil, err
	}
	c := &client{Client: cs.config.Face.Open(service), identity: id, service: service}
	c.ctx, c.cancel = context.WithCancel(cs.serving)
	c.timer = time.AfterFunc(cs.config.Idle, func() {
		cs.mu.Lock()
		defer cs.mu.Unlock()
		if c.idleFor(cs.config.Idle) {
			cs.drop(c)
		}
	})
	cs.all[id] = c
	cs.staying.Add(1)
	return c, nil
}

func (c *client) idleFor(d time.Duration) bool {
	return c.requests == 0 && time.Since(c.idleSince) >= d
}

// makeRoom drops a quiet client that has nothing to lose, since few MCP clients end their
// sessions. It needs mu.
func (cs *clients) makeRoom() bool {
	for _, c := range cs.all {
		if c.streams == 0 && c.idleFor(cs.config.Idle/30) && c.service.Empty() {
			cs.drop(c)
			return true
		}
	}
	return false
}

// drop stops a client's calls, and has its machines discarded. It needs mu.
func (cs *clients) drop(c *client) <-chan struct{} {
	discarded := make(chan struct{})
	if cs.all[c.identity] != c {
		close(discarded)
		return discarded
	}
	delete(cs.all, c.identity)
	c.timer.Stop()
	c.cancel()
	go func() {
		defer cs.staying.Done()
		defer close(discarded)
		if c.speaking.Do(func() {}); c.speaker != nil {
			c.speaker.close()
		}
		if err := cs.config.Face.End(c.Client, c.service); err != nil {
			slog.Warn("a client's machines did not all close", "error", err)
		}
	}()
	return discarded
}

// end returns once a client's machines are gone.
func (cs *clients) end(c *client) {
	cs.mu.Lock()
	discarded := cs.drop(c)
	cs.mu.Unlock()
	<-discarded
}

// close follows the end of serving.
func (cs *clients) close() {
	cs.mu.Lock()
	for _, c := range cs.all {
		cs.drop(c)
	}
	cs.mu.Unlock()
	cs.staying.Wait()
}
