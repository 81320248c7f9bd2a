package face

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/mcpserver/internal/knowledge"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// A block is fenced, and begins with words such as "basic c64 sid=8580".
type block struct {
	words []string
	body  string
	line  int
}

var fenced = regexp.MustCompile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$")

func blocksOf(text string) (blocks []block) {
	for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
		blocks = append(blocks, block{strings.Fields(text[at[2]:at[3]]), text[at[4]:at[5]], 1 + strings.Count(text[:at[0]], "\n")})
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return slices.Equal(b.words, []string{"text"}) })
}

// TestExamples runs each example of the references, and checks the result block after it.
// A page has its title on line 1 and its subject on line 3, and "<!-- table: NAME -->" becomes
// a generated table. Each fenced block that is not marked "text" runs on a fresh machine:
//
//	basic MODEL, asm MODEL  a whole program; options such as sid=8580 may follow the model
//	sidwave c64             a score
//	calls MODEL             lines of a tool's name and its arguments
//	result                  lines to check: prints, shows, paper, fails or answers and some
//	                        text, or an expression; "type TEXT" answers a question, and a
//	                        first line "after N frames" is for an endless program
//
// VBLANK_EXAMPLE_FIRMWARE chooses a firmware, and VBLANK_EXAMPLE_PICTURES a folder for screenshots.
func TestExamples(t *testing.T) {
	for _, page := range knowledge.Pages() {
		name := strings.ReplaceAll(page.Path, "/", "-")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for pair := range slices.Chunk(blocksOf(page.Text()), 2) {
				if len(pair) < 2 || len(pair[0].words) < 2 || !slices.Equal(pair[1].words, []string{"result"}) || strings.TrimSpace(pair[1].body) == "" {
					t.Fatalf("line %d: a block must be text, or name its kind and model and be followed by a result", pair[0].line)
				}
				t.Run(fmt.Sprint("line", pair[0].line), func(t *testing.T) {
					r := boot(t, pair[0].words[1], pair[0].words[2:])
					defer r.savePicture(fmt.Sprintf("%s-%d.png", name, pair[0].line))
					r.example(pair[0], strings.Split(strings.TrimSpace(pair[1].body), "\n"))
				})
			}
		})
	}
}

type args = map[string]any

// A reader tries an example as an agent would, through the tools.
type reader struct {
	*testing.T
	service *tools.Service
	id      string

	answers, output string
	stop            answer
}

type answer struct {
	SessionID    string `json:"session_id"`
	Reason       string `json:"stopped_reason"`
	ExitCode     int    `json:"exit_code"`
	Output, Text string
	Error        struct{ Message string }
	Watch        map[string]int64
}

func boot(t *testing.T, model string, settings []string) *reader {
	roots := confine.Roots{}.With(t.TempDir())
	service, err := tools.New(tools.Config{
		Roots: roots, Writer: confine.Writer{Roots: roots},
		MaxMachines: 8, MaxStates: 8, MaxHistory: 16 << 20, MaxSource: 1 << 20, MaxFile: 16 << 20, MaxSeconds: 120,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { service.Close() })

	options := map[string]string{}
	for _, m := range catalog.Models() {
		i := slices.IndexFunc(m.Options, func(o catalog.Option) bool { return o.Name == "firmware" })
		if m.Name == model && i >= 0 {
			options["firmware"] = cmp.Or(os.Getenv("VBLANK_EXAMPLE_FIRMWARE"), m.Options[i].Default)
		}
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		options[name] = value
	}
	printer := options["printer"]
	delete(options, "printer")

	r := &reader{T: t, service: service}
	made := r.try("create_machine", args{"model": model, "options": options})
	if made.Failed && strings.Contains(string(made.JSON), "vblank roms") {
		t.Skip(string(made.JSON))
	}
	r.id = r.read("create_machine", made).SessionID
	switch printer {
	case "":
	case "on":
		r.call("printer", args{})
	default:
		r.call("printer", args{"model": printer})
	}
	return r
}

func (r *reader) try(tool string, a args) tools.Result {
	offered, _ := tools.Offered(nil)
	i := slices.IndexFunc(offered, func(t tools.Tool) bool { return t.Name == tool })
	if i >= 0 && offered[i].Arguments.Properties["session_id"] != nil && a["session_id"] == nil {
		a["session_id"] = r.id
	}
	data, _ := json.Marshal(a)
	return r.service.Call(r.Context(), tools.Caller{}, tool, data)
}

func (r *reader) read(tool string, result tools.Result) (got answer) {
	r.Helper()
	if result.Failed {
		r.Fatalf("%s: %s", tool, result.JSON)
	}
	_ = json.Unmarshal(result.JSON, &got) // other tools give other types these names
	return got
}

func (r *reader) call(tool string, a args) answer {
	r.Helper()
	result := r.try(tool, a)
	got := r.read(tool, result)
	r.answers, r.output = r.answers+string(result.JSON)+"\n", r.output+got.Output
	if got.Reason != "" {
		r.stop = got
	}
	return got
}

func (r *reader) example(code block, result []string) {
	frames := 0
	if _, err := fmt.Sscanf(result[0], "after %d frames", &frames); err == nil {
		result = result[1:]
	}
	kind := code.words[0]
	switch kind {
	case "basic", "asm":
		a := args{"source": code.body}
		if frames > 0 {
			a["timeout_secs"] = 0.02
		}
		r.call("run_"+kind, a)
	case "sidwave":
		r.call("music", args{"op": "play", "score": code.body})
	case "calls":
		r.calls(code.body)
	default:
		r.Fatalf("there is no kind of example %q", kind)
	}
	if frames > 0 {
		r.call("run_frames", args{"count": frames})
	}
	for _, line := range result {
		r.check(line)
	}

	ended := r.stop.Reason == "prompt" || r.stop.Reason == "exit" && r.stop.ExitCode == 0
	switch failing := slices.ContainsFunc(result, func(line string) bool { return strings.HasPrefix(line, "fails ") }); {
	case len(result) == 0:
		r.Error("the result checks nothing")
	case kind == "calls" || failing:
	case r.stop.Error.Message != "" || r.stop.Reason == "halted", !ended && frames == 0 && kind != "sidwave":
		r.Errorf("it stopped with %+v", r.stop)
	}
}

func (r *reader) calls(lines string) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		tool, arguments, _ := strings.Cut(strings.TrimSpace(line), " ")
		var a args
		if err := json.Unmarshal([]byte(cmp.Or(arguments, "{}")), &a); err != nil {
			r.Fatalf("%s: %v", line, err)
		}
		r.call(tool, a)
	}
}

func (r *reader) check(line string) {
	verb, want, _ := strings.Cut(line, " ")
	var got string
	switch verb {
	case "type":
		r.call("type_input", args{"text": want})
		r.call("run_until_prompt", args{})
		return
	case "prints":
		got = r.output
	case "shows":
		got = r.call("read_screen", args{}).Text
	case "paper":
		got = r.call("printer", args{}).Text
	case "fails":
		got = r.stop.Error.Message
	case "answers":
		got = r.answers
	default:
		if r.value(line) == 0 {
			left, _, _ := strings.Cut(line, " == ")
			r.Errorf("%s is false (%s is %d)", line, left, r.value(left))
		}
		return
	}
	if !strings.Contains(got, want) {
		r.Errorf("%s %q, but there is:\n%s", verb, want, got)
	}
}

func (r *reader) value(expression string) int64 {
	r.Helper()
	got := r.read(strconv.Quote(expression), r.try("run_freely", args{"op": "status", "watch": []string{expression}}))
	return got.Watch[expression]
}

func (r *reader) savePicture(name string) {
	dir := os.Getenv("VBLANK_EXAMPLE_PICTURES")
	if dir == "" {
		return
	}
	for _, png := range r.try("screenshot", args{}).PNGs {
		if err := os.WriteFile(filepath.Join(dir, name), png, 0o644); err != nil {
			r.Error(err)
		}
	}
}
