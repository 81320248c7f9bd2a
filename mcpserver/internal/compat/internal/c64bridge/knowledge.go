package c64bridge

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/knowledge"
)

const scheme = "c64://"

// vblank's own guides speak of its own tools, so this mode has others.
var (
	//go:embed guides/bootstrap.md
	bootstrap string
	//go:embed guides/fast-paths.md
	fastPaths string
)

// preface goes before a reference page.
const preface = "> Where this page names a tool, use the nearest op: `c64_program` runs BASIC and assembly, `c64_sound` plays scores, and `c64_graphics`, `c64_printer` and `c64_debug` do the rest.\n\n"

// relink gives vblank's pages the URIs that they have here.
var relink = strings.NewReplacer(knowledge.Scheme+"c64/", scheme, knowledge.Scheme+"guide/", scheme+"guide/", knowledge.Scheme+"cpu/65", scheme+"cpu/65")

// formerPaths has the present path for each of 2025.
var formerPaths = [][2]string{
	{"docs/index", "guide/index"}, {"context/bootstrap", "guide/bootstrap"},
	{"specs/basic", "basic/spec"}, {"docs/basic/pitfalls", "basic/pitfalls"}, {"specs/assembly", "assembly/6510-spec"},
	{"specs/sid", "sound/sid/spec"}, {"specs/sidwave", "sound/sidwave/spec"},
	{"docs/sid/file-structure", "sound/sid/file-format"}, {"docs/sid/best-practices", "sound/sid/best-practices"},
	{"specs/vic", "graphics/vic/spec"}, {"specs/charset", "graphics/character-set"},
	{"docs/petscii-style", "graphics/petscii/style-guide"}, {"docs/sprite-charset-workflows", "graphics/sprite-charset/best-practices"},
	{"specs/memory-map", "memory/map"}, {"specs/memory-low", "memory/zero-page-and-workspace"}, {"specs/memory-kernal", "kernal/rom-routines"},
	{"specs/io", "io/spec"}, {"specs/cia", "io/cia/spec"},
	{"specs/printer", "printer/spec"}, {"docs/printer/guide", "printer/spec"}, {"docs/printer/prompts", "printer/prompt-guide"},
	{"docs/printer/commodore-text", "printer/commodore/text"}, {"docs/printer/commodore-bitmap", "printer/commodore/bitmap"},
	{"docs/printer/epson-text", "printer/epson/text"}, {"docs/printer/epson-bitmap", "printer/epson/bitmap"},
}

func resource(path, title, description string, text func() string) face.Resource {
	read := func(context.Context, face.Client) (string, error) { return text(), nil }
	return face.Resource{URI: scheme + path, Name: path, Title: title, Description: description, Read: read}
}

func guide(path, text string) face.Resource {
	lines := strings.SplitN(text, "\n", 4)
	return resource(path, strings.TrimPrefix(lines[0], "# "), lines[2], func() string { return text })
}

func resources() []face.Resource {
	status := resource("platform/status", "Platform status", "The active back end, the others, and the ops that each lacks.", nil)
	status.Read = func(_ context.Context, client face.Client) (string, error) {
		return kit.Shared[server](client).platformStatus(), nil
	}
	list := []face.Resource{guide("guide/bootstrap", bootstrap), guide("guide/fast-paths", fastPaths), status}
	for _, page := range knowledge.Pages() {
		if path, ok := strings.CutPrefix(relink.Replace(page.URI()), scheme); ok && !strings.HasPrefix(path, "guide/") {
			list = append(list, resource(path, page.Title, page.Summary, func() string { return preface + relink.Replace(page.Text()) }))
		}
	}
	index := "# Index\n\nEvery page, and what it covers.\n\n"
	for _, r := range list {
		index += fmt.Sprintf("- %s: %s\n", r.URI, r.Description)
	}
	list = slices.Insert(list, 0, guide("guide/index", index))
	for _, paths := range formerPaths {
		if i := slices.IndexFunc(list, func(r face.Resource) bool { return r.Name == paths[1] }); i >= 0 {
			alias := list[i]
			alias.URI, alias.Name, alias.Description = scheme+paths[0], paths[0], "The same as "+alias.URI
			list = append(list, alias)
		}
	}
	return list
}

func ragOps() []op {
	return []op{
		define("basic", retrieve("basic", "c64/assembly/", "cpu/"), "Passages for writing BASIC."),
		define("asm", retrieve("asm", "c64/basic/spec", "c64/basic/pitfalls"), "Passages for writing assembly."),
	}
}

type ragArgs struct {
	Q string `json:"q" jsonschema:"words to look for"`
	K int    `json:"k,omitempty" min:"1" max:"12" default:"3"`
}

// retrieve searches all but the pages of the other language, and what is about vblank's own tools.
func retrieve(language string, without ...string) func(*bridge, ragArgs) (reply, error) {
	without = append(without, "guide/")
	return func(b *bridge, a ragArgs) (reply, error) {
		if strings.TrimSpace(a.Q) == "" {
			return reply{}, invalid("q is empty: give words to look for")
		}
		found, err := kit.Ask[struct{ Hits []knowledge.Hit }](b.Call, "search_docs", kit.Args{"query": a.Q, "model": "c64", "limit": 20})
		refs, pages, text := []fields{}, []fields{}, ""
		for _, hit := range found.Hits {
			unwanted := slices.ContainsFunc(without, func(path string) bool { return strings.HasPrefix(hit.URI, knowledge.Scheme+path) })
			if len(refs) == a.K || unwanted || strings.Contains(hit.Text, "```calls") {
				continue
			}
			uri, snippet, section := relink.Replace(hit.URI), relink.Replace(hit.Text), cmp.Or(hit.Section, hit.Title)
			if !slices.ContainsFunc(pages, func(p fields) bool { return p["uri"] == uri }) {
				pages = append(pages, fields{"uri": uri, "name": hit.Title})
			}
			refs = append(refs, fields{"snippet": snippet, "score": hit.Score, "uri": uri, "origin": section})
			text += fmt.Sprintf("## %s (%s)\n\n%s\n\n", section, uri, snippet)
		}
		if text == "" {
			text = "Nothing has those words: try others, or read " + scheme + "guide/index."
		}
		return reply{strings.TrimSpace(text), fields{"primaryResources": pages, "refs": refs}, fields{"language": language, "limit": a.K, "queryLength": len(a.Q), "count": len(refs)}}, err
	}
}
