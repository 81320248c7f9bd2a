// Package cbmbasic knows how Commodore's BASIC V2 keeps things in memory. It turns
// listings into the bytes that typing them would give, lists programs, and reads
// variables.
package cbmbasic

import "encoding/binary"

const (
	firstToken = 0x80
	dataToken  = 0x83
	remToken   = 0x8F
	printToken = 0x99
	pi         = 0xFF
	shifted    = 0x80

	// MaxLine is the highest line number.
	MaxLine = 63999
	// A line is a link to the next, a number, text and a zero. The interpreter crosses
	// it with an index of eight bits.
	lineHeader = 4
	maxText    = 255 - lineHeader - 1
)

// keywords are in the order of their tokens, which is also the order of search.
var keywords = [...]string{
	"END", "FOR", "NEXT", "DATA", "INPUT#", "INPUT", "DIM", "READ", "LET", "GOTO", "RUN", "IF", "RESTORE",
	"GOSUB", "RETURN", "REM", "STOP", "ON", "WAIT", "LOAD", "SAVE", "VERIFY", "DEF", "POKE", "PRINT#", "PRINT",
	"CONT", "LIST", "CLR", "CMD", "SYS", "OPEN", "CLOSE", "GET", "NEW", "TAB(", "TO", "FN", "SPC(", "THEN", "NOT",
	"STEP", "+", "-", "*", "/", "^", "AND", "OR", ">", "=", "<", "SGN", "INT", "ABS", "USR", "FRE", "POS", "SQR",
	"RND", "LOG", "EXP", "COS", "SIN", "TAN", "ATN", "PEEK", "LEN", "STR$", "VAL", "ASC", "CHR$", "LEFT$",
	"RIGHT$", "MID$", "GO",
}

// Errors has the text of each error, by its number.
var Errors = [...]string{
	1: "TOO MANY FILES", "FILE OPEN", "FILE NOT OPEN", "FILE NOT FOUND", "DEVICE NOT PRESENT", "NOT INPUT FILE",
	"NOT OUTPUT FILE", "MISSING FILE NAME", "ILLEGAL DEVICE NUMBER", "NEXT WITHOUT FOR", "SYNTAX",
	"RETURN WITHOUT GOSUB", "OUT OF DATA", "ILLEGAL QUANTITY", "OVERFLOW", "OUT OF MEMORY", "UNDEF'D STATEMENT",
	"BAD SUBSCRIPT", "REDIM'D ARRAY", "DIVISION BY ZERO", "ILLEGAL DIRECT", "TYPE MISMATCH", "STRING TOO LONG",
	"FILE DATA", "FORMULA TOO COMPLEX", "CAN'T CONTINUE", "UNDEF'D FUNCTION", "VERIFY", "LOAD",
}

// A context says where in a line a byte stands. Only code has tokens.
type context struct{ quoted, data, remark bool }

func (x context) code() bool { return x == context{} }

// literal reports whether shifted characters can be typed here.
func (x context) literal() bool { return x.quoted || x.remark }

func (x *context) pass(c byte) {
	switch {
	case x.remark:
	case c == '"':
		x.quoted = !x.quoted
	case x.quoted:
	case x.data:
		x.data = c != ':'
	default:
		x.data, x.remark = c == dataToken, c == remToken
	}
}

// A Line is one line of a program.
type Line struct {
	Number int
	Text   []byte // tokenised
}

// Link lays out lines as they lie in memory from an address on.
func Link(lines []Line, address int) []byte {
	var b []byte
	for _, line := range lines {
		b = binary.LittleEndian.AppendUint16(b, uint16(address+len(b)+line.size()))
		b = binary.LittleEndian.AppendUint16(b, uint16(line.Number))
		b = append(append(b, line.Text...), 0)
	}
	return append(b, 0, 0)
}

func (l Line) size() int { return lineHeader + len(l.Text) + 1 }

// Keyword returns what a token stands for, or "" if the byte is none.
func Keyword(token byte) string {
	if i := int(token) - firstToken; i >= 0 && i < len(keywords) {
		return keywords[i]
	}
	return ""
}
