// Package spaces checks requests against a machine's memory spaces, and names the banks
// that a read passes through.
package spaces

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// Find checks a request, and returns the space's proper name. No name means the first.
// The machine is named as in "an Atom".
func Find(machine string, list []machines.Space, name string, address uint32, length int) (string, error) {
	for _, s := range list {
		if name == "" || strings.EqualFold(name, s.Name) {
			return s.Name, Fit(s, address, length)
		}
	}
	var names []string
	for _, s := range list {
		names = append(names, s.Name)
	}
	return "", fmt.Errorf("%s has no memory space %.40q: choose from %s", machine, name, strings.Join(names, ", "))
}

// Fit refuses bytes that run past the end of a space.
func Fit(s machines.Space, address uint32, length int) error {
	if uint64(address)+uint64(length) <= uint64(s.Size) {
		return nil
	}
	digits := 4
	if s.Size > 1<<16 {
		digits = 6
	}
	return fmt.Errorf("%d bytes at $%0*X run past the end of the %s space at $%0*X", length, digits, address, s.Name, digits, s.Size-1)
}

// Reach refuses addresses past a CPU's last. The sigil is how its users mark hexadecimal.
func Reach(sigil rune, last uint32, addresses ...uint32) error {
	for _, a := range addresses {
		if a > last {
			return fmt.Errorf("%c%X is past the end of memory at %[1]c%[3]X", sigil, a, last)
		}
	}
	return nil
}

// OfWatches returns a copy of the watches, each with the proper name of its space.
func OfWatches(watches []machines.Watch, proper func(name string) (string, error)) (_ []machines.Watch, err error) {
	watches = slices.Clone(watches)
	for i := range watches {
		if watches[i].Space, err = proper(watches[i].Space); err != nil {
			return nil, err
		}
	}
	return watches, nil
}

// Banks are those that a read has passed through, in order.
type Banks []string

// Add notes a bank, unless it is there already.
func (b *Banks) Add(name string) {
	if !slices.Contains(*b, name) {
		*b = append(*b, name)
	}
}

// String is what [machines.Memory.ReadMemory] returns.
func (b Banks) String() string { return strings.Join(b, "+") }
