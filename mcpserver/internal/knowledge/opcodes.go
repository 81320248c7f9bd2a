package knowledge

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/cpu68k"
)

// An opcode6502 is as the disassembler writes it and the CPU runs it.
type opcode6502 struct {
	cpu6502.Instruction
	code byte
}

func opcodesOf(model cpu6502.Model) (all []opcode6502) {
	for code := range 256 {
		all = append(all, opcode6502{cpu6502.Disassemble(model, probeAt, []byte{byte(code), 0x80, 0x12}), byte(code)})
	}
	return all
}

const probeAt = 0x0240

var operands6502 = strings.NewReplacer("#$80", "#", "$1280", "abs", "$80", "zp")

func (o opcode6502) mode() string {
	if o.HasTarget && o.Target != 0x80 && o.Target != 0x1280 {
		return strings.Replace(operands6502.Replace(o.Operand), fmt.Sprintf("$%04x", o.Target), "rel", 1)
	}
	return operands6502.Replace(o.Operand)
}

// probe is memory that holds one instruction, and otherwise $80, so that an index of
// $FF crosses a page and so does a branch.
type probe byte

func (p probe) Write(uint16, byte) {}

func (p probe) Read(address uint16) byte {
	if address == probeAt {
		return byte(p)
	}
	return 0x80
}

// cycles times an opcode on the CPU itself.
func (o opcode6502) cycles(model cpu6502.Model) string {
	run := func(index byte) *cpu6502.CPU {
		cpu := cpu6502.New(model, probe(o.code))
		cpu.PC, cpu.X, cpu.Y = probeAt, index, index
		cpu.Step()
		return cpu
	}
	switch cpu, branch := run(0), strings.HasSuffix(o.mode(), "rel"); {
	case cpu.Halted():
		return "halts"
	case branch && cpu.PC < probeAt:
		return fmt.Sprint(cpu.Cycle-2, "b")
	case branch:
		return fmt.Sprint(cpu.Cycle, "b")
	case run(0xFF).Cycle > cpu.Cycle:
		return fmt.Sprint(cpu.Cycle, "+")
	default:
		return fmt.Sprint(cpu.Cycle)
	}
}

func table6502(model cpu6502.Model, wanted func(opcode6502) bool) string {
	forms := map[string][]string{}
	for _, o := range opcodesOf(model) {
		if wanted(o) {
			form := fmt.Sprintf("%s $%02X %s", o.mode(), o.code, o.cycles(model))
			forms[o.Mnemonic] = append(forms[o.Mnemonic], strings.TrimSpace(form))
		}
	}
	t := newTable("Mnemonic", "Operand, opcode, cycles (+ is 1 more across a page; b is 1 more if taken, 2 if to another page)")
	for _, mnemonic := range slices.Sorted(maps.Keys(forms)) {
		t.row(strings.ToUpper(mnemonic), strings.Join(forms[mnemonic], "; "))
	}
	return t.String()
}

func documented6502() string {
	return table6502(cpu6502.NMOS, func(o opcode6502) bool { return !o.Undocumented })
}

func undocumented6502() string {
	return table6502(cpu6502.NMOS, func(o opcode6502) bool { return o.Undocumented })
}

// changed65C02 lists what the 65C02 adds or times differently.
func changed65C02() string {
	nmos := opcodesOf(cpu6502.NMOS)
	return table6502(cpu6502.WDC65C02, func(o opcode6502) bool {
		old := nmos[o.code]
		return !o.Undocumented && (old.Undocumented || old.cycles(cpu6502.NMOS) != o.cycles(cpu6502.WDC65C02))
	})
}

// modes68000 names operands as the disassembler writes them. The first to match has it.
var modes68000 = [][2]string{
	{"Dn", `d\d`}, {"An", `a\d`}, {"(An)", `\(a\d\)`}, {"(An)+", `\(a\d\)\+`}, {"-(An)", `-\(a\d\)`},
	{"d(An)", `.+\(a\d\)`}, {"d(An,Xn)", `.*\(a\d;.*`}, {"d(PC)", `.+\(pc\)`}, {"d(PC,Xn)", `.*\(pc;.*`},
	{"#", `#.*`}, {"SR", `sr`}, {"CCR", `ccr`}, {"USP", `usp`}, {"list", `[ad]\d[-/].*`}, {"address", `.+`},
}

// A form68000 is all that one mnemonic takes.
type form68000 struct {
	sizes    map[string]bool
	operands [2]map[string]bool
}

func opcodes68000() string {
	conditional := regexp.MustCompile(`^(b|db|s)(t|f|hi|ls|cc|cs|ne|eq|vc|vs|pl|mi|ge|lt|gt|le)$`)
	indexed := strings.NewReplacer(",d0.w)", ";)", "sp", "a7", "usp", "usp") // so that commas part operands
	forms := map[string]*form68000{}
	for op := range 1 << 16 {
		in := cpu68k.Disassemble(0x1000, []byte{byte(op >> 8), byte(op), 0, 6, 0, 6, 0, 6, 0, 6})
		name, size, _ := strings.Cut(in.Mnemonic, ".")
		if name == "dc" {
			continue
		}
		if forms[name] == nil {
			forms[name] = &form68000{map[string]bool{}, [2]map[string]bool{{}, {}}}
		}
		forms[name].sizes[size] = true
		first, second, _ := strings.Cut(indexed.Replace(in.Operand), ",")
		forms[name].operands[0][first], forms[name].operands[1][second] = true, true
	}
	var patterns []*regexp.Regexp
	for _, mode := range modes68000 {
		patterns = append(patterns, regexp.MustCompile("^(?:"+mode[1]+")$"))
	}
	rows := map[string][]string{}
	for name, f := range forms {
		sizes := strings.TrimSpace(strings.Join(slices.Sorted(maps.Keys(f.sizes)), " "))
		rows[conditional.ReplaceAllString(name, "${1}cc")] = []string{sizes, modesOf(f.operands[0], patterns), modesOf(f.operands[1], patterns)}
	}
	t := newTable("Mnemonic", "Sizes", "First operand", "Second operand")
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		t.row(append([]string{name}, rows[name]...)...)
	}
	return t.String() + "\n\nmem is " + writable68000 + ", and pc is " + relative68000 + ". Not every pair of operands is allowed: most need a register on one side."
}

const writable68000, relative68000 = "(An) (An)+ -(An) d(An) d(An,Xn) address", "d(PC) d(PC,Xn)"

func modesOf(operands map[string]bool, patterns []*regexp.Regexp) string {
	var names []string
	for operand := range operands {
		if i := slices.IndexFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(operand) }); i >= 0 {
			names = append(names, modes68000[i][0])
		}
	}
	order := strings.Fields("Dn An " + writable68000 + " " + relative68000 + " # list SR CCR USP")
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(slices.Index(order, a), slices.Index(order, b)) })
	return strings.NewReplacer(writable68000, "mem", relative68000, "pc").Replace(strings.Join(slices.Compact(names), " "))
}
