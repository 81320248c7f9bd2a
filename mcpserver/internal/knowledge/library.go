package knowledge

import (
	"cmp"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vblank-emu/vblank/internal/sniff"
)

// A Library is the built-in pages and the user's own. A nil one has only the former.
// It is safe for concurrent use.
type Library struct {
	places []string

	mu       sync.Mutex
	files    []file
	pages    []Page
	sections []section
}

// NewLibrary adds folders and files, which are read again whenever they have changed.
func NewLibrary(places ...string) *Library { return &Library{places: places} }

// Users returns the user's pages.
func (l *Library) Users() []Page {
	pages, _ := l.current()
	return pages
}

// Find returns the page with a path or URI.
func (l *Library) Find(uri string) (Page, error) {
	if page, ok := Find(uri); ok {
		return page, nil
	}
	for _, page := range l.Users() {
		if page.Path == strings.TrimPrefix(uri, Scheme) {
			return page, nil
		}
	}
	return Page{}, fmt.Errorf("there is no page %.80q: %sguide/index lists them", uri, Scheme)
}

// A file is one of the user's, as it was when last seen.
type file struct {
	path, page string
	size       int64
	changed    time.Time
}

// The bounds on what is read of the user's files.
const (
	largestFile = 2 << 20
	mostBytes   = 32 << 20
)

var textFiles = strings.Fields(".md .markdown .txt .rst .bas .asm .s .a .i .inc .6502")

func (l *Library) current() ([]Page, []section) {
	if l == nil {
		return nil, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if files := l.list(); !slices.Equal(files, l.files) {
		l.files, l.pages = files, read(files)
		l.sections = sectionsOf(l.pages)
	}
	return l.pages, l.sections
}

// list follows no link below a folder, so that only what is in it is shown.
func (l *Library) list() (files []file) {
	taken := map[string]bool{}
	for _, place := range l.places {
		base := filepath.Base(place)
		for n := 2; taken[base]; n++ {
			base = fmt.Sprint(filepath.Base(place), "-", n)
		}
		taken[base] = true
		root, _ := filepath.EvalSymlinks(place) // one that has gone has no files
		_ = filepath.WalkDir(root, func(name string, d fs.DirEntry, err error) error {
			if err != nil {
				return nil
			}
			named, hidden := name == root, strings.HasPrefix(d.Name(), ".")
			if d.IsDir() && hidden && !named {
				return fs.SkipDir
			}
			wanted := named || !hidden && slices.Contains(textFiles, strings.ToLower(filepath.Ext(name)))
			if info, err := d.Info(); err == nil && info.Mode().IsRegular() && wanted {
				page := url.URL{Path: path.Join("user", base, filepath.ToSlash(name[len(root):]))}
				files = append(files, file{name, page.EscapedPath(), info.Size(), info.ModTime()})
			}
			return nil
		})
	}
	return files
}

func read(files []file) (pages []Page) {
	room := int64(mostBytes)
	for _, f := range files {
		if f.size > min(largestFile, room) {
			slog.Warn("a reference is left out, as one may have 2 MiB and all together 32 MiB", "file", f.path)
			continue
		}
		data, err := os.ReadFile(f.path)
		if err != nil {
			slog.Warn("a reference is left out", "because", err)
			continue
		}
		room -= f.size
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(sniff.Text(data))
		first, _, _ := strings.Cut(text, "\n")
		title, headed := strings.CutPrefix(first, "# ")
		if !headed {
			title = ""
		}
		pages = append(pages, Page{f.page, cmp.Or(title, filepath.Base(f.path)), "From the user's own references.", text, true})
	}
	return pages
}
