package session_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/retrotest"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// goldenFiles returns every version of a file, whose name has * for the version. With -golden it
// first adds one, unless that is there.
func goldenFiles(t *testing.T, name string, save func() []byte) (files [][]byte) {
	t.Helper()
	pattern := filepath.Join("testdata", name)
	path := strings.Replace(pattern, "*", *writeGolden, 1)
	if _, err := os.Stat(path); *writeGolden != "" && err != nil {
		check(t, os.WriteFile(path, save(), 0o644))
	}
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("there is no %s", pattern)
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		check(t, err)
		files = append(files, file)
	}
	return files
}

// bankedCartridge has four banks, each full of its number.
func bankedCartridge(hardware int) session.Program {
	image := crt.Image{Type: hardware, Exrom: true}
	for bank := range 4 {
		image.Chips = append(image.Chips, crt.Chip{Bank: bank, Address: 0x8000, Data: bytes.Repeat([]byte{byte(bank)}, 0x2000)})
	}
	return session.Program{Path: "banks.crt", Data: image.Bytes()}
}

// Each machine is saved between the two halves of a program, and the second must find what the first left.
func TestGoldenStatesOfFittings(t *testing.T) {
	for _, c := range []struct {
		name, model   string
		options       catalog.Options
		cartridge     int
		first, second string
		truth         string
	}{
		{"magic-desk", "c64", nil, 19, "lda #2 : sta $de00", "ldx $8000 : lda #3 : sta $de00 : ldy $8000", "x == 2 && y == 3"},
		{"easyflash", "c64", nil, 32, "lda #2 : sta $de00 : lda #42 : sta $df10", "ldx $8000 : ldy $df10", "x == 2 && y == 42"},
		{"action-replay", "c64", nil, 1, "lda #$20 : sta $de00 : lda #42 : sta $df10 : lda #$10 : sta $de00", "ldx $8000 : lda #$20 : sta $de00 : ldy $df10", "x == 2 && y == 42"},
		{"retro-replay", "c64", nil, 36, "lda #$20 : sta $de00 : lda #42 : sta $df10 : lda #$10 : sta $de00", "ldx $8000 : lda #$20 : sta $de00 : ldy $df10", "x == 2 && y == 42"},
		{"georam", "c64-ntsc", catalog.Options{"georam": "512", "vic": "6567r56a"}, 0, "lda #2 : sta $dfff : sta $de00", "ldx $de00 : lda #3 : sta $dfff : ldy $de00", "x == 2 && y == 0"},
		{"tube", "bbc-master", catalog.Options{"tube": "true"}, 0, "ldx #2 : lda #42 : sta $e000", "ldy $e000", "x == 2 && y == 42"},
	} {
		t.Run(c.name, func(t *testing.T) {
			ctx := t.Context()
			s, err := session.New(ctx, c.model, c.options)
			if errors.Is(err, roms.ErrMissing) {
				t.Skip(err)
			}
			check(t, err)
			for _, file := range goldenFiles(t, c.name+"-*.vbstate", func() []byte {
				if c.cartridge != 0 {
					_, err := s.Load(ctx, bankedCartridge(c.cartridge))
					check(t, err)
				}
				switch c.name {
				case "easyflash":
					check(t, s.Write(ctx, 0xDE02, 7)) // it starts in Ultimax mode, with no RAM for the program
				case "tube":
					scrubTube(t, s)
				}
				_, err := s.Load(ctx, session.Source("*=$2000\nstart sei : "+c.first+"\nwait lda go : beq wait : "+c.second+"\ndone jmp done\ngo !byte 0"))
				check(t, err)
				check(t, s.SetRegisters(ctx, session.Registers{"pc": 0x2000}))
				runOK(t, s, session.Until{Frames: 20})
				return fileOf(t, s)
			}) {
				s := open(t, c.model, c.options)
				check(t, restoreFile(s, file))
				check(t, s.Write(ctx, addressOf(t, s, "go"), 1))
				wantStop(t, s, runOK(t, s, session.Until{Addresses: []uint32{addressOf(t, s, "done")}}), "address", c.truth)
			}
		})
	}
}

// scrubTube clears both processors' RAM, to which the ROMs copy parts of themselves, and parks the host.
func scrubTube(t *testing.T, s *session.Session) {
	ctx := t.Context()
	check(t, s.AddressProcessor("host"))
	for space, r := range map[string][2]uint32{"ram": {0, 0x8000}, "andy": {0x8000, 0x9000}, "hazel": {0xC000, 0xE000}, "tube": {0, 0x10000}} {
		check(t, s.WriteSpace(ctx, space, r[0], make([]byte, r[1]-r[0])))
	}
	check(t, s.Write(ctx, 0x2000, 0x4C, 0x00, 0x20))
	check(t, s.SetRegisters(ctx, session.Registers{"pc": 0x2000, "p": 0x24}))
	check(t, s.AddressProcessor("tube"))
}

// tally is a NES cartridge that counts the presses of A. A state names its game by a hash, so it must never change.
const tally = `
	* = $c000 - 16
	!byte $4e, $45, $53, $1a, 1, 0
	!fill 10, 0
reset	sei : lda #0 : sta $10
up	jsr read : bcc up
	inc $10
down	jsr read : bcs down
	bcc up
read	ldx #1 : stx $4016 : dex : stx $4016 : lda $4016 : lsr : rts
	!fill $fffa - *, 0
	!word reset, reset, reset`

func TestGoldenFilesOfAConsole(t *testing.T) {
	retrotest.Need(t, "nestopia")
	ctx := t.Context()
	code, err := session.Assemble("6502", session.Source(tally))
	check(t, err)
	s := open(t, "libretro", catalog.Options{"core": "nestopia"})
	_, err = s.Load(ctx, session.Program{Path: "tally.nes", Data: code.Segments[0].Data})
	check(t, err)
	press := func() {
		runOK(t, s, session.Until{Frames: 3})
		check(t, s.SetPad(ctx, 1, "a"))
		runOK(t, s, session.Until{Frames: 3})
		check(t, s.SetPad(ctx, 1))
	}
	states := goldenFiles(t, "libretro-*.vbstate", func() []byte {
		press()
		return fileOf(t, s)
	})
	recordings := goldenFiles(t, "libretro-*.vbinput", func() []byte {
		check(t, restoreFile(s, states[0]))
		check(t, s.StartInputRecording())
		press()
		press()
		recording, err := s.InputRecording()
		check(t, err)
		file, err := recording.MarshalBinary()
		check(t, err)
		s.DiscardInputRecording()
		return file
	})
	for _, file := range states {
		check(t, restoreFile(s, file))
		if press(); eval(t, s, "peek($10)") != 2 || s.Now().Frames != 12 {
			t.Errorf("after a state and a press, %d are counted at %+v", eval(t, s, "peek($10)"), s.Now())
		}
	}
	for _, file := range recordings {
		replayed, err := replayFile(ctx, s, file)
		if check(t, err); !replayed.Matches || eval(t, s, "peek($10)") != 3 {
			t.Errorf("after a recording, %d are counted: %q", eval(t, s, "peek($10)"), replayed.Warnings)
		}
	}
}

// A saver keeps a state in a format of its own, as an adapter's emulator does.
type saver struct {
	machines.Machine
	state []byte
}

func (m *saver) Info() machines.Info {
	return machines.Info{Model: "vice", Abilities: []machines.Ability{machines.CanSave}}
}

func (m *saver) SaveState(context.Context) ([]byte, error) { return m.state, nil }

func (m *saver) LoadState(_ context.Context, state []byte) error {
	m.state = state
	return nil
}

func TestGoldenStateOfAnAdapter(t *testing.T) {
	theirs := []byte("any bytes\x00\xff")
	m := &saver{open(t, "6502", nil).Machine(), theirs}
	s := session.Attach(m)
	for _, file := range goldenFiles(t, "foreign-*.vbstate", func() []byte { return fileOf(t, s) }) {
		m.state = nil
		if check(t, restoreFile(s, file)); !slices.Equal(m.state, theirs) {
			t.Errorf("the adapter was given %q", m.state)
		}
	}
}
