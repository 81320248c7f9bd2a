package vice

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/internal/media/gcr"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

const firstUnit, units = 8, 4

// A disk is what the adapter has put in drive 8. VICE writes to a copy of its own.
type disk struct {
	machines.Drive
	path     string
	original []byte
}

// driveNames are the values of VICE's Drive8Type that a user may choose.
var driveNames = map[int]string{1541: "1541", 1542: "1541-ii", 1571: "1571", 1581: "1581"}

// readers lists the types of drive that take each format, the usual one first.
var readers = map[string][]int{"d64": {1542, 1541, 1571}, "g64": {1542, 1541, 1571}, "d71": {1571}, "d81": {1581}}

// snapshotsAreSafe reports whether there are only 1541s. With a 1571 or a 1581, x64sc 3.10
// may refuse its own snapshot, or hang on it.
func (m *Machine) snapshotsAreSafe() bool {
	return !slices.ContainsFunc(m.driveTypes[:], func(kind int) bool { return kind != 0 && kind != 1541 && kind != 1542 })
}

func typeResource(index int) string { return fmt.Sprintf("Drive%dType", firstUnit+index) }

// Drives implements [machines.Drives]. The monitor does not tell what is in them, so a disk
// that the user put in from VICE's own window is not listed.
func (m *Machine) Drives() (list []machines.Drive) {
	for i, kind := range m.driveTypes {
		var d machines.Drive
		if i == 0 && m.disk.path != "" {
			now, err := os.ReadFile(m.disk.path)
			d, d.Changed = m.disk.Drive, err == nil && !bytes.Equal(now, m.disk.original)
		}
		if d.Name, d.Status = strconv.Itoa(firstUnit+i), "switched off"; kind != 0 {
			d.Status = cmp.Or(driveNames[kind], strconv.Itoa(kind))
		}
		list = append(list, d)
	}
	return list
}

func driveIndex(name string) (int, error) {
	if strings.EqualFold(name, "tape") {
		return 0, errTape
	}
	if unit, err := strconv.Atoi(name); err == nil && unit >= firstUnit && unit < firstUnit+units {
		return unit - firstUnit, nil
	}
	return 0, fmt.Errorf("VICE has no drive %.20q: choose from 8, 9, 10 and 11", name)
}

func onlyDrive8(name string) error {
	index, err := driveIndex(name)
	if index > 0 {
		return lacks("VICE's monitor reaches the disk of drive 8 only")
	}
	return err
}

func isDisk(medium machines.Medium) bool {
	return cbmdisk.Is(medium.Name, medium.File) || gcr.Detect(medium.File) || gcr.Named(medium.Name)
}

// openDisk checks a medium, and returns it as an image that VICE reads.
func openDisk(medium machines.Medium) (image []byte, format string, warnings []string, err error) {
	var d *cbmdisk.Disk
	switch format = sniff.Ext(medium.Name); {
	case isTape(medium):
		return nil, "", nil, fmt.Errorf("%s: %w", medium.Name, errTape)
	case len(medium.File) == 0 && readers[format] != nil && format != gcr.G64:
		d, err = cbmdisk.Blank(medium.Name, cbmdisk.Geometry{Format: cbmdisk.Format(format)}, "BLANK", "")
	case len(medium.File) > 0 && cbmdisk.Is(medium.Name, medium.File):
		d, warnings, err = cbmdisk.Open(medium.Name, medium.File)
	case bytes.HasPrefix(medium.File, []byte("GCR-1541")):
		_, warnings, err = gcr.Open(medium.Name, medium.File)
		return medium.File, gcr.G64, warnings, err
	default:
		err = fmt.Errorf("%s is not a disk for VICE: it takes D64, D71, D81, G64 and T64", medium.Name)
	}
	if err != nil {
		return nil, "", nil, err
	}
	return d.Bytes(), string(d.Geometry().Format), warnings, nil
}

// Insert implements [machines.Drives], for drive 8, which becomes of a type that reads the
// disk.
func (m *Machine) Insert(ctx context.Context, drive string, medium machines.Medium) (in machines.Drive, warnings []string, err error) {
	if err := onlyDrive8(cmp.Or(drive, "8")); err != nil {
		return in, nil, err
	}
	err = m.do(ctx, func() (err error) {
		warnings, err = m.insert(ctx, medium)
		return err
	})
	if err != nil {
		return in, nil, err
	}
	return m.Drives()[0], warnings, nil
}

func (m *Machine) insert(ctx context.Context, medium machines.Medium) ([]string, error) {
	image, format, warnings, err := openDisk(medium)
	if err != nil {
		return nil, err
	}
	path, err := m.tempFile(format, image)
	if err == nil && !slices.Contains(readers[format], m.driveTypes[0]) {
		err = m.setDriveType(ctx, 0, readers[format][0])
	}
	d := disk{machines.Drive{Medium: medium.Name, Format: format, ReadOnly: medium.ReadOnly}, path, image}
	if err == nil {
		err = m.attach(ctx, d)
	}
	if err != nil {
		os.Remove(path)
		return nil, err
	}
	os.Remove(m.disk.path)
	if m.disk = d; !m.snapshotsAreSafe() {
		warnings = append(warnings, "with a 1571 or a 1581, VICE takes a disk only by resetting the computer")
	}
	return warnings, nil
}

// attach has only autostart to work with. A second reset calls the start off, and a
// snapshot without disks undoes both.
func (m *Machine) attach(ctx context.Context, d disk) (err error) {
	put := func() error {
		if err := m.restartBy(ctx, func() error { return m.conn.Autostart(ctx, d.path) }); errors.Is(err, monitor.Failed) {
			return fmt.Errorf("%s: VICE does not take this disk: its log may say why", d.Medium)
		} else if err != nil {
			return err
		}
		return m.restartBy(ctx, func() error { return m.conn.Reset(ctx, false) })
	}
	if m.snapshotsAreSafe() {
		if err = m.aside(ctx, put); err == nil {
			err = m.announceDisk(ctx)
		}
	} else {
		m.forget()
		err = put()
	}
	if err != nil {
		return err
	}
	if err := m.protect(ctx, d.ReadOnly); err != nil || m.borrowed[notch] == "" {
		return err
	}
	const swap = 100 // frames, in which VICE acts as if the disk were still on its way in
	return m.advance(ctx, swap)
}

const notch = "AttachDevice8d0Readonly"

// announceDisk sets the flag by which a 1541's DOS knows of a new disk. The snapshot has
// undone the flicker of the notch's sensor, so it would go on with the last disk's ID.
func (m *Machine) announceDisk(ctx context.Context) error {
	const drive8, rom, diskChanged = monitor.Space(1), 0xC000, 0x1C
	values, err := m.conn.Registers(ctx, drive8)
	if err != nil || m.named(values).pc < rom { // a program's own loader has other uses for it
		return err
	}
	return m.poke(ctx, "drive8", diskChanged, []byte{1})
}

// protect covers or uncovers the disk's notch. It must follow any snapshot, which brings back
// the notch that it was made with, and VICE heeds only a change of the resource.
func (m *Machine) protect(ctx context.Context, on bool) error {
	if _, used := m.borrowed[notch]; !used && !on {
		return nil
	}
	values := map[bool]string{false: "0", true: "1"}
	if err := m.borrow(ctx, notch, values[!on]); err != nil {
		return err
	}
	return m.borrow(ctx, notch, values[on])
}

func (m *Machine) setDriveType(ctx context.Context, index, kind int) error {
	err := m.conn.SetResource(ctx, typeResource(index), strconv.Itoa(kind))
	if errors.Is(err, monitor.Failed) {
		return fmt.Errorf("VICE cannot make drive %d a %s: its folder DRIVES needs that drive's ROM", firstUnit+index, driveNames[kind])
	} else if err != nil {
		return err
	}
	m.driveTypes[index] = kind
	return m.runInDrive(ctx, kind)
}

// runInDrive gives a drive that has been switched on the time for its self-test. Until then
// it misses commands, and x64sc 3.10 hangs if it is changed again or has a snapshot restored.
func (m *Machine) runInDrive(ctx context.Context, kind int) error {
	const selfTest = 75 // frames
	if kind == 0 {
		return nil
	}
	return m.advance(ctx, selfTest)
}

// Eject implements [machines.Drives]. It switches the drive off and on, as only that makes
// VICE let go of a disk, and where it can it undoes the rest with a snapshot.
func (m *Machine) Eject(ctx context.Context, drive string) error {
	index, err := driveIndex(drive)
	if err != nil {
		return err
	}
	eject := func() error {
		kind := m.driveTypes[index]
		err := m.setDriveType(ctx, index, 0)
		if err == nil && index == 0 {
			os.Remove(m.disk.path)
			m.disk = disk{}
		}
		return cmp.Or(err, m.setDriveType(ctx, index, kind))
	}
	return m.do(ctx, func() error {
		if !m.snapshotsAreSafe() || !m.sharesFiles() {
			return eject()
		}
		return m.aside(ctx, eject)
	})
}

// diskImage returns the disk as it is now. A snapshot makes VICE write out the track that is
// under the head.
func (m *Machine) diskImage(ctx context.Context) ([]byte, error) {
	if _, err := m.save(ctx, "aside.vsf"); err != nil {
		return nil, err
	}
	return os.ReadFile(m.disk.path)
}

// Export implements [machines.Drives], in the format that the disk has.
func (m *Machine) Export(ctx context.Context, drive, format string) (image []byte, err error) {
	if err := onlyDrive8(drive); err != nil {
		return nil, err
	}
	err = m.do(ctx, func() (err error) {
		switch {
		case m.disk.path == "":
			return errors.New("drive 8 has no disk that was inserted from here")
		case format != "" && !strings.EqualFold(format, m.disk.Format):
			return fmt.Errorf("the disk cannot be exported as %.20q: it is a %s", format, m.disk.Format)
		}
		image, err = m.diskImage(ctx)
		return err
	})
	return image, err
}

// ControlDrive implements [machines.DriveController]. The types are 1541, 1541-ii, 1571 and 1581.
func (m *Machine) ControlDrive(ctx context.Context, drive string, c machines.DriveChange) error {
	index, err := driveIndex(drive)
	if err != nil {
		return err
	}
	asked := 0
	for kind, name := range driveNames {
		if strings.EqualFold(name, c.Type) {
			asked = kind
		}
	}
	if asked == 0 && c.Type != "" {
		return fmt.Errorf("%.20q is not one of VICE's drives: choose 1541, 1541-ii, 1571 or 1581", c.Type)
	}
	return m.do(ctx, func() (err error) {
		was, loaded, usual := m.driveTypes[index], index == 0 && m.disk.path != "", readers["d64"][0]
		if loaded {
			usual = readers[m.disk.Format][0]
		}
		kind := cmp.Or(asked, was)
		if c.Power != nil {
			if kind = cmp.Or(kind, usual); !*c.Power {
				kind = 0
			}
		}
		if loaded && kind != 0 && !slices.Contains(readers[m.disk.Format], kind) {
			return fmt.Errorf("a %s cannot read %s: eject it first", driveNames[kind], m.disk.Medium)
		}
		if kind != was {
			if err = m.setDriveType(ctx, index, kind); err == nil && loaded && kind != 0 {
				err = m.attach(ctx, m.disk)
			}
		}
		if err == nil && c.Reset && kind != 0 {
			err = m.conn.ResetDrive(ctx, byte(firstUnit+index))
		}
		return err
	})
}
