// Package amiberry stands in for the Amiberry emulator in tests. It runs our own Amiga behind
// Amiberry's socket, with the traps of the real one: setters only queue a change, nothing is
// checked, and FRAME_ADVANCE advances nothing.
package amiberry

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/amiga"
)

// Options choose the build.
type Options struct {
	// Later is a build with MONITOR, which keeps connections open. The one before stalls the
	// emulation while a connection is open, drops it after 100 ms of silence, and counts
	// volume as attenuation.
	Later bool
	// Folder has the socket, which is the first that is free. Empty means a new one.
	Folder string
	Paused bool
	// Lag is how long the debugger takes to act on a command, as on a busy host.
	Lag time.Duration
}

// A Server is one running stand-in.
type Server struct {
	Folder, Address string

	later    bool
	lag      time.Duration
	listener net.Listener
	done     chan struct{}
	stop     func()

	mu       sync.Mutex // held by the emulation, and by whatever stalls it
	amiga    *amiga.Machine
	paused   bool
	queue    []func() // for the next frame
	requests []string
	values   map[string]int
	floppies [4]string
	goingIn  [4]int // for so many more reports, a drive is empty and so protected
	swapper  []string
	whdload  string
	states   map[string]machines.Snapshot
	debugger
	window
}

// Folder makes a folder whose path is short enough for a socket's.
func Folder(t testing.TB) string {
	folder, err := os.MkdirTemp("", "ab")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

// Start starts a stand-in, which ends with the test.
func Start(t testing.TB, o Options) *Server {
	if o.Folder == "" {
		o.Folder = Folder(t)
	}
	s, err := listen(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	return s
}

func listen(o Options) (s *Server, err error) {
	s = &Server{Folder: o.Folder, later: o.Later, lag: o.Lag, paused: o.Paused, done: make(chan struct{}), states: map[string]machines.Snapshot{}}
	s.values = map[string]int{"CPU_MODEL": 68000, "CHIP_MEM": 512, "SLOW_MEM": 512, "FLOPPY_SPEED": 100, "MOUSE_SPEED": 100, "width": 720, "height": 568}
	s.window = window{tablet: "off", untrap: "off"}
	if s.amiga, err = amiga.New(amiga.Options{}); err != nil {
		return nil, err
	}
	if _, err := s.amiga.Run(context.Background(), machines.Limit{Idle: true}); err != nil {
		return nil, err
	}
	for n := 0; n < 10 && s.listener == nil; n++ {
		s.Address = filepath.Join(o.Folder, strings.Replace(fmt.Sprintf("amiberry_%d.sock", n), "_0", "", 1))
		if conn, err := net.Dial("unix", s.Address); err == nil {
			conn.Close()
			continue
		}
		_ = os.Remove(s.Address) // a stale one
		if s.listener, err = net.Listen("unix", s.Address); err != nil {
			return nil, err
		}
	}
	if s.listener == nil {
		return nil, fmt.Errorf("all sockets in %s are taken", o.Folder)
	}
	s.stop = sync.OnceFunc(func() {
		s.listener.Close()
		close(s.done)
	})
	go s.accept()
	go s.emulate()
	return s, nil
}

// Stop ends the stand-in.
func (s *Server) Stop() { s.stop() }

// With stalls the emulation while a test looks at the Amiga, or changes it.
func (s *Server) With(do func(*amiga.Machine)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do(s.amiga)
}

// Requests returns those so far that begin so, with spaces for tabs.
func (s *Server) Requests(prefix string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r string) bool { return !strings.HasPrefix(r, prefix) })
}

func (s *Server) accept() {
	for {
		conn, err := s.listener.Accept()
		switch {
		case err != nil:
			return
		case s.later:
			go s.serve(conn, &s.mu, time.Minute)
		default:
			s.mu.Lock()
			s.serve(conn, new(sync.Mutex), 100*time.Millisecond)
			s.mu.Unlock()
		}
	}
}

func (s *Server) serve(conn net.Conn, each *sync.Mutex, silence time.Duration) {
	defer conn.Close()
	for lines := bufio.NewScanner(conn); conn.SetReadDeadline(time.Now().Add(silence)) == nil && lines.Scan(); {
		if lines.Text() == "" {
			continue
		}
		each.Lock()
		reply := s.answer(strings.Split(lines.Text(), "\t"))
		each.Unlock()
		fmt.Fprintln(conn, reply)
		if strings.EqualFold(lines.Text(), "QUIT") {
			s.stop()
		}
	}
}

// emulate runs ten times as fast as the real one, to keep tests short.
func (s *Server) emulate() {
	ticker := time.NewTicker(2 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-s.done:
			return
		case <-ticker.C:
		}
		s.mu.Lock()
		if s.next != nil && time.Now().After(s.due) {
			s.next()
			s.next = nil
		}
		if !s.paused && !s.stopped {
			for _, change := range s.queue {
				change()
			}
			if s.queue = nil; !s.stopped {
				s.frame()
			}
		}
		s.mu.Unlock()
	}
}

// Variable makes a test's own binary stand in for Amiberry's. Its value is "base", "later",
// "mute" for a build without the socket, or "crash".
const Variable = "VBLANK_AMIBERRY_STANDIN"

// Main is for TestMain. If Variable is set, it plays Amiberry and does not return.
func Main() {
	mode, arguments := os.Getenv(Variable), os.Args[1:]
	if mode == "" {
		return
	}
	fmt.Println("Amiberry v8.3.0 (stand-in)")
	fmt.Println("arguments:", strings.Join(arguments, " "))
	switch {
	case slices.Contains(arguments, "-h"):
		os.Exit(0)
	case mode == "mute":
		time.Sleep(time.Minute)
	case mode == "crash":
		fmt.Println("Segmentation fault")
		os.Exit(139)
	}
	s, err := listen(Options{Later: mode == "later", Folder: os.Getenv("XDG_RUNTIME_DIR")})
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	s.With(func(*amiga.Machine) {
		for i, argument := range arguments {
			if list, ok := strings.CutPrefix(argument, "-diskswapper="); ok {
				s.swapper = strings.Split(list, ",")
			} else if len(argument) == 2 && argument[1]-'0' < 4 {
				s.insert(int(argument[1]-'0'), arguments[i+1])
			} else if argument == "A1000" {
				s.values["CHIPSET"] = 32
			} else if argument == "--autoload" {
				s.whdload = arguments[i+1]
			}
		}
	})
	fmt.Println("IPC: listening on", s.Address)
	<-s.done
	os.Exit(0)
}
