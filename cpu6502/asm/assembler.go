package asm

import (
	"math/rand/v2"
	"strings"

	"github.com/vblank-emu/vblank/cpu6502/internal/opcode"
)

const (
	maxPasses = 64
	// Work is counted in bytes of source read, with small charges for loops,
	// output and long values. It stops runaways alike on every host.
	workPerPass = 24 << 20
	workInAll   = 8 * workPerPass
)

// An assembler assembles a job in one dialect.
type assembler struct {
	*job
	dialect Dialect
	d       *syntax
	// shortest overrides the dialect's choice of zero page or absolute.
	shortest bool

	pass      int
	root      *scope
	spellings map[*symbol]string
	macros    map[string]*macro
	files     map[string]*file
	layout    map[string]int // where the last pass put each section
	totalWork int
	halted    bool

	passState
}

// passState starts afresh with each pass.
type passState struct {
	span
	scopes
	output
	statementAt place
	frame       *frame
	opens       []openBlock
	floor       int // of opens, for the span being run
	guards      []*symbol
	once        map[*file]bool
	leaving     leaving
	random      rand.PCG
	result      value // of a function

	cpu           *opcode.Set
	bareLabels    bool // ca65's labels_without_colons
	cbmMacros     bool // ca65's .macpack cbm
	usedAmpersand bool // in a number that is another in octal
	encodingName  string
	weak          int // open .weak blocks of 64tass
	cpuNamed      bool
	encoding      *encoding
	encodings     map[string]*encoding
	defines       map[string]*macro

	errors, warnings []note
	muted            int
	missingFile      bool
	nesting, work    int

	// Another pass is due if this one both guessed and learned something.
	guessed, changed      bool
	unsettled, unresolved place
}

// leaving says how far an early exit goes.
type leaving uint8

const (
	stay leaving = iota
	leaveTurn
	leaveLoop
	leaveMacro
	leaveFile
	leaveAll
)

func (j *job) assemble(dialect Dialect, shortest bool) (a *assembler) {
	a = &assembler{
		job: j, dialect: dialect, d: dialect.syntax(), shortest: shortest,
		root: new(scope), spellings: map[*symbol]string{}, macros: map[string]*macro{},
		files: map[string]*file{}, layout: map[string]int{},
	}
	defer func() {
		if r := recover(); r != nil && r != (halt{}) {
			panic(r)
		}
	}()
	main := newFile(j.name, j.text, a.d)
	for a.runPass(main); a.guessed && a.changed; a.runPass(main) {
		if a.pass == maxPasses {
			if a.unsettled.file != nil {
				a.statementAt = a.unsettled
			}
			a.fatal("this value is still changing after %d passes: it depends on code whose size depends on it, or on a long chain of later definitions", maxPasses)
		}
	}
	if len(a.errors) == 0 && a.unresolved.file != nil {
		a.record(&a.errors, a.unresolved, "this symbol has no value: its definition leads back to itself")
	}
	return a
}

func (a *assembler) runPass(main *file) {
	a.pass++
	a.passState = passState{
		span: span{file: main}, statementAt: place{file: main},
		output: output{data: a.data[:0], pieces: a.pieces[:0], pc: int(a.Origin), fill: a.d.fill},
		scopes: scopes{scope: a.root},
		cpu:    instructionSet(a.CPU), encoding: a.d.encoding,
		once: map[*file]bool{}, encodings: map[string]*encoding{}, defines: map[string]*macro{},
	}
	if a.PETSCII && a.dialect == CA65 && !a.rivals {
		a.encoding = ca65PETSCII
	}
	a.openZone("")
	a.predefine()
	a.runFile(main)
	a.placeSections()
}

// spend charges for work, and ends an assembly that has done too much.
func (a *assembler) spend(n int) {
	a.work += n
	a.totalWork += n
	if scale := max(1, a.MaxSource>>22); a.work/scale > workPerPass || a.totalWork/scale > workInAll {
		a.fatal("gave up here after too much work: a loop or macro runs away")
	}
}

// run assembles the statements of s.
func (a *assembler) run(s span) {
	a.nest()
	a.spend(16 + s.end - s.pos)
	outer, statement, floor := a.span, a.statementAt, a.floor
	a.span, a.floor = s, len(a.opens)
	for !a.statements() {
	}
	a.closeBlocks()
	a.span, a.statementAt, a.floor = outer, statement, floor
	a.nesting--
}

// statements runs to the end of the span, or through a faulty statement.
func (a *assembler) statements() (done bool) {
	s, nesting := a.span, a.nesting
	defer func() {
		if done {
			return
		}
		if r := recover(); r != (abandon{}) {
			panic(r)
		}
		a.spend(64)
		a.file, a.end, a.nesting = s.file, s.end, nesting
		a.skipStatement()
		if a.at(0) == '}' {
			a.pos++
		}
	}()
	for a.leaving == stay {
		c := a.peek()
		switch {
		case a.pos >= a.end:
			return true
		case c == '\n' || c == a.d.separator:
			a.pos++
		default:
			a.statementAt = place{a.file, a.pos}
			if a.statement() == complete && a.leaving == stay && !a.atEnd() {
				a.expected("the end of the statement")
			}
		}
	}
	return true
}

// An outcome says what a statement parser found.
type outcome uint8

const (
	unmatched outcome = iota
	complete          // a whole statement
	prefix            // a label or block, which a statement may follow directly
)

func (a *assembler) statement() outcome {
	at := a.pos
	if len(a.defines) > 0 && a.dialect == CA65 && a.expandDefines() {
		return complete
	}
	if o := a.d.statement(a); o != unmatched {
		return o
	}
	if a.accept("*") {
		a.expect("=")
		a.d.setPC(a)
		return complete
	}
	word := a.word(keywordPrefixes)
	key := strings.ToLower(word)
	if run := a.d.directives[key]; run != nil && !a.usedAsName(key) {
		run(a)
		return a.afterDirective()
	}
	if a.instruction(at, key) {
		return complete
	}
	a.pos = at
	name := a.name()
	if name == "" {
		if word != "" && class[word[0]] == 0 {
			a.unknownWord(at, word)
		}
		a.expected("a label, an instruction or a directive")
	}
	return a.named(at, name)
}

// afterDirective lets a statement follow a closing brace on its line.
func (a *assembler) afterDirective() outcome {
	if a.d.braces && a.file.text[a.pos-1] == '}' {
		return prefix
	}
	return complete
}

// usedAsName reports whether the bare directive just read, such as "text" or
// "end", is being defined as a symbol.
func (a *assembler) usedAsName(key string) bool {
	if class[key[0]] == 0 && !a.d.zones {
		return false
	}
	ahead := a.span
	if a.at(0) == ':' && a.d.colonLabels && key[0] != '!' || ahead.peek() == '=' {
		return true
	}
	return a.d.colonLabels && key[0] != '!' && a.inFirstColumn(a.statementAt.pos) && a.statementFollows()
}

// statementFollows reports whether an instruction or a directive is next.
func (a *assembler) statementFollows() bool {
	ahead := a.span
	key := strings.ToLower(ahead.word(keywordPrefixes))
	if f := a.cpu.Forms[key]; f != nil && f.Documented || a.d.definers[key] != nil {
		return true
	}
	// A bare directive with nothing after it may well be an operand.
	return a.d.directives[key] != nil && (class[key[0]] == 0 || ahead.peek() != '\n' && ahead.peek() != ',')
}

// named handles a statement that starts with a name: a definition, a macro
// call or a label.
func (a *assembler) named(at int, name string) outcome {
	colon := a.d.colonLabels && a.at(0) == ':' && a.at(1) != '='
	if colon {
		a.pos++
	}
	ahead := a.span
	key := strings.ToLower(ahead.word(keywordPrefixes))
	if key == "" {
		if key = ahead.take(func(c byte) bool { return strings.IndexByte(":+-*/|&", c) >= 0 }); ahead.at(0) == '=' {
			ahead.pos++
			key += "="
		}
	}
	if define := a.d.definers[key]; define != nil && !(colon && key == "*=") {
		a.span = ahead
		define(a, at, name)
		return complete
	}
	if m := a.macros[a.fold(name)]; m != nil && !colon && a.d.call != nil && (m.pass == a.pass || a.d.userFunctions) {
		a.d.call(a, m)
		return complete
	}
	if !colon && !a.atEnd() && !a.mayFollowLabel() || !colon && a.d.needsColon && !a.bareLabels || name[0] == '.' && !a.d.zones {
		a.guessed = true // it may be a macro that is defined further down
		a.unknownWord(at, name)
	}
	if !colon && a.peek() == '\n' && !a.inFirstColumn(at) && class[name[0]] != 0 {
		a.warnAt(at, "%s is taken as a label, though it is indented and has no colon", name)
	}
	if a.d.needsColon && a.d.braces && a.blockFollows() {
		a.defineLabel(at, name)
		a.within(a.openScope(name))
		return prefix
	}
	a.defineLabel(at, name)
	return prefix
}

// mayFollowLabel tells "loop lda" from a misspelt instruction and its operand.
func (a *assembler) mayFollowLabel() bool {
	ahead := a.span
	c := ahead.peek()
	word := ahead.word(keywordPrefixes)
	key := strings.ToLower(word)
	switch {
	case a.d.directives[key] != nil, knownMnemonic(key), c == '*', c == '!', c == '+', c == ':':
		return true
	case word == "":
		return false
	}
	if c == '#' || c == '.' {
		word = word[1:]
	}
	// In the first column it is a label, and the fault lies in what follows.
	return a.macros[a.fold(word)] != nil || a.inFirstColumn(a.statementAt.pos) && (c == '.' || class[c] == letter && ahead.peek() != '\n' && ahead.peek() != ',')
}

func (a *assembler) unknownWord(at int, word string) {
	key := strings.ToLower(word)
	if has(a.d.refused, key) {
		a.failAt(at, "%s is among the directives of %v that are not read here: do without it, or build the program with %[2]v itself", word, a.dialect)
	}
	for d := ACME; d <= BeebAsm; d++ {
		if d != a.dialect && d != Plain && d.syntax().directives[key] != nil {
			a.failAt(at, "%s is a directive of %v, but this source is read as %v", word, d, a.dialect)
		}
	}
	if class[word[0]] == 0 {
		a.failAt(at, "unknown directive %s (the source is read as %v)", word, a.dialect)
	}
	if a.d.needsColon && a.atEnd() {
		a.failAt(at, "%s is not an instruction or a macro, nor a label as %v writes them", word, a.dialect)
	}
	a.failAt(at, "unknown instruction or macro %s", word)
}
