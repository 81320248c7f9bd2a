package session

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// Read returns n bytes as the CPU sees them now.
func (s *Session) Read(ctx context.Context, address uint32, n int) ([]byte, error) {
	data, _, err := s.ReadSpace(ctx, "", address, n)
	return data, err
}

// Write stores bytes as the CPU would, but in no time.
func (s *Session) Write(ctx context.Context, address uint32, data ...byte) error {
	return s.WriteSpace(ctx, "", address, data)
}

// ReadSpace returns n bytes of one of the machine's [machines.Memory.Spaces], and
// the banks that they came from. An empty name means what the CPU sees.
func (s *Session) ReadSpace(ctx context.Context, space string, address uint32, n int) (data []byte, bank string, err error) {
	if space, err = s.checkRange(space, int64(address), n); err != nil {
		return nil, "", err
	}
	data = make([]byte, n)
	if bank, err = s.machine.(machines.Memory).ReadMemory(ctx, space, address, data); err != nil {
		return nil, "", err
	}
	return data, bank, nil
}

// WriteSpace stores bytes in one of the machine's [machines.Memory.Spaces].
func (s *Session) WriteSpace(ctx context.Context, space string, address uint32, data []byte) error {
	space, err := s.checkRange(space, int64(address), len(data))
	if err != nil {
		return err
	}
	return s.give(ctx, action{Op: opWrite, Space: space, Address: address, Data: slices.Clone(data)})
}

// Paging returns the registers that choose the banks, or nil if the machine has none.
func (s *Session) Paging() Registers {
	pager, err := ability[machines.Pager](s, machines.CanPaging)
	if err != nil {
		return nil
	}
	regs := Registers{}
	for _, reg := range pager.Paging() {
		regs[reg.Name] = reg.Value
	}
	return regs
}

// seesSpace reports whether the CPU now has at an address the bank that a space has there.
func (s *Session) seesSpace(ctx context.Context, space string, address uint32) bool {
	if space == "" {
		return true
	}
	_, bank, _ := s.ReadSpace(ctx, space, address, 1)
	return s.locate(ctx, address).bank == bank
}

// space finds a space by its name, in either case.
func (s *Session) space(name string) (machines.Space, error) {
	memory, err := ability[machines.Memory](s, machines.CanMemory)
	if err != nil {
		return machines.Space{}, err
	}
	if s.refresh(); s.spaces == nil { // an adapter's user may have changed the game
		s.spaces = memory.Spaces()
	}
	if len(s.spaces) == 0 { // an adapter with no emulator or no game, which can say so
		if _, err := memory.ReadMemory(context.Background(), name, 0, nil); err != nil {
			return machines.Space{}, err
		}
		s.spaces = memory.Spaces()
	}
	var names []string
	for _, space := range s.spaces {
		if name == "" || strings.EqualFold(name, space.Name) {
			return space, nil
		}
		names = append(names, space.Name)
	}
	return machines.Space{}, fmt.Errorf("%s has no memory space %q: choose from %s", s.info.Model, name, strings.Join(names, ", "))
}

// checkRange refuses n bytes that do not fit a space, and returns its proper name.
func (s *Session) checkRange(name string, address int64, n int) (string, error) {
	space, err := s.space(name)
	switch size := int64(space.Size); {
	case err != nil:
		return "", err
	case n < 0:
		return "", fmt.Errorf("a length cannot be negative, and this is %d", n)
	case address < 0:
		return "", fmt.Errorf("an address cannot be negative, and this is %d", address)
	case address >= size && name == "" && s.isAdapter() && s.info.CPU == "" && len(s.spaces) > 1:
		var others []string
		for _, other := range s.spaces[1:] {
			others = append(others, other.Name)
		}
		return "", fmt.Errorf("$%04X is outside space %s, which ends at $%04X: give an offset into it, or another space (%s)", address, space.Name, size-1, strings.Join(others, ", "))
	case address >= size:
		return "", fmt.Errorf("$%04X is outside space %s, which ends at $%04X", address, space.Name, size-1)
	case int64(n) > size-address:
		return "", fmt.Errorf("%d bytes at $%04X run past the end of space %s: at most %d fit", n, address, space.Name, size-address)
	}
	return space.Name, nil
}

// Registers maps lower-case register names to their values.
type Registers map[string]uint32

// Registers returns the CPU's registers.
func (s *Session) Registers(ctx context.Context) (Registers, error) {
	cpu, err := ability[machines.Processor](s, machines.CanRegisters)
	if err != nil {
		return nil, err
	}
	list, err := cpu.Registers(ctx)
	if err != nil {
		return nil, err
	}
	regs := make(Registers, len(list))
	for _, reg := range list {
		regs[reg.Name] = reg.Value
	}
	return regs, nil
}

// SetRegisters changes the registers that are named, in either case. Setting
// "pc" frees a halted CPU.
func (s *Session) SetRegisters(ctx context.Context, regs Registers) error {
	if err := s.give(ctx, action{Op: opRegisters, Registers: maps.Clone(regs)}); err != nil {
		return err
	}
	for name := range regs {
		if strings.EqualFold(name, "pc") {
			s.exit, s.pending = nil, nil // the program that stopped is not the one that runs next
		}
	}
	return nil
}

// StateHash sums up all that decides what the machine will do next.
func (s *Session) StateHash() (string, error) {
	hasher, err := ability[machines.Hasher](s, machines.CanHash)
	if err != nil {
		return "", err
	}
	return hasher.StateHash(), nil
}
