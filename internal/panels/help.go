package panels

import "github.com/vblank-emu/vblank/internal/ui"

func (s *Screen) drawHelp(a ui.Area) {
	if s.Input.Has(ui.Escape) {
		s.Help = false
	}
}
