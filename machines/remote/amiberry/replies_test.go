package amiberry

import (
	"encoding/json"
	"image"
	"testing"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
)

func FuzzReplies(f *testing.F) {
	for _, seed := range []string{
		"OK", "ERROR\tUnknown command: X", "OK\t{\"id\":3}", "OK\t1f", "OK\t[1]", "OK\tfps=50.0\tidle=3%\tx=NaN\tchip=512KB\tfast=0KB\tbogo=-9KB",
		"OK\tcount=1\tslot=0 address=00000400 type=16 enabled=1", "OK\tPC=00F80002\tSR=2700\tD0=x", "\x89PNG\r\n\x1a\n",
		"OK\tschema_version=1\tcapture_nonce=a\tsource_x=0\tsource_y=0\tsource_width=9\tsource_height=9\tviewport_x=1\tviewport_y=1\tviewport_width=3\tviewport_height=99",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		_, _ = decodePicture([]byte(line))
		reply, err := ipc.Parse("X", line)
		if err != nil {
			return
		}
		_, _ = parseRegisters(reply)
		_, _ = parseBreakpoints(reply)
		_, _ = parseID(reply)
		reply.Commands()
		if h, _ := parseHardware(reply, reply, reply); max(h.chip, h.fast, h.slow) > 8<<20 {
			t.Errorf("the hardware is %+v", h)
		}
		if answer := parseAnswer(reply); !json.Valid(answer) || answer[0] != '{' {
			t.Errorf("%s is no object", answer)
		}
		for _, s := range settings {
			if _, err := json.Marshal(new(Machine).read(s, reply)); err != nil {
				t.Error(err)
			}
		}
		if c, err := parseCapture(reply); err == nil {
			if at, err := c.place(c.source.Max.Sub(image.Pt(1, 1))); err != nil || !at.In(c.viewport) {
				t.Errorf("the last pixel of %+v is at %v (%v)", c, at, err)
			}
		}
	})
}
