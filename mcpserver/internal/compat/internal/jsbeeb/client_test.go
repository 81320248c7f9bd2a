package jsbeeb_test

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/roms/romstest"
	"github.com/vblank-emu/vblank/mcpserver"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

type args = compattest.Args

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func connect(t *testing.T) *compattest.Client { return connectWith(t, mcpserver.Options{}) }

func connectWith(t *testing.T, options mcpserver.Options) *compattest.Client {
	options.Compat = "jsbeeb"
	c := compattest.ConnectWith(t, options)
	romstest.Need(t, roms.BBCOS, roms.MasterMOS, roms.AtomKernel)
	return c
}

// A machine is a client and one of its machines.
type machine struct {
	*compattest.Client
	id string
}

func create(c *compattest.Client, a args) machine {
	return machine{c, read(c.Call("create_machine", a)).Session}
}

func (m machine) with(a args) args {
	full := args{"session_id": m.id}
	maps.Copy(full, a)
	return full
}

func (m machine) do(tool string, a args) compattest.Answer { return m.Call(tool, m.with(a)) }

func (m machine) refuses(tool string, a args, words ...string) { m.Refused(tool, m.with(a), words...) }

// command types a line, and runs to the prompt.
func (m machine) command(line string) compattest.Answer {
	m.do("type_input", args{"text": line})
	return m.do("run_until_prompt", nil)
}

type element struct {
	X, Y                         int
	Text                         string
	Foreground, Background, Mode int
}

type output struct {
	Elements   []element
	ScreenText string
	LeftOut    int `json:"elements_left_out"`
}

// A result has the fields of most tools.
type result struct {
	output
	Session   string `json:"session_id"`
	State     string `json:"state_id"`
	Reason    string `json:"stopped_reason"`
	CyclesRun int    `json:"cycles_run"`
	Cycles    int    `json:"elapsed_cycles"`
	Frames    int    `json:"frame_count"`
	Output    output
	Bytes     []int
}

func read(a compattest.Answer) result { return compattest.JSON[result](a) }
