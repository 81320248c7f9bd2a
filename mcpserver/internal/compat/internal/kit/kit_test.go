package kit

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

func newCall(t *testing.T, root string) *Call {
	roots := confine.Roots{}.With(root)
	service, err := tools.New(tools.Config{Roots: roots, Writer: confine.Writer{Roots: roots}, MaxMachines: 1, MaxHistory: 1 << 20, MaxSeconds: 1, MaxSource: 100, MaxFile: 100})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { service.Close() })
	return &Call{Context: t.Context(), service: service}
}

type sampleArgs struct {
	Name  string `json:"name"`
	Kind  string `json:"kind,omitempty" enum:"a,b" default:"b"`
	Count int    `json:"count,omitempty" default:"3" min:"1" max:"9"`
	Clear bool   `json:"clear,omitempty" default:"true"`
}

func TestRows(t *testing.T) {
	f := Face("sample", func() *int { return new(int) }, []Row[int]{
		Define("echo", tools.Looks, func(_ *int, _ *Call, a sampleArgs) (sampleArgs, error) { return a, nil }, ""),
		Define("count", tools.Changes, func(n *int, _ *Call, _ struct{}) (Text, error) { *n++; return Textf("%d", *n), nil }, ""),
		Define("ask", tools.Looks, func(_ *int, c *Call, _ struct{}) (Text, error) { return "", c.Do("reset", Args{"session_id": "m9"}) }, ""),
		Define("panic", tools.Looks, func(*int, *Call, struct{}) (Text, error) { panic("oh") }, ""),
	})
	service := newCall(t, t.TempDir()).service
	f.Open(service).Call(t.Context(), tools.Caller{}, "count", nil) // another client's
	client := f.Open(service)
	for _, test := range []struct {
		tool, arguments, want string
		failed                bool
	}{
		{"echo", `{"name":"<&>","other":1,"kind":null}`, `{"name":"<&>","kind":"b","count":3,"clear":true}`, false},
		{"echo", `{"name":"","kind":"a","count":9.0,"clear":false}`, `{"name":"","kind":"a","count":9}`, false},
		{"echo", `{}`, "name", true},
		{"echo", `{"name":"","kind":"c"}`, "kind", true},
		{"echo", `{"name":"","count":0}`, "count", true},
		{"echo", `{"name":"","count":10}`, "count", true},
		{"echo", `[]`, "JSON object", true},
		{"count", `null`, "1", false},
		{"count", ``, "2", false},
		{"ask", ``, "m9", true},
		{"panic", ``, "a bug in vblank (oh)", true},
		{"absent", ``, `no tool "absent"`, true},
	} {
		result := client.Call(t.Context(), tools.Caller{}, test.tool, json.RawMessage(test.arguments))
		if got := result.Text + string(result.JSON); result.Failed != test.failed || !strings.Contains(got, test.want) {
			t.Errorf("%s %s gave %s (failed: %v), want %s", test.tool, test.arguments, got, result.Failed, test.want)
		}
	}
}

func TestFilesKeepToTheRoots(t *testing.T) {
	c, elsewhere := newCall(t, t.TempDir()), t.TempDir()
	for _, text := range []string{"old", "new"} {
		path, err := c.Replace("file", []byte(text))
		if data, _ := os.ReadFile(path); err != nil || string(data) != text {
			t.Errorf("the file holds %q (%v), want %q", data, err, text)
		}
	}
	source := filepath.Join(elsewhere, "a.asm")
	if _, err := c.Replace(source, nil); !errors.Is(err, confine.ErrOutside) {
		t.Errorf("writing elsewhere gave %v", err)
	}
	if err := os.WriteFile(source, []byte(" rts"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := c.Trusting(elsewhere).Do("assemble", Args{"path": source}); err != nil {
		t.Error(err)
	}
	if c.Do("assemble", Args{"path": source}) == nil {
		t.Error("the folder stayed open")
	}
}

// There is room for one machine, so each that is made shows that the last has gone.
func TestASoleMachineIsNeverLeftBehind(t *testing.T) {
	var sole Sole
	c, create := newCall(t, t.TempDir()), Args{"model": "6502"}
	ctx, cancel := context.WithCancel(t.Context())
	cancelled := &Call{Context: ctx, service: c.service}
	if _, err := sole.Need(cancelled, create, func(string) error { cancel(); return ctx.Err() }); !errors.Is(err, context.Canceled) || sole.ID() != "" {
		t.Fatalf("a cancelled call gave %v and machine %q", err, sole.ID())
	}
	for range 2 {
		id, err := sole.Need(c, create, nil)
		if again, _ := sole.Need(c, create, nil); err != nil || again != id || sole.ID() != id {
			t.Fatalf("the machine was %q (%v), and then %q", id, err, again)
		}
		if err := sole.End(cancelled); err != nil {
			t.Fatal(err)
		}
	}
}
