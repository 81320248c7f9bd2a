package c64

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"

	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

// Boot implements [machines.Booter]. It switches on without a cartridge, and starts the
// first program in drive 8.
func (m *Machine) Boot(ctx context.Context) (machines.Loaded, error) {
	drive, _, err := m.findDrive(strconv.Itoa(firstUnit))
	if err != nil || drive.Medium == "" {
		return machines.Loaded{}, errors.New("drive 8 is empty: insert a disk first")
	}
	ctx = context.WithoutCancel(ctx)
	loaded := machines.Loaded{Format: drive.Format, Warnings: m.board.losingFlash(nil)}
	if _, err := m.startAfresh(ctx, nil); err != nil {
		return machines.Loaded{}, err
	}
	return m.startDisk(ctx, loaded)
}

// startDisk starts the disk in drive 8, of either type, on a machine at an empty prompt.
// It sets Booted.
func (m *Machine) startDisk(ctx context.Context, loaded machines.Loaded) (machines.Loaded, error) {
	virtual := !m.board.drives.has(firstUnit)
	file, err := m.firstProgram(ctx)
	if virtual && m.board.virtual.drive(m.board, firstUnit) == nil {
		err = errors.New("drive 8 is switched off")
	}
	// A true drive may make sense of a disk that looks damaged.
	if err != nil && (virtual || errors.Is(err, cbmdisk.FileNotFound)) {
		loaded.Booted, loaded.Warnings = new(false), append(loaded.Warnings, fmt.Sprintf("nothing was started: %v", err))
		return loaded, nil
	}
	loaded.Booted = new(true)
	secondary, command := "1", "RUN"
	if err == nil {
		secondary, command = planStart(file, &loaded)
	} else if errors.Is(err, cbmdisk.IllegalBlock) {
		loaded.Warnings = append(loaded.Warnings, fmt.Sprintf("the disk looks damaged, so LOAD may fail or never end: %v", err))
	}

	// The keyboard buffer is too small for the whole line.
	m.change(func(b *board) { b.ram[c64os.KeyCount] = byte(copy(b.ram[c64os.KeyBuffer:], `LOAD":*",8`)) })
	if _, err := m.Run(ctx, machines.Limit{Idle: true, Frames: 10}); err != nil {
		return loaded, err
	}
	switch {
	case command == "":
		m.enter("," + secondary)
	case !virtual && command == "RUN":
		m.enter("," + secondary + "\rRUN") // the minutes that it takes belong to the next run
	default:
		patience := int64(10_000) // frames, in which a true drive fills memory
		if virtual {
			patience = 600 // of which I/O, going over the bus, takes most
		}
		m.enter("," + secondary)
		stop, err := m.Run(ctx, machines.Limit{Idle: true, Frames: patience})
		if loaded.Warnings = append(loaded.Warnings, stop.Warnings...); err != nil {
			return loaded, err
		}
		if stop.Error != nil {
			loaded.Booted, loaded.Warnings = new(false), append(loaded.Warnings, "LOAD failed: "+stop.Error.Message)
		} else if stop.Reason == machines.Prompt {
			m.enter(command)
		}
	}
	return loaded, nil
}

// firstProgram returns the file that LOAD"*" finds in drive 8.
func (m *Machine) firstProgram(ctx context.Context) ([]byte, error) {
	disk := m.board.virtual.units[0].Disk
	if m.board.drives.has(firstUnit) {
		image, err := m.Export(ctx, strconv.Itoa(firstUnit), string(cbmdisk.D64))
		if err == nil {
			disk, _, err = cbmdisk.Open("", image)
		}
		if err != nil {
			return nil, err
		}
	}
	f, err := disk.Find("*", cbmdisk.PRG)
	if errors.Is(err, cbmdisk.FileNotFound) {
		return nil, fmt.Errorf(`the disk has no program (%w): LOAD"$",8 and LIST show what it has`, cbmdisk.FileNotFound)
	} else if err != nil {
		return nil, err
	}
	file, err := disk.Read(f)
	if err == nil && len(file) <= 2 {
		err = fmt.Errorf("the first program, %q, is empty", cbmdisk.Text(f.Name))
	}
	return file, err
}

// planStart notes where a program goes, and returns LOAD's secondary address and the command
// that follows it. There is none for a file that takes over as it loads.
func planStart(file []byte, loaded *machines.Loaded) (secondary, command string) {
	address := uint32(binary.LittleEndian.Uint16(file))
	switch secondary = "1"; address {
	case 0x0401, 0x1001, 0x1201, 0x1C01: // the BASIC of Commodore's other computers
		secondary, address = "0", c64os.BasicStart
	}
	p := c64os.Program{Loaded: machines.Loaded{Entry: address}, Segments: []machines.Segment{{Address: address, Data: file[2:]}}}
	_ = p.FindStart() // it refuses only what has the format of a PRG file
	loaded.Address, loaded.End, loaded.Entry = address, min(address+uint32(len(file)-2), 1<<16), p.Entry
	switch {
	case address <= c64os.LastVector:
		return secondary, ""
	case p.Basic || address == c64os.BasicStart:
		return secondary, "RUN"
	}
	return secondary, fmt.Sprint("SYS", p.Entry)
}
