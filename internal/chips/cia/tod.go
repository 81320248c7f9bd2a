package cia

import "github.com/vblank-emu/vblank/internal/state"

// A timeOfDay is the four BCD registers.
type timeOfDay [4]byte

const (
	tenths = iota
	seconds
	minutes
	hours

	pm = 0x80
)

var timeBits = timeOfDay{0x0F, 0x7F, 0x7F, 0x9F}

// clock is the time-of-day clock, with the mains input that drives it.
type clock struct {
	time, alarm timeOfDay
	held        timeOfDay // what reads see while holding
	holding     bool
	running     bool
	divider     byte // mains pulses since the last tenth
	matches     bool // time equalled alarm in the last cycle

	clockRate, mainsHz int64
	nextPulse          int64
	remainder          int64 // of nextPulse, in cycles/mainsHz
}

// The clock wakes stopped, at one o'clock (powerup).
func (k *clock) reset(cycle int64, clockRate, mainsHz int) {
	*k = clock{time: timeOfDay{hours: 1}, clockRate: int64(clockRate), mainsHz: int64(mainsHz), nextPulse: cycle}
	k.schedulePulse()
}

func (k *clock) schedulePulse() {
	k.remainder += k.clockRate
	k.nextPulse += k.remainder / k.mainsHz
	k.remainder %= k.mainsHz
}

// step reports whether the alarm goes off. It does so when time and alarm
// become equal, be it by counting or by a write (alarm-cond, 4tod).
func (k *clock) step(cycle int64, fiftyHz bool) bool {
	if cycle == k.nextPulse {
		k.schedulePulse()
		if k.running {
			k.pulse(fiftyHz)
		}
	}
	matched := k.matches
	k.matches = k.time == k.alarm
	return k.matches && !matched
}

func (k *clock) settled() bool { return k.matches == (k.time == k.alarm) }

// The divider is compared for equality, so a switch to 50 Hz that comes too
// late costs a whole round (hzsync6).
func (k *clock) pulse(fiftyHz bool) {
	k.divider++
	switch {
	case fiftyHz && k.divider == 5, !fiftyHz && k.divider == 6:
		k.divider = 0
		k.time.advance()
	case k.divider == 6:
		k.divider = 0
	}
}

// advance adds a tenth. Each digit is a binary counter that carries only from
// its last proper value; from beyond that it wraps without a carry (fix-sec).
func (t *timeOfDay) advance() {
	carry := t.count(tenths, 0x0F, 0x09) &&
		t.count(seconds, 0x0F, 0x09) && t.count(seconds, 0x70, 0x50) &&
		t.count(minutes, 0x0F, 0x09) && t.count(minutes, 0x70, 0x50)
	if !carry {
		return
	}
	switch h := t[hours]; h &^ pm {
	case 0x09:
		t[hours] = h&pm | 0x10
	case 0x11:
		t[hours] = ^h&pm | 0x12
	case 0x12:
		t[hours] = h&pm | 0x01
	default:
		t[hours] = h&0xF0 | (h+1)&0x0F
	}
}

// count steps the digit in some bits of a register and reports a carry.
func (t *timeOfDay) count(reg int, bits, last byte) bool {
	digit := t[reg] & bits
	t[reg] &^= bits
	if digit != last {
		t[reg] |= (digit + bits&-bits) & bits
	}
	return digit == last
}

func (k *clock) peek(reg byte) byte {
	if k.holding {
		return k.held[reg]
	}
	return k.time[reg]
}

// Reading the hours holds all four registers until the tenths are read.
func (k *clock) hold() {
	if !k.holding {
		k.held, k.holding = k.time, true
	}
}

func (k *clock) release() { k.holding = false }

// Writing the hours stops the clock until the tenths are written.
func (k *clock) write(reg, v byte, alarm bool) {
	v &= timeBits[reg]
	if alarm {
		k.alarm[reg] = v
		return
	}
	switch reg {
	case hours:
		k.running, k.divider = false, 0 // (hzsync0)
		// Reaching 12 flips AM and PM even when a write does it (hour-test).
		if v&^pm == 0x12 {
			v ^= pm
		}
	case tenths:
		k.running = true
	}
	k.time[reg] = v
}

func (k *clock) fields(s *state.Codec, cycle int64) {
	s.Bytes(k.time[:])
	s.Bytes(k.alarm[:])
	s.Bytes(k.held[:])
	s.Bool(&k.holding, &k.running, &k.matches)
	state.Int(s, &k.divider)
	state.Int(s, &k.clockRate, &k.mainsHz, &k.nextPulse, &k.remainder)
	s.Check(0 < k.mainsHz && k.mainsHz <= k.clockRate && k.clockRate < 1<<31 &&
		0 <= k.remainder && k.remainder < k.mainsHz && k.nextPulse > cycle, "a CIA's mains input")
}
