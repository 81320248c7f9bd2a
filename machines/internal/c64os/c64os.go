// Package c64os is what one must know of a C64's operating system: where it keeps things,
// how it loads and starts programs, and what its keys and screen mean.
//
// The native machine uses the functions. An adapter, which reaches a machine only through a
// [Bus], embeds a [System] and runs with its [Watcher].
package c64os

import (
	"bytes"
	"encoding/binary"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
)

// The layout of the screen, and of BASIC after a reset.
const (
	Rows, Columns = 25, 40
	BasicStart    = 0x0801
	BasicTop      = 0xA000
	DirectMode    = 0xFF // in the high byte of the current line
)

// Variables that every firmware has.
const (
	OutputDevice = 0x9A
	LoadEnd      = 0xAE
	KeyCount     = 0xC6
	CursorOff    = 0xCC // zero only while the editor waits for a key
	ScreenLine   = 0xD1
	CursorColumn = 0xD3
	QuoteMode    = 0xD4
	LineLength   = 0xD5
	CursorRow    = 0xD6
	LineLinks    = 0xD9 // a byte a row, with bit 7 set where a line begins
	KeyBuffer    = 0x0277
	ScreenPage   = 0x0288
	KeyLimit     = 0x0289
)

// BreakHandler is where BRK goes unless a program says otherwise.
const BreakHandler = 0xFE66

// ResetWarning is for a program that could not be loaded without a reset.
const ResetWarning = "the machine was not at an empty prompt, so it was reset first and its memory is lost"

// Landmarks are the addresses at which the CPU gives away what the system is doing.
// Watching them changes nothing in the machine.
type Landmarks struct {
	Print      uint16 // the character in A goes to the screen
	AnyDevice  bool   // or rather, to the output device
	WaitKey    uint16 // on every turn of the editor's wait for a key
	ColdStart  uint16 // the banner follows
	Ready      uint16 // "READY." follows
	GetCommand uint16 // the JSR that waits for a command
	GotCommand uint16 // the command has been echoed, and is about to run
	Returned   uint16 // SYS has control again; 0 if not known
	Statement  uint16 // a statement of BASIC follows; 0 if not known
	Failed     uint16 // BASIC's error number is in X; 0 if not known
	LoadCall   uint16 // the JSR by which LOAD gets a byte from the bus, if that is not to ACPTR
}

var (
	// Commodore has the original firmware's, which the built-in one keeps.
	Commodore = Landmarks{
		Print: 0xE716, WaitKey: 0xE5CD, ColdStart: 0xE394, Ready: 0xA474, GetCommand: 0xA483, GotCommand: 0xA486,
		Returned: 0xE147, Statement: 0xA7E4, Failed: 0xA43A,
	}
	// OpenROMs has those of Debian's build, the only one whose checksum is known.
	OpenROMs = Landmarks{
		Print: 0xF1CA, AnyDevice: true, WaitKey: 0xF689, ColdStart: 0xE394, Ready: 0xAC05, GetCommand: 0xAC13, GotCommand: 0xAC4C,
		LoadCall: 0xE7B1,
	}
)

// PromptOn reports whether a part of the stack holds the prompt's wait for a command.
func (l *Landmarks) PromptOn(stack []byte) bool {
	var caller [2]byte
	binary.LittleEndian.PutUint16(caller[:], l.GetCommand+2) // as JSR pushes it
	return bytes.Contains(stack, caller[:])
}

// OnEmptyLine reports whether a command entered now would stand alone.
func OnEmptyLine(ram *cbmbasic.Memory) bool {
	line := ram[ram.Word(ScreenLine):]
	for _, code := range line[:min(len(line), int(ram[LineLength])+1)] {
		if code&0x7F != ' ' {
			return false
		}
	}
	return ram[QuoteMode] == 0
}
