package session

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
)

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
}

// A Line is the bytes that one line of source made.
type Line struct {
	Address uint32
	Size    int
	File    string
	Line    int
}

// Image returns the code as one block, with zeros between its segments.
func (c *Code) Image() (address uint32, data []byte) {
	if len(c.Segments) == 0 {
		return 0, nil
	}
	address = c.Segments[0].Address
	var end uint32
	for _, s := range c.Segments {
		address, end = min(address, s.Address), max(end, s.Address+uint32(len(s.Data)))
	}
	data = make([]byte, end-address)
	for _, s := range c.Segments {
		copy(data[s.Address-address:], s.Data)
	}
	return address, data
}

// SourceErrors is the error for source that does not assemble.
type SourceErrors []SourceError

// A SourceError is one mistake in source. Lines and columns count from 1.
type SourceError struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// Error lists the mistakes, one to a line, as file:line:column: message.
func (e SourceErrors) Error() string {
	lines := make([]string, len(e))
	for i, mistake := range e {
		lines[i] = fmt.Sprintf("%s:%d:%d: %s", mistake.File, mistake.Line, mistake.Column, mistake.Message)
	}
	return strings.Join(lines, "\n")
}

// Assemble assembles source for a model of package catalog, without making a
// machine. Mistakes in the source come as [SourceErrors].
func Assemble(model string, p Program) (*Code, error) {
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
	return assemble(p, m.CPU, m.Origin)
}

// An instructionSet is the assembler and disassembler of one CPU.
type instructionSet interface {
	// assemble gives the entry that the source states, if it does, and else the
	// address of its first instruction.
	assemble(p Program, origin uint32) (code *Code, entryStated bool, err error)
	// decode returns the length and text of the instruction that code begins with.
	decode(code []byte, address uint32, name func(address uint32) string) (size int, text string)
	longest() int
}

func instructionSetOf(cpu string) (instructionSet, error) {
	return nil, fmt.Errorf("there is no assembler or disassembler for the CPU %q: %w", cpu, errors.ErrUnsupported)
}

// assemble assembles a program that has been read.
func assemble(p Program, cpu string, origin uint32) (*Code, error) {
	if sniff.Of(p.Path, p.Data) == sniff.Basic {
		return nil, fmt.Errorf("%s is a BASIC listing, and only assembly source can be loaded as text: tokenise it to a PRG first, or name it .asm if it is assembly", p.name())
	}
	if int64(len(p.Data)) > p.maxSource() {
		return nil, fmt.Errorf("%s is over the limit of %s for source text: include large data as a binary file", p.name(), byteCount(p.maxSource()))
	}
	set, err := instructionSetOf(cpu)
	if err != nil {
		return nil, err
	}
	if p.Address != "" {
		if origin, err = symbols(nil).address(p.Address); err != nil {
			return nil, fmt.Errorf("address %w", err)
		}
	}
	code, entryStated, err := set.assemble(p, origin)
	switch {
	case err != nil:
		return nil, err
	case len(code.Segments) == 0:
		return nil, fmt.Errorf("%s assembles to nothing: it has no instructions or data", p.name())
	case p.Entry != "":
		if code.Entry, err = symbols(code.Symbols).address(p.Entry); err != nil {
			return nil, fmt.Errorf("entry %w", err)
		}
	case !entryStated:
		code.enterAtLabel()
	}
	return code, nil
}

// enterAtLabel moves the entry to a label of the usual names, if one is in the code.
func (c *Code) enterAtLabel() {
	for _, name := range []string{"start", "Start", "START", "_start", "main", "Main", "MAIN", "_main"} {
		value, ok := c.Symbols[name]
		for _, s := range c.Segments {
			if offset := value - int64(s.Address); ok && offset >= 0 && offset < int64(len(s.Data)) {
				c.Entry = uint32(value)
				return
			}
		}
	}
}
