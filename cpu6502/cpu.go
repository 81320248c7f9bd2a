// Package cpu6502 models the NMOS 6502 and 6510, the 65C02 and the 65C12.
//
// The CPU steps whole instructions, but makes every bus cycle, dummy ones too,
// at its true time. A new CPU sends each of them to its [Bus]. To go faster, put
// plain memory in [CPU.ReadPages] and [CPU.WritePages] and set [CPU.Deadline] to
// the next cycle at which anything else in the machine needs to act: until then
// those pages are accessed directly, and a loop that only waits in them takes no time.
//
// The 6510's port and the SO pin are left to the machine.
package cpu6502

//go:generate go run ./internal/dashgen

// A Bus is everything outside the CPU. During a call, [State.Cycle] is the cycle
// of the access. To hold the CPU, as RDY does, add to it before making the access.
type Bus interface {
	Read(address uint16) byte
	Write(address uint16, value byte)
}

// A CPU is a processor on a bus.
type CPU struct {
	State

	// Deadline is the first cycle in which every access goes to the bus.
	Deadline int64
	// horizon is the cycle at which the inner loop of Run hands back to the outer
	// one. It is zero while an interrupt could be taken, so the usual instruction
	// pays nothing for polling.
	horizon  int64
	polled   bool // the current instruction has polled by a rule of its own
	stopping bool
	current  uint16
	dummy    bool
	cmos     bool
	c12      bool // the 65C12, whose idle cycles have other addresses than the 65C02's
	ops      *opcodes
	bus      Bus
	// The bus cycle that the current instruction last stretched began and ended here.
	stretchedFrom, stretchedTo int64

	// ReadPages and WritePages are the memory behind each high address byte. A nil
	// page goes to the bus, and so do writes to $0000 and $0001, the 6510's port.
	ReadPages, WritePages [256]*[256]byte

	// ANEBits is what the undocumented ANE ORs A with, which varies between chips.
	// New sets $EE; some C64 tape loaders need $EF.
	ANEBits byte

	// The next search for an idle loop is rest cycles after restedFrom.
	restedFrom, rest int64
	marks            [1 << 16]mark
	turn             turn
}

type opcodes [256]func(*CPU)

// New returns a CPU with its registers zero and interrupts disabled. Call Reset,
// or set PC and S, before running it.
func New(model Model, bus Bus) *CPU {
	c := &CPU{bus: bus, ops: &nmos, cmos: model != NMOS, c12: model == CMOS65C12, ANEBits: unstableBits}
	switch model {
	case WDC65C02:
		c.ops = wdc65c02()
	case CMOS65C12:
		c.ops = cmos65c12()
	}
	c.SetP(flagI)
	return c
}

// Step runs one instruction, or the seven cycles that enter an interrupt. On a
// CPU that is halted or waiting, one cycle passes.
func (c *CPU) Step() { c.Run(c.Cycle + 1) }

// Run runs instructions until Cycle reaches until, the bus calls Stop, the CPU
// halts, or it arrives at a breakpoint, which is what it reports. Starting on a
// breakpoint is not arriving at it.
func (c *CPU) Run(until int64) (atBreakpoint bool) {
	c.stopping, c.stretchedTo = false, 0
	for c.Cycle < until && !c.stopping {
		switch c.current = c.PC; {
		case c.mode != running:
			c.sleep()
		case c.due:
			c.takeInterrupt()
		default:
			c.execute(c.skipIdle(until))
		}
		if c.onBreakpoint() && !c.due && c.mode == running {
			return true
		}
	}
	return false
}

// RunDirect is Run for a machine that must know when each instruction that reaches the
// bus begins. It stops before such an instruction, an interrupt or a NOP of one cycle,
// and may stop sooner: Step runs what it leaves.
func (c *CPU) RunDirect(until int64) (atBreakpoint bool) {
	for c.Cycle < until && c.mode == running && !c.due && !c.nmiPending && (c.masked || !c.irq) && c.irqUntil < c.Cycle {
		c.horizon = c.skipIdle(until)
		if limit := min(c.horizon, c.Deadline-longestDashed+1); c.Cycle >= limit || !c.dash(limit) {
			break
		}
		if c.onBreakpoint() {
			return true
		}
	}
	return false
}

// longestDashed is the most cycles that an instruction in a dash takes.
const longestDashed = 7

// skipIdle skips what it can of an idle loop, and returns when to try again.
func (c *CPU) skipIdle(until int64) int64 {
	if c.marks[c.PC] > breakpoint || uint64(c.Cycle-c.restedFrom) >= uint64(c.rest) {
		c.skipTurns(until)
	}
	return min(until, c.restedFrom+c.rest)
}

// execute runs at least one instruction, and more while nothing needs attention.
func (c *CPU) execute(until int64) {
	c.horizon = until
	if c.nmiPending || !c.masked && (c.irq || c.irqUntil >= c.Cycle) { // a poll may see one just released
		c.horizon = 0
	}
	for {
		// A dash must end by the deadline, and is not worth starting for one instruction.
		const shortest = 2
		if limit := min(c.horizon, c.Deadline-longestDashed+1); c.Cycle+shortest < limit && c.dash(limit) {
			break
		}
		pc := c.PC
		c.current = pc
		op := c.fetch(pc)
		c.PC = pc + 1
		if c.ops[op](c); c.Cycle >= c.horizon || c.marks[c.PC] != 0 {
			break
		}
	}
	if !c.polled {
		c.poll(c.secondToLast())
	}
	c.polled = false
}

// Stretched tells the CPU that the bus has added to Cycle by slowing the clock, and not
// as RDY does: the access is one long cycle, which began at from.
func (c *CPU) Stretched(from int64) { c.stretchedFrom, c.stretchedTo = from, c.Cycle+1 }

// secondToLast returns when the bus cycle before the latest one ended.
func (c *CPU) secondToLast() int64 {
	if c.Cycle == c.stretchedTo {
		return c.stretchedFrom - 1
	}
	return c.Cycle - 2
}

// Stop makes Run return after the current instruction. It is for the bus to call.
func (c *CPU) Stop() { c.stopping, c.horizon = true, 0 }

// Current returns the address of the instruction that is running or has just run, or
// that an interrupt came before.
func (c *CPU) Current() uint16 { return c.current }

// Discarding tells the bus that the CPU will not use the byte it is now reading, so
// that only the read's side effects matter. Not every dummy read says so.
func (c *CPU) Discarding() bool { return c.dummy }

// SetBreakpoint sets or clears a breakpoint on the instruction at address.
func (c *CPU) SetBreakpoint(address uint16, on bool) {
	if m := &c.marks[address]; (*m&breakpoint != 0) != on {
		*m, c.turn.cycles = mark(bit(on)), 0
	}
}

func (c *CPU) onBreakpoint() bool { return c.marks[c.PC]&breakpoint != 0 }

// read and write are the whole cost of a bus cycle, so they must inline. A call
// through a parameter is the only kind that fits the compiler's budget.

func (c *CPU) read(a uint16) byte { return c.readOr(a, (*CPU).readBus) }

func (c *CPU) readOr(a uint16, slow func(*CPU, uint16) byte) byte {
	if p := c.ReadPages[a>>8]; p != nil && c.Cycle < c.Deadline {
		c.Cycle++
		return p[byte(a)]
	}
	return slow(c, a)
}

// fetch is a read of the current instruction's own bytes.
func (c *CPU) fetch(a uint16) byte { return c.readOr(a, (*CPU).readBus) }

// touch is a read whose byte the CPU does not use.
func (c *CPU) touch(a uint16) { c.readOr(a, (*CPU).readDummy) }

func (c *CPU) write(a uint16, v byte) { c.writeOr(a, v, (*CPU).writeBus) }

func (c *CPU) writeOr(a uint16, v byte, slow func(*CPU, uint16, byte)) {
	if p := c.WritePages[a>>8]; p != nil && c.Cycle < c.Deadline && a > 1 {
		c.Cycle++
		p[byte(a)] = v
		return
	}
	slow(c, a, v)
}

//go:noinline
func (c *CPU) readBus(a uint16) byte {
	v := c.bus.Read(a)
	c.Cycle++
	return v
}

//go:noinline
func (c *CPU) readDummy(a uint16) byte {
	c.dummy = true
	c.bus.Read(a)
	c.dummy = false
	c.Cycle++
	return 0
}

//go:noinline
func (c *CPU) writeBus(a uint16, v byte) {
	c.bus.Write(a, v)
	c.Cycle++
}
