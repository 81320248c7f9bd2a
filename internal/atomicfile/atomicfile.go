// Package atomicfile writes files so that a reader, or a crash, finds either
// the old content or the new, never a part of it.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Options say how a file is written. The zero value writes as [os.WriteFile] does.
type Options struct {
	// Private makes a new file for its owner alone. One that is there keeps its permissions.
	Private bool
	// New leaves a file that is there, with an error that matches [fs.ErrExist].
	New bool
}

// Write puts data in the file at path, whose folder must exist. As with
// [os.WriteFile], a file that is there keeps its permissions, a link is
// followed, and a device or pipe is written to in place.
func Write(path string, data []byte) error { return Options{}.Write(path, data) }

// Write is [Write] with options.
func (o Options) Write(path string, data []byte) error {
	if err := o.write(path, data); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

func (o Options) write(path string, data []byte) error {
	if old, err := os.Stat(path); err == nil && !o.New {
		if !old.Mode().IsRegular() {
			return os.WriteFile(path, data, 0o666)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	folder, name := filepath.Split(path)
	root, err := os.OpenRoot(folder + ".")
	if err != nil {
		return err
	}
	defer root.Close()
	return o.WriteIn(root, name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteIn makes a file of what write writes, with any folders that it needs. It replaces a
// link. Its own errors are bare causes, which name no file.
func (o Options) WriteIn(root *os.Root, name string, write func(io.Writer) error) error {
	// The draft goes in a folder that exists, so that a failure leaves none behind.
	near := filepath.Dir(name)
	for _, err := root.Stat(near); errors.Is(err, fs.ErrNotExist) && near != "."; _, err = root.Stat(near) {
		near = filepath.Dir(near)
	}
	mode := fs.FileMode(0o666)
	old, err := root.Lstat(name)
	replaces := err == nil && old.Mode().IsRegular()
	if o.Private || replaces {
		mode = 0o600
	}
	d, err := newDraft(root, near, mode)
	if err != nil {
		return cause(err)
	}
	defer d.discard()
	if replaces {
		_ = d.file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	buffer := bufio.NewWriterSize(d, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	if err := buffer.Flush(); err != nil {
		return err
	}
	return cause(d.publish(name, o.New))
}

// cause takes the paths out of an error. They would name a draft, which the user never asked for.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
