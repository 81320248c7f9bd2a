// Package knowledge holds the references that agents read and search: a Markdown file a
// subject, under pages. Each begins with its title and a line that says what it covers.
package knowledge

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// Scheme begins the URI of each page.
const Scheme = "vblank://"

//go:embed pages
var embedded embed.FS

// A Page is the reference for one subject.
type Page struct {
	// Path is such as "c64/basic/spec".
	Path           string
	Title, Summary string

	source string
	users  bool
}

// URI names the page as a resource.
func (p Page) URI() string { return Scheme + p.Path }

// Text returns the page in Markdown.
func (p Page) Text() string {
	if p.users {
		return p.source
	}
	return withTables(p.source)
}

// Pages returns every page, in order of path. Callers do not change the list.
var Pages = sync.OnceValue(func() (pages []Page) {
	// Embedded files cannot fail to be read.
	_ = fs.WalkDir(embedded, "pages", func(name string, _ fs.DirEntry, _ error) error {
		if path, ok := strings.CutSuffix(strings.TrimPrefix(name, "pages/"), ".md"); ok {
			source, _ := embedded.ReadFile(name)
			pages = append(pages, newPage(path, string(source)))
		}
		return nil
	})
	return pages
})

func newPage(path, source string) Page {
	title, rest, _ := strings.Cut(source, "\n")
	summary, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	return Page{path, strings.TrimPrefix(title, "# "), summary, source, false}
}

// Find returns the page with a path or URI.
func Find(path string) (Page, bool) {
	i := slices.IndexFunc(Pages(), func(p Page) bool { return p.Path == strings.TrimPrefix(path, Scheme) })
	if i < 0 {
		return Page{}, false
	}
	return Pages()[i], true
}
