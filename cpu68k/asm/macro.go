package asm

import (
	"fmt"
	"strconv"
	"strings"
)

// anyCase, before a macro's name in lower case, files it for calls in another case.
const anyCase = " "

// maxLine bounds a line after a macro's arguments are put in.
const maxLine = 1 << 16

// A call is a macro being expanded, or a round of a rept outside any macro.
type call struct {
	macro bool
	args  []string
	size  string
	id    int
	next  int // the argument that \. stands for
}

// body takes the lines up to the closer that matches a statement.
func (a *assembler) body(s *statement, closer string) []line {
	b, depth := s.block, 1
	for i, l := range b.rest {
		a.spend(lineCost + len(l.text))
		switch inner := a.split(l.text); {
		case inner.lower == s.lower && closer == "endr":
			depth++
		case inner.lower == closer || inner.op.text == "" && strings.EqualFold(inner.label.text, closer):
			if depth--; depth > 0 {
				continue
			}
			body := b.rest[:i:i]
			if inner.label.text != "" && inner.op.text != "" && closer != "erem" {
				body = append(body, line{l.file, l.number, inner.label.text + ":"})
			}
			b.rest = b.rest[i+1:]
			return body
		}
	}
	a.fatal(s.op.at, "this %s has no %s", s.lower, closer)
	return nil
}

func (a *assembler) defineMacro(s *statement) {
	body, name := a.body(s, "endm"), s.label.text
	if name == "" {
		name = a.need(s, 1, 1)[0].text
	}
	a.macros[name], a.macros[anyCase+strings.ToLower(name)] = body, body
}

func (a *assembler) callMacro(s *statement, body []line) {
	a.label(s)
	a.calls++
	c := &call{macro: true, size: s.size, id: a.calls}
	for i, arg := range a.arguments(s) {
		if i == 0 && arg.text == "*" && strings.Trim(s.rest.text, " \t*") != "" {
			break // a comment
		}
		if strings.HasPrefix(arg.text, "<") {
			arg.text = unquote(arg.text)
		}
		c.args = append(c.args, arg.text)
	}
	if a.site == nil {
		a.site = new(a.line)
		defer func() { a.site = nil }()
	}
	outer := a.call
	a.call = c
	a.nest(s, body)
	if a.call = outer; a.leaving == leaveMacro {
		a.leaving = stay
	}
}

func (a *assembler) exitMacro(s *statement) {
	if a.call == nil || !a.call.macro {
		a.failAt(s.op.at, "mexit is outside any macro")
	}
	a.leaving = leaveMacro
}

func (a *assembler) repeat(s *statement) {
	body := a.body(s, "endr")
	count := a.eval(a.need(s, 1, 1)[0]).n
	outer, round := a.call, a.symbols["REPTN"]
	for i := int32(0); i < count && a.leaving == stay; i++ {
		if outer == nil || !outer.macro {
			a.calls++
			a.call = &call{id: a.calls}
		}
		a.spend(3 * lineCost) // a round takes longer than a line
		a.symbols["REPTN"] = symbol{value{n: i}, builtIn}
		a.nest(s, body)
	}
	a.call, a.symbols["REPTN"] = outer, round
}

func (c *call) arg(i int) string {
	if i < 0 || i >= len(c.args) {
		return ""
	}
	return c.args[i]
}

// expand puts the call's arguments into a line. One that is being skipped has no effects.
func (a *assembler) expand(text string, skipped bool) string {
	var out strings.Builder
	for c := a.call; ; {
		before, after, _ := strings.Cut(text, `\`)
		if after == "" {
			out.WriteString(text)
			a.spend(out.Len())
			return out.String()
		}
		if out.WriteString(before); out.Len() > maxLine {
			a.fatal(0, "a macro makes this line longer than %d characters: does it call itself?", maxLine)
		}
		text = after[1:]
		switch k := after[0]; {
		case k == '@':
			fmt.Fprintf(&out, "_%06d", c.id)
		case k == '<' && strings.Contains(text, ">") && !skipped:
			var name string
			name, text, _ = strings.Cut(text, ">")
			format := "%d"
			if strings.HasPrefix(name, "$") {
				name, format = name[1:], "%X"
			}
			fmt.Fprintf(&out, format, uint32(a.eval(field{name, len(before)}).n))
		case !c.macro || skipped && !isDigit(k):
			out.WriteString(`\` + after[:1])
		case k == '0' && c.size == "":
			out.WriteString("w")
		case k == '0':
			out.WriteString(c.size)
		case isDigit(k):
			out.WriteString(c.arg(int(k - '1')))
		case 'a' <= k && k <= 'z' && len(c.args) > 9:
			out.WriteString(c.arg(int(k-'a') + 9))
		case k == '#':
			out.WriteString(strconv.Itoa(len(c.args)))
		case k == '?' && text != "" && isDigit(text[0]):
			out.WriteString(strconv.Itoa(len(c.arg(int(text[0]) - '1'))))
			text = text[1:]
		case k == '.' || k == '+' || k == '-':
			out.WriteString(c.arg(c.next))
			c.next += strings.IndexByte("-.+", k) - 1
		default:
			out.WriteString(`\` + after[:1])
		}
	}
}
