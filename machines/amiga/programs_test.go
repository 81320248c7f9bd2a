package amiga_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/vblank-emu/vblank/cpu68k/asm"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/amiga"
)

// Each program starts at $40000, and exits with 0 or the number of the check that failed.
func TestOwnPrograms(t *testing.T) {
	files, _ := filepath.Glob("../../testroms/amiga/*.s")
	if len(files) == 0 {
		t.Fatal("there are no programs")
	}
	for _, file := range files {
		d := bootDesk(t, amiga.Options{ExitPort: true})
		source, err := os.ReadFile(file)
		d.must(err)
		p, err := asm.Assemble(file, source, asm.Options{})
		d.must(err)
		d.start(machines.Program{Name: file, Entry: 0x40000, Segments: []machines.Segment{{Address: 0x40000, Data: p.Bytes}}})
		if stop := d.run(machines.Limit{Frames: 50}); stop.Reason != machines.Exit || stop.ExitCode != 0 {
			t.Errorf("%s: %+v", file, stop)
		}
	}
}
