package sid

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"
)

// note returns a chip whose first voice is sounding at full level.
func note(m Model, freq uint16, w control) *Chip {
	c := newChip(m)
	c.Write(regModeVol, 15)
	c.Write(voice1+regWidthHi, 5)
	c.Write(voice1+regSustainRelease, 0xf0)
	c.start(voice1, freq, w|gate)
	return c
}

func hertz(freq uint16) float64 { return float64(freq) * palClock / (1 << 24) }

func decibels(ratio float64) float64 { return 20 * math.Log10(ratio) }

// A recording is a stretch of steady sound under a Blackman-Harris window.
type recording struct {
	rate     float64
	windowed []float64
}

func record(c *Chip, rate int) recording {
	const n = 8192
	out := NewRecorder(palClock, rate)
	c.run(palClock/5+n*(palClock/rate+1), out)
	samples := out.Take().Samples
	r := recording{rate: float64(rate)}
	for i, s := range samples[len(samples)-n:] {
		x := 2 * math.Pi * float64(i) / n
		window := 0.35875 - 0.48829*math.Cos(x) + 0.14128*math.Cos(2*x) - 0.01168*math.Cos(3*x)
		r.windowed = append(r.windowed, float64(s)*window/0.35875)
	}
	return r
}

// amplitude returns the amplitude at a frequency.
func (r recording) amplitude(hz float64) float64 {
	var sum complex128
	turn := cmplx.Rect(1, 2*math.Pi*hz/r.rate)
	for _, x := range r.windowed {
		sum = sum*turn + complex(x, 0)
	}
	return 2 * cmplx.Abs(sum) / float64(len(r.windowed))
}

func TestPitch(t *testing.T) {
	for _, rate := range []int{8000, 22050, 44100, 48000, 96000} {
		r, hz := record(note(MOS6581, 0x7512, sawtooth), rate), hertz(0x7512)
		if peak := r.amplitude(hz); peak < 2500 || r.amplitude(hz-0.1) > peak || r.amplitude(hz+0.1) > peak {
			t.Errorf("at %d samples a second there is no peak within 0.05 Hz of %.2f Hz", rate, hz)
		}
	}
}

func TestAliasingIsInaudible(t *testing.T) {
	// A real chip's output has aliases of its own clock. These notes last 1785
	// and 273 cycles, which hides those under the harmonics, but no others.
	for _, freq := range []uint16{9399, 61455} {
		for _, w := range []control{sawtooth, pulse} {
			for _, rate := range []int{44100, 48000} {
				r, note := record(note(MOS8580, freq, w), rate), hertz(freq)
				worst := 0.0
				for hz := 30.0; hz < 18000; hz += 11 {
					if math.Abs(math.Remainder(hz, note)) > 30 {
						worst = max(worst, r.amplitude(hz))
					}
				}
				level := decibels(worst / r.amplitude(note))
				t.Logf("waveform $%02X at %.0f Hz, rate %d: %.1f dB", w, note, rate, level)
				if level > -65 {
					t.Errorf("waveform $%02X at %.0f Hz, rate %d: an alias at %.1f dB", w, note, rate, level)
				}
			}
		}
	}
}

// response returns what the filter does to a note, in dB.
func response(m Model, freq uint16, cutoff, resonance, mode uint8) float64 {
	c := note(m, freq, triangle)
	c.Write(regCutoffHi, cutoff)
	c.Write(regResFilt, resonance<<4|1)
	c.Write(regModeVol, mode|15)
	direct := record(note(m, freq, triangle), 48000)
	return decibels(record(c, 48000).amplitude(hertz(freq)) / direct.amplitude(hertz(freq)))
}

func TestFilterModes(t *testing.T) {
	const cutoff, at = 0x10, 15400 // both about 905 Hz
	for _, tt := range []struct {
		name            string
		freq            uint16
		resonance, mode uint8
		want            float64
	}{
		{"low-pass, two octaves below", at / 4, 0, lowPass, 0},
		{"low-pass, at the cutoff", at, 0, lowPass, -3},
		{"low-pass, two octaves above", at * 4, 0, lowPass, -24},
		{"high-pass, two octaves below", at / 4, 0, highPass, -24},
		{"high-pass, two octaves above", at * 4, 0, highPass, 0},
		{"band-pass, two octaves below", at / 4, 0, bandPass, -12},
		{"band-pass, two octaves above", at * 4, 0, bandPass, -12},
		{"full resonance", at, 15, lowPass, 8.3},
	} {
		if got := response(MOS8580, tt.freq, cutoff, tt.resonance, tt.mode); math.Abs(got-tt.want) > 0.5 {
			t.Errorf("%s: %.1f dB, want %g", tt.name, got, tt.want)
		}
	}
	if got := response(MOS8580, at, cutoff, 0, lowPass|highPass); got > -30 {
		t.Errorf("the notch is only %.1f dB deep", got)
	}
}

func TestThe6581sCutoffHasAFloorAndAKnee(t *testing.T) {
	const freq = 15400
	var db []float64
	for _, cutoff := range []uint8{0, 0x08, 0x40} {
		db = append(db, response(MOS6581, freq, cutoff, 0, lowPass))
	}
	if db[0] < -27 || db[1]-db[0] > 2 || db[2] < -5 {
		t.Errorf("905 Hz passes at %.1f dB", db)
	}
}

func TestVoice3OffMutesOnlyTheDirectPath(t *testing.T) {
	for route, audible := range map[uint8]bool{0: false, 4: true} {
		c := newChip(MOS8580)
		c.Write(regModeVol, voice3Off|highPass|15)
		c.Write(regResFilt, route)
		c.Write(voice3+regSustainRelease, 0xf0)
		c.start(voice3, 0x2000, sawtooth|gate)
		if got := record(c, 48000).amplitude(hertz(0x2000)); got > 1000 != audible {
			t.Errorf("routing %d: amplitude %.0f", route, got)
		}
	}
}

func TestVolumeSamplesAreLoudOnlyOnThe6581(t *testing.T) {
	var swing [2]int16
	for _, m := range bothModels {
		c, out := newChip(m), NewRecorder(palClock, 48000)
		for i := range 200 {
			c.Write(regModeVol, uint8(i&1*15))
			c.run(501, out)
		}
		samples := out.Take().Samples[4000:]
		swing[m] = slices.Max(samples) - slices.Min(samples)
	}
	if swing[MOS6581] < 8000 || swing[MOS8580] == 0 || swing[MOS8580] > swing[MOS6581]/5 {
		t.Errorf("the 6581 and the 8580 swing by %d", swing)
	}
}

func TestJoiningASilentChipMakesNoThump(t *testing.T) {
	c, out := newChip(MOS6581), NewRecorder(palClock, 44100)
	c.Write(regModeVol, 15)
	c.run(12345, nil)
	c.run(frameCycles, out)
	if samples := out.Take().Samples; slices.Min(samples) != 0 || slices.Max(samples) != 0 {
		t.Errorf("samples from %d to %d", slices.Min(samples), slices.Max(samples))
	}
}
