// Package disktest holds the checks that every file system must pass.
package disktest

import (
	"bytes"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vblank-emu/vblank/internal/media/disk"
)

// An Opener opens the volume in an image.
type Opener func(data []byte) (disk.Volume, *disk.Sectors, error)

// RoundTrip writes random files, under full names that match a pattern, to a
// blank image. A refusal must change nothing, and the rest must read back.
func RoundTrip(t *testing.T, open Opener, blank []byte, names string) {
	flag.Set("rapid.seed", "1")
	written, refused := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		v, image, err := open(slices.Clone(blank))
		if err != nil {
			t.Fatal(err)
		}
		free := v.Catalogue().Free
		files, contents := map[string]disk.File{}, map[string][]byte{}
		address := rapid.OneOf(rapid.Uint32Range(0, 0x2FFFF), rapid.Uint32Min(0xFFFF0000))
		for range rapid.IntRange(1, 40).Draw(t, "files") {
			f := disk.File{
				Name: rapid.StringMatching(names).Draw(t, "name"), Locked: rapid.Bool().Draw(t, "locked"),
				Load: address.Draw(t, "load"), Exec: address.Draw(t, "exec"),
				Size: rapid.Int64Range(0, int64(free/2)).Draw(t, "size"),
			}
			data := bytes.Repeat(rapid.SliceOfN(rapid.Byte(), 7, 7).Draw(t, "data"), int(f.Size/7+1))[:f.Size]
			before := slices.Clone(image.Data)
			got, err := v.Write(f, data, rapid.Bool().Draw(t, "replace"))
			if err != nil {
				if refused++; !bytes.Equal(before, image.Data) {
					t.Fatalf("the image changed, though %v", err)
				}
				continue
			}
			written++
			key := strings.ToUpper(f.Name)
			f.Sector = got.Sector
			files[key], contents[key] = f, data
		}
		if v, _, err = open(image.Data); err != nil {
			t.Fatal(err)
		}
		for _, f := range v.Catalogue().Files {
			free -= (int(f.Size) + image.SectorSize - 1) / image.SectorSize * image.SectorSize
			if f.Dir {
				continue
			}
			key := strings.ToUpper(f.Name)
			if data, err := v.Read(f); err != nil || f != files[key] || !bytes.Equal(data, contents[key]) {
				t.Fatalf("read %+v (%v), wrote %+v", f, err, files[key])
			}
			delete(files, key)
		}
		if len(files) > 0 || v.Catalogue().Free != free {
			t.Fatalf("lost %v; %d bytes are free, want %d", files, v.Catalogue().Free, free)
		}
	})
	if refused == 0 || written < refused {
		t.Errorf("%d written and %d refused is no fair mix", written, refused)
	}
}

// Fuzz checks that whatever opens can be read, and that a write which is
// accepted harms no other file.
func Fuzz(f *testing.F, open Opener, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, image, err := open(slices.Clone(data))
		if err != nil {
			return
		}
		contents := map[disk.File][]byte{}
		for _, f := range v.Catalogue().Files {
			if data, err := v.Read(f); err == nil && !f.Dir {
				contents[f] = data
			}
		}
		content := bytes.Repeat([]byte("new"), 100)
		added, err := v.Write(disk.File{Name: "N.NEW"}, content, false)
		if err != nil {
			return
		}
		contents[added] = content
		if v, _, err = open(image.Data); err != nil {
			t.Fatal(err)
		}
		for f, want := range contents {
			if got, _ := v.Read(f); !bytes.Equal(got, want) || !slices.Contains(v.Catalogue().Files, f) {
				t.Errorf("%q has changed", f.Name)
			}
		}
	})
}
