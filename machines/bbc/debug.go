package bbc

import (
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/probe6502"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// SetWatches implements [machines.Debugger].
func (m *Machine) SetWatches(watches []machines.Watch) error {
	watches, err := spaces.OfWatches(watches, func(name string) (string, error) {
		s, err := m.space(name, 0, 0)
		if err == nil && s.parasite != m.onParasite {
			err = fmt.Errorf("the space %s is the other processor's: address that one first", s.name)
		}
		if s.end == 0 {
			return cpuSpace, err
		}
		return s.name, err
	})
	if err != nil {
		return err
	}
	b := m.board
	if p := b.parasite; m.onParasite {
		defer p.mapMemory()
		return p.probe.Set(p.cpu, watches, func(_, _ string) bool { return true })
	}
	b.probe.Register = b.registerAt
	if err := b.probe.Set(b.cpu, watches, func(space, bank string) bool { return space == cpuSpace || space == bank }); err != nil {
		return err
	}
	b.mapMemory()
	return nil
}

// Call implements [machines.Debugger].
func (m *Machine) Call(_ context.Context, address uint32) error {
	cpu, _ := m.addressed()
	state, at, pushed, err := probe6502.Call(cpu.State, address)
	if err != nil {
		return err
	}
	m.console.Muted, m.exited = false, false
	m.changeCPU(state, at[:], pushed[:])
	return nil
}

// noteWrite shows the probe a write that is about to happen.
func (b *board) noteWrite(k bank, a uint16, v byte) {
	if k != ioBank {
		b.probe.Write(b.cpu, a, k.String(), v, b.pageOf(k, int(a>>8))[byte(a)])
	} else if b.probe.WatchesWrite(a, k.String()) {
		b.probe.Write(b.cpu, a, k.String(), v, b.replaced(a))
	}
}

// replaced returns what a write replaces in a register: what was written before, as far
// as the chip tells, or else what a read gives.
func (b *board) replaced(a uint16) byte {
	switch device := b.deviceAt(a, b.cpu.Cycle); {
	case device == systemDevice:
		return b.system.via.Written(byte(a))
	case device == userDevice:
		return b.user.via.Written(byte(a))
	case device == pagerDevice && b.model != Master:
		return b.pager.romsel
	}
	return b.peekIO(a, b.cpu.Cycle)
}

// Code implements [probe6502.View]. Code in I/O is taken to run straight on.
func (b *board) Code(a uint16) (opcode byte, bank string) {
	k := b.banks[a>>8]
	if page := b.readable[a>>8]; page != nil {
		return page[byte(a)], k.String()
	}
	if k == ioBank {
		return 0xEA, k.String()
	}
	return b.pageOf(k, int(a>>8))[byte(a)], k.String()
}

// TakeStalled implements [probe6502.View].
func (b *board) TakeStalled() (cycles int64) {
	cycles, b.stalled = b.stalled, 0
	return cycles
}
