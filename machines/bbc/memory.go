package bbc

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/regs6502"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

const cpuSpace = "cpu"

// A space is what the CPU would see with one bank paged in, from its first page up to
// its end.
type space struct {
	name, description string
	bank              bank
	first, end        int
	parasite          bool // it is all that the second processor sees instead
}

func (b *board) spaces() []space {
	list := []space{{name: cpuSpace, description: "what the CPU sees now"}}
	if b.parasite != nil {
		list = append(list, space{name: parasiteName, description: "the second processor's memory", parasite: true},
			space{name: hostName, description: "what the host sees now; the spaces that follow are its banks"})
	}
	add := func(k bank, first, end int, what string) {
		list = append(list, space{k.String(), fmt.Sprintf("%s at &%04X", what, first<<8), k, first, end, false})
	}
	add(ramBank, 0, sidewaysPage, "main RAM")
	if b.model == Master {
		add(shadowBank, screenPage, sidewaysPage, "the shadow screen")
		add(andyBank, sidewaysPage, andyEnd, "the system's private RAM")
		add(hazelBank, osPage, hazelEnd, "the filing systems' RAM")
	}
	for k := range ramBank {
		switch rom := b.firmware.banks[k]; {
		case b.isRAM(k):
			add(k, sidewaysPage, osPage, "sideways RAM")
		case rom == emptyBank():
			add(k, sidewaysPage, osPage, "an empty socket")
		default:
			title, _, _ := strings.Cut(string(rom[9:40]), "\x00")
			add(k, sidewaysPage, osPage, "the ROM "+title)
		}
	}
	add(osBank, osPage, 256, "the operating system, also under I/O,")
	add(ioBank, fredPage, sheilaPage+1, "FRED, JIM and SHEILA")
	return list
}

// Spaces implements [machines.Memory]. Each has the CPU's addresses, and outside its own
// bank shows what the CPU sees now.
func (m *Machine) Spaces() (list []machines.Space) {
	for _, s := range m.board.spaces() {
		list = append(list, machines.Space{Name: s.name, Description: s.description, Size: 1 << 16})
	}
	return list
}

// space checks a request.
func (m *Machine) space(name string, address uint32, length int) (space, error) {
	if uint64(address)+uint64(length) > 1<<16 {
		return space{}, fmt.Errorf("%d bytes at &%04X run past the end of memory at &FFFF", length, address)
	}
	if name == "" || strings.EqualFold(name, cpuSpace) {
		return space{name: cpuSpace, parasite: m.onParasite}, nil
	}
	var names []string
	for _, s := range m.board.spaces() {
		if strings.EqualFold(name, s.name) {
			return s, nil
		}
		names = append(names, s.name)
	}
	return space{}, fmt.Errorf("%s has no memory space %q: choose from %s", m.board.model, name, strings.Join(names, ", "))
}

// locate returns the bank that a space has at an address.
func (b *board) locate(s space, a uint16) bank {
	if page := int(a >> 8); page < s.first || page >= s.end {
		return b.pager.bankAt(page, inVDUDriver(b.cpu.PC))
	}
	return s.bank
}

func (b *board) peekBank(k bank, a uint16) byte {
	if k == ioBank {
		return b.peekIO(a, b.Now())
	}
	return b.pageOf(k, int(a>>8))[byte(a)]
}

// The board is the host's [processor].

func (b *board) registers() *cpu6502.State { return &b.cpu.State }
func (b *board) peek(a uint16) byte        { return b.peekBank(b.banks[a>>8], a) }
func (b *board) poke(a uint16, v byte)     { b.store(b.banks[a>>8], a, v, b.Now()) }

// ReadMemory implements [machines.Memory].
func (m *Machine) ReadMemory(_ context.Context, name string, address uint32, buf []byte) (string, error) {
	b := m.board
	s, err := m.space(name, address, len(buf))
	if err != nil {
		return "", err
	}
	if s.parasite {
		return b.parasite.readMemory(uint16(address), buf), nil
	}
	var banks spaces.Banks
	for a := uint16(address); len(buf) > 0; {
		k, part := b.locate(s, a), buf[:min(len(buf), 0x100-int(byte(a)))]
		if page := b.pageOf(k, int(a>>8)); page != nil {
			copy(part, page[byte(a):])
		} else {
			for i := range part {
				part[i] = b.peekIO(a+uint16(i), b.Now())
			}
		}
		banks.Add(k.String())
		buf, a = buf[len(part):], a+uint16(len(part))
	}
	return banks.String(), nil
}

func (p *parasite) readMemory(address uint16, buf []byte) string {
	var banks spaces.Banks
	for i := range buf {
		a := address + uint16(i)
		buf[i] = p.peek(a)
		banks.Add(parasiteBank(a))
	}
	return banks.String()
}

// WriteMemory implements [machines.Memory]. It refuses to write to a ROM.
func (m *Machine) WriteMemory(_ context.Context, name string, address uint32, data []byte) error {
	s, err := m.space(name, address, len(data))
	if err != nil {
		return err
	}
	if data = slices.Clone(data); s.parasite {
		m.change(func(b *board) { pokeBytes(b.parasite, int(address), data) })
		return nil
	}
	for i := range data {
		a := uint16(address) + uint16(i)
		if k := m.board.locate(s, a); k != ioBank && !m.board.isRAM(k) {
			return fmt.Errorf("&%04X is in %s, which is not RAM: write below &8000, or choose the space of a bank of sideways RAM", a, k)
		}
	}
	m.change(func(b *board) {
		for i, v := range data {
			a := uint16(address) + uint16(i)
			b.store(b.locate(s, a), a, v, b.Now())
		}
	})
	return nil
}

// Paging implements [machines.Pager].
func (m *Machine) Paging() machines.Registers {
	regs := machines.Registers{{Name: "romsel", Value: uint32(m.board.pager.romsel)}}
	if m.board.model == Master {
		regs = append(regs, machines.Register{Name: "acccon", Value: uint32(m.board.pager.acccon)})
	}
	return regs
}

// Registers implements [machines.Processor].
func (m *Machine) Registers(context.Context) (machines.Registers, error) {
	cpu, _ := m.addressed()
	return regs6502.Get(&cpu.State), nil
}

// SetRegisters implements [machines.Processor].
func (m *Machine) SetRegisters(_ context.Context, regs machines.Registers) error {
	cpu, _ := m.addressed()
	state, err := regs6502.With(cpu.State, regs)
	if err != nil {
		return err
	}
	if state.PC != cpu.PC {
		m.console.Muted, m.exited = false, false // whatever runs now is not the system's prompt
	}
	m.changeCPU(state, nil, nil)
	return nil
}
