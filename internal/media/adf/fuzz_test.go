package adf

import (
	"bytes"
	"slices"
	"testing"
)

// Only an extended ADF has a structure. The others' packing is fuzzed in package dms.
func FuzzOpen(f *testing.F) {
	plain, err := Open("a.adf", append([]byte("DOS\x00"), make([]byte, Size-4)...))
	if err != nil {
		f.Fatal(err)
	}
	second := func(kind int, data []byte) []byte {
		file := []byte(secondSignature)
		for _, n := range []int{1, kind, len(data), 8 * len(data)} {
			file = be.AppendUint32(file, uint32(n))
		}
		return append(file, data...)
	}
	cells := plain.Track(0).bits
	f.Add(second(kindRaw, cells))
	f.Add(second(kindRaw, cells[:1200]))
	f.Add(second(kindSectors, plain.sectors[0]))
	f.Add(slices.Concat([]byte(firstSignature+"\x44\x89\x00\x40"), make([]byte, 4*(usualTracks-1)), cells[6:][:64]))
	f.Add(Gzip(second(kindRaw, cells[:64])))
	f.Fuzz(func(t *testing.T, file []byte) {
		Is(file)
		d, err := Open("a.adf", file)
		if err != nil {
			return
		}
		d.WhyNoBoot()
		d.Track(0).Halved().Until(0x4489, 0)
		d = d.Written(1, 100, []uint16{0x4489, 0x4489})
		again, err := Open("a.adf", d.extended())
		if err != nil {
			t.Fatal("its export:", err)
		}
		for n := range 2 {
			want, _ := d.ReadTrack(n)
			if got, _ := again.ReadTrack(n); !bytes.Equal(got, want) {
				t.Errorf("track %d changed in an export", n)
			}
		}
	})
}
