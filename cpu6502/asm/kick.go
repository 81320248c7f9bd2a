package asm

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

var kickIfDefined = &family{"#if", "#else #elif", "#endif"}

var kickEncodings = map[string]*encoding{
	"ascii":            ascii,
	"petscii_mixed":    petscii,
	"petscii_upper":    ascii,
	"screencode_mixed": screenCodes,
	"screencode_upper": recode([3]byte{'@', '_', 0}),
}

func kickSyntax() *syntax {
	constants := map[string]value{"true": intValue(1), "false": intValue(0), "PI": floatValue(math.Pi), "E": floatValue(math.E)}
	for i, names := range strings.Fields("BLACK WHITE RED CYAN PURPLE GREEN BLUE YELLOW ORANGE BROWN LIGHT_RED DARK_GRAY GRAY LIGHT_GREEN LIGHT_BLUE LIGHT_GRAY") {
		constants[names], constants[strings.Replace(names, "GRAY", "GREY", 1)] = intValue(i), intValue(i)
	}
	return &syntax{
		slashComments: true, blockComments: true, separator: ';', braces: true, colonLabels: true, needsColon: true,
		scopeOperator: ".", constants: constants, encoding: screenCodes,
		ternary: true, userFunctions: true, joinsAnything: true,
		width: widthOnePass, truncates: true, operandLabels: true,
		operators: precedence(
			"||", "&&",
			"== !=",
			"< > <= >=",
			"<_ >_",
			"|", "^", "&",
			"<< >>",
			"+ -",
			"* /→real/",
			"-_ +_ ~_ !_",
		),
		functions: mathFunctions(map[string]function{
			"random":      {0, 0, random},
			"mod":         ofTwoFloats(math.Mod),
			"round":       rounding(func(x float64) float64 { return math.Floor(x + 0.5) }),
			"tointstring": ofNumber(func(v value) value { return textValue(strconv.FormatInt(v.int(), 10)) }),
			"tohexstring": ofNumber(func(v value) value { return textValue(strconv.FormatInt(v.int(), 16)) }),
			"list": {0, 1, func(a *assembler, at int, args []value) value {
				n := 0
				if len(args) > 0 {
					n = int(max(0, min(addressSpace, a.numeric(at, args[0]).int())))
				}
				a.spend(32 * n)
				return listValue(make([]value, n))
			}},
		}),
		directives: kickDirectives(),
		refused:    ".segment .segmentdef .segmentout .pseudocommand .struct .define .filenamespace .modify .plugin .disk",
		statement:  kickStatement, operand: kickOperand, method: kickMethod, setPC: kickOrigin, call: kickCall,
	}
}

func kickDirectives() map[string]directive {
	return table(map[string]directive{
		".text .te":               dataBytes,
		".byte .by":               numbers(layout{size: 1, noStrings: true}),
		".word .wo":               numbers(layout{size: 2, noStrings: true}),
		".dword .dw":              numbers(layout{size: 4, noStrings: true}),
		".fill":                   func(a *assembler) { kickFill(a, layout{size: 1}) },
		".fillword":               func(a *assembler) { kickFill(a, layout{size: 2}) },
		".lohifill":               kickLowHighFill,
		".align":                  align,
		".encoding":               kickEncoding,
		".pc":                     func(a *assembler) { a.expect("="); kickOrigin(a) },
		".pseudopc":               func(a *assembler) { a.within(a.runAt(a.address())) },
		".zp":                     func(a *assembler) { a.runInPlace(a.braced()) },
		".cpu":                    (*assembler).selectCPU,
		".const .label":           kickConstant,
		".var":                    kickVariable,
		".eval":                   kickEval,
		".enum":                   kickEnum,
		".if":                     kickIf,
		".for":                    kickFor,
		".while":                  kickWhile,
		".macro":                  func(a *assembler) { kickMacro(a) },
		".function":               func(a *assembler) { kickMacro(a).isFunction = true },
		".return":                 func(a *assembler) { a.result = a.expr(); a.leaving = leaveMacro },
		".namespace":              func(a *assembler) { a.within(a.openScope(a.needName())) },
		".import":                 kickImport,
		"#import":                 (*assembler).include,
		"#importif":               when((*assembler).include),
		"#importonce .importonce": func(a *assembler) { a.once[a.file] = true },
		"#define":                 func(a *assembler) { a.defines["#"+a.needName()] = new(macro) },
		"#undef":                  func(a *assembler) { delete(a.defines, "#"+a.needName()) },
		"#if":                     kickIfDefined.conditional((*assembler).condition),
		kickIfDefined.middle:      kickIfDefined.otherwise,
		kickIfDefined.close:       kickIfDefined.end,
		".error":                  userError,
		".errorif":                when(userError),
		"basicupstart":            kickUpstart,
		"basicupstart2": func(a *assembler) {
			a.pc = 0x0801
			kickUpstart(a)
			a.pc = 0x080e
		},
		".print .printnow .break .watch .assert .memblock .file": ignore,
	})
}

func kickStatement(a *assembler) outcome {
	at := a.pos
	switch a.at(0) {
	case '{':
		a.within(a.openScope(""))
		return prefix
	case '!':
		a.pos++
		if name := a.word(""); a.accept(":") {
			a.defineUnnamed(a.scope, "!"+name)
			return prefix
		}
	case ':': // the old way to call a macro
		a.pos++
		return prefix
	case '@':
		a.pos++
		a.defineSymbol(at, "this label", a.root.slot(a.needName()), a.here())
		a.expect(":")
		return prefix
	}
	a.pos = at
	return unmatched
}

func kickOperand(a *assembler) (value, bool) {
	at := a.pos
	switch c := a.at(0); {
	case c == '!':
		a.pos++
		if name := a.word(""); a.at(0) == '+' || a.at(0) == '-' {
			return a.unnamed(at, a.scope, true, "!"+name, a.repeated()), true
		}
	case c == '@' && a.at(1) == '"':
		a.pos++
		return textValue(a.quoted(true)), true
	case c == '@':
		a.pos++
		return a.valueOf(at, a.path(a.root.slot(a.needName()))), true
	case class[c] == letter && a.inPreprocessorLine():
		name := a.name()
		_, predefined := a.Symbols[name]
		return a.boolean(predefined || a.defines["#"+name] != nil), true
	}
	a.pos = at
	return value{}, false
}

// inPreprocessorLine reports whether names are those of #define.
func (a *assembler) inPreprocessorLine() bool {
	return a.statementAt.file == a.file && a.file.text[a.statementAt.pos] == '#'
}

func kickMethod(a *assembler, v value) value {
	at := a.pos
	name := a.word(".")
	a.expect("(")
	args := a.arguments(")")
	switch {
	case v.kind == unknown:
		return v
	case name == ".size" && len(args) == 0:
		return intValue(len(a.elements(at, v)))
	case (name == ".get" || name == ".charAt") && len(args) == 1:
		return a.index(at, v, a.numeric(at, args[0]))
	case name == ".lock":
		return v
	case v.kind == list && (name == ".add" || name == ".set" && len(args) == 2):
		// Lists change in place, so one that held a list could hold itself.
		for i, arg := range args {
			if arg.kind == list {
				args[i] = a.copyList(arg)
			}
		}
		if name == ".add" {
			a.spend(32 * len(args))
			*v.items = append(*v.items, args...)
		} else if i := args[0].int(); i >= 0 && i < int64(len(*v.items)) {
			(*v.items)[i] = args[1]
		} else {
			a.errorAt(at, "index %d is outside %d items", i, len(*v.items))
		}
		return v
	}
	a.failAt(at, "%v has no method %s with %d arguments; there are add, get, set, size and charAt", v.kind, name, len(args))
	return v
}

func (a *assembler) copyList(v value) value {
	if v.kind != list {
		return v
	}
	return a.mapList(v, a.copyList)
}

// kickOperandLabel defines a label that points into an instruction.
func kickOperandLabel(a *assembler) {
	at := a.mark()
	if name := a.name(); name != "" && a.accept(":") {
		a.define(at, name, intValue(a.here().n+1))
		return
	}
	a.pos = at
}

func kickOrigin(a *assembler) {
	a.origin()
	if a.peek() == '"' {
		a.quoted(false)
	}
	a.virtual = a.acceptWord("virtual")
}

// kickUpstart emits the BASIC line "10 SYS address".
func kickUpstart(a *assembler) {
	a.expect("(")
	a.entry = intValue(a.address())
	a.expect(")")
	line := fmt.Appendf(nil, "\x0a\x00\x9e%d\x00", a.entry.n)
	link := a.pc + 2 + len(line)
	a.emit(byte(link), byte(link>>8))
	a.emit(append(line, 0, 0)...)
}

func kickEncoding(a *assembler) {
	at := a.mark()
	name := a.stringArgument()
	if kickEncodings[name] == nil {
		a.failAt(at, "unknown encoding %q: use ascii, petscii_mixed, petscii_upper, screencode_mixed or screencode_upper", name)
	}
	a.encoding = kickEncodings[name]
}

// kickFill is "count, value", where the value may use i or be a [list].
func kickFill(a *assembler, l layout) {
	n := a.count()
	a.expect(",")
	item := a.span
	isList := strings.HasPrefix(a.rawArgument(), "[") && strings.HasSuffix(strings.TrimSpace(a.file.text[item.pos:a.pos]), "]")
	defer a.openScope("")()
	for i := range n {
		a.bind("i", intValue(i))
		a.again(item, func() {
			if start := a.pos; isList && a.accept("[") {
				if a.rawArgument(); a.peek() == ',' {
					a.pos = start
					a.expect("[")
					numbers(l)(a)
					return
				}
				a.pos = start
			}
			a.emitValue(a.mark(), l, a.expr())
			if !a.atEnd() {
				a.expected("the end of the statement")
			}
		})
	}
}

// kickLowHighFill makes two tables, label.lo and label.hi.
func kickLowHighFill(a *assembler) {
	arguments, label := a.span, a.label
	for i, half := range []string{"lo", "hi"} {
		if a.span = arguments; label != "" {
			leave := a.openScope(label)
			a.define(a.statementAt.pos, half, a.here())
			leave()
		}
		kickFill(a, layout{size: 1, shift: 8 * i, mask: true})
	}
}

func kickConstant(a *assembler) {
	at := a.mark()
	home := a.scope
	if a.accept("@") {
		home = a.root
	}
	name := a.needName()
	a.expect("=")
	v := a.expr()
	if s := home.slot(name); v.kind == list {
		a.assign(s, v) // its items may yet change
	} else {
		a.defineSymbol(at, name, s, v)
	}
}

func kickVariable(a *assembler) {
	name, v := a.needName(), intValue(0)
	if a.accept("=") {
		v = a.expr()
	}
	a.bind(name, v)
}

func kickEval(a *assembler) {
	ahead := a.span
	switch word := ahead.word(""); {
	case word == "var":
		a.span = ahead
		kickVariable(a)
	case word == "const":
		a.span = ahead
		kickConstant(a)
	case ahead.peek() == '.' || ahead.peek() == '(':
		a.expr()
	default:
		a.assignment()
	}
}

func kickEnum(a *assembler) {
	next := intValue(0)
	a.again(a.braced(), func() {
		for a.skipSpace(); a.pos < a.end; a.skipSpace() {
			a.enumerator(&next)
			a.accept(",")
		}
	})
}

// kickBody consumes a block in braces, or a single statement.
func kickBody(a *assembler) (body span, isBlock bool) {
	if a.blockFollows() {
		return a.braced(), true
	}
	a.skipSpace()
	start := a.pos
	for !a.atEnd() && a.nextKeyword() != "else" {
		if a.word("") == "" {
			a.skipToken()
		}
	}
	a.spend(a.pos - start)
	return span{a.file, start, a.pos}, false
}

func kickIf(a *assembler) {
	a.expect("(")
	ok := a.condition()
	a.expect(")")
	kickBranch(a, ok)
	for taken := ok; ; taken = taken || ok {
		ahead := a.span
		if ahead.skipSpace(); !ahead.acceptWord("else") {
			return
		}
		if a.span = ahead; !a.acceptWord(".if") {
			kickBranch(a, !taken)
			return
		}
		a.expect("(")
		ok = a.unless(taken, a.number).isTrue()
		a.expect(")")
		kickBranch(a, ok && !taken)
	}
}

func kickBranch(a *assembler, taken bool) {
	body, isBlock := kickBody(a)
	if isBlock {
		defer a.openScope("")() // even if not taken, to keep the order of scopes
	}
	if taken {
		a.runInPlace(body)
	}
}

func kickFor(a *assembler) {
	defer a.openScope("")()
	a.expect("(")
	if a.peek() != ';' {
		a.each(func() { kickEval(a) })
	}
	a.expect(";")
	test := a.laterCondition(true)
	a.expect(";")
	step := a.span
	a.eachUntil(")", func() { a.rawArgument() })
	for body, _ := kickBody(a); test() && a.blockTurn(body); {
		a.again(step, func() { a.eachUntil(")", func() { kickEval(a) }) })
	}
}

func kickWhile(a *assembler) {
	a.expect("(")
	test := a.laterCondition(true)
	a.expect(")")
	for body, _ := kickBody(a); test() && a.blockTurn(body); {
	}
}

func kickMacro(a *assembler) *macro {
	a.accept("@")
	m := &macro{name: a.needName()}
	a.expect("(")
	a.eachUntil(")", func() { m.params = append(m.params, a.needName()) })
	m.body = a.braced()
	a.defineMacro(m.name, m)
	return m
}

func kickCall(a *assembler, m *macro) {
	a.expect("(")
	a.callWithValues(m, a.arguments(")"))
}

func kickImport(a *assembler) {
	switch {
	case a.acceptWord("source"):
		a.include()
	case a.acceptWord("binary"):
		includeBinary(a)
	case a.acceptWord("c64"):
		_, data := a.fileArgument()
		a.emitPart(data[min(2, len(data)):])
	case a.acceptWord("text"):
		_, data := a.fileArgument()
		a.emitValue(a.statementAt.pos, layout{size: 1}, textValue(string(data)))
	default:
		a.expected("source, binary, c64 or text")
	}
}
