package bbc

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/internal/bbcbasic"
	ula "github.com/vblank-emu/vblank/internal/chips/tube"
	"github.com/vblank-emu/vblank/machines"
)

// landmarks are the addresses at which the CPU gives away what the system is doing.
// Watching them changes nothing in the board.
type landmarks struct {
	// In the operating system:
	started   uint16 // the second instruction after a reset
	print     uint16 // the code in A goes to the VDU driver
	beginWait uint16 // for a key, once it is settled whether there is a time limit
	waitKey   uint16 // on every turn of that wait
	// Its pointers into the keyboard's buffer:
	keysOut, keysIn uint16

	// In BASIC:
	getCommand uint16 // ">" follows
	gotCommand uint16 // the command has been echoed, and is about to run
	returned   uint16 // CALL has control again
	failed     uint16 // an error's handler has been chosen
	ownHandler uint16 // the one that reports it and stops
}

var (
	// OS 1.20 and BASIC II.
	modelBLandmarks = landmarks{
		started: 0xD9CF, print: 0xC4C0, beginWait: 0xDEC9, waitKey: 0xDEE6, keysOut: 0x2D8, keysIn: 0x2E1,
		getCommand: 0x8B06, gotCommand: 0x8B0B, returned: 0x8F17, failed: 0xB413, ownHandler: 0xB433,
	}
	// MOS 3.20 and BASIC IV.
	masterLandmarks = landmarks{
		started: 0xE366, print: 0xC027, beginWait: 0xE7BE, waitKey: 0xE7D7, keysOut: 0x2D7, keysIn: 0x2E0,
		getCommand: 0x8F8F, gotCommand: 0x8F97, returned: 0x92FD, failed: 0xB296, ownHandler: 0xB2AF,
	}
)

// What both systems have in the same place.
const (
	serviceEntry = 0x8003 // of a sideways ROM
	oscli        = 0xFFF7

	timedWait      = 0xE6
	errorPointer   = 0xFD
	escapeFlag     = 0xFF
	keyboardStatus = 0x25A
	softKeyLeft    = 0x268 // characters of a function key's text
	capsLockOff    = 0x10
	keyBuffer      = 0x300 // plus a pointer, which runs from &E0 to &FF
	keyBufferSize  = 32

	basicErrorLine = 0x08
	basicText      = 0x0B
	basicHandler   = 0x16
	commandPage    = 0x07
)

// A processor is a CPU and the memory that it sees now.
type processor interface {
	registers() *cpu6502.State
	peek(a uint16) byte
	// poke is for a board that is in sync, inside [Machine.change].
	poke(a uint16, v byte)
}

func peekWord(p processor, a uint16) uint16 { return uint16(p.peek(a)) | uint16(p.peek(a+1))<<8 }

// peekText returns the printable text at an address.
func peekText(p processor, a uint16) string {
	var text []byte
	for c := p.peek(a); c >= ' ' && c < 0x7F && len(text) < 0xFF; c = p.peek(a) {
		text, a = append(text, c), a+1
	}
	return string(text)
}

// watchLandmarks sets the CPU's breakpoints for a run.
func (m *Machine) watchLandmarks(limit *machines.Limit) {
	b := m.board
	l := &b.firmware.landmarks
	for _, a := range [...]uint16{l.started, l.print, serviceEntry, oscli} {
		b.cpu.SetBreakpoint(a, true)
	}
	language := b.cpu
	if b.parasite != nil {
		language = b.parasite.cpu
	}
	for _, a := range [...]uint16{l.getCommand, l.gotCommand, l.returned, l.failed} {
		language.SetBreakpoint(a, true)
	}
	wanted := b.probe.Executes(l.waitKey) || slices.Contains(limit.Addresses, uint32(l.waitKey))
	m.seeksWait = limit.Idle && !wanted
	b.cpu.SetBreakpoint(l.beginWait, m.seeksWait || b.probe.Executes(l.beginWait))
	b.cpu.SetBreakpoint(l.waitKey, wanted)
}

// watchWait stops the CPU in the wait for a key only while that can end the run, as a
// loop with a breakpoint in it cannot be skipped.
func (m *Machine) watchWait() {
	if b := m.board; m.seeksWait {
		b.cpu.SetBreakpoint(b.firmware.waitKey, m.typist.Next == 0 && b.ram[timedWait] == 0)
	}
}

// passLandmark notes the CPU's arrival at a breakpoint.
func (m *Machine) passLandmark() {
	const bootService = 3
	b := m.board
	switch l, pc, k := &b.firmware.landmarks, b.cpu.PC, b.banks[b.cpu.PC>>8]; {
	case pc == serviceEntry && b.cpu.A == bootService && m.booting:
		// The filing systems are about to look at the keys.
		m.typist.Next = min(m.typist.Next, b.Now()+keyCycles)
	case k == b.firmware.basicBank && b.parasite == nil:
		m.passBasicLandmark(b)
	case k != osBank:
	case pc == l.beginWait:
		m.watchWait()
	case pc == l.print && b.parasite != nil:
		m.printWithTube(b.cpu.A)
	case pc == l.print:
		m.print(b.cpu.A)
	case pc == l.started:
		m.transit, m.starting = transit{}, true
		m.console.Mute()
	case pc == oscli && m.console.Muted:
		// If !BOOT is loaded or typed in, the system has more to say first.
		command := b.bootCommand()
		m.console.Muted = command == "" || command[0] == 'E' || command[0] == 'L'
		m.starting = m.starting && m.console.Muted
	}
}

// bootCommand returns the command that OSCLI is being given, if it is for a disc's !BOOT.
func (b *board) bootCommand() string {
	if command := peekText(b, uint16(b.cpu.Y)<<8|uint16(b.cpu.X)); strings.HasSuffix(command, "!BOOT") {
		return command
	}
	return ""
}

// passParasiteLandmark notes the second processor's arrival at a breakpoint. BASIC is in
// RAM there, and a program may have taken its place.
func (m *Machine) passParasiteLandmark() {
	const enough = 8
	p, w := m.board.parasite, m.board.firmware
	pc := int(p.cpu.PC)
	at := pc - sidewaysPage<<8
	switch {
	case at < 0 || at > bankSize-enough || !bytes.Equal(p.ram[pc:pc+enough], w.banks[w.basicBank][at:at+enough]):
	case p.cpu.PC == w.getCommand:
		m.starting = false
		// The host has yet to print what is in the Tube.
		m.transit.prompting, m.transit.promptAt = true, p.printed+uint8(p.ula.Queued(ula.Host, 1))+1
	default:
		m.passBasicLandmark(p)
	}
}

// passBasicLandmark is for the processor that is running BASIC.
func (m *Machine) passBasicLandmark(p processor) {
	switch l := &m.board.firmware.landmarks; p.registers().PC {
	case l.getCommand:
		m.console.Mute()
		m.starting = false
	case l.gotCommand:
		m.console.Muted, m.seen.Commanded, m.transit.prompting = false, true, false
		if m.seen.Failure != nil && m.seen.Failure.Line == nil && m.seen.Failure.Address == nil {
			m.seen.Failure = nil
		}
	case l.returned:
		m.seen.Returned = *p.registers()
	case l.failed:
		if peekWord(p, basicHandler) == l.ownHandler {
			m.console.Muted = false
			m.seen.Failure = basicError(p)
		}
	}
}

// basicError describes the error that BASIC is about to report. STOP is none.
func basicError(p processor) *machines.GuestError {
	const firstProgramPage = 0x04 // the system builds its own errors below
	_, onParasite := p.(*parasite)
	block := peekWord(p, errorPointer)
	e := &machines.GuestError{Message: strings.TrimSpace(bbcbasic.Memory(p.peek).Message(block + 1))}
	switch brk := block - 1; {
	case e.Message == "STOP" && p.peek(block) == 0:
		return nil
	case brk>>8 >= firstProgramPage && brk>>8 < sidewaysPage, onParasite && brk>>8 >= osPage && brk < clientStart:
		if e.Address = new(uint32(brk)); e.Message == "" || p.peek(block+1+uint16(len(peekText(p, block+1)))) != 0 {
			e.Message = fmt.Sprintf("BRK at &%04X", brk)
		}
	}
	if p.peek(basicText+1) != commandPage {
		e.Line = new(int(peekWord(p, basicErrorLine)))
	}
	return e
}

func (b *board) bufferedKeys() int {
	return int(b.ram[b.firmware.keysIn]-b.ram[b.firmware.keysOut]) % keyBufferSize
}

// waiting says whether the system waits at its prompt or for input.
func (b *board) waiting() (machines.Reason, bool) {
	l := &b.firmware.landmarks
	if b.cpu.PC != l.waitKey || b.cpu.Interrupting() || b.input.breakHeld ||
		b.ram[timedWait] != 0 || b.ram[softKeyLeft] != 0 || b.ram[escapeFlag]&0x80 != 0 || b.bufferedKeys() != 0 {
		return "", false
	}
	if b.parasite != nil && !b.parasite.awaitsAnswer() {
		return "", false
	}
	const depth = 16 // enough for OSWORD 0, but not for a routine that was called from its wait
	p := b.language()
	var stack [depth]byte
	for i, s := 0, int(p.registers().S)+1; i < depth && s <= 0xFF; i, s = i+1, s+1 {
		stack[i] = p.peek(0x100 + uint16(s))
	}
	caller := l.gotCommand - 1 // as JSR pushes it
	if bytes.Contains(stack[:], []byte{byte(caller), byte(caller >> 8)}) {
		return machines.Prompt, true
	}
	return machines.Input, true
}

// enter puts commands in the keyboard's buffer, for a machine that waits at its prompt.
// What does not fit is typed.
func (m *Machine) enter(commands string) {
	const deleteLine = "\x15"
	if typed := m.board.ram[0x101+int(m.board.cpu.S)]; typed != 0 { // the line's length, pushed from Y
		commands = deleteLine + commands
	}
	n := min(len(commands), keyBufferSize-1)
	m.typist.Add(commands[n:], m.board.Now()+2*keyCycles)
	m.change(func(b *board) {
		in := &b.ram[b.firmware.keysIn]
		for _, c := range []byte(strings.ReplaceAll(commands[:n], "\n", "\r")) {
			b.ram[keyBuffer+int(*in)] = c
			*in = (*in + 1) | 0xE0
		}
	})
}
