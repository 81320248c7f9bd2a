package examples_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/vblank-emu/vblank/examples"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func start(t *testing.T, name string) *session.Session { return startOn(t, "c64", name) }

func startOn(t *testing.T, model, name string) *session.Session {
	s := must(session.New(t.Context(), model, nil))(t)
	t.Cleanup(func() { s.Close() })
	data := must(examples.Files.ReadFile(name))(t)
	if loaded := must(s.Start(t.Context(), session.Program{Path: name, Data: data}))(t); len(loaded.Warnings) > 0 {
		t.Error(loaded.Warnings)
	}
	return s
}

func TestHello(t *testing.T) {
	stop := must(start(t, "c64/hello.asm").Run(t.Context(), session.Until{}))(t)
	if stop.Reason != machines.Prompt || stop.Output != "HELLO, WORLD!\n" {
		t.Errorf("%+v", stop)
	}
}

func TestRasterBarsAreStable(t *testing.T) {
	ctx, s := t.Context(), start(t, "c64/rasterbars.asm")
	bars := session.Until{Addresses: []uint32{must(s.Address(ctx, "bars"))(t)}}
	want := *must(s.Run(ctx, bars))(t).Beam
	for range 100 {
		if beam := *must(s.Run(ctx, bars))(t).Beam; beam != want {
			t.Fatalf("the bars begin at %v, and before at %v", beam, want)
		}
	}
	picture, colours := must(s.Screenshot(ctx))(t), map[color.Color]bool{}
	for y := 70; y < 200; y++ {
		colours[picture.At(0, y)] = true
		for x := range picture.Bounds().Dx() {
			if picture.At(x, y) != picture.At(0, y) {
				t.Fatalf("row %d changes colour at %d", y, x)
			}
		}
	}
	if len(colours) < 8 {
		t.Errorf("the bars have %d colours", len(colours))
	}
}

func TestSpriteTouchesEveryEdge(t *testing.T) {
	s := start(t, "c64/sprite.asm")
	const x, y = "peek16(across)", "peek(down)"
	frame := session.Until{Addresses: []uint32{must(s.Address(t.Context(), "frame"))(t)}, Watch: []string{x, y}}
	box := [4]int64{999, 0, 999, 0}
	for range 400 {
		at := must(s.Run(t.Context(), frame))(t).Watch
		box = [4]int64{min(box[0], at[x]), max(box[1], at[x]), min(box[2], at[y]), max(box[3], at[y])}
	}
	if box != [4]int64{24, 320, 50, 229} {
		t.Errorf("it moves in %v", box)
	}
}

func TestSoundBeginsOnA(t *testing.T) {
	s := start(t, "c64/sound.asm")
	must(s.Run(t.Context(), session.Until{Addresses: []uint32{must(s.Address(t.Context(), "play"))(t)}}))(t)
	if err := s.StartSoundRecording(t.Context(), 0); err != nil {
		t.Fatal(err)
	}
	if stop := must(s.Run(t.Context(), session.Until{}))(t); stop.Reason != machines.Prompt {
		t.Fatalf("%+v", stop)
	}
	clip := must(s.StopSoundRecording(t.Context()))(t)
	var loudest, pitch float64
	for hertz := 200.0; hertz < 1000; hertz += 5 {
		var re, im float64
		for i, sample := range clip.Samples[clip.Rate/20 : clip.Rate*3/20] {
			sin, cos := math.Sincos(2 * math.Pi * hertz * float64(i) / float64(clip.Rate))
			re, im = re+cos*float64(sample), im+sin*float64(sample)
		}
		if level := math.Hypot(re, im); level > loudest {
			loudest, pitch = level, hertz
		}
	}
	if pitch != 440 {
		t.Errorf("the first note is at %v Hz", pitch)
	}
}
