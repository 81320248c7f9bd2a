package machines

import "context"

// A System is a machine whose operating system keeps lists that can be read from its
// memory. Damaged lists come back cut short, and with no system in memory it is an error.
type System interface {
	Tasks(ctx context.Context) ([]Task, error)
	// Libraries lists the libraries, devices and resources.
	Libraries(ctx context.Context) ([]Library, error)
	MemoryPools(ctx context.Context) ([]MemoryPool, error)
}

// A Task is one of a [System]'s threads.
type Task struct {
	Name     string `json:"name"`
	Address  uint32 `json:"address"`
	Kind     string `json:"kind"`  // "task", "process"
	State    string `json:"state"` // "running", "ready", "waiting"
	Priority int    `json:"priority"`
	// Signals is what a waiting task waits for.
	Signals uint32 `json:"signals,omitempty"`
	// Command is the program that a shell is running.
	Command string `json:"command,omitempty"`
	// Segments is where a process's program was loaded.
	Segments []Extent `json:"segments,omitempty"`
}

// A Library is a set of functions that a [System]'s programs share.
type Library struct {
	Name    string `json:"name"`
	Kind    string `json:"-"` // "library", "device", "resource"
	Address uint32 `json:"address"`
	// Version and Opened, its count of users, are left empty for a resource.
	Version string `json:"version,omitempty"`
	Opened  int    `json:"opened,omitempty"`
}

// A MemoryPool is memory that a [System] hands out.
type MemoryPool struct {
	Name string `json:"name"`
	Kind string `json:"kind"` // "chip", "fast", "other"
	Extent
	Free uint32 `json:"free"`
	// Largest is the longest free stretch.
	Largest uint32 `json:"largest"`
}

// A Shell is a machine whose system may take far longer to reach its prompt than a
// caller would wait, or need a disk to get there.
type Shell interface {
	// BootShell takes a machine that has just been switched on to its prompt, if it
	// knows a way, which may be to restore the state that an earlier boot reached.
	BootShell(ctx context.Context) error
}
