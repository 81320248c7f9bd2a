package ultimate

import (
	"bytes"
	"context"
	"errors"
	"image"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/c64"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/ultimate"
)

const password = "open sesame"

// A rig is a machine on a stand-in, with shorthands that fail the test on an error.
type rig struct {
	*Machine
	t      *testing.T
	ctx    context.Context
	device *standin.Device
}

func newRig(t *testing.T, o standin.Options) rig {
	o.Password = password
	d := standin.Start(t, o)
	m, err := New(Options{Host: d.Host, Port: d.Port, Password: password, Clock: d})
	r := rig{m, t, t.Context(), d}
	r.must(err)
	r.must(m.Connect(r.ctx))
	t.Cleanup(func() { m.Close() })
	return r
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) run(limit machines.Limit) machines.Stop {
	r.t.Helper()
	stop, err := r.Run(r.ctx, limit)
	r.must(err)
	return stop
}

func (r rig) start(p machines.Program) {
	r.t.Helper()
	_, err := r.Start(r.ctx, p)
	r.must(err)
}

func (r rig) prints(want string) {
	r.t.Helper()
	if stop := r.run(machines.Limit{Idle: true, Frames: 500}); stop.Reason != machines.Prompt || !strings.Contains(stop.Output, want) {
		screen, _ := r.ScreenText(r.ctx)
		r.t.Errorf("the run gave %+v, want %q; the screen shows\n%s", stop, want, screen)
	}
}

func basic(listing string) machines.Program {
	return machines.Program{Name: "test.bas", Listing: listing}
}

func TestConformance(t *testing.T) {
	for model, product := range map[Model]string{C64U: "Ultimate 64", U2: "Ultimate II+"} {
		t.Run(string(model), func(t *testing.T) {
			t.Parallel()
			conformance.Run(t, func() (machines.Machine, error) {
				d := standin.Start(t, standin.Options{Product: product})
				return New(Options{Model: model, Host: d.Host, Port: d.Port, Clock: d})
			})
		})
	}
}

func TestEachDeviceRunsProgramsAndOwnsUpToItsGaps(t *testing.T) {
	for _, c := range []struct {
		standin.Options
		lacks string
	}{
		{standin.Options{NTSC: true}, `"standard":"NTSC"}`},
		{standin.Options{ROMs: "original"}, `"standard":"PAL"}`},
		{standin.Options{Product: "C64 Ultimate", Firmware: "1.1.0"}, `["matrix input","menu_screen"]`},
		{standin.Options{Product: "Ultimate II+L"}, `"power_off","matrix input"]`},
		{standin.Options{Product: "Ultimate II", Firmware: "3.11"}, `"power_off","matrix input","menu_screen"]`},
	} {
		t.Run(c.Product+c.Firmware+c.ROMs, func(t *testing.T) {
			r := newRig(t, c.Options)
			r.answers("info", "", c.lacks)
			r.start(basic("10 INPUT A\n20 PRINT A*2\n"))
			if stop := r.run(machines.Limit{Idle: true, Frames: 100}); stop.Reason != machines.Input {
				t.Errorf("INPUT gave %+v", stop)
			}
			r.must(r.Type(r.ctx, "21\n"))
			r.prints("42")
			_, err := r.Frame(r.ctx)
			if u2 := strings.HasPrefix(c.Product, "Ultimate II"); u2 == r.Info().Can(machines.CanPicture) || u2 != errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("Frame gives %v, with the abilities %v", err, r.Info().Abilities)
			}
		})
	}
}

func TestKeysAndSticksReachPrograms(t *testing.T) {
	for _, firmware := range []string{"3.15", "3.14"} {
		r := newRig(t, standin.Options{Firmware: firmware})
		r.start(basic("10 GET A$:IF A$=\"\" THEN 10\n20 PRINT ASC(A$)\n"))
		r.run(machines.Limit{Frames: 5})
		r.must(errors.Join(r.SetKey(r.ctx, "shift", true), r.SetKey(r.ctx, "1", true)))
		r.prints("33")
		r.must(r.ReleaseAll(r.ctx))

		r.start(basic("10 J=PEEK(56321):IF J=255 THEN 10\n20 PRINT J\n"))
		r.run(machines.Limit{Frames: 5})
		r.must(r.SetJoystick(r.ctx, 1, machines.Fire))
		r.prints("239")
		r.must(r.ReleaseAll(r.ctx))
		r.run(machines.Limit{Frames: 5})
		r.start(basic("10 PRINT PEEK(56321)\n"))
		r.prints("255")
	}
}

func TestMemoryIsHonestAndDisturbsNothing(t *testing.T) {
	r := newRig(t, standin.Options{})
	all := make([]byte, 1<<16)
	for space, want := range map[string]string{"cpu": "ram+basic+io+kernal", "ram": "ram+hidden", "rom": "ram+basic+builtin-chargen+kernal", "io": "ram+hidden+io"} {
		if bank, err := r.ReadMemory(r.ctx, space, 0, all); bank != want || err != nil {
			t.Errorf("%s has the banks %q (%v), want %q", space, bank, err, want)
		}
	}
	if requests := strings.Join(r.device.Requests(), "\n"); strings.Contains(requests, "DISTURBED") {
		t.Error(requests)
	}
	for _, space := range append(r.Spaces(), machines.Space{Name: "nowhere", Size: 2}) {
		for _, address := range []uint32{space.Size - 2, 1<<32 - 1} {
			_, err := r.ReadMemory(r.ctx, space.Name, address, all[:3])
			if err == nil || r.WriteMemory(r.ctx, space.Name, address, all[:3]) == nil || r.device.Requests() != nil {
				t.Errorf("$%X in %s must be refused before anything is sent", address, space.Name)
			}
		}
	}
	_, err := r.ReadMemory(r.ctx, "ram", 0xA000, all[:1])
	for _, err := range []error{err, r.WriteMemory(r.ctx, "ram", 0xCFFF, all[:2]), r.WriteMemory(r.ctx, "", 1, all[:1])} {
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("what is out of reach gives %v", err)
		}
	}
	r.must(r.WriteMemory(r.ctx, "ram", 0xBFFF, []byte{7}))
	if bank, err := r.ReadMemory(r.ctx, "ram", 0xBFFF, all[:1]); bank != recalled || err != nil || all[0] != 7 {
		t.Errorf("what was written under BASIC reads as %d from %q (%v)", all[0], bank, err)
	}
	r.must(r.SetRunning(r.ctx, false))
	r.device.With(func(m *c64.Machine) { m.WriteMemory(r.ctx, "", 1, []byte{0x34}) })
	r.must(r.WriteMemory(r.ctx, "ram", 0xDFFF, []byte("ab")))
	if bank, err := r.ReadMemory(r.ctx, "ram", 0, all); bank != "ram" || err != nil || string(all[0xDFFF:][:2]) != "ab" {
		t.Errorf("with all RAM banked in, the read gives %q, %v", bank, err)
	}
}

func TestBootingFindsWhatWasSavedSince(t *testing.T) {
	r := newRig(t, standin.Options{})
	_, _, err := r.Insert(r.ctx, "", machines.Medium{Name: "blank.d64"})
	r.must(err)
	r.start(basic("10 PRINT 6*7:END\n20 SAVE \"X\",8\n"))
	r.prints("42")
	r.must(r.Type(r.ctx, "RUN 20\n"))
	r.prints("")
	_, err = r.Boot(r.ctx)
	r.must(err)
	r.prints("42")
}

func TestALoneOperationOutlivesItsMachine(t *testing.T) {
	d := standin.Start(t, standin.Options{})
	viewer, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer viewer.Close()
	for _, attended := range []bool{true, false} {
		m, err := New(Options{Host: d.Host, Port: d.Port, Clock: d, DebugTarget: viewer.LocalAddr().String()})
		r := rig{m, t, t.Context(), d}
		if r.must(err); attended {
			r.must(m.Connect(r.ctx))
		}
		r.answers("stream_start", `{"stream":"debug"}`, "target")
		r.answers("pause", "", "done")
		r.must(m.Close())
		if s := d.State(); s.Paused == attended || (s.Streams["debug"] == "") != attended {
			t.Errorf("after Close with Connect %v, the device is %+v", attended, s)
		}
	}
}

func TestAStickAtRestNeedsNoWarning(t *testing.T) {
	r := newRig(t, standin.Options{Firmware: "3.14"})
	r.must(r.SetJoystick(r.ctx, 2, 0))
	if stop := r.run(machines.Limit{Frames: 1}); stop.Warnings != nil {
		t.Error(stop.Warnings)
	}
}

func TestDisksAndLongPrograms(t *testing.T) {
	r := newRig(t, standin.Options{})
	file, _, err := r.Tokenise(basic("10 PRINT 6*7\n"))
	r.must(err)
	disk, _ := cbmdisk.FromFiles("", "TEST", []cbmdisk.File{cbmdisk.HostFile("first.prg", file)})
	r.start(machines.Program{Name: "my disk.d64", File: disk.Bytes()})
	r.prints("42")
	if _, err := r.Export(r.ctx, "8", ""); !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), "/Temp/my_disk.d64") {
		t.Errorf("exporting gives %v", err)
	}
	in, warnings, err := r.Insert(r.ctx, "b", machines.Medium{Name: "new.d81", ReadOnly: true})
	if err != nil || len(warnings) != 2 || in != (machines.Drive{Name: "9", Medium: "new.d81", Format: "d81", ReadOnly: true, Status: "drive b, a 1581"}) {
		t.Errorf("a D81 gives %+v, %q, %v", in, warnings, err)
	}
	r.must(errors.Join(r.Eject(r.ctx, "9"), r.ControlDrive(r.ctx, "9", machines.DriveChange{Type: "1571", Power: new(false)})))
	if in := r.Drives()[1]; in != (machines.Drive{Name: "9", Status: "drive b, a 1571, off"}) {
		t.Errorf("the drive is %+v", in)
	}

	r.start(machines.Program{Name: "long.prg", File: append(file, make([]byte, 0xD000)...)})
	if !slices.Contains(r.device.Requests(), "POST /v1/runners:run_prg") {
		t.Error("a program that reaches I/O did not go to the runner")
	}
}

func TestCartridgesAndModules(t *testing.T) {
	r := newRig(t, standin.Options{})
	rom := make([]byte, 0x2000)
	copy(rom, "\x09\x80\x09\x80\xC3\xC2\xCD80\xA9\x2A\x8D\x00\xC0\xD0\xFE") // stores 42 at $C000
	header := "C64 CARTRIDGE   \x00\x00\x00\x40\x01\x00\x00\x00\x00\x01" + strings.Repeat("\x00", 38)
	r.start(machines.Program{Name: "a.crt", File: append([]byte(header+"CHIP\x00\x00\x20\x10\x00\x00\x00\x00\x80\x00\x20\x00"), rom...)})
	r.run(machines.Limit{Frames: 5})
	if _, err := r.ReadMemory(r.ctx, "", 0xC000, rom[:1]); err != nil || rom[0] != 42 {
		t.Errorf("the cartridge stored %d (%v)", rom[0], err)
	}
	r.start(basic("10 PRINT 6*7\n")) // which takes it out
	r.prints("42")

	module := make([]byte, 1084+1024)
	module[950] = 1 // positions
	copy(module[1080:], "M.K.")
	if r.start(machines.Program{Name: "a.mod", File: module}); r.device.State().Playing != "mod" {
		t.Error("the module did not reach the player")
	}
}

func TestPicturesSurviveTheNetwork(t *testing.T) {
	frames := 0
	for name, network := range map[string]func(string, [][]byte) [][]byte{
		"clean": nil,
		"reordered, with others among them": func(_ string, packets [][]byte) [][]byte {
			slices.Reverse(packets)
			return slices.Insert(packets, 5, make([]byte, 60), make([]byte, 780), packets[0])
		},
		"one lost from every frame": func(_ string, packets [][]byte) [][]byte {
			frames++
			return slices.Delete(packets, frames%68, frames%68+1)
		},
	} {
		r := newRig(t, standin.Options{Network: network})
		r.must(r.SetRunning(r.ctx, false))
		frame, err := r.Frame(r.ctx)
		r.must(err)
		r.device.With(func(m *c64.Machine) {
			if want, _ := m.Frame(r.ctx); !bytes.Equal(frame.Image.(*image.Paletted).Pix, want.Image.(*image.Paletted).Pix) {
				t.Errorf("%s: the picture is not the C64's", name)
			}
		})
		r.must(r.Close())
		if state := r.device.State(); len(state.Streams) > 0 || state.Paused {
			t.Errorf("%s: the device is left as %+v", name, state)
		}
	}
}

func TestRecordsATone(t *testing.T) {
	r := newRig(t, standin.Options{})
	r.must(r.WriteMemory(r.ctx, "io", 0xD418, []byte{15}))
	r.must(r.WriteMemory(r.ctx, "io", 0xD400, []byte{0x45, 0x1D, 0, 0, 0x11, 0, 0xF0})) // 440 Hz
	r.run(machines.Limit{Frames: 5})
	r.must(r.StartRecording(r.ctx, 8000))
	r.run(machines.Limit{Frames: 25})
	clip, err := r.Recorded(r.ctx)
	r.must(errors.Join(err, r.StopRecording(r.ctx)))
	if len(clip.Samples) < 4000 {
		t.Fatalf("half a second gave %v", clip.Duration())
	}
	samples, crossings := clip.Samples[len(clip.Samples)-3200:], 0 // a fifth of a second
	middle := slices.Min(samples)/2 + slices.Max(samples)/2
	for i := 2; i < len(samples); i += 2 {
		if samples[i-2] < middle && samples[i] >= middle {
			crossings++
		}
	}
	if crossings < 86 || crossings > 90 || len(r.device.State().Streams) > 0 {
		t.Errorf("the tone has %d Hz, and the streams are %v", 5*crossings, r.device.State().Streams)
	}
}
