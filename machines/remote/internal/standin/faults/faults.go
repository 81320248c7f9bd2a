// Package faults is a proxy that tests put between an adapter and a stand-in, to spoil
// the connection in the ways that real ones fail.
package faults

import (
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// A Fault is a way of failing.
type Fault int

// The faults. Under Stall, Cut and Garble requests still arrive, and the replies suffer.
const (
	None   Fault = iota
	Refuse       // nothing listens, and open connections end
	Stall        // replies are held back until the fault is changed
	Cut          // the connection ends in place of a reply
	Garble       // each byte of a reply is changed, except for newlines
)

// Counts is what has passed through a proxy.
type Counts struct {
	Connections       int
	Requests, Replies int // in bytes
}

// A Proxy passes connections on to a server. It is safe for concurrent use.
type Proxy struct {
	t                        testing.TB
	network, address, target string
	running                  sync.WaitGroup

	mu       sync.Mutex
	changed  *sync.Cond
	listener net.Listener
	open     map[net.Conn]bool
	fault    Fault
	spared   int // bytes of replies that pass before the fault acts
	counts   Counts
	sent     []byte
}

// Start starts a proxy, which ends with the test. The network is "tcp" or "unix". It
// listens on a free port of loopback, or on a socket in a temporary folder.
func Start(t testing.TB, network, target string) *Proxy {
	t.Helper()
	if network != "unix" {
		return StartAt(t, network, "127.0.0.1:0", target)
	}
	folder, err := os.MkdirTemp("", "faults") // the name of t.TempDir can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return StartAt(t, network, filepath.Join(folder, "proxy.sock"), target)
}

// StartAt is Start for a client that chooses the address.
func StartAt(t testing.TB, network, address, target string) *Proxy {
	t.Helper()
	p := &Proxy{t: t, network: network, address: address, target: target, open: map[net.Conn]bool{}}
	p.changed = sync.NewCond(&p.mu)
	p.Set(None)
	t.Cleanup(func() {
		p.Set(Refuse)
		p.running.Wait()
	})
	return p
}

// Address is where the proxy listens: a host and port, or a path.
func (p *Proxy) Address() string { return p.address }

// Set puts a fault in force, on open connections and new ones, until the next is set.
func (p *Proxy) Set(f Fault) { p.SetAfter(f, 0) }

// SetAfter is Set, but lets so many more bytes of replies through first.
func (p *Proxy) SetAfter(f Fault, bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault, p.spared = f, bytes
	p.changed.Broadcast()
	switch {
	case f == Refuse && p.listener != nil:
		_ = p.listener.Close()
		p.listener = nil
		p.drop()
	case f != Refuse && p.listener == nil:
		listener, err := net.Listen(p.network, p.address)
		if err != nil {
			p.t.Fatal(err)
		}
		if p.listener = listener; p.address != listener.Addr().String() {
			p.address = listener.Addr().String()
		}
		p.running.Go(func() { p.accept(listener) })
	}
}

// Drop ends the connections that are open now.
func (p *Proxy) Drop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drop()
}

func (p *Proxy) drop() {
	for c := range p.open {
		_ = c.Close()
	}
	clear(p.open)
	p.changed.Broadcast()
}

// Counts returns what has passed so far.
func (p *Proxy) Counts() Counts {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.counts
}

// Sent returns all that clients have sent, in which a test can look for a repeated write.
func (p *Proxy) Sent() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]byte(nil), p.sent...)
}

func (p *Proxy) accept(listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial(p.network, p.target)
		if err != nil {
			_ = client.Close()
			continue
		}
		p.mu.Lock()
		p.counts.Connections++
		p.open[client], p.open[server] = true, true
		if p.listener != listener {
			p.drop()
		}
		p.mu.Unlock()
		p.running.Go(func() { p.pass(client, server, p.request) })
		p.running.Go(func() { p.pass(server, client, p.reply) })
	}
}

// pass copies one way, and ends both connections when either does.
func (p *Proxy) pass(from, to net.Conn, filter func(to net.Conn, data []byte) (passing int)) {
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, c := range []net.Conn{from, to} {
			_ = c.Close()
			delete(p.open, c)
		}
		p.changed.Broadcast()
	}()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		for data := buffer[:n]; len(data) > 0; data = data[n:] {
			if n = filter(to, data); n == 0 {
				return
			}
			if _, err := to.Write(data[:n]); err != nil {
				return
			}
		}
		if err != nil {
			return
		}
	}
}

func (p *Proxy) request(_ net.Conn, data []byte) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.counts.Requests += len(data)
	p.sent = append(p.sent, data...)
	return len(data)
}

// reply says how much of data goes on now. None ends the connection.
func (p *Proxy) reply(client net.Conn, data []byte) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.fault == Stall && p.spared == 0 && p.open[client] {
		p.changed.Wait()
	}
	n := len(data)
	switch {
	case !p.open[client], p.fault == Cut && p.spared == 0:
		return 0
	case p.spared > 0:
		n = min(n, p.spared)
		p.spared -= n
	case p.fault == Garble:
		for i, b := range data {
			if b != '\n' { // lines still end, or to a reader of lines this would be a stall
				data[i] ^= 0xA5
			}
		}
	}
	p.counts.Replies += n
	return n
}
