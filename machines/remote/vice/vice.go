// Package vice is a Commodore 64 that runs in VICE 3.6 or later, reached through its binary
// monitor. It attaches to a VICE that is listening, or launches one of its own.
//
// Between calls the machine is stopped in the monitor, unless it has been set running.
package vice

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/internal/c64bridge"
	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/launch"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

// Options say how VICE is reached. The zero value attaches to 127.0.0.1:6502, and if
// nothing listens there launches x64sc.
type Options struct {
	// Host and Port are where to attach. A launched VICE has a free port of its own.
	Host string
	Port int
	// Launch is "auto", "never" or "always".
	Launch string

	// Video is "pal" or "ntsc", and SID "6581" or "8580". Empty leaves VICE's own.
	Video, SID string
	// ExitPort lets a program end the run by writing its exit code to $D7FF.
	ExitPort bool
	// Timeout bounds each exchange with the monitor. Zero means 5 seconds.
	Timeout time.Duration

	// The rest is for a launch. Binary and Directory, which has the ROMs, are searched for
	// if they are empty.
	Binary, Directory string
	Args              []string
	// Window is "visible", "minimised", "headless" or "xvfb". If it is empty, VICE is
	// visible where there is a display, unless Hidden is set.
	Window                         string
	Hidden, ForceXvfb, DisableXvfb bool
	XvfbDisplay                    string
	// Warp is VICE's warp mode, which has no sound. If it is nil, a VICE that is not visible
	// runs at full speed except while it records sound or runs by itself.
	Warp *bool
	// Prewarm says that a server should call [Machine.Prewarm] as it starts.
	Prewarm bool
}

// Settings returns the options that the user's .c64bridge.json and VICE_ variables give.
func Settings() (Options, error) {
	settings, err := c64bridge.Load()
	v := settings.VICE
	return Options{
		Host: v.Host, Port: v.Port, Binary: v.Binary, Directory: v.Directory, Args: v.Args, Warp: v.Warp, Prewarm: v.Prewarm,
		Hidden: v.Visible != nil && !*v.Visible, ForceXvfb: v.ForceXvfb, DisableXvfb: v.DisableXvfb, XvfbDisplay: v.XvfbDisplay,
	}, err
}

type system = c64os.System

// A Machine is a C64 in VICE. Besides the methods that are listed, it has those of
// [machines.Basic], [machines.Keyboard] and [machines.KeyBuffer].
type Machine struct {
	*system
	watcher *c64os.Watcher
	options Options

	conn    *monitor.Conn    // nil until it is needed, and after a fault
	process *launch.Emulator // nil unless VICE was launched
	depth   int              // of calls within calls
	closed  bool
	folder  string // for the files that VICE is given
	files   int
	log     []string // of a launched VICE

	fittings
	borrowed map[string]string // resources that Close puts back
	hurries  bool              // see setPace

	leg            *leg  // nil while the machine is stopped and accounted for
	counting       bool  // VICE may have some of a leg's count left
	standstills    int   // legs in a row in which nothing moved
	historyRoom    int64 // in cycles; see renewHistory
	renewals       int
	marks          map[mark]uint32
	marksInDoubt   bool
	notes          map[uint32]note // on the user's checkpoints
	lastCheckpoint uint32
	news           news

	cpu                     registers
	clock                   clock
	live, quiet             bool
	arrived, jammed, exited bool
	exitPort                bool
	console                 console
	pages                   cbmbasic.Memory
	shadow                  *shadow

	sticks    [2]machines.Stick
	disk      disk
	cartridge string // the path of one that was put in from here
	recording *recording
}

// fittings are what the monitor has said of the VICE behind it.
type fittings struct {
	version     string
	hasHistory  bool
	video       standard
	banks       map[string]uint16
	registerIDs map[string]byte
	driveTypes  [units]int
}

// New checks the options, and touches nothing outside.
func New(o Options) (*Machine, error) {
	o.Host, o.Port = cmp.Or(o.Host, "127.0.0.1"), cmp.Or(o.Port, 6502)
	o.Launch, o.Timeout, o.Args = cmp.Or(o.Launch, "auto"), cmp.Or(o.Timeout, 5*time.Second), slices.Clone(o.Args)
	check := func(what, value string, choices ...string) error {
		if value == "" || slices.Contains(choices, value) {
			return nil
		}
		return fmt.Errorf("VICE's %s cannot be %.20q: choose from %s", what, value, strings.Join(choices, ", "))
	}
	if err := cmp.Or(
		check("launch", o.Launch, "auto", "never", "always"),
		check("video", o.Video, "pal", "ntsc"),
		check("SID", o.SID, "6581", "8580"),
		check("window", o.Window, "visible", "minimised", "headless", "xvfb"),
	); err != nil {
		return nil, err
	}
	m := &Machine{options: o, exitPort: o.ExitPort, marks: map[mark]uint32{}, notes: map[uint32]note{}, borrowed: map[string]string{}}
	m.video, m.hasHistory = standards[standardNumber(o.Video)], true
	m.system, m.watcher = c64os.New(bus{m})
	m.shadow = newShadow(m)
	return m, nil
}

func standardNumber(video string) int {
	if video == "ntsc" {
		return 2
	}
	return 1
}

// Info implements [machines.Machine]. Until it has connected, it gives the most that VICE
// may be able to do.
func (m *Machine) Info() machines.Info {
	abilities := []machines.Ability{
		machines.CanPicture, machines.CanPrompt, machines.CanMemory, machines.CanRegisters, machines.CanLoad, machines.CanBasic,
		machines.CanKeyboard, machines.CanKeyBuffer, machines.CanJoystick, machines.CanControls, machines.CanScreenText,
		machines.CanDebug, machines.CanLive, machines.CanOperate,
	}
	if m.hasHistory {
		abilities = append(abilities, machines.CanClock, machines.CanBeam)
	}
	if m.sharesFiles() {
		abilities = append(abilities, machines.CanSave, machines.CanDrives, machines.CanBoot, machines.CanDriveControl)
	}
	if m.version == "" || m.canRecord() {
		abilities = append(abilities, machines.CanAudio)
	}
	return machines.Info{
		Model: "vice", CPU: "6502", Firmware: "vice", Origin: 0xC000, Encoding: "petscii",
		ClockRate: m.video.clockRate, FrameRate: float64(m.video.clockRate) / float64(m.video.frameCycles()),
		FirmwareBanks: []string{"basic", kernalBank}, Abilities: abilities,
	}
}

// lacks is the error for something that the native machine can do, and this cannot.
func lacks(why string) error {
	return fmt.Errorf("%s; the model c64 has no such limit: %w", why, errors.ErrUnsupported)
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
