package c64os

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/internal/media/prg"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/listing"
)

// tokenise lays out a listing between two addresses.
func tokenise(p machines.Program, start, top int) (text []byte, warnings []string, err error) {
	lines, warnings, mistakes := cbmbasic.Tokenise(p.Listing, top-start)
	if mistakes != nil {
		return nil, nil, listing.Errors(p.Name, mistakes)
	}
	if len(lines) == 0 {
		return nil, nil, fmt.Errorf("%s leaves no BASIC lines: write each as a number and then statements", p.Name)
	}
	return cbmbasic.Link(lines, start), warnings, nil
}

// Tokenise returns a listing as a PRG for $0801.
func Tokenise(p machines.Program) (file []byte, warnings []string, err error) {
	text, warnings, err := tokenise(p, BasicStart, BasicTop)
	if err != nil {
		return nil, nil, err
	}
	return append(binary.LittleEndian.AppendUint16(nil, BasicStart), text...), warnings, nil
}

// List returns the listing of a PRG or P00 file.
func List(p machines.Program) (listing string, warnings []string, err error) {
	address, text, err := prg.Parse(p.File)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", p.Name, err)
	}
	lines, size, damage := cbmbasic.Split(text)
	switch {
	case len(lines) == 0, address != BasicStart && !slices.Equal(text[:2], cbmbasic.Link(lines[:1], int(address))[:2]):
		return "", nil, fmt.Errorf("%s does not begin with a BASIC line: if it is machine code, disassemble it", p.Name)
	case damage != nil:
		warnings = append(warnings, fmt.Sprintf("%v: the file is cut short or damaged", damage))
	case size < len(text):
		warnings = append(warnings, fmt.Sprintf("%d bytes follow the BASIC program, from $%04X, and are not listed", len(text)-size, int(address)+size))
	}
	for i, line := range lines {
		if line.Number > cbmbasic.MaxLine || len(line.Text) == 0 || i > 0 && line.Number <= lines[i-1].Number {
			warnings = append(warnings, fmt.Sprintf("line %d could not have been typed where it is, so the listing will not give the same program", line.Number))
			break
		}
	}
	return cbmbasic.List(lines), warnings, nil
}

// LayOut returns what NEW and typing a listing would change in memory, where BASIC has
// the room from start up to top.
func LayOut(p machines.Program, start, top int) (machines.Loaded, []machines.Segment, error) {
	if start < 0x200 || start >= top {
		return machines.Loaded{}, nil, fmt.Errorf("BASIC's memory is set to run from $%04X to $%04X, which cannot be: reset the machine", start, top)
	}
	text, warnings, err := tokenise(p, start, top)
	if err != nil {
		return machines.Loaded{}, nil, err
	}
	end := start + len(text)
	return machines.Loaded{Format: "basic", Address: uint32(start), End: uint32(end), Warnings: warnings}, []machines.Segment{
		{Address: uint32(start), Data: text},
		words(cbmbasic.VariablesStart, end, end, end, top), // then the arrays' start and end, and the strings'
		words(cbmbasic.DataAt, start-1),
		{Address: cbmbasic.ContinueAt + 1, Data: []byte{0}},
		{Address: cbmbasic.CurrentLine + 1, Data: []byte{DirectMode}},
	}, nil
}

// CurrentLine returns the line that runs or ran last, or nil outside a program.
func CurrentLine(memory *cbmbasic.Memory) *int {
	if memory[cbmbasic.CurrentLine+1] == DirectMode {
		return nil
	}
	return new(memory.Word(cbmbasic.CurrentLine))
}

// Entering returns the line whose first statement is next, for a CPU that is at
// [Landmarks.Statement]. The text pointer is then on the last byte of the line's header.
func Entering(memory *cbmbasic.Memory) (line int, entering bool) {
	line, text := memory.Word(cbmbasic.CurrentLine), memory.Word(cbmbasic.TextAt)
	return line, line>>8 != DirectMode && memory.Word(text-1) == line && memory[uint16(text-lineHeader)] == 0
}

// Inspect looks at the program and the variables in RAM.
func Inspect(memory *cbmbasic.Memory, q machines.BasicQuery) (s machines.BasicState, err error) {
	if q.Elements < 0 {
		return s, errors.New("the number of elements to show cannot be negative")
	}
	if q.To != nil && *q.To < q.From {
		return s, fmt.Errorf("the last line to list, %d, is before the first, %d", *q.To, q.From)
	}
	lines, _, linesErr := cbmbasic.Split(memory[memory.Word(cbmbasic.ProgramStart):])
	if number := CurrentLine(memory); number != nil {
		if i := slices.IndexFunc(lines, func(l cbmbasic.Line) bool { return l.Number == *number }); i >= 0 {
			text := cbmbasic.List(lines[i : i+1])
			s.Line, s.LineText = number, text[:len(text)-1]
		}
	}
	s.Listing = cbmbasic.List(slices.DeleteFunc(lines, func(l cbmbasic.Line) bool {
		return l.Number < q.From || q.To != nil && l.Number > *q.To
	}))
	variables, variablesErr := memory.Variables()
	for _, v := range variables {
		s.Variables = append(s.Variables, machines.BasicVariable(v))
	}
	arrays, arraysErr := memory.Arrays(cmp.Or(q.Elements, 32))
	for _, v := range arrays {
		s.Arrays = append(s.Arrays, machines.BasicVariable(v))
	}
	for _, damage := range []error{linesErr, variablesErr, arraysErr} {
		if damage != nil {
			s.Warnings = append(s.Warnings, damage.Error())
		}
	}
	return s, nil
}

// Failure returns the error of a number, or nil. The one after the last, BREAK, is the
// STOP key.
func Failure(number byte, memory *cbmbasic.Memory) *machines.GuestError {
	if number == 0 || int(number) >= len(cbmbasic.Errors) {
		return nil
	}
	return &machines.GuestError{Message: cbmbasic.Errors[number], Line: CurrentLine(memory)}
}

// InProgram reports whether a failure is a program's, and not a command's.
func InProgram(e *machines.GuestError) bool { return e.Line != nil || e.Address != nil }

// Worse keeps a program's failure over that of a command after it, which is likely to be
// input that was meant for the program. Either may be nil.
func Worse(earlier, later *machines.GuestError) *machines.GuestError {
	if later != nil && (earlier == nil || InProgram(later)) {
		return later
	}
	return earlier
}
