package session_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
	"github.com/vblank-emu/vblank/testroms"
)

// restless mixes keys, the joystick, the SID and the beam into what it shows.
const restless = `
start   lda #$ff
        sta $d40f
        sta $d015
        lda #$81
        sta $d412
loop    jsr $ffe4
        eor $dc00
        adc $d41b
        adc $d012
        adc $fb
        sta $fb
        tax
        inc $0400,x
        sta $d020
        sta $d001
        jmp loop
helper  inc $fb
        rts
`

func hashOf(t testing.TB, s *session.Session) string {
	t.Helper()
	hash, err := s.StateHash()
	check(t, err)
	return hash
}

func pictureOf(t testing.TB, s *session.Session) []byte {
	t.Helper()
	frame, err := s.Screenshot(t.Context())
	check(t, err)
	var b bytes.Buffer
	check(t, frame.WritePNG(&b))
	return b.Bytes()
}

// meddle does the same random thing to each session, taking no time.
func meddle(t *testing.T, rng *rand.Rand, sessions ...*session.Session) {
	ctx, kind, n := t.Context(), rng.IntN(7), rng.IntN(32)
	for _, s := range sessions {
		switch kind {
		case 0:
			check(t, s.Write(ctx, 0xFB, byte(n)))
		case 1:
			check(t, s.SetKey(ctx, "Q", n&1 == 0))
		case 2:
			check(t, s.SetJoystick(ctx, 2, machines.Stick(n)))
		case 3:
			check(t, s.Queue(ctx, "AB"))
		case 4:
			check(t, s.SetRegisters(ctx, session.Registers{"y": uint32(n)}))
		case 5:
			_, err := s.Load(ctx, session.Program{Path: "data.bin", Data: []byte{byte(n), 0xFF}, Address: "$0410"})
			check(t, err)
		}
	}
}

func forSeeds(t *testing.T, test func(t *testing.T, rng *rand.Rand, s *session.Session)) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := start(t, "c64", restless)
			check(t, s.KeepHistory(session.DefaultHistory))
			runOK(t, s, session.Until{Frames: 3})
			test(t, rand.New(rand.NewPCG(seed, 6)), s)
		})
	}
}

func TestGoingBackIsExact(t *testing.T) {
	forSeeds(t, func(t *testing.T, rng *rand.Rand, s *session.Session) {
		for range 12 {
			meddle(t, rng, s)
			hash, picture, then := hashOf(t, s), pictureOf(t, s), s.Now()
			var back session.Back
			kind := rng.IntN(3)
			for range 1 + rng.IntN(3) {
				switch n := 1 + rng.IntN([]int{3, 50, 30_000}[rng.IntN(3)]); kind {
				case 0:
					back.Steps += n
					runOK(t, s, session.Until{Steps: n})
				case 1:
					back.Cycles += runOK(t, s, session.Until{Cycles: int64(20 * n)}).CyclesRun
				default:
					back.Frames += runOK(t, s, session.Until{Frames: int64(1 + n%50)}).FramesRun
				}
				meddle(t, rng, s)
			}
			_, err := s.Rewind(t.Context(), back)
			check(t, err)
			if s.Now() != then || hashOf(t, s) != hash || !bytes.Equal(pictureOf(t, s), picture) {
				t.Fatalf("after going back %+v it is %+v, and not as it was at %+v", back, s.Now(), then)
			}
			runOK(t, s, session.Until{Cycles: 1 + rng.Int64N(500_000)})
		}
	})
}

func TestCopiesRunOnAsTheirParent(t *testing.T) {
	forSeeds(t, func(t *testing.T, rng *rand.Rand, s *session.Session) {
		meddle(t, rng, s)
		runOK(t, s, session.Until{Cycles: 1 + rng.Int64N(50_000)})
		fork, err := s.Fork()
		check(t, err)
		state, err := s.Save(t.Context())
		check(t, err)
		restored := start(t, "c64", "rts")
		check(t, restored.Restore(t.Context(), state))
		// Watched, stepped and cut into pieces, the fork must still be the same.
		setBreakpoint(t, fork, "$d000", session.Breakpoint{Type: machines.Write, End: 0xDFFF, LogOnly: true})
		setBreakpoint(t, fork, "0", session.Breakpoint{Type: machines.Read, End: 0xFFFF, LogOnly: true})

		for range 6 {
			for _, other := range []*session.Session{fork, restored} {
				if hashOf(t, other) != hashOf(t, s) || !bytes.Equal(pictureOf(t, other), pictureOf(t, s)) {
					t.Fatalf("at %+v a copy differs (the fork: %v)", s.Now(), other == fork)
				}
			}
			meddle(t, rng, s, fork, restored)
			length := runOK(t, s, session.Until{Cycles: 1 + rng.Int64N(60_000)}).CyclesRun
			runOK(t, restored, session.Until{Cycles: length})
			for length > 0 {
				length -= runOK(t, fork, session.Until{Cycles: 1 + rng.Int64N(length), Steps: 1 + rng.IntN(3000)}).CyclesRun
			}
		}
	})
}

func TestStateNeedsALikeMachine(t *testing.T) {
	state, err := start(t, "c64", restless).Save(t.Context())
	check(t, err)
	for _, model := range []string{"c64-ntsc", "6502"} {
		s := start(t, model, "rts")
		if hash := hashOf(t, s); s.Restore(t.Context(), state) == nil || hashOf(t, s) != hash {
			t.Errorf("a %s took the state, or was changed by it", model)
		}
	}
}

func TestHistoryKeepsToItsBudget(t *testing.T) {
	const budget = 300_000
	s := start(t, "c64", restless)
	check(t, s.KeepHistory(budget))
	runOK(t, s, session.Until{Frames: 400})
	from, size := s.History()
	stop, err := s.Rewind(t.Context(), session.Back{Frames: 399})
	check(t, err)
	if size > budget || from.Frames < 200 || stop.Reason != machines.HistoryStart || s.Now() != from || stop.CyclesRun >= 0 {
		t.Errorf("%d bytes reach back to %+v; the rewind stopped for %s at %+v", size, from, stop.Reason, s.Now())
	}
}

func startWorkload(b *testing.B) *session.Session {
	s, err := session.New(b.Context(), "c64", nil)
	check(b, err)
	_, err = s.Start(b.Context(), session.File(testroms.Shared(b, "workloads/c64-raster.prg")))
	check(b, err)
	runOK(b, s, session.Until{Frames: 10})
	return s
}

func BenchmarkSave(b *testing.B) {
	s := startWorkload(b)
	for b.Loop() {
		s.Save(b.Context())
	}
}

func BenchmarkFork(b *testing.B) {
	s := startWorkload(b)
	for b.Loop() {
		s.Fork()
	}
}

// BenchmarkStepBack steps back from moments all through ten emulated minutes.
func BenchmarkStepBack(b *testing.B) {
	s := startWorkload(b)
	check(b, s.KeepHistory(session.DefaultHistory))
	runOK(b, s, session.Until{Seconds: 600})
	from, size := s.History()
	kept := float64(s.Now().Cycles-from.Cycles) / float64(s.Info().ClockRate)
	var slowest float64
	for b.Loop() {
		b.StopTimer()
		_, err := s.Rewind(b.Context(), session.Back{Frames: 31})
		check(b, err)
		before := b.Elapsed()
		b.StartTimer()
		_, err = s.Rewind(b.Context(), session.Back{Steps: 1})
		check(b, err)
		slowest = max(slowest, (b.Elapsed() - before).Seconds())
	}
	b.ReportMetric(slowest*1000, "slowest-ms")
	b.ReportMetric(float64(size)/(1<<20), "MiB")
	b.ReportMetric(kept, "seconds-kept")
}

// BenchmarkSecond is one emulated second of the workload.
func BenchmarkSecond(b *testing.B) {
	for _, test := range []struct {
		name  string
		setUp func(s *session.Session)
	}{
		{"plain", func(*session.Session) {}},
		{"history", func(s *session.Session) { s.KeepHistory(session.DefaultHistory) }},
		{"coverage", func(s *session.Session) { s.StartCoverage() }},
		{"profile", func(s *session.Session) { s.StartProfile(b.Context()) }},
		{"watchpoint", func(s *session.Session) {
			s.SetBreakpoint(session.Breakpoint{Type: machines.Write, Address: 0xC000})
		}},
	} {
		b.Run(test.name, func(b *testing.B) {
			s := startWorkload(b)
			test.setUp(s)
			for b.Loop() {
				runOK(b, s, session.Until{Seconds: 1})
			}
		})
	}
}

func BenchmarkCall(b *testing.B) {
	s, err := session.New(b.Context(), "c64", nil)
	check(b, err)
	_, err = s.Load(b.Context(), session.Source("double asl\n rts"))
	check(b, err)
	check(b, s.KeepHistory(session.DefaultHistory))
	for b.Loop() {
		_, err := s.Call(b.Context(), 0xC000, session.Registers{"a": 21}, session.Until{})
		check(b, err)
	}
}
