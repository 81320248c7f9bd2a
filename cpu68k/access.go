package cpu68k

import "encoding/binary"

const (
	busCycle    = 4
	addressMask = 1<<24 - 1
)

// These helpers are the whole cost of a bus cycle, so they must inline. A call
// through a parameter is the only kind that fits the compiler's budget. Their
// callers see to it that the address of a word is even.

func (c *CPU) read16(a uint32) uint16 { return c.read16Or(a, (*CPU).readBus16) }
func (c *CPU) fetch(a uint32) uint16  { return c.read16Or(a, (*CPU).fetchBus) }

// readRest and writeRest access the second half of a long.
func (c *CPU) readRest(a uint32) uint16     { return c.read16Or(a, (*CPU).readBusRest) }
func (c *CPU) writeRest(a uint32, v uint16) { c.write16Or(a, v, (*CPU).writeBusRest) }

func (c *CPU) read16Or(a uint32, slow func(*CPU, uint32) uint16) uint16 {
	if p := c.ReadPages[byte(a>>16)]; p != nil && c.Cycle < c.Deadline {
		c.Cycle += busCycle
		return binary.BigEndian.Uint16(p[a&0xfffe:])
	}
	return slow(c, a)
}

func (c *CPU) read8(a uint32) byte { return c.read8Or(a, (*CPU).readBus8) }

func (c *CPU) read8Or(a uint32, slow func(*CPU, uint32) byte) byte {
	if p := c.ReadPages[byte(a>>16)]; p != nil && c.Cycle < c.Deadline {
		c.Cycle += busCycle
		return p[uint16(a)]
	}
	return slow(c, a)
}

func (c *CPU) write16(a uint32, v uint16) { c.write16Or(a, v, (*CPU).writeBus16) }

func (c *CPU) write16Or(a uint32, v uint16, slow func(*CPU, uint32, uint16)) {
	if p := c.WritePages[byte(a>>16)]; p != nil && c.Cycle < c.Deadline {
		c.Cycle += busCycle
		binary.BigEndian.PutUint16(p[a&0xfffe:], v)
		return
	}
	slow(c, a, v)
}

func (c *CPU) write8(a uint32, v byte) { c.write8Or(a, v, (*CPU).writeBus8) }

func (c *CPU) write8Or(a uint32, v byte, slow func(*CPU, uint32, byte)) {
	if p := c.WritePages[byte(a>>16)]; p != nil && c.Cycle < c.Deadline {
		c.Cycle += busCycle
		p[uint16(a)] = v
		return
	}
	slow(c, a, v)
}

//go:noinline
func (c *CPU) readBus16(a uint32) uint16 {
	v := c.bus.Read16(a & (addressMask - 1))
	c.Cycle += busCycle
	return v
}

//go:noinline
func (c *CPU) fetchBus(a uint32) uint16 {
	c.fetching = true
	v := c.bus.Read16(a & (addressMask - 1))
	c.fetching = false
	c.Cycle += busCycle
	return v
}

//go:noinline
func (c *CPU) readBus8(a uint32) byte {
	v := c.bus.Read8(a & addressMask)
	c.Cycle += busCycle
	return v
}

//go:noinline
func (c *CPU) writeBus16(a uint32, v uint16) {
	c.bus.Write16(a&(addressMask-1), v)
	c.Cycle += busCycle
}

//go:noinline
func (c *CPU) writeBus8(a uint32, v byte) {
	c.bus.Write8(a&addressMask, v)
	c.Cycle += busCycle
}

//go:noinline
func (c *CPU) readBusRest(a uint32) uint16 {
	c.continuing = true
	v := c.bus.Read16(a & (addressMask - 1))
	c.continuing = false
	c.Cycle += busCycle
	return v
}

//go:noinline
func (c *CPU) writeBusRest(a uint32, v uint16) {
	c.continuing = true
	c.bus.Write16(a&(addressMask-1), v)
	c.continuing = false
	c.Cycle += busCycle
}

func (c *CPU) read32(a uint32) uint32 {
	high := c.read16(a)
	return uint32(high)<<16 | uint32(c.readRest(a+2))
}

// push writes a long to the stack. If that is odd, the address error finds A7 moved,
// and stacks c.pc (cputester's stack set).
func (c *CPU) push(v uint32) {
	c.A[7] -= 4
	sp := c.A[7]
	c.align(sp, dataWrite, 0)
	c.write16(sp, uint16(v>>16))
	c.writeRest(sp+2, uint16(v))
}

// extension takes the next word of the instruction from the queue, and fetches
// another in its place. It is written to fit the inliner's budget.
func (c *CPU) extension() (word uint16) {
	word = c.irc
	c.pc += 2
	c.irc = c.read16Or(c.pc, (*CPU).fetchBus)
	return
}

// prefetch brings the next opcode to the head of the queue. Every instruction
// does so once, at or near its end.
func (c *CPU) prefetch() {
	c.ir = c.extension()
	c.fetched = c.Cycle
}

// jump fills the queue from target. If that is odd, the address error's frame
// holds stacked as the program counter.
func (c *CPU) jump(target, stacked uint32) {
	if target&1 != 0 {
		c.abort(target, programRead, stacked)
	}
	c.ir = c.fetch(target)
	c.pc = target + 2
	c.irc = c.fetch(target + 2)
	c.fetched = c.Cycle
}

// refill fills the queue after Jump or Refetch.
func (c *CPU) refill() {
	pc := c.PC()
	if pc&1 != 0 {
		c.abort(pc, programRead, pc)
	}
	c.ir, c.irc, c.stale = c.peek(pc), c.peek(pc+2), false
}

func (c *CPU) peek(a uint32) uint16 {
	if p := c.ReadPages[byte(a>>16)]; p != nil {
		return binary.BigEndian.Uint16(p[a&0xfffe:])
	}
	if bus, ok := c.bus.(Peeker); ok {
		return bus.Peek16(a & addressMask)
	}
	word := c.fetchBus(a)
	c.Cycle -= busCycle
	return word
}
