package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type breakpointsPanel struct{}

func (*breakpointsPanel) title() string { return "Breakpoints" }

func (*breakpointsPanel) fits(desk.Status) bool { return true }

func (p *breakpointsPanel) draw(a ui.Area, s *scene) {}
