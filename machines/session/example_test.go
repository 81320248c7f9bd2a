package session_test

import (
	"context"
	"fmt"
	"log"

	"github.com/vblank-emu/vblank/machines/session"
)

func Example() {
	ctx := context.Background()
	s, err := session.New(ctx, "c64", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	_, err = s.Start(ctx, session.Source(`
		ldx #0
	-	lda text,x
		jsr $ffd2
		inx
		cpx #6
		bne -
		rts
	text	!pet "hello", 13`))
	if err != nil {
		log.Fatal(err)
	}
	stop, err := s.Run(ctx, session.Until{Prompt: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(stop.Reason, ": ", stop.Output)
	// Output: prompt: HELLO
}

// A bare CPU times a routine with no interrupts or video in the way.
func ExampleSession_Run() {
	ctx := context.Background()
	s, err := session.New(ctx, "6502", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	_, err = s.Start(ctx, session.Source(`
	sum = $10
		ldx #10
	-	txa
		adc sum
		sta sum
		dex
		bne -
		rts`))
	if err != nil {
		log.Fatal(err)
	}
	stop, err := s.Run(ctx, session.Until{Prompt: true, Watch: []string{"peek(sum)"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(stop.Watch["peek(sum)"], "in", stop.CyclesRun, "cycles")
	// Output: 55 in 137 cycles
}

func ExampleAssemble() {
	code, err := session.Assemble("c64", session.Source("flash inc $d020\n jmp flash"))
	if err != nil {
		log.Fatal(err)
	}
	address, data := code.Image()
	fmt.Printf("$%04X: % X\n", address, data)
	// Output: $C000: EE 20 D0 4C 00 C0
}
