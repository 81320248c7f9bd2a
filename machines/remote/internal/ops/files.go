package ops

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/vblank-emu/vblank/internal/atomicfile"
)

// Read returns all of a file that an argument names, which may have at most so many bytes.
func (c *Call) Read(name string, most int64) ([]byte, error) {
	file, err := c.Files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, most+1))
	if err == nil && int64(len(data)) > most {
		return nil, fmt.Errorf("%s has more than %d bytes, which is too many for this operation", name, most)
	}
	return data, err
}

// AnyFiles is the [machines.Files] of a caller that is not confined.
type AnyFiles struct{}

// Find implements [machines.Files].
func (AnyFiles) Find(name string) (string, error) {
	if _, err := os.Stat(name); err != nil {
		return "", err
	}
	return filepath.Abs(name)
}

// Open implements [machines.Files].
func (AnyFiles) Open(name string) (io.ReadCloser, error) { return os.Open(name) }

// Write implements [machines.Files].
func (AnyFiles) Write(name string, overwrite bool, data []byte) (string, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(path); err == nil && !overwrite {
		return "", fmt.Errorf("%s is there already: choose another name, or set overwrite", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, atomicfile.Write(path, data)
}
