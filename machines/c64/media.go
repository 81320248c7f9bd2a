package c64

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// A bay is some of a machine's drives.
type bay interface {
	list(b *board) []machines.Drive
	// takes reports whether a medium is, or is named as, a kind that goes in here.
	takes(m machines.Medium) bool
	// open checks a medium for one of its drives, and returns the change that puts it in.
	// That may be made more than once, on any board.
	open(b *board, drive string, m machines.Medium) (insert func(*board), warnings []string, err error)
	eject(b *board, drive string)
	// export is for a drive that is not empty, and changes nothing.
	export(b *board, drive, format string) ([]byte, error)
}

// A diskBay lists those of the units 8 to 11 that are of its type.
type diskBay interface {
	bay
	setPower(b *board, unit int, on bool)
	resetUnit(b *board, unit int)
}

const (
	firstUnit, lastUnit   = 8, 11
	virtualType, trueType = "virtual", "1541"
)

func (p *peripherals) bays() [4]bay { return [...]bay{&p.virtual, &p.drives, &p.tape, &p.slot} }

// Drives implements [machines.Drives]. They are "8" to "11", "tape", and "cartridge"
// while one with banks is in.
func (m *Machine) Drives() (list []machines.Drive) {
	for _, bay := range m.board.bays() {
		list = append(list, bay.list(m.board)...)
	}
	slices.SortStableFunc(list, func(a, b machines.Drive) int { return unitOf(a) - unitOf(b) })
	return list
}

// unitOf puts the tape after the disks.
func unitOf(d machines.Drive) int {
	if unit, err := strconv.Atoi(d.Name); err == nil {
		return unit
	}
	return lastUnit + 1
}

// findDrive returns the drive of a name, and the number of its bay.
func (m *Machine) findDrive(name string) (machines.Drive, int, error) {
	for i, bay := range m.board.bays() {
		for _, d := range bay.list(m.board) {
			if strings.EqualFold(d.Name, name) {
				return d, i, nil
			}
		}
	}
	return machines.Drive{}, 0, fmt.Errorf("a C64 has no drive %.20q: choose from 8, 9, 10, 11 and tape", name)
}

// driveFor returns where a medium goes unless the user says, or "". A disk goes in drive 8,
// which may then refuse it and say what it needs.
func (m *Machine) driveFor(medium machines.Medium) string {
	switch b := m.board; {
	case b.tape.takes(medium):
		return tapeDrive
	case b.virtual.takes(medium), b.drives.takes(medium):
		return strconv.Itoa(firstUnit)
	}
	return ""
}

func (m *Machine) changeDrives(apply func(*board)) {
	m.change(func(b *board) {
		apply(b)
		b.peripheralsChanged()
	})
}

// Insert implements [machines.Drives].
func (m *Machine) Insert(_ context.Context, drive string, medium machines.Medium) (machines.Drive, []string, error) {
	if drive == "" {
		if drive = m.driveFor(medium); drive == "" {
			return machines.Drive{}, nil, fmt.Errorf("%s is not a disk or tape for a C64: it takes D64, D71, D81, G64, P64, T64 and TAP", medium.Name)
		}
	}
	d, bay, err := m.findDrive(drive)
	if err != nil {
		return d, nil, err
	}
	insert, warnings, err := m.board.bays()[bay].open(m.board, d.Name, medium)
	if err != nil {
		return machines.Drive{}, nil, err
	}
	m.changeDrives(insert)
	d, _, err = m.findDrive(drive)
	return d, warnings, err
}

// Eject implements [machines.Drives].
func (m *Machine) Eject(_ context.Context, drive string) error {
	d, bay, err := m.findDrive(drive)
	if err == nil {
		m.changeDrives(func(b *board) { b.bays()[bay].eject(b, d.Name) })
	}
	return err
}

// Export implements [machines.Drives].
func (m *Machine) Export(_ context.Context, drive, format string) ([]byte, error) {
	d, bay, err := m.findDrive(drive)
	if err != nil {
		return nil, err
	}
	if d.Medium == "" {
		return nil, fmt.Errorf("drive %s is empty", d.Name)
	}
	return m.board.bays()[bay].export(m.board, d.Name, format)
}

// loadMedium puts a disk or tape in, and to start it types what runs its first program.
func (m *Machine) loadMedium(ctx context.Context, medium machines.Medium, start bool) (machines.Loaded, error) {
	drive, warnings, err := m.Insert(ctx, "", medium)
	loaded := machines.Loaded{Format: drive.Format, Warnings: warnings}
	if err != nil || !start {
		return loaded, err
	}
	if ctx = context.WithoutCancel(ctx); !m.atEmptyPrompt(ctx) {
		if loaded.Warnings, err = m.startAfresh(ctx, warnings); err != nil {
			return machines.Loaded{}, err
		}
	}
	if drive.Name == tapeDrive {
		return m.startTape(ctx, loaded)
	}
	return m.startDisk(ctx, loaded)
}

// absentDevice says how to get the device that a failed program asked for, or returns "".
func (m *Machine) absentDevice() string {
	const lastDevice = 0xBA // where every KERNAL keeps it
	if m.seen.Failure == nil || !strings.Contains(strings.ToUpper(m.seen.Failure.Message), "DEVICE NOT PRESENT") {
		return ""
	}
	switch device := m.board.ram[lastDevice]; {
	case device == 1:
		return "the datasette needs a tape (media; on the command line, --drive tape=FILE), and OPEN on it needs the original firmware"
	case device == printerDevice && !m.board.printer.present():
		return "there is no printer: plug one in with the option or the tool printer, or with --print"
	case device >= firstUnit && device <= lastUnit:
		return fmt.Sprintf("drive %d answers once it is on and has had a disk: insert one (media; on the command line, --drive %[1]d=FILE)", device)
	}
	return ""
}
