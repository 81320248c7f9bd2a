package audio

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"
)

func TestWriteWAV(t *testing.T) {
	var got bytes.Buffer
	if err := (Clip{Rate: 44100, Channels: 2, Samples: []int16{1, -2, 0x1234, -32768}}).WriteWAV(&got); err != nil {
		t.Fatal(err)
	}
	const want = "RIFF\x2c\x00\x00\x00WAVE" +
		"fmt \x10\x00\x00\x00\x01\x00\x02\x00\x44\xac\x00\x00\x10\xb1\x02\x00\x04\x00\x10\x00" +
		"data\x08\x00\x00\x00\x01\x00\xfe\xff\x34\x12\x00\x80"
	if got.String() != want {
		t.Errorf("got  %q\nwant %q", got.String(), want)
	}
}

func TestWriteWAVOfAnyLength(t *testing.T) {
	for _, n := range []int{0, 100_001} {
		var got bytes.Buffer
		err := Clip{Rate: 8000, Channels: 1, Samples: make([]int16, n)}.WriteWAV(&got)
		if err != nil || got.Len() != 44+2*n {
			t.Errorf("%d samples: %d bytes, error %v", n, got.Len(), err)
		}
	}
}

func TestWriteWAVRefusesBadClips(t *testing.T) {
	for want, clip := range map[string]Clip{
		"0 channels":          {Rate: 44100},
		"0 samples a second":  {Channels: 1},
		"-1 samples a second": {Rate: -1, Channels: 1},
		"cut short":           {Rate: 44100, Channels: 2, Samples: make([]int16, 3)},
	} {
		var got bytes.Buffer
		if err := clip.WriteWAV(&got); err == nil || !strings.Contains(err.Error(), want) || got.Len() > 0 {
			t.Errorf("want %q and no output, got %v and %d bytes", want, err, got.Len())
		}
	}
}

func TestWriteWAVReportsWriteErrors(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := (Clip{Rate: 8000, Channels: 1}).WriteWAV(w); err != io.ErrClosedPipe {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func TestDuration(t *testing.T) {
	if got := (Clip{Rate: 8000, Channels: 2, Samples: make([]int16, 4000)}).Duration(); got != 250*time.Millisecond {
		t.Errorf("got %v, want 250ms", got)
	}
	if got := (Clip{}).Duration(); got != 0 {
		t.Errorf("the zero clip lasts %v", got)
	}
}
