package cia

import "math"

const never = math.MaxInt64

// Sync runs the chip up to and including a cycle, with the result that Step
// would give. A cycle that has already run changes nothing.
func (c *Chip) Sync(cycle int64) {
	n := cycle - c.cycle
	if n <= 0 {
		return
	}
	if cycle >= c.quietUntil {
		c.catchUp(cycle)
		return
	}
	c.cycle = cycle
	if c.a.due {
		c.a.counter -= uint16(n)
	}
	if c.b.due {
		c.b.counter -= uint16(n)
	}
}

// NextEvent returns a cycle after Cycle before which IRQ cannot change unless
// the chip is touched, or math.MaxInt64.
func (c *Chip) NextEvent() int64 { return c.nextEvent }

func (c *Chip) catchUp(cycle int64) {
	for c.cycle < cycle {
		n := c.skippable(cycle - c.cycle)
		if n == 0 {
			c.step()
			continue
		}
		c.cycle += n
		underflows := c.a.skip(n)
		c.b.skip(n)
		if c.cascading() {
			c.b.counter -= uint16(underflows)
		}
	}
	c.plan()
}

func (c *Chip) cascading() bool { return c.b.started() && c.bCountsA() }

// settled reports whether every pipeline is at rest, so that whatever happens
// next begins with an underflow or a mains pulse.
func (c *Chip) settled() bool {
	return c.irq.settled() && c.a.settled(c.aCountsCycles()) && c.b.settled(c.bCountsCycles()) &&
		c.serial.settled() && c.tod.settled() &&
		c.cnt.low == (c.cnt.pulled || c.serial.pullsCNT()) && !c.flagFell
}

// skippable returns how many of the next n cycles arithmetic can cover. They
// may hold underflows, as long as those only set a flag that is set already or
// count timer B down.
func (c *Chip) skippable(n int64) int64 {
	if !c.settled() {
		return 0
	}
	n = min(n, c.tod.nextPulse-c.cycle-1)
	if c.b.enabled && (c.b.oneShot() || c.irq.flags&intTimerB == 0) {
		n = min(n, c.b.untilUnderflow()-1)
	}
	if !c.a.enabled {
		return n
	}
	first, period := c.a.untilUnderflow(), c.a.period()
	switch {
	case n < first:
	case c.a.oneShot() || c.irq.flags&intTimerA == 0 || c.serial.edges > 0:
		n = first - 1
	case c.cascading():
		// Stop before B's underflow, and with no count on its way to B.
		n = min(n, first+int64(c.b.counter)*period-1)
		if period <= cascadeDelay {
			n = first - 1
		} else if since := (n - first) % period; n >= first && since < cascadeDelay {
			n -= since + 1
		}
	}
	return max(n, 0)
}

// cascadeDelay is the time from timer A's underflow to timer B's count.
const cascadeDelay = 2

// plan works out quietUntil and nextEvent. Neither changes in a quiet span.
func (c *Chip) plan() {
	if !c.settled() {
		c.quietUntil, c.nextEvent = c.cycle+1, c.cycle+1
		if c.irq.settled() && !c.irq.listening(intAll) {
			c.nextEvent = never
		}
		return
	}
	a, b := c.nextUnderflow(&c.a), c.nextUnderflow(&c.b)
	c.quietUntil = min(a, b, c.tod.nextPulse)
	if c.a.enabled && !c.a.due || c.b.enabled && !c.b.due {
		c.quietUntil = c.cycle + 1
	}

	c.nextEvent = never
	expect := func(sources byte, cycle int64) {
		if c.irq.listening(sources) {
			c.nextEvent = min(c.nextEvent, cycle)
		}
	}
	expect(intTimerA, a)
	expect(intTimerB, b)
	switch {
	case c.serial.edges > 0: // it moves CNT, which timer B may count or be gated by
		expect(intSerial|intTimerB, a)
	case c.cascading() && a != never:
		expect(intTimerB, a+int64(c.b.counter)*c.a.period())
	}
	if c.tod.running {
		expect(intAlarm, c.tod.nextPulse)
	}
}

func (c *Chip) nextUnderflow(t *timer) int64 {
	if !t.enabled {
		return never
	}
	return c.cycle + t.untilUnderflow()
}
