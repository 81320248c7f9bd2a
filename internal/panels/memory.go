package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

type memoryPanel struct{}

func (*memoryPanel) title() string { return "Memory" }

func (*memoryPanel) fits(desk.Status) bool { return true }

func (p *memoryPanel) draw(a ui.Area, s *scene) {}
