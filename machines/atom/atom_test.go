package atom

import (
	"bytes"
	"errors"
	"image"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/internal/state/statetest"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
	"github.com/vblank-emu/vblank/testroms"
)

const archive = "hoglet67/AtomSoftwareArchive"

// A user works a machine, and fails the test on an error.
type user struct {
	*Machine
	t testing.TB
}

// boot returns a machine at its prompt, or skips the test if there are no ROMs.
func boot(t testing.TB, o Options) user {
	t.Helper()
	m, err := New(o)
	if errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	}
	u := user{m, t}
	u.must(err)
	u.finish(machines.Prompt)
	return u
}

func (u user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u user) run(limit machines.Limit, want machines.Reason) machines.Stop {
	u.t.Helper()
	stop, err := u.Run(u.t.Context(), limit)
	if u.must(err); stop.Reason != want {
		u.t.Fatalf("stopped with %+v at $%04X, want %q; the screen shows\n%s", stop, u.board.cpu.PC, want, u.screen())
	}
	return stop
}

func (u user) finish(want machines.Reason) machines.Stop {
	u.t.Helper()
	return u.run(machines.Limit{Idle: true, Cycles: 200 * clockRate}, want)
}

func (u user) frames(n int64) { u.run(machines.Limit{Frames: n}, machines.Frames) }

// say types a command, and waits for the prompt.
func (u user) say(command string) machines.Stop {
	u.t.Helper()
	u.must(u.Type(u.t.Context(), command+"\n"))
	return u.finish(machines.Prompt)
}

// enterLine is say without the keyboard, which is slow.
func (u user) enterLine(command string) machines.Stop {
	u.t.Helper()
	u.enter(u.t.Context(), command)
	return u.finish(machines.Prompt)
}

func (u user) start(p machines.Program) machines.Loaded {
	u.t.Helper()
	loaded, err := u.Start(u.t.Context(), p)
	u.must(err)
	return loaded
}

func (u user) startBasic(listing string) { u.start(machines.Program{Name: "test", Listing: listing}) }

func (u user) startCode(source string) {
	u.t.Helper()
	code, err := asm.Assemble("test.asm", []byte("* = $3000\n"+source), asm.Options{})
	u.must(err)
	u.start(machines.Program{Entry: 0x3000, Segments: []machines.Segment{{Address: 0x3000, Data: code.Segments[0].Bytes}}})
}

func (u user) screen() string {
	text, _ := u.ScreenText(u.t.Context())
	return text
}

func (u user) picture() *image.Paletted {
	frame, err := u.Frame(u.t.Context())
	u.must(err)
	return frame.Image.(*image.Paletted)
}

func suiteFile(t *testing.T, repo, path string) machines.Program {
	t.Helper()
	file, err := os.ReadFile(testroms.Suite(t, repo, path))
	if err != nil {
		t.Fatal(err)
	}
	return machines.Program{Name: path, File: file}
}

func TestConformance(t *testing.T) {
	t.Parallel()
	boot(t, Options{})
	conformance.Run(t, func() (machines.Machine, error) { return New(Options{}) })
}

func TestMissingROMsNameTheCommand(t *testing.T) {
	t.Setenv("VBLANK_HOME", t.TempDir())
	t.Setenv("VBLANK_ROM_DIR", "")
	if _, err := New(Options{}); err == nil || !strings.Contains(err.Error(), "vblank roms install bbc") {
		t.Errorf("the error is %v", err)
	}
}

func TestFieldsCoverTheHardware(t *testing.T) {
	var h hardware
	statetest.Covers(t, &h, func() []byte { return state.Append(nil, h.fields) }, ".ram")
}

func TestFittings(t *testing.T) {
	const probe = "10 A=#4000;B=#2100;C=#A10;?A=1;?B=1;?C=1;P.?A,?B,(?C=1),?#D000,?#E000;END"
	for o, want := range map[Options]string{
		{}:                          "1 1 1 170 224",
		{BoardRAM: true}:            "64 33 0 170 224",
		{BoardRAM: true, DOS: true}: "64 1 0 170 169",
		{NoFloatingPoint: true}:     "1 1 1 208 224",
	} {
		u := boot(t, o)
		u.startBasic(probe)
		if got := strings.Join(strings.Fields(u.finish(machines.Prompt).Output), " "); got != want {
			t.Errorf("%+v gives %s, want %s", o, got, want)
		}
	}
	u := boot(t, Options{BoardRAM: true, Monochrome: true})
	if _, err := u.Load(t.Context(), machines.Program{Segments: []machines.Segment{{Address: 0x3BFF, Data: []byte{1, 2}}}}); err == nil || !strings.Contains(err.Error(), "$3C00") {
		t.Errorf("loading past the RAM gives %v", err)
	}
	for _, c := range u.picture().Palette {
		if r, g, b, _ := c.RGBA(); r != g || g != b {
			t.Errorf("%v is not grey", c)
		}
	}
	if err := boot(t, Options{}).Restore(u.Snapshot(false)); err == nil || !strings.Contains(err.Error(), "ram=12k, floating_point=true, colour=false") {
		t.Errorf("restoring another fitting gives %v", err)
	}
}

func TestFieldSync(t *testing.T) {
	u := boot(t, Options{})
	u.startCode("wait jsr $FE66\nlow bit $B002\n bpl low\nhigh jmp wait")
	at := func(address uint32) int64 {
		u.run(machines.Limit{Addresses: []uint32{address}}, machines.Address)
		return u.Now().Cycles
	}
	at(0x3008)
	fell, beam := at(0x3003), u.Beam()
	first := at(0x3008)
	if low := first - fell; beam.Line != 228 && beam.Line != 229 || low < 2020 || low > 2045 {
		t.Errorf("flyback starts at %+v and lasts %d cycles, want 32 lines", beam, low)
	}
	for range 99 {
		at(0x3008)
	}
	if got := at(0x3008) - first; got < 1668815-7 || got > 1668815+7 {
		t.Errorf("100 frames take %d cycles", got)
	}
}

// splitScreen has the 6522 interrupt it to change the mode and click the speaker, while it
// writes over the screen.
const splitScreen = `
	lda #<irq
	sta $204
	lda #>irq
	sta $205
	lda #$40
	sta $B80B
	lda #$C0
	sta $B80E
	lda #<998
	sta $B804
	lda #>998
	sta $B805
fill inc $8000,x
	inc $8900,x
	inx
	jmp fill
irq	bit $B804
	lda $B000
	clc
	adc #$10
	sta $B000
	lda $B002
	eor #4
	sta $B002
	pla
	rti`

func TestFastEqualsReference(t *testing.T) {
	var hashes [2]string
	var pictures [2][]byte
	var sounds [2][]int16
	for i, reference := range []bool{false, true} {
		u := boot(t, Options{Reference: reference})
		u.startCode(splitScreen)
		u.frames(1)
		u.must(u.StartRecording(t.Context(), 48000))
		u.run(machines.Limit{Cycles: 200_000, EveryFrame: reference}, machines.Cycles)
		clip, err := u.Recorded(t.Context())
		u.must(err)
		hashes[i], pictures[i], sounds[i] = u.StateHash(), u.picture().Pix, clip.Samples
	}
	if hashes[0] != hashes[1] || !bytes.Equal(pictures[0], pictures[1]) || !slices.Equal(sounds[0], sounds[1]) {
		t.Errorf("the hashes are %v; equal pictures: %t; equal sounds: %t", hashes, bytes.Equal(pictures[0], pictures[1]), slices.Equal(sounds[0], sounds[1]))
	}
	rises := 0
	for i, sample := range sounds[0][1:] {
		if sounds[0][i] < 1000 && sample >= 1000 {
			rises++
		}
	}
	if math.Abs(float64(rises)-100) > 2 {
		t.Errorf("a fifth of a second of 500 Hz has %d waves", rises)
	}
}

func TestSilenceIsZero(t *testing.T) {
	u := boot(t, Options{})
	u.must(u.StartRecording(t.Context(), 8000))
	u.frames(3)
	if clip, _ := u.Recorded(t.Context()); slices.Min(clip.Samples) != 0 || slices.Max(clip.Samples) != 0 {
		t.Error("the prompt makes a sound")
	}
}

func TestCodeEnds(t *testing.T) {
	u := boot(t, Options{ExitPort: true})
	u.startCode(" lda #'A'\n jsr $FFF4\n ldx #7\n rts")
	if stop := u.finish(machines.Prompt); stop.Output != "A\n" || stop.Returned.Get("x") != 7 {
		t.Errorf("returning gives %+v", stop)
	}
	u.startCode(" nop\n brk")
	if e := u.finish(machines.Prompt).Error; e == nil || e.Message != "BRK at $3001" || e.Line != nil {
		t.Errorf("BRK gives %+v", e)
	}
	u.startCode(" lda #9\n sta $BCFF")
	if stop := u.finish(machines.Exit); stop.ExitCode != 9 {
		t.Errorf("the exit code is %d", stop.ExitCode)
	}
}

func TestChipsAndMirrors(t *testing.T) {
	u := boot(t, Options{DOS: true})
	u.must(u.SetWatches([]machines.Watch{{Access: machines.Write, First: 0xB000, Last: 0xB000}}))
	u.startCode(" lda #$F0\n sta $B3FC\n rts")
	var hit machines.Hit
	u.run(machines.Limit{Frames: 2, Observe: func(s *machines.Step) bool { hit = s.Hits[0]; return true }}, machines.Observed)
	chips, _ := u.Chips(t.Context())
	if hit.Value != 0xF0 || hit.Previous>>4 != 0 || len(chips) != 4 || chips[0].Get("mode") != "RG6, 256x192" || u.screen() != "" {
		t.Errorf("the write is %+v, and the chips are %+v", hit, chips)
	}
}

func TestDecimalMode(t *testing.T) {
	t.Parallel()
	u := boot(t, Options{})
	u.start(suiteFile(t, archive, "tests/clark/BCDTEST_atom"))
	u.finish(machines.Input)
	u.must(u.Type(t.Context(), "B"))
	if out := u.finish(machines.Prompt).Output; !strings.Contains(out, "PASSED") {
		t.Error(out)
	}
}

func TestAPictureIsShown(t *testing.T) {
	u := boot(t, Options{})
	file := suiteFile(t, archive, "menu/splash/SCREEN1.ATM")
	u.start(file)
	u.finish(machines.Input)
	picture := u.picture()
	for i := range 256 * 192 {
		if set := file.File[22+i/8]<<(i%8)&0x80 != 0; set != (picture.ColorIndexAt(32+i%256, 24+i/256) == picture.Pix[0]) {
			t.Fatalf("pixel %d,%d is wrong", i%256, i/256)
		}
	}
}

func BenchmarkBasic(b *testing.B) {
	for name, drawn := range map[string]bool{"headless": false, "drawn": true} {
		b.Run(name, func(b *testing.B) {
			u := boot(b, Options{})
			u.startBasic("10 CLEAR4\n20 DO;DRAW ABSRND%256,ABSRND%192;UNTIL 0")
			for b.Loop() {
				u.run(machines.Limit{Cycles: clockRate, EveryFrame: drawn}, machines.Cycles)
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
		})
	}
}

func BenchmarkPrompt(b *testing.B) {
	u := boot(b, Options{})
	for b.Loop() {
		u.run(machines.Limit{Cycles: clockRate}, machines.Cycles)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}
