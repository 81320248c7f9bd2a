package atom

import (
	"context"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/regs6502"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// The spaces.
const (
	cpuSpace = "cpu"
	ramSpace = "ram"
)

// Spaces implements [machines.Memory].
func (m *Machine) Spaces() []machines.Space {
	return []machines.Space{
		{Name: cpuSpace, Size: 1 << 16, Description: "what the CPU sees"},
		{Name: ramSpace, Size: ramTop, Description: "RAM, with the screen at $8000"},
	}
}

// view checks a request, and returns the space's proper name.
func (m *Machine) view(name string, address uint32, length int) (string, error) {
	return spaces.Find("an Atom", m.Spaces(), name, address, length)
}

// ReadMemory implements [machines.Memory].
func (m *Machine) ReadMemory(_ context.Context, space string, address uint32, buf []byte) (string, error) {
	b := m.board
	space, err := m.view(space, address, len(buf))
	if err != nil {
		return "", err
	}
	if space == ramSpace {
		copy(buf, b.ram[address:])
		return ramBank.String(), nil
	}
	var banks spaces.Banks
	for len(buf) > 0 {
		a := uint16(address)
		k, part := b.banks[a>>8], buf[:min(len(buf), 0x100-int(byte(a)))]
		if page := b.readable[a>>8]; page != nil {
			copy(part, page[byte(a):])
		} else {
			b.sync(b.Now()) // an observer may ask in the middle of a run
			for i := range part {
				part[i] = b.peek(a+uint16(i), b.Now())
			}
		}
		banks.Add(k.String())
		buf, address = buf[len(part):], address+uint32(len(part))
	}
	return banks.String(), nil
}

// WriteMemory implements [machines.Memory]. It refuses addresses where a write would be lost.
func (m *Machine) WriteMemory(_ context.Context, space string, address uint32, data []byte) error {
	space, err := m.view(space, address, len(data))
	if err != nil {
		return err
	}
	for i := range data {
		a := address + uint32(i)
		if k := m.board.banks[a>>8]; k != ramBank && (k != ioBank || space == ramSpace) {
			return m.board.noRAM(a)
		}
	}
	data = slices.Clone(data)
	m.change(func(b *board) {
		for i, v := range data {
			b.store(uint16(address)+uint16(i), v, b.Now())
		}
	})
	return nil
}

// noRAM is the error for an address that does not keep what is written to it.
func (b *board) noRAM(a uint32) error {
	switch k := b.banks[a>>8]; {
	case a >= ramTop:
		return fmt.Errorf("an Atom has no RAM at $%04X: it ends at $%04X", a, ramTop-1)
	case k == ioBank:
		return fmt.Errorf("$%04X belongs to the disc controller: for RAM there, use a machine without the option dos and without discs", a)
	}
	return fmt.Errorf("this Atom has no RAM at $%04X: create one with the option ram=40k", a)
}

// Registers implements [machines.Processor].
func (m *Machine) Registers(context.Context) (machines.Registers, error) {
	return regs6502.Get(&m.board.cpu.State), nil
}

// SetRegisters implements [machines.Processor].
func (m *Machine) SetRegisters(_ context.Context, regs machines.Registers) error {
	state, err := regs6502.With(m.board.cpu.State, regs)
	if err != nil {
		return err
	}
	if state.PC != m.board.cpu.PC {
		m.console.Muted, m.exited = false, false // whatever runs now is not the system's prompt
	}
	m.change(func(b *board) { b.cpu.State = state })
	return nil
}
