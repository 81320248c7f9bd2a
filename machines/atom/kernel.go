package atom

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/vblank-emu/vblank/internal/atombasic"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/console"
	"github.com/vblank-emu/vblank/video/mc6847"
)

// Landmarks are the addresses at which the CPU gives away what the system is doing.
// Watching them changes nothing in the machine.
const (
	coldStart = 0xFF3F // the banner follows
	printChar = 0xFE52 // the character in A goes to the screen

	readKey     = 0xFE9A // OSRDCH begins; a key is not buffered, but scanned for
	waitRelease = 0xFE9F // on every turn of its wait for the last key to come up
	waitKey     = 0xFEA7 // and, six frames later, of its wait for the next
	gotKey      = 0xFE60 // it returns the character in A
	waitPage    = 0xFDFF // in paged mode, the full screen waits for a key
	scanRow     = 0xFE78 // where all of those read the keyboard, in a subroutine
	tapeStarted = 0xF977 // PLAY TAPE has been answered

	loadFromTape = 0xF96E // what loadVector holds without the DOS

	bitStart, pulseStart, pulseTest = 0xFC07, 0xFCBF, 0xFCCF // what reads the tape

	prompt     = 0xC2CF // ">" follows
	gotCommand = 0xC2D5 // the line has been echoed, and is about to run
	statement  = 0xC31B // a statement of BASIC follows
	testEscape = 0xC504 // BASIC looks at that key
	returned   = 0xC3C4 // LINK has control again
	failed     = 0xC9D8 // BASIC has been handed a BRK
	sayError   = 0xC9E7 // the statements that report it, unless a program has its own
)

// The system's variables.
const (
	randomSeed   = 0x08
	cursorRow    = 0xDE // its address
	cursorColumn = 0xE0 // the top bit says that the screen is turned off
	cursorMask   = 0xE1
	lineLength   = 0xE5 // so far, while OSRDCH waits for more of it
	lockMask     = 0xE7 // not zero once LOCK has made letters small
	loadVector   = 0x020C
)

var keyWaits = [...]uint16{waitKey, waitRelease, waitPage}

// watchLandmarks sets the CPU's breakpoints for a run. The waits for a key are tight
// loops, so they are watched only when that can end the run.
func (m *Machine) watchLandmarks(idle bool) {
	b := m.board
	for _, a := range [...]uint16{coldStart, printChar, prompt, gotCommand, returned, failed} {
		b.cpu.SetBreakpoint(a, true)
	}
	for _, a := range keyWaits {
		b.cpu.SetBreakpoint(a, idle || b.probe.Executes(a))
	}
}

// passLandmark notes the CPU's arrival at a breakpoint.
func (m *Machine) passLandmark() {
	switch cpu := m.board.cpu; cpu.PC {
	case printChar:
		m.print(cpu.A)
	case coldStart, prompt:
		m.console.Mute()
	case gotCommand:
		m.console.Muted, m.seen.Commanded = false, true
		if m.seen.Failure != nil && !inProgram(m.seen.Failure) {
			m.seen.Failure = nil
		}
	case returned:
		m.seen.Returned = cpu.State
	case failed:
		// A program's failure counts over that of a command after it, which is likely
		// to be input that was meant for the program.
		if failure := m.board.failure(); failure != nil && (m.seen.Failure == nil || inProgram(failure)) {
			m.seen.Failure = failure
		}
	}
}

func inProgram(e *machines.GuestError) bool { return e.Line != nil || e.Address != nil }

// print follows a character on its way to the screen.
func (m *Machine) print(c byte) {
	const right, down, clearScreen, home, rubOut = 9, 10, 12, 30, 127
	b := m.board
	column := b.ram[cursorColumn]
	switch r := rune(c); {
	case column >= 0x80:
	case c == down:
		m.console.NewLine()
	case c == clearScreen, c == home, c == '\r':
		m.console.EndLine()
	case c == right:
		m.console.Put(' ')
	case c == rubOut:
		m.console.Delete()
	case c >= ' ':
		if c > rubOut {
			r = screenRune(screenCode(c))
		}
		m.console.Put(r)
		at := console.Place{X: column, Y: byte((b.basic().Word(cursorRow) - screen) / columns), Foreground: 1}
		if mode := b.videoMode(); mode&mc6847.Graphics != 0 {
			at.Mode = byte(mode/mc6847.GM1&3) + 1 // as CLEAR numbers them
		}
		m.printed.Put(b.Now(), at, r)
	}
}

// screenCode returns what the system stores for a character over 127.
func screenCode(c byte) byte {
	if c += 0x20; c < 0x80 {
		c ^= 0x60
	}
	return c
}

// Printed implements [machines.PrintLog].
func (m *Machine) Printed() []machines.Printed { return m.printed.Printed() }

// pushed returns the word that starts so many bytes down the stack.
func (b *board) pushed(depth byte) uint16 {
	return uint16(b.ram[0x100+int(b.cpu.S+depth+1)]) | uint16(b.ram[0x100+int(b.cpu.S+depth+2)])<<8
}

// failure explains the BRK that BASIC has been handed, unless the program handles it.
func (b *board) failure() *machines.GuestError {
	memory, back := b.basic(), b.pushed(1)
	if memory.Word(atombasic.ErrorHandler) != sayError {
		return nil
	}
	at, number := back-2, byte(back)
	failure := &machines.GuestError{Message: fmt.Sprint("ERROR ", number)}
	meaning := atombasic.Meaning(number)
	switch k := b.banks[at>>8]; {
	case k < basicBank:
		failure, meaning = crash("BRK", at), ""
	case k == dosBank:
		meaning = b.textBefore(at)
	case number == 94 && b.pastLastLine():
		meaning = "the program ran past its last line: finish it with END"
	}
	if meaning != "" {
		failure.Message += ": " + meaning
	}
	if line, ok := b.basicLine(); ok {
		failure.Line = &line
	}
	return failure
}

// textBefore returns the words that the DOS has printed for an error. They lie just before
// its BRK, except for those of the controller's errors.
func (b *board) textBefore(brk uint16) string {
	code := b.roms[dosBank-basicBank][:brk%romSize]
	if text := code[len(bytes.TrimRight(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ?")):]; len(text) > 0 {
		return string(text)
	}
	return "the disc could not be read or written"
}

func crash(what string, at uint16) *machines.GuestError {
	return &machines.GuestError{Message: fmt.Sprintf("%s at $%04X", what, at), Address: new(uint32(at))}
}

// waiting says whether the system waits at its prompt or for input.
func (b *board) waiting() (machines.Reason, bool) {
	switch pc := b.cpu.PC; {
	case pc != waitKey && pc != waitPage && pc != waitRelease, b.input.inMatrix() != (pc == waitRelease):
		return "", false
	case pc != waitPage && b.promptWithin(9): // enough for OSRDCH, but not for a routine that was called from its wait
		return machines.Prompt, true
	}
	return machines.Input, true
}

// promptWithin reports whether so many of the stack's newest bytes hold the prompt's
// wait for a command.
func (b *board) promptWithin(depth int) bool {
	stack := b.ram[0x101+int(b.cpu.S) : 0x200]
	var caller [2]byte
	binary.LittleEndian.PutUint16(caller[:], gotCommand-1) // as JSR pushes it
	return bytes.Contains(stack[:min(len(stack), depth)], caller[:])
}

// scans is when the keyboard was last read, and what for. As nothing buffers keys, that is
// how the typist knows when to press one.
type scans struct {
	awaited int64 // by the system, wanting a key
	polled  int64 // by a program; this and the next are 0 once the system has taken over
	escape  int64 // by BASIC, for that key alone
}

// noteScan is told of each read of the keyboard.
func (b *board) noteScan(cycle int64) {
	const call = 2 // from a JSR to the address that it pushes
	switch pc := b.cpu.Current(); {
	case pc == testEscape:
		b.scans.escape = cycle
	case pc == scanRow && (b.pushed(0) == waitKey+call || b.pushed(0) == waitPage+call):
		b.scans = scans{awaited: cycle}
	case pc == scanRow && b.pushed(0)>>8 == scanRow>>8, pc != scanRow && b.banks[pc>>8] == kernelBank:
		b.scans = scans{awaited: b.scans.awaited}
	default:
		b.scans.polled = cycle
	}
}
