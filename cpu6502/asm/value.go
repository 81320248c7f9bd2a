package asm

import (
	"math"
	"strconv"
	"strings"
)

type kind uint8

const (
	unknown kind = iota // rests on a symbol that has no value yet
	integer
	float
	text
	list
)

func (k kind) String() string {
	return [...]string{"an unknown value", "a number", "a number", "a string", "a list"}[k]
}

// Hints travel with a value and choose between zero page and absolute.
type hints uint8

const (
	late   hints = 1 << iota // used before it was defined
	narrow                   // one byte by construction, as <x is
	wide                     // written with leading zeros
	forced                   // declared to be one byte
)

type value struct {
	kind  kind
	hints hints
	n     int64 // an integer, or the bits of a float
	s     string
	items *[]value
}

func intValue[T int | int64 | byte](n T) value { return value{kind: integer, n: int64(n)} }
func floatValue(f float64) value               { return value{kind: float, n: int64(math.Float64bits(f))} }
func textValue(s string) value                 { return value{kind: text, s: s} }
func listValue(items []value) value            { return value{kind: list, items: &items} }

func (v value) isNumber() bool { return v.kind == integer || v.kind == float }

func (v value) float() float64 {
	if v.kind == float {
		return math.Float64frombits(uint64(v.n))
	}
	return float64(v.n)
}

// int truncates. Go leaves the conversion of huge floats to the host, so they
// are pinned here.
func (v value) int() int64 {
	if v.kind != float {
		return v.n
	}
	if f := v.float(); math.Abs(f) < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}

// whole makes v a whole number as the dialect does.
func (a *assembler) whole(v value) int64 {
	if v.kind == float && a.d.floorsFloats {
		v = floatValue(math.Floor(v.float()))
	}
	return v.int()
}

func (v value) isTrue() bool { return v.float() != 0 }

func (a *assembler) boolean(b bool) value {
	switch {
	case !b:
		return intValue(0)
	case a.d.trueIsMinusOne:
		return intValue(-1)
	}
	return intValue(1)
}

func (a *assembler) equal(x, y value) bool {
	switch {
	case x.kind != y.kind:
		return x.isNumber() && y.isNumber() && x.float() == y.float()
	case x.kind != list:
		a.spend(len(x.s) / 16)
		return x.n == y.n && x.s == y.s
	case len(*x.items) != len(*y.items):
		return false
	}
	a.spend(8 * len(*x.items))
	for i, item := range *x.items {
		if !a.equal(item, (*y.items)[i]) {
			return false
		}
	}
	return true
}

// format shows a value in a message or a string.
func (a *assembler) format(v value) string {
	switch v.kind {
	case integer:
		return strconv.FormatInt(v.n, 10)
	case float:
		return strconv.FormatFloat(v.float(), 'g', -1, 64)
	case text:
		a.spend(len(v.s))
		return v.s
	case list:
		var parts []string
		for _, item := range *v.items {
			parts = append(parts, a.format(item))
			a.spend(32 + len(parts[len(parts)-1]))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "?"
}

// numeric makes v a number: a string of one character is its code.
func (a *assembler) numeric(at int, v value) value {
	switch {
	case v.kind == text && len(v.s) == 1:
		return intValue(a.encoding[v.s[0]])
	case v.kind == text || v.kind == list:
		a.errorAt(at, "expected a number or one character, found %v", v.kind)
		return value{}
	}
	return v
}

// elements returns the items of a list or the codes of a string.
func (a *assembler) elements(at int, v value) []value {
	switch v.kind {
	case list:
		return *v.items
	case text:
		a.spend(8 * len(v.s))
		items := make([]value, len(v.s))
		for i := range items {
			items[i] = intValue(a.encoding[v.s[i]])
		}
		return items
	case integer, float:
		a.errorAt(at, "expected a list or a string, found a number")
	}
	return nil
}
