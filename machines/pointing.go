package machines

import (
	"context"
	"image"
)

// Pointing is a machine that can tell where the pointer of its usual mouse is. It is also
// [Mice] and [Controls].
type Pointing interface {
	Pointer(ctx context.Context) (Pointer, error)
}

// A Pointer is a mouse pointer, in the pixels of [Machine.Frame].
type Pointer struct {
	// At is the one pixel of the guest's that it points at. It is empty if there is no pointer.
	At image.Rectangle
	// Scene changes when the guest's screens or windows come, go, move or change in size.
	Scene uint64
	// Busy says that the guest is still dealing with what the mouse has done.
	Busy bool
}

// A SerialLog is a machine that remembers what went out of its serial port.
type SerialLog interface {
	// Serial returns the end of that as text, and how many bytes of text there have been
	// in all since power-on.
	Serial() (text string, total int64)
}
