//go:build unix

package libretro

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/chunks"
)

// The toy core's RAM.
const (
	toyFrames = iota
	toyOrder
	toyColour
	toyDisc
	toyPad
	toyWord = 8
)

var buildToy = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("cc", "-shared", "-fPIC", "-w", "-o", filepath.Join(built, "toy_libretro.so"), "testdata/toy.c").CombinedOutput()
})

func toy(t *testing.T, rom string) rig {
	t.Helper()
	if output, err := buildToy(); errors.Is(err, exec.ErrNotFound) {
		t.Skip("the toy core needs a C compiler")
	} else if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return newRig(t, testOptions(t, "toy")).load(machines.Program{Name: "game.toy", File: []byte(rom)})
}

func TestCrashEndsOnlyThatGame(t *testing.T) {
	r, other := toy(t, "x"), toy(t, "x")
	r.poke("save", 0, 9)
	good, folder := r.run(3).Snapshot(true), r.process.folder
	crash := func() {
		t.Helper()
		r.poke("", toyOrder, 'c')
		r.refused(r.try(1), "core toy has crashed", "SIGSEGV", "toy prints", "reset")
		r.refused(r.try(1), "core toy has crashed")
	}
	crash()
	r.refused(r.Restore(r.Snapshot(false)), "crashed")
	if _, err := os.Stat(folder); err == nil {
		t.Error("its folder is still there")
	}
	other.run(1)

	r.must(r.Reset(t.Context()))
	r.run(1).expect("the save RAM", "save", 0, 9)
	crash()
	r.must(r.Restore(good))
	r.run(1).expect("the count", "", toyFrames, 4)
	crash()
	r.load(machines.Program{Name: "game.toy", File: []byte("x")}).run(1)
}

func TestHang(t *testing.T) {
	r := toy(t, "x")
	r.poke("", toyOrder, 'h')
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := r.Run(ctx, machines.Limit{Frames: 1}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled run gives %v", err)
	}
	p := r.process
	p.timeout = 20 * time.Millisecond
	if r.refused(r.try(1), "core toy hangs"); p.child.Ended() == nil {
		t.Error("the process lives on")
	}
	r.must(r.Reset(t.Context()))
	r.run(1)
}

func TestHungHostEndsWithItsPipe(t *testing.T) {
	r := toy(t, "x")
	r.poke("", toyOrder, 'h')
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := r.Run(ctx, machines.Limit{Frames: 1})
	r.refused(err, "deadline")
	r.must(r.process.requests.Close())
	if r.process.child.Stop(10 * time.Second); !r.process.child.Ended().Success() {
		t.Errorf("it ended with %v", r.process.child.Ended())
	}
}

func TestCloseLeavesNothing(t *testing.T) {
	r := toy(t, "x")
	p := r.process
	r.must(r.Close())
	if _, err := os.Stat(p.folder); err == nil || p.child.Ended() == nil {
		t.Error("its folder or its process is still there")
	}
	r.refused(r.Reset(t.Context()), "closed")
}

func TestBadHostsAndCores(t *testing.T) {
	r := toy(t, "x")
	load := func(rom string) error {
		_, err := r.Load(t.Context(), machines.Program{Name: "game.toy", File: []byte(rom)})
		return err
	}
	r.refused(load("g"), "core toy", "only software rendering")
	r.refused(load("a"), "core toy has crashed", "while loading", "BIOS in "+r.options.SystemFolder)

	r.options.Folders = []string{t.TempDir()}
	r.must(os.WriteFile(filepath.Join(r.options.Folders[0], "toy_libretro.so"), []byte("cut short"), 0o666))
	r.refused(load("x"), "core toy", "cannot be opened")

	t.Setenv(garbleVariable, "1")
	r.options.Host = os.Args[0]
	r.refused(load("x"), "core toy")
	r.run(2).expect("the first game's count", "", toyFrames, 2)
}

func TestDamagedStateLeavesTheGameRunning(t *testing.T) {
	r := toy(t, "x").run(3)
	list := r.Snapshot(false).Chunks()
	list[2] = chunks.Of("core", (&stored{own: "junk"}).coreFields)
	s, err := r.Decode(list)
	r.must(err)
	r.refused(r.Restore(s), "does not take the state")
	r.run(1).expect("the count", "", toyFrames, 4)
}

// Files that users have saved must go on loading.
func TestFirstStoredFormat(t *testing.T) {
	r := toy(t, "x")
	s, err := r.Decode([]machines.Chunk{
		{Name: "game", Version: 1, Data: []byte("\x06toy\x021\x10game.toy\x80\x012d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881")},
		{Name: "console", Version: 1, Data: []byte("\x0E\x02\x00\x00\x00\x00\x00\x00\x00\x02\x14toy_colour\x08blue")},
		{Name: "core", Version: 1, Data: []byte("\x40\x07" + strings.Repeat("\x00", 31) + "\x20sixteen bytes...")},
		{Name: "picture", Version: 1, Data: []byte("\x14\x01\x00\x01\x00\x01\x00\x00\x00\x63\x00")},
	})
	r.must(err)
	r.must(r.Restore(s))
	if red, _ := r.colour(0, 0); red != 0x63 || r.Now().Frames != 7 {
		t.Errorf("frame %d has %d of red", r.Now().Frames, red)
	}
	r.run(1).expect("the count", "", toyFrames, 8)
	r.expect("the option", "", toyColour, 'b')
	r.expect("the pad", "", toyPad, 1)
	r.expect("the save RAM", "save", 0, 's')
}

func TestLastPicture(t *testing.T) {
	r := toy(t, "x")
	shows := func(what string, want uint8) {
		t.Helper()
		if red, _ := r.colour(3, 0); red != want {
			t.Errorf("%s shows frame %d, want %d", what, red, want)
		}
	}
	shows("a new console", 0)
	r.poke("", toyOrder, 'r')
	r.run(41)
	shows("a core that repeats its picture", 40)
	with, without := r.Snapshot(true), r.run(1).Snapshot(false)
	r.run(9).must(r.Restore(with))
	shows("a snapshot", 40)
	r.run(1)
	shows("a repeat after a snapshot", 40)
	r.must(r.Restore(without))
	shows("a snapshot with no picture", 44)
	r.expect("the count after looking ahead", "", toyFrames, 42)

	if red, _ := toy(t, "t").run(7).colour(0, 0); red != 7 {
		t.Error("a turn to the left must bring the top right to the top left")
	}
}

func TestShutdown(t *testing.T) {
	r := toy(t, "x")
	r.poke("", toyOrder, 's')
	if stop, err := r.Run(t.Context(), machines.Limit{}); err != nil || stop.Reason != machines.Halted || r.Now().Frames != 10 {
		t.Errorf("stopped at frame %d with %q and %v", r.Now().Frames, stop.Reason, err)
	}
}

func TestOperations(t *testing.T) {
	for _, rom := range []string{"0", "2"} {
		r := toy(t, rom).run(1)
		r.op("options", `{"match":"COLOUR"}`, `"value":"red"`, `"description":"Colour"`, `"blue"`)
		r.refused(r.tryOp("set_option", `{"key":"toy_colour","value":"green"}`), "green", "blue")
		r.refused(r.tryOp("set_option", `{"key":"toy_size","value":"red"}`), "toy_size")
		r.op("set_option", `{"key":"toy_colour","value":"Blue"}`)
		r.run(1).expect("the option", "", toyColour, 'b')
		r.must(r.Reset(t.Context()))
		r.run(1).expect("the option after a reset", "", toyColour, 'b')
	}
	r := toy(t, "x").run(5)
	r.op("log", "", "warning: toy has -3 of 0bee, ?% and 2147483648")
	r.op("soft_reset", "")
	r.expect("the count", "", toyFrames, 0)
	r.op("set_disc", `{"disc":3}`)
	r.expect("the disc", "", toyDisc, 2)
	r.op("info", "", `"discs":3,"disc":3`, `"frame_rate":50`)
	r.refused(r.tryOp("set_disc", `{"disc":4}`), "1 to 3")

	r.must(r.SetPad(t.Context(), 1, []string{"r3", "b"}))
	r.run(1).expect("the mask's low byte", "", toyPad, 1)
	r.expect("the mask's high byte", "", toyPad+1, 0x80)
}

func TestROMFolderIsNotWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.toy")
	r := toy(t, "x")
	r.must(os.WriteFile(path, []byte("x"), 0o666))
	r.load(machines.Program{Name: path, Path: path, File: []byte("x")}).run(1)
	if files, err := os.ReadDir(filepath.Dir(path)); err != nil || len(files) != 1 {
		t.Errorf("the folder has %v (%v)", files, err)
	}
}

func TestMegaDriveWordsAreHighByteFirst(t *testing.T) {
	rom := make([]byte, 1024)
	copy(rom[0x100:], "SEGA MEGA DRIVE ")
	r := toy(t, "x").load(machines.Program{Name: "game.md", File: rom})
	r.poke("", toyWord+1, 0x56, 0x78)
	got := make([]byte, 3)
	if _, err := r.ReadMemory(t.Context(), "", toyWord, got); err != nil || string(got) != "\x12\x56\x78" || !r.Info().BigEndian {
		t.Errorf("read %x (%v)", got, err)
	}
	r.expect("a byte at an odd address", "", toyWord+1, 0x56)
}

func TestRAMThatShowsOnlyInStates(t *testing.T) {
	const last = 2<<20 - 1
	r := toy(t, "p")
	r.run(3).expect("the count", "ram", toyFrames, 3)
	before := r.Snapshot(false)
	r.poke("ram", toyFrames, 40)
	r.poke("ram", last, 7)
	r.run(2).expect("the count after a write", "ram", toyFrames, 42)
	r.expect("the last byte", "ram", last, 7)
	r.must(r.Restore(before))
	r.expect("the count after a restore", "ram", toyFrames, 3)
}
