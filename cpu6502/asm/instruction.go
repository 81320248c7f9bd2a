package asm

import (
	"strings"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/cpu6502/internal/opcode"
)

// A widthRule chooses between zero page and absolute for an address below 256.
type widthRule uint8

const (
	widthShortest widthRule = iota
	widthOnePass            // absolute if it is defined further down
	widthACME               // also if it ever was, or has leading zeros
)

func instructionSet(m cpu6502.Model) *opcode.Set {
	switch m {
	case cpu6502.WDC65C02:
		return opcode.WDC65C02()
	case cpu6502.CMOS65C12:
		return opcode.CMOS65C12()
	}
	return opcode.NMOS()
}

// selectCPU reads the name of a processor, in any dialect's spelling.
func (a *assembler) selectCPU() {
	at := a.mark()
	name := a.word("")
	if name == "" {
		name = a.stringArgument()
	}
	a.cpuNamed = true
	switch strings.TrimPrefix(strings.ToLower(name), "_") {
	case "6502", "6502noillegals":
		a.cpu, a.cpuNamed = opcode.NMOS(), false
	case "6510", "nmos6502", "6502x", "6502i", "6507", "8500", "8502":
		a.cpu = opcode.NMOS()
	case "65c02", "r65c02", "w65c02":
		a.cpu = opcode.WDC65C02()
	case "65sc02", "65c12":
		a.cpu = opcode.CMOS65C12()
	case "default":
		a.cpu, a.cpuNamed = instructionSet(a.CPU), false
	default:
		a.errorAt(at, "the processor %s is not one of 6502, 6510, 65c02 and 65c12", name)
	}
}

// aliases are the other names that assemblers give to mnemonics.
var aliases = map[string]string{
	"aso": "slo", "lse": "sre", "dcm": "dcp", "isb": "isc", "ins": "isc", "asr": "alr",
	"axs": "sbx", "xaa": "ane", "ahx": "sha", "shs": "tas", "lae": "las", "lds": "las",
	"kil": "jam", "hlt": "jam", "dop": "nop", "top": "nop",
	"blt": "bcc", "bge": "bcs", "ina": "inc", "dea": "dec", "clr": "stz",
}

func knownMnemonic(key string) bool {
	return opcode.NMOS().Forms[key] != nil || opcode.WDC65C02().Forms[key] != nil || aliases[key] != ""
}

// instruction assembles the word just read, if it is a mnemonic here.
func (a *assembler) instruction(at int, key string) bool {
	forms := a.cpu.Forms[key]
	if forms == nil || !forms.Documented {
		if !knownMnemonic(key) || a.rareMnemonicIsName(at, key) {
			return false
		}
		if name := aliases[key]; name != "" {
			forms = a.cpu.Forms[name]
		}
		if forms == nil || (key == "ina" || key == "dea") && !forms.Has(opcode.Implied) {
			a.failAt(at, "the %s has no instruction %s; name the processor in the source or choose another model", a.cpu.Name, key)
		}
	} else if a.at(0) == ':' && a.d.colonLabels && a.d.separator != ':' && a.at(1) != '+' && a.at(1) != '-' {
		return false
	}

	size := a.sizeSuffix()
	if a.d.operandLabels {
		kickOperandLabel(a)
	}
	operandAt := a.mark()
	mode, v := a.operand(forms, &size)
	switch {
	case mode == opcode.Implied && key == "dop":
		a.emitAs(true, []byte{0x80}) // swallows the next byte
		return true
	case mode == opcode.Implied && key == "top":
		a.emitAs(true, []byte{0x0c}) // and this the next two
		return true
	case key == "top":
		size = 2
	case mode == opcode.Immediate && key == "lax":
		forms = a.cpu.Forms["lxa"]
	case mode == opcode.Immediate && key == "brk":
		a.emitAs(true, []byte{0, byte(a.fit(operandAt, v, 1))})
		return true
	}
	a.encode(operandAt, key, forms, a.chooseMode(forms, mode, size, v), v)
	return true
}

// rareMnemonicIsName tells a label such as "top" or "sax" from the
// undocumented, foreign or aliased instruction of that name.
func (a *assembler) rareMnemonicIsName(at int, key string) bool {
	if m := a.macros[a.fold(a.file.text[at:a.pos])]; m != nil && a.dialect != ACME {
		return true
	}
	ahead := a.span
	if ahead.peek() == '=' || a.statementFollows() {
		return true
	}
	if c := ahead.peek(); c != '\n' && (c != ':' || ahead.at(1) == '+' || ahead.at(1) == '-') {
		return false
	}
	if a.at(0) == ':' && a.d.separator != ':' {
		return true
	}
	native := a.cpu.Forms[key] != nil || key == "dop" || key == "top"
	if native && a.cpuNamed {
		return false
	}
	return a.d.colonLabels && (a.at(0) == ':' || a.inFirstColumn(at)) && key != "jam"
}

// sizeSuffix reads lda+2 or lda.w and returns the operand's size, or 0.
func (a *assembler) sizeSuffix() int {
	at := a.pos
	if a.at(0) == '+' && class[a.at(1)] == digit {
		if a.pos += 2; a.file.text[at+1] != '1' && a.file.text[at+1] != '2' {
			a.failAt(at, "an operand has 1 or 2 bytes")
		}
		return int(a.file.text[at+1] - '0')
	}
	if a.at(0) != '.' || a.d.ampersandBase == 8 {
		return 0
	}
	switch strings.ToLower(a.word(".")) {
	case ".b", ".z", ".zp", ".zx", ".zy", ".zpx", ".zpy":
		return 1
	case ".w", ".a", ".abs", ".wx", ".wy", ".ax", ".ay", ".absx", ".absy":
		return 2
	}
	a.pos = at
	return 0
}

// sizePrefixes are ca65's and 64tass's ways to the same end.
var sizePrefixes = []string{"z:", "a:", "@b ", "@w "}

// operand parses an operand. Of two sizes, it returns the zero page mode.
func (a *assembler) operand(forms *opcode.Forms, size *int) (opcode.Mode, value) {
	if a.atEnd() || forms.Has(opcode.Implied) && a.accumulator() {
		return opcode.Implied, value{}
	}
	if a.accept("#") {
		return opcode.Immediate, a.number()
	}
	for i, p := range sizePrefixes {
		if a.d.sizePrefixes && a.accept(p) {
			*size = i%2 + 1
		}
	}
	if !forms.Has(opcode.Relative) && a.isIndirect() {
		a.expect("(")
		v := a.number()
		if a.accept(",") {
			a.register("x")
			a.expect(")")
			return opcode.IndirectX, v
		}
		a.expect(")")
		if a.accept(",") {
			a.register("y")
			return opcode.IndirectY, v
		}
		return opcode.ZeroIndirect, v
	}
	v := a.number()
	switch {
	case forms.Has(opcode.ZeroRelative):
		return opcode.ZeroRelative, v
	case !a.accept(","):
		return opcode.Zero, v
	case a.acceptWord("x"):
		return opcode.ZeroX, v
	case !a.acceptWord("y"):
		a.expected("x or y")
	}
	return opcode.ZeroY, v
}

func (a *assembler) register(name string) {
	if !a.acceptWord(name) {
		a.failAt(a.mark(), "expected %s: the indirect modes are (zp,x) and (zp),y", name)
	}
}

// accumulator consumes the "a" of "asl a". In ACME that can be a symbol.
func (a *assembler) accumulator() bool {
	start := a.pos
	if name := a.name(); (name == "a" || name == "A") && a.atEnd() {
		if a.dialect != ACME {
			return true
		}
		if a.guessed = true; !a.live(a.find(name)) {
			return true
		}
	}
	a.pos = start
	return false
}

// isIndirect reports whether brackets enclose the whole address, unlike those
// of (1+2)*3.
func (a *assembler) isIndirect() bool {
	start := a.mark()
	if !a.accept("(") {
		return false
	}
	a.rawArgument()
	indirect := !a.accept(")") || a.atEnd() || a.peek() == ','
	a.pos = start
	return indirect
}

// widened maps each zero page mode to its absolute twin.
var widened = [opcode.Modes]opcode.Mode{
	opcode.Zero: opcode.Absolute, opcode.ZeroX: opcode.AbsoluteX, opcode.ZeroY: opcode.AbsoluteY,
	opcode.ZeroIndirect: opcode.Indirect, opcode.IndirectX: opcode.AbsoluteIndirectX,
}

func (a *assembler) chooseMode(forms *opcode.Forms, short opcode.Mode, size int, v value) opcode.Mode {
	long := widened[short]
	switch {
	case short == opcode.Zero && forms.Has(opcode.Relative):
		return opcode.Relative
	case long == opcode.Implied || size == 1:
		return short
	case size == 2:
		return long
	case !forms.Has(long):
		return short
	case !forms.Has(short):
		return long
	}
	rule := a.d.width
	switch {
	case a.shortest:
	case rule == widthACME && v.hints&wide != 0:
		return long
	case v.hints&forced != 0:
		return short
	case rule != widthShortest && v.hints&(late|narrow) == late:
		return long
	}
	if v.kind == unknown && v.hints&narrow == 0 || v.int() < 0 || v.int() > 255 {
		return long
	}
	return short
}

func (a *assembler) encode(at int, key string, forms *opcode.Forms, mode opcode.Mode, v value) {
	if !forms.Has(mode) {
		var have []string
		for m := range opcode.Modes {
			if forms.Has(m) {
				have = append(have, m.String())
			}
		}
		if mode == opcode.Implied {
			a.failAt(at, "%s needs an operand: %s", key, strings.Join(have, " | "))
		}
		a.failAt(at, "%s cannot take %v on the %s; it takes %s", key, mode, a.cpu.Name, strings.Join(have, " | "))
	}
	n := v.int()
	switch length := mode.Length(); {
	case mode == opcode.Immediate:
		n = a.fit(at, v, 1)
	case mode == opcode.Relative:
		n = a.displacement(at, v, 2)
	case length == 3 && mode != opcode.ZeroRelative:
		if n < 0 || n > 0xffff {
			a.errorAt(at, "the address %d is outside 0 to $ffff", n)
		} else if mode == opcode.Indirect && n&0xff == 0xff && a.cpu == opcode.NMOS() {
			a.warnAt(at, "the 6502 takes the high byte of this vector from $%04x, not $%04x", n&^0xff, n+1)
		}
	case n < 0 || n > 0xff:
		a.errorAt(at, "%s %v needs a zero page address, and $%x is not one", key, mode, n)
	}
	if mode == opcode.ZeroRelative {
		a.expect(",")
		at = a.mark()
		n = n&0xff | a.displacement(at, a.number(), 3)<<8
	}
	code := [3]byte{byte(forms.Code[mode]), byte(n), byte(n >> 8)}
	a.emitAs(true, code[:mode.Length()])
}

func (a *assembler) displacement(at int, target value, length int64) int64 {
	if target.kind == unknown {
		return 0
	}
	// A branch may wrap round the end of memory.
	d := int64(int16(target.int() - a.here().n - length))
	switch {
	case target.int() < 0 || target.int() > 0xffff:
		a.errorAt(at, "the address %d is outside 0 to $ffff", target.int())
	case d < -128 || d > 127:
		a.errorAt(at, "the target is %d bytes away, and a branch reaches -128 to 127; branch round a jmp instead", d)
	}
	return d
}

// fit checks that v fits size bytes, signed or unsigned.
func (a *assembler) fit(at int, v value, size int) int64 {
	n := a.whole(v)
	if bits := 8 * size; size < 4 && !(a.d.truncates && !a.rivals) && (n < -1<<(bits-1) || n >= 1<<bits) {
		hint := ""
		if size == 1 && n > 0 {
			hint = "; < takes the low byte and > the high"
		}
		a.errorAt(at, "%d ($%x) does not fit in %d bits%s", n, n, bits, hint)
	}
	return n
}
