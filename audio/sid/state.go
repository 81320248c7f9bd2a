package sid

import (
	"fmt"

	"github.com/vblank-emu/vblank/internal/state"
)

// AppendBinary appends the chip's state to b. It never fails.
func (c *Chip) AppendBinary(b []byte) ([]byte, error) {
	return state.Append(b, c.fields), nil
}

// UnmarshalBinary restores a state from AppendBinary. After an error the chip
// is as it was.
func (c *Chip) UnmarshalBinary(b []byte) error {
	var loaded Chip
	if err := state.Load(b, loaded.fields); err != nil {
		return fmt.Errorf("SID: %w", err)
	}
	*c = loaded
	return nil
}

func (c *Chip) fields(s *state.Codec) {
	state.Int(s, &c.model)
	state.Int(s, &c.cycle, &c.busUntil)
	state.Int(s, &c.bus, &c.potX, &c.potY, &c.mixer.resFilt, &c.mixer.modeVol)
	state.Int(s, &c.mixer.cutoff)
	s.Check(c.model <= MOS8580, "the model")
	s.Check(c.mixer.cutoff <= maxCutoff, "the cutoff")
	for i := range c.voices {
		c.voices[i].osc.fields(s)
		c.voices[i].env.fields(s)
	}
}

func (o *oscillator) fields(s *state.Codec) {
	state.Int(s, &o.freq, &o.width, &o.out)
	state.Int(s, &o.control)
	state.Int(s, &o.phase)
	state.Int(s, &o.noise)
	state.Int(s, &o.shiftIn)
	state.Int(s, &o.fillIn, &o.fadeIn)
	s.Check(o.width <= outMask && o.out <= outMask && o.phase <= phaseMask, "an oscillator")
	s.Check(o.noise <= noiseOnes && o.shiftIn <= shiftDelay, "a noise register")
	s.Check(o.fillIn >= 0 && o.fadeIn >= 0 && (o.fadeIn == 0 || o.control&waveforms == 0), "a leakage timer")
}

func (e *envelope) fields(s *state.Codec) {
	state.Int(s, &e.attackDecay, &e.sustainRelease, &e.gates, &e.pipeline, &e.divider, &e.divisor, &e.level)
	state.Int(s, &e.rate)
	s.Bool(&e.attacking, &e.frozen)
	s.Check(e.rate < rateStates && e.divisor > 0 && e.gates <= gateStages, "an envelope")
}
