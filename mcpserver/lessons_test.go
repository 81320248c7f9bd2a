package mcpserver_test

// Each test here is a lesson from what goes wrong for the users of other emulators and
// their servers. Its comment says what happened to them.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/mcpserver"
)

// holds checks that a reply's JSON has each of the phrases.
func (a answer) holds(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(a.json, phrase) {
			t.Errorf("%.600s lacks %s", a.json, phrase)
		}
	}
}

// A timeout, a jam and a breakpoint looked alike, and lost the output.
func TestLessonWaysToStopAreToldApart(t *testing.T) {
	m := connect(t).create("c64")
	const printA = " lda #65\n jsr $ffd2\n"
	m.do("set_breakpoint", args{"address": "$CFFF", "type": "write"})
	for reason, ending := range map[string]string{
		"prompt":     " rts",
		"input":      " jsr $ffcf\n rts",
		"exit":       " lda #3\n sta $d7ff\n rts",
		"halted":     " !byte 2",
		"timeout":    "spin inc $02\n jmp spin",
		"breakpoint": " sta $cfff\n rts",
	} {
		got := m.do("run_asm", args{"source": printA + ending, "timeout_secs": 0.2, "screenshot": true})
		equal(t, "the reason, output and images", []any{got.Reason, strings.TrimSpace(got.Output), len(got.images)}, []any{reason, "A", 1})
		if (got.ExitCode != nil) != (reason == "exit") || reason == "exit" && *got.ExitCode != 3 {
			t.Errorf("%s gave %s", reason, got.json)
		}
	}
	got := m.do("run_basic", args{"source": `10 PRINT "HI":GOTO 10`, "timeout_secs": 0.5, "screenshot": true})
	if got.Reason != "timeout" || got.Error != nil || !strings.HasPrefix(got.Output, "HI\nHI\n") || len(got.images) != 1 {
		t.Errorf("an endless listing gave %s", got.json)
	}
}

// A BASIC error counted as success, and a pause as the end.
func TestLessonErrorsAndWaitsAreNotSuccess(t *testing.T) {
	m := connect(t).create("c64")
	m.do("run_basic", args{"source": "10 PRINT 1/4\n20 PRINT 1/0"}).holds(t, `"output":" .25\n`, `"error":{"message":"DIVISION BY ZERO","line":20}`)
	equal(t, "waiting for a line", m.do("run_basic", args{"source": "10 INPUT A"}).Reason, "input")
	equal(t, "waiting for a key", m.do("run_basic", args{"source": `10 GET K$:IF K$="" THEN 10`}).Reason, "input")

	const timed = "10 T=TI+100\n20 GET K$:IF K$=\"\" AND TI<T THEN 20\n30 PRINT \"LATE\""
	equal(t, "part of a timed wait", m.do("run_basic", args{"source": timed, "timeout_secs": 1}).Reason, "timeout")
	got := m.do("run_until_prompt", nil)
	equal(t, "the rest of it", []any{got.Reason, got.Output, got.Error}, []any{"prompt", "LATE\n", nil})
}

// Screen text kept what had been erased, and missed pokes.
func TestLessonScreenTextIsWhatIsDisplayed(t *testing.T) {
	m := connect(t).create("c64")
	m.do("run_basic", args{"source": `10 PRINT "GONE{clr}":POKE 1024,16:POKE 1025,15`})
	if text := m.do("read_screen", nil).Text; !strings.HasPrefix(text, "PO\n") || strings.Contains(text, "GONE") {
		t.Errorf("the screen is %q", text)
	}
}

// Printing 1,000 numbers returned 87 KB, and reading 256 bytes 2 KB.
func TestLessonRepliesAreLittleLargerThanTheirContent(t *testing.T) {
	m := connect(t).create("c64")
	got := m.do("run_basic", args{"source": "10 FOR I=1 TO 1000:PRINT I:NEXT", "timeout_secs": 100})
	if !strings.HasSuffix(got.Output, " 999\n 1000\n") || len(got.json) > len(got.Output)+1000+500 { // a newline takes two bytes
		t.Errorf("%d bytes of output took %d", len(got.Output), len(got.json))
	}
	if got := m.do("read_memory", args{"address": 0x400, "length": 256}); len(got.json) > 512+64 {
		t.Errorf("256 bytes took %d", len(got.json))
	}
}

// Finding a lives counter took 263 calls, and steering one move 33.
func TestLessonSearchAndScriptsRunInTheServer(t *testing.T) {
	m := connectWith(t, mcpserver.Options{}, "", "../examples/c64").create("c64")
	m.do("run_program", args{"path": "starfall.asm", "timeout_secs": 0.5})
	m.do("search_memory", args{"value": 3})
	lives := m.do("run_until", args{"text": "LIVES 2", "watch": []string{"lives"}}).Watch["lives"]
	m.do("search_memory", args{"compare": "decreased", "narrow": true}).holds(t, fmt.Sprintf(`"count":1,"addresses":[%d]`, lives))

	got := m.do("play_input", args{
		"steps": []args{{"joy2": "right", "frames": 20}, {"joy2": "left+fire", "frames": 5}, {"frames": 5}},
		"watch": []string{"peek(ship_x)"},
	})
	equal(t, "where one call steers the ship", got.Watch["peek(ship_x)"], 86+20*2-5*4)
}

// Timing a loop of 1,281 cycles took seven calls, and read up to 3,477.
func TestLessonARoutineIsTimedInOneCall(t *testing.T) {
	m := connect(t).create("c64")
	m.do("assemble", args{"source": "delay ldx #0\nloop dex\n bne loop\n rts"})
	var stalled, interrupted bool
	for range 20 {
		got := m.do("call_routine", args{"address": "delay"})
		got.holds(t, `"stopped_reason":"returned"`, fmt.Sprintf(`"cycles":%d,`, 1281+6))
		stalled = stalled || !strings.Contains(got.json, `"stalled_cycles":0`)
		interrupted = interrupted || !strings.Contains(got.json, `"interrupt_cycles":0`)
	}
	equal(t, "whether some calls were stalled, and some interrupted", []bool{stalled, interrupted}, []bool{true, true})
}

// Reading I/O cleared a timer's flag, and a refused read left another ROM paged in.
// TestNoLookChangesTheState tries every read-only tool.
func TestLessonLookingChangesNothing(t *testing.T) {
	m := connect(t).create("c64")
	m.do("run_asm", args{"source": " sei\nspin inc 2\n jmp spin", "timeout_secs": 0.2})
	before := m.hash()
	for range 2 {
		equal(t, "the CIA's interrupt flags", m.do("read_memory", args{"address": "$DC0D", "length": 1}).Hex, "81")
	}
	m.refuse("read_memory", m.with(args{"address": "$FFFF", "length": 2, "space": "ram"}), "past the end")
	equal(t, "the hash", m.hash(), before)
}

// A read came from an unnamed bank, and misled the diagnosis.
func TestLessonReadsNameTheirBank(t *testing.T) {
	m := connect(t).create("c64")
	m.do("write_memory", args{"address": "$E000", "bytes": []int{1, 2, 255}})
	rom, ram := m.do("read_memory", args{"address": "$E000", "length": 3}), m.do("read_memory", args{"address": "$E000", "length": 3, "space": "ram"})
	if rom.Space != "kernal" || ram.Space != "ram" || rom.Hex == ram.Hex || ram.Hex != "0102ff" {
		t.Errorf("$E000 gave %s and %s", rom.json, ram.json)
	}
}

// After a breakpoint, a run of 1,000 cycles took 75,987.
func TestLessonNoBudgetIsCarriedOver(t *testing.T) {
	m := connect(t).create("c64")
	m.do("run_asm", args{"source": spin, "timeout_secs": 0.1})
	m.do("set_breakpoint", args{"address": "spin", "temporary": true})
	equal(t, "the reason", m.do("run_for_cycles", args{"cycles": 100_000}).Reason, "breakpoint")
	if got := m.do("run_for_cycles", args{"cycles": 1000}); got.Reason != "cycles" || got.CyclesRun < 1000 || got.CyclesRun > 1060 {
		t.Errorf("1000 cycles gave %s", got.json)
	}
}

// Typing that a breakpoint cut short swallowed a later SHIFT, and characters were
// dropped or changed without a word.
func TestLessonTypingIsVisibleAndFaithful(t *testing.T) {
	m := connect(t).create("c64")
	m.do("set_breakpoint", args{"address": "$0277", "type": "write", "temporary": true}) // the key buffer
	cut := m.do("type_input", args{"text": "!!!!!", "no_return": true})
	untyped := cut.Untyped
	if !strings.HasPrefix(untyped, "!!!") {
		t.Fatalf("untyped is %q", untyped)
	}
	equal(t, "what was cancelled", m.do("type_input", args{"cancel": true}).Cancelled, untyped)
	equal(t, "what cut it short", cut.Reason, "breakpoint")
	m.do("run_frames", args{"count": 5})
	m.do("type_input", args{"text": "1#1", "no_return": true})
	m.do("read_screen", nil).holds(t, `\n!1#1"`)

	m.do("run_basic", args{"source": "10 PRINT CHR$(14)"}) // small letters
	m.do("type_input", args{"text": "aBc_£", "no_return": true})
	m.do("read_screen", nil).holds(t, "aBc←£")
	for _, character := range []string{"|", "~", "{"} {
		m.refuseUnchanged("type_input", args{"text": "abc" + character}, character)
	}
}

// A cut program file loaded without a word.
func TestLessonDamagedFilesAreRefused(t *testing.T) {
	m := connect(t).create("c64")
	const whole = "\x01\x08\x0b\x08\x0a\x00\x9e2061\x00\x00\x00\x60" // 10 SYS 2061, and RTS
	write(t, m.dir, "whole.prg", whole)
	equal(t, "the whole file", m.do("run_program", args{"path": "whole.prg"}).Reason, "prompt")
	for _, length := range []int{9, len(whole) - 1} {
		write(t, m.dir, "cut.prg", whole[:length])
		m.refuseUnchanged("run_program", args{"path": "cut.prg"}, "cut.prg", "cut short")
	}
	write(t, m.dir, "junk.crt", "\x01\x02\x03\x04\x05\x06\x07\x08\x09\x00")
	m.refuseUnchanged("run_program", args{"path": "junk.crt"}, "junk.crt")
}

// Waiting for the prompt worked only at boot.
func TestLessonThePromptIsFoundAfterCommands(t *testing.T) {
	for _, model := range connect(t).nativeModels() {
		t.Run(model.Name, func(t *testing.T) {
			m := connect(t).createOrSkip(model.Name)
			for range 2 {
				if m.do("run_asm", args{"source": " rts"}).Reason == "exit" { // as an Amiga's executables do
					m.do("run_until_prompt", nil).holds(t, `"stopped_reason":"prompt"`)
				} else {
					m.do("run_until_prompt", nil).holds(t, `"stopped_reason":"prompt","cycles_run":0,`)
				}
			}
			for _, command := range map[string][][2]string{
				"c64": {{"?6*7", " 42\n"}, {"FORI=1TO300:NEXT:?I", " 301\n"}, {"NEW", ""}},
				"bbc": {{"P.;6*7", "42\n"}, {"FORI=1TO300:NEXT:P.;I", "301\n"}, {"MODE 4", ""}},
				"ato": {{"P.6*7'", "      42\n"}, {"FORI=1TO300;NEXT;P.I'", "     301\n"}, {"NEW", ""}},
			}[model.Name[:3]] {
				equal(t, "after "+command[0], m.command(command[0]).Output, command[1])
			}
		})
	}
}

// A restored snapshot kept the old registers, and a new PC read back but was not used.
func TestLessonWritesAndRestoresAreInForce(t *testing.T) {
	m := connect(t).create("c64")
	m.do("run_asm", args{"source": "start sei\nup inx\n jmp up\ndown dex\n jmp down", "timeout_secs": 0.1})
	m.do("write_registers", args{"registers": args{"pc": "up", "x": 10}})
	m.do("save_state", args{"path": "up.state"})

	m.do("write_registers", args{"registers": args{"pc": "down", "x": 50}})
	equal(t, "x after a step from the new PC", m.do("step", nil).Registers["x"], 49)
	m.do("restore_state", args{"path": "up.state"})
	equal(t, "x after a step from the state", m.do("step", nil).Registers["x"], 11)
}

// Lines that were out of order or repeated were loaded as given.
func TestLessonListingsAreSortedAsIfTyped(t *testing.T) {
	m := connect(t).create("c64")
	equal(t, "the output", m.do("run_basic", args{"source": "20 PRINT 0\n10 PRINT 1\n20 PRINT 2"}).Output, " 1\n 2\n")
	m.do("inspect_basic", nil).holds(t, `"listing":"10 PRINT 1\n20 PRINT 2\n"`)
}

// States died with the server.
func TestLessonStatesOutliveTheServer(t *testing.T) {
	first := connect(t).create("c64")
	first.do("run_basic", args{"source": "10 I=I+1:PRINT I:GOTO 10", "timeout_secs": 0.3})
	first.do("save_state", args{"path": "counting.state"})
	want, wantHash := first.do("run_frames", args{"count": 10}).Output, first.hash()
	first.Close()

	second := connectWith(t, mcpserver.Options{}, "", first.dir).create("c64")
	second.do("restore_state", args{"path": "counting.state"})
	got := second.do("run_frames", args{"count": 10}).Output
	if got != want || got == "" || second.hash() != wantHash {
		t.Errorf("the second server printed %q and came to %s; the first, %q and %s", got, second.hash(), want, wantHash)
	}
}

// Filling the key buffer missed programs that scan the matrix.
func TestLessonInputActsOnTheHardware(t *testing.T) {
	m := connect(t).create("c64")
	m.do("run_asm", args{"timeout_secs": 0.02, "source": " sei\n lda #$7f\n sta $dc00\nscan lda $dc01\n sta $02\n jmp scan"})
	for _, c := range []struct {
		tool string
		args args
		row  int
	}{
		{"key_down", args{"key": "space"}, 0xEF},
		{"key_up", args{"key": "space"}, 0xFF},
		{"joystick", args{"port": 1, "hold": "up+left"}, 0xFA},
	} {
		m.do(c.tool, c.args)
		equal(t, "the row after "+c.tool, m.do("run_frames", args{"watch": []string{"peek(2)"}}).Watch["peek(2)"], c.row)
	}
}

// There was no way to stop at the first code that had never run.
func TestLessonRunUntilNewCode(t *testing.T) {
	m := connect(t).create("c64")
	m.do("run_asm", args{"timeout_secs": 0.1, "source": " sei\n lda #$10\nwait bit $dc01\n bne wait\nfired rts"})
	equal(t, "before fire", m.do("run_until", args{"new_code": true, "timeout_secs": 0.1}).Reason, "timeout")
	m.do("joystick", args{"port": 1, "hold": "fire"})
	got := m.do("run_until", args{"new_code": true, "watch": []string{"fired"}})
	equal(t, "after fire", []any{got.Reason, got.Registers["pc"]}, []any{"new_code", got.Watch["fired"]})
}

// Logs on standard output broke the client. The tests of the stdio transport check
// that each line it writes there is a message.
func TestLessonToolsLeaveStdoutAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stdout")
	f, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	stdout := os.Stdout
	os.Stdout = f
	defer func() { os.Stdout = stdout }()

	m := connect(t).create("c64")
	m.do("run_asm", args{"source": "!warn \"noise\"\n" + hello, "screenshot": true})
	m.do("run_basic", args{"source": "10 PRINT 1/0"})
	m.refuse("run_asm", args{"source": " lda ("}, "1:")
	if written, err := os.ReadFile(path); err != nil || len(written) > 0 {
		t.Errorf("standard output got %q: %v", written, err)
	}
}

// A cancelled run kept going.
func TestLessonCancellingStopsARun(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			c := connectWith(t, mcpserver.Options{}, version, t.TempDir())
			busy, other := c.create("c64"), c.create("6502")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := busy.runLong(ctx)

			equal(t, "another machine's run", other.do("run_frames", nil).FramesRun, 1)
			cancel()
			if err := <-ended; !errors.Is(err, context.Canceled) {
				t.Errorf("the cancelled call gave %v", err)
			}
			if frames := busy.do("read_registers", nil).FrameCount; frames > 90000 {
				t.Errorf("the cancelled run went on to frame %d", frames)
			}
			equal(t, "the run after", busy.do("run_frames", args{"count": 2}).FramesRun, 2)
		})
	}
}

// Models that were advertised failed to start.
func TestLessonEveryListedModelBoots(t *testing.T) {
	c := connect(t)
	models := c.nativeModels()
	if len(models) < 5 {
		t.Fatalf("the models are %v", models)
	}
	for _, model := range models {
		for _, option := range model.Options {
			if option.Name == "firmware" {
				equal(t, "the default firmware", option.Default, "auto")
			}
		}
		t.Run(model.Name, func(t *testing.T) {
			m := connect(t).createOrSkip(model.Name)
			equal(t, "when made", m.do("run_until_prompt", nil).Reason, "prompt")
			got := m.do("run_asm", args{"source": " org $7000\n nop\n rts"})
			equal(t, "a run", []any{got.Model, got.Reason}, []any{model.Name, "prompt"})
			m.do("destroy_machine", nil)
			m.refuse("reset", m.with(nil), "no machine", m.id, "create_machine")
		})
	}
}
