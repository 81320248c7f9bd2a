package c64

import (
	"context"
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/internal/bitnames"
	"github.com/vblank-emu/vblank/internal/regnames"
	"github.com/vblank-emu/vblank/machines"
)

// Chips implements [machines.Chipset]. They are vic, sid, cia1, cia2, port (the
// 6510's own) and pla.
func (m *Machine) Chips(context.Context) ([]machines.Chip, error) {
	b := m.board
	b.syncAll() // an observer may ask in the middle of a run

	var chips []machines.Chip
	add := func(name string, registers machines.Watch) (fact func(name, value string)) {
		i := len(chips)
		if chips = append(chips, machines.Chip{Name: name}); registers != (machines.Watch{}) {
			chips[len(chips)-1].Registers = []machines.Watch{registers}
		}
		return func(name, value string) {
			chips[i].Facts = append(chips[i].Facts, machines.Fact{Name: name, Value: value})
		}
	}
	pages := func(first, next uint32) machines.Watch {
		return machines.Watch{Access: machines.Write, First: first << 8, Last: next<<8 - 1, Space: ioSpace}
	}
	b.vic.Describe(uint16(b.videoBank())<<14, add("vic", pages(0xD0, sidPage)))
	b.sid.Describe(b.clockRate, add("sid", pages(sidPage, colorPage)))
	written := b.sid.Written()
	chips[len(chips)-1].Written = written[:]
	b.cia[0].Describe(b.pins(0), add("cia1", pages(cia1Page, cia1Page+1)))
	b.cia[1].Describe(b.pins(1), add("cia2", pages(cia1Page+1, slotPage)))
	b.port.describe(b.ram[1], add("port", machines.Watch{Access: machines.Write, Last: portSize - 1}))
	b.describePLA(add("pla", machines.Watch{}))
	for _, p := range b.peripherals.all() {
		p.describe(b, add)
	}
	return chips, nil
}

func (p *port) describe(lines byte, fact func(name, value string)) {
	fact("lines", fmt.Sprintf("reads $%02X, data $%02X, outputs $%02X", lines, p.data, p.direction))
	fact("high", bitnames.List(lines, "LORAM", "HIRAM", "CHAREN", "tape write", "tape sense", "tape motor (off)"))
}

func (b *board) describePLA(fact func(name, value string)) {
	level := func(low bool) int {
		if low {
			return 0
		}
		return 1
	}
	lines := b.port.value()
	exrom, game := b.slotLines()
	fact("inputs", fmt.Sprintf("LORAM %d, HIRAM %d, CHAREN %d, EXROM %d, GAME %d",
		level(lines&loram == 0), level(lines&hiram == 0), level(lines&charen == 0), level(exrom), level(game)))
	var starts []string
	for block, k := range b.banks {
		if block == 0 || k != b.banks[block-1] {
			starts = append(starts, fmt.Sprintf("$%04X %s", block<<12, k))
		}
	}
	fact("banks", strings.Join(starts, ", "))
}

// Layout implements [machines.Raster].
func (m *Machine) Layout() machines.Layout {
	l := machines.Layout{CyclePixels: 8}
	l.Lines, l.LineCycles, l.Picture.Line, l.Picture.Cycle = m.board.vic.Geometry()
	l.First.Line, l.First.Cycle = m.board.vic.Beam(0)
	return l
}

// RegisterNames implements [machines.RegisterNamer], for the VIC, the SID and the CIAs.
func (m *Machine) RegisterNames() map[uint32]string {
	names := map[uint32]string{}
	regnames.VIC().At(0xD000, "", names)
	regnames.SID().At(0xD400, "", names)
	regnames.CIA().At(0xDC00, "CIA1_", names)
	regnames.CIA().At(0xDD00, "CIA2_", names)
	return names
}
