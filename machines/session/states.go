package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
)

// A State is a machine at one moment, with its program's symbols. It never changes,
// so any number of sessions and goroutines may share it.
type State struct {
	StateInfo

	snapshot machines.Snapshot // nil if it was read from a file
	chunks   []machines.Chunk
	code     *Code
}

// StateInfo says what a state is of.
type StateInfo struct {
	Model         string `json:"model"`
	Firmware      string `json:"firmware,omitempty"`
	ElapsedCycles int64  `json:"elapsed_cycles"`
	FrameCount    int64  `json:"frame_count"`
}

// foreignChunk holds the state of a [machines.Saver], as that gave it.
const foreignChunk = "foreign"

// Save captures the machine.
func (s *Session) Save(ctx context.Context) (*State, error) {
	if saver, err := ability[machines.Saver](s, machines.CanSave); err == nil {
		data, err := saver.SaveState(ctx)
		if err != nil {
			return nil, err
		}
		return &State{StateInfo: s.about(), chunks: []machines.Chunk{{Name: foreignChunk, Version: 1, Data: data}}, code: s.code}, nil
	}
	snapshots, err := ability[machines.Snapshotter](s, machines.CanSnapshot)
	if err != nil {
		return nil, err
	}
	return &State{StateInfo: s.about(), snapshot: snapshots.Snapshot(true), code: s.code}, nil
}

func (s *Session) about() StateInfo {
	now := s.Now()
	return StateInfo{s.info.Model, s.info.Firmware, now.Cycles, now.Frames}
}

// Restore puts the machine in a state that was saved from any machine fitted alike.
// Breakpoints stay. History begins anew.
func (s *Session) Restore(ctx context.Context, state *State) error {
	if s.recorder.full() {
		return errRecordingFull
	}
	s.markTake()
	if err := s.adopt(ctx, state); err != nil {
		return err
	}
	s.beginTake()
	s.forgetRun()
	if h := s.history; h != nil {
		s.history = nil
		return s.KeepHistory(h.budget)
	}
	return nil
}

// adopt gives the session a state's machine and symbols.
func (s *Session) adopt(ctx context.Context, state *State) error {
	if state.Model != s.info.Model {
		fitting := "model " + state.Model
		if state.Firmware != "" {
			fitting += " and the option firmware=" + state.Firmware
		}
		return fmt.Errorf("the state is of a %s, and this machine is a %s: create a machine with %s", state.Model, s.info.Model, fitting)
	}
	if err := s.restoreMachine(ctx, state); err != nil {
		return err
	}
	if state.code != nil && state.code != s.code {
		s.code, s.labels = state.code, nil
	}
	return nil
}

func (s *Session) restoreMachine(ctx context.Context, state *State) error {
	if saver, err := ability[machines.Saver](s, machines.CanSave); err == nil {
		if c := state.chunks; len(c) != 1 || c[0].Name != foreignChunk || c[0].Version != 1 {
			return errors.New("the state is damaged, or from a newer vblank")
		}
		return saver.LoadState(ctx, state.chunks[0].Data)
	}
	snapshots, err := ability[machines.Snapshotter](s, machines.CanSnapshot)
	if err != nil {
		return err
	}
	snapshot := state.snapshot
	if snapshot == nil {
		if snapshot, err = snapshots.Decode(state.chunks); err != nil {
			return err
		}
	}
	return snapshots.Restore(snapshot)
}

// forgetRun drops what the session knows of a time that the machine has left.
func (s *Session) forgetRun() {
	s.clearHeld()
	s.known, s.ended = nil, ending{}
	s.pointing.era++
	s.takeSerial()
}

// Fork returns a second session, with a copy of the machine, its symbols and its
// breakpoints. If this one keeps history, so does the fork, from now on.
func (s *Session) Fork() (*Session, error) {
	fork, err := s.twin()
	if err != nil {
		return nil, err
	}
	for _, b := range s.breakpoints {
		own, err := fork.compile(b.Breakpoint)
		if err != nil {
			return nil, err
		}
		fork.breakpoints = append(fork.breakpoints, own)
	}
	if len(fork.breakpoints) > 0 {
		err = fork.arm(fork.breakpoints)
	}
	if err == nil && s.history != nil {
		err = fork.KeepHistory(s.history.budget)
	}
	return fork, err
}

// twin returns a session with a copy of the machine and the same symbols.
func (s *Session) twin() (*Session, error) {
	snapshots, err := ability[machines.Snapshotter](s, machines.CanSnapshot)
	if err != nil {
		return nil, err
	}
	return &Session{
		MaxSeconds: s.MaxSeconds, machine: snapshots.Fork(), info: s.info, code: s.code, labels: s.labels,
		autoExitPort: s.autoExitPort, lastBreakpoint: s.lastBreakpoint, exit: s.exit, found: s.found, resting: s.resting,
		serialTaken: s.serialTaken,
	}, nil
}
