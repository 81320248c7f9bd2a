package bridge

import (
	"bufio"
	"errors"
	"io"
	"net"
	"sync"
	"time"
)

// A Listener waits for the script, and talks to one at a time.
type Listener struct {
	socket  net.Listener
	timeout time.Duration
	serving sync.WaitGroup
	arrived chan struct{}

	mu        sync.Mutex
	conns     map[net.Conn]bool // nil once closed
	peer      *Peer
	status    Status
	complaint error
}

// Status is what the script said last.
type Status struct {
	// Frames is how many have run under any script that was connected.
	Frames int64
	Paused bool
	// Game changes with the ROM.
	Game string
}

// Listen starts listening. A script that makes no progress for the timeout is given up.
func Listen(address string, timeout time.Duration) (*Listener, error) {
	socket, err := net.Listen("tcp4", address)
	if err != nil {
		return nil, err
	}
	l := &Listener{socket: socket, timeout: timeout, arrived: make(chan struct{}, 1), conns: map[net.Conn]bool{}}
	l.serving.Go(l.accept)
	return l, nil
}

// Address is where it listens.
func (l *Listener) Address() string { return l.socket.Addr().String() }

// Arrived has a value after a script has said hello.
func (l *Listener) Arrived() <-chan struct{} { return l.arrived }

// Peer returns the script that is connected, or else any reason that is known why none is.
func (l *Listener) Peer() (*Peer, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.peer != nil && l.peer.Err() == nil:
		return l.peer, nil
	case len(l.conns) > 0:
		return nil, errors.New("it has dialled, but the bridge script is not running in its Lua console")
	}
	return nil, l.complaint
}

// Status returns what the script said last.
func (l *Listener) Status() Status {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.status
}

// Close stops listening, and cuts every connection.
func (l *Listener) Close() {
	l.socket.Close()
	l.mu.Lock()
	for conn := range l.conns {
		conn.Close()
	}
	l.conns = nil
	l.mu.Unlock()
	l.serving.Wait()
}

func (l *Listener) accept() {
	const mostConns = 8
	for {
		conn, err := l.socket.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(10 * time.Millisecond)
			continue
		}
		// BizHawk reads for ever from a socket that was closed cleanly. This makes closing a
		// reset, even if we are killed. It fails only on a connection that is gone.
		_ = conn.(*net.TCPConn).SetLinger(0)
		l.mu.Lock()
		if l.conns == nil || len(l.conns) == mostConns {
			conn.Close()
		} else {
			l.conns[conn] = true
			l.serving.Go(func() { l.serve(conn) })
		}
		l.mu.Unlock()
	}
}

func (l *Listener) serve(conn net.Conn) {
	var peer *Peer
	var err error
	for r := bufio.NewReader(conn); err == nil; {
		var m message
		if m, err = readMessage(r); err != nil {
			break
		}
		if peer, err = l.hear(conn, peer, m); err == nil {
			err = peer.answer(m)
		}
	}
	if _, broken := errors.AsType[*net.OpError](err); broken || errors.Is(err, io.EOF) {
		err = errors.New("the connection was cut")
	}
	conn.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.conns, conn)
	if l.complaint = err; peer != nil {
		peer.end(err)
	}
}

// hear notes a message, and returns whom it is from.
func (l *Listener) hear(conn net.Conn, peer *Peer, m message) (*Peer, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m.Kind == "hello" {
		if old := l.peer; old != nil && old.Err() == nil {
			if old != peer && old.token != m.Token && time.Since(old.heard) < l.timeout {
				return peer, errors.New("a second EmuHawk was turned away")
			}
			if old.end(errors.New("its bridge script started again")); old != peer {
				old.conn.Close()
			}
		}
		peer = &Peer{listener: l, conn: conn, token: m.Token, frames: m.Frames, requests: make(chan *request), ended: make(chan struct{})}
		l.peer, l.complaint = peer, nil
		select {
		case l.arrived <- struct{}{}:
		default:
		}
	}
	if peer == nil || peer != l.peer || m.Frames < peer.frames {
		return peer, errGarbled
	}
	l.status = Status{Frames: l.status.Frames + m.Frames - peer.frames, Paused: m.Paused, Game: m.Game}
	peer.frames, peer.heard = m.Frames, time.Now()
	return peer, nil
}
