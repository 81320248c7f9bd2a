package c64

import (
	"bytes"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

const screenDevice = 3

// watchLandmarks sets the CPU's breakpoints for a run. The wait for a key is a tight
// loop, so it is watched only when that can end the run.
func (m *Machine) watchLandmarks(idle bool) {
	l, cpu := m.firmware.Landmarks, m.board.cpu
	for _, a := range [...]uint16{l.Print, l.ColdStart, l.Ready, l.GetCommand, l.GotCommand, l.Returned, l.Failed, c64os.BreakHandler} {
		cpu.SetBreakpoint(a, true)
	}
	cpu.SetBreakpoint(l.WaitKey, idle || m.board.probe.Executes(l.WaitKey))
}

// running reports whether the CPU is about to run the firmware's code: from ROM,
// or from a copy that a program has put in the RAM beneath.
func (s *system) running(b *board) bool {
	const compared = 6
	pc, rom := b.cpu.PC, s.roms.basic[:]
	if pc >= 0xE000 {
		rom = s.roms.kernal[:]
	}
	page := b.readable[pc>>8]
	return page != nil && bytes.HasPrefix(rom[pc%romSize:], page[byte(pc):min(int(byte(pc))+compared, len(page))])
}

// passLandmark notes the CPU's arrival at a breakpoint.
func (m *Machine) passLandmark() {
	if !m.firmware.running(m.board) {
		return
	}
	switch l := m.firmware.Landmarks; m.board.cpu.PC {
	case l.Print:
		if !l.AnyDevice || m.board.ram[c64os.OutputDevice] == screenDevice {
			m.console.Indent(int(m.board.ram[c64os.CursorColumn]) % 40)
			m.console.Print(m.board.cpu.A, m.lowerCase())
		}
	case l.ColdStart, l.Ready, l.GetCommand:
		if l.Failed == 0 {
			m.notePrintedError()
		}
		m.console.Mute()
	case l.GotCommand:
		m.console.Muted, m.seen.Commanded = false, true
		if m.seen.Failure != nil && !c64os.InProgram(m.seen.Failure) {
			m.seen.Failure = nil
		}
	case l.Failed:
		m.seen.Failure = c64os.Worse(m.seen.Failure, c64os.Failure(m.board.cpu.X, m.board.basic()))
	case l.Returned:
		m.seen.Returned = m.board.cpu.State
	case c64os.BreakHandler:
		m.noteBreak()
	}
}

// noteBreak reports a BRK, which the system answers by quietly clearing the screen.
func (m *Machine) noteBreak() {
	const breakFlag = 0x10
	b := m.board
	pushed := func(n byte) byte { return b.ram[0x100+int(b.cpu.S+n)] } // Y, X, A, P, PC
	at := (uint16(pushed(5)) | uint16(pushed(6))<<8) - 2
	if page := b.readable[at>>8]; pushed(4)&breakFlag == 0 || page == nil || page[byte(at)] != 0 {
		return // RESTORE, or a jump to here
	}
	m.seen.Failure = m.crash("BRK", at)
}

func (m *Machine) crash(what string, at uint16) *machines.GuestError {
	message := fmt.Sprintf("%s at $%04X", what, at)
	if k := m.board.banks[at>>12]; m.firmware.name == builtin().name && (k == basicBank || k == kernalBank) {
		message += ": the built-in firmware has no routine there, so the program may need the original ROMs"
	}
	return &machines.GuestError{Message: message, Address: new(uint32(at))}
}

// waiting says whether the system waits at its prompt or for input.
func (s *system) waiting(b *board) (machines.Reason, bool) {
	if b.cpu.PC != s.WaitKey || b.ram[c64os.KeyCount] != 0 || !s.running(b) {
		return "", false
	}
	const depth = 9 // enough for the editor, but not for a routine that was called from its wait
	if s.promptWithin(b, depth) {
		return machines.Prompt, true
	}
	return machines.Input, true
}

// promptWithin reports whether so many of the stack's newest bytes hold the prompt's
// wait for a command.
func (s *system) promptWithin(b *board, depth int) bool {
	stack := b.ram[0x101+int(b.cpu.S) : 0x200]
	return s.PromptOn(stack[:min(len(stack), depth)])
}

func (m *Machine) keyBufferFull() bool {
	b := m.board
	return b.banks[0xE] == kernalBank && b.ram[c64os.KeyCount] == b.ram[c64os.KeyLimit] && b.ram[c64os.KeyCount] != 0
}
