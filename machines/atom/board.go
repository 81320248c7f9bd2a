package atom

import (
	"math"

	"github.com/vblank-emu/vblank/cpu6502"
	"github.com/vblank-emu/vblank/internal/chips/i8255"
	"github.com/vblank-emu/vblank/internal/chips/i8271"
	"github.com/vblank-emu/vblank/internal/chips/via"
	"github.com/vblank-emu/vblank/machines/internal/probe6502"
	"github.com/vblank-emu/vblank/video/mc6847"
)

// A board is the circuit:
//
//	6502    1 MHz    IRQ <- 6522    NMI <- 8271    RESET <- BREAK
//	6847    reads $8000 on          D6 -> A/S and INT/EXT, D7 -> INV
//	8255    $B000    PA0-3 -> the keyboard's row    PA4-7 -> the 6847's A/G and GM0-2
//	                 PB0-5 <- its columns           PB6 <- CTRL    PB7 <- SHIFT
//	                 PC0-1 -> tape    PC2 -> speaker    PC3 -> the 6847's CSS
//	                 PC4 <- 2.4 kHz   PC5 <- tape       PC6 <- REPT    PC7 <- the 6847's FS
//	6522    $B800    port A <-> printer
//	8271    $0A00    in the disc pack
//
// Only the CPU runs all the time, and nothing ever holds it. The others catch up when it
// touches them, or at the cycle in which they said they might next interrupt it.
type board struct {
	hardware
	media
	cpu *cpu6502.CPU
	vdg *mc6847.Chip

	parts
	roms         *romSet
	reference    bool
	drawing      bool
	speaker      *speaker      // nil unless recording
	speakerProbe *speakerProbe // nil but on a spare board
	probe        probe6502.Probe
	exitCode     int  // the last byte written to the exit port, or noExit
	timely       bool // something that time can change was touched, since somebody cleared it

	// These follow from the above, by page.
	banks    [256]bank
	readable [256]*[256]byte // the CPU's read table, with the pages that are watched
}

// hardware is the board's state apart from the CPU and the media.
type hardware struct {
	ram      [1 << 16]byte // only what is below ramTop is used
	ppi      i8255.Chip
	via      via.Chip
	input    input
	scans    scans
	discPack bool
}

// media is the parts that hold a tape or discs, which are never changed but replaced.
type media struct {
	deck deck
	fdc  i8271.Chip
}

// A checkpoint is the whole state of a board that is in sync.
type checkpoint struct {
	hardware
	media
	cpu cpu6502.State
}

const (
	clockRate = 1_000_000
	discTicks = 2 // of the disc controller, to a cycle

	never  = math.MaxInt64
	noExit = -1
)

// newBoard returns a board that is yet to be switched on or restored.
func newBoard(p parts, roms *romSet, reference bool) *board {
	b := &board{parts: p, roms: roms, reference: reference, exitCode: noExit}
	b.cpu = cpu6502.New(cpu6502.NMOS, b)
	b.cpu.Cycle = 1 // the chips are reset as of cycle 0
	b.vdg = p.newVDG((*[0x2000]byte)(b.ram[screen:]))
	return b
}

func (p parts) newVDG(memory *[0x2000]byte) *mc6847.Chip {
	return mc6847.New(memory, mc6847.Options{
		Wiring:     mc6847.Wiring{Semigraphics: 0x40, External: 0x40, Inverse: 0x80},
		Monochrome: p.monochrome,
	})
}

// spare returns another board of the same kind, in the given state.
func (b *board) spare(state *checkpoint) *board {
	spare := newBoard(b.parts, b.roms, b.reference)
	spare.Restore(state)
	return spare
}

// double returns a second board in the same state, to try things on.
func (b *board) double() *board {
	double := newBoard(b.parts, b.roms, b.reference)
	double.become(b)
	return double
}

func (b *board) become(other *board) {
	other.sync(other.Now())
	b.hardware, b.media, b.cpu.State = other.hardware, other.media, other.cpu.State
	b.rewire()
}

func (b *board) Save(to *checkpoint) {
	to.hardware, to.media, to.cpu = b.hardware, b.media, b.cpu.State
}

func (b *board) Restore(from *checkpoint) {
	b.hardware, b.media, b.cpu.State = from.hardware, from.media, from.cpu
	b.rewire()
}

// Now is the last cycle that has run. Between runs, every chip is there.
func (b *board) Now() int64 { return b.cpu.Cycle - 1 }

// RunTo runs the bare board, with nobody watching, until a cycle has run.
func (b *board) RunTo(cycle int64) {
	for b.Now() < cycle {
		b.cpu.Run(cycle + 1)
	}
	b.sync(b.Now())
}

func (b *board) powerOn() {
	b.hardware = hardware{discPack: b.discPack}
	// BASIC's RND starts from whatever RAM wakes up with here, and never leaves zero.
	copy(b.ram[randomSeed:], "\x5B\xC3\x1E\x97\x64")
	b.cpu.State = cpu6502.State{Cycle: b.cpu.Cycle}
	b.reset()
}

// reset is a pulse on the RESET line.
func (b *board) reset() {
	b.ppi.Reset()
	b.via.Reset(b.Now())
	b.fdc.Reset()
	b.rewire()
	b.cpu.Reset()
	b.sync(b.Now())
}

// rewire works out everything that follows from the state.
func (b *board) rewire() {
	b.mapMemory()
	b.chipsChanged()
}

// Read implements [cpu6502.Bus].
func (b *board) Read(a uint16) byte {
	if b.cpu.Cycle >= b.cpu.Deadline {
		b.catchUp()
	}
	var v byte
	if page := b.readable[a>>8]; page != nil {
		v = page[byte(a)]
	} else {
		v = b.readIO(a, b.cpu.Cycle)
	}
	if b.probe.WatchesReads(uint8(a >> 8)) {
		b.probe.Read(b.cpu, a, b.banks[a>>8].String(), v)
	}
	return v
}

// Write implements [cpu6502.Bus].
func (b *board) Write(a uint16, v byte) {
	if b.cpu.Cycle >= b.cpu.Deadline {
		b.catchUp()
	}
	if b.probe.WatchesWrites(uint8(a >> 8)) {
		b.noteWrite(a, v)
	}
	b.store(a, v, b.cpu.Cycle)
}

// catchUp handles what is due in the CPU's current cycle. In reference mode that is
// every cycle.
func (b *board) catchUp() {
	if b.reference {
		b.via.Step()
	}
	b.sync(b.cpu.Cycle)
	b.chipsChanged()
}

// sync brings every chip up to a cycle.
func (b *board) sync(cycle int64) {
	b.via.Sync(cycle)
	b.fdc.Sync(cycle * discTicks)
	b.syncOutputs(cycle)
}

// syncOutputs draws and sounds what came before a cycle, if anybody wants it.
func (b *board) syncOutputs(cycle int64) {
	if b.drawing {
		b.vdg.Draw(videoClock(cycle), b.videoMode())
	}
	if b.speaker != nil {
		b.speaker.hold(cycle, b.outputs()&speakerLine != 0)
	}
	if b.speakerProbe != nil {
		b.speakerProbe.Stays(new(b.outputs()), cycle)
	}
}

// chipsChanged passes on the interrupt lines and moves the deadline.
func (b *board) chipsChanged() {
	nmi, _ := b.fdc.Interrupt()
	b.cpu.SetIRQ(b.via.IRQ())
	b.cpu.SetNMI(nmi)
	if !b.reference {
		b.cpu.Deadline = b.nextEvent()
	}
}

func (b *board) nextEvent() int64 {
	next := b.via.NextEvent()
	if tick := b.fdc.NextEvent(); tick != never {
		next = min(next, (tick+discTicks-1)/discTicks)
	}
	return next
}
