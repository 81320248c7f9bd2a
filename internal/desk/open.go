package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/c64gfx"
	"github.com/vblank-emu/vblank/internal/media/psid"
	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// Options say what a desk's own machine is. The zero value is the default model at its prompt.
type Options struct {
	// File is a path or a reference, and may be a saved state. Data, if set, is its content.
	File string
	Data []byte
	// Model is worked out from the file if it is empty.
	Model   string
	Options catalog.Options

	// These are as in [session.Program].
	Address, Entry, Dialect string
	Define                  map[string]int64
	IncludeDirs             []string
	Song                    int
	Arguments               []string

	// Symbols is another assembler's symbol file, for File.
	Symbols string
	// Media go in before File starts.
	Media []Medium
	// Kept, if set, is told where each medium that the guest wrote to has been saved.
	Kept func(text string)

	// Downloads fetches a file that is a reference.
	Downloads reference.Downloader
	// Paused leaves the machine waiting to start the program. AtEntry first takes it through
	// the system's part in that, to the program's first instruction.
	Paused, AtEntry bool
}

// own is the set of one machine that a window has to itself.
type own struct {
	Machine
	options Options
}

func (o *own) List() ([]Machine, string) { return []Machine{o.Machine}, o.ID }

func (o *own) Take(string, bool) {}

// Start returns a desk with a machine of its own, which is running.
func Start(ctx context.Context, o Options) (*Desk, error) {
	mine := &own{options: o}
	d := New(mine)
	d.own = mine
	var f *file
	model := o.Model
	if o.File != "" || o.Data != nil {
		symbols, err := d.symbols(ctx, o.Symbols)
		if err != nil {
			return nil, err
		}
		f, err = d.read(ctx, session.Program{
			Path: o.File, Data: o.Data, Address: o.Address, Entry: o.Entry, Dialect: o.Dialect,
			Define: o.Define, IncludeDirs: o.IncludeDirs, Song: o.Song, Arguments: o.Arguments, Symbols: symbols,
		})
		if err == nil && model == "" {
			model, err = f.model()
		}
		if err != nil {
			return nil, err
		}
	}
	s, err := d.replace(ctx, model, o.Options, f, o.Media...)
	if err != nil {
		return nil, err
	}
	mine.options.Model = s.Model // which its options are for
	if o.AtEntry && f != nil && f.entry != 0 {
		d.fail(s.change(ctx, func(m *session.Session) error { return runToEntry(ctx, m, f.entry) }))
	}
	if !o.Paused {
		if err := s.run(ctx); err != nil {
			return nil, errors.Join(err, d.Close())
		}
	}
	return d, nil
}

func runToEntry(ctx context.Context, m *session.Session, entry uint32) error {
	if !m.Info().Can(machines.CanDebug) {
		return nil
	}
	registers, err := m.Registers(ctx)
	if err == nil && registers["pc"] != entry {
		_, err = m.Run(ctx, session.Until{Addresses: []uint32{entry}, Timeout: stepSeconds})
	}
	return err
}

func (d *Desk) symbols(ctx context.Context, path string) (*session.Code, error) {
	if path == "" {
		return nil, nil
	}
	p, err := d.fetch(ctx, session.Program{Path: path})
	if err != nil {
		return nil, err
	}
	return session.ReadSymbols(p)
}

// A file has been read, and is a program or else a state.
type file struct {
	program session.Program
	state   *session.State
	source  *source // nil unless it is to be reloaded
	entry   uint32  // once it has started, if it has machine code
}

func (d *Desk) read(ctx context.Context, p session.Program) (_ *file, err error) {
	f := new(file)
	switch {
	case p.Data != nil:
	case reference.Remote(p.Path) && d.own != nil:
		if p, err = d.fetch(ctx, p); err != nil {
			return nil, err
		}
	default:
		if p.Path, err = reference.Local(p.Path); err != nil {
			return nil, err
		}
		f.source = &source{program: p, files: map[string]stamp{}}
		p.Open = f.source.open
	}
	if p, err = p.Read(); err != nil {
		return nil, err
	}
	if sniff.Of(p.Path, p.Data) == sniff.Binary {
		f.source = nil
	}
	switch {
	case sniff.StateFile(p.Data):
		f.state, err = session.ReadState(p.Data)
	case c64gfx.ModeFor(p.Path) != "" && p.Address == "":
		screen, unfit := c64gfx.Convert(p.Data, c64gfx.Conversion{})
		if err = unfit; err == nil {
			p.Path += ".prg"
			p.Data, err = screen.File(p.Path)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Path, err)
	}
	f.program = p
	return f, nil
}

func (f *file) model() (string, error) {
	if f.state != nil {
		return f.state.Model, nil
	}
	return f.program.Model()
}

// fit adds what the file needs to a model's options.
func (f *file) fit(model string, options catalog.Options) catalog.Options {
	fitted := catalog.Options{}
	maps.Copy(fitted, options)
	known, _ := catalog.Lookup(model)
	for _, o := range known.Options {
		switch {
		case f == nil || fitted.Has(o.Name):
		case o.Name == "firmware" && f.state != nil && f.state.Firmware != "":
			fitted[o.Name] = f.state.Firmware
		case o.Name == "sid":
			if tune, err := psid.Parse(f.program.Data); err == nil {
				_, fitted[o.Name] = tune.Machine()
			}
		}
	}
	return catalog.AutoFirmware(model, fitted)
}

func (d *Desk) start(ctx context.Context, m *session.Session, f *file) error {
	if f.state != nil {
		return m.Restore(ctx, f.state)
	}
	loaded, err := m.Start(ctx, f.program)
	f.entry = loaded.Entry
	// Whoever starts a program in a window expects the last one to go.
	d.tell(slices.DeleteFunc(loaded.Warnings, func(w string) bool { return strings.Contains(w, "so it was reset first") })...)
	return err
}

// replace makes the desk's own machine anew, with any file started. If that fails, the old stays.
func (d *Desk) replace(ctx context.Context, model string, options catalog.Options, f *file, media ...Medium) (*seat, error) {
	m, err := session.New(ctx, model, f.fit(model, options))
	if err != nil {
		return nil, err
	}
	if err := d.fill(ctx, m, media, f); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	if _, amiga := m.Machine().(machines.Shell); amiga && f == nil && len(media) == 0 && m.Info().Firmware == "builtin" {
		d.tell("The built-in firmware has no prompt, so the screen stays empty: drop a disk, an executable or source on the window")
	}
	_ = m.KeepHistory(session.DefaultHistory) // not every adapter can
	if old := d.own.Runner; old != nil {
		d.seats[old].dropPast()
		d.fail(d.own.close(d))
	}
	d.own.Machine = Machine{Tab: Tab{ID: "own", Model: m.Info().Model}, Runner: session.NewRunner(m)}
	s := d.seatAt(d.own.Machine)
	if f != nil {
		d.fail(s.change(ctx, func(m *session.Session) error { return s.opened(ctx, m, f) }))
	}
	return s, nil
}

func (s *seat) opened(ctx context.Context, m *session.Session, f *file) error {
	s.program, s.source = filepath.Base(cmp.Or(f.program.Path, "program")), f.source
	keepPrintout(m)
	return s.letGo(ctx, m)
}

func (c Open) do(ctx context.Context, s *seat) error {
	d, p := s.desk, session.Program{Path: c.Path, Data: c.Data}
	if d.own != nil {
		p.IncludeDirs, p.Define = d.own.options.IncludeDirs, d.own.options.Define
	}
	f, err := d.read(ctx, p)
	if err != nil {
		return err
	}
	if c.Insert && sniff.Medium(f.program.Path) != "" {
		return s.change(ctx, func(m *session.Session) error {
			d.fail(d.keepWritten(ctx, m))
			in, warnings, err := m.Insert(ctx, f.program, session.Slot{})
			if err == nil {
				d.tell(append(warnings, fmt.Sprintf("%s is in drive %s", filepath.Base(c.Path), in.Name))...)
			}
			return err
		})
	}
	if d.own != nil {
		s, err = d.reopen(ctx, s.Model, f)
	} else {
		err = s.change(ctx, func(m *session.Session) error {
			if err := d.start(ctx, m, f); err != nil {
				return err
			}
			return s.opened(ctx, m, f)
		})
	}
	if err != nil {
		return err
	}
	return s.run(ctx)
}

// reopen starts a file on a new machine: of the current model if that may suit, or else of its own.
func (d *Desk) reopen(ctx context.Context, current string, f *file) (*seat, error) {
	model, unknown := f.model()
	has, _ := catalog.Lookup(current)
	needs, _ := catalog.Lookup(model)
	anyText := model == catalog.Default && sniff.Of(f.program.Path, f.program.Data) != sniff.Binary && has.CPU != "" && has.Dialect != "vasm"
	alike := !needs.Adapter && has.Encoding == needs.Encoding && has.Dialect == needs.Dialect && has.Origin == needs.Origin
	if model == current || f.state == nil && (unknown != nil || anyText || alike) {
		var options catalog.Options
		if current == d.own.options.Model {
			options = d.own.options.Options
		}
		s, err := d.replace(ctx, current, options, f)
		if err == nil || unknown != nil || anyText || model == current {
			return s, err
		}
	}
	return d.replace(ctx, model, nil, f)
}
