package jsbeeb_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vblank-emu/vblank/mcpserver"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

func TestMachines(t *testing.T) {
	c := connect(t)
	made := c.Call("create_machine", args{"unknown": 1}).Has(`"model":"B-DFS1.2"`, `"screenText":"\nBBC Computer 32K\n\nAcorn DFS\n\nBASIC\n\n>"`)
	m := machine{c, read(made).Session}
	m.do("destroy_machine", nil).Is("Session destroyed.")
	m.do("destroy_machine", nil).Is("Session destroyed.")
	m.refuses("read_registers", nil, "no session with id", "create_machine")
	c.Refused("create_machine", args{"model": "Electron"}, "Electron", "Master")
	c.Refused("create_machine", args{"station_id": 42}, "give econet")
	c.Refused("create_machine", args{"model": "Atom", "tube": true}, "an Atom takes no tube")

	m = create(c, args{"econet": true, "station_id": 42, "tube": true})
	m.command("PRINT ~HIMEM").Has("8000")
	equal(t, "the host's station number", read(m.do("read_memory", args{"address": 0xFE18, "length": 1})).Bytes, []int{42})
}

func TestRunsSayHowTheyEnded(t *testing.T) {
	c := connectWith(t, mcpserver.Options{MaxMachines: 1}) // so that none may be left behind
	c.Refused("run_disc", args{"image_path": "absent.ssd"}, "absent.ssd")
	c.Call("run_basic", args{"source": "10 PRINT 1/0", "screenshot": false}).Has(`"error":{"message":"Division by zero","line":10}`)
	endless := c.Call("run_basic", args{"source": "10 PRINT \"HI\"\n20 GOTO 20", "timeout_secs": 0.2}).Has("HI", `"completed":false,"stopped_reason":"timeout"`)
	equal(t, "the picture", endless.Images[0].Bounds().Size(), image.Pt(1792, 1200))

	m := create(c, nil)
	before := read(m.do("run_frames", nil))
	after := read(m.do("run_frames", args{"count": 3}).Has(`"frames_run":3`, `"completed":true`))
	equal(t, "frames", after.Frames, before.Frames+3)
	equal(t, "their length", (after.CyclesRun+50)/100, 1200)
	m.refuses("run_frames", args{"count": 10001}, "count")
	m.do("run_until_address", args{"address": 0x900, "timeout_secs": 0.01}).Has(`"reached":false`, `"stopped_reason":"timeout"`)
	m.do("run_until_address", args{"address": 0xDC1C}).Has(`"reached":true`, `"stopped_reason":"address"`, `"pcHex":"0xDC1C"`, `"p":{"_byte":`)
}

func TestMemory(t *testing.T) {
	m := create(connect(t), args{"model": "Master"})
	code := []int{0xA9, 0xAB, 0xBD, 0xCD, 0xAB, 0xD0, 0xFE, 0x41, 0x42, 0, 0, 0, 0, 0, 0, 0, 0x7E}
	m.do("write_memory", args{"address": 0x9F0, "bytes": code}).Is("Wrote 17 byte(s) at 0x9F0.")
	got := m.do("read_memory", args{"address": 0x9F0, "length": 17}).Has(`"address":2544,"addressHex":"0x9F0"`, `"paging":{"romsel":12,"acccon":24}`,
		`"hexDump":"09F0  A9 AB BD CD AB D0 FE 41 42 00 00 00 00 00 00 00  |.......AB.......|\n0A00  7E`+strings.Repeat(" ", 47)+`|~|"`)
	equal(t, "bytes", read(got).Bytes, code)
	m.do("disassemble", args{"address": 0x9F0, "count": 3}).Is("09F0  a9 ab     LDA #$ab\n09F2  bd cd ab  LDA $abcd,X\n09F5  d0 fe     BNE $09f5")

	places := []args{{"address": 0x8000, "bank": 4}, {"address": 0x8000, "bank": 5, "shadow": true}, {"address": 0x3000, "shadow": true}, {"address": 0x3000, "shadow": false}}
	for i, place := range places {
		place["bytes"], place["length"] = []int{i + 1}, 1
		m.do("write_memory", place)
	}
	for i, place := range places {
		equal(t, fmt.Sprint(place), read(m.do("read_memory", place)).Bytes, []int{i + 1})
	}
	m.do("read_memory", places[1]).Has(`"paging":{"romsel":12,"acccon":24,"bank":5,"shadow":true}`)
	equal(t, "the vectors' length", len(read(m.do("read_memory", args{"address": 0xFFFA})).Bytes), 6)
	m.refuses("read_memory", args{"address": 0x7FFF, "bank": 4, "shadow": true}, "&8000")
	m.refuses("read_memory", args{"address": "0x10"}, "address", "integer")
	m.refuses("write_memory", args{"address": 0, "bytes": []int{256}}, "256")

	path := m.Write("dump.prg", []byte("old"))
	m.do("save_memory", args{"address": 0x8000, "length": 1, "bank": 5, "path": "dump.prg"}).Has(`"saved":1`, `"bank":5`, "Saved 1 bytes from $8000 to dump.prg")
	saved, err := os.ReadFile(path)
	must(t, err)
	equal(t, "the file", saved, []byte{2})
	m.refuses("save_memory", args{"address": 0, "length": 1, "path": filepath.Join(t.TempDir(), "out")}, "outside", "--root")
}

func TestBreakpointsAndCoverage(t *testing.T) {
	m := create(connect(t), nil)
	m.do("write_memory", args{"address": 0x900, "bytes": []int{0xA2, 5, 0xCA, 0xD0, 0xFD, 0x8E, 0, 0x0A, 0x60}}) // count down from 5, and store the 0
	m.do("set_breakpoint", args{"address": 0x900}).Is(`{"breakpoint_id":1,"type":"execute","address":2304,"addressHex":"0x0900"}`)
	m.do("set_breakpoint", args{"address": 0xA00, "type": "write"})
	m.do("type_input", args{"text": "CALL &900"}).Has(`"completed":false,"stopped_reason":"breakpoint","breakpoint":{"id":1,"type":"execute","address":2304}`, `"pc":2304`)
	m.do("start_coverage", nil)
	hit := m.do("run_for_cycles", args{"cycles": 10000}).Has(`"breakpoint":{"id":2,"type":"write","address":2560,"value":0}`, `"pc":2312`)
	equal(t, "cycles", read(hit).CyclesRun, 30)
	m.do("stop_coverage", args{"max_hot_spots": 1}).Is(`{"instructions_executed":12,"unique_addresses":4,` +
		`"ranges":[{"start":2304,"end":2309,"addresses":4,"count":12}],"ranges_total":1,"hot_spots":[{"address":2306,"count":5}]}`)
	m.do("clear_breakpoint", args{"id": 2}).Is("Breakpoint 2 removed")
	m.refuses("clear_breakpoint", args{"id": 2}, "2")

	m.do("start_coverage", nil)
	m.do("set_breakpoint", args{"address": 0x8003, "bank": 4}).Has(`"bank":4`)
	m.do("set_breakpoint", args{"address": 0x8003, "bank": 14})
	m.do("type_input", args{"text": "*HELP"}).Has(`"breakpoint":{"id":4,"type":"execute","address":32771,"bank":14}`)
	m.do("stop_coverage", nil).Has(`"bank":15,`)
	m.do("clear_breakpoint", args{"id": 0}).Is("All breakpoints cleared")
	m.do("run_until_prompt", nil).Has("DFS 1.20", `"stopped_reason":"prompt"`)
}

func TestKeys(t *testing.T) {
	m := create(connect(t), nil)
	for _, key := range []args{{"key": "a"}, {"internal": 66}, {"inkey": -66}, {"col": 2, "row": 4}, {"key": "QUOTE"}, {"key": "K1"}} {
		m.do("key_down", key)
		m.do("run_frames", args{"count": 3, "clear": false})
		m.do("key_up", key)
	}
	m.do("run_frames", nil).Has("AXAX:1")

	const colon = `[{"name":"COLON_STAR","col":8,"row":4,"internal":72,"inkey":-73}]`
	m.do("key_down", args{"key": "QUOTE"}).Is(`{"pressed":` + colon + `,"message":"Key down: QUOTE"}`)
	m.do("keyboard_state", nil).Is(`{"held_keys":` + colon + `,"typing_pending":false}`)
	m.do("key_up", args{"internal": 72}).Is(`{"released":` + colon + `,"message":"Key up: COLON_STAR"}`)
	m.refuses("key_down", args{"key": "HYPER"}, "HYPER", "COLON_STAR")
	m.refuses("key_down", args{"key": "A", "internal": 66}, "in one way")

	m.do("set_breakpoint", args{"address": 0xFFEE})
	m.do("key_down", args{"key": "SHIFT"})
	m.do("type_input", args{"text": "XY"}).Has(`"completed":false`, `"untyped":"Y\n"`)
	m.refuses("key_down", args{"key": "A"}, "release_all_keys")
	m.do("release_all_keys", nil).Has(`"name":"SHIFT"`, `"cancelled_typing":true`)
	m.do("keyboard_state", nil).Is(`{"held_keys":[],"typing_pending":false}`)
	m.do("clear_breakpoint", args{"id": 0})

	m.do("reset", nil)
	m.do("load_basic", args{"source": "10 REPEAT UNTIL ?&70:PRINT INKEY(0)"})
	for flush, want := range map[bool]string{false: "  88", true: "  -1"} {
		m.do("write_memory", args{"address": 0x70, "bytes": []int{0}})
		m.do("type_input", args{"text": "RUN"})
		m.do("key_down", args{"key": "X"})
		m.do("run_frames", args{"count": 3})
		if m.do("key_up", args{"key": "X"}); flush {
			m.do("flush_keyboard_buffer", nil)
		}
		m.do("write_memory", args{"address": 0x70, "bytes": []int{1}})
		m.do("run_until_prompt", nil).Has(want)
	}
}

func TestSound(t *testing.T) {
	m := create(connect(t), nil)
	m.refuses("stop_sound_capture", nil, "start")
	m.do("load_basic", args{"source": "10 SOUND 1,-15,100,20:SOUND 0,-5,5,20"})
	m.do("start_sound_capture", nil)
	m.do("run_frames", args{"count": 20}) // in which the beep at power-on ends
	m.command("RUN")
	m.do("read_sound_state", nil).Has("CH0: tone=", "\nCH2: tone=237 (527.4Hz) vol=0\nCH3: noise=5 vol=10\nLatched register: 0x60\nLFSR: 0x")
	m.do("stop_sound_capture", args{"max_entries": 6}).Has("Showing last 6 of 8 writes:\n", ": 0x9f CH0 vol atten=15 (silent)\n",
		": 0xd0 CH2 vol atten=0\n", ": 0xcd CH2 tone lo=13\n", ": 0x0e CH2 tone hi=14\n", ": 0xfa CH3 vol atten=10\n", ": 0xe5 Noise: 5")
}

func TestStates(t *testing.T) {
	c := connectWith(t, mcpserver.Options{MaxStates: 2})
	m, other := create(c, nil), create(c, args{"video_nula": true})
	m.command("A%=42")
	saved := read(m.do("save_state", args{"label": "forty-two"}))
	last := read(other.do("save_state", nil))
	m.refuses("save_state", nil, "delete_state")
	m.refuses("save_state", args{"label": strings.Repeat("x", 500)}, "label")

	m.do("type_input", args{"text": "A%=99"})
	before := read(m.do("read_registers", nil))
	m.do("restore_state", args{"state_id": saved.State})
	after := read(m.do("read_registers", nil))
	equal(t, "the counts", [2]int{after.Cycles, after.Frames}, [2]int{saved.Cycles, before.Frames})
	equal(t, "the output", strings.Fields(read(m.command("P.A%")).ScreenText), []string{"P.A%", "42", ">"})
	other.refuses("restore_state", args{"state_id": saved.State}, "video_nula false there, true here")
	create(c, args{"model": "B1770"}).refuses("restore_state", args{"state_id": saved.State}, "bbc-b")

	m.do("destroy_machine", nil)
	listed := func(a args) (ids []string) {
		for _, s := range compattest.JSON[struct{ States []result }](c.Call("list_states", a)).States {
			ids = append(ids, s.State)
		}
		return ids
	}
	equal(t, "all", listed(nil), []string{last.State, saved.State})
	m.do("list_states", nil).Has(`"label":"forty-two"`, `"fitted":{"tube":false,"econet":false,"video_nula":false}`)
	equal(t, "one machine's", listed(m.with(nil)), []string{saved.State})
	c.Call("delete_state", args{"state_id": saved.State})
	c.Refused("delete_state", args{"state_id": saved.State}, "list_states")
	equal(t, "the rest", listed(nil), []string{last.State})
	other.do("save_state", nil)
}

// disc has a !BOOT that types a line.
func disc(line string) []byte {
	const exec, sectors = 3, 800
	image := make([]byte, 0x200)
	copy(image[8:], "!BOOT  $")
	copy(image[0x105:], []byte{8, exec<<4 | sectors>>8, sectors & 0xFF, 0, 0, 0, 0, byte(len(line) + 1), 0, 0, 2})
	return slices.Concat(image, []byte(line+"\r"), bytes.Repeat([]byte{0}, 0xFF-len(line)))
}

func TestDiscs(t *testing.T) {
	m := create(connect(t), nil)
	path := m.Write("sum.ssd", disc("PRINT 6*7"))
	m.refuses("reset", args{"autoboot": true}, "drive 0 is empty")
	m.refuses("load_disc", args{"image_path": path, "image_ref": "file:sum.ssd"}, "either")
	m.refuses("load_disc", args{"image_path": m.Write("junk.ssd", []byte("ten bytes!"))}, "junk.ssd")
	m.do("load_disc", args{"image_ref": "file:sum.ssd", "drive": 1}).Has(`sum.ssd","drive":1`, "Disc image loaded: file:sum.ssd")
	m.command("*INFO :1.!BOOT").Has("00000A 002")

	m.do("set_breakpoint", args{"address": 0xFFEE})
	m.do("type_input", args{"text": "X"})
	m.do("boot_disc", args{"image_path": "sum.ssd"}).Has(`"image_path":"sum.ssd"`, `"booting":true,"cancelled_typing":true,"shift_held_at_reset":true,"booted":true`)
	m.do("run_frames", nil).Has(`"frames_run":0`, `"cycles_run":0`, `"stopped_reason":"pending_breakpoint"`, `"pc":65518`)
	m.do("clear_breakpoint", args{"id": 0})
	m.do("run_until_prompt", nil).Has("BBC Computer 32K", "  42")

	m.do("key_down", args{"key": "SHIFT"})
	m.do("reset", nil).Is(`{"reset":true,"hard":true,"cancelled_typing":false}`)
	m.do("run_for_cycles", args{"cycles": 1000000, "clear": false})
	m.do("key_up", args{"key": "SHIFT"})
	m.do("run_until_prompt", nil).Has("  42")

	for hard, want := range map[bool]int{false: 7, true: 0} {
		m.do("write_memory", args{"address": 0x3000, "bytes": []int{7}})
		m.do("reset", args{"hard": hard})
		m.do("run_until_prompt", nil).Has("BBC Computer")
		equal(t, "memory", read(m.do("read_memory", args{"address": 0x3000, "length": 1})).Bytes, []int{want})
	}
	m.Call("run_disc", args{"image_path": path, "timeout_secs": 3, "screenshot": false}).Has(`sum.ssd","disc":`, `"booted":true`, "  42")
}

func TestTape(t *testing.T) {
	// A header, and then a carrier tone, one byte and a carrier tone.
	const tape = "UEF File!\x00\x0A\x00" + "\x10\x01\x02\x00\x00\x00\xDC\x05" + "\x00\x01\x01\x00\x00\x00Q" + "\x10\x01\x02\x00\x00\x00\xDC\x05"
	m := create(connect(t), nil)
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	must(t, errors.Join(archive.AddFS(fstest.MapFS{"Q.UEF": {Data: []byte(tape)}}), archive.Close()))
	m.do("load_tape", args{"image_path": m.Write("q.zip", zipped.Bytes())}).Is(`{"tape":"Q.UEF"}`)
	m.do("set_breakpoint", args{"address": 0xFE09, "type": "read"})
	m.do("type_input", args{"text": "*TAPE\n*CAT"})
	for tries := 0; !strings.Contains(m.do("run_frames", args{"count": 100}).Text, `"value":81}`); tries++ {
		if tries == 5 {
			t.Fatal("the ACIA never gave the Q")
		}
	}
	m.refuses("load_tape", args{"image_path": m.Write("sum.ssd", disc(""))}, "sum.ssd")
}

func TestAtom(t *testing.T) {
	m := create(connect(t), args{"model": "Atom"})
	m.command("PRINT 6*7").Has("  42>")
	picture := m.do("screenshot", args{"active_only": false}).Images[0]
	equal(t, "the picture", picture.Bounds().Size(), image.Pt(1024, 625))
	m.do("reset", args{"hard": false})
	m.do("run_until_prompt", nil).Has("ACORN ATOM")
	m.refuses("key_down", args{"internal": 66}, "MINUS_EQUALS")
	for tool, words := range map[string]string{"flush_keyboard_buffer": "no keyboard buffer", "read_sound_state": "no sound chip", "boot_disc": "*DOS"} {
		m.refuses(tool, nil, words)
	}
}
