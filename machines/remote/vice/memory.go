package vice

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/machines/internal/regs6502"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

// The first four spaces are also the names of VICE's banks.
const (
	cpuSpace   = "cpu"
	ramSpace   = "ram"
	romSpace   = "rom"
	ioSpace    = "io"
	driveSpace = "drive" // and the unit
	kernalBank = "kernal"
)

// Spaces implements [machines.Memory].
func (m *Machine) Spaces() []machines.Space {
	list := []machines.Space{
		{Name: cpuSpace, Size: 1 << 16, Description: "what the CPU sees now"},
		{Name: ramSpace, Size: 1 << 16, Description: "RAM, also under the ROMs and I/O"},
		{Name: romSpace, Size: 1 << 16, Description: "BASIC, the character set and the KERNAL, with RAM between; read-only"},
		{Name: ioSpace, Size: 1 << 16, Description: "the chips and colour RAM at $D000, whatever is banked in, with RAM around"},
		c64os.VICSpace,
	}
	for i, kind := range m.driveTypes {
		if kind != 0 {
			unit := strconv.Itoa(firstUnit + i)
			list = append(list, machines.Space{Name: driveSpace + unit, Size: 1 << 16, Description: "what the CPU of drive " + unit + " sees"})
		}
	}
	return list
}

// view checks a request, and returns the space's proper name.
func (m *Machine) view(name string, address uint32, length int) (string, error) {
	return spaces.Find("VICE", m.Spaces(), name, address, length)
}

// locate returns the monitor's numbers for a space.
func (m *Machine) locate(space string) (monitor.Space, uint16) {
	if unit, err := strconv.Atoi(strings.TrimPrefix(space, driveSpace)); err == nil {
		return monitor.Space(unit - firstUnit + 1), 0
	}
	return monitor.Computer, m.banks[space]
}

func (m *Machine) peek(ctx context.Context, space string, address uint16, buf []byte) error {
	memspace, bank := m.locate(space)
	return m.conn.Read(ctx, memspace, bank, address, buf)
}

func (m *Machine) peekCode(ctx context.Context, address uint16, code *[3]byte) error {
	return m.peek(ctx, cpuSpace, address, code[:min(len(code), 1<<16-int(address))])
}

func (m *Machine) poke(ctx context.Context, space string, address uint16, data []byte) error {
	memspace, bank := m.locate(space)
	err := m.conn.Write(ctx, memspace, bank, address, data)
	// Of several stores to colour registers in one cycle, x64sc 3.10 draws only the last.
	const colors, colorsEnd = 0xD020, 0xD02F
	if first, end := max(int(address), colors), min(int(address)+len(data), colorsEnd); err == nil && first < end && m.bankAt(space, colors) == ioSpace {
		err = m.conn.Set(ctx, bank, uint16(first), data[first-int(address):end-int(address)])
	}
	if err == nil && address < 2 { // the port chooses the banks
		_, err = m.look(ctx)
	}
	return err
}

// bankAt names what a space has at an address, unless a cartridge has changed that.
func (m *Machine) bankAt(space string, a uint16) string {
	const loram, hiram, charen = 1, 2, 4
	lines := m.cpu.port | ^m.cpu.direction
	switch space {
	case cpuSpace:
	case romSpace:
		lines = loram | hiram
	case ioSpace:
		lines = loram | charen
	default:
		return space
	}
	switch block := a >> 12; {
	case block >= 0xE && lines&hiram != 0:
		return kernalBank
	case block>>1 == 0xA>>1 && lines&(loram|hiram) == loram|hiram:
		return "basic"
	case block != 0xD || lines&(loram|hiram) == 0:
		return ramSpace
	case lines&charen != 0:
		return ioSpace
	}
	return "chargen"
}

// ReadMemory implements [machines.Memory].
func (m *Machine) ReadMemory(ctx context.Context, space string, address uint32, buf []byte) (bank string, err error) {
	err = m.do(ctx, func() error {
		space, err := m.view(space, address, len(buf))
		if err != nil {
			return err
		}
		if space == c64os.VICSpace.Name {
			bank, err = m.watcher.ReadVIC(ctx, address, buf)
			return err
		}
		if err = m.peek(ctx, space, uint16(address), buf); err == nil {
			bank, err = m.banksOf(ctx, space, uint16(address), buf)
		}
		return err
	})
	return bank, err
}

// banksOf names the banks that some bytes were read from. The monitor does not give a
// cartridge's lines, so its ROM is known by differing from what would be there without it.
func (m *Machine) banksOf(ctx context.Context, space string, a uint16, read []byte) (string, error) {
	var banks spaces.Banks
	for len(read) > 0 {
		part, name := read[:min(len(read), 0x1000-int(a&0xFFF))], m.bankAt(space, a)
		if space == cpuSpace && m.cartridge != "" && a >= 0x8000 && name != ioSpace {
			without, under := make([]byte, len(part)), romSpace
			if name == ramSpace {
				under = ramSpace
			}
			if err := m.peek(ctx, under, a, without); err != nil {
				return "", err
			}
			if !bytes.Equal(part, without) {
				name = "cartridge"
			}
		}
		banks.Add(name)
		read, a = read[len(part):], a+uint16(len(part))
	}
	return banks.String(), nil
}

// WriteMemory implements [machines.Memory]. In the cpu space, what is written to a ROM goes
// to the RAM beneath.
func (m *Machine) WriteMemory(ctx context.Context, space string, address uint32, data []byte) error {
	return m.do(ctx, func() error {
		space, err := m.view(space, address, len(data))
		if err != nil {
			return err
		}
		if space == romSpace || space == c64os.VICSpace.Name {
			return errors.New("the " + space + " space is read-only: write to ram instead")
		}
		return m.poke(ctx, space, uint16(address), data)
	})
}

// registers are the 6510's, with the beam's place, whose cycles VICE counts from 0.
type registers struct {
	pc                             uint16
	a, x, y, s, p, direction, port byte
	line, cycle                    int
}

// registerNames are those that make a machine a C64.
var registerNames = []string{"PC", "A", "X", "Y", "SP", "FL", "00", "01", "LIN", "CYC"}

func (m *Machine) named(values monitor.Registers) registers {
	get := func(name string) uint16 { return values[m.registerIDs[name]] }
	return registers{
		get("PC"), byte(get("A")), byte(get("X")), byte(get("Y")), byte(get("SP")), byte(get("FL")),
		byte(get("00")), byte(get("01")), int(get("LIN")), int(get("CYC")),
	}
}

func (r registers) state() cpu6502.State {
	s := cpu6502.State{A: r.a, X: r.x, Y: r.y, S: r.s}
	s.Jump(r.pc)
	s.SetP(r.p)
	return s
}

func (r registers) list() machines.Registers { return regs6502.Get(new(r.state())) }

// Registers implements [machines.Processor].
func (m *Machine) Registers(ctx context.Context) (regs machines.Registers, err error) {
	err = m.do(ctx, func() error {
		regs = m.cpu.list()
		return nil
	})
	return regs, err
}

// SetRegisters implements [machines.Processor]. Only a reset or a state frees a jammed CPU.
func (m *Machine) SetRegisters(ctx context.Context, regs machines.Registers) error {
	return m.do(ctx, func() error {
		state, err := regs6502.With(m.cpu.state(), regs)
		if err != nil {
			return err
		}
		return m.setState(ctx, state, state.PC != m.cpu.pc)
	})
}

func (m *Machine) setState(ctx context.Context, s cpu6502.State, jumps bool) error {
	if jumps && m.jammed {
		return lacks("VICE frees a jammed CPU only by a reset or a saved state")
	}
	id := m.registerIDs
	values := monitor.Registers{id["A"]: uint16(s.A), id["X"]: uint16(s.X), id["Y"]: uint16(s.Y), id["SP"]: uint16(s.S), id["FL"]: uint16(s.P())}
	if jumps {
		values[id["PC"]] = s.PC
		m.console.Muted, m.exited = false, false // whatever runs now is not the system's prompt
	}
	if err := m.conn.SetRegisters(ctx, monitor.Computer, values); err != nil {
		return err
	}
	_, err := m.look(ctx)
	return err
}

// A bus is the machine as package c64os needs it.
type bus struct{ *Machine }

func (b bus) Peek(ctx context.Context, address uint16, buf []byte) error {
	return b.PeekBank(ctx, cpuSpace, address, buf)
}

func (b bus) PeekBank(ctx context.Context, bank string, address uint16, buf []byte) error {
	return b.do(ctx, func() error { return b.peek(ctx, bank, address, buf) })
}

func (b bus) Poke(ctx context.Context, address uint16, data []byte) error {
	return b.do(ctx, func() error { return b.poke(ctx, cpuSpace, address, data) })
}

func (b bus) PokeRAM(ctx context.Context, address uint16, data []byte) error {
	return b.do(ctx, func() error { return b.poke(ctx, ramSpace, address, data) })
}

func (b bus) Reset(ctx context.Context) error {
	return b.do(ctx, func() error {
		if err := b.removeCartridge(ctx); err != nil {
			return err
		}
		b.console, b.news, b.exited = console{}, news{}, false
		return b.restartBy(ctx, func() error { return b.conn.Reset(ctx, true) })
	})
}

func (b bus) Advance(ctx context.Context, frames int) error {
	return b.do(ctx, func() error { return b.advance(ctx, int64(frames)) })
}
