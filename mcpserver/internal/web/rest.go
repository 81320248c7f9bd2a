package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// ownRoutes are those that every face has.
func (s *server) ownRoutes() []route {
	return []route{
		{"POST", "/mcp", false, s.serveMCP, nil},
		{"GET", "/mcp", false, s.serveMCP, nil},
		{"DELETE", "/mcp", false, s.serveMCP, nil},
		{"POST", "/tools/{name}", false, s.callTool, nil},
		{"GET", "/tools", false, s.listTools, answers(jsonType, "List the tools, as MCP's tools/list does.")},
		{"GET", "/machines", false, s.listMachines, answers(jsonType, "List your machines.")},
		{"GET", "/machines/{session_id}/picture.png", false, s.ownPicture, answers(pngType, "Get a machine's current picture.")},
		{"GET", "/watch/{key}", true, watchPage.serve, answers("text/html", "Watch the machine whose watch_url this is.")},
		{"GET", "/watch/{key}/picture.png", true, s.watchedPicture, answers(pngType, "Get the current picture of the machine whose watch_url this is.")},
		{"GET", "/openapi.json", false, s.describe, answers(jsonType, "Get this API's OpenAPI document.")},
		{"GET", "/health", true, s.health, answers(jsonType, "See that the server is up.")},
		{"GET", "/docs", true, docsPage.serve, nil},
		{"GET", "/", true, http.RedirectHandler("/docs", http.StatusFound).ServeHTTP, nil},
	}
}

const (
	jsonType = "application/json"
	pngType  = "image/png"
)

// withClient serves a request that has no MCP session.
func (s *server) withClient(w http.ResponseWriter, r *http.Request, serve func(*client)) {
	p := passOf(r)
	c, err := s.clients.enter(identity{user: p.user, name: p.name}, true)
	if err != nil {
		refuseClient(w, r, err)
		return
	}
	defer s.clients.leave(c)
	serve(c)
}

// look is withClient for a request that is no reason to make a client.
func (s *server) look(r *http.Request, look func(*client)) {
	p := passOf(r)
	if c, err := s.clients.enter(identity{user: p.user, name: p.name}, false); err == nil {
		defer s.clients.leave(c)
		look(c)
	}
}

func (s *server) faceRoute(theirs face.Route) route {
	serve := func(w http.ResponseWriter, r *http.Request) {
		s.withClient(w, r, func(c *client) { theirs.Serve(c.Client, w, r) })
	}
	operation := answers(jsonType, theirs.Summary)
	operation.take(theirs)
	operation.Responses["default"] = body{Description: "A refusal."}
	return route{theirs.Method, strings.TrimSuffix(theirs.Path, "{$}"), false, serve, operation}
}

func (s *server) callTool(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	if !slices.ContainsFunc(s.Face.Tools, func(t tools.Tool) bool { return t.Name == name }) {
		refuse(w, r, http.StatusNotFound, "there is no tool %.60q: GET /tools lists them", name)
		return
	}
	for key := range r.URL.Query() {
		if key != "client" {
			refuse(w, r, http.StatusBadRequest, "the URL takes only ?client=NAME, not %.40q: send the arguments in the body, as a JSON object", key)
			return
		}
	}
	// PowerShell saves UTF-16. What cannot be decoded is not JSON either.
	arguments, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), passOf(r).body)
	arguments = bytes.TrimSpace(arguments)
	// curl calls any body a form. A browser's form is never meant for us.
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); len(arguments) > 0 && kind != jsonType && r.Header.Get("Origin") != "" {
		refuse(w, r, http.StatusUnsupportedMediaType, "a page must send the arguments with Content-Type %s", jsonType)
		return
	}
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	if arguments[0] != '{' {
		refuse(w, r, http.StatusBadRequest, "the body must be a JSON object of the arguments, and begins %.20q", arguments)
		return
	}
	if err := json.Unmarshal(arguments, new(struct{})); err != nil {
		refuse(w, r, http.StatusBadRequest, "the body is not JSON: %v", err)
		return
	}
	s.withClient(w, r, func(c *client) {
		result := c.Call(r.Context(), tools.Caller{WatchAt: watchAt(r)}, name, arguments)
		if result.Failed && c.ctx.Err() != nil {
			refuseClient(w, r, errStopping)
			return
		}
		sendResult(w, r, result)
	})
}

// An attachment is a picture or a sound.
type attachment struct {
	Type string `json:"mime_type"`
	Data []byte `json:"base64"`
}

func attachments(result tools.Result) (all []attachment) {
	add := func(kind string, files [][]byte) {
		for _, data := range files {
			all = append(all, attachment{kind, data})
		}
	}
	add(pngType, result.PNGs)
	add("image/gif", result.GIFs)
	add("audio/wav", result.WAVs)
	return all
}

func sendResult(w http.ResponseWriter, r *http.Request, result tools.Result) {
	status, attached := http.StatusOK, attachments(result)
	if result.Failed {
		status = http.StatusUnprocessableEntity
	} else if file, ok := preferred(r.Header.Get("Accept"), attached); ok {
		send(w, status, file.Type, file.Data)
		return
	}
	object := []byte(result.JSON)
	switch {
	case bytes.HasPrefix(object, []byte("{")):
	case object != nil:
		object = encode(map[string]json.RawMessage{"result": object})
	case result.Failed:
		object = encode(refusal{result.Text})
	default:
		object = encode(map[string]string{"text": result.Text})
	}
	if result.Metadata != nil {
		object = withField(object, "metadata", result.Metadata)
	}
	if attached != nil {
		object = withField(object, "attachments", encode(attached))
	}
	send(w, status, jsonType, slices.Concat(object, []byte("\n")))
}

func withField(object []byte, name string, value []byte) []byte {
	if object = slices.Clone(object[:len(object)-1]); len(object) > 1 {
		object = append(object, ',')
	}
	return slices.Concat(object, encode(name), []byte(":"), value, []byte("}"))
}

// preferred returns the last attachment of the first kind that is asked for ahead of JSON.
func preferred(accept string, attached []attachment) (attachment, bool) {
	for wanted := range strings.SplitSeq(accept, ",") {
		kind, _, _ := mime.ParseMediaType(wanted)
		if kind == jsonType {
			break
		}
		family, wild := strings.CutSuffix(kind, "*")
		for _, file := range slices.Backward(attached) {
			if file.Type == kind || wild && family != "" && strings.HasPrefix(file.Type, family) {
				return file, true
			}
		}
	}
	return attachment{}, false
}

func (s *server) listTools(w http.ResponseWriter, _ *http.Request) {
	type tool struct {
		Name        string             `json:"name"`
		Description string             `json:"description"`
		Arguments   *jsonschema.Schema `json:"inputSchema"`
	}
	var list []tool
	for _, t := range s.Face.Tools {
		list = append(list, tool{t.Name, t.Description, t.Arguments})
	}
	sendJSON(w, http.StatusOK, map[string][]tool{"tools": list})
}

func (s *server) listMachines(w http.ResponseWriter, r *http.Request) {
	list := []tools.Listed{}
	s.look(r, func(c *client) { list = c.service.Machines() })
	sendJSON(w, http.StatusOK, map[string][]tools.Listed{"machines": list})
}

func (s *server) ownPicture(w http.ResponseWriter, r *http.Request) {
	png, err := []byte(nil), tools.ErrNoMachine
	s.look(r, func(c *client) { png, err = c.service.Picture(r.Context(), r.PathValue("session_id")) })
	sendPicture(w, r, png, err, "GET /machines lists yours")
}

func (s *server) watchedPicture(w http.ResponseWriter, r *http.Request) {
	png, err := s.Tools.Commons.Picture(r.Context(), r.PathValue("key"))
	sendPicture(w, r, png, err, "a link ends with its machine")
}

func sendPicture(w http.ResponseWriter, r *http.Request, png []byte, err error, hint string) {
	switch {
	case errors.Is(err, tools.ErrNoMachine):
		refuse(w, r, http.StatusNotFound, "%v: %s", err, hint)
	case err != nil:
		refuse(w, r, http.StatusUnprocessableEntity, "%v", err)
	default:
		send(w, http.StatusOK, pngType, png)
	}
}

// watchAt is where the sender of a request finds the route /watch/.
func watchAt(r *http.Request) string {
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host + "/watch/"
	}
	return "http://" + r.Host + "/watch/"
}

func (s *server) health(w http.ResponseWriter, _ *http.Request) {
	sendJSON(w, http.StatusOK, struct {
		Status  string `json:"status"`
		Name    string `json:"name"`
		Version string `json:"version"`
	}{"ok", s.Face.Name, s.Version})
}

// encode is for values of our own, which cannot fail.
func encode(v any) []byte {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	if err := e.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(b.Bytes())
}

func sendJSON(w http.ResponseWriter, status int, v any) {
	send(w, status, jsonType, append(encode(v), '\n'))
}

func send(w http.ResponseWriter, status int, kind string, data []byte) {
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	w.WriteHeader(status)
	_, _ = w.Write(data) // the client has gone
}
