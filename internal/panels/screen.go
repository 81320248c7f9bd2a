package panels

import (
	"image"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

// A Screen is the inside of the window. Its zero value shows only the picture and its bars.
type Screen struct {
	// Canvas is drawn over the picture.
	ui.Canvas
	Settings
}

// Settings are how the person wants the window. Keys and buttons both change them.
type Settings struct {
	Panels, FullScreen, Help, Muted bool
	// Smooth fills the room, where otherwise each line of the picture has the same height.
	Smooth bool
	// Keyboard is "symbol", "position" or "joystick", and Port is the first joystick's.
	Keyboard string
	Port     int
	// Grabbed says that the mouse is the machine's.
	Grabbed bool
	// Machine is as in [desk.Request].
	Machine string
}

// Show takes in a view. Every one must be shown, as each has only what is new.
func (s *Screen) Show(v desk.View) {}

// Notify tells the person something for a few seconds.
func (s *Screen) Notify(n desk.Notice) {}

// Drawn is the outcome of a drawing.
type Drawn struct {
	// Picture is where the machine's picture goes.
	Picture  image.Rectangle
	Wish     *desk.Wish // nil with no panels
	Commands []desk.Command
}

// Draw draws the canvas anew. That is needed on input, and otherwise a dozen times a second.
func (s *Screen) Draw(size image.Point, scale float64, in ui.Input) Drawn { return Drawn{} }
