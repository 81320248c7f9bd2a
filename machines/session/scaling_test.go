package session_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines/session"
)

// busy never rests, and prints as it goes.
const busy = "10 FOR I=1 TO 20:A=A+I:NEXT:PRINT A:GOTO 10"

func scalingMachine(b *testing.B, model string) *session.Session {
	s, err := session.New(b.Context(), model, nil)
	if errors.Is(err, roms.ErrMissing) {
		b.Skip(err)
	}
	check(b, err)
	return s
}

func busyMachine(b *testing.B, model string) *session.Session {
	s, program := scalingMachine(b, model), session.Listing(busy)
	if model == "a500" {
		program = session.Source("loop addq.w #1,d0\n move.w d0,$dff180\n move.w d0,$70000\n bra loop")
	}
	_, err := s.Start(b.Context(), program)
	check(b, err)
	return s
}

// BenchmarkTwoCores reports how many times the work of one machine two do at once. It takes the
// median turn, as a shared host now and then withholds a core.
func BenchmarkTwoCores(b *testing.B) {
	for _, model := range []string{"c64", "bbc-b", "a500"} {
		b.Run(model, func(b *testing.B) {
			pair := []*session.Session{busyMachine(b, model), busyMachine(b, model)}
			var ratios []float64
			for b.Loop() {
				var took [2]time.Duration
				for n := range took {
					var running sync.WaitGroup
					began := time.Now()
					for _, s := range pair[:n+1] {
						running.Go(func() {
							if _, err := s.Run(b.Context(), session.Until{Frames: 500}); err != nil {
								b.Error(err)
							}
						})
					}
					running.Wait()
					took[n] = time.Since(began)
				}
				ratios = append(ratios, 2*took[0].Seconds()/took[1].Seconds())
			}
			slices.Sort(ratios)
			b.ReportMetric(ratios[len(ratios)/2], "x-one")
		})
	}
}

// tenfold does a usual amount of work ten times and ten times as much once, in turns, and reports
// how much more time and allocation the larger takes. Ten is in step.
func tenfold(b *testing.B, usual int, prepare func(n int) (work func())) {
	var seconds, bytes [2]float64
	for b.Loop() {
		for i, c := range [2]struct{ times, n int }{{10, usual}, {1, 10 * usual}} {
			for range c.times {
				var before, after runtime.MemStats
				work := prepare(c.n)
				runtime.ReadMemStats(&before)
				began := time.Now()
				work()
				seconds[i] += time.Since(began).Seconds() / float64(c.times)
				runtime.ReadMemStats(&after)
				bytes[i] += float64(after.TotalAlloc-before.TotalAlloc) / float64(c.times)
			}
		}
	}
	b.ReportMetric(seconds[1]/seconds[0], "x-time")
	b.ReportMetric(bytes[1]/bytes[0], "x-bytes")
}

// numbered repeats a format with the numbers from 1 to n.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func BenchmarkTenfold(b *testing.B) {
	for _, c := range []struct {
		model, head, routine string
		routines             int
	}{
		{"6502", "*=$200\n!macro bump a {\n inc a\n}\n", "!zone\nr%[1]d ldx #n%[1]d\n.loop +bump $80\n- dex\n bne .loop\n beq +\n+ jmp r%[1]d\nn%[1]d = %[1]d & 255\n", 500},
		{"68000", "bump macro\n addq.l #1,\\1\n endm\n", "r%[1]d move.w #n%[1]d,d0\n.loop bump d1\n dbra d0,.loop\n beq .end\n jsr r1\n.end rts\nn%[1]d equ %[1]d\n", 1000},
	} {
		b.Run("source/"+c.model, func(b *testing.B) {
			tenfold(b, c.routines, func(n int) func() {
				source := session.Source(c.head + numbered(c.routine, n))
				return func() {
					_, err := session.Assemble(c.model, source)
					check(b, err)
				}
			})
		})
	}
	for _, model := range []string{"c64", "bbc-b", "atom"} {
		b.Run("listing/"+model, func(b *testing.B) {
			s := scalingMachine(b, model)
			tenfold(b, map[bool]int{false: 120, true: 30}[model == "atom"], func(n int) func() {
				listing := session.Listing(numbered("%[1]d PRINT A:GOTO %[1]d\n", n))
				return func() {
					file, _, err := s.Tokenise(listing)
					check(b, err)
					_, _, err = s.List(session.Program{Data: file})
					check(b, err)
				}
			})
		})
	}
	for _, model := range []string{"c64", "bbc-b", "a500"} {
		b.Run("run/"+model, func(b *testing.B) {
			tenfold(b, 150, func(frames int) func() {
				s := busyMachine(b, model)
				check(b, s.KeepHistory(session.DefaultHistory))
				return func() { runOK(b, s, session.Until{Frames: int64(frames)}) }
			})
		})
	}
}
