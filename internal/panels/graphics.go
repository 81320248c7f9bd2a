package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type graphicsPanel struct{}

func (*graphicsPanel) title() string { return "Graphics" }

func (*graphicsPanel) fits(desk.Status) bool { return true }

func (p *graphicsPanel) draw(a ui.Area, s *scene) {}
