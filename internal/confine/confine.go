// Package confine reads and writes files on behalf of someone who may see only
// certain folders.
//
// A name is first resolved, links and all, to choose its root, and then opened
// through [os.Root], so that a link changed in between still cannot lead out.
package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrOutside is matched by the error for a name that lies under no root.
var ErrOutside = errors.New("outside the allowed folders")

var errFolder = errors.New("it is a folder: name a file in it")

// Roots are the folders that may be used, as absolute paths without links.
type Roots []string

// With returns the roots followed by dirs. A folder need not exist yet.
func (r Roots) With(dirs ...string) Roots {
	r = slices.Clone(r)
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		if abs, err := filepath.Abs(dir); err == nil {
			if dir = resolve(abs); !slices.Contains(r, dir) {
				r = append(r, dir)
			}
		}
	}
	return r
}

// Find returns the absolute path of a file. A relative name is looked for in each
// root in turn. The error for a name outside the roots does not tell whether it
// exists.
func (r Roots) Find(name string) (string, error) {
	candidates := []string{filepath.Clean(name)}
	if !filepath.IsAbs(name) {
		candidates = nil
		for _, root := range r {
			candidates = append(candidates, filepath.Join(root, name))
		}
	}
	escapes := len(r) == 0
	for _, path := range candidates {
		root, rel, ok := r.split(path)
		if !ok {
			escapes = true
			continue
		}
		if _, err := os.Lstat(filepath.Join(root, rel)); !errors.Is(err, fs.ErrNotExist) {
			if private(path) {
				return "", failure(name, errPrivate)
			}
			return path, nil
		}
	}
	switch {
	case escapes:
		return "", r.outside(name)
	case filepath.IsAbs(name):
		return "", failure(name, fs.ErrNotExist)
	}
	return "", failure(name, fmt.Errorf("%w in %s", fs.ErrNotExist, r))
}

// Open opens for reading the regular file that Find finds.
func (r Roots) Open(name string) (*os.File, error) {
	path, err := r.Find(name)
	if err != nil {
		return nil, err
	}
	dir, rel, ok := r.split(path)
	if !ok {
		return nil, r.outside(name)
	}
	f, err := openIn(dir, rel)
	if err != nil {
		return nil, failure(name, cause(err))
	}
	return f, nil
}

// cause takes the path out of an error, which names the file otherwise than the caller did.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (r Roots) String() string { return strings.Join(r, ", ") }

func (r Roots) outside(name string) error {
	return failure(name, fmt.Errorf("%w (%s): move it into one, or start the server with --root and its folder", ErrOutside, r))
}

func failure(name string, err error) error {
	return &fs.PathError{Op: "open", Path: name, Err: err}
}

// split finds the root that holds an absolute path, and the path within it.
func (r Roots) split(path string) (root, rel string, ok bool) {
	path = resolve(path)
	for _, root := range r {
		if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
			return root, rel, true
		}
	}
	return "", "", false
}

// resolve follows the links in as much of an absolute path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolve(parent), filepath.Base(path))
}

func openIn(dir, rel string) (*os.File, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	// Look before opening: to open a named pipe is to wait for its writer.
	info, err := root.Stat(rel)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errFolder
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a device or a pipe, not a file")
	}
	return root.Open(rel)
}
