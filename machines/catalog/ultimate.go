package catalog

import (
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/ultimate"
)

func ultimateModels() []Model {
	return []Model{
		ultimateModel(ultimate.C64U, "a real C64 Ultimate or Ultimate 64, at C64U_HOST", machines.CanPicture, machines.CanAudio, machines.CanJoystick),
		ultimateModel(ultimate.U2, "a real C64 with an Ultimate II cartridge, at U2_HOST"),
	}
}

func ultimateModel(model ultimate.Model, description string, more ...machines.Ability) Model {
	return Model{
		Name:        string(model),
		Description: description,
		CPU:         "6502",
		Origin:      0xC000,
		Encoding:    "petscii",
		Adapter:     true,
		Abilities: append([]machines.Ability{
			machines.CanPrompt, machines.CanMemory, machines.CanLoad, machines.CanBasic, machines.CanKeyboard, machines.CanControls,
			machines.CanKeyBuffer, machines.CanScreenText, machines.CanDrives, machines.CanBoot, machines.CanDriveControl,
			machines.CanLive, machines.CanOperate,
		}, more...),
		build: func(Options) (machines.Machine, error) {
			o, err := ultimate.Settings(model)
			if err != nil {
				return nil, err
			}
			m, err := ultimate.New(o)
			if err != nil {
				return nil, err
			}
			return m, nil
		},
	}
}
