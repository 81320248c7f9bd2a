package c64_test

import (
	"fmt"
	"math"
	"testing"
)

// These tests hold our floating-point package to the original, which is a black box.

func bothCalculators(t *testing.T) (ours, theirs *calculator) {
	theirs = newCalculator(t, bootOriginal)
	return newCalculator(t, bootOurs), theirs
}

// Machine code calls these by address. The numbers are such that nothing rounds.
func TestFloatEntryPointsMatchOriginal(t *testing.T) {
	ours, theirs := bothCalculators(t)
	const low, high = floatOperand & 0xff, floatOperand >> 8
	memory := regs{a: low, y: high}
	type call struct {
		routine uint16
		in      regs
	}
	tests := [][]call{
		{{fAddHalf, regs{}}}, {{fSubtractFrom, memory}}, {{fAddMemory, memory}}, {{fMultiplyBy, memory}},
		{{fDivideMemory, memory}}, {{fTimesTen, regs{}}}, {{fNegate, regs{}}}, {{fAbs, regs{}}}, {{fSgn, regs{}}},
		{{fTimesTen, regs{}}, {fTenth, regs{}}, {fAbs, regs{}}}, {{0xbc1b, regs{}}},
		{{fAddByte, regs{a: 7}}}, {{fAddByte, regs{a: 0xf0}}},
		{{fFromByte, regs{y: 200}}}, {{fFromSignedByte, regs{a: 200}}},
		{{0xbc44, regs{x: 0x90}}}, {{0xbc49, regs{x: 0x90, p: flagCarry}}}, {{0xbc49, regs{x: 0x90}}},
		{{fLoadArg, memory}, {fArgToFac, regs{}}},
		{{fFacToArg, regs{}}, {fLoad, memory}, {fArgToFac, regs{}}},
		{{0xbc0f, regs{}}, {fLoad, memory}, {fArgToFac, regs{}}},
		{{0xbbc7, regs{}}, {fMultiplyBy, memory}, {fAddMemory, regs{a: 0x5c}}},
		{{0xbbca, regs{}}, {fDivideMemory, memory}, {fAddMemory, regs{a: 0x57}}},
		{{0xbbd7, regs{x: low, y: high}}, {fAddMemory, memory}},
		{{fSeries, regs{a: low + 5, y: high}}}, {{fOddSeries, regs{a: low + 5, y: high}}},
		{{0xe09a, regs{a: 0xff, p: 0x80}}},
	}
	for _, constant := range []uint16{0xb9bc, 0xbaf9, 0xbdbd, 0xbf11, 0xe08d, 0xe092, 0xe2e0, 0xe2e5, 0xe2ea} {
		tests = append(tests, []call{{fLoad, regs{a: byte(constant), y: byte(constant >> 8)}}})
	}
	for _, calls := range tests {
		for _, x := range []float64{2.5, -40} {
			result := func(c *calculator) float40 {
				for address, value := range map[uint16]float64{0: 10, 6: 3, 11: -2, 16: .5} {
					f := toFloat40(value)
					c.poke(floatOperand+address, f[:]...)
				}
				c.poke(floatOperand+5, 2) // the degree of the polynomial that follows
				c.setFac(toFloat40(x))
				for _, call := range calls {
					c.do(call.routine, call.in)
				}
				return c.fac()
			}
			if got, want := result(ours), result(theirs); got != want {
				t.Errorf("%x on %v gives %v, want %v", calls, x, got, want)
			}
		}
	}
}

func TestFloatRandomMatchesOriginal(t *testing.T) {
	ours, theirs := bothCalculators(t)
	step := func(x float64) {
		t.Helper()
		seed := float40(theirs.peek(seedAddress, 5))
		if got, want := ours.apply(fRnd, toFloat40(x)), theirs.apply(fRnd, toFloat40(x)); got != want {
			t.Fatalf("RND(%v) after %v = %v, want %v", x, seed, got, want)
		}
	}
	for range 5 * floatTrials {
		step(1)
	}
	for last := range byte(255) { // seeds that the original multiplies wrongly
		for _, c := range []*calculator{ours, theirs} {
			c.poke(seedAddress, 0x80, last/2, 0, 0, last)
		}
		step(1)
	}
	for n := range floatTrials / 2 {
		step(-float64(n + 1))
		step(1)
		step(1)
		step(-math.Sqrt(float64(n + 1)))
		step(1)
	}
}

// The mean time of each kind of work must be near the original's.
func TestFloatPace(t *testing.T) {
	ours, theirs := bothCalculators(t)
	compare := func(name string, cases int, work func(c *calculator, i int)) {
		var cycles [2]int64
		for side, c := range []*calculator{ours, theirs} {
			for i := range cases {
				work(c, i)
				cycles[side] += c.cycles
			}
		}
		ratio := float64(cycles[0]) / float64(cycles[1])
		report := t.Logf
		if ratio < 0.85 || ratio > 1.15 {
			report = t.Errorf
		}
		report("%s: %d cycles, %.2f times the original's", name, cycles[0]/int64(cases), ratio)
	}
	for kind, numbers := range map[string][]float64{
		"whole":      {1, 2, 3, 5, 8, 12, 40, 65, 100, 250, 1024, 1999, 20000},
		"fractional": {.1, .7312345, math.Pi, 1.5, 83.3333333, -12.7, 159.9, 2083.33},
	} {
		n := len(numbers)
		for name, routine := range map[string]uint16{"+": fAdd, "-": fSubtract, "*": fMultiply, "/": fDivide} {
			compare(kind+" "+name, n*n, func(c *calculator, i int) {
				c.operate(routine, toFloat40(numbers[i/n]), toFloat40(numbers[i%n]))
			})
		}
		compare(kind+" comparison", n*n, func(c *calculator, i int) {
			c.setFac(toFloat40(numbers[i/n]))
			c.withMemory(fCompare, toFloat40(numbers[i%n]))
		})
		for name, routine := range map[string]uint16{"INT": fInt, "to signed": fToSigned, "to address": fToAddress} {
			compare(kind+" "+name, n, func(c *calculator, i int) { c.apply(routine, toFloat40(math.Abs(numbers[i]))) })
		}
		compare(kind+" from signed", n, func(c *calculator, i int) {
			c.do(fFromSigned, regs{a: byte(int(numbers[i]) >> 8), y: byte(int(numbers[i]))})
		})
	}
	compare("RND", 100, func(c *calculator, _ int) { c.apply(fRnd, toFloat40(1)) })
	for _, texts := range [][]string{
		{"0"}, {"1", "3", "9"}, {"10", "40", "65"}, {"100", "255", "500"}, {"1024", "2000"}, {"49152", "53280"},
		{"1.5", "0.5", "2.3"}, {".5", ".1"}, {".25", ".01"}, {"3.14159"},
	} {
		compare(fmt.Sprint("reading ", texts), len(texts), func(c *calculator, i int) { c.read(texts[i]) })
	}
}
