package amiga

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/regs68k"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

const cpuSpace, ramSpace, copperSpace = "cpu", "ram", "copper"

// Spaces implements [machines.Memory].
func (m *Machine) Spaces() []machines.Space {
	stretches := m.board.ramStretches()
	return []machines.Space{
		{Name: cpuSpace, Size: 1 << 24, Description: "what the CPU sees now"},
		{Name: ramSpace, Size: stretches[len(stretches)-1].End(), Filled: stretches, Description: "all RAM at its own addresses, with zeros between"},
		{Name: chipBank.String(), Size: uint32(len(m.board.chip.Bytes)), Description: "chip RAM, also under the ROM's overlay"},
		{Name: copperSpace, Size: uint32(len(m.board.chip.Bytes)), Description: "chip RAM, which is disassembled as copper lists"},
	}
}

// ramStretches lists where each bank of RAM is. Every system puts the fast RAM first in
// the expansion space.
func (b *board) ramStretches() (list []machines.Extent) {
	for _, k := range [...]bank{chipBank, fastBank, slowBank} {
		if first, size := ramStarts[k], len(b.rams[k].Bytes); size != 0 {
			list = append(list, machines.Extent{Address: first, Size: uint32(size)})
		}
	}
	return list
}

var ramStarts = [...]uint32{chipBank: 0, slowBank: slowPage << 16, fastBank: chipEnd << 16}

// eachRAM finds the banks that lie under some bytes of a space of RAM alone.
func (b *board) eachRAM(address uint32, data []byte, visit func(k bank, offset int, part []byte)) {
	for k, ram := range b.rams {
		first := int(ramStarts[k]) - int(address)
		if from, to := max(first, 0), min(first+len(ram.Bytes), len(data)); from < to {
			visit(bank(k), from-first, data[from:to])
		}
	}
}

// space checks a request, and returns the space's proper name.
func (m *Machine) space(name string, address uint32, length int) (string, error) {
	return spaces.Find("an Amiga", m.Spaces(), name, address, length)
}

// ReadMemory implements [machines.Memory]. A custom register that the CPU cannot read
// gives what was last written to it.
func (m *Machine) ReadMemory(_ context.Context, space string, address uint32, buf []byte) (string, error) {
	b := m.board
	space, err := m.space(space, address, len(buf))
	if err != nil {
		return "", err
	}
	var banks spaces.Banks
	if space != cpuSpace {
		clear(buf)
		b.eachRAM(address, buf, func(k bank, offset int, part []byte) {
			copy(part, b.rams[k].Bytes[offset:])
			banks.Add(k.String())
		})
		return cmp.Or(banks.String(), openBank.String()), nil
	}
	for len(buf) > 0 {
		k, part := b.banks[address>>16], buf[:min(len(buf), pageSize-int(uint16(address)))]
		b.peekBytes(address, part)
		banks.Add(k.String())
		buf, address = buf[len(part):], address+uint32(len(part))
	}
	return banks.String(), nil
}

// peekBytes fills buf from one page.
func (b *board) peekBytes(address uint32, buf []byte) {
	page := byte(address >> 16)
	switch k := b.banks[page]; {
	case b.readable[page] != nil:
		copy(buf, b.readable[page][uint16(address):])
	case k == openBank:
		clear(buf)
	default:
		for i := range buf {
			switch a := address + uint32(i); {
			case i >= 0x4000 && k != configBank: // all repeat by then
				buf[i] = buf[i-0x4000]
			case k == customBank && a&0x1FF >= firstWritable:
				buf[i] = half(b.replaced(a&^1), a)
			default:
				buf[i] = half(b.peekWord(a&^1), a)
			}
		}
	}
}

// WriteMemory implements [machines.Memory]. It refuses ROM and empty addresses. Custom
// registers are written a word at a time where the bytes allow.
func (m *Machine) WriteMemory(_ context.Context, space string, address uint32, data []byte) error {
	space, err := m.space(space, address, len(data))
	if err != nil {
		return err
	}
	for a := address; space == cpuSpace && a < address+uint32(len(data)); a = a | 0xFFFF + 1 {
		if k := m.board.banks[a>>16]; k == romBank || k == openBank {
			return fmt.Errorf("$%06X is not RAM, but %s: chip_state shows the memory map", a, k)
		}
	}
	outside := len(data)
	m.board.eachRAM(address, data, func(_ bank, _ int, part []byte) { outside -= len(part) })
	if space != cpuSpace && outside != 0 {
		return fmt.Errorf("%d of the bytes at $%06X are not in RAM: chip_state shows the memory map", outside, address)
	}
	data = slices.Clone(data)
	m.change(func(b *board) {
		if space == cpuSpace {
			b.pokeBytes(address, data)
		} else {
			b.eachRAM(address, data, func(k bank, offset int, part []byte) {
				b.rams[k].TouchRange(offset, copy(b.rams[k].Bytes[offset:], part))
			})
		}
		b.refetch(address, len(data))
	})
	return nil
}

// pokeBytes stores as the CPU would, in no time, on a board that is in sync.
func (b *board) pokeBytes(address uint32, data []byte) {
	for i := 0; i < len(data); i++ {
		if a := address + uint32(i); b.banks[byte(a>>16)] == customBank && a&1 == 0 && i+1 < len(data) {
			b.writeIO(customBank, a, binary.BigEndian.Uint16(data[i:]))
			i++
		} else {
			b.store(a, data[i])
		}
	}
}

// refetch makes a change to the next instruction take effect, though the CPU has prefetched it.
func (b *board) refetch(address uint32, length int) {
	const prefetched = 4
	if c, pc := b.cpu, b.cpu.PC(); address < pc+prefetched && pc < address+uint32(length) {
		c.Refetch()
	}
}

// Registers implements [machines.Processor].
func (m *Machine) Registers(context.Context) (machines.Registers, error) {
	return regs68k.Get(&m.board.cpu.State), nil
}

// SetRegisters implements [machines.Processor].
func (m *Machine) SetRegisters(_ context.Context, regs machines.Registers) error {
	state, err := regs68k.With(m.board.cpu.State, regs)
	if err != nil {
		return err
	}
	m.exited = m.exited && state.PC() == m.board.cpu.PC()
	m.change(func(b *board) { b.cpu.State = state })
	return nil
}
