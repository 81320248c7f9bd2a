package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type registersPanel struct{}

func (*registersPanel) title() string { return "Registers" }

func (*registersPanel) fits(desk.Status) bool { return true }

func (p *registersPanel) draw(a ui.Area, s *scene) {}
