package cia

import "github.com/vblank-emu/vblank/internal/state"

// A timer is a 16-bit counter behind short pipelines. After a write to the
// control register in cycle w, a start or stop shows in the counter at w+3 and
// a forced load at w+2 (cia1tb123).
//
// It underflows when it holds 0 and a count is due, and the reload swallows
// that count. Counting cycles it therefore never shows 0: a latch of 2 gives
// 2, 2, 1, 2, 2, 1 (cia1tab).
type timer struct {
	counter, latch uint16
	control        byte

	enabled    bool // it counts in two cycles
	due        bool // it counts in the next cycle
	loads      byte // bit n: it loads in n+1 cycles
	wasOneShot bool

	loading   bool // it took the latch in this cycle
	underflow bool // in this cycle
	toggle    bool
}

const loadInTwo = 1 << 1

// step runs one cycle, in which the timer counts cycles or else may have an
// input pulse, and reports an underflow.
func (t *timer) step(cycles, pulse bool) bool {
	if t.due {
		t.counter--
	}
	t.due = t.enabled
	t.enabled = (cycles || pulse) && t.started()

	t.underflow = t.due && t.counter == 0
	if t.underflow {
		t.toggle = !t.toggle
		// Setting one-shot acts a cycle sooner than clearing it (flipos).
		if t.oneShot() || t.wasOneShot {
			t.control &^= crStart
			t.enabled = false
		}
	}
	t.wasOneShot = t.oneShot()

	t.loading = t.underflow || t.loads&1 != 0
	t.loads >>= 1
	if t.loading {
		t.counter, t.due = t.latch, false
	}
	return t.underflow
}

func (t *timer) started() bool { return t.control&crStart != 0 }
func (t *timer) oneShot() bool { return t.control&crOneShot != 0 }

// A latch written in the cycle of a load goes through to the counter (reload0).
func (t *timer) writeLatch(v uint16) {
	t.latch = v
	if t.loading {
		t.counter = v
	}
}

func (t *timer) writeLow(v byte) { t.writeLatch(t.latch&0xFF00 | uint16(v)) }

// The high byte also loads a stopped timer (loadth).
func (t *timer) writeHigh(v byte) {
	t.writeLatch(t.latch&0x00FF | uint16(v)<<8)
	if !t.started() {
		t.loads |= loadInTwo
	}
}

func (t *timer) writeControl(v byte) {
	// Only a start sets the toggle (cia1pb6).
	if v&crStart != 0 && !t.started() {
		t.toggle = true
	}
	if v&crLoad != 0 {
		t.loads |= loadInTwo
	}
	t.control = v &^ crLoad
}

// drive puts the timer's output, if it is on, on one line of port B.
func (t *timer) drive(pb, line byte) byte {
	high := t.underflow
	if t.control&crToggle != 0 {
		high = t.toggle
	}
	switch {
	case t.control&crPBOn == 0:
		return pb
	case high:
		return pb | line
	}
	return pb &^ line
}

// settled reports whether the pipelines have caught up with the control
// register, so that the timer either counts every cycle or stands still.
func (t *timer) settled(cycles bool) bool {
	return t.loads == 0 && t.wasOneShot == t.oneShot() && t.enabled == (cycles && t.started()) &&
		(t.enabled || !t.due && !t.loading)
}

// untilUnderflow is the distance to a settled, enabled timer's next underflow.
func (t *timer) untilUnderflow() int64 {
	if t.due {
		return int64(t.counter)
	}
	return int64(t.counter) + 1
}

func (t *timer) period() int64 { return int64(t.latch) + 1 }

// skip runs a settled timer for n > 0 cycles and returns how often it
// underflowed. A one-shot timer must not reach its underflow.
func (t *timer) skip(n int64) (underflows int64) {
	if !t.enabled {
		return 0
	}
	left := t.untilUnderflow() - n
	if left <= 0 {
		underflows = 1 - left/t.period()
		left += underflows * t.period()
		t.toggle = t.toggle != (underflows&1 != 0)
	}
	t.underflow = underflows > 0 && left == t.period()
	t.loading, t.due = t.underflow, !t.underflow
	t.counter = uint16(left)
	if t.underflow {
		t.counter = t.latch
	}
	return underflows
}

func (t *timer) fields(s *state.Codec) {
	state.Int(s, &t.counter, &t.latch)
	state.Int(s, &t.control, &t.loads)
	s.Bool(&t.enabled, &t.due, &t.wasOneShot, &t.loading, &t.underflow, &t.toggle)
}
