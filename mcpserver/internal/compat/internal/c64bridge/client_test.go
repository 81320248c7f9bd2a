package c64bridge_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

// called has each op that is offered, as tool.op, and whether a test has called it.
var called = map[string]bool{}

func TestMain(m *testing.M) {
	code := compattest.Main(m)
	for op, was := range called {
		if !was && compattest.Whole() {
			fmt.Printf("FAIL: no test calls %s\n", op)
			code = 1
		}
	}
	os.Exit(code)
}

type client struct {
	*compattest.Client
	t *testing.T
}

// connect serves the native machine with the built-in firmware, unless env says otherwise.
func connect(t *testing.T, env ...string) client {
	c := client{compattest.Connect(t, "c64bridge", append([]string{"VBLANK_ROM_DIR="}, env...)...), t}
	for _, tool := range c.List() {
		ops, _ := lookUp(tool.InputSchema, "properties.op.enum").([]any)
		for _, op := range ops {
			name := fmt.Sprint(tool.Name, ".", op)
			called[name] = called[name] || false
		}
	}
	return c
}

type answer struct {
	compattest.Answer
	t *testing.T
}

// try calls an op such as "memory.read", with the inside of a JSON object as its arguments.
func (c client) try(op, arguments string) answer {
	c.t.Helper()
	tool, name, _ := strings.Cut("c64_"+op, ".")
	args := compattest.Args{"op": name}
	if err := json.Unmarshal([]byte("{"+arguments+"}"), &args); err != nil {
		c.t.Fatalf("%s: %v", arguments, err)
	}
	called["c64_"+op] = true
	return answer{c.Try(tool, args), c.t}
}

// do calls an op, which must succeed with each of the checks of [answer.with].
func (c client) do(op, arguments string, checks ...string) answer {
	c.t.Helper()
	a := c.try(op, arguments)
	if a.Failed {
		c.t.Fatalf("%s %s failed: %s", op, arguments, a.Text)
	}
	return a.with(checks...)
}

func (c client) refuse(op, arguments string, checks ...string) answer {
	c.t.Helper()
	a := c.try(op, arguments)
	if !a.Failed {
		c.t.Fatalf("%s %s was not refused: %.300s", op, arguments, a.Text)
	}
	return a.with(checks...)
}

// with checks "data.path=value" in the structured content, "meta.path=value" in the
// metadata, and anything else as a part of the text.
func (a answer) with(checks ...string) answer {
	a.t.Helper()
	for _, check := range checks {
		path, want, _ := strings.Cut(check, "=")
		if !strings.HasPrefix(path, "data.") && !strings.HasPrefix(path, "meta.") {
			a.Has(check)
		} else if got := a.get(path); got != want {
			a.t.Errorf("%s is %.300s, not %s, in %.600s", path, got, want, a.Text)
		}
	}
	return a
}

func (a answer) get(path string) string {
	structured := lookUp(a.Result.StructuredContent, "data")
	return fmt.Sprint(lookUp(map[string]any{"data": structured, "meta": a.Result.Meta["metadata"]}, path))
}

func lookUp(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		} else {
			value = object[key]
		}
	}
	return value
}

func (c client) holds(address, hex string) {
	c.t.Helper()
	c.do("memory.read", fmt.Sprintf(`"address":%q,"length":%d`, address, len(hex)/2), "meta.hexData=$"+hex)
}

func (c client) basic(listing string, checks ...string) answer {
	c.t.Helper()
	return c.do("program.upload_run_basic", `"program":`+strconv.Quote(listing), checks...)
}

func (c client) asm(source string, checks ...string) answer {
	c.t.Helper()
	return c.do("program.upload_run_asm", `"program":`+strconv.Quote(source), checks...)
}

func (c client) file(name string) string {
	c.t.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(c.Dir, name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		c.t.Fatal(err)
	}
	return string(data)
}

// printsPRG is a program that prints a letter, and stores it at $02.
func printsPRG(letter byte) []byte {
	return []byte{0x00, 0xC0, 0xA9, letter, 0x85, 0x02, 0x4C, 0xD2, 0xFF}
}
