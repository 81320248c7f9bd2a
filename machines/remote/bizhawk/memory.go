package bizhawk

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/bizhawk/internal/bridge"
)

// A domain is BizHawk's word for a space.
type domain struct {
	Name string `json:"name"`
	Size uint64 `json:"size"`
}

const systemBus = "System Bus"

// mainFirst brings main RAM to the front. The order of names matters: on a NES, WRAM is the
// cartridge's, and a Game Boy Advance has most in EWRAM.
func mainFirst(domains []domain) []domain {
	for _, name := range []string{"RAM", "Main RAM", "MainRAM", "68K RAM", "RDRAM", "EWRAM", "WRAM", "Main Memory", "Work Ram High"} {
		if i := slices.IndexFunc(domains, func(d domain) bool { return d.Name == name }); i >= 0 {
			return slices.Concat(domains[i:i+1], domains[:i], domains[i+1:])
		}
	}
	return domains
}

// Spaces lists the core's memory domains, main RAM first. It is empty while there is no ROM.
func (m *Machine) Spaces() (spaces []machines.Space) {
	for _, d := range m.known().Domains {
		spaces = append(spaces, machines.Space{Name: d.Name, Description: "a memory domain of the core", Size: uint32(min(d.Size, math.MaxUint32))})
	}
	return spaces
}

// find returns the proper name of a domain that has room for n bytes at an address.
func (c core) find(name string, address uint32, n int) (string, error) {
	var names []string
	for _, d := range c.Domains {
		if names = append(names, d.Name); name != "" && !strings.EqualFold(name, d.Name) {
			continue
		}
		if uint64(address)+uint64(n) > d.Size {
			return "", fmt.Errorf("%d bytes at $%04X do not fit %s, which has $%04X: an address is an offset into its domain", n, address, d.Name, d.Size)
		}
		return d.Name, nil
	}
	return "", fmt.Errorf("this %s core has no memory domain %.40q: choose from %s", c.System, name, strings.Join(names, ", "))
}

func (m *Machine) locate(ctx context.Context, space string, address uint32, n int) (string, error) {
	if err := m.reachGame(ctx); err != nil {
		return "", err
	}
	return m.core.find(space, address, n)
}

// ReadMemory implements [machines.Memory].
func (m *Machine) ReadMemory(ctx context.Context, space string, address uint32, buf []byte) (bank string, err error) {
	if bank, err = m.locate(ctx, space, address, len(buf)); err != nil {
		return "", err
	}
	for piece := range slices.Chunk(buf, 256<<10) {
		var data bridge.Hex
		if err := m.peer.Call(ctx, &data, "read", bank, fmt.Sprint(address), fmt.Sprint(len(piece))); err != nil {
			return "", err
		}
		if len(data) != len(piece) {
			return "", bridge.Garbled("read")
		}
		address += uint32(copy(piece, data))
	}
	return bank, nil
}

// WriteMemory stores all the data between two frames. It is an error if the domain keeps
// its old bytes, except on the system bus, where registers need not read back.
func (m *Machine) WriteMemory(ctx context.Context, space string, address uint32, data []byte) error {
	name, err := m.locate(ctx, space, address, len(data))
	if err != nil || len(data) == 0 {
		return err
	}
	if err := m.peer.Put(ctx, data); err != nil {
		return err
	}
	var taken bool
	if err := m.peer.Call(ctx, &taken, "write", name, fmt.Sprint(address)); err != nil {
		return err
	}
	if !taken && name != systemBus {
		return fmt.Errorf("%s ignored the write at $%04X, so it is read-only there: write to RAM, or load a changed ROM", name, address)
	}
	return nil
}
