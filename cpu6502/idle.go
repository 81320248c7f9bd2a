package cpu6502

import "math"

// A loop is idle if a turn of it touches only plain memory, and leaves the registers and
// every byte that it depends on as it found them. Any number of turns then do what one
// does, so all that fit before the deadline are skipped by arithmetic.
//
// Now and then the CPU rehearses the code ahead to see whether it is such a loop. If so it
// marks the place, and remembers what the turn depends on. That is checked at every
// arrival, so nothing that happens in between can make a skip wrong.

const (
	longestTurn = 1024 // cycles
	mostPasses  = 4    // of its first instruction, which may be in a subroutine
	leastRoom   = 16   // cycles; fewer are not worth a rehearsal

	// Rehearsals of code that is not idle take about 1% of its time.
	shortestRest, restPerCycle = 2048, 256
)

// A mark makes the inner loop hand back on arriving at an address. Its lowest bit is a
// breakpoint. The rest is the credit of an idle loop, which arrivals that gain nothing use up.
type mark uint8

const (
	breakpoint    mark = 1
	arrivalCost   mark = 2
	rehearsalCost mark = 64
	fullCredit    mark = 254
)

func (m *mark) charge(cost mark) { *m -= min(cost, *m&^breakpoint) }

// registers is what a turn depends on besides memory.
type registers struct {
	pc, nz                           uint16
	a, x, y, s, carry, overflow, ane byte
	decimal, masked                  bool
}

func (c *CPU) registers() registers {
	return registers{c.PC, c.nz, c.A, c.X, c.Y, c.S, c.carry, c.overflow, c.ANEBits, c.decimal, c.masked}
}

// A turn is once round an idle loop. While it is rehearsed, it is the CPU's bus.
type turn struct {
	cpu     *CPU
	start   registers
	cycles  int64 // 0 unless it is proved
	unmasks bool
	failed  bool

	pages   []pageUse
	inputs  []input  // the bytes that it reads before it writes them
	outputs []output // what it leaves in those that it writes

	pageRoom   [16]pageUse
	inputRoom  [longestTurn + 8]input
	outputRoom [24]output
}

type pageUse struct {
	entry **[256]byte // in one of the CPU's tables
	page  *[256]byte
}

type input struct {
	address uint16
	value   byte
}

type output struct {
	to    *byte
	value byte
}

// skipTurns is called at a mark, and when the CPU has rested from rehearsing. It leaves
// at least one instruction to run before until.
func (c *CPU) skipTurns(until int64) {
	t, m := &c.turn, &c.marks[c.PC]
	room := min(until-1, c.Deadline) - c.Cycle
	known := t.cycles != 0 && t.start == c.registers()
	m.charge(arrivalCost)
	c.restedFrom, c.rest = c.Cycle, shortestRest
	if known && room < t.cycles || !known && room < leastRoom || c.nmiPending || c.irqUntil >= c.Cycle {
		return
	}
	worthwhile := int64(1)
	if !known || !t.holds() {
		m.charge(rehearsalCost)
		if c.rest += restPerCycle * c.rehearse(); t.cycles == 0 {
			return
		}
		*m, worthwhile = max(*m, rehearsalCost), 4
	}
	turns := room / t.cycles
	if turns == 0 || c.irq && t.unmasks {
		return
	}
	for _, out := range t.outputs {
		*out.to = out.value
	}
	c.Cycle += turns * t.cycles
	if turns >= worthwhile {
		*m, c.restedFrom, c.rest = fullCredit, c.Cycle, shortestRest
	}
}

// rehearse tries to prove a turn from here, changing nothing. It returns the cycles that it ran.
func (c *CPU) rehearse() (cycles int64) {
	t := &c.turn
	t.cpu, t.start, t.cycles, t.unmasks, t.failed = c, c.registers(), 0, false, false
	t.pages, t.inputs, t.outputs = t.pageRoom[:0], t.inputRoom[:0], t.outputRoom[:0]
	state, bus, deadline := c.State, c.bus, c.Deadline
	c.bus, c.Deadline = t, math.MinInt64
	for passes := 0; passes < mostPasses && cycles < longestTurn; {
		c.ops[c.imm()](c)
		t.failed = t.failed || c.Cycle == state.Cycle+cycles+1 // see RunDirect
		cycles, t.unmasks = c.Cycle-state.Cycle, t.unmasks || !c.masked
		if t.failed || c.mode != running || c.onBreakpoint() {
			break
		}
		if c.PC != state.PC {
			c.marks[c.PC] = 0 // one is enough for a loop
		} else if passes++; c.registers() == t.start && t.keepsInputs() {
			t.cycles = cycles
			break
		}
	}
	c.State, c.bus, c.Deadline, c.polled, c.stopping = state, bus, deadline, false, false
	return cycles
}

// holds reports whether memory is as the turn needs it.
func (t *turn) holds() bool {
	for _, use := range t.pages {
		if *use.entry != use.page {
			return false
		}
	}
	for _, in := range t.inputs {
		if *t.source(in.address) != in.value {
			return false
		}
	}
	return true
}

func (t *turn) keepsInputs() bool {
	for _, in := range t.inputs {
		if out := t.written(t.source(in.address)); out != nil && out.value != in.value {
			return false
		}
	}
	return true
}

func (t *turn) source(a uint16) *byte { return &t.cpu.ReadPages[a>>8][byte(a)] }

// written finds an output by its byte, which may have several addresses.
func (t *turn) written(to *byte) *output {
	for i := range t.outputs {
		if t.outputs[i].to == to {
			return &t.outputs[i]
		}
	}
	return nil
}

// use notes an access to a page, and reports whether the rehearsal can go on.
func (t *turn) use(entry **[256]byte) bool {
	for _, use := range t.pages {
		if use.entry == entry {
			return true
		}
	}
	if *entry == nil || len(t.pages) == cap(t.pages) {
		t.failed = true
		return false
	}
	t.pages = append(t.pages, pageUse{entry, *entry})
	return true
}

// Read implements [Bus].
func (t *turn) Read(a uint16) byte {
	if !t.use(&t.cpu.ReadPages[a>>8]) || t.cpu.dummy {
		return 0
	}
	from := t.source(a)
	if out := t.written(from); out != nil {
		return out.value
	}
	t.inputs = append(t.inputs, input{a, *from})
	return *from
}

// Write implements [Bus].
func (t *turn) Write(a uint16, v byte) {
	entry := &t.cpu.WritePages[a>>8]
	if !t.use(entry) {
		return
	}
	to := &(*entry)[byte(a)]
	switch out := t.written(to); {
	case a <= 1, out == nil && len(t.outputs) == cap(t.outputs):
		t.failed = true
	case out == nil:
		t.outputs = append(t.outputs, output{to, v})
	default:
		out.value = v
	}
}
