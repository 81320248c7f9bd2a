package bare

import (
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
)

// Spaces implements [machines.Memory]. The only space is "ram".
func (m *Machine) Spaces() []machines.Space {
	return []machines.Space{{Name: "ram", Description: "all 64 KiB", Size: uint32(len(m.ram))}}
}

// ReadMemory implements [machines.Memory].
func (m *Machine) ReadMemory(_ context.Context, space string, address uint32, buf []byte) (bank string, err error) {
	if err := m.fits(space, address, len(buf)); err != nil {
		return "", err
	}
	copy(buf, m.ram[address:])
	return "ram", nil
}

// WriteMemory implements [machines.Memory]. The ports answer only to the CPU.
func (m *Machine) WriteMemory(_ context.Context, space string, address uint32, data []byte) error {
	if err := m.fits(space, address, len(data)); err != nil {
		return err
	}
	copy(m.ram[address:], data)
	return nil
}

func (m *Machine) fits(space string, address uint32, n int) error {
	if space != "" && space != "ram" {
		return fmt.Errorf("there is no memory space %q: the only one is ram", space)
	}
	if int64(address)+int64(n) > int64(len(m.ram)) {
		return fmt.Errorf("%d bytes at $%04X run past the end of memory at $FFFF", n, address)
	}
	return nil
}

// Registers implements [machines.Processor].
func (m *Machine) Registers(context.Context) (machines.Registers, error) {
	c := m.cpu
	return machines.Registers{
		{Name: "pc", Value: uint32(c.PC)},
		{Name: "a", Value: uint32(c.A)},
		{Name: "x", Value: uint32(c.X)},
		{Name: "y", Value: uint32(c.Y)},
		{Name: "s", Value: uint32(c.S)},
		{Name: "p", Value: uint32(c.P())},
	}, nil
}

// SetRegisters implements [machines.Processor]. Setting "pc" starts a program there.
func (m *Machine) SetRegisters(_ context.Context, regs machines.Registers) error {
	next, running := m.cpu.State, m.running
	for _, r := range regs {
		most := uint32(0xFF)
		switch r.Name {
		case "pc":
			next.Jump(uint16(r.Value))
			most, running = 0xFFFF, true
		case "a":
			next.A = byte(r.Value)
		case "x":
			next.X = byte(r.Value)
		case "y":
			next.Y = byte(r.Value)
		case "s":
			next.S = byte(r.Value)
		case "p":
			next.SetP(byte(r.Value))
		default:
			return fmt.Errorf("there is no register %q: choose from pc, a, x, y, s, p", r.Name)
		}
		if r.Value > most {
			return fmt.Errorf("register %s cannot hold %d: the most is %d", r.Name, r.Value, most)
		}
	}
	m.cpu.State, m.running = next, running
	return nil
}
