package ops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// A Number is an argument that may also be written "$D020", "&FE40" or "0xD020".
type Number uint32

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Number) UnmarshalJSON(data []byte) error {
	text, base := strings.TrimSpace(strings.Trim(string(data), `"`)), 10
	for _, prefix := range []string{"$", "&", "0x", "0X"} {
		if digits, ok := strings.CutPrefix(text, prefix); ok {
			text, base = digits, 16
		}
	}
	value, err := strconv.ParseUint(text, base, 32)
	if err != nil {
		return fmt.Errorf(`%.40s is not a number of 32 bits: write it as 53280 or "$D020"`, data)
	}
	*n = Number(value)
	return nil
}

// A Text is an argument that may also be given as a number or a boolean.
type Text string

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Text) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(t))
	case '[', '{', 'n':
		return fmt.Errorf("%.40s is not a value: give text, a number, true or false", data)
	}
	*t = Text(data)
	return nil
}

func argumentsOf[A any]() (list []machines.Argument) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[A]()) {
		if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			list = append(list, machines.Argument{Name: name, Type: typeName(field.Type), Description: field.Tag.Get("help"), Required: options == ""})
		}
	}
	return list
}

func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return typeName(t.Elem())
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Slice, reflect.Array:
		return "list"
	case reflect.Struct, reflect.Map:
		return "object"
	}
	return "number"
}

func decode(data json.RawMessage, known []machines.Argument, into any) error {
	if len(bytes.TrimSpace(data)) == 0 {
		data = json.RawMessage("{}")
	}
	var given map[string]json.RawMessage
	if json.Unmarshal(data, &given) != nil {
		return errors.New("the arguments must be a JSON object")
	}
	var names []string
	for _, a := range known {
		names = append(names, a.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no argument %.40q: it takes %s", name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	for _, a := range known {
		if value := given[a.Name]; a.Required && (value == nil || string(value) == "null") {
			return fmt.Errorf("the argument %s is missing: give %s", a.Name, cmp.Or(a.Description, "a "+a.Type))
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be this %s: give a %s that fits", wrong.Field, wrong.Value, typeName(wrong.Type))
	}
	return err
}
