// Library runs a few lines of assembly on a C64, and looks at what they did.
//
//	go run ./examples/library
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/vblank-emu/vblank/machines/session"
)

const source = `
        * = $c000
start   ldx #0
-       txa
        clc
        adc #'A'
        jsr $ffd2       ; CHROUT
        inx
        cpx #26
        bne -
        stx letters
        rts
letters !byte 0
`

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	s, err := session.New(ctx, "c64", nil)
	if err != nil {
		return err
	}
	defer s.Close()

	if _, err := s.Start(ctx, session.Source(source)); err != nil {
		return err
	}
	stop, err := s.Run(ctx, session.Until{Prompt: true})
	if err != nil {
		return err
	}
	letters, err := s.Eval(ctx, "peek(letters)")
	if err != nil {
		return err
	}
	fmt.Printf("%d letters: %s\n", letters, stop.Output)
	return nil
}
