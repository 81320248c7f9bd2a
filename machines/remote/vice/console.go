package vice

import (
	"bytes"
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

// A console follows the system by checkpoints on its landmarks, so that no output is lost
// however fast it scrolls.
type console struct {
	c64os.Editor
	earlier   string // output that was taken from the editor, and not yet reported
	failure   *machines.GuestError
	returned  machines.Registers
	commanded bool
}

func (c *console) report(reason machines.Reason) machines.Stop {
	stop := machines.Stop{Reason: reason, Output: c.earlier + c.Take(), Error: c.failure, Commanded: c.commanded}
	if reason == machines.Prompt {
		stop.Returned, c.Muted = c.returned, true
	}
	c.earlier, c.failure, c.returned, c.commanded = "", nil, nil, false
	return stop
}

var landmarkAddresses = func(l c64os.Landmarks) []uint16 {
	return []uint16{l.Print, l.ColdStart, l.Ready, l.GetCommand, l.GotCommand, l.Returned, l.Failed, c64os.BreakHandler}
}(c64os.Commodore)

func landmarks() (marks []mark) {
	for _, a := range landmarkAddresses {
		marks = append(marks, markAt(a))
	}
	return marks
}

// systemPages reads page zero and the stack, if the CPU is about to run the firmware's
// code: from ROM, or from a copy in the RAM beneath. Otherwise it returns nil.
func (m *Machine) systemPages(ctx context.Context) (*cbmbasic.Memory, error) {
	if m.bankAt(cpuSpace, m.cpu.pc) == ramSpace {
		var seen, rom [6]byte
		if err := m.peek(ctx, cpuSpace, m.cpu.pc, seen[:]); err != nil {
			return nil, err
		}
		if err := m.peek(ctx, romSpace, m.cpu.pc, rom[:]); err != nil || !bytes.Equal(seen[:], rom[:]) {
			return nil, err
		}
	}
	return &m.pages, m.peek(ctx, ramSpace, 0, m.pages[:0x200])
}

// passLandmark notes the CPU's arrival, if that is at a landmark.
func (m *Machine) passLandmark(ctx context.Context) error {
	if _, armed := m.marks[markAt(m.cpu.pc)]; !armed || m.cpu.pc < c64os.BasicTop {
		return nil
	}
	ram, err := m.systemPages(ctx)
	if ram == nil || err != nil {
		return err
	}
	switch c, l := &m.console, c64os.Commodore; m.cpu.pc {
	case l.Print:
		var pointers [1]byte
		if err := m.peek(ctx, ioSpace, 0xD018, pointers[:]); err != nil {
			return err
		}
		const secondSet = 0x06
		c.Indent(int(ram[c64os.CursorColumn]) % c64os.Columns)
		c.Print(m.cpu.a, pointers[0]&0x0E == secondSet)
	case l.ColdStart, l.Ready, l.GetCommand:
		c.Mute()
	case l.GotCommand:
		c.Muted, c.commanded = false, true
		if c.failure != nil && !c64os.InProgram(c.failure) {
			c.failure = nil
		}
	case l.Failed:
		c.failure = c64os.Worse(c.failure, c64os.Failure(m.cpu.x, ram))
	case l.Returned:
		c.returned = m.cpu.list()[1:] // the PC is the system's
	case c64os.BreakHandler:
		return m.noteBreak(ctx, ram)
	}
	return nil
}

// noteBreak reports a BRK, which the system answers by quietly clearing the screen.
func (m *Machine) noteBreak(ctx context.Context, ram *cbmbasic.Memory) error {
	const breakFlag = 0x10
	pushed := func(n byte) byte { return ram[0x100+int(m.cpu.s+n)] } // Y, X, A, P, PC
	at := (uint16(pushed(5)) | uint16(pushed(6))<<8) - 2
	var code [3]byte
	err := m.peekCode(ctx, at, &code)
	if err == nil && pushed(4)&breakFlag != 0 && code[0] == 0 {
		m.console.failure = crash("BRK", at)
	}
	return err
}

func crash(what string, at uint16) *machines.GuestError {
	return &machines.GuestError{Message: fmt.Sprintf("%s at $%04X", what, at), Address: new(uint32(at))}
}

// waiting says whether the system waits at its prompt or for input.
func (m *Machine) waiting(ctx context.Context) (machines.Reason, error) {
	const depth = 9 // enough for the editor, but not for a routine that was called from its wait
	if m.cpu.pc != c64os.Commodore.WaitKey {
		return "", nil
	}
	ram, err := m.systemPages(ctx)
	if ram == nil || err != nil || ram[c64os.KeyCount] != 0 {
		return "", err
	}
	if stack := ram[0x101+int(m.cpu.s) : 0x200]; c64os.Commodore.PromptOn(stack[:min(len(stack), depth)]) {
		return machines.Prompt, nil
	}
	return machines.Input, nil
}

// atRest reports whether the program is over or waiting.
func (m *Machine) atRest(ctx context.Context) (bool, error) {
	const waitBytes = 9
	if m.exited || m.jammed {
		return true, nil
	}
	var ram [c64os.CursorOff + 1]byte
	err := m.peek(ctx, ramSpace, 0, ram[:])
	inWait := m.cpu.pc-c64os.Commodore.WaitKey < waitBytes || m.bankAt(cpuSpace, m.cpu.pc) == kernalBank && ram[c64os.CursorOff] == 0
	return err == nil && inWait && ram[c64os.KeyCount] == 0 && m.Untyped() == "", err
}
