package ipc

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrGarbled is wrapped by the error for a reply that makes no sense.
var ErrGarbled = errors.New("a garbled reply")

func garbled(what, text string) error {
	return fmt.Errorf("%w came for %s (%.80q): check that it is Amiberry that listens, and try again", ErrGarbled, what, text)
}

// A Reply is the fields after OK.
type Reply []string

// A Refusal is the fields after ERROR.
type Refusal struct {
	Command string
	Reply
}

func (r *Refusal) Error() string {
	if r.Unwrap() != nil {
		return fmt.Sprintf("this build of Amiberry has no command %s: install a later one, or use model a500", r.Command)
	}
	return fmt.Sprintf("%s was refused by Amiberry: %.300s", r.Command, strings.Join(r.Reply, " "))
}

// Unwrap makes an unknown command an [errors.ErrUnsupported].
func (r *Refusal) Unwrap() error {
	if strings.HasPrefix(r.At(0), "Unknown command") {
		return errors.ErrUnsupported
	}
	return nil
}

// Parse reads the line that answers a command.
func Parse(command, line string) (Reply, error) {
	fields := strings.Split(line, "\t")
	switch fields[0] {
	case "OK":
		return fields[1:], nil
	case "ERROR":
		return nil, &Refusal{command, fields[1:]}
	}
	return nil, garbled(command, line)
}

// At returns a field, or "" if there are not so many.
func (r Reply) At(i int) string {
	if i < len(r) {
		return r[i]
	}
	return ""
}

// Get returns what follows "key=" in a field, or "". An empty key means all of the first field.
func (r Reply) Get(key string) string {
	if key == "" {
		return r.At(0)
	}
	for _, field := range r {
		if value, ok := strings.CutPrefix(field, key+"="); ok {
			return value
		}
	}
	return ""
}

// Flag reports whether a key is 1 or true.
func (r Reply) Flag(key string) bool { return r.Get(key) == "1" || r.Get(key) == "true" }

// Number reads a key's value, leaving out a unit.
func (r Reply) Number(key string, base int) (int64, error) {
	text := r.Get(key)
	for _, unit := range []string{"KB", "MB", "%"} {
		text = strings.TrimSuffix(text, unit)
	}
	n, err := strconv.ParseInt(text, base, 64)
	if err != nil {
		return 0, garbled(strings.TrimSpace("the number "+key), strings.Join(r, " "))
	}
	return n, nil
}

// Words splits a field that is itself a list of keys and values.
func Words(field string) Reply { return strings.Fields(field) }

// Commands returns the names in the reply to HELP.
func (r Reply) Commands() map[string]bool {
	names := map[string]bool{}
	for _, word := range strings.FieldsFunc(strings.Join(r, " "), func(c rune) bool { return c != '_' && c != '3' && (c < 'A' || c > 'Z') }) {
		names[word] = true
	}
	return names
}

// Object turns fields into values for JSON, under keys in lower case. A register, whose key is
// in capitals and whose value has four or eight hexadecimal digits, is written as "$DFF0".
func (r Reply) Object() map[string]any {
	object := map[string]any{}
	for _, field := range r {
		key, text, ok := strings.Cut(field, "=")
		if !ok {
			continue
		}
		value := Value(text)
		if _, err := strconv.ParseUint(text, 16, 32); err == nil && len(text)%4 == 0 && (key == strings.ToUpper(key) || key == "address") {
			value = "$" + strings.ToUpper(text)
		}
		object[strings.ToLower(key)] = value
	}
	return object
}

// Value returns text as a number or a boolean, if it is one.
func Value(text string) any {
	if n, err := strconv.ParseInt(text, 10, 53); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && strings.Count(text, ".") == 1 && strings.Trim(text, "0123456789.") == "" {
		return f
	}
	if text == "true" || text == "false" {
		return text == "true"
	}
	return text
}
