package bbc_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/bbc"
	"github.com/vblank-emu/vblank/testroms"
)

var referenceSeeds = flag.Uint64("reference.seeds", 6, "random programs to compare with reference mode")

func (b beeb) pixels() []byte {
	frame, err := b.Frame(b.t.Context())
	b.must(err)
	if paletted, ok := frame.Image.(*image.Paletted); ok {
		return paletted.Pix
	}
	return frame.Image.(*image.RGBA).Pix
}

// matchReference runs on from a machine's state three ways: stepping every chip and
// drawing, lazily and drawing, and lazily in random pieces with nobody watching or listening.
func matchReference(t *testing.T, o bbc.Options, unwatched beeb, frames int) {
	copyOf := func(reference bool) beeb {
		o.Reference = reference
		m, err := bbc.New(o)
		unwatched.must(err)
		unwatched.must(m.Restore(unwatched.Snapshot(true)))
		unwatched.must(m.StartRecording(t.Context(), 44100))
		return beeb{m, t}
	}
	reference, watched := copyOf(true), copyOf(false)
	rng := rand.New(rand.NewPCG(uint64(frames), 2))
	for frame := range frames {
		stick, key, down := machines.Stick(rng.IntN(32)), fmt.Sprint("F", rng.IntN(3)), rng.IntN(3) == 0
		for _, b := range []beeb{reference, watched, unwatched} {
			b.must(b.SetJoystick(t.Context(), 1, stick))
			b.must(b.SetKey(t.Context(), key, down))
		}
		reference.run(machines.Limit{Frames: 1, EveryFrame: true})
		watched.run(machines.Limit{Frames: 1, EveryFrame: true})
		for left := int64(1); left > 0; left = reference.Now().Cycles - unwatched.Now().Cycles {
			if unwatched.run(machines.Limit{Cycles: 1 + rng.Int64N(left)}).Reason == machines.Halted {
				t.Fatal("the program crashed")
			}
		}
		for name, b := range map[string]beeb{"watched": watched, "unwatched": unwatched} {
			if b.StateHash() != reference.StateHash() {
				t.Fatalf("frame %d: the %s machine differs from the reference in %v", frame, name, differingChunks(b, reference))
			}
			if frame%4 == 3 && !bytes.Equal(b.pixels(), reference.pixels()) {
				t.Fatalf("frame %d: the %s machine's picture differs from the reference", frame, name)
			}
		}
	}
	want, _ := reference.Recorded(t.Context())
	got, _ := watched.Recorded(t.Context())
	if len(want.Samples) == 0 || !slices.Equal(got.Samples, want.Samples) {
		t.Errorf("the %d samples differ from the reference's %d", len(got.Samples), len(want.Samples))
	}
}

func differingChunks(a, b beeb) (names []string) {
	others := b.Snapshot(false).Chunks()
	for i, chunk := range a.Snapshot(false).Chunks() {
		if !bytes.Equal(chunk.Data, others[i].Data) {
			names = append(names, chunk.Name)
		}
	}
	return names
}

func (b beeb) startRaster() {
	b.command("MODE 2")
	code := b.file(testroms.Shared(b.t, "workloads/bbc-raster.bin")).File
	b.start(machines.Program{Entry: 0x1900, Segments: []machines.Segment{{Address: 0x1900, Data: code}}})
}

func TestRasterWorkload(t *testing.T) {
	b := bootBeeb(t, bbc.Options{})
	b.startRaster()
	b.run(machines.Limit{Frames: 1250})
	c := b.read("", 0x70, 4)
	frames, passes := float64(c[0])+256*float64(c[1]), float64(c[2])+256*float64(c[3])
	t.Logf("%v passes in %v frames", passes, frames)
	if ratio := passes / frames / (3854.0 / 1249); frames < 1248 || ratio < 0.995 || ratio > 1.005 {
		t.Errorf("%v passes in %v frames, and jsbeeb has 3854 in 1249", passes, frames)
	}
	matchReference(t, bbc.Options{}, b, 12)
}

func TestBasicMatchesReference(t *testing.T) {
	onBothModels(t, func(t *testing.T, model bbc.Model) {
		o := bbc.Options{Model: model}
		b := bootBeeb(t, o)
		b.start(machines.Program{Listing: "REPEAT:MODE 128+RND(7):SOUND &10+RND(3),-9,RND(99),9:FOR I=1 TO 40:PRINT ADVAL(1),INKEY(0):NEXT:UNTIL 0"})
		matchReference(t, o, b, 40)
	})
}

// The system's waits are skipped by arithmetic, and must end as if they had been run.
func TestWaitsMatchReference(t *testing.T) {
	for _, o := range []bbc.Options{{}, {Model: bbc.Master}, {Tube: true}, {Model: bbc.Master, Tube: true}} {
		t.Run(fmt.Sprint(o.Model, " tube=", o.Tube), func(t *testing.T) {
			t.Parallel()
			b := bootBeeb(t, o)
			matchReference(t, o, beeb{b.Fork().(*bbc.Machine), t}, 4)
			b.start(machines.Program{Listing: "PRINT INKEY(5):A=GET"})
			o.Reference = true
			m, err := bbc.New(o)
			b.must(err)
			b.must(m.Restore(b.Snapshot(true)))
			reference := beeb{m, t}
			for _, b := range []beeb{b, reference} {
				b.finish(machines.Input)
				b.must(b.Type(t.Context(), "A"))
				b.finish(machines.Prompt)
			}
			if b.StateHash() != reference.StateHash() {
				t.Errorf("at %v and %v they differ in %v", b.Now(), reference.Now(), differingChunks(b, reference))
			}
		})
	}
}

// randomIO makes a loop that reads and writes the chips and the screen at random, under
// the interrupts that they raise.
func randomIO(rng *rand.Rand, model bbc.Model) string {
	source := `*=$1900
		sei : lda #<irq : sta $204 : lda #>irq : sta $205 : lda #$40 : sta $d00 : bne loop
	irq	inc $70 : pla : ora #4 : pha : lda $fc : rti
	loop	`
	devices := []int{0xFE00, 0xFE08, 0xFE10, 0xFE18, 0xFE20, 0xFE40, 0xFE40, 0xFE48, 0xFE60, 0xFE68, 0xFEC0, 0xFE80, 0xFE28, 0xFC00}
	for range 500 {
		a, v := devices[rng.IntN(len(devices))]+rng.IntN(8), rng.IntN(1<<rng.IntN(9))
		switch rng.IntN(9) {
		case 0:
			source += fmt.Sprintf("lda %d : sta %d\n", a, 0x2E00+rng.IntN(0x5200))
		case 4:
			source += fmt.Sprintf("inc %d\n", 0x100+rng.IntN(0x80))
		case 1:
			source += fmt.Sprintf("inc %d\n", a)
		case 2:
			source += fmt.Sprintf("cli : ldx #%d\n- dex : bne -\n", 1+rng.IntN(30))
		case 3:
			if model == bbc.Master {
				source += fmt.Sprintf("lda #%d : sta $fe34\n", v&7)
			}
		default:
			source += fmt.Sprintf("lda #%d : sta %d\n", v, a)
		}
	}
	return source + "jmp loop"
}

func TestRandomProgramsMatchReference(t *testing.T) {
	for seed := range *referenceSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			o := bbc.Options{Model: []bbc.Model{bbc.B, bbc.Master, bbc.B1770}[seed%3], VideoNuLA: seed%4 == 3}
			b := bootBeeb(t, o)
			b.start(b.assemble(randomIO(rand.New(rand.NewPCG(seed, 5)), o.Model)))
			matchReference(t, o, b, 12)
		})
	}
}

// Below &3000, a Master's shadow screen is the RAM that the CPU has at &8000 and &C000.
func TestScreenInANDYAndHAZELMatchesReference(t *testing.T) {
	for address, start := range map[int]int{0x8000: 0, 0xC000: 2} {
		o := bbc.Options{Model: bbc.Master}
		b := bootBeeb(t, o)
		b.command("MODE 0")
		b.start(b.assemble(fmt.Sprintf(`*=$1900
			sei : lda #$80 : sta $fe30 : lda #9 : sta $fe34 : lda #12 : sta $fe00 : lda #%d : sta $fe01
		-	inc %d,x : inx : jmp -`, start, address+0x300)))
		matchReference(t, o, b, 4)
	}
}

func TestRunsWithoutAllocating(t *testing.T) {
	b := bootBeeb(t, bbc.Options{})
	b.startRaster()
	b.run(machines.Limit{Frames: 20})
	short := testing.AllocsPerRun(2, func() { b.run(machines.Limit{Frames: 1}) })
	if long := testing.AllocsPerRun(2, func() { b.run(machines.Limit{Frames: 50}) }); long > short {
		t.Errorf("%v allocations in 50 frames, and %v in one", long, short)
	}
}

func BenchmarkRaster(b *testing.B) {
	for _, everyFrame := range []bool{false, true} {
		b.Run(fmt.Sprint("drawing=", everyFrame), func(b *testing.B) {
			m := bootBeeb(b, bbc.Options{})
			m.startRaster()
			for b.Loop() {
				m.run(machines.Limit{Frames: 50, EveryFrame: everyFrame})
			}
		})
	}
}

func BenchmarkPrompt(b *testing.B) {
	m := bootBeeb(b, bbc.Options{})
	for b.Loop() {
		m.run(machines.Limit{Frames: 50})
	}
}

func BenchmarkBoot(b *testing.B) {
	for _, model := range bothModels {
		b.Run(string(model), func(b *testing.B) {
			for b.Loop() {
				bootBeeb(b, bbc.Options{Model: model})
			}
		})
	}
}

func BenchmarkBasic(b *testing.B) {
	for _, everyFrame := range []bool{false, true} {
		b.Run(fmt.Sprint("drawing=", everyFrame), func(b *testing.B) {
			m := bootBeeb(b, bbc.Options{})
			m.start(machines.Program{Listing: string(m.file(testroms.Shared(b, "workloads/bbc-basic-mode7.bas")).File)})
			for b.Loop() {
				m.run(machines.Limit{Frames: 50, EveryFrame: everyFrame})
			}
		})
	}
}
