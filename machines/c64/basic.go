package c64

import (
	"context"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

func (b *board) basic() *cbmbasic.Memory { return (*cbmbasic.Memory)(&b.ram) }

// Tokenise implements [machines.Basic]. The file is a PRG for $0801.
func (m *Machine) Tokenise(p machines.Program) (file []byte, warnings []string, err error) {
	return c64os.Tokenise(p)
}

// List implements [machines.Basic], for PRG and P00 files.
func (m *Machine) List(p machines.Program) (listing string, warnings []string, err error) {
	return c64os.List(p)
}

// loadListing does what NEW and typing the lines would, so it needs the prompt.
func (m *Machine) loadListing(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	start, top := c64os.BasicStart, c64os.BasicTop
	reason, _ := m.waitingSoon()
	keep := reason == machines.Prompt && c64os.OnEmptyLine(m.board.basic())
	if keep {
		start, top = m.board.basic().Word(cbmbasic.ProgramStart), m.board.basic().Word(cbmbasic.MemoryTop)
	}
	loaded, changes, err := c64os.LayOut(p, start, top)
	if err == nil && !keep {
		loaded.Warnings, err = m.startAfresh(context.WithoutCancel(ctx), loaded.Warnings)
	}
	if err != nil {
		return machines.Loaded{}, err
	}
	m.fill(changes)
	return loaded, nil
}

// InspectBasic implements [machines.Basic].
func (m *Machine) InspectBasic(_ context.Context, q machines.BasicQuery) (machines.BasicState, error) {
	return c64os.Inspect(m.board.basic(), q)
}

// notePrintedError serves firmware that has no landmark for errors.
func (m *Machine) notePrintedError() {
	m.seen.Failure = c64os.Worse(m.seen.Failure, c64os.PrintedError(m.console.Recent[:]))
	clear(m.console.Recent[:])
}

// BasicLine implements [machines.Basic].
func (m *Machine) BasicLine() (line int, running bool) {
	b := m.board
	line = b.basic().Word(cbmbasic.CurrentLine)
	// The number is stale at the prompt, and so in a routine that was called from there.
	return line, line>>8 != c64os.DirectMode && !m.console.Muted && b.banks[0xA] == basicBank && !m.firmware.promptWithin(b, 0x100)
}

// BasicStatement implements [machines.Basic].
func (m *Machine) BasicStatement() (address uint32, known bool) {
	return uint32(m.firmware.Statement), m.firmware.Statement != 0
}

// BasicEntering implements [machines.Basic].
func (m *Machine) BasicEntering() (line int, entering bool) {
	b, at := m.board, m.firmware.Statement
	// An interrupt comes back to here, and the visit counts then.
	if at == 0 || b.cpu.PC != at || b.cpu.Interrupting() || !m.firmware.running(b) {
		return 0, false
	}
	return c64os.Entering(b.basic())
}

// BasicNumber implements [machines.Basic].
func (m *Machine) BasicNumber(name string) (float64, error) { return m.board.basic().Number(name) }
