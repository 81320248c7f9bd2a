package amiga

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/amigafs"
	"github.com/vblank-emu/vblank/internal/media/hunk"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/exec"
)

// Under a full system, a program is run as a user would run it: from a disk, by typing its
// name at the shell. Every such disk has the same title and date, so that the system takes
// it for the one that it booted from, and the shell's directory and assigns stay good.
const (
	shellVolume = "vblank"
	shellDrive  = "0"
)

// shellDisk returns a disk that boots to the prompt, and holds these files too.
func shellDisk(files map[string][]byte) ([]byte, error) {
	all := map[string][]byte{"S/Startup-Sequence": nil}
	for name, data := range files {
		all[name] = data
	}
	return amigafs.Build(amigafs.Options{Title: shellVolume, Bootable: true}, all)
}

func (m *Machine) insertShellDisk(ctx context.Context, disk []byte) error {
	_, _, err := m.Insert(ctx, shellDrive, machines.Medium{Name: shellVolume + ".adf", File: disk})
	return err
}

// BootShell implements [machines.Shell]. AROS and Kickstart have a prompt only with a disk
// to boot from, so an empty df0 is given one. Any other disk is left to boot as it will.
func (m *Machine) BootShell(ctx context.Context) error {
	drives := m.Drives()
	if m.board.firmware.name == builtinName || drives[0].Medium != "" && drives[0].Medium != shellVolume+".adf" {
		return nil
	}
	// Time does not go back, so only a new machine can take another's boot for its own.
	isNew := m.Now().Frames == 0
	for _, d := range drives {
		isNew = isNew && d.Medium == ""
	}
	if !isNew {
		return m.bootFrom(ctx, nil)
	}
	s, err := m.bootedState(ctx)
	if err != nil {
		return err
	}
	defer m.SetExitPort(m.exitPort)
	return m.Restore(s)
}

// bootFrom resets the machine and runs it to its prompt. With no disk given it uses the one
// in df0, or else an empty one.
func (m *Machine) bootFrom(ctx context.Context, disk []byte) (err error) {
	if disk == nil && m.Drives()[0].Medium == "" {
		disk, err = shellDisk(nil)
	}
	if disk != nil {
		err = m.insertShellDisk(ctx, disk)
	}
	if err != nil {
		return err
	}
	m.reset()
	return m.await(ctx, "reach its prompt", 60, m.atShell)
}

// atShell reports whether a shell waits for a command, with nothing typed.
func (m *Machine) atShell() bool {
	reason, _ := fullSystem{}.waiting(m)
	return reason == machines.Prompt && !m.full.touched && m.typist.Next == 0
}

func (m *Machine) requesting() bool {
	sys, ok := m.board.findExec()
	return ok && sys.Requesting()
}

func (m *Machine) knowsShellDisk() bool {
	sys, ok := m.board.findExec()
	return ok && sys.HasVolume(shellVolume)
}

// await runs until the system has done something, and looks after each frame and at a
// program's entry. What is printed meanwhile only goes to explain a failure.
func (m *Machine) await(ctx context.Context, what string, seconds int64, done func() bool) error {
	var said string
	for end := m.board.Now() + seconds*m.board.clockRate(); !done(); {
		stop, err := m.Run(ctx, machines.Limit{Frames: 1})
		switch said += stop.Output; {
		case err != nil:
			return err
		case stop.Error != nil:
			said = stop.Error.Message
		case m.full.starting && m.atShell() && said != "":
		case m.full.starting && m.requesting():
			said = "it put up a requester"
		case m.board.Now() < end:
			continue
		}
		return m.shellFailure(what, cmp.Or(strings.TrimSpace(said), fmt.Sprintf("%d seconds went by", seconds)))
	}
	return nil
}

func (m *Machine) shellFailure(what, why string) error {
	b := m.board
	advice := "try firmware=builtin"
	if total := b.chipKiB + b.slowKiB + b.fastKiB; total < 2048 || strings.Contains(why, "memory") {
		advice = fmt.Sprintf("%d KiB of RAM is too little, so fit more with fast_ram or chip_ram, or use firmware=builtin", total)
	}
	return fmt.Errorf("firmware %s did not %s (%.200s): %s", b.firmware.name, what, why, advice)
}

// commandName makes a name that any keymap can type and any shell takes.
func commandName(file string) string {
	const longest = 24
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '_' || r == '-' {
			return r
		}
		return -1
	}, strings.ToLower(strings.TrimSuffix(base, path.Ext(base))))
	if name == "" || name == "s" {
		return "program"
	}
	return name[:min(len(name), longest)]
}

// putCommand puts an executable in df0, on a disk of its own, and with start runs the system
// until it is at the program's first instruction. If that fails, the machine is as it was.
func (m *Machine) putCommand(ctx context.Context, file, arguments string, executable []byte, start bool) (warnings []string, err error) {
	name := commandName(file)
	disk, err := shellDisk(map[string][]byte{name: executable})
	if err != nil {
		return nil, fmt.Errorf("%s does not fit on a floppy (%w): use firmware=builtin, which needs no disk", file, err)
	}
	before := m.Snapshot(true)
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("%s: %w", file, err), m.Restore(before))
		}
	}()
	if m.Now().Frames == 0 {
		if err := m.BootShell(ctx); err != nil {
			return nil, err
		}
	}
	by := func(put func(context.Context, []byte) error) error {
		err := put(ctx, disk)
		if m.full.name, m.full.hunks = name, nil; err != nil || !start {
			return err
		}
		return m.enterCommand(ctx, strings.TrimSuffix(name+" "+arguments, " "))
	}
	// Earlier programs may have left the system unfit, and then a reset is the cure.
	if m.atShell() && m.knowsShellDisk() && by(m.swapShellDisk) == nil {
		return nil, nil
	}
	if start {
		if err = by(m.rebootFrom); err != nil {
			return nil, cmp.Or(ctx.Err(), m.lackOfChipRAM(executable), err)
		}
		return []string{"the shell was not ready for a command, so the machine was reset first and its memory, with RAM:, is lost"}, nil
	}
	return nil, cmp.Or(ctx.Err(), by(m.insertShellDisk))
}

// rebootFrom is bootFrom for a program's sake, whose serial output the boot's log would bury.
func (m *Machine) rebootFrom(ctx context.Context, disk []byte) error {
	log := m.board.serial.log
	err := m.bootFrom(ctx, disk)
	m.change(func(b *board) { b.serial.log = log })
	return err
}

// lackOfChipRAM explains why an executable did not load, if no other kind of RAM would help.
func (m *Machine) lackOfChipRAM(executable []byte) error {
	file, err := hunk.Parse(executable)
	if err != nil {
		return nil
	}
	var needed int64
	for _, h := range file.Hunks {
		if h.Memory&hunk.Chip != 0 {
			needed += int64(h.Size)
		}
	}
	pools, _ := listOf(m, exec.System.MemoryPools)
	for _, pool := range pools {
		if pool.Kind == "chip" && needed > int64(pool.Free) {
			return fmt.Errorf("it needs %d bytes of chip RAM, and firmware %s leaves %d free: fit more with chip_ram", needed, m.board.firmware.name, pool.Free)
		}
	}
	return nil
}

// swapShellDisk lets the system see one disk go and the next come, so that it forgets what
// it has read of the first.
func (m *Machine) swapShellDisk(ctx context.Context, disk []byte) error {
	const notice, patience = 3, 20 // seconds; trackdisk looks at a drive every 2.5 or sooner
	drive, noticed := &m.board.disks.Unit[0], m.board.Now()+notice*m.board.clockRate()
	if err := m.Eject(ctx, shellDrive); err != nil {
		return err
	}
	if err := m.await(ctx, "let go of the disk in df0", patience, func() bool { return m.board.Now() >= noticed && !drive.Motor() }); err != nil {
		return err
	}
	if err := m.insertShellDisk(ctx, disk); err != nil {
		return err
	}
	// Once the handler is at the root block, it takes no request until it knows the disk.
	const rootCylinder = 40
	return m.await(ctx, "read the program's disk", patience, func() bool { return drive.Motor() && drive.Cylinder() == rootCylinder })
}

func (m *Machine) enterCommand(ctx context.Context, line string) error {
	const wholeDisk = 120 // seconds
	if err := m.Type(ctx, shellVolume+":"+line+"\n"); err != nil {
		return err
	}
	m.full.starting = true
	err := m.await(ctx, "load it", wholeDisk, func() bool { return !m.full.starting })
	// RETURN may still be down, and must not repeat or reach the program.
	m.CancelTyping()
	return err
}

// commandHunks returns where the system put the executable that it was last given.
func (m *Machine) commandHunks() (hunks []uint32) { return m.full.hunks }
