package cpu6502

const (
	nmiVector   = 0xFFFA
	resetVector = 0xFFFC
	irqVector   = 0xFFFE
)

// SetIRQ sets the IRQ line as of the current cycle. The CPU takes the interrupt
// after an instruction in whose second-to-last cycle the line was asserted. That
// includes the cycle of an access that releases it, even if it was asserted only
// then (VICE's test programs, interrupts/cia-int).
func (c *CPU) SetIRQ(asserted bool) {
	if asserted == c.irq {
		return
	}
	c.irq = asserted
	if !asserted {
		c.irqUntil = c.Cycle + 1
		return
	}
	if c.Cycle > c.irqUntil { // otherwise the CPU has seen no gap
		c.irqFrom = c.Cycle
	}
	c.horizon = 0
}

// SetNMI sets the NMI line as of the current cycle. Asserting it, however briefly,
// is remembered until the CPU has taken the interrupt.
func (c *CPU) SetNMI(asserted bool) {
	if asserted && !c.nmi && !c.nmiPending {
		c.nmiPending, c.nmiAt, c.horizon = true, c.Cycle, 0
	}
	c.nmi = asserted
}

// Reset runs the seven cycles of the reset sequence.
func (c *CPU) Reset() {
	c.mode, c.due, c.nmiPending = running, false, false
	c.touch(c.PC)
	c.touch(c.PC)
	for range 3 { // an interrupt's pushes, with writing suppressed
		c.touch(c.stack())
		c.S--
	}
	c.vector(resetVector)
}

// poll decides from the lines as they were in the given cycle whether an
// interrupt follows the current instruction.
func (c *CPU) poll(cycle int64) {
	irq := c.irqFrom <= cycle && (c.irq || cycle < c.irqUntil)
	c.due = irq && !c.masked || c.nmiPending && c.nmiAt <= cycle
}

// pollAt replaces the poll that Run would make at the end of this instruction.
func (c *CPU) pollAt(cycle int64) {
	c.poll(cycle)
	c.polled, c.horizon = true, 0
}

func (c *CPU) takeInterrupt() {
	c.due = false
	c.touch(c.PC)
	c.touch(c.PC)
	c.enter(c.P(), true)
}

func (c *CPU) brk() {
	c.imm()
	c.enter(c.P()|flagB, !c.cmos)
	c.polled, c.horizon = true, 0 // a handler's first instruction always runs
}

// enter pushes the return address and flags and jumps through a vector. The
// vector is chosen late, so an NMI can take over a sequence that IRQ or BRK began.
func (c *CPU) enter(p byte, yieldsToNMI bool) {
	c.push(byte(c.PC >> 8))
	c.push(byte(c.PC))
	c.push(p)
	if yieldsToNMI && c.nmiPending && c.nmiAt <= c.Cycle-2 {
		c.nmiPending = false
		c.vector(nmiVector)
	} else {
		c.vector(irqVector)
	}
}

func (c *CPU) vector(a uint16) {
	c.masked = true
	c.decimal = c.decimal && !c.cmos
	lo := c.read(a)
	c.PC = word(lo, c.read(a+1))
}

// CLI, SEI and PLP change the I flag after the poll, so it takes effect one
// instruction late. When RDY holds CLI or SEI in its second cycle, the flag
// changes while it waits (VICE's test programs, interrupts/irqdma).

func (c *CPU) cli() {
	second := c.Cycle
	c.idle()
	if c.Cycle > second+1 {
		c.masked = false
	}
	c.pollAt(c.Cycle - 2)
	c.masked = false
}

func (c *CPU) sei() {
	second := c.Cycle
	c.idle()
	c.pollAt(second - 1)
	c.masked = true
	c.due = c.due || c.nmiPending && c.nmiAt <= c.Cycle-2 // NMI can arrive during the wait
}

func (c *CPU) plp() {
	p := c.firstPull()
	c.pollAt(c.Cycle - 2)
	c.SetP(p)
}

func (c *CPU) rti() {
	c.SetP(c.firstPull())
	lo := c.pull()
	c.PC = word(lo, c.pull())
	c.horizon = 0 // the I flag may have let in an IRQ that was already there
}

// halt is JAM and STP.
func (c *CPU) halt() {
	c.idle()
	c.PC--
	c.mode, c.polled = halted, true
	c.Stop()
}

func (c *CPU) wai() {
	c.idle()
	c.idle()
	c.mode, c.polled, c.horizon = waiting, true, 0
}

// sleep passes one cycle of a CPU that is not running. An IRQ ends WAI even when
// it is masked.
func (c *CPU) sleep() {
	if c.mode == halted {
		c.touch(0xFFFF)
		return
	}
	c.idle()
	if c.irq || c.nmiPending {
		c.mode = running
		c.poll(c.Cycle - 1)
	}
}
