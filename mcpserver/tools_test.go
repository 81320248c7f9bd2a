package mcpserver_test

import (
	"strings"
	"testing"
)

func TestRunAsmInOneCall(t *testing.T) {
	c := connect(t)
	got := c.call("run_asm", args{
		"source": hello, "screenshot": true, "watch": []any{"peek(text)", "done-start", 7, "lives"},
		"options": args{"sid": 8580, "exit_port": true, "firmware": "builtin"},
	})
	equal(t, "the record", []string{got.Reason, got.Output, got.Model, got.Firmware, got.Dialect}, []string{"prompt", "HELLO\n", "c64", "builtin", "acme"})
	equal(t, "the watches", got.Watch, map[string]int{"peek(text)": 'H', "done-start": 13, "7": 7})
	if len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "no symbol lives") {
		t.Errorf("the warnings are %q", got.Warnings)
	}
	if len(got.images) != 1 || got.images[0].Bounds().Dx() < 320 || got.CyclesRun == 0 || len(got.Registers) != 6 {
		t.Errorf("%d images with %s", len(got.images), got.json)
	}
	c.refuse("reset", args{"session_id": "m1"}, "no machine")
}

func TestSourceAsPeopleSaveIt(t *testing.T) {
	c := connect(t)
	want := c.call("assemble", args{"source": hello})
	equal(t, "the code", []any{want.Address, want.Hex, want.Symbols["done"]}, []any{0xC000, "a200bd0ec0f00620d2ffe8d0f56048454c4c4f0d00", 0xC00D})
	for name, text := range map[string]string{
		"crlf.asm":   strings.ReplaceAll(hello, "\n", "\r\n"),
		"bom.asm":    "\uFEFF" + hello,
		"spaces.txt": strings.ReplaceAll(hello, "\t", "  "),
		"upper.ASM":  strings.ToUpper(hello),
		"latin1.a":   strings.ReplaceAll(hello, "é", "\xe9"),
	} {
		write(t, c.dir, name, text)
		equal(t, name, c.call("assemble", args{"path": name}).Hex, want.Hex)
		equal(t, name+" as source", c.call("assemble", args{"source": text}).Hex, want.Hex)
	}
}

func TestDebuggingALoadedProgram(t *testing.T) {
	m := connect(t).create("c64")
	m.do("assemble", args{"source": hello})
	list := m.do("disassemble", args{"address": "next", "count": 2})
	if text := strings.ToLower(list.Text); !strings.Contains(text, "lda text,x") || !strings.Contains(text, "beq done") || list.Next != 0xC007 {
		t.Errorf("the disassembly is %s", list.json)
	}

	// A new PC is the one that runs.
	equal(t, "pc", m.do("write_registers", args{"registers": args{"PC": "next", "x": 2}}).Registers["pc"], 0xC002)
	equal(t, "where a disassembly starts", m.do("disassemble", nil).Address, 0xC002)
	got := m.do("run_until", args{"address": "done", "watch": []string{"x"}})
	equal(t, "the stop", []any{got.Reason, got.Output, got.Registers["pc"], got.Watch["x"]}, []any{"address", "LLO\n", 0xC00D, 6})

	// No budget is carried over from a run that ended early.
	m.do("assemble", args{"source": spin})
	m.do("write_registers", args{"registers": args{"pc": "spin"}})
	if got := m.do("run_for_cycles", args{"cycles": 1000}); got.Reason != "cycles" || got.CyclesRun < 1000 || got.CyclesRun > 1060 || got.Output != "" {
		t.Errorf("1000 cycles gave %s", got.json)
	}
	equal(t, "waiting in vain", m.do("run_until", args{"text": "NEVER", "timeout_secs": 0.1}).Reason, "timeout")
	equal(t, "waiting for text on the screen", m.do("run_until", args{"text": "^L+O$"}).Reason, "text")

	before := m.do("read_registers", nil).ElapsedCycles
	if got := m.do("reset", nil); got.ElapsedCycles <= before || strings.Contains(m.do("read_screen", nil).Text, "LLO") {
		t.Errorf("reset gave %s and left the screen as it was", got.json)
	}
}

func TestMemory(t *testing.T) {
	m := connect(t).create("c64")
	m.do("write_memory", args{"address": 0xC020, "hex": "A9 00,$60\n0x01"})
	for _, address := range []any{49184, "49184", "$C020", "0xC020", "&C020", "$C000+32"} {
		got := m.do("read_memory", args{"address": address, "length": 4})
		equal(t, "what was read", []any{got.Address, got.Hex, got.Space}, []any{0xC020, "a9006001", "ram"})
	}
}

func TestLongOutputIsCut(t *testing.T) {
	got := connect(t).call("run_asm", args{"model": "6502", "timeout_secs": 1, "source": " lda #65\nmore sta $fff1\n jmp more"})
	if len(got.json) > 17000 || !strings.Contains(got.Output, "left out") {
		t.Errorf("the result has %d bytes", len(got.json))
	}
}

func TestTyping(t *testing.T) {
	m := connect(t).create("c64")
	const readLine = `
	* = $c000
start:	ldy #0
more:	jsr $ffcf
	sta line,y
	iny
	cmp #13
	bne more
	lda #33
	jmp $ffd2
line:`
	for _, parts := range [][]args{
		{{"text": "12"}},
		{{"text": "12\n"}},
		{{"text": "12\r\n"}},
		{{"text": "1", "no_return": true}, {"text": "2"}},
		{{"text": "12", "no_return": true}, {"text": ""}},
	} {
		equal(t, "the reason", m.do("run_asm", args{"source": readLine}).Reason, "input")
		m.do("write_memory", args{"address": "line", "hex": "000000"})
		for _, a := range parts {
			equal(t, "what is untyped", m.do("type_input", a).Untyped, "")
		}
		if got := m.do("run_until_prompt", nil); got.Reason != "prompt" || !strings.Contains(got.Output, "!") {
			t.Errorf("after %v: %s", parts, got.json)
		}
		equal(t, "the line", m.do("read_memory", args{"address": "line", "length": 3}).Hex, "31320d")
	}
	m.refuseUnchanged("type_input", args{"text": "a€"}, "€")

	// Keys that a halted machine cannot take stay visible until they are cancelled.
	m.do("run_asm", args{"source": " !byte 2"})
	untyped := m.do("type_input", args{"text": "12345"}).Untyped
	if !strings.HasSuffix(untyped, "345\n") {
		t.Errorf("untyped is %q", untyped)
	}
	equal(t, "untyped, when looking", m.do("read_registers", nil).Untyped, untyped)
	equal(t, "what was cancelled", m.do("type_input", args{"cancel": true}).Cancelled, untyped)
	equal(t, "untyped, after cancelling", m.do("run_frames", nil).Untyped, "")
}

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	c := connect(t)
	m := c.create("c64")
	write(t, c.dir, "empty.prg", "")
	write(t, c.dir, "cut.prg", "\x01")
	write(t, c.dir, "code.prg", "\x00\xc0\x60\x00")
	for _, r := range []struct {
		tool string
		args args
		want string
	}{
		{"read_memory", args{"address": 0, "len": 1}, `unknown argument "len": this tool takes session_id, address, length, space`},
		{"read_memory", args{"Address": 0}, `unknown argument "Address"`},
		{"read_memory", nil, `missing argument "address"`},
		{"read_memory", args{"address": true}, `"address" takes integer or string, not true`},
		{"read_memory", args{"address": 1.5}, "not 1.5"},
		{"read_memory", args{"address": -1}, "not an address"},
		{"read_memory", args{"address": "D020"}, "$D020"},
		{"read_memory", args{"address": 0xFFFF, "length": 2}, "past the end"},
		{"read_memory", args{"address": 0, "length": 0}, "at least 1"},
		{"read_memory", args{"address": 0, "length": 1 << 40}, "at most 65536"},
		{"read_memory", args{"address": 0, "space": "nowhere"}, "choose from"},
		{"write_memory", args{"address": 0x400, "hex": "a9 0"}, "two hexadecimal digits"},
		{"write_memory", args{"address": 0x400, "bytes": []int{1, 256}}, "bytes[1] is 256"},
		{"write_memory", args{"address": 0x400, "hex": "01", "bytes": []int{1}}, "either hex or bytes"},
		{"write_memory", args{"address": 0xFFFF, "hex": "0102"}, "past the end"},
		{"write_registers", args{"registers": args{"a": 1, "q": 1}}, "q"},
		{"write_registers", args{"registers": args{"a": 1, "x": 256}}, "x"},
		{"write_registers", args{"registers": args{"a": -1}}, "cannot hold -1"},
		{"run_frames", args{"count": 0}, "at least 1"},
		{"run_frames", args{"count": "ten"}, `"count" takes integer`},
		{"run_frames", args{"watch": []string{"lives"}}, "no symbol lives"},
		{"run_for_cycles", args{"cycles": 1e15}, "3600"},
		{"run_until", nil, "give address, text, condition"},
		{"run_until", args{"text": "("}, "regular expression"},
		{"run_until_prompt", args{"timeout_secs": 0}, "more than 0"},
		{"key_down", args{"key": "HYPER"}, "HYPER"},
		{"type_input", nil, "either text or cancel"},
		{"disassemble", args{"count": 5000}, "at most 4096"},
		{"run_asm", args{"source": hello, "model": "c64"}, "leave out one"},
		{"run_asm", args{"source": hello, "timeout_secs": -1}, "more than 0"},
		{"run_asm", args{"source": hello, "dialect": "merlin"}, "merlin"},
		{"run_asm", args{"source": hello, "entry": "begin"}, "no symbol begin"},
		{"run_asm", args{"source": ""}, "empty"},
		{"run_asm", args{"source": "!macro again {\n +again\n}\n +again"}, "again"},
		{"assemble", nil, "either source or path"},
		{"assemble", args{"path": "code.prg"}, "not text"},
		{"run_program", args{"path": "empty.prg"}, "empty.prg is empty"},
		{"run_program", args{"path": "cut.prg"}, "cut.prg"},
		{"load_program", args{"path": "absent.prg"}, "absent.prg: file does not exist"},
		{"load_program", args{"path": "."}, "folder"},
		{"load_program", args{"path": "code.prg", "address": "$FFFE"}, "past the end"},
	} {
		m.refuseUnchanged(r.tool, r.args, r.want)
	}

	bare := c.create("6502")
	bare.refuseUnchanged("run_asm", args{"source": spin, "screenshot": true}, "no picture")
	bare.refuseUnchanged("run_frames", args{"screenshot": true}, "no picture")
	bare.refuseUnchanged("type_input", args{"text": "a"}, "keyboard")

	c.refuse("create_machine", args{"model": "zx81"}, `"zx81"`, "c64")
	c.refuse("create_machine", args{"options": args{"sid": 1234}}, "1234", "8580")
	c.refuse("create_machine", args{"options": args{"sid": []int{8580}}}, "object of string or number or boolean")
	c.refuse("list_models", args{"all": true}, "takes model")
	c.refuse("list_models", args{"model": "zx81"}, `"zx81"`, "c64")
}

func TestOneModelIsListedAlone(t *testing.T) {
	if got := connect(t).call("list_models", args{"model": "amiga"}).Models; len(got) != 1 || got[0].Name != "a500" {
		t.Errorf("amiga gave %+v", got)
	}
}

func TestAssemblyErrorsGiveLineColumnAndCause(t *testing.T) {
	m := connect(t).create("c64")
	got := m.refuseUnchanged("run_asm", args{"source": "  nop\n  jmp nowhere\n  lda #256\n"}, "2:7:", "nowhere", "and 1 more")
	if len(got.Errors) != 2 {
		t.Fatalf("the errors are %s", got.json)
	}
	first, second := got.Errors[0], got.Errors[1]
	equal(t, "the places", []int{first.Line, first.Column, second.Line}, []int{2, 7, 3})
	if !strings.Contains(first.Message, "nowhere") || !strings.Contains(second.Message, "256") {
		t.Errorf("the errors are %s", got.json)
	}
}
