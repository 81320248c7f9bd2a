package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver"
)

// standInVariable tells the test binary, started as vblank-view, what to be: a window that
// stalls, a relay to a test that plays the window at an address, or else one with no display.
const standInVariable = "VBLANK_TEST_WINDOW"

func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, "--linked") {
		os.Exit(m.Run())
	}
	if os.Getenv(standInVariable) == stalling {
		for link := desk.Dial(stallingReader{}, os.Stdout); ; {
			if _, err := link.Exchange(context.Background(), desk.Request{}); err != nil {
				os.Exit(1)
			}
		}
	}
	conn, err := net.Dial("tcp", os.Getenv(standInVariable))
	if err != nil {
		fmt.Fprintln(os.Stderr, "there is no display")
		os.Exit(2)
	}
	go func() {
		_, _ = io.Copy(conn, os.Stdin)
		os.Exit(0)
	}()
	_, _ = io.Copy(os.Stdout, conn)
	os.Exit(0)
}

// logLines gets what the server logs.
type logLines chan string

func (l logLines) Write(p []byte) (int, error) {
	l <- string(p)
	return len(p), nil
}

func (l logLines) expect(t *testing.T, phrase string) {
	t.Helper()
	select {
	case line := <-l:
		if !strings.Contains(line, phrase) || strings.Count(line, "\n") != 1 || len(l) > 0 {
			t.Errorf("the log has %q and %d more, want one line with %q", line, len(l), phrase)
		}
	case <-time.After(20 * time.Second):
		t.Fatalf("nothing was logged, want %q", phrase)
	}
}

// installStandIn makes the test binary vblank-view, or with no address leaves none.
func installStandIn(t testing.TB, address string) logLines {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a symbolic link")
	}
	dir := t.TempDir()
	self, err := os.Executable()
	if err == nil && address != "" {
		err = os.Symlink(self, filepath.Join(dir, "vblank-view"))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	t.Setenv(standInVariable, address)
	lines := make(logLines, 100)
	log.SetOutput(lines)
	t.Cleanup(func() { log.SetOutput(os.Stderr) })
	return lines
}

// A person is at a stand-in window.
type person struct {
	testing.TB
	conn    net.Conn
	link    desk.Link
	log     logLines
	machine string
}

// awaitWindow returns once the server that serve starts has opened its window.
func awaitWindow(t testing.TB, serve func()) *person {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	p := &person{TB: t, log: installStandIn(t, listener.Addr().String())}
	serve()
	_ = listener.SetDeadline(time.Now().Add(20 * time.Second))
	if p.conn, err = listener.Accept(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.conn.Close() })
	p.link = desk.Dial(p.conn, p.conn)
	return p
}

func connectWindow(t *testing.T) (c *client, p *person) {
	p = awaitWindow(t, func() { c = connectWith(t, mcpserver.Options{Window: true}, "", t.TempDir()) })
	return c, p
}

var everyPanel = &desk.Wish{
	Registers: true, Stack: true, Breakpoints: true, Chips: true, Scopes: true, Events: true,
	Code: &desk.CodeWish{}, Memory: &desk.MemoryWish{}, Graphics: &desk.GraphicsWish{}, Copper: &desk.CopperWish{},
}

func (p *person) ask(r desk.Request) desk.View {
	p.Helper()
	r.Machine = p.machine
	v, err := p.link.Exchange(p.Context(), r)
	if err != nil || slices.ContainsFunc(v.Notices, func(n desk.Notice) bool { return n.Failed }) {
		p.Fatal(err, v.Notices)
	}
	return v
}

func (p *person) do(commands ...desk.Command) desk.View {
	p.Helper()
	return p.ask(desk.Request{Commands: commands})
}

func (p *person) until(what string, done func(desk.View) bool) (v desk.View) {
	p.Helper()
	for range 1000 {
		if v = p.do(); done(v) {
			return v
		}
	}
	p.Fatalf("the window never had %s: %+v", what, v.Status)
	return v
}

func (p *person) see(id string) desk.View {
	p.Helper()
	return p.until(id, func(v desk.View) bool { return v.Status.ID == id && !v.Status.Busy })
}

// stare asks for views until the test ends.
func (p *person) stare(wish *desk.Wish) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		for err := error(nil); err == nil; {
			_, err = p.link.Exchange(p.Context(), desk.Request{Wish: wish, Sound: true})
		}
	}()
	p.Cleanup(func() { <-done })
}

func (a answer) person() string {
	var result struct{ Person string }
	_ = json.Unmarshal([]byte(a.json), &result) // the client has checked it
	return result.Person
}

func (a answer) tells(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(a.person(), phrase) {
			t.Errorf("%.400s does not tell of %q", a.json, phrase)
		}
	}
}

func TestWindowFollowsTheAgent(t *testing.T) {
	c, p := connectWindow(t)
	if v := p.do(); v.Status.ID != "" {
		t.Errorf("an empty server shows %q", v.Status.ID)
	}
	first := c.create("c64")
	if v := p.see("m1"); v.Picture == nil || !v.Status.Shared || v.Status.Taken || v.Status.Reason != machines.Paused {
		t.Errorf("the new machine has picture %t and status %+v", v.Picture != nil, v.Status)
	}
	second := c.create("a500")
	for _, m := range []machine{second, first} {
		hash := m.hash()
		p.see(m.id)
		if v := p.ask(desk.Request{Wish: everyPanel}); v.Panels == nil || len(v.Panels.Registers) == 0 || len(v.Panels.Chips) == 0 {
			t.Errorf("the panels of %s did not cross the link", m.id)
		}
		equal(t, "the hash after a look", m.hash(), hash)
	}
	p.machine = "m2"
	first.hash()
	equal(t, "the chosen machine", p.do().Status.ID, "m2")
	p.machine = ""

	c.call("run_basic", args{"source": "10 PRINT 1"})
	c.call("run_basic", args{"source": "10 POKE 53280,2"})
	second.do("destroy_machine", nil)
	first.refuse("read_memory", first.with(args{"address": "nowhere"}), "nowhere")
	p.machine = "throwaway 2"
	v := p.see("throwaway 2")
	equal(t, "the tabs", v.Machines, []desk.Tab{{ID: "m1", Model: "c64"}, {ID: "throwaway 2", Model: "c64"}})
	ran, refused := v.Calls[len(v.Calls)-3], v.Calls[len(v.Calls)-1]
	if ran.Tool != "run_basic" || ran.Machine != "throwaway 2" || !strings.Contains(ran.Arguments, "53280") || !strings.Contains(ran.Result, "prompt") ||
		ran.Took == 0 || ran.Failed || !refused.Failed || refused.Machine != "m1" {
		t.Errorf("the calls are %+v and %+v", ran, refused)
	}
	if v.Picture == nil || v.Picture.Pix[0] != 2 {
		t.Error("the throwaway's red border was not shown")
	}
}

func TestWindowTakesTheControls(t *testing.T) {
	c, p := connectWindow(t)
	m := c.create("c64")
	p.see("m1")
	if v := p.do(desk.Key{Name: "A", Down: true}); !v.Status.Taken || v.Status.Reason != machines.Running {
		t.Fatalf("a key left it %+v", v.Status)
	}
	m.refuse("run_frames", m.with(args{"count": 1}), "a person has taken the controls of m1").tells(t, "has taken the controls of m1", "pressed a key")
	m.refuse("destroy_machine", m.with(nil), "a person")
	m.refuse("run_freely", m.with(args{"op": "pause"}), "a person")
	m.refuse("run_basic", m.with(args{"source": "10 END"}), "a person")
	m.refuse("memory", m.with(args{"op": "fill", "address": 1024, "length": 1, "hex": "00"}), "a person")
	equal(t, "news told already", m.do("read_screen", nil).person(), "")
	m.do("memory", args{"op": "map"})
	equal(t, "a taken machine", m.do("run_freely", args{"op": "status"}).Reason, "running")
	fork := machine{c, m.do("fork_machine", nil).SessionID}
	fork.do("run_frames", args{"count": 1})
	equal(t, "the machine in view while it is held", p.do().Status.ID, "m1")

	p.until("the key down", func(desk.View) bool { return strings.Contains(m.do("input", args{"op": "held"}).json, `"A"`) })
	p.do(desk.Step{Mode: "into"}, desk.Step{Mode: "into"}, desk.Scroll{Code: 1}, desk.Poke{Address: 0xC000}, desk.Run{On: true}, desk.Take{})
	got := c.call("batch", args{"calls": []args{
		{"tool": "input", "arguments": m.with(args{"op": "held"})},
		{"tool": "run_freely", "arguments": m.with(args{"op": "status"})},
	}})
	got.tells(t, "handed them back", "it is paused", "stepped (2 times), wrote to $C000, ran it.")
	if strings.Contains(got.json, `"A"`) || got.Results[1].Reason != "paused" {
		t.Errorf("it was handed back as %s", got.json)
	}

	// The person's files are not confined, and closing the window hands back.
	m.do("run_freely", args{"speed": 0.001})
	p.see("m1")
	p.do(desk.Open{Path: write(t, t.TempDir(), "mine.bas", "10 PRINT 7*6\n")}, desk.Run{})
	p.conn.Close()
	p.log.expect(t, "closed")
	got = m.do("run_freely", args{"op": "status"})
	got.tells(t, "it is running", "opened mine.bas, paused it")
	equal(t, "the agent's run", got.Reason, "running")
	time.Sleep(60 * time.Millisecond)
	equal(t, "frames at the agent's pace", m.do("run_freely", args{"op": "pause"}).FramesRun, 0)
	m.do("run_frames", args{"count": 1})
}

func TestWindowSeesALongCall(t *testing.T) {
	for _, id := range []string{"m1", "throwaway 1"} {
		c, p := connectWindow(t)
		m := c.create("c64")
		a := args{"source": spin, "timeout_secs": 3600}
		if p.see("m1"); id == "m1" {
			a = m.with(a)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go c.CallTool(ctx, &mcp.CallToolParams{Name: "run_asm", Arguments: a})
		var frames int64
		for range 2 {
			v := p.until("a later picture", func(v desk.View) bool { return v.Status.Busy && v.Picture != nil && v.Status.Now.Frames > frames })
			if frames = v.Status.Now.Frames; v.Status.ID != id || v.Calls[1].Took != 0 || v.Calls[1].Machine != id {
				t.Errorf("it shows %s, and the call %+v", v.Status.ID, v.Calls[1])
			}
		}
		p.do(desk.Take{On: true})
		cancel()
		p.until("it running", func(v desk.View) bool { return v.Status.Taken && v.Status.Reason == machines.Running })
		p.do(desk.Take{})
		if got := m.do("run_freely", args{"op": "status"}); got.Reason != "paused" || strings.Contains(got.person(), "handed") != (id == "m1") {
			t.Errorf("after a take of %s, the agent got %s", id, got.json)
		}
	}
}

func TestWindowChangesNoResult(t *testing.T) {
	play := func(c *client) (results []string) {
		m := c.create("c64")
		m.do("load_basic", args{"source": "10 POKE 53280,RND(1)*16:PRINT TI;:GOTO 10"})
		m.do("type_input", args{"text": "RUN"})
		for range 4 {
			results = append(results, m.do("run_frames", args{"count": 60}).json, m.hash())
			time.Sleep(40 * time.Millisecond) // for the window to look
		}
		return results
	}
	want := play(connect(t))
	c, p := connectWindow(t)
	p.stare(everyPanel)
	equal(t, "the results", play(c), want)
}

func TestServerOutlivesItsWindow(t *testing.T) {
	works := func(c *client) {
		c.create("c64").do("run_frames", args{"count": 30})
		equal(t, "output", c.call("run_asm", args{"source": hello}).Output, "HELLO\n")
	}
	for address, phrase := range map[string]string{"": "go install", "no address": "there is no display"} {
		t.Run(phrase, func(t *testing.T) {
			lines := installStandIn(t, address)
			c := connectWith(t, mcpserver.Options{Window: true}, "", t.TempDir())
			lines.expect(t, phrase)
			works(c)
		})
	}
	t.Run("nonsense", func(t *testing.T) {
		c, p := connectWindow(t)
		fmt.Fprintln(p.conn, "vblank window link 0")
		p.log.expect(t, "one release")
		works(c)
	})
	t.Run("cut short", func(t *testing.T) {
		c, p := connectWindow(t)
		m := c.create("c64")
		p.do(desk.Take{On: true})
		fmt.Fprint(p.conn, "\x00\x00\x01\x00half")
		p.conn.Close()
		p.log.expect(t, "without a window")
		m.do("run_frames", args{"count": 1}).tells(t, "handed them back")
	})
	t.Run("stalled", func(t *testing.T) {
		lines := installStandIn(t, stalling)
		ready := filepath.Join(t.TempDir(), "ready")
		t.Setenv(standInVariable+"_READY", ready)
		c := connectWith(t, mcpserver.Options{Window: true}, "", t.TempDir())
		m := c.create("c64")
		for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
			if _, err := os.Stat(ready); err == nil {
				break
			} else if time.Since(began) > 20*time.Second {
				t.Fatal("the window never stalled")
			}
		}
		m.do("run_frames", args{"count": 30})
		m.do("destroy_machine", nil)
		works(c)
		equal(t, "lines logged", len(lines), 0)
	})
}

const stalling = "stalling"

// A stallingReader stops for good at the start of a picture, which is more than a pipe holds.
type stallingReader struct{}

func (stallingReader) Read(p []byte) (int, error) {
	if len(p) > 16<<10 {
		_ = os.WriteFile(os.Getenv(standInVariable+"_READY"), nil, 0o600)
		time.Sleep(time.Minute)
	}
	return os.Stdin.Read(p)
}

func BenchmarkWindow(b *testing.B) {
	for _, window := range []string{"none", "watching"} {
		for tool, a := range map[string]args{
			"read_registers": {"session_id": "m1"},
			"run_frames":     {"session_id": "m1", "count": 500},
			"run_basic":      {"source": "10 PRINT 1"},
		} {
			b.Run(tool+"/"+window, func(b *testing.B) {
				b.Setenv("VBLANK_HOME", b.TempDir())
				serverEnd, clientEnd := mcp.NewInMemoryTransports()
				served := make(chan error, 1)
				serve := func() {
					go func() { served <- mcpserver.Serve(b.Context(), serverEnd, mcpserver.Options{Window: window != "none"}) }()
					b.Cleanup(func() { <-served })
				}
				if window == "none" {
					serve()
				} else {
					awaitWindow(b, serve).stare(everyPanel)
				}
				c, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), clientEnd, nil)
				if err != nil {
					b.Fatal(err)
				}
				call := func(tool string, a args) {
					if result, err := c.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: a}); err != nil || result.IsError {
						b.Fatal(err, result)
					}
				}
				call("create_machine", args{})
				for b.Loop() {
					call(tool, a)
				}
			})
		}
	}
}
