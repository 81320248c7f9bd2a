package libretro_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines/remote/libretro"
	"github.com/vblank-emu/vblank/machines/session"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, c libretro.Cartridge) *session.Session {
	s := session.Attach(c.Empty(t))
	must(t, s.KeepHistory(session.DefaultHistory))
	path := filepath.Join(t.TempDir(), c.Program.Name)
	must(t, os.WriteFile(path, c.Program.File, 0o666))
	_, err := s.Start(t.Context(), session.File(path))
	must(t, err)
	return s
}

func run(t testing.TB, s *session.Session, frames int64) {
	t.Helper()
	_, err := s.Run(t.Context(), session.Until{Frames: frames})
	must(t, err)
}

func TestSearchAndRewind(t *testing.T) {
	t.Parallel()
	for _, c := range libretro.Cartridges() {
		t.Run(c.Core, func(t *testing.T) {
			t.Parallel()
			s, ctx := start(t, c), t.Context()
			run(t, s, 40)
			_, err := s.Search(ctx, session.Search{Pattern: "00"})
			must(t, err)
			must(t, s.SetPad(ctx, 1, "start"))
			run(t, s, 5)
			found, err := s.Search(ctx, session.Search{Value: new(int64(8)), Narrow: true})
			if must(t, err); !slices.Contains(found.Addresses, c.Pad) || len(found.Addresses) > 3 {
				t.Errorf("the pad is at $%X, and the search found %X", c.Pad, found.Addresses)
			}

			then, _ := s.StateHash()
			run(t, s, 1)
			must(t, s.SetPad(ctx, 1))
			run(t, s, 39)
			_, err = s.Rewind(ctx, session.Back{Frames: 40})
			must(t, err)
			if now, _ := s.StateHash(); now != then || now == "" {
				t.Errorf("rewound to %s at frame %d, want %s", now, s.Now().Frames, then)
			}
		})
	}
}

func TestRecordingReplaysOnAnotherMachine(t *testing.T) {
	t.Parallel()
	for _, c := range libretro.Cartridges() {
		t.Run(c.Core, func(t *testing.T) {
			t.Parallel()
			s, ctx := start(t, c), t.Context()
			run(t, s, 5)
			must(t, s.StartInputRecording())
			must(t, s.SetPad(ctx, 1, "a"))
			run(t, s, 3)
			must(t, s.Reset(ctx))
			run(t, s, 12)
			must(t, s.SetPad(ctx, 1, "start"))
			run(t, s, 4)
			must(t, s.SetPad(ctx, 1, "b"))
			run(t, s, 2)
			_, err := s.Rewind(ctx, session.Back{Frames: 3})
			must(t, err)
			recording, err := s.InputRecording()
			must(t, err)
			file, err := recording.MarshalBinary()
			must(t, err)
			recording, err = session.ReadInputRecording(file)
			if must(t, err); recording.Frames() != 18 || recording.Cycles() != 0 || recording.Inputs() != 2 {
				t.Errorf("it has %d frames, %d cycles and %d inputs", recording.Frames(), recording.Cycles(), recording.Inputs())
			}
			replayed, err := start(t, c).Replay(ctx, recording)
			if must(t, err); !replayed.Matches || replayed.FramesRun != 18 || replayed.CyclesRun != 0 {
				t.Errorf("the replay gives %+v", replayed)
			}
		})
	}
}

func TestRefusalsShowTheWayOut(t *testing.T) {
	t.Parallel()
	c := libretro.Cartridges()[1]
	refused := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
	refused(session.Attach(c.Empty(t)).StartInputRecording(), "load one first")
	s := start(t, c)
	_, _, err := s.ReadSpace(t.Context(), "", 0xC010, 1)
	refused(err, "bus")
	must(t, s.StartInputRecording())
	_, err = s.Load(t.Context(), session.File("another.gb"))
	refused(err, "of one game")
}

// processorTime is that of all the threads of some processes. Only Linux tells it.
func processorTime(pids ...int) (total time.Duration) {
	for _, pid := range pids {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
		for _, path := range threads {
			var used time.Duration
			text, _ := os.ReadFile(path)
			_, _ = fmt.Sscan(string(text), &used)
			total += used
		}
	}
	return total
}

// BenchmarkSession runs a session that keeps history and the bare core in turns. It gives the
// median share of the bare speed, by the clock and by both processes' use of the processor.
func BenchmarkSession(b *testing.B) {
	const frames = 600
	median := func(list []float64) float64 { return slices.Sorted(slices.Values(list))[len(list)/2] }
	for _, c := range libretro.Cartridges() {
		b.Run(c.Core, func(b *testing.B) {
			s := start(b, c)
			bare, barePID := c.Bare(b)
			measure := func(pid int, do func()) (wall, processor float64) {
				used, began := processorTime(pid, os.Getpid()), time.Now()
				do()
				return time.Since(began).Seconds(), (processorTime(pid, os.Getpid()) - used).Seconds()
			}
			var speeds, byClock, byProcessor []float64
			for b.Loop() {
				bareWall, bareUsed := measure(barePID, func() { bare(frames) })
				wall, used := measure(s.Machine().(*libretro.Machine).PID(), func() { run(b, s, frames) })
				speeds, byClock, byProcessor = append(speeds, frames/used), append(byClock, 100*bareWall/wall), append(byProcessor, 100*bareUsed/used)
			}
			b.ReportMetric(median(speeds), "frames/cpu-s")
			b.ReportMetric(median(byClock), "%bare-wall")
			b.ReportMetric(median(byProcessor), "%bare-cpu")
		})
	}
}
