package c64bridge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// An op is one job of a tool.
type op struct {
	name, about string
	arguments   *jsonschema.Schema
	run         func(*bridge, json.RawMessage) (reply, error)

	// formerName is what c64bridge called it in 2025.
	formerName string
	// on lists the back ends that can do it, and wayOut advises the others. Nil means all.
	on     []string
	wayOut string
}

// none is the arguments of an op that has none.
type none struct{}

// define makes an op of a function of a struct of arguments, as [kit.Schema] describes.
func define[A any](name string, run func(*bridge, A) (reply, error), about string) op {
	schema := kit.Schema[A]()
	decode := kit.Decoder[A](schema)
	return op{name: name, about: about, arguments: schema, run: func(b *bridge, data json.RawMessage) (reply, error) {
		args, err := decode(data)
		if err != nil {
			return reply{}, invalid("%v", err)
		}
		return run(b, args)
	}}
}

func (o op) only(on []string, wayOut string) op {
	o.on, o.wayOut = on, wayOut
	return o
}

func (o op) formerly(name string) op {
	o.formerName = name
	return o
}

func (o op) worksOn(backend string) bool { return o.on == nil || slices.Contains(o.on, backend) }

// signature names the op's arguments, the optional ones in brackets.
func (o op) signature() string {
	names := slices.Clone(o.arguments.Required)
	optional := slices.DeleteFunc(slices.Clone(o.arguments.PropertyOrder), func(name string) bool { return slices.Contains(names, name) })
	if len(optional) > 0 {
		names = append(names, "["+strings.Join(optional, " ")+"]")
	}
	return fmt.Sprintf("%s(%s)", o.name, strings.Join(names, " "))
}

// A group is a tool.
type group struct {
	name   string
	effect tools.Effect
	about  string
	ops    []op
}

func (g group) opNames() (names []string) {
	for _, o := range g.ops {
		names = append(names, o.name)
	}
	return names
}

// row offers the flat union of the ops' arguments, since some clients refuse a oneOf at the top.
func (g group) row() kit.Row[server] {
	selector, lines := &jsonschema.Schema{Type: "string"}, []string{g.about}
	schema := &jsonschema.Schema{Type: "object", Required: []string{"op"}, Properties: map[string]*jsonschema.Schema{"op": selector}}
	for _, o := range g.ops {
		selector.Enum, lines = append(selector.Enum, o.name), append(lines, o.signature()+": "+o.about)
		for name, property := range o.arguments.Properties {
			schema.Properties[name] = union(cmp.Or(schema.Properties[name], property), property)
		}
	}
	tool := tools.Tool{Name: g.name, Description: strings.Join(lines, "\n"), Effect: g.effect, Arguments: schema, Downloads: g.effect != tools.Looks}
	return kit.Raw(tool, func(s *server, c *kit.Call, data json.RawMessage) tools.Result {
		return result(g.call(s.bridge(c), data))
	})
}

// union allows what either of two ops allows of an argument. Each op checks its own limits.
func union(a, b *jsonschema.Schema) *jsonschema.Schema {
	both := *a
	both.Description = cmp.Or(a.Description, b.Description)
	if a.Type != b.Type {
		both.Type = ""
	}
	if string(a.Default) != string(b.Default) {
		both.Default = nil
	}
	both.Minimum, both.Maximum, both.Enum = wider(a.Minimum, b.Minimum, -1), wider(a.Maximum, b.Maximum, 1), nil
	if a.Enum != nil && b.Enum != nil {
		both.Enum = slices.Concat(a.Enum, slices.DeleteFunc(slices.Clone(b.Enum), func(v any) bool { return slices.Contains(a.Enum, v) }))
	}
	return &both
}

// wider returns the limit that lies further in a direction.
func wider(a, b *float64, direction int) *float64 {
	if b == nil || a != nil && cmp.Compare(*b, *a) == direction {
		return b
	}
	return a
}

func (g group) call(b *bridge, data json.RawMessage) (reply, error) {
	var chosen struct{ Op string }
	_ = json.Unmarshal(data, &chosen) // what has no op is refused next
	i := slices.IndexFunc(g.ops, func(o op) bool { return chosen.Op != "" && (o.name == chosen.Op || o.formerName == chosen.Op) })
	if i < 0 {
		return reply{}, invalid("%s has no op %.40q: give one of %s", g.name, chosen.Op, strings.Join(g.opNames(), ", "))
	}
	o := g.ops[i]
	if !o.worksOn(b.backend) {
		return reply{}, g.unavailable(o, b.backend, o.on, o.wayOut)
	}
	if g.name == "c64_program" || g.name == "c64_printer" {
		select {
		case b.machine.turn <- struct{}{}:
			defer func() { <-b.machine.turn }()
		case <-b.Context.Done():
			return reply{}, b.Context.Err()
		}
	}
	r, err := o.run(b, data)
	if errors.Is(err, errors.ErrUnsupported) {
		others := slices.DeleteFunc(slices.Clone(backends), func(name string) bool { return name == b.backend || !o.worksOn(name) })
		err = g.unavailable(o, b.backend, others, err.Error())
	}
	return r, err
}

func (g group) unavailable(o op, backend string, supported []string, why string) error {
	tool := g.name + "." + o.name
	return &refusal{
		message: fmt.Sprintf("Tool %s is not available on platform %s: %s", tool, backend, why),
		Kind:    "execution", Code: "unsupported_platform", Details: fields{"tool": tool, "platform": backend, "supported": supported},
	}
}

// fields are an object of a result, whose names are c64bridge's.
type fields map[string]any

// A reply is words, data or both. Its metadata says success unless it says otherwise.
type reply struct {
	text     string
	data     any
	metadata fields
}

func say(metadata fields, format string, values ...any) reply {
	return reply{text: fmt.Sprintf(format, values...), metadata: metadata}
}

func give(data any, metadata fields) reply { return reply{data: data, metadata: metadata} }

// A refusal is an error as c64bridge reports one. Any other is of the kind "execution".
type refusal struct {
	Kind    string `json:"kind"`
	Code    string `json:"code,omitempty"`
	Details any    `json:"details,omitempty"`

	message string
	data    any
}

func (r *refusal) Error() string { return r.message }

func invalid(format string, values ...any) error {
	return &refusal{Kind: "validation", message: fmt.Sprintf(format, values...)}
}

// failure is an error that comes with data.
func failure(data any, format string, values ...any) error {
	return &refusal{Kind: "execution", Details: data, data: data, message: fmt.Sprintf(format, values...)}
}

func result(r reply, err error) tools.Result {
	metadata := fields{"success": true}
	maps.Copy(metadata, r.metadata)
	if err != nil {
		why, ok := errors.AsType[*refusal](err)
		if !ok {
			why = &refusal{Kind: "execution"}
		}
		r, metadata = reply{text: err.Error(), data: why.data}, fields{"error": why}
	}
	answer := tools.Result{Text: r.text, Failed: err != nil, Metadata: encode(metadata, "")}
	if r.data != nil {
		answer.JSON = encode(fields{"type": "json", "data": r.data}, "")
		answer.Text = cmp.Or(r.text, string(encode(r.data, "  ")))
	}
	return answer
}

// encode leaves < > and & as they are, which code is full of.
func encode(value any, indent string) json.RawMessage {
	var text strings.Builder
	e := json.NewEncoder(&text)
	e.SetEscapeHTML(false)
	e.SetIndent("", indent)
	if err := e.Encode(value); err != nil {
		panic(err) // the ops make only what can be encoded
	}
	return json.RawMessage(strings.TrimSpace(text.String()))
}
