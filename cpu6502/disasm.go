package cpu6502

import (
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/cpu6502/internal/opcode"
)

// Instruction is one disassembled instruction.
type Instruction struct {
	Length   int    // in bytes
	Mnemonic string // lower case; "!byte" for an instruction that is cut short
	Operand  string // such as "($fb),y"; empty if there is none

	// Target is the address that the operand names, before any indexing or
	// indirection; for a branch, where it leads.
	Target    uint16
	HasTarget bool

	Undocumented bool

	before, after string // the operand on either side of the target
	data          string // the bytes, where the mnemonic would assemble to others
}

// Disassemble decodes the instruction at the start of code, which lies at
// address. If code ends inside the instruction, what there is comes back as
// data. Length is 0 only if code is empty.
func Disassemble(model Model, address uint16, code []byte) Instruction {
	if len(code) == 0 {
		return Instruction{}
	}
	set := opcode.NMOS()
	switch model {
	case WDC65C02:
		set = opcode.WDC65C02()
	case CMOS65C12:
		set = opcode.CMOS65C12()
	}
	op := set.Ops[code[0]]
	n := op.Mode.Length()
	if len(code) < n {
		return Instruction{Length: len(code), Mnemonic: "!byte", Operand: byteList(code)}
	}
	in := Instruction{Length: n, Mnemonic: op.Mnemonic, Undocumented: op.Undocumented}
	if set.Forms[op.Mnemonic].Code[op.Mode] != int16(code[0]) {
		in.data = byteList(code[:n])
	}
	in.decodeOperand(op.Mode, address, code[:n])
	return in
}

func (in *Instruction) decodeOperand(mode opcode.Mode, address uint16, code []byte) {
	digits := 4
	switch {
	case mode == opcode.Implied:
		return
	case mode == opcode.Immediate:
		in.Operand = "#" + byteList(code[1:])
		return
	case mode == opcode.Relative || mode == opcode.ZeroRelative:
		in.Target = address + uint16(len(code)) + uint16(int8(code[len(code)-1]))
		if mode == opcode.ZeroRelative {
			in.before = byteList(code[1:2]) + ","
		}
	case len(code) == 2:
		in.Target, digits = uint16(code[1]), 2
		in.before, in.after, _ = strings.Cut(mode.String(), "zp")
	default:
		in.Target = uint16(code[1]) | uint16(code[2])<<8
		in.before, in.after, _ = strings.Cut(mode.String(), "abs")
	}
	in.HasTarget = true
	in.Operand = fmt.Sprintf("%s$%0*x%s", in.before, digits, in.Target, in.after)
}

// WithSymbol returns the instruction with name in place of its target.
func (in Instruction) WithSymbol(name string) Instruction {
	if in.HasTarget {
		in.Operand = in.before + name + in.after
	}
	return in
}

// String is the instruction in ACME's syntax; it assembles to the same bytes.
// An undocumented twin of another opcode is therefore written as data, with
// its meaning in a comment.
func (in Instruction) String() string {
	text := strings.TrimSpace(in.Mnemonic + " " + in.Operand)
	if in.data != "" {
		return "!byte " + in.data + " ; " + text
	}
	return text
}

func byteList(code []byte) string {
	return "$" + strings.ReplaceAll(fmt.Sprintf("% x", code), " ", ",$")
}
