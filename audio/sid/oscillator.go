package sid

// control is a voice's control register.
type control uint8

const (
	gate control = 1 << iota
	hardSync
	ringMod
	test
	triangle
	sawtooth
	pulse
	noise

	waveforms = triangle | sawtooth | pulse | noise

	// With the phase held at zero, these two ground every output line.
	grounding = triangle | sawtooth
)

// combined reports whether more than one waveform is selected.
func (c control) combined() bool {
	w := c & waveforms
	return w&(w-1) != 0
}

const (
	phaseMask  = 1<<24 - 1
	phaseTop   = 1 << 23
	noiseClock = 1 << 19 // the bit of the phase that shifts the noise
	outMask    = 1<<12 - 1
	outTop     = 1 << 11
)

// An oscillator adds its frequency to a 24-bit phase in every cycle, and makes
// a 12-bit waveform of it.
type oscillator struct {
	freq, width uint16
	control     control

	phase uint32
	out   uint16
	noise shiftRegister

	// Cycles until the next of these happens, or zero if it is not coming.
	shiftIn uint8 // the noise shifts
	fillIn  int32 // the noise has leaked to all ones
	fadeIn  int32 // the floating output loses a bit
}

// reset gives the values that oscinit reads after power-on.
func (o *oscillator) reset() {
	*o = oscillator{phase: 0x555555, noise: noiseOnes &^ 1}
}

func (o *oscillator) setControl(m Model, c control) {
	old := o.control
	o.control = c
	switch {
	case c&^old&test != 0:
		o.phase, o.shiftIn, o.fillIn = 0, 0, m.traits().noiseHold
		if c&noise != 0 && c&grounding != 0 {
			// The lines fall before the shift register is held (noiselfsrinit).
			o.noise.keep(0)
		}
	case old&^c&test != 0:
		o.fillIn = 0
		o.noise.release(m, old, c)
	}
	switch {
	case c&waveforms != 0:
		o.fadeIn = 0
	case old&waveforms != 0 && o.out != 0:
		o.fadeIn = m.traits().outputHold
	}
}

// speed returns what a cycle adds to the phase.
func (o *oscillator) speed() uint32 {
	if o.control&test != 0 {
		return 0
	}
	return uint32(o.freq)
}

func (o *oscillator) ringing() bool {
	return o.control&(ringMod|triangle|sawtooth) == ringMod|triangle
}

// ringFlip returns the bit by which ring modulation changes the phase. The
// triangle turns over while the source's top bit is clear (ringmod).
func (o *oscillator) ringFlip(source uint32) uint32 {
	if !o.ringing() {
		return 0
	}
	return ^source & phaseTop
}

// pulseLow reports whether the pulse is selected and grounds the output. The
// comparator is a cycle late (oscsample), so it takes the phase before.
func (o *oscillator) pulseLow(before uint32) bool {
	return o.control&(pulse|test) == pulse && before>>12 < uint32(o.width)
}

// settle finishes a cycle in which the phase has moved on from before. The
// waveform selector sees the phase as shown.
func (o *oscillator) settle(m Model, before, shown uint32) {
	if o.shiftIn > 0 {
		if o.shiftIn--; o.shiftIn == 0 {
			o.noise.shift(1)
		}
	}
	if o.phase&^before&noiseClock != 0 {
		o.shiftIn = shiftDelay
	}
	if o.fillIn > 0 {
		if o.fillIn--; o.fillIn == 0 {
			o.noise = noiseOnes
		}
	}

	w := o.control & waveforms
	switch {
	case w == 0:
		o.float(m)
	case o.pulseLow(before):
		o.out = 0
	case w == noise:
		o.out = o.noise.output()
	case w&noise != 0:
		o.out = o.noise.output() & m.shape(w&^noise, shown)
	default:
		o.out = m.shape(w, shown)
	}
	if w.combined() {
		o.feedBack(m)
	}
}

// float runs a cycle with no waveform selected. The output keeps its value, and
// then leaks away a bit at a time (osc3-wave0).
func (o *oscillator) float(m Model) {
	if o.fadeIn == 0 {
		return
	}
	if o.fadeIn--; o.fadeIn == 0 {
		if o.out &= o.out - 1; o.out != 0 {
			o.fadeIn = m.traits().outputHold / 16
		}
	}
}

// feedBack lets a combined waveform act on its sources. The selector is only
// switches, so an output line that one waveform grounds is low for them all.
func (o *oscillator) feedBack(m Model) {
	t := m.traits()
	if o.control&noise != 0 {
		kept := o.out
		if o.control&waveforms == noise|pulse {
			kept &= t.noisePulseKeeps
			o.out &= t.noisePulseReads
		}
		if o.control&test == 0 {
			o.noise.keep(kept)
		}
	}
	if o.control&sawtooth != 0 && !t.latchesPhase && o.out&outTop == 0 {
		o.phase &^= phaseTop
	}
}

// quiet returns for how many cycles skip is exact.
func (o *oscillator) quiet(m Model) int {
	n := forever
	if o.fillIn > 0 {
		n = int(o.fillIn) - 1
	}
	if o.fadeIn > 0 {
		n = min(n, int(o.fadeIn)-1)
	}
	if !o.control.combined() || o.control&test != 0 {
		return n
	}
	if o.control&noise != 0 && o.noise != 0 {
		if o.noise.output() != 0 {
			return 0
		}
		n = min(n, o.untilShift()-1)
	}
	if o.control&sawtooth != 0 && !m.traits().latchesPhase {
		if o.phase&phaseTop != 0 {
			return 0
		}
		n = min(n, o.until(phaseTop)-1)
	}
	return n
}

// skip runs n quiet cycles, but leaves the output as it was.
func (o *oscillator) skip(n int) {
	if o.fillIn > 0 {
		o.fillIn -= int32(n)
	}
	if o.fadeIn > 0 {
		o.fadeIn -= int32(n)
	}
	shifts := 0
	if int(o.shiftIn) > n {
		o.shiftIn -= uint8(n)
	} else if o.shiftIn > 0 {
		o.shiftIn, shifts = 0, 1
	}

	// Offset like this, the phase carries into bit 20 when the noise clock rises.
	speed := uint64(o.speed())
	from := uint64(o.phase) + noiseClock
	to := from + uint64(n)*speed
	if rises := int(to>>20 - from>>20); rises > 0 {
		shifts += rises
		// The last rise may be too recent to have shifted.
		if since := to & (2*noiseClock - 1); since < shiftDelay*speed {
			o.shiftIn = shiftDelay - uint8(since/speed)
			shifts--
		}
	}
	o.phase = uint32(to-noiseClock) & phaseMask
	if shifts > 0 {
		o.noise.shift(shifts)
	}
}

// until returns the number of cycles that take the phase to a higher value or
// past it.
func (o *oscillator) until(phase uint32) int {
	speed := o.speed()
	if speed == 0 {
		return forever
	}
	return int((phase - o.phase + speed - 1) / speed)
}

// untilRise returns in how many cycles a bit of the phase next rises.
func (o *oscillator) untilRise(bit uint32) int {
	return o.until((o.phase+bit)&^(2*bit-1) + bit)
}

// untilShift returns in how many cycles the noise next shifts.
func (o *oscillator) untilShift() int {
	if o.shiftIn > 0 {
		return int(o.shiftIn)
	}
	return o.untilRise(noiseClock) + shiftDelay
}

// untilPulseEdge returns for how many of the coming cycles the pulse is the same.
func (o *oscillator) untilPulseEdge() int {
	if edge := uint32(o.width) << 12; o.phase < edge {
		return o.until(edge)
	}
	return o.until(phaseMask + 1)
}
