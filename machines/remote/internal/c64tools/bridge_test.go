package c64tools

import (
	"encoding/json"
	"net"
	"os"
	"strings"
	"testing"
)

// op calls one of c64bridge's, such as "memory.read", with the inside of a JSON object as its arguments.
func (c *client) op(name, arguments string, texts ...string) string {
	c.Helper()
	tool, op, _ := strings.Cut("c64_"+name, ".")
	a := args{"op": op}
	if err := json.Unmarshal([]byte("{"+arguments+"}"), &a); err != nil {
		c.Fatal(err)
	}
	return c.call(tool, a, texts...)
}

func TestC64bridgeOnAnUltimate(t *testing.T) {
	c := newClientOf(t, "c64bridge")
	if err := os.WriteFile("a.prg", []byte{0x00, 0xC0, 0xA9, 0x2A, 0x85, 0x02, 0x60}, 0o666); err != nil {
		t.Fatal(err)
	}
	c.op("program.run_prg", `"path":"a.prg"`, "executed")
	c.op("memory.read", `"address":"2","length":1`, "$2A")
	c.op("program.run_prg", `"path":"/Usb0/none.prg"`, "refused", "Cannot open file")
	c.op("debug.step", ``, "refused", "not available on platform c64u")
	c.op("graphics.capture_frame", `"includePixels":false`, `"width": 384`, "+picture")
	c.op("extract.firmware_health", ``, `"isHealthy": true`, "product")

	c.op("disk.create_image", `"format":"d64","path":"/Usb0/new.d64"`, "Created")
	c.op("disk.file_info", `"path":"/Usb0/new.d64"`, "174848")
	c.op("disk.mount", `"drive":"a","image":"/Usb0/new.d64","attachmentMode":"readwrite","verify":true`, "Mounted")
	c.op("disk.list_drives", ``, `{"a":{`, "new.d64")
	c.op("disk.unmount", `"drive":"drive8"`, "Removed")

	const bus = `"category":"Drive A Settings","item":"Drive Bus ID"`
	c.op("config.snapshot", `"path":"before.json"`, "categoryCount")
	c.op("config.set", bus+`,"value":10`, "updated")
	c.op("config.diff", `"path":"before.json"`, `"actual": {`+"\n          "+`"Drive Bus ID": 10`)
	c.op("config.restore", `"path":"before.json","applyToFlash":true`, `"categories": 1`)
	c.op("config.get", bus, `"current": 8`)
	c.op("config.get", `"category":"Drive A Settings"`, `"Drive Bus ID": 8`)
	c.op("config.write_debugreg", `"value":"a5"`, "A5")
	c.op("config.read_debugreg", ``, "value: A5")
	c.op("system.menu", ``, "sent")
	c.op("system.read_menu_screen", ``, `"open": true`)
}

func TestC64bridgeStreamsOnlyWhereTheSettingsSay(t *testing.T) {
	viewer, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer viewer.Close()
	target := viewer.LocalAddr().String()
	c := newClientOf(t, "c64bridge")
	t.Setenv("C64U_AUDIO_TARGET", target)
	c.op("stream.start", `"stream":"audio","target":"viewer.invalid"`, "refused", target)
	c.op("stream.start", `"stream":"audio","target":"`+target+`"`, "toward "+target)
	c.op("stream.stop", `"stream":"audio"`, "stop")
}

func TestC64bridgeOnVICE(t *testing.T) {
	c := newClientOf(t, "c64bridge")
	c.op("select_backend.select", `"backend":"vice"`, `"activeBackend": "vice"`)
	c.op("debug.create_checkpoint", `"address":"$C002","label":"loop"`, `"label": "loop"`)
	c.op("debug.set_condition", `"id":1,"expression":"X == $05"`)
	c.op("program.upload_run_asm", `"program":" *=$c000\n ldx #0\nloop inx\n jmp loop"`, "checkpoint, at $C002")
	c.op("debug.get_registers", `"registers":[{"name":"X"}]`, `"value": 5`)
	c.op("debug.list_checkpoints", ``, `"hasCondition": true`)
	c.op("debug.nuclear_reset", ``, "refused", "found running")
	c.op("vice.resource_set", `"name":"SidModel","value":1`, `"value": 1`)
	c.op("vice.resource_get", `"name":"SidModel"`, `"value": 1`)
	c.op("printer.print_text", `"text":"A"`, "refused", "not available on platform vice")
}
