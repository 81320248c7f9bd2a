package c64_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
	"github.com/vblank-emu/vblank/testroms"
)

func Example() {
	ctx := context.Background()
	m, _ := c64.New(c64.Options{})
	// LDA #'A' : JMP CHROUT, at $C000
	m.Start(ctx, machines.Program{Name: "a.prg", File: []byte{0x00, 0xC0, 0xA9, 'A', 0x4C, 0xD2, 0xFF}})
	stop, _ := m.Run(ctx, machines.Limit{Idle: true, Frames: 50})
	fmt.Printf("%s %q\n", stop.Reason, stop.Output)
	// Output: prompt "A\n"
}

// code assembles source for $C000.
func code(t testing.TB, source string) machines.Program {
	t.Helper()
	p, err := asm.Assemble("test", []byte(source), asm.Options{Dialect: asm.ACME, Origin: 0xC000})
	if err != nil {
		t.Fatal(err)
	}
	return machines.Program{Name: "test.prg", File: p.PRG()}
}

func TestWorkloadCounters(t *testing.T) {
	r := bootOurs(t)
	r.startFile(testroms.Shared(t, "workloads/c64-raster.prg"))
	r.runFrames(1004)
	counters := r.peek(2, 4)
	frames, passes := binary.LittleEndian.Uint16(counters), binary.LittleEndian.Uint16(counters[2:])
	// VICE and floooh/chips count 1,107 passes in 1,002 frames.
	if frames < 1000 || math.Abs(float64(passes)/float64(frames)/(1107.0/1002)-1) > 0.002 {
		t.Errorf("%d passes in %d frames", passes, frames)
	}
}

func TestEveryFirmwareTellsItsState(t *testing.T) {
	for _, firmware := range []string{"builtin", "original", "open-roms"} {
		t.Run(firmware, func(t *testing.T) {
			r := bootRig(t, c64.Options{Firmware: firmware})
			r.start(code(t, `
				lda #'?' : jsr $ffd2
				jsr $ffcf : pha
			-	jsr $ffcf : cmp #13 : bne -
				jsr $ffd2 : pla : jmp $ffd2`))
			idle := machines.Limit{Idle: true, Frames: 200}
			if stop := r.run(idle); stop.Reason != machines.Input || stop.Output != "?" {
				t.Fatalf("stopped for %s with %q, want input with ?", stop.Reason, stop.Output)
			}
			r.typeText("7up\n")
			if stop := r.run(idle); stop.Reason != machines.Prompt || stop.Output != "7UP\n7\n" {
				t.Errorf("stopped for %s with %q, want the prompt with 7UP and 7", stop.Reason, stop.Output)
			}
		})
	}
}

func TestTypingKeepsCase(t *testing.T) {
	const symbols = `!"#$%&'()*+,-./:;<=>?@[£]↑← 09`
	r := bootOurs(t)
	r.typeText("abcXYZ" + symbols)
	r.runToPrompt()
	if want := "ABCXYZ" + symbols; !strings.HasSuffix(r.screen(), want) {
		t.Errorf("the screen is\n%s\nwant it to end in %s", r.screen(), want)
	}
	r.poke(0xD018, 0x17)
	r.typeText("aB")
	r.runToPrompt()
	if want := symbols + "aB"; !strings.HasSuffix(r.screen(), want) {
		t.Errorf("the screen is\n%s\nwant it to end in %s", r.screen(), want)
	}
	if err := r.m.Type(t.Context(), "ab~"); err == nil || !strings.Contains(err.Error(), "'~'") || r.m.Untyped() != "" {
		t.Errorf("typing ~ gave %v and left %q to type", err, r.m.Untyped())
	}
}

func TestMatrixAndJoysticks(t *testing.T) {
	r := bootOurs(t)
	scan := func(rows byte) byte {
		r.poke(0xDC00, rows)
		return r.peek(0xDC01, 1)[0]
	}
	r.setKey("w", true) // PA1, PB1
	if got := [2]byte{scan(0xFD), scan(0xFB)}; got != [2]byte{0xFD, 0xFF} {
		t.Errorf("with W down, rows 1 and 2 read % x", got)
	}
	r.setKey("A", true) // PA1, PB2
	r.setKey("R", true) // PA2, PB1, which fakes D
	if got := scan(0xFB); got != 0xF9 {
		t.Errorf("with W, A and R down, row 2 reads %02x", got)
	}
	r.check(r.m.Reset(t.Context()))
	r.check(r.m.SetJoystick(t.Context(), 2, machines.Left|machines.Fire))
	r.check(r.m.SetJoystick(t.Context(), 1, machines.Up))
	wantBytes(t, r, 0xDC00, 0xEB, 0xFE)
}

func TestRestoreIsOneNMI(t *testing.T) {
	r := bootOurs(t)
	r.start(code(t, "lda #0 : sta 2 : lda #<nmi : sta $318 : lda #>nmi : sta $319 : jmp *\nnmi inc 2 : rti"))
	for range 3 {
		r.runFrames(2)
		r.setKey("restore", true)
		r.runFrames(2)
		r.setKey("restore", false)
	}
	wantBytes(t, r, 2, 3)
}

func TestLightPenLatchesOnceAFrame(t *testing.T) {
	r := bootOurs(t)
	r.runFrames(1)
	for _, cycles := range []int64{100 * 63, 50 * 63} {
		r.run(machines.Limit{Cycles: cycles})
		r.check(r.m.SetJoystick(t.Context(), 1, machines.Fire))
		r.run(machines.Limit{Cycles: 2})
		r.check(r.m.SetJoystick(t.Context(), 1, 0))
		wantBytes(t, r, 0xD014, 100)
	}
}

func TestPictureShowsTheLastWords(t *testing.T) {
	const red = 2
	for _, end := range []string{"rts", "!byte 2", "sta $d7ff : jmp *"} {
		r := bootRig(t, c64.Options{ExitPort: true})
		r.start(code(t, "lda #2 : sta $d020 : "+end))
		r.run(machines.Limit{Idle: true, Frames: 10})
		hash := r.m.StateHash()
		if pixels := r.pixels(); pixels[0] != red || pixels[len(pixels)-1] != red || r.m.StateHash() != hash {
			t.Errorf("after %s, the border is not red or looking changed the machine", end)
		}
	}
}

func TestPictureIsRedrawnAcrossPokes(t *testing.T) {
	live, later := bootOurs(t), bootOurs(t)
	for _, r := range []*rig{live, later} {
		r.start(code(t, "jmp *"))
		for i := range 700 {
			r.run(machines.Limit{Cycles: 300, EveryFrame: r == live})
			r.poke(0xD020, byte(i))
			for j := 0; j < 600 && i == 650; j++ {
				r.poke(0x0400+uint16(j), byte(j))
			}
		}
	}
	if !bytes.Equal(live.pixels(), later.pixels()) {
		t.Error("the picture made afterwards differs from the one made under the beam")
	}
}

func TestRunHonoursCancellation(t *testing.T) {
	r := bootOurs(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.m.Run(ctx, machines.Limit{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an endless run ended with %v", err)
	}
}

func TestRandomBytesNeverPanic(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	r := bootOurs(t)
	junk := make([]byte, 1<<16)
	for range 100 {
		for i := range junk {
			if junk[i] = byte(rng.Uint32()); junk[i]&0x0F == 2 { // most would jam at once
				junk[i] = 0xD0 + byte(rng.IntN(14))
			}
		}
		r.poke(0, junk...)
		r.jump(uint16(rng.Uint32()), regs{})
		if stop := r.runFrames(2); stop.Reason != machines.Frames && stop.Reason != machines.Halted {
			t.Fatalf("stopped for %s", stop.Reason)
		}
		r.screen()
	}
	r.pixels()
}

func TestRunningAllocatesNothing(t *testing.T) {
	r := bootOurs(t)
	r.start(assembleFile(t, "../../testroms/c64/video.asm"))
	for _, draw := range []bool{false, true} {
		if n := testing.AllocsPerRun(2, func() { r.run(machines.Limit{Frames: 20, EveryFrame: draw}) }); n > 0 {
			t.Errorf("drawing %v: %v allocations", draw, n)
		}
	}
}

func TestMachineIsUnderAMegabyte(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	var rigs [8]*rig
	before := heap()
	for i := range rigs {
		rigs[i] = bootOurs(t)
		rigs[i].run(machines.Limit{Frames: 2, EveryFrame: true})
	}
	if each := (heap() - before) / int64(len(rigs)); each > 1_000_000 {
		t.Errorf("%d bytes a machine", each)
	}
	runtime.KeepAlive(rigs)
}

func BenchmarkRaster(b *testing.B) { benchmarkWorkload(b, "workloads/c64-raster.prg") }
func BenchmarkBasic(b *testing.B)  { benchmarkWorkload(b, "workloads/c64-basic.prg") }
func BenchmarkPrompt(b *testing.B) { benchmarkWorkload(b, "") }

func benchmarkWorkload(b *testing.B, path string) {
	for _, name := range []string{"headless", "everything"} {
		b.Run(name, func(b *testing.B) {
			m, _ := c64.New(c64.Options{})
			if path != "" {
				file, err := os.ReadFile(testroms.Shared(b, path))
				if err != nil {
					b.Fatal(err)
				}
				m.Start(b.Context(), machines.Program{File: file})
			}
			limit := machines.Limit{Frames: 50, EveryFrame: name == "everything"}
			for b.Loop() {
				if limit.EveryFrame {
					m.StartRecording(b.Context(), 44100)
				}
				m.Run(b.Context(), limit)
			}
			b.ReportMetric(float64(m.Now().Frames)/m.Info().FrameRate/b.Elapsed().Seconds(), "x-real-time")
		})
	}
}

func TestEndingsAreToldApart(t *testing.T) {
	for _, firmware := range []string{"builtin", "original"} {
		t.Run(firmware, func(t *testing.T) {
			for _, test := range []struct{ source, failure string }{
				{"lda #42 : rts", ""},
				{"nop : brk", "BRK at $C001"},
				{"!byte 2", "JAM opcode at $C000"},
			} {
				r := bootRig(t, c64.Options{Firmware: firmware})
				r.start(code(t, test.source))
				switch stop := r.run(machines.Limit{Idle: true, Frames: 50}); {
				case test.failure == "" && (stop.Error != nil || stop.Returned.Get("a") != 42):
					t.Errorf("%s: failed with %v, or returned %v", test.source, stop.Error, stop.Returned)
				case test.failure != "" && (stop.Error == nil || !strings.Contains(stop.Error.Message, test.failure)):
					t.Errorf("%s: the error is %v, want %s", test.source, stop.Error, test.failure)
				}
			}
		})
	}
}
