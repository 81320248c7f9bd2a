package machines

import "context"

// A Debugger is a machine whose CPU can be followed, through [Limit.Observe]. Being
// followed changes nothing in it.
type Debugger interface {
	// SetWatches replaces the list of what is reported in [Step.Hits].
	SetWatches(watches []Watch) error
	// Call makes the CPU enter a subroutine, as if by an instruction that takes no
	// time. When that returns, the CPU is back where it was.
	Call(ctx context.Context, address uint32) error
}

// A Coprocessor is a machine with a [Space] whose code is not the CPU's.
type Coprocessor interface {
	// CoprocessorCode returns where such a space's program starts, and what puts the
	// first instruction of some bytes into words. For any other space that is nil.
	CoprocessorCode(space string) (start uint32, decode func(code []byte) (size int, text string))
}

// An Access is a way of using an address.
type Access string

// The accesses. Fetching an instruction is not a Read, and nor is a dummy cycle.
const (
	Execute Access = "execute"
	Read    Access = "read"
	Write   Access = "write"

	// Exception is a 68000 taking one, up to the first instruction of its handler. The
	// addresses of its watch and its hits are vector numbers. A watch with none is
	// on the faults: 2 to 7, 10 and 11.
	Exception Access = "exception"
	// Entry is a [System] entering any program. Its watch has no addresses.
	Entry Access = "entry"
)

// A Watch is a range of addresses, as the CPU names them.
type Watch struct {
	Access      Access
	First, Last uint32
	// Space, if it is not the CPU's own, leaves out accesses that reach another bank.
	Space string
}

// A Hit is an access that a watch saw.
type Hit struct {
	Watch   int // its place in the list
	Address uint32
	Bank    string
	Cycle   int64
	// Value is what was read or written, and Previous what a write replaced.
	Value, Previous uint32
	// Size is how many bytes the values have, from Address on. Zero means one.
	Size int
	// Source names the DMA channel that made the access, and is empty for the CPU.
	Source string
}

// A Step is one instruction, or the entry into an interrupt, that has just run.
type Step struct {
	// PC is its address, and Next where the CPU is now.
	PC, Next uint32
	// Hits is its watched reads and writes, and then any watch on executing Next.
	Hits []Hit

	// The rest is filled in only with [Limit.EveryStep].

	Bank, NextBank string // that PC and Next are in
	// Start is the machine's cycle count before it. Of its Cycles, Stalled were lost
	// to other chips.
	Start           int64
	Cycles, Stalled int
	Flow            Flow
	// StartDepth and Depth are how many bytes were on the stack before it and are now,
	// give or take a constant.
	StartDepth, Depth int
	// Stalls says when the Stalled cycles were.
	Stalls []Stall
}

// A Stall is a row of cycles in which the CPU was held, from Cycle on.
type Stall struct {
	Cycle  int64
	Cycles int
}

// Flow is what a step does to the nesting of routines.
type Flow uint8

// The flows.
const (
	Straight        Flow = iota // jumps and branches too
	Calls                       // JSR
	Returns                     // RTS
	Interrupted                 // no instruction: the one at PC is yet to run
	Traps                       // BRK
	ResumesFromTrap             // RTI
)
