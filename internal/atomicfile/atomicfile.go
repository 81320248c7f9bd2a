// Package atomicfile writes files so that a reader, or a crash, finds either
// the old content or the new, never a part of it.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts data in the file at path, whose folder must exist. As with
// [os.WriteFile], a file that is there keeps its permissions, a link is
// followed, and a device or pipe is written to in place.
func Write(path string, data []byte) error {
	err := write(path, data)
	if err == nil {
		return nil
	}
	// The cause would name the temporary file, which the user never asked for.
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func write(path string, data []byte) error {
	old, err := os.Stat(path)
	if err != nil {
		return replace(path, data, nil)
	}
	if !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return replace(path, data, old)
}

func replace(path string, data []byte, old fs.FileInfo) error {
	// Not os.CreateTemp, whose files are private whatever the umask says.
	temp := filepath.Join(filepath.Dir(path), ".vblank-"+rand.Text())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return os.Rename(temp, path)
}
