package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var binaryUnderTest = flag.String("binary", "", "the absolute path of a vblank to kill and to hold to its limits, in place of the test's own copy of main")

// process returns vblank as a process of its own, started after a shell command such as ulimit.
func process(t *testing.T, shell string, args ...string) *exec.Cmd {
	program := []string{*binaryUnderTest}
	if *binaryUnderTest == "" {
		self, err := os.Executable()
		noError(t, err)
		// install refuses to run from go's own temporary folder.
		program = []string{filepath.Join(os.Getenv("VBLANK_HOME"), "vblank"), "be-vblank"}
		if err := os.Link(self, program[0]); err != nil && !os.IsExist(err) {
			noError(t, os.WriteFile(program[0], []byte(contents(t, self)), 0o777))
		}
	}
	script := cmp.Or(shell, "true") + ` && exec "$@"`
	cmd := exec.CommandContext(t.Context(), "sh", append(append([]string{"-c", script, "sh"}, program...), args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("VBLANK_HOME"), "VBLANK_HOME=" + os.Getenv("VBLANK_HOME"), "VBLANK_OFFLINE=1"}
	return cmd
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A serverProcess is "vblank mcp" and its client.
type serverProcess struct {
	*mcp.ClientSession
	cmd    *exec.Cmd
	stderr *strings.Builder
	t      *testing.T
}

func startServer(t *testing.T, shell string, args ...string) serverProcess {
	t.Helper()
	s := serverProcess{cmd: process(t, shell, append([]string{"mcp"}, args...)...), stderr: new(strings.Builder), t: t}
	s.cmd.Stderr = s.stderr
	var err error
	s.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: s.cmd}, nil)
	noError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// send makes a call, written as a tool's name and its arguments.
func (s serverProcess) send(call string) (*mcp.CallToolResult, error) {
	tool, arguments, _ := strings.Cut(call, " ")
	return s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(cmp.Or(arguments, "{}"))})
}

// try returns the text of a refusal, or none. The server must live to answer.
func (s serverProcess) try(call string) (refusal string) {
	s.t.Helper()
	result, err := s.send(call)
	if err != nil {
		s.Close()
		s.t.Fatalf("%.200s: %v\n%.2000s", call, err, s.stderr)
	}
	if !result.IsError {
		return ""
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func (s serverProcess) do(call string) {
	s.t.Helper()
	if refusal := s.try(call); refusal != "" {
		s.t.Fatalf("%.200s: %s", call, refusal)
	}
}
