// Package libretro runs games consoles through the libretro cores that are installed: the
// NES, SNES, Game Boy, GBA, PlayStation and any other whose core draws without a GPU.
//
// A machine starts empty, and loading a game chooses its core. That runs in a process of its
// own, the program vblank-libretro, so a crash ends only that machine's game. Time is counted
// in frames, and a core shows no registers and cannot be stepped.
package libretro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/libretro/internal/cores"
)

// Options fit a machine.
type Options struct {
	// Core is an installed core's name, such as "nestopia". If it is empty, each game has
	// the core that suits it best.
	Core string
	// Folders hold the cores. Nil means those of the user's settings.
	Folders []string
	// SystemFolder holds BIOS files. Empty means that of the user's settings.
	SystemFolder string
	// Host is the path of vblank-libretro. Empty means beside this program, or on PATH.
	Host string
	// Timeout is how long a core may be silent before it is taken to hang. Zero means 20 s.
	Timeout time.Duration
}

// Settings returns the options that the user's variables and files give.
func Settings() (Options, error) {
	return Options{Folders: cores.Folders(), SystemFolder: cores.SystemFolder()}, nil
}

// A Machine is a console.
type Machine struct {
	options Options
	position

	// process is nil until it is needed. The console is then as state says.
	process *process
	fault   error // why the game has ended, if it has
	// state and picture are what the core last gave, or nil once they are out of date.
	state   retrowire.Pages
	picture retrowire.Picture
	// earlier is shown until the process has drawn something. It is nil after a snapshot
	// that had no picture.
	earlier retrowire.Picture
	// lastState outlives a crash, and the save RAM with it.
	lastState retrowire.Pages
	recording *recording
}

// A position is all that this side knows of a console. Nothing that it points to changes.
type position struct {
	game   *game // nil in an empty machine
	about  *about
	chosen map[string]string // the core's options that have been set
	frames int64
	pads   [retrowire.MaxPads]uint16
}

// New makes an empty machine.
func New(options Options) (*Machine, error) {
	options.Timeout = cmp.Or(options.Timeout, 20*time.Second)
	return &Machine{options: options, position: position{about: new(about)}}, nil
}

var (
	errEmpty  = errors.New("the console is empty: load a game first")
	errClosed = errors.New("the console is closed")
)

// Connect checks that vblank-libretro is there, and any core that was asked for. It launches
// nothing: loading a game does that.
func (m *Machine) Connect(context.Context) error {
	_, err := m.host()
	if err == nil && m.options.Core != "" {
		_, err = cores.Choose(m.installed(), "", nil, m.options.Core)
	}
	return err
}

func (m *Machine) host() (string, error) {
	if m.options.Host != "" {
		return m.options.Host, nil
	}
	return child.Helper("vblank-libretro")
}

func (m *Machine) installed() []cores.Core {
	if m.options.Folders == nil {
		return cores.Installed(cores.Folders())
	}
	return cores.Installed(m.options.Folders)
}

// Info implements [machines.Machine]. The firmware is the core's name.
func (m *Machine) Info() machines.Info {
	info := machines.Info{
		Model: "libretro", FrameRate: cmp.Or(m.about.FrameRate, 60), BigEndian: m.about.bigEndian,
		Abilities: []machines.Ability{
			machines.CanPicture, machines.CanCountFrames, machines.CanMemory, machines.CanLoad, machines.CanPads,
			machines.CanJoystick, machines.CanControls, machines.CanAudio, machines.CanOperate,
			machines.CanSnapshot, machines.CanHash,
		},
	}
	if m.game != nil {
		info.Firmware = m.game.core.Name
		info.Abilities = slices.DeleteFunc(info.Abilities, func(a machines.Ability) bool {
			return a == machines.CanMemory && len(m.about.spaces) == 0 || (a == machines.CanSnapshot || a == machines.CanHash) && !m.about.HasStates
		})
	}
	return info
}

// Now implements [machines.Clock]. Cycles are always zero.
func (m *Machine) Now() machines.Time { return machines.Time{Frames: m.frames} }

// Close ends the core's process.
func (m *Machine) Close() error {
	m.fault = errClosed
	return m.adopt(nil)
}

// adopt ends the process in favour of another, or of none.
func (m *Machine) adopt(p *process) (err error) {
	if m.process != nil {
		err = m.process.close()
	}
	m.process = p
	return err
}

// ready starts the process if need be.
func (m *Machine) ready(ctx context.Context) (err error) {
	switch {
	case m.fault != nil:
		return m.fault
	case m.game == nil:
		return errEmpty
	case m.process == nil:
		m.process, _, err = m.resume(ctx, m.position, m.state)
	}
	return cmp.Or(err, ctx.Err())
}

// call makes a request of the core, and keeps up with what it says of itself.
func (m *Machine) call(ctx context.Context, kind retrowire.Kind, parts ...[]byte) ([]byte, error) {
	if err := m.ready(ctx); err != nil {
		return nil, err
	}
	p := m.process
	reply, err := p.call(ctx, kind, parts...)
	if err == nil && p.changed {
		var latest *about
		if latest, err = p.describe(context.WithoutCancel(ctx), m.game); err == nil {
			m.about = latest
		}
	}
	if p.fault != nil {
		m.fault = fmt.Errorf("%w: reset the machine, restore a state or load a game", p.fault)
		m.process, m.state, m.picture = nil, nil, nil
		return nil, m.fault
	}
	return reply, err
}

// change is call for a request that changes the console.
func (m *Machine) change(ctx context.Context, kind retrowire.Kind, parts ...[]byte) ([]byte, error) {
	if err := m.ready(ctx); err != nil {
		return nil, err
	}
	m.state = nil
	return m.call(ctx, kind, parts...)
}
