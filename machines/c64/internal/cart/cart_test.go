package cart

import (
	"bytes"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/internal/state/statetest"
	"github.com/vblank-emu/vblank/machines/c64/internal/slotmem"
)

type bench struct {
	Cartridge
	m slotmem.Memory
}

// imageOf fills each bank's ROML with its number, and ROMH with $80 more.
func imageOf(k kind, banks int) crt.Image {
	image := crt.Image{Type: int(k), Exrom: true}
	for bank := range banks {
		chip := crt.Chip{Bank: bank, Address: 0x8000, Data: bytes.Repeat([]byte{byte(bank)}, romSize)}
		if s, _ := shapeOf(int(k)); s.sockets == 2 {
			chip.Data = append(chip.Data, bytes.Repeat([]byte{byte(bank) | 0x80}, romSize)...)
		}
		if k == funPlay {
			chip.Bank = bank&7<<3 | bank>>3
		}
		image.Chips = append(image.Chips, chip)
	}
	return image
}

func plug(t *testing.T, image crt.Image) *bench {
	t.Helper()
	c, contents, err := New("test.crt", image)
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{Cartridge: c}
	b.m.Thaw(contents)
	b.Reset(&b.m)
	return b
}

func (b *bench) again(t *testing.T) *bench {
	t.Helper()
	image, err := crt.Parse(b.Image(&b.m).Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return plug(t, image)
}

func TestLatches(t *testing.T) {
	const read = -1
	for _, test := range []struct {
		kind        kind
		banks       int
		address     uint16
		value       int
		low         byte
		exrom, game bool
	}{
		{ocean, 16, 0xDE00, 0x80 | 21, 5, true, false},
		{magicDesk, 8, 0xDE00, 7, 7, true, false},
		{magicDesk, 8, 0xDE00, 0x80, 0, false, false},
		{system3, 8, 0xDE06, 0, 6, true, false},
		{system3, 8, 0xDE05, read, 5, true, false},
		{dinamic, 8, 0xDE03, read, 3, true, false},
		{dinamic, 8, 0xDE03, 3, 0, true, false},
		{funPlay, 16, 0xDE00, 0x19, 11, true, false},
		{funPlay, 16, 0xDE00, 0x86, 0, false, false},
		{simonsBasic, 1, 0xDE00, read, 0, true, false},
		{simonsBasic, 1, 0xDE00, 1, 0, true, true},
		{easyFlash, 4, 0xDE00, 3, 3, false, true},
		{easyFlash, 4, 0xDE02, 6, 0, true, false},
		{gmod2, 4, 0xDE00, 0x42, 2, false, false},
		{actionReplay, 4, 0xDE00, 0x19, 3, true, true},
		{actionReplay, 4, 0xDE00, 0x04, 0, false, false},
		{nordicPower, 4, 0xDEFF, 0x19, 3, true, true},
		{retroReplay, 8, 0xDE00, 0x89, 5, true, true},
		{retroReplay, 8, 0xDE01, 0x89, 5, true, false},
		{retroReplay, 8, 0xDE02, 0x89, 0, true, false},
		{superGames, 4, 0xDF00, 3, 3, true, true},
		{superGames, 4, 0xDF00, 6, 2, false, false},
		{pagefox, 4, 0xDE80, 6, 3, true, true},
		{pagefox, 4, 0xDE7F, 6, 0, true, true},
		{finalIII, 4, 0xDFFF, 0x62, 2, true, false},
		{finalIII, 4, 0xDFFE, 0x62, 0, true, true},
	} {
		b := plug(t, imageOf(test.kind, test.banks))
		if test.value == read {
			b.Read(&b.m, test.address, 0xFF)
		} else {
			b.Write(&b.m, test.address, byte(test.value))
		}
		if m := b.Mapping(&b.m); m.Low[0] != test.low || m.Exrom != test.exrom || m.Game != test.game {
			t.Errorf("%+v: bank %d, EXROM %v, GAME %v", test, m.Low[0], m.Exrom, m.Game)
		}
		if !bytes.Equal(b.again(t).m.Bytes(), b.m.Bytes()) {
			t.Errorf("%s changed in being exported", b)
		}
	}
}

func TestRetroReplayIsSetUpOnce(t *testing.T) {
	for setup, want := range map[byte][2]byte{windowIO1: {7, 0}, windowIO1 | bankedIO | noFreeze: {0, 7}} {
		b := plug(t, imageOf(retroReplay, 8))
		b.Write(&b.m, 0xDE01, setup)
		b.Write(&b.m, 0xDE01, ^setup)
		b.Write(&b.m, 0xDE00, 0x28)
		b.Write(&b.m, 0xDE80, 7)
		status, _ := b.Read(&b.m, 0xDE00, 0)
		_, inIO2 := b.Read(&b.m, 0xDF80, 0)
		ram := b.m.Bytes()[b.extra()+0x1E80:]
		if b.Press(); status != setup&^noFreeze|0x08 || inIO2 || [2]byte{ram[0], ram[romSize]} != want || b.Pressed() != (setup&noFreeze == 0) {
			t.Errorf("after $%02X it reads $%02X, and its RAM has %d and %d", setup, status, ram[0], ram[romSize])
		}
	}
}

func TestFlash(t *testing.T) {
	b := plug(t, imageOf(easyFlash, 10))
	write := func(a uint16, v byte) { b.WriteROM(&b.m, 1, a, v, true) }
	command := func(a uint16, v byte) { write(0xE555, 0xAA); write(0xE2AA, 0x55); write(a, v) }
	want := func(what string, bank, low, high byte) {
		t.Helper()
		b.Write(&b.m, 0xDE00, bank)
		if m := b.Mapping(&b.m); m.Low[1] != low || m.High[1] != high {
			t.Errorf("%s: ROML has $%02X and ROMH $%02X", what, m.Low[1], m.High[1])
		}
	}
	command(0xE555, 0x90)
	want("identity", 3, 3, 0xA4)
	write(0xE000, 0xF0)
	write(0xE001, 0)
	if want("a write without a command", 3, 3, 0x83); b.Changed(&b.m) {
		t.Error("it has changed already")
	}
	command(0xE555, 0xA0)
	write(0xE001, 0x7E)
	want("programming", 3, 3, 0x02)
	command(0xE555, 0x80)
	command(0xE000, 0x30)
	want("the erased sector", 7, 7, 0xFF)
	want("the next sector", 8, 8, 0x88)
	if !b.Changed(&b.m) || !bytes.Equal(b.again(t).m.Bytes(), b.m.Bytes()) {
		t.Error("the changes were not exported")
	}
	command(0xE555, 0x80)
	command(0xE555, 0x10)
	want("the erased chip", 8, 8, 0xFF)
}

func TestEEPROM(t *testing.T) {
	b := plug(t, imageOf(gmod2, 1))
	// talk clocks bits in, and returns what came out after each.
	talk := func(bits uint32, n int) (out uint32) {
		b.Write(&b.m, 0xDE00, 0x40)
		for n--; n >= 0; n-- {
			b.Write(&b.m, 0xDE00, 0x40|byte(bits>>n&1)<<4)
			b.Write(&b.m, 0xDE00, 0x60|byte(bits>>n&1)<<4)
			v, _ := b.Read(&b.m, 0xDE00, 0)
			out = out<<1 | uint32(v>>7)
		}
		b.Write(&b.m, 0xDE00, 0)
		return out & 0x1FFFF
	}
	const write, read, erase, permit = 0b101<<26 | 700<<16 | 0x1234, 0b110<<26 | 700<<16, 0b111<<10 | 700, 0b10011 << 8
	if talk(write, 29); talk(read, 29) != 0xFFFF {
		t.Error("it was written without leave")
	}
	talk(permit, 13)
	talk(write, 29)
	if b = b.again(t); talk(read, 29) != 0x1234 {
		t.Errorf("read $%X", talk(read, 29))
	}
	talk(permit, 13)
	if talk(erase, 13); talk(read, 29) != 0xFFFF {
		t.Error("it was not erased")
	}
}

func TestRefusals(t *testing.T) {
	for want, image := range map[string]crt.Image{
		"type 999 (unknown)": {Type: 999},
		"bank 16":            imageOf(dinamic, 17),
		"at $4000":           {Type: int(ocean), Chips: []crt.Chip{{Address: 0x4000, Data: []byte{1}}}},
	} {
		if _, _, err := New("", image); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFieldsCoverTheState(t *testing.T) {
	c := Cartridge{wiring: wiring{kind: retroReplay}}
	statetest.Covers(t, &c, func() []byte { return state.Append(nil, c.Fields) }, ".wiring")
}

func FuzzCartridge(f *testing.F) {
	for _, k := range []kind{actionReplay, finalIII, magicDesk, retroReplay, pagefox} {
		f.Add(imageOf(k, 1).Bytes(), []byte{0, 0x23, 1, 0xFF, 0xFF, 0x0F})
	}
	f.Fuzz(func(t *testing.T, file, writes []byte) {
		image, err := crt.Parse(file)
		if err != nil {
			return
		}
		if _, _, err := New("", image); err != nil {
			return
		}
		b := plug(t, image)
		for ; len(writes) >= 2; writes = writes[2:] {
			a := 0xDE00 | uint16(writes[0])<<8&0x100 | uint16(writes[0])
			b.Write(&b.m, a, writes[1])
			b.Read(&b.m, a, writes[1])
			b.Mapping(&b.m)
		}
		b.again(t)
	})
}
