package c64_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
)

// printX is a PRG with the line 10 SYS2061, which prints an X.
const printX = "\x01\x08\x0b\x08\x0a\x00\x9e2061\x00\x00\x00\xa9X\x4c\xd2\xff"

func makeCRT(kind uint16, exromLow, gameLow bool, address uint16, rom []byte) []byte {
	level := map[bool]byte{false: 1}
	file := binary.BigEndian.AppendUint16([]byte("C64 CARTRIDGE   \x00\x00\x00\x40\x01\x00"), kind)
	file = append(file, level[exromLow], level[gameLow])
	file = append(append(file, make([]byte, 0x40-len(file))...), "CHIP"...)
	file = binary.BigEndian.AppendUint32(file, uint32(0x10+len(rom)))
	file = binary.BigEndian.AppendUint32(file, 0)
	file = binary.BigEndian.AppendUint16(file, address)
	return append(binary.BigEndian.AppendUint16(file, uint16(len(rom))), rom...)
}

func TestProgramFiles(t *testing.T) {
	for name, file := range map[string]string{
		"plain":            printX,
		"in a PC64 header": "C64File\x00" + strings.Repeat("\x00", 18) + printX,
		"padded":           printX + strings.Repeat("\x1a", 100),
		"with a bad link":  strings.Replace(printX, "\x0b\x08", "\xff\xff", 1),
		"from $0800":       "\x00\x08\x00" + printX[2:],
		"without BASIC":    "\x00\xc0\xa9X\x4c\xd2\xff",
		"code at $0801":    "\x01\x08\xa9X\x4c\xd2\xff",
	} {
		r := bootOurs(t)
		r.typeText("half a line")
		r.runToPrompt()
		r.start(machines.Program{Name: name, File: []byte(file)})
		if got := r.runToPrompt(); got != "X\n" {
			t.Errorf("%s: printed %q", name, got)
		}
	}
}

func TestCartridges(t *testing.T) {
	const boot = "!word start, start : !byte $c3, $c2, $cd, '8', '0'\nstart lda $a000 : sta 2 : jmp *\n"
	for _, test := range []struct {
		name        string
		exrom, game bool
		source      string
		banks       string
	}{
		{"8K", true, false, "*=$8000\n" + boot + "*=$9fff : !byte 0", "ram+roml+basic+io+kernal"},
		{"16K", true, true, "*=$8000\n" + boot + "*=$bfff : !byte 0", "ram+roml+romh+io+kernal"},
		{"Ultimax", false, true, "*=$f000\n" + boot + "*=$fffc : !word start, 0", "ram+open+roml+io+romh"},
	} {
		prg := code(t, test.source).File
		address := binary.LittleEndian.Uint16(prg)
		r := bootOurs(t)
		r.start(machines.Program{Name: test.name, File: makeCRT(0, test.exrom, test.game, address, prg[2:])})
		r.runFrames(3)
		banks, err := r.m.ReadMemory(t.Context(), "", 0, make([]byte, 1<<16))
		if pc := r.registers().Get("pc"); err != nil || pc != uint32(address)+14 || banks != test.banks {
			t.Errorf("%s: PC is $%04X, with %s banked in (%v)", test.name, pc, banks, err)
		}
		r.start(machines.Program{File: []byte(printX)})
		if got := r.runToPrompt(); got != "X\n" {
			t.Errorf("%s: the next program printed %q", test.name, got)
		}
	}
}

func TestBadProgramsChangeNothing(t *testing.T) {
	cartridge := makeCRT(0, true, false, 0x8000, make([]byte, 0x2000))
	r := bootOurs(t)
	hash := r.m.StateHash()
	for _, test := range []struct{ name, file, want string }{
		{"empty.prg", "", "empty"},
		{"address.prg", printX[:2], "cut short"},
		{"line.prg", printX[:9], "cut short"},
		{"stub.prg", printX[:14], "calls $080D"},
		{"basic.prg", "\x01\x08\x07\x08\x0a\x00\x99\x00\x10\x08\x14\x00\x99\"HI", "cut short"},
		{"long.prg", "\xfe\xffabc", "past $FFFF"},
		{"text.crt", "hello", "C64 CARTRIDGE"},
		{"header.crt", string(cartridge[:30]), "cut short"},
		{"none.crt", string(cartridge[:0x40]), "cut short"},
		{"rom.crt", string(cartridge[:5000]), "cut short"},
		{"expert.crt", string(makeCRT(6, false, true, 0x8000, make([]byte, 0x2000))), "type 6 (Expert)"},
		{"nowhere.crt", string(makeCRT(0, true, false, 0x1000, make([]byte, 0x2000))), "$1000"},
	} {
		_, err := r.m.Start(t.Context(), machines.Program{Name: test.name, File: []byte(test.file)})
		if err == nil || !strings.HasPrefix(err.Error(), test.name) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want its name and %q", test.name, err, test.want)
		}
		if r.m.StateHash() != hash {
			t.Fatalf("%s changed the machine", test.name)
		}
	}
}

func TestSpaces(t *testing.T) {
	r := bootOurs(t)
	r.poke(0xE000, 0x5A)
	r.poke(0xD020, 3)
	r.check(r.m.WriteMemory(t.Context(), "ram", 0xD020, []byte{9}))
	hash := r.m.StateHash()
	for _, test := range []struct {
		space   string
		address uint32
		bank    string
		want    []byte
	}{
		{"", 0xD020, "io", []byte{0xF3}},
		{"ram", 0xD020, "ram", []byte{9}},
		{"RAM", 0xE000, "ram", []byte{0x5A}},
		{"cpu", 0x0000, "ram", []byte{0x2F, 0x37}},
		{"rom", 0xD100, "chargen", make([]byte, 8)}, // a space
		{"vic", 0x1500, "chargen", slices.Repeat([]byte{0xFF}, 8)},
	} {
		got := make([]byte, len(test.want))
		bank, err := r.m.ReadMemory(t.Context(), test.space, test.address, got)
		if err != nil || bank != test.bank || !slices.Equal(got, test.want) {
			t.Errorf("$%04X in %q is % x from %s (%v), want % x from %s", test.address, test.space, got, bank, err, test.want, test.bank)
		}
	}
	if r.m.WriteMemory(t.Context(), "rom", 0xE000, []byte{0}) == nil || r.m.WriteMemory(t.Context(), "", 0xFFFF, []byte{0, 0}) == nil {
		t.Error("a write to ROM or past the end was accepted")
	}
	if r.m.StateHash() != hash {
		t.Error("looking or a refused write changed the machine")
	}
}
