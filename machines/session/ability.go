package session

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// ability returns the machine as the interface that stands for a.
func ability[T any](s *Session, a machines.Ability) (T, error) {
	t, ok := s.machine.(T)
	if !ok || !s.info.Can(a) {
		return t, unsupported{s.info.Model, a}
	}
	return t, nil
}

type unsupported struct {
	model   string
	ability machines.Ability
}

func (u unsupported) Error() string {
	own, _ := catalog.Lookup(u.model)
	able := slices.DeleteFunc(slices.Concat(catalog.Models(), catalog.Adapters()), func(m catalog.Model) bool {
		return m.Name == u.model || !slices.Contains(m.Abilities, u.ability)
	})
	text := fmt.Sprintf("model %s lacks the ability %q", u.model, u.ability)
	if own.Adapter && slices.Contains(own.Abilities, u.ability) {
		text += " with the program, version or hardware that it has now"
	}
	if len(able) == 0 {
		return text
	}
	kin := slices.IndexFunc(able, func(m catalog.Model) bool { return m.CPU == own.CPU })
	return fmt.Sprintf("%s: choose a model that has it, such as %s", text, able[max(kin, 0)].Name)
}

func (unsupported) Unwrap() error { return errors.ErrUnsupported }
