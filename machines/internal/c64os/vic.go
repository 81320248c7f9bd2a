package c64os

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/spaces"
)

// VICSpace is the space that [Watcher.ReadVIC] reads.
var VICSpace = machines.Space{Name: "vic", Size: 1 << 14, Description: "the 16 KiB that the VIC-II sees now; read-only"}

// ReadVIC is [machines.Memory.ReadMemory] for [VICSpace].
func (w *Watcher) ReadVIC(ctx context.Context, address uint32, buf []byte) (bank string, err error) {
	if err := spaces.Fit(VICSpace, address, len(buf)); err != nil {
		return "", err
	}
	d, err := w.s.display(ctx)
	if err != nil {
		return "", err
	}
	return w.s.readVIC(ctx, d, int(address), buf)
}

// hidden reports whether the chips or a ROM are in the way of a read. The port that banks them
// cannot be read from outside the CPU, so a ROM is known by what every firmware has in it.
func (s *System) hidden(ctx context.Context, address int) (bool, error) {
	var at uint16
	var mark string
	switch block := address >> 12; {
	case s.deep != nil, block < 0xA, block == 0xC:
		return false, nil
	case block == 0xD:
		return true, nil
	case block < 0xC:
		at, mark = BasicTop, "\x94\xE3" // the cold start's address
	default:
		at, mark = 0xFFD2, "\x6C\x26\x03" // CHROUT
	}
	found := make([]byte, len(mark))
	err := s.bus.Peek(ctx, at, found)
	return string(found) == mark, err
}

func (s *System) readVIC(ctx context.Context, d display, address int, buf []byte) (string, error) {
	const characters = 0xD000
	var names []string
	for len(buf) > 0 {
		part := buf[:min(len(buf), 0x1000-address&0xFFF)]
		name, bank, at := "ram", "ram", d.bank+address
		if d.seesROM(address) {
			name, bank, at = "chargen", "rom", characters+address&0xFFF
		}
		if hidden, err := s.hidden(ctx, at); err != nil {
			return "", err
		} else if hidden {
			return "", fmt.Errorf("the VIC-II has %s at $%04X, which is hidden from a machine that reads only what its CPU sees; the models c64 and vice show it: %w",
				name, address, errors.ErrUnsupported)
		}
		if err := s.peek(ctx, bank, at, part); err != nil {
			return "", err
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		buf, address = buf[len(part):], address+len(part)
	}
	return strings.Join(names, "+"), nil
}
