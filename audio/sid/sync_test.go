package sid

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const (
	palClock    = 985248
	frameCycles = 19656
)

var bothModels = []Model{MOS6581, MOS8580}

func newChip(m Model) *Chip {
	c := new(Chip)
	c.Reset(m, 0)
	return c
}

func (c *Chip) run(cycles int, out *Recorder) { c.Sync(c.cycle+int64(cycles), out) }

// randomWrite favours the values at which something happens: fast envelopes,
// single waveforms, and the ends of each range.
func randomWrite(r *rand.Rand) (reg, v uint8) {
	reg, v = uint8(r.IntN(regPotX)), uint8(r.Uint32())
	if r.IntN(4) == 0 {
		reg = uint8(r.IntN(3)*voiceRegs + regControl)
	}
	switch kind := reg % voiceRegs; {
	case reg >= regCutoffLo || r.IntN(4) == 0:
	case kind == regControl:
		v &= uint8(gate | hardSync | ringMod)
		v |= []uint8{0, 0x10, 0x10, 0x20, 0x40, 0x80, 0x80, 0x30, 0x50, 0x60, 0x88}[r.IntN(11)]
	case kind == regAttackDecay:
		v &= 0x13
	case kind == regSustainRelease:
		v &= 0xf3
	case r.IntN(3) == 0:
		v = []uint8{0, 1, 0x80, 0xff}[r.IntN(4)]
	}
	return reg, v
}

func TestSyncEqualsStep(t *testing.T) {
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 1))
		m, rate := bothModels[seed%2], []int{44100, 48000, 8000}[seed%3]
		stepped, heard, unheard := newChip(m), newChip(m), newChip(m)
		want, got := NewRecorder(palClock, rate), NewRecorder(palClock, rate)
		var samples []int16
		for range 500 {
			for range r.IntN(4) {
				reg, v := randomWrite(r)
				stepped.Write(reg, v)
				heard.Write(reg, v)
				unheard.Write(reg, v)
			}
			n := r.IntN(2 << r.IntN(14))
			for range n {
				stepped.Step(want)
			}
			for c, out := range map[*Chip]*Recorder{heard: got, unheard: nil} {
				c.run(n*int(seed%4)/4, out)
				c.Sync(stepped.Cycle(), out)
				if *c != *stepped {
					t.Fatalf("seed %d, recording %t:\nSync %+v\nStep %+v", seed, out != nil, *c, *stepped)
				}
			}
			samples = append(samples, got.Take().Samples...)
		}
		if !slices.Equal(samples, want.Take().Samples) {
			t.Errorf("seed %d: Sync and Step made different samples", seed)
		}
		if slices.Max(samples) < 1000 {
			t.Errorf("seed %d made no sound to compare", seed)
		}
	}
}

// The spans here are long enough for charges to leak and slow envelopes to move.
func TestSyncEqualsStepOverLongSpans(t *testing.T) {
	for seed := range uint64(2) {
		r := rand.New(rand.NewPCG(seed, 2))
		stepped, synced := newChip(bothModels[seed%2]), newChip(bothModels[seed%2])
		for range 12 {
			for range 30 {
				reg, v := randomWrite(r)
				if r.IntN(2) == 0 {
					v = uint8(r.Uint32())
				}
				stepped.Write(reg, v)
				synced.Write(reg, v)
				stepped.Step(nil)
				synced.run(1, nil)
			}
			for range r.IntN(700_000) {
				stepped.Step(nil)
			}
			if synced.Sync(stepped.Cycle(), nil); *synced != *stepped {
				t.Fatalf("seed %d:\nSync %+v\nStep %+v", seed, *synced, *stepped)
			}
		}
	}
}

// A tune is three voices with a swept filter, changed once a frame.
type tune struct {
	chip  *Chip
	waves [3]control
	frame uint8
}

func newTune(m Model, waves [3]control) *tune {
	c := newChip(m)
	for reg, v := range []uint8{
		0, 0x10, 0, 8, 0, 0x09, 0xa9, 0, 0x18, 0, 8, 0, 0x09, 0xa9, 0, 0x20, 0, 8, 0, 0x09, 0xa9,
		0, 0x40, 0xf3, 0x1f,
	} {
		c.Write(uint8(reg), v)
	}
	return &tune{chip: c, waves: waves}
}

func (t *tune) playFrame(out *Recorder) {
	t.frame++
	note, on := t.frame&0x1f|0x10, ^t.frame>>3&1
	writes := [...][2]uint8{
		{0x16, t.frame}, {0x09, t.frame}, {0x01, note}, {0x08, note / 2}, {0x0f, note * 2},
		{0x04, uint8(t.waves[0]) | on}, {0x0b, uint8(t.waves[1]) | on}, {0x12, uint8(t.waves[2]) | on},
	}
	for _, w := range writes {
		t.chip.run(8, out)
		t.chip.Write(w[0], w[1])
	}
	t.chip.run(frameCycles-8*len(writes), out)
}

func TestRunningDoesNotAllocate(t *testing.T) {
	tune, out := newTune(MOS6581, [3]control{sawtooth, pulse | triangle, noise}), NewRecorder(palClock, 48000)
	allocs := testing.AllocsPerRun(20, func() {
		tune.playFrame(nil)
		tune.playFrame(out)
		out.samples = out.samples[:0]
	})
	if allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, bench := range []struct {
		name  string
		waves [3]control
	}{
		{"plain", [3]control{sawtooth, pulse, noise}},
		{"combined", [3]control{sawtooth | triangle, pulse | triangle, pulse | sawtooth}},
		{"modulated", [3]control{sawtooth | hardSync, triangle | ringMod, pulse | hardSync}},
	} {
		b.Run(bench.name+"/unheard", func(b *testing.B) {
			tune := newTune(MOS6581, bench.waves)
			for b.Loop() {
				tune.playFrame(nil)
			}
		})
		b.Run(bench.name+"/48kHz", func(b *testing.B) {
			tune, out := newTune(MOS6581, bench.waves), NewRecorder(palClock, 48000)
			for b.Loop() {
				tune.playFrame(out)
				out.samples = out.samples[:0]
			}
		})
	}
	b.Run("silent/unheard", func(b *testing.B) {
		c := newChip(MOS6581)
		for b.Loop() {
			c.run(frameCycles, nil)
		}
	})
}

func BenchmarkNewRecorder(b *testing.B) {
	for b.Loop() {
		NewRecorder(palClock, 48000)
	}
}
