package catalog

import (
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/bizhawk"
)

func bizhawkModels() []Model {
	return []Model{{
		Name:        "bizhawk",
		Description: "BizHawk's consoles, through a Lua script; create it, then start EmuHawk as the device op bridge says",
		Adapter:     true,
		Abilities: []machines.Ability{
			machines.CanPicture, machines.CanCountFrames, machines.CanMemory, machines.CanRegisters, machines.CanLoad, machines.CanPads,
			machines.CanJoystick, machines.CanControls, machines.CanSave, machines.CanLive, machines.CanOperate,
		},
		build: func(Options) (machines.Machine, error) {
			settings, err := bizhawk.Settings()
			if err != nil {
				return nil, err
			}
			m, err := bizhawk.New(settings)
			if err != nil {
				return nil, err
			}
			return m, nil
		},
	}}
}
