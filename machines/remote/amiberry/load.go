package amiberry

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/vblank-emu/vblank/internal/media/adf"
	"github.com/vblank-emu/vblank/internal/media/amigafs"
	"github.com/vblank-emu/vblank/internal/media/hunk"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// Load implements [machines.Loader]. It takes floppies, CDs, WHDLoad archives, states and
// configurations. Code is written to memory, and an executable goes in df0 on a disk that boots it.
func (m *Machine) Load(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	return m.load(ctx, p, false)
}

// Start implements [machines.Loader], by a reset. Code becomes an executable that copies it
// into place. An Amiberry that the machine launched is launched again for a WHDLoad archive,
// or for a CD if it had none, so that it has the hardware for them. A configuration or a hard
// drive always gets a new one.
func (m *Machine) Start(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	return m.load(ctx, p, true)
}

func (m *Machine) load(ctx context.Context, p machines.Program, start bool) (loaded machines.Loaded, err error) {
	p.Name = cmp.Or(p.Name, "program")
	source := machines.Medium{Name: p.Name, File: p.File, Path: p.Path}
	loaded.Format = formatOf(p.Name)
	switch {
	case len(p.Arguments) > 0:
		err = unsupported("Amiberry passes no arguments to a program")
	case p.Listing != "":
		err = errors.New("an Amiga has no BASIC in its ROM: give it 68000 source, an executable or a disk")
	case len(p.Segments) > 0:
		if loaded, err = m.checkCode(ctx, p); err == nil && !start {
			for _, s := range p.Segments {
				err = errOr(err, func() error { return m.WriteMemory(ctx, "", s.Address, s.Data) })
			}
			return loaded, err
		} else if err == nil {
			source, err = bootDisk(copier(p))
		}
	case slices.Contains([]string{"uae", "hdf", "hdz"}, loaded.Format):
		if loaded.Warnings, err = m.setUp(ctx, p.Path, start); err == nil {
			return loaded, nil
		}
	case len(p.File) == 0 && (p.Path == "" || driveFor(p.Name, nil) == 0):
		err = errors.New("the program is empty")
	case hunk.Is(p.File):
		loaded.Format = "hunk"
		source, err = bootDisk(p.File)
	case loaded.Format == "uss":
		if err = m.loadState(&ops.Call{Context: ctx, Files: ops.AnyFiles{}}, p.File); err == nil {
			return loaded, nil
		}
	case len(p.File) == adf.BootSize && adf.Boots(p.File):
		loaded.Format, source = "adf", machines.Medium{Name: "boot.adf", File: slices.Concat(p.File, make([]byte, adf.Size-adf.BootSize))}
	case driveFor(p.Name, p.File) < 0:
		err = errors.New("this is not an Amiga's executable, floppy, CD, hard drive, WHDLoad archive, configuration or state: for code, give its address")
	}
	if err != nil {
		return machines.Loaded{}, fmt.Errorf("%s: %w", p.Name, err)
	}
	unit := driveFor(source.Name, source.File)
	in, err := m.prepare(unit, source)
	if err = errOr(err, func() error { return m.Connect(ctx) }); err != nil {
		return machines.Loaded{}, err
	}
	if line := m.lineFor(unit, in.path); start && line != nil {
		if err = m.launch(ctx, line, false); err == nil {
			m.media[unit] = in
		}
		return loaded, err
	}
	if _, err := m.insert(ctx, unit, in, false); err != nil || !start {
		return loaded, err
	}
	if unit == 0 {
		loaded.Booted, loaded.Warnings = boots(in.path)
	}
	return loaded, m.Reset(ctx)
}

// setUp takes a configuration or a hard drive.
func (m *Machine) setUp(ctx context.Context, path string, start bool) (warnings []string, err error) {
	c, a := &ops.Call{Context: ctx, Files: ops.AnyFiles{}}, launchArguments{Config: path}
	switch {
	case path == "":
		return nil, errors.New("it must be a file on this computer: unpack it, and give its path")
	case formatOf(path) == "uae":
		_, file, err := m.parseConfig(c, path)
		if err != nil {
			return nil, err
		}
		if s := file.Summary(); len(s.Floppies)+len(s.HardDrives) > 0 {
			warnings = []string{"the guest may write to the disks that the configuration names, unless it protects them"}
		}
		if !start {
			_, err := m.loadConfig(c, fileArguments{path})
			return warnings, err
		}
	case !start:
		return nil, errors.New("a hard drive is fitted only at a launch: run it, or use the op launch")
	default:
		a = launchArguments{Quickstart: m.options.Quickstart, Config: m.options.Config, HardDrive: path}
		warnings = []string{"the hard drive is read-only: for the guest to write to it, use the op launch with hard_drive and write"}
	}
	line, err := m.commandLine(c, a)
	return warnings, errOr(err, func() error { return m.launch(ctx, line, false) })
}

// lineFor returns how to launch an Amiberry for a medium, or nil if the present one must do.
func (m *Machine) lineFor(unit int, path string) []string {
	switch p := m.process(); {
	case p == nil || unit < floppyDrives:
	case unit == whdloadDrive:
		return []string{"--autoload", path, "--log", "-G"}
	case !slices.ContainsFunc(p.arguments, func(a string) bool { return a == "CD32" || a == "CDTV" || a == "--config" }):
		return []string{"--model", "CD32", "--cdimage", path, "--log", "-G"}
	}
	return nil
}

// boots returns nil for a disk that it cannot read.
func boots(path string) (*bool, []string) {
	data, _ := os.ReadFile(path) // and then it cannot be opened
	disk, err := adf.Open(path, data)
	if err != nil {
		return nil, nil
	}
	if why := disk.WhyNoBoot(); why != "" {
		return new(false), []string{"the disk does not boot: " + why}
	}
	return new(true), nil
}

// Boot implements [machines.Booter].
func (m *Machine) Boot(ctx context.Context) (loaded machines.Loaded, err error) {
	_, paths, err := m.drives(ctx)
	if err == nil && paths[0] == "" {
		err = errors.New("drive df0 is empty: insert a disk to boot")
	}
	if err != nil {
		return loaded, err
	}
	loaded.Format = formatOf(paths[0])
	if paths[0] == m.media[0].path || m.copies[paths[0]].path != "" {
		loaded.Booted, loaded.Warnings = boots(paths[0])
	}
	return loaded, m.Reset(ctx)
}

func bootDisk(executable []byte) (machines.Medium, error) {
	if _, err := hunk.Parse(executable); err != nil {
		return machines.Medium{}, err
	}
	files := map[string][]byte{"S/Startup-Sequence": []byte("program\n"), "program": executable}
	disk, err := amigafs.Build(amigafs.Options{Title: "vblank", Bootable: true}, files)
	if err != nil {
		err = fmt.Errorf("it does not fit on a floppy (%w): put it on a hard drive, in a config", err)
	}
	return machines.Medium{Name: "program.adf", File: disk}, err
}

func (m *Machine) checkCode(ctx context.Context, p machines.Program) (machines.Loaded, error) {
	loaded := machines.Loaded{Format: "code", Address: math.MaxUint32, Entry: p.Entry}
	for _, s := range p.Segments {
		if _, err := m.space(ctx, "", s.Address, len(s.Data)); err != nil {
			return loaded, err
		}
		for i := range uint32(len(s.Data)) {
			if at := s.Address + i; at < 1<<24 && m.hardware.ram(at) == "" {
				return loaded, fmt.Errorf("there is no RAM at $%06X: chip RAM ends at $%06X, so put the code lower", at, m.hardware.chip-1)
			}
			loaded.Address, loaded.End = min(loaded.Address, s.Address), max(loaded.End, s.Address+i+1)
		}
	}
	if loaded.End == 0 {
		return loaded, errors.New("the program is empty")
	}
	if p.Entry&1 != 0 {
		return loaded, fmt.Errorf("the entry $%06X is odd, and code runs only at even addresses", p.Entry)
	}
	return loaded, nil
}

// copier makes an executable that puts code at its addresses, whatever the system has there,
// and jumps to it.
func copier(p machines.Program) []byte {
	var code, data []byte
	const eachCopy, jump = 28, 6
	segments := slices.DeleteFunc(slices.Clone(p.Segments), func(s machines.Segment) bool { return len(s.Data) == 0 })
	long := func(opcode uint16, operand uint32) {
		code = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint16(code, opcode), operand)
	}
	for _, s := range segments {
		from := len(segments)*eachCopy + jump + len(data) - (len(code) + 2)
		code = append(code, 0x41, 0xFA, 0, 0)                   // lea *+2(pc),a0
		long(0xD1FC, uint32(from))                              // adda.l #from,a0
		long(0x227C, s.Address)                                 // movea.l #address,a1
		long(0x203C, uint32(len(s.Data)))                       // move.l #length,d0
		code = append(code, 0x12, 0xD8, 0x53, 0x80, 0x66, 0xFA) // move.b (a0)+,(a1)+; subq.l #1,d0; bne.s
		data = append(data, s.Data...)
	}
	long(0x4EF9, p.Entry) // jmp entry
	code = append(code, data...)
	code = append(code, make([]byte, -len(code)&3)...)
	return (&hunk.File{Hunks: []hunk.Hunk{{Size: uint32(len(code)), Data: code}}}).Encode()
}
