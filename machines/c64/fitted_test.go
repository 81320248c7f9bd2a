package c64_test

import (
	"bytes"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

func TestProgramsForFittedMachines(t *testing.T) {
	for _, test := range []struct {
		name    string
		options c64.Options
		passes  bool
	}{
		{"shifter", c64.Options{CIA: "4485"}, true},
		{"shifter", c64.Options{CIA: "old"}, false},
		{"swap", c64.Options{REU: "512"}, true},
		{"swap", c64.Options{REU: "512", Reference: true}, true},
		{"georam", c64.Options{GeoRAM: "512"}, true},
		{"georam", c64.Options{GeoRAM: "1024"}, false},
	} {
		test.options.ExitPort = true
		r := bootRig(t, test.options)
		r.start(assembleFile(t, "../../testroms/c64/fitted/"+test.name+".asm"))
		if stop := r.runFrames(50); stop.Reason != machines.Exit || (stop.ExitCode == 0) != test.passes {
			t.Errorf("%s with %+v: stopped for %s, at check %d", test.name, test.options, stop.Reason, stop.ExitCode)
		}
	}
}

func TestGeoRAMStaysIn(t *testing.T) {
	r := bootRig(t, c64.Options{GeoRAM: "512"})
	for range 2 { // the second needs a reset
		r.start(code(t, "lda #5 : sta $dffe : sta $dfff\n- inc $de00 : lda #7 : sta $de01 : jmp -"))
		r.runFrames(2)
	}
	if slotReplays(r, 1); r.peek(0xDE01, 1)[0] != 7 {
		t.Error("there is no RAM at $DE01")
	}
	if _, err := c64.New(c64.Options{GeoRAM: "256"}); err == nil {
		t.Error("a GeoRAM of 256 KiB was fitted")
	}
}

// The cartridge's RAM holds 1, the computer's 2 and the cartridge's ROM 8. In a mode, the
// program reads $8000 and $A000 and writes 4 to both, and then looks at each RAM.
func TestCartridgeRAM(t *testing.T) {
	const source = `*=$8000 : !byte 8 : *=$9000
	ldx #0
-	lda copy,x : sta $0400,x : inx : bne -
	jmp $0400
copy	!pseudopc $0400 {
	lda #$37 : sta 1 : lda #$2f : sta 0
	lda #off : sta latch : lda #2 : sta $8000 : sta $a000
	lda #fill : sta latch : lda #1 : sta $8000
	lda #mode : sta latch : lda $8000 : sta $10 : lda $a000 : sta $11
	lda #4 : sta $8000 : sta $a000
	lda #fill : sta latch : lda $8000 : sta $12
	lda #off : sta latch : lda #$34 : sta 1 : lda $8000 : sta $13 : lda $a000 : sta $14
	jmp * }
	*=$9fff : !byte 0`
	const replay = "latch=$de00 : off=2 : fill=$23 : mode="
	basic := bootOurs(t).peek(0xA000, 1)[0]
	for _, test := range []struct {
		kind     uint16
		revision byte
		symbols  string
		want     []byte
	}{
		{1, 0, replay + "$20", []byte{1, basic, 4, 4, 4}},
		{1, 0, replay + "$22", []byte{1 | 2, basic, 4, 4, 4}},
		{9, 0, replay + "$22", []byte{8, 1, 4, 4, 2}},
		{36, 0, replay + "$20", []byte{1, basic, 1, 4, 4}},
		{36, 0, replay + "$22", []byte{2, basic, 1, 4, 4}},
		{36, 1, replay + "$20", []byte{1, basic, 4, 4, 4}},
		{36, 1, replay + "$22", []byte{8, 1, 4, 4, 2}},
		{53, 0, "latch=$de80 : off=$10 : fill=8 : mode=8", []byte{1, 0, 4, 4, 4}},
	} {
		file := makeCRT(test.kind, true, false, 0x8000, code(t, test.symbols+"\n"+source).File[2:])
		file[0x14], file[0x15], file[0x1A] = 1, 1, test.revision
		r := bootOurs(t)
		r.start(machines.Program{File: file})
		r.check(r.m.SetRegisters(t.Context(), machines.Registers{{Name: "pc", Value: 0x9000}}))
		if slotReplays(r, 1); !bytes.Equal(r.peek(0x10, 5), test.want) {
			t.Errorf("%+v: got %v", test, r.peek(0x10, 5))
		}
	}
}

func TestTheVICDoesNotSeeARetroReplay(t *testing.T) {
	for kind, want := range map[uint16]string{1: "romh", 36: "ram"} {
		r := bootOurs(t)
		r.start(machines.Program{File: makeCRT(kind, true, false, 0x8000, []byte{0})})
		r.check(r.m.WriteMemory(t.Context(), "io", 0xDE00, []byte{3})) // Ultimax
		if bank, err := r.m.ReadMemory(t.Context(), "vic", 0x3000, make([]byte, 1)); err != nil || bank != want {
			t.Errorf("type %d: the VIC-II sees %s (%v)", kind, bank, err)
		}
	}
}
