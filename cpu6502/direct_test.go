package cpu6502

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

var directSeeds = flag.Uint64("direct.seeds", 96, "random programs to run with and without direct pages")

// A busyBoard disturbs its CPU in every way that a machine can, at random times. Unless it
// is direct, it sees every access.
type busyBoard struct {
	cpu    *CPU
	ram    [1 << 16]byte
	rom    [256]byte // which comes and goes over a page
	direct bool

	rng           *rand.Rand
	gap           int64
	next          int64
	reads, writes [256]*[256]byte
	device        uint64 // a hash of the accesses that must reach the bus
}

const (
	busyCode, busyHandler, busyRoutine = 0x02E0, 0x0500, 0x0600
	busyData, busyMirror, busyDevice   = 0x10, 0x11, 0x12 // pages
)

func newBusyBoard(model Model, seed uint64, direct bool, program func(*rand.Rand, *[1 << 16]byte)) *busyBoard {
	b := &busyBoard{direct: direct, rng: rand.New(rand.NewPCG(seed, 1)), gap: 50 << (seed % 8)}
	b.cpu = New(model, b)
	b.cpu.PC, b.cpu.S = busyCode, 0xFF
	program(b.rng, &b.ram)
	for page := range b.reads {
		b.reads[page] = (*[256]byte)(b.ram[page<<8:])
	}
	b.reads[busyMirror], b.reads[busyDevice] = b.reads[busyData], nil
	b.writes = b.reads
	b.disturb()
	return b
}

func (b *busyBoard) disturb() {
	c, r := b.cpu, b.rng
	switch r.IntN(16) {
	case 0, 1:
		c.SetIRQ(true)
	case 2, 3:
		c.SetIRQ(false)
	case 4:
		c.SetNMI(r.IntN(2) == 0)
	case 5, 6:
		b.ram[[...]int{2, busyData << 8}[r.IntN(2)]+r.IntN(4)] = byte(r.IntN(2))
	case 7:
		b.reads[busyData] = [...]*[256]byte{&b.rom, b.writes[busyMirror], nil}[r.IntN(3)]
	case 8:
		page := [...]int{0, 1, 3, busyData, r.IntN(256)}[r.IntN(5)]
		b.reads[page], b.writes[page] = (*[256]byte)(b.ram[page<<8:]), (*[256]byte)(b.ram[page<<8:])
		if n := r.IntN(8); n == 0 {
			b.reads[page] = nil
		} else if n == 1 {
			b.writes[page] = nil
		}
	case 9, 10, 11:
		c.Cycle += r.Int64N(43)
	}
	if b.next = c.Cycle + 1 + r.Int64N(b.gap); b.direct {
		c.ReadPages, c.WritePages, c.Deadline = b.reads, b.writes, b.next
	}
}

func (b *busyBoard) access(pages *[256]*[256]byte, a uint16, write bool) *byte {
	if b.cpu.Cycle >= b.next {
		b.disturb()
	}
	if page := pages[a>>8]; page != nil && (a > 1 || !write) {
		return &page[byte(a)]
	}
	if b.writes[a>>8] == nil || !b.cpu.Discarding() { // see hold
		b.device = b.device*31 + uint64(b.cpu.Cycle)<<16 + uint64(a)
	}
	if a>>8 == busyDevice {
		b.cpu.SetIRQ(false)
	}
	return &b.ram[a]
}

func (b *busyBoard) Read(a uint16) byte     { return *b.access(&b.reads, a, false) }
func (b *busyBoard) Write(a uint16, v byte) { *b.access(&b.writes, a, true) = v }

// waitingLoop makes a loop that is often idle, with a subroutine and an interrupt handler.
func waitingLoop(r *rand.Rand, ram *[1 << 16]byte) {
	some := func(most int, calls bool) (code []byte) {
		for range r.IntN(most + 1) {
			zp, low, page := byte(2+r.IntN(4)), byte(r.IntN(4)), byte(busyData+r.IntN(2))
			choices := [][]byte{
				{0xA5, zp}, {0x85, zp}, {0xA6, zp}, {0xC5, zp}, {0x24, zp}, {0xA9, low}, {0xE6, zp, 0xC6, zp},
				{0xAD, low, page}, {0x8D, low, page}, {0xBD, 0xFF, page - 1}, {0x48, 0x68}, {0x08, 0x78, 0x28},
				{0x58}, {0x78}, {0x18}, {0xEA}, {0xD0, 1, 0xE8}, {0xF0, 2, 0xE6, zp}, {0x85, low},
				{0x20, busyRoutine & 0xFF, busyRoutine >> 8},
			}
			code = append(code, choices[r.IntN(len(choices)-int(bit(!calls)))]...)
		}
		return code
	}
	copy(ram[busyCode+r.IntN(2)*24:], append(some(8, true), 0x4C, busyCode&0xFF, busyCode>>8))
	for a := busyCode; ram[a] == 0; a++ {
		ram[a] = 0xEA
	}
	copy(ram[busyRoutine:], append(some(3, false), 0x60))
	copy(ram[busyHandler:], append(some(3, false), 0x2C, 0, busyDevice, 0x40))
	ram[nmiVector+1], ram[irqVector+1] = busyHandler>>8, busyHandler>>8
}

func randomBytes(r *rand.Rand, ram *[1 << 16]byte) {
	for a := range ram {
		ram[a] = byte(r.Uint32())
	}
}

func TestDirectPagesChangeNothing(t *testing.T) {
	for name, program := range map[string]func(*rand.Rand, *[1 << 16]byte){"loops": waitingLoop, "noise": randomBytes} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range *directSeeds {
				model := Model(seed % 3)
				if err := runAlike(newBusyBoard(model, seed, true, program), newBusyBoard(model, seed, false, program), seed); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
		})
	}
}

func runAlike(fast, slow *busyBoard, seed uint64) error {
	r := rand.New(rand.NewPCG(seed, 2))
	f, s := fast.cpu, slow.cpu
	for watched := uint16(0); s.Cycle < 100_000; {
		on, until, pc := r.IntN(8) == 0, s.Cycle+1+r.Int64N(4000), uint16(r.Uint32())
		for _, c := range []*CPU{f, s} {
			if c.SetBreakpoint(watched, false); on {
				c.SetBreakpoint(c.PC, true)
			}
			if c.mode != running {
				c.Jump(pc)
			}
		}
		watched = s.PC
		arrived := r.IntN(2) == 0 && f.RunDirect(until) || f.Run(until)
		if arrived != s.Run(until) || f.State != s.State || f.current != s.current || fast.device != slow.device {
			return fmt.Errorf("after $%04X the CPU is %+v; want %+v after $%04X", f.current, f.State, s.State, s.current)
		}
	}
	if fast.ram != slow.ram {
		return fmt.Errorf("RAM differs")
	}
	return nil
}

// TestIdleLoopTakesNoTime would not end if the loop were run.
func TestIdleLoopTakesNoTime(t *testing.T) {
	b := newBusyBoard(NMOS, 0, true, func(_ *rand.Rand, ram *[1 << 16]byte) {
		copy(ram[busyCode:], "\x20\x00\x06\x20\x00\x06\xF0\xF8") // JSR, JSR, BEQ
		copy(ram[busyRoutine:], "\x78\xA5\x10\x85\x11\x58\x60")  // SEI, LDA, STA, CLI, RTS
	})
	c := b.cpu
	c.ReadPages, c.State = b.writes, State{PC: busyCode, S: 0xFF}
	c.Deadline = math.MaxInt64
	const turn, turns = 2*(6+2+3+3+2+6) + 3, 1 << 50
	if c.Run(turn * turns); c.Cycle != turn*turns || c.PC != busyCode {
		t.Errorf("stopped at $%04X in cycle %d", c.PC, c.Cycle)
	}
}

// A device may release IRQ between runs, as when a debugger writes to it.
func TestReleasedIRQIsSeenInOneRunAsInSteps(t *testing.T) {
	for _, direct := range []bool{false, true} {
		var ends [2]State
		for i, stride := range []int64{1, 20} {
			b := newBusyBoard(NMOS, 0, direct, func(_ *rand.Rand, ram *[1 << 16]byte) {
				copy(ram[busyCode:], "\x58\xEA\x4C\xE1\x02") // CLI, and a loop
				copy(ram[busyHandler:], "\x4C\x00\x05")
				ram[irqVector+1] = busyHandler >> 8
			})
			c := b.cpu
			if b.next, c.State = math.MaxInt64, (State{PC: busyCode, masked: true}); direct {
				c.Deadline = b.next
			}
			c.SetIRQ(true)
			c.Step()
			for c.SetIRQ(false); c.Cycle < 20; {
				c.Run(min(c.Cycle+stride, 20))
			}
			ends[i] = c.State
		}
		if ends[0] != ends[1] || ends[0].PC != busyHandler {
			t.Errorf("steps end in %+v, and one run in %+v", ends[0], ends[1])
		}
	}
}
