package asm

import (
	"slices"
	"strings"
)

func acmeIf(a *assembler, test string) {
	guards := len(a.guards)
	for taken := false; ; {
		ok := false
		switch {
		case taken:
			for a.peek() != '{' && !a.atEnd() {
				a.skipToken()
			}
		case test == "if":
			ok = a.condition()
		case test == "ifdef" || test == "ifndef":
			ok = ifDefined(a) == (test == "ifdef")
			if a.peek() != '{' {
				// One statement. If it is !eof, the guard covers the file.
				if ok {
					a.restOfStatement()
				}
				a.skipStatement()
				return
			}
		default:
			ok = true
		}
		if body := a.braced(); ok {
			a.runInPlace(body)
			taken = true
		}
		if test == "" || !a.acceptWord("else") {
			break
		}
		if test = strings.ToLower(a.word("")); test != "" && !has("if ifdef ifndef", test) {
			a.failAt(a.pos-len(test), "expected {, if, ifdef or ifndef after else")
		}
	}
	if !a.endsFileUnlessGuarded() {
		a.dropGuards(guards)
	}
}

// endsFileUnlessGuarded reports whether the block just passed is "{ !eof }".
func (a *assembler) endsFileUnlessGuarded() bool {
	tail := strings.TrimRight(a.file.text[a.statementAt.pos:a.pos], "} \n")
	return strings.HasSuffix(tail, "!eof") || strings.HasSuffix(tail, "!endoffile")
}

func acmeFor(a *assembler) {
	counter := a.find(a.needName())
	if a.acceptWord("in") {
		at := a.mark()
		items := a.elements(at, a.expr())
		body := a.braced()
		for _, item := range items {
			if a.assign(counter, item); !a.turn(body) {
				break
			}
		}
		return
	}
	a.expect(",")
	first, last, step := intValue(1), a.number(), int64(1)
	counted := !a.accept(",") // the old form, which gives only a count
	if !counted {
		if first, last = last, a.number(); last.int() < first.int() {
			step = -1
		}
	}
	body := a.braced()
	if first.kind == unknown || last.kind == unknown {
		return
	}
	i := first.int()
	for ; (last.int()-i)*step >= 0; i += step {
		if a.assign(counter, intValue(i)); !a.turn(body) {
			return
		}
	}
	if counted {
		i--
	}
	a.assign(counter, intValue(i))
}

// acmeLoopTest skips "while x" or "until x" and returns a way to test it.
func acmeLoopTest(a *assembler) func() bool {
	until := a.acceptWord("until")
	if !until && !a.acceptWord("while") {
		return func() bool { return true }
	}
	return a.laterCondition(!until)
}

// laterCondition skips a condition and returns a test that it is as wanted.
// One that is not known ends the loop.
func (a *assembler) laterCondition(want bool) func() bool {
	condition := a.span
	a.unless(true, a.expr)
	return func() (ok bool) {
		a.again(condition, func() {
			v := a.number()
			ok = v.kind != unknown && v.isTrue() == want
		})
		return ok
	}
}

func acmeDo(a *assembler) {
	before := acmeLoopTest(a)
	body := a.braced()
	tail := a.span
	a.skipStatement()
	for goOn := true; goOn && before() && a.turn(body); {
		a.again(tail, func() { goOn = acmeLoopTest(a)() })
	}
}

func acmeWhile(a *assembler) {
	test := func() bool { return true }
	if a.peek() != '{' {
		test = a.laterCondition(true)
	}
	for body := a.braced(); test() && a.turn(body); {
	}
}

// Macros of one name differ by their signature: a letter for each parameter,
// v for a value and r for a reference.
func acmeMacroKey(name string, signature []byte) string { return name + " " + string(signature) }

func acmeMacro(a *assembler) {
	m := &macro{name: a.needName()}
	var signature []byte
	if c := a.peek(); c != '{' && c != '\n' {
		a.each(func() {
			sort := byte('v')
			if a.accept("~") {
				sort = 'r'
			}
			signature, m.params = append(signature, sort), append(m.params, a.needName())
		})
	}
	m.body = a.braced()
	key := acmeMacroKey(m.name, signature)
	if old := a.macros[key]; old != nil && m.name[0] == '.' {
		old.pass = 0 // local to its zone, so another zone may use the name
	}
	a.defineMacro(key, m)
}

func acmeCall(a *assembler) {
	at := a.pos
	name := a.needName()
	var (
		signature  []byte
		values     []value
		references []*symbol
	)
	if !a.atEnd() {
		a.each(func() {
			if a.accept("~") {
				signature, references = append(signature, 'r'), append(references, a.find(a.needName()))
			} else {
				signature, values = append(signature, 'v'), append(values, a.expr())
			}
		})
	}
	m := a.macros[acmeMacroKey(name, signature)]
	if m == nil || m.pass != a.pass {
		acmeNoSuchMacro(a, at, name)
	}
	a.expand(m, m.body, func() {
		for i, param := range m.params {
			if signature[i] == 'v' {
				a.find(param).sticky = 0 // a global parameter forgets its last call
				a.bind(param, values[0])
				values = values[1:]
				continue
			}
			home := a.home(param)
			home.slot(param)
			home.symbols[param], references = references[0], references[1:]
		}
	})
}

func acmeNoSuchMacro(a *assembler, at int, name string) {
	var forms []string
	a.spend(len(a.macros))
	for _, m := range a.macros {
		if m.name == name && m.pass == a.pass {
			forms = append(forms, "("+strings.Join(m.params, ", ")+")")
		}
	}
	if slices.Sort(forms); forms != nil {
		a.failAt(at, "the arguments do not fit the macro %s, which takes %s; a reference needs ~ on both sides", name, strings.Join(forms, " or "))
	}
	a.failAt(at, "the macro %s is not defined above this line", name)
}
