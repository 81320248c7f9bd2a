package roms

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/internal/kickstart"
)

// FuzzArchives takes its bytes for each kind of archive, and for the start of an Amiga's ROM.
func FuzzArchives(f *testing.F) {
	member := func(name string, data []byte) []byte {
		return append(fmt.Appendf(nil, "%-48s%-10d`\n", name, len(data)), data...)
	}
	tarball := tarred([]byte("read me"))
	f.Add(tarball)
	f.Add(gzipped(tarball))
	f.Add(slices.Concat([]byte(debMagic), member("debian-binary", []byte("2.0\n")), member("data.tar", tarball)))
	f.Add(slices.Concat([]byte(debMagic), member("data.tar.xz/", []byte("\xFD7zXZ\x00\x00\x00\xFF\x12\xD9\x41"))))
	f.Add(namedZip([]string{"a/rom.key", "kick.rom"}, []byte("key"), append([]byte(kickstart.LicenceMark), make([]byte, smallKick)...)))
	f.Add([]byte("\x11\x11\x4E\xF9\x00\xFC\x00\xD2\x00\x00\xFF\xFF\x00\x22\x00\x05"))
	path := f.TempDir() + "/kick.rom"
	f.Fuzz(func(t *testing.T, data []byte) {
		check := func(found []ROM, err error) {
			if (len(found) == 0) == (err == nil) {
				t.Errorf("%d ROMs, and the error %v", len(found), err)
			}
		}
		check(gatherTar("a", bytes.NewReader(data)))
		check(gatherDeb("a", bytes.NewReader(data)))
		check(gatherZip("a", bytes.NewReader(data), int64(len(data))))
		amigaFault(path, data)
	})
}
