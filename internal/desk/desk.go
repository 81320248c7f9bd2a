// Package desk is what a window sees of machines, and what it can do to them. The window
// sends a [Request] and gets a [View], over and over, whether the machines are its own or
// a server's. So it holds no emulation, and all here is plain data that gob can carry.
package desk

import (
	"context"
	"image"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A Link answers a window. An error means that it will answer no more.
type Link interface {
	// Exchange does the commands and then looks. It waits for a new picture, but no longer
	// than a frame or two.
	Exchange(ctx context.Context, r Request) (View, error)
}

// A Request is what a window asks.
type Request struct {
	// Machine is the ID of the one that is meant. Empty follows the one that was last used.
	Machine  string
	Commands []Command
	// Sound asks for the samples made since the last view.
	Sound bool
	// Wish is nil in most requests, as panels need fewer looks than the picture.
	Wish *Wish
}

// A Command is something that a person does to a machine. Each is registered with gob.
type Command interface {
	do(ctx context.Context, s *seat) error
}

// A Wish names the panels to fill in.
type Wish struct {
	Registers, Stack, Breakpoints, Chips, Scopes, Events bool

	Code     *CodeWish
	Memory   *MemoryWish
	Graphics *GraphicsWish
	Copper   *CopperWish
}

// A View is the answer to a request.
type View struct {
	// Machines lists them all, and Status is of the one that was meant. Its ID is empty if
	// there is none.
	Machines []Tab
	Status   Status
	// Picture is nil if it is as in the last view.
	Picture *Picture
	// Sound is in stereo at [SoundRate].
	Sound []int16
	// Notices are new since the last view, and Calls are an agent's latest, oldest first.
	Notices []Notice
	Calls   []Call
	// Panels is nil without a wish, and while an agent's call has the machine.
	Panels *Panels
}

// SoundRate is samples a second.
const SoundRate = 48000

// A Tab names a machine.
type Tab struct{ ID, Model string }

// Status is what a machine is doing.
type Status struct {
	Tab
	Info machines.Info
	// Program is the name of the last file that the window opened.
	Program string
	// Keys and Buttons name those of its keyboard and its first pad.
	Keys, Buttons []string

	// Reason is [machines.Running], or why it is not. Why has more, in words.
	Reason machines.Reason
	Why    string
	Warp   bool
	// Speed is emulated seconds to a real one, as measured.
	Speed float64
	// Oldest is how far back history goes from Latest. Now is earlier than Latest only while
	// the time line is being dragged.
	Oldest, Now, Latest machines.Time
	Beam                *machines.Beam
	// Printed is the end of what the program has printed, if its picture cannot show that.
	Printed string
	// HasSheets and HasCopper say that it is a [machines.Illustrator] and a [machines.CopperHost].
	HasSheets, HasCopper bool

	// Shared says that the machine is a server's, and Taken that the person has its controls.
	// A machine that is not shared is always taken. Busy says that an agent's call has it now.
	Shared, Taken, Busy bool
}

// A Picture is a frame, in one of two forms.
type Picture struct {
	Size image.Point
	// Pix has an index into Palette for each pixel or, with no palette, its RGBA.
	Pix     []byte
	Palette [][4]byte
	// Aspect is a pixel's width over its height.
	Aspect float64
}

// A Notice is something to tell the person.
type Notice struct {
	Text   string
	Failed bool
}

// A Call is an agent's use of a tool.
type Call struct {
	Began         time.Time
	Tool, Machine string
	// Arguments and Result are the starts of their JSON. Took is zero until it has ended.
	Arguments, Result string
	Took              time.Duration
	Failed            bool
}

// Panels has what was wished for. What a machine cannot show is left empty.
type Panels struct {
	// Seen is the machine's time at the look, which a later status may have left behind.
	Seen machines.Time

	Registers   machines.Registers
	Stack       []session.StackFrame
	Breakpoints []session.Breakpoint
	Chips       []machines.Chip
	Scopes      []Scope
	Events      *Events

	Code     *Code
	Memory   *Memory
	Graphics *Graphics
	Copper   *Copper
}
