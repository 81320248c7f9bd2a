package mcpserver_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vblank-emu/vblank/mcpserver"
)

func (c *client) resource(uri string) string {
	c.t.Helper()
	got, err := c.ReadResource(c.t.Context(), &mcp.ReadResourceParams{URI: uri})
	if err != nil {
		c.t.Fatalf("%s: %v", uri, err)
	}
	return got.Contents[0].Text
}

type hit struct{ URI, Section, Text string }

func (c *client) search(a args) []hit {
	c.t.Helper()
	var got struct{ Hits []hit }
	c.call("search_docs", a).into(c.t, &got)
	return got.Hits
}

func TestResourcesAreWholeAndLinked(t *testing.T) {
	c := connect(t)
	list, err := c.ListResources(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	index, link := c.resource("vblank://guide/index"), regexp.MustCompile(`vblank://[\w/-]*\w`)
	for _, r := range list.Resources {
		text := c.resource(r.URI)
		if r.Title == "" || r.Description == "" || len(r.Description) > 160 || strings.Contains(text, "<!-- table") || !strings.Contains(index, r.URI+" ") {
			t.Errorf("%s lacks a title, a short summary, a table or a place in the index: %+v", r.URI, r)
		}
		for _, uri := range link.FindAllString(text, -1) {
			if !slices.ContainsFunc(list.Resources, func(r *mcp.Resource) bool { return r.URI == uri }) {
				t.Errorf("%s links to %s, which is no page", r.URI, uri)
			}
		}
	}
	for uri, row := range map[string]string{
		"cpu/6502":               "| LDX | # $A2 2; zp $A6 3; abs $AE 4; zp,y $B6 4; abs,y $BE 4+ |",
		"cpu/65c02":              "| JMP | (abs) $6C 6; (abs,x) $7C 6 |",
		"cpu/68000":              "| addq | b l w | # | Dn An mem |",
		"c64/graphics/vic/spec":  "| $D020 | 53280 | EXTCOL |",
		"amiga/custom/registers": "BLTSIZE $DFF058",
	} {
		if text := c.call("search_docs", args{"uri": "vblank://" + uri}).Text; !strings.Contains(text, row) {
			t.Errorf("%s lacks %s", uri, row)
		}
	}
}

func TestSearchRanksTheRightPageFirst(t *testing.T) {
	c := connect(t)
	for _, want := range []struct{ query, model, page string }{
		{"how do I detect sprite collisions?", "c64", "c64/graphics/"},
		{"sprite collision", "amiga", "amiga/graphics/"},
		{"ENVELOPE", "B-DFS1.2", "bbc/sound/"},
		{"blitter minterm", "", "amiga/graphics/blitter"},
		{"teletext colors", "", "bbc/graphics/teletext"},
		{"epson bit image", "", "c64/printer/epson/"},
		{"count the cycles of a routine", "", "guide/fast-paths"},
		{"run_tests", "", "guide/testing"},
		{"golden screenshot regression test", "", "guide/testing"},
		{"expression syntax peek", "", "guide/expressions"},
		{"watch a BASIC variable", "bbc", "guide/expressions"},
		{"wait for vertical blank", "c64", "c64/assembly/"},
		{"text prints as graphics characters", "c64", "c64/assembly/"},
	} {
		if hits := c.search(args{"query": want.query, "model": want.model}); len(hits) == 0 || !strings.HasPrefix(hits[0].URI, "vblank://"+want.page) {
			t.Errorf("%+v gave %.60v", want, hits)
		}
	}
	equal(t, "an address in another notation", c.search(args{"query": "0xD016"}), c.search(args{"query": "$d016"}))
	if hits := c.search(args{"query": "53270"}); len(hits) == 0 || !strings.Contains(hits[0].Text, "D016") || len(hits[0].Text) > 3000 {
		t.Errorf("53270 gave %v", hits)
	}
	if got := c.call("search_docs", args{"query": "xylophone"}).json; !strings.Contains(got, `"hits":[],"hint"`) {
		t.Errorf("an unknown word gave %s", got)
	}
	c.refuse("search_docs", nil, "either a query")
	c.refuse("search_docs", args{"query": "?!"}, "words")
	c.refuse("search_docs", args{"query": "x", "model": "spectrum"}, "spectrum")
	c.refuse("search_docs", args{"uri": "vblank://../go.mod"}, "no page")
}

func TestUsersOwnReferences(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "my notes")
	path := write(t, notes, "lib/zap.md", "\uFEFF# Zapper\r\n\r\n## Firing\r\nCall the quuxinator.\r\n")
	write(t, notes, ".git/a.md", "quuxinator")
	write(t, notes, "a.bin", "quuxinator")
	_ = os.Symlink(write(t, t.TempDir(), "secret.md", "quuxinator"), filepath.Join(notes, "link.md")) // where there are links
	c := connectWith(t, mcpserver.Options{Docs: []string{notes}}, "", t.TempDir())

	const uri = "vblank://user/my%20notes/lib/zap.md"
	equal(t, "hits", c.search(args{"query": "quuxinators", "model": "atom"}), []hit{{uri, "Firing", "Call the quuxinator."}})
	write(t, filepath.Dir(path), "zap.md", "The frobnicator now.")
	equal(t, "after a change", c.search(args{"query": "frobnicator quuxinator"}), []hit{{uri, "", "The frobnicator now."}})
	equal(t, "the resource", c.resource(uri), "The frobnicator now.")

	end, _ := mcp.NewInMemoryTransports()
	if err := mcpserver.Serve(t.Context(), end, mcpserver.Options{Docs: []string{notes + "-absent"}}); err == nil || !strings.Contains(err.Error(), "notes-absent") {
		t.Errorf("a missing folder gave %v", err)
	}
}

func TestPromptsSuitTheModel(t *testing.T) {
	c := connect(t)
	list, err := c.ListPrompts(t.Context(), nil)
	if err != nil || len(list.Prompts) != 10 {
		t.Fatalf("got %v, %v", list, err)
	}
	get := func(name, model string) (string, error) {
		got, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{"model": model, "goal": "Do %s <this>."}})
		if err != nil {
			return "", err
		}
		return got.Messages[0].Content.(*mcp.TextContent).Text, nil
	}
	for _, prompt := range list.Prompts {
		if text, err := get(prompt.Name, "a500"); err != nil || !strings.HasPrefix(text, "Do %s <this>.\n") || strings.Contains(text, "vblank://c64") {
			t.Errorf("%s for an Amiga gave %q, %v", prompt.Name, text, err)
		}
	}
	if text, _ := get("sid-music", "bbc-b"); !strings.Contains(text, "vblank://bbc/sound/spec") {
		t.Errorf("music on a BBC gave %q", text)
	}
	if _, err := get("hello-world", "spectrum"); err == nil || !strings.Contains(err.Error(), "spectrum") {
		t.Errorf("an unknown model gave %v", err)
	}
	got, err := c.Complete(t.Context(), &mcp.CompleteParams{
		Ref:      &mcp.CompleteReference{Type: "ref/prompt", Name: "hello-world"},
		Argument: mcp.CompleteParamsArgument{Name: "model", Value: "bbc-m"},
	})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "completions", got.Completion.Values, []string{"bbc-master"})
}

func TestRegistersHaveNames(t *testing.T) {
	got := connect(t).call("run_basic", args{"source": "10 POKE 53280,2", "watch": []string{"peek(extcol) & 15", "SIGVOL", "CIA2_CRB", "SP7COL"}})
	equal(t, "watches", got.Watch, map[string]int{"peek(extcol) & 15": 2, "SIGVOL": 0xD418, "CIA2_CRB": 0xDD0F, "SP7COL": 0xD02E})
}
