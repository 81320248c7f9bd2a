// Package expr is the one language of addresses and watches.
//
// Values are 64-bit integers. Numbers are decimal, $hex, 0xhex, &hex, #hex, %binary,
// 0bbinary or a 'c'haracter. The binary operators are Go's, with Go's
// precedence; the unary ones are - ~ ! and, as in assemblers, < and > for the
// low and high byte. Truth is 1. peek(a), peek16(a) and peek32(a) read memory.
// A source line, game.asm:12, and a name with a quoted argument, f("A"), are names.
//
// An expression is parsed once, with its names bound, and can then be
// evaluated any number of times.
package expr

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// An Expr is a parsed expression. Calling it gives its value now.
type Expr func() (int64, error)

// Const returns the expression that is always n.
func Const(n int64) Expr { return func() (int64, error) { return n, nil } }

// A Scope gives names and memory their meaning.
type Scope interface {
	// Bind returns what a name stands for.
	Bind(name string) (Expr, error)
	// Peek reads a value of size bytes, in the machine's byte order.
	Peek(address int64, size int) (int64, error)
}

// maxLength bounds the depth of the parser's recursion.
const maxLength = 1024

// Parse parses text and binds its names.
func Parse(text string, scope Scope) (Expr, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("an expression may have %d characters, and this has %d", maxLength, len(text))
	}
	p := parser{rest: text, scope: scope}
	e, err := p.binary(0)
	if err == nil && p.skipSpace() != "" {
		err = fmt.Errorf("expected an operator before %q", p.rest)
	}
	if err != nil {
		return nil, fmt.Errorf("%q: %w", text, err)
	}
	return e, nil
}

// Eval parses text and evaluates it once.
func Eval(text string, scope Scope) (int64, error) {
	e, err := Parse(text, scope)
	if err != nil {
		return 0, err
	}
	n, err := e()
	if err != nil {
		return 0, fmt.Errorf("%q: %w", text, err)
	}
	return n, nil
}

type parser struct {
	rest  string
	scope Scope
}

func (p *parser) skipSpace() string {
	p.rest = strings.TrimSpace(p.rest)
	return p.rest
}

func (p *parser) accept(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.skipSpace(), token)
	return ok
}

// binary parses operators that bind tighter than floor.
func (p *parser) binary(floor int) (Expr, error) {
	left, err := p.unary()
	for err == nil {
		op := operatorAt(p.skipSpace())
		if op == nil || op.precedence <= floor {
			return left, nil
		}
		p.accept(op.token)
		var right Expr
		right, err = p.binary(op.precedence)
		left = op.join(left, right)
	}
	return nil, err
}

func (p *parser) unary() (Expr, error) {
	for _, op := range prefixes {
		if p.accept(op.token) {
			operand, err := p.unary()
			return func() (int64, error) {
				n, err := operand()
				return op.apply(n), err
			}, err
		}
	}
	if p.accept("(") {
		return p.closed()
	}
	if s := p.rest; len(s) >= 3 && s[0] == '\'' && s[2] == '\'' {
		p.rest = s[3:]
		return Const(int64(s[1])), nil
	}
	// A file's name may hold - and /, which are operators only if there is no such line.
	if line := sourceLine().FindString(p.rest); line != "" {
		e, err := p.scope.Bind(line)
		if err == nil {
			p.rest = p.rest[len(line):]
		} else if operand, notOne := p.operand(); notOne == nil {
			return operand, nil
		}
		return e, err
	}
	return p.operand()
}

var sourceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[A-Za-z]:)?[\pL\w./\\-]+:\d+\b`) })

// operand parses a number, a name or a call.
func (p *parser) operand() (Expr, error) {
	word := p.word()
	switch {
	case word == "" && p.rest == "":
		return nil, errors.New("a number or a name is missing at the end")
	case word == "":
		return nil, fmt.Errorf("expected a number or a name before %q", p.rest)
	case strings.ContainsAny(word[:1], "$&#%0123456789"):
		return number(word)
	case p.accept("("):
		return p.call(word)
	case integerMark().MatchString(p.rest):
		return nil, fmt.Errorf(`the value of BASIC's %s%% is written basic.var("%[1]s%%")`, word)
	}
	return p.scope.Bind(word)
}

// integerMark matches a % that cannot be the remainder, as no operand follows it.
var integerMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^%\s*(?:$|[=)*/|]|[!<>]=|&&)`) })

// closed parses an expression and its closing bracket.
func (p *parser) closed() (Expr, error) {
	e, err := p.binary(0)
	if err == nil && !p.accept(")") {
		err = errors.New(`a ")" is missing`)
	}
	return e, err
}

func (p *parser) call(name string) (Expr, error) {
	if p.accept(`"`) {
		text, rest, closed := strings.Cut(p.rest, `"`)
		if p.rest = rest; !closed || !p.accept(")") {
			return nil, fmt.Errorf(`the argument of %s must end with ")`, name)
		}
		return p.scope.Bind(name + `("` + text + `")`)
	}
	var size int
	switch strings.ToLower(name) {
	case "peek":
		size = 1
	case "peek16":
		size = 2
	case "peek32":
		size = 4
	default:
		return nil, fmt.Errorf(`there is no function %s: use peek, peek16 or peek32, or basic.var("A") with its quotes`, name)
	}
	address, err := p.closed()
	return func() (int64, error) {
		a, err := address()
		if err != nil {
			return 0, err
		}
		return p.scope.Peek(a, size)
	}, err
}

// word takes a number or a name. Names may hold the marks of local and scoped labels.
func (p *parser) word() string {
	n := len(p.rest)
	for i, c := range p.rest {
		alphanumeric := c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c > unicode.MaxASCII && !unicode.IsSpace(c)
		if !alphanumeric && !strings.ContainsRune("_.@:", c) && (i > 0 || !strings.ContainsRune("$&#%", c)) {
			n = i
			break
		}
	}
	word := p.rest[:n]
	p.rest = p.rest[n:]
	return word
}

func number(word string) (Expr, error) {
	digits, base := strings.ToLower(word), 10
	for _, radix := range []struct {
		prefix string
		base   int
	}{{"$", 16}, {"&", 16}, {"#", 16}, {"0x", 16}, {"%", 2}, {"0b", 2}} {
		if rest, ok := strings.CutPrefix(digits, radix.prefix); ok {
			digits, base = rest, radix.base
			break
		}
	}
	n, err := strconv.ParseInt(digits, base, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return nil, fmt.Errorf("%s is too large", word)
	case err != nil:
		return nil, fmt.Errorf("%s is not a number: write 53280, $D020, 0xD020, &D020 or %%1010", word)
	}
	return Const(n), nil
}
