package vice

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An expression is a condition or a part of one. Nil stands for a syntax error.
type expression func(*emulator) int

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

var operators = map[string]func(a, b int) int{
	"==": func(a, b int) int { return truth(a == b) },
	"!=": func(a, b int) int { return truth(a != b) },
	"<":  func(a, b int) int { return truth(a < b) },
	">":  func(a, b int) int { return truth(a > b) },
	"<=": func(a, b int) int { return truth(a <= b) },
	">=": func(a, b int) int { return truth(a >= b) },
	"&&": func(a, b int) int { return truth(a != 0 && b != 0) },
	"||": func(a, b int) int { return truth(a != 0 || b != 0) },
	"+":  func(a, b int) int { return a + b },
	"-":  func(a, b int) int { return a - b },
	"*":  func(a, b int) int { return a * b },
	"/":  func(a, b int) int { return a / max(b, 1) * truth(b != 0) },
	"&":  func(a, b int) int { return a & b },
	"|":  func(a, b int) int { return a | b },
}

var token = regexp.MustCompile(`@\w+:|[$%+]?\w+|[=!<>]=|&&|\|\||\S`)

type parser struct{ tokens []string }

func parseCondition(text string) expression {
	p := parser{token.FindAllString(strings.ToUpper(text), -1)}
	if x := p.expression(); len(p.tokens) == 0 {
		return x
	}
	return nil
}

func (p *parser) next() (t string) {
	if len(p.tokens) > 0 {
		t, p.tokens = p.tokens[0], p.tokens[1:]
	}
	return t
}

// No operator binds more tightly than another.
func (p *parser) expression() expression {
	x := p.operand()
	for x != nil && len(p.tokens) > 0 && p.tokens[0] != ")" {
		operator, left, right := operators[p.next()], x, p.operand()
		if operator == nil || right == nil {
			return nil
		}
		x = func(e *emulator) int { return operator(left(e), right(e)) }
	}
	return x
}

func (p *parser) operand() expression {
	t := p.next()
	if i := slices.Index([]string{"PC", "A", "X", "Y", "SP", "FL"}, t); i >= 0 {
		return func(e *emulator) int { return int(e.cpu()[i]) }
	}
	switch {
	case t == "RL":
		return func(e *emulator) int { line, _ := e.beam(); return int(line) }
	case t == "CY":
		return func(e *emulator) int { _, cycle := e.beam(); return int(cycle) }
	case t == "(":
		if x := p.expression(); p.next() == ")" {
			return x
		}
	case len(t) > 1 && t[0] == '@':
		named := max(slices.IndexFunc(banks, func(b bank) bool { return strings.EqualFold("@"+b.name+":", t) }), 0)
		if address := p.operand(); address != nil {
			return func(e *emulator) int { return int(e.read(banks[named].space, uint16(address(e)), 1)[0]) }
		}
	case strings.Trim(t, "0") != "": // VICE refuses a zero without a sign of its base
		base := 16 // even without a sign of it
		if marked, found := map[byte]int{'$': 16, '%': 2, '+': 10}[t[0]]; found {
			base, t = marked, t[1:]
		}
		if n, err := strconv.ParseInt(t, base, 32); err == nil {
			return func(*emulator) int { return int(n) }
		}
	}
	return nil
}
