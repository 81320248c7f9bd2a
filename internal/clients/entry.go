package clients

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Server is an entry in a client's settings.
type Server struct {
	Name    string
	Command string
	Args    []string
}

// words are what is no secret in an entry. Another program's arguments may be one.
func (s Server) words() []string {
	words := []string{"stdio", s.Name, s.Command}
	if s.IsVblank() {
		words = append(words, s.Args...)
	}
	return words
}

// IsVblank reports whether the entry is vblank's, by its name or its program's.
func (s Server) IsVblank() bool {
	program := strings.ToLower(path.Base(strings.ReplaceAll(s.Command, `\`, "/")))
	return s.Name == "vblank" || strings.HasPrefix(program, "vblank")
}

// A table is a JSON object or a TOML table, with whatever the user has put in it.
type table = map[string]any

// A syntax edits one kind of file. The text for put and cut has been decoded without error.
type syntax interface {
	decode(text string) (table, error)
	// put gives the key at a path a value, and makes the tables that lead to it.
	put(text string, path []string, literal string) string
	// cut takes out the key at a path, and all below it.
	cut(text string, path []string) string
}

// A SyntaxError says why a file cannot be parsed. Its cause may quote the file.
type SyntaxError struct {
	Line  int
	Cause string
}

func (e SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

const byteOrderMark = "\uFEFF"

// A document is a client's file, parsed.
type document struct {
	Client
	mark, text string
	// servers has been taken out of rest.
	servers, rest table
}

func (c Client) parse(file string) (d document, err error) {
	if strings.HasPrefix(file, "\xFF\xFE") || strings.HasPrefix(file, "\xFE\xFF") {
		return d, SyntaxError{1, "it is in UTF-16, and must be saved as UTF-8"}
	}
	d.Client, d.text = c, strings.TrimPrefix(file, byteOrderMark)
	d.mark = file[:len(file)-len(d.text)]
	if d.rest, err = c.syntax.decode(d.text); err != nil {
		return d, err
	}
	var ok bool
	if d.servers, ok = d.rest[c.key].(table); !ok && d.rest[c.key] != nil {
		return d, SyntaxError{lineAt(d.text, strings.Index(d.text, c.key)), c.key + " does not hold servers by name"}
	}
	delete(d.rest, c.key)
	return d, nil
}

func (d document) server(name string) (s Server, found bool) {
	value, found := d.servers[name]
	entry, _ := value.(table)
	s.Name = name
	s.Command, _ = entry["command"].(string)
	args, _ := entry["args"].([]any)
	for _, arg := range args {
		s.Args = append(s.Args, fmt.Sprint(arg))
	}
	return s, found
}

// with returns the file with s in it. An entry that is there keeps its other keys.
func (d document) with(s Server) (string, error) {
	old, found := d.server(s.Name)
	entry, ok := d.servers[s.Name].(table)
	if found && (!ok || entry["url"] != nil || entry["httpUrl"] != nil || entry["type"] == "http" || entry["type"] == "sse") {
		return "", fmt.Errorf("its entry %q is not one that starts a program: take that out, or choose another --name", s.Name)
	}
	text, wanted := d.text, table{}
	maps.Copy(wanted, entry)
	put := func(key string, value any, literal string) {
		text, wanted[key] = d.syntax.put(text, []string{d.key, s.Name, key}, literal), value
	}
	if !found && d.typed {
		put("type", "stdio", quote("stdio"))
	}
	if old.Command != s.Command {
		put("command", s.Command, quote(s.Command))
	}
	if !slices.Equal(old.Args, s.Args) {
		var quoted []string
		for _, arg := range s.Args {
			quoted = append(quoted, quote(arg))
		}
		put("args", s.Args, "["+strings.Join(quoted, ", ")+"]")
	}
	servers := table{}
	maps.Copy(servers, d.servers)
	servers[s.Name] = wanted
	return d.checked(text, servers)
}

// without returns the file with no entry of this name.
func (d document) without(name string) (string, error) {
	servers := maps.Clone(d.servers)
	delete(servers, name)
	return d.checked(d.syntax.cut(d.text, []string{d.key, name}), servers)
}

// checked returns an edited file if it has these servers, and all else as it was.
func (d document) checked(text string, servers table) (string, error) {
	after, err := d.parse(text)
	// They are compared in print because TOML has nan, which equals nothing.
	if err != nil || fmt.Sprintf("%q %q", after.rest, after.servers) != fmt.Sprintf("%q %q", d.rest, servers) {
		return "", errors.New("it cannot be edited without changing something else in it: edit it by hand")
	}
	return d.mark + text, nil
}

// quote makes a string that JSON and TOML read alike.
func quote(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // any string can be encoded
	return strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), "\x7F", `\u007f`)
}

// lineEnd returns what the text's first line ends with.
func lineEnd(text string) string {
	if line, _, ok := strings.Cut(text, "\n"); ok && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:max(offset, 0)], "\n") }

func startOfLine(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// endOfLine is where the line's end begins, or else the length of the text.
func endOfLine(text string, offset int) int {
	line, _, _ := strings.Cut(text[offset:], "\n")
	return offset + len(strings.TrimSuffix(line, "\r"))
}

// indentation returns that of the line at an offset, and whether only that comes before it.
func indentation(text string, offset int) (indent string, first bool) {
	before := text[startOfLine(text, offset):offset]
	rest := strings.TrimLeft(before, " \t")
	return before[:len(before)-len(rest)], rest == ""
}

func splice(text string, from, to int, with string) string { return text[:from] + with + text[to:] }

// Servers lists the entries in a client's file, by name. A file that is not there has none.
func (c Client) Servers(file string) (servers []Server, err error) {
	_, d, err := c.open(Place{Config: file})
	for _, name := range slices.Sorted(maps.Keys(d.servers)) {
		s, _ := d.server(name)
		servers = append(servers, s)
	}
	return servers, err
}

func (c Client) open(at Place) (Change, document, error) {
	change, err := read(at.Config, at.Shared)
	if err != nil {
		return Change{}, document{}, err
	}
	d, err := c.parse(change.old)
	if err != nil {
		return Change{}, document{}, fmt.Errorf("%s: %w: mend that first", at.Config, err)
	}
	return change, d, nil
}

// Register plans to put a server in the client's settings. If it has no Args, it keeps
// those that vblank's entry has already, or else is given "mcp". Another program's entry is
// taken over only by a server that stands in for one, with --compat.
func (c Client) Register(at Place, s Server) (Change, error) {
	change, d, err := c.open(at)
	if err != nil {
		return Change{}, err
	}
	old, _ := d.server(s.Name)
	foreign := !old.IsVblank() && old.Command != "" && old.Command != s.Command
	switch mcp := slices.Index(old.Args, "mcp"); {
	case foreign && !slices.Contains(s.Args, "--compat"):
		return Change{}, fmt.Errorf("%s: its entry %q runs %s, not vblank: choose another --name, or stand in for it with -- --compat SERVER", at.Config, s.Name, old.Command)
	case s.Args != nil:
	case mcp == 0:
		s.Args = old.Args
	case mcp > 0 && mcp < len(old.Args)-1: // its paths may be a container's, or another host's
		return Change{}, fmt.Errorf("%s: its entry %q starts vblank through %s, with flags that may not hold here: give the flags that you want after --", at.Config, s.Name, old.Command)
	default:
		s.Args = []string{"mcp"}
	}
	change.public = slices.Concat(old.words(), s.words(), s.Args)
	if change.new, err = d.with(s); err != nil {
		return Change{}, fmt.Errorf("%s: %w", at.Config, err)
	}
	return change, nil
}

// Unregister plans to take out the entry of s's name, which must be vblank's or run s's command.
func (c Client) Unregister(at Place, s Server) (Change, error) {
	change, d, err := c.open(at)
	old, found := d.server(s.Name)
	if err != nil || !found {
		return change, err
	}
	if !old.IsVblank() && old.Command != s.Command {
		return Change{}, fmt.Errorf("%s: its entry %q runs %s, not vblank: check --name", at.Config, s.Name, cmp.Or(old.Command, "no program"))
	}
	change.public = old.words()
	// The file cannot tell whether it, or its empty list of servers, was there before the
	// entry was. A backup can, if adding the entry to it gives just what is there now.
	gives := func(earlier string) bool {
		d, err := c.parse(earlier)
		if _, found := d.server(s.Name); err != nil || found {
			return false
		}
		now, err := d.with(old)
		return err == nil && now == change.old
	}
	for _, backup := range slices.Backward(backups(at.Config)) {
		if earlier, err := read(backup.path, false); err == nil && gives(earlier.old) {
			change.new = earlier.old
			return change, nil
		}
	}
	if gives("") && !change.linked {
		change.new, change.Deletes, change.ours = "", true, true
		return change, nil
	}
	if change.new, err = d.without(s.Name); err != nil {
		return Change{}, fmt.Errorf("%s: %w", at.Config, err)
	}
	return change, nil
}
