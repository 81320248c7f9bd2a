package uss

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func long(values ...uint32) (data []byte) {
	for _, v := range values {
		data = binary.BigEndian.AppendUint32(data, v)
	}
	return data
}

func chunk(id string, packed uint32, parts ...[]byte) []byte {
	data := slices.Concat(parts...)
	if packed != 0 {
		stream := bytes.NewBuffer(long(uint32(len(data))))
		z := zlib.NewWriter(stream)
		z.Write(data)
		z.Close()
		data = stream.Bytes()
	}
	return slices.Concat([]byte(id), long(uint32(len(data)+12), packed), data, make([]byte, 4-len(data)%4))
}

var sample = slices.Concat(
	chunk("ASF ", 0, long(0), []byte("UAE\x005.3\x00Level 2\x00")),
	chunk("CPU ", 1, long(68020, 1), make([]byte, 60), long(0xF80120)),
	chunk("CHIP", 0, long(7)),
	chunk("DSK0", 0, long(0), []byte{33, 40}, make([]byte, 10), []byte("/d/game.adf\x00")),
	chunk("DSK1", 0, long(0), []byte{2, 0}, make([]byte, 11)),
	chunk("CRAM", 1, make([]byte, 512<<10)),
	chunk("BRAM", 0, make([]byte, 16<<10)),
	chunk("ROM ", 0, long(0xF80000, 1<<19, 0, 40<<16|68, 0x1483A091), []byte("KS 3.1\x00/r/kick.rom\x00")),
	[]byte("END "), long(8),
)

func TestRead(t *testing.T) {
	want := Facts{
		Emulator: "UAE", Version: "5.3", Description: "Level 2", CPU: 68020, PC: 0xF80120, Chipset: "AGA",
		MemoryKB: map[string]int{"chip": 512, "slow": 16},
		ROMs:     []ROM{{false, "40.68", "1483A091", "KS 3.1", "/r/kick.rom"}},
		Floppies: []Floppy{{"DF0", "/d/game.adf", 40, true, true}},
		Chunks:   strings.Fields("ASF CPU CHIP DSK0 DSK1 CRAM BRAM ROM"),
	}
	if got, err := Read(bytes.NewReader(sample)); err != nil || !cmp.Equal(want, got) {
		t.Error(err, cmp.Diff(want, got))
	}
	if got, err := Read(bytes.NewReader(sample[:len(sample)/2])); err != nil || got.CPU != 68020 || got.Damage != "after the chunk CRAM, the file is cut short" {
		t.Errorf("half of it gave %+v, %v", got, err)
	}
	if _, err := Read(strings.NewReader("cpu_model=68000\n")); err == nil {
		t.Error("text was taken for a state")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample[:400])
	f.Fuzz(func(t *testing.T, data []byte) {
		if facts, err := Read(bytes.NewReader(data)); err == nil && facts.Chunks[0] != "ASF" {
			t.Errorf("%+v", facts)
		}
	})
}
