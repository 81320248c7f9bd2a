package amiga

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"

	"github.com/vblank-emu/vblank/internal/pagedram"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/chunks"
)

// A moment is a [machines.Snapshot].
type moment struct {
	fitting
	firmware *firmware
	software
	now  *checkpoint
	tail tail // what it takes to draw the last picture, or zero
	size int
}

func (s *moment) Time() machines.Time {
	return machines.Time{Cycles: s.now.cpu.Cycle, Frames: s.now.agnus.Frames()}
}

// Size leaves out the pages of RAM that it shares with the snapshot before.
func (s *moment) Size() int { return s.size }

func (k *checkpoint) sizeBeyond(other *checkpoint) int {
	size := int(unsafe.Sizeof(*k))
	for i, image := range k.rams {
		size += image.SizeBeyond(other.rams[i])
	}
	return size
}

// Snapshot implements [machines.Snapshotter].
func (m *Machine) Snapshot(picture bool) machines.Snapshot {
	s := &moment{fitting: m.board.fitting, firmware: m.board.firmware, software: m.software.copy(), now: new(checkpoint)}
	if m.board.Save(s.now); m.kept == nil {
		m.kept = new(checkpoint)
	}
	if s.size, m.kept = s.now.sizeBeyond(m.kept), s.now; picture {
		s.tail = m.past.Share()
		s.size += s.tail.From.sizeBeyond(s.now)
	}
	return s
}

// Restore implements [machines.Snapshotter].
func (m *Machine) Restore(snapshot machines.Snapshot) error {
	s, ok := snapshot.(*moment)
	if !ok {
		return errors.New("the state is not of an Amiga")
	}
	if s.fitting != m.board.fitting {
		return misfit(s.fitting)
	}
	m.software, m.board.firmware, m.kept = s.software.copy(), s.firmware, s.now
	m.board.denise.Forget()
	m.board.Restore(s.now)
	m.past.Resume(m.board, s.tail, s.now)
	return nil
}

func misfit(saved fitting) error {
	return fmt.Errorf("the state is of a machine that is fitted otherwise: create one with %v", saved)
}

// Fork implements [machines.Snapshotter].
func (m *Machine) Fork() machines.Machine { return m.fork() }

func (m *Machine) fork() *Machine {
	b, now := m.board, new(checkpoint)
	b.Save(now)
	f := newBoard(b.fitting, b.firmware, b.reference)
	f.Restore(now)
	return &Machine{board: f, software: m.software.copy(), past: m.past.Fork()}
}

func (s *software) fields(c *state.Codec) {
	s.typist.Fields(c)
	s.builtin.fields(c)
	s.full.fields(c)
	c.Bool(&s.console.Muted, &s.console.MidLine, &s.exitPort, &s.exited)
	state.Int(c, &s.console.Spaces)
	c.Check(s.console.Spaces < 1<<24, "a count of spaces")
}

// Chunks implements [machines.Snapshot].
func (s *moment) Chunks() []machines.Chunk {
	fitting, software, now := s.fitting, s.software, *s.now
	list := []machines.Chunk{
		chunks.Of("amiga", fitting.fields),
		{Name: "firmware", Version: 1, Data: s.firmware.saved()},
		chunks.Of("software", software.fields),
		chunks.Of("media", now.disks.mediaFields),
	}
	add := func(prefix string, k, base *checkpoint) {
		for _, p := range k.fileParts(base) {
			list = append(list, chunks.Of(prefix+p.name, p.fields))
		}
	}
	add("", &now, new(checkpoint))
	spare := func() *board { return newBoard(s.fitting, s.firmware, false) }
	sameMedia := func(k *checkpoint) bool { return bytes.Equal(k.disks.appendDigest(nil), now.disks.appendDigest(nil)) }
	for _, still := range s.tail.Stills(spare, now.cpu.Cycle, checkpointInterval, sameMedia) {
		add("past.", still, &now)
	}
	return list
}

// Decode implements [machines.Snapshotter].
func (m *Machine) Decode(list []machines.Chunk) (machines.Snapshot, error) {
	r, s := &chunks.Reader{Left: list}, new(moment)
	if r.Fields("amiga", s.fitting.fields); r.Err == nil && s.fitting != m.board.fitting {
		return nil, misfit(s.fitting)
	}
	r.Read("firmware", func(saved []byte) (err error) {
		s.firmware, err = m.board.firmware.restored(saved)
		return err
	})
	r.Fields("software", s.software.fields)
	var media hardware
	r.Fields("media", media.disks.mediaFields)
	read := func(prefix string, base *checkpoint) *checkpoint {
		k := &checkpoint{hardware: media}
		for i, ram := range m.board.rams {
			k.rams[i] = make(pagedram.Image, len(ram.Bytes)/pagedram.PageSize)
		}
		for _, p := range k.fileParts(base) {
			r.Fields(prefix+p.name, p.fields)
		}
		r.CheckTime(func() bool {
			now := k.cpu.Cycle
			return now >= 0 && now <= never/8 && k.agnus.Cycle() == now>>1 && k.disks.Cycle() == now>>1
		})
		s.size += k.sizeBeyond(base)
		return k
	}
	s.now = read("", new(checkpoint))
	s.tail.ReadStills(r, "past.cpu", s.now.cpu.Cycle, checkpointInterval, func() (*checkpoint, int64) {
		still := read("past.", s.now)
		return still, still.cpu.Cycle
	})
	if err := r.Close(); err != nil {
		return nil, err
	}
	return s, nil
}
