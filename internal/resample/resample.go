// Package resample turns a sound chip's signal into 16-bit samples at another
// rate, through a windowed-sinc low-pass filter.
//
// The response is flat up to 0.40 of the lower of the two rates, and what would
// alias into that band is over 60 dB down. The output lags by some 25 samples.
// It depends only on the input, never on how the input was cut into pieces.
package resample

import (
	"math"
	"slices"
)

// The filter, in terms of the lower rate.
const (
	cutoff     = 0.46
	width      = 39   // length of the kernel, in samples
	resolution = 1024 // positions of the kernel within a sample
	beta       = 7.1  // of the Kaiser window
)

const (
	unroll = 8    // the kernel's length is a multiple of this
	batch  = 1024 // the most inputs that are taken at once
)

// A Resampler converts one channel.
type Resampler struct {
	halvers      []*halver // cheap stages that come first
	kernels      []float32 // taps weights for each of phases positions
	taps, phases int
	history      []float32

	// The next output is made from the taps inputs at history[next:], and lies
	// frac/period of an input further on. Whole numbers keep it from drifting.
	next, stride             int
	frac, fracStride, period int64
}

// New returns a resampler that makes out samples of every in. Both must be
// positive; only their ratio matters.
func New(in, out int) *Resampler {
	var halvers []*halver
	for ; float64(in) >= halverRatio*float64(out); out *= 2 {
		halvers = append(halvers, newHalver())
	}
	scale := min(1, float64(out)/float64(in))
	r := &Resampler{
		halvers:    halvers,
		taps:       int(math.Round(width/scale/unroll)) * unroll,
		phases:     int(math.Ceil(resolution * scale)),
		stride:     in / out,
		fracStride: int64(in % out),
		period:     int64(out),
	}
	r.history = make([]float32, r.taps-1, r.taps+batch)
	r.kernels = make([]float32, r.phases*r.taps)
	for p := range (r.phases + 1) / 2 {
		k, mirror := r.kernel(p), r.kernel(r.phases-1-p)
		fill(k, (float64(p)+0.5)/float64(r.phases), cutoff*scale)
		for i, w := range k {
			mirror[len(k)-1-i] = w
		}
	}
	return r
}

func (r *Resampler) kernel(phase int) []float32 {
	return r.kernels[phase*r.taps:][:r.taps]
}

// Append takes more input, in units of the output, and appends the samples that
// it completes to dst. They are clipped to 16 bits.
func (r *Resampler) Append(dst []int16, src []float32) []int16 {
	for part := range slices.Chunk(src, batch) {
		for _, h := range r.halvers {
			part = h.halve(part)
		}
		if len(r.history)+len(part) > cap(r.history) {
			r.history = r.history[:copy(r.history, r.history[r.next:])]
			r.next = 0
		}
		r.history = append(r.history, part...)
		dst = r.drain(dst)
	}
	return dst
}

// drain makes every sample for which the history is long enough.
func (r *Resampler) drain(dst []int16) []int16 {
	next, frac := r.next, r.frac
	toPhase := float64(r.phases) / float64(r.period)
	for next+r.taps <= len(r.history) {
		k := r.kernel(int(float64(frac) * toPhase))
		dst = append(dst, quantize(dot(k, r.history[next:])))
		next += r.stride
		if frac += r.fracStride; frac >= r.period {
			frac -= r.period
			next++
		}
	}
	r.next, r.frac = next, frac
	return dst
}

// dot keeps four sums, so that an addition need not wait for the one before.
func dot(k, x []float32) float32 {
	var a, b, c, d float32
	x = x[:len(k)]
	for i := 0; i <= len(k)-unroll; i += unroll {
		k, x := (*[unroll]float32)(k[i:i+unroll]), (*[unroll]float32)(x[i:i+unroll])
		a += k[0]*x[0] + k[4]*x[4]
		b += k[1]*x[1] + k[5]*x[5]
		c += k[2]*x[2] + k[6]*x[6]
		d += k[3]*x[3] + k[7]*x[7]
	}
	return a + b + (c + d)
}

func quantize(x float32) int16 {
	// The offset makes the conversion, which truncates, round to the nearest.
	const offset = 1 << 24
	return int16(min(max(int64(float64(x)+offset+0.5)-offset, math.MinInt16), math.MaxInt16))
}

// fill sets k to a low-pass kernel of unit gain whose centre lies frac of a
// sample after the last tap of its first half.
func fill(k []float32, frac, cutoff float64) {
	half := float64(len(k) / 2)
	var sum float64
	for i := range k {
		t := float64(i) - (half - 1) - frac // never zero, as frac is never whole
		w := math.Sin(2*math.Pi*cutoff*t) / t * kaiser(t/half)
		k[i] = float32(w)
		sum += w
	}
	for i := range k {
		k[i] /= float32(sum)
	}
}

// kaiser returns the window at x, from -1 to 1, by the series for the Bessel
// function I0. It is not normalized.
func kaiser(x float64) float64 {
	q := beta * beta * (1 - x*x) / 4
	sum, term := 1.0, 1.0
	for n := 1.0; n < 14; n++ {
		term *= q / (n * n)
		sum += term
	}
	return sum
}
