package desk

import (
	"context"

	"github.com/vblank-emu/vblank/machines/session"
)

// A MemoryWish says what a [Memory] is to show.
type MemoryWish struct{ Address uint32 }

// Memory is for its panel.
type Memory struct{ Address uint32 }

// A memoryLooker keeps what it needs between looks at one machine.
type memoryLooker struct{}

func (l *memoryLooker) look(ctx context.Context, s *session.Session, w MemoryWish) *Memory { return nil }
