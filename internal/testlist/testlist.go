// Package testlist reads lists of programs with their input and what is expected of
// them, and runs them on all cores. docs/test-lists.md is the manual of the format.
//
// It reaches files only through [Files], so that a server can confine it.
package testlist

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// Files is where lists and programs come from, and pictures and bundles go. It is used
// by several goroutines at once.
type Files interface {
	Open(path string) (io.ReadCloser, error)
	// ReadDir lists a folder, and fails for anything else.
	ReadDir(path string) ([]fs.DirEntry, error)
	// Write makes a whole file, with any folders that it needs.
	Write(path string, data []byte) error
}

// anywhere is the [Files] of the whole computer.
type anywhere struct{}

func (anywhere) Open(path string) (io.ReadCloser, error)    { return os.Open(path) }
func (anywhere) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

func (anywhere) Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

// A Runner reads lists and runs their tests. The zero value works.
type Runner struct {
	// Files is by default the whole computer's.
	Files Files
	// MaxSize, MaxSource and MaxDepth are as in [session.Program]. A list is source text.
	MaxSize, MaxSource int64
	MaxDepth           int
	// MaxSeconds is the most emulated time in one test. Zero means 3,600.
	MaxSeconds float64

	// Set fits every machine that can be fitted so. It wins over a list's defaults, and a
	// test's own options win over it.
	Set catalog.Options
	// Update writes the golden pictures that are missing or differ.
	Update bool
	// Bundles is the folder in which each failure gets one of its own. Empty writes none.
	Bundles string
	// Pictures is how many failures, the first in order, keep [Result.Picture].
	Pictures int

	// Jobs is how many tests run at once. Zero means one for each core.
	Jobs int
	// Admit, if set, is asked before each test makes its machine.
	Admit func(context.Context) (leave func(), err error)
	// Progress is called often, and Finished with each result in the tests' order. Either
	// may be nil, and no two calls overlap.
	Progress func(Progress)
	Finished func(Result)
}

func (r *Runner) files() Files {
	if r.Files == nil {
		return anywhere{}
	}
	return r.Files
}

func (r *Runner) maxSeconds() float64 { return cmp.Or(r.MaxSeconds, 3600) }
func (r *Runner) maxSize() int64      { return cmp.Or(r.MaxSize, 64<<20) }
func (r *Runner) maxSource() int64    { return cmp.Or(r.MaxSource, 4<<20) }

// limited holds a program, and all that it includes, to the files and the limits.
func (r *Runner) limited(p session.Program) session.Program {
	p.Open, p.MaxSize, p.MaxSource, p.MaxDepth = r.files().Open, r.MaxSize, r.MaxSource, r.MaxDepth
	return p
}

func (r *Runner) readFile(path string, limit int64) ([]byte, error) {
	f, err := r.files().Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err != nil {
		return nil, fileError(path, err)
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d bytes: split it, or raise --max-source or --max-file", path, limit)
	}
	return data, nil
}

// readable returns why a file cannot be read, if it cannot.
func (r *Runner) readable(path string) error {
	f, err := r.files().Open(path)
	if err != nil {
		return fileError(path, err)
	}
	defer f.Close()
	if _, err := f.Read(make([]byte, 1)); err != nil && err != io.EOF {
		return fileError(path, err)
	}
	return nil
}

// fileError names the file once, and not the system call.
func fileError(path string, err error) error {
	if pathErr, ok := err.(*fs.PathError); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// A Test is one entry of a list, checked and ready to run. It never changes.
type Test struct {
	List string   `json:"list"`
	Line int      `json:"line"`
	Name string   `json:"name"`
	Tags []string `json:"tags,omitempty"`

	column int
	skip   string // why it is not run

	model   string
	options catalog.Options
	state   string // a file to start from
	drives  []medium
	program *session.Program // nil for a machine that is left at its prompt
	symbols string
	start   bool
	// In place of a program, a row has a file to LOAD and RUN, a cartridge, or both.
	autostart, cartridge string

	steps  []step
	expect expectations // of the whole test, after its last step
	// foreign marks a row of another emulator's list. Only its own expectations judge it, and
	// it is skipped if our machines cannot be set up for it.
	foreign bool
}

// A medium is a disk or tape in a drive.
type medium struct {
	drive string // empty for the first that takes it
	path  string // or else
	blank string // the format of a new one; with neither, the drive is emptied
}

// A position is a line and a column of a list, from 1.
type position struct{ line, column int }
