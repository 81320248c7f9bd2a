package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// An expression is a number, or the text of an address or an expression.
type expression string

func (e *expression) UnmarshalJSON(data []byte) error {
	var n int64
	if json.Unmarshal(wholeNumber(data), &n) == nil {
		*e = expression(strconv.FormatInt(n, 10))
		return nil
	}
	return json.Unmarshal(data, (*string)(e))
}

// A setting is the value of a model's option. Clients send true and 8580 as
// readily as "true" and "8580".
type setting string

func (s *setting) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data[:1], `"[{n`) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = setting(wholeNumber(data))
	return nil
}

var schemaOptions = jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[expression]():      {Types: []string{"integer", "string"}},
	reflect.TypeFor[setting]():         {Types: []string{"string", "number", "boolean"}},
	reflect.TypeFor[json.RawMessage](): {Type: "object"},
}}

// schemaFor describes a struct of arguments. A field is required unless its json
// tag says omitempty, and its jsonschema tag is its description.
func schemaFor[A any]() *jsonschema.Schema {
	schema, err := jsonschema.For[A](&schemaOptions)
	if err != nil {
		panic(err)
	}
	for _, p := range schema.Properties {
		// Null is taken as absent everywhere, and is not worth its bytes in the list.
		p.Types = slices.DeleteFunc(p.Types, func(t string) bool { return t == "null" })
		if len(p.Types) == 1 {
			p.Type, p.Types = p.Types[0], nil
		}
	}
	return schema
}

// jsbeebSpaces has, for the arguments with which jsbeeb chooses memory, a space that does so.
var jsbeebSpaces = map[string]string{"bank": "bank4", "shadow": "shadow"}

// decode fills the struct that args points to. It does by hand what a schema
// validator would, because those name the rule that failed and not the way out.
func decode(data json.RawMessage, schema *jsonschema.Schema, args any) error {
	var given map[string]json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &given) != nil {
		return errors.New("the arguments must be a JSON object")
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if schema.Properties[name] != nil {
			continue
		}
		if space := jsbeebSpaces[name]; space != "" && schema.Properties["space"] != nil {
			return fmt.Errorf("unknown argument %q: name the bank with space, as in space %q", name, space)
		}
		return fmt.Errorf("unknown argument %q: this tool takes %s", name, strings.Join(schema.PropertyOrder, ", "))
	}
	v := reflect.ValueOf(args).Elem()
	for _, field := range reflect.VisibleFields(v.Type()) {
		if field.Anonymous {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		value, want := given[name], schema.Properties[name]
		if value == nil || string(value) == "null" {
			if slices.Contains(schema.Required, name) {
				return fmt.Errorf("missing argument %q (%s)", name, describe(want))
			}
			continue
		}
		d := json.NewDecoder(bytes.NewReader(wholeNumber(value)))
		d.DisallowUnknownFields()
		if d.Decode(v.FieldByIndex(field.Index).Addr().Interface()) != nil {
			return fmt.Errorf("argument %q takes %s, not %s", name, describe(want), excerpt(string(value)))
		}
	}
	return nil
}

// wholeNumber writes 1e6 or 2.0 as an integer, which to JSON Schema they are,
// and leaves any other value alone.
func wholeNumber(data []byte) []byte {
	if len(data) < 32 {
		if f, err := strconv.ParseFloat(string(data), 64); err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			return strconv.AppendInt(nil, int64(f), 10)
		}
	}
	return data
}

// describe puts a schema's type into words.
func describe(s *jsonschema.Schema) string {
	switch {
	case s.Items != nil:
		return "array of " + describe(s.Items)
	case s.Properties != nil:
		return "{" + strings.Join(s.PropertyOrder, ", ") + "}"
	case s.AdditionalProperties != nil:
		return "object of " + describe(s.AdditionalProperties)
	case s.Type != "":
		return s.Type
	}
	return strings.Join(s.Types, " or ")
}

// excerpt keeps long text from filling the answer that quotes it.
func excerpt(s string) string {
	const most = 60
	if len(s) <= most {
		return s
	}
	return strings.ToValidUTF8(s[:most], "") + "..."
}

// positive returns an argument that counts something, or its default.
func positive[N int | int64](name string, n *N, fallback N) (N, error) {
	if n == nil {
		return fallback, nil
	}
	if *n < 1 {
		return 0, fmt.Errorf("%s must be at least 1, not %d", name, *n)
	}
	return *n, nil
}
