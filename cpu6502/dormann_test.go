package cpu6502_test

import (
	"math"
	"os"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/testroms"
)

// testBoard is flat RAM, with the port through which Klaus Dormann's interrupt test
// drives IRQ and NMI.
type testBoard struct {
	ram      [1 << 16]byte
	cpu      *cpu6502.CPU
	feedback bool
}

const feedbackPort = 0xBFFC

func newTestBoard(model cpu6502.Model) *testBoard {
	b := new(testBoard)
	b.cpu = cpu6502.New(model, b)
	b.cpu.Deadline = math.MaxInt64
	for page := range 256 {
		b.cpu.ReadPages[page] = (*[256]byte)(b.ram[page<<8:])
	}
	b.cpu.WritePages = b.cpu.ReadPages
	b.cpu.WritePages[feedbackPort>>8] = nil
	return b
}

func (b *testBoard) Read(a uint16) byte { return b.ram[a] }

func (b *testBoard) Write(a uint16, v byte) {
	if b.ram[a] = v; b.feedback && a == feedbackPort {
		b.cpu.SetIRQ(v&1 != 0)
		b.cpu.SetNMI(v&2 != 0)
	}
}

func (b *testBoard) load(t testing.TB, repo, path string, address uint16) {
	image, err := os.ReadFile(testroms.Suite(t, repo, path))
	if err != nil {
		t.Fatal(err)
	}
	copy(b.ram[address:], image)
}

const (
	dormann    = "Klaus2m5/6502_65C02_functional_tests"
	functional = "bin_files/6502_functional_test.bin"
)

func TestDormann(t *testing.T) {
	for _, test := range []struct {
		name              string
		model             cpu6502.Model
		repo, path        string
		load, start, pass uint16
	}{
		{"functional", cpu6502.NMOS, dormann, functional, 0, 0x0400, 0x3469},
		{"functional on CMOS", cpu6502.WDC65C02, dormann, functional, 0, 0x0400, 0x3469},
		{"extended", cpu6502.WDC65C02, dormann, "bin_files/65C02_extended_opcodes_test.bin", 0, 0x0400, 0x24F1},
		{"extended on 65C12", cpu6502.CMOS65C12, "TomHarte/CLK", "OSBindings/Mac/Clock SignalTests/Klaus Dormann/65C02_no_Rockwell_test.bin", 0, 0x0400, 0x11E0},
		{"decimal", cpu6502.NMOS, "JetSetIlly/Gopher2600", "hardware/cpu/tests/klaus2m5/decimal_mode/6502_decimal_test.bin", 0x0200, 0x0200, 0x024B},
		{"interrupt", cpu6502.NMOS, "mre/mos6502", "tests/assets/6502_interrupt_test.bin", 0, 0x0400, 0x06E8},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			b := newTestBoard(test.model)
			b.load(t, test.repo, test.path, test.load)
			if b.feedback = test.name == "interrupt"; b.feedback {
				b.ram[feedbackPort] = 0
			}
			b.cpu.PC, b.cpu.S = test.start, 0xFF
			b.cpu.SetBreakpoint(test.pass, true)
			if !b.cpu.Run(120_000_000) {
				t.Fatalf("trapped at $%04X", b.cpu.PC)
			}
			const decimalError = 0x0B
			if test.name == "decimal" && b.ram[decimalError] != 0 {
				t.Error("the test ended with its error flag set")
			}
		})
	}
}

func BenchmarkFunctionalTest(b *testing.B) {
	board := newTestBoard(cpu6502.NMOS)
	for b.Loop() {
		board.load(b, dormann, functional, 0)
		board.cpu.PC = 0x0400
		board.cpu.Run(board.cpu.Cycle + 90_000_000)
	}
	b.ReportMetric(float64(board.cpu.Cycle)/b.Elapsed().Seconds()/1e6, "MHz")
}
