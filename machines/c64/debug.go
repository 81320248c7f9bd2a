package c64

import (
	"context"
	"errors"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/probe6502"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// SetWatches implements [machines.Debugger]. It watches the CPU, not the VIC-II.
func (m *Machine) SetWatches(watches []machines.Watch) error {
	watches, err := spaces.OfWatches(watches, func(name string) (string, error) {
		space, err := m.view(name, 0, 0)
		if space == vicSpace || space == reuSpace {
			err = errors.New("only the CPU can be watched: choose the space cpu, ram, rom or io")
		}
		return space, err
	})
	if err != nil {
		return err
	}
	b := m.board
	b.probe.Register = registerAt
	if err := b.probe.Set(b.cpu, watches, spaceHolds); err != nil {
		return err
	}
	b.banks = [16]bank{}
	b.mapMemory()
	return nil
}

func spaceHolds(space, name string) bool {
	if space == romSpace {
		return name != ramBank.String() && name != ioBank.String() && name != openBank.String()
	}
	return space == cpuSpace || space == name
}

// Call implements [machines.Debugger].
func (m *Machine) Call(_ context.Context, address uint32) error {
	state, at, pushed, err := probe6502.Call(m.board.cpu.State, address)
	if err != nil {
		return err
	}
	m.console.Muted, m.exited = false, false
	m.change(func(b *board) { b.cpu.State, b.ram[at[0]], b.ram[at[1]] = state, pushed[0], pushed[1] })
	return nil
}

// noteWrite shows the probe a write that is about to happen.
func (b *board) noteWrite(a uint16, v byte) {
	k, previous := b.banks[a>>12], b.ram[a]
	if k == ioBank {
		if !b.probe.WatchesWrite(a, k.String()) {
			return
		}
		b.syncTo(b.cpu.Cycle)
		previous = b.replaced(registerAt(a), v)
	} else if b.ramTakesWrites(int(a >> 12)) {
		k = ramBank
	}
	b.probe.Write(b.cpu, a, k.String(), v, previous)
}

// registerAt returns the first address of the register that answers at another.
func registerAt(a uint16) uint16 {
	switch page := a >> 8; {
	case a>>12 != 0xD || page >= slotPage:
	case page < sidPage:
		return 0xD000 | a&0x3F
	case page < colorPage:
		return sidPage<<8 | a&0x1F
	case page >= cia1Page:
		return a & 0xFF0F
	}
	return a
}

// replaced returns what a write of v replaces in a register: what was written before,
// as far as the chip tells, or else what a read gives. Bits that the chip does not
// have are v's, so that they never look like a change.
func (b *board) replaced(register uint16, v byte) byte {
	was, absent := b.peekIO(register), byte(0)
	if register>>8 == sidPage {
		if written := b.sid.Written(); int(byte(register)) < len(written) {
			was = written[byte(register)]
		}
	}
	switch register {
	case 0xD016:
		absent = 0xC0
	case 0xD018:
		absent = 0x01
	case 0xD01A, 0xD403, 0xD40A, 0xD411:
		absent = 0xF0
	case 0xD415:
		absent = 0xF8
	}
	if register >= 0xD020 && register <= 0xD02E || register>>10 == colorPage>>2 {
		absent = 0xF0
	}
	return was&^absent | v&absent
}
