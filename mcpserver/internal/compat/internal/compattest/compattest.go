// Package compattest lets the tests of a compatible mode use it as a client would.
package compattest

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

// Args are a call's arguments.
type Args = map[string]any

// A Client is the SDK's client, connected in memory to a server of its own.
type Client struct {
	*mcp.ClientSession
	// Dir is the server's working directory, and Home its VBLANK_HOME.
	Dir, Home string

	t *testing.T
}

// What the tests of one package have done, for [Main].
var (
	offered sync.Map // by name: whether the tool was called
	skipped atomic.Bool
)

// adapterVariables begin the names of the variables that would lead to the user's own machines.
var adapterVariables = []string{"BIZHAWK_", "C64", "U2_", "VICE_", "AMIBERRY_", "XDG_"}

// Connect serves a mode in an empty folder and home, until the test ends. The adapters' variables
// are cleared, and then each NAME=value of env is set. VBLANK_ROM_DIR is left as it is.
func Connect(t *testing.T, mode string, env ...string) *Client {
	t.Helper()
	return ConnectWith(t, mcpserver.Options{Compat: mode}, env...)
}

// ConnectWith is [Connect] with more options.
func ConnectWith(t *testing.T, options mcpserver.Options, env ...string) *Client {
	t.Helper()
	c := &Client{Dir: tempDir(t), Home: tempDir(t), t: t}
	t.Chdir(c.Dir)
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		for _, prefix := range adapterVariables {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "") // which puts it back afterwards
				os.Unsetenv(name)
			}
		}
	}
	user := tempDir(t)
	for _, pair := range append([]string{"HOME=" + user, "USERPROFILE=" + user, "VBLANK_HOME=" + c.Home, "VBLANK_OFFLINE=1"}, env...) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}

	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	connecting, giveUp := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() {
		defer giveUp()
		served <- mcpserver.Serve(context.Background(), serverEnd, options)
	}()
	var err error
	if c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(connecting, clientEnd, nil); err != nil {
		t.Fatalf("connecting: %v; Serve: %v", err, <-served)
	}
	t.Cleanup(func() {
		c.Close()
		if err := <-served; err != nil {
			t.Errorf("Serve: %v", err)
		}
		skipped.CompareAndSwap(false, t.Skipped())
	})
	for _, tool := range c.List() {
		offered.LoadOrStore(tool.Name, false)
	}
	return c
}

// Unraced leaves a test to the run without the race detector. It is for one that is nearly
// all emulation or text, which the detector only slows.
func Unraced(t *testing.T) {
	if racing {
		skipped.Store(true)
		t.Skip("it runs without -race")
	}
}

// Whole reports whether every test has run, so that all that was offered should have been called.
func Whole() bool {
	return !skipped.Load() && flag.Lookup("test.run").Value.String()+flag.Lookup("test.skip").Value.String() == ""
}

// tempDir has no links in its path, so that it is the one that results name.
func tempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// In returns the client for a subtest, which then gets its failures.
func (c *Client) In(t *testing.T) *Client { return &Client{c.ClientSession, c.Dir, c.Home, t} }

// List returns the server's tools.
func (c *Client) List() []*mcp.Tool {
	c.t.Helper()
	list, err := c.ListTools(c.t.Context(), nil)
	if err != nil {
		c.t.Fatal(err)
	}
	return list.Tools
}

// Write makes a file in the server's working directory, and returns its path.
func (c *Client) Write(name string, data []byte) string {
	c.t.Helper()
	path := filepath.Join(c.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		c.t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		c.t.Fatal(err)
	}
	return path
}

// An Answer is a call's result.
type Answer struct {
	// Text is that of the first block.
	Text   string
	Images []image.Image
	Failed bool
	Result *mcp.CallToolResult

	t *testing.T
}

// Try calls a tool, which may refuse.
func (c *Client) Try(tool string, args Args) Answer {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		c.t.Fatalf("%s: %v", tool, err)
	}
	offered.Store(tool, true)
	a := Answer{Text: result.Content[0].(*mcp.TextContent).Text, Failed: result.IsError, Result: result, t: c.t}
	for _, block := range result.Content[1:] {
		if content, ok := block.(*mcp.ImageContent); ok && content.MIMEType == "image/png" {
			picture, err := png.Decode(bytes.NewReader(content.Data))
			if err != nil {
				c.t.Fatalf("%s: %v", tool, err)
			}
			a.Images = append(a.Images, picture)
		}
	}
	return a
}

// Call calls a tool, which must succeed.
func (c *Client) Call(tool string, args Args) Answer {
	c.t.Helper()
	a := c.Try(tool, args)
	if a.Failed {
		c.t.Fatalf("%s %.200s failed: %s", tool, fmt.Sprint(args), a.Text)
	}
	return a
}

// Refused calls a tool, which must fail with a text that has all of these words.
func (c *Client) Refused(tool string, args Args, words ...string) Answer {
	c.t.Helper()
	a := c.Try(tool, args)
	if !a.Failed {
		c.t.Fatalf("%s %.200s was not refused, but gave %.500s", tool, fmt.Sprint(args), a.Text)
	}
	return a.Has(words...)
}

// Is checks the whole text.
func (a Answer) Is(want string) Answer {
	a.t.Helper()
	if a.Text != want {
		a.t.Errorf("got %q, want %q", a.Text, want)
	}
	return a
}

// Has checks that the text has each of these parts.
func (a Answer) Has(parts ...string) Answer {
	a.t.Helper()
	for _, part := range parts {
		if !strings.Contains(a.Text, part) {
			a.t.Errorf("got %.1000q, which lacks %q", a.Text, part)
		}
	}
	return a
}

// JSON decodes an answer's text.
func JSON[R any](a Answer) (result R) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.Text), &result); err != nil {
		a.t.Fatalf("%.500s: %v", a.Text, err)
	}
	return result
}

// Main runs a package's tests from TestMain, and returns the exit code. It fails if they never
// called a tool that was offered, unless only some were chosen or one skipped after connecting.
func Main(m *testing.M) int {
	code := m.Run()
	if code != 0 || !Whole() {
		return code
	}
	for tool, called := range offered.Range {
		if called == false {
			fmt.Printf("FAIL: no test calls %s\n", tool)
			code = 1
		}
	}
	return code
}
