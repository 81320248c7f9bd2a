package desk

import (
	"context"

	"github.com/vblank-emu/vblank/machines/session"
)

// A CodeWish says what a [Code] is to show.
type CodeWish struct{ Address uint32 }

// Code is for its panel.
type Code struct{ Address uint32 }

// A codeLooker keeps what it needs between looks at one machine.
type codeLooker struct{}

func (l *codeLooker) look(ctx context.Context, s *session.Session, w CodeWish) *Code { return nil }
