package asm

import "strings"

func acmeSyntax() *syntax {
	return &syntax{
		comment: ";", slashComments: true, separator: ':', braces: true, colonLabels: true,
		namePrefixes: ".@", cheapPrefixes: "@", zones: true, definedLooksAhead: true,
		ampersandBase: 8, escapes: true, encoding: ascii,
		lists: true, shiftsFloats: true, width: widthACME,
		operators: precedence(
			"| or→|",
			"xor→^ eor→^",
			"& and→&",
			"== =→==",
			"!= <>→!= ><→!=",
			"< <= > >= in",
			"<_ >_ ^_",
			"<< asl→<< lsl→<< >> asr→>> >>> lsr→>>>",
			"+ -",
			"* / div % mod→%",
			"-_",
			"^→**",
			"!_→~ not_→~",
		),
		functions: mathFunctions(map[string]function{
			"address addr": ofNumber(func(v value) value { return v }),
			"is_number":    isKind(integer, float),
			"is_list":      isKind(list),
			"is_string":    isKind(text),
		}),
		directives: acmeDirectives(),
		definers:   map[string]definer{"=": defineConstant},
		statement:  acmeStatement, operand: acmeOperand, setPC: acmeOrigin,
	}
}

func acmeDirectives() map[string]directive {
	return table(map[string]directive{
		"!8 !08 !by !byte !text !tx": dataBytes,
		"!16 !wo !word !le16":        dataWords,
		"!24 !le24":                  data24,
		"!32 !le32":                  data32,
		"!be16":                      numbers(layout{size: 2, bigEndian: true}),
		"!be24":                      numbers(layout{size: 3, bigEndian: true}),
		"!be32":                      numbers(layout{size: 4, bigEndian: true}),
		"!hex !h":                    hexBytes,
		"!fill !fi":                  fillBytes,
		"!skip":                      acmeSkip,
		"!align":                     acmeAlign,
		"!raw":                       encoded(ascii),
		"!pet":                       encoded(petscii),
		"!scr":                       encoded(screenCodes),
		"!scrxor":                    acmeScreenXor,
		"!convtab !ct":               acmeConversionTable,
		"!source !src":               (*assembler).include,
		"!binary !bin":               acmeBinary,
		"!to !symbollist !sl":        ignore,
		"!zone !zn":                  acmeZone,
		"!if":                        func(a *assembler) { acmeIf(a, "if") },
		"!ifdef":                     func(a *assembler) { acmeIf(a, "ifdef") },
		"!ifndef":                    func(a *assembler) { acmeIf(a, "ifndef") },
		"!for":                       acmeFor,
		"!do":                        acmeDo,
		"!while":                     acmeWhile,
		"!set":                       acmeSet,
		"!macro":                     acmeMacro,
		"!endoffile !eof":            leave(leaveFile),
		"!warn":                      userWarning,
		"!error !serious":            userError,
		"!initmem":                   func(a *assembler) { a.fill = a.byteValue() },
		"!xor":                       acmeXor,
		"!pseudopc":                  func(a *assembler) { a.within(a.runAt(a.address())) },
		"!cpu":                       acmeCPU,
		"!address !addr":             acmeAddress,
	})
}

func acmeStatement(a *assembler) outcome {
	at := a.pos
	switch c := a.at(0); {
	case c == '+' && (class[a.at(1)] == letter || a.at(1) == '.' || a.at(1) == '@'):
		a.pos++
		acmeCall(a)
		return complete
	case c == '+' || c == '-':
		a.defineUnnamed(a.zone, a.repeated())
		return prefix
	}
	// symbol+2 = value
	if name := a.name(); name != "" && a.at(0) == '+' {
		if size := a.sizeSuffix(); size != 0 && a.accept("=") {
			a.find(name).setSize(size)
			defineConstant(a, at, name)
			return complete
		}
	}
	a.pos = at
	return unmatched
}

func (s *symbol) setSize(size int) {
	if size != 0 {
		s.sticky = s.sticky&late | [...]hints{1: forced, 2: wide}[size]
	}
}

func acmeOperand(a *assembler) (value, bool) {
	at := a.pos
	if signs := a.anonymousReference(); signs != "" {
		return a.unnamed(at, a.zone, false, signs, signs[:1]), true
	}
	if a.at(0) != '&' || class[a.at(1)] == digit {
		return value{}, false
	}
	// Each & takes a label out of one !pseudopc.
	levels := len(a.repeated())
	v, shifts := a.here(), a.shifts
	if !a.accept("*") {
		s := a.find(a.needName())
		if shifts = s.shifts; !a.live(s) {
			a.guessed = true
			a.errorAt(at, "%s is not an octal number or a defined label; in ACME, hexadecimal is written with $", a.file.text[at:a.pos])
		}
		v = a.valueOf(at, s)
	}
	for ; levels > 0 && v.kind == integer; levels-- {
		if shifts == nil {
			a.errorAt(at, "& needs a label from inside !pseudopc")
			break
		}
		v.n -= int64(shifts.offset - shifts.outer.total())
		shifts = shifts.outer
	}
	return v, true
}

// anonymousReference consumes a run of + or - that is a label, not a sign.
func (a *assembler) anonymousReference() string {
	c := a.at(0)
	if c != '+' && c != '-' {
		return ""
	}
	ahead := a.span
	signs := ahead.repeated()
	a.spend(len(signs))
	next := ahead.peek()
	if class[next] != 0 || strings.IndexByte(`$%&("'.@[<>!~`, next) >= 0 || next == '*' && ahead.pos == a.pos+1 {
		return ""
	}
	a.pos += len(signs)
	return signs
}

func acmeOrigin(a *assembler) {
	a.origin()
	for a.accept(",") {
		if !a.acceptWord("overlay") && !a.acceptWord("invisible") {
			a.expected("overlay or invisible")
		}
		a.overlay = true
	}
}

func acmeSkip(a *assembler) {
	if n := a.count(); a.advance(n) {
		a.extend(n)
	}
}

func acmeAlign(a *assembler) {
	mask := a.address()
	a.expect(",")
	at, n := a.mark(), 0
	want := a.address()
	if want&^mask != 0 {
		a.failAt(at, "no address AND $%x equals $%x; to align to 256, write !align 255, 0", mask, want)
	}
	for pc := int(a.here().n); (pc+n)&mask != want; {
		n++
	}
	a.emitRepeated(n, a.optionalByte(0xea))
}

func acmeScreenXor(a *assembler) {
	xor := a.byteValue()
	a.expect(",")
	outer := a.encoding
	defer func() { a.encoding = outer }()
	a.encoding = screenCodes
	a.each(func() {
		at := a.mark()
		acmeEmitXored(a, at, a.expr(), xor)
	})
}

// acmeEmitXored changes strings only, not numbers.
func acmeEmitXored(a *assembler, at int, v value, xor byte) {
	if v.kind != text && v.kind != list {
		a.emitValue(at, layout{size: 1}, v)
		return
	}
	for _, item := range a.elements(at, v) {
		if a.spend(4); v.kind == text {
			item.n ^= int64(xor)
		}
		acmeEmitXored(a, at, item, xor)
	}
}

// forBlock undoes a setting after a block, if one follows; else it stays.
func (a *assembler) forBlock(undo func()) {
	if a.peek() == '{' {
		a.within(undo)
	}
}

func acmeConversionTable(a *assembler) {
	outer, at := a.encoding, a.mark()
	switch {
	case a.acceptWord("raw"):
		a.encoding = ascii
	case a.acceptWord("pet"):
		a.encoding = petscii
	case a.acceptWord("scr"):
		a.encoding = screenCodes
	case class[a.peek()] != 0:
		a.expected("raw, pet, scr or a file name")
	default:
		name, data := a.fileArgument()
		if len(data) != len(encoding{}) {
			a.failAt(at, "%s has %d bytes; a conversion table has 256", name, len(data))
		}
		a.encoding = (*encoding)(data)
	}
	a.forBlock(func() { a.encoding = outer })
}

// acmeBinary is "file [, [size] [, [offset]]]". A short file is padded.
func acmeBinary(a *assembler) {
	_, data := a.fileArgument()
	size := -1
	if a.accept(",") && a.peek() != ',' && !a.atEnd() {
		size = a.count()
	}
	if a.accept(",") && !a.atEnd() {
		data = data[min(len(data), a.bounded("the offset", 0, 1<<30)):]
	}
	if size < 0 {
		size = len(data)
	}
	data = data[:min(size, len(data))]
	a.emit(data...)
	a.emitRepeated(size-len(data), 0)
}

func acmeZone(a *assembler) {
	outer := a.zone
	a.openZone(a.word("."))
	a.forBlock(func() { a.zone = outer })
}

func acmeXor(a *assembler) {
	outer := a.xor
	a.xor ^= a.byteValue()
	a.forBlock(func() { a.xor = outer })
}

func acmeCPU(a *assembler) {
	cpu, named := a.cpu, a.cpuNamed
	a.selectCPU()
	a.forBlock(func() { a.cpu, a.cpuNamed = cpu, named })
}

// acmeAddress only marks a type, which nothing here checks.
func acmeAddress(a *assembler) {
	if a.peek() == '{' {
		a.runInPlace(a.braced())
		return
	}
	a.restOfStatement()
}

// restOfStatement assembles what follows a directive that is only a prefix.
func (a *assembler) restOfStatement() {
	a.nest()
	for !a.atEnd() && a.statement() == prefix {
	}
	a.nesting--
}

func acmeSet(a *assembler) {
	s := a.find(a.needName())
	s.setSize(a.sizeSuffix())
	a.expect("=")
	a.assign(s, a.expr())
}
