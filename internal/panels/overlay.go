package panels

import "github.com/vblank-emu/vblank/internal/ui"

// drawOverlay marks the beam and the frame's events on the area that the picture fills, and
// wishes for them.
func drawOverlay(picture ui.Area, s *scene) {}
