package audio_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/vblank-emu/vblank/audio"
)

func ExampleClip_WriteWAV() {
	silence := audio.Clip{Rate: 8000, Channels: 1, Samples: make([]int16, 4000)}
	var file bytes.Buffer
	if err := silence.WriteWAV(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(silence.Duration(), "in", file.Len(), "bytes")
	// Output: 500ms in 8044 bytes
}
