// Package panels draws all of the window but the machine's picture, from a [desk.View].
package panels

import (
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
)

// A panel shows one thing about a machine. It keeps only how it is being looked at, and
// there is a new one for each machine.
type panel interface {
	title() string
	// fits reports whether the machine has anything for it.
	fits(desk.Status) bool
	// draw shows the scene, which may not yet have what the panel last wished for, and adds
	// its wish for the next.
	draw(a ui.Area, s *scene)
}

// A scene is the latest view, and what the panels ask for in return.
type scene struct {
	desk.Status
	desk.Panels
	calls []desk.Call

	wish     desk.Wish
	commands []desk.Command
	// showCode and showMemory are addresses that one panel asks another to go to. That one
	// is brought to the front, and clears the field.
	showCode, showMemory *uint32
}

func (s *scene) send(c desk.Command) { s.commands = append(s.commands, c) }
