package vice

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/media/tap"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

// Load implements [machines.Loader]. Putting a cartridge in resets the machine.
func (m *Machine) Load(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	return m.load(ctx, p, false)
}

// Start implements [machines.Loader]. It enters RUN or SYS at the prompt, so a program may
// end with RTS. If it has to reset the machine, it takes out a cartridge that it put in.
func (m *Machine) Start(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	return m.load(ctx, p, true)
}

func (m *Machine) load(ctx context.Context, p machines.Program, start bool) (loaded machines.Loaded, err error) {
	medium := machines.Medium{Name: p.Name, File: p.File}
	err = m.do(ctx, func() (err error) {
		switch file := len(p.File) > 0; {
		case file && c64os.IsCartridge(p):
			loaded, err = m.insertCartridge(ctx, p)
		case file && isTape(medium):
			loaded, err = m.startTape(ctx, medium, start)
		case file && isDisk(medium):
			if loaded.Warnings, err = m.insert(ctx, medium); err == nil && start {
				loaded, err = m.startDisk(ctx, loaded.Warnings)
			}
			loaded.Format = m.disk.Format
		case !start && p.Listing == "":
			loaded, err = m.system.Load(ctx, p)
		default:
			if err = m.settle(ctx); err == nil && start {
				loaded, err = m.system.Start(ctx, p)
			} else if err == nil {
				loaded, err = m.system.Load(ctx, p)
			}
		}
		return err
	})
	if err != nil {
		return machines.Loaded{}, err
	}
	return loaded, nil
}

// settle lets a machine that is at rest take an interrupt, by whose traces package c64os
// knows the prompt.
func (m *Machine) settle(ctx context.Context) error {
	if resting, err := m.atRest(ctx); !resting || m.jammed || m.exited {
		return errors.Join(err, m.spoilPrompt(ctx))
	}
	return m.advance(ctx, 3)
}

// spoilPrompt keeps a jammed machine's memory from looking as if it took commands.
func (m *Machine) spoilPrompt(ctx context.Context) error {
	if !m.jammed {
		return nil
	}
	return m.poke(ctx, ramSpace, c64os.CursorOff, []byte{1})
}

func (m *Machine) insertCartridge(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	image, err := crt.Parse(p.File)
	if err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", p.Name, err)
	}
	path, err := m.tempFile("crt", image.Bytes())
	if err != nil {
		return machines.Loaded{}, err
	}
	if err := m.conn.SetResource(ctx, "CartridgeFile", path); errors.Is(err, monitor.Failed) {
		return machines.Loaded{}, fmt.Errorf("%s: VICE does not take this cartridge: its log may say why", p.Name)
	} else if err != nil {
		return machines.Loaded{}, err
	}
	os.Remove(m.cartridge)
	m.cartridge = path
	err = m.reset(ctx, true)
	return machines.Loaded{Format: "crt", Entry: uint32(m.cpu.pc)}, err
}

func (m *Machine) removeCartridge(ctx context.Context) error {
	if m.cartridge == "" {
		return nil
	}
	if err := m.conn.SetResource(ctx, "CartridgeFile", ""); err != nil {
		return err
	}
	os.Remove(m.cartridge)
	m.cartridge = ""
	return nil
}

func isTape(medium machines.Medium) bool {
	return tap.Is(medium.File) || sniff.Ext(medium.Name) == "tap"
}

var errTape = lacks("VICE's monitor has no datasette keys, so a tape can only be started")

// startTape has VICE's autostart type LOAD and press PLAY.
func (m *Machine) startTape(ctx context.Context, medium machines.Medium, start bool) (loaded machines.Loaded, err error) {
	const patience = 600 // frames
	if !start {
		return loaded, fmt.Errorf("%s: %w", medium.Name, errTape)
	}
	if _, loaded.Warnings, err = tap.Parse(medium.File); err != nil {
		return loaded, fmt.Errorf("%s: %w", medium.Name, err)
	}
	path, err := m.tempFile("tap", medium.File)
	if err == nil {
		err = m.removeCartridge(ctx)
	}
	if err == nil {
		m.forget()
		err = m.restartBy(ctx, func() error { return m.conn.Autostart(ctx, path) })
	}
	for frames := 0; err == nil && frames < patience && !m.console.commanded; frames += 5 {
		err = m.advance(ctx, 5)
	}
	if loaded.Format, loaded.Booted = "tap", new(m.console.commanded); err != nil || !m.console.commanded {
		loaded.Warnings = append(loaded.Warnings, "VICE did not type LOAD: its log may say why")
		return loaded, err
	}
	if err := m.advance(ctx, 25); err != nil { // in which it presses PLAY
		return loaded, err
	}
	// The monitor of x64sc 3.10 falls silent when an autostart ends during a step. A reset
	// calls that off, and PLAY stays down.
	if err := m.borrow(ctx, "DatasetteResetWithCPU", "0"); err != nil {
		return loaded, err
	}
	if err := m.watcher.Resetting(ctx); err != nil {
		return loaded, err
	}
	_, err = m.watcher.Enter(ctx, "LOAD\nRUN\n")
	return loaded, err
}

// Boot implements [machines.Booter]. It starts the first program in drive 8.
func (m *Machine) Boot(ctx context.Context) (loaded machines.Loaded, err error) {
	err = m.do(ctx, func() (err error) {
		if m.disk.Medium == "" {
			return errors.New("drive 8 is empty: insert a disk first")
		}
		if err = m.removeCartridge(ctx); err == nil {
			err = m.watcher.Resetting(ctx) // so that the reset, which was asked for, is not warned of
		}
		if err == nil {
			loaded, err = m.startDisk(ctx, nil)
		}
		return err
	})
	return loaded, err
}

// startDisk queues the commands that load and run the first program.
func (m *Machine) startDisk(ctx context.Context, warnings []string) (machines.Loaded, error) {
	loaded, command := machines.Loaded{Format: m.disk.Format, Booted: new(true), Warnings: warnings}, "RUN"
	image, err := m.diskImage(ctx)
	if err != nil {
		return loaded, err
	}
	// The drive may make sense of a disk that we cannot.
	if disk, _, err := cbmdisk.Open(m.disk.Medium, image); err == nil && m.disk.Format != "g64" {
		entry, err := disk.Find("*", cbmdisk.PRG)
		if errors.Is(err, cbmdisk.FileNotFound) {
			loaded.Booted, loaded.Warnings = new(false), append(warnings, `nothing was started: the disk has no program, and LOAD"$",8 and LIST show what it has`)
			return loaded, nil
		}
		file, _ := disk.Read(entry)
		if p, err := c64os.Parse(machines.Program{File: file}); err == nil {
			loaded.Address, loaded.End, loaded.Entry, command = p.Address, p.End, p.Entry, p.Command()
		}
	}
	if command != "" {
		command += "\n"
	}
	if err := m.settle(ctx); err != nil {
		return loaded, err
	}
	more, err := m.watcher.Enter(ctx, `LOAD":*",8,1`+"\n"+command)
	loaded.Warnings = append(warnings, more...)
	return loaded, err
}
