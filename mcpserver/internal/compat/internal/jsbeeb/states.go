package jsbeeb

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// A state describes one that vblank keeps.
type state struct {
	ID      string   `json:"state_id"`
	Label   string   `json:"label,omitempty"`
	Session string   `json:"session_id"`
	Model   string   `json:"model"`
	Fitted  fittings `json:"fitted"`
	Cycles  int64    `json:"elapsed_cycles"`
}

type saveStateArgs struct {
	onArgs
	Label string `json:"label,omitempty" jsonschema:"a note for list_states"`
}

func saveState(t turn, a saveStateArgs) (state, error) {
	const longest = 200
	if n := len([]rune(a.Label)); n > longest {
		return state{}, fmt.Errorf("label may have at most %d characters, not %d", longest, n)
	}
	saved, err := ask[state](t, "save_state", kit.Args{})
	if err != nil {
		return state{}, errors.New(strings.Replace(err.Error(), `states with op "delete"`, "delete_state", 1))
	}
	saved = state{saved.ID, a.Label, t.id, t.model, t.fitted, saved.Cycles}
	s := t.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.states = slices.Insert(s.states, 0, saved)
	return saved, nil
}

type stateArgs struct {
	ID string `json:"state_id"`
}

// state finds one, and with remove forgets it.
func (s *server) state(id string, remove bool) (state, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.states, func(kept state) bool { return kept.ID == id })
	if i < 0 {
		return state{}, fmt.Errorf("there is no state with state_id %.60q: call list_states", id)
	}
	found := s.states[i]
	if remove {
		s.states = slices.Delete(s.states, i, i+1)
	}
	return found, nil
}

func (there fittings) differences(here fittings) (list []string) {
	note := func(name string, there, here any) {
		if there != here {
			list = append(list, fmt.Sprintf("%s %v there, %v here", name, there, here))
		}
	}
	note("tube", there.Tube, here.Tube)
	note("econet", there.Econet, here.Econet)
	if there.Econet == here.Econet {
		note("station_id", there.Station, here.Station)
	}
	note("video_nula", there.VideoNuLA, here.VideoNuLA)
	return list
}

type restoreArgs struct {
	onArgs
	stateArgs
}

type restored struct {
	Restored bool `json:"restored"`
	stateArgs
	Registers *registers `json:"registers"`
}

func restoreState(t turn, a restoreArgs) (restored, error) {
	saved, err := t.server.state(a.ID, false)
	if err != nil {
		return restored{}, err
	}
	if list := saved.Fitted.differences(t.fitted); list != nil {
		return restored{}, fmt.Errorf("the state is of a machine with other fittings (%s): create one like it", strings.Join(list, "; "))
	}
	before, err := ask[cpu](t, "read_registers", kit.Args{})
	if err != nil {
		return restored{}, err
	}
	after, err := ask[cpu](t, "restore_state", kit.Args{"state_id": a.ID})
	if err != nil {
		return restored{}, err
	}
	t.lostFrames, t.untold = t.lostFrames+before.Frames-after.Frames, nil
	return restored{true, a.stateArgs, t.registers(after)}, turn{t.machine, t.Regardless()}.skipOutput()
}

type listArgs struct {
	Session string `json:"session_id,omitempty" jsonschema:"only those saved from this machine"`
}

type stateList struct {
	States []state `json:"states"`
}

func listStates(s *server, _ *kit.Call, a listArgs) (stateList, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return stateList{slices.DeleteFunc(append([]state{}, s.states...), func(kept state) bool { return a.Session != "" && kept.Session != a.Session })}, nil
}

type deleted struct {
	ID string `json:"deleted"`
}

func deleteState(s *server, c *kit.Call, a stateArgs) (deleted, error) {
	if _, err := s.state(a.ID, true); err != nil {
		return deleted{}, err
	}
	return kit.Ask[deleted](c.Regardless(), "states", kit.Args{"op": "delete", "state_id": a.ID})
}
