package ultimate

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// DMA goes through the banks that the CPU has chosen, and cannot reach the port at $01
// that chooses them. So they are told by their content, and what is behind them is hidden.
const (
	hidden   = "hidden"
	recalled = "hidden-as-last-written"
	standIn  = "builtin-chargen"
	chips    = 0xD000
	pageSize = 0x1000
)

// Spaces implements [machines.Memory].
func (m *Machine) Spaces() []machines.Space {
	return []machines.Space{
		{Name: "cpu", Size: 1 << 16, Description: "what the CPU sees now, but for its port at $00; registers that a read would disturb read as 0"},
		{Name: "ram", Size: 1 << 16, Description: "RAM; what a ROM or I/O covers now is hidden, and reads as last written from here, or 0"},
		{Name: "rom", Size: 1 << 16, Description: "BASIC and the KERNAL while banked in, and our character set in place of the device's; read-only"},
		{Name: "io", Size: 1 << 16, Description: "the chips and colour RAM at $D000 while banked in, with RAM around"},
		{Name: "vic", Size: 1 << 14, Description: "the 16 KiB that the VIC-II sees now, as in ram and rom; read-only"},
	}
}

// view checks a request, and returns the space's proper name.
func (m *Machine) view(name string, address uint32, length int) (string, error) {
	return spaces.Find("an Ultimate", m.Spaces(), name, address, length)
}

// An overlay is something that may be banked in over RAM.
type overlay struct {
	name       string
	first, end uint32
	// It is in if these bytes are at that address.
	at   uint32
	mark []byte
}

var overlays = [...]overlay{
	{"basic", 0xA000, 0xC000, 0xA000, []byte{0x94, 0xE3}},         // the cold start's address
	{"io", chips, 0xE000, 0xD031, bytes.Repeat([]byte{0xFF}, 15)}, // where the VIC-II has no registers
	{"kernal", 0xE000, 0x10000, 0xFFD2, []byte{0x6C, 0x26, 0x03}}, // CHROUT
}

// A stretch is part of a request that lies in one bank.
type stretch struct {
	address uint32
	data    []byte
	// seen is what the CPU has there, and wanted what the space has.
	seen, wanted string
}

func (m *Machine) split(ctx context.Context, space string, address uint32, data []byte) (list []stretch, err error) {
	for len(data) > 0 {
		s, end := stretch{address: address, seen: "ram", wanted: "ram"}, uint32(1<<16)
		for _, o := range overlays {
			if address < o.first {
				end = min(end, o.first)
			} else if address < o.end {
				found := make([]byte, len(o.mark))
				if err := m.client.Read(ctx, o.at, found); err != nil {
					return nil, err
				}
				if end = o.end; bytes.Equal(found, o.mark) {
					s.seen = o.name
				}
				switch {
				case space == "cpu":
					s.wanted = s.seen
				case space == "rom" && o.name == "io":
					s.wanted = standIn
				case space == "rom", space == "io" && o.name == "io":
					s.wanted = o.name
				}
			}
		}
		s.data = data[:min(len(data), int(end-address))]
		list, address, data = append(list, s), end, data[len(s.data):]
	}
	return list, nil
}

func (s stretch) outOfReach() error {
	return unsupported("the %s at $%04X is out of reach, because the CPU has %s there and an Ultimate sees only what the CPU does: use the space cpu, or model c64", s.wanted, s.address, s.seen)
}

// ReadMemory implements [machines.Memory]. A read that is all hidden is refused. One that
// is partly so has "hidden" among its banks.
func (m *Machine) ReadMemory(ctx context.Context, space string, address uint32, buf []byte) (string, error) {
	space, err := m.view(space, address, len(buf))
	if err != nil {
		return "", err
	}
	var list []stretch
	if space == "vic" {
		list, err = m.splitVideo(ctx, address, buf)
	} else {
		list, err = m.split(ctx, space, address, buf)
	}
	var names []string
	for _, s := range list {
		switch {
		case err != nil:
		case s.wanted == standIn:
			copy(s.data, c64.BuiltinROMs().Chargen[s.address%pageSize:])
		case s.wanted == "ram" && s.seen != "ram" && m.written.recall(s.address, s.data):
			s.wanted = recalled
		case s.wanted != s.seen:
			clear(s.data)
			s.wanted = hidden
		case s.seen == "io":
			err = m.readChips(ctx, s.address, s.data)
		default:
			err = m.client.Read(ctx, s.address, s.data)
		}
		if !slices.Contains(names, s.wanted) {
			names = append(names, s.wanted)
		}
	}
	if err == nil && slices.Equal(names, []string{hidden}) {
		err = list[0].outOfReach()
	}
	return strings.Join(names, "+"), err
}

func (m *Machine) splitVideo(ctx context.Context, address uint32, buf []byte) (list []stretch, err error) {
	var port [1]byte
	if _, err := m.ReadMemory(ctx, "io", 0xDD00, port[:]); err != nil {
		return nil, err
	}
	for address |= uint32(^port[0]&3) << 14; len(buf) > 0; {
		part := buf[:min(len(buf), int(pageSize-address%pageSize))]
		more := []stretch{{address: address, data: part, wanted: standIn}}
		if address&0x7000 != 0x1000 {
			if more, err = m.split(ctx, "ram", address, part); err != nil {
				return nil, err
			}
		}
		list, address, buf = append(list, more...), address+uint32(len(part)), buf[len(part):]
	}
	return list, nil
}

// register returns the address that one of I/O mirrors, and whether it may be read.
func register(a uint32) (own uint32, harmless bool) {
	switch {
	case a < 0xD400:
		return chips | a&0x3F, a&0x3E != 0x1E // a read clears the collisions
	case a < 0xDC00:
		return a, true
	case a < 0xDE00: // and stops a CIA's clock at the hours, or takes its interrupt
		return a & 0xFF0F, a&0xF != 0xB && a&0xF != 0xD
	}
	return a, false // a cartridge may change its bank
}

func (m *Machine) readChips(ctx context.Context, address uint32, buf []byte) error {
	var wanted [pageSize + 1]bool
	var page [pageSize]byte
	for i := range buf {
		own, harmless := register(address + uint32(i))
		wanted[own-chips] = harmless
	}
	for first := 0; first < pageSize; first++ {
		end := first + slices.Index(wanted[first:], false)
		if err := m.client.Read(ctx, uint32(chips+first), page[first:end]); err != nil {
			return err
		}
		first = end
	}
	for i := range buf {
		own, _ := register(address + uint32(i))
		buf[i] = page[own-chips]
	}
	return nil
}

// WriteMemory implements [machines.Memory]. What is written to a ROM goes to the RAM beneath.
func (m *Machine) WriteMemory(ctx context.Context, space string, address uint32, data []byte) error {
	space, err := m.view(space, address, len(data))
	switch end := address + uint32(len(data)); {
	case err != nil:
		return err
	case space == "rom" || space == "vic":
		return errors.New("the " + space + " space is read-only: write to ram instead")
	case space == "cpu" && address < 2 && len(data) > 0:
		return unsupported("the port at $00 and $01 is inside the CPU, where an Ultimate cannot write: have a program do it, or use model c64")
	case space != "cpu" && address < chips+pageSize && end > chips:
		list, err := m.split(ctx, space, max(address, chips), data[:1])
		if err != nil {
			return err
		} else if list[0].wanted != list[0].seen {
			return list[0].outOfReach()
		}
	}
	return m.write(ctx, address, data)
}

func (m *Machine) write(ctx context.Context, address uint32, data []byte) error {
	err := m.client.Write(ctx, address, data)
	if err == nil {
		m.written.note(address, data)
	}
	return err
}

// written has the pages under the ROMs that were written to from here since the last reset.
// The graphics tools keep their screens there, and look at them again.
type written map[uint32]*[0x100]byte

func (w written) note(address uint32, data []byte) {
	for i, value := range data {
		if a := address + uint32(i); a>>13 == 0xA000>>13 || a >= 0xE000 {
			if w[a>>8] == nil {
				w[a>>8] = new([0x100]byte)
			}
			w[a>>8][a&0xFF] = value
		}
	}
}

func (w written) recall(address uint32, buf []byte) (found bool) {
	clear(buf)
	for i := range buf {
		if a := address + uint32(i); w[a>>8] != nil {
			buf[i], found = w[a>>8][a&0xFF], true
		}
	}
	return found
}
