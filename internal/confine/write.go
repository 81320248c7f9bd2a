package confine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/atomicfile"
)

// A Writer writes files under its roots, but never a hidden one.
type Writer struct {
	Roots Roots
	// ReadOnly are folders within the roots that are not to be written. One that is
	// itself a root, or holds one, does not close that root.
	ReadOnly Roots
}

// settings match, in lower case, the files that say how vblank is started or what it
// starts. Whoever could write one could widen the roots.
var settings = []string{
	"vblank", "vblank.exe", "vblank-view", "vblank-view.exe", "vblank-libretro", "vblank-libretro.exe",
	"vblank.json", "vblank.toml", "vblank.yaml", "vblank.yml", "config.json", "config.toml", "config.yaml", "config.yml",
	"settings.json", "mcp.json", "*mcp?config.json", "*mcp_settings.json", "claude_desktop_config.json",
}

var errExists = fmt.Errorf("%w: choose another name, or set overwrite to replace it", fs.ErrExist)

// Write makes a file of what write writes, with any folders that it needs, and returns
// its absolute path. The file appears whole or not at all, and write is not called for
// a name that is refused. A relative name means the file that [Roots.Find] finds, or
// else a new one in the first root.
func (w Writer) Write(name string, overwrite bool, write func(io.Writer) error) (string, error) {
	dir, rel, err := w.place(name)
	if err == nil {
		err = writeIn(dir, rel, overwrite, write)
	}
	if err != nil {
		return "", &fs.PathError{Op: "write", Path: name, Err: err}
	}
	return filepath.Join(dir, rel), nil
}

// place returns the root that a name may be written in, and the path within it.
func (w Writer) place(name string) (root, rel string, err error) {
	if name == "" || os.IsPathSeparator(name[len(name)-1]) {
		return "", "", errors.New("that is not the name of a file")
	}
	path, err := w.Roots.Find(name)
	if err != nil {
		if path = filepath.Clean(name); !filepath.IsAbs(path) && len(w.Roots) > 0 {
			path = filepath.Join(w.Roots[0], path)
		}
	}
	root, rel, ok := w.Roots.split(path)
	if !ok {
		return "", "", fmt.Errorf("%w (%s): choose a path in one, or start the server with --root and its folder", ErrOutside, w.Roots)
	}
	// A root may itself be hidden, as the usual data folder is, and lie within another.
	for _, inner := range w.Roots {
		if _, within, ok := (Roots{inner}).split(path); ok && len(inner) > len(root) {
			root, rel = inner, within
		}
	}
	if rel == "." {
		return "", "", errFolder
	}
	if slices.ContainsFunc(append(strings.Split(rel, string(filepath.Separator)), filepath.Base(path)), hidden) {
		return "", "", errors.New("dot-files and the files in dot-folders are never written: choose another name")
	}
	if private(path) {
		return "", "", errPrivate
	}
	if configures(rel) || configures(path) {
		return "", "", errors.New("a file of that name can configure vblank, so it is never written: choose another name")
	}
	for _, dir := range w.ReadOnly {
		if _, _, ok := (Roots{dir}).split(path); ok && len(dir) > len(root) {
			return "", "", fmt.Errorf("the folder %s configures vblank, so it is only read: choose another", dir)
		}
	}
	return root, rel, nil
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") }

func configures(path string) bool {
	// Windows ignores the dots and spaces at the end of a name.
	name := strings.ToLower(strings.TrimRight(filepath.Base(path), ". "))
	return slices.ContainsFunc(settings, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name)
		return matched
	})
}

func writeIn(dir, rel string, overwrite bool, write func(io.Writer) error) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	old, err := root.Lstat(rel)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return cause(err)
	case old.IsDir():
		return errFolder
	case !old.Mode().IsRegular():
		return errors.New("it is a device, a pipe or a broken link, not a file")
	case !overwrite:
		return errExists
	case old.Mode()&0o200 == 0:
		return errors.New("it is marked read-only: choose another name")
	}
	err = atomicfile.Options{New: !overwrite}.WriteIn(root, rel, write)
	if err == fs.ErrExist { // it appeared meanwhile
		return errExists
	}
	return err
}
