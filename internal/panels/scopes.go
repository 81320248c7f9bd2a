package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type scopesPanel struct{}

func (*scopesPanel) title() string { return "Sound" }

func (*scopesPanel) fits(desk.Status) bool { return true }

func (p *scopesPanel) draw(a ui.Area, s *scene) {}
