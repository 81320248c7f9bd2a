package machinetest_test

import (
	"fmt"
	"testing"

	"github.com/vblank-emu/vblank/machines/machinetest"
)

func TestMultiply(t *testing.T) {
	m := machinetest.New(t, "c64")
	m.LoadFile("multiply.asm")
	got := m.Call("multiply", machinetest.Regs{"a": 12, "x": 11})
	if got.Regs["a"] != 132 || got.Cycles > 200 {
		t.Errorf("multiply(12, 11) = %d in %d cycles", got.Regs["a"], got.Cycles)
	}
	m.MatchScreen("testdata/multiply.png")
}

func Example() {
	t := new(fakeTB) // in a test, its *testing.T

	m := machinetest.New(t, "6502")
	m.LoadFile("multiply.asm")
	got := m.Call("multiply", machinetest.Regs{"a": 12, "x": 11})
	fmt.Println(got.Regs["a"], "in", got.Cycles, "cycles")
	// Output: 132 in 147 cycles
}
