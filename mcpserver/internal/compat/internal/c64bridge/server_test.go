package c64bridge_test

import (
	"context"
	"encoding/json"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

func TestSettings(t *testing.T) {
	compattest.Unraced(t)
	c := connect(t)
	c.do("config.info", ``, "data.product=vblank", "data.firmware=builtin")
	c.do("config.version", ``, "data.emulator=vblank")
	c.do("extract.firmware_health", ``, "data.isHealthy=true", "data.steps.2.name=readmem")
	c.do("config.list", ``, "data.categories=[Machine]")
	c.do("config.snapshot", `"path":"before.json"`, "data.categoryCount=1")
	c.do("config.set", `"category":"Machine","item":"sid","value":8580`, "Configuration Machine/sid updated.")
	c.do("config.get", `"category":"Machine","item":"sid"`, "data.Machine.sid.current=8580", "data.Machine.sid.values=[6581 8580]")
	c.do("config.diff", `"path":"before.json"`, "data.diff.Machine._changed.expected.sid=6581", "data.diff.Machine._changed.actual.sid=8580")
	c.do("config.restore", `"path":"before.json"`, "data.restored=true")
	c.do("config.diff", `"path":"before.json"`, "meta.changed=0")

	c.do("config.batch_update", `"Machine":{"model":"c64-ntsc","reu":128}`, "meta.categoryCount=1")
	c.do("graphics.capture_frame", `"includePixels":false`, "data.frames.0.height=247")
	c.do("memory.write", `"address":"$C000","bytes":"77"`)
	c.refuse("config.set", `"category":"Machine","item":"firmware","value":"original"`, "ROM")
	c.refuse("config.set", `"category":"Machine","item":"model","value":"c64u"`, "choose from")
	c.refuse("config.get", `"category":"Audio Mixer"`, "Machine")
	c.holds("$C000", "77")
	c.do("config.reset_defaults", ``)
	c.do("config.get", `"category":"Machine"`, "data.Machine.model=c64", "data.Machine.reu=0")
}

func TestWhatTheNativeMachineLacksIsRefused(t *testing.T) {
	c := connect(t)
	status := c.read("c64://platform/status")
	for _, op := range strings.Fields(`system.menu system.read_menu_screen sound.play_mod_file drive.load_rom config.save_flash config.load_flash
		config.read_debugreg config.write_debugreg stream.start stream.stop vice.resource_get vice.resource_set`) {
		c.refuse(op, ``, "is not available on platform native: ", "meta.error.code=unsupported_platform", "meta.error.details.tool=c64_"+op)
		if !strings.Contains(status, op) {
			t.Errorf("the status does not name %s", op)
		}
	}
	c.refuse("memory.peek", ``, "read, write", "meta.error.kind=validation")
	c.refuse("select_backend.select", `"backend":"vice"`, "VICE_BINARY", "data.configuredBackends=[native]")
}

func TestSettingsChooseTheBackEnd(t *testing.T) {
	compattest.Unraced(t)
	// Nothing is dialled until a machine is used, and none of these is.
	for env, want := range map[string]string{
		"":                                      "[native]",
		"VICE_WARP=1":                           "[vice native]",
		"VICE_WARP=1 C64U_HOST=127.0.0.1":       "[c64u vice native]",
		"C64_MODE=vice U2_HOST=127.0.0.1":       "[vice u2 native]",
		"C64BRIDGE_POLL_INTERVAL_MS=5 U2_HOST=": "[native]",
	} {
		t.Run(env, func(t *testing.T) {
			c := connect(t, strings.Fields(env)...)
			first := strings.Fields(strings.Trim(want, "[]"))[0]
			if status := c.read("c64://platform/status"); !strings.Contains(status, "Current platform: `"+first+"`") {
				t.Errorf("the status is %s", status)
			}
			c.do("select_backend.select", `"backend":"native"`, "data.configuredBackends="+want, "data.unavailableTools=[c64_stream c64_vice]")
			if status := c.read("c64://platform/status"); !strings.Contains(status, "Current platform: `native`") {
				t.Errorf("the status is %s", status)
			}
		})
	}
}

func TestTasks(t *testing.T) {
	c := connect(t)
	c.do("system.start_task", `"name":"poke","operation":"write","arguments":{"address":"$C000","bytes":"$5A"},"intervalMs":1,"maxIterations":2`, "data.task.operation=write")
	for began := time.Now(); c.do("system.list_tasks", ``).get("data.tasks.0.status") != "completed"; time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > 10*time.Second {
			t.Fatal("the task does not end")
		}
	}
	c.holds("$C000", "5A")
	c.do("system.start_task", `"name":"look","operation":"read_screen"`, "data.started=true")
	c.do("system.start_task", `"name":"peek","operation":"read"`)
	c.do("system.stop_task", `"name":"look"`, "data.status=stopped")
	c.do("system.stop_task", `"name":"nothing"`, "data.notFound=true")
	c.do("system.stop_all_tasks", ``, "data.count=3")
	c.do("system.list_tasks", ``, "data.tasks.0.iterations=2", "data.tasks.0.lastResult.length=1", "data.tasks.2.status=stopped")
	c.do("system.performance_report", ``, "write_memory", "median_ms")
}

func TestBatch(t *testing.T) {
	c := connect(t)
	commands := `"commands":[{"tool":"c64_memory","args":{"op":"write","address":"2","bytes":"09"},"description":"first"},
		{"tool":"c64_batch","args":{}},{"tool":"c64_memory","args":{"op":"search_memory","startAddress":"2","endAddress":"2","pattern":"09"}}]`
	c.do("batch", commands, "data.executed=2", "data.results.0.description=first", "data.results.0.result=Wrote 1 bytes starting at $0002.", "data.results.1.success=false", "meta.success=false")
	c.do("batch", commands+`,"stopOnError":false`, "data.succeeded=2", "data.results.2.result.found=1")
	c.refuse("batch", `"commands":[]`, "1 to 64")
}

func (c client) read(uri string) string {
	c.t.Helper()
	read, err := c.ReadResource(c.t.Context(), &mcp.ReadResourceParams{URI: uri})
	if err != nil {
		c.t.Fatalf("%s: %v", uri, err)
	}
	return read.Contents[0].Text
}

func TestKnowledge(t *testing.T) {
	compattest.Unraced(t)
	c := connect(t)
	link := regexp.MustCompile(`c64://[a-z0-9/-]*[a-z0-9]`)
	read := map[string]bool{}
	var follow func(text string)
	follow = func(text string) {
		for _, uri := range link.FindAllString(text, -1) {
			if !read[uri] {
				read[uri] = true
				follow(c.read(uri))
			}
		}
	}
	follow("c64://guide/index")
	for path := range strings.FieldsSeq(`guide/bootstrap guide/fast-paths vice/binary-monitor-spec basic/spec basic/pitfalls basic/rom-routines
		assembly/6510-spec kernal/rom-routines memory/map memory/zero-page-and-workspace io/spec io/cia/spec sound/sid/spec sound/sid/file-format
		sound/sid/best-practices sound/sidwave/spec graphics/vic/spec graphics/character-set graphics/petscii/style-guide
		graphics/sprite-charset/best-practices printer/spec printer/commodore/text printer/commodore/bitmap printer/epson/text
		printer/epson/bitmap printer/prompt-guide platform/status`) {
		if !read["c64://"+path] {
			t.Errorf("the index does not lead to %s", path)
		}
	}
	listed, err := c.ListResources(t.Context(), nil)
	if err != nil || len(listed.Resources) != len(read)+25 || c.read("c64://specs/vic") != c.read("c64://graphics/vic/spec") {
		t.Errorf("the 25 former URIs are not all there: %v", err)
	}

	prompts, err := c.ListPrompts(t.Context(), nil)
	if err != nil || len(prompts.Prompts) != 10 {
		t.Fatalf("prompts: %v, %v", prompts, err)
	}
	for _, p := range prompts.Prompts {
		given := map[string]string{"hardware": "sid", "mode": "sprite", "printerType": "epson"}
		got, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: p.Name, Arguments: given})
		if err != nil {
			t.Fatal(err)
		}
		follow(got.Messages[0].Content.(*mcp.TextContent).Text)
	}
	if _, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "printer-job", Arguments: map[string]string{"printerType": "laser"}}); err == nil {
		t.Error("a prompt took an unknown choice")
	}

	follow(c.do("rag.asm", `"q":"raster interrupt","k":2`, "raster", "meta.count=2").get("data.refs.0.uri"))
	c.do("rag.basic", `"q":"string functions MID$"`, "c64://basic/", "meta.language=basic")
	c.do("rag.basic", `"q":"zzzqqq"`, "meta.count=0")
}

func TestTheGuidesCallsWork(t *testing.T) {
	compattest.Unraced(t)
	c := connect(t)
	calls := regexp.MustCompile("`(c64_\\w+)` \\| `(\\{.*\\})`").FindAllStringSubmatch(c.read("c64://guide/fast-paths"), -1)
	if len(calls) < 10 {
		t.Fatalf("the guide has %d calls", len(calls))
	}
	for _, call := range calls {
		var args compattest.Args
		if err := json.Unmarshal([]byte(call[2]), &args); err != nil {
			t.Fatal(err)
		}
		c.Call(call[1], args)
	}
}

// The SDK's client drops fields that it does not know, so this test reads the wire.
func TestMetadataIsAtTheTopOfAResult(t *testing.T) {
	connect(t) // for its environment
	ours, theirs := net.Pipe()
	served := make(chan error)
	go func() {
		served <- mcpserver.Serve(context.Background(), &mcp.IOTransport{Reader: theirs, Writer: theirs}, mcpserver.Options{Compat: "c64bridge"})
	}()
	var reply struct {
		Result struct {
			Content  []struct{ Text string }
			Metadata struct{ HexData string }
		}
	}
	decoder := json.NewDecoder(ours)
	for _, request := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`,
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"c64_memory","arguments":{"op":"read","address":"1","length":1}}}`,
	} {
		if _, err := ours.Write([]byte(request + "\n")); err != nil {
			t.Fatal(err)
		}
		if err := decoder.Decode(&reply); err != nil {
			t.Fatal(err)
		}
	}
	if ours.Close(); reply.Result.Metadata.HexData != "$37" || len(reply.Result.Content) != 1 {
		t.Errorf("the result is %+v", reply.Result)
	}
	<-served
}
