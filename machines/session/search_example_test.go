package session_test

import (
	"context"
	"fmt"
	"log"

	"github.com/vblank-emu/vblank/machines/session"
)

func ExampleSession_Search() {
	ctx := context.Background()
	s, err := session.New(ctx, "6502", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	if _, err := s.Start(ctx, session.Source("start dec lives\n rts\nlives !byte 3\nlevel !byte 3")); err != nil {
		log.Fatal(err)
	}

	if _, err := s.Search(ctx, session.Search{Value: new(int64(3))}); err != nil {
		log.Fatal(err)
	}
	if _, err := s.Run(ctx, session.Until{Prompt: true}); err != nil {
		log.Fatal(err)
	}
	found, err := s.Search(ctx, session.Search{Compare: session.Decreased, Narrow: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, address := range found.Addresses {
		fmt.Println(s.Place(address).Symbol)
	}
	// Output: lives
}
