package c64os

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// VICSpace is the space that [Watcher.ReadVIC] reads.
var VICSpace = machines.Space{Name: "vic", Size: 1 << 14, Description: "the 16 KiB that the VIC-II sees now; read-only"}

// ReadVIC is [machines.Memory.ReadMemory] for [VICSpace].
func (w *Watcher) ReadVIC(ctx context.Context, address uint32, buf []byte) (bank string, err error) {
	if uint64(address)+uint64(len(buf)) > uint64(VICSpace.Size) {
		return "", fmt.Errorf("%d bytes at $%04X run past the end of the vic space at $%04X", len(buf), address, VICSpace.Size-1)
	}
	d, err := w.s.display(ctx)
	if err != nil {
		return "", err
	}
	return w.s.readVIC(ctx, d, int(address), buf)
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
		if s.deep == nil && at>>12 == characters>>12 {
			return "", fmt.Errorf("the VIC-II has %s at $%04X, which the chips hide from a machine that reads only what its CPU sees; the models c64 and vice show it: %w",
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
