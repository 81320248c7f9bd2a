package console

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/vblank-emu/vblank/internal/sniff"
)

// HeadSize is as much of a CD's track as it takes to tell its system.
const HeadSize = 64 << 10

var magics = []struct {
	at     int
	text   string
	system System
}{
	{0, "NES\x1a", NES},
	{0, "UNIF", NES},
	{0, "FDS\x1a", FDS},
	{0, "\x01*NINTENDO-HVC*", FDS},
	{0, "\x80\x37\x12\x40", N64}, // in three orders of bytes
	{0, "\x37\x80\x40\x12", N64},
	{0, "\x40\x12\x37\x80", N64},
	{0, "PS-X EXE", PlayStation},
	{0, "\x00PBP", PlayStation},
	{0, "SEGA SEGASATURN", Saturn}, // with sectors of 2048 bytes, and of 2352
	{16, "SEGA SEGASATURN", Saturn},
	{0, "SEGADISCSYSTEM", MegaCD},
	{16, "SEGADISCSYSTEM", MegaCD},
	{0x100, "SEGA 32X", Sega32X},
	{1, "ATARI7800", Atari7800},
	{0, "LYNX", Lynx},
	{0, "COPYRIGHT BY SNK CORPORATION", NeoGeoPocket},
	{0, " LICENSED BY SNK CORPORATION", NeoGeoPocket},
}

// byHeader uses the extension only to choose between systems that share a header.
func byHeader(ext string, data []byte) System {
	if sniff.Of("", data[:min(len(data), HeadSize)]) != sniff.Binary {
		return "" // text may begin with any word
	}
	for _, m := range magics {
		if has(data, m.at, m.text) {
			return m.system
		}
	}
	switch {
	case volumeFor(data, "PLAYSTATION"):
		return PlayStation
	case bytes.Contains(data[:min(len(data), 3*2352)], []byte("PC Engine CD-ROM SYSTEM")):
		return PCEngine
	case has(data, 0x100, "SEGA"), has(data, 0x100, " SEGA"):
		if ext == "32x" {
			return Sega32X
		}
		return MegaDrive
	case len(data) > 512 && len(data)%(16<<10) == 512 && has(data, 8, "\xaa\xbb\x06"): // a Super Magic Drive's
		return MegaDrive
	case isDS(data): // before the GBA, whose header some have as well
		return DS
	case isGBA(data):
		return GameBoyAdvance
	case isGameBoy(data):
		if data[0x143]&0x80 != 0 {
			return GameBoyColor
		}
		return GameBoy
	case isSNES(data):
		return SNES
	case ext == "rom" && len(data)%(8<<10) == 0 && has(data, 0, "AB") && has(data, 10, "\x00\x00\x00\x00\x00\x00"):
		return MSX
	case ext == "rom" && len(data)%(4<<10) == 0 && (has(data, 0, "\xaa\x55") || has(data, 0, "\x55\xaa")):
		return ColecoVision
	}
	return sega8(ext, data)
}

// AmigaCD reports whether a track is for a CDTV or a CD32.
func AmigaCD(head []byte) bool { return volumeFor(head, "CDTV") || volumeFor(head, "AMIGA") }

// volumeFor looks at the system that ISO 9660 names in sector 16, whether sectors are
// plain, or raw in mode 1 or 2.
func volumeFor(head []byte, system string) bool {
	return slices.ContainsFunc([]int{16 * 2048, 16*2352 + 16, 16*2352 + 24}, func(at int) bool {
		return has(head, at, "\x01CD001") && has(head, at+8, system)
	})
}

// isDS looks for the checksum of the logo, which is the same in every cartridge.
func isDS(data []byte) bool {
	return len(data) >= 0x200 && has(data, 0x15C, "\x56\xcf") && data[0x12] <= 3 && data[0x27] == 2 // the ARM9 starts in main RAM
}

func isGBA(data []byte) bool {
	return len(data) >= 0xC0 && data[3] == 0xEA && data[0xB2] == 0x96 && sum(data[0xA0:0xBE])+0x19 == 0
}

func isGameBoy(data []byte) bool {
	if len(data) < 32<<10 || data[0x148] > 8 || len(data) != 32<<10<<data[0x148] {
		return false
	}
	const jp, jr = 0xC3, 0x18
	jumps := bytes.IndexByte(data[0x100:0x102], jp) >= 0 || bytes.IndexByte(data[0x100:0x103], jr) >= 0
	return jumps && sum(data[0x134:0x14E])+0x19 == 0
}

func sum(data []byte) (total byte) {
	for _, b := range data {
		total += b
	}
	return total
}

// isSNES looks for a header in the places of LoROM, HiROM and ExHiROM, after any copier's.
func isSNES(data []byte) bool {
	if len(data)%1024 == 512 {
		data = data[512:]
	}
	return len(data)%(32<<10) == 0 && slices.ContainsFunc([]int{0x7FC0, 0xFFC0, 0x40FFC0}, func(at int) bool {
		if len(data) < at+0x40 {
			return false
		}
		h, word := data[at:], binary.LittleEndian.Uint16
		return h[0x15]&0xE0 == 0x20 && h[0x17] <= 13 && word(h[0x1C:])^word(h[0x1E:]) == 0xFFFF && word(h[0x3C:]) >= 0x8000
	})
}

func sega8(ext string, data []byte) System {
	for _, at := range []int{0x7FF0, 0x3FF0, 0x1FF0} {
		if len(data) < at+16 || !has(data, at, "TMR SEGA") {
			continue
		}
		// Regions from 5 are the Game Gear's, but many cartridges give the wrong one.
		if ext == "gg" || ext != "sms" && data[at+15]>>4 >= 5 {
			return GameGear
		}
		return MasterSystem
	}
	return ""
}
