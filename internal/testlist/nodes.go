package testlist

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vblank-emu/vblank/machines"
)

// A document gives the nodes of one YAML or JSON file, and collects its mistakes. To its
// methods a nil node is a field that was left out.
type document struct {
	file     string
	lines    []string
	mistakes machines.SourceErrors
}

const mostMistakes = 20

func at(n *yaml.Node) position { return position{n.Line, n.Column} }

func (d *document) fail(n *yaml.Node, format string, args ...any) { d.failAt(at(n), format, args...) }

func (d *document) failAt(p position, format string, args ...any) {
	mistake := machines.SourceError{File: d.file, Line: p.line, Column: p.column, Message: fmt.Sprintf(format, args...)}
	// One place is often read many times, as a default or through an alias, and only the first complaint is a cause.
	same := func(m machines.SourceError) bool { return m.Line == p.line && m.Column == p.column }
	if !d.hopeless() && !slices.ContainsFunc(d.mistakes, same) {
		d.mistakes = append(d.mistakes, mistake)
	}
}

func (d *document) hopeless() bool { return len(d.mistakes) >= mostMistakes }

func (d *document) err() error {
	if len(d.mistakes) == 0 {
		return nil
	}
	slices.SortStableFunc(d.mistakes, func(a, b machines.SourceError) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return d.mistakes
}

func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// isNull leaves NULL to be a word that a program prints.
func isNull(n *yaml.Node) bool { return n.Tag == "!!null" && n.Value != "NULL" && n.Value != "Null" }

// is reports whether a node is there and of a kind, and complains if it is of another.
func (d *document) is(n *yaml.Node, kind yaml.Kind, what, want string) bool {
	if n == nil {
		return false
	}
	has := map[yaml.Kind]string{yaml.ScalarNode: fmt.Sprintf("%.40q", n.Value), yaml.SequenceNode: "a list", yaml.MappingNode: "a map"}[n.Kind]
	switch {
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!"), n.Kind == yaml.ScalarNode && d.begins(n, "! "):
		d.fail(n, "YAML takes the ! that begins %s for a tag: put the value in quotes", what)
	case isNull(n) && n.Anchor != "":
		d.fail(n, "YAML takes &%s for an anchor, which leaves %s with no value: write \"&%[1]s\" in quotes", n.Anchor, what)
	case isNull(n):
		d.fail(n, "%s has no value: give it %s, or remove it (a value that begins with # needs quotes)", what, want)
	case n.Kind != kind && n.Style&yaml.FlowStyle != 0 && kind == yaml.ScalarNode:
		d.fail(n, "%s takes %s, not %s: if the brackets are part of it, put it in quotes", what, want, has)
	case n.Kind != kind:
		d.fail(n, "%s takes %s, not %s", what, want, has)
	default:
		return true
	}
	return false
}

// begins reports whether a node was written with a prefix that the parser dropped.
func (d *document) begins(n *yaml.Node, prefix string) bool {
	if n.Style != 0 || n.Tag != "!!str" || n.Line > len(d.lines) {
		return false
	}
	const farthest = 200 // in a list that is all one line, looking would take quadratic time
	column := 0
	for i := range d.lines[n.Line-1] {
		if column++; column == n.Column || column > farthest {
			return column == n.Column && strings.HasPrefix(d.lines[n.Line-1][i:], prefix)
		}
	}
	return false
}

type entry struct{ key, value *yaml.Node }

// entries returns those of a map, followed by the ones that it merges in and lacks.
func (d *document) entries(n *yaml.Node, what, want string) (entries []entry) {
	if !d.is(n, yaml.MappingNode, what, want) {
		return nil
	}
	var merged []entry
	seen := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := resolve(pair[0]), resolve(pair[1])
		if key.Tag == "!!merge" {
			for _, from := range oneOrMore(value) {
				merged = append(merged, d.entries(from, "<<", "the alias of a map")...)
			}
			continue
		}
		if !d.is(key, yaml.ScalarNode, "a name in "+what, "text") {
			continue
		}
		if first, ok := seen[key.Value]; ok {
			d.fail(key, "%s has %.40q twice, first in line %d: remove one", what, key.Value, first)
			continue
		}
		seen[key.Value], entries = key.Line, append(entries, entry{key, value})
	}
	for _, e := range merged {
		if _, ok := seen[e.key.Value]; !ok {
			seen[e.key.Value], entries = e.key.Line, append(entries, e)
		}
	}
	return entries
}

// fields are the values of a map whose names are fixed.
type fields map[string]*yaml.Node

// first returns the first of some fields that is there.
func (f fields) first(names ...string) (string, *yaml.Node) {
	for _, name := range names {
		if f[name] != nil {
			return name, f[name]
		}
	}
	return "", nil
}

// over returns f with the fields of base that it lacks.
func (f fields) over(base fields) fields {
	all := fields{}
	maps.Copy(all, base)
	maps.Copy(all, f)
	return all
}

// fields reads a map. Names that begin with x- are the user's own, as a home for anchors.
func (d *document) fields(n *yaml.Node, what string, known []string) fields {
	f := fields{}
	for _, e := range d.entries(n, what, "a map of "+strings.Join(known[:min(len(known), 5)], ", ")+", ...") {
		switch name := e.key.Value; {
		case slices.Contains(known, name):
			f[name] = e.value
		case !strings.HasPrefix(name, "x-") && !d.hopeless():
			d.fail(e.key, "%s has no field %.40q: %s", what, name, suggest(name, known))
		}
	}
	return f
}

// only complains if a map has more than one of some fields.
func (d *document) only(f fields, names ...string) {
	if name, _ := f.first(names...); name != "" {
		if other, n := f.first(names[slices.Index(names, name)+1:]...); n != nil {
			d.fail(n, "%s cannot go with %s: give only one of %s", other, name, strings.Join(names, ", "))
		}
	}
}

// oneOrMore lets one value stand for a list of one.
func oneOrMore(n *yaml.Node) (items []*yaml.Node) {
	if n == nil {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	for _, item := range n.Content {
		items = append(items, resolve(item))
	}
	return items
}

// some is [oneOrMore] for a list that must not be empty.
func (d *document) some(n *yaml.Node, what string) []*yaml.Node {
	items := oneOrMore(n)
	if n != nil && len(items) == 0 {
		d.fail(n, "%s is an empty list: fill it, or remove it", what)
	}
	return items
}
