package testroms_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/vblank-emu/vblank/testroms"
)

// verdict notes how a look-up would have ended a test.
type verdict struct {
	testing.TB
	is string
}

func (v *verdict) Skip(...any)  { v.is = "skip" }
func (v *verdict) Fatal(...any) { v.is = "fail" }

func TestSkipsOrFails(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"VBLANK_TESTDATA", "HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
	t.Setenv("VBLANK_OFFLINE", "1")
	if err := os.MkdirAll(filepath.Join(dir, "vectors", "6502"), 0o777); err != nil {
		t.Fatal(err)
	}
	for rel, want := range map[string]string{"vectors/6502": "", "vectors/m68000": "fail", "cases": "skip"} {
		v := verdict{TB: t}
		if testroms.Shared(&v, rel); v.is != want {
			t.Errorf("Shared(%s): %q, want %q", rel, v.is, want)
		}
	}
	for path, want := range map[string]string{"bin_files/6502_functional_test.bin": "skip", "unpinned.bin": "fail"} {
		v := verdict{TB: t}
		if testroms.Suite(&v, "Klaus2m5/6502_65C02_functional_tests", path); v.is != want {
			t.Errorf("Suite(%s): %q, want %q", path, v.is, want)
		}
	}
}
