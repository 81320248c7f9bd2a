package amiga_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/amiga"
)

var referenceSeeds = flag.Uint64("reference.seeds", 4, "random programs to compare with reference mode")

// matchReference runs on from a machine's state three ways: stepping every chip and
// drawing, lazily and drawing, and lazily in random pieces with nobody watching or listening.
func matchReference(t *testing.T, o amiga.Options, unwatched desk, frames int) {
	copyOf := func(reference bool) desk {
		o.Reference = reference
		m, err := amiga.New(o)
		unwatched.must(err)
		unwatched.must(m.Restore(unwatched.Snapshot(true)))
		unwatched.must(m.StartRecording(t.Context(), 44100))
		return desk{m, t}
	}
	reference, watched := copyOf(true), copyOf(false)
	rng := rand.New(rand.NewPCG(uint64(frames), 2))
	for frame := range frames {
		stick, down := machines.Stick(rng.IntN(32)), rng.IntN(2) == 0
		for _, d := range []desk{reference, watched, unwatched} {
			d.must(d.SetJoystick(t.Context(), 2, stick))
			d.must(d.SetKey(t.Context(), "A", down))
		}
		if reference.run(machines.Limit{Frames: 1, EveryFrame: true}).Reason != machines.Frames {
			t.Fatal("the program crashed")
		}
		watched.run(machines.Limit{Frames: 1, EveryFrame: true})
		for left := int64(1); left > 0; left = reference.Now().Cycles - unwatched.Now().Cycles {
			unwatched.run(machines.Limit{Cycles: 1 + rng.Int64N(left)})
		}
		for name, d := range map[string]desk{"watched": watched, "unwatched": unwatched} {
			if d.StateHash() != reference.StateHash() {
				t.Fatalf("frame %d: the %s machine differs from the reference in %v", frame, name, differingChunks(d, reference))
			}
			if frame == frames-1 && !bytes.Equal(d.pixels(), reference.pixels()) {
				t.Fatalf("the %s machine's picture differs from the reference", name)
			}
		}
	}
	want, _ := reference.Recorded(t.Context())
	got, _ := watched.Recorded(t.Context())
	if len(want.Samples) == 0 || !slices.Equal(got.Samples, want.Samples) {
		t.Errorf("the %d samples differ from the reference's %d", len(got.Samples), len(want.Samples))
	}
}

func differingChunks(a, b desk) (names []string) {
	others := b.Snapshot(false).Chunks()
	for i, chunk := range a.Snapshot(false).Chunks() {
		if !bytes.Equal(chunk.Data, others[i].Data) {
			names = append(names, chunk.Name)
		}
	}
	return names
}

func TestDemoMatchesReference(t *testing.T) {
	d := bootDesk(t, amiga.Options{})
	d.startDemo()
	matchReference(t, amiga.Options{}, d, 8)
}

// randomChips makes a loop in fast RAM that reads and writes the chips at random, under the
// interrupts that they raise. DMA stays above $50000, but for the copper.
func randomChips(rng *rand.Rand) string {
	source := takeOver + `
	lea	$50000,a0
	move.w	#$7fff,d0
fill	mulu	#25173,d1
	add.w	#13849,d1
	move.w	d1,(a0)+
	dbra	d0,fill
	lea	$64.w,a0
	moveq	#6,d0
vectors	move.l	#$280000+irq-body,(a0)+
	dbra	d0,vectors
	lea	body,a0
	lea	$280000,a1
	lea	$27f000,sp
	move.w	#end-body,d0
copy	move.b	(a0)+,(a1)+
	dbra	d0,copy
	jmp	$280000
body	bra.s	loop
irq	addq.l	#1,d7
	or.w	#$700,(sp)
	rte
loop
`
	plain := []int{0x030, 0x032, 0x034, 0x040, 0x042, 0x044, 0x070, 0x08E, 0x090, 0x092, 0x094, 0x098, 0x09A, 0x09C, 0x09E,
		0x0A4, 0x0A6, 0x0A8, 0x0AA, 0x0B4, 0x0B6, 0x100, 0x102, 0x104, 0x110, 0x140, 0x142, 0x144, 0x148, 0x180, 0x182, 0x1A2}
	for range 400 {
		cia := []int{0xBFE001, 0xBFD000}[rng.IntN(2)] + 0x100*(4+rng.IntN(12))
		switch v := rng.IntN(1 << 16); rng.IntN(14) {
		case 0:
			source += fmt.Sprintf(" move.w %d(a6),d0\n add.w d0,$%x\n", 2*rng.IntN(16), 0x50000+v&^1)
		case 1:
			source += fmt.Sprintf(" move.b #%d,$%x\n", v&0xFF>>rng.IntN(8), cia)
		case 2:
			source += fmt.Sprintf(" add.b $%x,d6\n", cia)
		case 3:
			source += fmt.Sprintf(" move.w #$2000,sr\n moveq #%d,d0\n dbra d0,*\n", rng.IntN(100))
		case 4:
			source += fmt.Sprintf(" move.l #$%x,$54(a6)\n move.w #%d,$58(a6)\n", 0x58000+v&^1, 65+v&0x1DF)
		case 5:
			source += fmt.Sprintf(" move.w #%d,$96(a6)\n", []int{v | 0x8200, v &^ 0x8200, v | 0x8200}[v%3]&^0x90)
		case 6:
			source += fmt.Sprintf(" move.l #$%x,%d(a6)\n", 0x50000+v&^1, []int{0xA0, 0xE0, 0xE4, 0xE8, 0x120, 0x128, 0x50}[v%7])
		case 7: // a blit from and to what is on show, with the CPU in the way
			at := 0x58000 + v&0xFE
			for _, pointer := range []int{0xE0, 0x48, 0x4C, 0x50, 0x54} {
				source += fmt.Sprintf(" move.l #$%x,%d(a6)\n", at+2*rng.IntN(32), pointer)
			}
			access := []string{"add.w (a0),d6", "add.b (a0),d6", "move.w d0,(a0)"}[v%3]
			source += fmt.Sprintf(" move.w #$8240,$96(a6)\n move.l #%d<<16,$40(a6)\n move.w #128,$58(a6)\n", v&0x7FFF|0x100)
			source += fmt.Sprintf(" lea $%x,a0\n moveq #40,d0\n %s\n dbra d0,*-2\n", at+64, access)
		default:
			source += fmt.Sprintf(" move.w #%d,%d(a6)\n", v, plain[rng.IntN(len(plain))])
		}
	}
	return source + " bra loop\nend"
}

func TestRandomProgramsMatchReference(t *testing.T) {
	for seed := range *referenceSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			o := amiga.Options{Model: []amiga.Model{amiga.A500, amiga.A600}[seed%2], NTSC: seed%4 == 3, FastRAM: "1024"}
			d := bootDesk(t, o)
			d.startSource(randomChips(rand.New(rand.NewPCG(seed, 5))))
			d.run(machines.Limit{Frames: 40})
			matchReference(t, o, d, 6)
		})
	}
}

func TestDMAHitsMatchReference(t *testing.T) {
	var o amiga.Options
	d := bootDesk(t, o)
	d.startSource(takeOver + `
	move.w	#$1000,$100(a6)
	move.l	#$0b5a0000,$40(a6)
	move.w	#$8340,$96(a6)
loop	move.l	#$58000,d0
	move.l	d0,$e0(a6)
	move.l	d0,$48(a6)
	move.l	d0,$54(a6)
	move.l	#$57000,$50(a6)
	move.w	#64*20+30,$58(a6)
wait	btst	#6,2(a6)
	bne.s	wait
	bra.s	loop`)
	d.run(machines.Limit{Frames: 2})
	var hits [2][]machines.Hit
	sources := map[string]bool{}
	for i := range hits {
		o.Reference = i == 1
		m, err := amiga.New(o)
		d.must(err)
		d.must(m.Restore(d.Snapshot(true)))
		d.must(m.SetWatches([]machines.Watch{{Access: machines.Read, First: 0x58081, Last: 0x580C0}, {Access: machines.Write, First: 0x58100, Last: 0x58110}}))
		desk{m, t}.run(machines.Limit{Frames: 1, Observe: func(s *machines.Step) bool {
			for _, hit := range s.Hits {
				hits[i], sources[hit.Source] = append(hits[i], hit), true
			}
			return false
		}})
	}
	if !sources["bitplane"] || !sources["blitter"] || !slices.Equal(hits[0], hits[1]) {
		t.Errorf("%d hits, and %d in reference mode, by %v", len(hits[0]), len(hits[1]), sources)
	}
}

func TestFrameCutShortEndsARunAsInSteps(t *testing.T) {
	// Each makes every frame long at its top, and short further down.
	for _, writes := range [][3]int{{0x02A, 0x8000, 0}, {0x1DC, 0x20, 0}} {
		whole := bootDesk(t, amiga.Options{Model: amiga.A600})
		whole.startSource(takeOver + fmt.Sprintf(`
	move.l	#list,$80(a6)
	move.w	#2,$2e(a6)
	move.w	#$8280,$96(a6)
	bra.s	*
list	dc.w	%d,%d,$0001,$fffe,$8001,$fffe,%[1]d,%[3]d,$ffff,$fffe`, writes[0], writes[1], writes[2]))
		whole.run(machines.Limit{Frames: 3})
		whole.run(machines.Limit{Cycles: 5000})
		steps := desk{whole.Fork().(*amiga.Machine), t}
		whole.run(machines.Limit{Frames: 1})
		for steps.Now().Frames < whole.Now().Frames {
			steps.run(machines.Limit{Cycles: 1})
		}
		if whole.Now() != steps.Now() {
			t.Errorf("with $%03X a run ends at %v, and steps at %v", writes[0], whole.Now(), steps.Now())
		}
	}
}

func TestPictureHasBothFieldsHoweverManyWereDrawn(t *testing.T) {
	d := bootDesk(t, amiga.Options{})
	d.startSource(takeOver + `
loop	btst	#5,$1f(a6)
	beq.s	loop
	move.w	#$20,$9c(a6)
	eor.w	#$8f00,d0
	move.w	d0,$2a(a6)
	move.w	d0,$180(a6)
	bra.s	loop`)
	d.run(machines.Limit{Frames: 6})
	unwatched := desk{d.Fork().(*amiga.Machine), t}
	for frames := range 3 {
		d.run(machines.Limit{Frames: 1, EveryFrame: true})
		if unwatched.run(machines.Limit{Frames: 1}); !bytes.Equal(d.pixels(), unwatched.pixels()) {
			t.Errorf("with %d frames drawn, the pictures differ", frames)
		}
	}
}

func TestLargestBlitHoldsARunForLittleOverASecond(t *testing.T) {
	o := amiga.Options{Model: amiga.A600}
	d := bootDesk(t, o)
	d.startSource(takeOver + `
	move.w	#$f80,$180(a6)
	move.l	#$0ff00080,$40(a6)
	move.w	#$8640,$96(a6)
	move.l	#0,$5c(a6)
	bra.s	*`)
	d.run(machines.Limit{Frames: 4})
	o.Reference = true
	m, err := amiga.New(o)
	d.must(err)
	d.must(m.Restore(d.Snapshot(true)))
	reference, began := desk{m, t}, d.Now()
	d.run(machines.Limit{Cycles: 1})
	if held := d.Now().Frames - began.Frames; held < 59 || held > 120 {
		t.Fatalf("an instruction took %d frames", held)
	}
	if reference.run(machines.Limit{Cycles: 1}); d.StateHash() != reference.StateHash() {
		t.Errorf("it differs from the reference in %v", differingChunks(d, reference))
	}
	frame, err := d.Frame(t.Context())
	d.must(err)
	if red, _, _, _ := frame.Image.At(100, 100).RGBA(); frame.Number != d.Now().Frames || red == 0 {
		t.Errorf("at frame %d the picture is of frame %d, with %d red", d.Now().Frames, frame.Number, red)
	}
}

func BenchmarkDemo(b *testing.B) {
	for _, everyFrame := range []bool{false, true} {
		b.Run(fmt.Sprint("drawing=", everyFrame), func(b *testing.B) {
			d := bootDesk(b, amiga.Options{})
			d.startDemo()
			for b.Loop() {
				d.run(machines.Limit{Frames: 50, EveryFrame: everyFrame})
			}
		})
	}
}
