package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type stackPanel struct{}

func (*stackPanel) title() string { return "Stack" }

func (*stackPanel) fits(desk.Status) bool { return true }

func (p *stackPanel) draw(a ui.Area, s *scene) {}
