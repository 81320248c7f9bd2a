package roms

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/kickstart"
)

// The Amiga's ROMs. AROS comes in two halves; a Kickstart has an ID for each release.
const (
	AROS    ID = "aros-rom"
	AROSExt ID = "aros-ext"

	Kickstart10  ID = "kickstart-1.0"
	Kickstart11  ID = "kickstart-1.1"
	Kickstart12  ID = "kickstart-1.2"
	Kickstart13  ID = "kickstart-1.3"
	Kickstart204 ID = "kickstart-2.04"
	Kickstart205 ID = "kickstart-2.05"
	Kickstart31  ID = "kickstart-3.1"
	Kickstart314 ID = "kickstart-3.1.4"
	Kickstart32  ID = "kickstart-3.2"
)

const (
	smallKick = 256 << 10
	largeKick = 512 << 10
)

var amiga = []Revision{
	// Debian's fs-uae package, version 3.1.66-2.
	{AROS, "fs-uae-3.1.66", largeKick, "d44fdc6b225d4723822547b8278419baad2d63972066c70a12ff3799feabe8ee"},
	{AROSExt, "fs-uae-3.1.66", largeKick, "4d24fc416521fda568f558ee173cb46922efd694fb15fe63bf8317f14b4ddbf6"},

	{Kickstart10, "1.0", smallKick, "299790ff"},
	{Kickstart11, "31.34-pal", smallKick, "ec86dae2"},
	{Kickstart11, "31.34-ntsc", smallKick, "d060572a"},
	{Kickstart12, "33.180", smallKick, "a6ce1636"},
	{Kickstart12, "33.166", smallKick, "9ed783d0"},
	{Kickstart13, "34.5", smallKick, "c4f0f55f"},
	{Kickstart204, "37.175", largeKick, "c3bdb240"},
	{Kickstart205, "37.350", largeKick, "43b0df7b"},
	{Kickstart205, "37.300", largeKick, "64466c2a"},
	{Kickstart205, "37.299", largeKick, "83028fb5"},
	{Kickstart31, "40.63", largeKick, "fc24ae0d"},
	{Kickstart314, "46.143-2", largeKick, "568f8786"},
	{Kickstart314, "46.143-1", largeKick, "d52b52fd"},
	{Kickstart32, "47.115 (3.2.3)", largeKick, "e1f50b0b"},
	{Kickstart32, "47.111 (3.2.2)", largeKick, "e4458462"},
	{Kickstart32, "47.102 (3.2.1)", largeKick, "4f078456"},
	{Kickstart32, "47.96", largeKick, "8173d7b6"},
}

// arosFiles gives the names that AROS's halves usually have.
var arosFiles = map[ID]string{AROS: "aros-amiga-m68k-rom.bin", AROSExt: "aros-amiga-m68k-ext.bin"}

// unfit describes the ROMs of Amigas that are not emulated, by their models.
var unfit = map[string]string{
	"A1200":  "a Kickstart for the A1200, which has AGA and a 68020",
	"A3000":  "a Kickstart for the A3000, which has a 68030",
	"A4000":  "a Kickstart for the A4000, which has AGA and a 68030 or later",
	"A4000T": "a Kickstart for the A4000T, which has AGA and a 68040 or later",
	"CD32":   "a ROM of the CD32, which has AGA and a 68020",
	"CDTV":   "the extended ROM of the CDTV, which needs its CD drive",
}

var modelsOf = kickstart.Models // tests have no real Kickstart

func crc(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

func (id ID) isAmiga() bool {
	return id == AROS || id == AROSExt || strings.HasPrefix(string(id), "kickstart-")
}

// A licensed copy of a Kickstart needs the key that came with it.
const (
	keyFile = "rom.key"
	maxKey  = 1 << 20
)

// kickSized reports whether a file of this size could be a dump of an Amiga's ROM.
func kickSized(size int64) bool {
	return slices.ContainsFunc([]int64{smallKick, largeKick, 2 * largeKick}, func(n int64) bool {
		return size == n || size == n+int64(len(kickstart.LicenceMark))
	})
}

func isKey(name string, size int64) bool {
	return strings.EqualFold(filepath.Base(name), keyFile) && size <= maxKey
}

// keyBeside returns the key in a ROM's folder, if there is one.
func keyBeside(path string) []byte {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		name := filepath.Join(dir, e.Name())
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && isKey(name, info.Size()) {
			key, _ := os.ReadFile(name)
			return key
		}
	}
	return nil
}

// plainDump undoes what becomes of an Amiga's ROM on its way to a file: a key, an EPROM
// burner's order of bytes, and copies that fill a larger chip.
func plainDump(path string, data []byte) []byte {
	if kickstart.Licensed(data) {
		data = kickstart.Unlock(data, keyBeside(path))
	}
	data, _ = kickstart.Unswap(data)
	for len(data) > smallKick && bytes.Equal(data[:len(data)/2], data[len(data)/2:]) {
		data = data[:len(data)/2]
	}
	return data
}

// identifyAmiga is [identify] for a file of the size of an Amiga's ROM.
func identifyAmiga(path string, data []byte) (found []ROM) {
	for image := range slices.Chunk(plainDump(path, data), largeKick) { // AROS also comes as one file
		sums := []string{crc(image), sum(image)}
		if i := slices.IndexFunc(known, func(r Revision) bool { return r.Size == len(image) && slices.Contains(sums, r.Sum) }); i >= 0 {
			found = append(found, ROM{known[i], path, image})
		}
	}
	return found
}

// amigaFault says what is wrong with a file that is no known ROM, if it is meant for an
// Amiga's. The words follow the file's name.
func amigaFault(path string, data []byte) string {
	image := plainDump(path, data)
	isROM := kickstart.IsROM(image)
	switch {
	case (isROM || kickstart.Licensed(data)) && !kickSized(int64(len(data))):
		return fmt.Sprintf("begins like an Amiga's ROM but has %d bytes, not %d or %d: it is probably cut short", len(data), smallKick, largeKick)
	case kickstart.Licensed(image):
		return "is one of Cloanto's keyed ROMs: put the rom.key that came with it in the same folder"
	case kickstart.Licensed(data) && !isROM:
		return "is one of Cloanto's keyed ROMs, and the rom.key with it does not fit: use the one that came with it"
	}
	if what := unfit[modelsOf(image)]; what != "" {
		return fmt.Sprintf(`is %s: the Amigas here have a 68000 and OCS or ECS, so use a Kickstart for the A500, A600 or A2000, or run "vblank roms install aros"`, what)
	}
	if isROM {
		return fmt.Sprintf("is an Amiga ROM of version %s, but its CRC-32, %s, is that of no known one: it may be patched or damaged", kickstart.Revision(image), crc(image))
	}
	return ""
}

// amigaFaultAt is [amigaFault] for a file not yet read.
func amigaFaultAt(path string, size int64) string {
	if size > 4*largeKick {
		return ""
	}
	data, _ := os.ReadFile(path)
	if identify(path, data) != nil {
		return ""
	}
	return amigaFault(path, data)
}
