package cpu6502

import "github.com/vblank-emu/vblank/internal/state"

// State is all that a CPU remembers between instructions. It holds no pointers,
// so assigning it saves or restores the CPU.
type State struct {
	// Cycle counts the bus cycles made so far, and so numbers the next one.
	Cycle      int64
	PC         uint16
	A, X, Y, S byte

	// The flags are kept in the form that is cheapest to write. Z is set when the
	// low byte of nz is zero, and N is bit 7 of either byte.
	nz              uint16
	carry, overflow byte // 0 or 1
	decimal, masked bool

	mode mode
	due  bool // the next step enters an interrupt

	irq, nmi          bool  // the lines now
	irqFrom, irqUntil int64 // the cycles between which IRQ was last asserted
	nmiPending        bool
	nmiAt             int64 // the cycle of the pending edge
}

type mode uint8

const (
	running mode = iota
	waiting      // WAI
	halted       // JAM, STP
)

const (
	flagC = 1 << iota
	flagZ
	flagI
	flagD
	flagB
	flagUnused
	flagV
	flagN
)

// P returns the status register, with bit 5 set and the B bit clear.
func (s *State) P() byte {
	return s.carry | bit(s.zero())<<1 | bit(s.masked)<<2 | bit(s.decimal)<<3 |
		flagUnused | s.overflow<<6 | bit(s.negative())<<7
}

// SetP sets the status register. Bits 4 and 5 do not exist and are ignored.
func (s *State) SetP(p byte) {
	s.nz = uint16(p&flagN)<<8 | uint16(^p&flagZ)
	s.carry, s.overflow = p&flagC, p>>6&1
	s.masked, s.decimal = p&flagI != 0, p&flagD != 0
}

// Halted reports whether the CPU has met a JAM or STP opcode, where PC then
// points. Only Reset and Jump free it.
func (s *State) Halted() bool { return s.mode == halted }

// Interrupting reports whether the next step enters an interrupt.
func (s *State) Interrupting() bool { return s.due }

// Jump makes the instruction at pc the next to run, even if the CPU was halted,
// waiting, or about to enter an interrupt.
func (s *State) Jump(pc uint16) { s.PC, s.mode, s.due = pc, running, false }

func (s *State) zero() bool     { return byte(s.nz) == 0 }
func (s *State) negative() bool { return s.nz&0x8080 != 0 }

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// AppendBinary appends an encoding of the state to b.
func (s *State) AppendBinary(b []byte) ([]byte, error) { return state.Append(b, s.fields), nil }

// UnmarshalBinary restores what AppendBinary encoded, or changes nothing.
func (s *State) UnmarshalBinary(b []byte) error {
	var loaded State
	if err := state.Load(b, loaded.fields); err != nil {
		return err
	}
	*s = loaded
	return nil
}

func (s *State) fields(c *state.Codec) {
	p := s.P()
	state.Int(c, &s.Cycle, &s.irqFrom, &s.irqUntil, &s.nmiAt)
	state.Int(c, &s.PC)
	state.Int(c, &s.A, &s.X, &s.Y, &s.S, &p)
	state.Int(c, &s.mode)
	c.Bool(&s.due, &s.irq, &s.nmi, &s.nmiPending)
	c.Check(s.mode <= halted, "the CPU's mode")
	if p != s.P() {
		s.SetP(p)
	}
}
