package desk

import (
	"context"
	"slices"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// lookers fill in the panels of one machine.
type lookers struct {
	code     codeLooker
	stack    stackLooker
	memory   memoryLooker
	graphics graphicsLooker
	copper   copperLooker
	events   eventsLooker
	scopes   scopesLooker
	// These are IDs: of the breakpoint that was last run to, and of the last that was reached.
	runTo, reached int
}

// look needs the session's turn. What a machine cannot show is left empty, so errors are dropped.
func (l *lookers) look(ctx context.Context, s *session.Session, w Wish) *Panels {
	p := &Panels{Seen: s.Now()}
	if w.Registers {
		p.Registers = registers(ctx, s)
	}
	if w.Stack {
		p.Stack = l.stack.look(ctx, s)
	}
	if w.Breakpoints {
		// The session clears a temporary one only when it next runs.
		p.Breakpoints = slices.DeleteFunc(s.Breakpoints(), func(b session.Breakpoint) bool { return b.Temporary && b.ID == l.reached })
	}
	if w.Chips {
		p.Chips, _ = s.Chips(ctx)
	}
	if w.Scopes {
		p.Scopes = l.scopes.look(ctx, s)
	}
	if w.Events {
		p.Events = l.events.look(ctx, s)
	}
	if w.Code != nil {
		p.Code = l.code.look(ctx, s, *w.Code)
	}
	if w.Memory != nil {
		p.Memory = l.memory.look(ctx, s, *w.Memory)
	}
	if w.Graphics != nil {
		p.Graphics = l.graphics.look(ctx, s, *w.Graphics)
	}
	if w.Copper != nil {
		p.Copper = l.copper.look(ctx, s, *w.Copper)
	}
	return p
}

// registers are in the machine's own order.
func registers(ctx context.Context, s *session.Session) (list machines.Registers) {
	if cpu, ok := s.Machine().(machines.Processor); ok && s.Info().Can(machines.CanRegisters) {
		list, _ = cpu.Registers(ctx)
	}
	return list
}
