package amiberry

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// A request goes to its row in the context, and comes back with the call, which has more than a tool's text.
type request struct {
	call *call
	err  error
}

type requestKey struct{}

// routeNames has the names, in the routes or in their README, of arguments that the tools name otherwise.
var routeNames = map[string]string{
	"search": "search_term", "type": "image_type", "count": "frames", "lha_path": "lha_file", "model": "template", "cd_path": "cd_image", "protected": "protect",
}

// readmePaths has the other server's README's paths for routes that it serves elsewhere.
var readmePaths = map[string]string{
	"/runtime/rtg": "/runtime/toggle-rtg", "/runtime/status-line": "/runtime/toggle-status-line", "/runtime/mouse-grab": "/runtime/toggle-mouse-grab",
}

func routes(rows []row) (all []face.Route) {
	for _, r := range rows {
		if method, path, ok := strings.Cut(r.route, " "); ok {
			all = append(all, face.Route{Method: method, Path: path, Summary: r.about, Arguments: r.schema(), Serve: r.serve})
			if other := readmePaths[path]; other != "" {
				all = append(all, face.Route{Method: method, Path: other, Summary: r.about, Arguments: r.schema(), Serve: r.serve})
			}
		}
	}
	return all
}

// arguments gathers those of the body, the query and the path. As the other server's routes
// do, it takes a number or a boolean that comes as text, and a choice in any case.
func (r row) arguments(req *http.Request) (values, error) {
	var body values
	data, err := io.ReadAll(req.Body)
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF"))); err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &body)
	}
	if err != nil {
		return nil, refuse(http.StatusUnprocessableEntity, "the body must be a JSON object: %v", err)
	}
	given := values{}
	for name, list := range req.URL.Query() {
		given[name] = list[0]
	}
	given.take(body)
	for theirs, ours := range routeNames {
		if given.has(theirs) && !given.has(ours) && slices.ContainsFunc(r.takes, func(p param) bool { return p.name == ours }) {
			given[ours] = given[theirs]
		}
	}
	for _, p := range r.takes {
		if value := req.PathValue(p.name); value != "" {
			given[p.name] = value
		}
		if text, ok := given[p.name].(string); ok {
			given[p.name] = p.fromText(text)
		} else if given.has(p.name) && p.Enum != nil {
			given[p.name] = p.fromText(show(given[p.name]))
		}
	}
	return given, nil
}

func (p param) fromText(text string) any {
	if n, err := strconv.Atoi(text); err == nil && p.Type == "integer" {
		return n
	}
	if on, err := strconv.ParseBool(text); err == nil && p.Type == "boolean" {
		return on
	}
	if i := slices.IndexFunc(p.Enum, func(choice any) bool { return strings.EqualFold(show(choice), text) }); i >= 0 {
		return p.Enum[i]
	}
	if i := slices.Index(p.labels, strings.ToLower(text)); i >= 0 {
		return int(*p.Minimum) + i
	}
	return text
}

func (r row) serve(client face.Client, w http.ResponseWriter, req *http.Request) {
	status, body := r.answer(client, req)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}

type envelope struct {
	Success bool   `json:"success"`
	Message string `json:"message"`
	Data    any    `json:"data"`
}

func (r row) answer(client face.Client, req *http.Request) (status int, body any) {
	arguments, err := r.arguments(req)
	if err != nil {
		return statusOf(err), values{"detail": err.Error()}
	}
	var done request
	result := client.Call(context.WithValue(req.Context(), requestKey{}, &done), tools.Caller{}, r.tool(), json.RawMessage(compact(arguments)))
	c := done.call
	if result.Failed {
		if done.err == nil {
			done.err = errors.New(result.Text)
		}
		if failed, ok := errors.AsType[pointingError](done.err); ok {
			return failed.status, failed.result
		}
		return statusOf(done.err), values{"detail": strings.TrimPrefix(result.Text, "Error: ")}
	}
	first, _, _ := strings.Cut(c.text, "\n")
	answer := envelope{Success: !c.declined, Message: c.noted(c.v.fill(cmp.Or(c.message, strings.TrimSuffix(first, "."))), "; ")}
	switch {
	case strings.HasPrefix(c.data, "!"):
		return http.StatusOK, c.v[c.data[1:]]
	case strings.HasPrefix(c.data, "="):
		answer.Data = c.v[c.data[1:]]
	case c.data != "":
		answer.Data = c.v.pick(c.data)
	}
	return http.StatusOK, answer
}

// statuses go by words, as those are all that is left of an error of one of vblank's own tools.
var statuses = []struct {
	status int
	signs  []string
}{
	{http.StatusBadRequest, []string{": minimum:", ": maximum:", ": enum:"}},
	{http.StatusUnprocessableEntity, []string{"bad arguments"}},
	{http.StatusServiceUnavailable, []string{"no Amiberry listens", "was ended on request", "crash_report"}},
	{http.StatusForbidden, []string{"outside the allowed folders", "never written", "opens this computer"}},
	{http.StatusNotFound, []string{"there is no file like", "there is no log", "does not exist", "no such file", "there is nothing named"}},
	{http.StatusConflict, []string{"already exists"}},
	{http.StatusNotImplemented, []string{errors.ErrUnsupported.Error(), "has no command"}},
	{http.StatusBadRequest, []string{" cannot be ", "is not the size of", "is not fitted", "is not a vblank state", "is empty: insert", "is not RAM"}},
}

func statusOf(err error) int {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.status
	}
	for _, s := range statuses {
		if mentions(err, s.signs...) {
			return s.status
		}
	}
	return http.StatusInternalServerError
}

func mentions(err error, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(err.Error(), sign) })
}
