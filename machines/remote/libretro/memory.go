package libretro

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines"
)

// Spaces implements [machines.Memory]. The first is the work RAM, if the core shows it.
func (m *Machine) Spaces() (spaces []machines.Space) {
	for _, s := range m.about.spaces {
		s.Filled = slices.Clone(s.Filled)
		spaces = append(spaces, s.Space)
	}
	return spaces
}

// within returns the pieces of a space, cut to a stretch of it.
func (m *Machine) within(name string, address uint32, length int) (pieces []piece, err error) {
	if m.game == nil {
		return nil, errEmpty
	}
	var names []string
	for _, s := range m.about.spaces {
		if names = append(names, s.Name); name != "" && name != s.Name {
			continue
		}
		if int64(address)+int64(length) > int64(s.Size) {
			return nil, fmt.Errorf("%d bytes at $%X do not fit in space %s, which ends at $%X", length, address, s.Name, s.Size-1)
		}
		for _, p := range s.pieces {
			if first, end := max(p.address, address), min(p.end(), address+uint32(length)); first < end {
				p.Offset, p.Length, p.address = p.Offset+first-p.address, end-first, first
				pieces = append(pieces, p)
			}
		}
		return pieces, nil
	}
	if names == nil {
		return nil, fmt.Errorf("core %s shows none of its memory: choose another core", m.game.core.Name)
	}
	return nil, fmt.Errorf("there is no space %.40q: choose from %s", name, strings.Join(names, ", "))
}

// ReadMemory implements [machines.Memory].
func (m *Machine) ReadMemory(ctx context.Context, space string, address uint32, buf []byte) (string, error) {
	pieces, err := m.within(space, address, len(buf))
	if err != nil {
		return "", err
	}
	clear(buf)
	var banks []string
	for _, p := range pieces {
		data, err := m.call(ctx, retrowire.Read, retrowire.Encode(p.Span))
		if err != nil {
			return "", err
		}
		if copy(buf[p.address-address:][:p.Length], data); !slices.Contains(banks, p.bank) {
			banks = append(banks, p.bank)
		}
	}
	if banks == nil {
		return "unmapped", nil
	}
	return strings.Join(banks, "+"), nil
}

// WriteMemory stores bytes, and no chip of the console hears of it. ROM is refused.
func (m *Machine) WriteMemory(ctx context.Context, space string, address uint32, data []byte) error {
	pieces, err := m.within(space, address, len(data))
	if err != nil {
		return err
	}
	next := address
	for _, p := range pieces {
		if p.address == next && !p.constant {
			next = p.end()
		}
	}
	if int(next-address) < len(data) {
		return fmt.Errorf("$%X is ROM, or is not in the core's memory map: write only to RAM", next)
	}
	for _, p := range pieces {
		// The request may outlast this call.
		if _, err := m.change(ctx, retrowire.Write, retrowire.Encode(p.Span), slices.Clone(data[p.address-address:][:p.Length])); err != nil {
			return err
		}
		ctx = context.WithoutCancel(ctx) // all of it, or none
	}
	return nil
}
