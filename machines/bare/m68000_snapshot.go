package bare

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"unsafe"

	"github.com/vblank-emu/vblank/cpu68k"
	"github.com/vblank-emu/vblank/internal/pagedram"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/chunks"
)

// A moment68000 is a [machines.Snapshot].
type moment68000 struct {
	status
	cpu cpu68k.State
	ram pagedram.Image
}

func (m *Machine68000) moment() *moment68000 {
	return &moment68000{m.status, m.cpu.State, m.ram.Freeze()}
}

func (s *moment68000) Size() int           { return int(unsafe.Sizeof(*s)) + s.ram.SizeBeyond(nil) }
func (s *moment68000) Time() machines.Time { return time68000(s.cpu.Cycle) }

func (s *moment68000) fields(c *state.Codec) {
	c.Bool(&s.running, &s.afterCR, &s.exitPort)
	c.Binary(&s.cpu)
	s.ram.Fields(c, nil)
}

func (s *moment68000) Chunks() []machines.Chunk {
	return []machines.Chunk{chunks.Of("bare68000", s.fields)}
}

// StateHash implements [machines.Hasher].
func (m *Machine68000) StateHash() string {
	s := m.moment()
	s.exitPort = false // an option, as on the 6502
	sum := sha256.Sum256(state.Append(nil, s.fields))
	return hex.EncodeToString(sum[:8])
}

// Decode implements [machines.Snapshotter].
func (m *Machine68000) Decode(list []machines.Chunk) (machines.Snapshot, error) {
	s, r := &moment68000{ram: make(pagedram.Image, size68000/pagedram.PageSize)}, chunks.Reader{Left: list}
	r.Fields("bare68000", s.fields)
	return s, cmp.Or(r.Close(), checkCycle(s.cpu.Cycle))
}

// Snapshot implements [machines.Snapshotter].
func (m *Machine68000) Snapshot(bool) machines.Snapshot { return m.moment() }

// Restore implements [machines.Snapshotter].
func (m *Machine68000) Restore(snapshot machines.Snapshot) error {
	s, ok := snapshot.(*moment68000)
	if !ok {
		return errors.New("the state is not of a bare 68000")
	}
	m.restore(s)
	return nil
}

func (m *Machine68000) restore(s *moment68000) {
	m.status, m.cpu.State = s.status, s.cpu
	m.ram.Thaw(s.ram)
}

// Fork implements [machines.Snapshotter].
func (m *Machine68000) Fork() machines.Machine {
	fork := New68000(Options{})
	fork.restore(m.moment())
	return fork
}
