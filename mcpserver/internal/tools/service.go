// Package tools is the server's one table of tools, and the machines that they
// act on. It knows no protocol: JSON arguments go in, and one JSON object and
// some pictures come out.
//
// To add a tool, write a function from a struct of arguments to a struct of
// results, and give it a row in table.go.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	stack "runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/knowledge"
	"github.com/vblank-emu/vblank/video"
)

// Config is what a [Service] may do. No field has a default here.
type Config struct {
	// Toolsets are offered besides core. Empty means all.
	Toolsets []string
	// Roots may be read, and the Writer's written.
	Roots  confine.Roots
	Writer confine.Writer
	// Downloads gets the paths that are remote references.
	Downloads reference.Downloader
	// Window, if set, shows the machines and calls. Services may share one.
	Window *desk.Shared
	// Docs adds the user's own references. It may be nil.
	Docs *knowledge.Library
	// TaskFile, if set, keeps the tasks when the service has gone.
	TaskFile string
	// Commons, if set, counts this service's machines, states and history with those of others.
	Commons *Commons
	// MaxOwnMachines, if set, is the most of MaxMachines that this service may have.
	MaxOwnMachines int
	// SecretIDs makes the ids of machines and states unguessable.
	SecretIDs bool

	MaxMachines        int
	MaxStates          int
	MaxHistory         int // bytes, for all machines together
	MaxSource, MaxFile int64
	MaxDepth           int
	MaxSeconds         float64
}

// A Service is the tools and the machines of one client. It is safe for concurrent use.
type Service struct {
	config   Config
	tools    []Tool
	machines *pool
	states   shelf

	tasks     schedule
	stopwatch stopwatch
}

// New returns a service with no machines.
func New(config Config) (*Service, error) {
	tools, err := Offered(config.Toolsets)
	if err != nil {
		return nil, err
	}
	if config.Commons == nil {
		config.Commons = NewCommons(config)
	}
	machines := newPool(config)
	return &Service{
		config: config, tools: tools, machines: machines,
		states: shelf{commons: config.Commons, secret: config.SecretIDs},
		tasks:  schedule{file: taskFile(config.TaskFile)},
	}, nil
}

// allTools is made once, as each client of an HTTP server has a service.
var allTools = sync.OnceValue(table)

// Offered lists the tools of core and these toolsets. None means all.
func Offered(toolsets []string) ([]Tool, error) {
	tools := slices.Clone(allTools())
	known := []string{"all"}
	for _, t := range tools {
		if !slices.Contains(known, t.toolset) {
			known = append(known, t.toolset)
		}
	}
	chosen := map[string]bool{core: true, "all": len(toolsets) == 0}
	for _, name := range toolsets {
		if name = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no toolset %q: choose from %s", name, strings.Join(known, ", "))
		}
		chosen[name] = true
	}
	return slices.DeleteFunc(tools, func(t Tool) bool { return !chosen["all"] && !chosen[t.toolset] }), nil
}

// Close discards every machine, once the calls that use it have ended, and then the states.
func (s *Service) Close() error {
	s.tasks.close()
	defer s.states.clear()
	return s.machines.close()
}

// A Caller is what a protocol can do for one call. Its fields may be nil.
type Caller struct {
	// Progress is told, often, the emulated seconds that the call has run and the
	// most that it can, or 0 if that is not known. The first never goes down.
	Progress func(done, total float64)
	// Roots returns more folders that the call may use. It is asked at most once,
	// and only for a file that the service's own roots do not have.
	Roots func() ([]string, error)
	// WatchAt, if set, is the URL that shows a machine when its key is added.
	WatchAt string
}

// A Result is the answer to a call.
type Result struct {
	// JSON is one compact object. If the call failed, its "error" says why.
	JSON json.RawMessage
	// Text is sent in place of the JSON by a server that answers in words, and may have none.
	Text   string
	Failed bool
	// Unsupported says that it failed because the machine cannot do that.
	Unsupported bool
	// Metadata is an object that c64bridge's results have beside their content.
	Metadata json.RawMessage

	PNGs [][]byte
	GIFs [][]byte
	WAVs [][]byte
}

// A call is one use of a tool, with the calls that it makes if it is a batch.
type call struct {
	*Service
	ctx    context.Context
	caller Caller

	pngs, gifs, wavs [][]byte

	clientRoots func() ([]string, error)
	ran         float64 // emulated seconds so far
	inBatch     bool
	inTask      bool
	warnings    []string // of downloads, until a result takes them

	// These are of the tool that is running, for a window.
	record  *desk.Record
	changes bool
}

// show adds a picture to the call's result.
func (c *call) show(frame *video.Frame) error {
	var png bytes.Buffer
	if err := frame.WritePNG(&png); err != nil {
		return err
	}
	c.pngs = append(c.pngs, png.Bytes())
	return nil
}

// Call runs a tool.
func (s *Service) Call(ctx context.Context, caller Caller, name string, arguments json.RawMessage) Result {
	c := &call{Service: s, ctx: ctx, caller: caller}
	rootless := false
	if caller.Roots != nil {
		c.clientRoots = sync.OnceValues(func() ([]string, error) {
			roots, err := caller.Roots()
			rootless = err != nil
			return roots, err
		})
	}
	data, err := c.invoke(name, arguments)
	if err != nil {
		data, _ = compact(explain(err)) // a failure holds nothing that cannot be encoded
	}
	// News waits for a result that will be read: not one that is cancelled, or repeated with roots.
	if ctx.Err() == nil && (err == nil || !rootless) {
		data = withNews(data, s.machines.window.News())
	}
	return Result{JSON: data, Failed: err != nil, Unsupported: errors.Is(err, errors.ErrUnsupported), PNGs: c.pngs, GIFs: c.gifs, WAVs: c.wavs}
}

func (c *call) invoke(name string, arguments json.RawMessage) (data json.RawMessage, err error) {
	record := c.machines.window.Begin(name, arguments)
	defer func() { record.End(data, err) }()
	defer func() {
		if p := recover(); p != nil {
			slog.Error("a tool panicked", "tool", name, "panic", p, "stack", string(stack.Stack()))
			err = fmt.Errorf("%s met a bug in vblank (%v): reset the machine if it misbehaves, and please report the server's log", name, p)
		}
	}()
	i := slices.IndexFunc(c.tools, func(t Tool) bool { return t.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("there is no tool %q in this server's list", excerpt(name))
	}
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	c.record, c.changes = record, record != nil && c.tools[i].changes(arguments)
	began := time.Now()
	result, err := c.tools[i].run(c, arguments)
	c.stopwatch.note(name, time.Since(began), err)
	if err != nil {
		return nil, err
	}
	return compact(result)
}

// compact encodes v without escaping < > and &, which assembly source is full of.
func compact(v any) (json.RawMessage, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	err := e.Encode(v)
	return bytes.TrimSpace(b.Bytes()), err
}

// A failure is the result of a call that failed.
type failure struct {
	Error string `json:"error"`
	// Errors are the mistakes in source or a listing.
	Errors machines.SourceErrors `json:"errors,omitempty"`
	// Results are those of a batch's calls before the one that failed.
	Results []json.RawMessage `json:"results,omitzero"`
}

func explain(err error) failure {
	f := failure{Error: err.Error()}
	f.Errors, _ = errors.AsType[machines.SourceErrors](err)
	if more := len(f.Errors) - 1; more > 0 {
		first, _, _ := strings.Cut(f.Error, "\n")
		f.Error = fmt.Sprintf("%s (and %d more)", first, more)
	}
	if stopped, ok := errors.AsType[*batchError](err); ok {
		f.Results = stopped.results
	}
	return f
}
