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
	if err := startThread(func() { serve(bufio.NewReader(in), out) }); err != nil {
		fail(err)
	}
	awaitHangUp(in) // so that even a core that hangs ends with the pipe
}

func fail(err error) {
	fmt.Fprintln(os.Stderr, "vblank-libretro:", err)
	os.Exit(1)
}

func serve(in io.Reader, out io.Writer) {
	for h := new(host); ; {
		request, body, err := retrowire.Receive(in)
		if err == io.EOF {
			os.Exit(0)
		}
		if err != nil {
			fail(err)
		}
		reply := retrowire.Done
		switch body, err = h.answer(request, body); {
		case err != nil:
			reply, body = retrowire.Refused, []byte(err.Error())
		case h.changed:
			reply = retrowire.Changed
		}
		if err := retrowire.Send(out, reply, body); err != nil {
			fail(err)
		}
	}
}
