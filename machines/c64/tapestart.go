package c64

import (
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/internal/media/tap"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

// startTape starts the tape, on a machine at an empty prompt. It runs the machine until the
// first program is all but loaded, so that the caller's time is spent on the program.
func (m *Machine) startTape(ctx context.Context, loaded machines.Loaded) (machines.Loaded, error) {
	b := m.board
	warn := func(format string, a ...any) { loaded.Warnings = append(loaded.Warnings, fmt.Sprintf(format, a...)) }
	first, ok := b.tape.head.Tape().FirstProgram()
	if loaded.Booted = &ok; !ok {
		warn("the tape has no program in the KERNAL's format, so it was only inserted: run the loader that it was made for")
		return loaded, nil
	}
	loaded.Address = uint32(first.Address)
	if first.Relocatable {
		loaded.Address = c64os.BasicStart
	}
	loaded.End = loaded.Address + uint32(first.End-first.Address)

	m.enter(`LOAD"",1`)
	if err := m.playTo(ctx, first); err != nil {
		return machines.Loaded{}, err
	}
	const screen = 0x0400 // a file that goes below it starts itself
	switch {
	case !first.Sound:
		warn("both copies of the tape's first file are damaged, so RUN was not typed: get another copy")
	case loaded.Address < screen: // some are short on purpose, to start by the error
	case !first.Whole:
		warn("the tape's first file is shorter than its header says, so RUN was not typed: unless it starts itself, get another copy")
	default:
		command := "RUN"
		if loaded.Address > c64os.BasicStart || loaded.End <= c64os.BasicStart {
			command = fmt.Sprint("SYS", loaded.Address)
		}
		m.enter(command)
		m.console.Mute() // the rest of LOAD's messages
		m.console.Take()
	}
	const trailer = 5 // seconds
	if played, length := b.tape.head.Position(); length-played > trailer*int64(b.clockRate) {
		warn("the tape's first file is loaded, and %s of tape follow: if the program loads more, let it run for that long", b.minutes(length-played))
	}
	return loaded, nil
}

// playTo runs until the tape is just short of a program's end, or LOAD is over. It presses
// the Commodore key to cut short the pause after FOUND.
func (m *Machine) playTo(ctx context.Context, p tap.Program) error {
	b := m.board
	second := int64(b.clockRate)
	step, end := second/10, p.Loaded-second/50
	defer m.setTyped(matrix{})
	for patience := b.Now() + p.Loaded + 30*second; b.Now() < patience; {
		played, _ := b.tape.head.Position()
		if played >= end {
			break
		}
		var keys matrix
		keys.set(c64os.KeyNamed("COMMODORE"), played >= p.Found-second && !b.tape.moving())
		if keys != b.input.typed {
			m.setTyped(keys)
		}
		stop, err := m.Run(ctx, machines.Limit{Idle: true, Cycles: min(step, end-played)})
		if err != nil || stop.Reason != machines.Cycles {
			return err
		}
	}
	return nil
}

// startedByLoadError reports whether a ?LOAD ERROR did not lead to the prompt. Some tapes cause
// one on purpose, having taken over a vector that BASIC uses to report it.
func (m *Machine) startedByLoadError() bool {
	return m.seen.Failure != nil && m.seen.Failure.Message == "LOAD" && m.board.tape.inUse() && !m.console.Muted && !m.atRest()
}
