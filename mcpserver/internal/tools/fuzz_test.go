package tools

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// A chooser makes up arguments that fit a schema, as its bytes direct.
type chooser struct {
	bytes []byte
	text  string
}

func choose[T any](c *chooser, from ...T) T {
	if len(c.bytes) == 0 {
		return from[0]
	}
	n := int(c.bytes[0])
	c.bytes = c.bytes[1:]
	return from[n%len(from)]
}

var fuzzWord = regexp.MustCompile(`\w+`)

func (c *chooser) value(schema *jsonschema.Schema, about string) any {
	switch kind := choose(c, append(slices.Clone(schema.Types), schema.Type)[:max(1, len(schema.Types))]...); {
	case len(schema.Enum) > 0:
		return choose(c, schema.Enum...)
	case kind == "object":
		return c.object(schema, about)
	case kind == "array" && schema.Items != nil:
		list := make([]any, choose(c, 1, 0, 2, 3))
		for i := range list {
			list[i] = c.value(schema.Items, about)
		}
		return list
	case kind == "boolean":
		return choose(c, true, false)
	case kind == "integer":
		return choose[int64](c, 1, 0, 2, 3, 8, 16, 100, 255, 1024, 0xC000, 0xFFFF, 1<<16, 1<<24, 1<<31, 1<<32, 1<<62, math.MaxInt64, -1, math.MinInt64)
	case kind == "number":
		return choose(c, 0.01, 0, 1, -1, 1e-300, 1e300)
	}
	// The descriptions list the words that an argument takes.
	own := fuzzWord.FindAllString(schema.Description, -1)
	return choose(c, choose(c, append(own, "1"), []string{c.text}, fuzzWord.FindAllString(about+" a", -1), []string{"", "pc", "$FFFF", "-1", "a9 ??", "rts"})...)
}

func (c *chooser) object(schema *jsonschema.Schema, about string) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		// A path or a model could lead outside the test.
		if name != "path" && name != "model" && (slices.Contains(schema.Required, name) || choose(c, false, false, true)) {
			object[name] = c.value(schema.Properties[name], about)
		}
	}
	if schema.Properties == nil && json.Unmarshal([]byte(c.text), &object) != nil || object == nil {
		object = map[string]any{choose(c, "a", "pc", "d0", c.text): choose[any](c, 1, c.text)}
	}
	return object
}

// FuzzArguments calls the tools of one native machine, with no files and no network.
func FuzzArguments(f *testing.F) {
	f.Setenv("VBLANK_OFFLINE", "1")
	f.Setenv("VBLANK_HOME", f.TempDir())
	f.Add(uint8(0), []byte("\x09\x02\x01\x05\x02\x0B\x14\x02\x02\x01\x01\x1F\x02\x00\x01\x02\x02\x03"), "peek($D020) == 1")
	f.Add(uint8(1), []byte("\x25\x02\x00\x01\x02\x01\x04\x1C\x02\x02\x02\x2B\x00\x02\x01\x00\x02\x04"), `{"x":1,"y":2,"text":"A"}`)
	f.Add(uint8(2), []byte("\x04\x00\x00\x00\x00\x01\x0C\x02\x01\x17\x2A\x02\x02\x01\x02\x03\x02\x05"), "10 PRINT 1")
	f.Add(uint8(3), []byte("\x2C\x02\x01\x02\x02\x01\x2D\x02\x00\x02\x01\x02\x02\x01"), "C4 E4+G4")
	f.Fuzz(func(t *testing.T, model uint8, choices []byte, text string) {
		s, err := New(Config{MaxMachines: 2, MaxStates: 2, MaxSeconds: 0.05, MaxSource: 1 << 16, MaxFile: 1 << 20, MaxHistory: 8 << 20})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		fitting := [...]string{`"c64","options":{"firmware":"builtin"}`, `"a500","options":{"firmware":"builtin"}`, `"bbc-b"`, `"6502"`}[model%4]
		if made := s.Call(t.Context(), Caller{}, "create_machine", fmt.Appendf(nil, `{"model":%s}`, fitting)); made.Failed {
			t.Skipf("%s", made.JSON)
		}
		tools := slices.DeleteFunc(slices.Clone(s.tools), func(tool Tool) bool {
			return tool.Arguments.Properties["session_id"] == nil || tool.Name == "device" || tool.Name == "run_freely"
		})
		c := &chooser{choices, text}
		for calls := 0; calls < 5 && len(c.bytes) > 0; calls++ {
			tool := choose(c, tools...)
			object := c.object(tool.Arguments, tool.Description)
			object["session_id"] = "m1"
			arguments, _ := json.Marshal(object)
			t.Logf("%s %s", tool.Name, arguments)
			if got := s.Call(t.Context(), Caller{}, tool.Name, arguments); !json.Valid(got.JSON) || strings.Contains(string(got.JSON), "met a bug in vblank (") {
				t.Fatalf("%s", got.JSON)
			}
		}
	})
}
