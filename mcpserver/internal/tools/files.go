package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/vblank-emu/vblank/internal/confine"
	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// find returns a file's absolute path, and roots that hold it.
func (c *call) find(name string) (string, confine.Roots, error) {
	name, err := reference.Local(name)
	if err != nil {
		return "", nil, err
	}
	roots := c.config.Roots
	path, err := roots.Find(name)
	if err == nil || c.clientRoots == nil || filepath.IsAbs(name) && errors.Is(err, fs.ErrNotExist) {
		return path, roots, err
	}
	more, askErr := c.clientRoots()
	if askErr != nil {
		return "", nil, &fs.PathError{Op: "open", Path: name, Err: fmt.Errorf("%w (and %w)", errors.Unwrap(err), askErr)}
	}
	roots = roots.With(more...)
	path, err = roots.Find(name)
	return path, roots, err
}

func (c *call) open(name string) (io.ReadCloser, error) {
	path, roots, err := c.find(name)
	if err != nil {
		return nil, err
	}
	return roots.Open(path)
}

// writeFile makes a file under the roots, whole or not at all, and returns its absolute
// path. A path is refused before write is called, and the client may then repeat the
// call with its roots, so a tool that also changes a machine does that within write.
func (c *call) writeFile(path string, overwrite bool, write func(io.Writer) error) (string, error) {
	path, err := reference.Local(path)
	if err != nil {
		return "", err
	}
	files, begun := c.config.Writer, false
	written, err := files.Write(path, overwrite, func(w io.Writer) error {
		begun = true
		return write(w)
	})
	if begun || !errors.Is(err, confine.ErrOutside) || c.clientRoots == nil {
		return written, err
	}
	more, askErr := c.clientRoots()
	if askErr != nil {
		return "", fmt.Errorf("%w (and %w)", err, askErr)
	}
	files.Roots = files.Roots.With(more...)
	return files.Write(path, overwrite, write)
}

// Replace writes a file as a tool would with overwrite, and returns its absolute path.
func (s *Service) Replace(ctx context.Context, caller Caller, path string, data []byte) (string, error) {
	return s.Files(ctx, caller).Write(path, true, data)
}

// Files are those that a caller's tools may use.
func (s *Service) Files(ctx context.Context, caller Caller) machines.Files {
	return callFiles{&call{Service: s, ctx: ctx, caller: caller, clientRoots: caller.Roots}}
}

// confined holds a program, and all that it includes, to the roots and the limits.
func (c *call) confined(p session.Program) session.Program {
	p.Open, p.MaxSize, p.MaxSource = c.open, c.config.MaxFile, c.config.MaxSource
	p.MaxDepth = c.config.MaxDepth
	return p
}

// text makes a program of source text. One that is too long is refused here,
// before a machine is made or waited for.
func (c *call) text(source string) (session.Program, error) {
	if limit := c.config.MaxSource; int64(len(source)) > limit {
		return session.Program{}, fmt.Errorf("the source has %d bytes, over the limit of %d bytes: include large data as a binary file, or start the server with a higher --max-source", len(source), limit)
	}
	return c.confined(session.Source(source)), nil
}

// file reads a program. Its path becomes absolute, so that includes are looked
// for beside it and not in every root.
func (c *call) file(name string) (session.Program, error) {
	if name == "" {
		return session.Program{}, errors.New("path is empty: name a file")
	}
	if reference.Remote(name) {
		return c.download(name)
	}
	path, _, err := c.find(name)
	if err != nil {
		return session.Program{}, err
	}
	return c.confined(session.File(path)).Read()
}

// download reads a remote program, which gets no sight of the roots.
func (c *call) download(name string) (session.Program, error) {
	file, err := c.config.Downloads.Get(c.ctx, name)
	if err != nil {
		return session.Program{}, err
	}
	c.warnings = append(c.warnings, file.Warnings...)
	p := c.confined(session.Program{Path: file.Name, Data: file.Data})
	p.Open = reference.NoIncludes
	return p.Read()
}

// warn returns the warnings of downloads that are not yet reported, and then more.
func (c *call) warn(more []string) []string {
	all := append(c.warnings, more...)
	c.warnings = nil
	return all
}
