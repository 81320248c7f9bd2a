package c64bridge_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

func TestProgramsStartOnAFreshScreenWithRAMKept(t *testing.T) {
	c := connect(t)
	c.basic("10 PRINT \"HELLO\"\n20 GOTO 10", "executed successfully", "data.kind=upload_run_basic", "data.entryAddress=2049", "meta.success=true")
	c.do("memory.write", `"address":"$C100","bytes":"2A"`)
	c.do("memory.write", `"address":"$D020","bytes":"02"`)
	if screen := c.basic("10 PRINT PEEK(49408);PEEK(53280) AND 15").get("data.screen"); !strings.Contains(screen, " 42  14") || strings.Contains(screen, "HELLO") {
		t.Errorf("the screen has %q", screen)
	}
	c.refuse("program.upload_run_basic", `"program":"PRINT"`, "no number", "meta.error.kind=execution")
	c.refuse("program.upload_run_asm", `"program":" lda #300"`, "300")
	c.do("memory.read_screen", ``, " 42  14")
	c.refuse("program.upload_run_basic", `"program":"10 PRINT 1/0","verify":true`, "DIVISION BY ZERO", "data.kind=basic_runtime_error", "data.errors.0.line=10")
	c.refuse("program.upload_run_asm", `"program":" .byte 2"`, "data.kind=asm_runtime_error")
	c.do("program.upload_run_asm", `"program":" .org $0801\n lda #7\n sta $d020\n rts","verify":true`, "data.verified=true", "meta.prgSize=8")
	c.holds("$D020", "F7")
}

func TestTheMachineRunsBetweenCallsUntilPaused(t *testing.T) {
	c := connect(t)
	c.asm("loop inc $fb\n bne loop\n inc $fc\n jmp loop")
	count := func() string { return c.do("memory.read", `"address":"$FB","length":2`).get("meta.hexData") }
	advances := func() {
		for first, began := count(), time.Now(); count() == first; time.Sleep(5 * time.Millisecond) {
			if time.Since(began) > 10*time.Second {
				t.Fatal("the program stands still")
			}
		}
	}
	advances()
	c.do("system.pause", ``, "paused")
	stopped := count()
	c.refuse("memory.wait_for_text", `"pattern":"never"`, "stopped")
	if count() != stopped {
		t.Error("a paused machine ran")
	}
	c.do("system.resume", ``, "resumed")
	advances()

	for op, kept := range map[string]bool{"system.reset": true, "system.reboot": false, "system.power_cycle": false, "system.poweroff": false, "debug.nuclear_reset": false} {
		c.do("memory.write", `"address":"$5000","bytes":"1234"`)
		c.do(op, ``, "meta.success=true")
		c.do("memory.read_screen", ``, "READY.")
		if got := c.do("memory.read", `"address":"$5000","length":2`).get("meta.hexData"); (got == "$1234") != kept {
			t.Errorf("after %s, RAM has %s", op, got)
		}
	}
}

// cartridge is an 8 KiB image that stores 9 at $02, and loops.
func cartridge() []byte {
	header, rom := make([]byte, 0x40), make([]byte, 0x2000)
	copy(header, "C64 CARTRIDGE   \x00\x00\x00\x40\x01\x00\x00\x00\x00\x01")
	copy(rom, "\x09\x80\x09\x80\xC3\xC2\xCD80\xA9\x09\x85\x02\x4C\x0D\x80")
	return slices.Concat(header, []byte("CHIP\x00\x00\x20\x10\x00\x00\x00\x00\x80\x00\x20\x00"), rom)
}

func TestFiles(t *testing.T) {
	compattest.Unraced(t)
	c := connect(t)
	c.Write("games/zap.prg", printsPRG('Z'))
	c.Write("games/quiz.prg", printsPRG('Q'))
	c.Write("nine.crt", cartridge())
	c.Write("zap.vs", []byte("al C:c000 .begin\n"))

	c.do("program.load_prg", `"path":"games/zap.prg","symbolsFile":"zap.vs"`, "PRG games/zap.prg loaded into memory.", "data.kind=load_prg")
	c.do("memory.disassemble", `"address":"begin","length":4`, "begin", "sta $02", "meta.instructionCount=2")
	c.do("program.run_crt", `"path":"nine.crt"`, "CRT nine.crt mounted and started.")
	c.holds("2", "09")
	c.refuse("program.run_prg", `"path":"none.prg"`, "none.prg")
	c.do("program.run_prg", `"path":"games/zap.prg"`, "loaded and executed", "data.entryAddress=49152")
	c.holds("2", "5A")

	c.do("disk.find_and_run", `"nameContains":"QUI","root":"/"`, "quiz.prg", "data.extension=prg")
	c.holds("2", "51")
	c.do("disk.find_and_run", `"nameContains":"za"`, "zap.prg")
	c.holds("2", "5A")
	c.refuse("disk.find_and_run", `"nameContains":"QUI","caseInsensitive":false`, "no prg or crt file")
	log := c.do("config.shuffle", `"root":"games","durationMs":100`, "data.programs=2", "data.errors=0").get("data.logPath")
	if text := c.file(log); !strings.Contains(text, `\nQ`) || !strings.Contains(text, `\nZ`) {
		t.Errorf("the log has %s", text)
	}
	c.do("extract.fs_stats", `"root":"games"`, "data.totals.files=2", "data.extensions.0.extension=prg", "data.extensions.0.totalBytes=18")
	c.do("disk.file_info", `"path":"games/zap.prg"`, "meta.details.files.size=9", "meta.details.files.extension=PRG")
	c.refuse("disk.file_info", `"path":"../outside.prg"`, "outside.prg")

	programs := `"durationMs":100,"outputPath":"out","programs":[
		{"path":"games/zap.prg","assertions":[{"type":"screen_contains","pattern":"Z"},{"type":"memory_equals","address":"$02","expected":"$5A"},{"type":"sid_silent"}]},
		{"path":"games/quiz.prg","assertions":[{"type":"memory_equals","address":"$02","expected":"5A"}]},{"path":"none.prg"}]`
	c.do("program.batch_run", programs, "data.summary.total=2", "data.summary.passed=1", "data.summary.failed=1", "meta.success=false")
	c.do("program.batch_run", programs+`,"continueOnError":true`, "data.summary.errors=1")
	if report := c.file("out/results.json"); !strings.Contains(report, "holds $51, not $5A") {
		t.Errorf("the report has %s", report)
	}
	bundle := c.do("program.bundle_run", `"runId":"one","outputPath":"out","memoryRanges":[{"address":"2","length":1}]`, "data.runId=one")
	if c.file(bundle.get("data.artifacts.memory_range_0")) != "$51" || !strings.Contains(c.file("out/one/screen.txt"), "Q") || !strings.Contains(c.file("out/one/manifest.json"), "screen.txt") {
		t.Errorf("the bundle is wrong: %s", bundle.Text)
	}
	c.refuse("program.bundle_run", `"runId":"../../escape","outputPath":"out"`, "escape")
	greeting := c.do("program.cross_platform_greeting", `"outputPath":"out","messageTemplate":"say \"hi\", {platform}"`, "data.results.0.backend=native", `data.results.0.expectedText=SAY "HI", NATIVE`)
	if len(greeting.Images) != 1 || !strings.HasPrefix(c.file("out/native.png"), "\x89PNG") {
		t.Error("the greeting has no picture")
	}
}

func TestDisks(t *testing.T) {
	c := connect(t)
	c.do("disk.create_image", `"format":"d64","path":"work.d64","diskname":"mine"`, "Created D64 image")
	blank := c.file("work.d64")
	c.refuse("disk.create_image", `"format":"d64","path":"work.d64"`, "work.d64")
	c.refuse("disk.create_image", `"format":"dnp","path":"a.dnp","tracks":9`, "meta.error.code=unsupported_platform")
	const save = `10 OPEN 1,8,2,"NOTE,S,W":PRINT#1,"KEPT":CLOSE 1:PRINT "DONE"`
	for _, mode := range []string{"unlinked", "readwrite"} {
		c.do("disk.mount", `"drive":"drive8","image":"work.d64","verify":true,"attachmentMode":"`+mode+`"`, "Mounted work.d64 on drive8.", "data.mounted=true")
		c.basic(save)
		c.do("memory.wait_for_text", `"pattern":"done"`)
		c.do("disk.list_drives", ``, "work.d64", "meta.drives.drives.0.a.bus_id=8")
		c.do("disk.unmount", `"drive":"a"`, "Removed")
		if image := c.file("work.d64"); (image == blank) != (mode == "unlinked") || strings.Contains(image, "KEPT") != (mode == "readwrite") {
			t.Errorf("the file is wrong after a save with %s", mode)
		}
	}
	const status = "10 OPEN 15,9,15,\"I\":INPUT#15,E:PRINT \"ERROR\";E"
	c.do("disk.mount", `"drive":"b","image":"work.d64","driveMode":"1541"`)
	c.do("drive.power_off", `"drive":"b"`, "meta.power=off")
	c.refuse("program.upload_run_basic", `"program":"10 OPEN 15,9,15,\"I\""`, "DEVICE NOT PRESENT")
	c.do("drive.power_on", `"drive":"9"`, "meta.power=on")
	c.do("drive.reset", `"drive":"b"`, "Drive b reset issued.")
	c.do("drive.set_mode", `"drive":"b","mode":"1581"`, "meta.mode=virtual", "no true 1581")
	c.basic(status)
	c.do("memory.read_screen", ``, "ERROR 0")
	c.refuse("disk.unmount", `"drive":"q"`, "q")
}
