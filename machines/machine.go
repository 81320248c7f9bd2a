// Package machines defines what every machine has in common, whether it is
// emulated here or reached across a socket. It holds only interfaces and values.
//
// [Machine] is small, and every other ability is an optional interface. Most
// programs want neither directly: package session drives any machine, and
// package catalog makes one from a model name.
//
// A machine is not safe for concurrent use. Separate machines share nothing.
package machines

import (
	"context"
	"slices"

	"github.com/vblank-emu/vblank/video"
)

// A Machine is a computer that runs only when asked.
type Machine interface {
	Info() Info
	// Reset switches the machine off and on again. Cartridges stay in, and the
	// cycle and frame counts go on from where they were. The machine is left at
	// its first instruction; run it with [Limit.Idle] to reach the prompt.
	Reset(ctx context.Context) error
	// Run runs until the first of the limits is reached, or the guest halts or
	// exits. It stops only between instructions. When ctx ends first it returns
	// ctx's error, and the machine can run on from there.
	Run(ctx context.Context, limit Limit) (Stop, error)
	// Frame returns the last whole picture, which the caller then owns.
	Frame(ctx context.Context) (*video.Frame, error)
	Close() error
}

// Info describes one machine as it is fitted.
type Info struct {
	Model    string // "c64"
	CPU      string // the instruction set: "6502", "65c02", "65c12"
	Firmware string // "builtin", "original", ...; empty where there is none
	// ClockRate is CPU cycles a second, and FrameRate frames a second. A machine
	// without a display still counts nominal frames.
	ClockRate int64
	FrameRate float64
	// BigEndian is set if a number's highest byte comes first in memory.
	BigEndian bool
	// Origin is where code goes when its source names no address.
	Origin uint32
	// Encoding is the code of the text that it prints: "petscii", or empty for ASCII.
	Encoding string
	// Dialect is the assembler that source is taken to be for where several would fit:
	// "beebasm". If it is empty, such source is refused.
	Dialect string
	// FirmwareBanks names the banks of memory that hold the system's own code.
	FirmwareBanks []string
	Abilities     []Ability
}

// Can reports whether the machine has the ability.
func (i Info) Can(a Ability) bool { return slices.Contains(i.Abilities, a) }

// An Ability is something that not every machine can do. A method whose ability
// a machine lacks returns an error that matches [errors.ErrUnsupported].
type Ability string

// The abilities, with the interface or method that each stands for.
const (
	CanPicture      Ability = "picture"       // [Machine.Frame]
	CanPrompt       Ability = "prompt"        // [Limit.Idle]
	CanClock        Ability = "clock"         // [Clock]
	CanMemory       Ability = "memory"        // [Memory]
	CanRegisters    Ability = "registers"     // [Processor]
	CanLoad         Ability = "load"          // [Loader]
	CanBasic        Ability = "basic"         // [Basic]
	CanKeyboard     Ability = "keyboard"      // [Keyboard]
	CanJoystick     Ability = "joystick"      // [Joysticks]
	CanPaddles      Ability = "paddles"       // [Paddles]
	CanMouse        Ability = "mouse"         // [Mice]
	CanControls     Ability = "controls"      // [Controls]
	CanKeyBuffer    Ability = "key_buffer"    // [KeyBuffer]
	CanScreenText   Ability = "screen_text"   // [TextScreen]
	CanKeyMatrix    Ability = "key_matrix"    // [KeyMatrix]
	CanPrintLog     Ability = "print_log"     // [PrintLog]
	CanPaging       Ability = "paging"        // [Pager]
	CanDrives       Ability = "drives"        // [Drives]
	CanBoot         Ability = "boot"          // [Booter]
	CanDriveControl Ability = "drive_control" // [DriveController]
	CanPrinter      Ability = "printer"       // [Printer]
	CanAudio        Ability = "audio"         // [Speaker]
	CanSoundLog     Ability = "sound_log"     // [SoundLog]
	CanVoices       Ability = "voices"        // [Voices]
	CanBeam         Ability = "beam"          // [Raster]
	CanChips        Ability = "chips"         // [Chipset]
	CanDebug        Ability = "debug"         // [Debugger]
	CanSnapshot     Ability = "snapshot"      // [Snapshotter]
	CanHash         Ability = "state_hash"    // [Hasher]
	CanPoint        Ability = "pointing"      // [Pointing]
	CanSerialLog    Ability = "serial_log"    // [SerialLog]
	CanProcessors   Ability = "processors"    // [Multiprocessor]
	CanSystem       Ability = "system"        // [System]

	// Only adapters have these.
	CanCountFrames Ability = "frame_count" // a [Clock] whose cycles are always zero
	CanPads        Ability = "pads"        // [Pads]
	CanSave        Ability = "save"        // [Saver]
	CanLive        Ability = "live"        // [Live]
	CanOperate     Ability = "operations"  // [Operator]
)

// Time is how long a machine has run since it was made.
type Time struct {
	Cycles int64
	Frames int64
}

// A Clock counts a machine's time exactly.
type Clock interface {
	Now() Time
}

// A Hasher sums up everything that decides what a machine will do next.
type Hasher interface {
	StateHash() string
}
