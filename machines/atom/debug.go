package atom

import (
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/internal/bitnames"
	"github.com/vblank-emu/vblank/internal/chips/i8255"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/probe6502"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
	"github.com/vblank-emu/vblank/video/mc6847"
)

// SetWatches implements [machines.Debugger].
func (m *Machine) SetWatches(watches []machines.Watch) error {
	watches, err := spaces.OfWatches(watches, func(name string) (string, error) { return m.view(name, 0, 0) })
	if err != nil {
		return err
	}
	b := m.board
	b.probe.Register = registerAt
	if err := b.probe.Set(b.cpu, watches, func(space, bank string) bool { return space == cpuSpace || space == bank }); err != nil {
		return err
	}
	b.mapMemory()
	return nil
}

// Call implements [machines.Debugger].
func (m *Machine) Call(_ context.Context, address uint32) error {
	state, at, pushed, err := probe6502.Call(m.board.cpu.State, address)
	if err != nil {
		return err
	}
	m.console.Muted, m.exited = false, false
	m.change(func(b *board) { b.cpu.State, b.ram[at[0]], b.ram[at[1]] = state, pushed[0], pushed[1] })
	return nil
}

// Code implements [probe6502.View].
func (b *board) Code(a uint16) (opcode byte, bank string) {
	opcode = 0xEA // code in I/O is taken to run straight on
	if page := b.readable[a>>8]; page != nil {
		opcode = page[byte(a)]
	}
	return opcode, b.banks[a>>8].String()
}

// TakeStalled implements [probe6502.View]. Nothing holds an Atom's CPU.
func (b *board) TakeStalled() int64 { return 0 }

// noteWrite shows the probe a write that is about to happen.
func (b *board) noteWrite(a uint16, v byte) {
	k := b.banks[a>>8]
	if k == ioBank {
		b.sync(b.cpu.Cycle)
	}
	previous := b.peek(a, b.cpu.Cycle)
	switch register := registerAt(a); {
	case register == ppiAddress+uint16(i8255.Control):
	case register&^3 == ppiAddress: // lines that face in never look like a change
		previous = b.ppi.Port(i8255.Register(a&3), v)
	case register&^15 == viaAddress:
		previous = b.via.Written(byte(a & 15))
	}
	b.probe.Write(b.cpu, a, k.String(), v, previous)
}

// Chips implements [machines.Chipset]. They are vdg (the 6847), ppi (the 8255), via and,
// with the disc pack, fdc.
func (m *Machine) Chips(context.Context) ([]machines.Chip, error) {
	b := m.board
	b.sync(b.Now()) // an observer may ask in the middle of a run

	var chips []machines.Chip
	add := func(name string, first, size uint32) (fact func(name, value string)) {
		i := len(chips)
		if chips = append(chips, machines.Chip{Name: name}); size > 0 {
			chips[i].Registers = []machines.Watch{{Access: machines.Write, First: first, Last: first + size - 1}}
		}
		return func(name, value string) {
			chips[i].Facts = append(chips[i].Facts, machines.Fact{Name: name, Value: value})
		}
	}
	b.describeVideo(add("vdg", 0, 0))
	b.describePPI(add("ppi", ppiAddress, chipPages))
	b.via.Describe(printer, add("via", viaAddress, chipPages))
	if b.discPack {
		b.describeDiscs(add("fdc", fdcAddress, 0x100))
	}
	return chips, nil
}

func (b *board) describeVideo(fact func(name, value string)) {
	mode, clock := b.videoMode(), videoClock(b.Now())%mc6847.FrameClocks
	fact("mode", mode.String())
	fact("memory", fmt.Sprintf("$%04X-$%04X", screen, screen+mode.Size()-1))
	if mode&mc6847.CSS == 0 {
		fact("colours", "set 0: green, yellow, blue, red")
	} else {
		fact("colours", "set 1: buff, cyan, magenta, orange")
	}
	fact("beam", fmt.Sprintf("line %d, clock %d", clock/mc6847.LineClocks, clock%mc6847.LineClocks))
	fact("flyback", fmt.Sprint(mc6847.FieldSync(clock)))
}

func (b *board) describePPI(fact func(name, value string)) {
	port := func(r i8255.Register) (byte, string) {
		v := b.peekPPI(uint16(r), b.Now())
		return v, fmt.Sprintf("$%02X, outputs $%02X", v, ^b.ppi.Inputs(r))
	}
	v, lines := port(i8255.PortA)
	fact("port_a", fmt.Sprintf("%s; keyboard row %d, video mode $%X", lines, v&0x0F, v>>4))
	v, lines = port(i8255.PortB)
	fact("port_b", lines+"; low: "+bitnames.List(^v, "column 0", "column 1", "column 2", "column 3", "column 4", "column 5", "CTRL", "SHIFT"))
	v, lines = port(i8255.PortC)
	fact("port_c", lines+"; high: "+bitnames.List(v, "tape out", "tone to tape", "speaker", "colour set", "2.4 kHz", "tape in", "REPT (up)", "field sync (off)"))
}
