package sn76489

import (
	"fmt"
	"math"

	"github.com/vblank-emu/vblank/audio"
)

// Outputs returns the level of each channel, from the least int16 when it is low or off.
func (c *Chip) Outputs() (out [4]int16) {
	for i, d := range c.dividers {
		if i == noise {
			d.high = c.shift&1 != 0
		}
		if out[i] = math.MinInt16; d.high {
			out[i] = int16(levels[c.attenuation[i]]*math.MaxUint16/levels[0] + math.MinInt16)
		}
	}
	return out
}

// Voices describes the [Chip.Outputs]. Pitches are for a 4 MHz clock.
func (c *Chip) Voices() []audio.Voice {
	list := make([]audio.Voice, len(c.dividers))
	for i := range list {
		list[i] = audio.Voice{Name: fmt.Sprint("Tone ", i+1), Wave: "square", Pitch: c.dividers[i].hz(), Level: float64(off-c.attenuation[i]) / off}
	}
	v := &list[noise]
	if v.Name, v.Wave, v.Pitch = "Noise", "white", 0; c.control&noiseWhite == 0 {
		v.Wave, v.Pitch = "periodic", c.dividers[c.noiseClock()].hz()/shiftBits
	}
	return list
}
