package tools

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/promise"
)

// A result whose shape depends on the call has no fields here, only in its tool's own tests.
func TestResultFieldsAreKept(t *testing.T) {
	var offered []string
	for _, tool := range table() {
		offered = append(offered, jsonFields(tool.Name, tool.result, nil)...)
	}
	promise.Keep(t, "testdata/promised.txt", offered)
}

// jsonFields gives the path of each field in a type's JSON. within are the types around it.
func jsonFields(path string, t reflect.Type, within []reflect.Type) (lines []string) {
	switch kind := t.Kind(); {
	case t.Implements(reflect.TypeFor[json.Marshaler]()), slices.Contains(within, t):
	case kind == reflect.Pointer:
		return jsonFields(path, t.Elem(), within)
	case kind == reflect.Slice, kind == reflect.Array, kind == reflect.Map:
		return jsonFields(path+"[]", t.Elem(), within)
	case kind == reflect.Struct:
		within = append(within, t)
		for field := range t.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case field.Anonymous && name == "":
				lines = append(lines, jsonFields(path, field.Type, within)...)
			case field.IsExported() && name != "-":
				named := path + "." + cmp.Or(name, field.Name)
				lines = append(append(lines, named), jsonFields(named, field.Type, within)...)
			}
		}
	}
	return lines
}
