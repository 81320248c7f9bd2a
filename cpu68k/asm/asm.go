// Package asm assembles 68000 source in Motorola's syntax, as vasm and Devpac take it.
//
// One assembly gives a flat image, from which come an AmigaDOS executable and a boot
// block. It never writes a file, and reads only through [Options.ReadFile].
//
// The source is run pass after pass until every symbol has settled. Like vasm, it picks
// shorter forms of instructions unless [Options.NoOptimize] or "opt o-" says not to.
// docs/68000.md is the manual.
package asm

import (
	"cmp"

	"github.com/vblank-emu/vblank/internal/asmtext"
	"github.com/vblank-emu/vblank/internal/media/hunk"
)

// Options adjusts an assembly. The zero value works.
type Options struct {
	// Origin is where the flat image begins, unless the source has an org.
	Origin uint32
	// Symbols are defined before the first line.
	Symbols map[string]int
	// NoOptimize assembles each instruction as it is written, until an opt says otherwise.
	NoOptimize bool

	// ReadFile reads an included file; os.ReadFile fits. The name has forward slashes and
	// is already joined to a folder: while the error is fs.ErrNotExist, those of the
	// including file and the main file are tried, then each incdir, then IncludeDirs.
	// With no ReadFile, includes are refused.
	ReadFile    func(name string) ([]byte, error)
	IncludeDirs []string

	// MaxSource limits the size of each source file, in bytes. The default is 4 MiB.
	MaxSource int
	// MaxDepth limits the nesting of macros and includes. The default is 64, and
	// more than 1,000 counts as 1,000.
	MaxDepth int
}

// Program is the result of an assembly. Its addresses are those of the flat image, in
// which a section with no org follows the one before it.
type Program struct {
	// Bytes is the flat image, which starts at Address. Gaps hold zero, and bss at the
	// end is left out. It is nil if the sections are more than 16 MB apart.
	Address uint32
	Bytes   []byte
	// Sections are those that are not empty, in source order. Each is a hunk of the
	// executable, and the first is where the program starts.
	Sections []Section
	// Absolute says that the source has an org, and so runs only at its own addresses.
	Absolute bool
	// Entry is the operand of end or jumpptr, or else the start of the first section.
	Entry uint32

	// Symbols holds labels and constants. Local ones are qualified: "label.name", "label.1$".
	Symbols map[string]int
	// Labels gives the index in Sections of each symbol that is an address in one.
	Labels map[string]int
	// Lines maps addresses to source, in source order.
	Lines    []Line
	Warnings []Diagnostic

	hunks  []hunk.Hunk
	pinned ErrorList // what keeps the program from being relocated
}

// Section is a run of bytes and the address that it loads at.
type Section struct {
	Name    string
	Address uint32
	Size    int
	Bytes   []byte // nil for bss
}

// Line ties the bytes of one statement to its source. For a macro, that is the line
// of the outermost call.
type Line struct {
	Address uint32
	Length  int
	Section int // an index in Sections
	File    string
	Line    int
	Code    bool // an instruction, not data
}

// Assemble assembles source. The name appears in messages and in the line map, and
// includes are relative to it. Every error is an [ErrorList].
func Assemble(name string, source []byte, opts Options) (*Program, error) {
	opts.MaxSource = cmp.Or(opts.MaxSource, 4<<20)
	opts.MaxDepth = min(cmp.Or(opts.MaxDepth, 64), 1000)
	text, err := asmtext.Decode(source, opts.MaxSource)
	if err != nil {
		return nil, ErrorList{{Position: Position{File: name, Line: 1, Column: 1}, Message: err.Error()}}
	}
	j := &job{Options: opts, name: name, disk: map[string]*diskFile{}}
	a := j.settle(splitLines(name, text))
	if len(a.errors) > 0 {
		return nil, a.errors
	}
	return a.program(), nil
}
