package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/internal/library"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// whereArgs names a machine that exists, or describes one to make for the call.
type whereArgs struct {
	SessionID string `json:"session_id,omitempty"`
	modelArgs
}

var errTwoMachines = errors.New("session_id names a machine that has its model and options already: leave out one or the other")

// placeArgs says how to read a program and where it goes.
type placeArgs struct {
	Address expression `json:"address,omitempty" jsonschema:"for raw bytes, or source with no origin"`
	Dialect string     `json:"dialect,omitempty"`
}

type dialectArgs struct {
	Dialect string `json:"dialect,omitempty" jsonschema:"acme, ca65, 64tass, dasm, kickassembler, beebasm, plain or (68000) vasm; default: detected"`
}

// placed says where a program went.
type placed struct {
	Format  string `json:"format"`
	Address uint32 `json:"address"`
	Length  uint32 `json:"length"`
	Entry   uint32 `json:"entry,omitempty"`
	// Booted says of a disk that was started whether there is anything on it to start.
	Booted *bool `json:"booted,omitempty"`
}

func placeOf(l machines.Loaded) placed {
	return placed{l.Format, l.Address, max(l.End, l.Address) - l.Address, l.Entry, l.Booted}
}

// dialectSince returns the dialect of the machine's code, if that is no longer old.
func dialectSince(s *session.Session, old *session.Code) string {
	if code := s.Code(); code != nil && code != old {
		return code.Dialect
	}
	return ""
}

type startArgs struct {
	whereArgs
	Entry expression `json:"entry,omitempty"`
	timeoutArgs
	lookArgs
	showIfAble bool // a picture, if the machine has one
}

type ran struct {
	session.Stop
	Model   string `json:"model"`
	Dialect string `json:"dialect,omitempty"`
	Loaded  placed `json:"loaded"`
}

type runAsmArgs struct {
	Source string `json:"source"`
	dialectArgs
	startArgs
}

func runAsm(c *call, a runAsmArgs) (ran, error) {
	p, err := c.text(a.Source)
	if err != nil {
		return ran{}, err
	}
	p.Dialect = a.Dialect
	return c.start(p, a.startArgs)
}

type runProgramArgs struct {
	Path      string   `json:"path"`
	Arguments []string `json:"arguments,omitempty" jsonschema:"for an Amiga executable"`
	Song      int      `json:"song,omitempty"`
	placeArgs
	symbolsArgs
	startArgs
}

func runProgram(c *call, a runProgramArgs) (ran, error) {
	p, err := c.file(a.Path)
	if err != nil {
		return ran{}, err
	}
	p.Address, p.Dialect, p.Arguments, p.Song = string(a.Address), a.Dialect, a.Arguments, a.Song
	if p.Symbols, err = c.symbols(a.Symbols); err != nil {
		return ran{}, err
	}
	if a.SessionID == "" && a.Model == "" {
		if a.Model, err = p.Model(); err != nil {
			return ran{}, err
		}
		a.fitForTune(p)
	}
	return c.start(p, a.startArgs)
}

// start starts a program and runs it to its end.
func (c *call) start(p session.Program, a startArgs) (result ran, err error) {
	timeout, err := c.timeout(a.timeoutArgs)
	if err != nil {
		return ran{}, err
	}
	p.Entry = string(a.Entry)
	return c.startBy(func(ctx context.Context, s *session.Session) (machines.Loaded, error) { return s.Start(ctx, p) }, timeout, a)
}

func (c *call) startBy(start library.Start, timeout float64, a startArgs) (result ran, err error) {
	run := func(s *session.Session) error {
		if _, adapter := s.Machine().(machines.Adapter); !adapter { // whose abilities come with the program
			if err := a.check(s); err != nil {
				return err
			}
		}
		old := s.Code()
		loaded, err := start(c.ctx, s)
		if err == nil {
			err = c.uncover(s)
		}
		if err != nil {
			return err
		}
		info := s.Info()
		if !info.Can(machines.CanPrompt) && timeout == 0 {
			loaded.Warnings = append(loaded.Warnings, fmt.Sprintf("model %s has no prompt at which to stop: timeout_secs says how long to run", info.Model))
		}
		stop, err := c.run(s, session.Until{Timeout: timeout}, lookArgs{Screenshot: a.Screenshot || a.showIfAble && info.Can(machines.CanPicture)})
		if err != nil {
			return err
		}
		stop.Warnings = append(c.warn(loaded.Warnings), stop.Warnings...)
		c.watchLate(s, &stop, a.Watch)
		result = ran{stop, s.Info().Model, dialectSince(s, old), placeOf(loaded)}
		return nil
	}
	switch {
	case a.SessionID == "":
		err = c.useThrowaway(a.modelArgs, run)
	case a.Model != "" || len(a.Options) > 0:
		err = errTwoMachines
	default:
		err = c.use(a.SessionID, run)
	}
	return result, err
}

// watchLate adds watches to a record. A new program's symbols are known only once
// the machine has changed, too late to refuse, so a bad watch becomes a warning.
func (c *call) watchLate(s *session.Session, stop *session.Stop, watches []expression) {
	stop.Watch = map[string]int64{}
	for _, watch := range watches {
		if value, err := s.Eval(c.ctx, string(watch)); err != nil {
			stop.Warnings = append(stop.Warnings, fmt.Sprintf("watch %v", err))
		} else {
			stop.Watch[string(watch)] = value
		}
	}
}

type loadProgramArgs struct {
	onArgs
	Path string `json:"path,omitempty"`
	placeArgs
	symbolsArgs
	Replace bool `json:"replace,omitempty" jsonschema:"forget earlier symbols"`
}

type loadedProgram struct {
	*placed
	*loadedSymbols
	Dialect  string   `json:"dialect,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func loadProgram(c *call, s *session.Session, a loadProgramArgs) (loadedProgram, error) {
	if a.Path == "" {
		return loadSymbols(c, s, a)
	} else if a.Replace {
		return loadedProgram{}, errors.New("replace goes with symbols alone: leave out path")
	}
	p, err := c.file(a.Path)
	if err != nil {
		return loadedProgram{}, err
	}
	p.Address, p.Dialect = string(a.Address), a.Dialect
	if p.Symbols, err = c.symbols(a.Symbols); err != nil {
		return loadedProgram{}, err
	}
	old := s.Code()
	loaded, err := s.Load(c.ctx, p)
	return loadedProgram{new(placeOf(loaded)), nil, dialectSince(s, old), c.warn(loaded.Warnings)}, err
}
