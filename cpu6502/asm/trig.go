package asm

import "math"

// Sine tables truncate, so an error in the last bit can change a byte: it
// decides whether 2*sin(pi/6) is 0 or 1. C libraries round these functions all
// but correctly and package math does not, so they are worked out here in
// twice the precision.

// A pair is the exact sum of two floats, the second below the last bit of the
// first.
type pair struct{ hi, lo float64 }

func exactSum(x, y float64) pair {
	s := x + y
	v := s - x
	return pair{s, (x - (s - v)) + (y - v)}
}

func (p pair) plus(q pair) pair {
	s := exactSum(p.hi, q.hi)
	return exactSum(s.hi, s.lo+p.lo+q.lo)
}

func (p pair) times(q pair) pair {
	m := float64(p.hi * q.hi) // the conversion forbids fusing
	return exactSum(m, math.FMA(p.hi, q.lo, math.FMA(p.lo, q.hi, math.FMA(p.hi, q.hi, -m))))
}

func (p pair) negated() pair { return pair{-p.hi, -p.lo} }

func (p pair) over(q pair) pair {
	first := p.hi / q.hi
	return exactSum(first, p.plus(q.times(pair{hi: -first})).hi/q.hi)
}

// halfPi is π/2 in three parts, each the rounding error of those before.
var halfPi = [3]float64{1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33}

func sinCos(x float64) (sin, cos pair) {
	if !(math.Abs(x) < 1e9) {
		return pair{hi: math.Sin(x)}, pair{hi: math.Cos(x)}
	}
	quarters := math.Round(x / halfPi[0])
	r := pair{hi: x}
	for _, part := range halfPi {
		r = r.plus(pair{hi: -quarters}.times(pair{hi: part}))
	}
	// The Taylor series of both.
	term := pair{hi: 1}
	for n := 1.0; n < 24; n += 2 {
		cos = cos.plus(term)
		term = term.times(r).over(pair{hi: n})
		sin = sin.plus(term)
		term = term.times(r).over(pair{hi: -n - 1})
	}
	for range int64(quarters) & 3 {
		sin, cos = cos, sin.negated()
	}
	return sin, cos
}

func sine(x float64) float64 {
	sin, _ := sinCos(x)
	return sin.hi
}

func cosine(x float64) float64 {
	_, cos := sinCos(x)
	return cos.hi
}

func tangent(x float64) float64 {
	sin, cos := sinCos(x)
	return sin.over(cos).hi
}

// The inverses take one step of Newton's method from package math's answer.

func arcSine(x float64) float64 {
	y := math.Asin(x)
	if math.Abs(x) == 1 {
		return y
	}
	sin, cos := sinCos(y)
	return y - sin.plus(pair{hi: -x}).hi/cos.hi
}

func arcCosine(x float64) float64 {
	y := math.Acos(x)
	if math.Abs(x) == 1 {
		return y
	}
	sin, cos := sinCos(y)
	return y + cos.plus(pair{hi: -x}).hi/sin.hi
}

func arcTangent(x float64) float64 {
	y := math.Atan(x)
	if math.IsInf(x, 0) {
		return y
	}
	sin, cos := sinCos(y)
	return y - sin.plus(cos.times(pair{hi: -x})).hi/math.FMA(x, sin.hi, cos.hi)
}
