package machines

import (
	"context"

	"github.com/vblank-emu/vblank/audio"
)

// A Keyboard is a machine with keys. They act on the hardware, so programs that
// scan it themselves see them too.
type Keyboard interface {
	// Keys lists the key names.
	Keys() []string
	// SetKey presses or releases a key, named in either case. A machine may also take
	// the names of a PC's keys, and places in its matrix.
	SetKey(ctx context.Context, key string, down bool) error
	// Type queues text, to be typed key by key as the machine runs. "\n" is
	// RETURN, and a machine may take names in braces for its other keys. A character
	// that cannot be typed refuses the whole text.
	Type(ctx context.Context, text string) error
	// Untyped returns the queued text whose keys have not yet gone down.
	Untyped() string
	// CancelTyping drops the queued text and lets go of its keys.
	CancelTyping()
}

// Stick is the set of joystick switches that are closed.
type Stick uint8

// The switches of a joystick.
const (
	Up Stick = 1 << iota
	Down
	Left
	Right
	Fire
)

// Joysticks is a machine with joystick ports, numbered from 1.
type Joysticks interface {
	SetJoystick(ctx context.Context, port int, held Stick) error
}

// A TextScreen is a machine whose display can be read as text.
type TextScreen interface {
	// ScreenText returns what is displayed now, a row to a line, without trailing
	// spaces or trailing empty rows.
	ScreenText(ctx context.Context) (string, error)
}

// A Speaker is a machine that makes sound. Samples are made only while recording.
type Speaker interface {
	// StartRecording begins a recording at the given samples a second, in place
	// of any that is under way.
	StartRecording(ctx context.Context, rate int) error
	// Recorded hands over the sound made since the last call, or the start.
	Recorded(ctx context.Context) (audio.Clip, error)
	StopRecording(ctx context.Context) error
}
