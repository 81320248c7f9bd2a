package resample

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const inRate = 123156

var outRates = []int{8000, 11025, 22050, 32000, 44100, 48000, 96000, 192000}

// tone resamples a sine. It returns the gain at that frequency and the level of
// all else, in dB.
func tone(rate int, hz float64) (gain, rest float64) {
	const amplitude = 30000
	src := make([]float32, inRate/5)
	for i := range src {
		src[i] = float32(amplitude * math.Sin(2*math.Pi*hz*float64(i)/inRate))
	}
	out := New(inRate, rate).Append(nil, src)[200:][:rate/10]

	var a, b, power float64
	n, step := float64(len(out)), 2*math.Pi*hz/float64(rate)
	if hz < float64(rate)/2 {
		// Least squares, as the span need not be a whole number of periods.
		var ss, cc, sc, xs, xc float64
		for i, x := range out {
			s, c := math.Sincos(step * float64(i))
			ss, cc, sc, xs, xc = ss+s*s, cc+c*c, sc+s*c, xs+float64(x)*s, xc+float64(x)*c
		}
		a, b = (xs*cc-xc*sc)/(ss*cc-sc*sc), (xc*ss-xs*sc)/(ss*cc-sc*sc)
	}
	for i, x := range out {
		s, c := math.Sincos(step * float64(i))
		power += math.Pow(float64(x)-a*s-b*c, 2)
	}
	return 20 * math.Log10(math.Hypot(a, b)/amplitude), 20 * math.Log10(math.Sqrt(2*power/n)/amplitude)
}

func TestPassbandIsFlatAndClean(t *testing.T) {
	for _, rate := range outRates {
		for _, part := range []float64{0.013, 0.1, 0.27, 0.4} {
			hz := part * float64(min(rate, inRate))
			if gain, rest := tone(rate, hz); math.Abs(gain) > 0.05 || rest > -60 {
				t.Errorf("%.0f Hz at %d: gain %.2f dB, noise %.1f dB", hz, rate, gain, rest)
			}
		}
	}
}

func TestWhatWouldAliasIsRemoved(t *testing.T) {
	for _, rate := range outRates {
		for hz := 0.53 * float64(rate); hz < inRate/2; hz *= 1.07 {
			if _, rest := tone(rate, hz); rest > -60 {
				t.Errorf("%.0f Hz at %d comes through at %.1f dB", hz, rate, rest)
			}
		}
	}
}

func TestPiecesDoNotMatter(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	src := make([]float32, inRate)
	for i := range src {
		src[i] = float32(r.NormFloat64() * 5000)
	}
	for _, rate := range outRates {
		want := New(inRate, rate).Append(nil, src)
		if n := len(want); n < rate || n > rate+1 {
			t.Errorf("a second at %d has %d samples", rate, n)
		}
		var got []int16
		for rest, pieces := src, New(inRate, rate); len(rest) > 0; {
			n := min(len(rest), r.IntN(2<<r.IntN(12)))
			got, rest = pieces.Append(got, rest[:n]), rest[n:]
		}
		if !slices.Equal(got, want) {
			t.Errorf("at %d the samples depend on the pieces", rate)
		}
	}
}

func TestLoudInputClips(t *testing.T) {
	for in, want := range map[float32]int16{1e6: math.MaxInt16, -1e6: math.MinInt16, -1234: -1234} {
		out := New(inRate, 48000).Append(nil, slices.Repeat([]float32{in}, 1000))
		if got := out[len(out)-1]; got != want {
			t.Errorf("%g became %d, want %d", in, got, want)
		}
	}
}
