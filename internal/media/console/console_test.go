package console

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// rom returns so many zeros, with text at an offset.
func rom(size, at int, text string) []byte { return with(make([]byte, size), at, text) }

func with(data []byte, at int, text string) []byte {
	copy(data[at:], text)
	return data
}

func snes(size, at int) []byte {
	return with(with(rom(size, at+0x15, "\x21\x00\x09"), at+0x1C, "\x34\x12\xcb\xed"), at+0x3C, "\x00\x80")
}

func TestDetect(t *testing.T) {
	const k = 1 << 10
	for _, c := range []struct {
		name string
		data []byte
		want System
	}{
		{"game", rom(k, 0, "NES\x1a"), NES},
		{"game.gb", rom(k, 0, "NES\x1a"), NES},
		{"game.bin", rom(k, 0, "FDS\x1a"), FDS},
		{"lo.bin", snes(32*k, 0x7FC0), SNES},
		{"hi.bin", snes(128*k, 0xFFC0), SNES},
		{"copier.bin", snes(128*k+512, 0x81C0), SNES},
		{"game.bin", with(rom(32*k, 0x100, "\x00\xc3"), 0x14D, "\xe7"), GameBoy},
		{"game.bin", with(with(rom(32*k, 0x100, "\x00\xc3"), 0x143, "\x80"), 0x14D, "\x67"), GameBoyColor},
		{"game.bin", with(with(rom(k, 3, "\xea"), 0xB2, "\x96"), 0xBD, "\x51"), GameBoyAdvance},
		{"game.bin", with(rom(k, 0x15C, "\x56\xcf"), 0x27, "\x02"), DS},
		{"game.bin", rom(k, 0x100, "SEGA GENESIS"), MegaDrive},
		{"game.32x", rom(k, 0x100, "SEGA MEGA DRIVE"), Sega32X},
		{"game.bin", rom(k, 0x100, "SEGA 32X"), Sega32X},
		{"game.bin", rom(16*k+512, 8, "\xaa\xbb\x06"), MegaDrive},
		{"game.bin", rom(32*k, 0x7FF0, "TMR SEGA\x00\x00\x00\x00\x00\x00\x00\x4c"), MasterSystem},
		{"game.bin", rom(32*k, 0x7FF0, "TMR SEGA\x00\x00\x00\x00\x00\x00\x00\x6c"), GameGear},
		{"game.gg", rom(32*k, 0x7FF0, "TMR SEGA\x00\x00\x00\x00\x00\x00\x00\x4c"), GameGear},
		{"game.exe", rom(4*k, 0, "PS-X EXE"), PlayStation},
		{"game.iso", rom(64*k, 0x8000, "\x01CD001\x01\x00PLAYSTATION"), PlayStation},
		{"game.cue", with(rom(64*k, 16, "SEGA SEGASATURN"), 0x110, "SEGA"), Saturn},
		{"game.iso", with(rom(64*k, 0, "SEGADISCSYSTEM"), 0x100, "SEGA"), MegaCD},
		{"game.bin", rom(k, 0, "\x37\x80\x40\x12"), N64},
		{"game.bin", rom(k, 1, "ATARI7800"), Atari7800},
		{"game.bin", rom(k, 0, "LYNX"), Lynx},
		{"game.bin", rom(k, 0, " LICENSED BY SNK CORPORATION"), NeoGeoPocket},
		{"game.rom", rom(16*k, 0, "AB\x10\x40"), MSX},
		{"game.rom", rom(16*k, 0, "\x55\xaa"), ColecoVision},
		{"GAME.PCE", rom(8*k, 0, ""), PCEngine},
		{"a.pce", rom(8*k+512, 0, ""), PCEngine},
		{"game.a26", rom(4*k, 0, ""), Atari2600},
		{"game.int", rom(8*k, 0, ""), Intellivision},
		{"game.ws", rom(8*k, 0, ""), WonderSwan},
		{"game.vb", rom(8*k, 0, ""), VirtualBoy},
		{"game.chd", nil, PlayStation},

		{"README.md", bytes.Repeat([]byte("# notes\n"), 512), ""},
		{"notes", []byte("LYNX is a browser\n"), ""},
		{"S.GB", rom(300, 0, ""), ""},
		{"game.prg", rom(k, 0, "NES\x1a"), ""},
		{"tune.nes", rom(k, 0, "PSID"), ""},
		{"tool.gb", rom(k, 0, "\x00\x00\x03\xf3"), ""},
		{"game.cue", rom(64*k, 16*2352+16, "\x01CD001\x01\x00CDTV"), ""},
		{"game.iso", rom(64*k, 0, ""), ""},
		{"zeros.bin", rom(32*k, 0, ""), ""},
		{"blank.rom", bytes.Repeat([]byte{0xFF}, 32*k), ""},
		{"short", []byte{0}, ""},
	} {
		if got, ok := Detect(c.name, c.data); got != c.want || ok != (c.want != "") {
			t.Errorf("%s of %d bytes is for %q, %v; want %q", c.name, len(c.data), got, ok, c.want)
		}
	}
}

func TestNoiseIsNoROM(t *testing.T) {
	noise := make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(noise)
	for at := 0; at < 200_000; at += 1000 {
		if system, ok := Detect("code.bin", noise[at:][:32<<10]); ok {
			t.Errorf("the noise at %d is for the %s", at, system)
		}
	}
}

func TestParts(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.cue", "FILE \"My Game (1).bin\" BINARY\n TRACK 01 MODE2/2352\nREM FILE x\n", "My Game (1).bin"},
		{"A.CUE", "\ufeff\tfile a b.bin binary\r\nFile\"c.wav\"WAVE\rFILE d.bin", "a b.bin|c.wav|d.bin"},
		{"a.m3u", "\xff\xfea\x00.\x00c\x00u\x00e\x00\r\x00\n\x00", "a.cue"},
		{"a.m3u", "#EXTM3U\r\n\r\n\"one.cue\"\r\ntwo.chd|Disc 2\r\n", "one.cue|two.chd"},
		{"a.toc", "CD_ROM\nDATAFILE \"a.bin\" 10:00:00\n", "a.bin"},
		{"dir/a.b.ccd", "[CloneCD]", "a.b.img|a.b.sub"},
	} {
		if got := strings.Join(Parts(c.name, []byte(c.text)), "|"); got != c.want {
			t.Errorf("%q names %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzDetectAndParts(f *testing.F) {
	f.Add("a.cue", []byte("FILE \"a\" BINARY"))
	f.Add("a.rom", rom(0x2000, 0x1FF0, "TMR SEGA"))
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		if system, ok := Detect(name, data); ok != (system != "") || slices.Contains(Parts(name, data), "") {
			t.Errorf("%q, %v, %q", system, ok, Parts(name, data))
		}
	})
}
