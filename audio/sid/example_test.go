package sid_test

import (
	"fmt"

	"github.com/vblank-emu/vblank/audio/sid"
)

// Play the A above middle C for a second.
func Example() {
	const clock = 985248 // a PAL C64's

	var chip sid.Chip
	chip.Reset(sid.MOS8580, 0)
	chip.Write(0x18, 15)   // full volume
	chip.Write(0x00, 0x45) // $1D45 is 440 Hz
	chip.Write(0x01, 0x1d)
	chip.Write(0x06, 0xf0) // full sustain
	chip.Write(0x04, 0x21) // sawtooth, gate on

	out := sid.NewRecorder(clock, 48000)
	chip.Sync(clock, out)
	clip := out.Take()
	fmt.Println(len(clip.Samples), "samples,", clip.Duration())
	// Output: 48000 samples, 1s
}

// With no recorder, what a program can read is still exact.
func ExampleChip_Sync() {
	var chip sid.Chip
	chip.Reset(sid.MOS6581, 0)
	chip.Write(0x14, 0xa0) // voice 3 sustains at 10 of 15
	chip.Write(0x12, 0x01) // gate on
	chip.Sync(1_000_000, nil)
	fmt.Printf("ENV3 = $%02X\n", chip.Read(0x1c))
	// Output: ENV3 = $AA
}
