package desk

import (
	"encoding/gob"

	"github.com/vblank-emu/vblank/machines"
)

// The commands that run a machine.
type (
	// Run starts or pauses it.
	Run struct{ On bool }
	// Warp runs it as fast as it goes, without sound.
	Warp struct{ On bool }
	// Reset switches it off and on.
	Reset struct{}
	// Rewind makes it run backwards while it is on.
	Rewind struct{ On bool }
	// Seek shows a frame of history. Only with Done does the machine go there, and forget
	// what came later.
	Seek struct {
		Frame int64
		Done  bool
	}
	// Step pauses it and steps: "into", "over", "out", "back" or "frame".
	Step struct{ Mode string }
	// Save and Load use a state file in VBLANK_HOME, one for each program and slot.
	Save struct{ Slot int }
	Load struct{ Slot int }
	// Open starts a file, on another model if it needs one. Data is for a file with no path.
	// With Insert, a disk or tape only goes into its drive.
	Open struct {
		Path   string
		Data   []byte
		Insert bool
	}
	// Take takes the controls from the agent, or hands them back.
	Take struct{ On bool }
)

// The commands that work its controls.
type (
	// Key presses or releases one. A press lasts long enough for the guest to see it.
	Key struct {
		Name string
		Down bool
	}
	// Type queues text. What the keyboard lacks is left out, with a notice.
	Type struct{ Text string }
	// Stick holds a joystick, and Pad a console's pad.
	Stick struct {
		Port int
		Held machines.Stick
	}
	Pad struct {
		Number int
		Held   []string
	}
	// Mouse moves the mouse.
	Mouse struct{ machines.Mouse }
	// ReleaseAll lets go of everything.
	ReleaseAll struct{}
)

func init() {
	for _, c := range []Command{
		Run{}, Warp{}, Reset{}, Rewind{}, Seek{}, Step{}, Save{}, Load{}, Open{}, Take{},
		Key{}, Type{}, Stick{}, Pad{}, Mouse{}, ReleaseAll{},
	} {
		gob.Register(c)
	}
}
