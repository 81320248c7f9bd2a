package asm

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

type operator struct {
	spelling string
	name     string // what it does, in the spelling of apply and applyPrefix
	level    int
	compares bool
}

// An operatorIndex lists operators by first byte, longest first.
type operatorIndex [128][]*operator

type operatorTable struct{ prefix, infix operatorIndex }

// precedence builds a table from its levels, loosest first. An entry is a
// spelling, then "→name" if the core spells it otherwise. A spelling that ends
// in "_" is a prefix operator.
func precedence(levels ...string) *operatorTable {
	t := new(operatorTable)
	for i, level := range levels {
		for entry := range strings.FieldsSeq(level) {
			spelling, name, _ := strings.Cut(entry, "→")
			spelling, isPrefix := strings.CutSuffix(spelling, "_")
			row := &t.infix[spelling[0]]
			if isPrefix {
				row = &t.prefix[spelling[0]]
			}
			name = cmp.Or(name, spelling)
			*row = append(*row, &operator{spelling, name, i + 1, has("== != < <= > >=", name)})
			slices.SortFunc(*row, func(x, y *operator) int { return len(y.spelling) - len(x.spelling) })
		}
	}
	return t
}

func (x *operatorIndex) match(s *span) *operator {
	c := s.at(0)
	if c >= 'A' && c <= 'Z' {
		c |= 0x20
	}
	if int(c) >= len(x) {
		return nil
	}
	for _, op := range x[c] {
		n := len(op.spelling)
		if n > s.end-s.pos || !strings.EqualFold(s.rest()[:n], op.spelling) {
			continue
		}
		if class[op.spelling[n-1]] == 0 || class[s.at(n)] == 0 {
			return op
		}
	}
	return nil
}

func (a *assembler) applyPrefix(at int, name string, v value) value {
	if v.kind == list {
		return a.mapList(v, func(item value) value { return a.applyPrefix(at, name, item) })
	}
	v = a.numeric(at, v)
	r, h := v, v.hints&^narrow
	switch name {
	case "-":
		if r = intValue(-v.n); v.kind == float {
			r = floatValue(-v.float())
		}
	case "decimal":
		r = textValue(a.format(v))
	case "~":
		r = intValue(^v.int())
	case "!":
		r = a.boolean(!v.isTrue())
	case "<", ">", "^":
		r, h = intValue(a.whole(v)>>(8*strings.Index("<>^", name))&0xff), h&late|narrow
	}
	if v.kind == unknown {
		r = v
	}
	r.hints = h
	return r
}

func (a *assembler) mapList(v value, f func(value) value) value {
	a.nest()
	a.spend(32 * len(*v.items))
	items := make([]value, len(*v.items))
	for i, item := range *v.items {
		items[i] = f(item)
	}
	a.nesting--
	return listValue(items)
}

func (a *assembler) apply(at int, op *operator, x, y value) value {
	if x.kind >= text || y.kind >= text {
		if v, ok := a.applyToSequence(at, op, x, y); ok {
			return v
		}
		x, y = a.numeric(at, x), a.numeric(at, y)
	}
	var r value
	if x.kind != unknown && y.kind != unknown {
		r = a.arithmetic(at, op.name, x, y)
	}
	r.hints = x.hints | y.hints
	if a.d.width == widthACME {
		r.hints &^= narrow
		if op.compares {
			r.hints = r.hints&late | narrow
		}
	}
	return r
}

func (a *assembler) applyToSequence(at int, op *operator, x, y value) (value, bool) {
	joins := op.name == ".." || op.name == "+" && !a.d.broadcasts
	switch {
	case x.kind == unknown || y.kind == unknown:
		return value{}, true
	case x.kind == y.kind && (op.name == "==" || op.name == "!="):
		return a.boolean(a.equal(x, y) == (op.name == "==")), true
	case joins && x.kind == list && y.kind == list:
		a.spend(8 * (len(*x.items) + len(*y.items)))
		return listValue(slices.Concat(*x.items, *y.items)), true
	case joins && (x.kind == y.kind || a.d.joinsAnything):
		return textValue(a.format(x) + a.format(y)), true
	case op.name == "in":
		x = a.numeric(at, x)
		return a.boolean(slices.ContainsFunc(a.elements(at, y), func(v value) bool { a.spend(1); return a.equal(x, v) })), true
	case a.d.broadcasts && x.kind == list && y.kind != list:
		return a.mapList(x, func(item value) value { return a.apply(at, op, item, y) }), true
	case a.d.broadcasts && y.kind == list && x.kind != list:
		return a.mapList(y, func(item value) value { return a.apply(at, op, x, item) }), true
	}
	return value{}, false
}

func (a *assembler) arithmetic(at int, name string, x, y value) value {
	i, j, f, g := x.int(), y.int(), x.float(), y.float()
	floats := x.kind == float || y.kind == float
	either := func(n int64, r float64) value {
		if floats {
			return floatValue(r)
		}
		return intValue(n)
	}
	switch name {
	case "+":
		return either(i+j, f+g)
	case "-":
		return either(i-j, f-g)
	case "*":
		return either(i*j, f*g)
	case "whole/":
		return a.divide(at, "/", intValue(i), intValue(j))
	case "/", "real/", "floor/", "div", "%", "floor%":
		return a.divide(at, name, x, y)
	case "**":
		if floats || j < 0 {
			return floatValue(math.Pow(f, g))
		}
		return intValue(power(i, j))
	case "<<":
		if j < 0 {
			return intValue(i >> uint64(-j))
		}
		return either(i<<j, math.Ldexp(f, int(min(j, 4096))))
	case ">>":
		if j < 0 {
			return intValue(i << uint64(-j))
		}
		if a.d.shiftsFloats && x.kind == float {
			return floatValue(math.Ldexp(f, -int(min(j, 4096))))
		}
		return intValue(i >> j)
	case ">>>":
		return intValue(int64(uint64(i) >> uint64(j)))
	case "&":
		return intValue(i & j)
	case "|":
		return intValue(i | j)
	case "^":
		return intValue(i ^ j)
	case "&&":
		return a.boolean(f != 0 && g != 0)
	case "||":
		return a.boolean(f != 0 || g != 0)
	case "^^":
		return a.boolean((f != 0) != (g != 0))
	case "==":
		return a.boolean(f == g)
	case "!=":
		return a.boolean(f != g)
	case "<":
		return a.boolean(f < g)
	case "<=":
		return a.boolean(f <= g)
	case ">":
		return a.boolean(f > g)
	case ">=":
		return a.boolean(f >= g)
	case "?":
		if f == 0 {
			return x
		}
		return y
	}
	a.errorAt(at, "%s needs a list or a string", name)
	return value{}
}

// divide holds the dialects' several ideas of division and remainder.
func (a *assembler) divide(at int, name string, x, y value) value {
	i, j, f, g := x.int(), y.int(), x.float(), y.float()
	if g == 0 || j == 0 && name == "%" {
		a.errorAt(at, "division by zero")
		return value{}
	}
	floats := x.kind == float || y.kind == float
	switch {
	case name == "%":
		return intValue(i % j)
	case name == "floor%" && floats:
		return floatValue(f - g*math.Floor(f/g))
	case name == "div" && floats:
		return intValue(floatValue(f / g).int())
	case floats || name == "real/" && i%j != 0:
		return floatValue(f / g)
	}
	q := i / j
	if strings.HasPrefix(name, "floor") && i%j != 0 && (i < 0) != (j < 0) {
		q--
	}
	if name == "floor%" {
		return intValue(i - q*j)
	}
	return intValue(q)
}

func power(base, exponent int64) int64 {
	r := int64(1)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 != 0 {
			r *= base
		}
		base *= base
	}
	return r
}
