package amiberry

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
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
func (m *Machine) file(c *ops.Call, kind folders.Kind, name string) (path string, err error) {
	if kind == folders.Configs {
		path, err = m.findConfig(c, name)
	} else {
		path, _, err = m.inLibrary(c, kind, name)
	}
	if err = cmp.Or(err, ipc.CheckField(path)); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

const scratchPrefix = "vblank-amiberry-"

// temporary returns a path for a new file, in a folder of its own that lasts until Close.
func (m *Machine) temporary(name string) (path string, err error) {
	if m.scratch == "" {
		if m.scratch, err = os.MkdirTemp("", scratchPrefix); err != nil {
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
		return "", fmt.Errorf("%s cannot be given to Amiberry with a comma in its path (%w): rename it", path, err)
	}
	return other, nil
}
