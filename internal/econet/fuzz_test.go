package econet

import (
	"bytes"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/state"
)

// FuzzRequests gives the file server a packet for each line, whose first byte chooses the port.
func FuzzRequests(f *testing.F) {
	const head = "\x00\x90"
	f.Add(head + "\x00\x01\x02\x04RENAME A D.B\r\n" + head + "\x00\x01\x02\x04CDIR E\r\n" + head + "\x03\x01\x02\x04\x01\x00\x09D\r")
	f.Add(head + "\x01\x91\x02\x04\x00\x19\x00\x00\x00\x19\x00\x00\x04\x00\x00B\r\n\x01data\n" + head + "\x02\x92\x02\x04B\r")
	f.Add(head + "\x06\x01\x02\x04\x00\x00A\r\n" + head + "\x0D\x01\x02\x04\x08\x00\x09\x00\x00\n" + head + "\x09\x08X\n" + head + "\x07\x01\x02\x04\x00")
	f.Fuzz(func(t *testing.T, packets string) {
		c := loggedOn(t, "$.A", "$.D.A")
		for line := range strings.SplitSeq(packets, "\n") {
			if line != "" {
				c.server.receive(packet{station: 7, port: [...]byte{commandPort, dataPort}[line[0]%2], data: line[1:]})
			}
			for i := 0; i < 2 && len(c.server.outbox) > 0; i++ {
				c.server.delivered()
			}
		}
		var loaded client
		if err := state.Load(c.encode(), func(c *state.Codec) { loaded.DiscFields(c); loaded.Fields(c) }); err != nil || !bytes.Equal(loaded.encode(), c.encode()) {
			t.Errorf("the state came back different: %v", err)
		}
	})
}
