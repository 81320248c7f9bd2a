// Package retrotest lets a test run consoles on the distribution's libretro cores.
package retrotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Need skips the test unless all these cores are installed. It builds vblank-libretro, puts
// it on PATH, and hides the user's own cores. Call it before changing HOME or the folder.
func Need(t testing.TB, cores ...string) {
	t.Helper()
	var folder string
	for _, core := range cores {
		found, _ := filepath.Glob("/usr/lib/*/libretro/" + core + "_libretro.so") // the pattern is sound
		if len(found) == 0 {
			t.Skipf("the libretro core %s is not installed", core)
		}
		folder = filepath.Dir(found[0])
	}
	bin := t.TempDir()
	build := exec.Command("go", "build", "-buildvcs=false", "-o", bin, "github.com/vblank-emu/vblank/cmd/vblank-libretro")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building vblank-libretro: %v\n%s", err, output)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("VBLANK_LIBRETRO_DIR", folder)
	t.Setenv("VBLANK_LIBRETRO_SYSTEM", t.TempDir())
}
