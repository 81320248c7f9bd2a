package c64_test

import (
	"bytes"
	"testing"
)

// These tests hold the built-in KERNAL to its manual, and need no other ROMs.

func wantBytes(t *testing.T, r *rig, address uint16, want ...byte) {
	t.Helper()
	if got := r.peek(address, len(want)); !bytes.Equal(got, want) {
		t.Errorf("$%04x holds % x, want % x", address, got, want)
	}
}

func printText(r *rig, text string) {
	for _, c := range []byte(text) {
		r.call(kCHROUT, regs{a: c})
	}
}

// bootQuiet gives a machine with a clear screen and no interrupts.
func bootQuiet(t *testing.T) *rig {
	r := bootOurs(t)
	r.stopJiffies()
	printText(r, "\x93")
	return r
}

func TestKernalVectors(t *testing.T) {
	r := bootOurs(t)
	wantBytes(t, r, 0x28f, 0x48, 0xeb)
	wantBytes(t, r, 0x300, 0x8b, 0xe3, 0x83, 0xa4, 0x7c, 0xa5, 0x1a, 0xa7, 0xe4, 0xa7, 0x86, 0xae)
	wantBytes(t, r, 0x314,
		0x31, 0xea, 0x66, 0xfe, 0x47, 0xfe, 0x4a, 0xf3, 0x91, 0xf2, 0x0e, 0xf2, 0x50, 0xf2, 0x33, 0xf3,
		0x57, 0xf1, 0xca, 0xf1, 0xed, 0xf6, 0x3e, 0xf1, 0x2f, 0xf3, 0x66, 0xfe, 0xa5, 0xf4, 0xed, 0xf5)
	wantBytes(t, r, 0xfffa, 0x43, 0xfe, 0xe2, 0xfc, 0x48, 0xff)

	r.call(kVECTOR, regs{y: 0xc0, p: flagCarry})
	wantBytes(t, r, 0xc000, r.peek(0x314, 32)...)
	r.poke(0xc01a, 0x34, 0x12)
	r.call(kVECTOR, regs{y: 0xc0})
	wantBytes(t, r, 0x32e, 0x34, 0x12)
}

func TestKernalInterruptTiming(t *testing.T) {
	r := bootQuiet(t)
	r.poke(0xd011, 0x0b) // no bad lines from the next frame on
	r.poke(0xc000, 0x4c, 0x00, 0xc0)
	r.jump(0xc000, regs{})
	r.runFrames(2)
	r.poke(0x314, 0x00, 0xc0, 0x00, 0xc1, 0x00, 0xc2)
	for _, tt := range []struct {
		name     string
		from, to uint16
		stack    []byte // from the top
		cycles   int64
		after    []byte
	}{
		{"IRQ", 0xff48, 0xc000, []byte{0x20}, 29, []byte{3, 2, 1, 0x20}},
		{"BRK", 0xff48, 0xc100, []byte{0x30}, 28, []byte{3, 2, 1, 0x30}},
		{"NMI", 0xfe43, 0xc200, []byte{0x20}, 7, []byte{0x20}},
		{"$EA81", 0xea81, 0xc300, []byte{3, 2, 1, 0x24, 0x00, 0xc3}, 22, nil},
		{"$EA7E", 0xea7e, 0xc300, []byte{3, 2, 1, 0x24, 0x00, 0xc3}, 26, nil},
		{"$FEBC", 0xfebc, 0xc300, []byte{3, 2, 1, 0x24, 0x00, 0xc3}, 22, nil},
	} {
		r.poke(stackTop+1, tt.stack...)
		r.jump(tt.from, regs{1, 2, 3, 0x04})
		start := r.now()
		r.runTo(tt.to)
		if got := r.now() - start; got != tt.cycles {
			t.Errorf("%s takes %d cycles, want %d", tt.name, got, tt.cycles)
		}
		if tt.after != nil {
			wantBytes(t, r, stackTop+2-uint16(len(tt.after)), tt.after...)
		} else if got := r.regs(); got != (regs{1, 2, 3, 0x24}) {
			t.Errorf("%s restores %02x", tt.name, got)
		}
	}
}

func TestKernalClock(t *testing.T) {
	r := bootQuiet(t)
	for _, tt := range [][2]regs{
		{{0xff, 0xff, 0x01, 0}, {0, 0, 0x02, 0}},
		{{0xfe, 0x19, 0x4f, 0}, {0xff, 0x19, 0x4f, 0}},
		{{0xff, 0x19, 0x4f, 0}, {}}, // midnight
	} {
		r.call(kSETTIM, tt[0])
		r.call(kUDTIM, regs{})
		got := r.call(kRDTIM, regs{})
		if got.p = 0; got != tt[1] {
			t.Errorf("a jiffy after %02x is %02x, want %02x", tt[0], got, tt[1])
		}
	}
}

func TestKernalLongLines(t *testing.T) {
	r := bootQuiet(t)
	printText(r, string(bytes.Repeat([]byte{'A'}, 45)))
	wantBytes(t, r, 0xd1, 0x00, 0x04, 45, 0, 79, 1)
	wantBytes(t, r, 0xd9, 0x84, 0x04, 0x84)

	printText(r, "\rB\x13\x94") // INSERT carries a character into the second row
	wantBytes(t, r, 0x400, ' ', 1)
	wantBytes(t, r, 0x400+45, 1, ' ')

	printText(r, string(bytes.Repeat([]byte{'\r'}, 24))) // both rows scroll off together
	wantBytes(t, r, 0x400, 2, ' ')
	wantBytes(t, r, 0xd6, 23)
}

func TestKernalQuoteMode(t *testing.T) {
	r := bootQuiet(t)
	printText(r, "\"\x93\x05\"\x05\x12A")
	wantBytes(t, r, 0x400, '"', 0xd3, 0x85, '"', 0x81)
	wantBytes(t, r, 0x286, 1)
}

func TestKernalKeyRepeat(t *testing.T) {
	for _, tt := range []struct {
		key  string
		mode byte
		want int
	}{
		{"a", 0x00, 1}, {"a", 0x80, 12}, {"space", 0x00, 12}, {"space", 0x40, 1},
	} {
		r := bootQuiet(t)
		r.poke(0x28a, tt.mode)
		r.setKey(tt.key, true)
		typed := 0
		for range 60 {
			r.call(kSCNKEY, regs{})
			if r.call(kGETIN, regs{}).a != 0 {
				typed++
			}
		}
		if typed != tt.want {
			t.Errorf("%s in mode $%02x is typed %d times in 60 scans, want %d", tt.key, tt.mode, typed, tt.want)
		}
	}
}

func TestKernalStopKey(t *testing.T) {
	r := bootQuiet(t)
	r.setKey(stopKey, true)
	r.call(kUDTIM, regs{})
	for low, want := range map[byte]bool{237: true, 225: false, 234: false, 239: false} {
		r.poke(808, low)
		if got := r.call(kSTOP, regs{}).p&flagZero != 0; got != want {
			t.Errorf("after POKE 808,%d STOP gives %v, want %v", low, got, want)
		}
	}
}

func TestKernalWithoutDevices(t *testing.T) {
	for _, tt := range []struct {
		routine              uint16
		device, length, want byte
	}{
		{kLOAD, 8, 1, 5}, {kSAVE, 8, 1, 5}, {kOPEN, 8, 1, 5},
		{kLOAD, 1, 0, 5}, {kSAVE, 1, 0, 5}, {kOPEN, 1, 0, 5}, {kOPEN, 2, 0, 5},
		{kLOAD, 8, 0, 8}, {kLOAD, 3, 1, 9}, {kSAVE, 2, 1, 9},
	} {
		r := bootQuiet(t)
		r.call(kSETLFS, regs{a: 1, x: tt.device, y: 2})
		r.call(kSETNAM, regs{a: tt.length, y: 0x04})
		if got := r.call(tt.routine, regs{}); got.p&flagCarry == 0 || got.a != tt.want {
			t.Errorf("$%04x on device %d gives %02x, want error %d", tt.routine, tt.device, got, tt.want)
		}
	}

	r := bootQuiet(t)
	if got := r.call(kCHKIN, regs{x: 7}); got.p&flagCarry == 0 || got.a != 3 {
		t.Errorf("CHKIN of a closed file gives %02x, want error 3", got)
	}
}
