package vice_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestBasic(t *testing.T) {
	r := newRig(t, options(t))
	var want strings.Builder
	for i := range 40 {
		fmt.Fprintf(&want, " %d\n", i)
	}
	if loaded := r.start(session.Listing("10 for i=0 to 39:print i:next\n20 print chr$(147);:input a\n30 print 1/a")); loaded.Warnings != nil {
		t.Errorf("at the prompt it warns %q", loaded.Warnings)
	}
	r.holds(r.run(session.Until{}, machines.Input).Output, want.String())
	r.check(r.Queue(t.Context(), "0\n"))
	if e := r.run(session.Until{}, machines.Prompt).Error; e == nil || e.Message != "DIVISION BY ZERO" || *e.Line != 30 {
		t.Errorf("the error is %+v", e)
	}
	if got := r.command("print i;\"and a line longer than the buffer\"\n"); got != " 40 AND A LINE LONGER THAN THE BUFFER\n" {
		t.Errorf("it printed %q", got)
	}
	r.holds(must(r.InspectBasic(t.Context(), machines.BasicQuery{})).Listing, "30 PRINT 1/A")
}

func TestEndsOfMachineCode(t *testing.T) {
	r := newRig(t, options(t))
	r.machine.SetExitPort(true)
	r.start(session.Source(" lda #65\n jsr $ffd2\n ldx #7\n rts"))
	if stop := r.run(session.Until{}, machines.Prompt); stop.Output != "A\n" || stop.Returned["x"] != 7 {
		t.Errorf("a return gave %+v", stop)
	}
	r.start(session.Source(" nop\n brk"))
	if e := r.run(session.Until{}, machines.Prompt).Error; e == nil || *e.Address != 0xC001 {
		t.Errorf("BRK gave %+v", e)
	}
	r.start(session.Source(" ldy #9\n sty $d7ff\n jmp *"))
	if stop := r.run(session.Until{}, machines.Exit); *stop.ExitCode != 9 {
		t.Errorf("the exit code is %d", *stop.ExitCode)
	}
	r.start(session.Source(" nop\n !byte 2"))
	for range 2 {
		if e := r.run(session.Until{}, machines.Halted).Error; *e.Address != 0xC001 {
			t.Errorf("JAM gave %+v", e)
		}
	}
	if realBinary != "" { // the stand-in's time stands still in a jam
		must(r.Screenshot(t.Context()))
	}
	if err := r.SetRegisters(t.Context(), session.Registers{"pc": 0xC000}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("moving a jammed CPU gave %v", err)
	}
	r.start(session.Listing("10 print 6*7"))
	r.holds(r.run(session.Until{}, machines.Prompt).Output, "42")
}

func TestDebugging(t *testing.T) {
	r, ctx := newRig(t, options(t)), t.Context()
	r.start(session.Source(`
		sei
		lda #<table
		sta $fb
		lda #>table
		sta $fc
		ldy #0
loop	tya
		jsr double
store	sta ($fb),y
		iny
		bne loop
		jmp *
double	asl
		rts
table = $c100`))
	r.check(r.Fill(ctx, session.Region{Address: 0xC100, Length: 256}, 0xEE))
	store, double := must(r.Address(ctx, "store")), must(r.Address(ctx, "double"))
	id := must(r.SetBreakpoint(session.Breakpoint{Type: machines.Write, Address: 0xC100, End: 0xC1FF, Condition: "hit.value == 10"}))
	if hit := r.run(session.Until{}, machines.Breakpoint).Breakpoint; hit.Address != 0xC105 || *hit.Previous != 0xEE || hit.PC != store {
		t.Errorf("the hit is %+v", hit)
	}
	r.check(r.ClearBreakpoint(id))
	for _, c := range []struct {
		until session.Until
		pc    uint32
	}{
		{session.Until{Steps: 4}, double},
		{session.Until{Steps: 1, StepMode: session.Out}, store},
		{session.Until{Steps: 5, StepMode: session.Over}, store},
	} {
		if pc := r.run(c.until, machines.Stepped).Registers["pc"]; pc != c.pc {
			t.Errorf("%+v came to $%X, want $%X", c.until, pc, c.pc)
		}
	}
	stop := must(r.Call(ctx, double, session.Registers{"a": 21}, session.Until{}))
	if stop.Reason != machines.Returned || stop.Registers["a"] != 42 || stop.Timing.Cycles != 8 {
		t.Errorf("the call gave %+v, %+v", stop, stop.Timing)
	}
}

// VICE does not stop between an instruction and an interrupt that follows it.
func TestStepsThroughAnInterrupt(t *testing.T) {
	r := newRig(t, options(t))
	r.start(session.Source(" lda #200\n sta $dc04\n lda #3\n sta $dc05\n lda #$11\n sta $dc0e\nloop inc $02\n jmp loop"))
	r.run(session.Until{Addresses: []uint32{must(r.Address(t.Context(), "loop"))}}, machines.Address)
	pc, cycle, interrupts := must(r.Registers(t.Context()))["pc"], r.Now().Cycles, 0
	must(r.machine.Run(t.Context(), machines.Limit{Cycles: 1500, EveryStep: true, Observe: func(s *machines.Step) bool {
		if s.PC != pc || s.Start != cycle {
			t.Fatalf("after $%X at cycle %d came %+v", pc, cycle, s)
		}
		if pc, cycle = s.Next, cycle+int64(s.Cycles); s.Flow == machines.Interrupted {
			interrupts++
		}
		return false
	}}))
	if interrupts == 0 || cycle != r.Now().Cycles {
		t.Errorf("%d interrupts, and steps up to cycle %d of %d", interrupts, cycle, r.Now().Cycles)
	}
}

func TestPicture(t *testing.T) {
	for video, height := range map[string]int{"pal": 272, "ntsc": 247} {
		t.Run(video, func(t *testing.T) {
			o := options(t)
			o.Video = video
			r := newRig(t, o)
			r.check(r.Write(t.Context(), 0xD020, 2, 5))
			before := r.Now()
			p := must(r.Screenshot(t.Context())).Image.(*image.Paletted)
			top := map[string]int{"pal": 35, "ntsc": 23}[video]
			got := []byte{p.ColorIndexAt(0, 0), p.ColorIndexAt(31, top), p.ColorIndexAt(32, top-1), p.ColorIndexAt(32, top), p.ColorIndexAt(351, top+199), p.ColorIndexAt(383, height-1)}
			if p.Rect != image.Rect(0, 0, 384, height) || !bytes.Equal(got, []byte{2, 2, 2, 5, 5, 2}) || r.Now() != before {
				t.Errorf("%s: %v has the colours %v, and took from %v to %v", video, p.Rect, got, before, r.Now())
			}
			if ran := r.run(session.Until{Frames: 3}, machines.Frames); ran.FramesRun != 3 || ran.Beam.Line != r.machine.Layout().First.Line {
				t.Errorf("%s: after a picture, three frames gave %+v", video, ran)
			}
		})
	}
}

func TestSpacesAndJoystick(t *testing.T) {
	r, ctx := newRig(t, options(t)), t.Context()
	r.check(r.Write(ctx, 0xE000, 0x55, 0xAA))
	r.check(r.WriteSpace(ctx, "io", 0xD020, []byte{7}))
	r.check(r.SetJoystick(ctx, 2, machines.Up|machines.Fire))
	for _, c := range []struct {
		space      string
		address    uint32
		mask, want byte
		bank       string
	}{
		{"ram", 0xE001, 0xFF, 0xAA, "ram"}, {"cpu", 0xD020, 0x0F, 7, "io"}, {"cpu", 0xDC00, 0x1F, 0x0E, "io"},
		{"cpu", 0xFFFD, 0xFF, 0xFC, "kernal"}, {"vic", 0x1100, 0xFF, 0, "chargen"}, {"rom", 0xD100, 0xFF, 0, "chargen"},
	} {
		if data, bank, err := r.ReadSpace(ctx, c.space, c.address, 1); err != nil || data[0]&c.mask != c.want || bank != c.bank {
			t.Errorf("%+v gave %X in %s, %v", c, data, bank, err)
		}
	}
}

func TestCartridge(t *testing.T) {
	needsReal(t, "takes a cartridge as a resource")
	r := newRig(t, options(t))
	rom := make([]byte, 0x2000)
	copy(rom, "\x09\x80\x09\x80\xC3\xC2\xCD80\x4C\x09\x80")
	file := crt.Image{Exrom: true, Chips: []crt.Chip{{Address: 0x8000, Data: rom}}}.Bytes()
	r.start(session.Program{Path: "loop.crt", Data: file})
	r.run(session.Until{Addresses: []uint32{0x8009}}, machines.Address)
	r.start(session.Listing("10 print 6*7"))
	r.holds(r.run(session.Until{}, machines.Prompt).Output, "42")
}

func TestDisk(t *testing.T) {
	r, ctx := newRig(t, options(t)), t.Context()
	program, _, err := r.Tokenise(session.Listing(`10 print "from disk"`))
	r.check(err)
	disk := must(cbmdisk.Blank("a.d64", cbmdisk.Geometry{Format: cbmdisk.D64}, "A", ""))
	disk = must(disk.Write(cbmdisk.File{Name: "FIRST", Type: cbmdisk.PRG, Data: program}, false))
	r.refused(failure(r.machine.Load(ctx, machines.Program{Name: "a.d81", File: []byte{0}})), "a.d81")
	r.command("a=5\n")
	before := r.Now()
	_, _, err = r.Insert(ctx, session.Program{Path: "a.d64", Data: disk.Bytes()}, session.Slot{})
	if r.check(err); r.Now() != before || r.command("print a\n") != " 5\n" {
		t.Error("inserting a disk disturbed the machine")
	}
	if !bytes.Equal(must(r.Export(ctx, "8", "")), disk.Bytes()) || must(r.Drives())[0].Medium != "a.d64" {
		t.Errorf("the disk came out changed, or the drive is wrong: %+v", must(r.Drives())[0])
	}
	if realBinary == "" {
		return // the stand-in's drive does not run
	}
	r.start(session.Program{Path: "a.d64", Data: disk.Bytes()})
	r.holds(r.run(session.Until{}, machines.Prompt).Output, "FROM DISK")
	r.command("save \"second\",8\n")
	saved, _, err := cbmdisk.Open("a.d64", must(r.Export(ctx, "8", "")))
	r.check(err)
	if got := must(saved.Read(must(saved.Find("SECOND")))); !bytes.Equal(got, program) || !must(r.Drives())[0].Changed {
		t.Errorf("it saved %X, and the drive is %+v", got, must(r.Drives())[0])
	}
	must(r.Boot(ctx))
	r.holds(r.run(session.Until{}, machines.Prompt).Output, "FROM DISK")
	must(r.Eject(ctx, "8"))
	r.holds(r.command("load \"first\",8\n"), "FILE NOT FOUND")
}

func TestSwappingAndProtectingDisks(t *testing.T) {
	needsReal(t, "has drives that run")
	r, ctx := newRig(t, options(t)), t.Context()
	blank := must(cbmdisk.Blank("a.d64", cbmdisk.Geometry{Format: cbmdisk.D64}, "A", "")).Bytes()
	r.command("10 open 15,8,15:input#15,a,b$:print a;b$:close 15\n")
	for _, protected := range []bool{true, false, true} {
		_, _, err := r.machine.Insert(ctx, "8", machines.Medium{Name: "a.d64", File: blank, ReadOnly: protected})
		r.check(err)
		r.command("save \"a\",8\n")
		r.holds(r.command("run\n"), map[bool]string{false: "0 OK", true: "WRITE PROTECT ON"}[protected])
		before := r.Now()
		if r.check(r.machine.Eject(ctx, "8")); r.Now() != before {
			t.Error("ejecting a disk ran the machine")
		}
	}
}

func TestADriveNoticesAnotherDisk(t *testing.T) {
	needsReal(t, "has drives that run")
	r := newRig(t, options(t))
	for _, id := range []string{"AA", "BB", "CC"} {
		disk := must(cbmdisk.Blank("a.d64", cbmdisk.Geometry{Format: cbmdisk.D64}, "A", id))
		program, _, err := r.Tokenise(session.Listing(`10 print "` + id + `"`))
		r.check(err)
		disk = must(disk.Write(cbmdisk.File{Name: "FIRST", Type: cbmdisk.PRG, Data: program}, false))
		r.start(session.Program{Path: "a.d64", Data: disk.Bytes()})
		if got := r.run(session.Until{}, machines.Prompt).Output; strings.Contains(got, "ERROR") {
			t.Errorf("disk %s gave %q", id, got)
		}
	}
}

func TestEveryStepOfThreeFrames(t *testing.T) {
	needsReal(t, "hangs as its history wraps")
	r := newRig(t, options(t))
	next, gaps := int64(0), 0
	_, err := r.machine.Run(t.Context(), machines.Limit{Frames: 3, EveryStep: true, Observe: func(s *machines.Step) bool {
		if next != 0 && s.Start != next {
			gaps++
		}
		next = s.Start + int64(s.Cycles)
		return false
	}})
	if r.check(err); next == 0 || gaps > 0 {
		t.Errorf("the steps end at %d, with %d gaps", next, gaps)
	}
}

func TestDamagedStateChangesNothing(t *testing.T) {
	r, ctx := newRig(t, options(t)), t.Context()
	state := must(r.machine.SaveState(ctx))
	r.command("a=5\n")
	r.refused(r.machine.LoadState(ctx, state[:len(state)/2]), "damaged")
	r.holds(r.command("print a\n"), " 5")
	r.check(r.machine.LoadState(ctx, state))
	r.holds(r.command("print a\n"), " 0")
}

func TestSound(t *testing.T) {
	needsReal(t, "records sound")
	r := newRig(t, options(t))
	r.command("poke 54296,15:poke 54272,69:poke 54273,29:poke 54278,240:poke 54276,17\n")
	clip, _, err := r.Listen(t.Context(), 50)
	r.check(err)
	tail, rises := clip.Samples[len(clip.Samples)-clip.Rate/2:], 0
	for i := 1; i < len(tail); i++ {
		if tail[i-1] < 500 && tail[i] >= 500 {
			rises++
		}
	}
	if seconds := clip.Duration().Seconds(); rises < 218 || rises > 222 || seconds < 0.95 || seconds > 1.01 {
		t.Errorf("a second of 440 Hz gave %d Hz for %.3f seconds", 2*rises, seconds)
	}
}

func TestTape(t *testing.T) {
	needsReal(t, "has a datasette")
	native := must(session.New(t.Context(), "c64", nil))
	defer native.Close()
	_, _, err := native.InsertBlank(t.Context(), "tap", session.Slot{})
	r := rig{T: t, Session: native}
	r.check(err)
	r.command("10 print \"from tape\"\nsave \"a\"\n")
	tape := must(native.Export(t.Context(), "tape", ""))

	r = newRig(t, options(t))
	r.start(session.Program{Path: "a.tap", Data: tape})
	r.holds(r.run(session.Until{Timeout: 60}, machines.Prompt).Output, "FROM TAPE")
}

func TestOtherDrives(t *testing.T) {
	needsReal(t, "has drives that run")
	r := newRig(t, options(t))
	for _, format := range []string{"d71", "d81", "d64"} {
		_, _, err := r.InsertBlank(t.Context(), format, session.Slot{})
		r.check(err)
		r.run(session.Until{}, machines.Prompt)
		r.run(session.Until{Seconds: 2}, machines.Cycles) // for the drive's own start
		r.holds(r.command("load \"$\",8\nlist\n"), "BLOCKS FREE")
		must(r.Screenshot(t.Context()))
		must(r.Eject(t.Context(), "8"))
		must(r.Screenshot(t.Context()))
	}
}
