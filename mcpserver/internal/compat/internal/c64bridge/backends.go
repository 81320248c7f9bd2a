package c64bridge

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// The back ends. All but the first are also the names of vblank's models.
const (
	native = "native"
	vice   = "vice"
	c64u   = "c64u"
	u2     = "u2"
)

var (
	backends  = []string{native, vice, c64u, u2}
	emulators = []string{native, vice}
	hardware  = []string{c64u, u2}
	// The Ultimate II has no picture, sound or joysticks, and VICE no key matrix or printer.
	notU2   = []string{native, vice, c64u}
	notVICE = []string{native, c64u, u2}
)

// A server is what one client's calls share.
type server struct {
	configured []string
	machines   map[string]*machine

	mu     sync.Mutex
	active string
	// choices are the native machine's model and options, where they have been set.
	choices map[string]string
}

// A machine is a back end's C64, which is made at its first use.
type machine struct {
	kit.Sole
	// turn is held by a call that replaces the program, and reports on it.
	turn chan struct{}

	mu          sync.Mutex
	checkpoints []*nativeCheckpoint
	lastID      int
	links       map[string]*link // by drive
}

// newServer starts on the first of the external back ends, if there are any.
func newServer(external []string) *server {
	s := &server{configured: slices.Concat(external, []string{native}), machines: map[string]*machine{}, choices: map[string]string{}}
	s.active = s.configured[0]
	for _, name := range s.configured {
		s.machines[name] = &machine{links: map[string]*link{}, turn: make(chan struct{}, 1)}
	}
	return s
}

// A bridge is one call, on the back end that was active when it began.
type bridge struct {
	*kit.Call
	server  *server
	backend string
	machine *machine
}

func (s *server) bridge(c *kit.Call) *bridge {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &bridge{c, s, s.active, s.machines[s.active]}
}

// on returns the same call on another back end.
func (b *bridge) on(backend string) (*bridge, error) {
	if m := b.server.machines[backend]; m != nil {
		return &bridge{b.Call, b.server, backend, m}, nil
	}
	setting := map[string]string{vice: "VICE_BINARY", c64u: "C64U_HOST", u2: "U2_HOST"}[backend]
	message := fmt.Sprintf("Backend '%s' is not configured: choose %s, or start the server with %s set.", backend, strings.Join(b.server.configured, " or "), setting)
	return nil, failure(fields{"success": false, "requestedBackend": backend, "configuredBackends": b.server.configured, "message": message}, "%s", message)
}

func (b *bridge) isHardware() bool { return slices.Contains(hardware, b.backend) }

func (s *server) chosen() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.choices)
}

// nativeModel returns the arguments that make a native machine. As on hardware, a write to $D7FF stops nothing.
func nativeModel(choices map[string]string) kit.Args {
	options := map[string]string{"exit_port": "false"}
	maps.Copy(options, choices)
	delete(options, "model")
	return kit.Args{"model": choices["model"], "options": options}
}

func (b *bridge) id() (string, error) {
	create := kit.Args{"model": b.backend}
	switch b.backend {
	case native:
		create = nativeModel(b.server.chosen())
	case vice:
		create["options"] = kit.Args{"exit_port": false}
	}
	return b.machine.Need(b.Call, create, nil)
}

// ask calls one of vblank's tools on the machine.
func ask[R any](b *bridge, tool string, args kit.Args) (result R, err error) {
	id, err := b.id()
	if err != nil {
		return result, err
	}
	all := kit.Args{"session_id": id}
	maps.Copy(all, args)
	return kit.Ask[R](b.Call, tool, all)
}

func (b *bridge) do(tool string, args kit.Args) error {
	_, err := ask[none](b, tool, args)
	return err
}

// device calls an operation of the adapter.
func device[R any](b *bridge, op string, args kit.Args) (R, error) {
	if args == nil {
		args = kit.Args{}
	}
	return ask[R](b, "device", kit.Args{"op": op, "arguments": args})
}

// operate is device, for an operation's effect.
func (b *bridge) operate(op string, args kit.Args) error {
	_, err := device[none](b, op, args)
	return err
}

// lasting is for tidying up, which a cancelled call must do too.
func (b *bridge) lasting() *bridge {
	return &bridge{b.Regardless(), b.server, b.backend, b.machine}
}

// aside lends a native machine that is not the user's.
func (b *bridge) aside(use func(*bridge) error) error {
	spare := &bridge{b.Call, b.server, native, &machine{}}
	defer spare.machine.End(b.Call) // it holds nothing to lose
	return use(spare)
}

// discard ends the machine, so that the next use makes a new one.
func (b *bridge) discard() error {
	if err := b.saveDisks(); err != nil {
		return err
	}
	m := b.machine
	m.mu.Lock()
	m.checkpoints = nil
	clear(m.links)
	m.mu.Unlock()
	return m.End(b.Call)
}

// renew replaces the machine with a new one.
func (b *bridge) renew() error {
	if err := b.discard(); err != nil {
		return err
	}
	_, err := b.id()
	return err
}

// A record is the part of a stop record that the ops use.
type record struct {
	Reason     machines.Reason      `json:"stopped_reason"`
	FrameCount int64                `json:"frame_count"`
	Registers  map[string]int       `json:"registers"`
	Error      *machines.GuestError `json:"error"`
	Breakpoint *none                `json:"breakpoint"`
	Warnings   []string             `json:"warnings"`
	Loaded     struct{ Address, Length, Entry int }
}

func (r record) running() bool { return r.Reason == "running" }

// atCheckpoint reports whether the debugger ended the run.
func (r record) atCheckpoint() bool { return r.Reason == "breakpoint" || r.Breakpoint != nil }

func (b *bridge) status() (record, error) {
	return ask[record](b, "run_freely", kit.Args{"op": "status"})
}

func (b *bridge) resume() error { return b.do("run_freely", nil) }

func (b *bridge) framesIn(ms float64) int {
	rate := 50.0
	if b.backend == native && b.server.chosen()["model"] == "c64-ntsc" {
		rate = 60
	}
	return max(1, int(ms*rate/1000+0.5))
}

// pass lets time go by, which an emulator does as fast as it can. For a machine
// that is stopped, none does. It reports whether the machine ran for all of it.
func (b *bridge) pass(ms float64) (bool, error) {
	now, err := b.status()
	if err != nil || !now.running() || ms <= 0 {
		return now.running(), err
	}
	now, err = ask[record](b, "run_frames", kit.Args{"count": b.framesIn(ms)})
	return now.Reason == machines.Frames, err
}

func backendOps() []op {
	return []op{define("select", selectBackend, "Switch to a configured back end. native is always there.")}
}

func selectBackend(b *bridge, a struct {
	Backend string `json:"backend" enum:"native,vice,c64u,u2"`
}) (reply, error) {
	if _, err := b.on(a.Backend); err != nil {
		return reply{}, err
	}
	s := b.server
	s.mu.Lock()
	s.active = a.Backend
	s.mu.Unlock()
	available, unavailable, missing := []string{"c64_batch"}, []string{}, []string{}
	for _, g := range groups {
		lacks := g.lackingOn(a.Backend)
		if len(lacks) == len(g.ops) {
			unavailable = append(unavailable, g.name)
		} else {
			available, missing = append(available, g.name), append(missing, lacks...)
		}
	}
	return give(fields{
		"success": true, "activeBackend": a.Backend, "configuredBackends": s.configured, "availableTools": available,
		"unavailableTools": unavailable, "unavailableOperations": missing, "usageHint": fmt.Sprintf("Select %s to go back.", b.backend),
	}, nil), nil
}

// lackingOn names the ops that a back end cannot do.
func (g group) lackingOn(backend string) (names []string) {
	for _, o := range g.ops {
		if !o.worksOn(backend) {
			names = append(names, g.name+"."+o.name)
		}
	}
	return names
}

// platformStatus is a Markdown page. It makes and reaches no machine.
func (s *server) platformStatus() string {
	s.mu.Lock()
	active := s.active
	s.mu.Unlock()
	var page strings.Builder
	fmt.Fprintf(&page, "# Platform status\n\nCurrent platform: `%s`\n\nSwitch with `c64_select_backend`. An op that a back end lacks gives the error `unsupported_platform`.\n", active)
	for _, name := range s.configured {
		var lacks []string
		for _, g := range groups {
			lacks = append(lacks, g.lackingOn(name)...)
		}
		state := "not in use yet"
		if s.machines[name].ID() != "" {
			state = "in use"
		}
		fmt.Fprintf(&page, "\n## %s\n\nConfigured, and %s. It lacks %s.\n", name, state, strings.Join(lacks, ", "))
	}
	return page.String()
}
