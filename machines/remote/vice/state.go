package vice

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

// sharesFiles reports whether VICE is on this computer. The monitor takes snapshots and
// media only as paths.
func (m *Machine) sharesFiles() bool { return m.process != nil || isLoopback(m.options.Host) }

// tempPath returns the path for a file in the machine's own folder.
func (m *Machine) tempPath(name string) (path string, err error) {
	if !m.sharesFiles() {
		return "", lacks("VICE on another computer cannot be given snapshots, cartridges, disks or tapes")
	}
	if m.folder == "" {
		if m.folder, err = os.MkdirTemp("", "vblank-vice-"); err != nil {
			return "", err
		}
	}
	return filepath.Join(m.folder, name), nil
}

// tempFile makes a file there under a name of its own, since VICE may have the last open.
func (m *Machine) tempFile(extension string, data []byte) (string, error) {
	m.files++
	path, err := m.tempPath(fmt.Sprintf("%d.%s", m.files, extension))
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(path, data, 0o600)
}

func (m *Machine) save(ctx context.Context, name string) (path string, err error) {
	if path, err = m.tempPath(name); err != nil {
		return "", err
	}
	if err = m.conn.Save(ctx, path); errors.Is(err, monitor.Failed) {
		err = fmt.Errorf("%w: it could not write a snapshot in %s, which it must be able to reach", err, m.folder)
	}
	return path, err
}

func (m *Machine) restore(ctx context.Context, path string) error {
	// Until a reset, a VICE that has jammed adds nothing to its history.
	if m.jammed {
		if err := m.restartBy(ctx, func() error { return m.conn.Reset(ctx, false) }); err != nil {
			return err
		}
	}
	if err := m.conn.Restore(ctx, path); err != nil {
		return err
	}
	return m.jumped(ctx)
}

// aside does something, and then puts the machine back as it was but for its media.
func (m *Machine) aside(ctx context.Context, try func() error) error {
	path, err := m.save(ctx, "aside.vsf")
	if err != nil {
		return err
	}
	now, console, news, exited, jammed := m.clock.Time, m.console, m.news, m.exited, m.jammed
	console.Text = console.Copy()
	printed := m.console.Take()
	if err = try(); m.conn.Fault() != nil {
		return err
	}
	err = errors.Join(err, m.restore(ctx, path))
	console.earlier += printed
	m.clock.Time, m.console, m.news, m.exited, m.jammed = now, console, news, exited, jammed
	return err
}

var errUnsafe = lacks("VICE may hang on a snapshot with a 1571 or a 1581, so make the drives 1541s first")

// SaveState implements [machines.Saver]. The state is a VSF file, without ROMs or disks.
func (m *Machine) SaveState(ctx context.Context) (state []byte, err error) {
	err = m.do(ctx, func() error {
		if !m.snapshotsAreSafe() {
			return errUnsafe
		}
		path, err := m.save(ctx, "state.vsf")
		if err == nil {
			state, err = os.ReadFile(path)
		}
		return err
	})
	return state, err
}

// LoadState implements [machines.Saver]. The counts of cycles and frames go on from where
// they were.
func (m *Machine) LoadState(ctx context.Context, state []byte) error {
	if !bytes.HasPrefix(state, []byte("VICE Snapshot File\x1A")) {
		return errors.New("the state is not a VICE snapshot: give one that was saved from the model vice")
	}
	return m.do(ctx, func() error {
		if !m.snapshotsAreSafe() {
			return errUnsafe
		}
		path, err := m.tempFile("vsf", state)
		if err != nil {
			return err
		}
		defer os.Remove(path)
		before, err := m.save(ctx, "aside.vsf")
		if err != nil {
			return err
		}
		jammed := m.jammed
		if err = m.restore(ctx, path); errors.Is(err, monitor.Failed) {
			// VICE has read part of it, and has a reset in hand.
			if err = m.restartBy(ctx, func() error { return m.conn.Reset(ctx, false) }); err == nil {
				err, m.jammed = m.restore(ctx, before), jammed
			}
			return errors.Join(errors.New("VICE could not read the snapshot: it is damaged, or of another version or video standard"), err)
		} else if err != nil {
			return err
		}
		m.forget()
		if err := m.protect(ctx, m.disk.ReadOnly); err != nil {
			return err
		}
		return m.readFittings(ctx)
	})
}
