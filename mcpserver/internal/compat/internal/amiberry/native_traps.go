package amiberry

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// traps are what stops an amiga, in Amiberry's terms, and what they have caught.
type traps struct {
	list []trap
	// reason is why the debugger stopped the CPU, if it was not asked to.
	reason string
	// events are the watches' first hits, less those dropped.
	events                   []values
	dropped                  int
	lastWatch, lastException values
	// output is what the guest has sent while recording was on.
	output    log
	recording bool
	sticks    [2]int
}

// A trap is one of Amiberry's breakpoints, watches or conditions, which takes one or more of vblank's.
type trap struct {
	kind        string
	id          int
	facts       values
	breakpoints []kit.Args
	numbers     []int
}

const (
	trapSlots = 20
	// every stands for all the ids of a kind, and as an id to set for the first that is free.
	every = -1
)

func (m visit) armed(kind string) []values {
	all := []values{}
	for _, t := range m.list {
		if t.kind == kind {
			all = append(all, t.facts)
		}
	}
	return all
}

// arm replaces any trap that has the same kind and id.
func (m visit) arm(kind string, id int, facts values, breakpoints ...kit.Args) (int, error) {
	taken := func(id int) bool {
		return slices.ContainsFunc(m.list, func(t trap) bool { return t.kind == kind && t.id == id })
	}
	if id == every {
		for id = 0; taken(id); id++ {
		}
	}
	if id >= trapSlots {
		return 0, refuse(http.StatusConflict, "all %d slots for a %s are taken: remove one", trapSlots, kind)
	}
	t := trap{kind: kind, id: id, facts: facts, breakpoints: breakpoints}
	err := m.install(&t)
	if err == nil && taken(id) {
		err = m.disarm(kind, id)
	}
	if facts["id"] = id; err == nil {
		m.list = append(m.list, t)
	}
	return id, err
}

func (m visit) install(t *trap) error {
	t.numbers = nil
	for _, b := range t.breakpoints {
		set, err := m.ask("set_breakpoint", b)
		if err != nil {
			return cmp.Or(err, m.uninstall(*t))
		}
		t.numbers = append(t.numbers, set.number("breakpoint_id"))
	}
	return nil
}

func (m visit) uninstall(t trap) (err error) {
	for _, n := range t.numbers {
		err = cmp.Or(err, m.do("clear_breakpoint", kit.Args{"id": n}))
	}
	return err
}

func (m visit) disarm(kind string, id int) (err error) {
	before := len(m.list)
	m.list = slices.DeleteFunc(m.list, func(t trap) bool {
		if t.kind != kind || id != every && t.id != id {
			return false
		}
		err = cmp.Or(err, m.uninstall(t))
		return true
	})
	if id != every && len(m.list) == before {
		return refuse(http.StatusNotFound, "there is no %s %d: list them to see their ids", kind, id)
	}
	return err
}

// rearm gives a new machine the traps of the last.
func (m visit) rearm() (err error) {
	m.list = slices.Clone(m.list)
	for i := range m.list {
		err = cmp.Or(err, m.install(&m.list[i]))
	}
	return err
}

// absorb keeps what a stop record tells only once.
func (m *amiga) absorb(stop values) {
	said := stop.text("output") + stop.text("serial")
	if m.log.add(said); m.recording {
		m.output.add(said)
	}
	for _, hit := range stop.list("log") {
		m.caught(hit)
	}
	reason := m.reason
	switch stop["stopped_reason"] {
	case "breakpoint":
		if hit := stop.object("breakpoint"); m.reason == "" {
			reason = m.caught(hit)
		}
	case "halted":
		if reason = "halted: " + stop.object("error").text("message"); !strings.HasPrefix(m.reason, "halted") {
			m.log.add("vblank: " + reason + "\n")
		} else {
			reason = m.reason
		}
	default:
		return
	}
	m.paused, m.debugging, m.reason = true, true, reason
}

// caught records a hit, and returns the reason that it is for a stop.
func (m *amiga) caught(hit values) string {
	const mostEvents = 256
	i := slices.IndexFunc(m.list, func(t trap) bool { return slices.Contains(t.numbers, hit.number("id")) })
	if i < 0 {
		return "T05"
	}
	switch t := m.list[i]; t.kind {
	case "watch", "dma-watch":
		m.lastWatch = hit.pick("address access=type value previous pc cycle")
		m.lastWatch.take(values{"id": t.id, "source": cmp.Or(hit.text("by"), "cpu")})
		if len(m.events) < mostEvents {
			m.events = append(m.events, m.lastWatch)
		} else {
			m.dropped++
		}
		return fmt.Sprintf("T05awatch:%x;", hit.number("address"))
	case "exception":
		m.lastException = hit.pick("vector=address instruction_pc=pc")
		return fmt.Sprintf("T05winuae-exception:%x;", hit.number("address"))
	case "process-break": // it was temporary
		m.list = slices.Delete(m.list, i, i+1)
		return fmt.Sprintf("T05winuae-entry:%x;", hit.number("pc"))
	default:
		return fmt.Sprintf("T05breakpoint:%x;", t.id)
	}
}

// A log is what a guest printed or sent from its serial port, with the machine's starts and crashes.
// It lasts as long as the server.
type log struct {
	name     string
	text     string
	dropped  int // bytes that came before the text
	modified time.Time
}

const logsKept, longestLog = 50, 1 << 20

var logsMade atomic.Int64

func newLog() *log {
	return &log{name: fmt.Sprintf("vblank_%s_%d.log", time.Now().Format("20060102_150405"), logsMade.Add(1))}
}

func (l *log) add(text string) {
	if text != "" {
		over := max(0, len(l.text)+len(text)-longestLog)
		l.text, l.dropped, l.modified = (l.text + text)[over:], l.dropped+over, time.Now()
	}
}

// catchUp brings the logs up to date.
func (s *amigas) catchUp(c *kit.Call) {
	for _, m := range s.instances {
		if m.alive() {
			_, _ = visit{m, c, nil}.status() // a machine's failure is told to whoever uses it
		}
	}
}

func (s *amigas) listLogs(c *kit.Call) (list []values) {
	s.catchUp(c)
	for _, l := range slices.Backward(s.logs) {
		list = append(list, values{"name": l.name, "size": len(l.text), "modified": l.modified.Format(time.RFC3339)})
	}
	return list
}

func (s *amigas) readLog(c *kit.Call, name string, from int) (lines []string, next int, found bool) {
	s.catchUp(c)
	i := slices.IndexFunc(s.logs, func(l *log) bool { return l.name == name })
	if i < 0 {
		return nil, 0, false
	}
	l := s.logs[i]
	for line := range strings.Lines(l.text[max(0, from-l.dropped):]) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	return lines, l.dropped + len(l.text), true
}
