package c64

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/vblank-emu/vblank/internal/statefile"
	"github.com/vblank-emu/vblank/machines"
)

var trueGolden = flag.String("golden", "", "write a golden state with a true drive, of a new format `version`")

// These files are never written again. Each was saved with the drive busy, and its disk written to.
func TestGoldenStateWithATrueDrive(t *testing.T) {
	useEchoDOS(t)
	ctx := t.Context()
	m, err := New(Options{Drive: trueType})
	trueCheck(t, err)
	if *trueGolden != "" {
		_, _, err = m.Insert(ctx, "8", machines.Medium{Name: "new.g64"})
		trueCheck(t, err)
		_, err = m.Start(ctx, machines.Program{Name: "a.prg", File: trueAssemble(t, `
	sei
loop	lda #$17 : sta $dd00 : jsr pause : lda $dd00 : sta $fb
	lda #$07 : sta $dd00 : jsr pause : lda $dd00 : sta $fc
	jmp loop
pause	ldx #40
-	dex : bne - : rts`)})
		trueCheck(t, err)
		m.Run(ctx, machines.Limit{Frames: 2})
		var list []statefile.Chunk
		for _, c := range m.Snapshot(true).Chunks() {
			list = append(list, statefile.Chunk(c))
		}
		trueCheck(t, os.MkdirAll("testdata", 0o777))
		trueCheck(t, os.WriteFile("testdata/1541-"+*trueGolden+".chunks", statefile.Encode(list), 0o644))
	}
	paths, _ := filepath.Glob("testdata/1541-*.chunks")
	if len(paths) == 0 {
		t.Fatal("there are no golden files")
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		trueCheck(t, err)
		stored, err := statefile.Decode(file)
		trueCheck(t, err)
		var list []machines.Chunk
		for _, c := range stored {
			list = append(list, machines.Chunk(c))
		}
		m, err := New(Options{Drive: trueType})
		trueCheck(t, err)
		saved, err := m.Decode(list)
		trueCheck(t, err)
		trueCheck(t, m.Restore(saved))
		err = m.WriteMemory(ctx, "", 0xFB, []byte{0xFF, 0})
		trueCheck(t, err)
		m.Run(ctx, machines.Limit{Frames: 1})
		if got := m.board.ram[0xFB:0xFD]; got[0]&0xC0 != 0 || got[1]&0xC0 != 0xC0 || !m.Drives()[0].Changed {
			t.Errorf("%s: the bus read % X, and the drive is %+v", path, got, m.Drives()[0])
		}
	}
}
