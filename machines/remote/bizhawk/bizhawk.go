// Package bizhawk drives the BizHawk emulator, through a Lua script that runs in it.
//
// EmuHawk, its program, is the one that dials, and does so as it starts. So a machine
// listens from Connect until Close, and connecting succeeds while there is no emulator
// yet: it is the first use that then says how to start one. An EmuHawk that dials is left
// running or paused as it was. One that is launched is paused.
package bizhawk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/bizhawk/internal/bridge"
)

// A Machine is one EmuHawk, and whichever console its ROM is for.
type Machine struct {
	options Options
	address netip.AddrPort
	closed  bool

	listener *bridge.Listener // nil until it is needed
	process  *child.Process   // nil unless EmuHawk was launched
	starting bool             // it has yet to be paused
	folder   string           // of temporary files; empty until it is needed

	// peer is the script that has described core, when the game was as noted.
	peer *bridge.Peer
	game string
	core core
	held []button
}

// New makes a machine, and does not yet listen.
func New(options Options) (*Machine, error) {
	address, err := options.address()
	if err != nil {
		return nil, err
	}
	if options.Timeout <= 0 {
		options.Timeout = 10 * time.Second
	}
	return &Machine{options: options, address: address}, nil
}

// Info implements [machines.Machine]. Its frame rate is nominal.
func (m *Machine) Info() machines.Info {
	c := m.known()
	info := machines.Info{Model: "bizhawk", FrameRate: 60, BigEndian: c.bigEndian(), Abilities: []machines.Ability{
		machines.CanPicture, machines.CanCountFrames, machines.CanMemory, machines.CanLoad, machines.CanPads,
		machines.CanJoystick, machines.CanControls, machines.CanSave, machines.CanLive, machines.CanOperate,
	}}
	if c.Display == "PAL" || c.Display == "Dendy" {
		info.FrameRate = 50
	}
	if len(c.Registers) > 0 || !c.hasROM() {
		info.Abilities = append(info.Abilities, machines.CanRegisters)
	}
	return info
}

func (m *Machine) status() bridge.Status {
	if m.listener == nil {
		return bridge.Status{}
	}
	return m.listener.Status()
}

// Now counts the frames that have run while the script was connected.
func (m *Machine) Now() machines.Time { return machines.Time{Frames: m.status().Frames} }

// Running implements [machines.Live]. It follows EmuHawk's own pause key too.
func (m *Machine) Running() bool { return m.present() && !m.status().Paused }

// SetRunning implements [machines.Live].
func (m *Machine) SetRunning(ctx context.Context, on bool) error {
	if err := m.reach(ctx); err != nil {
		return err
	}
	if on {
		return m.peer.Call(ctx, nil, "unpause")
	}
	return m.peer.Call(ctx, nil, "pause")
}

// Reset starts the core afresh, as a power cycle does.
func (m *Machine) Reset(ctx context.Context) error { return m.call(ctx, nil, "reset") }

// Run takes only [machines.Limit.Frames].
func (m *Machine) Run(ctx context.Context, limit machines.Limit) (machines.Stop, error) {
	if limit.Cycles != 0 || limit.Addresses != nil || limit.Idle || limit.Observe != nil {
		return machines.Stop{}, fmt.Errorf("bizhawk runs only by whole frames (%w): give frames, or use a model such as c64", errors.ErrUnsupported)
	}
	if limit.Frames <= 0 {
		limit.Frames = 1 << 50
	}
	if err := m.reachGame(ctx); err != nil {
		return machines.Stop{}, err
	}
	watching := m.Running()
	var run played
	if err := m.peer.Call(ctx, &run, "run", strconv.FormatInt(limit.Frames, 10)); err != nil {
		return machines.Stop{}, err
	}
	if watching && (run.Ended == "paused" || run.Ended == "jumped") { // the user is playing
		return machines.Stop{Reason: machines.Frames}, nil
	}
	return machines.Stop{Reason: machines.Frames}, run.interruption()
}

// played is how a run or an input script ended.
type played struct {
	Ended   string
	Played  int64
	Count   int64
	Samples []struct {
		Frame   int64
		Values  []bridge.Hex
		Picture int // its size
	}
}

func (p played) interruption() error {
	if p.Ended == "frames" || p.Ended == "memory_changed" {
		return nil
	}
	cause, ok := map[string]string{"paused": "was paused", "jumped": "loaded a state, rewound or reset"}[p.Ended]
	if !ok {
		return bridge.Garbled("run")
	}
	return fmt.Errorf("EmuHawk %s from its own window after %d frames: run again for the rest", cause, p.Played)
}

// Close ends an EmuHawk that was launched. Any other goes on, and waits for the next machine.
func (m *Machine) Close() error {
	if m.process != nil {
		ctx, cancel := context.WithTimeout(context.Background(), m.options.Timeout/10)
		defer cancel()
		var grace time.Duration
		if m.peer != nil && m.peer.Call(ctx, nil, "exit") == nil { // so that it writes its saved games
			grace = m.options.Timeout / 2
		}
		m.process.Stop(grace)
	}
	if m.listener != nil {
		m.listener.Close()
	}
	m.closed, m.process = true, nil
	return os.RemoveAll(m.folder)
}

// core is what the script says of the emulator and its ROM.
type core struct {
	Version, System, Display string
	ROM, Hash                string
	Count, Lag               int64
	Domains                  []domain
	Current                  string
	Buttons                  []string
	Registers                map[string]uint32
	Missing                  []string
}

func (c core) hasROM() bool { return cmp.Or(c.System, "NULL") != "NULL" }

func (c core) bigEndian() bool {
	return slices.Contains([]string{"GEN", "32X", "SAT", "N64", "Jaguar", "Amiga"}, c.System)
}
