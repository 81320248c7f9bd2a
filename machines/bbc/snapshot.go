package bbc

import (
	"bytes"
	"crypto/subtle"
	"errors"
	"fmt"
	"unsafe"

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
}

func (s *moment) Time() machines.Time {
	return machines.Time{Cycles: s.now.moment(&s.fitting), Frames: s.now.frames()}
}

func (s *moment) Size() int {
	size := int(unsafe.Sizeof(checkpoint{})) + len(s.now.sideways)
	if s.hasTube {
		size += int(unsafe.Sizeof(parasiteState{}))
	}
	if s.tail.From != nil {
		size *= 2
	}
	return size + len(s.typist.Text)
}

// Snapshot implements [machines.Snapshotter].
func (m *Machine) Snapshot(picture bool) machines.Snapshot {
	s := &moment{fitting: m.board.fitting, firmware: m.board.firmware, software: m.software.copy(), now: new(checkpoint)}
	if m.board.Save(s.now); picture {
		s.tail = m.past.Share()
	}
	return s
}

// Restore implements [machines.Snapshotter].
func (m *Machine) Restore(snapshot machines.Snapshot) error {
	s, ok := snapshot.(*moment)
	if !ok {
		return errors.New("the state is not of a BBC Micro or Master")
	}
	if s.fitting != m.board.fitting {
		return misfit(s.fitting)
	}
	m.software = s.software.copy()
	m.board.display.Forget()
	m.board.Restore(s.now)
	m.past.Resume(timeline{m.board}, s.tail, s.now)
	return nil
}

func misfit(saved fitting) error {
	return fmt.Errorf("the state is of a machine that is fitted otherwise: create one with %v", saved)
}

// Fork implements [machines.Snapshotter].
func (m *Machine) Fork() machines.Machine { return m.fork() }

func (m *Machine) fork() *Machine {
	b := m.board
	f := newBoard(b.fitting, b.firmware, b.reference)
	f.Restore(&checkpoint{b.hardware, b.sideways, b.cpu.State, b.display.State, b.parasite.save(nil)})
	return &Machine{board: f, software: m.software.copy(), past: m.past.Fork(), onParasite: m.onParasite}
}

func (f *fitting) fields(c *state.Codec) {
	c.String((*string)(&f.model), &f.filingSystem)
	state.Int(c, &f.ramBanks)
	c.Bool(&f.hasTube, &f.hasNuLA)
	state.Int(c, &f.station)
}

func (s *software) fields(c *state.Codec) {
	s.typistFields(c)
	c.Bool(&s.console.Muted, &s.console.MidLine, &s.overwriting, &s.exitPort, &s.exited)
	s.transit.fields(c)
	state.Int(c, &s.console.Spaces)
	c.Check(s.console.Spaces < 1<<24, "a count of spaces")
}

// Chunks implements [machines.Snapshot]. The log of what was printed is left out.
func (s *moment) Chunks() []machines.Chunk {
	fitting, software, now, digest := s.fitting, s.software, *s.now, s.firmware.digest()
	list := []machines.Chunk{
		chunks.Of("bbc", fitting.fields),
		{Name: "roms", Version: 1, Data: digest[:]},
		chunks.Of("software", software.fields),
		chunks.Of("media", now.mediaFields),
	}
	add := func(prefix string, k *checkpoint) {
		for _, p := range k.parts() {
			list = append(list, chunks.Of(prefix+p.name, p.fields))
		}
	}
	add("", &now)
	spare := func() timeline { return timeline{newBoard(s.fitting, s.firmware, false)} }
	sameMedia := func(k *checkpoint) bool { return bytes.Equal(k.appendDigests(nil), now.appendDigests(nil)) }
	for _, still := range s.tail.Stills(spare, s.Time().Cycles, checkpointInterval, sameMedia) {
		still.subtractRAM(s.now)
		add("past.", still)
	}
	return list
}

// subtractRAM leaves the difference from another checkpoint, which is mostly zeros.
// Doing it again undoes it.
func (k *checkpoint) subtractRAM(other *checkpoint) {
	subtle.XORBytes(k.ram[:], k.ram[:], other.ram[:])
	subtle.XORBytes(k.shadow[:], k.shadow[:], other.shadow[:])
	subtle.XORBytes(k.sideways, k.sideways, other.sideways)
	if p := k.parasite; p != nil {
		subtle.XORBytes(p.ram[:], p.ram[:], other.parasite.ram[:])
	}
}

// Decode implements [machines.Snapshotter].
func (m *Machine) Decode(list []machines.Chunk) (machines.Snapshot, error) {
	r, s := &chunks.Reader{Left: list}, &moment{firmware: m.board.firmware}
	if r.Fields("bbc", s.fitting.fields); r.Err == nil && s.fitting != m.board.fitting {
		return nil, misfit(s.fitting)
	}
	digest := s.firmware.digest()
	r.ROMs(digest[:])
	r.Fields("software", s.software.fields)
	var media hardware
	r.Fields("media", media.mediaFields)
	read := func(prefix string) *checkpoint {
		k := &checkpoint{hardware: media, sideways: make([]byte, len(m.board.sideways))}
		if s.hasTube {
			k.parasite = new(parasiteState)
		}
		for _, p := range k.parts() {
			r.Fields(prefix+p.name, p.fields)
		}
		r.CheckTime(func() bool {
			now := k.moment(&s.fitting)
			return now >= 0 && now <= never/4 && k.isAt(k.cpu.Cycle-1) && k.inStep(&s.fitting)
		})
		return k
	}
	s.now = read("")
	s.tail.ReadStills(r, "past.memory", s.Time().Cycles, checkpointInterval, func() (*checkpoint, int64) {
		still := read("past.")
		still.subtractRAM(s.now)
		return still, still.moment(&s.fitting)
	})
	if err := r.Close(); err != nil {
		return nil, err
	}
	return s, nil
}

// isAt checks the chips that would take long to catch up from another time.
func (k *checkpoint) isAt(cycle int64) bool {
	return k.display.Cycle() == cycle && k.system.psg.Cycle() == cycle && k.serial.cycle == cycle &&
		k.system.via.Cycle() == viaCycle(cycle) && k.user.via.Cycle() == viaCycle(cycle)
}
