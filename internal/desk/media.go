package desk

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/internal/reference"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// A Medium is a disk or tape for a drive, or for the first that takes it if Drive is empty.
type Medium struct {
	Drive string
	// File is a path, a reference, a folder, or a new medium's format as in "blank:ssd".
	File string
}

// fetch points p at a local file, or gives it the content of a remote one.
func (d *Desk) fetch(ctx context.Context, p session.Program) (_ session.Program, err error) {
	if !reference.Remote(p.Path) {
		p.Path, err = reference.Local(p.Path)
		return p, err
	}
	got, err := d.own.options.Downloads.Get(ctx, p.Path)
	if err != nil {
		return p, err
	}
	d.tell(got.Warnings...)
	p.Path, p.Data, p.Open = got.Name, got.Data, reference.NoIncludes
	return p, nil
}

func (d *Desk) insert(ctx context.Context, m *session.Session, medium Medium) (err error) {
	var warnings []string
	slot, image := session.Slot{Drive: medium.Drive}, session.Program{Path: medium.File}
	if format, blank := strings.CutPrefix(medium.File, "blank:"); blank {
		_, warnings, err = m.InsertBlank(ctx, format, slot)
	} else if info, missing := os.Stat(medium.File); missing == nil && info.IsDir() {
		_, warnings, err = m.InsertFolder(ctx, medium.File, os.DirFS(medium.File), slot)
	} else if image, err = d.fetch(ctx, image); err == nil {
		_, warnings, err = m.Insert(ctx, image, slot)
	}
	d.tell(warnings...)
	return err
}

// fill puts the media in and starts any file, which must not push one of them out.
func (d *Desk) fill(ctx context.Context, m *session.Session, media []Medium, f *file) error {
	fitted, _ := m.Drives() // it may have none
	for _, medium := range media {
		if err := d.insert(ctx, m, medium); err != nil {
			return err
		}
	}
	if f == nil {
		return nil
	}
	filled, _ := m.Drives()
	if err := d.start(ctx, m, f); err != nil {
		return err
	}
	now, _ := m.Drives()
	for i, was := range filled[:min(len(fitted), len(filled), len(now))] {
		if was.Medium != fitted[i].Medium && was.Medium != now[i].Medium {
			return fmt.Errorf("%s would take %s out of drive %s: name another drive for it", f.program.Path, was.Medium, was.Name)
		}
	}
	return nil
}

// keepWritten saves a copy of each medium that the guest has written to, as they are about to
// go. An agent's machine is the agent's to export from.
func (d *Desk) keepWritten(ctx context.Context, m *session.Session) (err error) {
	if d.own == nil {
		return nil
	}
	drives, _ := m.Drives()
	for _, drive := range drives {
		if !drive.Changed {
			continue
		}
		path, unkept := keepCopy(ctx, m, drive)
		if unkept != nil {
			err = errors.Join(err, fmt.Errorf("what was written to %s could not be kept: %w", drive.Medium, unkept))
			continue
		}
		text := fmt.Sprintf("What was written to %s is kept in %s", drive.Medium, path)
		if d.tell(text); d.own.options.Kept != nil {
			d.own.options.Kept(text)
		}
	}
	return err
}

// keepCopy names it by its content, so that it replaces no other and is not kept twice.
func keepCopy(ctx context.Context, m *session.Session, drive machines.Drive) (path string, err error) {
	image, err := m.Export(ctx, drive.Name, "")
	if err != nil {
		return "", err
	}
	dir, err := home.Dir()
	if err != nil {
		return "", err
	}
	name := filepath.Base(drive.Medium)
	path = filepath.Join(dir, "disks", fmt.Sprintf("%s-%08x.%s", strings.TrimSuffix(name, filepath.Ext(name)), crc32.ChecksumIEEE(image), drive.Format))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, atomicfile.Write(path, image)
}

// close ends the desk's own machine.
func (o *own) close(d *Desk) error {
	ctx := context.Background()
	unkept := o.Runner.Do(ctx, func(m *session.Session) error { return d.keepWritten(ctx, m) })
	return errors.Join(unkept, o.Runner.Close())
}
