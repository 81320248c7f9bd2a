package jsbeeb

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// A server is what one client's calls share.
type server struct {
	mu       sync.Mutex
	machines map[string]*machine
	states   []state // the newest first
}

// A machine is one of vblank's, with what the other server's results need besides.
type machine struct {
	server *server
	id     string
	// model is the client's name for it, and kind vblank's.
	model, kind string
	fitted      fittings

	turn chan struct{} // holds a token while a row uses the fields below
	read mark
	// untold is a stop at a breakpoint that no result has told of.
	untold *stop
	banks  map[int]*int // of the breakpoints, by id
	// lostFrames are those that restores went back over.
	lostFrames int64
}

func (m *machine) isAtom() bool { return m.kind == "atom" }

func (m *machine) cyclesASecond() int64 {
	if m.isAtom() {
		return 1_000_000
	}
	return 2_000_000
}

// A turn is one row's sole use of a machine.
type turn struct {
	*machine
	*kit.Call
}

// ask calls one of vblank's own tools on the machine.
func ask[R any](t turn, tool string, args kit.Args) (R, error) {
	args["session_id"] = t.id
	return kit.Ask[R](t.Call, tool, args)
}

func (t turn) do(tool string, args kit.Args) error {
	_, err := ask[struct{}](t, tool, args)
	return err
}

// onArgs begins the arguments of every row that needs a machine.
type onArgs struct {
	SessionID string `json:"session_id"`
}

func (a onArgs) session() string { return a.SessionID }

// on gives a row a turn with the machine that its arguments name.
func on[A interface{ session() string }, R any](run func(turn, A) (R, error)) func(*server, *kit.Call, A) (R, error) {
	return func(s *server, c *kit.Call, a A) (none R, err error) {
		m := s.find(a.session())
		if m == nil {
			return none, fmt.Errorf("no session with id %.60q: call create_machine, and use the session_id that it gives", a.session())
		}
		select {
		case m.turn <- struct{}{}:
			defer func() { <-m.turn }()
			return run(turn{m, c}, a)
		case <-c.Context.Done():
			return none, c.Context.Err()
		}
	}
}

func (s *server) find(id string) *machine {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.machines[id]
}

type modelArgs struct {
	Model string `json:"model,omitempty" default:"B-DFS1.2" enum:"B-DFS1.2,B-DFS0.9,B-DFS2.26,B,B1770,B1770A,Master,Master-MOS3.20,MasterADFS,MasterANFS,Atom,Atom-Tape,Atom-Tape-FP,Atom-DOS"`
}

type fittings struct {
	Tube      bool `json:"tube"`
	Econet    bool `json:"econet"`
	Station   int  `json:"station_id,omitempty"`
	VideoNuLA bool `json:"video_nula"`
}

// options leaves out what is not fitted, as the Atom has no such options.
func (f fittings) options() kit.Args {
	options := kit.Args{}
	for name, fitted := range map[string]bool{"tube": f.Tube, "econet": f.Econet, "video_nula": f.VideoNuLA} {
		if fitted {
			options[name] = true
		}
	}
	if f.Econet {
		options["station"] = f.Station
	}
	return options
}

// boot makes a machine that the server does not yet list, and gives its banner.
func (s *server) boot(c *kit.Call, model string, fitted fittings) (t turn, banner output, err error) {
	made, err := kit.Ask[struct {
		ID    string `json:"session_id"`
		Model string
	}](c, "create_machine", kit.Args{"model": model, "options": fitted.options()})
	if err != nil {
		return t, banner, err
	}
	t = turn{&machine{server: s, id: made.ID, model: model, kind: made.Model, fitted: fitted, turn: make(chan struct{}, 1), banks: map[int]*int{}}, c}
	if banner, err = t.output(true); err == nil && fitted.Tube { // jsbeeb's tools are the host's
		err = t.do("write_registers", kit.Args{"processor": "host"})
	}
	if err != nil {
		return t, banner, errors.Join(err, t.discard())
	}
	return t, banner, nil
}

func (t turn) discard() error {
	return turn{t.machine, t.Regardless()}.do("destroy_machine", kit.Args{})
}

type createArgs struct {
	modelArgs
	BootTimeout float64 `json:"boot_timeout_secs,omitempty" default:"30" jsonschema:"not needed: every model boots within a second"`
	Tube        bool    `json:"tube,omitempty" jsonschema:"fit a 65C02 second processor"`
	Econet      bool    `json:"econet,omitempty" jsonschema:"fit a network with a file server"`
	Station     int     `json:"station_id,omitempty" min:"1" max:"253" jsonschema:"on the Econet; default 101"`
	VideoNuLA   bool    `json:"video_nula,omitempty"`
}

type created struct {
	ID     string `json:"session_id"`
	Model  string `json:"model"`
	Banner output `json:"boot_output"`
}

func createMachine(s *server, c *kit.Call, a createArgs) (created, error) {
	fitted := fittings{Tube: a.Tube, Econet: a.Econet || a.Model == "MasterANFS", VideoNuLA: a.VideoNuLA}
	if fitted.Econet {
		fitted.Station = cmp.Or(a.Station, 101)
	} else if a.Station != 0 {
		return created{}, errors.New("station_id is a number on the Econet: give econet too, or leave it out")
	}
	if strings.HasPrefix(a.Model, "Atom") && fitted != (fittings{}) {
		return created{}, errors.New("an Atom takes no tube, econet or video_nula: leave them out, or choose a BBC Micro or a Master")
	}
	t, banner, err := s.boot(c, a.Model, fitted)
	if err != nil {
		return created{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.machines[t.id] = t.machine
	return created{t.id, a.Model, banner}, nil
}

// destroyMachine takes an id that is gone, as scripts clean up without looking.
func destroyMachine(s *server, c *kit.Call, a onArgs) (_ kit.Text, err error) {
	s.mu.Lock()
	m := s.machines[a.SessionID]
	delete(s.machines, a.SessionID)
	s.mu.Unlock()
	if m != nil {
		err = turn{m, c}.discard()
	}
	return "Session destroyed.", err
}
