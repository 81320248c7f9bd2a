package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// A Slot says how a disk or tape is to go in.
type Slot struct {
	// Drive is one of [Session.Drives]. Empty means the first that takes the medium.
	Drive    string
	ReadOnly bool
}

// Drives lists the machine's drives, with what is in them.
func (s *Session) Drives() ([]machines.Drive, error) {
	drives, err := ability[machines.Drives](s, machines.CanDrives)
	if err != nil {
		return nil, err
	}
	return drives.Drives(), nil
}

// Insert puts the image of a disk or tape in a drive, without running the machine. The
// file is never changed: [Session.Export] gives what the guest has made of it. Media are
// part of states, history and recordings.
func (s *Session) Insert(ctx context.Context, image Program, slot Slot) (in machines.Drive, warnings []string, err error) {
	if image, err = image.Read(); err == nil {
		err = cmp.Or(image.refuseSaved(), s.refuseForeign(image))
	}
	if err != nil {
		return in, nil, err
	}
	path, err := s.pathFor(image)
	if err != nil {
		return in, nil, err
	}
	return s.insert(ctx, slot.Drive, machines.Medium{Name: image.name(), File: image.Data, Path: path, ReadOnly: slot.ReadOnly})
}

// InsertBlank is [Session.Insert] for a new medium in a format such as "ssd".
func (s *Session) InsertBlank(ctx context.Context, format string, slot Slot) (in machines.Drive, warnings []string, err error) {
	name := "blank." + strings.ToLower(strings.TrimPrefix(format, "."))
	return s.insert(ctx, slot.Drive, machines.Medium{Name: name, ReadOnly: slot.ReadOnly})
}

func (s *Session) insert(ctx context.Context, drive string, m machines.Medium) (in machines.Drive, warnings []string, err error) {
	before, err := s.Drives()
	if err != nil {
		return in, nil, err
	}
	err = s.leap(func() error {
		in, warnings, err = s.machine.(machines.Drives).Insert(ctx, drive, m)
		return err
	})
	if err != nil {
		return in, nil, err
	}
	return in, append(warnings, s.noteMedia(before, len(m.File))...), nil
}

// Eject empties a drive: if that is not named, the first with something in it.
func (s *Session) Eject(ctx context.Context, drive string) (warnings []string, err error) {
	if drive, err = s.filledDrive(drive); err != nil {
		return nil, err
	}
	before, _ := s.Drives()
	if err := s.leap(func() error { return s.machine.(machines.Drives).Eject(ctx, drive) }); err != nil {
		return nil, err
	}
	return s.noteMedia(before, 0), nil
}

// Export returns an image of what is in a drive, with all that the guest has written. An
// empty drive is as for [Session.Eject], and an empty format is the one that it came in.
func (s *Session) Export(ctx context.Context, drive, format string) ([]byte, error) {
	drive, err := s.filledDrive(drive)
	if err != nil {
		return nil, err
	}
	return s.machine.(machines.Drives).Export(ctx, drive, format)
}

// ControlDrive changes the type of a drive, switches it off or on, or resets it.
func (s *Session) ControlDrive(ctx context.Context, drive string, c machines.DriveChange) error {
	drives, err := ability[machines.DriveController](s, machines.CanDriveControl)
	if err != nil {
		return err
	}
	return s.leap(func() error { return drives.ControlDrive(ctx, drive, c) })
}

// Boot resets the machine so that the next run starts the disk in its first drive, as
// SHIFT+BREAK does on a BBC Micro. The result says whether there is anything to start.
// Symbols are kept.
func (s *Session) Boot(ctx context.Context) (loaded machines.Loaded, err error) {
	booter, err := ability[machines.Booter](s, machines.CanBoot)
	if err != nil {
		return loaded, err
	}
	err = s.leap(func() error {
		if loaded, err = booter.Boot(ctx); err == nil {
			s.forgetRun()
		}
		return err
	})
	return loaded, err
}

// filledDrive returns the proper name of a drive that has something in it.
func (s *Session) filledDrive(name string) (string, error) {
	drives, err := s.Drives()
	if err != nil {
		return "", err
	}
	var names []string
	for _, d := range drives {
		switch named := strings.EqualFold(name, d.Name); {
		case d.Medium != "" && (named || name == ""):
			return d.Name, nil
		case named:
			return "", fmt.Errorf("drive %s is empty: insert something first", d.Name)
		}
		names = append(names, d.Name)
	}
	if name == "" {
		return "", errors.New("every drive is empty: insert something first")
	}
	return "", fmt.Errorf("%s has no drive %.20q: choose from %s", s.info.Model, name, strings.Join(names, ", "))
}

// awaitedMedia warns of the empty drives that the guest is waiting for.
func (s *Session) awaitedMedia() (warnings []string) {
	drives, _ := s.Drives()
	for _, d := range drives {
		if !d.Waiting {
			continue
		}
		warnings = append(warnings, fmt.Sprintf("the guest is waiting for drive %s, which is empty: insert an image or a blank (media with blank %q; on the command line, --drive %[1]s=blank:%[2]s)", d.Name, d.Blank))
	}
	return warnings
}

// noteMedia follows a leap that may have changed the media. Snapshots share an image, so
// history is charged for it here, once. The warnings are of writes that went out with a
// medium.
func (s *Session) noteMedia(before []machines.Drive, size int) (warnings []string) {
	if s.history != nil {
		s.history.grow(size)
	}
	now, _ := s.Drives()
	for _, old := range before {
		if old.Changed && !slices.ContainsFunc(now, func(d machines.Drive) bool { return d.Name == old.Name && d.Changed }) {
			warnings = append(warnings, fmt.Sprintf("%s, which came out of drive %s, had been written to: unless it was exported, go back to export it", old.Medium, old.Name))
		}
	}
	return warnings
}
