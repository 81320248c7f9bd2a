package ultimate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// latency is how long each request takes.
const latency = 2 * time.Millisecond

// A request is one that has passed the checks that all routes share.
type request struct {
	path        []string
	command     string
	query       map[string]string
	contentType string
	files       []attachment
}

type attachment struct {
	name string
	data []byte
}

// A reply is JSON fields, raw bytes or a refusal.
type reply struct {
	status int
	fields fields
	raw    []byte
	errors []string
}

type fields map[string]any

func refuse(status int, format string, a ...any) reply {
	return reply{status: status, errors: []string{fmt.Sprintf(format, a...)}}
}

// A route's parameters are required unless they end in "?".
type route struct {
	parameters string
	handle     func(*Device, request) reply
}

var routes = map[string]route{
	"GET version": {"", func(*Device, request) reply { return reply{fields: fields{"version": "0.1"}} }},
	"GET info":    {"", (*Device).info},

	"PUT runners:run_prg": {"file", (*Device).run}, "POST runners:run_prg": {"", (*Device).run},
	"PUT runners:load_prg": {"file", (*Device).run}, "POST runners:load_prg": {"", (*Device).run},
	"PUT runners:run_crt": {"file", (*Device).run}, "POST runners:run_crt": {"", (*Device).run},
	"PUT runners:modplay": {"file", (*Device).run}, "POST runners:modplay": {"", (*Device).run},
	"PUT runners:sidplay": {"file songnr?", (*Device).run}, "POST runners:sidplay": {"songnr?", (*Device).run},

	"PUT machine:reset": {"", (*Device).control}, "PUT machine:reboot": {"", (*Device).control},
	"PUT machine:pause": {"", (*Device).control}, "PUT machine:resume": {"", (*Device).control},
	"PUT machine:poweroff": {"", (*Device).control}, "PUT machine:menu_button": {"", (*Device).control},
	"GET machine:readmem":  {"address length?", (*Device).readMemory},
	"PUT machine:writemem": {"address data", (*Device).writeMemory}, "POST machine:writemem": {"address", (*Device).writeMemory},
	"GET machine:debugreg": {"", (*Device).debug}, "PUT machine:debugreg": {"value", (*Device).debug},
	"GET machine:input": {"", (*Device).inject}, "POST machine:input": {"", (*Device).inject},
	"GET machine:menu_screen": {"", (*Device).menuScreen},
	"GET machine:measure":     {"", (*Device).measure},

	"GET configs": {"", (*Device).getConfig}, "PUT configs": {"value", (*Device).putConfig}, "POST configs": {"", (*Device).postConfig},
	"PUT configs:load_from_flash": {"", (*Device).copyConfig}, "PUT configs:save_to_flash": {"", (*Device).copyConfig},
	"PUT configs:reset_to_default": {"", (*Device).copyConfig},

	"GET drives":       {"", (*Device).listDrives},
	"PUT drives:mount": {"image type? mode?", (*Device).drive}, "POST drives:mount": {"type? mode?", (*Device).drive},
	"PUT drives:load_rom": {"file", (*Device).drive}, "POST drives:load_rom": {"", (*Device).drive},
	"PUT drives:remove": {"", (*Device).drive}, "PUT drives:unlink": {"", (*Device).drive}, "PUT drives:reset": {"", (*Device).drive},
	"PUT drives:on": {"", (*Device).drive}, "PUT drives:off": {"", (*Device).drive}, "PUT drives:set_mode": {"mode", (*Device).drive},

	"GET files:info":       {"", (*Device).fileInfo},
	"PUT files:create_d64": {"diskname? tracks?", (*Device).create}, "PUT files:create_dnp": {"diskname? tracks", (*Device).create},
	"PUT files:create_d71": {"diskname?", (*Device).create}, "PUT files:create_d81": {"diskname?", (*Device).create},

	"PUT streams:start": {"ip", (*Device).stream}, "PUT streams:stop": {"", (*Device).stream},
}

func (d *Device) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var fault http.HandlerFunc
	var answer reply
	var off bool
	d.locked(func() {
		line := r.Method + " " + r.RequestURI
		d.requests = append(d.requests, line)
		if d.fault != nil && strings.Contains(line, d.faultAt) {
			fault, d.fault = d.fault, nil
		} else if !d.off {
			if answer = d.answer(r, body); !d.options.RealTime {
				d.pass(latency)
			}
		}
		off = d.off
	})
	w.Header().Set("Connection", "close")
	switch {
	case fault != nil:
		fault(w, r)
	case off:
		panic(http.ErrAbortHandler)
	case answer.status == http.StatusNotFound && answer.errors == nil:
		http.Error(w, "<html>Not found</html>", answer.status)
	case answer.raw != nil:
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Write(answer.raw)
	default:
		if answer.fields == nil {
			answer.fields = fields{}
		}
		answer.fields["errors"] = append([]string{}, answer.errors...)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(max(answer.status, http.StatusOK))
		json.NewEncoder(w).Encode(answer.fields)
	}
}

func (d *Device) answer(r *http.Request, body []byte) reply {
	target, query, _ := strings.Cut(r.RequestURI, "?")
	target, versioned := strings.CutPrefix(target, "/v1/")
	target, command, _ := strings.Cut(target, ":")
	segments := strings.Split(target, "/")
	name := strings.TrimSuffix(segments[0]+":"+command, ":")
	route, ok := routes[r.Method+" "+name]
	if !ok || !versioned || d.lacks(name) {
		return reply{status: http.StatusNotFound}
	}
	if password := d.password(); password != "" && d.since("3.12") && r.Header.Get("X-Password") != password {
		return refuse(http.StatusForbidden, "Forbidden.")
	}
	q := request{command: command, query: map[string]string{}, contentType: r.Header.Get("Content-Type")}
	for _, segment := range segments[1:] {
		q.path = append(q.path, unescape(segment))
	}
	for pair := range strings.FieldsFuncSeq(query, func(c rune) bool { return c == '&' }) {
		key, value, _ := strings.Cut(pair, "=")
		if q.query[key] = unescape(value); !oneOf(key, strings.ReplaceAll(route.parameters, "?", "")) {
			return refuse(http.StatusBadRequest, "Function %s does not have parameter %s", name, key)
		}
	}
	for _, key := range strings.Fields(route.parameters) {
		if _, given := q.query[key]; !given && !strings.HasSuffix(key, "?") {
			return refuse(http.StatusBadRequest, "Function %s requires parameter %s", name, key)
		}
	}
	if r.Method == http.MethodPost {
		if q.files = attachments(q.contentType, body); len(q.files) == 0 || r.ContentLength < 0 {
			return refuse(http.StatusPreconditionFailed, "Expected a body")
		}
	}
	return route.handle(d, q)
}

func (d *Device) lacks(name string) bool {
	return oneOf(name, "machine:input machine:menu_screen") && !d.since("3.15") ||
		oneOf(name, "machine:debugreg streams:start streams:stop") && d.isCartridge() ||
		name == "info" && !d.since("3.12")
}

// unescape leaves a plus as it is.
func unescape(text string) string {
	plain, _ := url.PathUnescape(text)
	return plain
}

func attachments(contentType string, body []byte) (files []attachment) {
	kind, parameters, _ := mime.ParseMediaType(contentType)
	if kind != "multipart/form-data" && len(body) > 0 {
		return []attachment{{data: body}}
	}
	for form := multipart.NewReader(bytes.NewReader(body), parameters["boundary"]); ; {
		part, err := form.NextPart()
		if err != nil {
			return files
		}
		data, _ := io.ReadAll(part)
		files = append(files, attachment{part.FileName(), data})
	}
}

// number reads a parameter as C does, so that a leading zero means octal. It is -1 if it is wrong.
func (r request) number(key string, otherwise int) int {
	if text, given := r.query[key]; given {
		return parse(text, 0)
	}
	return otherwise
}

func parse(text string, base int) int {
	n, err := strconv.ParseUint(text, base, 31)
	if err != nil {
		return -1
	}
	return int(n)
}

// file returns the attachment, or else the file on the device that a parameter names.
func (d *Device) file(r request, key string) (f attachment, found bool) {
	if len(r.files) > 0 {
		return attachment{"/Temp/" + r.files[0].name, r.files[0].data}, true
	}
	f.name = r.query[key]
	f.data, found = d.files[f.name]
	return f, found
}
