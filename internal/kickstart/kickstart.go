// Package kickstart identifies the ROMs of every Amiga, by their CRC-32, in the forms
// that files of them take.
package kickstart

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
)

// Facts are what can be told of a ROM.
type Facts struct {
	Known bool `json:"known"`
	// Name and Models are set if it is known, and Revision if it has a Kickstart's header.
	Name     string `json:"name,omitempty"`
	Models   string `json:"models,omitempty"`
	Revision string `json:"revision,omitempty"`
	// CRC32 is that of the plain image, and Size that of the file.
	CRC32 string `json:"crc32"`
	Size  int    `json:"size"`
	Note  string `json:"note,omitempty"`
}

const (
	a1000 = "A1000"
	early = "A500, A1000, A2000"
	small = "A500, A600, A2000"
)

var known = map[uint32]struct{ name, models string }{
	0x299790FF: {"1.0", a1000}, 0xD060572A: {"1.1 NTSC", a1000}, 0xEC86DAE2: {"1.1 PAL", a1000},
	0x9ED783D0: {"1.2", a1000}, 0xA6CE1636: {"1.2", early},
	0xC4F0F55F: {"1.3", early}, 0xE0F37258: {"1.3", "A3000"},
	0xC3BDB240: {"2.04", "A500+"}, 0x234A7233: {"2.04", "A3000"},
	0x83028FB5: {"2.05", "A600"}, 0x64466C2A: {"2.05", "A600"}, 0x43B0DF7B: {"2.05", "A600"},
	0x6C9B07D2: {"3.0", "A1200"}, 0x9E6AC152: {"3.0", "A4000"},
	0xFC24AE0D: {"3.1", small}, 0x1483A091: {"3.1", "A1200"}, 0xEFB239CC: {"3.1", "A3000"},
	0xD6BAE334: {"3.1", "A4000"}, 0x43B6DD22: {"3.1 Cloanto", "A4000"}, 0x2B4566F1: {"3.1", "A4000"}, 0x75932C3A: {"3.1", "A4000T"},
	0xD52B52FD: {"3.1.4", "A500"}, 0xF17FA97F: {"3.1.4", "A1200"}, 0xD47E18FD: {"3.1.4", "A4000"},
	0x568F8786: {"3.1.4, second issue", "A500"}, 0xB87506A7: {"3.1.4, second issue", "A1200"}, 0x1B84CB33: {"3.1.4, second issue", "A4000"},
	0x8173D7B6: {"3.2", "A500"}, 0xBD1FF75E: {"3.2", "A1200"}, 0x9BB8FC93: {"3.2", "A4000"},
	0x4F078456: {"3.2.1", "A500"}, 0x2B653371: {"3.2.1", "A1200"}, 0xF3CED3B8: {"3.2.1", "A4000"},
	0xE4458462: {"3.2.2", "A500"}, 0x5C40328A: {"3.2.2", "A1200"}, 0x4BEA9798: {"3.2.2", "A4000"},
	0xE1F50B0B: {"3.2.3", "A500"}, 0xB18D3B67: {"3.2.3", "A1200"}, 0xB6A4698E: {"3.2.3", "A4000"},
	0x1E62D4A5: {"3.1", "CD32"}, 0xF5D4F3C8: {"3.1 with the extended ROM", "CD32"}, 0x87746BE2: {"extended ROM", "CD32"},
	0x42BAA124: {"extended ROM 1.0", "CDTV"}, 0xCEAE68D2: {"extended ROM 2.7", "CDTV"}, 0x30B54232: {"extended ROM 2.30", "CDTV"},
}

// LicenceMark begins the copies that Cloanto sells. The rest is XORed with a key file.
const LicenceMark = "AMIROMTYPE1"

// Licensed reports whether a file is a copy that needs its owner's key.
func Licensed(file []byte) bool { return bytes.HasPrefix(file, []byte(LicenceMark)) }

// Unlock deciphers a licensed copy. It returns any other file as it is, and so it does with no key.
func Unlock(file, key []byte) []byte {
	if !Licensed(file) || len(key) == 0 {
		return file
	}
	image := bytes.Clone(file[len(LicenceMark):])
	for i := range image {
		image[i] ^= key[i%len(key)]
	}
	return image
}

// Unswap undoes an EPROM burner's order of bytes, if the image has that. A ROM begins with
// a magic word and a JMP, $4EF9.
func Unswap(image []byte) (plain []byte, swapped bool) {
	if len(image) < 4 || len(image)%2 != 0 || image[2] != 0xF9 || image[3] != 0x4E {
		return image, false
	}
	plain = make([]byte, len(image))
	for i, b := range image {
		plain[i^1] = b
	}
	return plain, true
}

// IsROM reports whether a plain image has a ROM's header.
func IsROM(image []byte) bool {
	return len(image) >= 16 && image[0] == 0x11 && image[2] == 0x4E && image[3] == 0xF9
}

// Revision returns the version in that header.
func Revision(image []byte) string {
	return fmt.Sprintf("%d.%d", binary.BigEndian.Uint16(image[12:]), binary.BigEndian.Uint16(image[14:]))
}

// Models names the Amigas that a plain image is for, or returns "" if it is not known.
func Models(image []byte) string { return known[crc32.ChecksumIEEE(image)].models }

// Identify looks at a ROM file. Key is its owner's rom.key, which a licensed copy needs.
func Identify(file, key []byte) Facts {
	f := Facts{Size: len(file)}
	var notes []string
	if Licensed(file) {
		if len(key) == 0 {
			f.CRC32, f.Note = checksum(file), "a licensed copy: put its rom.key beside it"
			return f
		}
		notes = append(notes, "a licensed copy")
	}
	image, swapped := Unswap(Unlock(file, key))
	if swapped {
		notes = append(notes, "its bytes are swapped, as for an EPROM")
	}
	rom, ok := known[crc32.ChecksumIEEE(image)]
	if half := image[:len(image)/2]; !ok {
		if rom, ok = known[crc32.ChecksumIEEE(half)]; ok {
			image, notes = half, append(notes, "the ROM is the first half of the file")
		}
	}
	if f.Known, f.Name, f.Models = ok, rom.name, rom.models; ok && !strings.HasPrefix(f.Name, "extended") {
		f.Name = "Kickstart " + f.Name
	}
	if IsROM(image) && image[12] != 0xFF {
		f.Revision = Revision(image)
	}
	if bytes.Contains(image, []byte("AROS")) && !ok {
		notes = append(notes, "it names AROS")
	}
	f.CRC32, f.Note = checksum(image), strings.Join(notes, "; ")
	return f
}

func checksum(data []byte) string { return fmt.Sprintf("%08X", crc32.ChecksumIEEE(data)) }
