package ultimate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/internal/media/gcr"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/rest"
)

// driveTypes has the drives that take each format, the usual one first.
var driveTypes = map[string][]string{"d64": {"1541", "1571"}, "g64": {"1541", "1571"}, "d71": {"1571"}, "g71": {"1571"}, "d81": {"1581"}}

type drives struct {
	list  []rest.Drive // a and b, as they last were
	asked time.Time
	sent  map[string]diskImage // by bus number
}

// A diskImage is a medium in a format that the device takes.
type diskImage struct {
	machines.Medium
	format string
	stored string // what the device calls it
}

func (m *Machine) refreshDrives(ctx context.Context) error {
	list, err := m.client.Drives(ctx)
	if m.drives.asked = time.Now(); err != nil {
		return err
	}
	m.drives.list = slices.DeleteFunc(list, func(d rest.Drive) bool { return d.Name != "a" && d.Name != "b" })
	sent := map[string]diskImage{}
	for _, d := range m.drives.list {
		if in := m.drives.sent[unitOf(d)]; d.ImageFile != "" && cmp.Or(in.stored, d.ImageFile) == d.ImageFile && in.File != nil {
			in.stored = d.ImageFile
			sent[unitOf(d)] = in
		}
	}
	m.drives.sent = sent
	return nil
}

func unitOf(d rest.Drive) string { return strconv.Itoa(d.BusID) }

// Drives implements [machines.Drives]. They go by their numbers on the bus, and answer to
// "a" and "b" too. The device does not say whether a disk has been written to.
func (m *Machine) Drives() (list []machines.Drive) {
	if m.connected && time.Since(m.drives.asked) > time.Second {
		ctx, cancel := m.briefly()
		defer cancel()
		_ = m.refreshDrives(ctx) // the last list must do
	}
	for _, d := range m.drives.list {
		list = append(list, m.describe(d))
	}
	return list
}

func (m *Machine) describe(d rest.Drive) machines.Drive {
	drive := machines.Drive{Name: unitOf(d), Medium: d.ImageFile, Format: sniff.Ext(d.ImageFile), Status: fmt.Sprintf("drive %s, a %s", d.Name, d.Type)}
	if in, ok := m.drives.sent[drive.Name]; ok {
		drive.Medium, drive.Format, drive.ReadOnly = in.Name, in.format, in.ReadOnly
	}
	if !d.Enabled {
		drive.Status += ", off"
	}
	return drive
}

// findDrive takes an empty name for the first.
func (m *Machine) findDrive(ctx context.Context, name string) (rest.Drive, error) {
	if err := m.refreshDrives(ctx); err != nil {
		return rest.Drive{}, err
	}
	var names []string
	for _, d := range m.drives.list {
		if name == "" || name == unitOf(d) || strings.EqualFold(name, d.Name) {
			return d, nil
		}
		names = append(names, fmt.Sprintf("%d (%s)", d.BusID, d.Name))
	}
	return rest.Drive{}, fmt.Errorf("this Ultimate has no drive %.20q: choose from %s", name, strings.Join(names, ", "))
}

// tell sends a drive its requests in turn.
func (m *Machine) tell(ctx context.Context, d rest.Drive, requests ...rest.Request) error {
	m.drives.asked = time.Time{}
	for _, r := range requests {
		if err := m.client.Do(ctx, r.At(d.Name), nil); err != nil {
			return err
		}
	}
	return nil
}

func openImage(medium machines.Medium) (in diskImage, warnings []string, err error) {
	in = diskImage{Medium: medium, format: sniff.Ext(medium.Name)}
	var disk *cbmdisk.Disk
	switch blank := len(medium.File) == 0; {
	case blank && slices.Contains([]string{"d64", "d71", "d81"}, in.format):
		disk, err = cbmdisk.Blank(medium.Name, cbmdisk.Geometry{Format: cbmdisk.Format(in.format)}, "BLANK", "01")
	case !blank && (cbmdisk.Named(medium.Name) || cbmdisk.Is(medium.Name, medium.File)) && !gcr.Detect(medium.File):
		disk, warnings, err = cbmdisk.Open(medium.Name, medium.File)
	case strings.HasPrefix(string(medium.File), "GCR-1541"):
		in.format = "g64"
	case strings.HasPrefix(string(medium.File), "GCR-1571"):
		in.format = "g71"
	default:
		err = fmt.Errorf("%s is not a disk for an Ultimate: it takes D64, D71, D81, G64, G71 and T64, and makes the first three; model c64 takes tapes too", medium.Name)
	}
	if in.File = slices.Clone(in.File); disk != nil {
		in.File, in.format = disk.Bytes(), string(disk.Geometry().Format)
	}
	return in, warnings, err
}

// Insert implements [machines.Drives]. It sends the device a copy.
func (m *Machine) Insert(ctx context.Context, drive string, medium machines.Medium) (machines.Drive, []string, error) {
	in, warnings, err := openImage(medium)
	if err != nil {
		return machines.Drive{}, nil, err
	}
	mode := "readwrite"
	if medium.ReadOnly {
		mode = "readonly"
	}
	name := strings.TrimSuffix(medium.Name, "."+in.format) + "." + in.format
	d, more, err := m.mount(ctx, drive, in, rest.Put("drives", "mount", "type", in.format, "mode", mode).With(rest.Attachment{Name: name, Data: in.File}))
	return d, append(warnings, more...), err
}

// mount first makes the drive one that is on, and takes the image.
func (m *Machine) mount(ctx context.Context, drive string, in diskImage, r rest.Request) (_ machines.Drive, warnings []string, err error) {
	d, err := m.findDrive(ctx, drive)
	if err != nil {
		return machines.Drive{}, nil, err
	}
	var requests []rest.Request
	if types := driveTypes[in.format]; !slices.Contains(types, d.Type) {
		requests = append(requests, rest.Put("drives", "set_mode", "mode", types[0]))
		warnings = append(warnings, fmt.Sprintf("drive %d was a %s, and is now a %s", d.BusID, d.Type, types[0]))
	}
	if !d.Enabled {
		requests = append(requests, rest.Put("drives", "on"))
		warnings = append(warnings, fmt.Sprintf("drive %d was off, and is now on", d.BusID))
	}
	if err := m.tell(ctx, d, append(requests, r)...); err != nil {
		return machines.Drive{}, nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	m.drives.sent[unitOf(d)] = in
	d, err = m.findDrive(ctx, d.Name)
	return m.describe(d), warnings, err
}

// Eject implements [machines.Drives].
func (m *Machine) Eject(ctx context.Context, drive string) error {
	d, err := m.findDrive(ctx, drive)
	if err != nil {
		return err
	}
	return m.tell(ctx, d, rest.Put("drives", "remove"))
}

// Export implements [machines.Drives]. The device gives no file back, so this is only for
// a disk that was inserted from here and cannot have changed.
func (m *Machine) Export(ctx context.Context, drive, format string) ([]byte, error) {
	d, err := m.findDrive(ctx, drive)
	switch in := m.drives.sent[unitOf(d)]; {
	case err != nil:
		return nil, err
	case d.ImageFile == "":
		return nil, fmt.Errorf("drive %d is empty", d.BusID)
	case !in.ReadOnly || format != "" && !strings.EqualFold(format, in.format):
		return nil, unsupported("an Ultimate cannot send its disk back as %.20s: fetch %s%s from it by FTP, or use model c64", cmp.Or(format, "it is now"), d.ImagePath, d.ImageFile)
	default:
		return slices.Clone(in.File), nil
	}
}

// ControlDrive implements [machines.DriveController]. The types are "1541", "1571" and "1581".
func (m *Machine) ControlDrive(ctx context.Context, drive string, c machines.DriveChange) error {
	if !slices.Contains([]string{"", "1541", "1571", "1581"}, c.Type) {
		return fmt.Errorf("%.20q is not a drive of an Ultimate: choose 1541, 1571 or 1581", c.Type)
	}
	d, err := m.findDrive(ctx, drive)
	if err != nil {
		return err
	}
	var requests []rest.Request
	if c.Type != "" && c.Type != d.Type {
		requests = append(requests, rest.Put("drives", "set_mode", "mode", c.Type))
	}
	if c.Power != nil && *c.Power != d.Enabled { // "on" would reset a drive that is on
		requests = append(requests, rest.Put("drives", map[bool]string{true: "on", false: "off"}[*c.Power]))
	}
	if c.Reset {
		requests = append(requests, rest.Put("drives", "reset"))
	}
	return m.tell(ctx, d, requests...)
}
