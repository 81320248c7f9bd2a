package c64_test

import (
	"math"
	"slices"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
)

// startSIDProgram starts source code at $C000, with interrupts and the screen off.
func startSIDProgram(t *testing.T, o c64.Options, source string) *c64.Machine {
	t.Helper()
	const prologue = "*=$c000\n sei : lda #0 : sta $d011\n- bit $d011 : bpl -\n- bit $d011 : bmi -\n"
	p, err := asm.Assemble("sid.a", []byte(prologue+source), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	o.Firmware, o.ExitPort = "builtin", true
	m, err := c64.New(o)
	if err != nil {
		t.Fatal(err)
	}
	code := machines.Program{Segments: []machines.Segment{{Address: 0xc000, Data: p.Bytes}}, Entry: 0xc000}
	if _, err := m.Start(t.Context(), code); err != nil {
		t.Fatal(err)
	}
	return m
}

func runSIDFrames(t *testing.T, m *c64.Machine, frames int64) machines.Stop {
	t.Helper()
	stop, err := m.Run(t.Context(), machines.Limit{Frames: frames})
	if err != nil {
		t.Fatal(err)
	}
	return stop
}

func recordSID(t *testing.T, m *c64.Machine, frames int64) []int16 {
	t.Helper()
	if err := m.StartRecording(t.Context(), 48000); err != nil {
		t.Fatal(err)
	}
	runSIDFrames(t, m, frames)
	clip, err := m.Recorded(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return clip.Samples
}

// Programs tell the models apart by the sawtooth four cycles after it starts.
func TestSIDModelCanBeDetected(t *testing.T) {
	const source = `
	lda #$ff : sta $d412 : sta $d40e : sta $d40f
	lda #$20 : sta $d412
	lda $d41b : sta $d7ff`
	for o, want := range map[c64.Options]int{
		{}: 3, {SID: "8580"}: 2, {Model: c64.C64C}: 2, {Model: c64.C64C, SID: "6581"}: 3,
	} {
		stop := runSIDFrames(t, startSIDProgram(t, o, source), 50)
		if stop.Reason != machines.Exit || stop.ExitCode != want {
			t.Errorf("%+v: %s with OSC3 = %d, want %d", o, stop.Reason, stop.ExitCode, want)
		}
	}
}

func TestSIDPitchFollowsTheClock(t *testing.T) {
	const source = `
	lda #15 : sta $d418 : lda #$f0 : sta $d406
	lda #$45 : sta $d400 : lda #$1d : sta $d401
	lda #$11 : sta $d404
	jmp *`
	for model, want := range map[c64.Model]float64{c64.PAL: 440.03, c64.NTSC: 456.77} {
		m := startSIDProgram(t, c64.Options{Model: model}, source)
		runSIDFrames(t, m, 25)
		samples := recordSID(t, m, 60)[4800:]
		var rises []int
		for i := 1; i < len(samples); i++ {
			if samples[i-1] < 2000 && samples[i] >= 2000 && (rises == nil || i > rises[len(rises)-1]+90) {
				rises = append(rises, i)
			}
		}
		if len(rises) < 2 {
			t.Fatalf("%s made no note", model)
		}
		got := 48000 * float64(len(rises)-1) / float64(rises[len(rises)-1]-rises[0])
		if math.Abs(got-want) > 0.05 {
			t.Errorf("%s played %.2f Hz, want %.2f", model, got, want)
		}
	}
}

// The program feeds OSC3 and ENV3 back into the chip, so any slip grows.
func TestSIDIsTheSameHeardUnheardAndInReferenceMode(t *testing.T) {
	const source = `
--	ldx #24
-	lda $d41b : adc $d41c : adc $d012 : sta $d400,x
	tay
wait	dey : bne wait
	dex : bpl -
	jmp --`
	const frames = 30
	unheard := startSIDProgram(t, c64.Options{}, source)
	heard := startSIDProgram(t, c64.Options{}, source)
	reference := startSIDProgram(t, c64.Options{Reference: true}, source)
	runSIDFrames(t, unheard, frames)
	got, want := recordSID(t, heard, frames), recordSID(t, reference, frames)

	if slices.Max(want) < 1000 {
		t.Error("the program made no sound to compare")
	}
	if !slices.Equal(got, want) {
		t.Error("the samples differ from those of reference mode")
	}
	if hash := reference.StateHash(); heard.StateHash() != hash || unheard.StateHash() != hash {
		t.Errorf("states: heard %s, unheard %s, reference %s", heard.StateHash(), unheard.StateHash(), hash)
	}
}
