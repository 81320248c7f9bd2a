package catalog

import (
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

func c64Models() []Model {
	return []Model{
		c64Model(c64.PAL, "Commodore 64, PAL, with the 6581 SID and the old CIA", "6581", "old", "6569", "8565"),
		c64Model(c64.NTSC, "Commodore 64, NTSC, with the 6581 SID and the old CIA", "6581", "old", "6567r8", "6567r56a"),
		c64Model(c64.C64C, "Commodore 64C, PAL, with the 8580 SID and the new CIA", "8580", "new", "8565", "6569"),
	}
}

// c64Model takes a model's own chips, and then the other VIC-II that fits it.
func c64Model(model c64.Model, description, sid, cia, vic, otherVIC string) Model {
	return Model{
		Name:        string(model),
		Description: description,
		CPU:         "6502",
		Origin:      0xC000,
		Encoding:    "petscii",
		Options: []Option{
			{"firmware", "the ROMs; auto is original if you have them, else builtin", []string{"builtin", "original", "open-roms", "auto"}, "builtin"},
			{"vic", "the video chip", []string{vic, otherVIC}, vic},
			{"sid", "the sound chip", []string{"6581", "8580"}, sid},
			{"cia", "the timer chips; the new one interrupts a cycle sooner, and 4485 is an odd batch of the old", []string{"old", "new", "4485"}, cia},
			{"drive", "drive 8; a true 1541 runs fast loaders, and needs its ROM", []string{"virtual", "1541"}, "virtual"},
			{"reu", "KiB of a RAM Expansion Unit", []string{"0", "128", "256", "512", "1024", "2048", "4096", "8192", "16384"}, "0"},
			{"georam", "KiB of a GeoRAM", []string{"0", "512", "1024", "2048", "4096"}, "0"},
			{"printer", "device 4", []string{"none", "mps", "epson"}, "none"},
			exitPortOption("$D7FF"),
		},
		Abilities: []machines.Ability{
			machines.CanPicture, machines.CanPrompt, machines.CanClock, machines.CanMemory, machines.CanRegisters, machines.CanLoad,
			machines.CanBasic, machines.CanKeyboard, machines.CanJoystick,
			machines.CanPaddles, machines.CanMouse, machines.CanControls, machines.CanKeyBuffer, machines.CanKeyMatrix, machines.CanScreenText,
			machines.CanAudio, machines.CanSoundLog, machines.CanVoices, machines.CanBeam, machines.CanChips, machines.CanHash,
			machines.CanDebug, machines.CanSnapshot, machines.CanDrives, machines.CanBoot, machines.CanDriveControl, machines.CanPrinter,
		},
		build: func(o Options) (machines.Machine, error) {
			m, err := c64.New(c64.Options{
				Model:    model,
				VIC:      o["vic"],
				SID:      o["sid"],
				CIA:      o["cia"],
				Firmware: o["firmware"],
				Drive:    o["drive"],
				REU:      o["reu"],
				GeoRAM:   o["georam"],
				Printer:  o["printer"],
				ExitPort: o["exit_port"] == "true",
			})
			if err != nil {
				return nil, err
			}
			return m, nil
		},
		missingROMs: missing(roms.C64Kernal),
	}
}
