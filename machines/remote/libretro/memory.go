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
		data, err := m.read(ctx, p)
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
		if err := m.write(ctx, p, data[p.address-address:][:p.Length]); err != nil {
			return err
		}
		ctx = context.WithoutCancel(ctx) // all of it, or none
	}
	return nil
}

func (m *Machine) read(ctx context.Context, p piece) ([]byte, error) {
	if !p.swapped {
		return m.call(ctx, retrowire.Read, retrowire.Encode(p.Span))
	}
	words, err := m.call(ctx, retrowire.Read, retrowire.Encode(p.words()))
	return swap(words)[min(len(words), int(p.Offset%2)):], err
}

func (m *Machine) write(ctx context.Context, p piece, data []byte) error {
	span, bytes := p.Span, slices.Clone(data) // the request may outlast this call
	if p.swapped {
		span, bytes = p.words(), make([]byte, p.words().Length)
		old, err := m.call(ctx, retrowire.Read, retrowire.Encode(span))
		if err != nil {
			return err
		}
		copy(bytes, swap(old))
		copy(bytes[p.Offset%2:], data)
		swap(bytes)
	}
	_, err := m.change(ctx, retrowire.Write, retrowire.Encode(span), bytes)
	return err
}

// words widens a piece to whole words.
func (p piece) words() retrowire.Span {
	return retrowire.Span{Region: p.Region, Offset: p.Offset &^ 1, Length: (p.Offset%2 + p.Length + 1) &^ 1}
}

func swap(words []byte) []byte {
	for i := 1; i < len(words); i += 2 {
		words[i-1], words[i] = words[i], words[i-1]
	}
	return words
}
