// The race detector makes emulation many times slower, and these tests share nothing.

//go:build !race

package mcpserver_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/dfs"
	"github.com/vblank-emu/vblank/internal/media/disk"
)

// An acorn is a machine of Acorn's, with what a test must know to program it.
type acorn struct {
	machine
	model string
	// print and readKey are the system's routines.
	print, readKey string
	atom           bool
}

// suited chooses between what suits a BBC Micro and what suits an Atom.
func suited[T any](m acorn, bbc, atom T) T {
	if m.atom {
		return atom
	}
	return bbc
}

var (
	bbcs   = []string{"bbc-b", "bbc-master"}
	acorns = []string{"bbc-b", "bbc-master", "atom"}
)

func onEach(t *testing.T, models []string, test func(*testing.T, acorn)) {
	for _, model := range models {
		t.Run(model, func(t *testing.T) {
			m := acorn{connect(t).createOrSkip(model), model, "&FFEE", "&FFE0", false}
			if model == "atom" {
				m.print, m.readKey, m.atom = "&FFF4", "&FFE3", true
			}
			test(t, m)
		})
	}
}

// dfsDisk returns an image whose !BOOT, if it has one, is typed at SHIFT+BREAK.
func dfsDisk(t *testing.T, boot string) string {
	t.Helper()
	image, err := dfs.New(1, 80, "TEST", 3)
	if err != nil {
		t.Fatal(err)
	}
	volume, err := dfs.Open(image, 0)
	if err == nil {
		_, err = volume.Write(disk.File{Name: "$.DATA"}, make([]byte, 3000), false)
	}
	if err == nil && boot != "" {
		_, err = volume.Write(disk.File{Name: "$.!BOOT"}, []byte(boot), false)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(image.Data)
}

func TestAcornsNameTheCommandThatInstallsTheirROMs(t *testing.T) {
	c := connect(t)
	for _, model := range acorns {
		c.refuse("create_machine", args{"model": model}, "vblank roms install bbc")
	}
	for _, model := range c.nativeModels() {
		if slices.Contains(acorns, model.Name) && len(model.MissingROMs) == 0 {
			t.Errorf("%s is listed as lacking no ROM", model.Name)
		}
	}
}

func TestMediaAreRefusedWithoutDrives(t *testing.T) {
	m := connect(t).create("6502")
	write(t, m.dir, "game.ssd", dfsDisk(t, ""))
	m.refuseUnchanged("media", args{"op": "list"}, `"drives"`)
	m.refuseUnchanged("load_program", args{"path": "game.ssd"}, "game.ssd", "use model bbc-b")
	m.refuseUnchanged("reset", args{"autoboot": true}, `"boot"`)
	m.refuseUnchanged("reset", args{"hard": false}, "no BREAK key")
}

func TestMediaGoInAndComeOut(t *testing.T) {
	m := connect(t).createOrSkip("bbc-b")
	write(t, m.dir, "game.ssd", dfsDisk(t, "PRINT 6*7\r"))
	m.refuseUnchanged("media", args{"op": "boot"}, "drive 0")
	m.refuseUnchanged("reset", args{"autoboot": true}, "drive 0")
	m.refuseUnchanged("media", args{"op": "eject"}, "empty")
	m.refuseUnchanged("media", args{"op": "format"}, "choose list")
	m.refuseUnchanged("media", args{"op": "insert"}, "path or blank")
	m.refuseUnchanged("media", args{"op": "insert", "path": "game.ssd", "drive": 7}, "7")

	m.do("media", args{"op": "insert", "path": "game.ssd", "read_only": true}).holds(t, `"drive":"0"`, `game.ssd","format":"ssd","read_only":true`)
	m.do("media", args{"op": "insert", "blank": "ssd", "drive": 1}).holds(t, `"drive":"1","medium":"blank.ssd"`)
	m.do("media", args{"op": "boot"}).holds(t, `"booted":true`)
	m.do("run_until_prompt", nil).holds(t, `42\n`)
	for hard, kept := range map[bool]int{true: 0, false: 0xA5} {
		m.do("write_memory", args{"address": "&3000", "hex": "a5"})
		m.do("reset", args{"autoboot": true, "hard": hard}).holds(t, `"booted":true`)
		m.do("run_until_prompt", args{"watch": []string{"peek(&3000)"}}).holds(t, `42\n`, fmt.Sprintf(`"peek(&3000)":%d`, kept))
	}
	m.command("*SAVE X 2000+10").holds(t, `"error":{"message":"Dis`)
	m.command("*SAVE :1.X 2000+10")

	m.refuseUnchanged("media", args{"op": "export", "drive": 1, "path": "game.ssd"}, "overwrite")
	m.refuseUnchanged("media", args{"op": "export", "drive": 1, "path": filepath.Join(t.TempDir(), "out.ssd")}, "outside")
	m.do("media", args{"op": "eject", "drive": 1}).holds(t, "had been written to")
	m.do("step", args{"mode": "back"})
	m.do("media", args{"op": "list"}).holds(t, `"medium":"blank.ssd","format":"ssd","changed":true`)
}

// Going back, a recording and a state each hold the disk as it was then.
func TestMediaAreInHistory(t *testing.T) {
	m := connect(t).createOrSkip("bbc-b")
	m.do("record_input", args{"op": "start"})
	m.do("run_frames", nil)
	empty := m.do("read_registers", nil)
	m.do("run_frames", nil)
	m.do("media", args{"op": "insert", "blank": "ssd"})
	m.do("run_frames", nil)
	blank := m.do("read_registers", nil)
	m.do("run_frames", nil)
	m.command("*SAVE X 2000+10")
	m.do("save_state", args{"path": "saved.vbstate"})
	m.do("record_input", args{"op": "stop", "path": "saved.vbinput"})
	saved := m.hash()

	for _, then := range []answer{blank, empty} {
		m.do("rewind", args{"frames": m.do("read_registers", nil).FrameCount - then.FrameCount})
		equal(t, "the hash after going back", m.hash(), then.StateHash)
	}
	if list := m.do("media", args{"op": "list"}).json; strings.Contains(list, "medium") {
		t.Errorf("before the disk went in, the drives are %s", list)
	}
	m.do("record_input", args{"op": "replay", "path": "saved.vbinput"}).holds(t, `"matches":true`)
	other := m.createOrSkip("bbc-b")
	equal(t, "the hash of the state", other.do("restore_state", args{"path": "saved.vbstate"}).StateHash, saved)
	other.command("*INFO X").holds(t, "002000 000010")
}

func TestBreakKeepsMemory(t *testing.T) {
	onEach(t, acorns, func(t *testing.T, m acorn) {
		m.do("run_basic", args{"source": "10 PRINT 6*7\n20 END"})
		m.do("reset", args{"hard": false})
		m.command("OLD")
		m.command("RUN").holds(t, "42")
		m.do("write_memory", args{"address": "&3000", "hex": "a5"})
		m.do("reset", nil)
		if got := m.do("read_memory", args{"address": "&3000", "length": 1}).Hex; got == "a5" {
			t.Error("memory outlived a power cycle")
		}
	})
}

func TestKeysGoByTheirNumbers(t *testing.T) {
	m := connect(t).createOrSkip("bbc-b")
	const a = `{"key":"A","col":1,"row":4,"internal":65,"inkey":-66`
	for _, key := range []args{{"key": "a"}, {"internal": 65}, {"inkey": -66}, {"col": 1, "row": 4}} {
		equal(t, "the key", m.do("key_down", key).json, a+`,"down":true}`)
		m.do("input", args{"op": "held"}).holds(t, `"keys":["A"],"matrix":[`+a)
		m.do("key_up", key)
	}
	m.refuseUnchanged("key_down", args{"col": 1}, "col with row")
	m.refuseUnchanged("key_down", args{"key": "A", "inkey": -66}, "one way")
	m.refuseUnchanged("key_down", args{"key": "WIBBLE"}, "WIBBLE", "RETURN")
}

func TestKeysOfAC64GoByTheirPlaces(t *testing.T) {
	m := connect(t).create("c64")
	equal(t, "the key", m.do("key_down", args{"col": 7, "row": 4}).json, `{"key":"SPACE","col":7,"row":4,"down":true}`)
	m.refuseUnchanged("key_down", args{"inkey": -66}, "no key")
	m.refuseUnchanged("read_screen", args{"printed": true}, "print_log")
}

func TestPrintedTextHasItsPlaceAndColours(t *testing.T) {
	m := connect(t).createOrSkip("bbc-b")
	m.do("read_screen", args{"printed": true}).holds(t, " 0,1 7/0 7 BBC Computer")
	since := m.do("read_registers", nil).ElapsedCycles
	m.do("run_basic", args{"source": `MODE 1:COLOUR 1:COLOUR 130:PRINT TAB(5,9)"RED":FOR I=1 TO 120:PRINT TAB(0,0);I:NEXT`})
	first := m.do("read_screen", args{"since": since})
	first.holds(t, ` 5,9 1/2 1 RED\n`, `"next_since":`)
	if strings.Contains(first.json, "BBC Computer") {
		t.Errorf("the banner is in %s", first.json)
	}
	m.do("read_screen", args{"printed": true}).holds(t, ` 0,0 1/2 1 120\n`, `"earlier":`)
}

// The same routine is in two banks of sideways RAM, and the tools must tell which ran.
func TestBanksAreToldApart(t *testing.T) {
	m := connect(t).createOrSkip("bbc-master")
	for _, bank := range []string{"bank4", "bank5"} {
		m.do("write_memory", args{"address": "&8000", "space": bank, "hex": "e860"}) // INX, RTS
	}
	m.do("run_asm", args{"timeout_secs": 0.2, "source": `
		.start SEI
		.loop  LDA #4 : STA &FE30 : JSR &8000
		       LDA #5 : STA &FE30 : JSR &8000 : JSR &8000
		       JMP loop`})
	for range 2 {
		got := m.do("run_until", args{"address": "&8000", "space": "bank4", "watch": []string{"romsel"}})
		got.holds(t, `"stopped_reason":"address"`, `"at":{"pc":32768,"bank":"bank4"}`, `"romsel":4`)
	}
	m.do("read_memory", args{"address": "&8000", "length": 2}).holds(t, `"space":"bank4"`, `"paging":{"acccon":`, `"romsel":4}`)
	m.do("trace", nil).holds(t, `bank4:$8000, called from`, `bank5:8001  rts`)
	equal(t, "a bank that never runs", m.do("run_until", args{"address": "&8000", "space": "bank6", "timeout_secs": 0.01}).Reason, "timeout")
	m.refuseUnchanged("run_until", args{"address": "&8000", "space": "bank16"}, "bank15")

	m.do("coverage", args{"op": "start"})
	m.do("profile", args{"op": "start"})
	m.do("run_for_cycles", args{"cycles": 1000})
	m.do("coverage", args{"op": "stop"}).holds(t, `"bank4"`, `"bank5"`)
	m.do("profile", args{"op": "stop"}).holds(t, `"bank4:$8000"`, `"bank5:$8000"`)
}

// Each frame has a row of characters more or less than the last, so that none begins at
// a multiple of any length.
const restless = `
	.start SEI
	.loop  LDA #2 : STA &FE4D
	.wait  BIT &FE4D : BEQ wait
	       INC &70 : LDA &70 : AND #3 : CLC : ADC #30
	       LDX #4 : STX &FE00 : STA &FE01
	       JMP loop`

func TestFramesMayDifferInLength(t *testing.T) {
	m := connect(t).createOrSkip("bbc-b")
	m.do("run_asm", args{"source": restless, "timeout_secs": 0.2})
	var ends []answer // of each frame, from a copy that goes one at a time
	m.do("run_frames", nil)
	fork := machine{m.client, m.do("fork_machine", nil).SessionID}
	lengths := map[int64]bool{}
	for range 45 {
		lengths[fork.do("run_frames", nil).CyclesRun/1024] = true
		ends = append(ends, fork.do("read_registers", nil))
	}
	if len(lengths) < 3 {
		t.Fatalf("the frames have the lengths %v", lengths)
	}

	m.do("run_frames", args{"count": len(ends)})
	var first []string
	for _, i := range []int{len(ends) - 1, 7, 6, 5} {
		var events struct{ Events string }
		got := m.do("frame_events", args{"frame": ends[i].FrameCount})
		got.into(t, &events)
		if line, _, _ := strings.Cut(events.Events, ":"); strings.Count(events.Events, "$FE01=") != 1 || len(line) != 1 || len(got.images) != 1 {
			t.Errorf("frame %d must have one write to the 6845, soon after it begins, but has %q", ends[i].FrameCount, events.Events)
		}
		first = append(first, got.images[0].Bounds().String())
	}
	if first[1] == first[2] || first[2] == first[3] {
		t.Errorf("the charts of frames of different lengths have the sizes %v", first)
	}
	for _, i := range []int{40, 33, 2} {
		m.do("rewind", args{"frames": m.do("read_registers", nil).FrameCount - ends[i].FrameCount})
		equal(t, "the hash after going back", m.hash(), ends[i].StateHash)
	}
}

func TestFilesLoadAtTheAddressesInTheirInf(t *testing.T) {
	m := connect(t).createOrSkip("bbc-b")
	write(t, m.dir, "CODE", "\x60\xa9\x41\x4c\xee\xff")
	write(t, m.dir, "CODE.inf", "$.CODE FF2000 FF2001 6\r\n")
	got := m.call("run_program", args{"path": "CODE"})
	got.holds(t, `"model":"bbc-b"`, `"output":"A`, `"address":8192,"length":6,"entry":8193`)
	write(t, m.dir, "CODE.inf", "CODE")
	m.refuseUnchanged("run_program", args{"path": "CODE"}, "CODE.inf", "addresses are missing")
}

func TestTimeoutNamesTheEmptyDrive(t *testing.T) {
	onEach(t, acorns, func(t *testing.T, m acorn) {
		m.do("type_input", args{"text": suited(m, "*CAT\n", "LOAD \"A\"\n ")})
		m.do("run_until", args{"text": "never", "timeout_secs": 2}).holds(t, suited(m, "--drive 0=blank:ssd", "--drive tape=blank:uef"))
		if got := m.do("media", args{"op": "insert", "blank": suited(m, "ssd", "uef")}).json; strings.Contains(got, "waiting") {
			t.Errorf("with the drive filled: %s", got)
		}
	})
}

func TestJsbeebsBankArgumentsNameTheirSpaces(t *testing.T) {
	m := connect(t).create("6502")
	m.refuseUnchanged("read_memory", args{"address": 0, "bank": 4}, `space "bank4"`)
	m.refuseUnchanged("read_memory", args{"address": 0, "shadow": true}, `space "shadow"`)
}
