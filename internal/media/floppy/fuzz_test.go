package floppy

import (
	"bytes"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/hfe"
)

func FuzzOpen(f *testing.F) {
	for _, format := range []string{"ssd", "dsd", "adf", "adl", "40t"} {
		file := withFile(format, "A", 300, 0)[:3000]
		f.Add(format, file)
		if format == "ssd" || format == "adf" { // and as an HFE of a few sectors
			d := open("."+format, file)
			cells := must(hfe.Open(must(d.Export("hfe")))).Track(0, 0)
			cells.Len = 24_000
			cells.Bits = cells.Bits[:cells.Len/8]
			f.Add("hfe", hfe.Encode([][2]hfe.Cells{{cells, cells}}, d.Density() == MFM))
		}
	}
	f.Add("hfe", hfe.Encode([][2]hfe.Cells{{{Bits: []byte{0x55, 0, 0, 0xA0}, Len: 27}, {Bits: []byte{0x12}, Len: 8}}}, true))
	f.Fuzz(func(t *testing.T, format string, file []byte) {
		Is("."+format, file)
		d, _, err := Open("."+format, file)
		if err != nil || len(file) == 0 {
			return
		}
		before := bytes.Clone(file)
		d.WhyNoBoot(FM)
		_ = d.Unreadable()
		_, _ = d.Updated(d.Sectors())
		drives, now := spinning(d), int64(0)
		for range 4 {
			_, end := drives.Read(now, d.Density())
			if end <= now {
				t.Fatalf("a byte that begins at %d ends at %d", now, end)
			}
			drives.NextMark(end, d.Density())
			now = end
			drives.Step(true)
		}
		if !bytes.Equal(file, before) {
			t.Error("the image changed")
		}
	})
}
