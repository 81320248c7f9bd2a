package amiga

import (
	"context"
	"encoding/binary"
	"strings"

	"github.com/vblank-emu/vblank/internal/chipram"
	"github.com/vblank-emu/vblank/internal/chips/agnus"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/probe68k"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// SetWatches implements [machines.Debugger]. A watch on chip RAM sees DMA too, and one on
// a custom register the copper's moves.
func (m *Machine) SetWatches(watches []machines.Watch) error {
	watches, err := spaces.OfWatches(watches, func(name string) (string, error) { return m.space(name, 0, 0) })
	if err != nil {
		return err
	}
	b, seesDMA := m.board, false
	for _, w := range watches {
		seesDMA = seesDMA || (w.Access == machines.Read || w.Access == machines.Write) && (w.First < uint32(len(b.chip.Bytes)) || w.First < customBase+0x200 && w.Last >= customBase)
	}
	if err := b.probe.Set(b.cpu, watches, func(space, bank string) bool {
		return space == cpuSpace || space == ramSpace || bank == chipBank.String()
	}); err != nil {
		return err
	}
	b.agnus.Settle()
	if b.chip.Watcher = nil; seesDMA {
		b.chip.Watcher = b.noteDMA
	}
	b.chip.WatchedReads, b.chip.WatchedWrites = b.watchedSpan(watches, machines.Read), b.watchedSpan(watches, machines.Write)
	b.agnus.Forget()
	b.mapMemory()
	return nil
}

// watchedSpan holds all the chip RAM that is watched for one kind of access.
func (b *board) watchedSpan(watches []machines.Watch, access machines.Access) chipram.Span {
	size := uint32(len(b.chip.Bytes))
	first, end := size, uint32(0)
	for _, w := range watches {
		if w.Access == access && w.First < size {
			first, end = min(first, w.First&^1), max(end, min(w.Last, size-1)|1+1)
		}
	}
	return chipram.Span{First: first, Size: end - min(first, end)}
}

func (b *board) noteDMA(a chipram.Access) {
	access, watched := machines.Read, b.probe.WatchesReads(uint8(a.Address>>16))
	if a.Write {
		access, watched = machines.Write, b.probe.WatchesWrites(uint8(a.Address>>16))
	}
	if watched {
		b.probe.DMA(b.cpu, access, machines.Hit{
			Address: a.Address, Bank: chipBank.String(), Cycle: 2 * b.slot(),
			Value: uint32(a.Value), Previous: uint32(a.Previous), Source: a.Source.String(),
		})
	}
}

// noteMove shows the probe a write to a register by DMA. The copper has the even slots,
// and the sprites odd ones.
func (b *board) noteMove(register, v uint16) {
	if !b.probe.WatchesWrites(customBase >> 16) {
		return
	}
	source := chipram.Copper
	if b.beamSlot()&1 != 0 {
		source = chipram.Sprite
	}
	b.probe.DMA(b.cpu, machines.Write, machines.Hit{
		Address: customBase + uint32(register), Bank: customBank.String(), Cycle: 2 * b.slot(),
		Value: uint32(v), Previous: uint32(b.written[register>>1&0xFF]), Source: source.String(),
	})
}

// Call implements [machines.Debugger].
func (m *Machine) Call(_ context.Context, address uint32) error {
	if err := m.full.checkLoaded(address); err != nil {
		return err
	}
	state, at, pushed, err := probe68k.Call(m.board.cpu.State, address)
	if err != nil {
		return err
	}
	m.exited = false
	m.change(func(b *board) {
		b.pokeBytes(at, pushed[:])
		b.cpu.State = state
	})
	return nil
}

// CoprocessorCode implements [machines.Coprocessor].
func (m *Machine) CoprocessorCode(space string) (start uint32, decode func(code []byte) (size int, text string)) {
	if !strings.EqualFold(space, copperSpace) {
		return 0, nil
	}
	lists, _ := m.board.agnus.CopperLists()
	return lists[0] & uint32(len(m.board.chip.Bytes)-1), func(code []byte) (int, string) {
		if len(code) < 4 {
			return len(code), "(cut short)"
		}
		return 4, agnus.Disassemble(binary.BigEndian.Uint16(code), binary.BigEndian.Uint16(code[2:]), registerName)
	}
}

// Code implements [probe68k.View].
func (b *board) Code(a uint32) (opcode uint16, bank string) {
	return b.peekWord(a &^ 1), b.banks[byte(a>>16)].String()
}

// TakeStalled implements [probe68k.View].
func (b *board) TakeStalled() (cycles int64) {
	cycles, b.stalled = b.stalled, 0
	return cycles
}
