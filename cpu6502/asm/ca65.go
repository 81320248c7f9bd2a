package asm

import (
	"cmp"
	"fmt"
	"strings"
)

var (
	ca65If     = &family{".if .ifdef .ifndef .ifblank .ifnblank .ifconst .ifnconst .ifp02 .ifpc02", ".else .elseif", ".endif"}
	ca65Macro  = &family{open: ".macro .mac", close: ".endmacro .endmac"}
	ca65Repeat = &family{open: ".repeat", close: ".endrepeat .endrep"}
	ca65Proc   = &family{open: ".proc", close: ".endproc"}
	ca65Scope  = &family{open: ".scope", close: ".endscope"}
	ca65Enum   = &family{open: ".enum", close: ".endenum"}
	ca65Struct = &family{open: ".struct", close: ".endstruct"}
)

func ca65Syntax() *syntax {
	return &syntax{
		comment: ";", colonLabels: true, needsColon: true,
		namePrefixes: "@.", cheapPrefixes: "@", scopeOperator: "::",
		hexSuffix: true, encoding: ascii,
		width: widthOnePass, movingStar: true, sizePrefixes: true, namedParameters: true,
		operators: precedence(
			"!_ .not_→!",
			"|| .or→||",
			"&& .and→&& .xor→^^",
			"=→== <>→!= < > <= >=",
			"+ - | .bitor→|",
			"* / .mod→% & .bitand→& ^ .bitxor→^ << .shl→<< >>→>>> .shr→>>>",
			"+_ -_ ~_ .bitnot_→~ <_ >_ ^_",
		),
		functions: mathFunctions(map[string]function{
			".sprintf":  {1, 64, formatted},
			".loword":   bitField(0, 0xffff),
			".hiword":   bitField(16, 0xffff),
			".bankbyte": bitField(16, 0xff),
			".strat": {2, 2, func(a *assembler, at int, args []value) value {
				return a.index(at, args[0], a.numeric(at, args[1]))
			}},
			".concat .string": {1, 64, func(a *assembler, _ int, args []value) (v value) {
				for _, arg := range args {
					v = textValue(v.s + a.format(arg))
				}
				return v
			}},
		}),
		directives: ca65Directives(),
		definers:   table(map[string]definer{"= :=": defineConstant, ".set": defineVariable}),
		statement:  ca65Statement, operand: ca65Operand, setPC: (*assembler).origin, call: callWithText,
	}
}

func ca65Directives() map[string]directive {
	segment := func(name string) directive { return func(a *assembler) { a.switchSection(name) } }
	cpu := func(name string) directive { return func(a *assembler) { a.redirected(name, a.selectCPU) } }
	return table(map[string]directive{
		".byte .byt":  dataBytes,
		".word .addr": dataWords,
		".faraddr":    data24,
		".dword":      data32,
		".dbyt":       numbers(layout{size: 2, bigEndian: true}),
		".lobytes":    numbers(layout{size: 1, mask: true}),
		".hibytes":    numbers(layout{size: 1, mask: true, shift: 8}),
		".literal":    encoded(ascii),
		".asciiz":     zeroTerminated,
		".res":        fillBytes,
		".tag":        func(a *assembler) { a.emitRepeated(ca65Size(a), 0) },
		".align":      func(a *assembler) { a.emitRepeated(a.toBoundary(), a.optionalByte(0)) },
		".org":        ca65Origin,
		".include":    (*assembler).include,
		".incbin":     includeBinary,
		".charmap":    ca65Charmap,

		".segment":  func(a *assembler) { a.switchSection(cmp.Or(a.stringArgument(), "CODE")); a.skipStatement() },
		".code":     segment("CODE"),
		".data":     segment("DATA"),
		".rodata":   segment("RODATA"),
		".bss":      segment("BSS"),
		".zeropage": segment("ZEROPAGE"),

		".setcpu": (*assembler).selectCPU,
		".p02":    cpu("6502"),
		".pc02":   cpu("65c02"),
		".psc02":  cpu("65sc02"),

		".if":                 ca65If.conditional((*assembler).condition),
		".ifdef .ifconst":     ca65If.conditional(ca65Defined),
		".ifndef .ifnconst":   ca65If.conditional(func(a *assembler) bool { return !ca65Defined(a) }),
		".ifblank":            ca65If.conditional(ca65Blank),
		".ifnblank":           ca65If.conditional(func(a *assembler) bool { return !ca65Blank(a) }),
		".ifp02":              ca65If.conditional(func(a *assembler) bool { return a.cpu.Name == "6502" }),
		".ifpc02":             ca65If.conditional(func(a *assembler) bool { return a.cpu.Name == "65C02" }),
		ca65If.middle:         ca65If.otherwise,
		ca65If.close:          ca65If.end,
		ca65Macro.open:        func(a *assembler) { a.textMacro(a.needName(), ca65Macro).unscoped = true },
		ca65Macro.close:       ca65Macro.end,
		".exitmacro .exitmac": leave(leaveMacro),
		".local":              ca65Local,
		".define":             ca65Define,
		".undefine .undef":    func(a *assembler) { delete(a.defines, a.needName()) },
		".macpack":            ca65MacroPack,
		".repeat":             ca65Repetition,
		ca65Repeat.close:      ca65Repeat.end,
		".proc":               ca65Procedure,
		ca65Proc.close:        ca65Proc.end,
		".scope":              func(a *assembler) { a.open(ca65Scope, a.openScope(a.name())) },
		ca65Scope.close:       ca65Scope.end,
		".enum":               ca65Enumeration,
		ca65Enum.close:        ca65Enum.end,
		".struct":             ca65Structure,
		ca65Struct.close:      ca65Struct.end,

		".feature":          ca65Feature,
		".assert":           assert,
		".error .fatal":     userError,
		".warning":          userWarning,
		".end":              leave(leaveAll),
		".export .exportzp": ca65Export,
		".import .importzp .global .globalzp .forceimport .autoimport .debuginfo .fopt .fileopt": ignore,
		".list .listbytes .pagelen .pagelength .out .smart .case .reloc .a8 .i8":                 ignore,
	})
}

func ca65Statement(a *assembler) outcome {
	if a.accept(":") {
		a.defineUnnamed(a.root, ":")
		return prefix
	}
	if at := a.pos; a.cbmMacros && a.acceptWord("scrcode") {
		if !a.usedAsName("scrcode") {
			ca65ScreenCodes(a)
			return complete
		}
		a.pos = at
	}
	return unmatched
}

func ca65Operand(a *assembler) (value, bool) {
	at := a.pos
	if a.at(0) == ':' && (a.at(1) == '+' || a.at(1) == '-') {
		a.pos++
		return a.unnamed(at, a.root, false, ":", a.repeated()), true
	}
	if a.accept("::") {
		return a.valueOf(at, a.path(a.root.slot(a.needName()))), true
	}
	name := a.name()
	var v value
	if m := a.defines[name]; m != nil {
		a.redirected(a.useDefine(m), func() { v = a.expr() })
		return v, true
	}
	bracketed := func(parse func() value) (value, bool) {
		a.expect("(")
		v = parse()
		a.expect(")")
		return v, true
	}
	switch strings.ToLower(name) {
	case ".defined", ".def":
		return bracketed(func() value { return a.boolean(ca65Defined(a)) })
	case ".blank":
		return bracketed(func() value { return a.boolean(strings.Trim(a.rawArgument(), "{ }") == "") })
	case ".sizeof":
		return bracketed(func() value { return intValue(ca65Size(a)) })
	case ".paramcount":
		if a.inMacro() {
			return intValue(a.frame.args), true
		}
	}
	a.pos = at
	return v, false
}

func ca65Defined(a *assembler) bool {
	a.accept("::")
	name := a.needName()
	return a.defines[name] != nil || a.isDefined(name)
}

func ca65Blank(a *assembler) bool {
	blank := a.atEnd()
	a.skipStatement()
	return blank
}

func ca65Charmap(a *assembler) {
	c := a.rawByte()
	a.expect(",")
	a.remap(c, c, a.rawByte())
}

func ca65Feature(a *assembler) {
	a.each(func() { a.bareLabels = a.needName() == "labels_without_colons" || a.bareLabels })
	a.skipStatement()
}

func ca65Export(a *assembler) {
	a.each(func() {
		at := a.mark()
		if name := a.needName(); a.accept("=") || a.accept(":=") {
			defineConstant(a, at, name)
		}
		a.rawArgument()
	})
}

func ca65Local(a *assembler) {
	if !a.inMacro() {
		a.failAt(a.statementAt.pos, ".local belongs inside a macro")
	}
	if a.frame.locals == nil {
		a.frame.locals = a.newScope(a.scope)
	}
	a.each(func() { a.frame.locals.slot(a.needName()) })
}

func ca65Define(a *assembler) {
	m := &macro{name: a.needName()}
	if a.at(0) == '(' {
		a.pos++
		a.eachUntil(")", func() { m.params = append(m.params, a.needName()) })
	}
	start := a.mark()
	a.skipStatement()
	m.body = span{a.file, start, a.pos}
	a.defines[m.name] = m
}

// ca65MacroPack defines the macros of the packages that need no linker.
func ca65MacroPack(a *assembler) {
	at := a.mark()
	var source strings.Builder
	switch name := a.needName(); name {
	case "generic":
		for _, m := range [][2]string{
			{"add", "clc\nadc p"}, {"sub", "sec\nsbc p"}, {"bge", "bcs p"}, {"blt", "bcc p"},
			{"bgt", "beq *+4\nbcs p"}, {"ble", "beq p\nbcc p"}, {"bnz", "bne p"}, {"bze", "beq p"},
		} {
			fmt.Fprintf(&source, ".macro %s p, r\n.ifblank r\n%s\n.else\n%[2]s, r\n.endif\n.endmacro\n", m[0], m[1])
		}
	case "cbm":
		a.cbmMacros = true
	case "cpu", "module":
	// Their macros depend on the linker's target, and are errors where used.
	case "longbranch":
		conditions := strings.Fields("eq ne mi pl cs cc vs vc")
		for i, c := range conditions {
			fmt.Fprintf(&source, ".macro j%s p\n.if .def(p) && *+2-p <= 127\nb%[1]s p\n.else\nb%s *+5\njmp p\n.endif\n.endmacro\n", c, conditions[i^1])
		}
	default:
		a.failAt(at, "the macro package %s is not built in, as cbm, generic and longbranch are; include its file", name)
	}
	a.run(span{newFile("macpack", source.String(), a.d), 0, source.Len()})
}

func ca65Repetition(a *assembler) {
	n, counter := a.bounded("the count", 0, 1<<30), ""
	if a.accept(",") {
		counter = a.needName()
	}
	body := a.body(ca65Repeat)
	for i := range n {
		if counter != "" {
			a.bind(counter, intValue(i))
		}
		if !a.turn(body) {
			return
		}
	}
}

// sizeName is the hidden symbol in a scope that holds its size.
const sizeName = "(size)"

func ca65Procedure(a *assembler) {
	at, start := a.mark(), a.pc
	name := a.needName()
	a.skipStatement()
	a.defineLabel(at, name)
	leave := a.openScope(name)
	a.open(ca65Proc, func() {
		a.define(at, sizeName, intValue(a.pc-start)).variable = true
		leave()
	})
}

func ca65Size(a *assembler) int {
	at := a.mark()
	s := a.path(a.find(a.needName()))
	if a.guessed = true; s.inner == nil || !a.live(s.inner.symbols[sizeName]) {
		a.errorAt(at, "the size of %s is not known: it must be a .struct, a member of one or a .proc", a.file.text[at:a.pos])
		return 0
	}
	return max(0, min(addressSpace, int(s.inner.symbols[sizeName].value.n)))
}

// members parses each line of a block, in the scope that the block names.
func (a *assembler) members(f *family, line func(), done func()) {
	name := a.name()
	body := a.body(f)
	if name != "" {
		defer a.openScope(name)()
	}
	a.again(body, func() {
		for a.skipSpace(); a.pos < a.end; a.skipSpace() {
			if line(); !a.atEnd() {
				a.expected("the end of the line")
			}
		}
	})
	if name != "" {
		done()
	}
}

func ca65Enumeration(a *assembler) {
	next := intValue(0)
	a.members(ca65Enum, func() { a.enumerator(&next) }, func() {})
}

// enumerator defines "name" or "name = value", and counts on.
func (a *assembler) enumerator(next *value) {
	at := a.mark()
	name := a.needName()
	if a.accept("=") {
		*next = a.number()
	}
	a.define(at, name, *next)
	*next = a.apply(at, &operator{name: "+"}, *next, intValue(1))
}

func ca65Structure(a *assembler) {
	sizes := map[string]int{".byte": 1, ".res": 1, ".word": 2, ".addr": 2, ".dbyt": 2, ".faraddr": 3, ".dword": 4}
	offset := 0
	setSize := func(n int) { a.define(a.statementAt.pos, sizeName, intValue(n)).variable = true }
	a.members(ca65Struct, func() {
		at, name := a.mark(), ""
		if a.peek() != '.' {
			name = a.needName()
			a.define(at, name, intValue(offset))
		}
		size := sizes[a.nextKeyword()]
		switch {
		case a.acceptWord(".tag"):
			size = ca65Size(a)
		case size == 0:
			a.expected(".byte, .word, .res or the like")
		default:
			if a.word("."); !a.atEnd() {
				size *= a.count()
			}
		}
		if offset += size; name != "" {
			defer a.openScope(name)()
			setSize(size)
		}
	}, func() { setSize(offset) })
}
