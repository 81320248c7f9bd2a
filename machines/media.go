package machines

import "context"

// A Medium is the image of a disk or a tape.
type Medium struct {
	// Name is used in errors, and its extension where the content is ambiguous.
	Name string
	// File is never changed: what the guest writes is kept apart. If it is empty, the
	// medium is a blank one of the kind that Name's extension stands for.
	File []byte
	// Path is as in [Program].
	Path     string
	ReadOnly bool
}

// A Drive is a place for a medium, and what is in it.
type Drive struct {
	Name string `json:"drive"` // as the machine's users call it: "0", "1", "tape"
	// Medium is the name of what it holds, and empty if that is nothing.
	Medium   string `json:"medium,omitempty"`
	Format   string `json:"format,omitempty"` // "ssd", "uef"
	ReadOnly bool   `json:"read_only,omitempty"`
	// Changed says that the guest has written to the medium.
	Changed bool `json:"changed,omitempty"`
	// Waiting says that it is empty, and that the guest is trying to use it.
	Waiting bool `json:"waiting,omitempty"`
	// Blank is a format in which it takes a new medium. A drive that can be Waiting has one.
	Blank string `json:"-"`
	// Status is for reading, not for parsing: "motor on, track 12".
	Status string `json:"status,omitempty"`
}

// Drives is a machine that takes disks or tapes. They are part of its snapshots, and
// stay in through a reset.
type Drives interface {
	Drives() []Drive
	// Insert puts a medium in a drive, in place of what was there, with a tape at its
	// start. An empty drive name means the first that takes this kind of medium. The
	// warnings tell of damage that did not stop it.
	Insert(ctx context.Context, drive string, m Medium) (in Drive, warnings []string, err error)
	Eject(ctx context.Context, drive string) error
	// Export returns an image of the medium as it is now. An empty format means the one
	// that it came in. A format that would lose something is refused.
	Export(ctx context.Context, drive, format string) ([]byte, error)
}

// A Booter is a machine that can start from a disk.
type Booter interface {
	// Boot resets the machine so that the next Run starts the disk in its first drive.
	Boot(ctx context.Context) (Loaded, error)
}

// DriveController is a machine whose drives are devices with a switch of their own.
type DriveController interface {
	ControlDrive(ctx context.Context, drive string, c DriveChange) error
}

// DriveChange are done in this order. Those that are zero change nothing.
type DriveChange struct {
	// Type swaps the drive for one of another kind, which gets its disk.
	Type  string
	Power *bool
	Reset bool
}
