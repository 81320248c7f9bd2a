package machines

import "github.com/vblank-emu/vblank/audio"

// A SoundWrite is a value that a program gave to the sound chip.
type SoundWrite struct {
	Cycle int64
	// Register is the chip's own number for where it went.
	Register int
	Value    uint16
	// Meaning is for reading, not for parsing: "tone1 period 284 (440.1 Hz, A4)".
	Meaning string
}

// A SoundLog is a machine that can list the writes to its sound chip. The log is no
// part of its state.
type SoundLog interface {
	// LogSound begins a log, in place of any that is under way, or ends it.
	LogSound(on bool)
	// SoundWrites returns up to so many of the newest writes, oldest first, and how
	// many there have been. A log holds the last ten thousand or more.
	SoundWrites(newest int) (writes []SoundWrite, total int64)
}

// A Waveform is a voice as it is now, and its latest output.
type Waveform struct {
	audio.Voice
	// Clip is mono, from before the voices are mixed or filtered. It keeps any steady offset.
	Clip audio.Clip
}

// Voices is a machine that can show each voice of its sound chip by itself.
type Voices interface {
	// Waveforms returns the last 40 ms of each, whether or not sound is being recorded. A
	// machine with less of a past, as after a restore, makes it up with what is coming.
	Waveforms() []Waveform
}
