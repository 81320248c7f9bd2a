package sid

import (
	"fmt"
	"math"
	"strings"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/bitnames"
)

// Outputs returns each voice's waveform times its envelope, about its middle and before the
// filter. The fourth is the master volume, through which programs play samples.
func (c *Chip) Outputs() (levels [4]int16) {
	for i := range c.voices {
		v := &c.voices[i]
		levels[i] = int16((int32(v.osc.out) - outTop) * int32(v.env.level) >> 4)
	}
	levels[3] = int16(int32(c.mixer.modeVol&volumeMask)*(math.MaxUint16/volumeMask) + math.MinInt16)
	return levels
}

// Voices describes the [Chip.Outputs]. Pitches are for the given cycles a second.
func (c *Chip) Voices(clockRate int) []audio.Voice {
	var list []audio.Voice
	for i := range c.voices {
		o := &c.voices[i].osc
		v := audio.Voice{Name: fmt.Sprint("Voice ", i+1), Level: float64(c.voices[i].env.level) / math.MaxUint8}
		if o.control&waveforms != 0 {
			v.Wave = c.describeWave(i)
			if o.control&(noise|test) == 0 {
				v.Pitch = float64(o.freq) * float64(clockRate) / (phaseMask + 1)
			}
		}
		list = append(list, v)
	}
	return append(list, audio.Voice{Name: "Volume", Level: float64(c.mixer.modeVol&volumeMask) / volumeMask})
}

func (c *Chip) describeWave(voice int) string {
	o := &c.voices[voice].osc
	duty := fmt.Sprintf("pulse %.0f%%", 100*float64(o.width)/(outMask+1))
	parts := []string{bitnames.List(byte(o.control>>4), "triangle", "sawtooth", duty, "noise")}
	if o.control&(hardSync|ringMod|test) != 0 {
		parts = append(parts, bitnames.List(byte(o.control>>1&7), "sync", "ring", "test"))
	}
	if c.mixer.resFilt>>voice&1 != 0 {
		parts = append(parts, "filtered")
	} else if voice == 2 && c.mixer.modeVol&voice3Off != 0 {
		parts = append(parts, "not heard")
	}
	return strings.Join(parts, ", ")
}
