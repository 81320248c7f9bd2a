package amiberry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

const looks, changes, destroys = tools.Looks, tools.Changes, tools.Destroys

// A row is a tool, a route, or both.
type row struct {
	// name is the tool's, and route a method and a path. Either may be empty.
	name, route string
	effect      tools.Effect
	about       string
	takes       []param
	// run may add to the call's values, and change its reply.
	run action
	reply
}

type action func(*call) error

// A reply is templates for a call's values.
type reply struct {
	// text answers a tool, and message a route. If that is empty it is the text's first line, less a full stop.
	text, message string
	// data has the fields of a route's data, as for [values.pick]. "=key" makes one value all
	// of the data, and "!key" all of the body.
	data string
}

// A call is one use of a row.
type call struct {
	*kit.Call
	*server
	reply
	v values
	// notes follow the text, to tell of what differs from Amiberry.
	notes []string
	// declined is a route's "success": false.
	declined bool
}

func (c *call) say(text string) { c.reply = reply{text: text} }

func (c *call) decline(text string) error {
	c.say(text)
	c.declined = true
	return nil
}

// heed keeps what an operation warned of.
func (c *call) heed(result values) {
	c.notes = append(c.notes, result.strings("warnings")...)
	if result.has("note") {
		c.notes = append(c.notes, result.text("note"))
	}
}

func (c *call) noted(text, separator string) string {
	for _, note := range c.notes {
		text = strings.TrimSuffix(text, "\n") + separator + "Note: " + inPeerTerms.Replace(note)
	}
	return text
}

// poll asks until something has happened, or the argument timeout has passed.
func (c *call) poll(happened func() (bool, error)) (bool, error) {
	began := time.Now()
	for {
		ok, err := happened()
		waited := time.Since(began)
		if c.v["elapsed"] = json.Number(fmt.Sprintf("%.1f", waited.Seconds())); ok || err != nil || waited.Seconds() >= float64(c.v.number("timeout")) {
			return ok, err
		}
		if err := pause(c.Context, 50*time.Millisecond); err != nil {
			return false, err
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

// does is an operation, with fixed arguments and those picked from the call's.
func does(op string, fixed values, fields string) action {
	return func(c *call) error {
		arguments := c.v.pick(fields)
		arguments.take(fixed)
		result, err := c.operate(op, arguments)
		c.heed(result)
		return err
	}
}

// after lets a function make values for an action.
func (a action) after(prepare action) action {
	return func(c *call) error {
		if err := prepare(c); err != nil {
			return err
		}
		return a(c)
	}
}

// tool is the name that runs the row. That of a mere route is not listed.
func (r row) tool() string { return cmp.Or(r.name, r.route) }

func onlyRoute(t tools.Tool) bool { return strings.Contains(t.Name, " /") }

func (r row) schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, p := range r.takes {
		schema.Properties[p.name], schema.PropertyOrder = &p.Schema, append(schema.PropertyOrder, p.name)
		if !p.omissible {
			schema.Required = append(schema.Required, p.name)
		}
	}
	return schema
}

func (r row) define() kit.Row[server] {
	return kit.DefineWith(r.tool(), r.effect, r.schema(), func(s *server, k *kit.Call, arguments values) (kit.Text, error) {
		c := &call{Call: k, server: s, reply: r.reply, v: arguments}
		err := r.run(c)
		if request, ok := k.Context.Value(requestKey{}).(*request); ok {
			request.call, request.err = c, err
		}
		if _, whole := errors.AsType[pointingError](err); whole {
			return "", err
		} else if err != nil {
			return "", errors.New("Error: " + inPeerTerms.Replace(err.Error()))
		}
		return kit.Text(c.noted(c.v.fill(c.text), "\n")), nil
	}, r.about)
}

// inPeerTerms names this server's tools where an error's way out is one of the adapter's operations.
var inPeerTerms = strings.NewReplacer(
	"the op list_files shows", "the list_ tools show", "the op list_logs", "list_logs", "the op restart or launch", "restart_amiberry or a launch tool",
	"the op launch", "launch_amiberry", "the op crash_report, then restart", "get_crash_info, then restart_amiberry", "the op capture", "runtime_screenshot_view",
	"see the op instances", "launch it, or choose another with set_active_instance", "use the op mouse", "use runtime_send_mouse", "input with op mouse", "runtime_send_mouse",
	"model a500 can", "vblank's own Amiga can, with AMIBERRY_BINARY unset", "use model a500", "unset AMIBERRY_BINARY for vblank's own Amiga",
	"choose another name, or set overwrite to replace it", "choose another name, or use modify_config",
	"create the machine with the option drives=", "launch a configuration with nr_floppies=", "chip_state shows the memory map", "runtime_get_memory_config shows how much there is",
	"the ops capture, save_state and debug", "their own tools",
)

// A refusal is an error with the status that a route gives it.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, a ...any) error {
	return refusal{status, fmt.Errorf(format, a...)}
}

func invalid(format string, a ...any) error { return refuse(http.StatusBadRequest, format, a...) }

// A param is one argument.
type param struct {
	name string
	jsonschema.Schema
	omissible bool
	// labels are names for the numbers from Minimum on, which a route takes too.
	labels []string
}

func typed(name, kind string) param { return param{name: name, Schema: jsonschema.Schema{Type: kind}} }
func text(name string) param        { return typed(name, "string") }
func boolean(name string) param     { return typed(name, "boolean") }
func integer(name string) param     { return typed(name, "integer") }

func between(name string, low, high float64) param {
	p := integer(name)
	p.Minimum, p.Maximum = &low, &high
	return p
}

func numbers(name string, choices ...any) param {
	p := integer(name)
	p.Enum = choices
	return p
}

func words(name, choices string) param {
	p := text(name)
	for word := range strings.FieldsSeq(choices) {
		p.Enum = append(p.Enum, word)
	}
	return p
}

func (p param) optional() param {
	p.omissible = true
	return p
}

func (p param) or(value any) param {
	p.Default = json.RawMessage(compact(value))
	return p.optional()
}

func (p param) is(description string) param {
	p.Description = description
	return p
}

func takes(params ...param) []param { return params }
