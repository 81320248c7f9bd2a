package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type copperPanel struct{}

func (*copperPanel) title() string { return "Copper" }

func (*copperPanel) fits(desk.Status) bool { return true }

func (p *copperPanel) draw(a ui.Area, s *scene) {}
