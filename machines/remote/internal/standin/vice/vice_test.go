package vice

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestServesOneClientAtATime(t *testing.T) {
	s := Start(t, Options{RealTime: true})
	first := dial(t, s.Address())
	if !first.silent() || s.Stopped() {
		t.Error("connecting stopped the machine")
	}
	first.checkpoint(0x0002, 0x0002, true, execute)
	second := dial(t, s.Address())
	if second.write(2, 0x14, nil); !second.silent() || !s.Stopped() {
		t.Error("the second client was served")
	}
	first.conn.Close()
	var kinds []byte
	for range 4 {
		kinds = append(kinds, second.read().kind)
	}
	if want := []byte{registerInfo, stoppedEvent, checkpointInfo, 0x14}; !bytes.Equal(kinds, want) {
		t.Errorf("when the first had gone the second heard %x, want %x", kinds, want)
	}
	if got := s.Commands(); !bytes.Equal(got, []byte{0x12, 0x14}) {
		t.Errorf("the commands were %x", got)
	}
}

func TestVersions(t *testing.T) {
	failure := func(c *talk, version, command byte, body ...byte) status {
		for c.write(version, command, body); ; {
			if f := c.read(); !f.event {
				return status(f.failure)
			}
		}
	}
	old := dial(t, Start(t, Options{Version: "3.5"}).Address())
	if old.write(2, 0x81, nil); !old.silent() || failure(old, 1, 0x85) != unknownCommand || failure(old, 1, 0x51, sized("WarpMode")...) != ok {
		t.Error("3.5 must ignore the second API, lack a version and have WarpMode")
	}
	for o, want := range map[Options]status{{Version: "3.9"}: unknownCommand, {NoHistory: true}: failed, {}: ok} {
		if got := failure(dial(t, Start(t, o).Address()), 2, 0x86, 0, 1, 0, 0, 0); got != want {
			t.Errorf("%+v: the history gives %02x, want %02x", o, got, want)
		}
	}
	for o, want := range map[Options]int{{Version: "3.11"}: 21 + 504*312, {NTSC: true}: 17 + 520*263} {
		if got := len(dial(t, Start(t, o).Address()).get(0x84, true, false)); got != want {
			t.Errorf("%+v: the display has %d bytes, want %d", o, got, want)
		}
	}
}

func TestStopsAfterAutostart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.prg")
	if err := os.WriteFile(path, unhex("0108 0b08 0a00 9e32303631 000000 a97b 8d00c1 60"), 0o666); err != nil {
		t.Fatal(err)
	}
	c := dial(t, Start(t, Options{StopsAfterAutostart: true}).Address())
	c.ask(0xDD, pack(true, uint16(0), sized(path)), stoppedEvent)
	ran := func() bool { return c.peek(0xC100, 1)[0] == 0x7B }
	if ran() || c.peek(0x0801, 1)[0] != 0x0B {
		t.Error("the program must be loaded, and frozen")
	}
	c.await("it has run", ran)
}
