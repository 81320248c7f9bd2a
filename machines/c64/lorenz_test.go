package c64_test

import (
	"flag"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/roms/romstest"
	"github.com/vblank-emu/vblank/internal/testlist"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/testroms"
)

var wholeLorenz = flag.Bool("lorenz", false, "run the whole of Wolfgang Lorenz's suite, not a part")

// lorenzRows returns the suite's rows of VICE's test list.
func lorenzRows(t *testing.T, firmware string) []*testlist.Test {
	const repo, folder = "libsidplayfp/VICE-testprogs", "general/Lorenz-2.15/src"
	testroms.Suite(t, repo, folder)
	runner := testlist.Runner{Set: catalog.Options{"firmware": firmware}}
	rows, err := runner.Read(testroms.Suite(t, repo, "testbench/c64-testlist.in"))
	if err == nil {
		rows, err = testlist.Choice{Run: "^" + folder + "/"}.From(rows)
	}
	if err != nil || len(rows) != 314 {
		t.Fatalf("the list has %d rows of the suite, want 314: %v", len(rows), err)
	}
	return rows
}

var (
	lorenzBoard     = regexp.MustCompile(`^(trap1[67]|branchwrap|mmu|cpu)| cia-`)
	lorenzLongTimer = regexp.MustCompile(`^cia[12]t[ab](new)?\.`)
)

// lorenzSampled reports whether the row at an index is in the part that runs by
// default: all that tries the board and the CIAs briefly, and some of the rest,
// which is mostly instructions that the CPU's own tests cover.
func lorenzSampled(name string, index int) bool {
	if lorenzLongTimer.MatchString(name) {
		return slices.Contains([]string{"cia1tb.prg", "cia2tanew.prg"}, strings.Fields(name)[0])
	}
	return lorenzBoard.MatchString(name) || index%8 == 0
}

// TestLorenz runs Wolfgang Lorenz's suite, each of whose programs was checked
// on a real C64. The whole of it takes half a minute of CPU time:
//
//	go test ./machines/c64 -run Lorenz -lorenz
func TestLorenz(t *testing.T) {
	onOriginal := lorenzRows(t, "original")
	for i, row := range lorenzRows(t, "builtin") {
		name := path.Base(row.Name)
		if !*wholeLorenz && !lorenzSampled(name, i) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if strings.HasPrefix(name, "mmu") { // it knows the original ROMs by their bytes
				romstest.Need(t, roms.C64Kernal)
				row = onOriginal[i]
			}
			t.Parallel()
			report, err := new(testlist.Runner).Run(t.Context(), []*testlist.Test{row})
			if err != nil {
				t.Fatal(err)
			}
			if result := report.Tests[0]; result.Status != testlist.Passed {
				t.Errorf("%v\nhaving printed:\n%s", result, result.Output)
			}
		})
	}
}
