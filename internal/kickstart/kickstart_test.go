package kickstart

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"
)

// forged returns an image of our own whose last four bytes give it a checksum.
func forged(sum uint32) []byte {
	image := make([]byte, 1020)
	copy(image, []byte{0x11, 0x11, 0x4E, 0xF9, 12: 0, 34, 0, 5})
	state := ^sum
	for range 32 { // the register, run backwards
		if state&(1<<31) != 0 {
			state = (state^crc32.IEEE)<<1 | 1
		} else {
			state <<= 1
		}
	}
	return binary.LittleEndian.AppendUint32(image, state^^crc32.ChecksumIEEE(image))
}

func TestEveryFormOfAROMIsKnown(t *testing.T) {
	plain, key := forged(0xC4F0F55F), []byte("a key")
	swapped, licensed := slices.Clone(plain), []byte(LicenceMark)
	for i, b := range plain {
		swapped[i^1], licensed = b, append(licensed, b^key[i%len(key)])
	}
	for form, file := range map[string][]byte{"plain": plain, "doubled": slices.Repeat(plain, 2), "swapped": swapped, "licensed": licensed} {
		if f := Identify(file, key); !f.Known || f.Name != "Kickstart 1.3" || f.Revision != "34.5" || f.CRC32 != "C4F0F55F" || f.Size != len(file) {
			t.Errorf("%s: %+v", form, f)
		}
	}
	for what, file := range map[string][]byte{"no key": licensed, "another": forged(1), "nothing": nil} {
		if f := Identify(file, nil); f.Known || f.Name != "" {
			t.Errorf("%s: %+v", what, f)
		}
	}
}
