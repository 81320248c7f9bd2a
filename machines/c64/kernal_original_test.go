package c64_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
)

// These tests do the same to our KERNAL and to the original, which is a black
// box, and compare what a program could see.

// A region is a documented variable or table.
type region struct {
	name    string
	address uint16
	size    int
}

var editorRegions = []region{
	{"reverse", 0xc7, 1}, {"line, column, quote, length, row", 0xd1, 6}, {"inserts", 0xd8, 1},
	{"links", 0xd9, 25}, {"colour", 0x286, 1}, {"case lock", 0x291, 1}, {"load pointers", 0xac, 4},
	{"screen", 0x400, 1000}, {"colour RAM", 0xd800, 1000}, {"character set", 0xd018, 1},
}

// twins is a machine with each firmware, and what has been done to them.
type twins struct {
	t            *testing.T
	ours, theirs *rig
	steps        []string
}

// bootTwins gives two machines with clear screens and no interrupts.
func bootTwins(t *testing.T) *twins {
	t.Helper()
	w := &twins{t: t, theirs: bootOriginal(t), ours: bootOurs(t)}
	w.each(func(r *rig) {
		r.stopJiffies()
		r.call(kCHROUT, regs{a: 0x93})
	})
	return w
}

func (w *twins) each(f func(*rig)) {
	f(w.ours)
	f(w.theirs)
}

func (w *twins) note(format string, args ...any) {
	w.steps = append(w.steps, fmt.Sprintf(format, args...))
}

func (w *twins) fatalf(format string, args ...any) {
	w.t.Helper()
	w.t.Fatalf("%s\nafter %d steps, the last being %q", fmt.Sprintf(format, args...), len(w.steps), w.steps[max(0, len(w.steps)-8):])
}

// call calls both, and compares the bits of the results that mask has.
func (w *twins) call(address uint16, in, mask regs) regs {
	w.t.Helper()
	w.note("%04x %02x", address, in)
	got, want := w.ours.call(address, in), w.theirs.call(address, in)
	if (got.a^want.a)&mask.a|(got.x^want.x)&mask.x|(got.y^want.y)&mask.y|(got.p^want.p)&mask.p != 0 {
		w.fatalf("A, X, Y, P are %02x, want %02x", got, want)
	}
	return got
}

func (w *twins) compare(regions []region) {
	w.t.Helper()
	for _, reg := range regions {
		got, want := w.ours.peek(reg.address, reg.size), w.theirs.peek(reg.address, reg.size)
		for i := range got {
			mask := byte(0xff)
			if reg.address == 0xd800 {
				mask = 0x0f
			}
			if (got[i]^want[i])&mask != 0 {
				w.fatalf("%s: $%04x is $%02x, want $%02x", reg.name, int(reg.address)+i, got[i], want[i])
			}
		}
	}
}

// allButOverflow is every register and every flag that a routine may be relied on for.
var allButOverflow = regs{0xff, 0xff, 0xff, 0x8f}

// randomText returns a run of characters of the kinds that strain an editor.
func randomText(rng *rand.Rand) []byte {
	moves := []byte{0x11, 0x91, 0x1d, 0x9d, 0x14, 0x94, 0x11, 0x1d, 0x0d, 0x8d, ' '}
	switch rng.IntN(8) {
	case 0:
		return []byte{byte(rng.IntN(256))}
	case 1, 2:
		text := make([]byte, rng.IntN(50))
		for i := range text {
			text[i] = byte(0x20 + rng.IntN(0x60) + 0x80*rng.IntN(2))
		}
		return text
	case 3:
		return bytes.Repeat([]byte{moves[rng.IntN(len(moves))]}, rng.IntN(24))
	case 4:
		return []byte{[]byte{'"', 0x12, 0x92, 0x05, 0x1c, 0x9e}[rng.IntN(6)]}
	}
	return []byte{moves[rng.IntN(len(moves))]}
}

var kernalSeeds = flag.Uint64("kernal.seeds", 2, "seeds for each comparison with the original KERNAL")

func forSeeds(t *testing.T, test func(*twins, *rand.Rand)) {
	for seed := range *kernalSeeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			test(bootTwins(t), rand.New(rand.NewPCG(seed, 64)))
		})
	}
}

func TestKernalPrintsAsOriginal(t *testing.T) {
	forSeeds(t, func(w *twins, rng *rand.Rand) {
		for range 300 {
			if rng.IntN(20) == 0 {
				w.call(kPLOT, regs{x: byte(rng.IntN(25)), y: byte(rng.IntN(40))}, regs{x: 0xff, y: 0xff})
			}
			for _, c := range randomText(rng) {
				w.call(kCHROUT, regs{a: c, x: 1, y: 2, p: 0x05}, allButOverflow)
				w.compare(editorRegions)
			}
		}
	})
}

// typeKey gives a key to a CHRIN that waits, and reports whether that returned.
func typeKey(r *rig, key byte) bool {
	r.poke(0x277, key)
	r.poke(0xc6, 1)
	for r.runTo(kWaitForKey, returnAddress) == kWaitForKey {
		if r.peek(0xc6, 1)[0] == 0 {
			return false
		}
	}
	return true
}

// edit calls CHRIN, types keys and RETURN, and reads the line out.
func (w *twins) edit(keys []byte) {
	w.t.Helper()
	w.each(func(r *rig) {
		r.enter(kCHRIN, regs{x: 1, y: 2})
		r.runTo(kWaitForKey)
	})
	for _, key := range keys {
		if key == '\r' || key == 0x83 {
			continue
		}
		w.note("key %02x", key)
		w.each(func(r *rig) { typeKey(r, key) })
		w.compare(editorRegions)
	}
	w.note("return")
	w.each(func(r *rig) { typeKey(r, '\r') })
	got, want := w.ours.regs(), w.theirs.regs()
	if got.a != want.a || got.x != want.x || got.y != want.y {
		w.fatalf("CHRIN gave %02x, want %02x", got, want)
	}
	for got.a != '\r' || w.ours.peek(0xd0, 1)[0] != 0 {
		got = w.call(kCHRIN, regs{x: 1, y: 2}, regs{0xff, 0xff, 0xff, flagCarry})
	}
	w.compare([]region{{"column", 0xd3, 1}, {"row", 0xd6, 1}})
	w.call(kCHROUT, regs{a: '\r'}, regs{})
	w.compare(editorRegions)
}

func TestKernalEditsAsOriginal(t *testing.T) {
	forSeeds(t, func(w *twins, rng *rand.Rand) {
		for range 40 {
			var keys []byte
			for range rng.IntN(12) {
				keys = append(keys, randomText(rng)...)
			}
			w.edit(keys)
		}
	})
}

func TestKernalSkipsPromptAsOriginal(t *testing.T) {
	forSeeds(t, func(w *twins, rng *rand.Rand) {
		for range 30 {
			prompt := 1 + rng.IntN(30)
			for range prompt {
				w.call(kCHROUT, regs{a: '?'}, regs{})
			}
			w.edit(bytes.Repeat([]byte{'A'}, rng.IntN(80-prompt)))
		}
	})
}

func TestKernalReadsScreenAsOriginal(t *testing.T) {
	forSeeds(t, func(w *twins, rng *rand.Rand) {
		for range 100 {
			for _, c := range randomText(rng) {
				w.call(kCHROUT, regs{a: c}, regs{})
			}
		}
		w.each(func(r *rig) { r.poke(0x99, 3) })
		w.call(kPLOT, regs{}, regs{})
		for range 1100 {
			w.call(kCHRIN, regs{x: 1, y: 2}, regs{0xff, 0xff, 0xff, flagCarry})
		}
		w.compare(editorRegions)
	})
}

var keyboardRegions = []region{
	{"STOP column", 0x91, 1}, {"previous key, count", 0xc5, 2}, {"key", 0xcb, 1},
	{"repeat and modifiers", 0x28a, 5}, {"character set", 0xd018, 1}, {"column", 0xdc00, 1},
}

// scan does what one interrupt does for the keyboard, and takes a key.
func (w *twins) scan(take bool) {
	w.t.Helper()
	w.call(kUDTIM, regs{}, regs{})
	w.call(kSCNKEY, regs{}, regs{})
	w.compare(keyboardRegions)
	if take {
		w.call(kGETIN, regs{}, regs{a: 0xff, y: 0xff, p: 0x83})
	}
}

func (w *twins) setKey(key string, down bool) {
	w.note("%s %v", key, down)
	w.each(func(r *rig) { r.setKey(key, down) })
}

func TestKernalDecodesKeysAsOriginal(t *testing.T) {
	w := bootTwins(t)
	for _, modifier := range append([]string{""}, modifierKeys...) {
		for _, key := range w.ours.keyNames() {
			if modifier != "" {
				w.setKey(modifier, true)
			}
			w.setKey(key, true)
			w.scan(true)
			w.setKey(key, false)
			w.scan(true)
		}
		if modifier != "" {
			w.setKey(modifier, false)
		}
	}
}

func TestKernalRepeatsKeysAsOriginal(t *testing.T) {
	forSeeds(t, func(w *twins, rng *rand.Rand) {
		names := w.ours.keyNames()
		for range 100 {
			lock := byte(rng.IntN(2) << 7)
			w.each(func(r *rig) { r.poke(0x291, lock) })
			held := []string{names[rng.IntN(len(names))]}
			for range rng.IntN(3) {
				held = append(held, modifierKeys[rng.IntN(len(modifierKeys))])
			}
			for _, down := range []bool{true, false} {
				for _, key := range held {
					w.setKey(key, down)
					for range rng.IntN(30) {
						w.scan(rng.IntN(3) == 0)
					}
				}
			}
		}
	})
}

func TestKernalKeepsFilesAsOriginal(t *testing.T) {
	files := []region{{"status", 0x90, 1}, {"count and devices", 0x98, 3}, {"current file", 0xb7, 6}, {"tables", 0x259, 30}, {"screen", 0x400, 1000}}
	forSeeds(t, func(w *twins, rng *rand.Rand) {
		mode := byte(rng.IntN(4) << 6)
		w.each(func(r *rig) {
			r.poke(0x9d, mode)
			r.poke(0xc000, 'A', 'B')
		})
		try := func(routine uint16, in regs) {
			if got := w.call(routine, in, regs{p: flagCarry}); got.p&flagCarry != 0 && got.a != w.theirs.regs().a {
				w.fatalf("error %d, want %d", got.a, w.theirs.regs().a)
			}
		}
		for range 150 {
			file := byte(rng.IntN(14))
			w.call(kSETLFS, regs{a: file, x: []byte{0, 3, 4, 8}[rng.IntN(4)], y: []byte{0, 1, 15, 255}[rng.IntN(4)]}, allButOverflow)
			w.call(kSETNAM, regs{a: byte(rng.IntN(3)), y: 0xc0}, allButOverflow)
			switch rng.IntN(9) {
			case 0:
				try(kCLOSE, regs{a: file})
			case 1:
				try(kCHKOUT, regs{x: file})
			case 2:
				try(kLOAD, regs{y: 0x40})
			case 3:
				try(kSAVE, regs{a: 0x2b, y: 0x09})
			case 4:
				w.call(kCLRCHN, regs{}, regs{a: 0xff})
			default:
				try(kOPEN, regs{})
			}
			w.compare(files)
		}
	})
}

func TestKernalInnerEntriesAsOriginal(t *testing.T) {
	cursor := regs{x: 0xff, y: 0xff}
	for _, tt := range []struct {
		address  uint16
		in, mask regs
	}{
		{0xe500, regs{}, cursor},
		{0xe505, regs{}, cursor},
		{0xe50a, regs{p: flagCarry}, cursor},
		{0xe50c, regs{x: 7, y: 9}, cursor},
		{0xe510, regs{}, cursor},
		{0xe518, regs{}, regs{}},
		{0xe51b, regs{}, regs{}},
		{0xe536, regs{a: 5}, regs{}},
		{0xe544, regs{}, regs{0xff, 0xff, 0xff, 0}},
		{0xe566, regs{}, regs{0xff, 0xff, 0xff, 0}},
		{0xe56c, regs{}, regs{0xff, 0xff, 0xff, 0}},
		{0xe5a0, regs{}, regs{}},
		{0xe684, regs{a: '"'}, regs{a: 0xff}},
		{0xe6b6, regs{}, regs{}},
		{0xe716, regs{a: 'X'}, allButOverflow},
		{0xe87c, regs{}, regs{}},
		{0xe8cb, regs{a: 0x1e}, regs{}},
		{0xe8ea, regs{}, regs{x: 0xff}},
		{0xe9f0, regs{x: 13}, cursor},
		{0xe9ff, regs{x: 3}, cursor},
		{0xea13, regs{a: 1, x: 2}, cursor},
		{0xea24, regs{}, regs{0xff, 0xff, 0xff, 0}},
		{0xfd02, regs{}, regs{p: flagZero}},
		{0xff5b, regs{}, regs{}},
		{0xaad7, regs{}, regs{}},
		{0xab1e, regs{y: 0xc0}, regs{}},
		{0xbdcd, regs{}, regs{}},
		{0xbdcd, regs{a: 0xff, x: 0xff}, regs{}},
		{0xbdcd, regs{a: 0x27, x: 0x10}, regs{}},
	} {
		t.Run(fmt.Sprintf("%04x", tt.address), func(t *testing.T) {
			w := bootTwins(t)
			w.each(func(r *rig) { r.poke(0xc000, 'H', 'I', '\r', 0) })
			for i := range 250 {
				w.call(kCHROUT, regs{a: byte('A' + i%26)}, regs{})
			}
			w.call(tt.address, tt.in, tt.mask)
			w.compare(editorRegions)
		})
	}
}

func TestKernalBootsAsOriginal(t *testing.T) {
	w := &twins{t: t, theirs: bootOriginal(t), ours: bootOurs(t)}
	w.compare([]region{
		{"port", 0, 7}, {"BASIC's pointers", 0x2b, 10}, {"end of memory", 0x37, 2}, {"seed, files", 0x8b, 21},
		{"tape buffer, current file", 0xb2, 0x13}, {"key count, reverse", 0xc6, 2}, {"cursor", 0xd0, 7},
		{"links", 0xd8, 27}, {"free bytes", 0xf7, 8}, {"page 2", 0x259, 0x2e}, {"page 2", 0x288, 0x1d},
		{"page 2, vectors", 0x2a6, 0x15a}, {"program", 0x800, 3}, {"colour RAM", 0xd800, 1000},
		{"sprite positions", 0xd000, 17}, {"VIC-II", 0xd015, 26},
		{"CIA 1 ports", 0xdc00, 4}, {"CIA 1 control", 0xdc0e, 2}, {"CIA 2 ports", 0xdd00, 4}, {"CIA 2 control", 0xdd0e, 2},
	})
}
