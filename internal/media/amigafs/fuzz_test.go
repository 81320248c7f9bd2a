package amigafs

import (
	"bytes"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/disk"
)

// Each four bytes of damage choose a block near the root, a long in it and its value. The
// block is then sealed again.
func FuzzDamage(f *testing.F) {
	var images [][]byte
	for i, format := range Formats[:4] {
		images = append(images, must(Build(Options{Format: format}, map[string][]byte{"a/b/c": noise(900), "a/d": noise(10), "z": noise(40_000)})))
		f.Add(uint8(i), []byte{2, atNext / 4, 0, 3, 4, atKind / 4, 1, 0xFC, 0, atMap / 4, 0, 1})
	}
	f.Fuzz(func(t *testing.T, format uint8, damage []byte) {
		const root = 880
		image := slices.Clone(images[int(format)%len(images)])
		for ; len(damage) >= 4; damage = damage[4:] {
			b, n := block(image[(root+int(damage[0]%128))*blockSize:][:blockSize]), int(damage[3])
			b.set(4*int(damage[1]%128), [...]int{root + n, int(int8(n)), n << 8, n * 0x01010101}[damage[2]%4])
			b.seal(atChecksum)
		}
		v, err := Open(image)
		if err != nil {
			return
		}
		contents := map[disk.File][]byte{}
		for _, f := range v.Catalogue().Files {
			v.Link(f)
			contents[f], _ = v.Read(f)
		}
		if _, err := v.Write(disk.File{Name: "a/new"}, noise(2000), false); err != nil {
			return
		}
		for f, want := range contents {
			if got, _ := v.Read(f); !bytes.Equal(got, want) || v.Damage() != nil {
				t.Fatalf("writing harmed %s: %v", f.Name, v.Damage())
			}
		}
	})
}
