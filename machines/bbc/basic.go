package bbc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/bbcbasic"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/listing"
)

var _ machines.Basic = (*Machine)(nil)

func (model Model) basicVersion() bbcbasic.Version {
	if model == Master {
		return bbcbasic.Basic4
	}
	return bbcbasic.Basic2
}

// Tokenise is [Machine.Tokenise] without a machine, and so without ROMs.
func (model Model) Tokenise(p machines.Program) (file []byte, warnings []string, err error) {
	file, warnings, mistakes := bbcbasic.Tokenise(p.Listing, model.basicVersion())
	if mistakes != nil {
		return nil, nil, listing.Errors(p.Name, mistakes)
	}
	if len(file) == len(bbcbasic.Join(nil)) {
		return nil, nil, fmt.Errorf("%s leaves no BASIC lines: write statements, not commands such as LIST or bare numbers", p.Name)
	}
	return file, warnings, nil
}

// List is [Machine.List] without a machine, and so without ROMs.
func (model Model) List(p machines.Program) (listing string, warnings []string, err error) {
	lines, size, damage := bbcbasic.Split(p.File)
	switch {
	case len(lines) == 0 && !bbcbasic.Is(p.File):
		return "", nil, fmt.Errorf("%s does not begin with a line of BBC BASIC: if it is machine code, disassemble it, and if it is a disc, take the program out with vblank disk", p.Name)
	case damage != nil:
		warnings = append(warnings, fmt.Sprintf("%v: the file is cut short or damaged", damage))
	case size < len(p.File):
		warnings = append(warnings, fmt.Sprintf("%d bytes follow the BASIC program, from PAGE+&%X, and are not listed", len(p.File)-size, size))
	}
	for i := 1; i < len(lines); i++ {
		if lines[i].Number <= lines[i-1].Number {
			warnings = append(warnings, fmt.Sprintf("line %d could not have been typed where it is, so the listing will not give the same program", lines[i].Number))
			break
		}
	}
	return bbcbasic.List(lines, model.basicVersion()), warnings, nil
}

// Tokenise implements [machines.Basic]. The file is what SAVE writes.
func (m *Machine) Tokenise(p machines.Program) (file []byte, warnings []string, err error) {
	return m.board.model.Tokenise(p)
}

// List implements [machines.Basic], for files as SAVE writes them.
func (m *Machine) List(p machines.Program) (listing string, warnings []string, err error) {
	return m.board.model.List(p)
}

func (b *board) basic() bbcbasic.Memory { return b.language().peek }

// inBasic reports whether BASIC is the current language, whichever ROM is paged in.
func (b *board) inBasic() bool {
	const currentLanguage = 0x28C
	return bank(b.ram[currentLanguage]) == b.firmware.basicBank
}

// InspectBasic implements [machines.Basic]. BASIC keeps no note of the line that ran last.
func (m *Machine) InspectBasic(_ context.Context, q machines.BasicQuery) (s machines.BasicState, err error) {
	switch {
	case q.Elements < 0:
		return s, errors.New("the number of elements to show cannot be negative")
	case q.To != nil && *q.To < q.From:
		return s, fmt.Errorf("the last line to list, %d, is before the first, %d", *q.To, q.From)
	case !m.board.inBasic():
		s.Warnings = append(s.Warnings, "BASIC is not the current language, so its memory may hold anything")
	}
	memory, version := m.board.basic(), m.board.model.basicVersion()
	lines, linesErr := memory.Lines()
	if number, running := m.BasicLine(); running {
		if i := slices.IndexFunc(lines, func(l bbcbasic.Line) bool { return l.Number == number }); i >= 0 {
			s.Line, s.LineText = &number, strings.TrimSuffix(bbcbasic.List(lines[i:i+1], version), "\n")
		}
	}
	s.Listing = bbcbasic.List(slices.DeleteFunc(lines, func(l bbcbasic.Line) bool {
		return l.Number < q.From || q.To != nil && l.Number > *q.To
	}), version)
	variables, arrays, variablesErr := memory.Variables(cmp.Or(q.Elements, 32))
	for _, v := range variables {
		s.Variables = append(s.Variables, machines.BasicVariable(v))
	}
	for _, v := range arrays {
		s.Arrays = append(s.Arrays, machines.BasicVariable(v))
	}
	for _, damage := range []error{linesErr, variablesErr} {
		if damage != nil {
			s.Warnings = append(s.Warnings, damage.Error())
		}
	}
	return s, nil
}

// BasicLine implements [machines.Basic].
func (m *Machine) BasicLine() (line int, running bool) {
	// BASIC's pointer is stale from BREAK until its prompt.
	if m.console.Muted || !m.board.inBasic() {
		return 0, false
	}
	return m.board.basic().Line()
}

// BasicStatement implements [machines.Basic].
func (m *Machine) BasicStatement() (address uint32, known bool) {
	return uint32(m.board.model.basicVersion().Statement()), true
}

// BasicEntering implements [machines.Basic].
func (m *Machine) BasicEntering() (line int, entering bool) {
	b := m.board
	// An interrupt comes back to here, and the visit counts then.
	if cpu := b.language().registers(); cpu.Interrupting() || !b.basic().AtStatement(b.model.basicVersion(), cpu.PC) {
		return 0, false
	}
	return b.basic().Entering()
}

// BasicNumber implements [machines.Basic].
func (m *Machine) BasicNumber(name string) (float64, error) { return m.board.basic().Number(name) }
