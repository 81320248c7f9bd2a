package bbc_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/bbc"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
)

func onBothTubes(t *testing.T, test func(t *testing.T, b beeb)) {
	onBothModels(t, func(t *testing.T, model bbc.Model) { test(t, bootBeeb(t, bbc.Options{Model: model, Tube: true})) })
}

func TestTubeConformance(t *testing.T) {
	t.Parallel()
	onBothTubes(t, func(t *testing.T, b beeb) {
		conformance.Run(t, func() (machines.Machine, error) { return b.Fork(), nil }) // which spares a boot each time
	})
}

func TestTubeRunsBasic(t *testing.T) {
	onBothTubes(t, func(t *testing.T, b beeb) {
		if screen, _ := b.ScreenText(t.Context()); !strings.Contains(screen, "Acorn TUBE 6502 64K") {
			t.Errorf("the banner is:\n%s", screen)
		}
		long := strings.Repeat("x", 30) // more than the Tube holds
		if got := b.basic(`PRINT ~PAGE,~HIMEM:PRINT "` + long + `"`).Output; got != "       800      8000\n"+long+"\n" {
			t.Errorf("printed %q", got)
		}
		b.start(machines.Program{Listing: `INPUT "NAME",N$:PRINT N$;GET`})
		b.finish(machines.Input)
		b.must(b.Type(t.Context(), "AN\n"))
		b.finish(machines.Input)
		b.must(b.Type(t.Context(), "A"))
		if got := b.finish(machines.Prompt).Output; got != "65\n" {
			t.Errorf("after INPUT and GET: %q", got)
		}
		for listing, want := range map[string]*machines.GuestError{
			"10 PRINT\n20 PRINT X":             {Message: "No such variable", Line: new(20)},
			"0 *TAPE\n1 *NONSENSE":             {Message: "Bad command", Line: new(1)},
			"10 !&3000=&FFFF00\n20 CALL &3000": {Message: "BRK at &3000", Line: new(20), Address: new(uint32(0x3000))},
		} {
			if diff := cmp.Diff(want, b.basic(listing).Error); diff != "" {
				t.Errorf("%s:\n%s", listing, diff)
			}
		}
	})
}

func TestTubeEscapeAndBreak(t *testing.T) {
	onBothTubes(t, func(t *testing.T, b beeb) {
		for _, key := range []string{"ESCAPE", "BREAK"} {
			b.start(machines.Program{Listing: "10 Z%=Z%+21\n20 GOTO 20"})
			b.run(machines.Limit{Frames: 5})
			b.must(b.SetKey(t.Context(), key, true))
			b.run(machines.Limit{Frames: 2})
			b.must(b.SetKey(t.Context(), key, false))
			b.finish(machines.Prompt)
		}
		if got := b.command("?&70=Z%").Output; got != "" || b.read("tube", 0x70, 1)[0] != 42 {
			t.Errorf("printed %q, and Z%% is %d", got, b.read("tube", 0x70, 1))
		}
	})
}

func TestTubeRunsCode(t *testing.T) {
	onBothTubes(t, func(t *testing.T, b beeb) {
		b.start(b.assemble(" lda #'A'\n jsr $ffee\n sta $c000\n ldx #7\n rts"))
		stop := b.finish(machines.Prompt)
		if stop.Output != "A" && stop.Output != "A\n" || stop.Returned.Get("x") != 7 || b.read("", 0xC000, 1)[0] != 'A' || b.read("host", 0xC000, 1)[0] == 'A' {
			t.Errorf("the code gave %+v", stop)
		}
		b.SetExitPort(true)
		b.start(b.assemble(" lda #'B'\n jsr $ffee\n jsr $ffee\n jsr $ffee\n lda #3\n sta $fcd0\n jmp *"))
		if stop := b.finish(machines.Exit); stop.ExitCode != 3 || stop.Output != "BBB" {
			t.Errorf("the exit gave %+v", stop)
		}
	})
}

// 256 turns of the inner loop take 1,279 cycles, and the outer one adds 5.
func TestTubeClockRates(t *testing.T) {
	onBothTubes(t, func(t *testing.T, b beeb) {
		b.start(b.assemble(" ldx #0\n ldy #0\nloop: dex\n bne loop\n dey\n bne loop\n rts"))
		b.run(machines.Limit{Addresses: []uint32{0x2004}, Frames: 50})
		began := b.Now().Cycles
		b.run(machines.Limit{Addresses: []uint32{0x200A}, Frames: 50})
		want := int64(256*1284-1) * 2 / map[string]int64{"bbc-b": 3, "bbc-master": 4}[b.Info().Model]
		if took := b.Now().Cycles - began; took < want || took > want+1 {
			t.Errorf("the loops took %d of the host's cycles, want %d", took, want)
		}
	})
}

func TestTubeRunsAlikeHoweverItIsWatched(t *testing.T) {
	onBothTubes(t, func(t *testing.T, b beeb) {
		b.start(machines.Program{Listing: "REPEAT:PRINT TIME;SIN(RND(9));INKEY(0):UNTIL 0"})
		pieces, rng := beeb{b.Fork().(*bbc.Machine), t}, rand.New(rand.NewPCG(5, 6))
		for range 300 {
			pieces.must(pieces.AddressProcessor([]string{"host", "tube"}[rng.IntN(2)]))
			pieces.must(pieces.SetWatches([]machines.Watch{{Access: machines.Write, First: 0xFE00, Last: 0xFEFF}}))
			pieces.run(machines.Limit{Cycles: 1 + rng.Int64N(4000), EveryStep: rng.IntN(2) == 0, Observe: func(*machines.Step) bool { return rng.IntN(200) == 0 }})
		}
		if b.run(machines.Limit{Cycles: pieces.Now().Cycles - b.Now().Cycles}); b.StateHash() != pieces.StateHash() {
			t.Errorf("at %v and %v they differ in %v", b.Now(), pieces.Now(), differingChunks(b, pieces))
		}
		matchReference(t, bbc.Options{Model: bbc.Model(b.Info().Model), Tube: true}, b, 4)
	})
}

// A loop that would be idle, and one that is not, with the NOPs that must wait for the host's next cycle.
func TestTubeStridesOverShortNOPs(t *testing.T) {
	onBothTubes(t, func(t *testing.T, b beeb) {
		b.start(b.assemble(" ldy #9\n- !byte 3,3,11\n dex\n bne -\n lda #'A'\n jsr $ffee\n dey\n bpl -\n- !byte 3,3,3\n nop\n jmp -"))
		b.run(machines.Limit{Addresses: []uint32{0x2002}, Frames: 50})
		matchReference(t, bbc.Options{Model: bbc.Model(b.Info().Model), Tube: true}, b, 3)
	})
}

// The blocks go by NMI and by polling, in both directions.
func TestTubeSavesAndLoads(t *testing.T) {
	onBothTubes(t, func(t *testing.T, b beeb) {
		_, _, err := b.Insert(t.Context(), "0", machines.Medium{Name: "blank.ssd"})
		b.must(err)
		data := make([]byte, 600)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it cannot fail
		b.must(b.WriteMemory(t.Context(), "", 0x3000, data))
		b.start(machines.Program{Listing: "*SAVE D 3000+258\n*LOAD D C000"})
		b.run(machines.Limit{Addresses: []uint32{0xFE00}, Frames: 500}) // the first byte goes out
		matchReference(t, bbc.Options{Model: bbc.Model(b.Info().Model), Tube: true}, b, 2)
		if stop := b.finish(machines.Prompt); stop.Error != nil || !bytes.Equal(b.read("", 0xC000, len(data)), data) {
			t.Errorf("the file came back changed, with the error %+v", stop.Error)
		}
	})
}

func TestTubeNeedsItsHostCode(t *testing.T) {
	if _, err := bbc.New(bbc.Options{Tube: true, FilingSystem: "tape"}); err == nil || !strings.Contains(err.Error(), "choose dfs") {
		t.Errorf("a Tube without a filing system gave the error %v", err)
	}
}

func BenchmarkTube(b *testing.B) {
	for _, model := range bothModels {
		b.Run(string(model), func(b *testing.B) {
			m := bootBeeb(b, bbc.Options{Model: model, Tube: true})
			m.start(machines.Program{Listing: "REPEAT:A=SIN(RND(1)):UNTIL 0"})
			for b.Loop() {
				m.run(machines.Limit{Frames: 50})
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
		})
	}
}
