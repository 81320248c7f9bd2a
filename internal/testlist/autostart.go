package testlist

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// autostart starts a row's program as some rows require (C64/autostart/defaults): it puts it on a
// disk, and gives LOAD with its name, and RUN. A true drive would take minutes over that, so
// the virtual one stands in for it until the program is in memory.
func (a *attempt) autostart(ctx context.Context) error {
	const (
		drive       = "8"
		selfTestEnd = 1.2 // seconds, before which a 1541 does not answer
	)
	s, t := a.session, a.test
	program, err := a.readFile(t.autostart, a.maxSize())
	if err != nil {
		return err
	}
	file := cbmdisk.HostFile(filepath.Base(t.autostart), program)
	disk, _ := cbmdisk.FromFiles("autostart", "AUTOSTART", []cbmdisk.File{file})
	if err := s.ControlDrive(ctx, drive, machines.DriveChange{Type: "virtual"}); err != nil {
		return err
	}
	if _, _, err := s.Insert(ctx, session.Program{Path: "autostart." + disk.Format(), Data: disk.Bytes()}, session.Slot{Drive: drive}); err != nil {
		return err
	}
	if err := a.plugIn(ctx); err != nil {
		return err
	}
	for keys := range slices.Chunk([]byte(`LOAD"`+file.Name+"\",8,1\r"), keyBufferSize) {
		if err := errors.Join(a.awaitPrompt(ctx), a.stuff(ctx, keys)); err != nil {
			return err
		}
	}
	if err := a.awaitPrompt(ctx); err != nil {
		return err
	}
	if _, err := s.Eject(ctx, drive); err != nil {
		return err
	}
	if kind := t.options["drive"]; kind != "" && kind != "virtual" {
		if err := s.ControlDrive(ctx, drive, machines.DriveChange{Type: kind}); err != nil {
			return err
		}
		if err := a.insert(ctx, t.drives); err != nil {
			return err
		}
		stop, err := s.Run(ctx, session.Until{Seconds: selfTestEnd})
		if err != nil {
			return err
		}
		a.uncounted += stop.CyclesRun // a drive that was on from the start would be ready
	}
	return a.stuff(ctx, []byte("RUN\r"))
}

// plugIn switches the machine on again with a row's cartridge, if it has one.
func (a *attempt) plugIn(ctx context.Context) error {
	if a.test.cartridge == "" {
		return nil
	}
	_, err := a.session.Start(ctx, a.limited(session.File(a.test.cartridge)))
	a.uncounted = a.session.Now().Cycles
	return err
}

// The KERNAL's keyboard buffer.
const keyCount, keyBuffer, keyBufferSize = 0xC6, 0x0277, 10

// stuff types without the keyboard, so that a program finds no key down as it starts.
func (a *attempt) stuff(ctx context.Context, keys []byte) error {
	return errors.Join(a.session.Write(ctx, keyBuffer, keys...), a.session.Write(ctx, keyCount, byte(len(keys))))
}

func (a *attempt) awaitPrompt(ctx context.Context) error {
	const patience = 10 // seconds
	stop, err := a.session.Run(ctx, session.Until{Prompt: true, Timeout: min(patience, a.maxSeconds())})
	switch {
	case err != nil:
		return err
	case stop.Error != nil:
		return fmt.Errorf("%s does not load: %s", a.test.autostart, stop.Error.Message)
	case stop.Reason != machines.Prompt:
		return fmt.Errorf("the machine comes to no prompt at which to start %s", a.test.autostart)
	}
	return nil
}
