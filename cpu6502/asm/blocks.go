package asm

import "strings"

// Dialects mark blocks in two ways: with braces, or with pairs of keywords.

// blockFollows reports whether a brace is next, on this line or a later one.
func (s span) blockFollows() bool {
	s.skipSpace()
	return s.at(0) == '{'
}

// braced consumes a block in braces and returns its inside.
func (a *assembler) braced() span {
	if a.blockFollows() {
		a.skipSpace()
	}
	a.expect("{")
	end, ok := a.file.closers[a.pos-1]
	if !ok || end >= a.end {
		a.failAt(a.pos-1, "this { has no closing }")
	}
	body := span{a.file, a.pos, end}
	a.pos = end + 1
	return body
}

// within runs a block in braces, then leave.
func (a *assembler) within(leave func()) {
	defer leave()
	a.runInPlace(a.braced())
}

// runInPlace runs a block once. Reading it is already paid for.
func (a *assembler) runInPlace(body span) {
	a.spend(body.pos - body.end)
	a.run(body)
}

// turn runs a loop's body once and reports whether the loop goes on.
func (a *assembler) turn(body span) bool {
	a.spend(16)
	a.run(body)
	how := a.leaving
	if how == leaveTurn || how == leaveLoop {
		a.leaving = stay
	}
	return how <= leaveTurn
}

// scopedTurn is turn in a scope of its own, with a counter if it has a name.
func (a *assembler) scopedTurn(body span, name string, v value) bool {
	defer a.openScope("")()
	if name != "" {
		a.bind(name, v)
	}
	return a.turn(body)
}

// again parses an earlier part of the statement once more.
func (a *assembler) again(s span, parse func()) {
	after := a.span
	defer func() { a.span = after }()
	a.span = s
	parse()
	a.spend(a.pos - s.pos)
}

// A family is the keywords of one sort of block, with spaces between them.
type family struct{ open, middle, close string }

func has(words, word string) bool {
	for w := range strings.FieldsSeq(words) {
		if w == word {
			return true
		}
	}
	return false
}

// seek moves past the keyword that continues or closes the current block.
// It returns that keyword and where its statement starts.
func (a *assembler) seek(f *family, middles bool) (string, int) {
	for depth := 0; a.pos < a.end; {
		if a.skipStatement(); a.pos < a.end {
			a.pos++
		}
		// The keyword may follow a label.
		for range 2 {
			start := a.mark()
			key := a.d.canonical(strings.ToLower(a.word(keywordPrefixes + "@")))
			if a.d.directives[key] == nil && a.d.definers[key] == nil {
				if a.cpu.Forms[key] != nil || key == "" && !a.accept(":") && !a.accept("-") && !a.accept("+") {
					break
				}
				if a.d.colonLabels {
					a.accept(":")
				}
				continue
			}
			switch {
			case a.d.colonLabels && a.at(0) == ':':
			case has(f.open, key):
				depth++
			case depth == 0 && (has(f.close, key) || middles && has(f.middle, key)):
				return key, start
			case has(f.close, key):
				depth--
			}
			break
		}
	}
	a.unclosed(a.statementAt, f)
	panic(abandon{})
}

func (a *assembler) unclosed(at place, f *family) {
	a.record(&a.errors, at, "this block has no %s", strings.Fields(f.close)[0])
}

// body consumes the rest of a keyword block and returns its inside.
func (a *assembler) body(f *family) span {
	if !a.atEnd() {
		a.errorAt(a.pos, "expected the end of the statement")
		a.skipStatement()
	}
	start := a.pos
	_, end := a.seek(f, false)
	a.skipStatement()
	return span{a.file, start, end}
}

// An openBlock is a keyword block that is being assembled in place.
type openBlock struct {
	family *family
	where  place
	leave  func()
}

func (a *assembler) open(f *family, leave func()) {
	if len(a.opens) > maxNesting {
		a.fatal("blocks are nested more than %d deep", maxNesting)
	}
	a.opens = append(a.opens, openBlock{f, a.statementAt, leave})
}

// end is the directive that closes a block. Blocks of different families may
// overlap, as when a conditional opens a scope.
func (f *family) end(a *assembler) {
	for i := len(a.opens) - 1; i >= a.floor; i-- {
		if b := a.opens[i]; b.family == f {
			a.opens = append(a.opens[:i], a.opens[i+1:]...)
			b.leave()
			return
		}
	}
	a.failAt(a.statementAt.pos, "there is no open %s for this to belong to", strings.Fields(f.open)[0])
}

// closeBlocks closes what a span has left open.
func (a *assembler) closeBlocks() {
	for len(a.opens) > a.floor {
		b := a.opens[len(a.opens)-1]
		if a.leaving == stay {
			a.unclosed(b.where, b.family)
		}
		a.opens = a.opens[:len(a.opens)-1]
		b.leave()
	}
}

// conditional makes a directive that opens a conditional of this family.
func (f *family) conditional(test func(*assembler) bool) directive {
	return func(a *assembler) {
		for ok := a.tryCondition(test); !ok; {
			switch key, _ := a.seek(f, true); {
			case has(f.close, key):
				return
			case strings.HasSuffix(key, "if"):
				ok = a.tryCondition((*assembler).condition)
			default:
				ok = true
			}
		}
		a.open(f, func() {})
	}
}

// tryCondition counts a faulty condition as false, so that the rest of its
// block does not raise errors of its own.
func (a *assembler) tryCondition(test func(*assembler) bool) (ok bool) {
	defer func() {
		if r := recover(); r != nil && r != (abandon{}) {
			panic(r)
		}
	}()
	ok = test(a)
	if !a.atEnd() {
		a.expected("the end of the condition")
	}
	return ok
}

// otherwise is the else of a conditional whose earlier branch was taken.
func (f *family) otherwise(a *assembler) {
	f.end(a)
	a.seek(f, false)
}

func ifDefined(a *assembler) bool   { return a.isDefined(a.needName()) }
func ifUndefined(a *assembler) bool { return !ifDefined(a) }
func ifZero(a *assembler) bool      { return !a.condition() }
