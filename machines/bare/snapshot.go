package bare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/chunks"
)

// A moment is a [machines.Snapshot].
type moment struct {
	board
	cpu     cpu6502.State
	options Options
}

func (s *moment) Size() int { return int(unsafe.Sizeof(*s)) }

func (s *moment) Time() machines.Time {
	return machines.Time{Cycles: s.cpu.Cycle, Frames: s.cpu.Cycle / frameCycles}
}

func (s *moment) fields(c *state.Codec) {
	state.Int(c, &s.options.CPU)
	c.Bool(&s.options.ExitPort)
	s.board.fields(c)
}

func (s *moment) Chunks() []machines.Chunk {
	cpu, _ := s.cpu.AppendBinary(nil) // it cannot fail
	return []machines.Chunk{chunks.Of("bare", s.fields), {Name: "cpu", Version: 1, Data: cpu}}
}

// Decode implements [machines.Snapshotter].
func (m *Machine) Decode(list []machines.Chunk) (machines.Snapshot, error) {
	s, r := new(moment), chunks.Reader{Left: list}
	r.Fields("bare", s.fields)
	r.Read("cpu", s.cpu.UnmarshalBinary)
	return s, cmp.Or(r.Close(), checkCycle(s.cpu.Cycle))
}

// checkCycle refuses a time from which a run's end would overflow, or never come.
func checkCycle(cycle int64) error {
	if cycle < 0 || cycle > math.MaxInt64/4 {
		return errors.New("the state is damaged: its time is out of range")
	}
	return nil
}

// Snapshot implements [machines.Snapshotter].
func (m *Machine) Snapshot(bool) machines.Snapshot { return &moment{m.board, m.cpu.State, m.options} }

// Restore implements [machines.Snapshotter].
func (m *Machine) Restore(snapshot machines.Snapshot) error {
	s, ok := snapshot.(*moment)
	if !ok {
		return errors.New("the state is not of a bare CPU")
	}
	if s.options.CPU != m.options.CPU {
		return fmt.Errorf("the state is of a %s, and this machine is a %s", s.options.CPU, m.options.CPU)
	}
	m.board, m.cpu.State, m.options = s.board, s.cpu, s.options
	return nil
}

// Fork implements [machines.Snapshotter].
func (m *Machine) Fork() machines.Machine {
	fork := New(m.options)
	fork.board, fork.cpu.State = m.board, m.cpu.State
	return fork
}
