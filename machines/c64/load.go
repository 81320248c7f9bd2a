package c64

import (
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

// A program is one that has been checked and is sure to load.
type program struct {
	c64os.Program
	cartridge *anyCartridge
}

// Load implements [machines.Loader]. It takes PRG and P00 files, which go to RAM
// whatever is banked in, and CRT files. Putting a cartridge in resets the machine.
func (m *Machine) Load(ctx context.Context, source machines.Program) (machines.Loaded, error) {
	if medium := (machines.Medium{Name: source.Name, File: source.File}); len(source.File) > 0 && m.driveFor(medium) != "" {
		return m.loadMedium(ctx, medium, false)
	}
	if source.Listing != "" {
		return m.loadListing(ctx, source)
	}
	p, err := parseProgram(source)
	if err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", source.Name, err)
	}
	m.load(p)
	return p.Loaded, nil
}

// Start implements [machines.Loader]. It enters RUN or SYS at the prompt, so a
// program may end with RTS. If it has to reset the machine, it takes any cartridge out.
func (m *Machine) Start(ctx context.Context, source machines.Program) (machines.Loaded, error) {
	if medium := (machines.Medium{Name: source.Name, File: source.File}); len(source.File) > 0 && m.driveFor(medium) != "" {
		return m.loadMedium(ctx, medium, true)
	}
	if source.Listing != "" {
		loaded, err := m.loadListing(ctx, source)
		if err == nil {
			m.enter("RUN")
		}
		return loaded, err
	}
	p, err := parseProgram(source)
	if err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", source.Name, err)
	}
	if p.cartridge != nil {
		m.load(p)
		return p.Loaded, nil
	}
	if ctx = context.WithoutCancel(ctx); !m.atEmptyPrompt(ctx) {
		if p.Warnings, err = m.startAfresh(ctx, p.Warnings); err != nil {
			return machines.Loaded{}, err
		}
	}
	m.load(p)
	if command := p.Command(); command != "" {
		m.enter(command)
	} else {
		m.change(func(b *board) { b.cpu.Jump(m.firmware.Ready) })
	}
	return p.Loaded, nil
}

// atEmptyPrompt lets a machine that is at rest come round to where it takes a command.
func (m *Machine) atEmptyPrompt(ctx context.Context) bool {
	if !m.atRest() {
		return false
	}
	stop, _ := m.Run(ctx, machines.Limit{Idle: true, Frames: 1})
	return stop.Reason == machines.Prompt && c64os.OnEmptyLine(m.board.basic())
}

// startAfresh boots the machine without a cartridge, and adds a warning if that loses anything.
func (m *Machine) startAfresh(ctx context.Context, warnings []string) ([]string, error) {
	const bootFrames = 300 // the original spends a third of them testing RAM
	if m.Now().Frames > 0 {
		warnings = append(warnings, c64os.ResetWarning)
	}
	if !m.board.slot.cart.IsRAM() {
		m.change(func(b *board) { b.insert(anyCartridge{}) })
	}
	m.reset()
	stop, err := m.Run(ctx, machines.Limit{Idle: true, Frames: bootFrames})
	if err == nil && stop.Reason != machines.Prompt {
		err = fmt.Errorf("the %s firmware did not reach its prompt", m.firmware.name)
	}
	return warnings, err
}

// enter puts a command in the keyboard buffer, which holds ten characters.
func (m *Machine) enter(command string) {
	m.change(func(b *board) {
		b.ram[c64os.KeyCount] = byte(copy(b.ram[c64os.KeyBuffer:], command+"\r"))
	})
}

func (m *Machine) load(p program) {
	if p.cartridge != nil {
		m.change(func(b *board) { b.insert(*p.cartridge) })
		m.reset()
		return
	}
	m.fill(append(p.Segments, p.Pointers()...))
}

func (m *Machine) fill(segments []machines.Segment) {
	m.change(func(b *board) {
		for _, s := range segments {
			b.fillRAM(uint16(s.Address), s.Data)
		}
	})
}

func parseProgram(source machines.Program) (program, error) {
	if c64os.IsCartridge(source) {
		return parseCartridge(source.Name, source.File)
	}
	p, err := c64os.Parse(source)
	return program{Program: p}, err
}
