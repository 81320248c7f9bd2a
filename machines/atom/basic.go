package atom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/atombasic"
	"github.com/vblank-emu/vblank/internal/media/atm"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/listing"
)

const (
	textStart = 0x2900
	// SAVE gives a program the first of these as its address to run. The other is RUN's.
	savedBasic, runBasic = 0xC2B2, 0xCE86
)

func (b *board) basic() *atombasic.Memory { return (*atombasic.Memory)(&b.ram) }

// tokenise lays out a listing for the RAM that runs on from an address.
func (b *board) tokenise(p machines.Program, start int) (text []byte, warnings []string, err error) {
	top := start
	for b.banks[top>>8] == ramBank && (top != screen || top == start) {
		top += 0x100
	}
	lines, warnings, mistakes := atombasic.Read(p.Listing, top-start)
	if mistakes != nil {
		return nil, nil, listing.Errors(p.Name, mistakes)
	}
	if len(lines) == 0 {
		return nil, nil, fmt.Errorf("%s leaves no BASIC lines: write each as a number and then statements", p.Name)
	}
	return atombasic.Join(lines), warnings, nil
}

// Tokenise implements [machines.Basic]. The file is an ATM for $2900.
func (m *Machine) Tokenise(p machines.Program) (file []byte, warnings []string, err error) {
	text, warnings, err := m.board.tokenise(p, textStart)
	if err != nil {
		return nil, nil, err
	}
	name := strings.ToUpper(strings.TrimSuffix(filepath.Base(p.Name), path.Ext(p.Name)))
	name = strings.Map(func(r rune) rune { return min(max(r, ' '), '~') }, name)
	return atm.File{Name: name, Load: textStart, Exec: savedBasic, Data: text}.Bytes(), warnings, nil
}

// List implements [machines.Basic], for ATM files and for a program's bare bytes.
func (m *Machine) List(p machines.Program) (listing string, warnings []string, err error) {
	f, _, err := parseFile(p.File)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", p.Name, err)
	}
	start := cmp.Or(basicStart(f), int(f.Load))
	text := f.Data[start-int(f.Load):]
	lines, size, damage := atombasic.Split(text)
	switch {
	case len(lines) == 0:
		return "", nil, fmt.Errorf("%s does not begin with a BASIC line: if it is machine code, disassemble it", p.Name)
	case damage != nil:
		warnings = append(warnings, fmt.Sprintf("%v: the file is cut short or damaged", damage))
	case size < len(text):
		warnings = append(warnings, fmt.Sprintf("%d bytes follow the BASIC program, from $%04X, and are not listed", len(text)-size, start+size))
	}
	for i, line := range lines {
		if len(line.Text) == 0 || i > 0 && line.Number <= lines[i-1].Number {
			warnings = append(warnings, fmt.Sprintf("line %d could not have been typed where it is, so the listing will not give the same program", line.Number))
			break
		}
	}
	return atombasic.List(lines), warnings, nil
}

// basicStart returns where the program is in a file that is started with RUN, or else 0.
// *SAVE, which keeps machine code after a program, has the file run at its own start.
func basicStart(f atm.File) int {
	for _, start := range [...]int{int(f.Load), textStart} {
		at := start - int(f.Load)
		if byte(start) != 0 || at < 0 || at >= len(f.Data) || f.Data[at] != '\r' {
			continue
		}
		if f.Exec == savedBasic || f.Exec == runBasic || int(f.Exec) == start && atombasic.Resembles(f.Data[at:]) {
			return start
		}
	}
	return 0
}

// parseListing makes a program of what NEW and typing the lines would leave.
func (m *Machine) parseListing(source machines.Program) (program, error) {
	b, start := m.board, textStart
	if m.atPrompt() {
		start = int(b.ram[atombasic.TextPage]) << 8
	}
	if start < 0x400 || b.banks[start>>8] != ramBank {
		return program{}, fmt.Errorf("BASIC's program is set to start at $%04X, which cannot be: reset the machine", start)
	}
	text, warnings, err := b.tokenise(source, start)
	return program{
		Loaded:   machines.Loaded{Format: "basic", Address: uint32(start), End: uint32(start + len(text)), Warnings: warnings},
		segments: []machines.Segment{{Address: uint32(start), Data: text}},
		basic:    start,
	}, err
}

// adoptProgram points BASIC at the program that has been put at an address, as LOAD does.
func (b *board) adoptProgram(start int) {
	_, size, _ := atombasic.Split(b.ram[start:ramTop])
	b.ram[atombasic.TextPage] = byte(start >> 8)
	for _, pointer := range [...]int{atombasic.Top, atombasic.Free} {
		b.ram[pointer], b.ram[pointer+1] = byte(start+size), byte((start+size)>>8)
	}
}

// basicLine returns the line that BASIC is in, or was in last.
func (b *board) basicLine() (line int, ok bool) {
	if place, ok := b.basic().Place(); ok {
		return place.Number, true
	}
	line = b.basic().Word(atombasic.LineNumber) // INPUT reads its answer as a line of its own
	return line, line != 0
}

// pastLastLine reports whether BASIC has finished the last line's last statement.
func (b *board) pastLastLine() bool {
	place, ok := b.basic().Place()
	return ok && place.Last
}

// InspectBasic implements [machines.Basic].
func (m *Machine) InspectBasic(_ context.Context, q machines.BasicQuery) (s machines.BasicState, err error) {
	if q.Elements < 0 {
		return s, errors.New("the number of elements to show cannot be negative")
	}
	if q.To != nil && *q.To < q.From {
		return s, fmt.Errorf("the last line to list, %d, is before the first, %d", *q.To, q.From)
	}
	b := m.board
	memory := b.basic()
	lines, _, damage := atombasic.Split(memory.Program())
	if damage != nil {
		s.Warnings = append(s.Warnings, damage.Error())
	}
	if number, ok := b.basicLine(); ok {
		if i := slices.IndexFunc(lines, func(l atombasic.Line) bool { return l.Number == number }); i >= 0 {
			s.Line, s.LineText = &number, strings.TrimSuffix(atombasic.List(lines[i:i+1]), "\n")
		}
	}
	s.Listing = atombasic.List(slices.DeleteFunc(lines, func(l atombasic.Line) bool {
		return l.Number < q.From || q.To != nil && l.Number > *q.To
	}))
	for _, v := range memory.Variables(b.floatingPoint) {
		s.Variables = append(s.Variables, machines.BasicVariable(v))
	}
	for _, v := range memory.Arrays(b.floatingPoint, cmp.Or(q.Elements, 32)) {
		s.Arrays = append(s.Arrays, machines.BasicVariable(v))
	}
	return s, nil
}

// BasicLine implements [machines.Basic].
func (m *Machine) BasicLine() (line int, running bool) {
	// The line is stale at the prompt, and so in a routine that was called from there.
	if m.console.Muted || m.board.promptWithin(0x100) {
		return 0, false
	}
	return m.board.basicLine()
}

// BasicStatement implements [machines.Basic].
func (m *Machine) BasicStatement() (address uint32, known bool) { return statement, true }

// BasicEntering implements [machines.Basic].
func (m *Machine) BasicEntering() (line int, entering bool) {
	// An interrupt comes back to here, and the visit counts then.
	if cpu := m.board.cpu; cpu.PC != statement || cpu.Interrupting() {
		return 0, false
	}
	place, ok := m.board.basic().Place()
	return place.Number, ok && place.First
}

// BasicNumber implements [machines.Basic].
func (m *Machine) BasicNumber(name string) (float64, error) { return m.board.basic().Number(name) }
