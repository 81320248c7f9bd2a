package dfs

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/disk"
	"github.com/vblank-emu/vblank/internal/media/disk/disktest"
	"github.com/vblank-emu/vblank/testroms"
)

func opener(sides, side int) disktest.Opener {
	return func(data []byte) (disk.Volume, *disk.Sectors, error) {
		image := Image(data, sides)
		v, err := Open(image, side)
		return v, image, err
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestRoundTrip(t *testing.T) {
	const names = `[$A]\.[a-cA!]{1,2}(12345)?`
	disktest.RoundTrip(t, opener(1, 0), must(New(1, 80, "", 0)).Data[:catalogueSize], names)
	disktest.RoundTrip(t, opener(2, 1), must(New(2, 40, "", 0)).Data, names)
}

func FuzzOpen(f *testing.F) {
	image := Image(must(New(1, 40, "TITLE", 3)).Data[:catalogueSize], 1)
	must(must(Open(image, 0)).Write(disk.File{Name: "A"}, make([]byte, 300), false))
	disktest.Fuzz(f, opener(1, 0), image.Data, image.Data[:600], nil)
}

// Writing the files of real disks in their order must give the same catalogue.
func TestRebuildsRealDisks(t *testing.T) {
	for _, c := range []struct {
		repo, path, title  string
		sides, side, files int
	}{
		{"dp111/6502Timing", "6502timing.ssd", "6502Timing", 1, 0, 2},
		{"bitshifters/bitshifters.github.io", "content/bs-beeb-niccc.dsd", "BEEB-NICCC-1", 2, 0, 10},
		{"bitshifters/bitshifters.github.io", "content/bs-beeb-niccc.dsd", "BEEB-NICCC-2", 2, 1, 2},
	} {
		data := must(os.ReadFile(testroms.Suite(t, c.repo, c.path)))
		real := must(Open(Image(data, c.sides), c.side))
		list := real.Catalogue()
		if list.Title != c.title || len(list.Files) != c.files || TwoSided(data) != (c.sides == 2) {
			t.Fatalf("%s: %+v", c.path, list)
		}
		ours := must(Open(must(New(c.sides, 80, list.Title, list.Boot)), c.side))
		for _, f := range slices.Backward(list.Files) {
			must(ours.Write(f, must(real.Read(f)), false))
		}
		ours.raw[cycleAt] = real.raw[cycleAt]
		if !bytes.Equal(ours.raw, real.raw) {
			t.Errorf("%s: the catalogue is\n%x, want\n%x", c.title, ours.raw, real.raw)
		}
	}
}

func TestRefusals(t *testing.T) {
	v := must(Open(must(New(1, 40, "", 0)), 0))
	refuse := func(f disk.File, size int, want string) {
		t.Helper()
		if _, err := v.Write(f, make([]byte, size), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v, want %s", f, err, want)
		}
	}
	refuse(disk.File{Name: "EIGHTCHR"}, 1, "shorten it to 7")
	refuse(disk.File{Name: "A B"}, 1, "cannot hold ' '")
	refuse(disk.File{Name: "$."}, 1, "empty")
	refuse(disk.File{Name: "A", Load: 0x40000}, 1, "address 40000")
	refuse(disk.File{Name: "A"}, 398*256+1, "disk is full")
	must(v.Write(disk.File{Name: "0"}, make([]byte, 200*256), false))
	must(v.Write(disk.File{Name: "1"}, []byte{1}, false))
	must(v.Write(disk.File{Name: "0"}, nil, true))
	refuse(disk.File{Name: "A"}, 201*256, "largest gap has 51200")
	for i := range maxFiles {
		must(v.Write(disk.File{Name: fmt.Sprint(i)}, []byte{1}, true))
	}
	refuse(disk.File{Name: "A"}, 1, "catalogue is full")
	if v.raw[cycleAt] != 0x34 {
		t.Errorf("34 writes are counted as %#x", v.raw[cycleAt])
	}
	v.image.Data = v.image.Data[:1000]
	refuse(disk.File{Name: "A"}, 1, "cut short")
}

func TestWatford(t *testing.T) {
	image := must(New(1, 80, "", 0))
	more := image.Data[catalogueSize:]
	copy(more, "\xAA\xAA\xAA\xAA\xAA\xAA\xAA\xAAMORE   W")
	copy(more[cycleAt:], "\x00\x08\x03\x20\x00\x19\x23\x80\x01\x00\x00\x04")
	v := must(Open(image, 0))
	want := disk.File{Name: "W.MORE", Load: 0x1900, Exec: 0x8023, Size: 1, Sector: 4}
	if c := v.Catalogue(); !slices.Equal(c.Files, []disk.File{want}) || c.Free != 795*256 {
		t.Errorf("%+v", c)
	}
	if _, err := v.Write(disk.File{Name: "A"}, nil, false); err == nil {
		t.Error("wrote over the second catalogue")
	}
}
