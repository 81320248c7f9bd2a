package atom

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"unsafe"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/chunks"
	"github.com/vblank-emu/vblank/machines/internal/past"
)

// A moment is a [machines.Snapshot].
type moment struct {
	parts
	roms *romSet
	software
	now  *checkpoint
	tail past.Tail[*board, checkpoint, input] // what it takes to draw the last picture, or zero
}

func (s *moment) Time() machines.Time { return timeAt(s.now.cpu.Cycle - 1) }

func (s *moment) Size() int {
	size := int(unsafe.Sizeof(checkpoint{}))
	if s.tail.From != nil {
		size *= 2
	}
	return size + len(s.typist.Text)
}

// Snapshot implements [machines.Snapshotter].
func (m *Machine) Snapshot(picture bool) machines.Snapshot {
	s := &moment{parts: m.board.parts, roms: m.board.roms, software: m.software.clone(), now: new(checkpoint)}
	if m.board.Save(s.now); picture {
		s.tail = m.past.Share()
	}
	return s
}

// Restore implements [machines.Snapshotter].
func (m *Machine) Restore(snapshot machines.Snapshot) error {
	b := m.board
	s, ok := snapshot.(*moment)
	if !ok {
		return errors.New("the state is not of an Atom")
	}
	if s.parts != b.parts {
		return s.misfit()
	}
	m.software, b.drawing = s.software.clone(), false
	b.vdg.Skip(0) // which forgets the last frame
	if b.Restore(s.now); b.speaker != nil {
		b.speaker.cycle = b.Now()
	}
	m.past.Resume(b, s.tail, s.now)
	return nil
}

// misfit refuses a state of a machine with these parts, and says which would take it.
func (p parts) misfit() error {
	ram := "40k"
	if p.boardRAM {
		ram = "12k"
	}
	return fmt.Errorf("the state is of an Atom that is fitted otherwise: create one with the options ram=%s, floating_point=%t, colour=%t, dos=%t",
		ram, p.floatingPoint, !p.monochrome, p.dos)
}

// Fork implements [machines.Snapshotter].
func (m *Machine) Fork() machines.Machine {
	return &Machine{board: m.board.double(), software: m.software.clone(), past: m.past.Fork()}
}

func (p *parts) fields(c *state.Codec) { c.Bool(&p.boardRAM, &p.floatingPoint, &p.monochrome, &p.dos) }

func (s *software) fields(c *state.Codec) {
	s.typingFields(c)
	c.Bool(&s.console.Muted, &s.console.MidLine, &s.exitPort, &s.exited)
	state.Int(c, &s.console.Spaces, &s.keyWatch.rest, &s.keyWatch.left)
	state.Int(c, &s.keyWatch.provedAt)
	c.Check(s.console.Spaces < 1<<24, "a count of spaces")
}

func (h *hardware) fields(c *state.Codec) {
	c.Bytes(h.ram[:ramTop])
	h.ppi.Fields(c)
	h.via.Fields(c)
	state.Int(c, &h.input.held, &h.input.typed)
	state.Int(c, &h.input.stick)
	state.Int(c, &h.scans.awaited, &h.scans.polled, &h.scans.escape)
	c.Bool(&h.discPack)
	c.Check(h.input.stick <= allSwitches, "a joystick")
}

// boardFields lists all but the tape and the discs, which are large and seldom change.
func boardFields(c *state.Codec, h *hardware, m *media, cpu *cpu6502.State) {
	h.fields(c)
	m.deck.fields(c)
	m.fdc.Fields(c)
	c.Binary(cpu)
}

func (k *checkpoint) fields(c *state.Codec) { boardFields(c, &k.hardware, &k.media, &k.cpu) }

// contents lists those. They are loaded first.
func (m *media) contents(c *state.Codec) {
	m.deck.head.MediaFields(c)
	c.String(&m.deck.name)
	m.fdc.Drives.Discs(c)
}

// appendDigest appends a few bytes that stand for the contents.
func (m *media) appendDigest(b []byte) []byte {
	return m.fdc.Drives.AppendDigest(m.deck.head.AppendDigest(b))
}

func (r *romSet) digest() []byte {
	h := sha256.New()
	for i := range r {
		h.Write(r[i][:])
	}
	return h.Sum(nil)
}

// subtractRAM leaves the difference from another checkpoint, which is mostly zeros.
// Doing it again undoes it.
func (k *checkpoint) subtractRAM(other *checkpoint) {
	subtle.XORBytes(k.ram[:], k.ram[:], other.ram[:])
}

// Chunks implements [machines.Snapshot]. The log of what was printed is left out, and so is
// the last picture just after a tape or a disc has changed.
func (s *moment) Chunks() []machines.Chunk {
	parts, software, now := s.parts, s.software, *s.now
	list := []machines.Chunk{
		chunks.Of("atom", parts.fields),
		{Name: "roms", Version: 1, Data: s.roms.digest()},
		chunks.Of("software", software.fields),
		chunks.Of("media", now.contents),
		chunks.Of("board", now.fields),
	}
	spare := func() *board { return newBoard(s.parts, s.roms, false) }
	sameMedia := func(k *checkpoint) bool { return bytes.Equal(k.appendDigest(nil), now.appendDigest(nil)) }
	for _, still := range s.tail.Stills(spare, s.Time().Cycles, checkpointCycles, sameMedia) {
		still.subtractRAM(s.now)
		list = append(list, chunks.Of("past.board", still.fields))
	}
	return list
}

// Decode implements [machines.Snapshotter].
func (m *Machine) Decode(list []machines.Chunk) (machines.Snapshot, error) {
	r, s := &chunks.Reader{Left: list}, &moment{roms: m.board.roms}
	if r.Fields("atom", s.parts.fields); r.Err == nil && s.parts != m.board.parts {
		return nil, s.misfit()
	}
	r.ROMs(s.roms.digest())
	r.Fields("software", s.software.fields)
	var shared media
	r.Fields("media", shared.contents)
	read := func(name string) *checkpoint {
		k := &checkpoint{media: shared}
		r.Fields(name, k.fields)
		r.CheckTime(func() bool { return k.cpu.Cycle > 0 && k.cpu.Cycle <= endOfTime && k.via.Cycle() == k.cpu.Cycle-1 })
		return k
	}
	s.now = read("board")
	s.tail.ReadStills(r, "past.board", s.Time().Cycles, checkpointCycles, func() (*checkpoint, int64) {
		still := read("past.board")
		still.subtractRAM(s.now)
		return still, still.cpu.Cycle - 1
	})
	if err := r.Close(); err != nil {
		return nil, err
	}
	return s, nil
}
