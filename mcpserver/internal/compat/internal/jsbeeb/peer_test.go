package jsbeeb_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/roms/romstest"
	"github.com/vblank-emu/vblank/mcpserver"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
	"github.com/vblank-emu/vblank/testroms"
)

const serveVariable = "VBLANK_TEST_SERVE_JSBEEB"

func TestMain(m *testing.M) {
	if os.Getenv(serveVariable) == "" {
		os.Exit(compattest.Main(m))
	}
	if err := mcpserver.Serve(context.Background(), nil, mcpserver.Options{Compat: "jsbeeb"}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// The client runs as it is. It starts the server.js beside it, which here starts this program.
func TestJsbeebMCPsOwnClientPasses(t *testing.T) {
	modules := os.Getenv("NODE_PATH")
	if _, err := os.Stat(filepath.Join(modules, "@modelcontextprotocol", "sdk")); err != nil {
		t.Skip("set NODE_PATH to a node_modules with the packages of .ci/client")
	}
	dir, files := t.TempDir(), map[string][]byte{"package.json": []byte(`{"type": "module"}`)}
	for _, name := range []string{"test-mcp-client.js", "examples/hello.ssd"} {
		data, err := os.ReadFile(testroms.Suite(t, "mattgodbolt/jsbeeb-mcp", name))
		must(t, err)
		files[name] = data
	}
	t.Setenv("VBLANK_HOME", t.TempDir())
	romstest.Need(t, roms.BBCOS)
	self, err := os.Executable()
	must(t, err)
	files["server.js"] = fmt.Appendf(nil, `import { spawn } from "child_process";
spawn(%q, { stdio: "inherit", env: { %s: "1", VBLANK_OFFLINE: "1", VBLANK_HOME: %q, VBLANK_ROM_DIR: %q } });`,
		self, serveVariable, os.Getenv("VBLANK_HOME"), os.Getenv("VBLANK_ROM_DIR"))
	must(t, os.MkdirAll(filepath.Join(dir, "peer", "examples"), 0o777))
	must(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	for name, data := range files {
		must(t, os.WriteFile(filepath.Join(dir, "peer", name), data, 0o666))
	}

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	client := exec.CommandContext(ctx, "node", filepath.Join(dir, "peer", "test-mcp-client.js"))
	client.WaitDelay = time.Second
	if output, err := client.CombinedOutput(); err != nil || !strings.Contains(string(output), "Results: 52 passed, 0 failed") {
		t.Errorf("%v\n%s", err, output)
	}
}
