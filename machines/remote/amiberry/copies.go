package amiberry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/uae"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/uss"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// Amiberry writes to whichever disk it is given, so unless that is asked for it gets a copy.

const largestFloppy, largestState = 128 << 20, 1 << 30 // a floppy may be a record of flux

func readWhole(path string, most int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > most) {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MiB: name another", path, most>>20)
	}
	return os.ReadFile(path)
}

// remember makes a medium's file, so that it is known in whichever drive it turns up.
func (m *Machine) remember(in medium) (_ medium, err error) {
	if in.path, err = m.keep(in.name, in.original); err == nil {
		m.copies[in.path] = in
	}
	return in, err
}

func (m *Machine) copyOf(path string) (medium, error) {
	data, err := readWhole(path, largestFloppy)
	if err != nil {
		return medium{}, err
	}
	return m.remember(medium{name: path, source: path, original: data})
}

// floppy finds a disk that an argument names.
func (m *Machine) floppy(c *ops.Call, name string, write bool) (medium, error) {
	path, err := m.file(c, folders.Floppies, name)
	if err != nil || write {
		return medium{name: path, path: path}, err
	}
	return m.copyOf(path)
}

func (in medium) changed() bool {
	now, err := os.ReadFile(in.path)
	return err == nil && !bytes.Equal(now, in.original)
}

// hardDrive returns the setting that mounts an image.
func (m *Machine) hardDrive(path string, write bool) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	// A table of partitions lies in the first 16 blocks, and has the geometry.
	const block = 512
	geometry := "32,1,2"
	head, _ := io.ReadAll(io.LimitReader(file, 16*block)) // Amiberry will meet the same fault
	for at := 0; at < len(head); at += block {
		if bytes.HasPrefix(head[at:], []byte("RDSK")) {
			geometry = "0,0,0"
		}
	}
	if strings.ContainsAny(path, `,"`) {
		path, err = m.alias(path)
	}
	return fmt.Sprintf("hardfile2=%s,DH0:%s,%s,%d,0,,uae0", []string{"ro", "rw"}[bit(write)], path, geometry, block), err
}

// vetState keeps a confined caller from reaching a file by naming it in a state.
func (m *Machine) vetState(c *ops.Call, state []byte) error {
	for _, path := range uss.Paths(state) {
		// One from another computer names what is not here, and so gives nothing away.
		_, err := os.Stat(path)
		if m.named[path] || m.copies[path].path != "" || !strings.Contains(path, "..") && (err != nil || !filepath.IsAbs(path)) {
			continue
		}
		if err := m.vetSetting(c, uae.Setting{Key: "a disk or ROM of the state", Value: path}); err != nil {
			return err
		}
	}
	return nil
}

// keepState returns the path to give Amiberry for a state.
func (m *Machine) keepState(c *ops.Call, state []byte, write bool) (string, error) {
	err := errOr(checkState(bytes.NewReader(state)), func() error { return m.vetState(c, state) })
	if err == nil && !write {
		state, err = uss.MoveFloppies(state, func(path string) (string, error) {
			if m.copies[path].path != "" {
				return path, nil
			}
			if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
				// It has moved, or the state is from another computer.
				found, err := m.folders.Resolve(folders.Floppies, filepath.Base(strings.ReplaceAll(path, `\`, "/")))
				if err != nil {
					return path, nil
				}
				path = found
			}
			in, err := m.copyOf(path)
			return in.path, err
		})
	}
	if err != nil {
		return "", err
	}
	return m.keep("state.uss", state)
}

// lasting makes a state and its configuration name the user's disks in place of their
// copies. It lists the copies for which there is none.
func (m *Machine) lasting(state, config []byte) (_, _ []byte, warnings []string) {
	state, _ = uss.MoveFloppies(state, func(path string) (string, error) { // which cannot fail
		in, copied := m.copies[path]
		if copied && in.source != "" && !in.changed() {
			return in.source, nil
		}
		if copied {
			warnings = append(warnings, "the state names a temporary copy of "+in.name+", which ends with this machine: export the disk, and insert it after loading the state")
		}
		return path, nil
	})
	for path, in := range m.copies { // the swapper's too
		if in.source != "" && bytes.Contains(config, []byte(path)) && !in.changed() {
			config = bytes.ReplaceAll(config, []byte(path), []byte(in.source))
		}
	}
	return state, config, warnings
}

// othersCopies is for a state whose caller is not known, which may come from another machine.
type othersCopies struct{ noFiles }

func (othersCopies) Find(path string) (string, error) {
	if path == filepath.Clean(path) && strings.HasPrefix(path, filepath.Join(os.TempDir(), scratchPrefix)) {
		return path, nil
	}
	return "", errors.New(path + " is not in Amiberry's folders: move it there, or use the ops save_state and load_state")
}

// Confine reports an error if a program is a configuration or a state that reaches
// beyond files and Amiberry's folders. [Machine.Load] and [Machine.Start] trust their caller.
func (m *Machine) Confine(ctx context.Context, p machines.Program, files machines.Files) (err error) {
	switch c := (&ops.Call{Context: ctx, Files: files}); formatOf(p.Name) {
	case "uae":
		if p.Path != "" {
			_, err = m.findConfig(c, p.Path)
		}
	case "uss":
		if err = m.vetState(c, p.File); err != nil {
			err = fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return err
}
