package session_test

import (
	"context"
	"fmt"
	"log"

	"github.com/vblank-emu/vblank/machines/session"
)

func ExampleRunner() {
	ctx := context.Background()
	s, err := session.New(ctx, "6502", nil)
	if err != nil {
		log.Fatal(err)
	}
	r := session.NewRunner(s)
	defer r.Close()

	err = r.Do(ctx, func(s *session.Session) error {
		if _, err := s.Start(ctx, session.Source("* = $1000\nloop inx\n jmp loop")); err != nil {
			return err
		}
		_, err := s.SetBreakpoint(session.Breakpoint{Address: 0x1000, Condition: "x == 200"})
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := r.Start(ctx, session.Pace{}); err != nil {
		log.Fatal(err)
	}
	if err := r.Wait(ctx); err != nil {
		log.Fatal(err)
	}
	stop, err := r.Status(ctx)
	fmt.Println(stop.Reason, stop.Place.Symbol, stop.Registers["x"], err)
	// Output: breakpoint loop 200 <nil>
}
