package vice

import (
	"slices"

	"github.com/vblank-emu/vblank/machines"
)

const lastSpace = 4

type drive struct {
	ram       [0x800]byte
	registers [6]uint16
}

type bank struct {
	id          uint16
	name, space string
}

var banks = []bank{{0, "default", "cpu"}, {0, "cpu", "cpu"}, {1, "ram", "ram"}, {2, "rom", "rom"}, {3, "io", "io"}, {4, "cart", "ram"}}

func (e *emulator) listBanks(*request) ([]byte, status) {
	var items [][]byte
	for _, b := range banks {
		items = append(items, pack(b.id, sized(b.name)))
	}
	return list(items...), ok
}

// A stretch is of a drive's memory, or else of one of the C64's spaces.
type stretch struct {
	drive *drive
	space string
	first uint16
	size  int
}

// stretch ignores the wish for side effects: reads have none, and writes have them all.
func (e *emulator) stretch(r *request) (stretch, status) {
	_, first, last, space, id := r.flag(), r.u16(), r.u16(), r.u8(), r.u16()
	i := slices.IndexFunc(banks, func(b bank) bool { return b.id == id })
	s := stretch{first: first, size: int(last) - int(first) + 1}
	switch {
	case first > last:
		return s, badParameter
	case space > lastSpace:
		return s, badSpace
	case space > 0:
		s.drive = &e.drives[space-1]
	case i < 0:
		return s, badParameter
	default:
		s.space = banks[i].space
	}
	return s, ok
}

func (e *emulator) getMemory(r *request) ([]byte, status) {
	s, result := e.stretch(r)
	if result != ok {
		return nil, result
	}
	data := make([]byte, s.size)
	if s.drive == nil {
		data = e.read(s.space, s.first, s.size)
	} else if int(s.first) < len(s.drive.ram) {
		copy(data, s.drive.ram[s.first:])
	}
	return pack(uint16(s.size), data), ok
}

func (e *emulator) setMemory(r *request) ([]byte, status) {
	s, result := e.stretch(r)
	if result != ok {
		return nil, result
	}
	data := r.take(s.size)
	switch {
	case r.short:
		return nil, tooShort
	case s.drive == nil: // the ROM bank takes none
		_ = e.c64.WriteMemory(background, s.space, uint32(s.first), data)
	case int(s.first) < len(s.drive.ram):
		copy(s.drive.ram[s.first:], data)
	}
	return nil, ok
}

type register struct {
	id, bits byte
	name     string
}

// The first five, and the flags, are in the order of the C64's own.
var registers = []register{
	{3, 16, "PC"}, {0, 8, "A"}, {1, 8, "X"}, {2, 8, "Y"}, {4, 8, "SP"}, {0x37, 8, "00"}, {0x38, 8, "01"},
	{5, 8, "FL"}, {0x35, 16, "LIN"}, {0x36, 16, "CYC"},
}

// plainRegisters leaves out the port, which a drive and the history lack.
var plainRegisters = slices.Concat(registers[:5], registers[7:])

func registersOf(space byte) []register {
	if space == 0 {
		return registers
	}
	return plainRegisters
}

// cpu returns PC, A, X, Y, SP and FL.
func (e *emulator) cpu() (values [6]uint16) {
	const unused, broke = 0x20, 0x10
	regs, _ := e.c64.Registers(background)
	for i := range values {
		values[i] = uint16(regs[i].Value)
	}
	values[5] = values[5]&^broke | unused
	return values
}

func (e *emulator) beam() (line, cycle uint16) {
	at := e.clock() % e.frameCycles
	return uint16(at / e.lineCycles), uint16(at % e.lineCycles)
}

func valueList(of []register, values ...uint16) []byte {
	body := le.AppendUint16(nil, uint16(len(of)))
	for i, reg := range of {
		body = le.AppendUint16(append(body, 3, reg.id), values[i])
	}
	return body
}

func (e *emulator) registerList(space byte) []byte {
	if space > 0 {
		return valueList(plainRegisters, append(e.drives[space-1].registers[:], 0, 0)...)
	}
	v, port := e.cpu(), e.read("cpu", 0, 2)
	line, cycle := e.beam()
	return valueList(registers, v[0], v[1], v[2], v[3], v[4], uint16(port[0]), uint16(port[1]), v[5], line, cycle)
}

func (e *emulator) listRegisters(r *request) ([]byte, status) {
	space := r.u8()
	if space > lastSpace {
		return nil, badSpace
	}
	var items [][]byte
	for _, reg := range registersOf(space) {
		items = append(items, pack(reg.id, reg.bits, sized(reg.name)))
	}
	return list(items...), ok
}

func (e *emulator) getRegisters(r *request) ([]byte, status) {
	space := r.u8()
	if space > lastSpace {
		return nil, badSpace
	}
	return e.registerList(space), ok
}

// Values are cut to size, and those before an unknown register stay set. The port and the
// beam take no notice.
func (e *emulator) setRegisters(r *request) ([]byte, status) {
	space, count := r.u8(), int(r.u16())
	if len(r.body) < 4*count {
		return nil, tooShort
	}
	if space > lastSpace {
		return nil, badSpace
	}
	for range count {
		item := request{body: r.take(int(r.u8()))}
		id, value := item.u8(), item.u16()
		hasID := func(reg register) bool { return reg.id == id }
		if !slices.ContainsFunc(registersOf(space), hasID) {
			return nil, noSuchObject
		}
		i := slices.IndexFunc(plainRegisters[:6], hasID)
		if i > 0 {
			value &= 0xFF
		}
		if i >= 0 && space > 0 {
			e.drives[space-1].registers[i] = value
		} else if i >= 0 {
			name := []string{"pc", "a", "x", "y", "s", "p"}[i]
			_ = e.c64.SetRegisters(background, machines.Registers{{Name: name, Value: uint32(value)}})
		}
	}
	return e.registerList(space), ok
}

// The history has no beam, and $FF for a fourth byte of code.
func (e *emulator) getHistory(r *request) ([]byte, status) {
	space, count := r.u8(), r.u32()
	switch {
	case e.NoHistory:
		return nil, failed
	case space > lastSpace:
		return nil, badSpace
	case count == 0 || count > 0xFFFF:
		return nil, badParameter
	case space > 0:
		count = 0
	}
	newest := e.history.newest(int(count))
	body := pack(uint32(len(newest)))
	for _, x := range newest {
		item := le.AppendUint64(valueList(plainRegisters, append(x.registers[:], 0xFFFF, 0xFFFF)...), uint64(x.clock))
		body = append(body, sized(append(item, 4, x.code[0], x.code[1], x.code[2], 0xFF))...)
	}
	return body, ok
}
