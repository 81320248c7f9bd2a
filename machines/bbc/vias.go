package bbc

import (
	"github.com/vblank-emu/vblank/audio/sn76489"
	"github.com/vblank-emu/vblank/internal/chips/mc146818"
	"github.com/vblank-emu/vblank/internal/chips/via"
	"github.com/vblank-emu/vblank/internal/state"
)

// A cycle of the VIAs' 1 MHz clock is an even cycle of the board's and the next. They
// act in its second half.
func viaCycle(cycle int64) int64 { return (cycle - 1) >> 1 }

func boardCycle(viaCycle int64) int64 {
	if viaCycle == never {
		return never
	}
	return 2*viaCycle + 1
}

// A userVIA has nothing on its ports.
type userVIA struct{ via via.Chip }

func (u *userVIA) reset(b *board, _ bool)           { u.via.Reset(viaCycle(b.Now())) }
func (u *userVIA) sync(_ *board, cycle int64)       { u.via.Sync(viaCycle(cycle)) }
func (u *userVIA) nextEvent(*board) int64           { return boardCycle(u.via.NextEvent()) }
func (u *userVIA) lines(*board) (irq, nmi bool)     { return u.via.IRQ(), false }
func (u *userVIA) read(_ *board, a uint16) byte     { return u.via.Read(byte(a), via.Undriven) }
func (u *userVIA) peek(_ *board, a uint16) byte     { return u.via.Peek(byte(a), via.Undriven) }
func (u *userVIA) write(_ *board, a uint16, v byte) { u.via.Write(byte(a), v) }
func (u *userVIA) fields(c *state.Codec)            { u.via.Fields(c) }

// A systemVIA is the VIA with the slow bus on its port A, and all that hangs on that.
type systemVIA struct {
	via   via.Chip
	latch byte // IC32
	vsync bool
	psg   sn76489.Chip

	// The keyboard's counter was at column in the VIA's cycle columnAt. It moves on
	// in every cycle unless the keyboard is selected.
	column   byte
	columnAt int64

	clock        mc146818.Chip
	clockAddress byte
}

// The bits of the latch.
const (
	soundOff     = 1 << iota
	clockRead    // on a Master
	clockStrobe  // likewise
	keyboardScan // by itself, and off the bus
	screenSize0
	screenSize1
	capsLampOff
	shiftLampOff
)

// The Master's clock has two lines of port B.
const clockEnable, clockAddressStrobe = 0x40, 0x80

// BREAK does not reach these, which is how the system tells it from power-on.
func (s *systemVIA) reset(b *board, cold bool) {
	if !cold {
		return
	}
	now, clock := b.Now(), s.clock
	*s = systemVIA{latch: 0xFF, columnAt: viaCycle(now), clock: clock, vsync: true}
	s.via.Reset(viaCycle(now))
	s.psg.Reset(now)
	if now == 0 { // afterwards it runs on its battery
		s.clock.Reset(now, b.configuration())
	}
	b.display.SetScreenSize(s.latch >> 4 & 3)
	b.passVSync()
	s.wireKeyboard(b)
}

func (s *systemVIA) sync(b *board, cycle int64) {
	cycle = viaCycle(cycle)
	if s.nextKeyPulse(b) <= cycle {
		s.via.SetCA2(true)
		s.via.SetCA2(false)
	}
	s.via.Sync(cycle)
}

func (s *systemVIA) syncSlowBus(b *board, cycle int64) {
	s.psg.Sync(cycle, b.sound)
	s.clock.Sync(cycle)
}

func (s *systemVIA) nextEvent(b *board) int64 {
	return boardCycle(min(s.via.NextEvent(), s.nextKeyPulse(b)))
}

func (s *systemVIA) lines(*board) (irq, nmi bool) { return s.via.IRQ(), false }
func (s *systemVIA) read(b *board, a uint16) byte { return s.via.Read(byte(a), s.inputs(b)) }
func (s *systemVIA) peek(b *board, a uint16) byte { return s.via.Peek(byte(a), s.inputs(b)) }

// nextKeyPulse returns the VIA's cycle in which the keyboard's own scan next comes to a
// key that is down, if that will matter.
func (s *systemVIA) nextKeyPulse(b *board) int64 {
	if b.input.columns == 0 || s.latch&keyboardScan == 0 || !s.via.HeedsCA2() {
		return never
	}
	cycle := s.via.Cycle() + 1
	for b.input.columns>>((int64(s.column)+cycle-s.columnAt)&15)&1 == 0 {
		cycle++
	}
	return cycle
}

// inputs returns what is driving the ports from outside.
func (s *systemVIA) inputs(b *board) via.Pins {
	in, out := via.Pins{A: 0xFF, B: ^b.input.fireButtons()}, s.via.Ports()
	if s.latch&keyboardScan == 0 && !b.input.isDown(key(out.A&0x7F)) {
		in.A = 0x7F
	}
	if b.model == Master && out.B&clockEnable != 0 && s.latch&clockRead != 0 && s.latch&clockStrobe != 0 {
		s.clock.Sync(boardCycle(s.via.Cycle()))
		in.A &= s.clock.Peek(s.clockAddress)
	}
	return in
}

func (s *systemVIA) write(b *board, a uint16, v byte) {
	was, wasLatch, pen := s.via.Ports(), s.latch, s.via.CB2()
	s.via.Write(byte(a), v)
	if !pen && s.via.CB2() {
		b.syncVideo(b.accessCycle)
		b.display.StrobePen()
	}
	out := s.via.Ports()
	if out == was {
		return
	}
	bit := byte(1) << (out.B & 7)
	if s.latch &^= bit; out.B&8 != 0 {
		s.latch |= bit
	}
	changed := s.latch ^ wasLatch
	if changed&(screenSize0|screenSize1) != 0 {
		b.syncVideo(b.accessCycle)
		b.display.SetScreenSize(s.latch >> 4 & 3)
		b.watchScreen()
		b.ask(videoDevice)
	}
	// Programs that play samples leave the sound chip selected.
	if s.latch&soundOff == 0 && (changed&soundOff != 0 || out.A != was.A) {
		s.psg.Sync(b.accessCycle, b.sound)
		b.writeSound(out.A)
	}
	if wasLatch&keyboardScan == 0 {
		s.column, s.columnAt = was.A&0x0F, s.via.Cycle()
	}
	if s.wireKeyboard(b); b.model == Master && out.B&clockEnable != 0 {
		s.wireClock(b, was, out, changed)
	}
}

// wireKeyboard sets CA2, which is high while the chosen column has a key down.
func (s *systemVIA) wireKeyboard(b *board) {
	s.via.SetCA2(s.latch&keyboardScan == 0 && b.input.columns>>(s.via.Ports().A&0x0F)&1 != 0)
}

// wireClock acts on the falling edges of the two strobes.
func (s *systemVIA) wireClock(b *board, was, out via.Pins, changed byte) {
	if was.B&^out.B&clockAddressStrobe != 0 {
		s.clockAddress = out.A & 0x3F
	}
	if changed&^s.latch&clockStrobe == 0 {
		return
	}
	if s.clock.Sync(b.accessCycle); s.latch&clockRead != 0 {
		s.clock.Read(s.clockAddress)
	} else {
		s.clock.Write(s.clockAddress, out.A)
	}
}

func (s *systemVIA) fields(c *state.Codec) {
	s.via.Fields(c)
	state.Int(c, &s.latch, &s.column, &s.clockAddress)
	state.Int(c, &s.columnAt)
	c.Bool(&s.vsync)
	c.Binary(&s.psg)
	s.clock.Fields(c)
}
