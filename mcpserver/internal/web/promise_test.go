package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vblank-emu/vblank/internal/promise"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
)

func TestToolsAndRoutesAreKept(t *testing.T) {
	var offered []string
	for _, r := range new(server).ownRoutes() {
		offered = append(offered, "route "+r.method+" "+r.path)
	}
	for _, mode := range []string{"vblank", "jsbeeb", "c64bridge", "bizhawk", "amiberry"} {
		shown, err := compat.Face(mode)
		if mode == "vblank" {
			shown, err = face.Own(nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range offeredBy(shown) {
			offered = append(offered, mode+" "+line)
		}
	}
	promise.Keep(t, "testdata/promised.txt", offered)
}

func offeredBy(f face.Face) (lines []string) {
	for _, tool := range f.Tools {
		lines = append(lines, accepted("tool "+tool.Name, tool.Arguments)...)
	}
	for _, r := range f.Routes {
		lines = append(lines, accepted("route "+r.Method+" "+r.Path, r.Arguments)...)
	}
	for _, resource := range f.Resources {
		lines = append(lines, "resource "+resource.URI)
	}
	for _, prompt := range f.Prompts {
		lines = append(lines, "prompt "+prompt.Name)
		for _, argument := range prompt.Arguments {
			lines = append(lines, "prompt "+prompt.Name+" "+argument.Name)
		}
	}
	return lines
}

// accepted gives a line for each field within a value, with its types, and for each of its choices.
// An optional field's line says so, as requiring it would break a caller.
func accepted(name string, s *jsonschema.Schema) []string {
	if s == nil {
		return []string{name}
	}
	lines := []string{strings.TrimSpace(name + " " + s.Type + strings.Join(s.Types, "|"))}
	for _, choice := range s.Enum {
		lines = append(lines, fmt.Sprint(name, " = ", choice))
	}
	if s.Items != nil {
		lines = append(lines, accepted(name+"[]", s.Items)...)
	}
	for field, schema := range s.Properties {
		if !slices.Contains(s.Required, field) {
			field += "?"
		}
		lines = append(lines, accepted(name+"."+field, schema)...)
	}
	return lines
}
