package machines

// A Snapshot is all of a machine at one moment. It never changes, so any number of
// machines and goroutines may share it.
type Snapshot interface {
	Time() Time
	// Size is about how many bytes of memory it holds.
	Size() int
	// Chunks encodes it for a file.
	Chunks() []Chunk
}

// A Chunk is one named part of an encoded snapshot, such as a chip.
type Chunk struct {
	Name    string
	Version int
	Data    []byte
}

// A Snapshotter is a machine that can be put back as it was. Watches and recordings
// are not part of a snapshot.
type Snapshotter interface {
	// Snapshot captures the machine. Leaving out the picture saves memory; then for
	// two frames after a restore, Frame shows what is coming rather than what was.
	Snapshot(picture bool) Snapshot
	// Restore takes a snapshot of any machine that is fitted alike, and refuses
	// others. The cycle and frame counts go back too.
	Restore(s Snapshot) error
	// Decode reads the chunks of a snapshot, from this release or an earlier one. It
	// does not change the machine.
	Decode(chunks []Chunk) (Snapshot, error)
	// Fork returns a second machine that is in the same state and shares nothing
	// that changes.
	Fork() Machine
}
