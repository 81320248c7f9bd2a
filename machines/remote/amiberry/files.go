package amiberry

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/uae"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// noFiles is for a model's options, which name only what is in Amiberry's folders.
type noFiles struct{}

var errNoFiles = errors.New("an option cannot be a path: give that to the op launch")

func (noFiles) Find(string) (string, error)                { return "", errNoFiles }
func (noFiles) Open(string) (io.ReadCloser, error)         { return nil, errNoFiles }
func (noFiles) Write(string, bool, []byte) (string, error) { return "", errNoFiles }

// file returns the absolute path to give Amiberry for a name in its folders, or else a path
// that the caller may read.
func (m *Machine) file(c *ops.Call, kind folders.Kind, name string) (string, error) {
	path, err := m.folders.Resolve(kind, name)
	if errors.Is(err, fs.ErrNotExist) {
		var outside error
		if path, outside = c.Files.Find(name); outside != nil {
			return "", fmt.Errorf("%w; and as a path: %w", err, outside)
		}
		if err = nil; kind == folders.Configs {
			path, err = m.vetted(c, name)
		}
	}
	if err != nil {
		return "", err
	}
	if err := ipc.CheckField(path); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// vetted returns a copy of a configuration from outside Amiberry's folder, if it gives the
// guest nothing that the caller could not have named.
func (m *Machine) vetted(c *ops.Call, name string) (string, error) {
	data, err := c.Read(name, 1<<20)
	if err != nil {
		return "", err
	}
	config, err := uae.Parse(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	const remedy = "take that out, or put the file in Amiberry's folder of configurations"
	for _, s := range config.Settings() {
		if s.ReachesHost() {
			return "", fmt.Errorf("%s opens the host to the guest with %.40s: %s", name, s.Key, remedy)
		}
		for _, path := range s.Paths() {
			if _, err := c.Files.Find(path); !filepath.IsAbs(path) || err != nil && !m.inFolders(path) {
				return "", fmt.Errorf("%s has %.40s=%.200s, which is not the whole path of a file that may be used here: %s", name, s.Key, s.Value, remedy)
			}
		}
	}
	return m.keep(filepath.Base(name), data)
}

func (m *Machine) inFolders(path string) bool {
	path, err := filepath.EvalSymlinks(path)
	return err == nil && slices.ContainsFunc(m.folders.All(), func(folder string) bool {
		folder, _ = filepath.EvalSymlinks(folder) // an empty one holds nothing
		within, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(within)
	})
}

// temporary returns a path for a new file, in a folder of its own that lasts until Close.
func (m *Machine) temporary(name string) (path string, err error) {
	if m.scratch == "" {
		if m.scratch, err = os.MkdirTemp("", "vblank-amiberry-"); err != nil {
			return "", err
		}
	}
	folder, err := os.MkdirTemp(m.scratch, "")
	plain := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`,"/\:*?<>|`, r) {
			return '_'
		}
		return r
	}, filepath.Base(name))
	if strings.Trim(plain, ".") == "" {
		plain = "file"
	}
	return filepath.Join(folder, plain), err
}

// discard removes a temporary file early.
func discard(path string) { _ = os.RemoveAll(filepath.Dir(path)) } // Close tries again

// keep makes a temporary file.
func (m *Machine) keep(name string, data []byte) (string, error) {
	path, err := m.temporary(name)
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(path, data, 0o600)
}

// alias gives a file a second name that has no comma.
func (m *Machine) alias(path string) (string, error) {
	other, err := m.temporary(path)
	if err == nil && os.Symlink(path, other) != nil {
		err = os.Link(path, other)
	}
	if err != nil {
		return "", fmt.Errorf("%s cannot go in the swapper with a comma in its path (%w): rename it", path, err)
	}
	return other, nil
}
