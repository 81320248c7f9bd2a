package ultimate

import (
	"cmp"

	"github.com/vblank-emu/vblank/internal/c64bridge"
)

// SelectedModel returns the back end that C64_MODE selects: "c64u", "u2" or "vice". As in
// c64bridge, the default is the first.
func SelectedModel() (string, error) {
	settings, err := c64bridge.Load()
	return cmp.Or(settings.Mode, string(C64U)), err
}
