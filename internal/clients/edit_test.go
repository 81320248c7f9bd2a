package clients

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

var ours = Server{"vblank", "/bin/vblank", []string{"mcp"}}

func client(name string) Client {
	c, _ := Lookup(name)
	return c
}

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func added(t fataler, c Client, text string, s Server) string {
	t.Helper()
	d, err := c.parse(text)
	if err == nil {
		text, err = d.with(s)
	}
	if err != nil {
		t.Fatalf("adding to\n%s\n: %v", d.text, err)
	}
	return text
}

func removed(t fataler, c Client, text, name string) string {
	t.Helper()
	d, err := c.parse(text)
	if err == nil {
		text, err = d.without(name)
	}
	if err != nil {
		t.Fatalf("removing from\n%s\n: %v", d.text, err)
	}
	return text
}

func TestEntriesAreLaidOutLikeTheirNeighbours(t *testing.T) {
	const inline = `"vblank": {"command": "/bin/vblank", "args": ["mcp"]}`
	const section = "[mcp_servers.vblank]\ncommand = \"/bin/vblank\"\nargs = [\"mcp\"]"
	for _, c := range []struct{ client, before, after string }{
		{"vscode", "", `{
  "servers": {
    "vblank": {
      "type": "stdio",
      "command": "/bin/vblank",
      "args": ["mcp"]
    }
  }
}
`},
		{"gemini", "\uFEFF{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {} // mine\r\n\t}\r\n}",
			"\uFEFF{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {}, // mine\r\n\t\t\"vblank\": {\r\n\t\t\t\"command\": \"/bin/vblank\",\r\n\t\t\t\"args\": [\"mcp\"]\r\n\t\t}\r\n\t}\r\n}"},
		{"gemini", `{"mcpServers":{"a":{},},} // end`, `{"mcpServers":{"a":{}, ` + inline + `,},} // end`},
		{"gemini", `{"mcpServers":null}`, `{"mcpServers":{` + inline + `}}`},
		{"gemini", `{"mcpServers":{},"mcpServers":{}}`, `{"mcpServers":{},"mcpServers":{` + inline + `}}`},
		{"gemini", `{"mcpServers": {"vblank": {"env": {"A": "1"}, "command": /* old */ "x"}}}`,
			`{"mcpServers": {"vblank": {"env": {"A": "1"}, "command": /* old */ "/bin/vblank", "args": ["mcp"]}}}`},

		{"codex", "", section + "\n"},
		{"codex", "x = nan # no line end", "x = nan # no line end\n\n" + section},
		{"codex", "s = '''\n[mcp_servers.vblank]\n'''\n", "s = '''\n[mcp_servers.vblank]\n'''\n\n" + section + "\n"},
		{"codex", "[mcp_servers.vblank.env]\nA = '1'\n", "[mcp_servers.vblank.env]\nA = '1'\n\n" + section + "\n"},
		{"codex", "[mcp_servers.'vblank']\n  command = 'x' # old\n[b]\n", "[mcp_servers.'vblank']\n  command = \"/bin/vblank\" # old\n  args = [\"mcp\"]\n[b]\n"},
		{"codex", "[mcp_servers]\nvblank.env.A = '1'\n", "[mcp_servers]\nvblank.env.A = '1'\nvblank.command = \"/bin/vblank\"\nvblank.args = [\"mcp\"]\n"},
		{"codex", "mcp_servers = { a = {} }", `mcp_servers = { vblank = { command = "/bin/vblank", args = ["mcp"] }, a = {} }`},
	} {
		if diff := cmp.Diff(c.after, added(t, client(c.client), c.before, ours)); diff != "" {
			t.Errorf("adding to %q: %s", c.before, diff)
		}
	}
}

func TestRemovingLeavesTheComments(t *testing.T) {
	for _, c := range []struct{ client, before, after string }{
		{"gemini", "{\"mcpServers\": {\n  // first\n  \"vblank\": {}, // emulator\n  \"a\": {}\n}}", "{\"mcpServers\": {\n  // first\n  // emulator\n  \"a\": {}\n}}"},
		{"gemini", "{\"mcpServers\": {\n  \"a\": {}, // mine\n  \"vblank\": {}}}", "{\"mcpServers\": {\n  \"a\": {} // mine\n  }}"},
		{"gemini", `{"mcpServers": {"vblank": 1, "vblank": 2}}`, `{"mcpServers": {}}`},
		{"codex", "[mcp_servers.vblank]\nargs = [\n'mcp',\n]\n\n# next\n[b]\nc = 1\n\n[mcp_servers.vblank.env]\nA = '1'\n", "\n# next\n[b]\nc = 1\n"},
		{"codex", "mcp_servers = { a = {}, vblank.command = 'x', vblank.args = [] }", "mcp_servers = { a = {} }"},
	} {
		if diff := cmp.Diff(c.after, removed(t, client(c.client), c.before, "vblank")); diff != "" {
			t.Errorf("removing from %q: %s", c.before, diff)
		}
	}
}

// A writer makes files in all the styles that people have.
type writer struct {
	*rapid.T
	eol      string
	comments []string
}

func (w *writer) pick(choices ...string) string { return rapid.SampledFrom(choices).Draw(w.T, "") }

func (w *writer) some(choices ...string) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(choices), 0, len(choices), rapid.ID).Draw(w.T, "")
}

func (w *writer) comment() string {
	w.comments = append(w.comments, fmt.Sprintf(`note %d, "}" ]`, len(w.comments)))
	return w.comments[len(w.comments)-1]
}

func (w *writer) gap() string {
	switch gap := w.pick("", " ", "\n", "\n\t", "\n    ", " \n\n  ", "//", "/*"); gap {
	case "//":
		return " // " + w.comment() + w.eol + w.pick("", "  ")
	case "/*":
		return "/* " + w.comment() + " */"
	default:
		return strings.ReplaceAll(gap, "\n", w.eol)
	}
}

func (w *writer) object(pairs []string) string {
	text := "{"
	for i, pair := range pairs {
		if text += w.gap() + pair + w.gap(); i < len(pairs)-1 || w.pick("", ",") != "" {
			text += ","
		}
	}
	return text + w.gap() + "}"
}

// json has vblank's entry among the servers, if one is given.
func (w *writer) json(key string, entry ...string) string {
	servers := append(w.some(`"a": {"command": "a"}`, `"b":{"url":"http://x//y"}`, `"é": {"env": {"vblank": "}"}}`), entry...)
	pairs := w.some(`"n": 1e999`, `"list": [1, 2,]`, `"projects": {"/p": {"`+key+`": {"vblank": {}}}}`)
	if len(servers) > 0 || w.pick("", "empty") != "" {
		pairs = append(pairs, quote(key)+":"+w.gap()+w.object(rapid.Permutation(servers).Draw(w.T, "")))
	}
	if len(pairs) == 0 && w.pick("", "blank") != "" {
		return w.gap()
	}
	return w.gap() + w.object(rapid.Permutation(pairs).Draw(w.T, "")) + w.gap()
}

func (w *writer) toml(entry bool) string {
	lines := w.some(`model = "x"`, "text = '''\n[mcp_servers.vblank]\n'''", "when = 1982-08-01T10:00:00+01:00", "list = [\n  1,\n]")
	sections := w.some("[profile.a]\ncommand = 'a'", "[[hooks]]\nargs = []")
	servers := w.some("a = { command = 'a' }", "b.command = 'b'")
	style := w.pick("headers", "table", "dotted", "inline")
	if entry && style == "headers" {
		sections = append(sections, "[ mcp_servers . \"vblank\" ]\n"+w.pick("", "command='x'\n", "args = [\n'y']\n")+"cwd = '/'", "[mcp_servers.vblank.env]\nA = 'mine'")
	} else if entry {
		servers = append(servers, w.pick("vblank = { env = { A = 'mine' } }", "vblank = {command='x',env.A='mine'}", "vblank.env.A = 'mine'"))
	}
	servers = rapid.Permutation(servers).Draw(w.T, "")
	switch style {
	case "headers":
		sections = append(sections, w.some("[mcp_servers.c]\ncommand = 'c'")...)
	case "table":
		sections = append(sections, strings.Join(append([]string{"[mcp_servers]"}, servers...), "\n"))
	case "dotted":
		for _, server := range servers {
			lines = append(lines, "mcp_servers."+server)
		}
	case "inline":
		lines = append(lines, "mcp_servers = {"+strings.Join(servers, ", ")+"}")
	}
	text := ""
	for _, part := range append(lines, rapid.Permutation(sections).Draw(w.T, "")...) {
		if w.pick("", "comment") != "" {
			text += "# " + w.comment() + "\n"
		}
		text += w.pick("", "  ") + part + w.pick("\n", "\n\n", " \n")
	}
	return strings.ReplaceAll(strings.TrimSuffix(text, w.pick("", "\n")), "\n", w.eol)
}

func draw(t *rapid.T, entry bool) (c Client, text string, comments []string) {
	w := &writer{T: t}
	w.eol, c = w.pick("\n", "\r\n"), client(w.pick("codex", "vscode", "gemini"))
	switch {
	case c.Name == "codex":
		text = w.toml(entry)
	case entry:
		text = w.json(c.key, `"vblank": {`+w.pick("", `"command": "x", `, "\n\"args\": [\n\"y\"],\n")+`"env": {"A": "mine"}}`)
	default:
		text = w.json(c.key)
	}
	return c, w.pick("", byteOrderMark) + text, w.comments
}

func drawServer(t *rapid.T) Server {
	return Server{
		rapid.SampledFrom([]string{"vblank", "my.c64"}).Draw(t, "name"),
		rapid.SampledFrom([]string{"/bin/vblank", `C:\Program Files\Zoë's "tools"\vblank.exe`}).Draw(t, "command"),
		append([]string{"mcp"}, rapid.SliceOfN(rapid.String(), 0, 2).Draw(t, "args")...),
	}
}

// isWithin reports whether all of a's bytes are in b, in order.
func isWithin(a, b string) bool {
	for i := range len(b) {
		if a != "" && a[0] == b[i] {
			a = a[1:]
		}
	}
	return a == ""
}

func TestAddingOnlyInserts(t *testing.T) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "1000")
	rapid.Check(t, func(t *rapid.T) {
		c, before, _ := draw(t, false)
		s := drawServer(t)
		after := added(t, c, before, s)
		d, _ := c.parse(after)
		if got, _ := d.server(s.Name); !cmp.Equal(got, s) || !isWithin(before, after) || added(t, c, after, s) != after {
			t.Fatalf("%q became %q", before, after)
		}
		if strings.Contains(before, "\r\n") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
			t.Fatalf("the line ends are mixed in %q", after)
		}
		// With no backup to go by, all that can differ is an empty list of servers.
		had, _ := c.parse(before)
		if back := removed(t, c, after, s.Name); back != before && (len(had.servers) > 0 || c.Name == "codex") {
			t.Fatalf("%q became %q, and then %q", before, after, back)
		}
	})
}

func TestAnEntryKeepsTheUsersAdditions(t *testing.T) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "1000")
	rapid.Check(t, func(t *rapid.T) {
		c, before, comments := draw(t, true)
		after := added(t, c, before, ours)
		gone := removed(t, c, after, "vblank")
		d, _ := c.parse(after)
		if got, _ := d.server("vblank"); !cmp.Equal(got, ours) || !strings.Contains(after, "mine") || strings.Contains(gone, "mine") {
			t.Fatalf("%q became %q, and then %q", before, after, gone)
		}
		if !isWithin(gone, after) || slices.ContainsFunc(comments, func(c string) bool { return !strings.Contains(gone, c) }) {
			t.Fatalf("%q became %q", after, gone)
		}
	})
}

func TestDamageIsRefusedOrKept(t *testing.T) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "1000")
	rapid.Check(t, func(t *rapid.T) {
		c, text, _ := draw(t, rapid.Bool().Draw(t, "entry"))
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		text = splice(text, from, min(len(text), from+rapid.IntRange(0, 9).Draw(t, "cut")), rapid.SampledFrom([]string{"", "\r", "{", "]", "\xFF", `"`}).Draw(t, "junk"))
		d, err := c.parse(text)
		if e, ok := err.(SyntaxError); err != nil && (!ok || e.Line < 1) {
			t.Fatalf("%q: no line in %v", text, err)
		} else if err != nil {
			return
		}
		if after, err := d.with(ours); err == nil && added(t, c, after, ours) != after {
			t.Fatalf("%q became %q", text, after)
		}
	})
}
