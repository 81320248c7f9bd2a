package sid

import "math"

// A mixer holds the registers of the filter and the volume.
type mixer struct {
	cutoff           uint16
	resFilt, modeVol uint8
}

const maxCutoff = 1<<11 - 1

// Bits of the mode/volume register.
const (
	volumeMask = 0x0f
	lowPass    = 0x10
	bandPass   = 0x20
	highPass   = 0x40
	voice3Off  = 0x80
)

// analogue holds the ways in which the models sound different.
type analogue struct {
	// What a bit of a converter weighs against the one below. The 6581's
	// ladders are out of true, so their output steps back at each large carry.
	bitRatio float64

	// The waveform output that the envelope multiplies to nothing (zerolevel).
	waveZero int32

	// The mixer's offset, in voice spans. The volume scales it, which is how
	// programs play samples on the 6581, and why they are faint on the 8580.
	offset float64

	// A voice's span in the samples at full volume, and what the way through the
	// filter multiplies it by.
	gain, filterGain float64

	// The part of the low-pass output that is in the band-pass output too,
	// because the integrators' amplifiers have little gain.
	bandLeak float64

	cutoff func(x float64) float64 // in Hz, for a converter output from 0 to 1
	q      func(resonance float64) float64
}

// The data sheet gives only the range of the cutoff. The curves and the levels
// are fitted to recordings of VICE with its default chips.
var analogues = [2]analogue{
	MOS6581: {
		bitRatio: 1.94, waveZero: 0x380, offset: 1, gain: 9500, filterGain: 0.77, bandLeak: 0.22,
		// A transistor sets the cutoff, and hardly conducts below its threshold.
		cutoff: func(x float64) float64 {
			const threshold, knee = 0.2, 0.042
			return 250 + 30000*knee*math.Log1p(math.Exp((x-threshold)/knee))
		},
		q: func(r float64) float64 { return 1 / (1.65 - 1.15*r) },
	},
	MOS8580: {
		bitRatio: 2, waveZero: 0x800, offset: -0.2, gain: 7300, filterGain: 1,
		cutoff: func(x float64) float64 { return 30 + 14000*x },
		q:      func(r float64) float64 { return 0.707 * math.Exp2(r*15/8) },
	},
}

func (m Model) analogue() *analogue { return &analogues[m&1] }

// A filter is the chip's loop of two integrators, taken by the trapezoidal rule.
// Its states and its output are each a weighted sum of the states and the input,
// which keeps the chain from one sample to the next short.
type filter struct {
	band, low            float64
	toBand, toLow, toOut weights
}

type weights struct{ band, low, in float64 }

func (w *weights) of(band, low, in float64) float64 {
	return w.in*in + w.low*low + w.band*band
}

// plus returns w + k·v.
func (w weights) plus(k float64, v weights) weights {
	return weights{w.band + k*v.band, w.low + k*v.low, w.in + k*v.in}
}

// tune sets the weights for the registers, at a sample rate.
func (f *filter) tune(a *analogue, m mixer, rate float64) {
	hz := min(a.cutoff(a.ladder(int(m.cutoff), 11)), 0.45*rate)
	g := math.Tan(math.Pi * hz / rate)
	damping := 1 / a.q(float64(m.resFilt>>4)/15)

	high := weights{}.plus(1/(1+g*(g+damping)), weights{band: -g - damping, low: -1, in: 1})
	band := weights{band: 1}.plus(g, high)
	low := weights{low: 1}.plus(g, band)
	f.toBand, f.toLow = band.plus(g, high), low.plus(g, band)

	// The filter inverts, so a filtered voice opposes a direct one.
	f.toOut = weights{}
	if m.modeVol&lowPass != 0 {
		f.toOut = f.toOut.plus(-a.filterGain, low)
	}
	if m.modeVol&bandPass != 0 {
		f.toOut = f.toOut.plus(a.filterGain, band.plus(a.bandLeak, low))
	}
	if m.modeVol&highPass != 0 {
		f.toOut = f.toOut.plus(-a.filterGain, high)
	}
}
