// Package cpu68k models the Motorola 68000.
//
// The CPU steps whole instructions, but makes every bus cycle at its true time,
// those of the two-word prefetch queue too. A new CPU sends each of them to its
// [Bus]. To go faster, put plain memory in [CPU.ReadPages] and [CPU.WritePages]
// and set [CPU.Deadline] to the next cycle at which anything else in the machine
// needs to act: until then those pages are accessed directly.
//
// Address errors, traps, tracing, interrupts and STOP are modelled. The bus error
// pin is not, and the bus is not told the function code.
//
// The order and timing of bus cycles follow Yacht ("Yet Another Cycle Hunting
// Table"). The undefined flags and the contents of an address error's stack frame
// follow the SingleStepTests vectors, and where those have no case, cputester.
package cpu68k

// A Bus is everything outside the CPU. Addresses have 24 bits, and those of words
// are even. During an access, [State.Cycle] is the first of its four cycles: add
// wait states to it, and the CPU then adds the four.
type Bus interface {
	Read16(address uint32) uint16
	Read8(address uint32) byte
	Write16(address uint32, value uint16)
	Write8(address uint32, value byte)
	// Acknowledge is the access that asks for an interrupt's vector number. The
	// autovector is 24+level.
	Acknowledge(level int) (vector int)
	// Wait is called in place of an access when a stopped or halted CPU has
	// reached its Deadline.
	Wait()
	// ResetDevices is the RESET instruction.
	ResetDevices()
}

// A Peeker is a Bus that can be read with no effect and in no time, which is how
// the prefetch queue is filled after [State.Jump]. Any other Bus gets Read16, of
// which only the wait states take time.
type Peeker interface {
	Peek16(address uint32) uint16
}

// A CPU is a processor on a bus.
type CPU struct {
	State

	// Deadline is the first cycle in which every access goes to the bus.
	Deadline int64
	// horizon is the cycle at which the inner loop of Run hands back to the outer
	// one. It is zero while an exception could be due, so the usual instruction
	// pays nothing for polling.
	horizon  int64
	fetched  int64 // when the prefetch that brought the next opcode forward ended
	current  uint32
	opcode   uint16
	stopping bool
	fault    fault
	bus      Bus
	// These describe the access that the bus is making.
	fetching, discarding, continuing bool

	// ReadPages and WritePages are the memory behind each top byte of a 24-bit
	// address. A nil page goes to the bus.
	ReadPages, WritePages [256]*[65536]byte

	breakpoints [256]*[65536 / 8]byte
	catches     [256]bool
}

// New returns a CPU in supervisor mode with its registers zero and interrupts
// masked. Call Reset, or set A[7] and call Jump, before running it.
func New(bus Bus) *CPU {
	decodeOpcodes()
	c := &CPU{bus: bus}
	c.SetSR(flagS | maskBits)
	c.Jump(0)
	return c
}

// Step runs one instruction with any trap that it causes, or enters an interrupt
// or the trace exception. On a CPU that is stopped or halted, four cycles pass.
func (c *CPU) Step() { c.Run(c.Cycle + 1) }

// Run runs instructions until Cycle reaches until, the bus calls Stop, the CPU
// halts or takes an exception chosen with StopOnException, or it arrives at a
// breakpoint, which is what it reports. Starting on a breakpoint is not arriving
// at it.
func (c *CPU) Run(until int64) (atBreakpoint bool) {
	c.stopping = false
	for c.Cycle < until && !c.stopping {
		c.advance(until)
		if c.fault.raised {
			c.takeAddressError()
		}
		if c.onBreakpoint() && c.mode == running && !c.Interrupting() {
			return true
		}
	}
	return false
}

// advance makes at least one step, and more while nothing needs attention.
func (c *CPU) advance(until int64) {
	defer c.absorbFault()
	switch c.current, c.opcode = c.PC(), c.ir; {
	case c.traceDue:
		c.takeTrace()
	case c.levelDue != 0:
		c.takeInterrupt()
	case c.mode != running:
		c.sleep(until)
		return
	default:
		c.execute(until)
	}
	c.poll(c.fetched - busCycle)
}

func (c *CPU) execute(until int64) {
	if c.stale {
		c.refill()
	}
	c.horizon, c.traceDue = until, c.system&flagT != 0
	if c.traceDue || c.mayInterrupt() {
		c.horizon = 0
	}
	for {
		op := c.ir
		c.current, c.opcode = c.PC(), op
		handlers[op](c, op)
		if c.Cycle >= c.horizon || c.onBreakpoint() {
			return
		}
	}
}

// Stop makes Run return after the current instruction. It is for the bus to call.
func (c *CPU) Stop() { c.stopping, c.horizon = true, 0 }

// Current returns the address of the instruction that is running or has just run,
// or that an interrupt came before.
func (c *CPU) Current() uint32 { return c.current }

// Fetching tells the bus that the word now being read is for the prefetch queue.
func (c *CPU) Fetching() bool { return c.fetching }

// Discarding tells the bus that the CPU will not use the data it is now reading, as
// in CLR, so that only the read's side effects matter.
func (c *CPU) Discarding() bool { return c.discarding && !c.fetching }

// Continuing tells the bus that the word now being read or written completes a
// long. The other half, which may be either, was the data access before it.
func (c *CPU) Continuing() bool { return c.continuing }

// SetBreakpoint sets or clears a breakpoint on the instruction at address, whose
// top byte is ignored.
func (c *CPU) SetBreakpoint(address uint32, on bool) {
	page, bit := &c.breakpoints[byte(address>>16)], byte(1)<<(address&7)
	switch {
	case on:
		if *page == nil {
			*page = new([65536 / 8]byte)
		}
		(*page)[uint16(address)>>3] |= bit
	case *page != nil:
		(*page)[uint16(address)>>3] &^= bit
	}
}

func (c *CPU) onBreakpoint() bool {
	pc := c.PC()
	page := c.breakpoints[byte(pc>>16)]
	return page != nil && page[uint16(pc)>>3]>>(pc&7)&1 != 0
}

// StopOnException chooses whether Run returns once it has entered the exception
// with that vector number, before the handler's first instruction.
func (c *CPU) StopOnException(vector int, on bool) { c.catches[byte(vector)] = on }
