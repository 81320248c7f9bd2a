// Package console tells which games console a ROM or the image of a CD is for.
package console

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/sniff"
)

// A System is a console, by the name that people know it by.
type System string

// The systems that [Detect] knows.
const (
	NES            System = "NES"
	FDS            System = "Famicom Disk System"
	SNES           System = "SNES"
	GameBoy        System = "Game Boy"
	GameBoyColor   System = "Game Boy Color"
	GameBoyAdvance System = "Game Boy Advance"
	DS             System = "Nintendo DS"
	N64            System = "Nintendo 64"
	VirtualBoy     System = "Virtual Boy"
	MasterSystem   System = "Master System"
	GameGear       System = "Game Gear"
	MegaDrive      System = "Mega Drive"
	MegaCD         System = "Mega-CD"
	Sega32X        System = "32X"
	Saturn         System = "Saturn"
	PCEngine       System = "PC Engine"
	PlayStation    System = "PlayStation"
	Atari2600      System = "Atari 2600"
	Atari5200      System = "Atari 5200"
	Atari7800      System = "Atari 7800"
	Lynx           System = "Lynx"
	ColecoVision   System = "ColecoVision"
	Intellivision  System = "Intellivision"
	WonderSwan     System = "WonderSwan"
	NeoGeoPocket   System = "Neo Geo Pocket"
	MSX            System = "MSX"
)

// extensions mean one thing only, whatever state the file is in. A CD is taken for a
// PlayStation's when nothing says otherwise.
var extensions = map[string]System{
	"nes": NES, "unf": NES, "unif": NES, "fds": FDS, "sfc": SNES, "smc": SNES,
	"gb": GameBoy, "gbc": GameBoyColor, "gba": GameBoyAdvance, "nds": DS,
	"n64": N64, "z64": N64, "v64": N64, "vboy": VirtualBoy,
	"sms": MasterSystem, "smd": MegaDrive, "32x": Sega32X, "pce": PCEngine, "sgx": PCEngine,
	"cue": PlayStation, "ccd": PlayStation, "toc": PlayStation, "chd": PlayStation, "pbp": PlayStation, "m3u": PlayStation, "psexe": PlayStation,
	"a26": Atari2600, "a52": Atari5200, "a78": Atari7800, "lnx": Lynx,
	"wsc": WonderSwan, "ngp": NeoGeoPocket, "mx1": MSX, "mx2": MSX,
}

// sharedExtensions have other uses, such as Markdown, so the file must look like a ROM.
var sharedExtensions = map[string]System{
	"md": MegaDrive, "gen": MegaDrive, "gg": GameGear, "swc": SNES, "fig": SNES, "sgb": GameBoy, "vb": VirtualBoy,
	"col": ColecoVision, "int": Intellivision, "ws": WonderSwan, "ngc": NeoGeoPocket,
}

// Detect tells a file's system by its header, or else by its name. Of a CD it needs only
// the first [HeadSize] bytes, or none. A file of a C64, an Acorn or an Amiga has no system.
func Detect(name string, data []byte) (System, bool) {
	if native(name, data) {
		return "", false
	}
	ext := sniff.Ext(name)
	if system := byHeader(ext, data); system != "" {
		return system, true
	}
	// On an Acorn disk, "S.COL" is the file COL in the directory S.
	if stem := len(filepath.Base(name)) - len(ext) - 1; stem == 1 && len(data)%512 != 0 && !sniff.CDName(name) {
		return "", false
	}
	if system, ok := extensions[ext]; ok {
		return system, true
	}
	if MayBeROM(name, int64(len(data))) && sniff.Of(name, data) == sniff.Binary {
		return sharedExtensions[ext], true
	}
	return "", false
}

// Name reports whether a name is surely that of a console's ROM or CD.
func Name(name string) bool { return extensions[sniff.Ext(name)] != "" }

// MayBeROM reports whether a file has the size of a ROM, and a name that ROMs share with
// other files.
func MayBeROM(name string, size int64) bool {
	return sharedExtensions[sniff.Ext(name)] != "" && size >= 2<<10 && size%512 == 0
}

var nativeMagic = []string{"C64", "PSID", "RSID", "GCR-1541", "UEF File!", "DOS\x00", "DOS\x01", "DMS!", "\x00\x00\x03\xf3"}

func native(name string, data []byte) bool {
	return sniff.ProgramName(name) || sniff.SourceName(name) || sniff.Ext(name) == "bas" || AmigaCD(data) ||
		strings.HasPrefix(strings.ToLower(filepath.Base(name)), "mod.") && len(data) > 1084 && has(data, 1080, "M.K.") ||
		slices.ContainsFunc(nativeMagic, func(magic string) bool { return has(data, 0, magic) })
}

func has(data []byte, at int, text string) bool {
	return at <= len(data) && bytes.HasPrefix(data[at:], []byte(text))
}
