// Package audio holds the sound that machines make. The sound chips are in the
// packages below it.
package audio

// A Clip is a stretch of 16-bit sound.
type Clip struct {
	Rate     int // samples a second, for each channel
	Channels int
	Samples  []int16 // channels interleaved
}
