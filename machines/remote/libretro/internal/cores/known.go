package cores

import (
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
)

type systems = []console.System

// A knownCore is what can be said of a core that comes with no description.
type knownCore struct {
	name       string
	debian     string // its package, if there is one
	extensions string
	systems    systems
}

var (
	nintendo8 = systems{console.NES, console.FDS}
	gameBoys  = systems{console.GameBoy, console.GameBoyColor}
	snes      = systems{console.SNES}
)

// known has the first choice for each system first. All can draw without a GPU.
var known = []knownCore{
	{"nestopia", "libretro-nestopia", "nes fds unf unif", nintendo8},
	{"fceumm", "", "nes fds unf unif", nintendo8},
	{"mesen", "", "nes fds unf unif", nintendo8},
	{"quicknes", "", "nes", systems{console.NES}},
	{"snes9x", "", "sfc smc swc fig", snes},
	{"bsnes_mercury_performance", "libretro-bsnes-mercury-performance", "sfc smc", snes},
	{"bsnes_mercury_balanced", "libretro-bsnes-mercury-balanced", "sfc smc", snes},
	{"bsnes_mercury_accuracy", "libretro-bsnes-mercury-accuracy", "sfc smc", snes},
	{"bsnes", "", "sfc smc", snes},
	{"gambatte", "libretro-gambatte", "gb gbc dmg", gameBoys},
	{"sameboy", "", "gb gbc", gameBoys},
	{"mgba", "libretro-mgba", "gba gb gbc", systems{console.GameBoyAdvance, console.GameBoy, console.GameBoyColor}},
	{"vbam", "", "gba gb gbc", systems{console.GameBoyAdvance, console.GameBoy, console.GameBoyColor}},
	{"desmume", "libretro-desmume", "nds", systems{console.DS}},
	{"melonds", "", "nds", systems{console.DS}},
	{"parallel_n64", "", "n64 v64 z64", systems{console.N64}},
	{"mednafen_vb", "libretro-beetle-vb", "vb vboy", systems{console.VirtualBoy}},
	{"genesis_plus_gx", "", "md gen smd sms gg sg cue iso chd m3u", systems{console.MegaDrive, console.MegaCD, console.MasterSystem, console.GameGear}},
	{"picodrive", "", "md gen smd 32x sms gg cue iso chd m3u", systems{console.MegaDrive, console.MegaCD, console.Sega32X, console.MasterSystem, console.GameGear}},
	{"gearsystem", "", "sms gg sg", systems{console.MasterSystem, console.GameGear}},
	{"mednafen_saturn", "", "cue ccd chd toc m3u", systems{console.Saturn}},
	{"yabause", "", "cue ccd chd iso m3u", systems{console.Saturn}},
	{"mednafen_pce_fast", "libretro-beetle-pce-fast", "pce cue ccd chd toc m3u", systems{console.PCEngine}},
	{"mednafen_pce", "", "pce sgx cue ccd chd toc m3u", systems{console.PCEngine}},
	{"mednafen_psx", "libretro-beetle-psx", "cue ccd chd toc m3u pbp exe", systems{console.PlayStation}},
	{"pcsx_rearmed", "", "cue ccd chd toc m3u pbp img", systems{console.PlayStation}},
	{"stella", "", "a26", systems{console.Atari2600}},
	{"stella2014", "", "a26", systems{console.Atari2600}},
	{"a5200", "", "a52", systems{console.Atari5200}},
	{"atari800", "", "a52 atr xex", systems{console.Atari5200}},
	{"prosystem", "", "a78", systems{console.Atari7800}},
	{"handy", "", "lnx", systems{console.Lynx}},
	{"mednafen_lynx", "", "lnx", systems{console.Lynx}},
	{"gearcoleco", "", "col", systems{console.ColecoVision}},
	{"freeintv", "", "int", systems{console.Intellivision}},
	{"mednafen_wswan", "libretro-beetle-wswan", "ws wsc", systems{console.WonderSwan}},
	{"mednafen_ngp", "", "ngp ngc", systems{console.NeoGeoPocket}},
	{"bluemsx", "", "mx1 mx2 col", systems{console.MSX, console.ColecoVision}},
	{"fmsx", "", "mx1 mx2", systems{console.MSX}},
}

// platforms are the systems' names in the database of an .info file, less the maker, and
// in the headings of a .libretro file. They are in lower case, with only letters and digits.
var platforms = map[string]console.System{
	"nintendoentertainmentsystem":      console.NES,
	"familycomputerdisksystem":         console.FDS,
	"famicomdisksystem":                console.FDS,
	"supernintendoentertainmentsystem": console.SNES,
	"gameboy":                          console.GameBoy,
	"gameboycolor":                     console.GameBoyColor,
	"gameboyadvance":                   console.GameBoyAdvance,
	"nintendods":                       console.DS,
	"nintendo64":                       console.N64,
	"virtualboy":                       console.VirtualBoy,
	"mastersystemmarkiii":              console.MasterSystem,
	"gamegear":                         console.GameGear,
	"megadrivegenesis":                 console.MegaDrive,
	"megacdsegacd":                     console.MegaCD,
	"32x":                              console.Sega32X,
	"saturn":                           console.Saturn,
	"pcengineturbografx16":             console.PCEngine,
	"turbografx16":                     console.PCEngine,
	"playstation":                      console.PlayStation,
	"2600":                             console.Atari2600,
	"5200":                             console.Atari5200,
	"7800":                             console.Atari7800,
	"lynx":                             console.Lynx,
	"colecovision":                     console.ColecoVision,
	"intellivision":                    console.Intellivision,
	"wonderswan":                       console.WonderSwan,
	"neogeopocket":                     console.NeoGeoPocket,
	"msx":                              console.MSX,
}

// plain keeps only a name's letters and digits, in lower case.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(name))
}
