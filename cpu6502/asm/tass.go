package asm

import (
	"math"
	"strings"
)

var (
	tassIf      = &family{".if .ifne .ifeq .ifpl .ifmi", ".else .elsif .elif", ".endif .fi"}
	tassMacro   = &family{open: ".macro .segment", close: ".endm .endmacro .endsegment"}
	tassLoop    = &family{open: ".for .bfor .rept .brept .while .bwhile", close: ".next .endfor .endrept .endwhile"}
	tassProc    = &family{open: ".proc", close: ".pend .endproc"}
	tassBlock   = &family{open: ".block", close: ".bend .endblock"}
	tassLogical = &family{open: ".logical", close: ".here .endlogical"}
	tassVirtual = &family{open: ".virtual", close: ".endv .endvirtual"}
	tassWeak    = &family{open: ".weak", close: ".endweak"}
	tassComment = &family{open: ".comment", close: ".endc .endcomment"}
	tassPage    = &family{open: ".page", close: ".endp .endpage"}
)

// tassScreen takes its input as PETSCII, as 64tass does without --ascii.
var tassScreen = recode(
	[3]byte{0x00, 0x1f, 0x80}, [3]byte{0x40, 0x5f, 0x00}, [3]byte{0x60, 0x7f, 0x40},
	[3]byte{0xa0, 0xbf, 0x60}, [3]byte{0xc0, 0xfe, 0x40}, [3]byte{0xff, 0xff, 0x5e},
)

func tassSyntax() *syntax {
	return &syntax{
		refused: ".struct .union .section .dsection .function .switch .goto",
		comment: ";", colonLabels: true,
		cheapPrefixes: "_", foldsCase: true, scopeOperator: ".",
		constants:     map[string]value{"true": intValue(1), "false": intValue(0), "pi": floatValue(math.Pi)},
		doubledQuotes: true, encoding: ascii,
		lists: true, broadcasts: true, ternary: true, userFunctions: true,
		sizePrefixes: true, packsStrings: true, floorsFloats: true, parameterMarks: `\`,
		operators: precedence(
			"<_ >_ `_→^ ^_→decimal",
			"||", "^^", "&&",
			"== =→== != <>→!= < > <= >= in",
			"|", "^", "&", "<< >>", "..",
			"+ -",
			"* /→floor/ //→floor% %→floor%",
			"-_ +_ ~_ !_",
			"**",
		),
		functions:  mathFunctions(map[string]function{"range": {1, 3, tassRange}, "format": {1, 64, formatted}, "repr str": ofText(textValue), "random": {0, 2, random}}),
		directives: tassDirectives(),
		definers: table(map[string]definer{
			"=":        tassConstant,
			":= .var":  defineVariable,
			"+=":       modify("+"),
			"-=":       modify("-"),
			"|=":       modify("|"),
			"&=":       modify("&"),
			"/=":       modify("floor/"),
			"*=":       tassTimesOrOrigin,
			".macro":   func(a *assembler, _ int, name string) { a.textMacro(name, tassMacro) },
			".segment": func(a *assembler, _ int, name string) { a.textMacro(name, tassMacro).unscoped = true },
			".proc":    tassProcedure,
			".block": func(a *assembler, at int, name string) {
				a.defineLabel(at, name)
				a.open(tassBlock, a.openScope(name))
			},
		}),
		statement: tassStatement, operand: tassOperand, setPC: (*assembler).origin, call: callWithText,
	}
}

func tassDirectives() map[string]directive {
	return table(map[string]directive{
		".byte .char .text": dataBytes,
		".word .sint .addr": dataWords,
		".long .lint":       data24,
		".dword .dint":      data32,
		".rta":              numbers(layout{size: 2, offset: -1}),
		".null":             zeroTerminated,
		".ptext":            tassText(func(s []byte) []byte { return append([]byte{byte(len(s))}, s...) }),
		".shift":            tassText(func(s []byte) []byte { s[len(s)-1] |= 0x80; return s }),
		".shiftl":           tassText(tassShiftLeft),
		".fill":             tassFill,
		".align":            align,
		".include":          (*assembler).include,
		".binary":           includeBinary,
		".enc":              tassEncoding,
		".cdef":             tassCharacters,
		".cpu":              (*assembler).selectCPU,
		".eor":              func(a *assembler) { a.xor = a.byteValue() },
		".if .ifne":         tassIf.conditional((*assembler).condition),
		".ifeq":             tassIf.conditional(ifZero),
		".ifpl":             tassIf.conditional(func(a *assembler) bool { return a.number().float() >= 0 }),
		".ifmi":             tassIf.conditional(func(a *assembler) bool { return a.number().float() < 0 }),
		tassIf.middle:       tassIf.otherwise,
		tassIf.close:        tassIf.end,
		tassMacro.close:     tassMacro.end,
		".for":              func(a *assembler) { tassFor(a, a.turn) },
		".bfor":             func(a *assembler) { tassFor(a, a.blockTurn) },
		".rept":             func(a *assembler) { repeat(a, tassLoop, a.turn) },
		".brept":            func(a *assembler) { repeat(a, tassLoop, a.blockTurn) },
		".while":            func(a *assembler) { tassWhile(a, a.turn) },
		".bwhile":           func(a *assembler) { tassWhile(a, a.blockTurn) },
		".break":            leave(leaveLoop),
		".continue":         leave(leaveTurn),
		tassLoop.close:      tassLoop.end,
		tassProc.close:      tassProc.end,
		".block":            func(a *assembler) { a.open(tassBlock, a.openScope("")) },
		tassBlock.close:     tassBlock.end,
		".logical":          func(a *assembler) { a.open(tassLogical, a.runAt(a.address())) },
		tassLogical.close:   tassLogical.end,
		".virtual":          func(a *assembler) { a.open(tassVirtual, a.openVirtual()) },
		tassVirtual.close:   tassVirtual.end,
		".weak":             func(a *assembler) { a.weak++; a.open(tassWeak, func() { a.weak-- }) },
		tassWeak.close:      tassWeak.end,
		".comment":          func(a *assembler) { a.body(tassComment) },
		tassComment.close:   tassComment.end,
		".page":             tassSamePage,
		tassPage.close:      tassPage.end,
		".error":            userError,
		".warn":             userWarning,
		".cerror":           when(userError),
		".cwarn":            when(userWarning),
		".end":              leave(leaveFile),
		".proff .pron .option .hidemac .showmac .as .xs": ignore,
	})
}

func tassStatement(a *assembler) outcome {
	at := a.pos
	switch c := a.at(0); c {
	case '+', '-':
		a.pos++
		a.defineUnnamed(a.scope, string(c))
		return prefix
	case '#', '.':
		a.pos++
		name := a.name()
		if m := a.macros[a.fold(name)]; m != nil && a.d.directives[string(c)+a.fold(name)] == nil {
			callWithText(a, m)
			return complete
		}
		if a.guessed = a.guessed || a.d.directives["."+a.fold(name)] == nil; c == '#' {
			a.failAt(at, "the macro %s is not defined", name)
		}
	}
	a.pos = at
	return unmatched
}

func tassOperand(a *assembler) (value, bool) {
	at := a.pos
	if signs := a.anonymousReference(); signs != "" {
		return a.unnamed(at, a.scope, true, signs[:1], signs), true
	}
	return value{}, false
}

// tassConstant lets a definition inside .weak give way to any other.
func tassConstant(a *assembler, at int, name string) {
	v, s := a.expr(), a.home(name).slot(a.fold(name))
	switch {
	case a.weak == 0:
		a.define(at, name, v)
	case !a.live(s) || s.variable:
		a.assign(s, v)
		s.weak = true
	}
}

func tassTimesOrOrigin(a *assembler, at int, name string) {
	if s := a.find(name); s.variable && s.pass == a.pass {
		modify("*")(a, at, name)
		return
	}
	a.defineLabel(at, name)
	a.origin()
}

// tassProcedure leaves out a .proc that nothing refers to.
func tassProcedure(a *assembler, at int, name string) {
	a.defineLabel(at, name)
	s := a.home(name).slot(a.fold(name))
	a.scopeOf(s, name)
	if a.guessed = true; s.used {
		a.open(tassProc, a.openScope(name))
	} else {
		a.body(tassProc)
	}
}

func (a *assembler) openVirtual() (leave func()) {
	pc, virtual := a.pc, a.virtual
	if !a.atEnd() {
		a.pc = a.address()
	}
	a.virtual = true
	return func() { a.pc, a.virtual = pc, virtual }
}

func tassSamePage(a *assembler) {
	start := a.here().n
	a.open(tassPage, func() {
		if end := a.here().n; end > start && (end-1)>>8 != start>>8 {
			a.errorAt(a.statementAt.pos, "the block from $%04x to $%04x crosses a page", start, end-1)
		}
	})
}

// byteList evaluates strings and bytes without storing them.
func (a *assembler) byteList() (data []byte) {
	a.each(func() {
		at := a.mark()
		items := []value{a.expr()}
		if items[0].kind >= text {
			items = a.elements(at, items[0])
		}
		for _, v := range items {
			data = append(data, byte(a.fit(at, a.numeric(at, v), 1)))
		}
		a.spend(len(items))
	})
	return data
}

func tassText(finish func([]byte) []byte) directive {
	return func(a *assembler) {
		if data := a.byteList(); len(data) > 0 {
			a.emit(finish(data)...)
		}
	}
}

func tassShiftLeft(s []byte) []byte {
	for i := range s {
		s[i] <<= 1
	}
	s[len(s)-1] |= 1
	return s
}

func tassFill(a *assembler) {
	n := a.count()
	if !a.accept(",") {
		a.advance(n)
		return
	}
	pattern := a.byteList()
	for ; n > 0 && len(pattern) > 0; n -= len(pattern) {
		a.emit(pattern[:min(n, len(pattern))]...)
	}
}

func tassEncoding(a *assembler) {
	name := a.name()
	if name == "" {
		name = a.stringArgument()
	}
	a.encodings[a.encodingName] = a.encoding
	if name = strings.ToLower(name); name == "none" {
		name = ""
	}
	a.encodingName, a.encoding = name, a.encodings[name]
	if a.encoding == nil {
		if a.encoding = ascii; name == "screen" {
			a.encoding = tassScreen
		}
	}
}

// tassCharacters is `"az", code` or `first, last, code`, repeated.
func tassCharacters(a *assembler) {
	a.each(func() {
		var first, last byte
		if ahead := a.span; ahead.peek() == '"' && ahead.at(3) == '"' && ahead.at(2) != '"' {
			first, last = ahead.at(1), ahead.at(2)
			a.expr()
		} else {
			first = a.rawByte()
			a.expect(",")
			last = a.rawByte()
		}
		a.expect(",")
		a.remap(first, last, a.rawByte())
	})
}

func tassRange(a *assembler, at int, args []value) value {
	bounds := [3]int64{0, 0, 1}
	for i, v := range args {
		bounds[i] = a.numeric(at, v).int()
	}
	if len(args) == 1 {
		bounds[0], bounds[1] = 0, bounds[0]
	}
	var items []value
	for i, step := bounds[0], bounds[2]; step > 0 && i < bounds[1] || step < 0 && i > bounds[1]; i += step {
		a.spend(32)
		items = append(items, intValue(i))
	}
	return listValue(items)
}

func (a *assembler) blockTurn(body span) bool { return a.scopedTurn(body, "", value{}) }

func repeat(a *assembler, f *family, turn func(span) bool) {
	n := a.bounded("the count", 0, 1<<30)
	for body := a.body(f); n > 0 && turn(body); {
		n--
	}
}

func tassWhile(a *assembler, turn func(span) bool) {
	test := a.laterCondition(true)
	for body := a.body(tassLoop); test() && turn(body); {
	}
}

// tassFor is "name in list" or "start, condition, step".
func tassFor(a *assembler, turn func(span) bool) {
	at := a.mark()
	if name := a.name(); name != "" && a.acceptWord("in") {
		var items []value
		a.each(func() { items = append(items, a.expr()) })
		if len(items) == 1 {
			items = a.elements(at, items[0])
		}
		body := a.body(tassLoop)
		for _, item := range items {
			if a.bind(name, item); !turn(body) {
				break
			}
		}
		return
	}
	a.pos = at
	if a.peek() != ',' {
		a.assignment()
	}
	a.expect(",")
	test := a.laterCondition(true)
	a.accept(",")
	step := a.span
	a.skipStatement()
	for body := a.body(tassLoop); test() && turn(body); {
		a.again(step, func() {
			if !a.atEnd() {
				a.each(a.assignment)
			}
		})
	}
}

// assignment changes a variable: x = 1, x := 1, x += 1 or x++.
func (a *assembler) assignment() {
	at := a.mark()
	name := a.needName()
	if a.accept("=") || a.accept(":=") {
		a.update(name, a.expr())
		return
	}
	op := a.d.operators.infix.match(&a.span)
	if op == nil {
		a.expected(`"=" or "+="`)
	}
	a.pos += len(op.spelling)
	by := intValue(1)
	if !a.accept(op.spelling) {
		a.expect("=")
		by = a.expr()
	}
	a.update(name, a.apply(at, op, a.valueOf(at, a.find(name)), by))
}
