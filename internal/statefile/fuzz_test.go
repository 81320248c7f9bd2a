package statefile

import (
	"encoding/binary"
	"hash/crc32"
	"reflect"
	"slices"
	"testing"
)

// FuzzDecode takes its bytes for a file, for a sealed file's packed body, and for an unpacked one.
func FuzzDecode(f *testing.F) {
	file := Encode([]Chunk{{"cpu", 1, []byte("registers")}, {"", 2, nil}})
	f.Add(file)
	f.Add(file[headerSize : len(file)-sumSize])
	f.Add([]byte("\x03cpu\x01\x00\x02\x00\x00\x00ab"))
	le := binary.LittleEndian
	sealed := func(body []byte) []byte {
		b := append(le.AppendUint32(slices.Clone(file[:headerSize-4]), uint32(len(body))), body...)
		return le.AppendUint32(b, crc32.ChecksumIEEE(b))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		stored := le.AppendUint16(le.AppendUint16([]byte{1}, uint16(len(data))), ^uint16(len(data)))
		for _, file := range [][]byte{data, sealed(data), sealed(append(stored, data...))} {
			if chunks, err := Decode(file); err == nil {
				if again, err := Decode(Encode(chunks)); err != nil || !reflect.DeepEqual(again, chunks) {
					t.Errorf("%v came back as %v, %v", chunks, again, err)
				}
			}
		}
	})
}
