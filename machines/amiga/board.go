package amiga

import (
	"math"
	"slices"

	"github.com/vblank-emu/vblank/cpu68k"
	"github.com/vblank-emu/vblank/internal/chipram"
	"github.com/vblank-emu/vblank/internal/chips/agnus"
	"github.com/vblank-emu/vblank/internal/chips/denise"
	"github.com/vblank-emu/vblank/internal/pagedram"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines/internal/probe68k"
)

const (
	never  = math.MaxInt64
	noExit = -1
)

// A board is the circuit:
//
//	68000    IPL <- Paula                  ROM and fast RAM are its own
//	Agnus    chip and slow RAM and the register bus, a slot at a time; copper, blitter
//	Denise   bitplanes and sprites; the mouse's counters
//	Paula    interrupts, sound, disk, serial port
//	CIA A    keyboard, overlay, fire buttons, the drives' status       -> level 2
//	CIA B    the drives' control; FLAG <- index                        -> level 6
//
// memorymap.go has the addresses. Agnus keeps the chips' time, in slots of two CPU cycles.
// It catches up when the CPU wants its bus, or when it may have an interrupt to give, and
// its alarm wakes the devices. While the CPU runs, chip RAM may be behind: see [agnus.Chip.Settle].
type board struct {
	hardware
	cpu    *cpu68k.CPU
	agnus  *agnus.Chip
	denise *denise.Chip
	chip   *chipram.Memory
	rams   [3]*pagedram.RAM // by bank

	fitting
	firmware  *firmware
	reference bool
	listener  listener
	probe     probe68k.Probe
	stalled   int64 // cycles in which the CPU was held, since somebody cleared it
	exitCode  int   // the last byte written to the exit port, or noExit
	// wantedFrame is the one that a spare board is to draw, or 0. It begins to draw by itself,
	// since a blit can hold one instruction for many frames.
	wantedFrame int64

	// The rest follows from the above.
	banks    [256]bank
	readable [256]*[pageSize]byte
	shared   [256]*[pageSize]byte // those on the chip bus whose reads nobody watches
	devices  [deviceCount]device
	events   [deviceCount]int64
}

// A device is a part of the board that keeps its own time, in slots. It lives in the
// board's hardware, and so is copied by assignment. When its next event changes other
// than in sync, read or write, it calls [board.changed].
type device interface {
	// reset is as of [board.slot]. If not cold, it is the RESET line. Media stay in.
	reset(b *board, cold bool)
	// sync runs it through a slot. It interrupts with [board.request].
	sync(b *board, slot int64)
	// nextEvent is the first later slot in which it must be synced, or never.
	nextEvent(b *board) int64
	// These are for its custom registers, which registers.go lists. The board syncs it
	// first. A write to DMACON or ADKCON comes after the board has taken it.
	read(b *board, register uint16) uint16
	peek(b *board, register uint16) uint16
	write(b *board, register, v uint16)
	fields(c *state.Codec)
	describe(b *board, add chipAdder)
}

// The devices, in the order in which they act within a slot.
const (
	soundDevice = iota
	diskDevice
	serialDevice
	portsDevice
	ciaDevice
	deviceCount
)

// newBoard returns a board that is yet to be switched on or restored.
func newBoard(f fitting, firmware *firmware, reference bool) *board {
	b := &board{fitting: f, firmware: firmware, reference: reference, exitCode: noExit, chip: chipram.New(f.chipKiB << 10)}
	b.rams = [...]*pagedram.RAM{chipBank: &b.chip.RAM, slowBank: pagedram.New(f.slowKiB << 10), fastBank: pagedram.New(f.fastKiB << 10)}
	b.cpu, b.denise = cpu68k.New(b), denise.New(f.ecsDenise)
	b.agnus = agnus.New(agnus.Model{ECS: f.ecsAgnus, NTSC: f.ntsc}, b.chip, registerBus{b})
	b.devices, b.agnus.Reference, b.denise.Reference = b.hardware.devices(), reference, reference
	b.denise.NTSC = f.ntsc
	return b
}

// Now is how many of the CPU's cycles have run. Between runs, every chip is there.
func (b *board) Now() int64 { return b.cpu.Cycle }

// slot is the chips' time: the last slot that Agnus has run.
func (b *board) slot() int64 { return b.agnus.Cycle() }

func (b *board) powerOn() {
	for _, ram := range b.rams {
		ram.Thaw(nil)
	}
	b.cpu.State, b.input = cpu68k.State{Cycle: b.cpu.Cycle}, input{}
	b.resetChips(true)
	b.cpu.Reset()
	b.syncAll()
}

// reboot is the keyboard's reset, which keeps memory. It is for between instructions.
func (b *board) reboot() {
	b.ResetDevices()
	b.cpu.Reset()
	b.syncAll()
}

// ResetDevices implements [cpu68k.Bus].
func (b *board) ResetDevices() {
	b.syncAll()
	b.resetChips(false)
}

func (b *board) resetChips(cold bool) {
	b.glue = glue{overlay: true}
	b.agnus.Reset()
	b.denise.Reset()
	for _, d := range b.devices {
		d.reset(b, cold)
	}
	b.cpu.SetIPL(0, b.cpu.Cycle)
	b.rewire()
}

// rewire works out everything that follows from the state.
func (b *board) rewire() {
	b.mapMemory()
	b.agnus.Forget()
	b.agnus.Showing = b.denise.NeedsPlanes()
	for i := range b.devices {
		b.changed(i)
	}
}

// changed follows every change to a device.
func (b *board) changed(device int) {
	b.events[device] = b.devices[device].nextEvent(b)
	b.agnus.SetDiskIdle(!b.disks.Busy())
	b.agnus.SetAlarm(slices.Min(b.events[:]))
	b.cpu.Deadline = 0 // until the next access has looked again
}

// catchUp runs the chips to the start of the CPU's access, and moves the deadline.
func (b *board) catchUp() {
	b.runChips(b.cpu.Cycle >> 1)
	if !b.reference {
		b.cpu.Deadline = 2 * b.agnus.NextEvent()
	}
}

func (b *board) runChips(slot int64) {
	if !b.reference {
		b.agnus.Advance(slot)
	}
	for b.slot() < slot {
		b.agnus.Step()
		b.syncDevices()
	}
}

func (b *board) syncDevices() {
	for i, d := range b.devices {
		d.sync(b, b.slot())
		b.changed(i)
	}
}

// syncAll brings every chip up to date, at the end of a run.
func (b *board) syncAll() {
	b.runChips(b.cpu.Cycle >> 1)
	b.agnus.Settle()
	b.syncDevices()
}

// Wait implements [cpu68k.Bus].
func (b *board) Wait() { b.catchUp() }

// Acknowledge implements [cpu68k.Bus]. The last words of every ROM give the autovectors.
func (b *board) Acknowledge(level int) int {
	const spurious = 24
	b.catchUp()
	return spurious + level
}

// hold makes the CPU's access start no sooner than a cycle.
func (b *board) hold(until int64) {
	until = max(until, b.cpu.Cycle)
	b.probe.Stall(b.cpu.Cycle, until)
	b.stalled += until - b.cpu.Cycle
	b.cpu.Cycle = until
}

// slotStart gets the chip bus for the second half of the CPU's access, and returns when that starts.
func (b *board) slotStart() int64 { return 2*b.agnus.Acquire(b.cpu.Cycle>>1+1) - 2 }

// waitForE makes the access end with a whole cycle of the CIAs' clock.
func (b *board) waitForE() {
	const period, access = 10, 4
	b.hold((b.cpu.Cycle+2*period-1)/period*period - access)
	b.runChips(b.cpu.Cycle>>1 + 1)
}

// RunTo runs the bare board, with nobody watching, until so many cycles have run.
func (b *board) RunTo(cycle int64) {
	for b.Now() < cycle {
		b.cpu.Run(cycle)
	}
	b.syncAll()
}
