package web

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vblank-emu/vblank/mcpserver/internal/face"
)

// These are the parts of OpenAPI 3.1 that are used.
type (
	document struct {
		OpenAPI    string                          `json:"openapi"`
		Info       info                            `json:"info"`
		Security   []requirement                   `json:"security,omitzero"`
		Paths      map[string]map[string]operation `json:"paths"`
		Components json.RawMessage                 `json:"components"`
	}
	info struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description,omitempty"`
	}
	requirement map[string][]string
	operation   struct {
		ID          string          `json:"operationId,omitempty"`
		Tags        []string        `json:"tags"`
		Description string          `json:"description,omitempty"`
		Security    []requirement   `json:"security,omitzero"`
		Parameters  []parameter     `json:"parameters,omitempty"`
		RequestBody *body           `json:"requestBody,omitempty"`
		Responses   map[string]body `json:"responses"`
	}
	parameter struct {
		Ref      string             `json:"$ref,omitempty"`
		Name     string             `json:"name,omitempty"`
		In       string             `json:"in,omitempty"`
		Required bool               `json:"required,omitempty"`
		Schema   *jsonschema.Schema `json:"schema,omitempty"`
	}
	// A body is a request's or a response's.
	body struct {
		Ref         string  `json:"$ref,omitempty"`
		Description string  `json:"description,omitempty"`
		Required    bool    `json:"required,omitempty"`
		Content     content `json:"content,omitempty"`
	}
	content map[string]struct {
		Schema *jsonschema.Schema `json:"schema,omitempty"`
	}
)

// components are what the operations share.
const components = `{
"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
"parameters": {"client": {"name": "` + nameHeader + `", "in": "header", "schema": {"type": "string", "pattern": "^[\\w.-]{0,64}$"},
	"description": "Requests with different names have different machines and states. The query parameter client does the same."}},
"responses": {
	"Result": {"description": "The tool's result, or its picture or sound if Accept asks for that.", "content": {
		"application/json": {"schema": {"type": "object", "properties": {"attachments": {"type": "array", "items": {
			"type": "object", "required": ["mime_type", "base64"],
			"properties": {"mime_type": {"type": "string"}, "base64": {"type": "string", "contentEncoding": "base64"}}}}}}},
		"image/png": {}, "image/gif": {}, "audio/wav": {}}},
	"Refusal": {"description": "The cause, and the way out. The status is 422 if the tool itself refused.", "content": {
		"application/json": {"schema": {"type": "object", "required": ["error"], "properties": {"error": {"type": "string"}}}}}}
}}`

var (
	refused     = body{Ref: "#/components/responses/Refusal"}
	namesClient = parameter{Ref: "#/components/parameters/client"}
)

// answers describes a route that is not a tool.
func answers(kind, description string) *operation {
	return &operation{Tags: []string{"routes"}, Description: description, Responses: map[string]body{
		"200": {Description: "The answer.", Content: content{kind: {}}}, "default": refused,
	}}
}

// take describes the arguments of a face's route, other than those in its path.
func (o *operation) take(r face.Route) {
	rest := &jsonschema.Schema{Type: "object"}
	if r.Arguments != nil {
		rest = r.Arguments.CloneSchemas()
	}
	for _, name := range wildcard.FindAllStringSubmatch(r.Path, -1) {
		delete(rest.Properties, name[1])
	}
	inPath := func(name string) bool { return rest.Properties[name] == nil }
	rest.Required = slices.DeleteFunc(slices.Clone(rest.Required), inPath)
	rest.PropertyOrder = slices.DeleteFunc(slices.Clone(rest.PropertyOrder), inPath)
	if r.Method != http.MethodGet && r.Method != http.MethodDelete {
		o.RequestBody = &body{Required: len(rest.Required) > 0, Content: content{jsonType: {rest}}}
		return
	}
	for _, name := range slices.Sorted(maps.Keys(rest.Properties)) {
		o.Parameters = append(o.Parameters, parameter{Name: name, In: "query", Required: slices.Contains(rest.Required, name), Schema: rest.Properties[name]})
	}
}

func (s *server) describe(w http.ResponseWriter, _ *http.Request) {
	d := document{
		OpenAPI: "3.1.0", Info: info{s.Face.Name, s.Version, s.Face.Instructions},
		Paths: map[string]map[string]operation{}, Components: json.RawMessage(components),
	}
	if len(s.Tokens) > 0 {
		d.Security = []requirement{{"token": {}}}
	}
	for _, t := range s.Face.Tools {
		d.Paths["/tools/"+t.Name] = map[string]operation{"post": {
			ID: t.Name, Tags: []string{"tools"}, Description: t.Description, Parameters: []parameter{namesClient},
			RequestBody: &body{Required: len(t.Arguments.Required) > 0, Content: content{jsonType: {t.Arguments}}},
			Responses:   map[string]body{"200": {Ref: "#/components/responses/Result"}, "default": refused},
		}}
	}
	for _, r := range s.routes {
		if r.operation == nil {
			continue
		}
		o := *r.operation
		o.Parameters = slices.Clone(o.Parameters)
		for _, name := range wildcard.FindAllStringSubmatch(r.path, -1) {
			o.Parameters = append(o.Parameters, parameter{Name: name[1], In: "path", Required: true, Schema: &jsonschema.Schema{Type: "string"}})
		}
		if r.public {
			o.Security = []requirement{}
		} else {
			o.Parameters = append(o.Parameters, namesClient)
		}
		path := wildcard.ReplaceAllString(r.path, "{$1}")
		if d.Paths[path] == nil {
			d.Paths[path] = map[string]operation{}
		}
		d.Paths[path][strings.ToLower(r.method)] = o
	}
	sendJSON(w, http.StatusOK, d)
}
