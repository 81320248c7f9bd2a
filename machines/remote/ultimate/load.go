package ultimate

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/media/gcr"
	"github.com/vblank-emu/vblank/internal/media/mod"
	"github.com/vblank-emu/vblank/internal/media/psid"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
	"github.com/vblank-emu/vblank/machines/remote/ultimate/internal/rest"
)

// Load implements [machines.Loader]. Putting a cartridge in resets the machine.
func (m *Machine) Load(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	return m.put(ctx, p, false)
}

// Start implements [machines.Loader]. A program is written to memory and started at the
// prompt. Cartridges, SID files and modules go to the device's own runners, as does a PRG
// file that reaches the RAM under I/O.
func (m *Machine) Start(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	return m.put(ctx, p, true)
}

func (m *Machine) put(ctx context.Context, p machines.Program, start bool) (machines.Loaded, error) {
	format := formatOf(p)
	switch {
	case format == "disk":
		drive, warnings, err := m.Insert(ctx, "", machines.Medium{Name: p.Name, File: p.File})
		if err != nil || !start {
			return machines.Loaded{Format: drive.Format, Warnings: warnings}, err
		}
		return m.startDisk(ctx, drive, warnings, true)
	case format == "crt", start && format != "prg":
		return m.upload(ctx, p, format, 0)
	case format != "prg":
		return machines.Loaded{}, fmt.Errorf("%s is music, which an Ultimate cannot load without playing: start it instead", p.Name)
	}
	put, runner := m.system.Load, "load_prg"
	if start {
		put, runner = m.system.Start, "run_prg"
	}
	loaded, err := put(ctx, p)
	if !errors.Is(err, errors.ErrUnsupported) || len(p.File) == 0 {
		return loaded, err
	}
	program, _ := c64os.Parse(p)
	if start && !program.Basic { // the runner can only type RUN
		return loaded, err
	}
	program.Warnings = append(program.Warnings, "the program reaches $D000, so the device's own loader took it, after a reset")
	return program.Loaded, m.restart(ctx, rest.Put("runners", runner).With(rest.Attachment{Name: "program.prg", Data: plainPRG(program)}))
}

// PlaysModule reports whether a MOD file was started from here since the last reset. The
// device's own sampler plays it, so nothing in the SID or in memory tells.
func (m *Machine) PlaysModule() bool { return m.module }

func plainPRG(p c64os.Program) []byte {
	return append([]byte{byte(p.Address), byte(p.Address >> 8)}, p.Segments[0].Data...)
}

func formatOf(p machines.Program) string {
	switch ext := sniff.Ext(p.Name); {
	case len(p.File) == 0:
	case c64os.IsCartridge(p):
		return "crt"
	case psid.Is(p.File) || ext == "sid":
		return "sid"
	case cbmdisk.Is(p.Name, p.File) || gcr.Detect(p.File) || driveTypes[ext] != nil || ext == "tap":
		return "disk"
	case ext == "mod" || ext != "prg" && mod.Is(p.File):
		return "mod"
	}
	return "prg"
}

// runners has the device's runner for each format.
var runners = map[string]string{"prg": "run_prg", "crt": "run_crt", "sid": "sidplay", "mod": "modplay"}

func runnerFor(format string, song int) rest.Request {
	if song == 0 {
		return rest.Put("runners", runners[format])
	}
	return rest.Put("runners", runners[format], "songnr", strconv.Itoa(song))
}

// upload checks a file, and hands it to the device's runner.
func (m *Machine) upload(ctx context.Context, p machines.Program, format string, song int, more ...rest.Attachment) (machines.Loaded, error) {
	var err error
	switch format {
	case "prg":
		var program c64os.Program
		if program, err = c64os.Parse(p); err == nil {
			p.File = plainPRG(program)
		}
	case "crt":
		_, err = crt.Parse(p.File)
	case "sid":
		if !psid.Is(p.File) { // the player takes more than we can, such as tunes for several chips
			_, err = psid.Parse(p.File)
		}
	case "mod":
		if !mod.Is(p.File) {
			_, err = mod.Parse(p.File)
		}
	}
	if err == nil {
		err = m.restart(ctx, runnerFor(format, song).With(append([]rest.Attachment{{Name: "program." + format, Data: p.File}}, more...)...))
	}
	if err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", p.Name, err)
	}
	return machines.Loaded{Format: format}, nil
}

// Boot implements [machines.Booter].
func (m *Machine) Boot(ctx context.Context) (machines.Loaded, error) {
	drive, err := m.findDrive(ctx, "")
	if err != nil {
		return machines.Loaded{}, err
	} else if drive.ImageFile == "" {
		return machines.Loaded{}, fmt.Errorf("drive %d is empty: insert a disk first", drive.BusID)
	}
	if err := m.watcher.Resetting(ctx); err != nil {
		return machines.Loaded{}, err
	}
	described := m.describe(drive)
	return m.startDisk(ctx, described, nil, m.drives.sent[described.Name].ReadOnly)
}

// startDisk queues what starts a disk's first program. One that cannot be read from here
// is taken to start with RUN. Unless the disk is as it was sent, a program may have been saved
// on it since.
func (m *Machine) startDisk(ctx context.Context, drive machines.Drive, warnings []string, asSent bool) (machines.Loaded, error) {
	loaded, command := machines.Loaded{Format: drive.Format, Warnings: warnings, Booted: new(true)}, "RUN"
	if disk, _, err := cbmdisk.Open("", m.drives.sent[drive.Name].File); err == nil {
		first, err := disk.Find("*", cbmdisk.PRG)
		if empty := errors.Is(err, cbmdisk.FileNotFound); empty && !asSent {
			loaded.Warnings = append(warnings, "the disk had no program when it was sent, so one starts only if it has been saved since")
		} else if empty {
			loaded.Booted, loaded.Warnings = new(false), append(warnings, `nothing was started: the disk has no program; LOAD"$",8 and LIST show what it has`)
			_, err = m.watcher.Enter(ctx, "")
			return loaded, err
		}
		if err == nil {
			file, _ := disk.Read(first) // if it is damaged the drive will say so
			if program, err := c64os.Parse(machines.Program{File: file}); err == nil {
				loaded.Address, loaded.End, loaded.Entry, command = program.Address, program.End, program.Entry, program.Command()
			}
		}
	}
	text := fmt.Sprintf("LOAD\":*\",%s,1\n", drive.Name)
	if command != "" {
		text += command + "\n"
	}
	more, err := m.watcher.Enter(ctx, text)
	loaded.Warnings = append(loaded.Warnings, more...)
	return loaded, err
}
