package mcpserver_test

import (
	"fmt"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/examples"
	"github.com/vblank-emu/vblank/internal/retrotest"
)

func TestConsoleROMNeedsOnlyItsPath(t *testing.T) {
	retrotest.Need(t, "nestopia")
	source, _ := examples.Files.ReadFile("nes/pads.asm")
	rom, err := asm.Assemble("pads.asm", source, asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c := connect(t)
	write(t, c.dir, "roms/pads.nes", string(rom.Bytes))
	write(t, c.dir, "roms/README.md", "# ROMs\n")

	var got struct {
		Model  string
		Reason string `json:"stopped_reason"`
		Frames int    `json:"frames_run"`
	}
	c.call("run_program", args{"path": "roms/pads.nes", "timeout_secs": 0.5, "screenshot": true}).into(t, &got)
	equal(t, "the run", fmt.Sprint(got), "{libretro timeout 30}")

	var found libraryReply
	c.call("library", args{"op": "run", "path": "roms", "run_secs": 0.1}).into(t, &found)
	equal(t, "programs in the library", found.Total, 1)

	m := c.create("libretro")
	m.do("load_program", args{"path": "roms/pads.nes"})
	var counted struct{ Watch map[string]int }
	m.do("run_frames", args{"count": 20, "watch": []string{"peek($10) > 10"}}).into(t, &counted)
	equal(t, "the game runs", counted.Watch["peek($10) > 10"], 1)

	m.do("record_input", args{"op": "start"})
	m.do("play_input", args{"steps": []args{{"joy1": "a", "frames": 3}, {"frames": 2}}})
	m.do("record_input", args{"op": "stop", "path": "take"}).holds(t, `"length_frames":5`)
	m.do("save_state", args{"path": "state"})
	m.do("record_input", args{"op": "replay", "path": "take"}).holds(t, `"matches":true`)
	m.do("run_frames", args{"count": 4})
	m.do("restore_state", args{"path": "state"}).holds(t, `"frame_count":25`) // it has no registers to show
	m.refuse("run_until", m.with(args{"text": "READY"}), "screen_text")
	m.refuse("disassemble", m.with(args{"address": 0}), "such as c64")

	write(t, c.dir, "out.cue", fmt.Sprintf("FILE \"%s\" BINARY\n", write(t, t.TempDir(), "private.bin", "\x00")))
	c.refuse("run_program", args{"path": "out.cue"}, outside)
	m.refuse("load_program", m.with(args{"path": "out.cue"}), outside)
	c.refuse("run_program", args{"path": "roms/pads.nes", "model": "c64"}, "use model libretro")
}
