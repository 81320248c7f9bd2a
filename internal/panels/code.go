package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type codePanel struct{}

func (*codePanel) title() string { return "Code" }

func (*codePanel) fits(desk.Status) bool { return true }

func (p *codePanel) draw(a ui.Area, s *scene) {}
