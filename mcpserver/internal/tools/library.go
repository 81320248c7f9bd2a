package tools

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/internal/library"
	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/machines/session"
)

type libraryArgs struct {
	Op     string `json:"op"`
	Path   string `json:"path"`
	Name   string `json:"name,omitempty" jsonschema:"part, or pattern with * ?"`
	Type   string `json:"type,omitempty" jsonschema:"as prg,d64"`
	Offset int    `json:"offset,omitempty"`
	whereArgs
	Seconds float64 `json:"run_secs,omitempty"`
}

// The most that one reply has.
const mostFound, mostTypes, mostOnSheet = 50, 50, 16

type fromLibrary struct {
	// Total counts the matches, or for run and sheet those that are programs.
	Total      int               `json:"total"`
	Files      []library.Item    `json:"files,omitempty"`
	Types      []library.Total   `json:"types,omitempty"`
	Programs   []library.Outcome `json:"programs,omitempty"`
	Ran        *ran              `json:"ran,omitempty"`
	NextOffset int               `json:"next_offset,omitempty"`
	Warnings   []string          `json:"warnings,omitempty"`
}

func (a libraryArgs) check() error {
	switch runs := a.Op == "run" || a.Op == "sheet"; {
	case !slices.Contains([]string{"search", "run", "count", "sheet"}, a.Op):
		return fmt.Errorf("there is no op %q: choose search, run, count or sheet", excerpt(a.Op))
	case a.Path == "" || reference.Remote(a.Path):
		return errors.New("path must name a local folder, zip or disk image")
	case a.Offset < 0 || a.Seconds < 0:
		return errors.New("offset and run_secs cannot be negative")
	case a.SessionID != "" && a.Op != "run":
		return errors.New("only op run takes session_id")
	case !runs && (a.Model != "" || len(a.Options) > 0 || a.Seconds != 0):
		return errors.New("only ops run and sheet take model, options and run_secs")
	}
	return nil
}

// folder opens one under the roots, and returns its absolute path.
func (c *call) folder(name string) (string, *os.Root, error) {
	path, roots, err := c.find(name)
	if err != nil {
		return "", nil, err
	}
	root, err := roots.OpenFolder(path)
	return path, root, err
}

// pageOf returns some of a list, and where the rest starts if there is any.
func pageOf[T any](list []T, offset, most int) (page []T, next int) {
	if page = list[min(offset, len(list)):]; len(page) > most {
		return page[:most], offset + most
	}
	return page, 0
}

func useLibrary(c *call, a libraryArgs) (result fromLibrary, err error) {
	if err := a.check(); err != nil {
		return result, err
	}
	if a.Seconds > c.config.MaxSeconds {
		return result, fmt.Errorf("run_secs is over the limit of %v: lower it, or start the server with a higher --max-seconds", c.config.MaxSeconds)
	}
	l := library.Library{Limits: c.confined(session.Program{})}
	path, root, err := c.folder(a.Path)
	if errors.Is(err, confine.ErrNotFolder) {
		l.Only = filepath.Base(path)
		path, root, err = c.folder(filepath.Dir(path))
	}
	if err != nil {
		return result, err
	}
	defer root.Close()
	l.FS, l.Folder = confine.Public(root), path
	items, warnings, err := l.Scan(c.ctx)
	if err != nil {
		return result, err
	}
	if items, err = (library.Query{Name: a.Name, Type: a.Type}).Search(items); err != nil {
		return result, err
	}
	if a.Op == "run" || a.Op == "sheet" {
		if items = l.Programs(items); a.Offset >= len(items) {
			return result, fmt.Errorf("%s has %d programs that match, and offset is %d: see op search", a.Path, len(items), a.Offset)
		}
	}
	result = fromLibrary{Total: len(items), Warnings: warnings}
	switch a.Op {
	case "search":
		result.Files, result.NextOffset = pageOf(items, a.Offset, mostFound)
	case "count":
		result.Types, result.NextOffset = pageOf(library.Count(items), a.Offset, mostTypes)
	case "run":
		result.Files = items[a.Offset:][:1]
		result.Ran, err = c.runItem(result.Files[0], a)
	case "sheet":
		items, result.NextOffset = pageOf(items, a.Offset, mostOnSheet)
		result.Programs, err = c.contactSheet(items, a)
	}
	return result, err
}

func (c *call) runItem(it library.Item, a libraryArgs) (*ran, error) {
	model, start, err := it.Launch()
	if err != nil {
		return nil, err
	}
	args := startArgs{whereArgs: a.whereArgs, showIfAble: true}
	if a.SessionID == "" {
		args.Model = cmp.Or(a.Model, model)
	}
	result, err := c.startBy(start, min(cmp.Or(a.Seconds, 10), c.config.MaxSeconds), args)
	return &result, err
}

func (c *call) contactSheet(programs []library.Item, a libraryArgs) ([]library.Outcome, error) {
	sheet := library.Sheet{Seconds: a.Seconds, Skipped: a.Offset, Machine: func(model string, use func(*session.Session) error) error {
		return c.useThrowaway(modelArgs{cmp.Or(a.Model, model), a.Options}, use)
	}}
	defer func(was bool) { c.inBatch = was }(c.inBatch)
	c.inBatch = true // progress has no total that one run knows
	page, outcomes, err := sheet.Make(c.ctx, programs)
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	err = png.Encode(&b, page)
	c.pngs = append(c.pngs, b.Bytes())
	return outcomes, err
}
