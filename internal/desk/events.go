package desk

import (
	"context"

	"github.com/vblank-emu/vblank/machines/session"
)

// Events are those of a frame.
type Events struct{ Frame int64 }

type eventsLooker struct{}

func (l *eventsLooker) look(ctx context.Context, s *session.Session) *Events { return nil }
