package amiberry

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
)

// Options say which Amiberry to reach. The zero value takes the first that runs, or else
// launches an A500.
type Options struct {
	// Binary is the program. If it is empty, Amiberry is looked for where it is installed.
	Binary string
	// Home and ConfigDir are Amiberry's content folder and that of its own settings, if they
	// are not the usual ones.
	Home, ConfigDir string
	// SocketDir is where Amiberry listens, if that is not the usual place.
	SocketDir string
	// LogDir takes the logs of launches. Empty means logs in VBLANK_HOME.
	LogDir string

	// Quickstart is one of [Quickstarts], and Config the name of a configuration in Amiberry's
	// folder. With either, an Amiberry is launched even if one runs already.
	Quickstart, Config string
	// Instance is the one to reach, from 0 to 9.
	Instance *int
	// Launch is "never", "always", or "auto" or empty to launch when none is found. With
	// "later", a machine that finds none is made all the same, to wait for the op launch.
	Launch string

	// Timeout is for each reply, and LaunchTimeout for a new Amiberry's first. Zero means 5
	// and 30 seconds.
	Timeout, LaunchTimeout time.Duration
}

// Settings returns the options that AMIBERRY_BINARY, AMIBERRY_HOME_DIR and
// AMIBERRY_CONFIG_DIR stand for.
func Settings() (Options, error) {
	return Options{Binary: os.Getenv("AMIBERRY_BINARY"), Home: os.Getenv("AMIBERRY_HOME_DIR"), ConfigDir: os.Getenv("AMIBERRY_CONFIG_DIR")}, nil
}

// Quickstarts lists the models that Amiberry can set up by itself.
func Quickstarts() []string {
	return strings.Fields("a500 a500p a600 a1000 a2000 a3000 a1200 a4000 cd32 cdtv")
}

// Abilities returns the most that an Amiberry can do. Older builds have no joysticks.
func Abilities() []machines.Ability {
	return []machines.Ability{
		machines.CanPicture, machines.CanMemory, machines.CanRegisters, machines.CanLoad, machines.CanKeyboard,
		machines.CanKeyMatrix, machines.CanJoystick, machines.CanMouse, machines.CanControls, machines.CanDrives,
		machines.CanBoot, machines.CanChips, machines.CanDebug, machines.CanSystem, machines.CanSave,
		machines.CanLive, machines.CanOperate,
	}
}

func (o Options) check() error {
	fitted := o.Quickstart != "" || o.Config != ""
	switch {
	case !slices.Contains([]string{"", "auto", "never", "always", "later"}, o.Launch):
		return fmt.Errorf("launch cannot be %.20q: choose auto, never, always or later", o.Launch)
	case fitted && (o.Launch == "never" || o.Launch == "later"):
		return fmt.Errorf("quickstart and config are for an Amiberry that is launched: leave them out, or leave out launch=%s", o.Launch)
	case o.Instance != nil && (fitted || o.Launch == "always"):
		return fmt.Errorf("a new Amiberry takes the first instance that is free: leave out instance, or give it alone")
	case o.Instance != nil:
		return within("instance", *o.Instance, 0, ipc.Instances-1)
	case o.Quickstart != "":
		_, err := choose("quickstart", o.Quickstart, Quickstarts())
		return err
	}
	return nil
}

func within(name string, n, lowest, highest int) error {
	if n < lowest || n > highest {
		return fmt.Errorf("%s cannot be %d: give %d to %d", name, n, lowest, highest)
	}
	return nil
}

// choose returns the place of a value in a list, in either case.
func choose(name, value string, choices []string) (int, error) {
	i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(value)) })
	if i < 0 {
		return 0, fmt.Errorf("%s cannot be %.40q: choose from %s", name, value, strings.Join(choices, ", "))
	}
	return i, nil
}
