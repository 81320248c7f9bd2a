// Package face describes what a server shows its clients: vblank's own tools, or those of
// a server that it stands in for. MCP and plain HTTP are both made from one Face.
package face

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// A Face is the same for every client.
type Face struct {
	// Name is what the server calls itself.
	Name         string
	Instructions string
	// Tools are only described here: a [Client] runs them.
	Tools     []tools.Tool
	Resources []Resource
	Prompts   []Prompt
	// Routes are served over HTTP, besides those that every face has.
	Routes []Route
	// Folders may be written, besides the roots.
	Folders []string
	// Docs are searched, besides the user's other references.
	Docs []string
	// TaskFile, if set, keeps the tasks in place of the file in the data folder.
	TaskFile string
	// Open begins a client's visit. The service is that client's alone, until [Face.End].
	Open func(*tools.Service) Client
	// Leave, if set, is a client's last use of its machines.
	Leave func(Client) error
}

// End ends a client's visit, and discards its machines.
func (f Face) End(client Client, service *tools.Service) (err error) {
	if f.Leave != nil {
		err = f.Leave(client)
	}
	return errors.Join(err, service.Close())
}

// A Client makes one client's calls. It is safe for concurrent use.
type Client interface {
	Call(ctx context.Context, caller tools.Caller, name string, arguments json.RawMessage) tools.Result
}

// A Resource is a Markdown document.
type Resource struct {
	URI, Name, Title, Description string
	Read                          func(context.Context, Client) (string, error)
}

// A Prompt starts an agent on a job.
type Prompt struct {
	Name, Title, Description string
	Arguments                []Argument
	// Write is given the arguments by name.
	Write func(given map[string]string) (string, error)
}

// An Argument of a prompt is optional.
type Argument struct {
	Name, Description string
	// Choices are offered as completions.
	Choices []string
}

// A Route is an HTTP endpoint. The server has checked the request and limited its body.
type Route struct {
	// Method and Path are as in a pattern of [http.ServeMux].
	Method, Path string
	Summary      string
	// Arguments, if set, are those of the path and the body, or of the query if there is no body.
	Arguments *jsonschema.Schema
	Serve     func(Client, http.ResponseWriter, *http.Request)
}
