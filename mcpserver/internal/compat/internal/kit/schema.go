package kit

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema describes a struct of arguments. A field is required unless its json tag says
// omitempty. Its other tags are jsonschema (the description), enum:"a,b", default (in JSON,
// but a string bare), min and max. Unknown arguments are ignored, as the other servers do.
func Schema[A any]() *jsonschema.Schema {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		panic(err)
	}
	refine(schema, reflect.TypeFor[A]())
	return schema
}

func refine(schema *jsonschema.Schema, t reflect.Type) {
	if schema.Types = slices.DeleteFunc(schema.Types, func(t string) bool { return t == "null" }); len(schema.Types) == 1 {
		schema.Type, schema.Types = schema.Types[0], nil
	}
	switch {
	case t.Kind() == reflect.Pointer:
		refine(schema, t.Elem())
	case t.Kind() == reflect.Slice && schema.Items != nil:
		refine(schema.Items, t.Elem())
	case t.Kind() == reflect.Struct:
		schema.AdditionalProperties = nil
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := schema.Properties[name]; property != nil {
				refine(property, field.Type)
				applyTags(property, field.Tag)
			}
		}
	}
}

func applyTags(s *jsonschema.Schema, tag reflect.StructTag) {
	literal := func(text string) json.RawMessage {
		if s.Type == "string" {
			text = strconv.Quote(text)
		}
		return json.RawMessage(text)
	}
	if choices, ok := tag.Lookup("enum"); ok {
		for choice := range strings.SplitSeq(choices, ",") {
			var value any
			_ = json.Unmarshal(literal(choice), &value) // a bad tag refuses every value, which its test sees
			s.Enum = append(s.Enum, value)
		}
	}
	if value, ok := tag.Lookup("default"); ok {
		s.Default = literal(value)
	}
	if n, err := strconv.ParseFloat(tag.Get("min"), 64); err == nil {
		s.Minimum = &n
	}
	if n, err := strconv.ParseFloat(tag.Get("max"), 64); err == nil {
		s.Maximum = &n
	}
}

// Decoder returns a function that checks arguments against a schema, and fills in its defaults.
func Decoder[A any](schema *jsonschema.Schema) func(json.RawMessage) (A, error) {
	resolve := sync.OnceValues(func() (*jsonschema.Resolved, error) { return schema.Resolve(nil) })
	return func(data json.RawMessage) (args A, err error) {
		resolved, err := resolve()
		if err != nil {
			return args, err
		}
		given := Args{}
		if len(data) > 0 && string(data) != "null" && json.Unmarshal(data, &given) != nil {
			return args, errors.New("the arguments must be a JSON object")
		}
		maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
		if err := errors.Join(resolved.ApplyDefaults(&given), resolved.Validate(given)); err != nil {
			return args, fmt.Errorf("bad arguments: %.300s", strings.NewReplacer("validating root: ", "", "validating /properties/", "").Replace(err.Error()))
		}
		data, _ = json.Marshal(given) // it came from JSON
		return args, json.Unmarshal(data, &args)
	}
}
