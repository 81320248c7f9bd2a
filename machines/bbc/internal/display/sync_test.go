package display

import (
	"bytes"
	"flag"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/internal/state/statetest"
)

var syncSeeds = flag.Uint64("sync.seeds", 36, "random runs in which to compare Sync with Step")

// A mode is the 6845's first fourteen registers and the ULA's control.
type mode struct {
	crtc    [14]byte
	control byte
}

var (
	mode0 = mode{[14]byte{127, 80, 98, 0x28, 38, 0, 32, 35, 1, 7, 0x20, 8, 0x06, 0}, 0x9C}
	mode1 = mode{mode0.crtc, 0xD8}
	mode2 = mode{mode0.crtc, 0xF4}
	mode4 = mode{[14]byte{63, 40, 49, 0x24, 38, 0, 32, 35, 1, 7, 0x20, 8, 0x0B, 0}, 0x88}
	mode6 = mode{[14]byte{63, 40, 49, 0x24, 30, 2, 25, 28, 1, 9, 0x20, 9, 0x0C, 0}, 0x88}
	mode7 = mode{[14]byte{63, 40, 51, 0x24, 30, 2, 25, 28, 0x93, 18, 0x32, 19, 0x28, 0}, 0x4B}
)

func (d *Display) set(register, v byte) {
	d.WriteCRTC(0, register)
	d.WriteCRTC(1, v)
}

// inMode returns a display in which each palette entry shows its own number.
func inMode(m mode, ram *[0x8000]byte) *Display {
	d := New(true)
	d.RAM = ram
	for r, v := range m.crtc {
		d.set(byte(r), v)
	}
	d.WriteULA(0, m.control)
	for i := range byte(16) {
		d.WriteULA(1, i<<4|i^7)
	}
	return d
}

func noise(random *rand.Rand) *[0x8000]byte {
	ram := new([0x8000]byte)
	for i := range ram {
		ram[i] = byte(random.Uint32())
	}
	return ram
}

func pixelsOf(d *Display) []byte {
	if p, ok := d.Frame().Image.(*image.Paletted); ok {
		return p.Pix
	}
	return d.Frame().Image.(*image.RGBA).Pix
}

// randomWrite returns a write, mostly of a value that leaves something to see.
func randomWrite(random *rand.Rand, m mode, nula bool) func(*Display) {
	r, v, kind := byte(random.IntN(len(m.crtc))), byte(random.Uint32()), random.IntN(20)
	switch {
	case kind == 0:
		return func(d *Display) { d.set(r, v) }
	case kind == 1:
		return func(d *Display) { d.set(r, v&3) }
	case kind < 9:
		return func(d *Display) { d.set(r, m.crtc[r]) }
	case kind == 9:
		return func(d *Display) { d.set(10, v&7); d.set(14, m.crtc[12]); d.set(15, v) }
	case kind == 10:
		return func(d *Display) { d.WriteULA(0, v) }
	case kind < 14:
		return func(d *Display) { d.WriteULA(0, m.control) }
	case kind == 14:
		return func(d *Display) { d.SetScreenSize(v); d.StrobePen() }
	case kind < 17 && nula && v>>4 != 5:
		return func(d *Display) { d.WriteULA(2+r&1, v) }
	}
	return func(d *Display) { d.WriteULA(1, v) }
}

func TestSyncEqualsStep(t *testing.T) {
	for seed := range *syncSeeds {
		random := rand.New(rand.NewPCG(seed, 1))
		m, ram := []mode{mode0, mode2, mode4, mode6, mode7, mode7}[seed%6], noise(random)
		stepped, synced, blind := inMode(m, ram), inMode(m, ram), inMode(m, ram)
		stepped.SetDrawing(true)
		synced.SetDrawing(true)
		for gap := 8 << (seed / 6 % 6 * 2); stepped.Frames() < 4; {
			frames, vsync, event := stepped.Frames(), stepped.VSync(), stepped.NextEvent()
			for range 1 + random.IntN(gap) {
				stepped.Step()
				if stepped.Cycle() < event && (stepped.VSync() != vsync || stepped.Frames() != frames) {
					t.Fatalf("seed %d: an event at %d was predicted for %d", seed, stepped.Cycle(), event)
				}
			}
			synced.Sync(stepped.Cycle())
			blind.Sync(stepped.Cycle())
			if synced.State != stepped.State || blind.State != stepped.State {
				t.Fatalf("seed %d:\nstepped %+v\n synced %+v\n  blind %+v", seed, stepped.State, synced.State, blind.State)
			}
			if stepped.Frames() != frames && !bytes.Equal(pixelsOf(stepped), pixelsOf(synced)) {
				t.Fatalf("seed %d: frame %d differs", seed, stepped.Frames())
			}
			write := randomWrite(random, m, seed%7 == 0)
			write(stepped)
			write(synced)
			write(blind)
			ram[random.IntN(len(ram))]++
		}
	}
}

// The stepped display sees noise in every page that the other says it will not fetch.
func TestOnlyThePagesNamedAreFetched(t *testing.T) {
	for seed := range *syncSeeds / 3 {
		random := rand.New(rand.NewPCG(seed, 2))
		m, ram, other := []mode{mode0, mode4, mode6, mode7}[seed%4], noise(random), noise(random)
		m.crtc[12] += byte(random.IntN(4))
		m.crtc[13] = byte(random.Uint32())
		stepped, synced := inMode(m, new([0x8000]byte)), inMode(m, ram)
		stepped.SetDrawing(true)
		synced.SetDrawing(true)
		for stepped.Frames() < 2 {
			pages, through := synced.Fetching()
			*stepped.RAM = *other
			for page := range 128 {
				if pages.Has(page) {
					copy(stepped.RAM[page<<8:][:256], ram[page<<8:])
				}
			}
			for synced.Sync(through); stepped.Cycle() < through; {
				stepped.Step()
			}
			if random.IntN(8) == 0 {
				write := randomWrite(random, m, false)
				write(stepped)
				write(synced)
			}
		}
		if !bytes.Equal(pixelsOf(stepped), pixelsOf(synced)) {
			t.Errorf("seed %d: the pictures differ", seed)
		}
	}
}

func TestAPictureDoesNotDependOnWhenDrawingBegan(t *testing.T) {
	ram := noise(rand.New(rand.NewPCG(1, 2)))
	always, late := inMode(mode7, ram), inMode(mode7, ram)
	always.SetDrawing(true)
	late.Sync(5 * usualFrame)
	late.SetDrawing(true)
	late.Sync(6 * usualFrame)
	if n := late.Frame().Number; n != -1 {
		t.Errorf("frame %d was kept, though only its end was drawn", n)
	}
	always.Sync(7 * usualFrame)
	late.Sync(7 * usualFrame)
	if late.Frame().Number != late.Frames() || !bytes.Equal(pixelsOf(always), pixelsOf(late)) {
		t.Errorf("frame %d of %d differs", late.Frame().Number, late.Frames())
	}
	if late.Forget(); late.Frame().Number != -1 {
		t.Error("the picture was not forgotten")
	}
}

func TestState(t *testing.T) {
	d := inMode(mode7, nil)
	d.Sync(123456)
	var loaded State
	if err := state.Load(state.Append(nil, d.Fields), loaded.Fields); err != nil || loaded != d.State {
		t.Errorf("loaded %+v, %v; want %+v", loaded, err, d.State)
	}
	statetest.Covers(t, &d.State, func() []byte { return state.Append(nil, d.Fields) })
}

func TestRunningDoesNotAllocate(t *testing.T) {
	d := inMode(mode2, new([0x8000]byte))
	d.SetDrawing(true)
	if n := testing.AllocsPerRun(3, func() {
		d.Sync(d.Cycle() + usualFrame/2)
		d.WriteULA(3, byte(d.Cycle()>>8))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// BenchmarkSecond runs an emulated second of a screen of noise, in syncs of the given length.
func BenchmarkSecond(b *testing.B) {
	for _, c := range []struct {
		name    string
		mode    mode
		drawing bool
		cycles  int64
	}{
		{"unseen", mode2, false, usualFrame},
		{"mode2", mode2, true, usualFrame},
		{"mode4", mode4, true, usualFrame},
		{"mode7", mode7, true, usualFrame},
		{"mode7-text", mode7, true, usualFrame},
		{"mode2-short", mode2, true, 15},
		{"mode7-short", mode7, true, 15},
	} {
		b.Run(c.name, func(b *testing.B) {
			ram := noise(rand.New(rand.NewPCG(1, 2)))
			if c.name == "mode7-text" {
				copy(ram[0x7C00:], bytes.Repeat([]byte("A page that is full of words. "), 34))
			}
			d := inMode(c.mode, ram)
			d.SetDrawing(c.drawing)
			for b.Loop() {
				for range 2_000_000 / c.cycles {
					d.Sync(d.Cycle() + c.cycles)
				}
			}
		})
	}
}
