package desk

import (
	"context"

	"github.com/vblank-emu/vblank/machines/session"
)

// A GraphicsWish says what a [Graphics] is to show.
type GraphicsWish struct{ Address uint32 }

// Graphics is for its panel.
type Graphics struct{ Address uint32 }

// A graphicsLooker keeps what it needs between looks at one machine.
type graphicsLooker struct{}

func (l *graphicsLooker) look(ctx context.Context, s *session.Session, w GraphicsWish) *Graphics { return nil }
