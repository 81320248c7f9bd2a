package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type eventsPanel struct{}

func (*eventsPanel) title() string { return "Events" }

func (*eventsPanel) fits(desk.Status) bool { return true }

func (p *eventsPanel) draw(a ui.Area, s *scene) {}
