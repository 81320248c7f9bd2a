// Package kit is what the tables of package compat are made with. A row turns another
// server's arguments into calls of vblank's own tools, and their results into its own.
package kit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// Text is a result that is sent as it is, and not as JSON.
type Text string

// Textf formats a [Text].
func Textf(format string, values ...any) Text { return Text(fmt.Sprintf(format, values...)) }

// Args are the arguments of one of vblank's own tools, which checks them. A nil pointer is absent.
type Args map[string]any

// A Call is one use of a row.
type Call struct {
	Context context.Context
	// PNGs are those of the tools that it has called. They follow the row's result.
	PNGs [][]byte
	// WAVs are theirs too, and are not sent on.
	WAVs [][]byte

	service *tools.Service
	caller  tools.Caller
}

// Unsupported is an error that matches [errors.ErrUnsupported].
type Unsupported string

func (u Unsupported) Error() string { return string(u) }
func (Unsupported) Unwrap() error   { return errors.ErrUnsupported }

// Ask calls one of vblank's own tools, and decodes its result.
func Ask[R any](c *Call, tool string, args Args) (result R, err error) {
	data, err := json.Marshal(args)
	if err != nil {
		return result, err
	}
	answer := c.service.Call(c.Context, c.caller, tool, data)
	if answer.Failed {
		var failure struct{ Error string }
		_ = json.Unmarshal(answer.JSON, &failure) // every failure has this form
		if answer.Unsupported {
			return result, Unsupported(failure.Error)
		}
		return result, errors.New(failure.Error)
	}
	c.PNGs, c.WAVs = append(c.PNGs, answer.PNGs...), append(c.WAVs, answer.WAVs...)
	return result, json.Unmarshal(answer.JSON, &result)
}

// Do calls one of vblank's own tools for its effect.
func (c *Call) Do(tool string, args Args) error {
	_, err := Ask[struct{}](c, tool, args)
	return err
}

// Regardless returns the call with a context that never ends, for cleaning up.
func (c *Call) Regardless() *Call {
	return &Call{Context: context.WithoutCancel(c.Context), service: c.service, caller: c.caller}
}

// Trusting returns the call with a folder in place of the client's roots. It is for a file
// that the user named when starting the server, or that the client has been let write already:
// never for one that a client merely names.
func (c *Call) Trusting(folder string) *Call {
	trusting := &Call{Context: c.Context, service: c.service, caller: c.caller}
	trusting.caller.Roots = func() ([]string, error) { return []string{folder}, nil }
	return trusting
}

// Replace writes a file under the roots, over any that is there, and returns its absolute path.
func (c *Call) Replace(path string, data []byte) (string, error) {
	return c.service.Replace(c.Context, c.caller, path, data)
}

// Files are those under the roots.
func (c *Call) Files() machines.Files { return c.service.Files(c.Context, c.caller) }

// A Row is a tool of another server. S is what one client's calls share.
type Row[S any] struct {
	tools.Tool
	run func(*S, *Call, json.RawMessage) (tools.Result, error)
}

// Define makes a row of a function from a struct of arguments (see [Schema]) to a [Text] or a struct.
func Define[S, A, R any](name string, effect tools.Effect, run func(*S, *Call, A) (R, error), description string) Row[S] {
	return DefineWith(name, effect, Schema[A](), run, description)
}

// DefineWith is [Define] for a row whose schema is made from data.
func DefineWith[S, A, R any](name string, effect tools.Effect, schema *jsonschema.Schema, run func(*S, *Call, A) (R, error), description string) Row[S] {
	tool := tools.Tool{Name: name, Description: description, Effect: effect, Arguments: schema}
	decode := Decoder[A](schema)
	return Row[S]{tool, func(s *S, c *Call, data json.RawMessage) (tools.Result, error) {
		args, err := decode(data)
		if err != nil {
			return tools.Result{}, err
		}
		result, err := run(s, c, args)
		if err != nil {
			return tools.Result{}, err
		}
		return encode(result)
	}}
}

// Raw makes a row that decodes its own arguments and makes its own result, a failure too.
func Raw[S any](tool tools.Tool, run func(*S, *Call, json.RawMessage) tools.Result) Row[S] {
	return Row[S]{tool, func(s *S, c *Call, data json.RawMessage) (tools.Result, error) { return run(s, c, data), nil }}
}

func encode(result any) (tools.Result, error) {
	if text, ok := result.(Text); ok {
		return tools.Result{Text: string(text)}, nil
	}
	var data bytes.Buffer
	e := json.NewEncoder(&data)
	e.SetEscapeHTML(false) // listings and prompts are full of < > and &
	err := e.Encode(result)
	return tools.Result{JSON: bytes.TrimSpace(data.Bytes())}, err
}

// Face offers rows. Each client gets an S of its own from begin, and may use it from several calls at once.
func Face[S any](name string, begin func() *S, rows []Row[S]) face.Face {
	f, byName := face.Face{Name: name}, map[string]Row[S]{}
	for _, row := range rows {
		f.Tools, byName[row.Name] = append(f.Tools, row.Tool), row
	}
	f.Open = func(service *tools.Service) face.Client { return client[S]{begin(), service, byName} }
	return f
}

// Leave makes a [face.Face.Leave] for a client that [Face] opened. Its roots are no longer there.
func Leave[S any](leave func(*S, *Call) error) func(face.Client) error {
	return func(c face.Client) error {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second) // an emulator may hang
		defer cancel()
		return leave(Shared[S](c), &Call{Context: ctx, service: c.(client[S]).service})
	}
}

// Shared returns the S of a client that [Face] opened, for a resource to read.
func Shared[S any](c face.Client) *S { return c.(client[S]).shared }

type client[S any] struct {
	shared  *S
	service *tools.Service
	rows    map[string]Row[S]
}

func (cl client[S]) Call(ctx context.Context, caller tools.Caller, name string, arguments json.RawMessage) (result tools.Result) {
	defer func() {
		if p := recover(); p != nil {
			slog.Error("a tool panicked", "tool", name, "panic", p, "stack", string(debug.Stack()))
			result = failed(fmt.Errorf("%s met a bug in vblank (%v): please report the server's log", name, p))
		}
	}()
	row, ok := cl.rows[name]
	if !ok {
		return failed(fmt.Errorf("there is no tool %.60q in this server's list", name))
	}
	c := &Call{Context: ctx, service: cl.service, caller: caller}
	result, err := row.run(cl.shared, c, arguments)
	if err != nil {
		return failed(err)
	}
	result.PNGs = c.PNGs
	return result
}

func failed(err error) tools.Result { return tools.Result{Text: err.Error(), Failed: true} }
