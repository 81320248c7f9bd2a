package face

import (
	"context"

	"github.com/vblank-emu/vblank/mcpserver/internal/knowledge"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

// Own returns vblank's own face, with core and these toolsets. None means all.
func Own(toolsets []string) (Face, error) {
	offered, err := tools.Offered(toolsets)
	f := Face{
		Name:         "vblank",
		Instructions: tools.Instructions,
		Tools:        offered,
		Prompts:      Prompts(),
		Open:         func(s *tools.Service) Client { return s },
	}
	for _, page := range knowledge.Pages() {
		f.Resources = append(f.Resources, PageAt(page.URI(), page))
	}
	return f, err
}

// PageAt offers a page of the references under a URI.
func PageAt(uri string, page knowledge.Page) Resource {
	read := func(context.Context, Client) (string, error) { return page.Text(), nil }
	return Resource{uri, page.Path, page.Title, page.Summary, read}
}
