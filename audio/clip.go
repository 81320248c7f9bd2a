// Package audio holds the sound that machines make. The sound chips are in the
// packages below it.
package audio

import "time"

// A Clip is a stretch of 16-bit sound.
type Clip struct {
	Rate     int // samples a second, for each channel
	Channels int
	Samples  []int16 // channels interleaved
}

// Duration returns how long the clip plays. It is zero for a clip that has no
// rate or no channels.
func (c Clip) Duration() time.Duration {
	if c.Rate <= 0 || c.Channels <= 0 {
		return 0
	}
	return time.Duration(len(c.Samples)/c.Channels) * time.Second / time.Duration(c.Rate)
}
