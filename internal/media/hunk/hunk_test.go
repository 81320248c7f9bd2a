package hunk

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var sample = &File{Hunks: []Hunk{
	{Size: 20, Data: []byte{0, 0, 0, 1, 0, 2, 0, 0, 0, 3, 0, 4, 5, 0, 0, 0},
		Relocs:  []Reloc{{0, 1, Absolute32}, {4, 2, Absolute16}, {6, 1, Relative32}, {10, 1, Relative16}, {12, 1, Relative8}},
		Symbols: []Symbol{{"four", 4}, {"seven77", 7}}, Lines: []Line{{"a.s", 1, 0}, {"a.s", 3, 4}, {"b.i", 9, 6}}},
	{Kind: Data, Memory: Chip, Size: 4, Data: []byte{1, 2, 3, 4}},
	{Kind: BSS, Memory: 0x10005, Size: 8},
}}

func longs(values ...uint32) []byte {
	var w writer
	w.long(values...)
	return w
}

func TestEncodeAndParse(t *testing.T) {
	got, err := Parse(sample.Encode())
	if diff := cmp.Diff(sample, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestRelocate(t *testing.T) {
	got, err := sample.Relocate([]uint32{0x1000, 0x1040, 0x2000})
	want := [][]byte{{0, 0, 0x10, 0x41, 0x20, 2, 0, 0, 0, 0x3d, 0, 0x3a, 0x39, 0, 0, 0, 0, 0, 0, 0}, {1, 2, 3, 4}, make([]byte, 8)}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if _, err := sample.Relocate([]uint32{0x1000, 0x1040, 0x20000}); err == nil {
		t.Error("16 bits held $20000")
	}
}

func TestParseTakesWhatLinkersAndPackersWrite(t *testing.T) {
	got, err := Parse(longs(blockHeader, 0, 2, 0, 1, 1, 1,
		blockName, 1, 0x61000000, blockCode|1<<30, 1, 0, blockDRel32, 1<<16|1, 0, 0x20000400, 1, 0,
		blockDebug, 6, 0, 0x48434c4e, 1, 0x61000000, 1, 0x00010002, // HCLN: line 256 at 2
		blockBSS, 1))
	want := &File{[]Hunk{{Size: 4, Data: make([]byte, 4), Relocs: []Reloc{{0, 1, Absolute32}}, Lines: []Line{{"a", 256, 2}}}, {Kind: BSS, Size: 4}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestNamelessSymbolsAreDropped(t *testing.T) {
	got, err := Parse(longs(blockHeader, 0, 1, 0, 0, 2, blockBSS, 2, blockSymbol, 1, 0, 7, 1, 0x61000000, 4, 0, blockEnd))
	want := &File{[]Hunk{{Kind: BSS, Size: 8, Symbols: []Symbol{{"a", 4}}}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestParseNamesTheCause(t *testing.T) {
	one := func(rest ...uint32) []byte { return longs(append([]uint32{blockHeader, 0, 1, 0, 0, 1}, rest...)...) }
	for want, data := range map[string][]byte{
		"object file":      longs(blockUnit, 0),
		"link library":     longs(blockLib, 0),
		"not an AmigaDOS":  []byte("hello"),
		"overlays":         one(blockBSS, 1, blockEnd, blockOverlay),
		"hunks 0 to 5":     longs(blockHeader, 0, 1, 0, 5),
		"16 MB":            longs(blockHeader, 0, 1, 0, 0, 1<<28),
		"holds 8 bytes":    one(blockCode, 2, 0, 0),
		"cut short":        one(blockCode, 1<<29),
		"refers to hunk 1": one(blockCode, 1, 0, blockReloc32, 1, 1, 0, 0),
		"at offset 2":      one(blockCode, 1, 0, blockReloc32, 1, 0, 2, 0),
		"only a linker":    one(blockCode, 1, 0, blockExt),
		"unknown type $7":  one(7),
	} {
		if _, err := Parse(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestDamageIsRefusedOrHarmless(t *testing.T) {
	whole := sample.Encode()
	for i := range whole {
		if _, err := Parse(whole[:i]); err == nil && i != len(whole)-4 { // the last HUNK_END may be missing
			t.Errorf("the first %d of %d bytes passed", i, len(whole))
		}
		for _, flip := range []byte{1, 0x80, 0xff} {
			whole[i] ^= flip
			if f, err := Parse(whole); err == nil {
				_, _ = f.Relocate(make([]uint32, len(f.Hunks))) // it must not panic
			}
			whole[i] ^= flip
		}
	}
}
