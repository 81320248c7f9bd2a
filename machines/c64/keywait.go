package c64

import (
	"bytes"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

// This file proves that a program does nothing but wait for a key. A second CPU runs it
// on a copy of RAM, without interrupts. If that comes back to the very same state, having
// looked at the keyboard's variables but not at the clock or any chip, and changed no
// chip, then only a key can get it out, because the system's interrupt changes nothing
// else that it read.

// What the system's interrupt changes, and its vectors.
const (
	jiffyClock = 0xA0 // three bytes
	lastKey    = 0xC5
	currentKey = 0xCB
	blinkTimer = 0xCD // then what the cursor covers, and whether it shows
	shiftKeys  = 0x028D
	irqVector  = 0x0314
	nmiVector  = 0x0318
	noKey      = 64
)

const (
	longestLoop = 40_000 // cycles; GET and some twenty IFs
	longestRest = 32     // checkpoints between proofs that fail
	// Interrupts leave litter below the stack pointer. BASIC's stack never reaches this low.
	stackFloor = 0x0140
)

// A keyWatch decides when a proof is worth trying.
type keyWatch struct {
	rest, left int
	provedAt   int64 // the cycle of the last success
}

// waitsForKey is asked just after a checkpoint.
func (m *Machine) waitsForKey() bool {
	const screen = 0x0400 // all below it is the system's scratch space
	w := &m.keyWatch
	older, newer := m.past.Checkpoints()
	if !bytes.Equal(older.ram[screen:], newer.ram[screen:]) {
		w.rest, w.left = 0, 0
		return false
	}
	if w.left--; w.left > 0 || !m.board.onlyKeysInterrupt() {
		return false
	}
	if m.probe == nil {
		m.probe = new(probe)
		m.probe.cpu = cpu6502.New(cpu6502.NMOS, m.probe)
	}
	if m.probe.loops(m.board, m.firmware.WaitKey) {
		*w = keyWatch{provedAt: m.board.Now()}
		return true
	}
	w.rest = min(2*w.rest+1, longestRest)
	w.left = w.rest
	return false
}

// onlyKeysInterrupt reports whether the interrupts are the system's own, and no key is on
// its way.
func (b *board) onlyKeysInterrupt() bool {
	const interruptsOff = 0x04
	inKernal := func(vector int) bool { return b.banks[b.ram[vector+1]>>4] == kernalBank }
	return inKernal(irqVector) && inKernal(nmiVector) && b.cpu.P()&interruptsOff == 0 && b.input.released() &&
		b.ram[c64os.KeyCount] == 0 && b.ram[currentKey] == noKey && b.ram[shiftKeys] == 0
}

// A probe is the bus of the second CPU.
type probe struct {
	cpu     *cpu6502.CPU
	board   *board
	ram     [1 << 16]byte
	changed int // how many bytes outside the stack differ from the board's
	sawKeys bool
	escaped bool // it touched something that time can change
}

// loops runs the proof. The editor's own wait, at editor, is not the program's.
func (p *probe) loops(b *board, editor uint16) bool {
	p.board, p.ram, p.changed, p.sawKeys, p.escaped = b, b.ram, 0, false, false
	c, was := p.cpu, b.cpu
	c.State, c.ANEBits = was.State, was.ANEBits
	c.SetIRQ(false)
	for _, a := range [...]uint16{was.PC, editor} {
		c.SetBreakpoint(a, true)
		defer c.SetBreakpoint(a, false)
	}
	stack := min(0x101+int(was.S), 0x200)
	for c.Run(was.Cycle+longestLoop) && !p.escaped && c.PC != editor {
		if p.changed == 0 && c.A == was.A && c.X == was.X && c.Y == was.Y && c.S == was.S && c.P() == was.P() &&
			bytes.Equal(p.ram[stack:0x200], b.ram[stack:0x200]) {
			return p.sawKeys
		}
	}
	return false
}

func (p *probe) escape() {
	p.escaped = true
	p.cpu.Stop()
}

// Read implements [cpu6502.Bus].
func (p *probe) Read(a uint16) byte {
	switch page := p.board.readable[a>>8]; {
	case page == nil && p.cpu.Discarding() && a>>8 < cia1Page: // as POKE does before it writes
	case page == nil:
		p.escape()
	case p.board.banks[a>>12] != ramBank:
		return page[byte(a)]
	case p.cpu.Discarding():
	case a-jiffyClock < 3, a-blinkTimer < 3:
		p.escape()
	case a == c64os.KeyCount, a == lastKey, a == currentKey, a == shiftKeys:
		p.sawKeys = true
	}
	return p.ram[a]
}

// Write implements [cpu6502.Bus].
func (p *probe) Write(a uint16, v byte) {
	if io := p.board.banks[a>>12] == ioBank; io || a < portSize {
		if !io || !p.board.showsAlready(a, v) {
			p.escape()
		}
		return
	}
	if was := p.board.ram[a]; (a < stackFloor || a >= 0x200) && v != p.ram[a] {
		switch was {
		case p.ram[a]:
			p.changed++
		case v:
			p.changed--
		}
	}
	p.ram[a] = v
}

// showsAlready reports whether a write only sets a sprite or a colour to what it is.
func (b *board) showsAlready(a uint16, v byte) bool {
	switch {
	case a >= 0xD000 && a <= 0xD010, a == 0xD015:
		return b.peekIO(a) == v
	case a >= 0xD020 && a <= 0xD02E, a>>10 == colorPage>>2:
		return (b.peekIO(a)^v)&0x0F == 0
	}
	return false
}
