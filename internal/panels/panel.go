// Package panels draws all of the window but the machine's picture, from a [desk.View].
package panels

import (
	"cmp"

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
	// showCode is an address that a panel asks Code to go to. That clears the field.
	showCode *uint32
}

func (s *scene) send(c desk.Command) { s.commands = append(s.commands, c) }

// showIn sends Memory to an address. An empty space is the machine's first.
func (s *scene) showIn(space string, address uint32) {
	s.send(desk.ShowMemory{At: hexOf(address), Space: cmp.Or(space, s.firstSpace())})
}

func (s *scene) firstSpace() string {
	if s.Memory == nil {
		return ""
	}
	return s.Memory.Spaces[0]
}
