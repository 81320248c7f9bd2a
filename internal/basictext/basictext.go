// Package basictext has what is the same in reading a listing of any BASIC.
package basictext

import (
	"fmt"
	"strings"
)

// AllOneLine is the mistake of a listing that was escaped once too often.
const AllOneLine = `the listing is all one line, with the two characters \n where its lines should end: use real newlines`

// A BBC's *SPOOL ends its lines with LF CR.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n", "\uFEFF", "", "\u200B", "")

// Rows splits a listing, without the marks and padding that editors leave.
func Rows(listing string) []string {
	return strings.Split(lineEnds.Replace(strings.TrimRight(listing, "\x00\x1a")), "\n")
}

// A Mistake is something wrong in a listing. Lines and columns count from 1.
type Mistake struct {
	Line, Column int
	Message      string
}

// Mistakes are the first hundred in a listing.
type Mistakes []Mistake

// Full reports whether no more would be kept.
func (m Mistakes) Full() bool { return len(m) >= 100 }

// Add keeps a mistake, if there is room.
func (m *Mistakes) Add(line, column int, format string, args ...any) {
	if !m.Full() {
		*m = append(*m, Mistake{line, column, fmt.Sprintf(format, args...)})
	}
}
