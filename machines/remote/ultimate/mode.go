package ultimate

import (
	"cmp"

	"github.com/vblank-emu/vblank/machines/remote/internal/c64bridge"
)

// SelectedModel returns the back end that C64_MODE selects: "c64u", "u2" or "vice". As in
// c64bridge, the default is the first.
func SelectedModel() (string, error) {
	settings, err := c64bridge.Load()
	return cmp.Or(settings.Mode, string(C64U)), err
}

// ConfiguredModels returns those of the three back ends that the user's settings name: first
// the one that C64_MODE selects, if it is set.
func ConfiguredModels() ([]string, error) {
	settings, err := c64bridge.Load()
	return settings.Configured, err
}
