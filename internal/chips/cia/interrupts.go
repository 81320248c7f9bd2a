package cia

import "github.com/vblank-emu/vblank/internal/state"

// Bits of the interrupt control register.
const (
	intTimerA = 0x01
	intTimerB = 0x02
	intAlarm  = 0x04
	intSerial = 0x08
	intFlag   = 0x10
	intAll    = 0x1F
	intIR     = 0x80 // read: an interrupt was requested; write: set mask bits
)

// interrupts is the interrupt control register. A source shows in it at once.
// The new chip pulls the line in that same cycle, the old one in the next, so
// that a read in between can take the flag and lose the interrupt (icr01).
type interrupts struct {
	model     Model
	flags     byte
	mask      byte
	rising    bool // the line is pulled in the next cycle
	line      bool
	afterRead int64 // the cycle after the last read
}

func (r *interrupts) step(cycle int64, sources byte) {
	justRead := cycle == r.afterRead
	if justRead {
		r.line = false
	}
	r.flags |= sources
	wanted := r.flags&r.mask != 0
	if r.rising || wanted && r.model == New && !justRead {
		r.flags |= intIR
		r.line = true
	}
	r.rising = wanted && !r.line
	// The old chip drops timer B's flag, though not its interrupt, if the
	// register was read in the cycle before (cia-timer).
	if justRead && r.model == Old {
		r.flags &^= intTimerB
	}
}

func (r *interrupts) peek(cycle int64) byte { return r.flags }

// acknowledge is the effect of a read. It reports whether there was any.
func (r *interrupts) acknowledge(cycle int64) bool {
	changed := r.flags != 0 || r.rising || r.line
	r.flags, r.rising, r.afterRead = 0, false, cycle+1
	return changed
}

// Clearing a mask bit does not release the line (imr).
func (r *interrupts) writeMask(cycle int64, v byte) {
	if v&intIR != 0 {
		r.mask |= v & intAll
	} else {
		r.mask &^= v
	}
}

// settled reports whether nothing changes until a source does.
func (r *interrupts) settled() bool {
	return !r.rising && r.line == (r.flags&intIR != 0) && (r.line || r.flags&r.mask == 0)
}

func (r *interrupts) fields(s *state.Codec) {
	state.Int(s, &r.model)
	state.Int(s, &r.flags, &r.mask)
	state.Int(s, &r.afterRead)
	s.Bool(&r.rising, &r.line)
	s.Check(r.model <= New, "a CIA model")
}

// listening reports whether any of these sources would move the line.
func (r *interrupts) listening(sources byte) bool { return !r.line && r.mask&sources != 0 }
