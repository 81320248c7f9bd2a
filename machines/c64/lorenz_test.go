package c64_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
	"github.com/vblank-emu/vblank/testroms"
)

var wholeLorenz = flag.Bool("lorenz", false, "run the whole of Wolfgang Lorenz's suite, not a part")

// A lorenzRow is a line of VICE's test list.
type lorenzRow struct {
	program string
	cycles  int64  // the time allowed
	cia     string // empty if either will do
}

const lorenzFolder = "general/Lorenz-2.15/src"

func lorenzRows(t *testing.T, listPath string) []lorenzRow {
	list, err := os.ReadFile(listPath)
	if err != nil {
		t.Fatal(err)
	}
	var rows []lorenzRow
	for line := range strings.Lines(string(list)) {
		// Folder, program, kind, time allowed, options.
		fields := strings.Split(strings.TrimSpace(line), ",")
		if fields[0] != "../"+lorenzFolder+"/" {
			continue
		}
		row := lorenzRow{program: fields[1]}
		if row.cycles, err = strconv.ParseInt(fields[3], 10, 64); err != nil {
			t.Fatal(err)
		}
		for _, cia := range []string{"old", "new"} {
			if slices.Contains(fields[4:], "cia-"+cia) {
				row.cia = cia
			}
		}
		rows = append(rows, row)
	}
	if len(rows) != 314 {
		t.Fatalf("%s has %d rows of the suite, want 314", listPath, len(rows))
	}
	return rows
}

var (
	lorenzBoard     = regexp.MustCompile(`^(trap1[67]|branchwrap|mmu|cpu)`)
	lorenzLongTimer = regexp.MustCompile(`^cia[12]t[ab](new)?\.`)
)

// sampled reports whether the row at an index is in the part that runs by
// default: all that tries the board and the CIAs briefly, and some of the rest,
// which is mostly instructions that the CPU's own tests cover.
func (row lorenzRow) sampled(index int) bool {
	if lorenzLongTimer.MatchString(row.program) {
		return row.program == "cia1tb.prg" || row.program == "cia2tanew.prg"
	}
	return row.cia != "" || lorenzBoard.MatchString(row.program) || index%8 == 0
}

// firmware is the built-in one, except for the programs that know the original
// ROMs by their bytes.
func (row lorenzRow) firmware() string {
	if strings.HasPrefix(row.program, "mmu") {
		return "original"
	}
	return "builtin"
}

// TestLorenz runs Wolfgang Lorenz's suite, each of whose programs was checked
// on a real C64. The whole of it takes half a minute of CPU time:
//
//	go test ./machines/c64 -run Lorenz -lorenz
func TestLorenz(t *testing.T) {
	const repo = "libsidplayfp/VICE-testprogs"
	folder := testroms.Suite(t, repo, lorenzFolder)
	rows := lorenzRows(t, testroms.Suite(t, repo, "testbench/c64-testlist.in"))
	for i, row := range rows {
		if !*wholeLorenz && !row.sampled(i) {
			continue
		}
		t.Run(strings.TrimSuffix(row.program+","+row.cia, ","), func(t *testing.T) {
			t.Parallel()
			row.run(t, folder)
		})
	}
}

func (row lorenzRow) run(t *testing.T, folder string) {
	file, err := os.ReadFile(filepath.Join(folder, row.program))
	if err != nil {
		t.Fatal(err)
	}
	m, err := c64.New(c64.Options{Firmware: row.firmware(), CIA: row.cia, ExitPort: true})
	if errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Start(t.Context(), machines.Program{Name: row.program, File: file}); err != nil {
		t.Fatal(err)
	}
	stop, err := m.Run(t.Context(), machines.Limit{Cycles: row.cycles})
	if err != nil {
		t.Fatal(err)
	}
	if stop.Reason != machines.Exit || stop.ExitCode != 0 {
		t.Errorf("stopped by %s with code $%02X, having printed:\n%s", stop.Reason, stop.ExitCode, stop.Output)
	}
}
