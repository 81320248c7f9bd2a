package machines

import "context"

// A Program is either a file in one of a machine's formats, or code that has
// its addresses already.
type Program struct {
	// Name is used in errors, and its extension where the content is ambiguous.
	Name string
	File []byte

	Segments []Segment
	// Entry is where Segments start to run, unless they begin with a BASIC line.
	Entry uint32
}

// A Segment is bytes at an address.
type Segment struct {
	Address uint32
	Data    []byte
}

// Loaded says where a program went.
type Loaded struct {
	Format string // "prg", "crt", "code"
	// Address is the lowest address filled, and End one more than the highest.
	Address, End uint32
	// Entry is the first instruction, or 0 for a program that is all BASIC.
	Entry uint32
	// Warnings tell of damage that did not stop the load.
	Warnings []string
}

// A Loader is a machine that takes programs.
type Loader interface {
	// Load puts a program in place without running it. When it fails, the machine
	// is as it was.
	Load(ctx context.Context, p Program) (Loaded, error)
	// Start loads a program and starts it as a user would, so that the next Run
	// runs it. A machine that is not at its prompt is reset first.
	Start(ctx context.Context, p Program) (Loaded, error)
}
