package session

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/cpu6502/asm"
	asm68k "github.com/vblank-emu/vblank/cpu68k/asm"
	"github.com/vblank-emu/vblank/internal/expr"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
)

// petscii is the [machines.Info.Encoding] of Commodore's machines.
const petscii = "petscii"

// Code is assembled source, for any CPU.
type Code struct {
	Segments []machines.Segment
	// Entry is where it starts, unless it begins with a BASIC line.
	Entry   uint32
	Symbols map[string]int64
	// Lines says where each stretch of bytes came from, in source order.
	Lines []Line
	// Dialect is the assembler that the source was read as being for.
	Dialect  string
	Warnings []string

	image   machines.Segment
	files   []asm.File          // for a disk
	sources map[string][]string // the lines of each file

	motorola *asm68k.Program
	hunkOf   map[string]int // for each label
	unplaced *unplaced
}

// A Line is the bytes that one line of source made.
type Line struct {
	Address uint32
	Size    int
	File    string
	Line    int
	// Instruction is false for data.
	Instruction bool
}

// LineAt returns the line that made the byte at an address. Nil code has none.
func (c *Code) LineAt(address uint32) (Line, bool) {
	if c != nil {
		for _, line := range slices.Backward(c.Lines) {
			if address-line.Address < uint32(line.Size) {
				return line, true
			}
		}
	}
	return Line{}, false
}

// Image returns the code as one block, with its gaps filled as the source says.
func (c *Code) Image() (address uint32, data []byte) { return c.image.Address, c.image.Data }

// Assemble assembles source for a model of package catalog, without making a
// machine. Mistakes in the source come as [machines.SourceErrors].
func Assemble(model string, p Program) (*Code, error) {
	return assembleFor(model, p, assemble)
}

func assembleFor(model string, p Program, build func(Program, machines.Info) (*Code, error)) (*Code, error) {
	m, err := catalog.Lookup(model)
	if err != nil {
		return nil, err
	}
	if p, err = p.Read(); err != nil {
		return nil, err
	}
	if !p.assembly && sniff.Of(p.Path, p.Data) == sniff.Binary {
		return nil, fmt.Errorf("%s is not text, so it cannot be assembled: give the source file", p.name())
	}
	return build(p, machines.Info{CPU: m.CPU, Origin: m.Origin, Encoding: m.Encoding, Dialect: m.Dialect})
}

// An instructionSet is the assembler and disassembler of one CPU.
type instructionSet interface {
	assemble(p Program, origin uint32, encoding string) (code *Code, entryStated bool, err error)
	// decode returns the length and text of the instruction that code begins with.
	decode(code []byte, address uint32, labels map[uint32]string) (size int, text string)
	// longest is the most bytes in an instruction.
	longest() int
	// stack returns the address of the stack's newest byte, and its depth as in a Step.
	stack(regs machines.Registers) (top uint32, depth int)
	// floor returns the depth below which nothing is known of a stack that is so deep.
	floor(depth int) int
	// caller tells whether a stack, oldest byte first, ends in what looks like a return
	// address. If so it returns the call, its target, and the address's size in bytes.
	caller(stack []byte, peek func(address uint32, n int) []byte) (from, to uint32, size int)
}

func instructionSetOf(cpu string) (instructionSet, error) {
	if cpu == "68000" {
		return m68000{}, nil
	}
	if cpu == "" {
		return nil, fmt.Errorf("this model does not show its CPU's instructions (%w): choose one that does, such as c64 or a500, or see whether its op help lists a disassembler", errors.ErrUnsupported)
	}
	for _, model := range []cpu6502.Model{cpu6502.NMOS, cpu6502.WDC65C02, cpu6502.CMOS65C12} {
		if cpu == model.String() {
			return mos6502{model}, nil
		}
	}
	return nil, fmt.Errorf("there is no assembler or disassembler for the CPU %q: %w", cpu, errors.ErrUnsupported)
}

// assemble assembles a program that has been read, for a use that has no disk.
func assemble(p Program, target machines.Info) (*Code, error) {
	const advice = "make a disk with vblank asm -o NAME.ssd, and run that"
	code, err := assembleWithFiles(p, target)
	if err != nil {
		return nil, err
	}
	if len(code.Segments) == 0 {
		return nil, fmt.Errorf("%s has files for a disk but no program of its own: %s", p.name(), advice)
	}
	for _, f := range code.files {
		if !f.Main {
			code.Warnings = append(code.Warnings, fmt.Sprintf("%s: the file %s is left out: to have it, %s", p.name(), diskName(f), advice))
		}
	}
	return code, nil
}

// assembleWithFiles also takes source that has nothing but files for a disk.
func assembleWithFiles(p Program, target machines.Info) (*Code, error) {
	if p.listing || sniff.Of(p.Path, p.Data) == sniff.Basic {
		return nil, fmt.Errorf("%s is a BASIC listing, not assembly source: run or tokenise it as BASIC, or name it .asm if it is assembly", p.name())
	}
	if int64(len(p.Data)) > p.maxSource() {
		return nil, p.tooLong()
	}
	set, err := instructionSetOf(target.CPU)
	if err != nil {
		return nil, err
	}
	origin := target.Origin
	if p.Address != "" {
		if origin, err = evalAddress(p.Address, expr.Symbols(p.Define)); err != nil {
			return nil, fmt.Errorf("address %w", err)
		}
	}
	dialects := []string{p.Dialect}
	if p.Dialect == "" && target.Dialect == "beebasm" {
		dialects = []string{target.Dialect, "", "plain"} // the last reads & as the first does
	}
	var code *Code
	var entryStated bool
	for _, dialect := range dialects {
		attempt := p
		attempt.Dialect = dialect
		var failure error
		if code, entryStated, failure = set.assemble(attempt, origin, target.Encoding); failure == nil || dialect == p.Dialect {
			err = failure
		}
		if failure == nil {
			break
		}
	}
	switch {
	case err != nil && set != (m68000{}) && sniff.M68000(p.Data):
		return nil, fmt.Errorf("%s is 68000 source, and this machine has a %s: use model a500, or 68000 for a bare CPU", p.name(), target.CPU)
	case err != nil:
		return nil, err
	case len(code.Segments) == 0 && len(code.files) > 0:
		return code, nil
	case len(code.Segments) == 0:
		return nil, fmt.Errorf("%s assembles to nothing: it has no instructions or data", p.name())
	case p.Entry != "":
		if code.Entry, err = evalAddress(p.Entry, expr.Symbols(code.Symbols)); err != nil {
			return nil, fmt.Errorf("entry %w", err)
		}
	case !entryStated:
		code.Entry = code.guessEntry()
	}
	if target.Encoding == petscii { // a Commodore
		if err := code.checkStub(p); err != nil {
			return nil, err
		}
	}
	return code, nil
}

// guessEntry returns a label of the usual names, or else the first instruction.
func (c *Code) guessEntry() uint32 {
	for _, name := range []string{"start", "Start", "START", "_start", "main", "Main", "MAIN", "_main"} {
		if value, ok := c.Symbols[name]; ok && c.holds(value) {
			return uint32(value)
		}
	}
	for _, line := range c.Lines {
		if line.Instruction && c.holds(int64(line.Address)) {
			return line.Address
		}
	}
	return c.Segments[0].Address
}

// holds reports whether the code loads a byte at an address. That rules out
// constants, and code that must first be copied to where it runs.
func (c *Code) holds(address int64) bool {
	return slices.ContainsFunc(c.Segments, func(s machines.Segment) bool {
		return uint64(address-int64(s.Address)) < uint64(len(s.Data))
	})
}
