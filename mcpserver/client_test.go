package mcpserver_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/gif"
	_ "image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/roms/romstest"
	"github.com/vblank-emu/vblank/mcpserver"
)

// The protocol versions on either side of the one that ended server requests.
var versions = []string{"2025-11-25", "2026-07-28"}

// args are a call's arguments.
type args = map[string]any

// A client is the SDK's client, connected in memory to a server of its own.
type client struct {
	*mcp.ClientSession
	t *testing.T
	// dir is the server's working directory.
	dir string
	// progress receives the notifications for calls that carry a token.
	progress chan *mcp.ProgressNotificationParams
	sdk      *mcp.Client
}

func connect(t *testing.T) *client { return connectWith(t, mcpserver.Options{}, "", t.TempDir()) }

func connectWith(t *testing.T, options mcpserver.Options, version, dir string) *client {
	t.Helper()
	t.Chdir(dir)
	t.Setenv("VBLANK_HOME", t.TempDir())
	t.Setenv("VBLANK_ROM_DIR", "")

	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	served := make(chan error)
	go func() { served <- mcpserver.Serve(context.Background(), serverEnd, options) }()

	c := &client{t: t, dir: dir, progress: make(chan *mcp.ProgressNotificationParams, 1000)}
	c.sdk = mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
			c.progress <- req.Params
		},
	})
	var err error
	if c.ClientSession, err = c.sdk.Connect(t.Context(), clientEnd, &mcp.ClientSessionOptions{ProtocolVersion: version}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		c.Close()
		if err := <-served; err != nil {
			t.Errorf("Serve: %v", err)
		}
	})
	return c
}

// An answer has the fields of every tool's result.
type answer struct {
	SessionID     string `json:"session_id"`
	Reason        string `json:"stopped_reason"`
	CyclesRun     int64  `json:"cycles_run"`
	FramesRun     int64  `json:"frames_run"`
	ElapsedCycles int64  `json:"elapsed_cycles"`
	FrameCount    int64  `json:"frame_count"`
	ExitCode      *int   `json:"exit_code"`
	StateHash     string `json:"state_hash"`

	Model, Firmware, Dialect, Format, Output, Hex, Space, Text, Untyped, Cancelled string
	Error                                                                          any // a refusal's text, or a stop record's object

	Address, Length, Entry, Next int
	Registers, Watch, Symbols    map[string]int
	Warnings                     []string
	Results                      []answer
	Models                       []listedModel
	Errors                       []struct {
		File, Message string
		Line, Column  int
	}

	json   string
	failed bool
	images []image.Image
}

// try calls a tool, and checks that the result has the form that all must have.
func (c *client) try(tool string, a args) answer {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: a})
	if err != nil {
		c.t.Fatalf("%s: %v", tool, err)
	}
	got := answer{json: result.Content[0].(*mcp.TextContent).Text, failed: result.IsError}
	var object any
	var compact bytes.Buffer
	for _, err := range []error{
		json.Unmarshal([]byte(got.json), &got),
		json.Unmarshal([]byte(got.json), &object),
		json.Compact(&compact, []byte(got.json)),
	} {
		if err != nil {
			c.t.Fatalf("%s gave %s: %v", tool, got.json, err)
		}
	}
	if compact.String() != got.json || !cmp.Equal(object, result.StructuredContent) {
		c.t.Errorf("%s gave %s, which is not the compact form of %v", tool, got.json, result.StructuredContent)
	}
	for _, block := range result.Content[1:] {
		content := block.(*mcp.ImageContent)
		picture, format, err := image.Decode(bytes.NewReader(content.Data))
		if err != nil || content.MIMEType != "image/"+format {
			c.t.Fatalf("%s gave %s as %s: %v", tool, format, content.MIMEType, err)
		}
		got.images = append(got.images, picture)
	}
	return got
}

type listedModel struct {
	Name        string
	Adapter     bool
	MissingROMs []string `json:"missing_roms"`
	Options     []struct{ Name, Default string }
}

// nativeModels leaves out the adapters, which would reach for the user's own machines.
func (c *client) nativeModels() []listedModel {
	return slices.DeleteFunc(c.call("list_models", nil).Models, func(m listedModel) bool { return m.Adapter })
}

func (c *client) call(tool string, a args) answer {
	c.t.Helper()
	got := c.try(tool, a)
	if got.failed {
		c.t.Fatalf("%s %v was refused: %s", tool, a, got.Error)
	}
	return got
}

// refuse checks that a call fails with an error that holds each of the phrases.
func (c *client) refuse(tool string, a args, phrases ...string) answer {
	c.t.Helper()
	got := c.try(tool, a)
	for _, phrase := range phrases {
		if !got.failed || !strings.Contains(fmt.Sprint(got.Error), phrase) {
			c.t.Errorf("%s %.200v gave %.400s; want an error with %q", tool, a, got.json, phrase)
		}
	}
	return got
}

// A machine is a client and one of its machines.
type machine struct {
	*client
	id string
}

func (c *client) create(model string) machine {
	c.t.Helper()
	a := args{"model": model}
	if strings.HasPrefix(model, "c64") {
		a["options"] = args{"firmware": "builtin"}
	}
	return machine{c, c.call("create_machine", a).SessionID}
}

// createOrSkip is create for a model that may need the user's ROMs.
func (c *client) createOrSkip(model string) machine {
	c.t.Helper()
	if strings.HasPrefix(model, "bbc") || model == "atom" {
		romstest.Need(c.t, roms.BBCOS, roms.MasterMOS, roms.AtomKernel)
	}
	return machine{c, c.call("create_machine", args{"model": model}).SessionID}
}

// command types a line, and runs to the prompt.
func (m machine) command(line string) answer {
	m.t.Helper()
	m.do("type_input", args{"text": line})
	got := m.do("run_until_prompt", nil)
	if got.Reason != "prompt" {
		m.t.Fatalf("%s gave %s", line, got.json)
	}
	return got
}

func (m machine) with(a args) args {
	full := args{"session_id": m.id}
	maps.Copy(full, a)
	return full
}

func (m machine) do(tool string, a args) answer {
	m.t.Helper()
	return m.call(tool, m.with(a))
}

func (m machine) hash() string {
	m.t.Helper()
	return m.do("read_registers", nil).StateHash
}

// refuseUnchanged is refuse, with a check that the machine is as it was.
func (m machine) refuseUnchanged(tool string, a args, phrases ...string) answer {
	m.t.Helper()
	before := m.hash()
	got := m.refuse(tool, m.with(a), phrases...)
	if after := m.hash(); after != before || before == "" {
		m.t.Errorf("%s %.200v changed the state hash from %q to %q", tool, a, before, after)
	}
	return got
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// hello prints HELLO on a C64.
const hello = `
	* = $c000
start:	ldx #0
next:	lda text,x
	beq done
	jsr $ffd2
	inx
	bne next
done:	rts
text:	!text "HELLO", 13, 0 ; café
`

// spin never ends, on any model.
const spin = `
	* = $c000
spin:	inc $02
	jmp spin
`

func (a answer) into(t *testing.T, result any) {
	t.Helper()
	if err := json.Unmarshal([]byte(a.json), result); err != nil {
		t.Fatal(err)
	}
}
