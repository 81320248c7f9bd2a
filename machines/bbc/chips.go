package bbc

import (
	"context"
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/internal/bitnames"
	"github.com/vblank-emu/vblank/internal/chips/via"
	"github.com/vblank-emu/vblank/internal/regnames"
	"github.com/vblank-emu/vblank/machines"
)

// A chipAdder starts a chip whose registers lie between two addresses of SHEILA, and
// returns what takes its facts.
type chipAdder func(name string, first, last byte) (fact func(name, value string))

// Chips implements [machines.Chipset].
func (m *Machine) Chips(context.Context) ([]machines.Chip, error) {
	b := m.board
	b.syncAll() // an observer may ask in the middle of a run

	var chips []machines.Chip
	add := func(name string, first, last byte) func(name, value string) {
		i := len(chips)
		if chips = append(chips, machines.Chip{Name: name}); last != 0 {
			chips[i].Registers = []machines.Watch{{Access: machines.Write, First: sheilaPage<<8 | uint32(first), Last: sheilaPage<<8 | uint32(last), Space: ioBank.String()}}
		}
		return func(name, value string) {
			chips[i].Facts = append(chips[i].Facts, machines.Fact{Name: name, Value: value})
		}
	}
	b.display.Describe(add("crtc", 0x00, 0x07), add("ula", 0x20, 0x23))
	system := add("system_via", 0x40, 0x5F)
	b.system.via.Describe(b.system.inputs(b), system)
	system("latch", bitnames.List(b.system.latch^soundOff^capsLampOff^shiftLampOff,
		"sound selected", "clock read", "clock strobe", "keyboard scans itself", "size C0", "size C1", "CAPS LOCK lit", "SHIFT LOCK lit"))
	b.user.via.Describe(via.Undriven, add("user_via", 0x60, 0x7F))
	b.system.psg.Describe(add("sn76489", 0, 0))
	if b.model == Master {
		b.adc.chip.Describe(add("adc", 0x18, 0x1F))
		b.system.clock.Describe(add("rtc", 0, 0))
	} else {
		b.adc.chip.Describe(add("adc", 0xC0, 0xDF))
	}
	b.describePaging(add("paging", 0x30, 0x37))
	b.discs.describe(b, add)
	b.serial.describe(b, add)
	b.econet.describe(b, add)
	b.tube.describe(b, add)
	return chips, nil
}

func (b *board) describePaging(fact func(name, value string)) {
	if fact("romsel", fmt.Sprintf("&%02X", b.pager.romsel)); b.model == Master {
		fact("acccon", fmt.Sprintf("&%02X: %s", b.pager.acccon, bitnames.List(b.pager.acccon, "D", "E", "X", "Y", "ITU", "IFJ", "TST", "IRR")))
	}
	var starts []string
	for page, k := range b.banks {
		if page == 0 || k != b.banks[page-1] {
			starts = append(starts, fmt.Sprintf("&%04X %s", page<<8, k))
		}
	}
	fact("banks", strings.Join(starts, ", "))
}

// RegisterNames implements [machines.RegisterNamer], for the VIAs.
func (m *Machine) RegisterNames() map[uint32]string {
	names := map[uint32]string{}
	regnames.VIA().At(0xFE40, "SYSVIA_", names)
	regnames.VIA().At(0xFE60, "USERVIA_", names)
	return names
}
