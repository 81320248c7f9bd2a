package cpu6502_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/cpu6502/asm"
)

func ExampleDisassemble() {
	code := []byte{0xb1, 0xfb, 0x20, 0xd2, 0xff, 0xd0, 0xf9}
	for address := uint16(0xc000); len(code) > 0; {
		in := cpu6502.Disassemble(cpu6502.NMOS, address, code)
		if in.HasTarget && in.Target == 0xffd2 {
			in = in.WithSymbol("CHROUT")
		}
		fmt.Printf("%04x  %v\n", address, in)
		address, code = address+uint16(in.Length), code[in.Length:]
	}
	// Output:
	// c000  lda ($fb),y
	// c002  jsr CHROUT
	// c005  bne $c000
}

func TestDisassemblyText(t *testing.T) {
	for _, c := range []struct {
		model cpu6502.Model
		code  string
		want  string
	}{
		{cpu6502.NMOS, "\xad\x12\x00", "lda $0012"},
		{cpu6502.NMOS, "\xa7\x12", "lax $12"},
		{cpu6502.NMOS, "\xeb\x01", "!byte $eb,$01 ; sbc #$01"},
		{cpu6502.NMOS, "\xd0\x80", "bne $ff82"},
		{cpu6502.NMOS, "\x4c\x00", "!byte $4c,$00"},
		{cpu6502.NMOS, "", ""},
		{cpu6502.WDC65C02, "\x8f\x12\xfd", "bbs0 $12,$0000"},
		{cpu6502.WDC65C02, "\x7c\x34\x12", "jmp ($1234,x)"},
		{cpu6502.CMOS65C12, "\xcb", "!byte $cb ; nop"},
	} {
		in := cpu6502.Disassemble(c.model, 0, []byte(c.code))
		if in.String() != c.want || in.Length != len(c.code) {
			t.Errorf("% x = %q of length %d, want %q", c.code, in, in.Length, c.want)
		}
	}
}

func TestDisassemblyAssemblesBack(t *testing.T) {
	for _, model := range []cpu6502.Model{cpu6502.NMOS, cpu6502.WDC65C02, cpu6502.CMOS65C12} {
		for op := range 256 {
			for _, operand := range [][2]byte{{0x12, 0}, {0x80, 0xfe}} {
				code := []byte{byte(op), operand[0], operand[1]}
				in := cpu6502.Disassemble(model, 0x10, code)
				p, err := asm.Assemble("", []byte(in.String()), asm.Options{CPU: model, Origin: 0x10})
				if err != nil {
					t.Fatalf("%v: %v: %v", model, in, err)
				}
				if !bytes.Equal(p.Bytes, code[:in.Length]) {
					t.Errorf("%v: % x is %q, which assembles to % x", model, code[:in.Length], in, p.Bytes)
				}
			}
		}
	}
}
