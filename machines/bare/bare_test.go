package bare

import (
	"os"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/internal/state/statetest"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/testroms"
)

func TestEndings(t *testing.T) {
	exit := []byte{0xA9, 7, 0x8D, 0xF0, 0xFF, 0x60}
	for _, c := range []struct {
		name    string
		options Options
		code    []byte
		reason  machines.Reason
		cycles  int64
		message string
	}{
		{"return", Options{}, []byte{0xEA, 0x60}, machines.Prompt, 8, ""},
		{"subroutine", Options{}, []byte{0x20, 0x03, 0x10, 0x60}, machines.Prompt, 18, ""},
		{"exit", Options{ExitPort: true}, exit, machines.Exit, 6, ""},
		{"exit port off", Options{}, exit, machines.Prompt, 12, ""},
		{"BRK", Options{}, []byte{0xEA, 0x00}, machines.Halted, 2, "BRK at $1001"},
		{"BRK with a vector", Options{}, []byte{0xA9, 0x10, 0x8D, 0xFF, 0xFF, 0xA9, 0x0D, 0x8D, 0xFE, 0xFF, 0x00, 0xEA, 0x60, 0x40}, machines.Prompt, 31, ""},
		{"jump to itself", Options{}, []byte{0x4C, 0x00, 0x10}, machines.Halted, 3, "$1000 jumps to itself"},
		{"branch to itself", Options{}, []byte{0xF0, 0xFE, 0xD0, 0xFE}, machines.Halted, 5, "$1002 jumps to itself"},
		{"WAI", Options{CPU: cpu6502.WDC65C02}, []byte{0xCB}, machines.Halted, 0, "WAI at $1000"},
		{"loop", Options{}, []byte{0xE8, 0x4C, 0x00, 0x10}, machines.Cycles, 1000, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := start(t, c.options, machines.Program{Segments: []machines.Segment{{Address: Origin, Data: c.code}}, Entry: Origin})
			stop, err := m.Run(t.Context(), machines.Limit{Idle: true, Cycles: 1000})
			if err != nil || stop.Reason != c.reason || m.Now().Cycles != c.cycles {
				t.Errorf("%q after %d cycles (%v), want %q after %d", stop.Reason, m.Now().Cycles, err, c.reason, c.cycles)
			}
			if (stop.Error != nil) != (c.message != "") || stop.Error != nil && !strings.Contains(stop.Error.Message, c.message) {
				t.Errorf("the error is %v, want %q", stop.Error, c.message)
			}
			if stop.Reason == machines.Exit && stop.ExitCode != 7 {
				t.Errorf("the exit code is %d", stop.ExitCode)
			}
		})
	}
}

func start(t testing.TB, options Options, p machines.Program) *Machine {
	m := New(options)
	if _, err := m.Start(t.Context(), p); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestOutputPort(t *testing.T) {
	file := []byte{0x00, 0x20}
	for _, c := range []byte("a\r\nb\rc\n\n\x00\xff") {
		file = append(file, 0xA9, c, 0x8D, 0xF1, 0xFF)
	}
	m := start(t, Options{}, machines.Program{Name: "a.prg", File: append(file, 0x60)})
	if stop, _ := m.Run(t.Context(), machines.Limit{Idle: true}); stop.Output != "a\nb\nc\n\n" {
		t.Errorf("printed %q", stop.Output)
	}
}

func TestImageStartsAtItsResetVector(t *testing.T) {
	image := make([]byte, 1<<16)
	image[0xFFFC], image[0xFFFD], image[0x1234] = 0x34, 0x12, 0x60
	m := start(t, Options{}, machines.Program{File: image})
	if stop, _ := m.Run(t.Context(), machines.Limit{Idle: true}); stop.Reason != machines.Prompt || m.cpu.PC != 0x1234 {
		t.Errorf("%q at $%04X", stop.Reason, m.cpu.PC)
	}
}

// The suite uses BRK, RTS and the whole stack, none of which may end it early.
func TestDormannEndsAtItsSuccessLoop(t *testing.T) {
	image, err := os.ReadFile(testroms.Suite(t, "Klaus2m5/6502_65C02_functional_tests", "bin_files/6502_functional_test.bin"))
	if err != nil {
		t.Fatal(err)
	}
	m := start(t, Options{}, machines.Program{Segments: []machines.Segment{{Data: image}}, Entry: 0x400})
	if stop, _ := m.Run(t.Context(), machines.Limit{Idle: true, Cycles: 2e8}); stop.Reason != machines.Halted || m.cpu.PC != 0x3469 {
		t.Errorf("%q at $%04X", stop.Reason, m.cpu.PC)
	}
}

func TestFieldList(t *testing.T) {
	var b board
	statetest.Covers(t, &b, func() []byte { return state.Append(nil, b.fields) })
}
