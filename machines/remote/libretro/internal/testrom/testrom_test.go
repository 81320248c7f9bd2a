package testrom

import (
	"math"
	"testing"

	"github.com/vblank-emu/vblank/internal/retrotest"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestCartridgesDoAsTheySay(t *testing.T) {
	retrotest.Need(t, "nestopia", "bsnes_mercury_performance", "gambatte", "mgba")
	for _, c := range []struct {
		core       string
		rom        []byte
		bits       int
		frames     uint32 // in the first space, which is work RAM
		pads, held []uint32
	}{
		{"nestopia", NES(), 8, NESFrames, []uint32{NESPad1, NESPad2}, []uint32{0x81, 0x08}},
		{"bsnes_mercury_performance", SNES(), 16, SNESFrames, []uint32{SNESPad1, SNESPad2}, []uint32{0x180, 0x08}},
		{"gambatte", GB(), 8, GBFrames - GBRAM, []uint32{GBPad - GBRAM}, []uint32{0x11}},
		{"mgba", GBA(), 16, GBAFrames - GBARAM, []uint32{GBAPad - GBARAM}, []uint32{0x11}},
	} {
		t.Run(c.core, func(t *testing.T) {
			check := func(err error) {
				if t.Helper(); err != nil {
					t.Fatal(err)
				}
			}
			ctx := t.Context()
			s, err := session.New(ctx, "libretro", nil)
			check(err)
			defer s.Close()
			run := func(frames int64) (red, blue uint32) {
				_, err := s.Run(ctx, session.Until{Frames: frames})
				check(err)
				picture, err := s.Screenshot(ctx)
				check(err)
				red, _, blue, _ = picture.At(100, 100).RGBA()
				return red, blue
			}
			peek := func(address uint32, bits int) uint32 {
				values, err := s.ReadValues(ctx, "", address, bits, 1)
				check(err)
				return values[0]
			}
			_, err = s.Start(ctx, session.Program{Path: "cartridge", Data: c.rom})
			check(err)
			run(10)

			before := peek(c.frames, 16)
			check(s.StartSoundRecording(ctx, 0))
			red, blue := run(30)
			clip, err := s.StopSoundRecording(ctx)
			check(err)
			if counted := peek(c.frames, 16) - before; counted != 30 || blue < 0x8000 || red > blue {
				t.Errorf("it counts %d frames of 30, with red %#x and blue %#x", counted, red, blue)
			}
			var loudest, pitch float64
			for hertz := 400.0; hertz < 480; hertz++ {
				var re, im float64
				for i, sample := range clip.Samples {
					sin, cos := math.Sincos(2 * math.Pi * hertz * float64(i/clip.Channels) / float64(clip.Rate))
					re, im = re+cos*float64(sample), im+sin*float64(sample)
				}
				if level := math.Hypot(re, im) / float64(len(clip.Samples)); level > loudest {
					loudest, pitch = level, hertz
				}
			}
			if math.Abs(pitch-Tone) > 1 || loudest < 300 {
				t.Errorf("it plays %v Hz at %.0f", pitch, loudest)
			}

			for i, buttons := range [][]string{{"a", "right"}, {"start"}}[:len(c.pads)] {
				check(s.SetPad(ctx, i+1, buttons...))
			}
			if red, blue = run(3); blue > 0x8000 || red < blue && c.core != "gambatte" {
				t.Errorf("with a button held, red is %#x and blue %#x", red, blue)
			}
			for i, address := range c.pads {
				if got := peek(address, c.bits); got != c.held[i] {
					t.Errorf("pad %d is %#x, want %#x", i+1, got, c.held[i])
				}
			}
		})
	}
}
