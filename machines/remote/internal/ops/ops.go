// Package ops makes a [machines.Operator] of a table of functions, each from a struct of
// arguments to a struct of results.
//
// An argument is named by its json tag, and required unless that has omitempty. Its help
// tag describes it.
package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video"
)

// A Call is one use of an operation. Every path in its arguments must go through its Files.
type Call struct {
	context.Context
	Files machines.Files

	pictures []*video.Frame
}

// Show adds a picture to the outcome.
func (c *Call) Show(picture *video.Frame) { c.pictures = append(c.pictures, picture) }

// None is the arguments of an operation that takes none.
type None struct{}

// Done is the result of an operation that has nothing to tell.
type Done struct{}

// MarshalJSON implements [json.Marshaler].
func (Done) MarshalJSON() ([]byte, error) { return []byte(`{"done":true}`), nil }

// An Op is one row of a table, for machines of type M.
type Op[M any] struct {
	machines.Operation
	run func(M, *Call, json.RawMessage) (any, error)
}

// Changes defines an operation. Run is usually a method expression.
func Changes[M, A, R any](name string, run func(M, *Call, A) (R, error), description string) Op[M] {
	known := argumentsOf[A]()
	return Op[M]{machines.Operation{Name: name, Description: description, Arguments: known}, func(m M, c *Call, data json.RawMessage) (any, error) {
		var arguments A
		if err := decode(data, known, &arguments); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return run(m, c, arguments)
	}}
}

// Looks defines an operation that changes nothing.
func Looks[M, A, R any](name string, run func(M, *Call, A) (R, error), description string) Op[M] {
	op := Changes(name, run, description)
	op.Looks = true
	return op
}

// A Table is all of a model's operations.
type Table[M any] []Op[M]

// Operations is for [machines.Operator.Operations].
func (t Table[M]) Operations() []machines.Operation {
	list := make([]machines.Operation, len(t))
	for i, op := range t {
		list[i] = op.Operation
	}
	return list
}

// Operate is for [machines.Operator.Operate].
func (t Table[M]) Operate(ctx context.Context, m M, name string, arguments json.RawMessage, files machines.Files) (machines.Outcome, error) {
	i := slices.IndexFunc(t, func(op Op[M]) bool { return op.Name == name })
	if i < 0 {
		var names []string
		for _, op := range t {
			names = append(names, op.Name)
		}
		return machines.Outcome{}, fmt.Errorf("there is no op %.40q: choose from %s", name, strings.Join(names, ", "))
	}
	if files == nil {
		files = AnyFiles{}
	}
	c := &Call{Context: ctx, Files: files}
	result, err := t[i].run(m, c, arguments)
	if err != nil {
		return machines.Outcome{}, err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(result)
	return machines.Outcome{JSON: bytes.TrimSpace(text.Bytes()), Pictures: c.pictures}, err
}
