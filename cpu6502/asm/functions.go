package asm

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

// A function is built into expressions. Its arguments are all known.
type function struct {
	least, most int
	call        func(a *assembler, at int, args []value) value
}

// callFunction evaluates name(...), if name is a function.
func (a *assembler) callFunction(at int, name string) (value, bool) {
	if m := a.macros[a.fold(name)]; m != nil && m.isFunction {
		a.expect("(")
		return a.callUserFunction(m, a.arguments(")")), true
	}
	f, ok := a.d.functions[strings.ToLower(name)]
	if !ok {
		if a.d.userFunctions {
			a.expect("(")
			a.arguments(")")
			a.guessed = true
			a.errorAt(at, "unknown function %s", name)
		}
		return value{}, a.d.userFunctions
	}
	a.expect("(")
	args := a.arguments(")")
	if len(args) < f.least || len(args) > f.most {
		a.failAt(at, "%s cannot take %d arguments", name, len(args))
	}
	var h hints
	known := true
	for _, v := range args {
		h |= v.hints
		known = known && v.kind != unknown
	}
	if !known {
		return value{hints: h}, true
	}
	a.spend(16)
	v := f.call(a, at, args)
	v.hints |= h
	return v, true
}

// ofNumber makes a function of one number, which maps over a list.
func ofNumber(f func(value) value) function {
	var call func(a *assembler, at int, args []value) value
	call = func(a *assembler, at int, args []value) value {
		if args[0].kind == list {
			return a.mapList(args[0], func(v value) value { return call(a, at, []value{v}) })
		}
		v := a.numeric(at, args[0])
		if v.kind == unknown {
			return v
		}
		if v = f(v); math.IsNaN(v.float()) {
			a.errorAt(at, "the argument is outside the function's range")
			return value{}
		}
		return v
	}
	return function{1, 1, call}
}

func ofFloat(f func(float64) float64) function {
	return ofNumber(func(v value) value { return floatValue(f(v.float())) })
}

func rounding(f func(float64) float64) function {
	return ofNumber(func(v value) value { return intValue(floatValue(f(v.float())).int()) })
}

func ofTwoFloats(f func(x, y float64) float64) function {
	return function{2, 2, func(a *assembler, at int, args []value) value {
		return floatValue(f(a.numeric(at, args[0]).float(), a.numeric(at, args[1]).float()))
	}}
}

func bitField(shift, mask int64) function {
	return ofNumber(func(v value) value { return intValue(v.int() >> shift & mask) })
}

func isKind(kinds ...kind) function {
	return function{1, 1, func(a *assembler, _ int, args []value) value {
		return a.boolean(args[0].kind == kinds[0] || args[0].kind == kinds[len(kinds)-1])
	}}
}

func extreme(sign float64) function {
	return function{1, math.MaxInt, func(a *assembler, at int, args []value) value {
		best := a.numeric(at, args[0])
		for _, v := range args[1:] {
			if v = a.numeric(at, v); sign*v.float() > sign*best.float() {
				best = v
			}
		}
		return best
	}}
}

func ofText(f func(string) value) function {
	return function{1, 1, func(a *assembler, _ int, args []value) value { return f(a.format(args[0])) }}
}

var lengthOf = function{1, 1, func(a *assembler, at int, args []value) value {
	return intValue(len(a.elements(at, args[0])))
}}

// mathFunctions returns what all dialects share, and then more.
func mathFunctions(more map[string]function) map[string]function {
	return table(map[string]function{
		"sin":             ofFloat(sine),
		"cos":             ofFloat(cosine),
		"tan":             ofFloat(tangent),
		"arcsin asin":     ofFloat(arcSine),
		"arccos acos":     ofFloat(arcCosine),
		"arctan atan":     ofFloat(arcTangent),
		"sqrt":            ofFloat(math.Sqrt),
		"exp":             ofFloat(math.Exp),
		"log":             ofFloat(math.Log),
		"log10":           ofFloat(math.Log10),
		"rad toradians":   ofFloat(func(x float64) float64 { return x / 180 * math.Pi }),
		"deg todegrees":   ofFloat(func(x float64) float64 { return x * 180 / math.Pi }),
		"float":           ofFloat(func(x float64) float64 { return x }),
		"int trunc":       ofNumber(func(v value) value { return intValue(v.int()) }),
		"floor":           rounding(math.Floor),
		"ceil":            rounding(math.Ceil),
		"round":           rounding(math.Round),
		"sign sgn signum": rounding(sign),
		"abs":             ofNumber(absolute),
		"pow":             ofTwoFloats(math.Pow),
		"atan2":           ofTwoFloats(math.Atan2),
		"hypot":           ofTwoFloats(math.Hypot),
		"min .min":        extreme(-1),
		"max .max":        extreme(1),
		"len .strlen":     lengthOf,
		"lo .lobyte":      bitField(0, 0xff),
		"hi .hibyte":      bitField(8, 0xff),
	}, more)
}

func sign(x float64) float64 {
	if x == 0 {
		return 0
	}
	return math.Copysign(1, x)
}

func absolute(v value) value {
	if v.kind == float {
		return floatValue(math.Abs(v.float()))
	}
	return intValue(max(v.n, -v.n))
}

// random gives a fraction, or with arguments a whole number in [from,] to.
// The sequence is the same in every assembly.
func random(a *assembler, at int, args []value) value {
	f := float64(a.random.Uint64()>>11) / (1 << 53)
	if len(args) == 0 {
		return floatValue(f)
	}
	from, to := 0.0, a.numeric(at, args[len(args)-1]).float()
	if len(args) == 2 {
		from = a.numeric(at, args[0]).float()
	}
	return intValue(floatValue(math.Floor(from + f*(to-from))).int())
}

var formatVerb = regexp.MustCompile(`%[-+0 #]*\d{0,2}(\.\d{1,2})?[dxXbocsf%]`)

// formatted is printf.
func formatted(a *assembler, at int, args []value) value {
	a.spend(16 * len(args[0].s))
	return textValue(formatVerb.ReplaceAllStringFunc(args[0].s, func(verb string) string {
		letter := verb[len(verb)-1]
		if letter == '%' {
			return "%"
		}
		if args = args[min(1, len(args)):]; len(args) == 0 {
			a.errorAt(at, "the format needs more arguments")
			return ""
		}
		switch letter {
		case 's':
			return fmt.Sprintf(verb, a.format(args[0]))
		case 'f':
			return fmt.Sprintf(verb, args[0].float())
		}
		return fmt.Sprintf(verb, args[0].int())
	}))
}
