package desk

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// Each program plays a tone on one voice alone.
var scopeTones = []struct {
	name, model, source string
	voice               int
	hz                  float64
	named               bool // the chip knows the pitch
}{
	{"SID", "c64", "10 POKE54296,15:POKE54280,29:POKE54285,240:POKE54283,33\n20 GOTO20", 1, 436, true},
	{"samples", "c64", "start sei\n- lda $d012\n and #15\n sta $d418\n jmp -", 3, 977, false},
	{"SN76489", "bbc-b", "10 SOUND 1,-15,89,255\n20 GOTO 20", 2, 450, true},
	{"speaker", "atom", "start lda $b002\n eor #4\n sta $b002\n ldx #197\n- dex\n bne -\n jmp start", 0, 500, false},
	{"Paula", "a500", `	section	code,code_c
start:	lea	$dff000,a5
	move.l	#wave,$b0(a5)
	move.w	#4,$b4(a5)
	move.w	#1000,$b6(a5)
	move.w	#64,$b8(a5)
	move.w	#$8202,$96(a5)
spin:	bra.s	spin
wave:	dc.b	0,90,127,90,0,-90,-127,-90`, 1, 443, true},
}

func playingTone(t testing.TB, model, source string) *session.Session {
	t.Helper()
	s, err := session.New(t.Context(), model, nil)
	if errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	program := session.Source(source)
	if source[0] == '1' {
		program = session.Program{Path: "tone.bas", Data: []byte(source)}
	}
	if _, err := s.Start(t.Context(), program); err != nil {
		t.Fatal(err)
	}
	runTone(t, s, 40)
	return s
}

func runTone(t testing.TB, s *session.Session, frames int64) {
	t.Helper()
	if _, err := s.Run(t.Context(), session.Until{Frames: frames}); err != nil {
		t.Fatal(err)
	}
}

func scopePitch(s Scope) float64 {
	var rises []int
	for i := 1; i < len(s.Trace); i++ {
		if s.Trace[i-1] <= 0 && s.Trace[i] > 0 {
			rises = append(rises, i)
		}
	}
	if len(rises) < 2 {
		return 0
	}
	return float64((len(rises)-1)*len(s.Trace)) / float64(rises[len(rises)-1]-rises[0]) / s.Seconds
}

func TestScopesShowEachVoiceAlone(t *testing.T) {
	for _, tone := range scopeTones {
		t.Run(tone.name, func(t *testing.T) {
			s := playingTone(t, tone.model, tone.source)
			hash, _ := s.StateHash()
			scopes := new(scopesLooker).look(t.Context(), s)
			if after, _ := s.StateHash(); after != hash || len(scopes) <= tone.voice {
				t.Fatalf("%d scopes, and the hash went from %s to %s", len(scopes), hash, after)
			}
			for i, scope := range scopes {
				want := 0.0
				if i == tone.voice {
					want = tone.hz
				}
				if got := scopePitch(scope); math.Abs(got-want) > want/25 || math.Abs(scope.Seconds-0.02) > 0.001 {
					t.Errorf("%s shows %.0f Hz for %v s, not %v Hz", scope.Name, got, scope.Seconds, want)
				}
			}
			if v := scopes[tone.voice]; slices.Max(v.Trace) < 120 || tone.named && (math.Abs(v.Pitch-tone.hz) > 3 || v.Level != 1) {
				t.Errorf("%+v reaches %d", v.Voice, slices.Max(v.Trace))
			}
		})
	}
}

func TestScopesChangeNoSample(t *testing.T) {
	for _, tone := range scopeTones {
		t.Run(tone.name, func(t *testing.T) {
			var clips [2]audio.Clip
			for looks := range clips {
				s := playingTone(t, tone.model, tone.source)
				if err := s.StartSoundRecording(t.Context(), 0); err != nil {
					t.Fatal(err)
				}
				for range 3 {
					if runTone(t, s, 1); looks > 0 {
						new(scopesLooker).look(t.Context(), s)
					}
				}
				clips[looks], _ = s.StopSoundRecording(t.Context())
			}
			if len(clips[0].Samples) == 0 || !slices.Equal(clips[0].Samples, clips[1].Samples) {
				t.Error("the sound differs")
			}
		})
	}
}

func TestScopesShowThePast(t *testing.T) {
	s := playingTone(t, "c64", scopeTones[0].source)
	if err := s.KeepHistory(session.DefaultHistory); err != nil {
		t.Fatal(err)
	}
	var l scopesLooker
	runTone(t, s, 5)
	then, want := s.Now().Frames, l.look(t.Context(), s)
	if err := s.Write(t.Context(), 54283, 8); err != nil {
		t.Fatal(err)
	}
	if got := new(scopesLooker).look(t.Context(), s); !slices.Equal(got[1].Trace, want[1].Trace) {
		t.Error("a write changed what came before it")
	}
	if runTone(t, s, 5); scopePitch(l.look(t.Context(), s)[1]) != 0 {
		t.Error("the tone goes on")
	}
	past, err := s.Past(t.Context(), then, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := l.look(t.Context(), past); !slices.Equal(got[1].Trace, want[1].Trace) {
		t.Error("the past is not as it was")
	}
}

func TestAToneWithTwoRisesStandsStill(t *testing.T) {
	var first []int8
	for shift := range 100 {
		clip := audio.Clip{Rate: 30000, Samples: make([]int16, 1200)}
		for i := range clip.Samples {
			angle := 2 * math.Pi * float64((i+shift)%100) / 100
			clip.Samples[i] = int16(9000*math.Sin(angle) + 15000*math.Sin(2*angle))
		}
		trace := scopeOf(machines.Waveform{Clip: clip}).Trace
		if shift == 0 {
			first = trace
		} else if !slices.Equal(trace, first) {
			t.Fatalf("it moves when %d samples late", shift)
		}
	}
}

func BenchmarkScopes(b *testing.B) {
	for _, tone := range scopeTones {
		b.Run(tone.name, func(b *testing.B) {
			s := playingTone(b, tone.model, tone.source)
			for b.Loop() {
				b.StopTimer()
				runTone(b, s, 1)
				b.StartTimer()
				new(scopesLooker).look(b.Context(), s)
			}
		})
	}
}
