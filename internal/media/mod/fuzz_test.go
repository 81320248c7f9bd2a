package mod_test

import (
	"testing"

	"github.com/vblank-emu/vblank/internal/media/mod"
	"github.com/vblank-emu/vblank/internal/media/mod/modtest"
)

func FuzzParse(f *testing.F) {
	f.Add(whole())
	f.Add(soundtracker())
	f.Add(modtest.File(samples, "428 1 E62", "214 2 B00", "214 2 F21"))
	f.Fuzz(func(t *testing.T, file []byte) {
		mod.Is(file)
		m, err := mod.Parse(file)
		if err != nil {
			return
		}
		for _, s := range m.Samples {
			if s.LoopStart+s.LoopLength > len(s.Data) || s.Volume > 64 {
				t.Errorf("a sample of %d bytes has a loop of %d at %d, and the volume %d", len(s.Data), s.LoopLength, s.LoopStart, s.Volume)
			}
		}
		if len(m.Song()) == 0 || m.Duration() < 0 {
			t.Errorf("its %d steps last %v", len(m.Song()), m.Duration())
		}
	})
}
