package tools

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A shelf holds the saved states, which belong to no machine.
type shelf struct {
	commons *Commons
	secret  bool // its ids cannot be guessed

	mu     sync.Mutex
	states []shelved // oldest first
	made   int
}

type shelved struct {
	StateID string `json:"state_id,omitempty"`
	Name    string `json:"name,omitempty"`
	Path    string `json:"path,omitempty"`
	session.StateInfo

	state *session.State
}

// add gives the state that save returns an id that is never used again. If there is no
// room, save is not called.
func (s *shelf) add(save func() (shelved, error)) (entry shelved, err error) {
	if err := s.commons.reserveState(); err != nil {
		return entry, err
	}
	entry, err = save()

	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.commons.freeStates(1)
		return entry, err
	}
	s.made++
	entry.StateID = newID("s", s.made, s.secret)
	s.states = append(s.states, entry)
	return entry, nil
}

func (s *shelf) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.commons.freeStates(len(s.states))
	s.states = nil
}

// find returns a state, and with remove takes it off the shelf.
func (s *shelf) find(id string, remove bool) (shelved, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.index(id)
	if i < 0 {
		return shelved{}, fmt.Errorf("there is no state with state_id %q, nor one of that name: call states for a list, or give the path of a state file", excerpt(id))
	}
	entry := s.states[i]
	if remove {
		s.states = slices.Delete(s.states, i, i+1)
		s.commons.freeStates(1)
	}
	return entry, nil
}

// index finds the state with an id, or else the newest with that name, or gives -1.
func (s *shelf) index(id string) int {
	if i := slices.IndexFunc(s.states, func(e shelved) bool { return e.StateID == id }); i >= 0 {
		return i
	}
	for i, e := range slices.Backward(s.states) {
		if e.Name == id {
			return i
		}
	}
	return -1
}

func (s *shelf) list() []shelved {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]shelved{}, s.states...)
}

// stateArgs names a state in the server or in a file.
type stateArgs struct {
	StateID string `json:"state_id,omitempty"`
	Path    string `json:"path,omitempty"`
}

var stateID = regexp.MustCompile(`^s\d+(-[a-z2-7]{16})?$`)

// state returns the state that one argument names: a state_id or a name, or else a path.
func (c *call) state(idOrPath string) (*session.State, error) {
	a := stateArgs{Path: idOrPath}
	if _, err := c.states.find(idOrPath, false); idOrPath != "" && err == nil || stateID.MatchString(idOrPath) {
		a = stateArgs{StateID: idOrPath}
	}
	entry, err := c.findState(a)
	return entry.state, err
}

func (c *call) findState(a stateArgs) (shelved, error) {
	if (a.StateID == "") == (a.Path == "") {
		return shelved{}, errors.New("give either state_id or path")
	}
	if a.StateID != "" {
		return c.states.find(a.StateID, false)
	}
	path, roots, err := c.find(a.Path)
	if err != nil {
		return shelved{}, err
	}
	f, err := roots.Open(path)
	if err != nil {
		return shelved{}, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, c.config.MaxFile+1))
	if err != nil {
		return shelved{}, err
	}
	if int64(len(data)) > c.config.MaxFile {
		return shelved{}, fmt.Errorf("%s is over the limit of %d bytes for a file: name a state file, or start the server with a higher --max-file", a.Path, c.config.MaxFile)
	}
	state, err := session.ReadState(data)
	if err != nil {
		return shelved{}, fmt.Errorf("%s: %w", a.Path, err)
	}
	return shelved{Path: path, StateInfo: state.StateInfo, state: state}, nil
}

type saveStateArgs struct {
	onArgs
	Name      string `json:"name,omitempty" jsonschema:"usable as its state_id"`
	Path      string `json:"path,omitempty" jsonschema:"also write this file"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

func saveState(c *call, s *session.Session, a saveStateArgs) (shelved, error) {
	const longestName = 80
	if len(a.Name) > longestName {
		return shelved{}, fmt.Errorf("name may have at most %d bytes, not %d", longestName, len(a.Name))
	}
	state, err := s.Save(c.ctx)
	if err != nil {
		return shelved{}, err
	}
	return c.states.add(func() (entry shelved, err error) {
		entry = shelved{Name: a.Name, StateInfo: state.StateInfo, state: state}
		if a.Path == "" {
			return entry, nil
		}
		entry.Path, err = c.writeFile(a.Path, a.Overwrite, func(w io.Writer) error {
			data, err := state.MarshalBinary()
			if err == nil {
				_, err = w.Write(data)
			}
			return err
		})
		return entry, err
	})
}

type restoreStateArgs struct {
	onArgs
	stateArgs
}

func restoreState(c *call, s *session.Session, a restoreStateArgs) (cpuState, error) {
	entry, err := c.findState(a.stateArgs)
	if err != nil {
		return cpuState{}, err
	}
	if err := s.Restore(c.ctx, entry.state); err != nil {
		return cpuState{}, err
	}
	if !s.Info().Can(machines.CanRegisters) {
		hash, _ := s.StateHash() // it may have none
		return cpuState{Registers: session.Registers{}, clock: clockOf(s), StateHash: hash}, nil
	}
	return readRegisters(c, s, a.onArgs)
}

type statesArgs struct {
	Op string `json:"op,omitempty" jsonschema:"list (default), inspect or delete"`
	stateArgs
}

type statesResult struct {
	States  []shelved `json:"states,omitzero"`
	Deleted string    `json:"deleted,omitempty"`
	*shelved
}

func states(c *call, a statesArgs) (statesResult, error) {
	switch a.Op {
	case "", "list":
		if a.stateArgs != (stateArgs{}) {
			return statesResult{}, errors.New(`the list is of all states: leave out state_id and path, or give op "inspect" or "delete"`)
		}
		return statesResult{States: c.states.list()}, nil
	case "inspect":
		entry, err := c.findState(a.stateArgs)
		return statesResult{shelved: &entry}, err
	case "delete":
		if a.StateID == "" || a.Path != "" {
			return statesResult{}, errors.New("give the state_id to delete, and no path: files are never deleted")
		}
		entry, err := c.states.find(a.StateID, true)
		return statesResult{Deleted: entry.StateID}, err
	}
	return statesResult{}, fmt.Errorf("there is no op %q: choose list, inspect or delete", excerpt(a.Op))
}

func forkMachine(c *call, s *session.Session, _ onArgs) (booted, error) {
	fork, err := s.Fork()
	if err != nil {
		return booted{}, err
	}
	return c.keep(fork)
}
