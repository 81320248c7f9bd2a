package c64

import (
	"context"

	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

// The VIC-II registers that say what is displayed.
const (
	vicControl  = 0x11
	vicPointers = 0x18
)

// lowerCase reports whether the screen shows the ROM's second character set. A set in
// RAM is taken to follow the first.
func (m *Machine) lowerCase() bool {
	v := m.board.vic
	glyphs := v.Peek(vicPointers) & 0x0E
	return glyphs&0x02 != 0 && v.Memory.ROM[glyphs>>2]
}

// ScreenText implements [machines.TextScreen]. A bitmap or a blanked screen has no text.
func (m *Machine) ScreenText(context.Context) (string, error) {
	v := m.board.vic
	control := v.Peek(vicControl)
	if !c64os.ShowsText(control) {
		return "", nil
	}
	base := int(v.Peek(vicPointers)&0xF0) << 6
	return c64os.ScreenText(v.Memory.Blocks[base>>12][base&0xFFF:], control, m.lowerCase()), nil
}
