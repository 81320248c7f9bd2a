package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// Chips describes the named chips as they are now, or with no names all of them.
func (s *Session) Chips(ctx context.Context, names ...string) ([]machines.Chip, error) {
	chipset, err := ability[machines.Chipset](s, machines.CanChips)
	if err != nil {
		return nil, err
	}
	all, err := chipset.Chips(ctx)
	if err != nil || len(names) == 0 {
		return all, err
	}
	var known []string
	for _, chip := range all {
		known = append(known, chip.Name)
	}
	var chosen []machines.Chip
	for _, name := range names {
		i := slices.Index(known, strings.ToLower(name))
		if i < 0 {
			return nil, fmt.Errorf("%s has no chip %.40q: choose from %s", s.info.Model, name, strings.Join(known, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
