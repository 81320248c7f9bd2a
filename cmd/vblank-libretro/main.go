// Command vblank-libretro runs one libretro core for a machine of vblank's, which starts it
// and speaks to it through its standard input and output. It ends when its input does.
//
// It is a program of its own because a core has one set of globals for each process, and so
// that a core's crash ends nothing else.
package main

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/vblank-emu/vblank/internal/retrowire"
)

func main() {
	if len(os.Args) > 1 || term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(os.Stderr, "vblank-libretro is started by vblank, and takes no arguments: try vblank run game.nes")
		os.Exit(2)
	}
	in, out, err := takePipes()
	if err != nil {
		fail(err)
	}
	requests := make(chan request)
	if err := startThread(func() { serve(requests, out) }); err != nil {
		fail(err)
	}
	// Reading goes on beside the core, so that even one that hangs ends with the pipe.
	for reader := bufio.NewReader(in); ; {
		kind, body, err := retrowire.Receive(reader)
		if err == io.EOF {
			return
		}
		if err != nil {
			fail(err)
		}
		requests <- request{kind, body}
	}
}

func fail(err error) {
	fmt.Fprintln(os.Stderr, "vblank-libretro:", err)
	os.Exit(1)
}

type request struct {
	kind retrowire.Kind
	body []byte
}

func serve(requests <-chan request, out io.Writer) {
	h := new(host)
	for r := range requests {
		kind := retrowire.Done
		body, err := h.answer(r.kind, r.body)
		switch {
		case err != nil:
			kind, body = retrowire.Refused, []byte(err.Error())
		case h.changed:
			kind = retrowire.Changed
		}
		if err := retrowire.Send(out, kind, body); err != nil {
			fail(err)
		}
	}
}
