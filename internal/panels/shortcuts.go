package panels

import "runtime"

// An Action is something that the window does for a key.
type Action int

// The actions, in the order of [Shortcuts].
const (
	ActPause Action = iota
	ActWarp
	ActRewind
	ActReset
	ActSave
	ActLoad
	ActPaste
	ActKeyboard
	ActPort
	ActGrab
	ActTake
	ActHelp
	ActPanels
	ActFullScreen
	ActMute
	ActScreenshot
	ActStepInto
	ActStepOver
	ActStepOut
	ActStepBack
	ActStepFrame
)

// A Shortcut is a letter that is pressed with the [Chord].
type Shortcut struct {
	Letter      rune
	Group, Does string
}

// Shortcuts has one for each [Action]. They leave the guest its function keys and Escape.
// macOS keeps H, M and Q for itself, and Linux's input methods E and U.
var Shortcuts = [...]Shortcut{
	ActPause:      {'P', "Machine", "Pause or run"},
	ActWarp:       {'W', "Machine", "Warp on or off"},
	ActRewind:     {'Z', "Machine", "Rewind while held"},
	ActReset:      {'R', "Machine", "Reset"},
	ActSave:       {'S', "Machine", "Save the state"},
	ActLoad:       {'L', "Machine", "Load the state"},
	ActPaste:      {'V', "Controls", "Paste"},
	ActKeyboard:   {'J', "Controls", "Keys by symbol, by position or as a joystick"},
	ActPort:       {'X', "Controls", "Swap the joystick ports"},
	ActGrab:       {'G', "Controls", "Grab or release the mouse"},
	ActTake:       {'Y', "Controls", "Take an agent's controls, or hand them back"},
	ActHelp:       {'K', "Window", "Show these keys"},
	ActPanels:     {'D', "Window", "Show or hide the panels"},
	ActFullScreen: {'F', "Window", "Full screen"},
	ActMute:       {'A', "Window", "Sound on or off"},
	ActScreenshot: {'C', "Window", "Save a screenshot"},
	ActStepInto:   {'I', "Debugging", "Step into"},
	ActStepOver:   {'O', "Debugging", "Step over"},
	ActStepOut:    {'T', "Debugging", "Step out"},
	ActStepBack:   {'B', "Debugging", "Step back"},
	ActStepFrame:  {'N', "Debugging", "Run to the next frame"},
}

// Chord names what is held for a shortcut. Ctrl+Shift works on a Mac too.
func Chord() string {
	if runtime.GOOS == "darwin" {
		return "Cmd"
	}
	return "Ctrl+Shift"
}

// Keys is such as "Ctrl+Shift+P".
func (s Shortcut) Keys() string { return Chord() + "+" + string(s.Letter) }

// Keys names the action's shortcut.
func (a Action) Keys() string { return Shortcuts[a].Keys() }
