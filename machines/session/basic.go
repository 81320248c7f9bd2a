package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/internal/expr"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
)

// Listing returns the program that the text of a BASIC listing makes.
func Listing(text string) Program {
	return Program{Data: append([]byte{}, text...), listing: true}
}

// Tokenise returns the program file that a listing makes, without touching the machine.
// Mistakes in the listing come as [machines.SourceErrors].
func (s *Session) Tokenise(p Program) (file []byte, warnings []string, err error) {
	basic, err := ability[machines.Basic](s, machines.CanBasic)
	if err != nil {
		return nil, nil, err
	}
	if p, err = p.Read(); err != nil {
		return nil, nil, err
	}
	if !p.listing && sniff.Of(p.Path, p.Data) == sniff.Binary {
		return nil, nil, fmt.Errorf("%s is not text, so it cannot be tokenised: if it is a program already, list it or run it", p.name())
	}
	program, err := s.prepareListing(p)
	if err != nil {
		return nil, nil, err
	}
	return basic.Tokenise(program)
}

// List returns the listing of a BASIC program file, without touching the machine. Given
// a listing, it returns that as BASIC would hold it.
func (s *Session) List(p Program) (listing string, warnings []string, err error) {
	basic, err := ability[machines.Basic](s, machines.CanBasic)
	if err != nil {
		return "", nil, err
	}
	if p, err = p.Read(); err != nil {
		return "", nil, err
	}
	kind, err := p.kind()
	if err == nil && kind != sniff.Binary {
		p.Data, _, err = s.Tokenise(p)
	}
	if err != nil {
		return "", nil, err
	}
	return basic.List(machines.Program{Name: p.name(), File: p.Data})
}

// InspectBasic returns the current line, the listing and the variables of the BASIC
// program in memory.
func (s *Session) InspectBasic(ctx context.Context, q machines.BasicQuery) (machines.BasicState, error) {
	basic, err := ability[machines.Basic](s, machines.CanBasic)
	if err != nil {
		return machines.BasicState{}, err
	}
	return basic.InspectBasic(ctx, q)
}

func (s *Session) prepareListing(p Program) (machines.Program, error) {
	program := machines.Program{Name: p.name()}
	if _, err := ability[machines.Basic](s, machines.CanBasic); err != nil {
		return program, fmt.Errorf("%s is a BASIC listing, but %w", p.name(), err)
	}
	switch {
	case int64(len(p.Data)) > p.maxSource():
		return program, fmt.Errorf("%s is over the limit of %s for source text", p.name(), byteCount(p.maxSource()))
	case p.Address != "" || p.Entry != "" || p.Dialect != "":
		return program, fmt.Errorf("%s is a BASIC listing, which goes where BASIC keeps its program: leave out the address, entry and dialect", p.name())
	}
	if program.Listing = sniff.Text(p.Data); strings.TrimSpace(program.Listing) == "" {
		return program, fmt.Errorf("%s is empty: there is nothing to load", p.name())
	}
	return program, nil
}

func (s *Session) basicLine() (line int, running bool) {
	if basic, err := ability[machines.Basic](s, machines.CanBasic); err == nil {
		return basic.BasicLine()
	}
	return 0, false
}

const basicVariable = `basic.var("`

// bindBasic gives expressions their names for what BASIC is doing.
func (s *Session) bindBasic(name string) (expr.Expr, error) {
	basic, err := ability[machines.Basic](s, machines.CanBasic)
	if err != nil {
		return nil, err
	}
	if variable, ok := strings.CutPrefix(name, basicVariable); ok {
		variable = strings.TrimSuffix(variable, `")`)
		_, err := basic.BasicNumber(variable)
		return func() (int64, error) {
			const most = 1 << 62
			value, err := basic.BasicNumber(variable)
			return int64(max(-most, min(value, most))), err
		}, err
	}
	if name == "basic.line" {
		return lineOrNone(basic.BasicLine), nil
	}
	address, known := basic.BasicStatement()
	switch {
	case !known:
		return nil, fmt.Errorf("where statements begin is not known for the %s firmware: use basic.line, or another firmware", s.info.Firmware)
	case name == "basic.statement":
		return expr.Const(int64(address)), nil
	}
	return lineOrNone(basic.BasicEntering), nil
}

func lineOrNone(find func() (int, bool)) expr.Expr {
	return func() (int64, error) {
		if line, ok := find(); ok {
			return int64(line), nil
		}
		return -1, nil
	}
}
