// Package vice stands in for VICE in tests: a binary monitor on our own C64, with the side
// effects of the real one. A test holds it to the answers of x64sc 3.10.
//
// The drives are memory and registers that never run. A snapshot is in a format of its
// own. Most resources only keep their values, autostart takes a disk's first file,
// and the display is always of a whole frame, and never stale.
package vice

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"net"
	"sync"
	"testing"
)

// Options say which VICE to be. The zero value is a PAL 3.10 in warp, with our own firmware.
type Options struct {
	// Version is from "3.5" to "3.10", or "3.11" for later builds, whose display is whole.
	// 3.5 has its API, its commands and its checkpoints, but the display of the others.
	Version  string
	NTSC     bool
	RealTime bool
	// Firmware is as in the C64's options.
	Firmware string
	// IgnoresJams starts with VICE's own JAMAction of 1, in place of the 0 of a launch.
	IgnoresJams bool
	// NoHistory is a build without the CPU history.
	NoHistory bool
	// StopsAfterAutostart opens the monitor when an autostart is done. VICE's monitor is
	// described as doing so, though x64sc 3.10 did not when it was tried.
	StopsAfterAutostart bool

	// These are for a [Binary]. Headless refuses the flags of windows, and any other build
	// needs DISPLAY or -console. Deaf never listens.
	Headless, Deaf bool
}

// A Server is a running stand-in. It is safe for concurrent use.
type Server struct {
	listener net.Listener
	arrivals chan arrival
	closing  chan struct{}
	running  sync.WaitGroup

	mu       sync.Mutex
	client   net.Conn
	closed   bool
	stopped  bool
	commands []byte
}

// An arrival is a request, or else news of the client, which is nil when it has gone.
type arrival struct {
	client net.Conn
	*request
}

// Start starts a stand-in on a free port of loopback. It ends with the test.
func Start(t testing.TB, o Options) *Server {
	t.Helper()
	return StartAt(t, "127.0.0.1:0", o)
}

// StartAt is Start for a stand-in that comes back where another was.
func StartAt(t testing.TB, address string, o Options) *Server {
	t.Helper()
	s, err := listen(address, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func listen(address string, o Options) (*Server, error) {
	o.Version, o.Firmware = cmp.Or(o.Version, "3.10"), cmp.Or(o.Firmware, "builtin")
	s := &Server{arrivals: make(chan arrival, 256), closing: make(chan struct{})}
	e, err := newEmulator(s, o)
	if err != nil {
		return nil, err
	}
	if s.listener, err = net.Listen("tcp", address); err != nil {
		return nil, err
	}
	s.running.Go(s.accept)
	s.running.Go(e.run)
	return s, nil
}

// Address is the monitor's host and port.
func (s *Server) Address() string { return s.listener.Addr().String() }

// Port is the monitor's, on 127.0.0.1.
func (s *Server) Port() int { return s.listener.Addr().(*net.TCPAddr).Port }

// Stopped reports whether the monitor is open, and so the machine standing still.
func (s *Server) Stopped() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stopped
}

// Commands returns the code of every request so far.
func (s *Server) Commands() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]byte(nil), s.commands...)
}

// Done is closed when the stand-in has been told to quit, or closed.
func (s *Server) Done() <-chan struct{} { return s.closing }

// Close ends the stand-in, as if it were killed.
func (s *Server) Close() {
	s.quit()
	s.running.Wait()
}

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *Server) quit() {
	s.locked(func() {
		if s.closed {
			return
		}
		s.closed = true
		close(s.closing)
		_ = s.listener.Close()
		if s.client != nil {
			_ = s.client.Close()
		}
	})
}

func (s *Server) ended() bool {
	select {
	case <-s.closing:
		return true
	default:
		return false
	}
}

// accept serves one client at a time. Others can connect, and hear nothing meanwhile.
func (s *Server) accept() {
	for {
		client, err := s.listener.Accept()
		if err != nil {
			return
		}
		s.locked(func() { s.client = client })
		in := bufio.NewReader(client)
		for r := (*request)(nil); err == nil && s.deliver(arrival{client, r}); {
			r, err = readRequest(in)
		}
		s.deliver(arrival{})
		_ = client.Close()
	}
}

func (s *Server) deliver(a arrival) bool {
	select {
	case s.arrivals <- a:
		return !s.ended()
	case <-s.closing:
		return false
	}
}

var le = binary.LittleEndian

const startByte = 0x02

// A request's body is used up as it is read. Past its end come zeros, and it is short.
type request struct {
	version, command byte
	id               uint32
	body             []byte
	short            bool
}

func readRequest(in *bufio.Reader) (*request, error) {
	const longest = 1 << 20
	if _, err := in.ReadBytes(startByte); err != nil {
		return nil, err
	}
	var header [10]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return nil, err
	}
	r := &request{version: header[0], id: le.Uint32(header[5:]), command: header[9]}
	r.body = make([]byte, min(le.Uint32(header[1:]), longest))
	_, err := io.ReadFull(in, r.body)
	return r, err
}

func (r *request) take(n int) (taken []byte) {
	if n > len(r.body) {
		r.body, r.short = nil, true
		return make([]byte, n)
	}
	taken, r.body = r.body[:n], r.body[n:]
	return taken
}

func (r *request) u8() byte     { return r.take(1)[0] }
func (r *request) flag() bool   { return r.u8() != 0 }
func (r *request) u16() uint16  { return le.Uint16(r.take(2)) }
func (r *request) u32() uint32  { return le.Uint32(r.take(4)) }
func (r *request) text() string { return string(r.take(int(r.u8()))) }

// pack joins numbers of fixed sizes, flags and bytes.
func pack(fields ...any) (body []byte) {
	for _, field := range fields {
		var err error
		if body, err = binary.Append(body, le, field); err != nil {
			panic(err)
		}
	}
	return body
}

// sized puts its size before an item.
func sized[T string | []byte](item T) []byte { return append([]byte{byte(len(item))}, item...) }

func list(items ...[]byte) []byte {
	body := pack(uint16(len(items)))
	for _, item := range items {
		body = append(body, sized(item)...)
	}
	return body
}
