package cpu68k

// A change is a level that the interrupt lines have from a cycle on. The CPU
// keeps the latest few, newest first, since it samples the lines some time before
// the end of an instruction.
type change struct {
	at    int64
	level uint8
}

// SetIPL says that the interrupt lines have a level, 0 to 7, from a cycle on. That
// may be a little in the past, or ahead; it replaces any change after it.
//
// An instruction samples the lines four cycles before the end of the prefetch that
// brings the next opcode forward. What it does after that, such as the write of
// ADD to memory or the arithmetic of MULU, is too late for a new level to count.
func (c *CPU) SetIPL(level int, cycle int64) {
	now := change{cycle, uint8(level & 7)}
	for range c.lines {
		if c.lines[0].at < cycle {
			break
		}
		copy(c.lines[:], c.lines[1:])
	}
	if c.lines[0].level != now.level {
		copy(c.lines[1:], c.lines[:])
		c.lines[0] = now
		c.nmi = c.nmi || now.level == 7
	}
	c.horizon = 0
}

func (c *CPU) admits(level uint8) bool {
	return level > uint8(c.system>>8&7) || level == 7 && c.nmi
}

// mayInterrupt reports whether a sample from now on could find an interrupt.
func (c *CPU) mayInterrupt() bool { return c.lines[0].at > c.Cycle || c.admits(c.lines[0].level) }

// poll decides whether the next step enters an interrupt, by the lines at a cycle.
func (c *CPU) poll(cycle int64) {
	i := 0
	for i < len(c.lines)-1 && c.lines[i].at > cycle {
		i++
	}
	c.levelDue = 0
	if level := c.lines[i].level; c.admits(level) && c.mode != halted {
		c.levelDue = level
	}
}

func (c *CPU) takeInterrupt() {
	level := c.levelDue
	c.nmi = c.nmi && level != 7
	sr := c.beginException()
	c.system = flagS | uint16(level)<<8
	c.Cycle += 6
	c.beginFrame(c.current)
	vector := c.bus.Acknowledge(int(level))
	c.Cycle += busCycle + 4
	c.endFrame(sr, c.current)
	// If the handler is odd, the frame has this in place of an opcode (cputester's vector set).
	c.opcode = uint16(uint8(vector))
	c.vectorTo(uint8(vector))
}

// sleep passes the time of a stopped or halted CPU, which samples the lines every
// four cycles. It skips the samples that can find nothing new.
func (c *CPU) sleep(until int64) {
	if c.Cycle >= c.Deadline {
		c.bus.Wait()
	}
	c.poll(c.Cycle)
	wake := min(until, c.Deadline, c.Cycle+1<<40)
	if c.stopping || c.mode == stopped && c.mayInterrupt() || wake <= c.Cycle {
		wake = c.Cycle + 1
	}
	c.Cycle += (wake - c.Cycle + 3) &^ 3
}
