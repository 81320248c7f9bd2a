package c64_test

import (
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

func TestKernalColdStart(t *testing.T) {
	for model, pal := range map[c64.Model]byte{c64.PAL: 1, c64.NTSC: 0, c64.C64C: 1} {
		r := bootRig(t, c64.Options{Model: model})
		if cycles := r.now(); cycles > 110_000 {
			t.Errorf("%s boots in %d cycles", model, cycles)
		}
		if screen := r.screen(); !strings.Contains(screen, "VBLANK") || !strings.HasSuffix(screen, "38911 BYTES FREE\n\nREADY.") {
			t.Errorf("%s shows\n%s", model, screen)
		}
		wantBytes(t, r, 0x2a6, pal)
		wantBytes(t, r, 0, 0x2f, 0x37)

		r.poke(0xa0, 0, 0, 0)
		r.run(machines.Limit{Cycles: r.m.Info().ClockRate * 2})
		if jiffies := r.peek(0xa2, 1)[0]; jiffies < 119 || jiffies > 121 {
			t.Errorf("%s counts %d jiffies in two seconds", model, jiffies)
		}
	}
}

// storeLines puts tokenised lines at $0801.
func storeLines(r *rig, lines ...string) {
	address := uint16(0x801)
	for i, line := range lines {
		next := address + uint16(len(line)) + 5
		r.poke(address, byte(next), byte(next>>8), byte(i), 0)
		r.poke(address+4, []byte(line+"\x00")...)
		address = next
	}
	r.poke(address, 0, 0)
}

func TestPromptCommands(t *testing.T) {
	const (
		sys, rem, peek     = "\x9e", "\x8f", "\xc2"
		plus, minus, times = "\xaa", "\xab", "\xac"
		ran, syntax        = "!", "?SYNTAX  ERROR"
		quantity           = "?ILLEGAL QUANTITY  ERROR"
	)
	for _, tt := range []struct {
		typed   string
		program []string
		want    string
	}{
		{"sys49152", nil, ran},
		{"  sys ( 49 152 )", nil, ran},
		{"sys", nil, syntax},
		{"sys(49152", nil, syntax},
		{"sys65536", nil, quantity},
		{"sys 655360", nil, quantity},
		{"run", []string{sys + "49152"}, ran},
		{"run", []string{sys + " (49152) BY US"}, ran + "\n" + syntax + " IN 0"},
		{"run", []string{rem + sys + "1", "\x99\"" + sys + "2\":" + sys + "49152:" + rem}, ran},
		{"run", []string{sys + peek + "(43)" + plus + "256" + times + peek + "(44)" + plus + "47104" + minus + "1"}, ran},
		{"run", []string{sys + "1" + minus + "2"}, quantity + " IN 0"},
		{"run", []string{sys + "98304\xad2"}, ran},
		{"run", []string{sys + strings.Repeat("(", 200)}, "?OUT OF MEMORY  ERROR IN 0"},
	} {
		r := bootOurs(t)
		r.poke(0xc000, 0xa9, '!', 0x4c, 0xd2, 0xff) // LDA #'!', JMP CHROUT
		storeLines(r, tt.program...)
		r.typeText(tt.typed + "\n")
		r.runToPrompt()
		if screen := r.screen(); !strings.HasSuffix(screen, "\n"+tt.want+"\nREADY.") {
			t.Errorf("%q with %q: want %q at the end of\n%s", tt.typed, tt.program, tt.want, screen)
		}
	}
}

func TestPromptSysRegisters(t *testing.T) {
	r := bootOurs(t)
	r.poke(0xc000, 0x69, 0x10, 0xe8, 0x88, 0x38, 0x60) // ADC #$10, INX, DEY, SEC, RTS
	r.poke(0x30c, 1, 2, 3, flagCarry)
	r.typeText("sys49152\n")
	r.runToPrompt()
	wantBytes(t, r, 0x30c, 0x12, 3, 2, 0x31)
	wantBytes(t, r, 0x14, 0x00, 0xc0)
}

// Unpackers end by running the program that they have put in their own place.
func TestPromptRunsAgainForUnpackers(t *testing.T) {
	r := bootOurs(t)
	storeLines(r, "\x9e49152")
	r.poke(0xc000, 0xe6, 0x02, 0x4c, 0xae, 0xa7)                         // INC 2, and on to the next statement
	r.poke(0xc100, 0x20, 0x33, 0xa5, 0x20, 0x59, 0xa6, 0x4c, 0xae, 0xa7) // relink, CLR, run
	r.poke(0x801, 1, 1)
	r.typeText("sys49408\n")
	if out := r.runToPrompt(); strings.Contains(out, "ERROR") {
		t.Errorf("printed %q", out)
	}
	wantBytes(t, r, 0x02, 1)
	wantBytes(t, r, 0x801, 0x0c, 0x08)
}

func TestKernalWarmStart(t *testing.T) {
	const loop = 0xc000
	start := func(code ...byte) *rig {
		r := bootOurs(t)
		r.poke(loop, code...)
		r.poke(0xd020, 0)
		r.jump(loop, regs{})
		return r
	}
	restore := func(r *rig) {
		r.setKey("RESTORE", true)
		r.runFrames(2)
		r.setKey("RESTORE", false)
	}
	wantWarm := func(r *rig) {
		t.Helper()
		r.runToPrompt()
		if screen := r.screen(); screen != "\nREADY." {
			t.Errorf("a warm start shows %q", screen)
		}
		wantBytes(t, r, 0xd020, 0xfe)
	}

	wantWarm(start(0x00)) // BRK

	r := start(0x4c, 0x00, 0xc0)
	restore(r)
	r.runTo(loop) // RESTORE alone does nothing
	r.setKey(stopKey, true)
	restore(r)
	r.setKey(stopKey, false)
	wantWarm(r)
}

func TestKernalStartsCartridge(t *testing.T) {
	r := bootOurs(t)
	r.poke(0x8000, 0x00, 0xc0, 0x00, 0xc1, 0xc3, 0xc2, 0xcd, '8', '0')
	r.setKey("RESTORE", true)
	r.runTo(0xc100)
	r.jump(0xfce2, regs{})
	r.runTo(0xc000)
}

func TestKernalRunKey(t *testing.T) {
	r := bootOurs(t)
	r.setKey("SHIFT", true)
	r.setKey(stopKey, true)
	r.runFrames(5)
	if screen := r.screen(); !strings.Contains(screen, "\nLOAD\n") || !strings.Contains(screen, "\nRUN\n") {
		t.Errorf("SHIFT with RUN/STOP shows\n%s", screen)
	}
}

func TestKernalCursorBlinks(t *testing.T) {
	r := bootOurs(t)
	const cell = 0x400 + 6*40
	changes, last := 0, byte(' ')
	for range 100 { // two seconds, at three changes a second
		r.runFrames(1)
		if now := r.peek(cell, 1)[0]; now != last {
			changes, last = changes+1, now
		}
	}
	if changes != 6 {
		t.Errorf("the cursor changed %d times, want 6", changes)
	}
	r.runFrames(17)
	wantBytes(t, r, cell, 0xa0)
	r.typeText("\n")
	r.runToPrompt()
	wantBytes(t, r, cell, ' ')
}
