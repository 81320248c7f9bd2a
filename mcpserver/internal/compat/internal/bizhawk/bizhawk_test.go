package bizhawk_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/examples"
	"github.com/vblank-emu/vblank/internal/retrotest"
	"github.com/vblank-emu/vblank/mcpserver"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

func TestMain(m *testing.M) { os.Exit(compattest.Main(m)) }

type args = compattest.Args

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// What examples/nes/pads.asm keeps in RAM.
const (
	framesAt = 0x10
	padsAt   = 0x12 // a byte each, from bit 0: A, B, Select, Start, Up, Down, Left, Right
)

// nes returns that cartridge, with battery-backed RAM.
func nes(t *testing.T) []byte {
	source, err := examples.Files.ReadFile("nes/pads.asm")
	must(t, err)
	program, err := asm.Assemble("pads.asm", source, asm.Options{Dialect: asm.ACME})
	must(t, err)
	rom := program.Bytes
	rom[6] |= 2
	return rom
}

type console struct {
	*compattest.Client
	t *testing.T
}

func (c console) do(tool string, a args) compattest.Answer {
	c.t.Helper()
	return c.Call("bizhawk_"+tool, a)
}

func (c console) refuses(tool string, a args, words ...string) {
	c.t.Helper()
	c.Refused("bizhawk_"+tool, a, words...)
}

func (c console) number(a compattest.Answer, pattern string) int {
	n, err := strconv.Atoi(regexp.MustCompile(pattern).FindStringSubmatch(a.Text)[1])
	must(c.t, err)
	return n
}

func (c console) framecount() int { return c.number(c.do("get_info", nil), `Framecount: (\d+)`) }

func (c console) awaitFrames() {
	for first, began := c.framecount(), time.Now(); c.framecount() < first+2; time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > 20*time.Second {
			c.t.Fatal("the game is not running")
		}
	}
}

// padsAre checks what the game read in its last frame.
func (c console) padsAre(want string) {
	c.t.Helper()
	c.do("read_range", args{"address": padsAt, "length": 2}).Is("0x0012 [2 bytes]:\n" + want)
}

// The cases share one build of vblank-libretro, and mostly one console.
func TestOnLibretro(t *testing.T) {
	retrotest.Need(t, "nestopia", "gambatte")
	t.Run("first ROM", firstROM)
	c := compattest.ConnectWith(t, mcpserver.Options{Compat: "bizhawk", MaxStates: 1})
	for _, test := range []struct {
		name string
		run  func(console)
	}{
		{"loading", loading}, {"memory", memory}, {"search", search}, {"buttons", buttons},
		{"sequences", sequences}, {"files", files}, {"running", running}, {"Game Boy", gameBoy},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(console{c.In(t), t}) })
	}
}

func firstROM(t *testing.T) {
	elsewhere := t.TempDir()
	for _, name := range []string{"game.nes", "other.nes"} {
		must(t, os.WriteFile(filepath.Join(elsewhere, name), nes(t), 0o666))
	}
	c := console{compattest.Connect(t, "bizhawk", "BIZHAWK_ROM="+filepath.Join(elsewhere, "game.nes")), t}
	c.do("get_info", nil).Has("ROM:        game.nes\n")
	c.awaitFrames()
	c.refuses("load_rom", args{"path": filepath.Join(elsewhere, "other.nes")}, "outside")
}

func TestABadFirstROMStopsTheServer(t *testing.T) {
	for path, want := range map[string]string{filepath.Join(t.TempDir(), "absent.nes"): "BIZHAWK_ROM must name", t.TempDir(): "is the folder"} {
		t.Setenv("BIZHAWK_ROM", path)
		if err := mcpserver.Serve(t.Context(), nil, mcpserver.Options{Compat: "bizhawk"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", path, err, want)
		}
	}
}

func loading(c console) {
	c.do("ping", nil).Is("pong")
	c.refuses("read8", args{"address": 0}, "bizhawk_load_rom", "BIZHAWK_ROM")
	c.refuses("load_rom", args{"path": c.Write("notes.nes", []byte("not a game"))}, "notes.nes")
	c.Write("pads.nes", nes(c.t))
	c.do("load_rom", args{"path": "pads.nes"}).Is("Loaded ROM: pads.nes")
	c.awaitFrames()
	c.do("pause", nil).Is("Emulation paused")
	c.do("get_info", nil).Has("ROM:        pads.nes\nROM hash:   ", "\n\nMemory domains: RAM, WRAM, System Bus\n", "omitted): System Bus", "Buttons: Up, Down, Left, Right, A, B, Start, Select")
	c.do("list_memory_domains", nil).Is("Memory domains:\n  RAM\n  WRAM\n  System Bus")
	want := c.framecount() + 10
	c.do("frame_advance", args{"count": 10}).Is(fmt.Sprint("Advanced 10 frame(s). Framecount: ", want))
}

func memory(c console) {
	c.do("write32", args{"address": 0x300, "value": 0xDEADBEEF, "domain": "RAM"}).Is("Wrote 3735928559 (0xDEADBEEF) → 0x0300 (RAM)")
	c.do("write16", args{"address": 0xB04, "value": 0x1234}).Is("Wrote 4660 (0x1234) → 0x0B04")
	c.do("write8", args{"address": 0x306, "value": 7, "domain": "Main RAM"})
	c.do("read_range", args{"address": 0x300, "length": 7, "domain": "RAM"}).Is("0x0300 [7 bytes, RAM]:\nEF BE AD DE 34 12 07")
	c.do("read8", args{"address": 0x1B00, "domain": "System Bus"}).Is("0x1B00: 239 (0xEF)")
	c.do("read16", args{"address": 0x301}).Is("0x0301: 44478 (0xADBE)")

	c.do("write_range", args{"address": 0x7FF, "bytes": []int{1, 2}}).Is("Wrote 2 bytes → 0x07FF")
	c.do("read8", args{"address": 0, "domain": "ram"}).Is("0x0000: 2 (0x2)")
	c.do("write_range", args{"address": 0, "bytes": []int{4, 3, 2, 1}, "domain": "CartRAM"})
	c.do("read32", args{"address": 0x6000}).Is("0x6000: 16909060 (0x1020304)")
	c.do("read8", args{"address": 0, "domain": "WRAM"}).Is("0x0000: 4 (0x4)")

	c.refuses("read8", args{"address": 0, "domain": "OAM"}, "unknown memory domain: OAM", "RAM, WRAM")
	c.refuses("read16", args{"address": 0x7FF, "domain": "RAM"}, "0x0800", "ends at 0x07FF")
	c.refuses("read8", args{"address": 0x2002}, "nothing at 0x2002")
	c.refuses("write8", args{"address": 0, "value": 256}, "8 bits")
	c.refuses("write_range", args{"address": 0, "bytes": []int{256}}, "bytes")
	c.refuses("write_range", args{"address": 0x1FFF, "bytes": []int{9, 9}}, "0x2000")
	c.do("read8", args{"address": 0x7FF}).Is("0x07FF: 1 (0x1)")
}

func search(c console) {
	c.do("write_range", args{"address": 0x400, "bytes": []int{0x5A, 0xA7, 0, 0x5A, 0xA7, 0, 0x5A, 0xA7}})
	c.do("search_memory", args{"value": 0xA75A, "domain": "RAM"}).Is("2 match(es) for 42842 (0xA75A) (u16) in RAM [scanned 2048 bytes]. Showing all 2.\n0x0400 0x0406")
	c.do("search_memory", args{"value": 0xA75A, "aligned": false, "start": 0x401, "length": 7}).Has("[scanned 7 bytes]", "\n0x0403 0x0406")
	c.do("search_memory", args{"value": 0xA75A, "max_results": 1}).Has("8 match(es)", "[scanned 16384 bytes]. Showing first 1")
	c.do("write8", args{"address": 0x400, "value": 0})
	c.do("search_memory", args{"value": 0x5A, "width": "u8", "addresses": []int{0x400, 0x403, 0x1406}}).Is("2 of 3 candidate(s) still equal 90 (0x5A) (u8). Showing all 2.\n0x0403 0x1406")
	c.do("search_memory", args{"value": 0, "addresses": []int{}}).Is("0 of 0 candidate(s) still equal 0 (0x0) (u16).")
	c.refuses("search_memory", args{"value": 1, "start": 0x800, "domain": "RAM"}, "ends at 0x07FF")
}

func buttons(c console) {
	c.do("press_buttons", args{"buttons": args{"Right": true, "A": true, "B": false}}).Is("Set joypad 1: A+Right")
	c.do("press_buttons", args{"buttons": args{"Start": true, "Z": true}, "player": 2}).Has("Set joypad 2: Start+Z\nNote: \"Z\" was ignored")
	c.padsAre("00 00")
	c.do("frame_advance", nil)
	c.padsAre("81 08")
	c.do("press_buttons", args{"buttons": args{"A": true}})
	c.do("frame_advance", args{"count": 2})
	c.padsAre("00 00")

	c.do("press_buttons_multi", args{"players": []args{{"buttons": args{"Up": true, "P2 B": true}}, {"player": 3, "buttons": args{}}}}).
		Is("Set 2 controller(s) for next frame — P1: P2 B+Up; P3: (none)")
	c.do("press_buttons", args{"buttons": args{}}).Is("Set joypad 1: (all released)")
	c.do("frame_advance", nil)
	c.padsAre("00 02")
	c.refuses("press_buttons", args{"buttons": args{}, "player": 5}, "no player 5")
}

func sequences(c console) {
	none, a := args{"buttons": args{}}, args{"buttons": args{"A": true}}
	pad := args{"name": "pad", "address": padsAt, "width": "u8"}
	c.do("write16", args{"address": framesAt, "value": 0})
	end := c.framecount() + 5
	got := c.do("play_input_sequence", args{
		"frames": []args{a, a, a, none, none}, "screenshot_every": 2, "screenshot_dir": ".",
		"observe_memory": []args{pad, {"name": "n", "address": framesAt, "width": "u16", "domain": "RAM"}},
	}).Is(fmt.Sprintf(`Played 5 frames. Final framecount: %d.
Captured 3 observations.
  obs[0] frame_offset=2 memory={pad=1, n=2} (image 1)
  obs[1] frame_offset=4 memory={pad=0, n=4} (image 2)
  obs[2] frame_offset=5 memory={pad=0, n=5} (image 3)`, end))
	if len(got.Images) != 3 || !isRed(got.Images[0]) || isRed(got.Images[2]) || !isRed(c.picture("obs-0002.png")) {
		c.t.Errorf("the %d pictures are not red while A is held", len(got.Images))
	}

	c.do("play_input_sequence", args{"frames": []args{none, none, a, a}, "stop_on_memory_change": pad, "observe_memory": []args{pad}}).
		Has("Played 3 frames.", "\nStopped early — reason: memory_changed.\nCaptured 1 observation.\n  obs[0] frame_offset=3 memory={pad=1}")
	c.refuses("play_input_sequence", args{"frames": []args{a}, "observe_memory": []args{{"name": "far", "address": 0x9000, "width": "u8"}}}, `"far"`)
	c.refuses("play_input_sequence", args{"frames": []args{}}, "frames is empty")
	c.do("play_input_sequence", args{"frames": []args{none}}).Is(fmt.Sprintf("Played 1 frames. Final framecount: %d.\nCaptured 0 observations.", end+4))
}

func isRed(picture image.Image) bool {
	red, _, blue, _ := picture.At(100, 100).RGBA()
	return red > blue
}

func (c console) picture(name string) image.Image {
	data, err := os.ReadFile(filepath.Join(c.Dir, name))
	must(c.t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	must(c.t, err)
	return picture
}

func files(c console) {
	path := c.Write("shot.png", []byte("old"))
	if got := c.do("screenshot", args{"path": "shot.png"}).Is("Screenshot saved: " + path); got.Images != nil || c.picture("shot.png").Bounds().Dx() != 256 {
		c.t.Error("the picture is not in the file alone")
	}
	for value := range 2 { // more than the server would keep
		c.do("write8", args{"address": 0x300, "value": value})
		c.do("save_state", args{"path": "a.State"}).Is("Saved state to " + filepath.Join(c.Dir, "a.State"))
	}
	c.do("write8", args{"address": 0x300, "value": 9})
	c.do("load_state", args{"path": "a.State"}).Is("Loaded state from a.State")
	c.do("read8", args{"address": 0x300}).Is("0x0300: 1 (0x1)")
	c.refuses("load_state", args{"path": "shot.png"}, "shot.png")
	c.refuses("screenshot", args{"path": "game.nes"}, "named as a game is")
	c.refuses("save_state", args{"path": "GAME.SFC"}, "named as a game is")
	for _, tool := range []string{"screenshot", "save_state", "load_state"} {
		c.refuses(tool, args{"path": filepath.Join(c.t.TempDir(), "out")}, "outside")
	}
}

func running(c console) {
	c.do("write16", args{"address": framesAt, "value": 30000})
	c.do("reset", nil).Is("Core reset")
	c.do("frame_advance", args{"count": 10})
	if n := c.number(c.do("read16", args{"address": framesAt}), `: (\d+)`); n < 1 || n > 10 {
		c.t.Errorf("the game has counted %d frames since the reset", n)
	}
	c.do("unpause", nil).Is("Emulation resumed")
	c.do("play_input_sequence", args{"frames": []args{{"buttons": args{"B": true}}}, "observe_memory": []args{{"name": "pad", "address": padsAt, "width": "u8"}}}).Has("pad=2")
	c.do("press_buttons", args{"buttons": args{"A": true}})
	c.awaitFrames()
	c.padsAre("00 00")
}

func gameBoy(c console) {
	rom := make([]byte, 0x8000)
	copy(rom[0x100:], "\x18\xFE") // a jump to itself
	rom[0x14D] = 0xE7             // the checksum of an empty header
	c.do("load_rom", args{"path": c.Write("idle.gb", rom)})
	c.do("list_memory_domains", nil).Has("\n  WRAM\n  VRAM\n", "System Bus")
	c.do("write16", args{"address": 0x10, "value": 0x1234, "domain": "WRAM"})
	c.do("read16", args{"address": 0xC010}).Is("0xC010: 4660 (0x1234)")
	c.do("search_memory", args{"value": 0xFE18, "length": 0x8000}).Has("\n0x0100")
	c.refuses("read8", args{"address": 0xA000}, "nothing at 0xA000")
	c.refuses("write8", args{"address": 0x100, "value": 0}, "ROM")
}
