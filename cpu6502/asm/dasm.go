package asm

import "strings"

var (
	dasmIf     = &family{"if ifconst ifnconst", "else", "endif eif"}
	dasmMacro  = &family{open: "mac macro", close: "endm"}
	dasmRepeat = &family{open: "repeat", close: "repend"}
)

func dasmSyntax() *syntax {
	directives := dotted(table(map[string]directive{
		"processor":  dasmProcessor,
		"byte":       dataBytes,
		"word":       dataWords,
		"long":       data32,
		"dc":         func(a *assembler) { numbers(layout{size: a.sizeExtension()})(a) },
		"ds":         dasmSpace,
		"hex":        hexBytes,
		"align":      func(a *assembler) { a.emitRepeated(a.toBoundary(), a.optionalByte(0)) },
		"org":        dasmOrigin,
		"rorg":       func(a *assembler) { a.shifts = nil; a.runAt(a.address()) },
		"rend":       func(a *assembler) { a.shifts = nil },
		"seg":        dasmSegment,
		"include":    (*assembler).include,
		"incbin":     includeBinary,
		"subroutine": func(a *assembler) { a.openZone(a.word("")) },

		"if":            dasmIf.conditional((*assembler).condition),
		"ifconst":       dasmIf.conditional(ifDefined),
		"ifnconst":      dasmIf.conditional(ifUndefined),
		dasmIf.middle:   dasmIf.otherwise,
		dasmIf.close:    dasmIf.end,
		dasmMacro.open:  dasmDefineMacro,
		dasmMacro.close: dasmMacro.end,
		"mexit":         leave(leaveMacro),
		"repeat":        func(a *assembler) { repeat(a, dasmRepeat, a.turn) },
		"repend":        dasmRepeat.end,
		"err":           userError,
		"end":           endSource,
		"echo list":     ignore,
	}))
	for _, name := range strings.Fields("include if ifconst ifnconst else endif") {
		directives["#"+name] = directives[name]
	}
	return &syntax{
		comment: ";", blockComments: true, colonLabels: true,
		namePrefixes: ".", nameSuffixes: "$", zones: true, definedLooksAhead: true,
		zeroIsOctal: true, openCharacters: true, bareFileNames: true, encoding: ascii,
		fill: 0xff, optionalDot: true, parameterMarks: "{",
		operators: precedence(
			"?", "||", "&&", "|", "^", "&",
			"== =→== !=",
			"< > <= >=",
			"<< >>",
			"+ -",
			"* / %",
			"-_ ~_ !_ <_ >_",
		),
		directives: directives,
		definers: dotted(table(map[string]definer{
			"= equ":   func(a *assembler, at int, name string) { a.accept("#"); defineConstant(a, at, name) },
			"set eqm": defineVariable,
			"subroutine": func(a *assembler, at int, name string) {
				a.defineLabel(at, name)
				a.openZone(name)
				a.skipStatement()
			},
		})),
		statement: dasmStatement, operand: dasmOperand, setPC: (*assembler).origin, call: callWithText,
	}
}

func dasmProcessor(a *assembler) {
	a.selectCPU()
	a.cpuNamed = true // DASM's 6502 has the undocumented opcodes
}

func dasmStatement(a *assembler) outcome {
	at := a.pos
	name := a.word(".")
	switch {
	case name == "":
	case class[name[0]] == digit && a.accept("$"):
		a.accept(":")
		a.defineLabel(at, name+"$")
		return prefix
	case a.inFirstColumn(at):
		// Whatever stands alone here is a label, even "end".
		if a.atEnd() && a.cpu.Forms[strings.ToLower(name)] == nil {
			a.defineLabel(at, name)
			return complete
		}
	case a.macros[strings.ToLower(name)] != nil && a.macros[strings.ToLower(name)].pass == a.pass:
		callWithText(a, a.macros[strings.ToLower(name)])
		return complete
	}
	a.pos = at
	return unmatched
}

func dasmOperand(a *assembler) (value, bool) {
	at := a.pos
	switch c := a.at(0); {
	case c == '#':
		// DASM passes over a # inside an expression, and sources rely on it.
		a.pos++
		return a.binary(100), true
	case c == '[':
		v := a.primary()
		if a.at(0) == 'd' && class[a.at(1)] == 0 { // [x]d is x in decimal digits
			if a.pos++; v.isNumber() {
				v = textValue(a.format(v))
			}
		}
		return v, true
	case c == '.' && class[a.at(1)] == 0:
		a.pos++
		return a.star(), true
	case c == '.':
		return a.reference(at, a.name()), true // even .1
	case class[c] == digit:
		if name := a.word(""); a.at(0) == '$' {
			a.pos++
			return a.reference(at, name+"$"), true
		}
	}
	a.pos = at
	return value{}, false
}

// dasmDefineMacro also files the macro in lower case: calls may be in any.
func dasmDefineMacro(a *assembler) {
	m := a.textMacro(a.needName(), dasmMacro)
	a.macros[strings.ToLower(m.name)] = m
}

// sizeExtension reads the .b, .w or .l of dc and ds.
func (a *assembler) sizeExtension() int {
	if a.at(0) == '.' {
		switch {
		case a.acceptWord(".w"):
			return 2
		case a.acceptWord(".l"):
			return 4
		case !a.acceptWord(".b"):
			a.expected(".b, .w or .l")
		}
	}
	return 1
}

func dasmSpace(a *assembler) {
	l := layout{size: a.sizeExtension()}
	n, v := a.count(), intValue(0)
	if a.accept(",") {
		v = a.number()
	}
	for range n {
		a.emitValue(a.statementAt.pos, l, v)
	}
}

// dasmOrigin moves where code loads. After RORG, where it runs stays put.
func dasmOrigin(a *assembler) {
	runsAt := int(a.here().n)
	if a.pc = a.address(); a.shifts != nil {
		a.shifts = &shift{offset: runsAt - a.pc}
	}
	a.fill = a.optionalByte(a.fill)
}

// dasmSegment switches to a named segment, which goes on where it left off.
func dasmSegment(a *assembler) {
	virtual := a.at(0) == '.' && a.acceptWord(".u")
	name := a.rawArgument()
	if a.segments == nil {
		a.segments = map[string]dasmSegmentState{}
	}
	a.segments[a.segment] = dasmSegmentState{a.pc, a.virtual}
	if s, ok := a.segments[name]; ok {
		a.pc, virtual = s.pc, s.virtual || virtual
	}
	a.segment, a.virtual = name, virtual
}

type dasmSegmentState struct {
	pc      int
	virtual bool
}
