package bare_test

import (
	"context"
	"fmt"
	"log"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/bare"
)

func Example() {
	ctx := context.Background()
	m := bare.New(bare.Options{})
	code := []byte{0xA9, 21, 0x0A, 0x60} // lda #21, asl, rts
	if _, err := m.Start(ctx, machines.Program{Segments: []machines.Segment{{Address: 0x200, Data: code}}, Entry: 0x200}); err != nil {
		log.Fatal(err)
	}
	stop, _ := m.Run(ctx, machines.Limit{Idle: true})
	regs, _ := m.Registers(ctx)
	fmt.Println(stop.Reason, regs.Get("a"), m.Now().Cycles)
	// Output: prompt 42 10
}
