package machines

import (
	"context"
	"encoding/json"
	"io"

	"github.com/vblank-emu/vblank/video"
)

// An Adapter is a machine that is another program, or a device. Making one touches
// nothing outside. It connects when a method first needs to, and again after a fault; a
// request that failed is never sent a second time. Its [Info] may change when it connects,
// loads a program or operates.
//
// Close ends whatever it launched, and leaves running whatever it found.
type Adapter interface {
	// Connect reaches the machine now, launching it if need be.
	Connect(ctx context.Context) error
}

// Live is a machine that can run by itself, in real time. While it does, every method
// leaves it running, and Run only watches it until a limit, a breakpoint or a halt. The
// last two, and an address, stop it.
type Live interface {
	SetRunning(ctx context.Context, on bool) error
	Running() bool
}

// Pads is a machine with game pads, numbered from 1, whose buttons have names.
type Pads interface {
	// Buttons lists a pad's buttons, in lower case. It is empty if there is no such pad.
	Buttons(pad int) []string
	// SetPad holds these buttons, named in either case, and lets go of the others.
	SetPad(ctx context.Context, pad int, held []string) error
}

// A Saver is a machine whose states are in another program's format. Unlike a
// [Snapshotter] it cannot be forked, and keeps no history.
type Saver interface {
	SaveState(ctx context.Context) ([]byte, error)
	// LoadState is in force when it returns.
	LoadState(ctx context.Context, state []byte) error
}

// An Operator is a machine with operations that no other has, such as those on its
// settings, window, logs and folders.
type Operator interface {
	Operations() []Operation
	// Operate takes a JSON object of arguments, which may be empty. Nil files allows any path.
	Operate(ctx context.Context, name string, arguments json.RawMessage, files Files) (Outcome, error)
}

// An Operation describes one thing that an [Operator] can do.
type Operation struct {
	Name        string     `json:"op"`
	Description string     `json:"description"`
	Arguments   []Argument `json:"arguments,omitempty"`
	// Looks says that it changes nothing.
	Looks bool `json:"looks,omitempty"`
}

// An Argument describes one of an [Operation]'s.
type Argument struct {
	Name string `json:"name"`
	// Type is "string", "number", "boolean", "list" or "object".
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required,omitempty"`
}

// An Outcome is the answer to an [Operation].
type Outcome struct {
	JSON     json.RawMessage // an object
	Pictures []*video.Frame
}

// Files are the files that an [Operation]'s arguments may name.
type Files interface {
	// Find returns the absolute path of a file or folder that may be read.
	Find(name string) (path string, err error)
	Open(name string) (io.ReadCloser, error)
	// Write makes a file, whole or not at all, and returns its absolute path.
	Write(name string, overwrite bool, data []byte) (path string, err error)
}
