package c64

import (
	"context"
	"errors"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64/internal/reu"
	"github.com/vblank-emu/vblank/machines/internal/regs6502"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// The spaces.
const (
	cpuSpace = "cpu"
	ramSpace = "ram"
	romSpace = "rom"
	ioSpace  = "io"
	vicSpace = "vic"
	reuSpace = "reu"
)

// Spaces implements [machines.Memory].
func (m *Machine) Spaces() []machines.Space {
	list := []machines.Space{
		{Name: cpuSpace, Size: 1 << 16, Description: "what the CPU sees now"},
		{Name: ramSpace, Size: 1 << 16, Description: "RAM, also under the ROMs and I/O"},
		{Name: romSpace, Size: 1 << 16, Description: "BASIC, the character set and the KERNAL, with RAM between; read-only"},
		{Name: ioSpace, Size: 1 << 16, Description: "the chips and colour RAM at $D000, whatever is banked in, with RAM around"},
		{Name: vicSpace, Size: 1 << 14, Description: "the 16 KiB that the VIC-II sees now; read-only"},
	}
	if size := m.board.slot.reuBytes.Size(); size > 0 {
		list = append(list, machines.Space{Name: reuSpace, Size: uint32(size), Description: "the RAM Expansion Unit"})
	}
	return list
}

// view checks a request, and returns the space's proper name.
func (m *Machine) view(name string, address uint32, length int) (string, error) {
	return spaces.Find("a C64", m.Spaces(), name, address, length)
}

// locate returns the bank that a space has at an address, and the address in it.
func (b *board) locate(space string, a uint16) (bank, uint16) {
	switch {
	case space == cpuSpace:
		return b.banks[a>>12], a
	case space == romSpace:
		return decode(loram|hiram, false, false)[a>>12], a
	case space == ioSpace && a>>12 == 0xD:
		return ioBank, a
	case space == vicSpace:
		a |= uint16(b.videoBank()) << 14
		return b.videoSees(int(a >> 12)), a
	}
	return ramBank, a
}

// ReadMemory implements [machines.Memory].
func (m *Machine) ReadMemory(_ context.Context, space string, address uint32, buf []byte) (string, error) {
	b := m.board
	space, err := m.view(space, address, len(buf))
	if err != nil {
		return "", err
	}
	if space == reuSpace {
		for i := range buf {
			buf[i] = reu.Get(&b.slotRoom.reu, int(address)+i)
		}
		return reuSpace, nil
	}
	var banks spaces.Banks
	for len(buf) > 0 {
		k, a := b.locate(space, uint16(address))
		part := buf[:min(len(buf), 0x1000-int(a&0xFFF))]
		if memory := b.blockOf(k, int(a>>12)); memory != nil {
			copy(part, memory[a&0xFFF:])
		} else {
			b.syncAll() // an observer may ask in the middle of a run
			for i := range part {
				part[i] = b.peekIO(a + uint16(i))
			}
		}
		if a < portSize && space != cpuSpace {
			copy(part, b.underPort[a:])
		}
		banks.Add(k.String())
		buf, address = buf[len(part):], address+uint32(len(part))
	}
	return banks.String(), nil
}

// WriteMemory implements [machines.Memory]. In the cpu space, what is written to a
// ROM goes to the RAM beneath.
func (m *Machine) WriteMemory(_ context.Context, space string, address uint32, data []byte) error {
	space, err := m.view(space, address, len(data))
	if err != nil {
		return err
	}
	if space == romSpace || space == vicSpace {
		return errors.New("the " + space + " space is read-only: write to ram instead")
	}
	data = slices.Clone(data)
	m.change(func(b *board) {
		for i, v := range data {
			switch k, a := b.locate(space, uint16(address)+uint16(i)); {
			case space == reuSpace:
				reu.Set(&b.slotRoom.reu, int(address)+i, v)
			case space == cpuSpace:
				b.store(a, v, b.Now())
			case k == ioBank:
				b.writeIO(a, v, b.Now())
			default:
				b.fillRAM(a, data[i:i+1])
			}
		}
	})
	return nil
}

// fillRAM stores bytes past the PLA, on a board that is in sync.
func (b *board) fillRAM(a uint16, data []byte) {
	b.swapPortBytes()
	copy(b.ram[a:], data)
	b.swapPortBytes()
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
