package amiberry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/adf"
	"github.com/vblank-emu/vblank/internal/media/amigafs"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/folders"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/ipc"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

const floppyDrives, cdDrive, whdloadDrive = 4, 4, 5

const goingIn = "the disk is going in, which takes some seconds of running"

var driveNames = [...]string{"df0", "df1", "df2", "df3", "cd", "whdload"}

// A medium is what the machine put in a drive.
type medium struct {
	name, path string
	// original is what a temporary copy began as, and source the file that held that, if any.
	original []byte
	source   string
}

func formatOf(name string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
}

// driveFor returns the first drive that takes a file, or -1.
func driveFor(name string, data []byte) int {
	switch formatOf(name) {
	case "adf", "adz", "dms", "ipf", "scp", "fdi":
		return 0
	case "iso", "cue", "chd", "ccd", "mds", "nrg":
		return cdDrive
	case "lha", "lzh", "lzx":
		return whdloadDrive
	}
	if adf.Is(data) {
		return 0
	}
	return -1
}

// driveNamed takes df1, DF1: or 1. No name means df0.
func driveNamed(name string) (int, error) {
	if name = strings.TrimSuffix(cmp.Or(name, "0"), ":"); len(name) == 1 {
		name = "df" + name
	}
	return choose("the drive", name, driveNames[:])
}

// Drives implements [machines.Drives]. It is empty if Amiberry does not answer. Of the CD it
// knows only what the machine inserted.
func (m *Machine) Drives() []machines.Drive {
	drives, _, _ := m.drives(context.Background())
	return drives
}

// drives also returns the path of what each holds, in the order of driveNames.
func (m *Machine) drives(ctx context.Context) (drives []machines.Drive, paths [len(driveNames)]string, err error) {
	replies, err := m.askAll(ctx, ipc.Command("LIST_FLOPPIES"), ipc.Command("GET_DRIVE_STATE"), ipc.Command("GET_WHDLOAD"))
	if err != nil {
		return nil, paths, err
	}
	for unit, name := range driveNames {
		drive, key := machines.Drive{Name: name}, strings.ToUpper(name)
		switch state := replies[1]; {
		case unit == cdDrive:
			paths[unit] = m.media[unit].path
		case unit == whdloadDrive && replies[2].Flag("loaded"):
			paths[unit] = replies[2].Get("filename")
		case unit == whdloadDrive, state.Flag(key + "_disabled"):
			continue
		default:
			paths[unit] = strings.TrimSuffix(replies[0].Get(key), "<empty>")
			// A drive stays empty for some seconds after a change, and an empty one is protected.
			drive.Blank, drive.ReadOnly = "adf", state.Flag(key+"_inserted") && state.Flag(key+"_protected")
			drive.Status = fmt.Sprintf("motor %s, cylinder %s", []string{"off", "on"}[bit(state.Flag(key+"_motor"))], state.Get(key+"_track"))
			if paths[unit] != "" && !state.Flag(key+"_inserted") {
				drive.Status = goingIn
			}
		}
		drive.Medium, drive.Format = paths[unit], formatOf(paths[unit])
		if own, copied := m.copies[paths[unit]]; copied {
			drive.Medium, drive.Changed = own.name, own.changed()
		}
		drives = append(drives, drive)
	}
	return drives, paths, nil
}

// Insert implements [machines.Drives]. Amiberry writes to a floppy's file, so it gets a copy.
func (m *Machine) Insert(ctx context.Context, drive string, source machines.Medium) (machines.Drive, []string, error) {
	unit, err := driveNamed(drive)
	if err != nil {
		return machines.Drive{}, nil, err
	}
	switch first := driveFor(source.Name, source.File); {
	case first < 0:
		return machines.Drive{}, nil, fmt.Errorf("%s is no medium that Amiberry can insert: give a floppy (.adf, .adz, .dms, .ipf), a CD (.iso, .cue, .chd) or a WHDLoad archive (.lha)", source.Name)
	case drive == "":
		unit = first
	case unit != first && max(unit, first) >= floppyDrives:
		return machines.Drive{}, nil, fmt.Errorf("%s does not go in %s: use %s", source.Name, driveNames[unit], driveNames[first])
	}
	in, err := m.prepare(unit, source)
	if err != nil {
		return machines.Drive{}, nil, err
	}
	inserted, err := m.insert(ctx, unit, in, source.ReadOnly)
	return inserted, nil, err
}

// prepare checks what it can of a medium, as Amiberry checks nothing, and finds it a path.
func (m *Machine) prepare(unit int, source machines.Medium) (in medium, err error) {
	in = medium{name: source.Name, source: source.Path, original: slices.Clone(source.File)}
	switch format := formatOf(source.Name); {
	case unit >= floppyDrives && source.Path != "":
		if in.path, err = filepath.Abs(source.Path); err == nil {
			_, err = os.Stat(in.path)
		}
		in.original = nil
		return in, err
	case unit >= floppyDrives && (len(source.File) == 0 || format == "cue"):
		return in, fmt.Errorf("%s must be a file on this computer: give its path", source.Name)
	case len(source.File) == 0 && source.Path != "":
		in.original, err = os.ReadFile(source.Path)
	case len(source.File) == 0:
		if in.original, err = amigafs.Blank(source.Name, amigafs.Options{}); err != nil {
			err = fmt.Errorf("%s: %w", source.Name, err)
		}
	case unit < floppyDrives && !slices.Contains([]string{"ipf", "scp", "fdi"}, format):
		_, err = adf.Open(source.Name, source.File)
	}
	if err != nil {
		return in, err
	}
	return m.remember(in)
}

// insert waits until the medium is in, which for a floppy takes a running machine.
func (m *Machine) insert(ctx context.Context, unit int, in medium, readOnly bool) (drive machines.Drive, err error) {
	look := func() (bool, error) {
		drives, paths, err := m.drives(ctx)
		i := slices.IndexFunc(drives, func(d machines.Drive) bool { return d.Name == driveNames[unit] })
		if i >= 0 {
			drive = drives[i]
		} else if err == nil && unit < floppyDrives {
			err = fmt.Errorf("%s is not fitted: use another drive, or launch a config that has it", driveNames[unit])
		}
		return unit >= floppyDrives || paths[unit] == in.path, err
	}
	if _, err := look(); err != nil {
		return drive, err
	}
	request := ipc.Command("INSERTFLOPPY", in.path, unit)
	if unit >= floppyDrives {
		request = ipc.Command([]string{"INSERTCD", "INSERT_WHDLOAD"}[unit-cdDrive], in.path)
	}
	if _, err := m.send(ctx, request); err != nil {
		return drive, err
	}
	m.media[unit] = in
	if done, err := look(); err != nil || done && (!readOnly || unit >= floppyDrives) {
		return drive, err
	}
	err = m.while(ctx, true, func() error {
		return m.eventually(ctx, "insert "+filepath.Base(in.path), func() (bool, error) {
			done, err := look()
			return done && (!readOnly || drive.Status != goingIn), err
		})
	})
	if err != nil || !readOnly || drive.ReadOnly {
		return drive, err
	}
	if err := m.tell(ctx, "DISK_WRITE_PROTECT", unit, 1); err != nil {
		return drive, err
	}
	// Amiberry does that by the file's mode, which does not bind root.
	reply, err := m.ask(ctx, "GET_DISK_WRITE_PROTECT", unit)
	if drive.ReadOnly = reply.Flag(""); err == nil && !drive.ReadOnly {
		drive.Status = "Amiberry did not protect the disk, as happens under root, but it has only a copy"
	}
	return drive, err
}

// Eject implements [machines.Drives].
func (m *Machine) Eject(ctx context.Context, drive string) error {
	unit, err := driveNamed(drive)
	if err != nil {
		return err
	}
	if unit < floppyDrives {
		err = m.tell(ctx, "EJECT_FLOPPY", unit)
	} else {
		err = m.tell(ctx, []string{"EJECT_CD", "EJECT_WHDLOAD"}[unit-cdDrive])
	}
	if err == nil {
		m.media[unit] = medium{}
	}
	return err
}

// ejectCopies takes out the temporary files, which are about to go.
func (m *Machine) ejectCopies(ctx context.Context) error {
	if len(m.copies) == 0 {
		return nil
	}
	_, paths, err := m.drives(ctx)
	for unit, path := range paths {
		if _, copied := m.copies[path]; copied {
			err = errors.Join(err, m.Eject(ctx, driveNames[unit]))
		}
	}
	return err
}

// Export implements [machines.Drives], for a floppy that is a copy.
func (m *Machine) Export(ctx context.Context, drive, format string) ([]byte, error) {
	unit, err := driveNamed(drive)
	if err != nil {
		return nil, err
	}
	_, paths, err := m.drives(ctx)
	in, copied := m.copies[paths[unit]]
	switch {
	case err != nil:
		return nil, err
	case paths[unit] == "":
		return nil, fmt.Errorf("drive %s is empty", driveNames[unit])
	case !copied:
		return nil, fmt.Errorf("drive %s has the file %s itself, which holds what the guest wrote: copy that", driveNames[unit], paths[unit])
	}
	data, err := os.ReadFile(in.path)
	if err != nil || format == "" {
		return data, err
	}
	disk, err := adf.Open(in.name, data)
	if err != nil {
		return nil, err
	}
	return disk.Export(format)
}

var mediaOps = ops.Table[*Machine]{
	ops.Changes("insert", (*Machine).insertOp, "Insert a floppy, CD or WHDLoad archive by its name in Amiberry's folders, or its path. A floppy is a copy, unless write is set."),
	ops.Changes("eject", func(m *Machine, c *ops.Call, a driveArguments) (ops.Done, error) {
		return ops.Done{}, m.Eject(c, string(a.Drive))
	}, "Empty a drive."),
	ops.Changes("load_config", (*Machine).loadConfig, "Load a .uae file into the running Amiberry."),
	ops.Changes("save_state", (*Machine).saveStateOp, "Save a .uss state, with its .uae beside it, or to a quick slot."),
	ops.Changes("load_state", (*Machine).loadStateOp, "Load a .uss state, or a quick slot."),
	ops.Changes("swap_disk", (*Machine).swapDisk, "Put one of the swapper's disks, which the op launch gives it, in a drive."),
}

type driveArguments struct {
	Drive ops.Text `json:"drive,omitempty" help:"df0 to df3, cd or whdload"`
}

type insertArguments struct {
	File string `json:"file"`
	driveArguments
	ReadOnly bool `json:"read_only,omitempty"`
	Write    bool `json:"write,omitempty" help:"the guest writes to the floppy's file itself"`
}

func (m *Machine) insertOp(c *ops.Call, a insertArguments) (machines.Drive, error) {
	unit, err := driveNamed(string(a.Drive))
	if err != nil {
		return machines.Drive{}, err
	}
	if a.Drive == "" {
		unit = max(0, driveFor(a.File, nil))
	}
	var in medium
	if unit < floppyDrives {
		in, err = m.floppy(c, a.File, a.Write && !a.ReadOnly)
	} else {
		in.path, err = m.file(c, []folders.Kind{folders.CDs, folders.WHDLoad}[unit-cdDrive], a.File)
	}
	if err != nil {
		return machines.Drive{}, err
	}
	return m.insert(c, unit, in, a.ReadOnly)
}

type swapArguments struct {
	Slot int `json:"slot" help:"0 to 19"`
	driveArguments
}

func (m *Machine) swapDisk(c *ops.Call, a swapArguments) (ops.Done, error) {
	unit, err := driveNamed(string(a.Drive))
	err = cmp.Or(err, within("slot", a.Slot, 0, swapperSlots-1), within("the floppy drive", unit, 0, floppyDrives-1))
	return ops.Done{}, errOr(err, func() error { return m.tell(c, "DISKSWAP", a.Slot, unit) })
}

type fileArguments struct {
	File string `json:"file" help:"a name in Amiberry's folders, or a path"`
}

func (m *Machine) loadConfig(c *ops.Call, a fileArguments) (ops.Done, error) {
	path, err := m.file(c, folders.Configs, a.File)
	return ops.Done{}, errOr(err, func() error { return m.settle(c, "LOAD_CONFIG", path) })
}
