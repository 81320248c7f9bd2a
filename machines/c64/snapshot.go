package c64

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/vblank-emu/vblank/audio/sid"
	"github.com/vblank-emu/vblank/internal/chips/cia"
	"github.com/vblank-emu/vblank/machines"
)

// A moment is a [machines.Snapshot].
type moment struct {
	parts
	model    Model
	firmware *system
	software

	now  *checkpoint
	tail tail // what it takes to draw the last picture, or zero
	time machines.Time
	// slotSize is the expansion port's memory that it does not share with the snapshot before.
	slotSize int
}

func (s *moment) Time() machines.Time { return s.time }

func (s *moment) Size() int {
	size := int(unsafe.Sizeof(checkpoint{}))
	if s.tail.From != nil {
		size *= 2
	}
	return size + len(s.typist.Text) + s.slotSize
}

// Snapshot implements [machines.Snapshotter].
func (m *Machine) Snapshot(picture bool) machines.Snapshot {
	s := &moment{parts: m.board.parts, model: m.model, firmware: m.firmware, software: m.software, now: new(checkpoint), time: m.Now()}
	s.console.Text = s.console.Copy()
	m.board.Save(s.now)
	s.slotSize, m.keptSlot = s.now.slot.sizeBeyond(&m.keptSlot), s.now.slot
	if picture {
		s.tail = m.past.Share()
		s.slotSize += s.tail.From.slot.sizeBeyond(&s.now.slot)
	}
	return s
}

// Restore implements [machines.Snapshotter].
func (m *Machine) Restore(snapshot machines.Snapshot) error {
	s, ok := snapshot.(*moment)
	if !ok {
		return errors.New("the state is not of a C64")
	}
	if s.model != m.model || s.parts != m.board.parts || s.firmware.name != m.firmware.name {
		return m.misfit(fittingOf(s.model, s.parts, s.firmware))
	}
	m.adopt(s)
	return nil
}

// misfit refuses a state of another kind of machine, and says which would take it.
func (m *Machine) misfit(saved fitting) error {
	cause := "a machine with another VIC-II, SID or CIA"
	if saved.model != string(m.model) {
		cause = fmt.Sprintf("a %s, and this machine is a %s", saved.model, m.model)
	} else if saved.firmware != m.firmware.name {
		cause = fmt.Sprintf("a machine with the %s firmware, and this one has %s", saved.firmware, m.firmware.name)
	}
	sidName, ciaName := "6581", "old"
	if sid.Model(saved.sid) == sid.MOS8580 {
		sidName = "8580"
	}
	switch cia.Model(saved.cia) {
	case cia.New:
		ciaName = "new"
	case cia.Old4485:
		ciaName = "4485"
	}
	return fmt.Errorf("the state is of %s: create a machine with model %s and the options firmware=%s, vic=%s, sid=%s, cia=%s",
		cause, saved.model, saved.firmware, saved.vic, sidName, ciaName)
}

func (m *Machine) adopt(s *moment) {
	m.firmware, m.board.roms, m.software = s.firmware, &s.firmware.roms, s.software
	m.board.vic.Forget()
	m.board.Restore(s.now)
	m.past.Resume(m.board, s.tail, s.now)
}

// Fork implements [machines.Snapshotter].
func (m *Machine) Fork() machines.Machine {
	b := m.board
	fork := &Machine{board: newBoard(b.parts, b.roms, b.reference), model: m.model, firmware: m.firmware, software: m.software}
	fork.console.Text, fork.past = m.console.Copy(), m.past.Fork()
	f := fork.board
	f.hardware, f.cpu.State, f.vic.State, f.cartridge = b.hardware, b.cpu.State, b.vic.State, b.cartridge
	f.plugIn(b.frozen())
	return fork
}
