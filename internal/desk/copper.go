package desk

import (
	"context"

	"github.com/vblank-emu/vblank/machines/session"
)

// A CopperWish says what a [Copper] is to show.
type CopperWish struct{ Address uint32 }

// Copper is for its panel.
type Copper struct{ Address uint32 }

// A copperLooker keeps what it needs between looks at one machine.
type copperLooker struct{}

func (l *copperLooker) look(ctx context.Context, s *session.Session, w CopperWish) *Copper { return nil }
