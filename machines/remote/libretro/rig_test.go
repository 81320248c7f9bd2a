package libretro

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/libretro/internal/cores"
	"github.com/vblank-emu/vblank/machines/remote/libretro/internal/testrom"
)

// built holds the host and the toy core.
var built string

// garbleVariable makes the test binary a host that answers with nonsense.
const garbleVariable = "VBLANK_TEST_GARBLE"

func TestMain(m *testing.M) {
	if os.Getenv(garbleVariable) != "" {
		fmt.Println("this is no reply")
		return
	}
	var err error
	if built, err = os.MkdirTemp("", "libretro-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(built)
	m.Run()
}

var buildHost = sync.OnceValues(func() ([]byte, error) {
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", built, "github.com/vblank-emu/vblank/cmd/vblank-libretro")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	return cmd.CombinedOutput()
})

// testOptions finds cores only where Debian puts them, and not by the user's settings.
func testOptions(t testing.TB, core string) Options {
	t.Helper()
	folders, _ := filepath.Glob("/usr/lib/*/libretro") // the pattern is good
	folders = append(folders, built)
	if core != "" && !slices.ContainsFunc(cores.Installed(folders), func(c cores.Core) bool { return c.Name == core }) {
		t.Skipf("core %s is not installed", core)
	}
	if output, err := buildHost(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	host := filepath.Join(built, "vblank-libretro")
	if runtime.GOOS == "windows" {
		host += ".exe"
	}
	return Options{Core: core, Folders: folders, SystemFolder: t.TempDir(), Host: host}
}

// A cartridge is a test ROM, its core, and what is known of both.
type cartridge struct {
	core, name    string
	rom           func() []byte
	frames, pad   uint32 // in space ram
	bus           uint32 // the address of frames there, if the core has a map
	buttons       string
	width, height int
	aspect        float64
}

var cartridges = []cartridge{
	{"nestopia", "pads.nes", testrom.NES, testrom.NESFrames, testrom.NESPad1, 0, "up down left right a b start select", 256, 224, 8.0 / 7},
	{"gambatte", "pads.gb", testrom.GB, testrom.GBFrames - testrom.GBRAM, testrom.GBPad - testrom.GBRAM, testrom.GBFrames, "up down left right a b start select", 160, 144, 1},
	{"mgba", "pads.gba", testrom.GBA, testrom.GBAFrames - testrom.GBARAM, testrom.GBAPad - testrom.GBARAM, testrom.GBAFrames, "up down left right a b l r start select", 240, 160, 1},
	{"bsnes_mercury_performance", "pads.sfc", testrom.SNES, testrom.SNESFrames, testrom.SNESPad1, 0x7E0000 + testrom.SNESFrames, "up down left right a b x y l r start select", 256, 224, 8.0 / 7},
}

func (c cartridge) program() machines.Program { return machines.Program{Name: c.name, File: c.rom()} }

func eachCartridge(t *testing.T, test func(*testing.T, cartridge)) {
	t.Parallel()
	for _, c := range cartridges {
		t.Run(c.core, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

// A rig is a machine with shorthands that fail the test on an error.
type rig struct {
	testing.TB
	*Machine
}

func newRig(t testing.TB, options Options) rig {
	m, err := New(options)
	r := rig{t, m}
	r.must(err)
	t.Cleanup(func() { r.must(m.Close()) })
	return r
}

func (c cartridge) start(t testing.TB) rig {
	return newRig(t, testOptions(t, c.core)).load(c.program())
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) refused(err error, naming ...string) {
	r.Helper()
	for _, words := range naming {
		if err == nil || !strings.Contains(err.Error(), words) {
			r.Errorf("the error is %v, want one with %q", err, words)
		}
	}
}

func (r rig) load(p machines.Program) rig {
	r.Helper()
	_, err := r.Load(r.Context(), p)
	r.must(err)
	return r
}

func (r rig) try(frames int64) error {
	_, err := r.Run(r.Context(), machines.Limit{Frames: frames})
	return err
}

func (r rig) run(frames int64) rig {
	r.Helper()
	r.must(r.try(frames))
	return r
}

func (r rig) peek(space string, address uint32) byte {
	r.Helper()
	var b [1]byte
	_, err := r.ReadMemory(r.Context(), space, address, b[:])
	r.must(err)
	return b[0]
}

func (r rig) poke(space string, address uint32, data ...byte) {
	r.Helper()
	r.must(r.WriteMemory(r.Context(), space, address, data))
}

func (r rig) expect(what, space string, address uint32, want byte) {
	r.Helper()
	if got := r.peek(space, address); got != want {
		r.Errorf("%s is %d, want %d", what, got, want)
	}
}

func (r rig) colour(x, y int) (red, blue uint8) {
	r.Helper()
	frame, err := r.Frame(r.Context())
	r.must(err)
	red16, _, blue16, _ := frame.At(x, y).RGBA()
	return uint8(red16 >> 8), uint8(blue16 >> 8)
}

func (r rig) tryOp(name, arguments string) error {
	_, err := r.Operate(r.Context(), name, []byte(arguments), nil)
	return err
}

func (r rig) op(name, arguments string, answering ...string) {
	r.Helper()
	outcome, err := r.Operate(r.Context(), name, []byte(arguments), nil)
	r.must(err)
	for _, words := range answering {
		if !strings.Contains(string(outcome.JSON), words) {
			r.Errorf("%s answers %s, want %s in it", name, outcome.JSON, words)
		}
	}
}
