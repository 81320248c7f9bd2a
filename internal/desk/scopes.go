package desk

import (
	"context"

	"github.com/vblank-emu/vblank/machines/session"
)

// A Scope is the latest sound of one voice.
type Scope struct{ Name string }

type scopesLooker struct{}

func (l *scopesLooker) look(ctx context.Context, s *session.Session) []Scope { return nil }
