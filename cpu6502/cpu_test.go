package cpu6502_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502"
)

// printingBus shows every cycle.
type printingBus map[uint16]byte

func (b printingBus) Read(a uint16) byte {
	fmt.Printf("read  $%04X\n", a)
	return b[a]
}

func (b printingBus) Write(a uint16, v byte) { fmt.Printf("write $%04X = %d\n", a, v) }

func Example() {
	cpu := cpu6502.New(cpu6502.NMOS, printingBus{0x0200: 0xE6, 0x0201: 0x10, 0x0010: 41}) // INC $10
	cpu.PC = 0x0200
	cpu.Step()
	fmt.Println(cpu.Cycle, "cycles")
	// Output:
	// read  $0200
	// read  $0201
	// read  $0010
	// write $0010 = 41
	// write $0010 = 42
	// 5 cycles
}

// timedBus asserts an interrupt line in one cycle, and holds RDY from another.
type timedBus struct {
	ram                     [1 << 16]byte
	cpu                     *cpu6502.CPU
	nmi                     bool
	assertAt, holdAt, holds int64
}

func (b *timedBus) tick() {
	if b.cpu.Cycle == b.assertAt && b.nmi {
		b.cpu.SetNMI(true)
	} else if b.cpu.Cycle == b.assertAt {
		b.cpu.SetIRQ(true)
	}
}

func (b *timedBus) Read(a uint16) byte {
	for b.tick(); b.cpu.Cycle >= b.holdAt && b.cpu.Cycle < b.holdAt+b.holds; b.tick() {
		b.cpu.Cycle++
	}
	return b.ram[a]
}

func (b *timedBus) Write(a uint16, v byte) {
	b.tick()
	b.ram[a] = v
}

func TestInterruptTiming(t *testing.T) {
	const (
		origin, irqHandler, nmiHandler = 0x02F0, 0x4000, 0x5000

		masked       = 0x04
		lda, nop     = "\xAD\x00\x00", "\xEA"
		cli, sei     = "\x58", "\x78"
		branch, far  = "\xD0\x00", "\xD0\x20"
		plp, brk     = "\x28", "\x00"
		wai, returns = "\xCB", "\x40"
	)
	for _, test := range []struct {
		name  string
		model cpu6502.Model
		code  string
		p     byte
		bus   timedBus
		next  uint16 // the offset that the interrupt returns to
	}{
		{name: "in the second-to-last cycle", code: lda, bus: timedBus{assertAt: 2}, next: 3},
		{name: "in the last cycle", code: lda, bus: timedBus{assertAt: 3}, next: 4},
		{name: "NMI in the last cycle", code: lda, p: masked, bus: timedBus{assertAt: 3, nmi: true}, next: 4},
		{name: "while the last cycle is held", code: lda, bus: timedBus{assertAt: 5, holdAt: 3, holds: 9}, next: 3},
		{name: "before a branch's operand", code: branch, bus: timedBus{assertAt: 0}, next: 2},
		{name: "in a short branch's operand", code: branch, bus: timedBus{assertAt: 1}, next: 3},
		{name: "in a long branch's third cycle", code: far, bus: timedBus{assertAt: 2}, next: 0x22},
		{name: "before CLI", code: cli, p: masked, next: 2},
		{name: "before a held CLI", code: cli, p: masked, bus: timedBus{holdAt: 1, holds: 4}, next: 1},
		{name: "before PLP", code: plp, p: masked, next: 2},
		{name: "before RTI", code: returns, p: masked, next: 8},
		{name: "during SEI", code: sei, next: 1},
		{name: "while SEI is held", code: sei + cli, bus: timedBus{assertAt: 2, holdAt: 1, holds: 4}, next: 3},
		{name: "NMI taking over BRK", code: brk, bus: timedBus{assertAt: 3, nmi: true}, next: 2},
		{name: "during WAI", model: cpu6502.WDC65C02, code: wai, bus: timedBus{assertAt: 50}, next: 1},
	} {
		b := &test.bus
		copy(b.ram[origin:], test.code+strings.Repeat(nop, 100))
		copy(b.ram[0x0181:], "\x00\xF8\x02") // for PLP and RTI
		b.ram[0xFFFB], b.ram[0xFFFF] = nmiHandler>>8, irqHandler>>8
		cpu := cpu6502.New(test.model, b)
		b.cpu, cpu.PC, cpu.S = cpu, origin, 0x80
		cpu.SetP(test.p)
		cpu.SetBreakpoint(irqHandler, true)
		cpu.SetBreakpoint(nmiHandler, true)
		cpu.Run(100)
		stack := b.ram[0x100+int(cpu.S):]
		if got := (uint16(stack[2]) | uint16(stack[3])<<8) - origin; got != test.next || (cpu.PC == nmiHandler) != b.nmi {
			t.Errorf("%s: went to $%04X, to return to offset %d; want offset %d", test.name, cpu.PC, got, test.next)
		}
	}
}

func TestJamHaltsUntilReset(t *testing.T) {
	b := newTestBoard(cpu6502.NMOS)
	b.ram[0x0200], b.ram[0xFFFD], b.cpu.PC = 0x02, 0x03, 0x0200
	b.cpu.Run(1000)
	if !b.cpu.Halted() || b.cpu.PC != 0x0200 || b.cpu.Cycle != 2 {
		t.Fatalf("halted is %v at $%04X in cycle %d", b.cpu.Halted(), b.cpu.PC, b.cpu.Cycle)
	}
	b.cpu.SetNMI(true)
	if b.cpu.Run(1000); !b.cpu.Halted() || b.cpu.Cycle != 1000 {
		t.Fatalf("after an NMI, halted is %v in cycle %d", b.cpu.Halted(), b.cpu.Cycle)
	}
	if b.cpu.Reset(); b.cpu.Halted() || b.cpu.PC != 0x0300 || b.cpu.Cycle != 1007 {
		t.Errorf("after a reset, halted is %v at $%04X in cycle %d", b.cpu.Halted(), b.cpu.PC, b.cpu.Cycle)
	}
}

// TestAccessesInline guards most of the core's speed.
func TestAccessesInline(t *testing.T) {
	out, err := exec.Command("go", "build", "-gcflags=-m", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, name := range []string{"read", "fetch", "write", "touch", "imm", "idle", "zp"} {
		if !strings.Contains(string(out), "can inline (*CPU)."+name+"\n") {
			t.Errorf("%s no longer inlines", name)
		}
	}
	for _, name := range []string{"word", "bit"} {
		if !regexp.MustCompile(`dash.go.* inlining call to ` + name + "\n").Match(out) {
			t.Errorf("dash now calls %s, and so spills its registers", name)
		}
	}
}
