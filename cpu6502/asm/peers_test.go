package asm_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/cpu6502/asm"
)

// ld65Config lays segments out as this package does, from $1000.
const ld65Config = `
MEMORY { ZP: start=2, size=254, file=""; RAM: start=$1000, size=$f000, file=%O; }
SEGMENTS {
	ZEROPAGE: load=ZP, type=zp; CODE: load=RAM; RODATA: load=RAM; DATA: load=RAM; BSS: load=RAM, type=bss;
}`

var peerCommands = map[asm.Dialect][]string{
	asm.ACME:   {"acme -f cbm -o out in"},
	asm.Tass64: {"64tass -q -o out in"},
	asm.DASM:   {"dasm in -oout"},
	asm.CA65:   {"ca65 -o object in", "ld65 -C config -o out object"},
}

// runPeer returns the PRG that the dialect's own assembler makes, and skips
// the test if that is not installed.
func runPeer(t *testing.T, d asm.Dialect, source string) ([]byte, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"in": source, "config": ld65Config} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range peerCommands[d] {
		args := strings.Fields(line)
		if _, err := exec.LookPath(args[0]); err != nil {
			t.Skipf("%s is not on PATH", args[0])
		}
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%s: %w\n%.400s", line, err, out)
		}
	}
	want := read(t, filepath.Join(dir, "out"))
	if d == asm.CA65 {
		want = append([]byte{0x00, 0x10}, want...)
	}
	return want, nil
}

func sameAsPeer(t *testing.T, d asm.Dialect, source string) {
	t.Helper()
	want, err := runPeer(t, d, source)
	if err != nil {
		t.Fatal(err)
	}
	sameBytes(t, d, source, want)
}

func sameBytes(t *testing.T, d asm.Dialect, source string, want []byte) {
	t.Helper()
	p := assemble(t, source, asm.Options{Dialect: d, Origin: 0x1000})
	got := p.PRG()
	for _, l := range p.Lines {
		if from := int(l.Address) - int(p.Address) + 2; from >= 0 && from+l.Length <= min(len(got), len(want)) {
			if g, w := got[from:from+l.Length], want[from:from+l.Length]; !cmp.Equal(g, w) {
				t.Fatalf("line %d: %s\ngot % x, %v makes % x", l.Line, strings.Split(source, "\n")[l.Line-1], g, d, w)
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-%v +ours:\n%s", d, diff)
	}
}

func TestToursMatchPeers(t *testing.T) {
	for d := range peerCommands {
		t.Run(d.String(), func(t *testing.T) {
			source := string(read(t, "testdata/"+d.String()+".asm"))
			if got := assemble(t, source, asm.Options{}).Dialect; got != d {
				t.Errorf("detected %v", got)
			}
			sameAsPeer(t, d, source)
		})
	}
}

func TestEveryOpcodeMatchesACME(t *testing.T) {
	for name, model := range map[string]cpu6502.Model{"6510": cpu6502.NMOS, "w65c02": cpu6502.WDC65C02} {
		source := "*=$1000\n!cpu " + name + "\n"
		for op := range 256 {
			in := cpu6502.Disassemble(model, 0, []byte{byte(op), 0x12, 0x34})
			if in.Undocumented && model != cpu6502.NMOS {
				continue
			}
			if in.Mnemonic[0] == 'b' && in.Mnemonic != "bit" {
				in = in.WithSymbol("*")
			}
			source += " " + in.String() + "\n"
		}
		sameAsPeer(t, asm.ACME, source)
	}
}

func TestSineTablesMatchACME(t *testing.T) {
	sameAsPeer(t, asm.ACME, `*=0
PI = 3.141592653589793
!for i, 0, 360 { !word sin(i*PI/180)*1000, cos(i*PI/180)*1000 }
!for i, 0, 60 { !word tan(i*PI/180)*1000, arctan(i/30.0)/PI*180 }
!for i, -10, 10 { !word arcsin(i/10.0)/PI*180, arccos(i/10.0)/PI*180 }
`)
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices string) string {
	words := strings.Fields(choices)
	return words[g.IntN(len(words))]
}

// expression leaves out brackets, so that precedence decides its value.
func (g generator) expression(prefixes, operators string) string {
	var s string
	for n := g.IntN(4); ; n-- {
		if g.IntN(5) == 0 {
			s += g.pick(prefixes)
		}
		s += g.pick("1 2 3 5 7 31 200 291")
		if g.IntN(3) == 0 {
			// A small right side keeps shifts and divisions in range.
			s += " " + g.pick("<< >> /") + " " + g.pick("1 2 3") + " " + g.pick("& |") + " 77"
		}
		if n == 0 {
			return s
		}
		s += " " + g.pick(operators) + " "
	}
}

func TestPrecedenceMatchesPeers(t *testing.T) {
	for d, c := range map[asm.Dialect]struct{ head, line, prefixes, operators string }{
		asm.ACME:   {"*=$1000", "!word (%s) & $ffff", "- < > !", "+ - * & | xor = != < >= and or"},
		asm.CA65:   {"", ".word (%s) & $ffff", "- < > ~", "+ - * & | ^ = <> < >= && || .xor"},
		asm.Tass64: {"*=$1000", ".word (%s) & $ffff", "- +", "+ - * & | ^"},
		// DASM trips over prefix operators in the middle of long expressions.
		asm.DASM: {" processor 6502\n org $1000", ".word [%s] & $ffff", "0+", "+ - * & | ^ == != < >= && ||"},
	} {
		t.Run(d.String(), func(t *testing.T) {
			g := generator{rand.New(rand.NewPCG(1, uint64(d)))}
			lines := []string{c.head}
			for range 2000 {
				lines = append(lines, " "+fmt.Sprintf(c.line, g.expression(c.prefixes, c.operators)))
			}
			sameAsPeer(t, d, strings.Join(lines, "\n")+"\n")
		})
	}
}

// acmeStatements mixes blocks with operands whose size depends on how and when
// their symbols are defined.
func (g generator) acmeStatements(n, depth int) string {
	operand := func() string {
		term := func() string { return g.pick("1 $12 $0012 %000000011 300 s0 s1 s2 s3 s4 s5 v *&255 'a'") }
		return g.pick("0+ 0+ < > 0+<") + term() + g.pick("+ | & > = xor") + " " + term()
	}
	var b strings.Builder
	for range n {
		block := func() string { return " {\n" + g.acmeStatements(3, depth+1) + "}" }
		switch k := g.IntN(14 - 6*min(depth/2, 1)); k {
		case 0, 1, 2:
			b.WriteString(g.pick("lda sta cmp adc") + " " + strings.ReplaceAll(operand(), "xor", " xor") + g.pick(",x ,y ;"))
		case 3:
			b.WriteString(g.pick("lda ldx inc bit") + " " + g.pick("s0 s1 s2 s3 s4 s5 v"))
		case 4:
			b.WriteString("+m " + g.pick("s0 s1 s4 s5 $0001 2 <s5"))
		case 5:
			b.WriteString("- bne + : bne -\n+")
		case 6:
			b.WriteString(g.pick("!pet !scr !text !raw") + ` "aZ@[_ 1", 'b', <*`)
		case 7:
			b.WriteString("!set v = " + g.pick("1 $0002 300 s0 s5 <s4"))
		case 8:
			b.WriteString("!if " + g.pick("0 1") + block() + " else" + block())
		case 9:
			b.WriteString(fmt.Sprintf("!for i%d, 1, %s", depth, g.pick("0 1 3")) + block())
		case 10:
			b.WriteString("!zone" + block())
		case 11:
			b.WriteString("!pseudopc " + g.pick("$20 $c000") + block())
		case 12:
			b.WriteString("!ct " + g.pick("pet scr raw") + block())
		case 13:
			b.WriteString("!xor " + g.pick("1 $80") + block())
		}
		b.WriteString("\n")
	}
	return b.String()
}

func TestGeneratedProgramsMatchACME(t *testing.T) {
	refused := 0
	for seed := range uint64(100) {
		g := generator{rand.New(rand.NewPCG(2, seed))}
		source := "*=$1000\n!set v = 0\n!macro m .a { lda .a : ldx .a+1 }\n"
		for _, i := range g.Perm(6) {
			source += fmt.Sprintf("s%d = %s\n%s", i, g.pick("5 $05 $0005 $1234 <end end"), g.acmeStatements(8, 0))
		}
		source += "end rts\n"
		// ACME refuses a program in which an operand's size changes between passes.
		if want, err := runPeer(t, asm.ACME, source); err != nil {
			refused++
		} else {
			sameBytes(t, asm.ACME, source, want)
		}
	}
	if t.Logf("ACME refused %d of 100", refused); refused > 40 {
		t.Error("too few programs were compared")
	}
}
