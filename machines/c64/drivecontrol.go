package c64

import (
	"context"
	"fmt"

	"github.com/vblank-emu/vblank/machines"
)

// ControlDrive implements [machines.DriveController]. The types are "virtual" and "1541".
func (m *Machine) ControlDrive(ctx context.Context, drive string, control machines.DriveChange) error {
	d, bay, err := m.findDrive(drive)
	if err != nil {
		return err
	}
	if _, ok := m.board.bays()[bay].(diskBay); !ok {
		return fmt.Errorf("the %s has no type, power or reset: choose a drive from 8 to 11", d.Name)
	}
	unit := unitOf(d)
	if control.Type != "" {
		if err := m.setDriveType(ctx, d, control.Type); err != nil {
			return err
		}
	}
	_, bay, _ = m.findDrive(drive)
	m.changeDrives(func(b *board) {
		units := b.bays()[bay].(diskBay)
		if control.Power != nil {
			units.setPower(b, unit, *control.Power)
		}
		if control.Reset {
			units.resetUnit(b, unit)
		}
	})
	return nil
}

// setDriveType moves the disk to the new drive, and changes nothing if that cannot take it.
func (m *Machine) setDriveType(ctx context.Context, d machines.Drive, kind string) error {
	if kind != virtualType && kind != trueType {
		return fmt.Errorf("%.20q is not a drive: choose %s or %s", kind, virtualType, trueType)
	}
	unit, real := unitOf(d), kind == trueType
	if m.board.drives.has(unit) == real {
		return nil
	}
	fit, err := fitTrueDrive(unit, real)
	if err != nil {
		return err
	}
	if d.Changed {
		return fmt.Errorf("%s in drive %s has been written to, so it cannot change drives: eject it first, once what you want to keep is exported", d.Medium, d.Name)
	}
	medium := machines.Medium{Name: d.Medium, ReadOnly: d.ReadOnly}
	if d.Medium != "" {
		if medium.File, err = m.Export(ctx, d.Name, ""); err != nil {
			return fmt.Errorf("eject %s first: %w", d.Medium, err)
		}
	}
	swap := func(to *Machine) (err error) {
		to.changeDrives(func(b *board) {
			b.virtual.eject(b, d.Name)
			fit(b)
		})
		if d.Medium != "" {
			_, _, err = to.Insert(ctx, d.Name, medium)
		}
		return err
	}
	if err := swap(m.Fork().(*Machine)); err != nil {
		return fmt.Errorf("eject %s first: %w", d.Medium, err)
	}
	return swap(m)
}
