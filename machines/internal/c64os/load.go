package c64os

import (
	"context"
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/machines"
)

// Load implements [machines.Loader].
func (s *System) Load(ctx context.Context, source machines.Program) (machines.Loaded, error) {
	if source.Listing != "" {
		return s.loadListing(ctx, source)
	}
	p, err := s.parse(source)
	if err != nil {
		return machines.Loaded{}, err
	}
	return p.Loaded, s.store(ctx, append(p.Segments, p.Pointers()...))
}

// Start implements [machines.Loader]. It enters RUN or SYS at the prompt, so a program may
// end with RTS.
func (s *System) Start(ctx context.Context, source machines.Program) (machines.Loaded, error) {
	if source.Listing != "" {
		loaded, err := s.loadListing(ctx, source)
		if err != nil {
			return loaded, err
		}
		return loaded, s.enter(ctx, "RUN")
	}
	p, err := s.parse(source)
	if err != nil {
		return machines.Loaded{}, err
	}
	ready, err := s.atEmptyPrompt(ctx)
	if err == nil && !ready {
		p.Warnings, err = s.startAfresh(ctx, p.Warnings)
	}
	if err == nil {
		err = s.store(ctx, append(p.Segments, p.Pointers()...))
	}
	switch command := p.Command(); {
	case err != nil:
		return machines.Loaded{}, err
	case command == "" && s.deep != nil:
		return p.Loaded, s.deep.SetRegisters(ctx, machines.Registers{{Name: "pc", Value: uint32(Commodore.Ready)}})
	default: // an empty line, too, takes BASIC through its vectors
		return p.Loaded, s.enter(ctx, command)
	}
}

func (s *System) parse(source machines.Program) (Program, error) {
	if IsCartridge(source) {
		return Program{}, fmt.Errorf("%s: a cartridge cannot be written to memory; the model c64 takes it: %w", source.Name, errors.ErrUnsupported)
	}
	p, err := Parse(source)
	if err != nil {
		return p, fmt.Errorf("%s: %w", source.Name, err)
	}
	for _, segment := range p.Segments {
		if s.deep == nil && segment.Address < 0xE000 && int(segment.Address)+len(segment.Data) > 0xD000 {
			return p, fmt.Errorf("%s has bytes from $D000 to $DFFF, where this machine's writes go to the chips; the models c64 and vice reach the RAM there: %w",
				source.Name, errors.ErrUnsupported)
		}
	}
	return p, nil
}

// loadListing does what NEW and typing the lines would, so it needs the prompt.
func (s *System) loadListing(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	ready, err := s.atEmptyPrompt(ctx)
	if err != nil {
		return machines.Loaded{}, err
	}
	start, top := BasicStart, BasicTop
	if ready {
		start, top = s.ram.Word(cbmbasic.ProgramStart), s.ram.Word(cbmbasic.MemoryTop)
	}
	loaded, changes, err := LayOut(p, start, top)
	if err == nil && !ready {
		loaded.Warnings, err = s.startAfresh(ctx, loaded.Warnings)
	}
	if err != nil {
		return machines.Loaded{}, err
	}
	return loaded, s.store(ctx, changes)
}

func (s *System) store(ctx context.Context, segments []machines.Segment) error {
	poke := s.bus.Poke
	if s.deep != nil {
		poke = s.deep.PokeRAM
	}
	for _, segment := range segments {
		if err := poke(ctx, uint16(segment.Address), segment.Data); err != nil {
			return err
		}
	}
	return nil
}

func (s *System) atEmptyPrompt(ctx context.Context) (bool, error) {
	if err := s.look(ctx); err != nil {
		return false, err
	}
	return s.untyped == "" && waiting(s.ram) == machines.Prompt && OnEmptyLine(s.ram), nil
}

// startAfresh boots the machine, and adds a warning if that may lose anything.
func (s *System) startAfresh(ctx context.Context, warnings []string) ([]string, error) {
	const (
		bootFrames = 500 // the original spends a hundred testing RAM
		step       = 5
	)
	if !s.output.booting {
		warnings = append(warnings, ResetWarning)
	}
	// RAM outlasts a reset, and must not seem to be at the prompt before it is.
	if err := s.bus.Poke(ctx, LineLength, []byte{0}); err != nil {
		return nil, err
	}
	if err := s.bus.Reset(ctx); err != nil {
		return nil, err
	}
	s.untyped, s.output = "", transcript{booting: true}
	for range bootFrames / step {
		if err := s.bus.Advance(ctx, step); err != nil {
			return nil, err
		}
		if ready, err := s.atEmptyPrompt(ctx); ready || err != nil {
			return warnings, err
		}
	}
	return nil, errors.New("the machine did not reach BASIC's prompt after a reset: take out any cartridge, and close any menu")
}

// enter gives a command at the empty prompt.
func (s *System) enter(ctx context.Context, command string) error {
	s.output.take(true) // what came before is not this program's
	s.output.echo = command
	return s.press(ctx, []byte(command+"\r"))
}
