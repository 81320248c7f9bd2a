package asm

import (
	"encoding/hex"
	"strings"
)

// The directives in this file are shared by the dialects, under many names.

type (
	// A directive parses its arguments and acts.
	directive func(a *assembler)
	// A definer is a directive that takes the name before it, as EQU does.
	definer func(a *assembler, at int, name string)
)

// An encoding maps the bytes of a string to those of the machine.
type encoding [256]byte

// recode returns ASCII with some ranges moved: first, last, new first.
func recode(ranges ...[3]byte) *encoding {
	e := new(encoding)
	for c := range e {
		e[c] = byte(c)
	}
	for _, r := range ranges {
		for c := int(r[0]); c <= int(r[1]); c++ {
			e[c] = r[2] + byte(c) - r[0]
		}
	}
	return e
}

var (
	ascii       = recode()
	petscii     = recode([3]byte{'A', 'Z', 0xc1}, [3]byte{'a', 'z', 'A'})
	screenCodes = recode([3]byte{'a', 'z', 1}, [3]byte{'[', '_', 0x1b}, [3]byte{'`', '`', '@'}, [3]byte{'@', '@', 0})
)

// A layout is how a data directive stores each number.
type layout struct {
	size      int
	bigEndian bool
	shift     int // with mask, takes one byte of the number
	mask      bool
	offset    int64 // added first
	noStrings bool
}

// numbers stores a list of numbers, strings and lists.
func numbers(l layout) directive {
	return func(a *assembler) {
		start := a.pc
		defer func() { a.listed = 0 }()
		a.each(func() {
			at := a.mark()
			a.emitValue(at, l, a.expr())
			if !a.d.movingStar {
				a.listed = a.pc - start
			}
		})
	}
}

var (
	dataBytes = numbers(layout{size: 1})
	dataWords = numbers(layout{size: 2})
	data24    = numbers(layout{size: 3})
	data32    = numbers(layout{size: 4})
)

func (a *assembler) emitValue(at int, l layout, v value) {
	if v.kind == text && l.noStrings {
		a.errorAt(at, "in %v this directive takes no strings: use .text", a.dialect)
	}
	if v.kind == text && a.encoding == ca65PETSCII && v.s == strings.ToUpper(v.s) && v.s != strings.ToLower(v.s) {
		a.warnAt(at, "as with ca65 -t c64, capitals become $c1-$da, which print as graphics in the upper case character set: write the text in lower case, or use .literal")
	}
	if v.kind == text && l.size > 1 && a.d.packsStrings {
		var packed int64
		for i, c := range a.elements(at, v) {
			packed |= c.n << min(8*i, 32)
		}
		v = intValue(packed)
	}
	if v.kind == text || v.kind == list {
		for _, item := range a.elements(at, v) {
			a.spend(4)
			a.emitValue(at, l, item)
		}
		return
	}
	n := v.int() >> l.shift
	if !l.mask {
		n = a.fit(at, v, l.size)
	}
	if v.kind != unknown {
		n += l.offset
	}
	var b [4]byte
	for i := range l.size {
		if l.bigEndian {
			b[l.size-1-i] = byte(n >> (8 * i))
		} else {
			b[i] = byte(n >> (8 * i))
		}
	}
	a.emit(b[:l.size]...)
}

// encoded stores a list of strings and bytes in the encoding e.
func encoded(e *encoding) directive {
	return func(a *assembler) {
		outer := a.encoding
		defer func() { a.encoding = outer }()
		a.encoding = e
		dataBytes(a)
	}
}

func zeroTerminated(a *assembler) {
	dataBytes(a)
	a.emit(0)
}

func hexBytes(a *assembler) {
	for !a.atEnd() {
		at := a.pos
		data, err := hex.DecodeString(a.word(""))
		if err != nil || len(data) == 0 {
			a.failAt(at, "expected pairs of hexadecimal digits")
		}
		a.emit(data...)
	}
}

// optionalByte reads ", value" if it is there.
func (a *assembler) optionalByte(otherwise byte) byte {
	if a.accept(",") {
		return a.byteValue()
	}
	return otherwise
}

// fillBytes is "count [, value]".
func fillBytes(a *assembler) { a.emitRepeated(a.count(), a.optionalByte(0)) }

// reserve is fillBytes that stores nothing unless it is given a value.
func reserve(a *assembler) { a.pad(a.count()) }

func (a *assembler) pad(n int) {
	if a.accept(",") {
		a.emitRepeated(n, a.byteValue())
	} else {
		a.advance(n)
	}
}

// toBoundary reads an alignment and returns the distance to it.
func (a *assembler) toBoundary() int {
	n := a.bounded("the alignment", 1, addressSpace)
	return (n - int(a.here().n)%n) % n
}

func align(a *assembler) { a.pad(a.toBoundary()) }

// includeBinary is "file [, offset [, length]]".
func includeBinary(a *assembler) {
	_, data := a.fileArgument()
	a.emitPart(data)
}

func (a *assembler) emitPart(data []byte) {
	if a.accept(",") {
		data = data[a.bounded("the offset", 0, len(data)):]
	}
	if a.accept(",") {
		data = data[:a.bounded("the length", 0, len(data))]
	}
	a.emit(data...)
}

// ignore is for directives about listings, linking and output files.
func ignore(a *assembler) { a.skipStatement() }

func (a *assembler) message() string {
	var b strings.Builder
	if !a.atEnd() {
		a.each(func() { b.WriteString(a.format(a.expr())) })
	}
	return b.String()
}

func userError(a *assembler) {
	message := a.message()
	if message == "" {
		message = "the source stops the assembly here"
	}
	a.errorAt(a.statementAt.pos, "%s", message)
}

func userWarning(a *assembler) { a.warnAt(a.statementAt.pos, "%s", a.message()) }

// when makes "condition, message" of a directive that takes a message.
func when(d directive) directive {
	return func(a *assembler) {
		if a.condition() {
			a.accept(",")
			d(a)
		}
		a.skipStatement()
	}
}

func assert(a *assembler) {
	at := a.mark()
	if v := a.number(); v.kind != unknown && !v.isTrue() {
		a.skipStatement()
		a.errorAt(at, "the assertion fails: %s", strings.TrimSpace(a.file.text[at:a.pos]))
	}
	a.skipStatement()
}

func leave(how leaving) directive { return func(a *assembler) { a.leaving = how } }

// endSource is END, with an optional start address.
func endSource(a *assembler) {
	if !a.atEnd() {
		a.entry = intValue(a.address())
	}
	a.leaving = leaveFile
}

func defineConstant(a *assembler, at int, name string) { a.define(at, name, a.expr()) }
func defineVariable(a *assembler, _ int, name string)  { a.update(name, a.expr()) }

// modify makes the definer of an operator such as +=.
func modify(name string) definer {
	op := &operator{name: name}
	return func(a *assembler, at int, variable string) {
		a.update(variable, a.apply(at, op, a.valueOf(at, a.find(variable)), a.expr()))
	}
}

// redirected runs parse on text in place of the source.
func (a *assembler) redirected(text string, parse func()) {
	a.nest()
	a.again(a.derive(a.span, text), parse)
	a.nesting--
}

// remap changes a copy of the encoding: first to last count up from code.
func (a *assembler) remap(first, last, code byte) {
	e := *a.encoding
	for c := int(first); c <= int(last); c++ {
		e[c] = code + byte(c) - first
	}
	a.spend(len(e))
	a.encoding = &e
}

// rawByte reads a byte whose characters are not encoded.
func (a *assembler) rawByte() byte {
	outer := a.encoding
	defer func() { a.encoding = outer }()
	a.encoding = ascii
	return a.byteValue()
}
