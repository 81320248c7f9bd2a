package clients

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonc is JSON that may have comments and trailing commas.
type jsonc struct{}

const space = " \t\r\n"

// parseJSON supplies the line end that a last comment may lack.
func parseJSON(text string) (hujson.Value, error) { return hujson.Parse([]byte(text + "\n")) }

// onlyComments reports whether a file has no value yet.
func onlyComments(text string) bool { return hujson.Extra(text + "\n").IsValid() }

func (jsonc) decode(text string) (table, error) {
	if onlyComments(text) {
		return table{}, nil
	}
	root, err := parseJSON(text)
	if err != nil {
		e := SyntaxError{Cause: err.Error()}
		fmt.Sscanf(e.Cause, "hujson: line %d", &e.Line)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			e = SyntaxError{lineAt(text, len(strings.TrimRight(text, space))), "it ends too soon"}
		} else if cause := errors.Unwrap(err); cause != nil {
			e.Cause = cause.Error()
		}
		return nil, e
	}
	if root.Value.Kind() != '{' {
		return nil, SyntaxError{lineAt(text, root.StartOffset), "it does not hold an object"}
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	var all table
	err = decoder.Decode(&all)
	return all, err
}

func members(object hujson.Value) []hujson.ObjectMember {
	if o, ok := object.Value.(*hujson.Object); ok {
		return o.Members
	}
	return nil
}

// descend follows a path as far as it goes. It returns the last object that it reached, the
// index of the next key in that (or -1), and the path from that key on.
func descend(root hujson.Value, path []string) (object hujson.Value, index int, rest []string) {
	index = -1
	for i, m := range members(root) {
		if m.Name.Value.(hujson.Literal).String() == path[0] {
			index = i // of two, clients take the later
		}
	}
	if index >= 0 && len(path) > 1 {
		if inner := members(root)[index].Value; inner.Value.Kind() == '{' {
			return descend(inner, path[1:])
		}
	}
	return root, index, path
}

func (j jsonc) put(text string, path []string, literal string) string {
	if onlyComments(text) {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += lineEnd(text)
		}
		text += "{}" + lineEnd(text)
	}
	root, err := parseJSON(text)
	if err != nil {
		return text
	}
	object, index, rest := descend(root, path)
	value := literal
	if len(rest) > 1 {
		value = "{}"
	}
	if index >= 0 {
		old := members(object)[index].Value
		text = splice(text, old.StartOffset, old.EndOffset, value)
	} else {
		text = addMember(text, root, object, quote(rest[0])+": "+value)
	}
	if len(rest) > 1 {
		return j.put(text, path, literal)
	}
	return text
}

// addMember puts a member last in an object, laid out like its neighbours.
func addMember(text string, root, object hujson.Value, member string) string {
	eol, closing := lineEnd(text), object.EndOffset-1
	// The new line comes after any comment, and before any blank lines.
	at := len(strings.TrimRight(text[:closing], space))
	closesBelow := endOfLine(text, at) < closing
	if closesBelow {
		at = endOfLine(text, at)
	}

	all := members(object)
	if len(all) == 0 {
		step, inLines := "  ", true
		if top := members(root); len(top) > 0 {
			step, inLines = indentation(text, top[0].Name.StartOffset)
		}
		if !inLines {
			return splice(text, object.StartOffset+1, object.StartOffset+1, member)
		}
		indent, _ := indentation(text, object.StartOffset)
		if member = eol + indent + step + member; !closesBelow {
			member += eol + indent
		}
		return splice(text, at, at, member)
	}

	last := all[len(all)-1]
	end, comma := afterComma(text, last.Value)
	indent, ownLine := indentation(text, last.Name.StartOffset)
	if ownLine {
		member = eol + indent + member
	} else {
		member, at = " "+member, end
	}
	if comma {
		return splice(text, at, at, member+",")
	}
	return splice(splice(text, at, at, member), end, end, ",")
}

// afterComma returns the end of a member's comma or, if it has none, of its value.
func afterComma(text string, value hujson.Value) (end int, found bool) {
	if at := value.EndOffset + len(value.AfterExtra); text[at] == ',' {
		return at + 1, true
	}
	return value.EndOffset, false
}

func (j jsonc) cut(text string, path []string) string {
	root, err := parseJSON(text)
	if err != nil {
		return text
	}
	object, index, rest := descend(root, path)
	if index < 0 || len(rest) > 1 {
		return text
	}
	all := members(object)
	start, value := all[index].Name.StartOffset, all[index].Value
	end, comma := afterComma(text, value)
	if comma {
		text = splice(text, end-1, end, "")
	}

	// The space before it goes too, unless that would join two lines.
	before, after := strings.TrimRight(text[:start], space), text[value.EndOffset:]
	next := strings.TrimLeft(after, " \t")
	alone := strings.IndexAny(next, "\r\n") == 0
	afterLineComment := !hujson.Extra(bytes.TrimRight(all[index].Name.BeforeExtra, space)).IsValid()
	_, ownLine := indentation(text, start)
	switch {
	case strings.Trim(text[object.StartOffset:start], space) == "{" && strings.HasPrefix(strings.TrimLeft(after, space), "}"):
		text = before + strings.TrimLeft(after, space)
	case ownLine && alone:
		text = strings.TrimSuffix(text[:startOfLine(text, start)-1], "\r") + next
	case ownLine && (afterLineComment || !strings.HasPrefix(next, "}")):
		text = text[:start] + next
	default:
		text = before + after
	}

	if !comma && index > 0 {
		end, _ := afterComma(text, all[index-1].Value)
		text = splice(text, end-1, end, "")
	}
	return j.cut(text, path) // it may be there twice
}
