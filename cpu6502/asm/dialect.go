package asm

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Dialect is the syntax of an assembler.
type Dialect uint8

// The dialects. Plain is the 6502 of books and web pages, which belongs to no
// one assembler.
const (
	Detect Dialect = iota
	ACME
	Plain
	CA65
	Tass64
	DASM
	KickAssembler
	BeebAsm
)

var dialectNames = []string{"auto", "acme", "plain", "ca65", "64tass", "dasm", "kickassembler", "beebasm"}

// String returns the name that [ParseDialect] takes.
func (d Dialect) String() string {
	if int(d) < len(dialectNames) {
		return dialectNames[d]
	}
	return fmt.Sprintf("Dialect(%d)", uint8(d))
}

// ParseDialect returns the dialect with this name, in any case: acme, plain,
// ca65, 64tass, dasm, kickassembler or beebasm. "" and "auto" give [Detect].
func ParseDialect(name string) (Dialect, error) {
	key := strings.ToLower(strings.NewReplacer(" ", "", "-", "", "_", "").Replace(name))
	if i := slices.Index(dialectNames, key); i >= 0 {
		return Dialect(i), nil
	}
	switch key {
	case "", "detect":
		return Detect, nil
	case "generic":
		return Plain, nil
	case "cc65":
		return CA65, nil
	case "tass", "tass64":
		return Tass64, nil
	case "kick", "kickass", "kickasm":
		return KickAssembler, nil
	}
	return Detect, fmt.Errorf("unknown dialect %q: use one of %s", name, strings.Join(dialectNames, ", "))
}

// A syntax is all that the core knows of a dialect.
type syntax struct {
	// Lines.
	comment       string // bytes that start one
	slashComments bool   // //
	blockComments bool   // /* */
	separator     byte   // between statements
	braces        bool
	colonLabels   bool // a label may end in a colon
	needsColon    bool // a bare name is not a label

	// Names.
	namePrefixes, nameSuffixes string
	cheapPrefixes              string
	zones                      bool // .name is local to a zone or macro call
	foldsCase                  bool
	scopeOperator              string
	definedLooksAhead          bool
	constants                  map[string]value

	// Literals.
	ampersandBase  int
	zeroIsOctal    bool
	hexSuffix      bool // 0FFh
	escapes        bool // "\n"
	doubledQuotes  bool // "say ""hi"""
	openCharacters bool // 'a
	bareFileNames  bool
	encoding       *encoding

	// Expressions.
	operators      *operatorTable
	functions      map[string]function
	userFunctions  bool // these and macros may be defined after their use
	lists          bool // [ ] makes and indexes lists; otherwise it groups
	broadcasts     bool // an operator applies to each item of a list
	joinsAnything  bool // "n=" + 1
	ternary        bool
	trueIsMinusOne bool
	shiftsFloats   bool
	floorsFloats   bool // not truncates them, to make a whole number

	// Code.
	width         widthRule
	sizePrefixes  bool
	operandLabels bool // lda name:#0
	truncates     bool // a value too large loses its high bits
	movingStar    bool // * advances through a list of data
	packsStrings  bool // .word "ab" is one word
	fill          byte // of gaps

	// Statements. Keys are lower case.
	directives      map[string]directive
	definers        map[string]definer
	refused         string // the original's directives that are not read
	optionalDot     bool   // .byte is byte
	namedParameters bool
	parameterMarks  string

	// Hooks for what tables cannot say. The first two are tried before the
	// core's own forms.
	statement func(a *assembler) outcome
	operand   func(a *assembler) (value, bool)
	method    func(a *assembler, receiver value) value // after a dot
	setPC     directive
	call      func(a *assembler, m *macro) // of a macro by its bare name
}

// canonical returns the spelling of a keyword that block families use.
func (d *syntax) canonical(key string) string {
	if d.optionalDot {
		return strings.TrimLeft(key, keywordPrefixes)
	}
	return key
}

// syntaxes are built on first use, and filled in by init because directives
// refer back to them.
var syntaxes [BeebAsm + 1]func() *syntax

func init() {
	for d, build := range map[Dialect]func() *syntax{
		ACME: acmeSyntax, Plain: plainSyntax, CA65: ca65Syntax, Tass64: tassSyntax,
		DASM: dasmSyntax, KickAssembler: kickSyntax, BeebAsm: beebSyntax,
	} {
		syntaxes[d] = sync.OnceValue(build)
	}
}

func (d Dialect) syntax() *syntax { return syntaxes[d]() }

// table merges maps whose keys list several names, with spaces between them.
func table[T any](parts ...map[string]T) map[string]T {
	t := map[string]T{}
	for _, part := range parts {
		for names, entry := range part {
			for name := range strings.FieldsSeq(names) {
				t[name] = entry
			}
		}
	}
	return t
}

// dotted returns t with each name also spelt with a dot before it.
func dotted[T any](t map[string]T) map[string]T {
	both := maps.Clone(t)
	for name, entry := range t {
		if class[name[0]] != 0 {
			both["."+name] = entry
		}
	}
	return both
}
