package machines

// A Multiprocessor is a machine with several CPUs, of which one is addressed. That one is
// meant by [Info.CPU], [Processor], the first of [Memory.Spaces], [Debugger], and a
// [Limit]'s addresses and steps. Cycles are those of the machine's one clock throughout.
//
// The choice changes nothing in how the machine runs. It is no part of a snapshot or a
// hash, but a fork inherits it.
type Multiprocessor interface {
	// Processors names them, and the one that is addressed. At first that is the one
	// that runs programs. The first in the list is the one that drives the chips.
	// Each name is also that of a [Space], which shows what that processor sees.
	Processors() (names []string, addressed string)
	// AddressProcessor chooses one. Each has its own watches, which are seen only while
	// it is addressed.
	AddressProcessor(name string) error
}
