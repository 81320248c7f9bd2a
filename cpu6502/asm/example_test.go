package asm_test

import (
	"fmt"

	"github.com/vblank-emu/vblank/cpu6502/asm"
)

func ExampleAssemble() {
	p, err := asm.Assemble("flash.asm", []byte(`
		* = $c000
		!macro flash .register { inc .register }
loop		+flash $d020
		jmp loop`), asm.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%v: % x at $%04x\n", p.Dialect, p.Bytes, p.Symbols["loop"])
	// Output: acme: ee 20 d0 4c 00 c0 at $c000
}

func ExampleErrorList() {
	_, err := asm.Assemble("bad.asm", []byte("lda #1/0\njmp nowhere"), asm.Options{})
	fmt.Println(err)
	// Output:
	// bad.asm:1:7: division by zero
	// bad.asm:2:5: nowhere is not defined
}
