// Package atom is an Acorn Atom, exact to the cycle, with its cassette port and Acorn's
// disc pack. It runs Acorn's ROMs, which "vblank roms install bbc" fetches.
//
// The board, in board.go, is the hardware alone. The [Machine] around it adds what one
// must know of the operating system: its prompt, what it prints, and how programs are
// typed in and started.
package atom

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/console"
	"github.com/vblank-emu/vblank/machines/internal/past"
	"github.com/vblank-emu/vblank/machines/internal/runloop"
	"github.com/vblank-emu/vblank/machines/internal/typist"
	"github.com/vblank-emu/vblank/video/mc6847"
)

// Options fit a machine. The zero value has 40 KiB of RAM, the floating-point ROM and the
// colour board.
type Options struct {
	// BoardRAM leaves only the 12 KiB that the main board has sockets for.
	BoardRAM bool
	// NoFloatingPoint leaves that ROM out.
	NoFloatingPoint bool
	// Monochrome leaves the colour board out.
	Monochrome bool
	// DOS plugs the disc pack in from the start. Otherwise the first disc does.
	DOS bool
	// ExitPort lets a program end the run by writing its exit code to $BCFF.
	ExitPort bool
	// Reference steps every chip in every cycle. The results are the same, many times
	// slower; it is there to check that they are.
	Reference bool
}

// parts is what a machine is built from.
type parts struct{ boardRAM, floatingPoint, monochrome, dos bool }

// A Machine is an Acorn Atom.
type Machine struct {
	board *board
	software
	past   past.Log[*board, checkpoint, input]
	prover *board       // made when first needed
	seen   runloop.Seen // in the current run
}

// software is what a machine knows beyond its board, and a snapshot must hold.
type software struct {
	console  console.Text
	printed  console.Log
	typist   typist.Typist
	movedAt  int64 // when the typist last pressed or released a key
	keyWatch keyWatch
	exitPort bool
	exited   bool // the last run ended at the exit port
}

func (s software) clone() software {
	s.console, s.printed = s.console.Copy(), s.printed.Copy()
	return s
}

// New returns a machine that has just been switched on. Run it with
// [machines.Limit.Idle] to reach the prompt.
func New(o Options) (*Machine, error) {
	firmware, err := findROMs()
	if err != nil {
		return nil, err
	}
	b := newBoard(parts{o.BoardRAM, !o.NoFloatingPoint, o.Monochrome, o.DOS}, firmware, o.Reference)
	b.discPack = o.DOS
	b.powerOn()
	m := &Machine{board: b, software: software{exitPort: o.ExitPort, console: console.Text{Muted: true}}}
	m.past.Begin(b, checkpointCycles)
	return m, nil
}

const romSize = 0x1000

// A romSet is what fills the sockets from $C000 up.
type romSet [4][romSize]byte

func findROMs() (*romSet, error) {
	set := new(romSet)
	for i, id := range [...]roms.ID{roms.AtomBasic, roms.AtomFloat, roms.AtomDOS, roms.AtomKernel} {
		rom, err := roms.Find(id)
		if err != nil {
			return nil, fmt.Errorf("model atom: %w", err)
		}
		copy(set[i][:], rom.Data)
	}
	return set, nil
}

// Info implements [machines.Machine].
func (m *Machine) Info() machines.Info {
	return machines.Info{
		Model:         "atom",
		CPU:           "6502",
		Firmware:      "original",
		ClockRate:     clockRate,
		FrameRate:     float64(clockRate) * videoClocks / videoCycles / mc6847.FrameClocks,
		Origin:        0x3000,
		Dialect:       "beebasm",
		FirmwareBanks: []string{basicBank.String(), floatBank.String(), dosBank.String(), kernelBank.String()},
		Abilities:     Abilities(),
	}
}

// Abilities lists what every Atom can do.
func Abilities() []machines.Ability {
	return []machines.Ability{
		machines.CanPicture, machines.CanPrompt, machines.CanClock, machines.CanMemory,
		machines.CanRegisters, machines.CanLoad, machines.CanBasic, machines.CanKeyboard, machines.CanJoystick,
		machines.CanControls, machines.CanScreenText, machines.CanKeyMatrix, machines.CanPrintLog, machines.CanDrives,
		machines.CanAudio, machines.CanVoices, machines.CanBeam, machines.CanChips, machines.CanHash,
		machines.CanDebug, machines.CanSnapshot,
	}
}

// Reset implements [machines.Machine]. It also lets go of keys and drops what was still
// to be typed. For what keeps memory, press the key BREAK.
func (m *Machine) Reset(context.Context) error {
	m.reset()
	return nil
}

func (m *Machine) reset() {
	m.change((*board).powerOn)
	m.software = software{exitPort: m.exitPort, console: console.Text{Muted: true}}
}

// change does something to the board, and remembers it.
func (m *Machine) change(apply func(*board)) { m.past.Change(m.board, apply) }

// Close implements [machines.Machine]. A machine holds nothing but memory.
func (m *Machine) Close() error { return nil }

// Now implements [machines.Clock].
func (m *Machine) Now() machines.Time { return timeAt(m.board.Now()) }

// SetExitPort implements [machines.ExitPort].
func (m *Machine) SetExitPort(on bool) { m.exitPort = on }

// StateHash implements [machines.Hasher].
func (m *Machine) StateHash() string {
	b := m.board
	b.sync(b.Now()) // an observer may ask in the middle of a run
	sum := sha256.Sum256(state.Append(b.appendDigest(make([]byte, 0, 44<<10)), func(c *state.Codec) {
		boardFields(c, &b.hardware, &b.media, &b.cpu.State)
		m.typingFields(c)
	}))
	return hex.EncodeToString(sum[:8])
}
