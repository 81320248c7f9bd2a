package machines

import "context"

// A Space is one view of memory: what the CPU sees, or one bank on its own.
type Space struct {
	Name        string
	Description string
	// Size is one more than the highest address.
	Size uint32
	// Filled, if set, lists the only stretches that hold anything. The rest reads as zero.
	Filled []Extent
}

// An Extent is a stretch of memory.
type Extent struct {
	Address uint32 `json:"address"`
	Size    uint32 `json:"size"`
}

// End returns the address that follows its last.
func (e Extent) End() uint32 { return e.Address + e.Size }

// Memory is a machine whose memory can be inspected. An empty space name means
// the first of Spaces. A request that does not fit is refused whole.
type Memory interface {
	Spaces() []Space
	// ReadMemory fills buf, with no effect on the machine, and names the banks
	// that the bytes came from, joined by "+" where there are several.
	ReadMemory(ctx context.Context, space string, address uint32, buf []byte) (bank string, err error)
	// WriteMemory stores data as the CPU would, but in no time.
	WriteMemory(ctx context.Context, space string, address uint32, data []byte) error
}

// A Register is a CPU register under its lower-case name.
type Register struct {
	Name  string
	Value uint32
}

// Registers is a list of registers, the program counter ("pc") first when it
// comes from a machine.
type Registers []Register

// Get returns the value of the named register, or 0 if it is not in the list.
func (r Registers) Get(name string) uint32 {
	for _, reg := range r {
		if reg.Name == name {
			return reg.Value
		}
	}
	return 0
}

// A Processor is a machine whose CPU registers can be inspected.
type Processor interface {
	Registers(ctx context.Context) (Registers, error)
	// SetRegisters changes the listed registers, or none if a name or a value is
	// wrong. Setting "pc" frees a halted CPU.
	SetRegisters(ctx context.Context, regs Registers) error
}

// A Pager is a machine with registers that choose which banks the CPU sees.
type Pager interface {
	// Paging returns them: "romsel", "acccon".
	Paging() Registers
}
