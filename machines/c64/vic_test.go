package c64_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

func TestEachVIC(t *testing.T) {
	for _, test := range []struct {
		model     c64.Model
		vic       string
		blackEnds int // the pixel of a character at which an invalid mode ends
		touched   byte
	}{
		{c64.C64C, "6569", 5, 3},
		{c64.PAL, "8565", 1, 0},
		{c64.NTSC, "6567r8", 5, 3},
		{c64.NTSC, "6567r56a", 5, 3},
	} {
		t.Run(test.vic, func(t *testing.T) {
			var r *rig
			for _, name := range []string{"raster", "stolen", "splits"} {
				r = bootRig(t, c64.Options{Model: test.model, VIC: test.vic, ExitPort: true})
				r.start(assembleFile(t, "../../testroms/c64/"+name+".asm"))
				if stop := r.runFrames(50); stop.Reason != machines.Exit || stop.ExitCode != 0 {
					t.Fatalf("%s stopped for %s, at check %d", name, stop.Reason, stop.ExitCode)
				}
			}
			if got := r.peek(2, 1)[0]; got != test.touched {
				t.Errorf("the sprites that met are %d, want %d", got, test.touched)
			}

			r.runFrames(2)
			const black, white, width, left, right = 0, 1, 384, 32, 352
			pixels, dashes := r.pixels(), 0
			for i := 1; i < len(pixels); i++ {

				if x := i % width; x > left && x < right && bytes.Equal(pixels[i-1:i+1], []byte{black, white}) {
					if dashes++; x%8 != test.blackEnds {
						t.Fatalf("a dash ends at %d,%d, want pixel %d of a character", x, i/width, test.blackEnds)
					}
				}
			}
			if dashes < 100 {
				t.Errorf("the picture has only %d dashes", dashes)
			}
		})
	}
}

func TestStateKeepsItsVIC(t *testing.T) {
	old := c64.Options{Model: c64.NTSC, VIC: "6567r56a"}
	saved := bootRig(t, old)
	snapshot := saved.m.Snapshot(false)

	r := bootRig(t, old)
	decoded, err := r.m.Decode(snapshot.Chunks())
	r.check(err)
	r.runFrames(1)
	if r.check(r.m.Restore(decoded)); r.m.StateHash() != saved.m.StateHash() {
		t.Error("the state did not load as saved")
	}
	_, err = bootRig(t, c64.Options{Model: c64.NTSC}).m.Decode(snapshot.Chunks())
	if err == nil || !strings.Contains(err.Error(), "vic=6567r56a") {
		t.Errorf("a machine with a 6567R8 gave %v, want the option that fits", err)
	}
	if _, err := c64.New(c64.Options{VIC: old.VIC}); err == nil || !strings.Contains(err.Error(), "choose 6569 or 8565") {
		t.Errorf("an NTSC chip in a PAL machine gave %v, want the chips that fit", err)
	}
}
