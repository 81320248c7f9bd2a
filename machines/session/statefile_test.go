package session_test

import (
	"bytes"
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/statefile"
	"github.com/vblank-emu/vblank/machines/session"
)

var writeGolden = flag.String("golden", "", "write golden state files of a new format `version`")

func fileOf(t testing.TB, s *session.Session) []byte {
	t.Helper()
	state, err := s.Save(t.Context())
	check(t, err)
	file, err := state.MarshalBinary()
	check(t, err)
	return file
}

func restoreFile(s *session.Session, file []byte) error {
	state, err := session.ReadState(file)
	if err != nil {
		return err
	}
	return s.Restore(context.Background(), state)
}

func TestStateFilesRunOnAsTheirParent(t *testing.T) {
	forSeeds(t, func(t *testing.T, rng *rand.Rand, s *session.Session) {
		for range 3 {
			meddle(t, rng, s)
			runOK(t, s, session.Until{Cycles: 1 + rng.Int64N(20_000)})
		}
		restored := open(t, "c64", nil)
		check(t, restoreFile(restored, fileOf(t, s)))
		for range 4 {
			if hashOf(t, restored) != hashOf(t, s) || !bytes.Equal(pictureOf(t, restored), pictureOf(t, s)) {
				t.Fatalf("the restored machine differs at %+v", s.Now())
			}
			runOK(t, s, session.Until{Frames: 1})
			runOK(t, restored, session.Until{Frames: 1})
		}
		if loop := addressOf(t, s, "loop"); restored.Place(loop) != s.Place(loop) {
			t.Errorf("the symbols were lost: %v", restored.Place(loop))
		}
	})
}

// The golden files were saved in the tenth round of the program counting. They are never
// written again: each must go on opening in every release.
func TestGoldenStates(t *testing.T) {
	for _, model := range []string{"c64", "6502"} {
		if *writeGolden != "" {
			s := start(t, model, counting)
			runOK(t, s, session.Until{Condition: "peek(total) == 10"})
			check(t, os.WriteFile("testdata/"+model+"-"+*writeGolden+".vbstate", fileOf(t, s), 0o644))
		}
		for _, version := range []string{"1"} {
			file, err := os.ReadFile("testdata/" + model + "-" + version + ".vbstate")
			check(t, err)
			s := open(t, model, nil)
			check(t, restoreFile(s, file))
			if total := eval(t, s, "peek(total)"); total != 10 {
				t.Errorf("%s, version %s: the total is %d", model, version, total)
			}
			wantStop(t, s, runOK(t, s, session.Until{}), "prompt", "peek(total) == 200 && peek(copy) == 200")
		}
	}
}

func TestBadStateFiles(t *testing.T) {
	s := start(t, "c64", restless)
	good := fileOf(t, s)
	edit := func(change func([]statefile.Chunk) []statefile.Chunk) []byte {
		chunks, err := statefile.Decode(good)
		check(t, err)
		return statefile.Encode(change(chunks))
	}
	named := func(chunks []statefile.Chunk, name string) *statefile.Chunk {
		return &chunks[slices.IndexFunc(chunks, func(c statefile.Chunk) bool { return c.Name == name })]
	}
	flipped := slices.Clone(good)
	flipped[len(flipped)/2] ^= 1

	t.Setenv("VBLANK_HOME", t.TempDir())
	t.Setenv("VBLANK_ROM_DIR", "")
	for _, test := range []struct {
		want string
		file []byte
	}{
		{"cut short", nil},
		{"cut short", good[:len(good)-1]},
		{"not a vblank state", []byte("10 PRINT")},
		{"checksum", flipped},
		{"newer vblank", slices.Concat(good[:8], []byte{2, 0}, good[10:])},
		{"newer vblank", edit(func(c []statefile.Chunk) []statefile.Chunk { named(c, "vic").Version++; return c })},
		{"newer vblank", edit(func(c []statefile.Chunk) []statefile.Chunk { return append(c, statefile.Chunk{Name: "reu"}) })},
		{"ends before", edit(func(c []statefile.Chunk) []statefile.Chunk { named(c, "cpu").Data = nil; return c })},
		{"ROMs", edit(func(c []statefile.Chunk) []statefile.Chunk {
			fitting := named(c, "c64")
			fitting.Data = bytes.Replace(fitting.Data, []byte("\x0ebuiltin"), []byte("\x10original"), 1)
			return c
		})},
		{"of a 6502", fileOf(t, open(t, "6502", nil))},
	} {
		refuses(t, s, test.want, func() error { return restoreFile(s, test.file) })
	}
}
