// Package bbc is a cycle-exact BBC Micro model B and Master 128. It needs Acorn's ROMs,
// which `vblank roms install bbc` fetches.
//
// The board, in board.go, is the hardware alone. The [Machine] around it adds what one
// must know of the operating system and BASIC: the prompt, what is printed, and how
// programs are typed in and started.
package bbc

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/console"
	"github.com/vblank-emu/vblank/machines/internal/past"
	"github.com/vblank-emu/vblank/machines/internal/runloop"
	"github.com/vblank-emu/vblank/machines/internal/typist"
)

// A Model is a version of the computer.
type Model string

// The models.
const (
	B      Model = "bbc-b"      // with the 8271 disc controller
	B1770  Model = "bbc-b-1770" // with the 1770
	Master Model = "bbc-master"
)

// Options fit a machine. The zero value is a model B with DFS 1.2 and 64 KiB of sideways RAM.
type Options struct {
	Model Model
	// FilingSystem is the one that the machine starts with: "dfs" unless it is set. A [B]
	// may have "dfs0.9" or "tape", a [B1770] "adfs" or "dfs+adfs", and a [Master] "adfs"
	// or "anfs", which fits Econet.
	FilingSystem string
	// SidewaysRAM is "64" KiB in banks 4 to 7 unless it is set. A model B may have "0",
	// or "128" in banks 0 to 7.
	SidewaysRAM string
	// Tube fits a 65C02 second processor, and VideoNuLA that replacement for the video ULA.
	Tube, VideoNuLA bool
	// Econet fits a network with a file server on it. So does a Station, which is from 1
	// to 253; 0 means 101.
	Econet  bool
	Station int
	// ExitPort lets a program end the run by writing its exit code to &FCD0.
	ExitPort bool
	// Reference steps every chip in every cycle. The results are the same, many times
	// slower; it is there to check that they are.
	Reference bool
}

// A fitting is what a machine is built from, and must be to take another's state.
type fitting struct {
	model        Model
	filingSystem string
	ramBanks     int // of sideways RAM, which end at bank 7
	hasTube      bool
	hasNuLA      bool
	station      uint8 // 0 without Econet
}

var filingSystems = map[Model][]string{
	B: {"dfs", "dfs0.9", "tape"}, B1770: {"dfs", "adfs", "dfs+adfs"}, Master: {"dfs", "adfs", "anfs"},
}

func fittingOf(o Options) (fitting, error) {
	f := fitting{model: cmp.Or(o.Model, B), filingSystem: cmp.Or(o.FilingSystem, "dfs"), hasTube: o.Tube, hasNuLA: o.VideoNuLA}
	o.Econet = o.Econet || o.Station != 0
	switch choices := filingSystems[f.model]; {
	case choices == nil:
		return f, fmt.Errorf("%q is not a BBC model: choose %s, %s or %s", o.Model, B, B1770, Master)
	case !slices.Contains(choices, f.filingSystem):
		return f, fmt.Errorf("%s cannot have the filing system %q: choose from %s", f.model, o.FilingSystem, strings.Join(choices, ", "))
	case o.Station < 0 || o.Station > 253:
		return f, fmt.Errorf("%d is not a station number: choose from 1 to 253", o.Station)
	case o.Tube && (f.filingSystem == "tape" || f.filingSystem == "dfs0.9"):
		return f, fmt.Errorf("the Tube needs code in the host that the filing system %q lacks: choose dfs", f.filingSystem)
	case o.Econet && f.model != Master && (f.model != B || f.filingSystem != "dfs"):
		return f, fmt.Errorf("the Econet needs a ROM for it: choose %s, or %s with DFS 1.2", Master, B)
	case o.Econet || f.filingSystem == "anfs":
		f.station = uint8(cmp.Or(o.Station, 101))
	}
	switch size := cmp.Or(o.SidewaysRAM, "64"); {
	case size == "64":
		f.ramBanks = 4
	case size == "128" && f.model != Master:
		f.ramBanks = 8
	case size != "0" || f.model == Master:
		return f, fmt.Errorf("%s cannot have %q KiB of sideways RAM: a Master has 64, and a model B 0, 64 or 128", f.model, size)
	}
	return f, nil
}

// String gives the model and the options that make such a machine.
func (f fitting) String() string {
	options := fmt.Sprintf("model %s and the options filing_system=%s, tube=%t, video_nula=%t, econet=%t",
		f.model, f.filingSystem, f.hasTube, f.hasNuLA, f.station != 0)
	if f.station != 0 {
		options += fmt.Sprint(", station=", f.station)
	}
	if f.model != Master {
		options += fmt.Sprint(", sideways_ram=", f.ramBanks*16)
	}
	return options
}

// A Machine is a BBC Micro or a Master.
type Machine struct {
	board *board
	software
	past past.Log[timeline, checkpoint, input]
	// onParasite says that the debugger addresses the second processor.
	onParasite bool

	// These belong to the current run.
	seen      runloop.Seen
	turn      turn
	seeksWait bool // the breakpoint in the wait for a key is there only to end it
}

// software is what a machine knows beyond its board, and a snapshot must hold.
type software struct {
	console     console.Text
	printed     console.Log
	overwriting bool // a carriage return came last, so what follows starts a line
	typist      typist.Typist
	// unlocked says that the typist has pressed CAPS LOCK, and is to press it again.
	unlocked bool
	booting  bool // the typist holds keys for the system to see as it starts
	starting bool // the system has not got far enough to take keys
	exitPort bool
	exited   bool // the last run ended at the exit port
	transit  transit
}

func (s software) copy() software {
	s.console, s.printed = s.console.Copy(), s.printed.Copy()
	return s
}

// New returns a machine that has just been switched on. Run it with
// [machines.Limit.Idle] to reach the prompt.
func New(o Options) (*Machine, error) {
	f, err := fittingOf(o)
	if err != nil {
		return nil, err
	}
	firmware, err := findFirmware(f)
	if err != nil {
		return nil, err
	}
	m := &Machine{board: newBoard(f, firmware, o.Reference), onParasite: f.hasTube}
	m.exitPort, m.console.Muted, m.starting = o.ExitPort, true, true
	m.board.powerOn()
	m.past.Begin(timeline{m.board}, checkpointInterval)
	return m, nil
}

// Abilities returns what every model can do.
func Abilities() []machines.Ability {
	return []machines.Ability{
		machines.CanPicture, machines.CanPrompt, machines.CanClock, machines.CanMemory, machines.CanPaging,
		machines.CanRegisters, machines.CanLoad, machines.CanBasic, machines.CanDrives, machines.CanBoot,
		machines.CanKeyboard, machines.CanKeyMatrix, machines.CanJoystick, machines.CanPaddles, machines.CanControls,
		machines.CanKeyBuffer, machines.CanScreenText, machines.CanPrintLog, machines.CanAudio, machines.CanSoundLog, machines.CanVoices,
		machines.CanBeam, machines.CanChips, machines.CanHash, machines.CanDebug, machines.CanSnapshot,
	}
}

// origin is above PAGE with every filing system.
const origin = 0x2000

// Info implements [machines.Machine].
func (m *Machine) Info() machines.Info {
	return m.withTube(machines.Info{
		Model:         string(m.board.model),
		CPU:           m.board.cpuModel().String(),
		Firmware:      "original",
		ClockRate:     clockRate,
		FrameRate:     clockRate / frameCycles,
		Origin:        origin,
		Dialect:       "beebasm",
		FirmwareBanks: m.board.romBanks(),
		Abilities:     Abilities(),
	})
}

// Reset implements [machines.Machine]. It also lets go of keys and joysticks, and drops
// what was still to be typed. A Master's configuration stays.
func (m *Machine) Reset(context.Context) error {
	m.reset()
	return nil
}

func (m *Machine) reset() {
	m.change((*board).powerOn)
	m.software = software{console: console.Text{Muted: true}, starting: true, exitPort: m.exitPort}
}

// change does something to the board from outside, between instructions.
func (m *Machine) change(apply func(*board)) {
	m.past.Change(timeline{m.board}, func(t timeline) { apply(t.board) })
}

// Close implements [machines.Machine]. A machine holds nothing but memory.
func (m *Machine) Close() error { return nil }

// Now implements [machines.Clock]. Cycles are those of the 2 MHz clock, so an access to a
// slow device counts as two or three. A frame ends at VSync.
func (m *Machine) Now() machines.Time {
	return machines.Time{Cycles: m.board.moment(), Frames: m.board.display.Frames()}
}

// SetExitPort implements [machines.ExitPort].
func (m *Machine) SetExitPort(on bool) { m.exitPort = on }

// StateHash implements [machines.Hasher].
func (m *Machine) StateHash() string {
	var c checkpoint
	m.board.Save(&c)
	b := state.Append(make([]byte, 0, 70<<10+len(c.sideways)), c.fields)
	sum := sha256.Sum256(state.Append(c.appendDigests(b), m.typistFields))
	return hex.EncodeToString(sum[:8])
}
