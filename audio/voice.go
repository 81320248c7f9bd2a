package audio

// A Voice is what one channel of a sound chip is playing.
type Voice struct {
	// Name and Wave are for reading, not for parsing: "Voice 1" and "pulse 50%, filtered".
	Name, Wave string
	// Pitch is in Hz, or zero if the chip does not know of one.
	Pitch float64
	// Level is its volume or envelope, from 0 to 1, or negative if it has none.
	Level float64
}
