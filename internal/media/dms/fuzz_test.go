package dms

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// resealed gives an archive the CRCs and sums of whatever it now holds.
func resealed(file []byte) []byte {
	file = slices.Clone(file)
	var u unpacker
	for rest := file; len(rest) >= recordHeader; {
		if Is(rest) && len(rest) >= headerSize {
			put(rest, headerSize-2, crc(rest[len(signature):headerSize-2]))
			rest, u = rest[headerSize:], unpacker{}
			continue
		}
		packed := rest[recordHeader:min(len(rest), recordHeader+word(rest, atPacked))]
		sum := 0
		if word(rest, atUnpacked) == cylinderSize {
			data, _ := u.unpack(mode(rest[atMode]), rest[atFlags], packed, word(rest, atRuns), cylinderSize)
			for _, b := range data {
				sum += int(b)
			}
		}
		put(rest, atPacked, len(packed))
		put(rest, atSum, sum)
		put(rest, atCRC, crc(packed))
		put(rest, recordHeader-2, crc(rest[:recordHeader-2]))
		rest = rest[recordHeader+len(packed):]
	}
	return file
}

func FuzzUnpack(f *testing.F) {
	f.Add(append(header(0, 79), cylinders(0, 79)...))
	junk := make([]byte, 300)
	for m := range mode(7) {
		rand.NewChaCha8([32]byte{byte(m)}).Read(junk)
		cylinder := record(0, m, junk, cylinderSize, 0)
		cylinder[atFlags] = 7
		put(cylinder, atRuns, 100)
		f.Add(slices.Concat(header(0, 0), cylinder, cylinder))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if image, err := Unpack(resealed(file)); err == nil && (len(image) < usualCylinders*cylinderSize || len(image)%cylinderSize != 0) {
			t.Errorf("the disk has %d bytes", len(image))
		}
	})
}
