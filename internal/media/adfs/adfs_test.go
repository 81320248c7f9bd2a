package adfs

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/dfs"
	"github.com/vblank-emu/vblank/internal/media/disk"
	"github.com/vblank-emu/vblank/internal/media/disk/disktest"
	"github.com/vblank-emu/vblank/testroms"
)

func open(data []byte) (disk.Volume, *disk.Sectors, error) {
	v, err := Open(data)
	if err != nil {
		return nil, nil, err
	}
	return v, v.Image, nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// sample is a short image with $.D, at sector 7, and $.D.F.
func sample() []byte {
	v := must(New(Small, "TITLE", 2))
	must(v.Write(disk.File{Name: "D.F"}, []byte("data"), false))
	return v.Image.Data[:13*sectorSize]
}

func TestRoundTrip(t *testing.T) {
	disktest.RoundTrip(t, open, must(New(Small, "", 0)).Image.Data[:mapSize+dirSize], `\$\.([DE]\.){0,2}[a-cA!]{1,2}(12345678)?`)
}

func FuzzOpen(f *testing.F) {
	resealed := func(data []byte) (disk.Volume, *disk.Sectors, error) {
		for end := sectorSize; end <= min(mapSize, len(data)); end += sectorSize {
			data[end-1] = checksum(data[end-sectorSize:])
		}
		return open(data)
	}
	disktest.Fuzz(f, resealed, sample(), sample()[:2000], nil)
}

func TestRealDisk(t *testing.T) {
	read := func(name string) []byte {
		return must(os.ReadFile(testroms.Suite(t, "bitshifters/bitshifters.github.io", "content/"+name)))
	}
	real, twin := must(Open(read("bs-scr-beeb.adl"))), must(dfs.Open(dfs.Image(read("bs-scr-beeb.ssd"), 1), 0))
	c := real.Catalogue()
	for _, name := range []string{"Title", "Beebmus", "Guide"} {
		f, _ := c.Find(name)
		g, _ := twin.Catalogue().Find(name)
		if f.Size == 0 || !bytes.Equal(must(real.Read(f)), must(twin.Read(g))) {
			t.Errorf("%s is not as on the game's DFS disk", name)
		}
	}

	// Writing its files in their order must give the same map and directory.
	ours := must(New(Large, c.Title, c.Boot))
	copy(ours.space[bootAt-2:bootAt], real.space[bootAt-2:]) // the disk's random identifier
	for _, f := range slices.SortedFunc(slices.Values(c.Files), func(a, b disk.File) int { return a.Sector - b.Sector }) {
		must(ours.Write(f, must(real.Read(f)), false))
	}
	if !bytes.Equal(ours.space, real.space) || !slices.Equal(ours.files, c.Files) {
		t.Errorf("made %x %+v\nwant %x %+v", ours.space, ours.files, real.space, c.Files)
	}
}

func TestSides(t *testing.T) {
	for sequential, want := range map[bool]int{false: 4096, true: 1280 * sectorSize} {
		v := must(New(Large, "", 0))
		v.Image.Sequential = sequential
		must(v.Write(disk.File{Name: "PAD"}, make([]byte, (1280-7-5)*sectorSize), false))
		must(v.Write(disk.File{Name: "D.F"}, []byte("second side"), false))
		v = must(Open(v.Image.Data))
		f, _ := v.Catalogue().Find("d.f")
		if at := bytes.Index(v.Image.Data, []byte("second side")); at != want || string(must(v.Read(f))) != "second side" {
			t.Errorf("sequential %v: the second side starts at %d, want %d", sequential, at, want)
		}
	}
}

func TestDamage(t *testing.T) {
	const first = 7*sectorSize + entriesAt // $.D.F
	for want, damage := range map[string]func([]byte) []byte{
		"checksum of sector 1":  func(b []byte) []byte { b[300]++; return b },
		"$.D is broken":         func(b []byte) []byte { b[7*sectorSize]++; return b },
		"$.D.F leads back to $": func(b []byte) []byte { b[first+isDirectory], b[first+22] = 0x80, rootSector; return b },
		"would end at sector":   func(b []byte) []byte { b[first+21] = 0xFF; return b },
		"lacks the end of $.D:": func(b []byte) []byte { return b[:2000] },
		"end of $.D.F":          func(b []byte) []byte { return b[:12*sectorSize] },
		"cut short in its root": func(b []byte) []byte { return b[:600] },
		"disagree":              func(b []byte) []byte { b[first+22]++; return b },
	} {
		v, err := Open(damage(sample()))
		if err == nil {
			_, err = v.Write(disk.File{Name: "NEW"}, nil, false)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	v := must(Open(sample()))
	for i := range maxEntries - 1 {
		must(v.Write(disk.File{Name: fmt.Sprint("D.", i)}, nil, false))
	}
	for name, want := range map[string]string{
		"D.X": "$.D is full", "D": "is a directory", "D.F.G": "is a file", "d.f": "already",
		"A..B": "empty part", "ELEVENCHARS": "shorten it to 10", "A^": "cannot hold '^'", "BIG": "disk is full",
	} {
		if _, err := v.Write(disk.File{Name: name}, make([]byte, Small*sectorSize), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", name, err, want)
		}
	}
}
