package bbc

import (
	"math"
	"slices"

	"github.com/vblank-emu/vblank/audio/sn76489"
	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines/bbc/internal/display"
	"github.com/vblank-emu/vblank/machines/internal/probe6502"
)

const (
	clockRate   = 2_000_000
	lineCycles  = 128
	frameCycles = 40_000 // as the system's own modes set the 6845

	never  = math.MaxInt64
	noExit = -1
)

// A board is the circuit:
//
//	CPU         IRQ <- VIAs, ACIA, Tube       NMI <- disc controller, ADLC
//	video       6845, ULA and SAA5050         VSync -> system VIA CA1
//	system VIA  port A <-> keyboard, SN76489, a Master's clock
//	            PB0-3 -> the latch that chooses among them, and the screen's size
//	            PB4-5 <- fire buttons         CA2 <- keyboard    CB1 <- ADC    CB2 -> light pen
//	user VIA    printer and user ports, with nothing on them
//
// io.go has the addresses. Only the CPU runs all the time. The devices catch up when it
// touches them, or at the cycle in which they said they would next have something to tell it.
type board struct {
	hardware
	sideways []byte
	cpu      *cpu6502.CPU
	display  *display.Display
	parasite *parasite // nil without a Tube

	fitting
	firmware  *firmware
	reference bool
	drawing
	sound    *sn76489.Recorder // nil unless recording
	listener listener
	probe    probe6502.Probe
	stalled  int64 // cycles by which the CPU's were stretched, since somebody cleared it
	exitCode int   // the last byte written to the exit port, or noExit

	// The rest follows from the above.
	memoryMap
	devices    [deviceCount]device
	sheila     *[256]socket
	events     [deviceCount]int64
	nextEvent  int64 // the earliest of them
	irqs, nmis uint16
}

// A device is a chip, or a group of them, with its wiring. It lives in the board's
// hardware, and so is copied by assignment.
type device interface {
	// reset is as of the board's last cycle. If not cold, it is the BREAK key. Media stay in.
	reset(b *board, cold bool)
	// sync runs it through a cycle.
	sync(b *board, cycle int64)
	// nextEvent is the first later cycle in which it must be synced, or never.
	nextEvent(b *board) int64
	lines(b *board) (irq, nmi bool)
	// The board syncs it before these.
	read(b *board, a uint16) byte
	peek(b *board, a uint16) byte
	write(b *board, a uint16, v byte)
	fields(c *state.Codec)
}

// The devices, in the order in which they act within a cycle.
const (
	videoDevice = iota
	adcDevice
	systemDevice
	userDevice
	serialDevice
	discDevice
	econetDevice
	tubeDevice
	pagerDevice
	deviceCount
)

// newBoard returns a board that is yet to be switched on or restored.
func newBoard(f fitting, firmware *firmware, reference bool) *board {
	b := &board{fitting: f, firmware: firmware, reference: reference, exitCode: noExit}
	b.sideways, b.display = make([]byte, f.ramBanks*bankSize), display.New(f.hasNuLA)
	b.devices, b.sheila = b.hardware.devices(), decodeSheila(f)
	b.cpu = cpu6502.New(b.cpuModel(), b)
	b.parasite = newParasite(b)
	b.cpu.Cycle = 1 // the chips are reset as of cycle 0
	return b
}

func (f *fitting) cpuModel() cpu6502.Model {
	if f.model == Master {
		return cpu6502.CMOS65C12
	}
	return cpu6502.NMOS
}

// Now is the last cycle that has run. Between runs, every chip is there.
func (b *board) Now() int64 { return b.cpu.Cycle - 1 }

func (b *board) powerOn() {
	b.memory, b.input = memory{}, input{}
	clear(b.sideways)
	b.cpu.State = cpu6502.State{Cycle: b.cpu.Cycle}
	b.reset(true)
}

func (b *board) reset(cold bool) {
	for _, d := range b.devices {
		d.reset(b, cold)
	}
	b.rewire()
	b.cpu.Reset()
	b.syncAll()
}

// rewire works out everything that follows from the state.
func (b *board) rewire() {
	b.watchScreen()
	b.mapMemory()
	b.irqs, b.nmis = 0, 0
	for i := range b.devices {
		b.ask(i)
	}
	b.schedule()
}

// Read implements [cpu6502.Bus].
func (b *board) Read(a uint16) byte {
	if b.cpu.Cycle >= b.cpu.Deadline {
		b.catchUp()
	}
	var v byte
	k := b.reach(a)
	if page := b.readable[a>>8]; page != nil {
		v = page[byte(a)]
	} else if k == ioBank {
		b.stretch(a)
		v = b.readIO(a)
	} else {
		v = b.pageOf(k, int(a>>8))[byte(a)]
	}
	if b.probe.WatchesReads(uint8(a >> 8)) {
		b.probe.Read(b.cpu, a, k.String(), v)
	}
	return v
}

// Write implements [cpu6502.Bus].
func (b *board) Write(a uint16, v byte) {
	if b.cpu.Cycle >= b.cpu.Deadline {
		b.catchUp()
	}
	k := b.reach(a)
	if isIO(a) {
		k = ioBank
		b.stretch(a)
	}
	if b.probe.WatchesWrites(uint8(a >> 8)) {
		b.noteWrite(k, a, v)
	}
	b.store(k, a, v, b.cpu.Cycle)
}

// stretch slows the CPU's clock for a device on the 1 MHz bus, so that the access takes
// the next whole cycle of that.
func (b *board) stretch(a uint16) {
	if !b.isSlow(a) {
		return
	}
	from := b.cpu.Cycle
	last := (from + 1) | 1
	b.passTime(last)
	b.cpu.Stretched(from)
	b.probe.Stall(from, last)
	b.stalled += last - from
}

// passTime moves the CPU's clock on to a cycle, with each event at its own time.
func (b *board) passTime(cycle int64) {
	for b.cpu.Cycle < cycle {
		if b.cpu.Cycle = max(b.cpu.Cycle+1, min(cycle, b.cpu.Deadline)); b.cpu.Cycle >= b.cpu.Deadline {
			b.catchUp()
		}
	}
}

// catchUp handles what is due in the CPU's current cycle. In reference mode that is a
// step of everything, and nothing is predicted.
func (b *board) catchUp() {
	now := b.cpu.Cycle
	for i, d := range b.devices {
		if now >= b.events[i] || b.reference {
			d.sync(b, now)
			b.ask(i)
		}
	}
	b.schedule()
}

// syncAll brings every chip up to date, at the end of a run.
func (b *board) syncAll() { b.syncTo(b.Now()) }

func (b *board) syncTo(cycle int64) {
	for _, d := range b.devices {
		d.sync(b, cycle)
	}
	b.system.syncSlowBus(b, cycle)
}

// changed follows every change to a device.
func (b *board) changed(device int) {
	b.ask(device)
	b.schedule()
}

// ask notes a device's interrupt lines and its next event.
func (b *board) ask(i int) {
	bit := uint16(1) << i
	irq, nmi := b.devices[i].lines(b)
	if b.irqs &^= bit; irq {
		b.irqs |= bit
	}
	if b.nmis &^= bit; nmi {
		b.nmis |= bit
	}
	b.events[i] = b.devices[i].nextEvent(b)
}

// schedule passes on the interrupt lines and moves the deadline.
func (b *board) schedule() {
	b.cpu.SetIRQ(b.irqs != 0)
	b.cpu.SetNMI(b.nmis != 0)
	if b.nextEvent = slices.Min(b.events[:]); !b.reference {
		b.cpu.Deadline = b.nextEvent
	}
}

// run runs the CPU until a cycle has run or something stops it sooner, and reports
// whether that is a breakpoint.
func (b *board) run(cycle int64) bool {
	if b.input.breakHeld {
		b.catchUp()
		b.passTime(min(cycle, b.nextEvent))
		b.cpu.Cycle++
		return false
	}
	return b.cpu.Run(cycle + 1)
}

// RunTo runs the bare board, with nobody watching, until a cycle has run.
func (b *board) RunTo(cycle int64) {
	for b.moment() < cycle {
		if b.parasite != nil {
			b.runPair(cycle)
		} else {
			b.run(cycle)
		}
	}
	b.syncAll()
}
