package catalog

import (
	"context"
	"maps"
	"sync"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/vice"
)

func viceModels() []Model {
	return []Model{{
		Name:        "vice",
		Description: "Commodore 64 in VICE 3.6 or later, found listening or else launched",
		CPU:         "6502",
		Origin:      0xC000,
		Encoding:    "petscii",
		Adapter:     true,
		Options: []Option{
			{"launch", "auto launches x64sc if no binary monitor is listening", []string{"auto", "never", "always"}, "auto"},
			{"video", "the video standard; auto leaves VICE's own", []string{"auto", "pal", "ntsc"}, "auto"},
			{"sid", "the sound chip; auto leaves VICE's own", []string{"auto", "6581", "8580"}, "auto"},
			{"window", "how a launched VICE is shown; auto goes by your settings", []string{"auto", "visible", "minimised", "headless", "xvfb"}, "auto"},
			{"warp", "a launched VICE's warp mode, which has no sound; auto goes by your settings", []string{"auto", "true", "false"}, "auto"},
			exitPortOption("$D7FF"),
		},
		Abilities: []machines.Ability{
			machines.CanPicture, machines.CanPrompt, machines.CanMemory, machines.CanRegisters, machines.CanLoad, machines.CanBasic,
			machines.CanKeyboard, machines.CanKeyBuffer, machines.CanJoystick, machines.CanControls, machines.CanScreenText,
			machines.CanDebug, machines.CanLive, machines.CanOperate, machines.CanClock, machines.CanBeam,
			machines.CanSave, machines.CanDrives, machines.CanBoot, machines.CanDriveControl, machines.CanAudio,
		},
		build: buildVICE,
	}}
}

func buildVICE(o Options) (machines.Machine, error) {
	chosen := maps.Clone(o)
	maps.DeleteFunc(chosen, func(name, value string) bool { return value == "auto" || name == "exit_port" })
	exitPort := o["exit_port"] == "true"
	if len(chosen) == 0 {
		if m := takeWarmVICE(); m != nil {
			m.SetExitPort(exitPort)
			return m, nil
		}
	}
	options, err := vice.Settings()
	if err != nil {
		return nil, err
	}
	options.Launch, options.Video, options.SID, options.Window = chosen["launch"], chosen["video"], chosen["sid"], chosen["window"]
	if options.ExitPort = exitPort; chosen.Has("warp") {
		options.Warp = new(chosen["warp"] == "true")
	}
	m, err := vice.New(options)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// warmVICE is held while its machine is being launched.
var warmVICE struct {
	sync.Mutex
	machine *vice.Machine
}

func takeWarmVICE() (m *vice.Machine) {
	warmVICE.Lock()
	defer warmVICE.Unlock()
	m, warmVICE.machine = warmVICE.machine, nil
	return m
}

// Prewarm launches VICE in the background if the user's settings ask for that, for the first
// vice machine that is made with no options. Release ends it unless it has been taken. Any
// failure is left for that machine to meet and report.
func Prewarm() (release func()) {
	options, err := vice.Settings()
	if err != nil || !options.Prewarm {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	warmVICE.Lock()
	go func() {
		defer warmVICE.Unlock()
		if warmVICE.machine != nil {
			return
		}
		if m, err := vice.New(options); err == nil {
			warmVICE.machine = m
			_ = m.Prewarm(ctx)
		}
	}()
	return func() {
		cancel()
		if m := takeWarmVICE(); m != nil {
			m.Close()
		}
	}
}
