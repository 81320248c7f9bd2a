// Package amiga is an Amiga with a 68000 and the original or the enhanced chip set, whose
// bus is shared out slot by slot. It needs no ROM files: by default it runs a small
// firmware of its own. It also runs AROS and Kickstart.
//
// The board, in board.go, is the hardware alone. The [Machine] around it adds what one
// must know of the firmware: when it is idle, what is printed, and how programs start.
package amiga

import (
	"context"
	"crypto/sha256"
	"encoding/hex"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/console"
	"github.com/vblank-emu/vblank/machines/internal/past"
	"github.com/vblank-emu/vblank/machines/internal/typist"
)

// A Machine is an Amiga.
type Machine struct {
	board *board
	software
	past past.Log[*board, checkpoint, input]
	kept *checkpoint // in the last snapshot, with which the next shares pages

	// What the current run has seen.
	outcome machines.Stop
}

// software is what a machine knows beyond its board, and a snapshot must hold. It is
// copied by assignment.
type software struct {
	console  console.Text
	typist   typist.Typist
	builtin  builtinState
	full     fullState
	exitPort bool
	exited   bool // the last run ended with an exit
}

func (s software) copy() software {
	s.console = s.console.Copy()
	return s
}

// New returns a machine that has just been switched on. Run it with
// [machines.Limit.Idle] to reach the prompt.
func New(o Options) (*Machine, error) {
	f, firmware, err := fit(o)
	if err != nil {
		return nil, err
	}
	m := &Machine{board: newBoard(f, firmware, o.Reference)}
	m.exitPort = o.ExitPort
	m.board.powerOn()
	m.past.Begin(m.board, checkpointInterval)
	return m, firmware.system.poweredOn(m)
}

// Abilities returns what every model can do.
func Abilities() []machines.Ability {
	return []machines.Ability{
		machines.CanPicture, machines.CanPrompt, machines.CanClock, machines.CanMemory, machines.CanRegisters,
		machines.CanLoad, machines.CanBeam, machines.CanChips, machines.CanHash, machines.CanDebug, machines.CanSnapshot,
		machines.CanDrives, machines.CanBoot,
		machines.CanAudio, machines.CanSoundLog, machines.CanVoices,
		machines.CanKeyboard, machines.CanKeyMatrix, machines.CanJoystick, machines.CanMouse, machines.CanControls,
		machines.CanPaddles, machines.CanPoint, machines.CanSerialLog,
		machines.CanScreenText, machines.CanSystem,
	}
}

// origin is in chip RAM on every model.
const origin = 0x40000

// Info implements [machines.Machine].
func (m *Machine) Info() machines.Info {
	b, l := m.board, m.Layout()
	return machines.Info{
		Model:         string(b.model),
		CPU:           "68000",
		Firmware:      b.firmware.name,
		ClockRate:     b.clockRate(),
		FrameRate:     float64(b.clockRate()) / float64(b.longFrameLines()*l.LineCycles),
		BigEndian:     true,
		Origin:        origin,
		Dialect:       "vasm",
		FirmwareBanks: []string{romBank.String()},
		Abilities:     Abilities(),
	}
}

// Reset implements [machines.Machine]. It also lets go of keys and buttons, and drops what
// was still to be typed.
func (m *Machine) Reset(context.Context) error {
	m.reset()
	return m.board.firmware.system.poweredOn(m)
}

func (m *Machine) reset() {
	m.change((*board).powerOn)
	m.software = software{exitPort: m.exitPort}
}

// change does something to the board from outside, between instructions.
func (m *Machine) change(apply func(*board)) { m.past.Change(m.board, apply) }

// Close implements [machines.Machine]. A machine holds nothing but memory.
func (m *Machine) Close() error { return nil }

// Now implements [machines.Clock]. Cycles are the CPU's, two to a slot on the chip bus.
func (m *Machine) Now() machines.Time {
	return machines.Time{Cycles: m.board.Now(), Frames: m.board.agnus.Frames()}
}

// SetExitPort implements [machines.ExitPort].
func (m *Machine) SetExitPort(on bool) { m.exitPort = on }

// StateHash implements [machines.Hasher].
func (m *Machine) StateHash() string {
	b, hash := m.board, sha256.New()
	k := checkpoint{hardware: b.hardware, cpu: b.cpu.State, agnus: b.agnus.State, denise: b.denise.State}
	for _, p := range k.parts() {
		hash.Write(state.Append(nil, p.fields))
	}
	hash.Write(state.Append(k.disks.appendDigest(nil), m.typist.Fields))
	for _, ram := range b.rams {
		hash.Write(ram.Bytes)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
