package firmware_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines/c64/internal/firmware"
)

func original(t *testing.T, id roms.ID) []byte {
	t.Helper()
	rom, err := roms.Find(id)
	if err != nil {
		t.Skip(err)
	}
	return rom.Data
}

// A span is the addresses from start up to, but not including, end.
type span struct{ start, end int }

// dictated lists the tables whose every byte programs depend on.
var dictated = []span{
	{0xa09e, 0xa364}, // keywords and errors
	{0xe2e0, 0xe2ef}, // pi/2, 2 pi and 1/4
	{0xe8da, 0xe8ea}, // colour codes
	{0xeb79, 0xec44}, // plain, shifted and logo keys
	{0xec78, 0xed09}, // control keys, VIC-II defaults, the RUN key, row addresses
	{0xfd30, 0xfd50}, // default vectors
	{0xff80, 0xfff6}, // jump table
}

func TestCodeIsOurOwn(t *testing.T) {
	const stretch = 16
	theirs := slices.Concat(original(t, roms.C64Basic), original(t, roms.C64Kernal))
	for base, image := range map[int]string{0xa000: firmware.Basic, 0xe000: firmware.Kernal} {
		for i := range len(image) - stretch + 1 {
			at := base + i
			inTable := slices.ContainsFunc(dictated, func(s span) bool { return at < s.end && at+stretch > s.start })
			unused := len(strings.Trim(image[i:i+stretch], "\x00")) <= 1 // the padding between routines
			if !inTable && !unused && bytes.Contains(theirs, []byte(image[i:i+stretch])) {
				t.Errorf("the %d bytes at $%04x are in the original ROMs", stretch, at)
			}
		}
	}
}

func glyph(set string, code int) string { return set[8*code:][:8] }

const lowerSet = 256

// Only graphics, whose geometry is their meaning, may be as in the original.
func TestTextIsOurOwn(t *testing.T) {
	theirs := string(original(t, roms.C64Chargen))
	for code := range 64 {
		for _, code := range []int{code, lowerSet + code} {
			if code%lowerSet != ' ' && glyph(firmware.Chargen, code) == glyph(theirs, code) {
				t.Errorf("glyph $%03x is the original's", code)
			}
		}
	}
}

// Programs draw with lines and blocks, and need them to join up.
func TestLinesAndBlocksFit(t *testing.T) {
	theirs := string(original(t, roms.C64Chargen))
	free := []byte{0x41, 0x49, 0x4a, 0x4b, 0x4d, 0x4e, 0x51, 0x53, 0x55, 0x56, 0x57, 0x58, 0x5a, 0x5e} // suits, curves, pi
	for code := 0x40; code < 0x80; code++ {
		if got, want := glyph(firmware.Chargen, code), glyph(theirs, code); got != want && !slices.Contains(free, byte(code)) {
			t.Errorf("glyph $%02x is % x, want % x", code, got, want)
		}
	}
}

func TestCharacterSetLayout(t *testing.T) {
	if len(firmware.Chargen) != 4096 {
		t.Fatalf("%d bytes, want 4096", len(firmware.Chargen))
	}
	for _, set := range []int{0, lowerSet} {
		seen := map[string]int{}
		for code := set; code < set+128; code++ {
			plain, reversed := glyph(firmware.Chargen, code), glyph(firmware.Chargen, code+128)
			for y := range 8 {
				if plain[y] != ^reversed[y] {
					t.Errorf("glyph $%03x is not the reverse of $%03x", code+128, code)
				}
			}
			if other, ok := seen[plain]; ok && code-set < 64 {
				t.Errorf("glyphs $%03x and $%03x look alike", other, code)
			}
			seen[plain] = code
		}
	}
	for letter := 1; letter <= 26; letter++ {
		if glyph(firmware.Chargen, lowerSet+64+letter) != glyph(firmware.Chargen, letter) {
			t.Errorf("capital %c differs between the sets", '@'+letter)
		}
	}
}
