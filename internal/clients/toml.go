package clients

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlSyntax edits a table in any of its spellings: under a header, inline, or as dotted keys.
type tomlSyntax struct{}

func (tomlSyntax) decode(text string) (table, error) {
	all := table{}
	err := toml.Unmarshal([]byte(text), &all)
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := e.Position()
		return nil, SyntaxError{line, strings.TrimPrefix(e.Error(), "toml: ")}
	}
	return all, err
}

// A definition is a table's header, or a key with its value.
type definition struct {
	path []string
	// The offsets are those of the key, of the value, and of the end.
	start, value, end int
	// depth counts the parts of the path that are implied by the table that it stands in.
	depth int
	// inline says that it stands between braces, and braces that its value is such a table.
	header, inline, braces bool
}

func (d definition) under(path []string) bool {
	return len(d.path) >= len(path) && slices.Equal(d.path[:len(path)], path)
}

// definitions lists them in the order of the text.
func definitions(text string) (all []definition) {
	var add func(n *unstable.Node, outer []string, inline bool) definition
	add = func(n *unstable.Node, outer []string, inline bool) definition {
		d := definition{path: slices.Clone(outer), depth: len(outer), header: n.Kind != unstable.KeyValue, inline: inline}
		for keys := n.Key(); keys.Next(); {
			key := keys.Node()
			d.end = int(key.Raw.Offset + key.Raw.Length)
			if d.path = append(d.path, string(key.Data)); len(d.path) == d.depth+1 {
				d.start = int(key.Raw.Offset)
			}
		}
		if !d.header {
			d.value = len(text) - len(strings.TrimLeft(text[d.end:], " \t="))
			d.end, d.braces = int(n.Raw.Offset+n.Raw.Length), n.Value().Kind == unstable.InlineTable
		}
		if all = append(all, d); d.braces {
			for inner := n.Value().Children(); inner.Next(); {
				add(inner.Node(), d.path, true)
			}
		}
		return d
	}
	var parser unstable.Parser
	var section []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		if n := parser.Expression(); n.Kind == unstable.KeyValue {
			add(n, section, false)
		} else {
			section = add(n, nil, false).path
		}
	}
	return all
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func dotted(path ...string) string {
	parts := slices.Clone(path)
	for i, part := range parts {
		if !bareKey.MatchString(part) {
			parts[i] = quote(part)
		}
	}
	return strings.Join(parts, ".")
}

func (tomlSyntax) put(text string, path []string, literal string) string {
	all, eol := definitions(text), lineEnd(text)
	entry, key := path[:len(path)-1], path[len(path)-1]
	if i := slices.IndexFunc(all, func(d definition) bool { return !d.header && slices.Equal(d.path, path) }); i >= 0 {
		return splice(text, all[i].value, all[i].end, literal)
	}
	// It follows the last of its table's keys, or else begins the table.
	for _, d := range slices.Backward(all) {
		indent, _ := indentation(text, d.start)
		lineEnds := endOfLine(text, d.end)
		switch {
		case !d.header && d.under(entry) && d.depth <= len(entry) && len(d.path) > len(entry):
			pair := dotted(path[d.depth:]...) + " = " + literal
			if d.inline {
				return splice(text, d.end, d.end, ", "+pair)
			}
			return splice(text, lineEnds, lineEnds, eol+indent+pair)
		case d.header && slices.Equal(d.path, entry):
			return splice(text, lineEnds, lineEnds, eol+indent+key+" = "+literal)
		case d.braces && len(d.path) <= len(entry) && slices.Equal(d.path, entry[:len(d.path)]):
			pair := key + " = " + literal
			if len(d.path) < len(entry) {
				pair = dotted(entry[len(d.path):]...) + " = { " + pair + " }"
			}
			if strings.Trim(text[d.value:d.end], "{}"+space) != "" {
				pair += ","
			}
			return splice(text, d.value+1, d.value+1, " "+pair)
		}
	}
	added := "[" + dotted(entry...) + "]" + eol + key + " = " + literal
	switch {
	case text == "":
		return added + eol
	case strings.HasSuffix(text, "\n"):
		return text + eol + added + eol
	}
	return text + eol + eol + added
}

// cut works from the end, since without its header a key would belong to another table.
func (t tomlSyntax) cut(text string, path []string) string {
	for _, d := range slices.Backward(definitions(text)) {
		switch {
		case !d.under(path) || d.inline && d.depth >= len(path):
			continue
		case d.inline:
			text = cutPair(text, d)
		default:
			text = cutLines(text, d)
		}
		return t.cut(text, path)
	}
	return text
}

// cutPair takes a key out of an inline table, with the comma on one side of it.
func cutPair(text string, d definition) string {
	before := strings.TrimRight(text[:d.start], " \t")
	if after, ok := strings.CutPrefix(strings.TrimLeft(text[d.end:], space), ","); ok {
		return before + after
	}
	return strings.TrimSuffix(before, ",") + text[d.end:]
}

// cutLines takes out a definition's lines, and the blank one above a header.
func cutLines(text string, d definition) string {
	before := text[:startOfLine(text, d.start)]
	chop := func(s string) string { return strings.TrimSuffix(strings.TrimSuffix(s, "\n"), "\r") }
	if d.header && strings.HasSuffix(chop(before), "\n") {
		before = chop(before)
	}
	_, after, ended := strings.Cut(text[d.end:], "\n")
	if !ended {
		return chop(before)
	}
	return before + after
}
