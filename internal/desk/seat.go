package desk

import (
	"context"

	"github.com/vblank-emu/vblank/machines/session"
)

// A seat is a person's place at one machine.
type seat struct {
	runner *session.Runner
	lookers
}

// change gives a command the machine's turn. On a server's machine it takes the controls first.
func (s *seat) change(ctx context.Context, f func(*session.Session) error) error {
	return s.runner.Do(ctx, f)
}
