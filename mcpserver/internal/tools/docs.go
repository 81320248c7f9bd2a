package tools

import (
	"errors"
	"fmt"

	"github.com/vblank-emu/vblank/mcpserver/internal/knowledge"
)

type searchDocsArgs struct {
	Query string `json:"query,omitempty"`
	Model string `json:"model,omitempty" jsonschema:"only its pages"`
	Limit *int   `json:"limit,omitempty" jsonschema:"default 3"`
	URI   string `json:"uri,omitempty" jsonschema:"read this whole page"`
}

type foundDocs struct {
	Hits []knowledge.Hit `json:"hits,omitzero"`
	Hint string          `json:"hint,omitempty"`
	URI  string          `json:"uri,omitempty"`
	Text string          `json:"text,omitempty"`
}

func searchDocs(c *call, a searchDocsArgs) (found foundDocs, err error) {
	const mostHits, longestPage = 20, 64 << 10
	limit, err := positive("limit", a.Limit, 3)
	switch {
	case err != nil:
		return found, err
	case (a.Query == "") == (a.URI == ""):
		return found, errors.New("give either a query, or the uri of a page: vblank://guide/index lists them")
	case a.URI != "":
		page, err := c.config.Docs.Find(a.URI)
		if found = (foundDocs{URI: page.URI(), Text: page.Text()}); len(found.Text) > longestPage {
			err = fmt.Errorf("%s has %d bytes, too many for one answer: search it, or read it as a resource", found.URI, len(found.Text))
		}
		return found, err
	}
	if found.Hits, err = c.config.Docs.Search(a.Query, a.Model, min(limit, mostHits)); len(found.Hits) == 0 {
		found.Hint = "nothing has those words: try others, or read uri vblank://guide/index"
	}
	return found, err
}
