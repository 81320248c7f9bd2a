package rest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"unicode"
)

// Mask stands for a password.
const Mask = "********"

// A Fault is a request that got no proper reply.
type Fault struct {
	// Sent says that the device may have acted on it.
	Sent    bool
	message string
}

func (f *Fault) Error() string { return f.message }

func (c *Client) unreachable(err error) error {
	cause := "there is no answer"
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		cause = "its name is not known on this network"
	} else if op, ok := errors.AsType[*net.OpError](err); ok && !op.Timeout() {
		cause = strings.TrimPrefix(op.Err.Error(), "connect: ")
	}
	return &Fault{message: fmt.Sprintf("the Ultimate at %s cannot be reached (%s): switch it on, enable its Web Remote Control Service, and put its address in %s_HOST or .c64bridge.json", c.Address, cause, c.Prefix)}
}

func (c *Client) fault(r Request, what, remedy string) error {
	if r.Method != http.MethodGet {
		remedy += "; the request was not sent again, and may or may not have taken effect"
	}
	return &Fault{true, fmt.Sprintf("the Ultimate at %s %s: %s", c.Address, what, remedy)}
}

func (c *Client) garbled(r Request) error {
	return c.fault(r, fmt.Sprintf("gave a garbled reply to %s", r), "check that the address is that of an Ultimate with firmware 3.11 or later")
}

// A Refusal is a request that the device turned down.
type Refusal struct {
	Status int
	// Reason is the device's own, if it gave one.
	Reason  string
	message string
}

func (r *Refusal) Error() string { return r.message }

// Is reports that a route which the model or the firmware lacks is unsupported.
func (r *Refusal) Is(target error) bool {
	return target == errors.ErrUnsupported && (r.Status == http.StatusNotImplemented || r.Status == http.StatusNotFound && r.Reason == "")
}

// NotFound reports whether an error is a refusal with the status 404.
func NotFound(err error) bool {
	r, ok := errors.AsType[*Refusal](err)
	return ok && r.Status == http.StatusNotFound
}

var remedies = map[int]string{
	http.StatusForbidden:            "save the changed disk from the device's menu first",
	http.StatusNotFound:             "check the name; a path on the device begins with its storage, such as /Usb0",
	http.StatusMethodNotAllowed:     "this hardware has no such drive mode, so choose 1541",
	http.StatusPreconditionFailed:   "the drive's ROM is missing or wrong, so set one in the device's menu",
	http.StatusUnsupportedMediaType: "check the file's format, and that the drive's type suits it",
	http.StatusLocked:               "it is busy, so close its menu and try again",
	http.StatusFailedDependency:     "saving failed, so check its storage",
	http.StatusInternalServerError:  "its firmware failed, so check what was sent, or reboot it",
	http.StatusNotImplemented:       "this model cannot do that, and model c64u may",
	http.StatusServiceUnavailable:   "that part is missing or switched off in its settings",
	http.StatusInsufficientStorage:  "it is out of memory, so send less or reboot it",
}

func (c *Client) refusal(r Request, status int, body []byte) error {
	var envelope struct{ Errors []string }
	_ = json.Unmarshal(body, &envelope) // a route that is absent may answer in HTML
	e := &Refusal{Status: status, Reason: c.Clean(strings.TrimSuffix(strings.Join(envelope.Errors, "; "), "."))}
	remedy := remedies[status]
	switch {
	case status == http.StatusForbidden && (e.Reason == "Forbidden" || e.Reason == ""):
		remedy = fmt.Sprintf("its network password is missing or wrong, so set %s_PASSWORD, or networkPassword in .c64bridge.json", c.Prefix)
	case status == http.StatusNotFound && e.Reason == "":
		remedy = "it has no such route, so check that it is an Ultimate and update its firmware"
	case status/100 == 3:
		remedy = fmt.Sprintf("an Ultimate never redirects, so check %s_HOST", c.Prefix)
	case remedy == "":
		remedy = "check the arguments"
	}
	e.message = fmt.Sprintf("the Ultimate at %s refused %s (%s): %s", c.Address, r, strings.TrimSpace(fmt.Sprintf("%d %.300s", status, e.Reason)), remedy)
	return e
}

// Clean takes the password and control characters out of the device's words.
func (c *Client) Clean(text string) string {
	if c.Password != "" {
		text = strings.ReplaceAll(text, c.Password, Mask)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
