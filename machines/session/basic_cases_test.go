package session_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
	"github.com/vblank-emu/vblank/testroms"
)

func (r basicRig) file(path string) string {
	data, err := os.ReadFile(path)
	r.check(err)
	return string(data)
}

func (r basicRig) glob(folder, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(folder, pattern))
	if len(paths) == 0 {
		r.t.Fatalf("%s has no %s", folder, pattern)
	}
	return paths
}

var printedNumber = regexp.MustCompile(`\d*\.?\d+(E[-+]\d\d)?`)

// matchesRows reports whether output fills the given rows of the screen, with numbers
// that are alike. Where those differ in length, so may the layout.
func matchesRows(output, rows string, alike func(got, want float64) bool) bool {
	wrapped := regexp.MustCompile(`[^\n]{40}`).ReplaceAllString(output, "$0\n")
	if strings.TrimRight(regexp.MustCompile(` +\n`).ReplaceAllString(wrapped, "\n"), "\n") == strings.TrimRight(rows, "\n") {
		return true
	}
	rows = regexp.MustCompile(`([^\n]{40})\n`).ReplaceAllString(rows, "$1")
	words := func(s string) string { return strings.Join(strings.Fields(printedNumber.ReplaceAllString(s, "#")), "") }
	got, want := printedNumber.FindAllString(output, -1), printedNumber.FindAllString(rows, -1)
	if words(output) != words(rows) || len(got) != len(want) || strings.Join(got, " ") == strings.Join(want, " ") {
		return false
	}
	for i := range got {
		g, _ := strconv.ParseFloat(got[i], 64)
		if w, _ := strconv.ParseFloat(want[i], 64); !alike(g, w) {
			return false
		}
	}
	return true
}

// lastDigitAside allows two digits below 1, where the original's SIN(100) is out by 13
// in the ninth place.
func lastDigitAside(got, want float64) bool {
	return got == want || math.Abs(got-want) < 9.5*math.Pow(10, math.Floor(math.Log10(want))-8) ||
		want > 0.1 && want < 1 && math.Abs(got-want) < 2e-8
}

func TestBasicCases(t *testing.T) {
	folder := testroms.Shared(t, "cases/c64-basic")
	onEachBasic(t, func(t *testing.T, r basicRig) {
		for _, path := range r.glob(folder, "*.bas") {
			base := strings.TrimSuffix(path, ".bas")
			t.Run(filepath.Base(base), func(t *testing.T) {
				r := bootBasic(t, r.Info().Firmware)
				stop, want := r.start(session.File(path)).finish(300), r.file(base+".txt")
				if stop.Reason != machines.Prompt || (stop.Error != nil) != strings.Contains(want, "  ERROR") {
					t.Errorf("it ends with %s", ending(stop))
				}
				if filepath.Base(base) == "timing" {
					checkTiming(t, strings.Fields(stop.Output), strings.Fields(want))
					return
				}
				screen, _ := r.ScreenText(t.Context()) // which alone shows what was poked there
				if !matchesRows(stop.Output, want, lastDigitAside) && !strings.Contains(screen, "RUN\n"+want+"\nREADY.") {
					t.Errorf("it prints\n%s\nand not\n%s", stop.Output, want)
				}
				file, _, err := r.Tokenise(session.File(path))
				if want := strings.TrimSpace(r.file(base + ".hex")); err != nil || fmt.Sprintf("%x", file) != want {
					t.Errorf("it is tokenised as\n%x (%v), and not\n%s", file, err, want)
				}
			})
		}
	})
}

// checkTiming compares pairs of a loop's name and its jiffies.
func checkTiming(t *testing.T, got, want []string) {
	if len(got) != len(want) {
		t.Fatalf("it prints %v", got)
	}
	for i := 1; i < len(want); i += 2 {
		g, _ := strconv.ParseFloat(got[i], 64)
		w, _ := strconv.ParseFloat(want[i], 64)
		if t.Logf("%s: %.2f", want[i-1], g/w); g > 1.3*w || g < 0.7*w && want[i-1] != "MATHS" {
			t.Errorf("%s takes %v jiffies, and %v on the original", want[i-1], g, w)
		}
	}
}

func TestBubbleEscapePlays(t *testing.T) {
	listing := session.File(testroms.Suite(t, "catseye/Bubble-Escape", "src/bubble escape.bas"))
	built := testroms.Suite(t, "catseye/Bubble-Escape", "bin/bubble escape.prg")
	onEachBasic(t, func(t *testing.T, r basicRig) {
		if file, _, err := r.Tokenise(listing); string(file) != r.file(built) {
			t.Errorf("the listing does not give the PRG (%v)", err)
		}
		if stop := r.start(listing).finish(60); stop.Reason != machines.Input || !strings.Contains(stop.Output, "ANY KEY TO START GAME") {
			t.Fatalf("%s with %q", ending(stop), stop.Output)
		}
		r.enter(" ").finish(5)
		x := r.peek(0xD000, 1)[0]
		r.check(r.SetJoystick(t.Context(), 2, machines.Right))
		if stop := r.finish(1); ending(stop) != "timeout" || r.peek(0xD000, 1)[0] <= x {
			t.Errorf("%s, and the bubble went from %d to %d", ending(stop), x, r.peek(0xD000, 1)[0])
		}
	})
}

func TestSamplesPlayAsOnTheOriginal(t *testing.T) {
	folder := testroms.Suite(t, "highbyte/dotnet-6502", "samples/Basic/C64")
	for _, path := range bootBasic(t, "original").glob(folder, "*/Build/*.prg") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			ours, theirs := bootBasic(t, "builtin"), bootBasic(t, "original")
			listing, _, err := ours.List(session.File(path))
			ours.check(err)
			got, want := ours.start(session.Listing(listing)).finish(20), theirs.start(session.Listing(listing)).finish(20)
			if ending(got) != ending(want) {
				t.Fatalf("it ends with %s, and on the original with %s", ending(got), ending(want))
			}
			if want.Reason == machines.Timeout || strings.Contains(path, "Timer") { // what they show depends on the pace
				return
			}
			if got.Output != want.Output || !bytes.Equal(ours.peek(0xD020, 15), theirs.peek(0xD020, 15)) {
				t.Errorf("the colours differ, or it prints\n%s\nand not\n%s", got.Output, want.Output)
			}
		})
	}
}

func BenchmarkBasic(b *testing.B) {
	for _, firmware := range []string{"builtin", "original"} {
		b.Run(firmware, func(b *testing.B) {
			r := bootBasic(b, firmware).start(session.File(testroms.Shared(b, "workloads/c64-basic.bas")))
			for b.Loop() {
				if stop := r.finish(1); stop.Reason != machines.Timeout {
					b.Fatal(ending(stop))
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
		})
	}
}
