package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/hunk"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// Load puts a program in the machine, or a disk or tape in a drive, without running it. The symbols of source
// take the place of any that the session had.
func (s *Session) Load(ctx context.Context, p Program) (machines.Loaded, error) {
	return s.load(ctx, p, false)
}

// Start loads a program and starts it as a user would, so that the next
// [Session.Run] runs it. A machine that is not at its prompt is reset first. A disk is
// booted, and for a tape the command that starts it is typed.
//
// Source starts at its BASIC line if it has one, else at the entry that it
// states, else at a label "start" or "main", else at its first instruction.
// Unless the option exit_port was set, the exit port is on for source and off
// for anything else.
//
// On an Amiga, source with no org becomes an executable, which starts at its first byte,
// or a disk if it is a boot block.
func (s *Session) Start(ctx context.Context, p Program) (machines.Loaded, error) {
	return s.load(ctx, p, true)
}

// Code returns what the last source that was loaded assembled to, or nil. The
// caller may not change it.
func (s *Session) Code() *Code { return s.code }

func (s *Session) load(ctx context.Context, p Program, start bool) (machines.Loaded, error) {
	loader, err := ability[machines.Loader](s, machines.CanLoad)
	if err != nil {
		return machines.Loaded{}, err
	}
	if _, ok := s.machine.(machines.Shell); !ok && len(p.Arguments) > 0 {
		return machines.Loaded{}, fmt.Errorf("%s: programs on model %s take no arguments: leave them out", p.name(), s.info.Model)
	}
	if err := s.checkSameGame(); err != nil {
		return machines.Loaded{}, err
	}
	if p, err = p.Read(); err != nil {
		return machines.Loaded{}, err
	}
	if loader, err = s.withMusic(loader, p); err != nil {
		return machines.Loaded{}, err
	}
	program, code, err := s.prepare(ctx, p)
	if err != nil {
		return machines.Loaded{}, err
	}
	program.Arguments = p.Arguments
	if err := cmp.Or(ctx.Err(), s.confine(ctx, program, p.Open)); err != nil {
		return machines.Loaded{}, err
	}
	put := loader.Load
	if start {
		put = loader.Start
	}
	// Data that is loaded beside a program leaves its symbols and its exit port be.
	replaces := code != nil || start
	var loaded machines.Loaded
	drives, _ := s.Drives()
	err = s.leap(func() error {
		if loaded, err = put(ctx, program); err != nil {
			return err
		}
		if port, ok := s.machine.(machines.ExitPort); ok && s.autoExitPort && replaces {
			port.SetExitPort(code != nil && code.Dialect != "")
		}
		if start && code != nil && code.unplaced != nil && code.unplaced.file == nil {
			loaded.Entry, err = s.findBootCode(ctx)
			return err
		}
		return nil
	})
	if err != nil {
		return machines.Loaded{}, err
	}
	if s.afterNewGame(); drives != nil {
		loaded.Warnings = append(loaded.Warnings, s.noteMedia(drives, len(program.File))...)
	}
	if start || program.Listing != "" {
		s.exit, s.guestError, s.pending = nil, nil, nil
	}
	if replaces {
		s.history.retire(s.code)
		s.code, s.labels = code.placed(loaded), nil
		if s.code.awaitsStart() {
			loaded.Warnings = append(loaded.Warnings, "the program is on a disk and not in memory, so its addresses here mean nothing: "+placedAtStart)
		}
	}
	if code != nil {
		loaded.Warnings = append(loaded.Warnings, code.Warnings...)
	}
	if p.Symbols != nil {
		s.AddSymbols(p.Symbols)
		loaded.Warnings = append(loaded.Warnings, p.Symbols.Warnings...)
	}
	if replaces {
		loaded.Warnings = append(loaded.Warnings, s.followSymbols(ctx)...)
	}
	if start && len(s.armed) > 0 {
		if regs, err := s.Registers(ctx); err == nil && regs["pc"] == loaded.Entry {
			s.enter(ctx, loaded.Entry, true)
		}
	}
	return loaded, nil
}

// prepare turns a program into what a machine takes. The code is nil unless it
// was source or an executable.
func (s *Session) prepare(ctx context.Context, p Program) (machines.Program, *Code, error) {
	p, err := p.Read()
	if err != nil {
		return machines.Program{}, nil, err
	}
	program := machines.Program{Name: p.name()}
	switch kind, err := p.kind(); {
	case err != nil:
		return program, nil, err
	case kind == sniff.Basic, kind == sniff.Assembly && s.takesForListing(p):
		program, err := s.prepareListing(p)
		return program, nil, err
	case kind != sniff.Binary && s.info.CPU == "":
		program, err := s.withNoCPU(p)
		return program, nil, err
	case kind != sniff.Binary:
		code, err := assemble(p, s.info)
		if err != nil {
			return program, nil, err
		}
		if s.info.Dialect == vasm {
			return forAmiga(p, code)
		}
		program.Segments, program.Entry = code.Segments, code.Entry
		return program, code, nil
	case p.Address != "":
		program, err := s.prepareRaw(ctx, p)
		return program, nil, err
	case p.inf != nil && !sniff.AcornBasic(p.Data):
		p.Address, p.Entry = fmt.Sprint(uint16(p.inf.Load)), cmp.Or(p.Entry, fmt.Sprint(uint16(p.inf.Exec)))
		program, err := s.prepareRaw(ctx, p)
		return program, nil, err
	case p.Entry != "":
		return program, nil, fmt.Errorf("%s starts where its format says: an entry can be given only for source or raw code", p.name())
	}
	if err := cmp.Or(s.refuseForeign(p), s.checkMeant(p)); err != nil {
		return program, nil, err
	}
	program.File = p.Data
	program.Path, err = s.pathFor(p)
	return program, codeOfExecutable(p), err
}

// takesForListing settles text that could be anything, where BASIC may go unnumbered:
// on the machines whose assembler is BeebAsm, which grew out of that BASIC.
func (s *Session) takesForListing(p Program) bool {
	return s.info.Dialect == "beebasm" && !p.assembly && p.Dialect+p.Address+p.Entry == "" && sniff.MayBeListing(p.Path, p.Data)
}

// checkMeant refuses a file that is for another kind of machine, where the machine itself
// could not tell: anything passes for a PRG.
func (s *Session) checkMeant(p Program) error {
	if s.hostsAnySystem() || s.takesAsModule(p) {
		return nil
	}
	advice := "give a program file or source"
	name, err := catalog.Detect(p.name(), p.Data)
	meant, _ := catalog.Lookup(name)
	foreign := err == nil && meant.Name == name && (s.info.Encoding == petscii && meant.Encoding != petscii || hunk.Is(p.Data) && s.info.CPU != meant.CPU)
	if foreign || err == nil && slices.Contains(meant.Abilities, machines.CanDrives) {
		advice = "use model " + name
	}
	if medium := sniff.Medium(p.Path); foreign || medium != "" && !s.info.Can(machines.CanDrives) {
		return fmt.Errorf("%s is a %s, which model %s does not take: %s", p.name(), cmp.Or(medium, "file for another machine"), s.info.Model, advice)
	}
	return nil
}

func (s *Session) prepareRaw(ctx context.Context, p Program) (machines.Program, error) {
	if p.Symbols != nil { // for the address and the entry; the session gets them only if all goes well
		defer func(code *Code) { s.code, s.labels = code, nil }(s.code)
		s.AddSymbols(p.Symbols)
	}
	address, err := s.Address(ctx, p.Address)
	if err != nil {
		return machines.Program{}, fmt.Errorf("address %w", err)
	}
	if _, err := s.checkRange("", int64(address), len(p.Data)); err != nil {
		return machines.Program{}, fmt.Errorf("%s: %w", p.name(), err)
	}
	program := machines.Program{Name: p.name(), Segments: []machines.Segment{{Address: address, Data: p.Data}}, Entry: address}
	if p.Entry != "" {
		if program.Entry, err = s.Address(ctx, p.Entry); err != nil {
			return machines.Program{}, fmt.Errorf("entry %w", err)
		}
	}
	return program, nil
}
