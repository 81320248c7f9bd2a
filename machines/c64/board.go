package c64

import (
	"math"

	"github.com/vblank-emu/vblank/audio/sid"
	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/internal/chips/cia"
	"github.com/vblank-emu/vblank/machines/internal/probe6502"
	"github.com/vblank-emu/vblank/video/vic"
)

// A board is the circuit:
//
//	6510    port bits 0-2 -> PLA      IRQ <- VIC-II, CIA 1      NMI <- CIA 2, RESTORE
//	VIC-II  $D000   BA -> RDY         LP <- CIA 1 PB4
//	SID     $D400   colour RAM $D800
//	CIA 1   $DC00   keyboard and joysticks, PA6-7 -> the port that the SID's pots measure
//	CIA 2   $DD00   PA0-1 -> the VIC-II's bank, PA3-7 <-> serial bus
//
// Only the CPU runs all the time. The others catch up when it touches them, or at
// the cycle in which they said they would next have something to tell it.
type board struct {
	hardware
	peripherals
	driveRoom driveRoom
	slotRoom  slotRoom
	cpu       *cpu6502.CPU
	vic       *vic.Chip

	parts
	roms      *romSet
	cartridge *cartridge // nil unless a plain one is in
	reference bool
	sound     *sid.Recorder // nil unless recording
	sidLog    *sidLog       // nil unless logging
	sidProbe  *sidProbe     // nil but on a spare board
	probe     probe6502.Probe
	stalled   int64 // cycles in which the CPU was held, since somebody cleared it
	exitCode  int   // the last byte written to $D7FF, or noExit

	// The rest follows from the above.
	banks              [16]bank
	readable           [256]*[256]byte // the CPU's read table, with the pages that are watched
	watched            [4]uint64       // for each 16 KiB, the pages that the VIC-II reads
	events             [eventCount]int64
	nextEvent          int64 // the earliest of them
	stealFrom, stealTo int64
}

const (
	vicEvent = iota
	cia1Event
	cia2Event
	boardEvent // RESTORE's pulse ends, or a port bit fades
	peripheralEvent
	eventCount

	never  = math.MaxInt64
	noExit = -1
)

// newBoard returns a board that is yet to be switched on or restored.
func newBoard(p parts, roms *romSet, reference bool) *board {
	b := &board{parts: p, roms: roms, reference: reference, vic: vic.New(p.vicModel), exitCode: noExit}
	b.cpu = cpu6502.New(cpu6502.NMOS, b)
	b.cpu.ANEBits = 0xEF
	b.cpu.Cycle = 1 // the chips are reset as of cycle 0
	return b
}

// spare returns another board of the same kind, in the given state.
func (b *board) spare(state *checkpoint) *board {
	spare := newBoard(b.parts, b.roms, b.reference)
	spare.Restore(state)
	return spare
}

// Now is the last cycle that has run. Between runs, every chip is there.
func (b *board) Now() int64 { return b.cpu.Cycle - 1 }

func (b *board) powerOn() {
	b.hardware = hardware{}
	for a := range b.ram {
		// DRAM wakes up in stripes, and some programs rely on that.
		b.ram[a] = -byte(((a+2)>>2 ^ a>>14) & 1)
	}
	b.vic.Reset()
	b.sid.Reset(b.sidModel, b.Now())
	for i := range b.cia {
		b.cia[i].Reset(b.ciaModel, b.Now(), b.clockRate, b.mainsHz)
	}
	b.selectPots(b.Now())
	b.cpu.State = cpu6502.State{Cycle: b.cpu.Cycle}
	for _, p := range b.peripherals.all() {
		p.reset(b)
	}
	b.rewire()
	b.cpu.Reset()
	b.syncAll()
}

// rewire works out everything that follows from the state.
func (b *board) rewire() {
	b.banks, b.watched = [16]bank{}, [4]uint64{}
	b.portChanged()
	b.mapVideo()
	b.vicChanged()
	b.ciaChanged(0)
	b.ciaChanged(1)
	b.peripheralsChanged()
}

// Read implements [cpu6502.Bus].
func (b *board) Read(a uint16) byte {
	if b.cpu.Cycle >= b.cpu.Deadline {
		b.waitForBus()
	}
	var v byte
	if page := b.readable[a>>8]; page != nil {
		v = page[byte(a)]
	} else {
		v = b.readIO(a, b.cpu.Cycle)
	}
	if b.probe.WatchesReads(uint8(a >> 8)) {
		b.probe.Read(b.cpu, a, b.banks[a>>12].String(), v)
	}
	return v
}

// Write implements [cpu6502.Bus]. RDY does not hold a write, but the CPU never makes
// more than three in a row, and the VIC-II waits that long before it takes the bus.
func (b *board) Write(a uint16, v byte) {
	if b.cpu.Cycle >= b.cpu.Deadline {
		if b.catchUp(); b.slotTakesWrite() {
			return
		}
	}
	if b.probe.WatchesWrites(uint8(a >> 8)) {
		b.noteWrite(a, v)
	}
	b.store(a, v, b.cpu.Cycle)
}

// waitForBus lets time pass until the REU and the VIC-II allow the CPU to read.
func (b *board) waitForBus() {
	if b.slot.reu.Busy() {
		b.runDMA()
	}
	for b.catchUp(); b.cpu.Cycle >= b.stealFrom; b.catchUp() {
		next := min(b.stealTo, b.nextEvent)
		b.probe.Stall(b.cpu.Cycle, next)
		b.cpu.Cycle, b.stalled = next, b.stalled+next-b.cpu.Cycle
	}
}

// catchUp handles what is due in the CPU's current cycle.
func (b *board) catchUp() {
	now := b.cpu.Cycle
	if b.reference {
		b.stepAll(now)
		return
	}
	if now >= b.stealTo || now >= b.events[vicEvent] {
		b.syncVIC(now)
		b.vicChanged()
	}
	if now < b.nextEvent {
		return
	}
	for i := range b.cia {
		if now >= b.events[cia1Event+i] {
			b.cia[i].Sync(now)
			b.ciaChanged(i)
		}
	}
	if now >= b.events[boardEvent] {
		b.boardTimers(now)
	}
	if now >= b.events[peripheralEvent] {
		b.syncPeripherals(now)
	}
}

// stepAll is reference mode: one cycle of every chip, and nothing predicted.
func (b *board) stepAll(now int64) {
	b.swapPortBytes()
	b.vic.Step()
	b.swapPortBytes()
	b.sid.Step(b.sound)
	b.cia[0].Step()
	b.cia[1].Step()
	if now >= b.events[boardEvent] {
		b.boardTimers(now)
	}
	b.syncPeripherals(now)
	b.stealFrom, b.stealTo, b.nextEvent = never, now+1, never
	if b.vic.Stealing() {
		b.stealFrom = now
	}
}

// syncAll brings every chip up to date, at the end of a run.
func (b *board) syncAll() { b.syncTo(b.Now()) }

func (b *board) syncTo(cycle int64) {
	b.syncVIC(cycle)
	b.sid.Sync(cycle, b.sound)
	b.syncPots(cycle)
	b.cia[0].Sync(cycle)
	b.cia[1].Sync(cycle)
	b.syncPeripherals(cycle)
}

func (b *board) syncVIC(cycle int64) {
	b.swapPortBytes()
	b.vic.Sync(cycle)
	b.swapPortBytes()
}

func (b *board) vicChanged() {
	b.stealFrom, b.stealTo = b.vic.NextSteal()
	b.schedule(vicEvent, b.vic.NextEvent())
}

func (b *board) ciaChanged(i int) { b.schedule(cia1Event+i, b.cia[i].NextEvent()) }

func (b *board) boardTimers(now int64) {
	if now >= b.restoreEnds {
		b.restoreEnds = 0
	}
	b.port.fade(now)
	b.portChanged()
}

func (b *board) scheduleBoard() {
	next := b.port.nextFade()
	if b.restoreEnds != 0 {
		next = min(next, b.restoreEnds)
	}
	b.schedule(boardEvent, next)
}

// schedule follows every change to a chip: it passes on the interrupt lines and
// moves the deadline.
func (b *board) schedule(event int, at int64) {
	b.setInterrupts()
	b.events[event] = at
	b.nextEvent = min(b.events[vicEvent], b.events[cia1Event], b.events[cia2Event], b.events[boardEvent], b.events[peripheralEvent])
	if !b.reference {
		b.cpu.Deadline = min(b.nextEvent, b.stealFrom)
	}
}

func (b *board) setInterrupts() {
	b.cpu.SetIRQ(b.vic.IRQ() || b.cia[0].IRQ() || b.slot.reu.IRQ() || b.slot.cart.IRQ())
	b.cpu.SetNMI(b.cia[1].IRQ() || b.restoreEnds != 0 || b.slot.cart.NMI())
}

// pins returns the levels on the ports of a CIA.
func (b *board) pins(i int) cia.Pins {
	pins := b.cia[i].Ports()
	if i == 0 {
		return b.input.pull(pins, b.cia[0].Outputs().B&pins.B)
	}
	// CLK and DATA go out through inverters and come back in on PA6 and PA7.
	pins.A &^= byte(b.serialBus()) << 2 & 0xC0
	return pins
}

// penChanged passes CIA 1's PB4 to the VIC-II.
func (b *board) penChanged(cycle int64) {
	if low := b.pins(0).B&0x10 == 0; low != b.penLow {
		b.penLow = low
		b.syncVIC(cycle)
		b.vic.SetLightPen(low)
		b.vicChanged()
	}
}
