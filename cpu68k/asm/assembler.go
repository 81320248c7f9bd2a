package asm

import (
	"maps"
	"slices"
	"strings"
)

const (
	maxPasses = 100
	// After patientPasses, an instruction that grows is left long, so that sizes settle.
	patientPasses = 12
	// Work is counted in bytes of source, and lineCost more for each line.
	lineCost, maxPassWork, maxWork = 32, 40 << 20, 512 << 20
)

// A job is one call of Assemble.
type job struct {
	Options
	name string
	disk map[string]*diskFile // each file is read once
	work int
}

// An assembler is one pass.
type assembler struct {
	*job
	pass     int
	earlier  *assembler // the pass before
	passWork int

	line    line
	callers []caller
	call    *call // the innermost macro call
	site    *line // of the outermost one
	calls   int
	leaving leaving
	macros  map[string][]line
	incdirs []string

	symbols      map[string]symbol
	registers    map[string]operand // by equr and reg
	imports      map[string]bool
	scope        string // of local labels
	outerScopes  []string
	ignoreCase   bool
	optimize     optimizations
	laterCPU     bool
	baseRegister map[uint16]value

	sections []*section
	section  *section
	pushed   []*section
	size     int   // of all sections
	here     value // the start of the statement
	entry    *value
	lines    []Line

	// steps are the instructions so far. drift is how far the last one has moved since the
	// pass before, and so the best guess at how far the labels ahead will.
	steps   []step
	drift   int32
	drifted bool

	errors, warnings, pinned, circular ErrorList
	halted                             bool
}

// A step is what the next pass needs to know of an instruction.
type step struct {
	address, size int32
	grew          bool
}

// A caller is a macro call, a rept or an include that is under way.
type caller struct {
	line
	at int
}

// leaving is how much of the source to skip.
type leaving uint8

const (
	stay leaving = iota
	leaveMacro
	leaveFile
)

// settle runs passes until one has used the right value for every symbol.
func (j *job) settle(source []line) *assembler {
	earlier := &assembler{}
	for pass := 1; ; pass++ {
		a := &assembler{job: j, pass: pass, earlier: earlier, macros: map[string][]line{},
			symbols: make(map[string]symbol, len(earlier.symbols)), registers: map[string]operand{},
			imports: map[string]bool{}, baseRegister: map[uint16]value{}}
		a.runPass(source)
		if a.halted {
			return a
		}
		if moved := a.layOut(); !moved && !a.drifted && maps.Equal(a.symbols, earlier.symbols) {
			if len(a.errors) == 0 {
				a.errors = a.circular
			}
			return a
		}
		if pass == maxPasses {
			a.line, a.errors = source[0], nil
			a.errorAt(0, "%s still changes after %d passes: a size or a condition depends on its own result", a.unsettled(), pass)
			return a
		}
		a.earlier, earlier = nil, a
	}
}

func (a *assembler) unsettled() string {
	for _, name := range slices.Sorted(maps.Keys(a.symbols)) {
		if a.symbols[name] != a.earlier.symbols[name] {
			return "the value of " + name
		}
	}
	return "the program"
}

func (a *assembler) runPass(source []line) {
	defer catch[halt]()
	if !a.NoOptimize {
		a.optimize = optimizeAll
	}
	for name, n := range map[string]int32{"__VASM": 1, structCounter: 0, frameCounter: 0, "REPTN": -1} {
		a.symbols[name] = symbol{value{n: n}, builtIn}
	}
	for name, n := range a.Symbols {
		a.symbols[name] = symbol{value{n: int32(n)}, given}
	}
	a.openSection(&section{name: "CODE"})
	a.run(source)
}

func (a *assembler) spend(work int) {
	a.work += work
	if a.passWork += work; a.passWork > maxPassWork || a.work > maxWork {
		a.fatal(0, "the source expands to more than can be assembled: look for a macro or a rept that runs away")
	}
}

// nest runs lines on behalf of a statement.
func (a *assembler) nest(s *statement, lines []line) {
	if len(a.callers) >= a.MaxDepth {
		a.fatal(s.op.at, "macros and includes are nested more than %d deep: does one use itself?", a.MaxDepth)
	}
	from := a.line
	a.spend(lineCost)
	a.callers = append(a.callers, caller{from, s.op.at})
	a.run(lines)
	a.callers, a.line = a.callers[:len(a.callers)-1], from
}

// A block is a file or the body of a macro or a rept, as it is being run.
type block struct {
	rest       []line
	conditions []condition
}

func (a *assembler) run(lines []line) {
	b := &block{rest: lines}
	for len(b.rest) > 0 && a.leaving == stay {
		a.line, b.rest = b.rest[0], b.rest[1:]
		a.spend(lineCost + len(a.line.text))
		a.runLine(b)
	}
	if len(b.conditions) > 0 && a.leaving == stay {
		open := b.conditions[len(b.conditions)-1]
		a.line = open.line
		a.errorAt(open.at, "this condition has no endc")
	}
}

func (a *assembler) runLine(b *block) {
	defer catch[abandon]()
	if a.call != nil && strings.Contains(a.line.text, `\`) {
		a.line.text = a.expand(a.line.text, b.skipping())
	}
	s := a.split(a.line.text)
	s.block, a.here = b, a.pc()
	if !a.conditional(&s) && !b.skipping() {
		a.execute(&s)
	}
}

func (a *assembler) execute(s *statement) {
	if s.op.text == "" {
		a.label(s)
		return
	}
	if body, ok := a.macros[s.name]; ok {
		a.callMacro(s, body)
	} else if d, ok := definitions[s.lower]; ok {
		d(a, s)
	} else if d, ok := directives[s.lower]; ok {
		a.label(s)
		d(a, s)
	} else if m, ok := mnemonics[s.lower]; ok {
		a.instruction(s, m)
	} else if body, ok := a.macros[anyCase+s.lower]; ok {
		a.callMacro(s, body)
	} else {
		a.label(s)
		a.unknown(s)
	}
}

func (a *assembler) isOperation(word string) bool {
	name, _, _ := strings.Cut(word, ".")
	name = strings.ToLower(name)
	_, macro := a.macros[anyCase+name]
	_, mnemonic := mnemonics[name]
	_, test := tests[name]
	return macro || mnemonic || test || definitions[name] != nil || directives[name] != nil || has(conditionWords, name)
}

func (a *assembler) unknown(s *statement) {
	switch {
	case has("bfchg bfclr bfexts bfextu bfffo bfins bfset bftst bkpt callm cas cas2 chk2 cmp2 divsl divul extb move16 moves pack unpk rtm pmove pflush pflusha cinva cpusha fmove fmovem fadd fsub fmul fdiv fsave frestore fnop", s.lower):
		a.failAt(s.op.at, "%s is an instruction of a later processor than the 68000", s.name)
	case has("near initnear", s.lower):
		a.failAt(s.op.at, "%s is for a linker's small data model, and there is no linker: remove it, and for label(a4) use \"basereg label,a4\" and load a4 with lea", s.name)
	case has("endm endr erem", s.lower):
		a.failAt(s.op.at, "this %s ends nothing", s.name)
	case s.label.text == "" && len(a.arguments(s)) == 0:
		a.failAt(s.op.at, "%s is no instruction, directive or macro; a label starts in the first column or ends with a colon", s.op.text)
	}
	a.failAt(s.op.at, "%s is no 68000 instruction, directive or macro", s.op.text)
}

// has reports whether a word is among words, which have spaces between them.
func has(words, word string) bool {
	for w := range strings.SplitSeq(words, " ") {
		if w == word {
			return true
		}
	}
	return false
}
