package catalog

import (
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/libretro"
)

func libretroModels() []Model {
	return []Model{{
		Name:        "libretro",
		Description: "NES, SNES, Game Boy, GBA, PlayStation and other consoles, through an installed libretro core; empty until a game is loaded",
		Adapter:     true,
		Options:     []Option{{Name: "core", Description: "an installed core's name, such as mgba; unless set, the best for each game"}},
		Abilities: []machines.Ability{
			machines.CanPicture, machines.CanCountFrames, machines.CanMemory, machines.CanLoad, machines.CanPads,
			machines.CanJoystick, machines.CanControls, machines.CanAudio, machines.CanOperate,
			machines.CanSnapshot, machines.CanHash,
		},
		build: func(o Options) (machines.Machine, error) {
			options, err := libretro.Settings()
			if err != nil {
				return nil, err
			}
			options.Core = o["core"]
			return libretro.New(options)
		},
	}}
}
