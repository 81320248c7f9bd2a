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
	model  Model
	flags  byte
	mask   byte
	rising byte // sources that pull the line in the next cycle
	line   bool

	afterRead int64 // the cycle after the last read
	lingering byte  // what a read in that cycle still sees
}

func (r *interrupts) step(cycle int64, sources byte) {
	justRead := cycle == r.afterRead
	r.flags |= sources
	if r.model == New {
		r.rising = r.flags & r.mask
	}
	if r.rising != 0 {
		r.flags |= intIR
		r.line = !justRead // a read holds the line off for a cycle
	}
	r.rising = 0
	if !r.line {
		r.rising = r.flags & r.mask
	}
	// The old chip drops timer B's flag, though not its interrupt, if the
	// register was read in the cycle before (cia-timer).
	if justRead && (r.model == Old || r.model == Old4485) {
		r.flags &^= intTimerB
	}
}

func (r *interrupts) peek(cycle int64) byte {
	if cycle == r.afterRead {
		return r.flags | r.lingering
	}
	return r.flags
}

// acknowledge is the effect of a read, and reports whether it had
// any. Clearing takes a cycle: a second read straight away still sees
// the whole register on the new chip, and bit 7 on the old, even where the
// first read forestalled the interrupt (dd0dtest).
func (r *interrupts) acknowledge(cycle int64) bool {
	changed := r.flags|r.rising != 0
	r.lingering = r.flags
	if r.model != New {
		r.lingering &= intIR
	}
	if r.rising != 0 {
		r.lingering |= intIR
	}
	r.flags, r.rising, r.line, r.afterRead = 0, 0, false, cycle+1
	return changed
}

// Clearing a mask bit does not release the line (imr), nor stop it when it is
// about to be pulled (cia-icr-test2), except as the last write of a
// read-modify-write instruction (dd0dtest).
func (r *interrupts) writeMask(cycle int64, v byte) {
	if v&intIR != 0 {
		r.mask |= v & intAll
	} else {
		r.mask &^= v
	}
	if cycle == r.afterRead+1 {
		r.rising &= r.mask
	}
}

// settled reports whether nothing changes until a source does.
func (r *interrupts) settled() bool {
	return r.rising == 0 && (r.line || r.flags&r.mask == 0)
}

func (r *interrupts) fields(s *state.Codec) {
	state.Int(s, &r.model)
	state.Int(s, &r.flags, &r.mask, &r.rising, &r.lingering)
	state.Int(s, &r.afterRead)
	s.Bool(&r.line)
	s.Check(r.model <= Old4485, "a CIA model")
}

// listening reports whether any of these sources would move the line.
func (r *interrupts) listening(sources byte) bool { return !r.line && r.mask&sources != 0 }
