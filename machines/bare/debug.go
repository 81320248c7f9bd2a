package bare

import (
	"context"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/probe6502"
)

const bank = "ram"

// SetWatches implements [machines.Debugger].
func (m *Machine) SetWatches(watches []machines.Watch) error {
	for _, w := range watches {
		if err := m.fits(w.Space, 0, 0); err != nil {
			return err
		}
	}
	if err := m.probe.Set(m.cpu, watches, func(string, string) bool { return true }); err != nil {
		return err
	}
	m.mapMemory()
	return nil
}

// Call implements [machines.Debugger]. With no program running, the routine is run
// as one.
func (m *Machine) Call(_ context.Context, address uint32) error {
	state, at, pushed, err := probe6502.Call(m.cpu.State, address)
	if err != nil {
		return err
	}
	if m.cpu.State = state; m.running {
		m.ram[at[0]], m.ram[at[1]] = pushed[0], pushed[1]
	} else {
		m.cpu.S, m.running = emptyStack, true
	}
	return nil
}
