package hunk

import (
	"bytes"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add(sample.Encode())
	f.Add(longs(blockHeader, 0, 1, 0, 0, 1, blockName, 1, 0x61000000, blockCode|1<<30, 1, 0, blockDRel32, 1<<16, 0,
		blockDebug, 6, 0, 0x48434c4e, 1, 0x61000000, 1, 0x00010002, blockEnd))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		_, _ = file.Relocate(make([]uint32, len(file.Hunks)))
		again, err := Parse(file.Encode())
		if err != nil || len(again.Hunks) != len(file.Hunks) {
			t.Fatalf("encoded again, it gives %v", err)
		}
		for i, h := range file.Hunks {
			if got := again.Hunks[i]; got.Size != h.Size || !bytes.Equal(got.Data, h.Data) || len(got.Relocs) != len(h.Relocs) {
				t.Errorf("hunk %d changed when it was encoded again", i)
			}
		}
	})
}
