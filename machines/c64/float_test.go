package c64_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

const floatTrials = 2000

func floatSource() *rand.Rand { return rand.New(rand.NewPCG(64, 40)) }

// randomFloat has an exponent within spread of 1's. Runs of zeros and ones in its
// mantissa make ties, carries and cancellation likely.
func randomFloat(g *rand.Rand, spread int) float40 {
	f := float40{byte(129 - spread + g.IntN(2*spread-1))}
	runs := g.IntN(2) == 0
	for i := 1; i < len(f); i++ {
		f[i] = byte(g.Uint32())
		if runs {
			f[i] = []byte{0, 0, 0xff, 0xff, 0x80, 1, f[i]}[g.IntN(7)]
		}
	}
	if f[0] == 0 || g.IntN(100) == 0 {
		return float40{}
	}
	return f
}

func exactFloat() *big.Float { return new(big.Float).SetPrec(400) }

// ulpsFrom is the distance of f from x, in units of f's last bit.
func (f float40) ulpsFrom(x float64) float64 {
	return math.Abs(f.value()-x) / math.Ldexp(1, int(f[0])-160)
}

func TestFloatArithmeticRoundsCorrectly(t *testing.T) {
	c, g := newCalculator(t, bootOurs), floatSource()
	for _, op := range []struct {
		name    string
		routine uint16
		exact   func(z, x, y *big.Float) *big.Float
	}{
		{"+", fAdd, (*big.Float).Add}, {"-", fSubtract, (*big.Float).Sub},
		{"*", fMultiply, (*big.Float).Mul}, {"/", fDivide, (*big.Float).Quo},
	} {
		for i := range 2 * floatTrials {
			spread := []int{2, 24, 128}[i%3]
			x, y := randomFloat(g, spread), randomFloat(g, spread)
			want, failure := float40{}, byte(floatByZero)
			if op.routine != fDivide || y[0] != 0 {
				want, failure = roundFloat(op.exact(exactFloat(), x.big(), y.big()))
			}
			if got := c.operate(op.routine, x, y); got != want || c.failure != failure {
				t.Fatalf("%v %s %v = %v, error %d; want %v, error %d", x, op.name, y, got, c.failure, want, failure)
			}
		}
	}
}

func TestFloatSquareRootRoundsCorrectly(t *testing.T) {
	c, g := newCalculator(t, bootOurs), floatSource()
	for range floatTrials {
		x := randomFloat(g, 128)
		x[1] &= 0x7f
		want, _ := roundFloat(exactFloat().Sqrt(x.big()))
		if got := c.apply(fSqr, x); got != want {
			t.Fatalf("SQR(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestFloatComparesAndConverts(t *testing.T) {
	c, g := newCalculator(t, bootOurs), floatSource()
	for i := range floatTrials {
		x, y := randomFloat(g, 36), randomFloat(g, 36)
		if copy(y[:i%6], x[:]); y[0] == 0 {
			y = float40{}
		}
		c.setFac(x)
		if got, want := int8(c.withMemory(fCompare, y).a), x.big().Cmp(y.big()); int(got) != want {
			t.Fatalf("comparing %v with %v gives %d, want %d", x, y, got, want)
		}
		whole := math.Floor(x.value())
		if got := c.apply(fInt, x); got.value() != whole {
			t.Fatalf("INT(%v) = %v", x, got)
		}
		for routine, least := range map[uint16]float64{fToSigned: -32768, fToAddress: 0} {
			c.setFac(x)
			got := c.do(routine, regs{})
			legal := whole >= least && whole < least+65536
			if legal != (c.failure == 0) || legal && uint16(got.a)<<8|uint16(got.y) != uint16(int(whole)) {
				t.Fatalf("$%04x of %v gives %+v, error %d", routine, x, got, c.failure)
			}
		}
		n := int16(g.Uint32()) >> g.IntN(16)
		c.do(fFromSigned, regs{a: byte(n >> 8), y: byte(n)})
		if got := c.fac(); got.value() != float64(n) {
			t.Fatalf("%d becomes %v", n, got)
		}
	}
}

// basicText is the printed form of a number's first nine digits.
func basicText(x float64) string {
	if x == 0 {
		return " 0"
	}
	sign := " "
	if x < 0 {
		sign = "-"
	}
	awayFromTie := math.Nextafter(math.Abs(x), math.Inf(1))
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(awayFromTie, 'E', 8, 64), "E")
	if e, _ := strconv.Atoi(exponent); e < -2 || e > 8 {
		return sign + strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") + "E" + exponent
	}
	rounded, _ := strconv.ParseFloat(digits+"E"+exponent, 64)
	return sign + strings.TrimPrefix(strconv.FormatFloat(rounded, 'f', -1, 64), "0")
}

func TestFloatPrints(t *testing.T) {
	c, g := newCalculator(t, bootOurs), floatSource()
	const slack = 2e-11 // what the fifth byte may lose
	for i := range floatTrials {
		f := randomFloat(g, []int{32, 128}[i%2])
		if i < 76*5 { // around each power of ten
			f = toFloat40(math.Pow10(i/5-37) * (1 - float64(i%5)*2e-10))
		}
		x := f.value()
		if got := c.format(f); got != basicText(x*(1-slack)) && got != basicText(x*(1+slack)) {
			t.Fatalf("%v prints as %q, want %q", f, got, basicText(x))
		}
	}
}

func TestFloatPrintsBackWhatItRead(t *testing.T) {
	c, g := newCalculator(t, bootOurs), floatSource()
	for i := range floatTrials {
		exponent := []int{g.IntN(10) - 9, g.IntN(68) - 38}[i%2]
		x, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", (g.IntN(2e9)-1e9)/int(math.Pow10(g.IntN(9))), exponent), 64)
		text := basicText(x)
		f, rest := c.read(text)
		if got := c.format(f); got != text || rest != "" || f.ulpsFrom(x) > 0.6 {
			t.Fatalf("%q reads as %v, leaves %q and prints as %q", text, f, rest, got)
		}
	}
}

func TestFloatReadsOddTexts(t *testing.T) {
	c := newCalculator(t, bootOurs)
	for _, test := range []struct {
		text, rest string
		want       float64
		failure    byte
	}{
		{text: ""}, {text: "."}, {text: "E5"}, {text: "-0"}, {text: "--1", rest: "-1"},
		{text: "1E", want: 1}, {text: "+1E+", want: 1}, {text: "1 2E 1", want: 120},
		{text: "\xab5E\xab1", want: -.5}, {text: "\xaa5E\xaa001", want: 50},
		{text: "1.2.3", rest: ".3", want: 1.2}, {text: "1E1.5", rest: ".5", want: 10},
		{text: "4294967295", want: 4294967295}, {text: "3.14159265358979323846", want: math.Pi},
		{text: "1" + strings.Repeat("0", 30), want: 1e30}, {text: "." + strings.Repeat("0", 200) + "1"},
		{text: "2.93873588E-39", want: 2.93873588e-39}, {text: "2.9E-39"}, {text: "1E-1000"},
		{text: "1.70141183E38", want: 1.70141183e38}, {text: "1.70141184E38", failure: floatOverflow},
		{text: "0E100", rest: "0", failure: floatOverflow}, {text: "0E99"},
	} {
		if got, rest := c.read(test.text); got != toFloat40(test.want) || rest != test.rest || c.failure != test.failure {
			t.Errorf("%+v: got %v, rest %q, error %d", test, got, rest, c.failure)
		}
	}
}

func TestFloatFunctionsAreAccurate(t *testing.T) {
	c, g := newCalculator(t, bootOurs), floatSource()
	for _, fn := range []struct {
		name    string
		routine uint16
		exact   func(float64) float64
		spread  int
	}{
		{"SIN", fSin, math.Sin, 9}, {"COS", fCos, math.Cos, 9}, {"TAN", fTan, math.Tan, 9},
		{"ATN", fAtn, math.Atan, 4}, {"ATN", fAtn, math.Atan, 128}, {"EXP", fExp, math.Exp, 7},
		{"LOG", fLog, math.Log, 2}, {"LOG", fLog, math.Log, 128},
	} {
		worst := 0.0
		for range floatTrials / 4 {
			x := randomFloat(g, fn.spread)
			if fn.routine == fLog {
				x[0], x[1] = max(x[0], 1), x[1]&0x7f
			}
			got := c.apply(fn.routine, x)
			if worst = max(worst, got.ulpsFrom(fn.exact(x.value()))); worst > 0.65 {
				t.Fatalf("%s(%v) = %v, want %.11g", fn.name, x, got, fn.exact(x.value()))
			}
		}
		t.Logf("%s: %.2f ulps", fn.name, worst)
	}
}

func TestFloatPowersAreAccurate(t *testing.T) {
	c, g := newCalculator(t, bootOurs), floatSource()
	for i := range floatTrials / 2 {
		x, y := toFloat40(math.Exp(g.Float64()*8-4)), toFloat40(g.Float64()*40-20)
		if i%2 == 0 {
			x, y = toFloat40(-x.value()), toFloat40(math.Round(y.value()))
		}
		want := math.Pow(x.value(), y.value())
		allowed := 1 + math.Abs(math.Log(math.Abs(want)))/16
		if got := c.operate(fPower, x, y); got.ulpsFrom(want) > allowed {
			t.Fatalf("%v ^ %v = %v, want %.11g", x, y, got, want)
		}
	}
	for base := 2.0; base < 200; base++ {
		for n, power := 2.0, base*base; power < 1<<32; n, power = n+1, power*base {
			if got := c.operate(fPower, toFloat40(base), toFloat40(n)); got.value() != power {
				t.Fatalf("%v ^ %v = %v", base, n, got)
			}
		}
		if got := c.operate(fPower, toFloat40(base*base), toFloat40(.5)); got.value() != base {
			t.Fatalf("%v ^ .5 = %v", base*base, got)
		}
	}
}

func TestFloatFunctionsAtTheirEdges(t *testing.T) {
	c := newCalculator(t, bootOurs)
	for _, test := range []struct {
		routine    uint16
		x, y, want float64 // y is fac
		failure    byte
	}{
		{fLog, 0, 1, 0, 0}, {fLog, 0, 0, 0, floatIllegal}, {fLog, 0, -1, 0, floatIllegal},
		{fSqr, 0, -1, 0, floatIllegal}, {fExp, 0, 0, 1, 0}, {fExp, 0, 88.03, 0, floatOverflow},
		{fExp, 0, 127, 0, floatOverflow}, {fExp, 0, 1e30, 0, floatOverflow},
		{fExp, 0, -89, 0, 0}, {fExp, 0, -127, 0, 0}, {fExp, 0, -1e30, 0, 0},
		{fSin, 0, 0, 0, 0}, {fSin, 0, math.Pi, 0, 0}, {fSin, 0, math.Pi / 2, 1, 0}, {fSin, 0, 1e10, 0, 0},
		{fCos, 0, 0, 1, 0}, {fCos, 0, math.Pi, -1, 0}, {fTan, 0, math.Pi / 2, 0, floatByZero},
		{fAtn, 0, 1, math.Pi / 4, 0}, {fPower, 0, 0, 1, 0}, {fPower, 0, -1, 0, 0},
		{fPower, -8, .5, 0, floatIllegal}, {fPower, -1, 1e10, 1, 0}, {fPower, -1, 1<<32 - 1, -1, 0},
		{fPower, 2, 126, 0x1p126, 0}, {fPower, 2, -127, 0x1p-127, 0}, {fPower, 2, 127, 0, floatOverflow},
		{fPower, 1e-30, 1e38, 0, 0}, {fPower, .5, -200, 0, floatOverflow}, {fPower, 10, -2, .01, 0},
	} {
		if got := c.operate(test.routine, toFloat40(test.x), toFloat40(test.y)); got != toFloat40(test.want) || c.failure != test.failure {
			t.Errorf("$%04x of %v, %v gives %v, error %d; want %v, error %d", test.routine, test.x, test.y, got, c.failure, test.want, test.failure)
		}
	}
}
