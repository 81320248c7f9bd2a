package c64bridge_test

import (
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

func TestMemory(t *testing.T) {
	compattest.Unraced(t)
	c := connect(t)
	c.do("memory.write", `"address":"0xC000","bytes":"$48 49_00"`, "Wrote 3 bytes starting at $C000.", "meta.bytes=$484900")
	c.do("memory.read", `"address":"49152","length":3`, "Read 3 bytes starting at $C000.\n$484900", "meta.address=$C000", "meta.length=3")
	c.do("memory.read", `"address":"$C000","length":3,"format":"dump"`, "$C000  48 49 00 ", " HI.")
	c.do("memory.read", `"address":"color RAM"`, "meta.address=$D800", "meta.length=256")
	c.do("memory.read", `"address":"$FFF0"`, "meta.length=16")
	c.refuse("memory.read", `"address":"$10000"`, "10000")
	c.refuse("memory.read", ``, "address", "meta.error.kind=validation")
	c.refuse("memory.write", `"address":"$C000","bytes":"ABC"`, "pairs of hex digits")

	c.refuse("memory.write", `"address":"$C000","bytes":"01","expected":"47"`, "nothing was written", "data.preReadMismatches.0.actual=$48")
	c.holds("$C000", "48")
	c.do("memory.write", `"address":"$C000","bytes":"01","expected":"47","abortOnMismatch":false`, "(verified)", "meta.verification.preRead=$48", "meta.verification.postRead=$01")
	c.refuse("memory.write", `"address":"$D020","bytes":"05","verify":true`, "read back otherwise")
	c.do("memory.write", `"address":"$D020","bytes":"06","expected":"05","mask":"0F"`, "meta.verified=true")

	c.do("memory.fill_memory", `"address":"$C000","length":5,"pattern":"A9 07"`, "Filled 5 bytes")
	c.do("memory.copy_memory", `"source":"$C000","dest":"$C100","length":5`, "Copied 5 bytes from $C000 to $C100.")
	c.holds("$C100", "A907A907A9")
	c.do("memory.compare_memory", `"address1":"$C000","address2":"$C100","length":5`, "data.identical=true")
	c.do("memory.compare_memory", `"address1":"$C000","address2":"$C101","length":4,"maxDiffs":2`, "data.diffCount=2", "data.diffs.1.address2=$C102", "data.diffs.1.value1=$07")
	c.do("memory.search_memory", `"startAddress":"$C001","endAddress":"$C101","pattern":"$A9 07"`, "data.matches=[$C002 $C100]")
	c.refuse("memory.search_memory", `"startAddress":"$C001","endAddress":"$C000","pattern":"00"`, "before the start")
	c.do("memory.disassemble", `"address":"$C000","instructionCount":1`).Is("C000  A9 07     lda #$07\n")
	c.do("memory.save_memory", `"startAddress":"$C000","endAddress":"$C001","filePath":"a.bin"`, "meta.fileSize=4")
	c.do("extract.memory_dump", `"address":"$C000","length":2,"outputPath":"a.hex"`, "data.manifest.format=hex")
	if c.file("a.bin") != "\x00\xC0\xA9\x07" || c.file("a.hex") != "A907" || !strings.Contains(c.file("a.hex.json"), "checksum") {
		t.Error("the saved memory is wrong")
	}

	c.basic("10 FOR I=1 TO 3000:NEXT:PRINT \"SCORE\";I")
	c.refuse("memory.wait_for_text", `"pattern":"score","caseInsensitive":false,"timeoutMs":100`, "timeout")
	c.do("memory.wait_for_text", `"pattern":"score \\d{4}","isRegex":true,"timeoutMs":20000`, "data.match.text=SCORE 3001")
	c.refuse("memory.wait_for_text", `"pattern":"(","isRegex":true`, "meta.error.kind=validation")
	c.do("memory.read_screen", ``, "Current screen contents:\n", "SCORE 3001")
}

func TestDebugging(t *testing.T) {
	const program = " *=$c000\nstart ldx #0\nloop inx\n jsr note\nback jmp loop\nnote stx $fb\n rts"
	c := connect(t)
	c.do("debug.create_checkpoint", `"address":"$C000","label":"entry","temporary":true`, "data.checkpoint.label=entry", "meta.id=1")
	c.do("debug.create_checkpoint", `"address":"$D020","endAddress":"$D021","operations":{"store":true}`, "data.checkpoint.end=$D021")
	c.asm(program, "stopped at a checkpoint, at $C000") // and not by the reset's writes
	c.do("debug.list_checkpoints", ``, "meta.count=1", "data.checkpoints.0.id=2", "data.checkpoints.0.hitCount=0", "data.checkpoints.0.enabled=true")
	c.do("debug.get_monitor_state", ``, "data.pc=$C000", "data.running=false")
	c.do("debug.step", `"count":3`, "Stepped 3 instructions.", "meta.pc=$C009")
	c.do("debug.step_return", ``, "meta.pc=$C006")
	c.do("debug.step", `"count":3,"mode":"over"`, "(over)", "meta.pc=$C006")
	c.do("debug.get_registers", `"registers":[{"name":"x"},{"id":3}]`, "data.registers.0.value=2", "data.registers.1.name=PC")
	c.do("debug.set_registers", `"writes":[{"name":"X","value":8}]`, "data.registers.1.value=8")
	c.do("debug.list_registers", ``, "data.registers.5.name=FL", "data.registers.3.bits=16")
	c.refuse("debug.get_registers", `"registers":[{"name":"Q"}]`, "no such register")
	c.refuse("debug.get_registers", `"memspace":1`, "meta.error.code=unsupported_platform", "meta.error.details.supported=[vice]")

	c.do("debug.create_checkpoint", `"address":"$FB","operations":{"execute":false,"load":true,"store":true}`, "meta.id=3")
	c.refuse("debug.set_condition", `"id":3,"expression":"X =="`)
	c.do("debug.set_condition", `"id":3,"expression":"(.X == 10) && (@cpu:$fb == $10)"`, "Updated condition")
	c.do("debug.continue_execution", ``, "Execution resumed.")
	c.do("debug.wait_for_state", ``, "data.matched=true", "data.pc=$C00B", "data.registers.1.value=16")
	c.do("debug.get_checkpoint", `"id":3`, "data.checkpoint.hitCount=1", "data.checkpoint.hasCondition=true")
	c.do("debug.toggle_checkpoint", `"id":3,"enabled":false`, "Checkpoint 3 disabled.")
	c.do("debug.create_checkpoint", `"address":"note","stopOnHit":false`, "data.checkpoint.start=$C009")
	c.do("debug.continue_execution", ``)
	c.do("debug.wait_for_state", `"timeoutMs":20`, "data.timedOut=true")
	if hits := c.do("debug.get_checkpoint", `"id":4`).get("data.checkpoint.hitCount"); hits == "0" {
		t.Error("a checkpoint that only counts has no hits")
	}
	c.do("debug.delete_checkpoint", `"id":4`, "Deleted checkpoint 4.")
	c.refuse("debug.get_checkpoint", `"id":4`, "no checkpoint 4")
	c.do("debug.wait_for_state", `"expectedPC":"back"`, "data.matched=true", "data.pc=$C006")
	c.do("debug.get_monitor_state", ``, "data.running=true")
	c.do("debug.create_checkpoint", `"address":"back"`)
	c.do("debug.wait_for_state", `"expectedPC":"back"`, "data.matched=true")
	c.do("debug.get_monitor_state", ``, "data.running=false")
}

func TestInput(t *testing.T) {
	c := connect(t)
	c.do("input.write_text", `"text":"{CLR}PRINT 6*7"`, "Sent 10 character(s)")
	c.do("input.key", `"key":"0","count":2`, "Pressed '0' 2 times.")
	c.do("input.keyboard", `"inputs":["plus"],"transition":"tap"`, "Keyboard tap: plus.")
	c.do("input.key", `"key":"1"`)
	c.do("input.key", `"key":"RETURN"`)
	c.do("memory.read_screen", ``, "4201")
	c.refuse("input.key", `"key":"NOSUCH"`, "NOSUCH")

	c.do("input.keyboard", `"inputs":["left_shift","a","clr_home"],"transition":"press"`)
	c.do("input.keyboard", `"inputs":["a"],"transition":"release"`, "meta.state.keyboard.inputs=[clr_home left_shift]")
	c.do("input.release_all", ``, "meta.state.keyboard.inputs=[]")
	c.refuse("input.keyboard", `"inputs":["a","nosuch"],"transition":"press"`, "nosuch")

	c.asm(" sei\n lda #$ff\n sta $dc00\n sta $02\nloop lda $dc00\n and $02\n sta $02\n jmp loop")
	c.do("input.joystick", `"port":2,"controls":["right"],"action":"tap"`, "Joystick port 2 tapped: right.", "meta.state.joysticks.1.inputs=[]")
	c.holds("2", "F7")
	c.do("input.joystick", `"port":1,"controls":["up","fire"],"action":"press"`)
	c.do("input.joystick", `"port":1,"controls":["up"],"action":"release"`)
	c.do("input.state", ``, "data.joysticks.0.inputs=[fire]", "data.keyboard.inputs=[]")
	c.refuse("input.joystick", `"port":1,"controls":["fire2"],"action":"press"`, "one button")
}
