// Package regs6502 gives the registers of a 6502 their names, for every machine
// that has one.
package regs6502

import (
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/machines"
)

// Get lists the registers.
func Get(s *cpu6502.State) machines.Registers {
	return machines.Registers{
		{Name: "pc", Value: uint32(s.PC)},
		{Name: "a", Value: uint32(s.A)},
		{Name: "x", Value: uint32(s.X)},
		{Name: "y", Value: uint32(s.Y)},
		{Name: "s", Value: uint32(s.S)},
		{Name: "p", Value: uint32(s.P())},
	}
}

// With returns s with the listed registers changed.
func With(s cpu6502.State, regs machines.Registers) (cpu6502.State, error) {
	for _, r := range regs {
		limit := uint32(0xFF)
		switch v := byte(r.Value); strings.ToLower(r.Name) {
		case "pc":
			s.Jump(uint16(r.Value))
			limit = 0xFFFF
		case "a":
			s.A = v
		case "x":
			s.X = v
		case "y":
			s.Y = v
		case "s", "sp":
			s.S = v
		case "p":
			s.SetP(v)
		default:
			return s, fmt.Errorf("a 6502 has no register %q: it has pc, a, x, y, s and p", r.Name)
		}
		if r.Value > limit {
			return s, fmt.Errorf("register %s cannot hold %d: the most is %d", r.Name, r.Value, limit)
		}
	}
	return s, nil
}

// Flag returns the register and the bit that hold a flag, named by its letter.
func Flag(name string) (register string, bit int, ok bool) {
	bit, ok = map[string]int{"c": 0, "z": 1, "i": 2, "d": 3, "v": 6, "n": 7}[name]
	return "p", bit, ok
}
