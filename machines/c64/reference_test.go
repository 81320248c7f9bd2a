package c64_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
	"github.com/vblank-emu/vblank/testroms"
)

var referenceSeeds = flag.Uint64("reference.seeds", 9, "random programs to compare with reference mode")

var allModels = []c64.Model{c64.PAL, c64.NTSC, c64.C64C}

func assembleFile(t *testing.T, path string) machines.Program {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(path) == ".prg" {
		return machines.Program{Name: path, File: source}
	}
	p, err := asm.Assemble(path, source, asm.Options{ReadFile: os.ReadFile, Origin: 0xC000})
	if err != nil {
		t.Fatal(err)
	}
	return machines.Program{Name: path, File: p.PRG()}
}

func (r *rig) start(p machines.Program) {
	r.t.Helper()
	_, err := r.m.Start(r.t.Context(), p)
	r.check(err)
}

func (r *rig) pixels() []byte {
	frame, err := r.m.Frame(r.t.Context())
	r.check(err)
	return frame.Image.(*image.Paletted).Pix
}

// matchReference runs a program three ways: stepping every chip and drawing, lazily
// and drawing, and lazily in random pieces with nobody watching or listening.
func matchReference(t *testing.T, model c64.Model, p machines.Program, frames int) {
	rng := rand.New(rand.NewPCG(uint64(len(p.File)), 2))
	reference := bootRig(t, c64.Options{Model: model, Reference: true})
	watched, unwatched := bootRig(t, c64.Options{Model: model}), bootRig(t, c64.Options{Model: model})
	all := []*rig{reference, watched, unwatched}
	for _, r := range all {
		r.start(p)
	}
	reference.check(reference.m.StartRecording(t.Context(), 44100))
	watched.check(watched.m.StartRecording(t.Context(), 44100))

	for frame := range frames {
		stick := machines.Stick(rng.IntN(32))
		for _, r := range all {
			r.check(r.m.SetJoystick(t.Context(), 1, stick))
		}
		reference.run(machines.Limit{Frames: 1, EveryFrame: true})
		watched.run(machines.Limit{Frames: 1, EveryFrame: true})
		for unwatched.now() < reference.now() {
			unwatched.run(machines.Limit{Cycles: 1 + rng.Int64N(reference.now()-unwatched.now())})
		}
		for name, r := range map[string]*rig{"watched": watched, "unwatched": unwatched} {
			if r.m.StateHash() != reference.m.StateHash() {
				t.Fatalf("frame %d: the %s machine's state differs from the reference", frame, name)
			}
			if frame%3 == 2 && !bytes.Equal(r.pixels(), reference.pixels()) {
				t.Fatalf("frame %d: the %s machine's picture differs from the reference", frame, name)
			}
		}
	}
	want, _ := reference.m.Recorded(t.Context())
	got, _ := watched.m.Recorded(t.Context())
	if len(want.Samples) == 0 || !slices.Equal(got.Samples, want.Samples) {
		t.Errorf("the %d samples differ from the reference's %d", len(got.Samples), len(want.Samples))
	}
}

func forFiles(t *testing.T, pattern string, test func(t *testing.T, path string)) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path)
		})
	}
}

func TestOwnProgramsPass(t *testing.T) {
	forFiles(t, "../../testroms/c64/*.asm", func(t *testing.T, path string) {
		for _, model := range allModels {
			r := bootRig(t, c64.Options{Model: model, ExitPort: true})
			r.start(assembleFile(t, path))
			if stop := r.runFrames(200); stop.Reason != machines.Exit || stop.ExitCode != 0 {
				t.Errorf("%s: stopped for %s, at check %d", model, stop.Reason, stop.ExitCode)
			}
		}
	})
}

func TestProgramsMatchReference(t *testing.T) {
	match := func(t *testing.T, path string) { matchReference(t, c64.PAL, assembleFile(t, path), 24) }
	forFiles(t, "../../testroms/c64/*.asm", match)
	forFiles(t, "../../examples/c64/*.asm", match)
	t.Run("workload", func(t *testing.T) { match(t, testroms.Shared(t, "workloads/c64-raster.prg")) })
	for _, demo := range []string{"lft-field-sort.prg", "copperbooze.prg", "funnyrasters.prg"} {
		t.Run(demo, func(t *testing.T) {
			t.Parallel()
			matchReference(t, c64.PAL, assembleFile(t, testroms.Suite(t, "floooh/chips-test", "webpage/c64/"+demo)), 120)
		})
	}
}

// randomAccesses makes a loop that reads and writes the chips and the memory that the
// VIC-II shows, at random, under interrupts that they may raise.
func randomAccesses(rng *rand.Rand) machines.Program {
	const origin, length = 0xC000, 0x0E00
	source := fmt.Sprintf(`*=%d
		sei : lda #$35 : sta 1
		lda #<irq : sta $fffe : lda #>irq : sta $ffff : lda #<nmi : sta $fffa : lda #>nmi : sta $fffb
		bne loop
	irq     inc 2 : dec $d019 : bit $dc0d : pha : tsx : lda $102,x : ora #4 : sta $102,x : pla : rti
	nmi     inc 3 : rti
	loop	`, origin)
	pause := 1 + rng.IntN(12)
	for size := 0; size < length; size += 12 {
		address := [...]int{
			0xD000 + rng.IntN(0x2F), 0xD000 + rng.IntN(0x2F), 0xD011 + rng.IntN(15), 0xD400 + rng.IntN(0x20),
			0xDC00 + rng.IntN(16), 0xDD00 + rng.IntN(16), 0xD800 + rng.IntN(0x400), 0xDE00,
			0x0200 + rng.IntN(0xBE00), 0x3FFF + rng.IntN(3)<<14,
		}[rng.IntN(10)]
		value := rng.IntN(256)
		if address&0xFEFD == 0xDC05 {
			value &= 3 // short timers fire more
		}
		source += [...]string{
			fmt.Sprintf("lda #%d : sta %d\n", value, address),
			fmt.Sprintf("lda #%d : sta %d\n", value, address),
			fmt.Sprintf("lda %d : adc 4 : sta 4\n", address),
			fmt.Sprintf("cli : inc %d\n", address),
		}[rng.IntN(4)]
		source += fmt.Sprintf("ldy #%d\n- dey : bne -\n", 1+rng.IntN(pause))
	}
	p, err := asm.Assemble("random", []byte(source+"jmp loop\n"), asm.Options{Dialect: asm.ACME})
	if err != nil {
		panic(err)
	}
	return machines.Program{Name: "random", File: p.PRG()}
}

func TestRandomAccessesMatchReference(t *testing.T) {
	for seed := range *referenceSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			matchReference(t, allModels[seed%3], randomAccesses(rand.New(rand.NewPCG(seed, 3))), 12)
		})
	}
}

// waitingLoops makes a program that waits in the ways that fast mode cuts short, under
// sprites and interrupts.
func waitingLoops(rng *rand.Rand) string {
	source := fmt.Sprintf(`sei : lda #<irq : sta $314 : lda #>irq : sta $315
		lda #%d : sta $dc05 : cli : bne loop
	irq     inc 2 : bit $dc0d : pla : tay : pla : tax : pla : rti
	look    php : sei : lda 2 : sta 3 : plp : rts
	loop	`, 2+rng.IntN(30))
	for range 40 {
		source += [...]string{
			fmt.Sprintf("lda #%d : sta $d015\n", rng.IntN(256)*rng.IntN(2)),
			fmt.Sprintf("lda #%d : sta %d\n", rng.IntN(256), 0xD000+rng.IntN(16)),
			fmt.Sprintf("lda #%d : sta $d011\n", 0x10+rng.IntN(16)),
			fmt.Sprintf("lda $d012 : and #$7f : adc #%d\n- cmp $d012 : bne -\n", rng.IntN(40)),
			"lda 2\n- cmp 2 : beq -\n",
			"ldx 2\n- jsr look : jsr look : cpx 3 : beq -\n",
		}[rng.IntN(6)]
	}
	return source + "jmp loop\n"
}

func TestWaitingLoopsMatchReference(t *testing.T) {
	for seed := range *referenceSeeds / 2 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			matchReference(t, allModels[seed%3], code(t, waitingLoops(rand.New(rand.NewPCG(seed, 4)))), 12)
		})
	}
}

func TestPokeToTheREUMatchesReference(t *testing.T) {
	var rigs [2]*rig
	for i := range rigs {
		rigs[i] = bootRig(t, c64.Options{REU: "128", Reference: i == 0})
		rigs[i].start(code(t, "sei\n- jmp -"))
		rigs[i].runFrames(1)
		rigs[i].run(machines.Limit{Cycles: 80 * 63})
		rigs[i].poke(0xDF07, 1, 0)
	}
	rng := rand.New(rand.NewPCG(1, 5))
	for range 300 { // some fall just before a bad line
		cycles := 1 + rng.Int64N(40)
		for _, r := range rigs {
			r.run(machines.Limit{Cycles: cycles})
			r.poke(0xDF01, 0xB0)
		}
		if rigs[0].m.StateHash() != rigs[1].m.StateHash() {
			t.Fatalf("they differ at %+v", rigs[0].m.Beam())
		}
	}
}
