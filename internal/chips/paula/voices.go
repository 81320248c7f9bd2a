package paula

import (
	"fmt"

	"github.com/vblank-emu/vblank/audio"
)

// Outputs returns each channel's sample times its volume.
func (c *Chip) Outputs() (levels [4]int16) {
	for n := range c.channels {
		levels[n] = int16(4 * c.channels[n].level())
	}
	return levels
}

// Voices describes the [Chip.Outputs]. A pitch is that at which a short sample loops.
func (c *Chip) Voices(clockRate int) []audio.Voice {
	list := make([]audio.Voice, len(c.channels))
	for n := range list {
		ch, v := &c.channels[n], &list[n]
		v.Name, v.Wave = fmt.Sprint("Channel ", n), sides[n]
		if ch.phase < highByte {
			continue
		}
		v.Level, v.Pitch = float64(ch.volume)/64, c.loopPitch(n, clockRate)
		v.Wave += fmt.Sprintf(", period %d", ch.clocks())
	}
	return list
}

var sides = [4]string{"left", "right", "right", "left"}

// loopPitch is zero unless a channel's sample is short enough to be one cycle of a tone.
func (c *Chip) loopPitch(n, clockRate int) float64 {
	ch := &c.channels[n]
	if cycle := 2 * count(ch.length); cycle <= 256 && cycle > 2 && c.dma>>n&1 != 0 {
		return float64(clockRate) / float64(ch.clocks()*cycle)
	}
	return 0
}
