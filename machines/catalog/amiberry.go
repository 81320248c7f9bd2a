package catalog

import (
	"strconv"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/amiberry"
)

func amiberryModels() []Model {
	return []Model{{
		Name:        "amiberry",
		Description: "Any Amiga, in real time, in your Amiberry: AGA, later CPUs, CDs and WHDLoad",
		CPU:         "68000",
		Origin:      0x40000,
		Dialect:     "vasm",
		Options: []Option{
			{"quickstart", "launch this model; auto is what runs already, or an a500", append([]string{"auto"}, amiberry.Quickstarts()...), "auto"},
			{"config", "launch this configuration from Amiberry's folder", nil, ""},
			{"instance", "the running Amiberry to reach", []string{"auto", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}, "auto"},
			{"launch", "auto launches one if none runs", []string{"auto", "never", "always", "later"}, "auto"},
		},
		Abilities: amiberry.Abilities(),
		Adapter:   true,
		folders: func() []string {
			settings, _ := amiberry.Settings() // building reports a mistake in them
			return settings.Folders()
		},
		build: func(o Options) (machines.Machine, error) {
			settings, err := amiberry.Settings()
			if err != nil {
				return nil, err
			}
			if settings.Config, settings.Launch = o["config"], o["launch"]; o["quickstart"] != "auto" {
				settings.Quickstart = o["quickstart"]
			}
			if n, err := strconv.Atoi(o["instance"]); err == nil {
				settings.Instance = &n
			}
			m, err := amiberry.New(settings)
			if err != nil {
				return nil, err
			}
			return m, nil
		},
	}}
}
