package asm

import (
	"strconv"
	"strings"
)

// A macro takes its arguments as values (ACME, KickAssembler, BeebAsm) or as
// text to put into its body (ca65, 64tass, DASM).
type macro struct {
	name       string
	params     []string
	defaults   []string
	body       span
	where      place
	pass       int
	isFunction bool
	unscoped   bool // its labels belong to the caller
}

// A frame is a macro call or an include that is under way.
type frame struct {
	parent  *frame
	site    place
	depth   int
	inMacro bool
	locals  *scope // the names that ca65's .local has set apart
	args    int
}

func (a *assembler) inMacro() bool { return a.frame != nil && a.frame.inMacro }

func (a *assembler) enter(what string) (leave func()) {
	outer := a.frame
	f := &frame{parent: outer, site: a.statementAt, depth: 1, inMacro: a.inMacro()}
	if outer != nil {
		f.depth += outer.depth
	}
	if f.depth > a.MaxDepth {
		a.fatal("%s is nested more than %d deep: is it recursive, with nothing to end it?", what, a.MaxDepth)
	}
	a.frame = f
	return func() { a.frame = outer }
}

func (a *assembler) defineMacro(key string, m *macro) {
	old := a.macros[key]
	m.where, m.pass = a.statementAt, a.pass
	if old != nil && old.pass == a.pass && old.where != m.where {
		a.errorAt(m.where.pos, "the macro %s is already defined, at %s:%d", m.name, old.where.file.name, old.where.line())
		return
	}
	a.changed = a.changed || old == nil
	a.macros[key] = m
}

// expand runs body as a call of m, after bind has given it its arguments.
func (a *assembler) expand(m *macro, body span, bind func()) {
	defer a.enter("the macro " + m.name)()
	a.frame.inMacro = true
	if !m.unscoped {
		outer := a.scopes
		defer func() { a.scopes = outer }()
		if a.cheap = nil; a.d.zones {
			a.openZone("")
		} else {
			a.scope = a.newScope(a.scope)
		}
	}
	bind()
	a.run(body)
	if a.leaving == leaveMacro {
		a.leaving = stay
	}
}

func (a *assembler) callWithValues(m *macro, args []value) {
	if len(args) != len(m.params) {
		a.failAt(a.statementAt.pos, "%s takes %d arguments, not %d", m.name, len(m.params), len(args))
	}
	a.expand(m, m.body, func() {
		for i, name := range m.params {
			a.bind(name, args[i])
		}
	})
}

func (a *assembler) callUserFunction(m *macro, args []value) value {
	a.result = value{}
	a.callWithValues(m, args)
	return a.result
}

// textMacro reads the parameters and body of a macro that works on text.
func (a *assembler) textMacro(name string, f *family) *macro {
	m := &macro{name: name}
	for a.accept(","); !a.atEnd(); a.accept(",") {
		param, preset := a.needName(), ""
		if a.accept("=") {
			preset = a.rawArgument()
		}
		m.params, m.defaults = append(m.params, param), append(m.defaults, preset)
	}
	m.body = a.body(f)
	a.defineMacro(a.fold(name), m)
	return m
}

// callWithText reads the arguments as text and assembles the body with them
// put in.
func callWithText(a *assembler, m *macro) {
	var args []string
	if !a.atEnd() {
		a.each(func() {
			arg := a.rawArgument()
			if strings.HasPrefix(arg, "{") && strings.HasSuffix(arg, "}") {
				arg = arg[1 : len(arg)-1]
			}
			args = append(args, arg)
		})
	}
	if a.dialect == CA65 && len(args) > len(m.params) {
		a.failAt(a.statementAt.pos, "%s takes %d arguments, not %d", m.name, len(m.params), len(args))
	}
	body := a.derive(m.body, a.substitute(m, args))
	a.expand(m, body, func() { a.frame.args = len(args) })
}

// derive makes a span of text that stands for the lines of from.
func (a *assembler) derive(from span, text string) span {
	a.spend(64 + len(text))
	f := newFile(from.file.name, text, a.d)
	f.firstLine = place{from.file, from.pos}.line()
	return span{f, 0, len(text)}
}

// substitute replaces the parameters in the body of m: names, \name, \1 or
// {1}, as the dialect has them.
func (a *assembler) substitute(m *macro, args []string) string {
	argument := func(name string) (string, bool) {
		i, err := strconv.Atoi(name)
		if i--; err != nil {
			a.spend(len(m.params))
			for i = len(m.params) - 1; i >= 0 && a.fold(m.params[i]) != a.fold(name); {
				i--
			}
		}
		switch {
		case name == "@" || name == "0":
			return strings.Join(args, ","), true
		case i >= 0 && i < len(args) && args[i] != "":
			return args[i], true
		case i >= 0 && i < len(m.defaults):
			return m.defaults[i], true
		}
		return "", i >= 0
	}
	var out strings.Builder
	for s := m.body; s.pos < s.end; {
		start, name := s.pos, ""
		switch c := s.at(0); {
		case c == '\\' && a.d.macroMarks(c) && (class[s.at(1)] == digit || s.at(1) == '@'):
			name = s.rest()[1:2]
			s.pos += 2
		case (c == '\\' || c == '{') && a.d.macroMarks(c):
			s.pos++
			braced := c == '{' || s.at(0) == '{' && s.accept("{")
			if name = s.word(""); braced && !s.accept("}") {
				name = ""
			}
		case (c == '"' || c == '\'') && a.d.namedParameters:
			s.pos += a.d.quotedLength(s.rest())
		case class[c] != 0 || c == '$' || c == '.' || c == '@':
			if s.word("$.@") == "" {
				s.pos++
			} else if class[c] == letter && a.d.namedParameters {
				name = s.file.text[start:s.pos]
			}
		default:
			s.pos++
		}
		piece := s.file.text[start:s.pos]
		if name != "" {
			if arg, ok := argument(name); ok {
				piece = arg
			}
		}
		a.spend(len(piece))
		out.WriteString(piece)
	}
	return out.String()
}

func (d *syntax) macroMarks(c byte) bool { return strings.IndexByte(d.parameterMarks, c) >= 0 }

// expandDefines assembles the rest of the line with ca65's .define names
// replaced, if it has any.
func (a *assembler) expandDefines() bool {
	line := a.span
	// Blocks are found in the original text, so their keywords stay in it, and
	// their arguments are expanded as they are evaluated.
	if key := a.nextKeyword(); strings.HasPrefix(key, ".if") || strings.HasPrefix(key, ".e") || has(".define .undefine .undef .repeat .macro .mac .proc .scope .struct", key) {
		return false
	}
	text, found := a.replaceDefines()
	a.spend(len(text))
	if !found {
		a.span = line
		return false
	}
	defer a.enter("a .define")()
	a.run(a.derive(line, text))
	return true
}

func (a *assembler) replaceDefines() (text string, found bool) {
	var out strings.Builder
	for a.at(0) != '\n' {
		start := a.pos
		if a.at(0) == ' ' || a.word("$.@") == "" {
			a.skipToken()
		}
		piece := a.file.text[start:a.pos]
		if m := a.defines[piece]; m != nil {
			piece, found = a.useDefine(m), true
		}
		out.WriteString(piece)
	}
	return out.String(), found
}

// useDefine reads the arguments of a .define and returns its text.
func (a *assembler) useDefine(m *macro) string {
	var args []string
	for i := range m.params {
		if i > 0 {
			a.expect(",")
		}
		if i == 0 && len(m.params) > 1 && a.accept("(") {
			a.eachUntil(")", func() { args = append(args, a.rawArgument()) })
			break
		}
		args = append(args, a.rawArgument())
	}
	return a.substitute(m, args)
}
