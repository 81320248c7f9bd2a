package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/statefile"
	"github.com/vblank-emu/vblank/machines"
)

// The session's chunks, both JSON. The machine's follow them.
const (
	aboutChunk   = "about"
	symbolsChunk = "symbols"
)

type savedSymbols struct {
	Symbols map[string]int64 `json:"symbols"`
	Lines   []savedLine      `json:"lines"`
}

type savedLine struct {
	Address     uint32 `json:"address"`
	Size        int    `json:"size"`
	File        string `json:"file"`
	Line        int    `json:"line"`
	Instruction bool   `json:"instruction"`
}

// MarshalBinary returns the state as a file, which later releases can read too.
func (s *State) MarshalBinary() ([]byte, error) {
	chunks, err := s.fileChunks()
	return statefile.Encode(chunks), err
}

func (s *State) fileChunks() ([]statefile.Chunk, error) {
	about, err := json.Marshal(s.StateInfo)
	file := []statefile.Chunk{{Name: aboutChunk, Version: 1, Data: about}}
	if s.code != nil && err == nil {
		saved := savedSymbols{Symbols: s.code.Symbols}
		for _, line := range s.code.Lines {
			saved.Lines = append(saved.Lines, savedLine(line))
		}
		var symbols []byte
		symbols, err = json.Marshal(saved)
		file = append(file, statefile.Chunk{Name: symbolsChunk, Version: 1, Data: symbols})
	}
	chunks := s.chunks
	if s.snapshot != nil {
		chunks = s.snapshot.Chunks()
	}
	for _, c := range chunks {
		file = append(file, statefile.Chunk(c))
	}
	return file, err
}

// ReadState reads what [State.MarshalBinary] wrote. Whether a machine can take it
// shows at [Session.Restore].
func ReadState(file []byte) (*State, error) {
	chunks, err := statefile.Decode(file)
	if err != nil {
		return nil, err
	}
	return stateOf(chunks)
}

func stateOf(chunks []statefile.Chunk) (_ *State, err error) {
	if !slices.ContainsFunc(chunks, func(c statefile.Chunk) bool { return c.Name == aboutChunk }) {
		return nil, errors.New("the state file is damaged: it does not say what it is of")
	}
	s := new(State)
	for _, c := range chunks {
		switch {
		case c.Name != aboutChunk && c.Name != symbolsChunk:
			s.chunks = append(s.chunks, machines.Chunk(c))
		case c.Version != 1:
			return nil, fmt.Errorf("the state's %q chunk has version %d, and this vblank reads 1: use a newer vblank", c.Name, c.Version)
		case c.Name == aboutChunk:
			err = json.Unmarshal(c.Data, &s.StateInfo)
		default:
			var saved savedSymbols
			err = json.Unmarshal(c.Data, &saved)
			s.code = &Code{Symbols: saved.Symbols}
			for _, line := range saved.Lines {
				s.code.Lines = append(s.code.Lines, Line(line))
			}
		}
		if err != nil {
			return nil, fmt.Errorf("the state file is damaged: its %q chunk: %w", c.Name, err)
		}
	}
	return s, nil
}
