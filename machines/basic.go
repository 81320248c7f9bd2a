package machines

import "context"

// Basic is a machine with a BASIC. Its [Loader] takes a [Program.Listing] too.
type Basic interface {
	// Tokenise returns the program file that typing p's Listing and saving it would give.
	// Mistakes come as [SourceErrors].
	Tokenise(p Program) (file []byte, warnings []string, err error)
	// List returns the listing of p's File.
	List(p Program) (listing string, warnings []string, err error)
	// BasicLine returns the line that is running, if one is.
	BasicLine() (line int, running bool)
	// BasicStatement returns the address that the CPU passes before each statement, if
	// that is known for the firmware.
	BasicStatement() (address uint32, known bool)
	// BasicEntering returns the line whose first statement is next, if the CPU is there.
	BasicEntering() (line int, entering bool)
	// BasicNumber returns a numeric variable's value, which is 0 until it is set.
	BasicNumber(name string) (float64, error)
	// InspectBasic looks at the program and the variables in memory, and changes nothing.
	InspectBasic(ctx context.Context, q BasicQuery) (BasicState, error)
}

// A BasicQuery limits a [BasicState].
type BasicQuery struct {
	// From and To are the first and last line to list. A nil To is the end.
	From int
	To   *int
	// Elements is the most to show of each array. Zero means 32.
	Elements int
}

// A BasicState is what BASIC has in memory.
type BasicState struct {
	// Line is the line that is running or, at the prompt, the one that ran last.
	// LineText is its listing.
	Line     *int   `json:"line,omitempty"`
	LineText string `json:"line_text,omitempty"`
	Listing  string `json:"listing"`
	// Variables has the functions too.
	Variables []BasicVariable `json:"variables,omitempty"`
	Arrays    []BasicVariable `json:"arrays,omitempty"`
	// Warnings tell of damage, and of what was left out.
	Warnings []string `json:"warnings,omitempty"`
}

// A BasicVariable is a name and a value, both as BASIC writes them.
type BasicVariable struct {
	Name string `json:"name"` // "A$", "FN F(X)", "B%(10,2)"
	// Value has commas between an array's elements, which are in the order of memory.
	Value string `json:"value"`
	// Omitted counts the elements that Value leaves out.
	Omitted int `json:"omitted,omitempty"`
}
