package amiberry

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
)

const (
	cpuSpace = "cpu"
	ramSpace = "ram"
	ioBank   = "io_not_read"
)

// hardware is as much of the set-up as memory and time depend on. Sizes are in bytes.
type hardware struct {
	ntsc, wide       bool
	chip, fast, slow uint32
}

func parseHardware(ntsc, cpu, memory ipc.Reply) (h hardware, err error) {
	h.ntsc, h.wide = ntsc.At(0) == "1", !cpu.Flag("24bit")
	size := func(key string, most int64) uint32 {
		kilobytes, bad := memory.Number(key, 10)
		err = cmp.Or(err, bad)
		return uint32(max(0, min(kilobytes, most))) << 10
	}
	h.chip, h.fast, h.slow = size("chip", 8192), size("fast", 8192), size("bogo", 1792)
	return h, err
}

func (h hardware) size() uint32 {
	if h.wide {
		return 1 << 31
	}
	return 1 << 24
}

type bank struct {
	name string
	machines.Extent
}

// rams has fast RAM where every system puts the first board.
func (h hardware) rams() []bank {
	return slices.DeleteFunc([]bank{
		{"chip", machines.Extent{Size: h.chip}},
		{"fast", machines.Extent{Address: 0x200000, Size: h.fast}},
		{"slow", machines.Extent{Address: 0xC00000, Size: h.slow}},
	}, func(b bank) bool { return b.Size == 0 })
}

func (h hardware) ram(at uint32) string {
	switch {
	case at < h.chip:
		return "chip"
	case at-0x200000 < h.fast:
		return "fast"
	case at-0xC00000 < h.slow:
		return "slow"
	}
	return ""
}

// bank names what is at an address. The CIAs and the custom chips, with their mirrors, fill
// whatever slow RAM leaves of $A00000 to $DFFFFF.
func (h hardware) bank(at uint32) string {
	switch ram := h.ram(at); {
	case ram != "":
		return ram
	case 0xA00000 <= at && at < 0xE00000:
		return ioBank
	case at>>19 == 0xE00000>>19, at>>19 == 0xF80000>>19:
		return "rom"
	}
	return "other"
}

// Spaces implements [machines.Memory].
func (m *Machine) Spaces() []machines.Space {
	if m.commands == nil && m.instance < 0 {
		return []machines.Space{{Name: cpuSpace, Size: m.hardware.size(), Description: "what the CPU sees"}}
	}
	ram := machines.Space{Name: ramSpace, Description: "chip, slow and Zorro II RAM at their own addresses, with zeros between"}
	for _, b := range m.hardware.rams() {
		ram.Size, ram.Filled = b.End(), append(ram.Filled, b.Extent)
	}
	return []machines.Space{
		{Name: cpuSpace, Size: m.hardware.size(), Description: "what the CPU sees; the chips' registers are not read, as that would disturb them"},
		ram,
		{Name: "chip", Size: m.hardware.chip, Description: "chip RAM"},
	}
}

// space checks a request, and reports whether it is for the CPU's view.
func (m *Machine) space(ctx context.Context, name string, address uint32, length int) (isCPU bool, err error) {
	if err := m.Connect(ctx); err != nil {
		return false, err
	}
	name, err = spaces.Find("Amiberry", m.Spaces(), name, address, length)
	return name == cpuSpace, err
}

// A piece is what one request can carry: 1, 2 or 4 bytes.
type piece struct {
	at   uint32
	data []byte
}

// transfer cuts data into aligned pieces, none of which can span two banks, and sends the
// request for each that has one. Between batches an older build gets to emulate.
func (m *Machine) transfer(ctx context.Context, at uint32, data []byte, request func(piece) ipc.Request, take func(piece, ipc.Reply) error) error {
	const batch = 4096
	for len(data) > 0 {
		var pieces []piece
		var requests []ipc.Request
		for len(data) > 0 && len(requests) < batch {
			width := 4
			for width > len(data) || at%uint32(width) != 0 {
				width /= 2
			}
			p := piece{at, data[:width]}
			if r := request(p); r != nil {
				pieces, requests = append(pieces, p), append(requests, r)
			}
			at, data = at+uint32(width), data[width:]
		}
		replies, err := m.askAll(ctx, requests...)
		for i, reply := range replies {
			err = cmp.Or(err, take(pieces[i], reply))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func number(bigEndian []byte) (n uint32) {
	for _, b := range bigEndian {
		n = n<<8 | uint32(b)
	}
	return n
}

func readRequest(at uint32, width int) ipc.Request {
	return ipc.Command("READ_MEM", "0x"+hex(at), width)
}

func writeRequest(at uint32, width int, value uint32) ipc.Request {
	return ipc.Command("WRITE_MEM", "0x"+hex(at), width, "0x"+hex(value))
}

// ReadMemory implements [machines.Memory]. Amiberry gives four bytes to a request, so what
// a running machine changes meanwhile is seen in part.
func (m *Machine) ReadMemory(ctx context.Context, space string, address uint32, buf []byte) (string, error) {
	isCPU, err := m.space(ctx, space, address, len(buf))
	if err != nil {
		return "", err
	}
	clear(buf)
	var banks spaces.Banks
	err = m.transfer(ctx, address, buf, func(p piece) ipc.Request {
		bank := m.hardware.ram(p.at)
		if isCPU {
			bank = m.hardware.bank(p.at)
		}
		if bank != "" {
			banks.Add(bank)
		}
		if bank == "" || bank == ioBank {
			return nil
		}
		return readRequest(p.at, len(p.data))
	}, func(p piece, reply ipc.Reply) error {
		value, err := reply.Number("", 10)
		for i := range p.data {
			p.data[i] = byte(value >> (8 * (len(p.data) - 1 - i)))
		}
		return err
	})
	return banks.String(), err
}

// WriteMemory implements [machines.Memory]. It refuses ROM.
func (m *Machine) WriteMemory(ctx context.Context, space string, address uint32, data []byte) error {
	isCPU, err := m.space(ctx, space, address, len(data))
	if err != nil {
		return err
	}
	for i := range uint32(len(data)) {
		if at := address + i; m.hardware.bank(at) == "rom" || !isCPU && m.hardware.ram(at) == "" {
			return fmt.Errorf("there is no RAM at $%06X: chip RAM ends at $%06X", at, m.hardware.chip-1)
		}
	}
	return m.transfer(ctx, address, data,
		func(p piece) ipc.Request { return writeRequest(p.at, len(p.data), number(p.data)) },
		func(piece, ipc.Reply) error { return nil })
}

const supervisor = 0x2000

// Registers implements [machines.Processor]. Amiberry brings sr up to date only when it stops
// in its debugger, and in some instructions.
func (m *Machine) Registers(ctx context.Context) (machines.Registers, error) {
	reply, err := m.ask(ctx, "GET_CPU_REGS")
	if err != nil {
		return nil, err
	}
	return parseRegisters(reply)
}

func parseRegisters(reply ipc.Reply) (regs machines.Registers, err error) {
	// Of the two stack pointers, the one in use is up to date only in A7.
	for _, key := range strings.Fields("PC SR D0 D1 D2 D3 D4 D5 D6 D7 A0 A1 A2 A3 A4 A5 A6 A7 USP ISP") {
		name := strings.Replace(strings.ToLower(key), "isp", "ssp", 1)
		if inSupervisor := regs.Get("sr")&supervisor != 0; key == "USP" && !inSupervisor || key == "ISP" && inSupervisor {
			key = "A7"
		}
		value, err := reply.Number(key, 16)
		if err != nil {
			return nil, err
		}
		regs = append(regs, machines.Register{Name: name, Value: uint32(value)})
	}
	return regs, nil
}

// SetRegisters implements [machines.Processor], and always fails.
func (m *Machine) SetRegisters(context.Context, machines.Registers) error {
	return unsupported("Amiberry has no command that sets a register")
}

// Chips implements [machines.Chipset], in Amiberry's own words.
func (m *Machine) Chips(ctx context.Context) ([]machines.Chip, error) {
	names := []string{"custom", "dma", "copper", "blitter", "audio", "drives"}
	var requests []ipc.Request
	for _, name := range names {
		requests = append(requests, ipc.Command(settingNamed(name).get))
	}
	replies, err := m.askAll(ctx, requests...)
	if err != nil {
		return nil, err
	}
	chips := make([]machines.Chip, len(names))
	for i, reply := range replies {
		chips[i].Name = strings.Replace(names[i], "drives", "disk", 1)
		for _, field := range reply {
			if key, _, ok := strings.Cut(field, "="); ok {
				key = strings.ToLower(key)
				chips[i].Facts = append(chips[i].Facts, machines.Fact{Name: key, Value: fmt.Sprint(ipc.Reply{field}.Object()[key])})
			}
		}
	}
	return chips, nil
}
