package via

import "math"

// A timer that is started with N shows N in the next cycle, counts down, and times out
// when it shows $FFFF. T1 then shows its latch, in either mode (VIA.T11); T2 counts on.
type timer struct {
	count, latch uint16
	armed        bool // the next timeout sets the flag
	holding      bool // it has just been loaded, and does not count in the next cycle
	reloading    bool // it takes the latch in the next cycle
}

func (t *timer) start(from uint16) {
	t.count, t.armed, t.holding, t.reloading = from, true, true, false
}

// untilTimeout returns in how many cycles a running timer will time out.
func (t *timer) untilTimeout() int64 {
	switch {
	case t.holding:
		return int64(t.count) + 2
	case t.reloading:
		return int64(t.latch) + 2
	}
	return int64(t.count) + 1
}

// Step runs one cycle.
func (c *Chip) Step() {
	c.cycle++
	c.raised = 0
	c.stepT1()
	c.stepT2()
	if c.shiftMode().byClock() {
		c.shiftEdge()
	}
}

func (c *Chip) stepT1() {
	switch t := &c.t1; {
	case t.holding:
		t.holding = false
	case t.reloading:
		t.count, t.reloading = t.latch, false
	default:
		if t.count--; t.count != 0xFFFF {
			return
		}
		if t.reloading = true; t.armed {
			c.raise(t1Flag)
			t.armed, c.pb7 = c.acr&t1Continuous != 0, !c.pb7
		}
	}
}

func (c *Chip) stepT2() {
	t, timed := &c.t2, c.t2Timed
	c.t2Timed = c.acr&t2CountsPB6 == 0
	switch {
	case t.holding:
		t.holding = false
	case t.reloading:
		t.count, t.reloading = t.count&0xFF00|t.latch&0xFF, false
	case timed:
		if t.count--; t.count == 0xFFFF && t.armed {
			c.raise(t2Flag)
			t.armed = false
		}
		if byte(t.count) == 0xFF && c.shiftMode().byT2() {
			t.reloading = true
			c.shiftEdge()
		}
	}
}

func (c *Chip) raise(flag byte) { c.ifr, c.raised = c.ifr|flag, c.raised|flag }

// PulsePB6 is a falling edge on the pin that T2 can count.
func (c *Chip) PulsePB6() {
	if t := &c.t2; c.acr&t2CountsPB6 != 0 {
		if t.count--; t.count == 0 && t.armed {
			c.ifr, t.armed = c.ifr|t2Flag, false
		}
	}
}

// Sync runs the chip up to the given cycle, if it is not there yet.
func (c *Chip) Sync(cycle int64) {
	for c.cycle < cycle {
		if c.steady() {
			c.coast(cycle - 1)
		}
		c.Step()
	}
}

// steady reports whether the timers are doing nothing but count.
func (c *Chip) steady() bool {
	return !c.t1.holding && !c.t1.reloading && !c.t2.holding && !c.t2.reloading &&
		c.t2Timed == (c.acr&t2CountsPB6 == 0) && !c.shifting()
}

// coast runs a steady chip towards a cycle, and stops short of any timeout that changes
// what follows.
func (c *Chip) coast(cycle int64) {
	n := cycle - c.cycle
	if c.t2Timed && c.t2.armed {
		n = min(n, int64(c.t2.count))
	}
	t, period := &c.t1, int64(c.t1.latch)+2
	rounds := int64(0)
	if t.count <= t.latch && (!t.armed || c.acr&t1Continuous != 0) {
		rounds = n / period
	}
	if rounds > 0 && t.armed {
		c.ifr, c.pb7 = c.ifr|t1Flag, c.pb7 != (rounds&1 != 0)
	}
	rest := min(n-rounds*period, int64(t.count))
	t.count -= uint16(rest)
	n = rounds*period + rest
	if c.cycle += n; c.t2Timed {
		c.t2.count -= uint16(n)
	}
}

// NextEvent returns the first cycle in which IRQ can change by itself.
func (c *Chip) NextEvent() int64 {
	next, awaited := int64(math.MaxInt64), c.ier&^c.ifr
	if awaited&t1Flag != 0 && c.t1.armed {
		next = c.cycle + c.t1.untilTimeout()
	}
	if awaited&t2Flag != 0 && c.t2.armed && (c.t2Timed || c.acr&t2CountsPB6 == 0) {
		soonest := c.t2.count
		if c.t2.reloading || c.shiftMode().byT2() {
			soonest >>= 8 // the low byte may be reloaded with anything
		}
		next = min(next, c.cycle+int64(soonest)+1)
	}
	if awaited&shiftFlag != 0 && c.shifter.edges > 0 && c.shifting() {
		next = min(next, c.cycle+int64(c.shifter.edges))
	}
	return next
}
