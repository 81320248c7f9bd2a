package sid

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/vblank-emu/vblank/internal/state/statetest"
	"github.com/vblank-emu/vblank/testroms"
)

// The first registers of the voices.
const voice1, voice2, voice3 = 0, voiceRegs, 2 * voiceRegs

// start starts a voice's oscillator from phase zero.
func (c *Chip) start(voice uint8, freq uint16, ctl control) {
	c.Write(voice+regFreqLo, uint8(freq))
	c.Write(voice+regFreqHi, uint8(freq>>8))
	c.Write(voice+regControl, uint8(test))
	c.Write(voice+regControl, uint8(ctl))
}

// after runs some cycles and reads a register.
func (c *Chip) after(cycles int, reg uint8) uint8 {
	c.run(cycles, nil)
	return c.Read(reg)
}

func expect(t *testing.T, what string, got, want uint8) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got $%02X, want $%02X", what, got, want)
	}
}

func TestPowerOnValues(t *testing.T) {
	for w, want := range map[control]uint8{0: 0, triangle: 0xaa, sawtooth: 0x55, pulse: 0xff, noise: 0xfe} {
		c := newChip(MOS6581)
		c.Write(voice3+regControl, uint8(w))
		expect(t, fmt.Sprintf("waveform $%02X", w), c.after(4, regOsc3), want)
	}
}

func TestThe8580ShowsItsSawtoothACycleLate(t *testing.T) {
	for m, want := range map[Model]uint8{MOS6581: 3, MOS8580: 2} {
		c := newChip(m)
		c.start(voice3, 0xffff, sawtooth)
		expect(t, m.String(), c.after(4, regOsc3), want)
	}
}

func TestPulseWidth(t *testing.T) {
	c := newChip(MOS6581)
	c.Write(voice3+regWidthHi, 0xf1) // the top four bits do not exist
	c.start(voice3, 0x1000, pulse)
	expect(t, "before the edge", c.after(256, regOsc3), 0)
	expect(t, "after the edge", c.after(1, regOsc3), 0xff)
	c.start(voice3, 0x1000, pulse|test)
	expect(t, "with the test bit", c.after(1, regOsc3), 0xff)
}

func TestHardSync(t *testing.T) {
	c := newChip(MOS6581)
	c.start(voice2, 0x8000, 0)
	c.start(voice3, 0x4000, sawtooth|hardSync)
	expect(t, "before voice 2's top bit rises", c.after(255, regOsc3), 0x3f)
	expect(t, "as it rises", c.after(1, regOsc3), 0)
	expect(t, "a period later", c.after(511, regOsc3), 0x7f)
}

func TestRingModulation(t *testing.T) {
	c := newChip(MOS6581)
	c.start(voice2, 0x8000, 0)
	c.start(voice3, 0, triangle|ringMod)
	expect(t, "voice 2's top bit clear", c.after(255, regOsc3), 0xff)
	expect(t, "voice 2's top bit set", c.after(1, regOsc3), 0)
}

func TestCombinedWaveformPullsDownThe6581sTopBit(t *testing.T) {
	for m, want := range map[Model]uint8{MOS6581: 0x10, MOS8580: 0x90} {
		c := newChip(m)
		c.start(voice3, 0x1000, sawtooth)
		c.run(0x904, nil)
		c.Write(voice3+regControl, uint8(sawtooth|triangle))
		c.run(2, nil)
		c.Write(voice3+regControl, uint8(sawtooth))
		expect(t, m.String(), c.after(2, regOsc3), want)
	}
}

func TestNoiseShiftsInBulk(t *testing.T) {
	var one, bulk shiftRegister = 1, 1
	for n := range 100 {
		for range n {
			one = (one<<1 | (one>>22^one>>17)&1) & noiseOnes
		}
		if bulk.shift(n); bulk != one {
			t.Fatalf("%d shifts: got %06x, want %06x", n, bulk, one)
		}
	}
	bulk.shift(noisePeriod - 1)
	if bulk.shift(1); bulk != one {
		t.Errorf("the sequence does not repeat after %d shifts", noisePeriod)
	}
}

func TestCombinedNoiseLocksUpUntilTheTestBitFillsIt(t *testing.T) {
	for _, m := range bothModels {
		c := newChip(m)
		c.start(voice3, 0xffff, noise|triangle)
		c.run(10_000, nil)
		c.Write(voice3+regControl, uint8(noise))
		expect(t, "locked", c.after(10_000, regOsc3), 0)
		c.Write(voice3+regControl, uint8(noise|test))
		expect(t, "held for two frames", c.after(2*frameCycles, regOsc3), 0)
		expect(t, "held for twelve seconds", c.after(12*palClock, regOsc3), 0xff)
	}
}

func TestOutputFloatsAndFades(t *testing.T) {
	for _, m := range bothModels {
		c := newChip(m)
		c.start(voice3, 0, pulse)
		c.run(4, nil)
		c.Write(voice3+regControl, 0)
		expect(t, "after a frame", c.after(frameCycles, regOsc3), 0xff)
		expect(t, "after ten seconds", c.after(10*palClock, regOsc3), 0)
	}
}

func TestBusValue(t *testing.T) {
	c := newChip(MOS6581)
	c.SetPots(0x12, 0x34)
	c.Write(0x1f, 0xa5)
	expect(t, "Peek of POTX", c.Peek(regPotX), 0x12)
	expect(t, "after a write", c.Read(0), 0xa5)
	expect(t, "POTY's mirror", c.Read(regPotY+0xe0), 0x34)
	expect(t, "after a read", c.after(0x1cff, 0x1d), 0x34)
	expect(t, "faded", c.after(1, 0), 0)
}

// until runs until ENV3 has a value, and returns how many cycles that took.
func (c *Chip) until(t *testing.T, level uint8, stride int) int {
	t.Helper()
	from := c.cycle
	for c.after(stride, regEnv3) != level {
		if c.cycle-from > 30e6 {
			t.Fatalf("ENV3 never reached $%02X", level)
		}
	}
	return int(c.cycle - from)
}

func TestEnvelopeTimesMatchTheDataSheet(t *testing.T) {
	// At 1 MHz. A release takes three times as long.
	attackMillis := []float64{2, 8, 16, 24, 38, 56, 68, 80, 100, 250, 500, 800, 1000, 3000, 5000, 8000}
	for rate, want := range attackMillis {
		c := newChip(MOS6581)
		c.Write(voice3+regAttackDecay, uint8(rate<<4))
		c.Write(voice3+regSustainRelease, uint8(0xf0|rate))
		c.Write(voice3+regControl, uint8(gate))
		attack := float64(c.until(t, 0xff, int(want))) / 1000
		c.run(2*rateStates, nil)
		c.Write(voice3+regControl, 0)
		release := float64(c.until(t, 0, int(want))) / 1000
		// The data sheet's figures are rounded to milliseconds.
		if slack := 0.4 + want/50; math.Abs(attack-want) > slack || math.Abs(release/3-want) > slack {
			t.Errorf("rate %d: attack %.1f ms and release %.1f ms, want %g and %g", rate, attack, release, want, 3*want)
		}
	}
}

func TestSustainLevels(t *testing.T) {
	c := newChip(MOS8580)
	c.Write(voice3+regControl, uint8(gate))
	for s := 15; s >= 0; s-- {
		c.Write(voice3+regSustainRelease, uint8(s<<4))
		expect(t, "sustain", c.after(frameCycles, regEnv3), uint8(s*0x11))
	}
}

func TestADSRDelayBug(t *testing.T) {
	c := newChip(MOS6581)
	c.Write(voice3+regSustainRelease, 0x0f)
	c.run(100, nil) // the rate counter passes the attack's period
	c.Write(voice3+regControl, uint8(gate))
	if got, want := c.until(t, 1, 1), rateStates-100+ratePeriods[0]+2; got != want {
		t.Errorf("the attack began after %d cycles, want %d", got, want)
	}
}

// Combined waveforms differ from chip to chip, so they need only come close.
func TestWaveformsAgainstRealChips(t *testing.T) {
	dir := testroms.Suite(t, "libsidplayfp/VICE-testprogs", "SID/resid-test")
	for _, m := range bothModels {
		for w := triangle; w < noise; w += triangle {
			file, err := os.ReadFile(filepath.Join(dir, fmt.Sprintf("oscsample0-%vwf%02x.dat", m, w)))
			if err != nil {
				t.Fatal(err)
			}
			// The file has a load address, and then OSC3 by phase from four cycles on.
			first := 4 - int(m)
			readings := file[2+first:]
			c := newChip(m)
			c.start(voice3, 0x1000, w)
			c.run(3, nil)
			same := 0
			for _, want := range readings {
				if c.after(1, regOsc3) == want {
					same++
				}
			}
			share := float64(same) / float64(len(readings))
			t.Logf("%v waveform $%02X: %.1f%%", m, w, 100*share)
			if share < 0.85 || share < 1 && !w.combined() {
				t.Errorf("%v waveform $%02X: only %d of %d readings match", m, w, same, len(readings))
			}
		}
	}
}

func TestStateCoversEveryField(t *testing.T) {
	c := newChip(MOS6581)
	statetest.Covers(t, c, func() []byte {
		b, _ := c.AppendBinary(nil)
		return b
	})
}

func TestStateRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	c := newChip(MOS8580)
	for range 2000 {
		c.Write(randomWrite(r))
		c.run(r.IntN(300), nil)
		b, _ := c.AppendBinary(nil)
		var loaded Chip
		if err := loaded.UnmarshalBinary(b); err != nil || loaded != *c {
			t.Fatalf("error %v:\nloaded %+v\nsaved  %+v", err, loaded, *c)
		}
	}
}

func TestDamagedStateIsRefusedOrHarmless(t *testing.T) {
	tune, out := newTune(MOS6581, [3]control{sawtooth, pulse | triangle, noise}), NewRecorder(palClock, 8000)
	tune.playFrame(nil)
	good, _ := tune.chip.AppendBinary(nil)
	for i := range good {
		c := *tune.chip
		if c.UnmarshalBinary(good[:i]) == nil || c != *tune.chip {
			t.Errorf("a state cut to %d bytes was taken up", i)
		}
		for bit := range 8 {
			good[i] ^= 1 << bit
			if c.UnmarshalBinary(good) == nil {
				c.run(1000, out)
				c.run(1000, nil)
			}
			good[i] ^= 1 << bit
		}
	}
}
