package mcpserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

func (c *client) tools() (names []string, list *mcp.ListToolsResult, size int) {
	c.t.Helper()
	list, err := c.ListTools(c.t.Context(), nil)
	if err != nil {
		c.t.Fatal(err)
	}
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	data, _ := json.Marshal(list)
	return names, list, len(data)
}

func TestToolListFitsItsBudget(t *testing.T) {
	all, _, size := connect(t).tools()
	t.Logf("all: %d tools, %d bytes", len(all), size)
	if len(all) > 64 || size > 48000 {
		t.Errorf("the list has %d tools in %d bytes; the budget is 64 in 48 KB", len(all), size)
	}
	c := connectWith(t, mcpserver.Options{Toolsets: []string{"core"}}, "", t.TempDir())
	core, _, size := c.tools()
	t.Logf("core: %d tools, %d bytes", len(core), size)
	if size > 16000 || !slices.Contains(core, "run_asm") || slices.Contains(core, "key_down") {
		t.Errorf("core is %v in %d bytes; the budget is 16 KB", core, size)
	}
	c.refuse("batch", args{"calls": []args{{"tool": "key_down"}}}, `no tool "key_down"`)

	some, _, _ := connectWith(t, mcpserver.Options{Toolsets: []string{" Input"}}, "", t.TempDir()).tools()
	equal(t, "what input adds to core", slices.DeleteFunc(some, func(name string) bool { return slices.Contains(core, name) }), []string{"input", "joystick", "key_down", "key_up", "play_input", "point", "record_input"})
}

func TestBadOptionsStopTheServer(t *testing.T) {
	file := write(t, t.TempDir(), "file", "")
	for want, options := range map[string]mcpserver.Options{
		`no toolset "sound": choose from all, core`: {Toolsets: []string{"sound"}},
		"is a file":       {Roots: []string{file}},
		"file-absent: ":   {Roots: []string{file + "-absent"}},
		"positive number": {MaxMachines: -1},
	} {
		end, _ := mcp.NewInMemoryTransports()
		if err := mcpserver.Serve(t.Context(), end, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Serve with %+v: %v; want %q", options, err, want)
		}
	}
}

func TestReadOnlyToolsLeaveTheMachineAlone(t *testing.T) {
	c := connect(t)
	m := c.create("c64")
	m.do("run_frames", args{"count": 3})
	looks := map[string]args{
		"list_models":      nil,
		"search_docs":      {"query": "sprite"},
		"disassemble":      m.with(args{"address": "$DC00"}),
		"read_memory":      m.with(args{"address": "$D000", "length": 4096}),
		"read_registers":   m.with(nil),
		"inspect_basic":    m.with(nil),
		"list_breakpoints": m.with(nil),
		"last_write":       m.with(args{"address": "$A2"}),
		"search_memory":    m.with(args{"value": 0, "space": "cpu"}),
		"chip_state":       m.with(nil),
		"frame_events":     m.with(nil),
		"inspect_system":   c.create("a500").with(args{"op": "tasks"}),
		"read_screen":      m.with(nil),
		"draw_memory":      m.with(args{"address": "$D000"}),
		"screenshot":       m.with(nil),
	}
	before := m.hash()
	_, list, _ := c.tools()
	for _, tool := range list.Tools {
		a, isLook := looks[tool.Name]
		equal(t, tool.Name+" is read-only", tool.Annotations.ReadOnlyHint, isLook)
		if isLook {
			c.call(tool.Name, a)
			equal(t, "the hash after "+tool.Name, m.hash(), before)
		} else if tool.Name == "destroy_machine" || tool.Name == "reset" {
			equal(t, tool.Name+" is destructive", *tool.Annotations.DestructiveHint, true)
		}
	}
}

func TestLimits(t *testing.T) {
	c := connectWith(t, mcpserver.Options{MaxMachines: 2, MaxSeconds: 2, MaxSource: 100, MaxFile: 200}, "", t.TempDir())
	first, second := c.create("6502"), c.create("6502")
	c.refuse("create_machine", args{"model": "6502"}, "2 machines", "destroy_machine")
	equal(t, "a run without a timeout", c.call("run_asm", args{"model": "6502", "source": spin}).FramesRun, 100)
	second.do("destroy_machine", nil)
	if third := c.create("6502"); third.id == second.id {
		t.Errorf("the id %s was used again", third.id)
	}

	first.refuseUnchanged("run_asm", args{"source": spin, "timeout_secs": 3}, "at most 2", "--max-seconds")
	first.refuseUnchanged("run_frames", args{"count": 101}, "at most 100")
	first.refuseUnchanged("run_asm", args{"source": strings.Repeat(" nop\n", 21)}, "100 bytes")
	write(t, c.dir, "big.bin", strings.Repeat("\x00", 201))
	first.refuseUnchanged("load_program", args{"path": "big.bin", "address": 0}, "big.bin", "200 bytes")
}

// runLong starts an hour's run, and returns once it has reported progress.
func (m machine) runLong(ctx context.Context) <-chan error {
	m.t.Helper()
	params := &mcp.CallToolParams{Name: "run_asm", Arguments: m.with(args{"source": spin, "timeout_secs": 3600})}
	params.SetProgressToken("long")
	ended := make(chan error, 1)
	go func() {
		_, err := m.CallTool(ctx, params)
		ended <- err
	}()
	select {
	case p := <-m.progress:
		if p.ProgressToken != "long" || p.Progress <= 0 || p.Total != 3600 {
			m.t.Errorf("the first report is %+v", p)
		}
	case err := <-ended:
		m.t.Fatalf("the run ended with no report: %v", err)
	}
	return ended
}

func TestServingEndsDuringARun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	served := make(chan error)
	go func() { served <- mcpserver.Serve(ctx, serverEnd, mcpserver.Options{MaxSeconds: 1e9}) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { cancel() },
	}).Connect(t.Context(), clientEnd, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	params := &mcp.CallToolParams{Name: "run_asm", Arguments: args{"model": "6502", "source": spin, "timeout_secs": 1e9}}
	params.SetProgressToken(1)
	if result, err := session.CallTool(t.Context(), params); err == nil && !result.IsError {
		t.Errorf("the run gave %v", result.StructuredContent)
	}
	if err := <-served; !errors.Is(err, context.Canceled) {
		t.Errorf("Serve: %v", err)
	}
}

func TestCallsOnOneMachineTakeTurns(t *testing.T) {
	m := connect(t).create("c64")
	start := m.do("read_registers", nil).FrameCount
	var wg sync.WaitGroup
	ends := make([]int64, 8)
	for i := range ends {
		wg.Go(func() { ends[i] = m.try("run_frames", m.with(args{"count": 2, "screenshot": true})).FrameCount - start })
	}
	wg.Wait()
	slices.Sort(ends)
	equal(t, "the frames at which the runs ended", ends, []int64{2, 4, 6, 8, 10, 12, 14, 16})
}

func TestBatch(t *testing.T) {
	m := connect(t).create("c64")
	step := func(tool string, a args) args { return args{"tool": tool, "arguments": m.with(a)} }
	poke := func(hex string) args { return step("write_memory", args{"address": 2, "hex": hex}) }
	peek := step("read_memory", args{"address": 2, "length": 1})

	got := m.call("batch", args{"calls": []args{poke("11"), peek, step("screenshot", nil), {"tool": "list_models"}}})
	equal(t, "results, images and the byte", []any{len(got.Results), len(got.images), got.Results[1].Hex}, []any{4, 1, "11"})

	got = m.refuse("batch", args{"calls": []args{poke("22"), step("screenshot", nil), poke("zz"), poke("33")}}, "calls[2] (write_memory)", "zz")
	equal(t, "results and images before the error", []int{len(got.Results), len(got.images)}, []int{2, 1})
	equal(t, "the byte", m.call("batch", args{"calls": []args{peek}}).Results[0].Hex, "22")

	got = m.refuse("batch", args{"calls": []args{step("assemble", args{"source": " lda ("})}}, "calls[0]")
	equal(t, "the mistakes in source", len(got.Errors), 1)
	m.refuse("batch", args{"calls": []args{{"tool": "batch", "arguments": args{"calls": []args{}}}}}, "cannot hold a batch")
	m.refuse("batch", args{"calls": []args{{"name": "reset"}}}, "array of {tool, arguments}")
	m.refuse("batch", args{"calls": slices.Repeat([]args{peek}, 1001)}, "1000 calls")
	equal(t, "an empty batch", m.call("batch", args{"calls": []args{}}).json, `{"results":[]}`)
}
