package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// A Region is a stretch of one of the machine's spaces. An empty Space is what the
// CPU sees.
type Region struct {
	Space   string
	Address uint32
	Length  int
}

func (s *Session) readRegion(ctx context.Context, r Region) ([]byte, error) {
	data, _, err := s.ReadSpace(ctx, r.Space, r.Address, r.Length)
	return data, err
}

// readWhole refuses a region with a part that an adapter cannot see, whose zeros would pass
// for its content.
func (s *Session) readWhole(ctx context.Context, r Region) ([]byte, error) {
	data, bank, err := s.ReadSpace(ctx, r.Space, r.Address, r.Length)
	if slices.Contains(strings.Split(bank, "+"), hiddenBank) {
		return nil, fmt.Errorf("part of $%04X-$%04X is hidden behind another bank from model %s (%w): take a range that the memory map shows, or leave out the space", r.Address, int(r.Address)+r.Length-1, s.info.Model, errors.ErrUnsupported)
	}
	return data, err
}

const hiddenBank = "hidden"

// Spaces lists the views of memory that the machine has, the CPU's first.
func (s *Session) Spaces() ([]machines.Space, error) {
	_, err := s.space("")
	return slices.Clone(s.spaces), err
}

// A Mapping is a range of addresses, and the bank that answers reads there.
type Mapping struct {
	First, Last uint32
	Bank        string
}

// MemoryMap says which bank is where in a space now, to the nearest 256 bytes.
func (s *Session) MemoryMap(ctx context.Context, name string) ([]Mapping, error) {
	const page = 256
	space, err := s.space(name)
	if err != nil {
		return nil, err
	}
	var banks []Mapping
	for first, size := int64(0), int64(space.Size); first < size; first += page {
		_, bank, err := s.ReadSpace(ctx, name, uint32(first), 1)
		if errors.Is(err, errors.ErrUnsupported) {
			bank = hiddenBank
		} else if err != nil {
			return nil, err
		}
		if len(banks) == 0 || banks[len(banks)-1].Bank != bank {
			banks = append(banks, Mapping{First: uint32(first), Bank: bank})
		}
		banks[len(banks)-1].Last = uint32(min(first+page, size) - 1)
	}
	return banks, nil
}

// ErrMismatch is what [Session.Expect] finds in memory that holds other bytes.
var ErrMismatch = errors.New("memory is not as expected")

// Expect returns an error unless memory holds the given bytes. Before a write it
// guards against patching the wrong thing, and after one it verifies it. A mask, if
// there is one, has the bits that matter: in each byte, or in all if it is one byte.
func (s *Session) Expect(ctx context.Context, space string, address uint32, want, mask []byte) error {
	if len(mask) == 0 {
		mask = []byte{0xFF}
	}
	if len(mask) != 1 && len(mask) != len(want) {
		return fmt.Errorf("the mask has %d bytes, for %d to compare: give one, or one for each", len(mask), len(want))
	}
	got, bank, err := s.ReadSpace(ctx, space, address, len(want))
	for i := range got {
		if (got[i]^want[i])&mask[i%len(mask)] != 0 {
			const shown = 16
			return fmt.Errorf("%w: $%04X (%s) holds %.*x, not %.*x", ErrMismatch, address+uint32(i), bank, shown, got[i:], shown, want[i:])
		}
	}
	return err
}

// Fill repeats a pattern of bytes through a region.
func (s *Session) Fill(ctx context.Context, r Region, pattern ...byte) error {
	if len(pattern) == 0 {
		return errors.New("there is nothing to fill with: give at least one byte")
	}
	if _, err := s.checkRange(r.Space, int64(r.Address), r.Length); err != nil {
		return err
	}
	return s.WriteSpace(ctx, r.Space, r.Address, bytes.Repeat(pattern, r.Length/len(pattern)+1)[:r.Length])
}

// Copy copies a region to an address in a space. The two may overlap.
func (s *Session) Copy(ctx context.Context, from Region, space string, to uint32) error {
	data, err := s.readWhole(ctx, from)
	if err != nil {
		return err
	}
	return s.WriteSpace(ctx, space, to, data)
}

// PRG returns a region as a Commodore program file, which loads at the same address.
func (s *Session) PRG(ctx context.Context, r Region) ([]byte, error) {
	data, err := s.readWhole(ctx, r)
	if err != nil {
		return nil, err
	}
	if int64(r.Address)+int64(r.Length) > math.MaxUint16+1 {
		return nil, errors.New("a PRG cannot reach past $FFFF: save the raw bytes instead")
	}
	return append([]byte{byte(r.Address), byte(r.Address >> 8)}, data...), nil
}

// A Change is a run of bytes that all differ. A symbol begins a new one.
type Change struct {
	Address  uint32
	Symbol   string // as in [Place]
	Old, New []byte
}

// CompareMemory holds a region against the bytes at an address in a space. The changes have
// the region's addresses, and its bytes as Old.
func (s *Session) CompareMemory(ctx context.Context, r Region, space string, address uint32) ([]Change, error) {
	first, err := s.readWhole(ctx, r)
	if err != nil {
		return nil, err
	}
	second, err := s.readWhole(ctx, Region{space, address, r.Length})
	if err != nil {
		return nil, err
	}
	return s.changes(r.Address, first, second), nil
}

func (s *Session) changes(base uint32, was, is []byte) (changes []Change) {
	for i := 0; i < len(was); {
		if was[i] == is[i] {
			i++
			continue
		}
		from, address := i, base+uint32(i)
		symbol := s.Place(address).Symbol // which also makes s.labels
		for i++; i < len(was) && was[i] != is[i] && s.labels[base+uint32(i)] == ""; {
			i++
		}
		changes = append(changes, Change{address, symbol, was[from:i:i], is[from:i:i]})
	}
	return changes
}

// A Difference is what changed from one state to another.
type Difference struct {
	// Elapsed is negative if the second state is the earlier.
	Elapsed machines.Time
	// Registers has the old and the new value of those that differ.
	Registers map[string][2]uint32
	Space     string
	Memory    []Change
}

// Diff compares two states of machines that are fitted like this one. A nil state is
// the present. The region is by default all of RAM: an empty Space is as in [Search],
// and a zero Length reaches to the end.
func (s *Session) Diff(ctx context.Context, from, to *State, r Region) (Difference, error) {
	r, err := s.orAllRAM(r)
	if err != nil {
		return Difference{}, err
	}
	var sides [2]struct {
		*Session
		memory    []byte
		registers Registers
	}
	for i, state := range []*State{from, to} {
		side := &sides[i]
		if side.Session, err = s.inState(ctx, state); err != nil {
			return Difference{}, err
		}
		if side.memory, err = side.readRegion(ctx, r); err != nil {
			return Difference{}, err
		}
		if side.registers, err = side.Registers(ctx); err != nil {
			return Difference{}, err
		}
	}
	was, is := sides[0], sides[1]
	d := Difference{
		Elapsed:   machines.Time{Cycles: is.Now().Cycles - was.Now().Cycles, Frames: is.Now().Frames - was.Now().Frames},
		Registers: map[string][2]uint32{},
		Space:     r.Space,
		Memory:    is.changes(r.Address, was.memory, is.memory),
	}
	for name, old := range was.registers {
		if value := is.registers[name]; value != old {
			d.Registers[name] = [2]uint32{old, value}
		}
	}
	return d, nil
}

// inState returns a session to look at a state through: for nil, this one.
func (s *Session) inState(ctx context.Context, state *State) (*Session, error) {
	if state == nil {
		return s, nil
	}
	spare, err := s.twin()
	if err == nil {
		defer spare.Close()
	}
	if err != nil {
		return nil, err
	}
	return spare, spare.Restore(ctx, state)
}

// orAllRAM checks a region and fills in what it leaves out. The space is then the one
// named "ram", in which no ROM or mirror of a chip gets in the way, or else the first.
// That RAM is the first processor's: another that is addressed has a space of its name.
func (s *Session) orAllRAM(r Region) (Region, error) {
	if names, addressed := s.Processors(); r.Space == "" && len(names) > 0 && addressed != names[0] {
		r.Space = addressed
	}
	if _, err := s.space("ram"); err == nil && r.Space == "" {
		r.Space = "ram"
	}
	space, err := s.space(r.Space)
	if err != nil {
		return r, err
	}
	if r.Length == 0 {
		r.Length = max(int(space.Size)-int(r.Address), 0)
	}
	r.Space, err = s.checkRange(space.Name, int64(r.Address), r.Length)
	return r, err
}
