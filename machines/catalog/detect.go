package catalog

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/vblank-emu/vblank/internal/bbcbasic"
	"github.com/vblank-emu/vblank/internal/media/adf"
	"github.com/vblank-emu/vblank/internal/media/adfs"
	"github.com/vblank-emu/vblank/internal/media/atm"
	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/media/dfs"
	"github.com/vblank-emu/vblank/internal/media/disk"
	"github.com/vblank-emu/vblank/internal/media/floppy"
	"github.com/vblank-emu/vblank/internal/media/hunk"
	"github.com/vblank-emu/vblank/internal/media/mod"
	"github.com/vblank-emu/vblank/internal/media/psid"
	"github.com/vblank-emu/vblank/internal/media/uef"
	"github.com/vblank-emu/vblank/internal/sniff"
)

// Detect works out which model a file is for, from its content and, where that says
// nothing, its name. Text is taken to be for the default model, unless it is 68000
// source, BeebAsm source that is plainly for a BBC Micro, or the .inf file of a file from
// an Acorn disk. Consoles' ROMs are for libretro, and an Amiga's hard disks and WHDLoad
// archives for amiberry. For a CD, data is the start of its first track, or empty.
func Detect(name string, data []byte) (model string, err error) {
	if sniff.AmiberryName(name) || console.AmigaCD(data) {
		return "amiberry", nil
	}
	if _, ok := console.Detect(name, data); ok {
		return "libretro", nil
	}
	ext := sniff.Ext(name)
	switch kind := sniff.Of(name, data); {
	case ext == "iso":
		return "", fmt.Errorf("%s is a CD that does not say what it is for: name the model, libretro or amiberry", name)
	case ext == "inf":
		return detectInf(data), nil
	case psid.Is(data), ext == "sid", sniff.ScoreName(name):
		return detectTune(data), nil
	case kind == sniff.Assembly && !sniff.ProgramName(name):
		return detectSource(data), nil
	case kind == sniff.Basic && !sniff.ProgramName(name):
		return Default, nil
	case bytes.HasPrefix(data, []byte("C64")), ext == "prg": // cartridges, P00 files and tapes
		return "c64", nil
	case cbmdisk.Is(name, data), bytes.HasPrefix(data, []byte("GCR-1541")):
		return "c64", nil
	case hunk.Is(data), bytes.HasPrefix(data, []byte("DOS")) && len(data) > 3 && data[3] < 8:
		return "a500", nil
	}
	if model := detectAcorn(name, data); model != "" {
		return model, nil
	}
	if ext == "adz" || ext == "dms" || ext == "mod" || adf.Is(data) || !sniff.ProgramName(name) && mod.Is(data) {
		return "a500", nil
	}
	switch ext {
	case "ssd", "dsd", "hfe", "uef", "csw":
		return "bbc-b", nil
	case "adf", "ads", "adm", "adl":
		if len(data) < adf.BootSize { // which is less than ADFS's map and root too
			return "", fmt.Errorf("%s has %d bytes, which is too short for any disk: get another copy", name, len(data))
		}
		return "bbc-master", nil
	case "atm", "40t", "dsk":
		return "atom", nil
	}
	if bytes.HasPrefix(data, []byte{0x01, 0x08}) || sniff.ProgramName(name) { // a PRG at the start of BASIC
		return "c64", nil
	}
	return "", fmt.Errorf("%s: neither the content nor the name says what this file is: name the model for a program file, or give the address of raw code", name)
}

// detectAcorn returns "" unless the content is in one of Acorn's formats.
func detectAcorn(name string, data []byte) (model string) {
	switch ext := sniff.Ext(name); {
	case uef.Is(data):
		return detectTape(data)
	case atm.Is(data):
		return "atom"
	case floppy.Is(name, data) && ext != "40t" && ext != "dsk":
		return detectDisk(name, data)
	case bbcbasic.Is(data):
		return "bbc-b"
	}
	return ""
}

func detectDisk(name string, data []byte) (model string) {
	d, _, err := floppy.Open(name, data)
	switch {
	case err != nil && !adfs.Is(data) && sniff.Medium(name) != "":
		return "" // its name says which machine can best explain the damage
	case err != nil && adfs.Is(data), err == nil && d.Density() == floppy.MFM:
		return "bbc-master"
	}
	// The Atom's DOS has the same catalogue, but its usual directory is a space.
	if volume, err := dfs.Open(dfs.Image(data, 1), 0); err == nil {
		files := volume.Catalogue().Files
		if len(files) > 0 && !slices.ContainsFunc(files, func(f disk.File) bool { return f.Name[0] != ' ' }) {
			return "atom"
		}
	}
	return "bbc-b"
}

// detectTape takes a tape for an Atom's if it has the four stars with which that machine
// begins a block, and no file of a BBC Micro's.
func detectTape(data []byte) (model string) {
	if tape, err := uef.Parse(data); err == nil && bytes.Contains(data, []byte("****")) {
		if _, ok := tape.FirstFile(); !ok {
			return "atom"
		}
	}
	return "bbc-b"
}

// detectTune leaves it to the loader to explain a damaged file. A score plays under either clock.
func detectTune(data []byte) (model string) {
	model = "c64"
	if t, err := psid.Parse(data); err == nil {
		model, _ = t.Machine()
	}
	return model
}

func detectInf(text []byte) (model string) {
	const atomRun = 0xC2B2 // where the Atom's BASIC starts a saved program
	if file, err := disk.ParseInf(text); err == nil && uint16(file.Exec) == atomRun {
		return "atom"
	}
	return "bbc-b"
}

// signs are what BeebAsm source has that is for a BBC Micro (calls to its system, its
// chips, files for its disk), for a Master, or for a C64 all the same.
var signs = sync.OnceValue(func() (s struct{ bbc, master, c64 *regexp.Regexp }) {
	s.bbc = regexp.MustCompile(`(?im)&(FFE[03E]|FFF[47]|FE[0-6][0-9A-F])\b|^\s*(SAVE|PUTFILE|PUTBASIC|PUTTEXT)\s*"`)
	s.master = regexp.MustCompile(`(?im)^\s*CPU\s+1\b`)
	s.c64 = regexp.MustCompile(`(?i)[&$](FFD2|D0[12][0-9A-F])\b`)
	return s
})

func detectSource(text []byte) (model string) {
	switch s := signs(); {
	case sniff.M68000(text):
		return "a500"
	case !s.bbc.Match(text), s.c64.Match(text):
		return Default
	case s.master.Match(text):
		return "bbc-master"
	}
	return "bbc-b"
}
