// Package library treats a folder as a collection of programs: it finds files by name, inside
// zips and disk images too, counts them, and runs them.
package library

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines/session"
)

// A Library is a folder with all that is below it, or one file of a folder.
type Library struct {
	FS fs.FS
	// Folder is what FS is called in results.
	Folder string
	// Only, if set, is the one file of FS to look at.
	Only string
	// Limits has the limits on size and depth for every file that is read.
	Limits session.Program
}

// An Item is a file of a library.
type Item struct {
	// Path leads to the file, through a zip if need be, or to the image that it is on.
	Path string `json:"path"`
	// Name is set for a file on an image.
	Name string `json:"name,omitempty"`
	// Type is the extension, or what the image says that the file is.
	Type  string `json:"type"`
	Bytes int64  `json:"bytes"`

	program  bool
	position int                             // on the image
	read     func() (session.Program, error) // the file at Path
}

func (it Item) String() string {
	if it.Name == "" {
		return it.Path
	}
	return fmt.Sprintf(`%s: "%s"`, it.Path, it.Name)
}

// Title is the item's own name.
func (it Item) Title() string { return cmp.Or(it.Name, filepath.Base(it.Path)) }

const (
	mostItems    = 1_000_000
	mostWarnings = 10
)

var errTooMany = fmt.Errorf("it has over %d files: name a folder within it", mostItems)

type scanner struct {
	ctx      context.Context
	limits   session.Program
	items    []Item
	warnings []string
}

// Scan returns every file in the order of their paths, each image followed by its own. It passes
// over hidden files and links to folders. The warnings are of what could not be read.
func (l Library) Scan(ctx context.Context) (items []Item, warnings []string, err error) {
	s := scanner{ctx: ctx, limits: l.Limits}
	if err := s.walk(shelf{l.Folder, func() (fs.FS, error) { return l.FS, nil }, false}, l.FS, cmp.Or(l.Only, ".")); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", filepath.Join(l.Folder, l.Only), err)
	}
	if more := len(s.warnings) - mostWarnings; more > 0 {
		s.warnings = append(s.warnings[:mostWarnings], fmt.Sprintf("and %d more could not be read", more))
	}
	return s.items, s.warnings, nil
}

// A shelf is a folder or a zip. A zip is opened again when it is wanted, so that a scan
// does not hold them all.
type shelf struct {
	path   string
	open   func() (fs.FS, error)
	zipped bool
}

func (sh shelf) pathOf(name string) string { return filepath.Join(sh.path, filepath.FromSlash(name)) }

// program returns a file that finds its includes on the same shelf.
func (sh shelf) program(limits session.Program, files fs.FS, name string) session.Program {
	limits.Path = sh.pathOf(name)
	limits.Open = func(full string) (io.ReadCloser, error) {
		rel, err := filepath.Rel(sh.path, full)
		if err != nil || !filepath.IsLocal(rel) {
			return nil, errors.New("it is outside the library")
		}
		if info, err := fs.Stat(files, filepath.ToSlash(rel)); err == nil && !info.Mode().IsRegular() {
			return nil, errors.New("it is not a plain file")
		}
		return files.Open(filepath.ToSlash(rel))
	}
	return limits
}

func (s *scanner) warn(path string, err error) {
	if text := err.Error(); strings.Contains(text, path) {
		s.warnings = append(s.warnings, text)
	} else {
		s.warnings = append(s.warnings, path+": "+text)
	}
}

func (s *scanner) walk(sh shelf, files fs.FS, start string) error {
	return fs.WalkDir(files, start, func(name string, d fs.DirEntry, err error) error {
		switch {
		case s.ctx.Err() != nil:
			return s.ctx.Err()
		case len(s.items) > mostItems:
			return errTooMany
		case err != nil && name == start && !sh.zipped:
			return cmp.Or(errors.Unwrap(err), err)
		case err != nil:
			s.warn(sh.pathOf(name), err)
		case name != start && (strings.HasPrefix(d.Name(), ".") || d.Name() == "__MACOSX"):
			if d.IsDir() {
				return fs.SkipDir
			}
		case !d.IsDir():
			return s.add(sh, files, name)
		}
		return nil
	})
}

func (s *scanner) add(sh shelf, files fs.FS, name string) error {
	info, err := fs.Stat(files, name)
	if err != nil {
		s.warn(sh.pathOf(name), err)
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	limits, plain := s.limits, name
	if sniff.Ext(name) == "gz" {
		plain = strings.TrimSuffix(name, path.Ext(name))
	}
	it := Item{Path: sh.pathOf(name), Type: cmp.Or(sniff.Ext(plain), "file"), Bytes: info.Size()}
	it.program = sniff.ProgramName(plain) || sniff.SourceName(plain) || sniff.AmigaName(plain) || it.Type == "bas" || forAdapter(plain, it.Bytes)
	it.read = func() (session.Program, error) {
		files, err := sh.open()
		if err != nil {
			return session.Program{}, err
		}
		return sh.program(limits, files, name).Read()
	}
	s.items = append(s.items, it)
	switch {
	case it.Type == "zip" && !sh.zipped:
		inner := shelf{it.Path, func() (fs.FS, error) { return openZip(files, name, limits.MaxSize) }, true}
		archive, err := inner.open()
		if err == nil {
			return s.walk(inner, archive, ".")
		}
		s.warn(it.Path, err)
	case hasFiles(plain):
		image, err := sh.program(limits, files, name).Read()
		var inside []file
		if err == nil {
			inside, err = filesOn(image)
		}
		if err != nil {
			s.warn(it.Path, err)
		}
		for i, f := range inside {
			s.items = append(s.items, Item{it.Path, f.name, f.kind, f.size, f.launch != nil, i, it.read})
		}
	}
	return nil
}

// forAdapter leaves out playlists and UAE's own files, which come with something else.
func forAdapter(name string, size int64) bool {
	switch sniff.Ext(name) {
	case "m3u", "toc", "uae", "uss":
		return false
	}
	return console.Name(name) || console.MayBeROM(name, size) || sniff.PassedOn(name)
}

func openZip(files fs.FS, name string, most int64) (fs.FS, error) {
	f, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	most = cmp.Or(most, 64<<20)
	data, err := io.ReadAll(io.LimitReader(f, most+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > most {
		return nil, fmt.Errorf("it is over the limit of %d bytes for a file: unpack it", most)
	}
	return zip.NewReader(bytes.NewReader(data), int64(len(data)))
}
