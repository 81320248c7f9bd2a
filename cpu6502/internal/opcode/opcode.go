// Package opcode names the instructions of the 6502 family, for the assembler
// and the disassembler. It says how they are written, not what they do.
package opcode

import (
	"strings"
	"sync"
)

// Mode is an addressing mode.
type Mode uint8

// The addressing modes. Implied includes the accumulator.
const (
	Implied Mode = iota
	Immediate
	Zero
	ZeroX
	ZeroY
	Absolute
	AbsoluteX
	AbsoluteY
	Indirect
	IndirectX
	IndirectY
	ZeroIndirect
	AbsoluteIndirectX
	Relative
	ZeroRelative
	Modes
)

var modes = [Modes]struct {
	code, syntax string
	length       int
}{
	Implied:           {"", "no operand", 1},
	Immediate:         {"#", "#value", 2},
	Zero:              {"z", "zp", 2},
	ZeroX:             {"zx", "zp,x", 2},
	ZeroY:             {"zy", "zp,y", 2},
	Absolute:          {"a", "abs", 3},
	AbsoluteX:         {"ax", "abs,x", 3},
	AbsoluteY:         {"ay", "abs,y", 3},
	Indirect:          {"ia", "(abs)", 3},
	IndirectX:         {"ix", "(zp,x)", 2},
	IndirectY:         {"iy", "(zp),y", 2},
	ZeroIndirect:      {"iz", "(zp)", 2},
	AbsoluteIndirectX: {"iax", "(abs,x)", 3},
	Relative:          {"r", "target", 2},
	ZeroRelative:      {"zr", "zp,target", 3},
}

// Length is the size of an instruction in this mode, opcode included.
func (m Mode) Length() int { return modes[m].length }

// String shows how the operand is written.
func (m Mode) String() string { return modes[m].syntax }

// Op is one opcode.
type Op struct {
	Mnemonic     string
	Mode         Mode
	Undocumented bool
}

// Forms holds the opcode of each mode of one mnemonic, or -1.
type Forms struct {
	Code       [Modes]int16
	Documented bool // in at least one mode
}

// Has reports whether the mnemonic can be used in mode m.
func (f *Forms) Has(m Mode) bool { return f.Code[m] >= 0 }

// Set is the instruction set of one processor. It must not be changed.
type Set struct {
	Name string
	Ops  [256]Op
	// Forms is keyed by lower-case mnemonic. Of opcodes that are written
	// alike it holds the documented one, or else the lowest.
	Forms map[string]*Forms
}

// The instruction sets, built on first use.
var (
	NMOS      = sync.OnceValue(func() *Set { return build("6502", nmos) })
	WDC65C02  = sync.OnceValue(func() *Set { return build("65C02", cmos) })
	CMOS65C12 = sync.OnceValue(func() *Set { return build("65C12", without65C02Extras(cmos)) })
)

// without65C02Extras turns the bit instructions, WAI and STP into the
// one-byte no-ops that the 65C12 has in their place.
func without65C02Extras(matrix string) string {
	cells := strings.Fields(matrix)
	for code := range cells {
		if code&3 == 3 {
			cells[code] = "*nop"
		}
	}
	return strings.Join(cells, " ")
}

func build(name, matrix string) *Set {
	s := &Set{Name: name, Forms: map[string]*Forms{}}
	for code, cell := range strings.Fields(matrix) {
		cell, undocumented := strings.CutPrefix(cell, "*")
		mnemonic, modeCode, _ := strings.Cut(cell, ".")
		mode := Implied
		for modes[mode].code != modeCode {
			mode++
		}
		s.Ops[code] = Op{mnemonic, mode, undocumented}

		f := s.Forms[mnemonic]
		if f == nil {
			f = new(Forms)
			for m := range f.Code {
				f.Code[m] = -1
			}
			s.Forms[mnemonic] = f
		}
		if !undocumented || !f.Has(mode) {
			f.Code[mode] = int16(code)
		}
		f.Documented = f.Documented || !undocumented
	}
	return s
}
