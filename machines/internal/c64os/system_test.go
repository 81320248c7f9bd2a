package c64os_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/testroms"
)

// A rig reaches our own C64 through its CPU's view of memory alone, and keeps what the
// machine itself reports meanwhile.
type rig struct {
	*c64os.System
	t       *testing.T
	watcher *c64os.Watcher
	m       *c64.Machine
	native  machines.Stop
	reads   int
}

func (r *rig) Peek(ctx context.Context, a uint16, buf []byte) error {
	r.reads++
	_, err := r.m.ReadMemory(ctx, "", uint32(a), buf)
	return err
}

func (r *rig) Poke(ctx context.Context, a uint16, data []byte) error {
	return r.m.WriteMemory(ctx, "", uint32(a), data)
}

func (r *rig) Reset(ctx context.Context) error { return r.m.Reset(ctx) }

// Advance stops anywhere in a frame, as a real machine is found.
func (r *rig) Advance(ctx context.Context, frames int) error {
	stop, err := r.m.Run(ctx, machines.Limit{Cycles: int64(frames) * 19_001})
	if r.native.Output += stop.Output; stop.Error != nil {
		r.native.Error = stop.Error
	}
	return err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onEachFirmware(t *testing.T, test func(t *testing.T, newRig func() *rig)) {
	for _, firmware := range []string{"builtin", "original"} {
		t.Run(firmware, func(t *testing.T) {
			t.Parallel()
			test(t, func() *rig {
				m, err := c64.New(c64.Options{Firmware: firmware})
				if err != nil && firmware == "original" {
					t.Skip(err)
				}
				check(t, err)
				r := &rig{t: t, m: m}
				r.System, r.watcher = c64os.New(r)
				check(t, r.watcher.Resetting(t.Context()))
				if stop := r.run(10, 50); stop.Reason != machines.Prompt || stop.Output != "" {
					t.Fatalf("the boot gave %+v", stop)
				}
				return r
			})
		})
	}
}

func (r *rig) run(frames, polls int) machines.Stop {
	r.t.Helper()
	r.native = machines.Stop{}
	for range polls {
		waits, err := r.watcher.Poll(r.t.Context())
		if check(r.t, err); waits != "" {
			return r.watcher.Stop(waits)
		}
		check(r.t, r.Advance(r.t.Context(), frames))
	}
	return r.watcher.Stop(machines.Frames)
}

func (r *rig) start(listing string) machines.Loaded {
	r.t.Helper()
	loaded, err := r.Start(r.t.Context(), machines.Program{Name: "test", Listing: listing})
	check(r.t, err)
	return loaded
}

func (r *rig) agrees(name string, stop machines.Stop, want machines.Reason) {
	r.t.Helper()
	if stop.Reason != want || stop.Output != r.native.Output || !reflect.DeepEqual(stop.Error, r.native.Error) || stop.Warnings != nil {
		r.t.Errorf("%s: %s %q %+v %v\nwant %s %q %+v", name, stop.Reason, stop.Output, stop.Error, stop.Warnings, want, r.native.Output, r.native.Error)
	}
}

func TestOutputIsTheNativeMachines(t *testing.T) {
	onEachFirmware(t, func(t *testing.T, newRig func() *rig) {
		r := newRig()
		for _, frames := range []int{1, 3, 10} {
			for _, listing := range []string{
				`10 PRINT "HELLO"`,
				`10 PRINT "NO END";`,
				`10 REM`,
				`10 PRINT:PRINT "A":PRINT:PRINT`,
				`10 PRINT "{clr}TOP":PRINT "NEXT"`,
				`10 PRINT "{clr}TOP":PRINT "NEXT"`,
				`10 FOR I=1 TO 70:PRINT I,I*I:NEXT`,
				`10 FOR I=1 TO 30:PRINT I;"IS A LINE THAT IS LONGER THAN ONE ROW OF THE SCREEN":NEXT`,
				`10 FOR I=1 TO 200:PRINT CHR$(65+I/8);:NEXT`,
				`10 FOR I=1 TO 12:PRINT "SAME":NEXT`,
				`10 PRINT "READY.":FOR I=1 TO 200:NEXT:PRINT "NOT YET"`,
				"10 PRINT \"A\"\n20 PRINT 1/0",
				"10 PRINT \"A\";:GOSUB 20\n20 FOR I=1 TO 2:STOP",
				`10 PRINT CHR$(14)"Small":FOR I=1 TO 200:NEXT:GOTO 5`,
				`10 PRINT CHR$(142);`,
			} {
				if loaded := r.start(listing); loaded.Warnings != nil && loaded.Warnings[0] == c64os.ResetWarning {
					t.Errorf("%s: it was reset", listing)
				}
				r.agrees(listing, r.run(frames, 1000), machines.Prompt)
			}
		}
	})
}

func TestRecordedCases(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testroms.Shared(t, "cases/c64-basic"), "*.bas"))
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	onEachFirmware(t, func(t *testing.T, newRig func() *rig) {
		r := newRig()
		for _, path := range paths {
			listing, err := os.ReadFile(path)
			check(t, err)
			r.start(string(listing))
			stop := r.run(10, 2000)
			if filepath.Base(path) == "peek-poke.bas" { // it pokes into a line that it has printed, and the screen cannot tell
				r.native.Output = strings.Replace(r.native.Output, "\n...\n", "\n.X.\n", 1)
			}
			r.agrees(filepath.Base(path), stop, machines.Prompt)
			got, err := r.InspectBasic(t.Context(), machines.BasicQuery{})
			check(t, err)
			if want, _ := r.m.InspectBasic(t.Context(), machines.BasicQuery{}); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: BASIC has %+v, want %+v", path, got, want)
			}
		}
	})
}

func TestInputAndTyping(t *testing.T) {
	onEachFirmware(t, func(t *testing.T, newRig func() *rig) {
		r, ctx := newRig(), t.Context()
		r.start("10 INPUT \"NAME\";N$\n20 PRINT \"HI \"N$")
		r.agrees("question", r.run(3, 50), machines.Input)
		if line, running := r.BasicLine(); line != 10 || !running {
			t.Errorf("line %d, running %v", line, running)
		}
		check(t, r.Type(ctx, "a name of many keys\n"))
		r.agrees("answer", r.run(3, 50), machines.Prompt)
		if _, running := r.BasicLine(); running {
			t.Error("a line runs at the prompt")
		}
		check(t, r.Type(ctx, "5 A=7\nPRINT 6*7\nPRINT \"!#π£\";1/0\nGOTO 5\n"))
		stop := r.run(10, 50)
		if stop.Reason != machines.Input || stop.Output != r.native.Output || stop.Error != nil || !stop.Commanded {
			t.Errorf("commands gave %+v, want %q", stop, r.native.Output)
		}
		if a, err := r.BasicNumber("A"); a != 7 || err != nil {
			t.Errorf("A is %v, %v", a, err)
		}
		if err := r.Type(ctx, "A~"); err == nil || r.Untyped() != "" {
			t.Errorf("a tilde gave %v and queued %q", err, r.Untyped())
		}
		if loaded := r.start("10 PRINT 1"); !slices.Contains(loaded.Warnings, c64os.ResetWarning) {
			t.Errorf("no reset: %v", loaded.Warnings)
		}
		r.agrees("after a reset", r.run(3, 50), machines.Prompt)
	})
}

func TestWaitingForAKey(t *testing.T) {
	onEachFirmware(t, func(t *testing.T, newRig func() *rig) {
		for listing, want := range map[string]machines.Reason{
			"10 GET A$:IF A$=\"\" THEN 10\n20 PRINT A$":          machines.Input,
			"10 GET A$\n20 IF A$=\"\" GOTO 10\n30 PRINT A$":      machines.Input,
			"10 POKE 198,0:WAIT 198,1\n20 GET A$:PRINT A$":       machines.Input,
			"10 GET A$:I=I+1:IF A$=\"\" THEN 10":                 machines.Frames,
			"10 GET A$\n20 IF A$=\"\" THEN 30\n30 I=I+1:GOTO 10": machines.Frames,
			"10 GOTO 10": machines.Frames,
		} {
			r := newRig()
			r.start(listing)
			if r.agrees(listing, r.run(3, 10), want); want == machines.Input {
				check(t, r.Type(t.Context(), "K"))
				r.agrees(listing, r.run(3, 10), machines.Prompt)
			}
		}
	})
}

func TestLostOutputIsToldOf(t *testing.T) {
	onEachFirmware(t, func(t *testing.T, newRig func() *rig) {
		r := newRig()
		r.start("10 FOR I=1 TO 90:PRINT I:NEXT")
		if stop := r.run(400, 3); len(stop.Warnings) != 1 || !strings.HasSuffix(stop.Output, " 89\n 90\n") {
			t.Errorf("%+v", stop)
		}
		before := r.reads
		if r.run(1, 1); r.reads != before+1 {
			t.Errorf("a quiet poll took %d reads", r.reads-before)
		}
	})
}

func TestCodeAndScreens(t *testing.T) {
	onEachFirmware(t, func(t *testing.T, newRig func() *rig) {
		r, ctx := newRig(), t.Context()
		code := []byte{0xA9, 'Z', 0x4C, 0xD2, 0xFF}
		_, err := r.Start(ctx, machines.Program{File: append([]byte{0x00, 0xC0}, code...)})
		check(t, err)
		if stop := r.run(3, 10); stop.Output != "Z\n" || stop.Reason != machines.Prompt {
			t.Errorf("%+v", stop)
		}
		if _, err := r.Load(ctx, machines.Program{Segments: []machines.Segment{{Address: 0xCFFE, Data: code}}}); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("a load over the chips gave %v", err)
		}
		r.start(`10 POKE 56576,148:POKE 53272,4:POKE 648,192:PRINT "{clr}MOVED"`)
		r.agrees("a screen elsewhere", r.run(5, 20), machines.Prompt)
		got, err := r.ScreenText(ctx)
		if want, _ := r.m.ScreenText(ctx); got != want || err != nil || !strings.HasPrefix(got, "MOVED") {
			t.Errorf("the screen is %q, %v, want %q", got, err, want)
		}
		var seen [1]byte
		if _, err := r.watcher.ReadVIC(ctx, 0x2000, seen[:]); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("RAM under the KERNAL gave %v", err)
		}
		if bank, err := r.watcher.ReadVIC(ctx, 0, seen[:]); bank != "ram" || seen[0] != 'M'-64 || err != nil {
			t.Errorf("the VIC-II sees %v in %s, %v", seen, bank, err)
		}
	})
}
