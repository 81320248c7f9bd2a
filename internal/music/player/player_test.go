package player_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/internal/media/psid"
	"github.com/vblank-emu/vblank/internal/music/ear"
	"github.com/vblank-emu/vblank/internal/music/player"
	"github.com/vblank-emu/vblank/internal/music/score"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t testing.TB, model string, p session.Program) *session.Session {
	s := must(session.New(t.Context(), model, nil))
	t.Cleanup(func() { s.Close() })
	must(s.Start(t.Context(), p))
	return s
}

func oneBar(mode, voice, pattern string) *score.Score {
	return must(score.Parse(fmt.Appendf(nil, "{mode: %s, tempo: 140, voices: [{%s, patterns: {a: {%s}}}], timeline: [{bars: 1, layers: {v1: a}}]}", mode, voice, pattern)))
}

func TestRecordingsMatchTheirScores(t *testing.T) {
	for _, c := range []struct{ mode, model, format, adsr string }{
		{"PAL", "c64", "prg", "2, 2, 10, 3"}, {"NTSC", "c64-ntsc", "sid", "0, 9, 0, 0"},
		{"PAL", "c64-ntsc", "prg", "0, 8, 6, 1"}, {"NTSC", "c64c", "prg", "0, 0, 15, 0"},
	} {
		written := oneBar(c.mode, "waveform: saw, adsr: ["+c.adsr+"]", "notes: [A2, C4, C4, r, F#5, E3, r, Bb6], length: 0.5")
		s := start(t, c.model, session.Program{Data: must(must(player.Compile(written)).File(c.format))})
		if err := s.StartSoundRecording(t.Context(), 0); err != nil {
			t.Fatal(err)
		}
		must(s.Run(t.Context(), session.Until{Seconds: 2}))
		verdict := must(ear.Analyse(t.Context(), must(s.StopSoundRecording(t.Context())), ear.Options{})).Judge(ear.Score(written))
		if verdict.Count(ear.Right) != 6 || !verdict.Matches() {
			t.Errorf("%v: %v", c, verdict)
		}
	}
}

// A sounding is voice 1 as one call of the player left it.
type sounding struct {
	seconds, hz float64
	width       int
}

func listen(t *testing.T, model string, written *score.Score) (frames []sounding) {
	s := start(t, model, session.Program{Data: must(player.Compile(written)).PRG()})
	log := s.Machine().(machines.SoundLog)
	log.LogSound(true)
	if stop := must(s.Run(t.Context(), session.Until{Prompt: true})); stop.Reason != machines.Prompt || stop.Error != nil {
		t.Fatalf("the program ended with %+v", stop)
	}
	writes, _ := log.SoundWrites(1 << 14)
	var r [32]int
	clock := float64(s.Info().ClockRate)
	for _, w := range writes {
		if r[w.Register] = int(w.Value); w.Register == 0 && (r[4]&1 != 0 || frames != nil) {
			frames = append(frames, sounding{float64(w.Cycle) / clock, float64(r[1]<<8|r[0]) * clock / (1 << 24), r[3]<<8 | r[2]})
		}
	}
	return frames
}

func cents(hz, from float64) float64 { return 1200 * math.Log2(hz/from) }

func TestEveryPitchUnderBothClocks(t *testing.T) {
	var names []string
	for p := score.Lowest; p <= score.Highest; p++ {
		names = append(names, p.String())
	}
	written := oneBar("NTSC", "id: 1", "frame_rate: 60, notes: ["+strings.Join(names, ", ")+"]")
	for _, model := range []string{"c64", "c64-ntsc"} {
		frames := listen(t, model, written)
		for _, n := range written.Voices[0].Notes {
			f := frames[n.Start]
			off, late := cents(f.hz, n.Pitch.Hz()), (f.seconds-frames[0].seconds)*written.FrameRate-float64(n.Start)
			if math.Abs(off) > 3.2 || math.Abs(late) > 0.2 {
				t.Errorf("%s: %v is %.1f cents off and %.2f frames late", model, n.Pitch, off, late)
			}
		}
	}
}

func TestEffects(t *testing.T) {
	written := oneBar("PAL", "pulse_width: 0.5", "notes: [A4], length: 4, fx: {vibrato: {depth: 1, rate: 3}, pwm_sweep: {depth: 1000, speed: 1}}")
	n := written.Voices[0].Notes[0]
	for i, f := range listen(t, "c64", written)[:n.Length] {
		at := float64(i) / written.FrameRate // the tables have 64 steps, so they lag by up to a tenth of the depth
		if math.Abs(cents(f.hz, 440)-100*n.Vibrato.At(at)) > 11 || math.Abs(float64(f.width-2048)-n.Sweep.At(at)) > 101 {
			t.Fatalf("frame %d has %+v", i, f)
		}
	}
}

func TestSizes(t *testing.T) {
	if s := must(score.Parse([]byte(player.Preset))); len(s.Warnings) > 0 || len(must(player.Compile(s)).PRG()) > 4000 {
		t.Error("the preset is large, or has warnings:", s.Warnings)
	}
	long := must(score.Parse([]byte("{voices: [{patterns: {a: {notes: [C4, E4], frame_rate: 50}}}], timeline: [{bars: 200, layers: {1: a}}]}")))
	if _, err := player.Compile(long); err == nil || !strings.Contains(err.Error(), "room") {
		t.Errorf("got %v", err)
	}
}

// counter notes its song in $02, and counts its calls in $03.
func counter(address uint16) *psid.Tune {
	return &psid.Tune{Address: address, Data: []byte{0x85, 2, 0xA9, 0, 0x85, 3, 0x60, 0xE6, 3, 0x60}, Init: address, Play: address + 7, Songs: 3, DefaultSong: 2, PAL: true}
}

func TestDriver(t *testing.T) {
	timed := counter(0x1000).Bytes()
	timed[0x15] = 4 // song 3
	real := counter(0x1000)
	real.Real, real.Play = true, 0
	real.Data = must(asm.Assemble("", []byte(" sta 2\n sei\n lda #0\n sta 3\n lda #<irq\n sta $314\n lda #>irq\n sta $315\n rts\nirq inc 3\n jmp $ea31"), asm.Options{Origin: 0x1000})).Bytes
	basic := counter(0x0801)
	basic.Real, basic.Basic, basic.Play = true, true, 0
	basic.Data = []byte("\x16\x08\x01\x00\x972,\xc2(780):\x973,77\x00\x00\x00") // 1 POKE2,PEEK(780):POKE3,77
	for _, c := range []struct {
		name, model string
		file        []byte
		song, calls int
	}{
		{"on the screen", "c64", counter(0x0400).Bytes(), 0, 50}, {"under BASIC", "c64", counter(0xB000).Bytes(), 1, 50},
		{"under I/O", "c64", counter(0xD400).Bytes(), 3, 50}, {"at the top", "c64", counter(0xFFF6).Bytes(), 1, 50},
		{"PAL on NTSC", "c64-ntsc", counter(0x1000).Bytes(), 1, 50},
		{"timed", "c64", timed, 3, 60}, {"untimed", "c64", timed, 1, 50},
		{"RSID", "c64", real.Bytes(), 3, 60}, {"BASIC", "c64", basic.Bytes(), 3, 77},
	} {
		s := start(t, c.model, session.Program{Data: c.file, Song: c.song})
		must(s.Run(t.Context(), session.Until{Seconds: 1}))
		if c.song == 0 {
			c.song = 2
		}
		if got := must(s.Read(t.Context(), 2, 2)); int(got[0]) != c.song-1 || math.Abs(float64(int(got[1])-c.calls)) > 1 {
			t.Errorf("%s: song %d was called %d times", c.name, got[0]+1, got[1])
		}
	}
}

func TestDriverKeepsOutOfTheWay(t *testing.T) {
	tune := counter(0x1000)
	for _, c := range []struct {
		page, pages byte
		want        uint16
	}{{0x20, 1, 0x2000}, {0x9F, 0x20, 0x9F00}, {0xFF, 0, 0x0334}} {
		tune.FreePage, tune.FreePages = c.page, c.pages
		if address, code, err := player.Driver(tune, 1, false); err != nil || address != c.want || len(code) > 0x0400-0x0334 {
			t.Errorf("%d bytes at $%04X, want $%04X: %v", len(code), address, c.want, err)
		}
	}
}

// BenchmarkRenderTune records ten seconds of a SID file.
func BenchmarkRenderTune(b *testing.B) {
	const seconds = 10
	file := must(player.Compile(must(score.Parse([]byte(player.Preset))))).SID()
	for b.Loop() {
		s := start(b, "c64", session.Program{Data: file})
		if err := s.StartSoundRecording(b.Context(), 0); err != nil {
			b.Fatal(err)
		}
		must(s.Run(b.Context(), session.Until{Seconds: seconds}))
		must(s.StopSoundRecording(b.Context()))
	}
	b.ReportMetric(seconds*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}
