package machines

import (
	"context"
	"fmt"
	"strings"
)

// A Program is a file in one of a machine's formats, a BASIC listing, or code that
// has its addresses already.
type Program struct {
	// Name is used in errors, and its extension where the content is ambiguous.
	Name string
	File []byte
	// Path, if set, is where the file lies as it is, for an [Adapter] to pass on. File is
	// then empty for the image of a hard disk or CD.
	Path string

	// Listing is BASIC as text, for a machine that is a [Basic].
	Listing string

	Segments []Segment
	// Entry is where Segments start to run, unless they begin with a BASIC line.
	Entry uint32

	// Arguments are for an executable that is started. Only a machine that is a [Shell]
	// looks at them.
	Arguments []string
}

// A Segment is bytes at an address.
type Segment struct {
	Address uint32
	Data    []byte
}

// Loaded says where a program went.
type Loaded struct {
	Format string // "prg", "crt", "code", "basic"
	// Address is the lowest address filled, and End one more than the highest. An Amiga
	// executable's hunks may lie far apart, so there they are those of the first.
	Address, End uint32
	// Entry is the first instruction, or 0 for a program that is all BASIC.
	Entry uint32
	// Hunks is the address of the first byte of each hunk of an Amiga executable. It is
	// empty if the system has yet to load the program: see [Relocator].
	Hunks []uint32
	// Booted says, of a disk that was started, whether the system finds something on it
	// to start. If not, a warning says why.
	Booted *bool
	// Warnings tell of damage that did not stop the load.
	Warnings []string
}

// A Loader is a machine that takes programs.
type Loader interface {
	// Load puts a program in place, or a medium in a drive, without running it. When it fails, the machine
	// is as it was. For a listing, a machine that is not at its prompt is reset first.
	Load(ctx context.Context, p Program) (Loaded, error)
	// Start loads a program and starts it as a user would, so that the next Run
	// runs it. A machine that is not at its prompt is reset first.
	Start(ctx context.Context, p Program) (Loaded, error)
}

// A Relocator is a [Loader] whose operating system chooses a program's addresses, which
// may be long after Start has returned.
type Relocator interface {
	// Hunks is [Loaded.Hunks] for the executable that was last loaded or started, or empty
	// while the system has yet to load it. It follows from the machine's state, changes
	// nothing, and is cheap enough to ask at every step.
	Hunks() []uint32
}

// SourceErrors is the error for source or a listing that has mistakes.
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
		if mistake.Line == 0 { // it concerns the whole file
			lines[i] = strings.TrimPrefix(mistake.File+": "+mistake.Message, ": ")
		}
	}
	return strings.Join(lines, "\n")
}
