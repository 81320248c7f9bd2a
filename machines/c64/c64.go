// Package c64 is a cycle-exact Commodore 64. It needs no ROM files: by default it runs
// firmware of its own.
//
// The board, in board.go, is the hardware alone. The [Machine] around it adds what
// one must know of the operating system: its prompt, what it prints, and how
// programs are typed in and started.
package c64

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"github.com/vblank-emu/vblank/audio/sid"
	"github.com/vblank-emu/vblank/internal/chips/cia"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/machines/internal/past"
	"github.com/vblank-emu/vblank/machines/internal/runloop"
	"github.com/vblank-emu/vblank/machines/internal/typist"
	"github.com/vblank-emu/vblank/video/vic"
)

// A Model is a version of the computer.
type Model string

// The models.
const (
	PAL  Model = "c64"      // 6569 VIC-II, 6581 SID, old CIAs
	NTSC Model = "c64-ntsc" // the same with a 6567
	C64C Model = "c64c"     // PAL, with an 8565, an 8580 and new CIAs
)

// Options fit a machine. The zero value is a PAL C64 with the built-in firmware.
type Options struct {
	Model Model
	// VIC is "6569" or "8565" on a PAL model, and "6567r8" or "6567r56a" on NTSC, in
	// place of the model's own.
	VIC string
	// SID is "6581" or "8580", and CIA "old", "new" or "4485" (an old one of the batch
	// with that date), in place of the model's own.
	SID, CIA string
	// Firmware is "builtin", "original", "open-roms", or "auto" for the originals if
	// the user has them and otherwise the built-in.
	Firmware string
	// Drive is what drive 8 is: "virtual" unless it is set, or "1541", which needs the
	// user's ROM for it.
	Drive string
	// REU is the KiB of a RAM Expansion Unit, from "128" to "16384". Empty or "0" is none.
	REU string
	// GeoRAM is the KiB of one, from "512" to "4096". A cartridge that is loaded takes its place.
	GeoRAM string
	// Printer is device 4: "mps" or "epson". Empty or "none" is none.
	Printer string
	// ExitPort lets a program end the run by writing its exit code to $D7FF.
	ExitPort bool
	// Reference steps every chip in every cycle. The results are the same, many times
	// slower; it is there to check that they are.
	Reference bool
}

// parts is what a model is built from.
type parts struct {
	clockRate, mainsHz int
	vicModel           vic.Model
	sidModel           sid.Model
	ciaModel           cia.Model
	portFade           int64 // cycles for which the CPU's unconnected port bits hold a charge
}

// vicNames are the values of Options.VIC.
var vicNames = [...]string{vic.MOS6569: "6569", vic.MOS8565: "8565", vic.MOS6567: "6567r8", vic.MOS6567R56A: "6567r56a"}

func partsOf(o Options) (p parts, err error) {
	switch o.Model {
	case PAL:
		p = parts{985248, 50, vic.MOS6569, sid.MOS6581, cia.Old, 350_000}
	case NTSC:
		p = parts{1022727, 60, vic.MOS6567, sid.MOS6581, cia.Old, 350_000}
	case C64C:
		p = parts{985248, 50, vic.MOS8565, sid.MOS8580, cia.New, 1_500_000}
	default:
		return p, fmt.Errorf("%q is not a C64 model: choose %s, %s or %s", o.Model, PAL, NTSC, C64C)
	}
	older, newer := vic.MOS6569, vic.MOS8565
	if o.Model == NTSC {
		older, newer = vic.MOS6567R56A, vic.MOS6567
	}
	switch o.VIC {
	case "":
	case vicNames[older]:
		p.vicModel = older
	case vicNames[newer]:
		p.vicModel = newer
	default:
		return p, fmt.Errorf("%q is not a VIC-II for a %s: choose %s or %s", o.VIC, o.Model, vicNames[older], vicNames[newer])
	}
	switch o.SID {
	case "":
	case "6581":
		p.sidModel = sid.MOS6581
	case "8580":
		p.sidModel = sid.MOS8580
	default:
		return p, fmt.Errorf("%q is not a SID: choose 6581 or 8580", o.SID)
	}
	switch o.CIA {
	case "":
	case "old":
		p.ciaModel = cia.Old
	case "new":
		p.ciaModel = cia.New
	case "4485":
		p.ciaModel = cia.Old4485
	default:
		return p, fmt.Errorf("%q is not a CIA: choose old, new or 4485", o.CIA)
	}
	return p, nil
}

// A Machine is a Commodore 64.
type Machine struct {
	board    *board
	model    Model
	firmware *system
	software
	past  past.Log[*board, checkpoint, input]
	probe *probe // made when first needed

	keptSlot expansion    // as of the last snapshot
	seen     runloop.Seen // in the current run
}

// software is what a machine knows beyond its board, and a snapshot must hold.
type software struct {
	console  c64os.Editor
	typist   typist.Typist
	keyWatch keyWatch
	exitPort bool
	exited   bool // the last run ended at the exit port
}

// New returns a machine that has just been switched on. Run it with
// [machines.Limit.Idle] to reach the prompt.
func New(o Options) (*Machine, error) {
	o.Model = cmp.Or(o.Model, PAL)
	parts, err := partsOf(o)
	if err != nil {
		return nil, err
	}
	firmware, err := findFirmware(o.Firmware)
	if err != nil {
		return nil, err
	}
	fittings, err := fitPeripherals(o)
	if err != nil {
		return nil, err
	}
	m := &Machine{
		board:    newBoard(parts, &firmware.roms, o.Reference),
		model:    o.Model,
		firmware: firmware,
		software: software{exitPort: o.ExitPort},
	}
	for _, fit := range fittings {
		fit(m.board)
	}
	m.board.powerOn()
	m.past.Begin(m.board, checkpointFrames*m.board.vic.FrameCycles())
	return m, nil
}

func fitPeripherals(o Options) ([]func(*board), error) {
	if o.Drive != "" && o.Drive != virtualType && o.Drive != trueType {
		return nil, fmt.Errorf("%q is not a drive: choose %s or %s", o.Drive, virtualType, trueType)
	}
	drive, driveErr := fitTrueDrive(firstUnit, o.Drive == trueType)
	reu, reuErr := fitREU(o.REU)
	geo, geoErr := fitGeoRAM(o.GeoRAM)
	printer, printerErr := fitPrinter(o.Printer)
	return []func(*board){drive, reu, geo, printer}, cmp.Or(driveErr, reuErr, geoErr, printerErr)
}

// Info implements [machines.Machine].
func (m *Machine) Info() machines.Info {
	return machines.Info{
		Model:         string(m.model),
		CPU:           "6502",
		Firmware:      m.firmware.name,
		ClockRate:     int64(m.board.clockRate),
		FrameRate:     float64(m.board.clockRate) / float64(m.board.vic.FrameCycles()),
		Origin:        0xC000,
		Encoding:      "petscii",
		FirmwareBanks: []string{"basic", "kernal"},
		Abilities: []machines.Ability{
			machines.CanPicture, machines.CanPrompt, machines.CanClock, machines.CanMemory,
			machines.CanRegisters, machines.CanLoad, machines.CanBasic, machines.CanKeyboard, machines.CanJoystick,
			machines.CanPaddles, machines.CanMouse, machines.CanControls, machines.CanKeyBuffer, machines.CanKeyMatrix,
			machines.CanScreenText, machines.CanAudio, machines.CanSoundLog, machines.CanVoices, machines.CanBeam, machines.CanChips, machines.CanHash,
			machines.CanDebug, machines.CanSnapshot, machines.CanDrives, machines.CanBoot, machines.CanDriveControl, machines.CanPrinter,
		},
	}
}

// Reset implements [machines.Machine]. It also lets go of keys, empties the control
// ports and drops what was still to be typed.
func (m *Machine) Reset(context.Context) error {
	m.reset()
	return nil
}

func (m *Machine) reset() {
	m.change((*board).powerOn)
	m.console, m.typist, m.exited = c64os.Editor{}, typist.Typist{}, false
}

// Close implements [machines.Machine]. A machine holds nothing but memory.
func (m *Machine) Close() error { return nil }

// Now implements [machines.Clock].
func (m *Machine) Now() machines.Time {
	cycles := m.board.Now()
	return machines.Time{Cycles: cycles, Frames: cycles / m.board.vic.FrameCycles()}
}

// Beam implements [machines.Raster]. It is the place of the next instruction's first cycle.
func (m *Machine) Beam() machines.Beam {
	line, cycle := m.board.vic.Beam(m.board.cpu.Cycle)
	return machines.Beam{Line: line, Cycle: cycle}
}

// SetExitPort implements [machines.ExitPort].
func (m *Machine) SetExitPort(on bool) { m.exitPort = on }

// StateHash implements [machines.Hasher].
func (m *Machine) StateHash() string {
	b := m.board.appendState(make([]byte, 0, 70<<10))
	b = binary.AppendVarint(binary.AppendVarint(b, m.typist.Next), int64(m.typist.Waited))
	sum := sha256.Sum256(append(b, m.Untyped()...))
	return hex.EncodeToString(sum[:8])
}
