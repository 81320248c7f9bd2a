package web_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/examples"
	"github.com/vblank-emu/vblank/internal/retrotest"
	"github.com/vblank-emu/vblank/mcpserver"
)

var soak = flag.Int64("soak", 0, "have TestACrowd keep 256 machines, consoles among them, for so many `calls`")

// A crowd is the clients of one server, and what they have done together.
type crowd struct {
	calls, givenUp, dropped atomic.Int64
	tools                   sync.Map
}

// A member is one client. It writes a mark of its own in each of its machines, and must never
// find another.
type member struct {
	caller
	*crowd
	site   site // for plain HTTP, which reaches its machines only if it is named
	named  bool
	number int
	marks  int
	random *rand.Rand
	own    []*owned
}

type owned struct {
	reply
	model string
	mark  string
}

// markAt is RAM that no machine's program uses.
const markAt = 0x7F0

// Each is a tool, and its arguments after the session_id. None may be refused.
var (
	anyMachine = []string{
		`read_memory "address":16,"length":64,"dump":true`,
		`write_memory "address":1792,"bytes":[1,2,3],"verify":true`,
		`search_memory "pattern":"010203","address":1024,"length":1024`,
		`memory "op":"fill","address":1808,"length":16,"hex":"55"`,
		`memory "op":"map"`,
	}
	nativeMachine = []string{
		`read_registers`, `run_for_cycles "cycles":300`, `step "count":3`, `disassemble "count":4`, `list_breakpoints`,
		`run_until "condition":"1"`, `write_registers "registers":{"pc":"pc"}`,
	}
	// These are dearer, and so rarer.
	withScreen = []string{
		`read_screen`, `chip_state`, `key_down "key":"SHIFT"`, `key_up "key":"SHIFT"`, `input "op":"held"`, `joystick "port":2,"hold":"up"`,
		`media "op":"list"`, `play_input "steps":[{"joy2":"left"}]`, `run_frames "screenshot":true`,
	}
	noMachine = []string{
		`states {}`, `server {"op":"list_tasks"}`, `server {"op":"latency"}`, `assemble {"source":" lda #1\n rts"}`,
		`run_asm {"model":"6502","source":" lda #1\n rts"}`,
	}
)

func pick[T any](m *member, from []T) T { return from[m.random.IntN(len(from))] }

func (m *member) count(tool string) {
	m.calls.Add(1)
	m.tools.Store(tool, true)
}

// must makes a call that must succeed.
func (m *member) must(tool, format string, values ...any) reply {
	m.t.Helper()
	m.count(tool)
	return m.do(tool, format, values...)
}

func (o *owned) call(text string) (tool, arguments string) {
	tool, more, _ := strings.Cut(text, " ")
	return tool, strings.Replace(fmt.Sprintf(`{"session_id":%q,%s}`, o.SessionID, more), ",}", "}", 1)
}

func (m *member) on(o *owned, format string, values ...any) reply {
	m.t.Helper()
	tool, arguments := o.call(fmt.Sprintf(format, values...))
	return m.must(tool, "%s", arguments)
}

func (m *member) create(o *owned) {
	o.reply = m.must("create_machine", `{"model":%q}`, o.model)
	switch o.model {
	case "libretro":
		m.on(o, `load_program "path":"pads.nes"`)
		m.on(o, `run_frames "count":10`) // it clears its RAM
	case "6502":
		m.on(o, `run_asm "source":"*=$1000\nloop inc $80\n jmp loop","timeout_secs":0.001`)
	case "a500":
		m.on(o, `run_asm "source":"loop bra loop","timeout_secs":0.001`)
	}
	m.mark(o)
}

func (m *member) mark(o *owned) {
	m.marks++
	o.mark = fmt.Sprintf("%02x%06x", m.number, m.marks)
	m.on(o, `write_memory "address":%d,"hex":%q`, markAt, o.mark)
}

func (m *member) check(o *owned) {
	if r := m.on(o, `read_memory "address":%d,"length":4`, markAt); !strings.Contains(r.body, o.mark) {
		m.t.Errorf("client %d wrote %s to a %s, and reads %s", m.number, o.mark, o.model, r.body)
	}
}

// giveUp begins a run, and cancels it or cuts the line.
func (m *member) giveUp(o *owned) {
	tool, arguments := o.call(`run_frames "count":2`)
	wait := time.Duration(m.random.IntN(3000)) * time.Microsecond
	if m.count(tool); !m.named || m.random.IntN(2) == 0 {
		ctx, cancel := context.WithTimeout(m.t.Context(), wait)
		defer cancel()
		if _, _, err := m.caller.call(ctx, tool, arguments); err != nil {
			m.givenUp.Add(1)
		}
		return
	}
	path, host := "/tools/"+tool, strings.TrimPrefix(m.site.url, "http://")
	request := fmt.Sprintf("POST %s?client=%d HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n%s", path, m.number, host, len(arguments), arguments)
	conn, err := net.Dial("tcp", host)
	if err != nil {
		m.t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, request[:min(len(request), m.random.IntN(2*len(request)))]) // half are cut short
	conn.(*net.TCPConn).SetLinger(m.random.IntN(2) - 1)                          // and half end in a reset
	time.Sleep(wait)
	m.dropped.Add(1)
}

// act does one of the things that clients do.
func (m *member) act(stranger *atomic.Pointer[string]) {
	o := pick(m, m.own)
	native := o.model != "libretro"
	switch n := m.random.IntN(200); {
	case n < 70:
		m.check(o)
	case n < 90:
		m.mark(o)
	case n < 130:
		m.on(o, "%s", pick(m, anyMachine))
	case n < 165 && native:
		m.on(o, "%s", pick(m, nativeMachine))
	case n < 168 && o.model == "c64":
		m.on(o, "%s", pick(m, withScreen))
	case n < 174:
		tool, arguments, _ := strings.Cut(pick(m, noMachine), " ")
		m.must(tool, "%s", arguments)
	case n < 182:
		m.giveUp(o)
	case n < 185:
		saved, mark := m.on(o, "save_state"), o.mark
		m.mark(o)
		m.on(o, `restore_state "state_id":%q`, saved.StateID)
		m.must("states", `{"op":"delete","state_id":%q}`, saved.StateID)
		o.mark = mark
		m.check(o)
	case n < 187:
		m.replace(o)
	case n < 189:
		tool, arguments := o.call(pick(m, anyMachine))
		m.must("server", `{"op":"start_task","name":"task","every_ms":20,"tool":%q,"arguments":%s}`, tool, arguments)
		m.check(o)
		m.must("server", `{"op":"stop_task","name":"task"}`)
	case n < 191:
		m.on(o, `run_freely "speed":0.1`)
		m.check(o)
		m.on(o, `run_freely "op":"pause"`)
	case n < 193 && o.model == "6502":
		m.on(o, `set_breakpoint "address":128,"type":"write"`)
		m.on(o, `run_for_cycles "cycles":100`)
		m.on(o, `clear_breakpoint`)
		m.on(o, `trace "count":2`)
	case n < 195:
		tool, arguments := o.call(pick(m, anyMachine))
		m.must("batch", `{"calls":[{"tool":%q,"arguments":%s},{"tool":%[1]q,"arguments":%[2]s}]}`, tool, arguments)
	default: // show an id to the others, and try the last one shown
		id := o.SessionID
		if other := stranger.Swap(&id); other != nil && !slices.ContainsFunc(m.own, func(o *owned) bool { return o.SessionID == *other }) {
			m.count("read_registers")
			m.refused("there is no machine", "read_registers", on, *other)
		}
	}
}

// replace destroys a machine, and makes another or forks a fellow in its place.
func (m *member) replace(o *owned) {
	m.on(o, "destroy_machine")
	m.site.want(404, "", "GET "+o.WatchURL+"/picture.png", "")
	if parent := pick(m, m.own); parent != o && parent.model == o.model {
		o.reply, o.mark = m.on(parent, "fork_machine"), parent.mark
		m.check(o)
		m.mark(o)
		m.check(parent)
	} else {
		m.create(o)
	}
}

// held is what the process has, where Linux tells.
type held struct{ Goroutines, Files, Children int }

func heldNow() held {
	files, _ := os.ReadDir("/proc/self/fd")
	h := held{Goroutines: runtime.NumGoroutine(), Files: len(files)}
	all, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, name := range all {
		if status, _ := os.ReadFile(name); strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())) {
			h.Children++
		}
	}
	return h
}

func liveMiB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

// withConsoles returns a folder with a cartridge of our own.
func withConsoles(t *testing.T) string {
	for _, pair := range environment { // for the go command
		name, value, _ := strings.Cut(pair, "=")
		if name == "PATH" || name == "HOME" || strings.HasPrefix(name, "GO") {
			t.Setenv(name, value)
		}
	}
	retrotest.Need(t, "nestopia")
	t.Setenv("HOME", os.Getenv("VBLANK_HOME"))
	source, _ := examples.Files.ReadFile("nes/pads.asm")
	rom, err := asm.Assemble("pads.asm", source, asm.Options{})
	dir := t.TempDir()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "pads.nes"), rom.Bytes, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Clients use their machines all at once, in every way, and give up calls. Nothing may cross from
// one to another, or be left behind.
func TestACrowd(t *testing.T) {
	const clients = 16
	machinesEach, calls, stages, options := 2, int64(800), int64(1), mcpserver.Options{MaxHistory: 16 << 20}
	if *soak > 0 {
		machinesEach, calls, stages, options.Roots = 16, *soak, 10, []string{withConsoles(t)}
	}
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	loopback(t).Close() // the first opens the runtime's own files
	before, heapBefore := heldNow(), liveMiB()
	t.Run("serve", func(t *testing.T) {
		s, all := serve(t, loopback(t), options, mcpserver.HTTPOptions{}), new(crowd)
		s.transport.MaxIdleConnsPerHost = 2 * clients
		var members []*member
		for i := range clients {
			m := &member{crowd: all, site: s.with("Vblank-Client", fmt.Sprint(i)), named: i%4 != 3, number: i, random: rand.New(rand.NewPCG(1, uint64(i)))}
			switch i % 4 {
			case 2:
				m.caller = m.site.connect("", "")
			case 3:
				m.caller = s.connect("", "")
			default:
				m.caller = m.site.script()
			}
			models := []string{"c64", "6502"}
			if *soak > 0 {
				models = append(models, []string{"c64", "a500", "6502", "libretro"}[i/4])
			}
			for n := range machinesEach {
				m.own = append(m.own, &owned{model: append(models, "6502")[min(n, len(models))]})
			}
			members = append(members, m)
		}
		together := func(do func(*member)) {
			var wg sync.WaitGroup
			for _, m := range members {
				wg.Go(func() { do(m) })
			}
			if wg.Wait(); t.Failed() {
				t.FailNow()
			}
		}
		together(func(m *member) {
			for _, o := range m.own {
				m.create(o)
			}
		})
		var stranger atomic.Pointer[string]
		var heaps []float64
		for stage := range stages {
			together(func(m *member) {
				for all.calls.Load() < calls*(stage+1)/stages && !t.Failed() {
					m.act(&stranger)
				}
			})
			heaps = append(heaps, liveMiB())
			t.Logf("%d calls: %.1f MiB, %+v", all.calls.Load(), heaps[stage], heldNow())
		}
		// History takes a little, and caches fill early on.
		if later := heaps[stages/2:]; slices.Max(later) > 1.1*later[0] {
			t.Errorf("the heap grows: %.1f MiB", heaps)
		}
		tools := 0
		for range all.tools.Range {
			tools++
		}
		t.Logf("%d tools, %d calls cancelled, %d connections dropped", tools, all.givenUp.Load(), all.dropped.Load())
	})
	within := func(h held) bool {
		return h.Goroutines <= before.Goroutines && h.Files <= before.Files && h.Children <= before.Children
	}
	for giveUp := time.Now().Add(10 * time.Second); !within(heldNow()); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			stacks := make([]byte, 1<<16)
			t.Fatalf("before the server %+v, and after it %+v:\n%s", before, heldNow(), stacks[:runtime.Stack(stacks, true)])
		}
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("temporary files outlive the server: %v", left)
	}
	t.Logf("before the server %.1f MiB, and after it %.1f", heapBefore, liveMiB())
}
