package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type chipsPanel struct{}

func (*chipsPanel) title() string { return "Chips" }

func (*chipsPanel) fits(desk.Status) bool { return true }

func (p *chipsPanel) draw(a ui.Area, s *scene) {}
