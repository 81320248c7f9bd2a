package libretro

import (
	"bytes"
	"errors"
	"flag"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/audio"
	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
	"github.com/vblank-emu/vblank/machines/remote/libretro/internal/cores"
	"github.com/vblank-emu/vblank/machines/remote/libretro/internal/testrom"
)

var allCores = flag.Bool("all-cores", false, "run the conformance suite on the cores that are slow to start too")

func TestConformance(t *testing.T) {
	t.Parallel()
	// Each check starts a process or several, and these two cores start the soonest.
	for _, c := range cartridges {
		if *allCores || c.core == "gambatte" || c.core == "mgba" {
			t.Run(c.core, func(t *testing.T) {
				t.Parallel()
				first := c.start(t).run(20)
				conformance.Run(t, func() (machines.Machine, error) { return first.Fork(), nil }, conformance.Scratch("ram", 0x400))
			})
		}
	}
}

// startBit is where every cartridge shows the start button.
const startBit = 1 << 3

func TestPlays(t *testing.T) {
	eachCartridge(t, func(t *testing.T, c cartridge) {
		r := c.start(t).run(20)
		if got := strings.Join(r.Buttons(1), " "); got != c.buttons {
			t.Errorf("the buttons are %s, want %s", got, c.buttons)
		}
		count := r.peek("", c.frames)
		r.must(r.StartRecording(t.Context(), 22050))
		r.run(30).expect("the game's count", "", c.frames, count+30)
		if c.bus != 0 {
			r.expect("the count on the bus", "bus", c.bus, count+30)
		}

		clip, err := r.Recorded(t.Context())
		r.must(err)
		if seconds := clip.Duration().Seconds(); math.Abs(seconds-0.5) > 0.03 || pitch(clip) != testrom.Tone {
			t.Errorf("30 frames make %.3f s at %d Hz", seconds, pitch(clip))
		}

		frame, err := r.Frame(t.Context())
		r.must(err)
		if size := frame.Bounds().Size(); size.X != c.width || size.Y != c.height || math.Abs(frame.PixelAspect-c.aspect) > 0.03 {
			t.Errorf("the picture is %v, with pixels of %v", size, frame.PixelAspect)
		}
		_, blue := r.colour(100, 100)
		r.must(r.SetPad(t.Context(), 1, []string{"START"}))
		r.run(4).expect("the pad", "", c.pad, startBit)
		if _, now := r.colour(100, 100); blue < 150 || now > 100 {
			t.Errorf("a button takes the screen's blue from %d to %d", blue, now)
		}
	})
}

func TestSecondPadAndJoystick(t *testing.T) {
	r := cartridges[0].start(t).run(10)
	r.must(r.SetPad(t.Context(), 2, []string{"b", "right"}))
	r.must(r.SetJoystick(t.Context(), 1, machines.Up|machines.Fire))
	r.run(2).expect("pad 2", "", testrom.NESPad2, 0b10000010)
	r.expect("pad 1", "", testrom.NESPad1, 0b00010001)
}

func TestStoredStates(t *testing.T) {
	eachCartridge(t, func(t *testing.T, c cartridge) {
		r := c.start(t).run(20)
		r.must(r.SetPad(t.Context(), 1, []string{"start"}))
		list, hash := r.run(4).Snapshot(true).Chunks(), r.StateHash()
		for _, chunk := range list {
			if bytes.Contains(chunk.Data, c.rom()) {
				t.Errorf("chunk %s holds the ROM", chunk.Name)
			}
		}
		r.must(r.ReleaseAll(t.Context()))
		r.run(36).Snapshot(false)
		if size := r.run(36).Snapshot(false).Size(); size > 64<<10 {
			t.Errorf("a snapshot in a row of them takes %d bytes", size)
		}
		s, err := r.Decode(list)
		r.must(err)
		r.must(r.Restore(s))
		if _, blue := r.colour(100, 100); r.Now().Frames != 24 || r.StateHash() != hash || blue > 100 {
			t.Errorf("restored to frame %d, with %d of blue", r.Now().Frames, blue)
		}
		r.run(2).expect("the pad that was held", "", c.pad, startBit)

		_, err = newRig(t, r.options).Decode(list)
		r.refused(err, c.name, "load that first")
	})
}

func TestAnotherGamesStateIsRefused(t *testing.T) {
	r := cartridges[0].start(t)
	list, other := r.Snapshot(false).Chunks(), testrom.NES()
	other[len(other)-1]++
	_, err := r.load(machines.Program{Name: "other.nes", File: other}).Decode(list)
	r.refused(err, "pads.nes", "other.nes")
}

func TestForkStartsNoProcessUntilItRuns(t *testing.T) {
	r := cartridges[0].start(t).run(10)
	s := r.Snapshot(true)
	fork := rig{t, r.run(5).Fork().(*Machine)}
	defer fork.Close()
	fork.must(fork.Restore(s))
	fork.must(fork.SetPad(t.Context(), 1, []string{"a"}))
	if fork.colour(0, 0); fork.Snapshot(true).Time().Frames != 10 || fork.process != nil {
		t.Error("the fork has a process, or the wrong time")
	}
	fork.run(5).expect("the fork's count", "", testrom.NESFrames, r.peek("", testrom.NESFrames))
}

func TestEachGameChoosesItsCore(t *testing.T) {
	testOptions(t, "nestopia")
	testOptions(t, "gambatte")
	r := newRig(t, testOptions(t, ""))
	r.refused(r.try(1), "load a game")
	r.op("cores", "", `"nestopia"`)
	for _, c := range cartridges[:2] {
		if got := r.load(c.program()).Info().Firmware; got != c.core {
			t.Errorf("%s runs on %s", c.name, got)
		}
	}

	hash := r.run(10).StateHash()
	_, err := r.Load(t.Context(), machines.Program{Name: "cut.nes", File: testrom.NES()[:8]})
	r.refused(err, "cut.nes", "nestopia")
	_, err = r.Load(t.Context(), machines.Program{Name: "game.cue", File: []byte(`FILE "game.bin" BINARY`)})
	r.refused(err, "game.cue", "path")
	if r.StateHash() != hash {
		t.Error("a failed load changed the game that was running")
	}
	if _, err := r.run(1).Run(t.Context(), machines.Limit{Cycles: 1}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a run of cycles gives %v", err)
	}
}

func TestROMGetsAnExtensionThatItsCoreKnows(t *testing.T) {
	sega := cores.Core{Extensions: []string{"cue", "md", "sms"}}
	for want, g := range map[string]game{
		"":     {name: "game.SMS", system: console.MasterSystem, core: sega},
		".sms": {name: "game.rom", system: console.MasterSystem, core: sega},
		".exe": {name: "game.psexe", system: console.PlayStation, rom: []byte("PS-X EXE"), core: cores.Core{Extensions: []string{"chd", "exe"}}},
	} {
		if got := g.missingExtension(); got != want {
			t.Errorf("%s gets %q, want %q", g.name, got, want)
		}
	}
}

func TestMemoryMap(t *testing.T) {
	r := cartridges[2].start(t).run(2)
	r.poke("bus", 0x03000100, 7)
	r.expect("iwram", "iwram", 0x100, 7)
	r.expect("iwram within ram", "ram", 0x40100, 7)
	r.expect("the ROM", "bus", 0x08000003, testrom.GBA()[3])
	r.refused(r.WriteMemory(t.Context(), "bus", 0x08000000, []byte{1}), "ROM")
	r.refused(r.WriteMemory(t.Context(), "bus", 0x0203FFFF, []byte{1, 2}), "$2040000")
	r.expect("the byte before a refused one", "bus", 0x0203FFFF, 0)
}

func TestBatterySave(t *testing.T) {
	rom := testrom.NES()
	rom[6] |= 2 // it has a battery
	r := newRig(t, testOptions(t, "nestopia")).load(machines.Program{Name: "saves.nes", File: rom}).run(2)
	path := filepath.Join(t.TempDir(), "saves.srm")
	file := `{"path":"` + filepath.ToSlash(path) + `"}`
	r.poke("save", 5, 42)
	r.op("export_save", file, `"bytes":8192`)
	r.refused(r.tryOp("export_save", file), "overwrite")
	r.poke("save", 5, 43)
	r.must(r.Reset(t.Context()))
	r.run(2).expect("the save after a reset", "save", 5, 43)
	r.op("import_save", file)
	r.run(2).expect("the imported save", "save", 5, 42)
	r.must(os.WriteFile(path, make([]byte, 32768), 0o666))
	r.refused(r.tryOp("import_save", file), "32768", "8192")
}

func TestOptionsChangeThePicture(t *testing.T) {
	r := cartridges[0].start(t).run(5)
	before := r.Snapshot(true)
	height := func(want int) {
		t.Helper()
		frame, err := r.run(2).Frame(t.Context())
		if r.must(err); frame.Bounds().Dy() != want {
			t.Errorf("the picture is %v, want %d rows", frame.Bounds(), want)
		}
	}
	r.op("set_option", `{"key":"nestopia_overscan_v","value":"disabled"}`)
	height(240)
	r.must(r.Restore(before))
	height(224)
}

// pitch returns the strongest multiple of 10 Hz in the first tenth of a second, on the left.
func pitch(clip audio.Clip) (hertz int) {
	var strongest float64
	for f := 200; f < 1000; f += 10 {
		var sum complex128
		for i := range min(clip.Rate/10, len(clip.Samples)/2) {
			sum += cmplx.Rect(float64(clip.Samples[2*i]), 2*math.Pi*float64(f*i)/float64(clip.Rate))
		}
		if cmplx.Abs(sum) > strongest {
			hertz, strongest = f, cmplx.Abs(sum)
		}
	}
	return hertz
}
